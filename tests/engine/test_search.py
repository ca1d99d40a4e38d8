from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import minewright
from minewright.engine.making import search
from minewright.engine.making.kernels.mix import mix
from minewright.engine.spec import resolve
from minewright.engine.workspace import workspace
from tests.plain import boards as plain
from tests.plain import solver
from tests.support import SHAPES, specs

# In a corridor one mine hides all that lies behind it, so few specs have a no-guess board.
ROOMY = [shape for shape in SHAPES if min(shape) > 2]
HARD_SIZES = [
    (9, 9, 35),
    (9, 18, 36),
    (30, 16, 170),
    (30, 16, 240),
    (30, 30, 300),
    (100, 100, 2500),
    (255, 255, 13_000),
]


def no_guess(size, **more):
    return minewright.generate(width=size[0], height=size[1], mines=size[2], no_guess=True, **more)


@given(
    specs(ROOMY, densities=(0, 0.1, 0.2, 0.3, 1)),
    st.sampled_from(solver.TIERS[:3]),
    st.sampled_from(["auto", "repair"]),
)
@settings(max_examples=120)
def test_a_no_guess_board_passes_the_plain_solver(spec, logic, method):
    board = minewright.generate(**spec, logic=logic, method=method)
    assert board.mines == spec["mines"]
    assert solver.clears(board.grid, spec["first_click"], logic)
    assert spec["safety"] == "cell" or plain.at(board.grid, spec["first_click"]) == "0"


@pytest.mark.parametrize("size", [(1, 1, 0), (70, 1, 1), (1, 40, 5), (2, 12, 2)], ids=str)
def test_corridors(size):
    board = no_guess(size, seed=1)
    assert solver.clears(board.grid, board.first_click, "subset")


@pytest.mark.parametrize("size", HARD_SIZES, ids=str)
@pytest.mark.parametrize("click", [None, (0, 0)], ids=["centre", "corner"])
def test_dense_and_huge_boards(size, click):
    for seed in range(1 if size[0] >= 100 else 8):
        board = no_guess(size, first_click=click, seed=seed)
        assert board.mines == size[2]
        assert solver.clears(board.grid, board.first_click, "subset")


@pytest.mark.parametrize("method", ["rejection", "repair"])
@pytest.mark.parametrize("tier", solver.TIERS)
def test_min_logic_fails_the_tier_below(tier, method):
    for seed in range(10):
        board = no_guess((10, 8, 15), logic=tier, min_logic=tier, method=method, seed=seed)
        assert solver.grade(board.grid, board.first_click) == tier
        assert board.generation.method == method


@pytest.mark.parametrize("guess_free", [False, True])
@pytest.mark.parametrize(("low", "high"), [(100, 110), (230, 240), (170, 170), (None, 120), (220, None)])
def test_3bv_windows(low, high, guess_free):
    for seed in range(3):
        board = minewright.generate("expert", no_guess=guess_free, min_bbbv=low, max_bbbv=high, seed=seed)
        assert (low or 0) <= plain.measures(board.grid)["bbbv"] <= (high or 480)
        assert not guess_free or solver.clears(board.grid, board.first_click, "subset")


def test_auto_rejects_on_presets_and_wastes_no_deal_on_a_hopeless_spec():
    for difficulty in ("beginner", "intermediate", "expert", "evil"):
        board = minewright.generate(difficulty, logic="single", seed=1)
        assert board.generation.method == "rejection"
    assert msgspec.structs.astuple(no_guess((30, 16, 170), seed=1).generation) == ("repair", 1)


@pytest.mark.parametrize(
    "fields",
    [
        {"difficulty": "evil", "logic": "single"},
        {"width": 40, "height": 20, "mines": 330, "no_guess": True},
        {"width": 12, "height": 12, "mines": 45, "min_logic": "exact"},
        {"difficulty": "expert", "no_guess": True, "min_bbbv": 240},
    ],
)
def test_slicing_changes_nothing(fields):
    spec, whole = resolve(**fields, seed="s"), search.Search()
    expected = search.advance(spec, whole, search.SEARCH_STEPS)
    for steps in (700, 20_000):
        state, slices = search.Search(), 1
        while (board := search.advance(spec, state, steps)) is None:
            state, slices = msgspec.json.decode(msgspec.json.encode(state), type=search.Search), slices + 1
            minewright.analyze(minewright.generate(width=50, height=3, mines=20))  # other work uses the same memory
        assert (board, state.steps) == (expected, whole.steps)
        assert slices > 1


def test_threads_do_not_disturb_each_other():
    def make(seed):
        return no_guess(HARD_SIZES[seed % 3], seed=seed)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(make, range(60))) == list(map(make, range(60)))


@pytest.mark.parametrize(
    ("fields", "field", "advice"),
    [
        ({"width": 50, "height": 50, "mines": 2000, "no_guess": True, "method": "rejection"}, "method", "auto"),
        ({"width": 4, "height": 4, "mines": 2, "max_bbbv": 1, "min_logic": "exact"}, "max_bbbv", "range of 3BV"),
        ({"width": 9, "height": 1, "mines": 1, "min_logic": "exact"}, "min_logic", "lower"),
    ],
)
def test_a_failed_search_says_what_to_loosen(monkeypatch, fields, field, advice):
    monkeypatch.setattr(search, "SEARCH_STEPS", 3_000_000)
    with pytest.raises(minewright.SearchExhausted, match=advice) as failure:
        minewright.generate(**fields)
    assert failure.value.field == field


def test_repair_is_within_one_percent_of_rejection_on_expert():
    def means(method):
        boards = [minewright.generate("expert", no_guess=True, method=method, seed=seed) for seed in range(8000)]
        mines = np.array([np.frombuffer(board.layout, np.uint8).reshape(16, 30) for board in boards])
        measures = [(each.bbbv, each.openings) for each in map(minewright.analyze, boards)]
        return [*np.mean(measures, axis=0), 1 - mines[:, 1:-1, 1:-1].sum() / mines.sum()]

    assert means("repair") == pytest.approx(means("rejection"), rel=0.01)


def test_mixing_visits_every_solvable_layout_equally():
    allowed = [cell for cell in plain.cells_of(["...."] * 4) if max(cell) > 1]
    grids = [plain.draw(4, 4, set(mines)) for mines in combinations(allowed, 3)]
    solvable = {tuple(grid) for grid in grids if solver.clears(grid, (0, 0), "subset")}
    no_guess((4, 4, 3), first_click=(0, 0), seed=1)
    space, visits = workspace(), Counter()
    for turn in range(0, 200_000, 10):
        mix(space.field, 1, 0, turn, turn + 10, 1 << 62)
        visits[tuple(space.grid(4, 4, space.layout(16)))] += 1
    assert set(visits) == solvable
    expected = visits.total() / len(solvable)
    assert sum((count - expected) ** 2 / expected for count in visits.values()) < 1.5 * len(solvable)


def test_a_move_kept_by_the_local_check_survives_a_fresh_solve():
    board, space = no_guess((70, 40, 800), seed=2), workspace()
    for turn in range(300):
        mix(space.field, 2, 0, turn, turn + 1, 1 << 62)
        mixed = minewright.Board(70, 40, space.layout(2800), board.first_click)
        assert minewright.analyze(mixed).logic in ("single", "subset")
    assert mixed.layout != board.layout
