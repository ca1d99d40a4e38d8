"""Greedy ZiNi: the clicks of a player who always takes the chord that saves most.

Cells lie in column-major order inside a border, so a lower place wins a tie. A number's premium is the gain less the
cost of chording on it, and is kept up to date as cells are flagged and revealed.
"""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.field import SIDE, Field, word_of
from minewright.engine.kernels.records import Array
from minewright.engine.kernels.tile import TILE_COLS

_PLACES = 2 * SIDE * SIDE  # room for the border
_BLOCK = 64  # the best chord is remembered for each run of this many places
_OUTSIDE, _MINE, _BLANK, _LONE, _EDGE = range(5)  # an edge is a number that an opening reveals
_NO_CHORD = -100  # a premium that no run of updates can lift to 0


class Clicker:
    kind: Annotated[Array, np.int8, _PLACES]
    done: Annotated[Array, np.int8, _PLACES]  # flagged or revealed
    premium: Annotated[Array, np.int8, _PLACES]
    opening: Annotated[Array, np.int32, _PLACES]  # the last opening to list the cell, from 1
    members: Annotated[Array, np.int32, _PLACES]  # a number can edge two openings
    opening_end: Annotated[Array, np.int32, _PLACES]
    block_best: Annotated[Array, np.int32, _PLACES // _BLOCK]
    offsets: Annotated[Array, np.int64, 9]
    stride: int
    places: int
    stale_from: int  # the places whose blocks' bests are out of date
    stale_to: int


@kernel
def zini(field: Field, clicker: Clicker) -> int:
    """Needs `mark_units` to have run."""
    _lay_out(field, clicker)
    _list_openings(clicker)
    clicks, place, end = 0, 0, clicker.places
    while place < end:
        best = _best_chord(clicker)
        if best:
            clicks += _chord(clicker, best)
            continue
        while place < end and (clicker.done[place] or not _BLANK <= clicker.kind[place] <= _LONE):
            place += 1
        if place < end:
            clicks += _reveal(clicker, place)
    return clicks


@inline
def _adjust_around(clicker: Clicker, place: int, change: int) -> None:
    for column in (place - clicker.stride, place, place + clicker.stride):
        for near in range(column - 1, column + 2):
            clicker.premium[np.uint64(near)] += change
    clicker.stale_from = min(clicker.stale_from, place - clicker.stride - 1)
    clicker.stale_to = max(clicker.stale_to, place + clicker.stride + 1)


@inline
def _adjust(clicker: Clicker, place: int, change: int) -> None:
    clicker.premium[place] += change
    clicker.stale_from, clicker.stale_to = min(clicker.stale_from, place), max(clicker.stale_to, place)


@kernel
def _lay_out(field: Field, clicker: Clicker) -> None:
    clicker.stride, clicker.places = field.height + 2, (field.height + 2) * (field.width + 2)
    clicker.stale_from, clicker.stale_to = 0, clicker.places
    for index in range(9):
        clicker.offsets[index] = (index // 3 - 1) * clicker.stride + index % 3 - 1
    for place in range(clicker.places + _BLOCK):
        clicker.kind[place], clicker.premium[place] = _OUTSIDE, _NO_CHORD
        clicker.done[place] = clicker.opening[place] = 0
    stride = clicker.stride
    for row in range(field.height):
        for start in range(0, field.width, TILE_COLS):
            word = word_of(row * SIDE + start)
            mines, blanks, lones = field.mines[word], field.blanks[word], field.choices[word]
            for bit in range(min(TILE_COLS, field.width - start)):
                mine, blank, lone = mines >> bit & 1, blanks >> bit & 1, lones >> bit & 1
                kind = _EDGE - (_EDGE - _MINE) * mine - (_EDGE - _BLANK) * blank - (_EDGE - _LONE) * lone
                clicker.kind[np.uint64((start + bit + 1) * stride + row + 1)] = kind
    _set_premiums(clicker)


@inline
def _set_premiums(clicker: Clicker) -> None:
    """Each number gains its lone numbers, and pays for its mines, for being revealed and for the chord itself."""
    stride = clicker.stride
    for corner in range(clicker.places - 2 * stride - 2):
        premium = -2
        for column in range(3):
            for row in range(3):
                near = clicker.kind[np.uint64(corner + column * stride + row)]
                premium += (near == _LONE) - (near == _MINE)
        place = np.uint64(corner + stride + 1)
        clicker.premium[place] = premium if clicker.kind[place] >= _LONE else _NO_CHORD


@kernel
def _list_openings(clicker: Clicker) -> None:
    """List the blanks and edges of each opening, and credit each edge with it."""
    openings = listed = 0
    for seed in range(clicker.places):
        if clicker.kind[seed] != _BLANK or clicker.opening[seed]:
            continue
        openings += 1
        clicker.opening[seed], clicker.members[listed] = openings, seed
        visited, listed = listed, listed + 1
        while visited < listed:
            place = clicker.members[visited]
            visited += 1
            clicker.premium[place] += 1
            for index in range(9 if clicker.kind[place] == _BLANK else 0):
                near = place + clicker.offsets[index]
                clicker.members[listed] = near
                listed += (clicker.kind[near] != _OUTSIDE) & (clicker.opening[near] != openings)
                clicker.opening[near] = openings
        clicker.opening_end[openings] = listed


@kernel
def _best_chord(clicker: Clicker) -> int:
    """The first place with the highest premium, or 0 if none has 0 or more."""
    for block in range(clicker.stale_from // _BLOCK, clicker.stale_to // _BLOCK + 1):
        # Sixteen bits hold a rank within the block, which makes this loop two vector instructions wide.
        rank = np.int16(-1)
        for index in range(_BLOCK):
            premium = clicker.premium[np.uint64(block * _BLOCK + index)]
            rank = max(rank, np.int16(premium * _BLOCK + _BLOCK - 1 - index))
        place = block * _BLOCK + _BLOCK - 1 - rank % _BLOCK
        clicker.block_best[block] = (rank // _BLOCK + 1) * _PLACES - 1 - place
    clicker.stale_from, clicker.stale_to = _PLACES, 0
    best = -1
    for block in range(clicker.places // _BLOCK + 1):
        best = max(best, clicker.block_best[block])
    return _PLACES - 1 - best % _PLACES if best >= 0 else 0


@kernel
def _chord(clicker: Clicker, place: int) -> int:
    """Reveal the number, flag its mines and chord. Returns the clicks."""
    clicks = 1 + _reveal(clicker, place)
    for index in range(9):
        near = place + clicker.offsets[index]
        if clicker.kind[near] > _MINE:
            _reveal(clicker, near)
        elif clicker.kind[near] == _MINE and not clicker.done[near]:
            clicker.done[near] = 1
            _adjust_around(clicker, near, 1)
            clicks += 1
    return clicks


@kernel
def _reveal(clicker: Clicker, place: int) -> int:
    """Returns 1 if the cell was covered."""
    if clicker.done[place]:
        return 0
    if clicker.kind[place] == _BLANK:
        opening = clicker.opening[place]
        for member in range(clicker.opening_end[opening - 1], clicker.opening_end[opening]):
            near = clicker.members[member]
            # It loses the opening as a gain, and if it was covered, the cost of revealing it.
            _adjust(clicker, near, -clicker.done[near])
            clicker.done[near] = 1
        return 1
    clicker.done[place] = 1
    _adjust(clicker, place, 1)
    if clicker.kind[place] == _LONE:
        _adjust_around(clicker, place, -1)
    return 1
