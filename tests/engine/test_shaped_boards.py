"""Making and measuring boards of any shape, against an independent solver and the plain implementation."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import product

import msgspec
import pytest
from msgspec.structs import asdict, replace

import minewright
from minewright import Board, InvalidRequest, SearchExhausted
from minewright.engine.board import from_id
from minewright.engine.making.checking import WrongBoard, checked
from minewright.engine.making.search import Search, advance, deal_without_click
from minewright.engine.measuring.simulation import block_count, simulate
from minewright.engine.seeds import derived_seed, seed_key
from minewright.engine.shape import SHAPES_KEPT, geometry, resolve_shape
from minewright.engine.spec import TIERS, DealRequest, resolve, resolve_deals
from tests.engine.test_shape import CASES, board_of
from tests.odd_specs import attempt, odd_spec
from tests.plain import boards as plain
from tests.plain import shapes, solver, stalls

HEX, TRIANGLE, TORUS = {"tiling": "hex"}, {"tiling": "triangle"}, {"wrap": "both"}
HEART = {"mask": CASES[6]["shape"]["mask"]}
KING = [step for step in product((-1, 0, 1), repeat=2) if any(step)]


def on_its_shape(board):
    return plain.on_shape(shapes.touching(msgspec.to_builtins(board.shape) or {}, board.width, board.height))


def size(width, height, mines, **more):
    return {"width": width, "height": height, "mines": mines} | more


def random_boards(count, sides, densities, **terms):
    dice, made = random.Random(count), 0
    while made < count:
        width, height = dice.choice(sides)
        mines, shape = round(dice.uniform(*densities) * width * height), shapes.odd_shape(dice, width, height)
        with suppress(InvalidRequest):
            yield minewright.generate(**size(width, height, mines), shape=shape, seed=made, **terms)
            made += 1


@pytest.mark.parametrize("case", CASES)
def test_measures_equal_the_independent_ones(case):
    for known in case["boards"]:
        found = msgspec.to_builtins(minewright.analyze(board_of(case, known), include=["min_clicks"]))
        expected = {name: value for name, value in known.items() if name not in ("first_click", "grid")}
        assert {name: found[name] for name in expected} == expected
        assert found["zini"] is found["bbbv_percentile"] is found["min_clicks"] is None


@pytest.mark.parametrize("safety", ["opening", "cell"])
def test_deals_and_measures_equal_the_plain_ones(safety):
    for board in random_boards(
        60, [(1, 4), (2, 2), (4, 3), (8, 6), (34, 4), (6, 18), (36, 18)], (0, 0.4), safety=safety
    ):
        found, click, text = minewright.analyze(board), tuple(board.first_click), "".join(board.grid)
        with on_its_shape(board):
            grid = shapes.draw(
                board.width, board.height, shapes.deal(board.mines, click, safety, seed_key(board.spec.seed), 0)
            )
            assert board.grid == grid
            expected = plain.measures(grid)
            assert [found.bbbv, found.openings, found.islands] == [expected[n] for n in ("bbbv", "openings", "islands")]
            assert found.first_click_opens == len(plain.cascade(grid, click))
        assert found.number_counts == [text.count(symbol) for symbol in solver.NUMBERS[: len(found.number_counts)]]
        assert sum(found.number_counts) == len(text) - text.count("-") - board.mines
        assert from_id(board.id) == replace(board, spec=None, generation=None)


def test_grades_stalls_and_starts_equal_the_plain_ones():
    grades = set()
    for number, board in enumerate(random_boards(250, [(4, 4), (6, 4), (5, 5)], (0.08, 0.25))):
        found = minewright.analyze(board, include=["starts"])
        with on_its_shape(board):
            assert found.logic == solver.grade(board.grid, tuple(board.first_click)), board.id
            assert (found.stalls and asdict(found.stalls)) == stalls.stalls(board.grid, board.first_click), board.id
            if number % 5 == 0:
                assert list(map(tuple, found.starts)) == stalls.starts(board.grid, "exact"), board.id
        grades.add(found.logic)
    assert grades == {*TIERS, "guess"}


@pytest.mark.parametrize("shape", [HEX, TRIANGLE | TORUS, shapes.by_steps(36, 18, shapes.KNIGHT)], ids="HTK")
def test_stalls_across_windows_equal_the_plain_ones(shape):
    board = minewright.generate(**size(36, 18, 150), shape=shape, logic="overlap", min_rating=4, seed=1)
    with on_its_shape(board):
        assert asdict(minewright.analyze(board).stalls) == stalls.stalls(board.grid, board.first_click)


@pytest.mark.parametrize("sizes", [(9, 9, 14), (30, 16, 99), (40, 20, 150), (64, 64, 700)], ids=str)
def test_a_classic_board_given_as_neighbours_measures_the_same(sizes):
    shape = resolve_shape(shapes.by_steps(*sizes[:2], KING), *sizes[:2])
    for seed in range(30):
        terms = size(
            *sizes, seed=seed, logic="exact" if seed % 3 else None, method="repair" if seed % 15 == 1 else None
        )
        board = minewright.generate(**terms)
        expected = replace(minewright.analyze(board, include=["starts"]), zini=None, bbbv_percentile=None)
        assert minewright.analyze(replace(board, shape=shape), include=["starts"]) == expected


@pytest.mark.parametrize("shape", [HEX, TRIANGLE, TORUS], ids="HTW")
def test_rejection_takes_the_first_deal_that_the_rules_clear(shape):
    """So the look at the rim passes over no good deal."""
    for seed, logic in enumerate(["subset", "overlap"] * 10):
        board = minewright.generate("expert", shape=shape, logic=logic, method="rejection", seed=seed)
        with on_its_shape(board):
            deals = [shapes.deal(99, (8, 15), "opening", seed_key(str(seed)), n) for n in range(board.generation.deals)]
        layouts = [bytes(cell in mines for cell in product(range(16), range(30))) for mines in deals]
        grades = [minewright.analyze(replace(board, layout=layout)).logic for layout in layouts]
        assert layouts[-1] == board.layout
        assert [grade in TIERS[: TIERS.index(logic) + 1] for grade in grades] == [False] * (len(deals) - 1) + [True]


def test_odd_specs_are_met_whatever_the_thread_did_before():
    dice = random.Random(1)
    specs = [odd_spec(dice, shaped=True) for _ in range(200)]
    with ThreadPoolExecutor(1) as other_thread:
        found = list(other_thread.map(lambda spec: attempt(spec, 200_000), specs))
    assert [attempt(spec, 200_000) for spec in reversed(specs)] == found[::-1]
    boards = [board for board in found if isinstance(board, Board) and board.spec.logic in TIERS[:3]]
    assert sum(board.generation.method == "repair" for board in boards) > 10
    for board in boards:
        with on_its_shape(board):
            assert solver.clears(board.grid, board.first_click, board.spec.logic), board.id


@pytest.mark.parametrize(
    "terms",
    [size(36, 18, 220, logic="subset"), size(12, 12, 30, min_rating=15), size(12, 12, 30, max_bbbv=22)],
    ids=str,
)
def test_a_search_gives_the_same_board_however_it_is_sliced(terms):
    spec, search = resolve(**terms, shape=HEX, method="repair", seed=1), Search()
    while (board := advance(spec, search, 3000)) is None:
        minewright.generate("beginner", shape=TORUS, no_guess=True)
    assert board == minewright.generate(**spec)


@pytest.mark.parametrize(
    ("change", "term"),
    [({"mines": 11}, "mines"), ({"logic": "single"}, "logic"), ({"max_bbbv": 1}, "3BV"), ({"min_rating": 99}, "min_r")],
)
def test_the_last_check_knows_the_shape(change, term):
    board = minewright.generate("beginner", shape=TRIANGLE, min_logic="subset", seed=1)
    minewright.generate("beginner")
    assert checked(board, board.spec) == board
    with pytest.raises(WrongBoard, match=f"spec's {term}"):
        checked(board, replace(board.spec, **change))


def test_the_last_check_looks_round_the_back_of_a_cylinder():
    spec = resolve(**size(5, 1, 1), first_click=(0, 0), shape={"wrap": "horizontal"})
    with pytest.raises(WrongBoard, match="safety"):
        checked(Board(5, 1, b"\0\0\0\0\1", spec.first_click, shape=spec.shape), spec)


def test_a_pack_starts_from_every_cell_of_a_mask():
    boards = minewright.pack(mines=8, shape=HEART | HEX, cover=2, seed=1)
    starts = [tuple(cell) for board in boards for cell in minewright.analyze(board, include=["starts"]).starts]
    assert {cell for cell in starts if starts.count(cell) >= 2} == set(shapes.touching(HEART, 9, 7))
    with pytest.raises(InvalidRequest, match="mines must be"):
        minewright.pack(**size(8, 4, 23), shape=TRIANGLE, first_click=(0, 0))


def test_a_simulation_counts_what_single_boards_show():
    spec = resolve_deals(DealRequest(**size(4, 16, 24), shape=shapes.cube(4), seed=1), "overlap")
    assert block_count(spec, 8) == 1
    found, key = simulate(spec, 8), seed_key(derived_seed("1", 0))
    with on_its_shape(spec):
        grids = [shapes.draw(4, 16, shapes.deal(24, tuple(spec.first_click), "opening", key, n)) for n in range(8)]
        assert found.measures.bbbv.mean == sum(plain.measures(grid)["bbbv"] for grid in grids) / 8
        assert found.no_guess.count == sum(solver.clears(grid, spec.first_click, "overlap") for grid in grids)
    assert found.number_counts == ["".join(map("".join, grids)).count(symbol) for symbol in solver.NUMBERS]
    assert any(found.number_counts[9:])


@pytest.mark.parametrize("shape", [HEX, TORUS, {"neighbours": [[]]}])
def test_one_cell_is_a_board(shape):
    found = minewright.analyze(minewright.generate(**size(1, 1, 0), shape=shape, no_guess=True))
    assert (found.bbbv, found.logic, found.number_counts) == (1, "single", [1])


def test_islands_are_dealt_and_graded():
    shape = {"mask": ["####-#"]}
    boards = [minewright.generate(mines=1, shape=shape, first_click=(0, 0), seed=seed) for seed in range(30)]
    assert {board.grid[0]: minewright.analyze(board).logic for board in boards} == {
        "01*1-0": "single",
        "001*-0": "single",
        "0000-*": "single",
    }
    assert deal_without_click(resolve(mines=2, shape=shape, safety="cell")).mines == 2


def test_a_shape_with_no_solvable_layout_is_refused():
    with pytest.raises(SearchExhausted, match="exists"):
        minewright.generate(**size(2, 8, 3), shape={"wrap": "horizontal"}, no_guess=True)


def test_few_shapes_are_kept():
    for width in range(3, 3 + 2 * SHAPES_KEPT):
        minewright.generate(**size(width, 3, 1), shape=shapes.by_steps(width, 3, shapes.KNIGHT))
    assert geometry.cache_info().currsize == SHAPES_KEPT


def test_played_deals_are_won_at_least_as_often_as_logic_clears_them():
    spec = resolve_deals(DealRequest(mines=8, shape=HEART | HEX, seed=1), "exact")
    played, dealt = simulate(spec, 200, play=True), simulate(spec, 200)
    assert 0 < dealt.no_guess.count < played.wins.count < 200
    assert played.number_counts == dealt.number_counts
