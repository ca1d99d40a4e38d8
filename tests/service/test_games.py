import random
import time
from datetime import UTC, datetime, timedelta

import pytest

import minewright
from minewright.engine.board import Board
from minewright.engine.playing.game import Game, Move
from tests.service.playing import commitment, ok, play_out, send, show, start, start_cell
from tests.support import problem

SEEDED = {"difficulty": "beginner", "seed": "games", "first_click": {"row": 4, "col": 4}}
BOARD = minewright.generate(**SEEDED)
MINE = tuple(BOARD.mine_cells[0])


def test_a_game_from_start_to_win(api, site):
    game = start(site, difficulty="intermediate", no_guess=True, player="Zoë <b>")
    assert [game[name] for name in ("status", "start", "commitment", "result", "moves")] == ["ready", *[None] * 3, 0]
    assert (game["view"], game["mines_left"], game["player"]) == (["?" * 16] * 16, 40, "Zoë <b>")
    life = datetime.fromisoformat(game["expires_at"]) - datetime.now(UTC)
    assert timedelta(hours=47, minutes=58) < life <= timedelta(hours=48)
    first = ok(send(api, game, 0, (0, 15)))
    game = play_out(api, game)
    result = game["result"]
    assert game["status"] == "won"
    assert first["commitment"] == game["commitment"] == commitment(result["salt"], result["board"])
    times = [move["at"] for move in result["moves"]]
    assert times == sorted(times) and (times[0], times[-1]) == (0, game["seconds"])
    claim = {"board": result["board"], "moves": result["moves"], "seconds": game["seconds"]}
    assert ok(api.post("/v1/replays", json=claim)) == result["outcome"]
    assert ok(api.get(f"/v1/boards/{result['board']}"))["first_click"] == {"row": 0, "col": 15}


@pytest.mark.parametrize("flags_protect", [False, True])
def test_a_long_game_agrees_with_the_rules_at_every_request(api, flags_protect):
    spec = {"width": 41, "height": 37, "mines": 250, "seed": "long", "first_click": {"row": 3, "col": 5}}
    model, chance = Game(minewright.generate(**spec), flags_protect=flags_protect), random.Random(1)
    game, moves = start(api, **spec, flags_protect=flags_protect), [("reveal", 3, 5)]
    mines = set(model.board.mine_cells)
    screen = [list(row) for row in game["view"]]
    while model.status == "playing":
        after = len(model.moves)
        for move in moves:
            model.push(Move(*move))
        for _ in range(chance.choice([1, 1, 300]) if after else 0):
            move = Move(chance.choice(["reveal", "flag", "chord"]), chance.randrange(37), chance.randrange(41))
            if model.status == "playing" and (after > 2100 or not mines.intersection(model.targets(move))):
                model.push(move)
        answer = ok(send(api, game, after, *[(move.action, move.row, move.col) for move in model.moves[after:]]))
        for change in answer["changed"]:
            screen[change["row"]][change["col"]] = change["value"]
        assert ["".join(row) for row in screen] == model.view
        assert (answer["status"], answer["moves"]) == (model.status, len(model.moves))
        assert answer["mines_left"] == model.mines_left
        moves = [("flag", 3, 5)]
    assert [Move(move["action"], move["row"], move["col"]) for move in answer["result"]["moves"]] == model.moves
    assert (show(api, game)["result"], show(api, game)["view"]) == (answer["result"], model.view)


def test_the_clock_is_the_servers(embedded):
    game = start(embedded, **SEEDED)
    time.sleep(0.05)
    before = time.time()
    ok(send(embedded, game, 0, (4, 4)))
    time.sleep(0.05)
    last = {"after": 1, "moves": [{"action": "reveal", "row": MINE[0], "col": MINE[1], "at": 0.001}]}
    answer = ok(embedded.post(f"/v1/games/{game['id']}/moves", json=last))
    assert 0.05 <= answer["seconds"] == answer["result"]["moves"][-1]["at"] <= time.time() - before + 0.001


def test_a_repeat_gets_the_same_answer_and_anything_else_is_out_of_step(api):
    game = start(api, **SEEDED)
    problem(send(api, game, 1, (4, 4)), 409, "out_of_step", "after")
    first = send(api, game, 0, (4, 4))
    assert ok(first)["changed"] and send(api, game, 0, (4, 4)).content == first.content
    refusals = [send(api, game, after, cell) for after in (-1, 0, 2, 10**30) for cell in (MINE, (4, 5))]
    assert len({problem(refusal, 409, "out_of_step", "after") for refusal in refusals[:6]}) == 1
    assert all(refusal.status_code in (409, 422) for refusal in refusals)
    last = send(api, game, 1, MINE, ("flag", 0, 0))
    assert (ok(last)["status"], ok(last)["moves"], ok(last)["changed"]) == ("lost", 2, [])
    assert tuple(ok(last)["result"]["outcome"]["exploded"].values()) == MINE
    assert send(api, game, 1, MINE, ("flag", 0, 0)).content == last.content
    for refused in (send(api, game, 2, (0, 0)), send(api, game, 0, (4, 4))):
        problem(refused, 409, "out_of_step")


def test_a_bad_request_plays_none_of_its_moves(embedded):
    game = start(embedded, **SEEDED)
    assert start_cell(game) == (4, 4) and game["commitment"]
    assert "row 4, col 4" in problem(send(embedded, game, 0, (0, 0)), 422, "invalid_request", "moves[0]")
    problem(send(embedded, game, 0, ("flag", 4, 4)), 422, "invalid_request", "moves[0]")
    problem(send(embedded, game, 0), 422, "invalid_request", "moves")
    # Were this refused only when it is reached, the answer would tell whether the cell before is a mine.
    problem(send(embedded, game, 0, (4, 4), MINE, (9, 0)), 422, "invalid_request", "moves[2]")
    assert "70,000" in problem(send(embedded, game, 0, *[(4, 4)] * 70_001), 422, "invalid_request", "moves")
    assert show(embedded, game) == game


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({}, "difficulty"),
        ({"difficulty": "expert", "player": ""}, "player"),
        ({"difficulty": "expert", "player": "p" * 129}, "player"),
        ({"difficulty": "expert", "guesses": "kind"}, "guesses"),
        ({"width": 3, "height": 3, "mines": 1}, "mines"),
        ({"daily": {"series": "ranked"}}, "player"),
        ({"daily": {"series": "nightly"}}, "daily.series"),
        ({"daily": {"difficulty": "easy"}}, "daily.difficulty"),
        ({"daily": {}, "seed": "mine"}, "seed"),
        ({"daily": {}, "board": BOARD.id}, "board"),
        ({"daily": {}, "lives": 3}, "lives"),
        ({"board": BOARD.id, "mines": 3}, "mines"),
        ({"board": Board(2, 1, b"\1\1").id}, "board"),
        ({"difficulty": "expert", "lives": 0}, "lives"),
        ({"difficulty": "expert", "time_limit": 0}, "time_limit"),
        ({"difficulty": "expert", "time_limit": 1e300}, "time_limit"),
    ],
)
def test_a_wrong_game_is_refused(embedded_site, fields, field):
    problem(embedded_site.post("/v1/games", json=fields), 422, "invalid_request", field)


def test_only_the_whole_id_opens_a_game(api):
    real = start(api, **SEEDED)["id"]
    for wrong in (real[:32], real[:32] + "0" * 32, "0" * 32 + real[32:], "é"):
        problem(api.get(f"/v1/games/{wrong}"), 404, "not_found", "id")
        problem(send(api, {"id": wrong}, 0, (4, 4)), 404, "not_found", "id")


@pytest.mark.parametrize("guesses", ["forgive", "strict"])
def test_a_careful_player_wins_a_board_that_needs_luck(api, guesses):
    spec = {"width": 9, "height": 9, "mines": 35, "seed": "luck", "first_click": {"row": 0, "col": 0}}
    game = play_out(api, start(api, **spec, guesses=guesses))
    result = game["result"]
    assert (game["status"], game["commitment"], result["salt"]) == ("won", None, None)
    assert ok(api.post("/v1/replays", json={"board": result["board"], "moves": result["moves"]}))["status"] == "won"


def test_strict_punishes_a_lucky_guess(embedded):
    game = start(embedded, **SEEDED, guesses="strict")
    ok(send(embedded, game, 0, (4, 4)))
    hint = minewright.hint(show(embedded, game)["view"], 10)
    lucky = next(
        (row, col)
        for row, risks in enumerate(hint.probabilities)
        for col, risk in enumerate(risks)
        if risk and BOARD.grid[row][col] != "*"
    )
    answer = ok(send(embedded, game, 1, lucky))
    assert hint.safe and answer["status"] == "lost"
    assert ok(embedded.get(f"/v1/boards/{answer['result']['board']}"))["grid"][lucky[0]][lucky[1]] == "*"


def test_the_largest_no_guess_board_is_dealt_on_the_first_move(api):
    game = start(api, width=255, height=255, mines=9000, no_guess=True, seed="large")
    answer = ok(send(api, game, 0, (200, 7)))
    model = Game(
        minewright.generate(width=255, height=255, mines=9000, no_guess=True, seed="large", first_click=(200, 7))
    )
    assert len(answer["changed"]) == len(model.reveal(200, 7)) and answer["seconds"] == 0
    assert show(api, game)["view"] == model.view


@pytest.mark.parametrize("series", ["classic", "no_guess"])
def test_an_open_daily_is_the_board_that_its_route_gives(embedded, series):
    game = start(embedded, daily={"series": series, "difficulty": "Beginner"})
    assert (game["start"] is None) == (series == "classic")
    row, col = start_cell(game) if game["start"] else (8, 0)
    ok(send(embedded, game, 0, (row, col)))
    query = {"series": series, "difficulty": "beginner", "row": row, "col": col}
    day = ok(embedded.get(f"/v1/daily/{game['daily']['date']}", params=query))
    assert play_out(embedded, game)["result"]["board"] == day["id"]
    assert datetime.fromisoformat(game["expires_at"]) == datetime.fromisoformat(day["ends_at"]) + timedelta(hours=48)


@pytest.mark.parametrize("path", ["/v1/replays", "/v1/reviews"])
def test_a_replay_takes_the_symbol_of_a_mine_and_timed_moves(embedded, path):
    claim = {"board": ["aab", "bbb"], "mine": "a", "moves": [{"action": "reveal", "row": 1, "col": 0, "at": 0.5}]}
    answer = ok(embedded.post(path, json=claim))
    assert answer.get("outcome", answer)["view"] == ["???", "2??"]
    claim["moves"][0]["at"] = -1
    problem(embedded.post(path, json=claim), 422, "invalid_request", "moves[0].at")
