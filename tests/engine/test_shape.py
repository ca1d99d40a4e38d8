"""Which cells touch, and which shapes are refused."""

import json
from pathlib import Path

import pytest

from minewright.engine.errors import InvalidRequest
from minewright.engine.shape import Shape, geometry, resolve_shape

CASES = json.loads((Path(__file__).parent.parent / "data/shapes.json").read_text())


def lists_of(shape, width, height):
    table = geometry(resolve_shape(shape, width, height), width, height)
    return [table.neighbours(cell) for cell in range(width * height)]


@pytest.mark.parametrize("case", CASES)
def test_neighbours_equal_the_independent_ones(case):
    assert lists_of(case["shape"], case["width"], case["height"]) == case["neighbours"]


def test_neighbours_round_a_narrow_board_are_a_set_without_the_cell():
    assert lists_of({"wrap": "both"}, 1, 1) == [[]]
    assert lists_of({"wrap": "both", "tiling": "triangle"}, 2, 2) == [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]


def test_a_shape_has_one_form():
    assert resolve_shape({}, 2, 2) is resolve_shape(Shape(mask=["##", "##"]), 2, 2) is None
    assert resolve_shape({"neighbours": [[2, 1], [0], [0]]}, 3, 1) == Shape(neighbours=[[1, 2], [0], [0]])


def test_the_centre_is_the_nearest_cell():
    assert tuple(geometry(None, 30, 16).centre) == (8, 15)
    assert tuple(geometry(Shape(mask=["#-#", "#--", "#-#"]), 3, 3).centre) == (1, 0)


@pytest.mark.parametrize(
    ("shape", "field", "words"),
    [
        ("hex", "shape", "such as"),
        ({"tile": "hex"}, "shape", "tile"),
        ({"tiling": "hexagon"}, "shape.tiling", "square, hex, triangle"),
        ({"tiling": "hex", "wrap": "both"}, "shape.wrap", "even height"),
        ({"tiling": "triangle", "wrap": "horizontal"}, "shape.wrap", "even width"),
        ({"mask": []}, "shape.mask", "no cell"),
        ({"mask": ["---"]}, "shape.mask", "no cell"),
        ({"mask": ["###", "##"]}, "shape.mask", "row 1 is 2 long"),
        ({"mask": ["#.#"]}, "shape.mask", "row 0, col 1"),
        ({"mask": ["##"]}, "shape.mask", "2 wide"),
        ({"neighbours": [[1], [], []]}, "shape.neighbours", "cell 1 does not have 0"),
        ({"neighbours": [[], [3], []]}, "shape.neighbours", "cell 1 .* 0 to 2"),
        ({"neighbours": [[], [-1], []]}, "shape.neighbours", "out of range"),
        ({"neighbours": [[0], [], []]}, "shape.neighbours", "itself"),
        ({"neighbours": [[1, 1], [0], []]}, "shape.neighbours", "twice"),
        ({"neighbours": [[1] * 27, [0], []]}, "shape.neighbours", "most is 26"),
        ({"neighbours": [[True], [0], []]}, "shape", r"neighbours\[0\]\[0\]"),
        ({"neighbours": []}, "shape.neighbours", "needs 3"),
        ({"neighbours": [[]] * 4097}, "shape.neighbours", "4,096"),
        ({"neighbours": [[], [], []], "tiling": "hex"}, "shape.neighbours", "place of tiling"),
    ],
)
def test_a_bad_shape_is_refused_with_the_cell_or_the_rule(shape, field, words):
    with pytest.raises(InvalidRequest, match=words) as refusal:
        resolve_shape(shape, 3, 1)
    assert refusal.value.field == field
