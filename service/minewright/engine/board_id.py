"""Board ids: a whole board as URL-safe text. Stored ids depend on the layout in docs/internals/files.md."""

import base64
import re
import struct
import zlib
from functools import lru_cache
from itertools import islice

import numpy as np

from minewright.engine.cell import Cell
from minewright.engine.errors import UnreadableBoard, quoted
from minewright.engine.shape import (
    CELL_SYMBOL,
    HOLE_SYMBOL,
    MAX_LISTED_CELLS,
    MAX_NEIGHBOURS,
    SHAPES_KEPT,
    TILINGS,
    WRAPS,
    Shape,
    geometry,
    resolve_shape,
)

MAX_ID_LENGTH = 200_000  # more than the longest lists of neighbours take

_CLASSIC, _SHAPED = 1, 2  # the versions
_NO_CLICK = 255
_HEADER = struct.Struct("5B")  # version, width, height, click row, click col
_CHECKSUM_BYTES = 4
_PATTERN = re.compile(rf"[A-Za-z0-9_-]{{14,{MAX_ID_LENGTH}}}")
_HAS_MASK, _HAS_LISTS = 16, 32  # in a shape's first byte, above two bits for the tiling and two for the wrap


def encode(width: int, height: int, layout: bytes, first_click: Cell | None, shape: Shape | None = None) -> str:
    row, col = (_NO_CLICK, _NO_CLICK) if first_click is None else (first_click.row, first_click.col)
    body = _HEADER.pack(_CLASSIC if shape is None else _SHAPED, width, height, row, col) + pack_bits(layout)
    if shape is not None:
        body += pack_shape(shape)
    return base64.urlsafe_b64encode(body + zlib.crc32(body).to_bytes(_CHECKSUM_BYTES)).rstrip(b"=").decode()


def looks_like_id(text: str) -> bool:
    """The version byte makes every id start with A, then one of 16 letters for each version."""
    return text.startswith("A") and "Q" <= text[1:2] <= "v" and _PATTERN.fullmatch(text) is not None


def looks_classic(text: str) -> bool:
    """Whether it is an id of the first version, which has no shape."""
    return looks_like_id(text) and text[1] <= "f"


def decode(board_id: str, field: str) -> tuple[int, int, bytes, Cell | None, Shape | None]:
    """The width, height, layout, first click and shape."""
    try:
        parts = _read(board_id)
        # Writing the id again checks the version, the length, the padding and the checksum at once.
        if encode(*parts) == board_id:
            return parts
    except (ValueError, IndexError, StopIteration):
        pass
    raise UnreadableBoard(f"The board id {quoted(board_id)} is damaged or cut short: pass an id whole.", field)


def _read(board_id: str) -> tuple[int, int, bytes, Cell | None, Shape | None]:
    if not _PATTERN.fullmatch(board_id):
        raise ValueError("not an id")
    data = base64.urlsafe_b64decode(board_id + "==")[:-_CHECKSUM_BYTES]
    version, width, height, row, col = _HEADER.unpack_from(data)
    end = _HEADER.size + _packed_size(width * height)
    layout = unpack_bits(data[_HEADER.size : end], width * height)
    if not layout or len(layout) != width * height:
        raise ValueError("cut short")
    shape = unpack_shape(data[end:], width, height) if version == _SHAPED else None
    first_click = None if row == _NO_CLICK else Cell(row, col)
    if first_click is not None and (row >= height or col >= width or layout[row * width + col]):
        raise ValueError("a click that cannot be made")
    if shape and shape.mask:
        table = geometry(shape, width, height)
        if table.mine_in_a_hole(layout) or (first_click and not table.is_cell[row * width + col]):
            raise ValueError("something in a hole")
    return width, height, layout, first_click, shape


@lru_cache(maxsize=SHAPES_KEPT)
def pack_shape(shape: Shape) -> bytes:
    kind = TILINGS.index(shape.tiling) + 4 * WRAPS.index(shape.wrap)
    kind += _HAS_MASK * (shape.mask is not None) + _HAS_LISTS * (shape.neighbours is not None)
    mask = pack_bits(bytes(symbol == CELL_SYMBOL for symbol in "".join(shape.mask or ())))
    return bytes([kind]) + mask + _pack_lists(shape.neighbours or ())


@lru_cache(maxsize=SHAPES_KEPT)
def unpack_shape(packed: bytes, width: int, height: int) -> Shape | None:
    kind, rest, places = packed[0], packed[1:], width * height
    rows = None
    if kind & _HAS_MASK:
        text = "".join(CELL_SYMBOL if bit else HOLE_SYMBOL for bit in unpack_bits(rest, places))
        rows, rest = (
            tuple(text[start : start + width] for start in range(0, places, width)),
            rest[_packed_size(places) :],
        )
    lists = _unpack_lists(rest, places) if kind & _HAS_LISTS else None
    return resolve_shape(Shape(TILINGS[kind % 4], WRAPS[kind // 4 % 4], rows, lists), width, height)


def _pack_lists(lists: tuple[tuple[int, ...], ...]) -> bytes:
    """Each cell's steps to its later neighbours. Regular geometries repeat a few, which keeps their ids short."""
    numbers: list[int] = []
    known: dict[tuple[int, ...], int] = {}
    for cell, others in enumerate(lists):
        steps = tuple(other - cell for other in others if other > cell)
        numbers += [known[steps]] if steps in known else [len(known), len(steps), *steps]
        known.setdefault(steps, len(known))
    return np.array(numbers, ">u2").tobytes()


def _unpack_lists(packed: bytes, places: int) -> tuple[tuple[int, ...], ...]:
    numbers = iter(np.frombuffer(packed, ">u2").tolist())
    known: list[list[int]] = []
    lists: list[list[int]] = [[] for _ in range(min(places, MAX_LISTED_CELLS))]
    for cell, others in enumerate(lists):
        if (choice := next(numbers)) == len(known):
            known.append(list(islice(numbers, min(next(numbers), MAX_NEIGHBOURS))))
        for step in known[choice]:
            others.append(cell + step)
            lists[cell + step].append(cell)
    return tuple(map(tuple, lists))


def _packed_size(cells: int) -> int:
    return -(-cells // 8)


def pack_bits(layout: bytes) -> bytes:
    """Eight cells a byte, most significant bit first."""
    return np.packbits(np.frombuffer(layout, np.uint8)).tobytes()


def unpack_bits(packed: bytes, cells: int) -> bytes:
    return np.unpackbits(np.frombuffer(packed, np.uint8)).tobytes()[:cells]
