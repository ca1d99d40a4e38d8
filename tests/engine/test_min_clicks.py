"""The fewest clicks that win a board."""

import random

import msgspec
import pytest

import minewright
from minewright.engine.board import Board
from minewright.engine.measuring import min_clicks
from minewright.engine.measuring.min_clicks import ClickSearch, advance_min_clicks
from minewright.engine.playing.replay import replay
from tests.plain import clicks
from tests.support import SHAPES


def dealt(width, height, mines, seed):
    cells = set(random.Random(seed).sample(range(width * height), mines))
    return Board(width, height, bytes(cell in cells for cell in range(width * height)))


def fewest(board):
    """Whatever a test asks, the moves must win, and do no worse than ZiNi."""
    analysis = minewright.analyze(board, include=["min_clicks"])
    found = analysis.min_clicks
    for flags_protect in (False, True):
        outcome = replay(board, found.moves, None, flags_protect)
        assert (outcome.status, outcome.clicks) == ("won", found.clicks)
    assert found.clicks <= analysis.zini
    return found


def turned(board):
    """A quarter turn."""
    columns = [board.layout[col :: board.width][::-1] for col in range(board.width)]
    return Board(board.height, board.width, b"".join(columns))


def sliced(board, steps):
    """The result, the steps taken, and each saved state. Another board uses the records in between."""
    saved = [b"{}"]
    while True:
        search = msgspec.json.decode(saved[-1], type=ClickSearch)
        if found := advance_min_clicks(board, search, steps):
            assert advance_min_clicks(board, search, 1) == found
            return found, search.steps, saved
        saved.append(msgspec.json.encode(search))
        advance_min_clicks(dealt(9, 9, 20, len(saved)), ClickSearch(), 10**6)


@pytest.mark.parametrize(
    ("width", "height", "mines", "wrong_flags"), [(3, 3, 1, True), (4, 2, 1, True), (4, 3, 2, False), (5, 3, 2, False)]
)
def test_no_game_of_real_moves_is_shorter(width, height, mines, wrong_flags):
    boards = {dealt(width, height, mines, seed) for seed in range(14)}
    for board in boards:
        found = fewest(board)
        assert found.proven
        for flags_protect in (False, True) if wrong_flags else (False,):
            assert found.clicks == clicks.by_real_moves(board.grid, flags_protect, wrong_flags)
    assert wrong_flags or any(fewest(board).clicks < minewright.analyze(board).bbbv for board in boards)


@pytest.mark.parametrize(("width", "height", "mines"), [(14, 3, 7), (10, 4, 8), (10, 4, 13), (12, 5, 7), (6, 5, 6)])
def test_pruning_loses_no_set_of_chords(width, height, mines):
    for seed in range(12):
        board = dealt(width, height, mines, seed)
        assert fewest(board).clicks == clicks.by_chord_sets(board.grid)


def test_expert_boards_are_proven_and_the_same_from_every_side():
    saved = 0
    for seed in range(40):
        board, results = dealt(30, 16, 99, seed), set()
        for _ in range(4):
            found, board = fewest(board), turned(board)
            results.add((found.clicks, found.proven))
        assert results == {(found.clicks, True)}
        saved += minewright.analyze(board).zini - found.clicks
    assert saved > 3 * 40


@pytest.mark.parametrize(("width", "height"), [*SHAPES, (255, 3), (1, 255)])
def test_every_shape_and_density_is_won(width, height):
    for density in (0, 0.03, 0.12, 0.2, 0.5, 0.9):
        fewest(dealt(width, height, int(density * width * height), 1))


@pytest.mark.parametrize(
    ("down", "across", "shear"), [(3, 3, 0), (4, 4, 0), (2, 2, 0), (1, 5, 2), (1, 4, 0), (1, 7, 3)]
)
def test_lattices_of_mines_with_their_many_ties_are_won(down, across, shear):
    cells = [(row, col) for row in range(24) for col in range(30)]
    fewest(Board(30, 24, bytes(row % down == 0 and (col + shear * row) % across == 0 for row, col in cells)))


def test_a_board_of_mines_alone_takes_no_clicks():
    assert fewest(Board(2, 2, b"\1" * 4)) == min_clicks.MinClicks(0, True, [])


def test_the_largest_board_beats_zini_without_a_proof():
    board = dealt(255, 255, 7000, 1)
    found = fewest(board)
    assert not found.proven and found.clicks < 0.98 * minewright.analyze(board).zini


def test_a_large_board_with_few_mines_is_proven():
    assert fewest(dealt(255, 255, 300, 1)).proven


def test_strips_come_close_to_the_proof_when_the_budget_ends(monkeypatch):
    boards = [dealt(30, 24, 140, seed) for seed in range(8)]
    proofs = list(map(fewest, boards))
    monkeypatch.setattr(min_clicks, "_PROOF_STEPS", 20_000)
    for board, proof in zip(boards, proofs, strict=True):
        found = fewest(board)
        assert proof.proven and not found.proven and 0 <= found.clicks - proof.clicks <= 1


@pytest.mark.parametrize(
    ("board", "budget", "proven"),
    [(dealt(30, 16, 99, 1), 10**7, True), (dealt(30, 16, 99, 1), 30_000, False), (dealt(60, 50, 600, 1), 10**6, False)],
    ids=["proven", "out of budget", "too wide"],
)
def test_slicing_changes_nothing(board, budget, proven, monkeypatch):
    monkeypatch.setattr(min_clicks, "_PROOF_STEPS", budget)
    whole, steps, _ = sliced(board, 10**9)
    assert whole.proven == proven
    for slice_steps in (1, 7000):
        found, taken, saved = sliced(board, slice_steps)
        assert (found, taken) == (whole, steps)
        assert len(saved) > 3 and max(map(len, saved)) < 100_000


def test_the_first_click_plays_no_part():
    board = minewright.generate("intermediate", seed=1)
    assert fewest(board) == fewest(Board(board.width, board.height, board.layout))
    assert b"min_clicks" not in msgspec.json.encode(minewright.analyze(board))
