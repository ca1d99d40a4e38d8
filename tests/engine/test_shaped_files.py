"""Boards and positions that come with a shape."""

import msgspec
import pytest

from minewright import InvalidRequest, UnreadableBoard
from minewright.engine.board import from_mine_cells
from minewright.engine.cell import Cell
from minewright.engine.view import view_from_rows
from minewright.formats import WRITERS, read_board, read_boards, read_position, read_replay

HEX = {"tiling": "hex", "mask": ["-###", "####", "###-"]}
BOARD = from_mine_cells(4, 3, [Cell(1, 1)], HEX)
# A triangle touches twelve others, so a number can be a letter.
CROWDED = from_mine_cells(7, 3, [Cell(*divmod(cell, 7)) for cell in range(21) if cell != 10], {"tiling": "triangle"})


@pytest.mark.parametrize("board", [BOARD, CROWDED], ids=["mask", "letters"])
def test_a_shaped_board_reads_back_in_each_form(board):
    text, shape = "\r\n".join([*board.grid, ""]), board.shape
    beside = [board.grid, text, text.encode("utf-16"), board.id, msgspec.json.encode({"grid": board.grid})]
    assert [read_board(source, shape=shape) for source in beside] == [board] * len(beside)
    whole = {"width": board.width, "height": board.height, "mine_cells": board.mine_cells, "shape": shape}
    documents = [whole, whole | {"id": board.id, "grid": board.grid}, {"board": text, "shape": shape}]
    for source in [f"{board.id}\n", *map(msgspec.json.encode, [*documents, {"id": board.id, "grid": board.grid}])]:
        assert read_board(source) == board
    assert read_boards(msgspec.json.encode([board.id, board.id])) == [board, board]
    game = {"board": board.grid, "shape": shape, "moves": [{"action": "flag", "row": 1, "col": 1}]}
    assert read_replay(msgspec.json.encode(game)).board == board


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["-110", "1*10", "0110"], "'0' at row 2, col 3, where its shape has a hole"),
        (["*...", ".*..", "...-"], r"'\*' at row 0, col 0, where its shape has a hole"),
        (["--10", "1*10", "011-"], "'-' at row 0, col 1"),
        (["-110", "1*10", "111-"], "1 at row 2, col 0 contradicts the mines: it touches 0"),
    ],
)
def test_rows_must_fit_their_shape(rows, message):
    with pytest.raises(UnreadableBoard, match=message):
        read_board(rows, shape=HEX)


@pytest.mark.parametrize("source", [BOARD.id, read_board("*...\n....\n....").id, "4x3:u800", b"\4\3\0\0"])
def test_a_board_that_is_whole_takes_no_other_shape(source):
    with pytest.raises(InvalidRequest, match="leave out shape"):
        read_board(source, shape={"wrap": "both"})


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "svg"])
def test_formats_that_cannot_hold_a_shape_refuse_it(name):
    with pytest.raises(InvalidRequest, match=f"{name} cannot hold a shape"):
        WRITERS[name].write(BOARD)


def test_a_position_with_a_shape_is_read_like_any_other():
    rows, shape = ["???????", "???b???", "?K?????"], {"tiling": "triangle"}
    sources = [(rows, shape), ("\r\n".join(rows).replace("K", "💥"), shape)]
    for source, beside in [*sources, (msgspec.json.encode({"view": rows, "shape": shape}), None)]:
        assert read_position(source, 12, shape=beside) == (view_from_rows(rows, shape), 12)
    crossed = [row.replace("?", "x") for row in rows]
    assert read_position(crossed, 12, covered="x", shape=shape) == (view_from_rows(rows, shape), 12)
