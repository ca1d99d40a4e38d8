"""Boards made to a rating."""

import random
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from msgspec.structs import asdict, replace

import minewright
from minewright.engine.making import search
from minewright.engine.making.checking import WrongBoard, checked
from minewright.engine.spec import MinStalls, Spec, resolve
from tests.odd_specs import attempt, odd_spec
from tests.plain import boards as plain
from tests.plain import solver, stalls


def exactly(rating, **more):
    return {"min_rating": rating, "max_rating": rating} | more


def size(width, height, mines):
    return {"width": width, "height": height, "mines": mines}


def meets_rating(spec, counts):
    rating, fewest = stalls.rating(counts), asdict(spec.min_stalls or MinStalls())
    in_range = (spec.min_rating or 0) <= rating and (spec.max_rating is None or rating <= spec.max_rating)
    return in_range and all(counts[kind] >= fewest[kind] for kind in fewest)


SPECS = [
    {"difficulty": "expert"} | exactly(0),
    {"difficulty": "expert"} | exactly(45),
    {"difficulty": "expert", "min_stalls": {"chain": 3, "count": 1}},
    {"difficulty": "expert", "min_stalls": {"chain": 1}, "max_rating": 5},
    {"difficulty": "expert", "min_bbbv": 120, "max_bbbv": 121} | exactly(25, logic="subset"),
    {"difficulty": "beginner", "safety": "cell", "first_click": (0, 8), "min_rating": 15},
    {"difficulty": "beginner", "min_logic": "exact", "max_rating": 3, "method": "repair"},
    {"difficulty": "intermediate", "min_rating": 12, "method": "rejection"},
    size(30, 16, 180) | {"max_rating": 4, "logic": "overlap"},
    size(70, 20, 260) | exactly(40),
    size(90, 3, 35) | exactly(15),
]


@pytest.mark.parametrize("fields", SPECS, ids=lambda fields: str(list(fields.values())))
def test_a_board_meets_every_term_by_the_plain_definitions(fields):
    board = minewright.generate(**fields, seed="terms")
    spec, counts = board.spec, stalls.stalls(board.grid, board.first_click)
    assert meets_rating(spec, counts)
    assert board.mines == spec.mines
    assert (spec.min_bbbv or 0) <= plain.measures(board.grid)["bbbv"] <= (spec.max_bbbv or spec.cells)
    assert spec.logic == "exact" or solver.clears(board.grid, board.first_click, spec.logic)
    assert not spec.min_logic or counts["chain"] + counts["count"]


@pytest.mark.parametrize("fields", SPECS[1::2], ids=lambda fields: str(list(fields.values())))
def test_slicing_changes_nothing(fields):
    spec, whole = resolve(**fields, seed="slices"), search.Search()
    expected, state = search.advance(spec, whole, search.SEARCH_STEPS), search.Search()
    while (board := search.advance(spec, state, 9000)) is None:
        minewright.generate(**size(40, 20, 90), min_rating=1, method="rejection", seed=1)  # others use the workspace
        state = msgspec.json.decode(msgspec.json.encode(state), type=search.Search)
    assert (board, state.steps, state.closest) == (expected, whole.steps, whole.closest)


def test_odd_specs_give_the_same_in_any_workspace():
    draw, specs = random.Random(2), []
    while len(specs) < 150:
        spec, lowest = odd_spec(draw), draw.choice([0, 0, 1, 3, 8])
        if spec.logic not in (None, "single"):
            specs.append(replace(spec, min_rating=lowest, max_rating=draw.choice([None, lowest + 3, lowest + 9])))
    found = {spec: attempt(spec, 300_000) for spec in specs}
    assert sum(isinstance(board, minewright.Board) for board in found.values()) > 40
    for spec, board in found.items():
        with ThreadPoolExecutor(1) as new_thread:
            assert new_thread.submit(attempt, spec, 300_000).result() == board, spec


def test_rejection_gives_the_first_deal_that_qualifies():
    board = minewright.generate(**size(6, 6, 7), **exactly(6), method="rejection", seed="first")
    deals = [plain.deal(6, 6, 7, (3, 3), "opening", "first", number) for number in range(board.generation.deals)]
    rated = [stalls.stalls(grid, (3, 3)) for grid in deals]
    assert [bool(counts) and stalls.rating(counts) == 6 for counts in rated].index(True) == len(deals) - 1
    assert board.grid == deals[-1] == minewright.generate(**size(6, 6, 7), **exactly(6), seed="first").grid


@pytest.mark.parametrize("terms", [{"min_rating": 0}, {"max_rating": 0}, {"min_stalls": {}}])
def test_each_term_implies_no_guess_and_exact(terms):
    spec = resolve("expert", **terms)
    assert (spec.no_guess, spec.logic) == (True, "exact")
    assert resolve("expert", min_logic="single", **terms).logic == "exact"
    assert resolve("expert", logic="overlap", **terms).logic == "overlap"


@pytest.mark.parametrize(
    ("terms", "field"),
    [
        ({"min_rating": -1}, "min_rating"),
        ({"min_rating": 10**30}, "min_rating"),
        ({"max_rating": True}, "max_rating"),
        ({"min_rating": 5, "max_rating": 4}, "max_rating"),
        ({"min_rating": 1, "logic": "single"}, "min_rating"),
        ({"max_rating": 9, "no_guess": False}, "no_guess"),
        ({"max_rating": 2, "min_logic": "exact"}, "max_rating"),
        ({"max_rating": 9, "min_stalls": {"chain": 2}}, "max_rating"),
        ({"min_stalls": {"chain": 1}, "logic": "overlap"}, "min_stalls.chain"),
        ({"min_stalls": {"chain": -1}}, "min_stalls.chain"),
        ({"min_stalls": {"exact": 1}}, "min_stalls"),
        ({"min_stalls": 3}, "min_stalls"),
    ],
)
def test_bad_terms_are_refused_by_name(terms, field):
    with pytest.raises(minewright.InvalidRequest) as refusal:
        minewright.generate("expert", **terms)
    assert refusal.value.field == field


def test_a_rating_out_of_reach_is_refused_with_the_best_reached():
    with pytest.raises(minewright.SearchExhausted, match="best reached was rating 4 ") as refusal:
        minewright.generate(**size(5, 5, 3), min_rating=50, seed=1)
    assert refusal.value.field == "min_rating"
    assert minewright.analyze(minewright.generate(**size(5, 5, 3), min_rating=4, seed=1)).rating == 4
    with pytest.raises(minewright.SearchExhausted) as refusal:
        minewright.generate(**size(5, 5, 2), min_stalls={"chain": 9}, seed=1)
    assert refusal.value.field == "min_stalls"


def test_a_rating_that_a_size_skips_is_refused_with_the_nearest_on_both_sides():
    terms = size(4, 4, 3) | {"shape": {"tiling": "hex"}, "seed": 1}
    with pytest.raises(minewright.SearchExhausted, match="nearest ratings found were 0 and 3") as refusal:
        minewright.generate(**terms, min_rating=1, max_rating=2)
    for rating in (0, 3):
        assert minewright.analyze(minewright.generate(**terms, **exactly(rating))).rating == rating

    spec, state = resolve(**terms, min_rating=1, max_rating=2), search.Search()
    with pytest.raises(minewright.SearchExhausted) as in_slices:
        while search.advance(spec, state, 9000) is None:
            state = msgspec.json.decode(msgspec.json.encode(state), type=search.Search)
    assert in_slices.value.detail == refusal.value.detail
    with pytest.raises(minewright.SearchExhausted, match="best reached was rating"):
        minewright.generate(**terms, **exactly(50))


@pytest.mark.parametrize("change", [{"min_rating": 10}, {"max_rating": 8}, {"min_stalls": MinStalls(chain=2)}])
def test_the_last_check_knows_each_term(change):
    board = minewright.generate("beginner", **exactly(9), min_stalls={"chain": 1}, seed=1)
    with pytest.raises(WrongBoard, match=f"spec's {next(iter(change))}"):
        checked(board, replace(board.spec, **change))


def test_a_spec_queued_by_the_first_release_still_decodes():
    queued = (
        '{"width":9,"height":9,"mines":10,"first_click":{"row":4,"col":4},"safety":"opening","no_guess":true,'
        '"logic":"subset","min_logic":null,"min_bbbv":null,"max_bbbv":null,"method":"auto","seed":"old"}'
    )
    assert msgspec.json.decode(queued, type=Spec) == resolve("beginner", no_guess=True, seed="old")
