"""Each thread's memory for the kernels, so that they need neither allocation nor locks."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from minewright.engine.cell import Cell
from minewright.engine.kernels import layouts
from minewright.engine.kernels.field import MAX_CELLS, NO_CELL, SIDE, Field
from minewright.engine.kernels.records import Box, allocate
from minewright.engine.kernels.tables import ShapedField, link_cells
from minewright.engine.kernels.tilings import HEX, SQUARE, TRIANGLE
from minewright.engine.kernels.writing import MAX_CELL_BYTES, ROW_SEPARATOR, write_board
from minewright.engine.making.kernels.search import NO_MAX_BBBV
from minewright.engine.measuring.kernels.zini import ZiniGame
from minewright.engine.reasoning.kernels.frontier import LayoutCounter
from minewright.engine.reasoning.kernels.position import Position
from minewright.engine.reasoning.kernels.tiers import ANY_LOGIC, SINGLE
from minewright.engine.shape import MAX_NEIGHBOURS, Geometry, Shape, geometry
from minewright.engine.spec import TIERS, Logic, Spec

TIER_CODES: dict[Logic | None, int] = {None: ANY_LOGIC} | {tier: SINGLE + rank for rank, tier in enumerate(TIERS)}
_TILING_CODES = {"square": SQUARE, "hex": HEX, "triangle": TRIANGLE}
_NODES_KEPT = 200_000  # about 4 MB
_Record = TypeVar("_Record")


class Workspace:
    def __init__(self) -> None:
        self.field = self.classic_field = allocate(Field)  # `field` is the one that last took a spec or a board
        self._linked: Geometry | None = None
        self._renew_counter()
        self.zini_game = allocate(ZiniGame)
        self.position = allocate(Position)
        self.numbers = np.zeros(MAX_NEIGHBOURS + 1, np.int64)
        self.scratch = np.zeros(MAX_CELLS * (MAX_CELL_BYTES + 2), np.uint8)
        self.scratch_view = self.scratch.data
        self._records: dict[type, Box[Any]] = {}

    def record(self, layout: type[_Record]) -> Box[_Record]:
        """This thread's record of a kind that few requests need, allocated on first use."""
        if layout not in self._records:
            self._records[layout] = allocate(layout)
        return self._records[layout]

    def take_shape(self, shape: Shape | None, width: int, height: int) -> None:
        if shape is None:
            self.field = self.classic_field
            return
        self.field = shaped = self.record(ShapedField)
        table = geometry(shape, width, height)
        if table is not self._linked:
            self._linked = None  # in case of an interrupt
            link_cells(shaped, width, height, _TILING_CODES[shape.tiling], table.table, table.is_cell)
            self._linked = table

    def take_spec(self, spec: Spec) -> None:
        self.take_shape(spec.shape, spec.width, spec.height)
        layouts.prepare(
            self.field,
            spec.width,
            spec.height,
            spec.mines,
            spec.first_click.row * SIDE + spec.first_click.col,
            1 if spec.safety == "opening" else 0,
            TIER_CODES[spec.logic],
            TIER_CODES[spec.min_logic],
            spec.min_bbbv or 0,
            spec.max_bbbv or NO_MAX_BBBV,
        )

    def take_board(
        self, width: int, height: int, layout: bytes, first_click: Cell | None, shape: Shape | None = None
    ) -> None:
        self.take_shape(shape, width, height)
        click = NO_CELL if first_click is None else first_click.row * SIDE + first_click.col
        layouts.put_board(self.field, width, height, click, layout)

    def shed_large_count(self) -> None:
        """Pages stay resident once touched, so one huge position would cost its thread 50 MB for good."""
        if self._nodes_counted[0] > _NODES_KEPT:
            self._renew_counter()

    def layout(self, cells: int) -> bytes:
        layouts.take_layout(self.field, self.scratch)
        return self.scratch_view[:cells].tobytes()

    def grid(self, width: int, height: int, layout: bytes) -> list[str]:
        end, _ = write_board(layout, width, height, False, self.scratch)
        return str(self.scratch_view[:end], "ascii").split(ROW_SEPARATOR)

    def grid_and_cells_json(self, width: int, height: int, layout: bytes) -> tuple[bytes, bytes]:
        middle, end = write_board(layout, width, height, True, self.scratch)
        return b"".join((b'["', self.scratch_view[:middle], b'"]')), b"".join(
            (b"[", self.scratch_view[middle:end], b"]")
        )

    def _renew_counter(self) -> None:
        self.counter = allocate(LayoutCounter)
        self._nodes_counted = self.counter["nodes"]


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.workspace = Workspace()


workspace: Callable[[], Workspace] = partial(getattr, _PerThread(), "workspace")
