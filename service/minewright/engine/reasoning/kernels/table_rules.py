"""The rules of `rules.py` on a shape: number by number, and only where something has changed.

A number is named by its mark. What a rule proves goes to `field.proven`, from where each window takes its own.
"""

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.field import mark_of
from minewright.engine.kernels.records import Array
from minewright.engine.kernels.tables import (
    NO_LINK,
    ShapedField,
    add,
    around_in,
    first_mark,
    linked,
    near,
    near_in,
    put,
    take,
    tile_of,
    touches,
)
from minewright.engine.kernels.tile import TILE_COLS, Tile, has_cells, places, repeat, take_marks
from minewright.engine.kernels.tilings import around_on
from minewright.engine.kernels.windows import square, wake
from minewright.engine.reasoning.kernels.tiers import OVERLAP, SUBSET

# What a number's pairs gave, or'ed.
_PROVEN, _NEEDS_OVERLAP = 1, 2


@kernel
def deduce_until(field: ShapedField, window: int, tier: int, awaited: Tile) -> bool:
    """Prove all that the numbers in one window can, but stop and say so on proving the last of the `awaited` cells."""
    waiting, spent = has_cells(awaited & _covered(field, window)), repeat(0)
    while True:
        field.steps += 20
        numbers = _take_proven(field, window) & _numbers(field, window) & ~spent
        if waiting and not has_cells(awaited & _covered(field, window)):
            put(field, field.awake, window, numbers)
            return True
        if has_cells(numbers):
            spent = _prove_alone(field, window, numbers)
        elif tier < SUBSET or not _prove_by_first_pair(field, window, tier):
            return False


@inline
def deduce_in_window(field: ShapedField, window: int, tier: int) -> None:
    deduce_until(field, window, tier, repeat(0))


@inline
def changed_cells(field: ShapedField, window: int, old_mine: int, new_mine: int) -> Tile:
    return square(field, window, old_mine, 0) | near_in(field, mark_of(new_mine), window)


@inline
def _covered(field: ShapedField, window: int) -> Tile:
    return tile_of(field, field.covered_safe, window) | tile_of(field, field.covered_mines, window)


@inline
def _numbers(field: ShapedField, window: int) -> Tile:
    """With the holes and the places off the board, which are in no neighbourhood."""
    unrevealed = tile_of(field, field.mines, window) | tile_of(field, field.covered_safe, window)
    return ~(unrevealed | tile_of(field, field.hidden, window))


@inline
def _take_proven(field: ShapedField, window: int) -> Tile:
    """Uncover what has been proven, and return the cells around which something has changed."""
    safe, mines = tile_of(field, field.covered_safe, window), tile_of(field, field.covered_mines, window)
    proven = take(field, field.proven, window) & (safe | mines)
    put(field, field.covered_safe, window, safe & ~proven)
    put(field, field.covered_mines, window, mines & ~proven)
    return take(field, field.awake, window) | around_in(field, window, proven, field.awake, True)


@inline
def _prove_alone(field: ShapedField, window: int, numbers: Tile) -> Tile:
    """The `single` rule. Returns the numbers that it has used up."""
    safe, mines = tile_of(field, field.covered_safe, window), tile_of(field, field.covered_mines, window)
    regular = numbers & tile_of(field, field.regular, window) & ~tile_of(field, field.outward, window)
    stuck = regular & around_on(field.tiling, safe) & around_on(field.tiling, mines)
    put(field, field.proven, window, around_on(field.tiling, regular & ~stuck))
    if has_cells(numbers & ~regular):
        stuck |= _prove_one_by_one(field, window, numbers & ~regular)
    put(field, field.stuck, window, tile_of(field, field.stuck, window) & ~numbers | stuck)
    return numbers & ~stuck


@inline
def _prove_one_by_one(field: ShapedField, window: int, numbers: Tile) -> Tile:
    """The `single` rule by way of the links. Returns the numbers that are stuck."""
    safe, mines = tile_of(field, field.covered_safe, window), tile_of(field, field.covered_mines, window)
    first, outward, proven = first_mark(field, window), tile_of(field, field.outward, window), repeat(0)
    for place in places(numbers & ~outward):
        cells = near(field, first + place)
        sees_both = has_cells(cells & safe) & has_cells(cells & mines)
        field.marks[np.uint64(place)] = sees_both
        proven |= cells & repeat(sees_both - 1)  # a branch here would be mispredicted half the time
    for place in places(numbers & outward):
        mark = first + place
        field.marks[place] = touches(field, field.covered_safe, mark) & touches(field, field.covered_mines, mark)
        field.steps += 1
    stuck = take_marks(field.marks, 0)
    add(field, field.proven, window, proven | around_in(field, window, numbers & outward & ~stuck, field.proven, True))
    return stuck


@kernel
def _prove_by_first_pair(field: ShapedField, window: int, tier: int) -> bool:
    """Try the stuck numbers until one proves something. The `single` rule then frees many of the others."""
    for place in places(tile_of(field, field.stuck, window) & _numbers(field, window)):
        _note_tried(field, first_mark(field, window) + place)
        if _prove_by_pairs(field, first_mark(field, window) + place, tier) & _PROVEN:
            return True
    return False


@kernel
def apply_pairs(field: ShapedField, tier: int) -> bool:
    outcomes = 0
    for window in range(field.windows):
        for place in places(tile_of(field, field.stuck, window) & _numbers(field, window)):
            outcome = _prove_by_pairs(field, first_mark(field, window) + place, tier)
            if not outcome & _NEEDS_OVERLAP:
                _note_tried(field, first_mark(field, window) + place)
            outcomes |= outcome
    field.steps += field.windows
    return outcomes & _PROVEN != 0


@inline
def _note_tried(field: ShapedField, number: int) -> None:
    field.stuck[number // TILE_COLS] &= ~(1 << number % TILE_COLS)


@inline
def _prove_by_pairs(field: ShapedField, number: int, tier: int) -> int:
    """Two numbers prove their own cells if those of one are all safe, and those of the other all mines."""
    field.steps += 24
    own_all_safe = _prove_with_partners(field, number, field.covered_mines, field.covered_safe, tier)
    return own_all_safe | _prove_with_partners(field, number, field.covered_safe, field.covered_mines, tier)


@kernel
def _prove_with_partners(field: ShapedField, number: int, kind: Array, other_kind: Array, tier: int) -> int:
    """Find the partners beside which the number has no `kind` of its own, and which have no `other_kind` of theirs."""
    outcome, link = 0, _first_around(field, kind, number)
    while link != NO_LINK:
        window = field.link_window[np.uint64(link)]
        for place in places(_seeing_all(field, kind, number, window) & _numbers(field, window)):
            partner = first_mark(field, window) + place
            if partner == number or _has_own(field, other_kind, partner, number):
                continue
            ours, theirs = _has_own(field, other_kind, number, partner), _has_own(field, kind, partner, number)
            if ours and theirs and tier < OVERLAP:
                outcome |= _NEEDS_OVERLAP
            elif ours or theirs:
                _prove_own(field, number, partner)
                _prove_own(field, partner, number)
                outcome |= _PROVEN
        link = field.next_link[np.uint64(link)]
    return outcome


@inline
def _first_around(field: ShapedField, plane: Array, number: int) -> int:
    """The mark of one of the plane's cells that the number sees, or NO_LINK."""
    link = number
    while link != NO_LINK:
        for place in places(linked(field, plane, link)):
            return first_mark(field, field.link_window[np.uint64(link)]) + place
        link = field.next_link[np.uint64(link)]
    return NO_LINK


@inline
def _seeing_all(field: ShapedField, plane: Array, number: int, window: int) -> Tile:
    """The cells of a window that touch all those of the plane that the number sees."""
    link, found = number, repeat(-1)
    while link != NO_LINK:
        first = first_mark(field, field.link_window[np.uint64(link)])
        for place in places(linked(field, plane, link)):
            found &= near_in(field, first + place, window)
        link = field.next_link[np.uint64(link)]
    return found


@inline
def _has_own(field: ShapedField, plane: Array, number: int, partner: int) -> bool:
    """Whether the number sees a cell of the plane that its partner does not."""
    link, own = number, repeat(0)
    while link != NO_LINK:
        own |= linked(field, plane, link) & ~near_in(field, partner, field.link_window[np.uint64(link)])
        link = field.next_link[np.uint64(link)]
    return has_cells(own)


@kernel
def _prove_own(field: ShapedField, number: int, partner: int) -> None:
    link = number
    while link != NO_LINK:
        window = field.link_window[link]
        add(field, field.proven, window, near(field, link) & ~near_in(field, partner, window))
        wake(field, window)
        link = field.next_link[link]
