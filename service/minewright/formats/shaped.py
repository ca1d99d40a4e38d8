"""Rows that come with a shape. They are read exactly as written: `-` is a hole, and `a` to `q` are 10 to 26."""

import numpy as np

from minewright.engine.board import Board
from minewright.engine.errors import InvalidRequest, UnreadableBoard, quoted
from minewright.engine.shape import HOLE_SYMBOL, ShapeLike, geometry, resolve_shape
from minewright.engine.spec import MAX_SIDE
from minewright.engine.view import check_size, grid_size
from minewright.formats.grids.grid import codes
from minewright.formats.lines import Matrix, all_lines


def rows_of(source: str | Matrix, field: str) -> list[str]:
    """The rows of a text or a list. Empty lines and the spaces round a row are all that is dropped."""
    if isinstance(source, str):
        return [row for line in all_lines(source, field) if (row := line.strip(" \t\ufeff"))]
    if not isinstance(source, list | tuple) or not all(isinstance(row, str) for row in source[:MAX_SIDE]):
        raise UnreadableBoard(f"With a shape, the {field} must be text, or a list with a string for each row.", field)
    check_size(len(source[0]) if source else 0, len(source), field)
    return list(source)


def read(source: str | Matrix, shape: ShapeLike, mine: str | None) -> Board:
    """`*` is a mine, and `.` a safe cell whose number is left out."""
    if mine not in (None, "*"):
        raise InvalidRequest("mine cannot go with a shape: write * for each mine.", "mine")
    rows = rows_of(source, "board")
    width, height = grid_size(rows, "board")
    plain, written = resolve_shape(shape, width, height), codes(rows)
    is_cell = geometry(plain, width, height).is_cell
    board = Board(width, height, ((written == ord("*")) & is_cell).astype(np.uint8).tobytes(), shape=plain)
    truth = codes(board.grid)
    if (wrong := (written != truth) & ~((written == ord(".")) & is_cell)).any():
        # A wrong symbol or hole also upsets the numbers round it, so it is the one to report.
        causes = wrong & (~is_cell | (written < ord("0")) | (written > ord("q")))
        index = int((causes if causes.any() else wrong).argmax())
        there = "a hole" if chr(truth[index]) == HOLE_SYMBOL else f"a cell whose number is {chr(truth[index])}"
        raise UnreadableBoard(
            f"The board has {quoted(chr(written[index]))} at row {index // width}, col {index % width}, where its "
            f"shape has {there}. Write * for a mine, a number or . for a safe cell, and - for a hole in the mask.",
            "board",
        )
    return board


def checked(board: Board, shape: ShapeLike | None) -> Board:
    """An id or a file holds its whole board, so a shape that is given beside it must be the same."""
    if shape is not None and resolve_shape(shape, board.width, board.height) != board.shape:
        held = "has another shape of its own" if board.shape else "is a classic one"
        raise InvalidRequest(f"The board {held}: leave out shape, or give the board as rows.", "shape")
    return board
