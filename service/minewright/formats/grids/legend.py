"""A rectangle of symbols, and the legend that says what they mean."""

from collections.abc import Sequence
from statistics import mode
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minewright.engine.board import Board
from minewright.engine.errors import UnreadableBoard, quoted
from minewright.engine.shape import HOLE_SYMBOL, NUMBER_SYMBOLS, Shape, ShapeLike, resolve_shape, typed_shape
from minewright.engine.view import grid_size
from minewright.formats.grids.symbols import BLANK, USUAL, Symbols

_MOST_SYMBOLS = 64


class Ambiguous(UnreadableBoard):
    """Two readings fit."""


class Cut(NamedTuple):
    """Rows of cells, with BLANK for an empty one. The `remark` is for a refusal: it says what was assumed."""

    rows: Sequence[Sequence[str]]
    remark: str = ""
    is_spaced: bool = False  # its empty cells were bare spaces
    lines: Sequence[int] = ()  # each row's line in the text
    margins: tuple[int, int] = (0, 0)  # how many empty columns were left out on each side


class Legend:
    """What one kind of grid is written with. `field` is the request's field, and `noun` is for messages."""

    field: str
    noun: str
    has_fixed_edges = True  # so an empty row or column at the edge is part of it

    def __init__(self, shape: ShapeLike | None = None, mine: str | None = None, covered: str | None = None) -> None:
        self.shape = Shape() if shape is None else typed_shape(shape)
        self.symbols = Symbols(mine, covered, has_holes=self.shape.mask is not None)
        most = 12 if self.shape.tiling == "triangle" else max([8, *map(len, self.shape.neighbours or ())])
        self.numbers, self.is_hex = NUMBER_SYMBOLS[: most + 1], self.shape.tiling == "hex"
        self.known = USUAL | self.symbols.named | set(self.numbers)

    def takes_empty(self, text: str) -> bool:
        """Whether a space or an empty field can be a cell, in a grid of this text."""
        return self.shape.mask is not None or self.lacks_a_symbol(set(text))

    def lacks_a_symbol(self, used: set[str]) -> bool:
        """Whether there is a kind of cell that may be left empty, and that none of these symbols stands for."""
        raise NotImplementedError

    def symbols_beside(self, text: str) -> str:
        """What one more row of this grid could be written with."""
        return "".join(self.known)

    def check_total(self, rows: list[str], mines: int) -> None:
        """Only a grid that shows every mine can be checked against a stated total."""

    def read(self, grid: "Grid") -> list[str]:
        """The rows in our own symbols. Raises UnreadableBoard if the grid does not fit."""
        raise NotImplementedError

    def refuse(self, fault: str) -> UnreadableBoard:
        return UnreadableBoard(f"The {self.noun} {fault}", self.field)

    def refuse_words(self) -> UnreadableBoard:
        return self.refuse("has no grid, only words: a line with a word in it is a note, so write only cells in a row.")


class Grid:
    """`used` has the symbols of the cells, but not those of holes."""

    def __init__(self, cut: Cut, legend: Legend) -> None:
        self._legend, self.cut, rows = legend, cut, cut.rows
        texts = [row if isinstance(row, str) else "".join(row) for row in rows]
        for index, row in enumerate(rows):
            if len(row) != len(texts[index]):
                col, cell = next((col, cell) for col, cell in enumerate(row) if len(cell) > 1)
                place = f"row {index}, col {col}{self._line_of(index)}"
                raise legend.refuse(f"has {quoted(cell)} at {place}: write one symbol in each cell.")
        self._check_lengths(list(map(len, texts)))
        self.width, self.height = grid_size(texts, legend.field)
        self.shape = None if legend.shape == Shape() else resolve_shape(legend.shape, self.width, self.height)
        self.cells = self._with_holes("".join(texts)) if self.shape else "".join(texts)
        self.used = set(self.cells) - ({HOLE_SYMBOL} if self.shape else set())
        if len(self.used) > _MOST_SYMBOLS:
            raise legend.refuse(f"is not a grid: it has {len(self.used):,} different symbols.")

    def _line_of(self, row: int) -> str:
        return f" (line {self.cut.lines[row]})" if self.cut.lines else ""

    def _check_lengths(self, lengths: list[int]) -> None:
        if len(set(lengths)) > 1:
            usual = mode(lengths)
            row = next(index for index, length in enumerate(lengths) if length != usual)
            cells = f"{lengths[row]} cell{'s' * (lengths[row] != 1)}"
            raise UnreadableBoard(
                f"Row {row} of the {self._legend.noun}{self._line_of(row)} has {cells}, but row "
                f"{lengths.index(usual)} has {usual}: all must be as long.",
                self._legend.field,
            )

    def _with_holes(self, cells: str) -> str:
        mask = "".join(self._legend.shape.mask or ()).ljust(len(cells))
        for index, (cell, kind) in enumerate(zip(cells, mask, strict=True)):
            if cell not in BLANK + HOLE_SYMBOL if kind == HOLE_SYMBOL else cell == HOLE_SYMBOL:
                there = "a hole: write - for it" if kind == HOLE_SYMBOL else "a cell: with a shape, - is a hole"
                raise self._legend.refuse(f"has {quoted(cell)} at {self.place(index)}, where its shape has {there}.")
        return "".join(kind if kind == HOLE_SYMBOL else cell for cell, kind in zip(cells, mask, strict=True))

    def in_order(self, symbols: set[str]) -> list[str]:
        """The commonest first, so that a stray symbol is the one reported."""
        return sorted(symbols, key=lambda symbol: (-self.cells.count(symbol), self.cells.index(symbol)))

    def place(self, index: int) -> str:
        row, col = divmod(index, self.width)
        return f"row {row}, col {col}{self._line_of(row)}"

    def refuse(self, symbol: str, advice: str) -> UnreadableBoard:
        shown = self._legend.symbols.shown(symbol)
        return self._legend.refuse(f"has {shown} at {self.place(self.cells.index(symbol))}{advice}")

    def translated(self, meanings: dict[str, str]) -> list[str]:
        text = self.cells.translate(str.maketrans(meanings))
        return [text[start : start + self.width] for start in range(0, len(text), self.width)]

    def solved(self, mines: set[str]) -> list[str]:
        """The rows of a board that has a mine at each of these symbols."""
        layout = self.cells.translate({ord(symbol): int(symbol in mines) for symbol in {*self.used, HOLE_SYMBOL}})
        return Board(self.width, self.height, layout.encode(), shape=self.shape).grid


def numbers_of(rows: Sequence[str], numbers: str) -> NDArray[np.int8]:
    """The number in each cell, or -1 where there is none."""
    table = np.full(129, -1, np.int8)
    table[list(numbers.encode())] = range(len(numbers))
    return table.take(np.frombuffer("".join(rows).encode("ascii", "replace"), np.uint8))
