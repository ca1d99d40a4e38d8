"""Perfect play, where few enough layouts are left to list.

The wins of a set of layouts are the most, over the cells, of the summed wins of its parts by the number that the cell
shows. A cell that shows one number wherever it is safe is dead: it teaches nothing, so it can wait until the end.
"""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.records import Array
from minewright.engine.kernels.tile import bit_count, lowest_bit
from minewright.engine.making.kernels.draws import splitmix

CELLS = 64  # a set of cells is one word
MAX_LAYOUTS = 1 << 14
GAVE_UP = -1
_DIGITS = 5  # binary ones, for numbers up to 26
_GROUPS = 1 << _DIGITS
_CACHED = 1 << 16


class Endgame:
    cells: int
    board_cell: Annotated[Array, np.int64, CELLS]  # each one's index on the board
    mined: int  # what a cell shows where it is a mine: one more than any number
    neighbours: Annotated[Array, np.int64, CELLS]

    layouts: int
    mines: Annotated[Array, np.int64, MAX_LAYOUTS]
    node: Annotated[Array, np.uint16, MAX_LAYOUTS]  # while listing: where each layout has got to in the graph
    extra: Annotated[Array, np.int16, MAX_LAYOUTS]
    shown: Annotated[Array, np.uint8, MAX_LAYOUTS * CELLS]
    digits: Annotated[Array, np.int64, _DIGITS * MAX_LAYOUTS]  # the same, as a set of cells for each binary digit
    key: Annotated[Array, np.int64, MAX_LAYOUTS]  # random; a set of layouts is known by their sum

    members: Annotated[Array, np.uint16, (CELLS + 2) * MAX_LAYOUTS]  # a stack of sets, one partition a click
    safe_in: Annotated[Array, np.int64, (CELLS + 1) * CELLS]  # by depth and cell: in how many layouts
    group_end: Annotated[Array, np.int64, (CELLS + 1) * _GROUPS]  # by depth and number shown
    group_wins: Annotated[Array, np.int64, (CELLS + 1) * _GROUPS]

    search: int  # tells this search's entries in the cache from older ones
    cache: Annotated[Array, np.int64, 2 * _CACHED]  # a key, then the search, the wins and whether they are exact
    steps_left: int
    best: int


@kernel
def solve(endgame: Endgame, steps: int) -> int:
    """How many of the listed layouts perfect play wins, starting at the cell `best`; or GAVE_UP."""
    for layout in range(endgame.layouts):
        _describe(endgame, layout)
        endgame.members[layout] = layout
    endgame.search += 1
    endgame.steps_left = steps
    _count_safe(endgame, 0, endgame.layouts, 0)
    endgame.best = _safest(endgame, (1 << endgame.cells - 1 << 1) - 1, 0)  # stands if every cell is dead
    wins = _wins(endgame, 0, endgame.layouts, 0, 0, endgame.layouts)
    return wins if endgame.steps_left >= 0 else GAVE_UP


@inline
def _describe(endgame: Endgame, layout: int) -> None:
    mines, ones, twos, fours, eights, sixteens = endgame.mines[layout], 0, 0, 0, 0, 0
    for cell in range(endgame.cells):
        number = bit_count(mines & endgame.neighbours[cell])
        endgame.shown[layout * CELLS + cell] = endgame.mined if mines >> cell & 1 else number
        ones, twos = ones | (number & 1) << cell, twos | (number >> 1 & 1) << cell
        fours, eights = fours | (number >> 2 & 1) << cell, eights | (number >> 3 & 1) << cell
        sixteens |= number >> 4 << cell
    for digit, cells in enumerate((ones, twos, fours, eights, sixteens)):
        endgame.digits[_DIGITS * layout + digit] = cells
    endgame.key[layout] = splitmix(np.uint64(0), layout)


@kernel
def _wins(endgame: Endgame, start: int, end: int, floor: int, depth: int, top: int) -> int:
    """The wins of `members[start:end]` if they exceed `floor`; else a bound on them that does not.

    It is one function because the build cannot make two that call each other. `top` is where the stack is free.
    """
    if end - start <= floor or end - start == 1 or endgame.steps_left < 0:
        return end - start
    endgame.steps_left -= 20 + end - start
    key = 0
    for index in range(start, end):
        key += endgame.key[endgame.members[index]]
    entry = 2 * (key & (_CACHED - 1))
    if endgame.cache[entry] == key and endgame.cache[entry + 1] >> 16 == endgame.search:
        known = endgame.cache[entry + 1] >> 1 & 0x7FFF
        if endgame.cache[entry + 1] & 1 or known <= floor:
            return known
    choices, best = _worth_trying(endgame, start, end, depth), 1
    while choices:
        cell = _safest(endgame, choices, depth)
        choices ^= 1 << cell
        wins, target = endgame.safe_in[depth * CELLS + cell], max(best, floor)
        if wins <= target:
            best = max(best, wins)
            break
        numbers = _partition(endgame, start, end, cell, depth, top)
        # Each group starts as all won. A quick look at whether it is lowers that bound; only then is it searched.
        for thorough in range(2):
            pending = numbers
            while pending and wins > target:
                group = depth * _GROUPS + lowest_bit(pending)
                pending &= pending - 1
                first, last = endgame.group_end[group], endgame.group_end[group + 1]
                bound = endgame.group_wins[group]
                needed = target - wins + bound if thorough else max(bound - 1, target - wins + bound)
                found = _wins(endgame, first, last, needed, depth + 1, top + end - start) if bound > 1 else 1
                found = min(found, bound)
                wins, endgame.group_wins[group] = wins - bound + found, found
                if found == last - first:
                    numbers &= ~(1 << group % _GROUPS)
        if wins > best and depth == 0:
            endgame.best = cell
        best = max(best, wins)
    endgame.cache[entry], endgame.cache[entry + 1] = key, endgame.search << 16 | best << 1 | (best > floor)
    return best


@inline
def _worth_trying(endgame: Endgame, start: int, end: int, depth: int) -> int:
    """The living cells, or just one if it is certainly safe. Fills their `safe_in`."""
    mined = set_1 = set_2 = set_4 = set_8 = set_16 = clear_1 = clear_2 = clear_4 = clear_8 = clear_16 = 0
    for index in range(start, end):
        layout = endgame.members[index]
        safe = ~endgame.mines[layout]
        mined |= ~safe
        set_1, clear_1 = _note(set_1, clear_1, endgame.digits[_DIGITS * layout], safe)
        set_2, clear_2 = _note(set_2, clear_2, endgame.digits[_DIGITS * layout + 1], safe)
        set_4, clear_4 = _note(set_4, clear_4, endgame.digits[_DIGITS * layout + 2], safe)
        set_8, clear_8 = _note(set_8, clear_8, endgame.digits[_DIGITS * layout + 3], safe)
        set_16, clear_16 = _note(set_16, clear_16, endgame.digits[_DIGITS * layout + 4], safe)
    living = set_1 & clear_1 | set_2 & clear_2 | set_4 & clear_4 | set_8 & clear_8 | set_16 & clear_16
    endgame.steps_left -= 3 * (end - start)
    if living & ~mined:
        cell = lowest_bit(living & ~mined)
        endgame.safe_in[depth * CELLS + cell] = end - start
        return 1 << cell
    _count_safe(endgame, start, end, depth)
    return living


@kernel
def _count_safe(endgame: Endgame, start: int, end: int, depth: int) -> None:
    for cell in range(CELLS):
        endgame.safe_in[depth * CELLS + cell] = end - start
    for index in range(start, end):
        mines = endgame.mines[endgame.members[index]]
        for cell in range(CELLS):
            endgame.safe_in[depth * CELLS + cell] -= mines >> cell & 1
    endgame.steps_left -= 4 * (end - start)


@inline
def _note(seen_set: int, seen_clear: int, digit: int, safe: int) -> tuple[int, int]:
    """Add to the cells whose number has been seen with this digit set, and with it clear."""
    return seen_set | digit & safe, seen_clear | ~digit & safe


@inline
def _safest(endgame: Endgame, choices: int, depth: int) -> int:
    best = 0
    while choices:
        cell = lowest_bit(choices)
        choices &= choices - 1
        best = max(best, endgame.safe_in[depth * CELLS + cell] * CELLS + cell)
    return best % CELLS


@inline
def _partition(endgame: Endgame, start: int, end: int, cell: int, depth: int, top: int) -> int:
    """Stack the layouts at `top`, sorted by what the cell shows. Returns the set of numbers that occur."""
    groups, numbers = depth * _GROUPS, 0
    for number in range(endgame.mined + 1):
        endgame.group_wins[groups + number] = 0
    for index in range(start, end):
        endgame.group_wins[groups + endgame.shown[endgame.members[index] * CELLS + cell]] += 1
    endgame.group_end[groups] = top
    for number in range(endgame.mined + 1):
        endgame.group_end[groups + number + 1] = top
        top += endgame.group_wins[groups + number]
        numbers |= (endgame.group_wins[groups + number] > 0) << number
    for index in range(start, end):
        group = groups + endgame.shown[endgame.members[index] * CELLS + cell] + 1
        endgame.members[endgame.group_end[group]] = endgame.members[index]
        endgame.group_end[group] += 1
    endgame.steps_left -= 30 + 4 * (end - start)
    return numbers & ~(1 << endgame.mined)
