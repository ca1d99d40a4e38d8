import math

import numpy as np
import pytest
from hypothesis import given, settings

import minewright
from minewright import InvalidRequest
from tests.plain import boards as plain
from tests.support import specs


@given(specs())
@settings(max_examples=150)
def test_the_documented_deal_is_the_real_one(spec):
    board = minewright.generate(**spec)
    assert board.grid == plain.deal(*spec.values())
    assert [tuple(cell) for cell in board.mine_cells] == [
        c for c in plain.cells_of(board.grid) if plain.at(board.grid, c) == "*"
    ]
    assert board.mines == spec["mines"]


def test_the_largest_board_and_later_deals_follow_the_documented_deal():
    assert minewright.generate(width=255, height=255, mines=9000, seed="é").grid == plain.deal(
        255, 255, 9000, (127, 127), "opening", "é"
    )
    board = minewright.generate("expert", no_guess=True, seed=8)
    assert board.generation.deals > 1
    assert board.grid == plain.deal(30, 16, 99, (8, 15), "opening", "8", board.generation.deals - 1)


def test_every_allowed_cell_is_equally_likely():
    deals = 30_000
    hits = sum(
        np.frombuffer(minewright.generate("expert", seed=seed).layout, np.uint8).astype(int) for seed in range(deals)
    )
    allowed = np.ones((16, 30), bool)
    allowed[7:10, 14:17] = False
    assert not hits[~allowed.ravel()].any()
    chance = 99 / 471
    scores = (hits[allowed.ravel()] - deals * chance) / math.sqrt(deals * chance * (1 - chance))
    assert abs(scores).max() < 4.5
    assert abs((scores**2).sum() - 471) < 4 * math.sqrt(2 * 471)


def test_the_cell_rule_moves_only_a_clicked_mine():
    dealt = plain.deal(9, 9, 10, None, "cell", "a")
    for cell in plain.cells_of(dealt):
        grid = minewright.generate("beginner", safety="cell", first_click=cell, seed="a").grid
        assert plain.at(grid, cell) != "*"
        assert (grid == dealt) == (plain.at(dealt, cell) != "*")


def test_defaults():
    spec = minewright.generate(difficulty="ExPeRt", min_logic="overlap", seed=12).spec
    assert (tuple(spec.first_click), spec.no_guess, spec.logic, spec.seed) == ((8, 15), True, "overlap", "12")
    assert minewright.generate("beginner", min_logic="single").spec.logic == "subset"
    assert minewright.generate("expert").id != minewright.generate("expert").id


@pytest.mark.parametrize(
    ("spec", "field", "limit"),
    [
        ({}, "difficulty", "beginner"),
        ({"difficulty": "hard"}, "difficulty", "evil"),
        ({"difficulty": "expert", "mines": 10}, "mines", "99"),
        ({"width": 9, "mines": 10}, "height", "missing"),
        ({"width": 256, "height": 9, "mines": 1}, "width", "255"),
        ({"width": True, "height": 9, "mines": 1}, "width", "255"),
        ({"width": 5, "height": 5, "mines": 21}, "mines", "16"),
        ({"width": 5, "height": 5, "mines": 25, "safety": "cell"}, "mines", "24"),
        ({"width": 5, "height": 5, "mines": -1}, "mines", "from 0"),
        ({"width": 5, "height": 5, "mines": 10**5000}, "mines", "huge"),
        ({"width": 8, "height": 8, "mines": 10, "min_bbbv": 100}, "min_bbbv", "46"),
        ({"width": 8, "height": 8, "mines": 0, "min_logic": "subset"}, "min_logic", "single"),
        ({"difficulty": "expert", "min_bbbv": 150, "max_bbbv": 140}, "max_bbbv", "150"),
        ({"difficulty": "expert", "logic": "single", "min_logic": "exact"}, "min_logic", "single"),
        ({"difficulty": "expert", "logic": "exact", "no_guess": False}, "no_guess", "need it"),
        ({"difficulty": "expert", "first_click": (16, 0)}, "first_click", "15"),
        ({"difficulty": "expert", "first_click": (0, -1)}, "first_click", "29"),
        ({"difficulty": "expert", "first_click": 3}, "first_click", "row"),
        ({"difficulty": "expert", "safety": "none"}, "safety", "opening"),
        ({"difficulty": "expert", "seed": ""}, "seed", "128"),
        ({"difficulty": "expert", "seed": "x" * 129}, "seed", "128"),
        ({"difficulty": "expert", "seed": "\ud800"}, "seed", "text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_impossible_spec_is_refused_with_its_limit(spec, field, limit):
    with pytest.raises(InvalidRequest, match=limit) as refusal:
        minewright.generate(**spec)
    assert refusal.value.field == field


@pytest.mark.parametrize(("width", "height"), [(1, 7), (3, 4), (2, 6)])
def test_no_3bv_that_exists_is_refused(width, height):
    cells = plain.cells_of(["." * width] * height)
    best = {}
    for bits in range(0, 2 ** len(cells), 2):
        mines = {cell for index, cell in enumerate(cells) if bits >> index & 1}
        best[len(mines)] = max(best.get(len(mines), 0), plain.measures(plain.draw(width, height, mines))["bbbv"])
    for mines, bbbv in best.items():
        size = {"width": width, "height": height, "mines": mines}
        assert (
            minewright.analyze(minewright.generate(**size, first_click=(0, 0), safety="cell", min_bbbv=bbbv)).bbbv
            == bbbv
        )
