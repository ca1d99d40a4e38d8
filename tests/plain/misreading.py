"""Writes a random grid in a random style, perhaps damages one cell, and sees what the reader makes of it."""

import random
import re
from typing import NamedTuple

from minewright import InvalidRequest, UnreadableBoard
from minewright.engine.board import Board
from minewright.engine.playing.game import Game
from minewright.formats import read_boards, read_mask, read_position
from minewright.formats.puzzles import read_clues
from tests.plain import typed_grids

KINDS = ("board", "position", "puzzle", "mask")
SHAPES = [{"tiling": "hex"}] * 3 + [{"tiling": "triangle"}, {"wrap": "both"}, {}]
BAD_CELLS = ["n/a", "NA", "NaN", "mine", "oops", "Error", "None", "null", "#REF!", "#N/A", "z", "%", "+", "="]


class Trial(NamedTuple):
    """`read` is None if the text was refused."""

    kind: str
    text: str
    shape: dict | None
    is_damaged: bool
    truth: list
    read: list | None
    refusal: str

    @property
    def is_misread(self):
        return self.read not in (None, self.truth)


def trial(seed):
    rng = random.Random(seed)
    kind, shape = rng.choice(KINDS), rng.choice(SHAPES) if rng.random() < 0.35 else None
    width, height = rng.randint(1, 9), rng.randint(1, 9)
    if kind == "mask":
        rows = _outline(rng, width, height)
        shape = shape if shape == {"tiling": "hex"} else None
        legend = {"#": rng.choice("###Xx*o█1"), "-": rng.choice("--.._ 0")}
        cells, mines = [[legend[cell] for cell in row] for row in rows], None
    else:
        if shape is not None and (not shape or rng.random() < 0.3):
            shape = shape | {"mask": _outline(rng, width, height)}
            width, height = len(shape["mask"][0]), len(shape["mask"])
        board = _board(rng, width, height, shape)
        shape, mines = board.shape and shape, board.mines
        rows, cells = {"board": _board_cells, "position": _position_cells, "puzzle": _puzzle_cells}[kind](rng, board)
        if not re.search(r"[*?].*[0-9]|[0-9].*[*?]", "".join(rows)):
            return trial(f"{seed} again")  # there is nothing to play
    is_damaged = rng.random() < 0.5 and min(len(cells), len(cells[0])) > 1
    if is_damaged:
        # Where cells touch and some are spaces, a second digit makes another grid, and a sound one.
        has_spaces = any(" " in row for row in cells)
        row = rng.choice([cells[0], cells[-1], rng.choice(cells)])
        row[rng.randrange(len(row))] = rng.choice(BAD_CELLS + ([] if has_spaces else ["12", "1.5"]))
    is_hex = (shape or {}).get("tiling") == "hex"
    text = typed_grids.write(rng, cells, mines, is_hex, has_edges=kind != "mask")
    try:
        return Trial(kind, text, shape, is_damaged, [rows], _read(kind, text, mines, shape), "")
    except (UnreadableBoard, InvalidRequest) as refusal:
        return Trial(kind, text, shape, is_damaged, [rows], None, refusal.detail)


def _read(kind, text, mines, shape):
    if kind == "board":
        return [board.grid for board in read_boards(text, shape=shape)]
    if kind == "mask":
        return [read_mask(text, shape and shape["tiling"])]
    return [(read_clues(text, mines, shape) if kind == "puzzle" else read_position(text, mines, shape=shape))[0].rows]


def _outline(rng, width, height):
    """A mask with a cell in every row and column, and with two cells side by side if there is room."""
    density = rng.choice([0.5, 0.8, 0.95])
    while True:
        rows = ["".join("#" if rng.random() < density else "-" for _ in range(width)) for _ in range(height)]
        if all("#" in line for line in [*rows, *zip(*rows, strict=True)]) and (width == 1 or "##" in " ".join(rows)):
            return rows


def _board(rng, width, height, shape):
    mask = "".join((shape or {}).get("mask", ["#" * width] * height))
    places = [index for index, cell in enumerate(mask) if cell == "#"]
    mines = set(rng.sample(places, max(1, round(rng.choice([0.1, 0.2, 0.3]) * len(places)))))
    return Board(width, height, bytes(index in mines for index in range(len(mask))), shape=shape)


def _in_shape(rng, board, rows, cells):
    """With a shape, a dash is a hole and letters may be numbers. So those cannot stand for anything else."""
    if board.shape is None:
        return rows, cells
    other, hole = {"-": ".", "9": "*", "-1": "*"}, rng.choice("-- ")
    return rows, [
        [
            hole if own == "-" else own if own in "9abc" else other.get(cell, cell)
            for own, cell in zip(row, line, strict=True)
        ]
        for row, line in zip(rows, cells, strict=True)
    ]


def _board_cells(rng, board):
    return _in_shape(rng, board, board.grid, typed_grids.board_cells(rng, board.grid)[0])


def _position_cells(rng, board):
    game = Game(board)
    for _ in range(rng.randint(1, 5)):
        row, col = rng.randrange(board.height), rng.randrange(board.width)
        if game.status == "playing" and board.grid[row][col] != "-":
            (game.flag if board.grid[row][col] == "*" else game.reveal)(row, col)
    return _in_shape(rng, board, game.view, typed_grids.view_cells(rng, game.view)[0])


def _puzzle_cells(rng, board):
    rows = ["".join(c if c == "-" or (c != "*" and rng.random() < 0.45) else "?" for c in row) for row in board.grid]
    undecided = rng.choice("???...  -_#x" + "9" * (board.shape is None))
    return _in_shape(rng, board, rows, [[undecided if cell == "?" else cell for cell in row] for row in rows])
