"""Metasweeper's `.board`: `key: value` lines, then a `[real]` grid, a `[view]` grid or both."""

from itertools import takewhile

from minewright.engine.errors import UnreadableBoard
from minewright.formats.grids.facts import Facts, read_facts

# A lost game shows its mines, which count as flags, the one that exploded, and its wrong flags, which cover safe cells.
_AFTER_THE_END = str.maketrans("X@💥💣#❌⬜", "FFKF???")


def recognises(lines: list[str]) -> bool:
    return any(line.strip() in ("[real]", "[view]") for line in lines)


def real_grids(lines: list[str]) -> list[tuple[list[str], Facts]]:
    if grids := _grids(lines, "[real]"):
        return grids
    raise UnreadableBoard("This .board file has a [view] but no [real] grid, so it is a position, for hints.", "board")


def view_grids(lines: list[str]) -> list[tuple[list[str], Facts]]:
    if grids := _grids(lines, "[view]"):
        return [([row.translate(_AFTER_THE_END) for row in rows], facts) for rows, facts in grids]
    raise UnreadableBoard("This .board file has a [real] grid but no [view], so it holds no position.", "view")


def _grids(lines: list[str], heading: str) -> list[tuple[list[str], Facts]]:
    lines = [line for line in map(str.strip, lines) if line]
    grids = []
    notes: list[str] = []
    for index, line in enumerate(lines):
        if line == heading:
            following = (lines[later] for later in range(index + 1, len(lines)))
            grids.append((list(takewhile(_is_row, following)), read_facts(notes)[0]))
            notes = []
        elif ":" in line:
            notes.append(line)
    return grids


def _is_row(line: str) -> bool:
    return ":" not in line and not line.startswith(("[", "# "))
