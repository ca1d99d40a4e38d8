"""Puzzles, against a plain solver that sees only their clues."""

import random
import re

import msgspec
import numpy as np
import pytest

import minewright
from minewright.engine.puzzles import puzzlink
from minewright.engine.puzzles.checking import WrongPuzzle, checked_puzzle
from minewright.engine.puzzles.search import PuzzleSearch, advance
from minewright.engine.shape import geometry
from minewright.engine.spec import TIERS
from minewright.engine.view import view_from_rows
from tests.plain.puzzles import NUMBERS, Solver

RING = [[(cell + step) % 30 for step in (-7, -2, -1, 1, 2, 7)] for cell in range(30)]
BOARDS = {
    "classic": {"width": 7, "height": 6},
    "several tiles": {"width": 35, "height": 2},
    "hex": {"width": 7, "height": 6, "shape": {"tiling": "hex"}},
    "triangle": {"width": 8, "height": 4, "shape": {"tiling": "triangle"}},
    "torus": {"width": 6, "height": 5, "shape": {"wrap": "both"}},
    "islands": {"shape": {"mask": ["####--#", "####---", "#-##-##", "####-##"]}},
    "listed": {"width": 10, "height": 3, "shape": {"neighbours": RING}},
}


def solver_for(made, clues=None):
    board = geometry(made.shape, made.width, made.height)
    return Solver(clues or made.clues, [board.neighbours(cell) for cell in range(made.width * made.height)], made.mines)


def check_against_plain(made):
    solver = solver_for(made)
    assert solver.solve(made.spec.logic)
    assert solver.solution == "".join(made.solution) and len(solver.mines) == made.spec.mines
    assert (solver.logic, solver.stalls) == (made.analysis.logic, msgspec.structs.asdict(made.analysis.stalls))
    assert made.analysis.rating == np.dot(list(solver.stalls.values()), (1, 2, 5, 3))
    assert made.analysis.clues == sum(symbol in NUMBERS for symbol in solver.symbols)


def each_clue_taken_away(made):
    text = "".join(made.clues)
    for cell in (cell for cell, symbol in enumerate(text) if symbol in NUMBERS):
        yield re.findall("." * made.width, text[:cell] + "?" + text[cell + 1 :])


@pytest.mark.parametrize("total_known", [True, False])
@pytest.mark.parametrize("board", BOARDS)
def test_a_puzzle_is_solved_by_its_tier_and_has_no_clue_to_spare(board, total_known):
    for logic in TIERS:
        made = minewright.puzzle(**BOARDS[board], logic=logic, total_known=total_known, seed=f"{board}/{logic}")
        check_against_plain(made)
        assert (made.mines is None) == (not total_known)
        assert not any(solver_for(made, clues).solve(logic) for clues in each_clue_taken_away(made))


@pytest.mark.parametrize("size", [(17, 17), (34, 18)])
@pytest.mark.parametrize("shape", [None, {"tiling": "hex"}])
def test_larger_puzzles_are_rated_as_the_plain_solver_rates_them(size, shape):
    check_against_plain(minewright.puzzle(width=size[0], height=size[1], shape=shape, logic="overlap", seed=1))


@pytest.mark.parametrize("shape", [None, {"tiling": "triangle"}])
@pytest.mark.parametrize(
    "terms",
    [
        {"min_logic": "overlap"},
        {"min_logic": "exact"},
        {"min_logic": "exact", "total_known": False},
        {"max_rating": 0},
        {"min_rating": 12, "max_rating": 12},
        {"min_rating": 6, "logic": "subset", "total_known": False},
        {"min_logic": "exact", "max_rating": 5},
    ],
    ids=str,
)
def test_a_puzzle_meets_its_terms(terms, shape):
    made = minewright.puzzle(width=8, height=7, shape=shape, seed="terms", **terms)
    check_against_plain(made)
    assert terms.get("min_rating", 0) <= made.analysis.rating <= terms.get("max_rating", 99)
    assert made.analysis.logic == terms.get("min_logic", made.analysis.logic)


@pytest.mark.parametrize("terms", [{"min_logic": "exact"}, {"min_rating": 15}, {"shape": {"tiling": "hex"}}], ids=str)
def test_a_search_gives_the_same_puzzle_however_it_is_sliced(terms):
    whole, search = minewright.puzzle(seed="slices", **terms), PuzzleSearch()
    while not (made := advance(whole.spec, search, 1)):
        search = msgspec.json.decode(msgspec.json.encode(search), type=PuzzleSearch)
        minewright.analyze_puzzle(["1?"])  # another request's turn
    assert made == whole == minewright.puzzle(**whole.spec)


def test_puzzles_look_made():
    puzzles = [minewright.puzzle(seed=seed) for seed in range(60)]
    assert 30 <= np.mean([made.analysis.clues for made in puzzles]) <= 37
    for made in puzzles:
        for symbols, side in (("*", 3), (NUMBERS, 3), (NUMBERS + "S", 4), ("*S", 5)):
            fits = np.isin([list(row) for row in made.solution], list(symbols))
            assert not np.lib.stride_tricks.sliding_window_view(fits, (side, side)).all(axis=(2, 3)).any()


@pytest.mark.parametrize(("width", "height"), [(1, 1), (1, 9), (2, 2), (255, 1), (50, 50)])
def test_extreme_sizes_and_totals(width, height):
    for terms in ({}, {"mines": 0}, {"mines": width * height}, {"mines": 0, "total_known": False}):
        made = minewright.puzzle(width=width, height=height, seed=3, **terms)
        assert minewright.analyze_puzzle(made.clues, made.mines).solution == made.solution


@pytest.mark.parametrize(
    ("terms", "error", "field"),
    [
        ({"width": 65, "height": 64}, minewright.InvalidRequest, "width"),
        ({"height": 0}, minewright.InvalidRequest, "height"),
        ({"mines": 101}, minewright.InvalidRequest, "mines"),
        ({"mines": 90, "total_known": False}, minewright.InvalidRequest, "mines"),
        ({"mines": 0, "min_logic": "subset"}, minewright.InvalidRequest, "min_logic"),
        ({"logic": "single", "min_logic": "subset"}, minewright.InvalidRequest, "min_logic"),
        ({"logic": "single", "min_rating": 1}, minewright.InvalidRequest, "min_rating"),
        ({"min_rating": 9, "max_rating": 8}, minewright.InvalidRequest, "max_rating"),
        ({"min_logic": "exact", "max_rating": 4, "total_known": False}, minewright.InvalidRequest, "max_rating"),
        ({"total_known": "no"}, minewright.InvalidRequest, "total_known"),
        ({"min_rating": 150}, minewright.SearchExhausted, "min_rating"),
        ({"width": 2, "height": 2, "min_logic": "exact"}, minewright.SearchExhausted, "min_logic"),
        ({"width": 4, "height": 4, "mines": 14, "total_known": False}, minewright.SearchExhausted, "mines"),
    ],
    ids=str,
)
def test_an_impossible_request_names_what_to_loosen(terms, error, field):
    with pytest.raises(error) as refusal:
        minewright.puzzle(seed=1, **terms)
    assert refusal.value.field == field


def test_the_last_check_stops_a_wrong_puzzle():
    made = minewright.puzzle(min_logic="overlap", seed="check")
    is_mine, view = np.array(list("".join(made.solution))) == "*", view_from_rows(made.clues)
    assert checked_puzzle(made.spec, view, is_mine) == made
    cell = next(cell for cell, code in enumerate(view.cells) if code < 8)
    changes = [{"logic": "subset"}, {"min_logic": "exact"}, {"max_rating": 1}, {"min_rating": 99}, {"mines": 27}]
    for spec, clues in [
        *((msgspec.structs.replace(made.spec, **change), view) for change in changes),
        (made.spec, view_from_rows(next(each_clue_taken_away(made)))),
        (made.spec, view.showing(cell, view.cells[cell] + 1)),
    ]:
        with pytest.raises(WrongPuzzle):
            checked_puzzle(spec, clues, is_mine)


@pytest.mark.parametrize("board", ["classic", "hex", "triangle"])
def test_analysis_equals_the_plain_solver_on_altered_puzzles(board):
    draw, outcomes = random.Random(board), set()
    for seed in range(30):
        made = minewright.puzzle(**BOARDS[board], logic="overlap", total_known=seed % 2 == 0, seed=seed)
        marked = zip("".join(made.clues), "".join(made.solution).replace("*", "K"), strict=True)
        text = "".join(draw.choices((clue, truth, "?"), (20, 3, 1))[0] for clue, truth in marked)
        clues = re.findall("." * made.width, text)
        solver, verdict = solver_for(made, clues), minewright.analyze_puzzle(clues, made.mines, shape=made.shape)
        outcomes.add(verdict.unique)
        assert verdict.unique == solver.solve() == (verdict.solution is not None)
        if verdict.unique:
            assert "".join(verdict.solution) == solver.solution
            assert msgspec.structs.asdict(verdict.analysis.stalls) == solver.stalls
    assert outcomes == {True, False}


@pytest.mark.parametrize("total_known", [True, False])
@pytest.mark.parametrize("board", BOARDS)
def test_hints_lead_to_the_end_and_reveal_nothing(board, total_known):
    made = minewright.puzzle(**BOARDS[board], logic="exact", total_known=total_known, seed="hints")
    view = [list(row) for row in made.clues]
    while any("?" in row for row in view):
        rows = ["".join(row) for row in view]
        steps = minewright.hint(rows, made.mines, total_known=total_known, shape=made.shape, puzzle=True).steps
        assert steps
        for step in steps:
            assert not re.search("reveal|covered|click", step.text), step.text
            for cells, mark in ((step.safe, "S"), (step.mined, "K")):
                for row, col in cells:
                    view[row][col] = mark
        assert ["".join(row) for row in view] != rows
    assert ["".join(row).replace("K", "*") for row in view] == made.solution


def test_puzzlink_addresses():
    clues = ["2???", "??1?", "?2??", "???1"]
    assert puzzlink.write(clues) == "https://puzz.link/p?mines/4/4/2k1h2k1"
    for address in (puzzlink.write(clues), " http://pzv.jp/p.html?mines/4/4/2k1h2k1/\n", "mines/4/4/2k1h2k1"):
        assert puzzlink.read(address) == clues
    wide = ["S" + "?" * 24, "?" * 16 + "0" + "?" * 8]
    assert puzzlink.write(wide).endswith("/25/2/.zz0n") and puzzlink.read(puzzlink.write(wide)) == wide
    made = minewright.puzzle(total_known=False, seed=1)
    assert minewright.analyze_puzzle(made.puzzlink).analysis == made.analysis
    assert minewright.puzzle(seed=1).puzzlink is None


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("mines/4/4/2k1h", "cut short"),
        ("mines/4/4/2k1h2k11", "too long"),
        ("mines/4/4/9k1h2k1", "'9'"),
        ("nurikabe/4/4/2k1h2k1", "nurikabe"),
        ("mines/999/4/2", "1 to 255"),
        ("mines", "such as"),
    ],
)
def test_a_damaged_address_is_refused(ending, words):
    with pytest.raises(minewright.UnreadableBoard, match=words):
        minewright.analyze_puzzle(f"https://puzz.link/p?{ending}")
