"""Dealing as docs/boards.md describes it, and the measures as docs/internals/measures.md defines them."""

import hashlib
from contextlib import contextmanager

_shapes = []


@contextmanager
def on_shape(touching):
    """Meanwhile, all the plain code has this geometry: for each cell but a hole, the cells that it touches."""
    _shapes.append(touching)
    try:
        yield
    finally:
        _shapes.pop()


def cells_of(grid):
    if _shapes:
        return sorted(_shapes[-1])
    return [(row, col) for row in range(len(grid)) for col in range(len(grid[0]))]


def neighbours(grid, cell):
    if _shapes:
        return _shapes[-1][cell]
    row, col = cell
    rows, cols = range(max(0, row - 1), min(len(grid), row + 2)), range(max(0, col - 1), min(len(grid[0]), col + 2))
    return [(r, c) for r in rows for c in cols if (r, c) != cell]


def at(grid, cell):
    return grid[cell[0]][cell[1]]


def draw(width, height, mines):
    blank = ["." * width] * height
    shown = [
        "*" if cell in mines else str(sum(near in mines for near in neighbours(blank, cell)))
        for cell in cells_of(blank)
    ]
    return ["".join(shown[start : start + width]) for start in range(0, len(shown), width)]


def splitmix(state, index):
    z = (state + (index + 1) * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


def deal(width, height, count, click, safety, seed, number=0):
    stream = splitmix(int.from_bytes(hashlib.sha256(seed.encode()).digest()[:8]), number)
    slots = cells_of(["." * width] * height)
    if safety == "opening":
        slots = [(row, col) for row, col in slots if abs(row - click[0]) > 1 or abs(col - click[1]) > 1]
    mines = set()
    for index, newest in enumerate(range(len(slots) - count, len(slots))):
        drawn = slots[(splitmix(stream, index) >> 17) * (newest + 1) >> 47]
        mines.add(slots[newest] if drawn in mines else drawn)
    if click in mines:
        mines ^= {click, next(cell for cell in slots if cell not in mines)}
    return draw(width, height, mines)


def patches(grid, cells):
    left, found = set(cells), []
    while left:
        patch = [left.pop()]
        for cell in patch:
            touching = left.intersection(neighbours(grid, cell))
            left -= touching
            patch += touching
        found.append(set(patch))
    return found


def openings(grid):
    return patches(grid, [cell for cell in cells_of(grid) if at(grid, cell) == "0"])


def lone_numbers(grid):
    numbers = [cell for cell in cells_of(grid) if at(grid, cell) not in "*0"]
    return [cell for cell in numbers if all(at(grid, near) != "0" for near in neighbours(grid, cell))]


def cascade(grid, cell):
    opened, stack = {cell}, [cell]
    while stack:
        if at(grid, current := stack.pop()) == "0":
            fresh = set(neighbours(grid, current)) - opened
            opened |= fresh
            stack += fresh
    return opened


def zini(grid):
    unit = {cell: cell for cell in lone_numbers(grid)} | {
        cell: min(patch) for patch in openings(grid) for cell in patch
    }
    safe = sorted((cell for cell in cells_of(grid) if at(grid, cell) != "*"), key=lambda cell: cell[::-1])
    revealed, flagged, clicks = set(), set(), 0

    def cost(cell):
        return 1 + (cell not in revealed) + sum(at(grid, n) == "*" and n not in flagged for n in neighbours(grid, cell))

    def premium(cell):
        return len({unit[n] for n in (cell, *neighbours(grid, cell)) if n in unit and n not in revealed}) - cost(cell)

    while len(revealed) < len(safe):
        best = max((cell for cell in safe if at(grid, cell) != "0"), key=premium, default=None)
        if best and premium(best) >= 0:
            clicks += cost(best)
            for cell in (best, *neighbours(grid, best)):
                (flagged if at(grid, cell) == "*" else revealed).update(cascade(grid, cell))
        else:
            clicks += 1
            revealed |= cascade(grid, next(cell for cell in safe if cell in unit and cell not in revealed))
    return clicks


def measures(grid):
    lone, text = lone_numbers(grid), "".join(grid)
    return {
        "bbbv": len(openings(grid)) + len(lone),
        "openings": len(openings(grid)),
        "islands": len(patches(grid, lone)),
        "number_counts": [text.count(str(number)) for number in range(9)],
    }
