"""Which cells touch, and which shapes are refused."""

import json
from pathlib import Path

import pytest

from minewright.engine.board import Board, from_id, from_mine_cells, with_first_click
from minewright.engine.board_id import looks_like_id
from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest, UnreadableBoard
from minewright.engine.shape import Shape, geometry, resolve_shape
from minewright.engine.spec import resolve

CASES = json.loads((Path(__file__).parent.parent / "data/shapes.json").read_text())


def board_of(case, known):
    mines = [Cell(*divmod(index, case["width"])) for index, shown in enumerate("".join(known["grid"])) if shown == "*"]
    return with_first_click(from_mine_cells(case["width"], case["height"], mines, case["shape"]), known["first_click"])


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


@pytest.mark.parametrize("case", CASES)
def test_a_board_shows_its_numbers_and_survives_its_id(case):
    for known in case["boards"]:
        board = board_of(case, known)
        assert board.grid == known["grid"]
        assert from_id(board.id) == board
        assert looks_like_id(board.id)
        for cut in range(14, len(board.id), 7):
            with pytest.raises(UnreadableBoard):
                from_id(board.id[:cut])


def test_a_mask_gives_the_size_and_keeps_clicks_and_mines_out_of_its_holes():
    ring = {"mask": ["###", "#-#", "###"]}
    spec = resolve(mines=2, shape=ring)
    assert (spec.width, spec.height, tuple(spec.first_click)) == (3, 3, (2, 1))
    with pytest.raises(InvalidRequest, match=r"row 1, col 1\) is in a hole"):
        resolve(mines=2, shape=ring, first_click=(1, 1))
    with pytest.raises(InvalidRequest, match="0 to 3"):
        resolve(mines=4, shape=ring)
    with pytest.raises(UnreadableBoard, match="row 1, col 1 is in a hole"):
        from_mine_cells(3, 3, [Cell(1, 1)], ring)


def test_a_no_guess_board_must_be_in_one_piece():
    with pytest.raises(InvalidRequest, match="joins row 0, col 0"):
        resolve(mines=1, no_guess=True, shape={"mask": ["#-######"]})


def test_a_board_made_by_hand_gets_the_plain_form_of_its_shape():
    assert Board(2, 1, b"\1\0", shape=Shape()) == Board(2, 1, b"\1\0")
    assert from_id(Board(2, 1, b"\1\0", shape={"tiling": "hex", "mask": ["##"]}).id).shape == Shape("hex")
