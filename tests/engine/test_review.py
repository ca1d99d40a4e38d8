import math
import random
import time
from collections import Counter

import ms_toollib
import msgspec
import pytest

import minewright
from minewright import Cell, InvalidRequest
from minewright.engine.playing import risks
from minewright.engine.playing.game import Game, Move
from minewright.engine.playing.replay import replay
from minewright.engine.playing.review import begin_review
from minewright.jobs.tasks import coaching as coaching_tasks
from minewright.jobs.tasks import coaching as tasks
from minewright.jobs.tasks import play as play_tasks
from minewright.library.coaching import review
from tests.plain.review import judge
from tests.plain.steps import assert_steps_follow
from tests.player import play

WALL = ["*..*.", ".....", "....."]  # from the bottom row: 1 1 1 1 1 under five covered cells


def moves_of(*written):
    return [Move(*move) for move in written]


def lucky_game(seed):
    """Random clicks of every kind by a player who mostly knows the layout, so that risky moves are survived."""
    dice = random.Random(seed)
    width, height = dice.choice([(4, 4), (5, 4), (9, 2)])
    board = minewright.generate(width=width, height=height, mines=dice.randint(3, 7), safety="cell", seed=seed)
    game = Game(board, flags_protect=seed % 2 == 0)
    while game.status == "playing" and len(game.moves) < 60:
        row, col = dice.randrange(height), dice.randrange(width)
        is_mine = bool(board.layout[row * width + col]) != (dice.random() < 0.06)
        game.push(Move("chord" if game.view[row][col].isdigit() else "flag" if is_mine else "reveal", row, col))
    return game


def counts_needed(game, flags_protect):
    reviewer, counts = begin_review(game.board, game.moves, None, flags_protect), 0
    while reviewer.waiting:
        reviewer.weigh_next()
        counts += 1
    return counts


@pytest.mark.parametrize("moves_a_slice", [1, 3])
def test_a_review_or_replay_in_slices_is_the_same(monkeypatch, moves_a_slice):
    monkeypatch.setattr(coaching_tasks, "SLICE_MOVES", moves_a_slice)
    monkeypatch.setattr(play_tasks, "SLICE_MOVES", moves_a_slice)
    slices = 0
    for seed in range(40):
        game, protects = lucky_game(seed), seed % 2 == 0
        whole = review(game.board, game.moves, flags_protect=protects)
        for kind, expected in ((coaching_tasks.ReviewTask, whole), (play_tasks.ReplayTask, whole.outcome)):
            task = kind(game.board.id, game.moves, None, protects)
            done = task.run_slice(b"")
            while done.state:
                done, slices = task.run_slice(done.state), slices + 1
            assert done.output == msgspec.json.encode(expected)
    assert slices > 100


def test_verdicts_risks_and_luck_agree_with_listing_layouts():
    seen = Counter()
    for seed in range(120):
        game, protects = lucky_game(seed), seed % 2 == 0
        found, expected = (
            review(game.board, game.moves, flags_protect=protects),
            judge(game.board.grid, game.moves, protects),
        )
        assert [move.verdict for move in found.moves] == [verdict for verdict, _ in expected]
        assert [move.risk for move in found.moves] == pytest.approx([float(risk) for _, risk in expected], abs=1e-10)
        survived = expected[:-1] if game.status == "lost" else expected
        assert found.luck == pytest.approx(-sum(math.log10(1 - risk) for _, risk in survived))
        assert found.outcome == replay(game.board, game.moves, None, protects)
        assert (found.lesson is not None) == (game.status == "lost")
        seen.update((move.action, move.verdict) for move in found.moves)
    for action in ("reveal", "chord"):
        assert all(seen[action, verdict] for verdict in ("safe", "forced_guess", "needless_guess", "blunder", "wasted"))


def test_a_chord_is_weighed_as_a_whole():
    # The flag is right one time in three. Its two neighbours, taken as independent, would give 5/9.
    found = review(["*.", ".."], moves_of(("reveal", 1, 1), ("flag", 0, 0), ("chord", 1, 1)))
    assert (found.moves[-1].verdict, found.moves[-1].risk) == ("forced_guess", pytest.approx(2 / 3))
    assert (found.outcome.status, found.luck) == ("won", pytest.approx(math.log10(3)))


def test_the_lesson_of_a_lost_game_explains_its_last_move():
    seen = Counter()
    for seed in range(60):
        game = play(
            minewright.generate(width=9, height=9, mines=20, seed=seed), seed, slips=0.1, flagging=seed % 2 == 0
        )
        found = review(game.board, game.moves)
        if not (lesson := found.lesson):
            continue
        assert lesson.view == replay(game.board, game.moves[:-1], None, False).view and lesson.cell == game.exploded
        last = found.moves[-1]
        seen[last.verdict] += 1
        if lesson.cell in lesson.mined:
            assert lesson.reason == "certain_mine"
            assert last.verdict == "blunder" and lesson.cell in lesson.steps[-1].mined
            assert_steps_follow(lesson.view, 20, lesson, tuple(lesson.cell))
        elif last.verdict == "forced_guess":
            assert lesson.best_guess and lesson.best_move and not lesson.steps
            assert lesson.text.startswith("Nothing was certainly safe.")
            lowest = lesson.probabilities[lesson.best_guess.row][lesson.best_guess.col]
            assert lesson.reason == ("bad_luck" if last.risk <= lowest else "risky_guess")
        else:
            assert lesson.steps[-1].safe and lesson.reason == "needless_guess"
    assert seen.keys() == {"blunder", "needless_guess", "forced_guess"}


def test_a_chord_on_a_wrong_flag_is_explained():
    found = review([".*.*.", ".....", "....."], moves_of(("reveal", 2, 2), ("flag", 0, 0), ("chord", 1, 0)))
    assert (found.moves[-1].verdict, found.lesson.wrong_flags) == ("blunder", [Cell(0, 0)])
    assert found.lesson.text == "The chord trusted a wrong flag, and opened a cell that was certainly a mine."
    assert found.lesson.steps[-1].pattern == "1-2-1"


def test_a_chord_that_hits_a_doubtful_cell_is_blamed_on_its_flag():
    moves = moves_of(("reveal", 1, 0), ("reveal", 1, 1), ("flag", 0, 2), ("chord", 1, 1))
    lesson = review(["*..*", "...."], moves).lesson
    assert lesson.text == "The chord trusted a flag on a cell that was certainly safe."
    assert lesson.reason == "wrong_flag"
    assert Cell(0, 2) in lesson.steps[-1].safe and lesson.probabilities[0][0] == 0.5


def test_games_with_little_in_them():
    empty = review(WALL, [])
    assert (empty.moves, empty.luck, empty.lesson, empty.measures.correctness) == ([], 0, None, 0)
    found = review(WALL, moves_of(("flag", 2, 2), ("chord", 1, 1), ("reveal", 0, 0)), 2)
    assert [(move.verdict, move.risk) for move in found.moves] == [("flag", 0), ("wasted", 0), ("first", 0)]
    assert "first reveal" in found.lesson.text and found.lesson.reason == "first_reveal"
    assert msgspec.structs.astuple(found.measures) == (2 / 3, 0, None, None)


def test_bad_moves_are_named():
    for moves, field in (
        ([{"action": "reveal", "row": 0, "col": 0}, {"action": "flag", "row": 1, "col": 1}], "moves[1]"),
        ([{"action": "dig", "row": 0, "col": 0}], "moves[0]"),
        ([Move("reveal", 3, 0)], "moves[0]"),
        (None, "moves"),
    ):
        with pytest.raises(InvalidRequest) as refusal:
            review(WALL, moves)
        assert refusal.value.field == field


@pytest.mark.parametrize(("width", "height", "mines"), [(8, 8, 10), (16, 16, 40), (30, 16, 99), (9, 9, 10)])
@pytest.mark.parametrize("finish", [True, False])
def test_rqp_and_stnb_agree_with_ms_toollib(width, height, mines, finish):
    board = minewright.generate(width=width, height=height, mines=mines, seed=2)
    game, theirs = (
        Game(board),
        ms_toollib.BaseVideo([[-1 if c == "*" else int(c) for c in row] for row in board.grid], 16),
    )
    safe = [divmod(cell, width) for cell, mine in enumerate(board.layout) if not mine]
    for row, col in safe if finish else [*safe[: len(safe) // 2], tuple(board.mine_cells[-1])]:
        if game.status == "playing" and game.view[row][col] == "?":
            game.reveal(row, col)
            theirs.step("lc", (16 * row, 16 * col))
            theirs.step("lr", (16 * row, 16 * col))
            time.sleep(0.01 if len(game.moves) == 1 else 0)  # their clock is the real one
    found = review(board, game.moves, theirs.rtime)
    assert found.outcome.solved_bbbv == theirs.bbbv_solved
    assert (found.measures.rqp, found.measures.stnb or 0) == pytest.approx((theirs.rqp, theirs.stnb))


def test_the_times_of_moves_stand_in_for_seconds():
    moves = moves_of(("reveal", 2, 2, 1), ("reveal", 0, 1, 4))
    assert review(WALL, moves).measures == review(WALL, moves, 3).measures != review(WALL, moves, 4).measures
    assert review(WALL, moves, 1e300).measures.rqp is None


@pytest.mark.parametrize("limits", [{"LARGE_COUNTS_WORK": 0, "_SMALL_COUNT": 4}, {"GAME_WORK": 0}])
def test_past_its_budget_a_review_judges_only_what_the_rules_decide(monkeypatch, limits):
    game = play(minewright.generate("expert", logic="exact", min_logic="exact", seed=1), 0, flagging=False)
    for name, value in limits.items():
        monkeypatch.setattr(risks, name, value)
    found = review(game.board, game.moves)
    verdicts = Counter(move.verdict for move in found.moves)
    assert verdicts.keys() == {"first", "safe", "unknown"} and verdicts["safe"] > 10 * verdicts["unknown"]
    assert all((move.risk is None) == (move.verdict == "unknown") for move in found.moves) and found.luck == 0


def test_a_game_that_the_rules_solve_needs_no_count():
    game = play(minewright.generate(width=60, height=40, mines=450, logic="overlap", seed=1), 0)
    assert game.status == "won" and counts_needed(game, False) <= 1


def test_every_count_is_charged_for_its_cells(monkeypatch):
    """Scattered reveals on a large board have few nodes, but each count reads the whole view."""
    board = minewright.generate(width=255, height=255, mines=30_000, seed=1)
    cells = [cell for cell in range(0, 255 * 255, 311) if not board.layout[cell]]
    monkeypatch.setattr(risks, "GAME_WORK", 100_000)
    found = review(board, [Move("reveal", *divmod(cell, 255)) for cell in cells])
    assert 5 < sum(move.verdict != "unknown" for move in found.moves) < 20 < len(cells)


def test_slices_give_the_same_review(monkeypatch):
    game = next(game for game in map(lucky_game, range(0, 99, 2)) if counts_needed(game, True) > 5)
    monkeypatch.setattr(tasks, "SLICE_SECONDS", -1)
    task = tasks.ReviewTask(game.board.id, game.moves, 20, True)
    slices = [task.run_slice(b"")]
    while slices[-1].state:
        slices.append(task.run_slice(slices[-1].state))
    assert len(slices) > 5 and slices[0].progress < slices[-2].progress < 1
    assert slices[-1].output == msgspec.json.encode(review(game.board, game.moves, 20, flags_protect=True))
