"""Watching, ending, deleting and reviewing a held game, and playing one together."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from minewright.api import streams
from minewright.engine.board import Board
from tests.service.playing import (
    join,
    ok,
    play_out,
    resign,
    results_after,
    seconds_of,
    send,
    send_keyed,
    show,
    start,
    start_cell,
    watch,
    watcher,
    with_changes,
)
from tests.service.test_games import BOARD, MINE, SEEDED
from tests.support import problem

SAFE = [(row, col) for row in range(9) for col in range(9) if BOARD.grid[row][col] != "*"]
RANKED = {"series": "ranked", "difficulty": "beginner"}


def test_a_watch_id_shows_the_game_and_can_do_nothing_else(api, site):
    game = start(site, **SEEDED, player="ada")
    assert [game[name] for name in ("started_at", "ended_at", "ending", "progress")] == [None, None, None, 0]
    changed = ok(send(api, game, 0, (4, 4)))["changed"]
    game, path = show(api, game), f"/v1/games/{game['watch_id']}"
    assert show(api, watcher(game)) == game | {"id": None}
    assert game["progress"] == pytest.approx(len(changed) / 71, abs=1e-4)
    assert abs(seconds_of(game["started_at"]) - time.time()) < 30
    for refused in (send(api, watcher(game), 1, MINE), api.post(f"{path}/resign"), api.delete(path)):
        problem(refused, 403, "read_only", "id")
    forged = "w" + start(api, **SEEDED)["watch_id"][1:22] + game["watch_id"][22:]
    problem(api.get(f"/v1/games/{forged}"), 404, "not_found", "id")
    assert show(api, game) == game


def test_a_board_id_is_played_from_its_first_click_or_from_anywhere(embedded):
    game = start(embedded, board=BOARD.id)
    assert start_cell(game) == (4, 4) and ok(send(embedded, game, 0, (4, 4), *SAFE))["result"]["board"] == BOARD.id
    game = start(embedded, board=Board(9, 9, BOARD.layout).id)
    assert game["start"] is None and ok(send(embedded, game, 0, MINE))["status"] == "lost"
    problem(embedded.post("/v1/games", json={"board": BOARD.id[:-2]}), 422, "unreadable_board", "board")


def test_lives_are_lost_one_by_one_and_the_result_can_be_reviewed_as_it_is(api):
    game, mines = start(api, **SEEDED, lives=3, flags_protect=True), list(map(tuple, BOARD.mine_cells))
    ok(send(api, game, 0, (4, 4)))
    problem(api.get(f"/v1/games/{game['id']}/review"), 409, "out_of_step")
    hit = ok(send_keyed(api, game, "first", mines[0], by="Ada"))
    assert (hit["status"], hit["lives_left"], hit["mines_left"]) == ("playing", 2, 9)
    assert hit["changed"] == [{"row": mines[0][0], "col": mines[0][1], "value": "K"}]
    result = ok(send(api, game, 2, *mines))["result"]
    game = show(api, game)
    assert (game["ending"], game["lives_left"], game["moves"], "".join(game["view"]).count("K")) == ("mine", 0, 5, 2)
    assert seconds_of(game["ended_at"]) - seconds_of(game["started_at"]) == pytest.approx(game["seconds"], abs=0.002)
    review = ok(api.post("/v1/reviews", json=result))
    assert review["outcome"] == result["outcome"] and ok(api.get(f"/v1/games/{game['watch_id']}/review")) == review


def test_resigning_ends_a_game_once(api):
    game = start(api, **SEEDED)
    first = send(api, game, 0, (4, 4))
    resigned = resign(api, game)
    assert (resigned["status"], resigned["ending"], resigned["result"]["board"]) == ("lost", "resigned", BOARD.id)
    assert resign(api, game) == resigned == show(api, game)
    assert send(api, game, 0, (4, 4)).content == first.content
    problem(send(api, game, 1, MINE), 409, "out_of_step")
    untouched = resign(api, start(api, difficulty="beginner"))
    assert (untouched["started_at"], untouched["seconds"], untouched["result"]["moves"]) == (None, 0, [])
    ok(api.post("/v1/reviews", json=untouched["result"]))


def test_a_deleted_game_is_gone_but_one_attempt_stays(api):
    game = start(api, **SEEDED)
    assert api.delete(f"/v1/games/{game['id'][:32]}{'0' * 32}").status_code == 204 and show(api, game) == game
    with watch(api, watcher(game)) as events:
        assert [api.delete(f"/v1/games/{game['id']}").status_code for _ in range(2)] == [204, 204]
        assert [event.name for event in events] == ["game"]
    problem(send(api, game, 0, (4, 4)), 404, "not_found", "id")
    ranked = start(api, daily=RANKED, guest="a guest who deletes")
    problem(api.delete(f"/v1/games/{ranked['id']}"), 409, "out_of_step")


def test_time_runs_out_with_no_one_asking(api, site):
    _, cursor = results_after(site)
    game = start(site, **SEEDED, time_limit=0.3, player="slow")
    ok(send(api, game, 0, (4, 4)))
    (ended,) = ok(site.get("/v1/results", params={"after": cursor}, headers={"Prefer": "wait=20"}))["results"]
    problem(send(api, game, 1, MINE), 409, "out_of_step")
    game = show(api, game)
    assert ended == {name: (game | game["result"])[name] for name in ended}
    assert (ended["status"], ended["ending"], ended["seconds"]) == ("lost", "time", 0.3)
    assert results_after(site, cursor)[0] == [ended]


def test_the_results_have_each_named_game_once_and_tell_which_were_too_fast(api, site):
    _, cursor = results_after(site)
    games = [start(site, **SEEDED, player=player) for player in ("robot", None, "quitter", "unlucky", "still here")]
    for game in games[:2] * 2:
        assert ok(send(api, game, 0, (4, 4), *SAFE))["result"]["too_fast"]
    resign(api, games[2])
    # Flags, and moves that change nothing, do not count.
    ok(send(api, games[3], 0, *[(4, 4)] * 20, *[("flag", *MINE)] * 20, MINE))
    api.delete(f"/v1/games/{games[3]['id']}")
    results, cursor = results_after(site, cursor)
    assert [(each["player"], each["ending"], each["too_fast"]) for each in results] == [
        ("robot", "cleared", True),
        ("quitter", "resigned", False),
        ("unlucky", "mine", False),
    ]
    assert results_after(site, cursor) == ([], cursor)
    problem(site.get("/v1/results?after=yesterday"), 422, "invalid_request", "after")


def test_a_stream_tells_the_game_each_request_and_the_end(api):
    game = start(api, difficulty="beginner", seed="games")
    with watch(api, game) as own, watch(api, watcher(game)) as others:
        assert (next(own), next(others)) == (("game", "0", game), ("game", "0", game | {"id": None}))
        answers = [ok(send(api, game, 0, (4, 4))), ok(send_keyed(api, game, "k", ("flag", *MINE), by="Zoë\n"))]
        ok(send_keyed(api, game, "k", ("flag", *MINE)))
        with watch(api, watcher(game), headers={"Last-Event-ID": "1"}) as late:
            assert next(late) == ("game", "2", show(api, watcher(game)))
        answers.append(ok(send(api, game, 2, *SAFE)))
        told, ended = [("moves", str(answer["moves"]), answer) for answer in answers], show(api, game)
        assert list(own) == [*told, ("end", told[-1][1], ended)]
        assert list(others) == [*told, ("end", told[-1][1], ended | {"id": None})]
    assert answers[1]["by"] == "Zoë\n"
    with watch(api, game) as events:
        assert [(event.name, event.data) for event in events] == [("game", ended), ("end", ended)]
    problem(api.get("/v1/games/nothing/events"), 404, "not_found", "id")


@pytest.mark.parametrize(("behind", "dropped"), [(400, False), (600, True)])
def test_a_watcher_that_falls_far_behind_is_dropped(behind, dropped):
    async def heard():
        stream = streams._Stream()
        for _ in range(behind):
            stream.put([streams._KEEP_ALIVE])
        stream.close()
        return len([message async for message in stream.messages()])

    assert asyncio.run(heard()) == (0 if dropped else behind)


def test_a_watcher_of_a_shared_sealed_board_sees_progress_only(api):
    game = start(api, daily=RANKED, guest="a guest who is watched")
    with watch(api, watcher(game)) as events:
        ended = play_out(api, game)
        told = list(events)
    assert show(api, watcher(game)) == told[-1].data == ended | dict.fromkeys(["id", "player", "view", "result"])
    assert len(told) > 3 and told[-2].data["progress"] == 1
    assert not any(event.data.get(name) is not None for event in told for name in ("view", "changed", "result"))
    problem(api.get(f"/v1/games/{game['id']}/review"), 409, "out_of_step")
    own = play_out(api, start(api, daily=RANKED | {"series": "matched"}, guest="a guest who is watched"))
    assert show(api, watcher(own))["view"] == own["view"] and show(api, watcher(own))["result"]["board"] is None


def test_people_who_play_together_are_never_out_of_step(api):
    game = start(api, **SEEDED, lives=5)
    ok(send(api, game, 0, (4, 4)))
    mines = list(map(tuple, BOARD.mine_cells))
    moves = [
        mines[n % 2] if n % 40 == 0 else SAFE[n // 10] if n % 10 == 0 else ("flag", *mines[n % 10]) for n in range(130)
    ]

    def play(number):
        return send_keyed(api, game, f"key {number}", moves[number], by=f"player {number}")

    with watch(api, watcher(game)) as events, ThreadPoolExecutor(6) as threads:
        view = next(events).data["view"]
        answers = dict(sorted(enumerate(threads.map(play, range(130))), key=lambda each: ok(each[1])["moves"]))
        for number in list(answers)[-100::9]:
            assert play(number).content == answers[number].content
        result = resign(api, game)["result"]
        told = [event.data for event in events][:-1]
    assert told == [answer.json() for answer in answers.values()]
    assert [move.get("by") for move in result["moves"]] == [None, *(f"player {number}" for number in answers)]
    for answer in told:
        view = with_changes(view, answer["changed"])
    assert view == result["outcome"]["view"]


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({}, "after"),
        ({"after": 0, "key": "k"}, "key"),
        ({"key": ""}, "key"),
        ({"key": "k", "by": "b" * 33}, "by"),
        ({"after": 0, "seen": 0}, "seen"),
        ({"key": "k", "seen": -1}, "seen"),
    ],
)
def test_a_wrong_request_for_moves_is_refused(embedded, fields, field):
    body = {"moves": [{"action": "reveal", "row": 4, "col": 4}], **fields}
    problem(
        embedded.post(f"/v1/games/{start(embedded, **SEEDED)['id']}/moves", json=body), 422, "invalid_request", field
    )


def test_a_forced_guess_by_a_chord_is_forgiven(embedded):
    for layout in (b"\0\0\1\0", b"\0\0\0\1"):
        game = start(embedded, board=Board(2, 2, layout).id, guesses="forgive")
        answer = ok(send(embedded, game, 0, (0, 0), ("flag", 0, 1), ("chord", 0, 0)))
        assert (answer["status"], answer["forgiven"]) == ("won", True)


@pytest.mark.parametrize(
    "board",
    [
        {"mines": 6, "shape": {"tiling": "hex", "mask": ["-######-"] + ["########"] * 5 + ["---##---"]}},
        {"width": 8, "height": 8, "mines": 30, "shape": {"tiling": "triangle", "wrap": "both"}},
        {
            "width": 20,
            "height": 1,
            "mines": 2,
            "shape": {"neighbours": [sorted({n - 1, n + 1} - {-1, 20}) for n in range(20)]},
        },
    ],
    ids=["mask", "triangles", "neighbours"],
)
def test_a_game_and_a_race_can_have_a_shape(embedded, board):
    game = start(embedded, **board, guesses="forgive", lives=100)
    shape, mask = game["shape"], board["shape"].get("mask")
    assert board["shape"].items() <= shape.items()
    if mask:
        assert game["view"] == [row.replace("#", "?") for row in mask]
        problem(send(embedded, game, 0, (0, 0)), 422, "invalid_request", "moves[0]")
    cells = [(row, col) for row, text in enumerate(game["view"]) for col, cell in enumerate(text) if cell == "?"]
    with watch(embedded, watcher(game)) as events:
        view = next(events).data["view"]
        first = ok(send(embedded, game, 0, cells[9]))
        result = first["result"] or ok(send(embedded, game, 1, *cells))["result"]
        for event in list(events)[:-1]:
            view = with_changes(view, event.data["changed"])
    assert result["outcome"]["status"] == "won" and view == result["outcome"]["view"] == show(embedded, game)["view"]
    assert ok(embedded.post("/v1/reviews", json=result))["outcome"] == result["outcome"]
    assert start(embedded, board=result["board"])["shape"] == shape

    race = ok(embedded.post("/v1/races", json=board | {"seats": 2, "no_guess": bool(mask)}))
    *_, last = (resign(embedded, game) for game in [ok(join(embedded, race, name)) for name in ("Ada", "Bo")])
    assert race["shape"] == last["shape"] == ok(embedded.get(f"/v1/boards/{last['result']['board']}"))["shape"] == shape
