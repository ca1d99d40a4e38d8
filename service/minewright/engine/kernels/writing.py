"""A layout as text. Building these strings cell by cell in Python would cost more than the whole analysis."""

import numpy as np

from minewright.engine.kernels.compiling import entry, inline
from minewright.engine.kernels.records import Array, Bytes

_STAR, _ZERO = b"*0"
_ROW_KEY, _COL_KEY, _CELL_END, _ROW_END = (
    np.frombuffer(text, np.uint8) for text in (b'{"row":', b',"col":', b"},", b'","')
)
MAX_CELL_BYTES = len('{"row":254,"col":254},')
ROW_SEPARATOR = _ROW_END.tobytes().decode()


@entry
def write_board(layout: bytes, width: int, height: int, with_cells: bool, text: Bytes) -> tuple[int, int]:
    """Write the grid's rows, then perhaps the mines as JSON objects, each with commas between. Returns both ends."""
    assert len(layout) == width * height and len(text) >= len(layout) * (1 + MAX_CELL_BYTES) + height * len(_ROW_END)
    end = 0
    for row in range(height):
        _write_row(layout, width, height, row, text, end)
        end = _append(text, end + width, _ROW_END)
    grid_end = end = end - len(_ROW_END)
    for row in range(height if with_cells else 0):
        for col in range(width):
            if layout[row * width + col]:
                end = _append_number(text, _append(text, end, _ROW_KEY), row)
                end = _append(text, _append_number(text, _append(text, end, _COL_KEY), col), _CELL_END)
    return grid_end, max(grid_end, end - 1)


@inline
def _write_row(layout: bytes, width: int, height: int, row: int, text: Array, start: int) -> None:
    behind, level = 0, _mines_in_column(layout, width, height, row, 0)
    for col in range(width):
        ahead = _mines_in_column(layout, width, height, row, col + 1) if col + 1 < width else 0
        text[start + col] = _STAR if layout[row * width + col] else _ZERO + behind + level + ahead
        behind, level = level, ahead


@inline
def _mines_in_column(layout: bytes, width: int, height: int, row: int, col: int) -> int:
    place = row * width + col
    return layout[place] + (layout[place - width] if row else 0) + (layout[place + width] if row + 1 < height else 0)


@inline
def _append(text: Array, end: int, piece: Array) -> int:
    for index in range(len(piece)):
        text[np.uint64(end + index)] = piece[index]
    return end + len(piece)


@inline
def _append_number(text: Array, end: int, number: int) -> int:
    for power in (100, 10, 1):
        text[end] = _ZERO + number // power % 10
        end += number >= power or power == 1
    return end
