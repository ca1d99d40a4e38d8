import json

import msgspec

import minewright
from minewright.engine.playing.game import Game
from minewright.library.coaching import pattern, patterns, review
from tests.support import problem, result_of, run_cli

VIEW = ["?????", "11211", "00000"]
LOST = {
    "board": [".*.*.", ".....", "....."],
    "moves": [{"action": "reveal", "row": 2, "col": 2, "at": 0}, {"action": "reveal", "row": 0, "col": 3, "at": 1.5}],
}


def as_json(value):
    return json.loads(msgspec.json.encode(value))


def test_a_hint_for_a_cell_and_the_best_move(api):
    def ask(**fields):
        return api.post("/v1/hints", json={"view": VIEW, "mines": 2} | fields)

    found = ask(cell={"row": 0, "col": 3}).json()
    assert found == as_json(minewright.hint(VIEW, 2, cell=(0, 3))) and "best_move" not in found
    assert {"row": 0, "col": 3} in found["steps"][-1]["mined"]
    assert ask(cell={"row": 1, "col": 3}).json()["steps"] == []
    problem(ask(cell={"row": 3, "col": 0}), 422, "invalid_request", "cell")
    found = ask(best_move=True).json()
    assert found["best_move"]["safety"] == 1 and found["best_move"]["cell"] in found["steps"][-1]["safe"]
    stuck = ask(view=["??", "11"], mines=1, best_move=True).json()
    assert stuck == as_json(minewright.hint(["??", "11"], 1, best_move=True)) and stuck["best_move"]["safety"] == 0.5


def test_facts_in_a_view(api):
    def ask(**body):
        return api.post("/v1/hints", json=body)

    found = ask(view=["💥1?", "???"], mines=1, best_move=True).json()
    assert len(found["safe"]) == 4 and found["probabilities"][0][0] is None and found["best_move"]["safety"] == 1
    found = ask(view=["S1?", "??K"], total_known=False).json()
    assert found == as_json(minewright.hint(["S1?", "??K"], total_known=False)) and len(found["safe"]) == 3
    assert ask(view=["1?"], mines=1).json()["steps"] == []
    assert ask(view=["1?"], mines=1, puzzle=True).json()["steps"][0]["mined"] == [{"row": 0, "col": 1}]
    problem(ask(view=["1?"], mines=1, total_known=False), 422, "invalid_request", "total_known")
    problem(ask(view=["K0"], mines=1), 422, "contradictory_position", "view")
    problem(ask(view=["KK"], mines=1), 422, "contradictory_position", "mines")


def test_a_shape_stands_beside_a_view_or_a_board(api):
    shape = {"tiling": "hex", "mask": ["###", "##-"]}
    found = api.post("/v1/hints", json={"view": ["0??", "??-"], "mines": 1, "shape": shape, "best_move": True}).json()
    assert found["safe"] == [{"row": 0, "col": 1}, {"row": 1, "col": 0}] and found["probabilities"][1] == [0, 0.5, None]
    body = {"view": ["0??", "??-"], "mines": 1, "shape": shape, "cell": {"row": 1, "col": 2}}
    assert "hole" in problem(api.post("/v1/hints", json=body), 422, "invalid_request", "cell")
    moves = [{"action": "reveal", "row": row, "col": col} for row, col in ((0, 1), (1, 1), (0, 2))]
    game = {"board": ["..*", ".*-"], "shape": shape, "moves": moves, "lives": 2}
    found = api.post("/v1/reviews", json=game).json()
    assert found == as_json(review(**game)) and found["outcome"] == api.post("/v1/replays", json=game).json()
    assert (found["outcome"]["status"], found["outcome"]["view"]) == ("lost", ["?2?", "?K-"])
    assert found["lesson"]["view"] == ["?2?", "?K-"] and [move.get("hit") for move in found["moves"]] == [
        None,
        True,
        True,
    ]
    problem(api.post("/v1/replays", json=game | {"lives": 0}), 422, "invalid_request", "lives")


def test_patterns(api):
    listed = api.get("/v1/patterns").json()["patterns"]
    assert {each["name"]: each["text"] for each in listed} == patterns()
    assert api.get("/v1/patterns/hole?seed=7").json() == as_json(pattern("hole", seed=7))
    unseeded = api.get("/v1/patterns/1-2-1").json()
    assert unseeded == api.get("/v1/patterns/1-2-1", params={"seed": unseeded["seed"]}).json()
    assert "1-2-2-1" in problem(api.get("/v1/patterns/2-2"), 404, "not_found", "name")
    problem(api.get("/v1/patterns/hole", params={"seed": "x" * 129}), 422, "invalid_request", "seed")


def test_a_review(api):
    found = api.post("/v1/reviews", json=LOST).json()
    assert found == as_json(review(**LOST)) and found["outcome"] == api.post("/v1/replays", json=LOST).json()
    assert found["moves"][1] == LOST["moves"][1] | {"verdict": "blunder", "risk": 1, "hit": True}
    problem(api.post("/v1/reviews", json=LOST | {"moves": 2 * LOST["moves"]}), 422, "invalid_request", "moves[2]")


def test_a_long_review_is_a_job(api):
    board = minewright.generate(width=120, height=120, mines=2600, no_guess=True, seed=1)
    game = Game(board)
    for cell in sorted(range(120 * 120), key=lambda cell: max(abs(cell // 120 - 60), abs(cell % 120 - 60)))[:4000]:
        if not board.layout[cell]:
            game.reveal(*divmod(cell, 120))
    accepted = api.post(
        "/v1/reviews", json={"board": board.id, "moves": as_json(game.moves)}, headers={"Prefer": "wait=0"}
    )
    assert accepted.json()["kind"] == "review"
    assert result_of(api, accepted) == as_json(review(board, game.moves))


def test_the_review_command_prints_a_table_and_draws_the_lesson():
    printed = run_cli("review", "-", "--format", "json", stdin=json.dumps(LOST).encode())
    assert json.loads(printed.stdout) == as_json(review(**LOST))
    text = run_cli("review", "-", stdin=json.dumps(LOST).encode()).stdout.decode()
    assert ["2", "1.50", "s", "reveal", "0,3", "blunder", "100%"] in [line.split() for line in text.splitlines()]
    assert "S M S X S" in text and "This is a 1-2-1." in text


def test_the_hint_and_patterns_commands():
    text = run_cli("hint", "-", "--mines", 1, "--cell", "0,1", "--best-move", stdin=b"??\n11").stdout.decode()
    assert "undecided, with a 50.0% chance" in text and "The best move is row 0" in text
    printed = run_cli("patterns", "1-2", "--seed", "a", "--format", "json")
    assert json.loads(printed.stdout) == as_json(pattern("1-2", seed="a"))
    assert b"1-2-1" in run_cli("patterns", "9-9").stderr


def test_the_commands_take_shapes_facts_and_lives():
    text = run_cli("hint", "-", "--no-total", "--tiling", "hex", stdin=b"1K?\n?S?").stdout.decode()
    assert "1 K ?" in text and "S s ?" in text and "its other undecided cell is safe" in text
    moves = [{"action": "reveal", "row": row, "col": col} for row, col in ((0, 1), (1, 1), (0, 2))]
    game = {"board": ["..*", ".*-"], "shape": {"mask": ["###", "##-"]}, "moves": moves, "lives": 2}
    text = run_cli("review", "-", stdin=json.dumps(game).encode()).stdout.decode()
    assert text.count("forced guess, hit a mine") == 2 and "K -" in text
