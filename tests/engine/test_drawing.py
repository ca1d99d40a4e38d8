"""Outlines agree with neighbours, and pictures show each cell where its outline lies."""

from itertools import combinations
from math import dist
from xml.etree import ElementTree

import pytest

import minewright
from minewright.engine.outlines import outlines
from minewright.engine.shape import TILINGS, Shape, geometry
from minewright.formats.drawing import Drawing
from minewright.formats.svg import write_view


def drawn(svg):
    return [use.get("href") for use in ElementTree.fromstring(svg).findall("{*}use")]


@pytest.mark.parametrize("tiling", TILINGS)
def test_cells_touch_exactly_where_their_outlines_share_a_corner(tiling):
    shape = Shape(tiling)
    cells = [[tuple(corner) for corner in outline] for outline in outlines(shape, 7, 5)]
    for one, other in combinations(range(35), 2):
        assert bool(set(cells[one]) & set(cells[other])) == (other in geometry(shape, 7, 5).neighbours(one))
    for cell in cells:
        assert [dist(cell[index - 1], corner) for index, corner in enumerate(cell)] == pytest.approx(
            [1] * len(cell), abs=1e-3
        )


@pytest.mark.parametrize(
    ("shape", "rows", "ends", "wraps"),
    [
        (None, ["????"] * 2, 12, 0),
        (Shape(wrap="horizontal"), ["????"] * 2, 8, 4),
        (Shape(wrap="horizontal", mask=["-###", "####"]), ["-???", "????"], 10, 2),
        (Shape("hex", "both"), ["????"] * 2, 0, 22),
        (Shape("triangle", "horizontal"), ["????"] * 2, 4, 4),
        (Shape(mask=["###", "#-#", "###"]), ["???", "?-?", "???"], 16, 0),
    ],
)
def test_the_border_tells_ends_from_sides_that_wrap(shape, rows, ends, wraps):
    assert [len(sides) for sides in Drawing(rows, shape).border()] == [ends, wraps]


def test_a_zero_is_written_in_a_puzzle_and_blank_in_a_game():
    assert drawn(write_view(["0??", "??1"], None)) == ["#n0", "#n1"]
    assert drawn(write_view(["01?", "01F"], None)) == ["#n1", "#n1", "#f"]


def test_a_star_is_a_mine_however_the_view_is_given():
    for view in (["1*", "??"], "1*\n??", "1*\n??".encode("utf-16"), [[1, "*"], [None, None]]):
        assert drawn(minewright.picture(view)) == ["#n1", "#m"]


def test_marks_and_high_numbers_are_drawn():
    svg = write_view(["cK-", "S9?"], Shape("triangle", mask=["##-", "###"]))
    assert drawn(svg) == ["#n12", "#m", "#s", "#n9"]
    assert ">12</text>" in svg
