"""A board meets its spec or is refused, whatever the thread did before."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, product

import pytest
from msgspec.structs import replace

import minewright
from minewright.engine.making import doubt, search, stages
from minewright.engine.making.checking import WrongBoard, checked
from minewright.engine.spec import TIERS, resolve
from minewright.errors import problem_for
from tests.odd_specs import attempt, odd_spec
from tests.plain import boards as plain
from tests.plain import solver


def in_a_fresh_workspace(action, *arguments):
    with ThreadPoolExecutor(1) as new_thread:
        return new_thread.submit(action, *arguments).result()


def size(width, height, mines, **more):
    return {"width": width, "height": height, "mines": mines} | more


@pytest.mark.parametrize("shape", [(8, 8, 30), (9, 9, 35), (10, 10, 45)], ids=str)
def test_a_repair_that_runs_out_of_stuck_cells_keeps_its_mines(shape):
    for seed in range(200, 300):
        board = minewright.generate(**size(*shape), no_guess=True, seed=seed)
        assert board.mines == shape[2]
        assert board == minewright.generate(**size(*shape), no_guess=True, seed=seed)


def test_no_result_depends_on_what_the_workspace_held():
    def everything(spec):
        board = attempt(spec, 300_000)
        if not isinstance(board, minewright.Board):
            return board
        hide = random.Random(board.id).random
        view = ["".join("?" if cell == "*" or hide() < 0.2 else cell for cell in row) for row in board.grid]
        return board, minewright.analyze(board), minewright.hint(view, board.mines)

    draw = random.Random(1)
    specs = [odd_spec(draw) for _ in range(600)]
    specs += [resolve(**size(side, side, side * side // 8), logic="exact", seed=side) for side in (65, 130, 255)]
    fresh = {spec: in_a_fresh_workspace(everything, spec) for spec in specs}
    assert sum(isinstance(result, tuple) for result in fresh.values()) > 300
    for spec in draw.sample(specs, len(specs)):
        assert everything(spec) == fresh[spec], spec


@pytest.mark.parametrize(
    ("change", "term"),
    [
        ({"mines": 11}, "mines"),
        ({"first_click": minewright.Cell(0, 2), "safety": "cell"}, "safety"),
        ({"first_click": minewright.Cell(0, 1)}, "safety"),
        ({"logic": "single"}, "logic"),
        ({"logic": "exact", "min_logic": "overlap"}, "min_logic"),
        ({"min_bbbv": 23}, "3BV"),
        ({"max_bbbv": 21}, "3BV"),
    ],
)
def test_the_last_check_knows_each_term(change, term):
    board = minewright.generate("beginner", no_guess=True, seed="docs")
    assert checked(board, replace(board.spec, min_bbbv=22, max_bbbv=22, min_logic="subset")) == board
    with pytest.raises(WrongBoard, match=f"spec's {term}") as failure:
        checked(board, replace(board.spec, **change))
    assert problem_for(failure.value).status == 500


def test_a_search_that_lost_a_mine_gives_no_board():
    spec = resolve("beginner", no_guess=True, seed=1)
    with pytest.raises(WrongBoard):
        search.advance(spec, search.Search(stage="climb", repairs=1, last_turn=10, layout=bytes(81)))


@pytest.mark.parametrize(
    "fields",
    [
        size(2, 2, 1, safety="cell"),
        size(9, 9, 76, safety="cell"),
        size(10, 2, 3),
        size(10, 2, 5),
        size(255, 2, 41, logic="exact"),
        size(4, 4, 2, max_bbbv=1, min_logic="exact"),
        size(9, 1, 1, min_logic="exact"),
        size(4, 3, 1, min_logic="overlap", method="rejection"),
    ],
    ids=str,
)
def test_an_impossible_spec_is_refused_early(fields):
    spec, state = resolve(**fields, no_guess=True, seed=1), search.Search()
    with pytest.raises(minewright.SearchExhausted, match="exists"):
        while not search.advance(spec, state):
            assert state.steps < 2 * search.SLICE_STEPS


def test_what_is_called_impossible_has_no_layout():
    refused = by_arithmetic = 0
    for (width, height), safety, logic in product([(2, 2), (5, 2), (6, 1), (3, 3)], ["cell", "opening"], TIERS[1::2]):
        blank = ["." * width] * height
        for click in {(0, 0), (height // 2, width // 2)}:
            spared = {click, *(plain.neighbours(blank, click) if safety == "opening" else ())}
            allowed = [cell for cell in plain.cells_of(blank) if cell not in spared]
            for mines in range(len(allowed) + 1):
                spec = resolve(**size(width, height, mines), first_click=click, safety=safety, logic=logic)
                grids = (plain.draw(width, height, set(chosen)) for chosen in combinations(allowed, mines))
                exists = any(solver.clears(grid, click, logic) for grid in grids)
                try:
                    state = doubt.Doubt()
                    while not doubt.resolve_doubt(spec, state, 50):
                        pass
                    assert exists, spec
                except minewright.SearchExhausted:
                    assert not exists, spec
                    refused += 1
                    by_arithmetic += doubt.needs_a_guess(spec)
    assert refused >= by_arithmetic > 20


def test_auto_deals_where_repair_cannot_succeed():
    fields = size(2, 60, 3, safety="cell", logic="exact", first_click=(37, 1), seed=1)
    state = search.Search()
    while not (board := search.advance(resolve(**fields), state)):
        assert state.steps < search.SEARCH_STEPS // 20
    dealt = minewright.generate(**fields, method="rejection")
    assert (board.layout, board.generation) == (dealt.layout, dealt.generation)
    with pytest.raises(minewright.SearchExhausted, match="auto"):
        minewright.generate(**fields, method="repair")


def test_auto_deals_once_repair_has_had_its_share(monkeypatch):
    monkeypatch.setattr(search, "_REPAIR_STEPS", search._DOUBT_STEPS)
    monkeypatch.setattr(stages, "_REPAIR_PASSES", 1)
    fields = size(30, 16, 130, no_guess=True, seed=1)
    board, dealt = minewright.generate(**fields), minewright.generate(**fields, method="rejection")
    assert (board.layout, board.generation) == (dealt.layout, dealt.generation)
