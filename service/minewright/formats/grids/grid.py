"""A rectangle of symbols whose meaning is not yet known."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from minewright.engine.board import Board
from minewright.engine.errors import UnreadableBoard, quoted
from minewright.engine.view import grid_size
from minewright.formats.grids.symbols import Symbols

_MOST_SYMBOLS = 64


class Ambiguous(UnreadableBoard):
    """Two readings fit."""


class Grid:
    def __init__(self, rows: Sequence[Sequence[str]], symbols: Symbols, field: str) -> None:
        self.rows = [row if isinstance(row, str) else "".join(row) for row in rows]
        for index, row in enumerate(rows):
            if len(row) != len(self.rows[index]):
                col, cell = next((col, cell) for col, cell in enumerate(row) if len(cell) > 1)
                raise UnreadableBoard(
                    f"The {field} has {quoted(cell)} at row {index}, col {col}: write one symbol in each cell, or name "
                    f"a longer one as the {'`mine`' if field == 'board' else '`covered` or the `mine`'}.",
                    field,
                )
        self.width, self.height = grid_size(self.rows, field)
        self.cells, self.symbols, self.field = "".join(self.rows), symbols, field
        self.used = set(self.cells)
        if len(self.used) > _MOST_SYMBOLS:
            raise UnreadableBoard(f"The {field} is not a grid: it has {len(self.used):,} different symbols.", field)

    def in_order(self, symbols: set[str]) -> list[str]:
        """The commonest first, so that a stray symbol is the one reported."""
        return sorted(symbols, key=lambda symbol: (-self.cells.count(symbol), self.cells.index(symbol)))

    def place(self, index: int) -> str:
        return "row {}, col {}".format(*divmod(index, self.width))

    def refuse(self, symbol: str, advice: str) -> UnreadableBoard:
        place = self.place(self.cells.index(symbol))
        return UnreadableBoard(f"The {self.field} has {self.symbols.shown(symbol)} at {place}{advice}", self.field)

    def with_mines(self, symbols: set[str]) -> Board:
        layout = self.cells.translate({ord(symbol): int(symbol in symbols) for symbol in self.used}).encode()
        return Board(self.width, self.height, layout)


def codes(rows: Sequence[str]) -> NDArray[np.uint32]:
    return np.frombuffer("".join(rows).encode("utf-32-le", "replace"), np.uint32)
