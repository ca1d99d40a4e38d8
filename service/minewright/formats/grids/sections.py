"""Where one grid ends and the next begins, and which notes go with each."""

from itertools import pairwise
from typing import NamedTuple

from minewright.engine.errors import quoted
from minewright.engine.spec import MAX_SIDE
from minewright.formats.grids.cutting import delimiter_of, is_framed
from minewright.formats.grids.facts import numbers_in, read_facts
from minewright.formats.grids.kinds import Line, empty_between, notes_under, rows_of, runs_of, sort_lines
from minewright.formats.grids.labels import column_labels
from minewright.formats.grids.legend import Ambiguous, Legend
from minewright.formats.grids.symbols import SEPARATORS, cells_of

LONGEST_CELL = 32
_LONGEST_LINE = LONGEST_CELL * MAX_SIDE


class Section(NamedTuple):
    notes: list[Line]
    rows: list[Line]
    has_border: bool


def find_sections(texts: list[str], legend: Legend) -> list[Section]:
    """Notes go with the grid below them, unless they are right under a grid or come last."""
    lines, sections, taken = sort_lines(bounded(texts, legend), legend), list[Section](), 0
    for run in filter(rows_of, list(runs_of(lines))):
        notes = [line for line in lines[taken : run[0].number] if line.kind == "note"]
        has_border = any(line.kind == "border" and "-" in line.cells.replace("=", "-") for line in run)
        parts = _split(lines, rows_of(run), notes, legend)
        sections += [Section([] if index else notes, part, has_border) for index, part in enumerate(parts)]
        under = notes_under(lines, parts[-1][-1])
        sections[-1].notes.extend(under)
        taken = [*parts[-1], *under][-1].number
    for last in sections[-1:]:
        last.notes.extend(line for line in lines[taken:] if line.kind == "note")
    return sections


def bounded(lines: list[str], legend: Legend) -> list[str]:
    lines = [line.rstrip(SEPARATORS) if len(line) > _LONGEST_LINE else line for line in lines]
    if (longest := max(map(len, lines), default=0)) > _LONGEST_LINE:
        raise legend.refuse(f"has a line of {longest:,} characters: a row can have 1 to {MAX_SIDE} cells.")
    return lines


def _split(lines: list[Line], rows: list[Line], notes: list[Line], legend: Legend) -> list[list[Line]]:
    """The widest gaps part one grid from the next, unless every row has one or a size line covers them all."""
    gaps = {b.number: (empty_between(lines, a, b), b.number - a.number - 1) for a, b in pairwise(rows)}
    for edge, below in ((rows[0], rows[1]), (rows[-1], rows[-1])) if gaps else ():
        empty, any_kind = gaps.get(below.number, (0, 0))
        if any_kind and (not empty or column_labels(edge.cells)[1:] or numbers_in(edge.cells)[1:]):
            del gaps[below.number]  # it only sets off a table's heading, or a size
    facts = read_facts(note.cells for note in notes)[0]
    heights = {facts.height, *(facts.size or ())}
    if _fits_turned(lines, rows, facts.size, legend):
        fault = "has an empty line, which may be a row: remove it, or write a symbol in each empty cell."
        raise Ambiguous(f"The {legend.noun} {fault}", legend.field)
    if any(empty for empty, _ in gaps.values()) and _looks_trimmed([row.cells for row in rows], legend):
        if rows[-1].number + 1 - rows[0].number in heights:
            return [lines[rows[0].number - 1 : rows[-1].number]]
        fault = "has an empty line, which may be a row whose spaces were trimmed: add a size line such as 9x9."
        raise Ambiguous(f"The {legend.noun} {fault}", legend.field)
    own_size = numbers_in(rows[0].cells)  # a size line that looks like a row
    is_covered = len(rows) in heights or (len(own_size) > 1 and "x" in rows[0].cells and len(rows) - 1 in own_size[:2])
    if len(set(gaps.values())) < 2 or is_covered:
        return [rows]
    widest = max(gaps.values())
    cuts = [number for number, gap in gaps.items() if gap == widest or gap[0] == widest[0] > 0]
    edges = pairwise([rows[0].number, *cuts, rows[-1].number + 1])
    parts = [rows_of(lines[first - 1 : after - 1]) for first, after in edges]
    sizes = {(len(part), len(cells_of(part[-1].cells))) for part in parts}
    if stray := next((part[0] for part in parts if len(part) == 1), None):
        fault = "could be a row, but stands apart: remove the gap beside it. If it is a note, remove it or add a word."
        raise Ambiguous(f"Line {stray.number}, {quoted(stray.text.strip())}, {fault}", legend.field)
    if len({width for _, width in sizes}) < len(sizes):
        raise Ambiguous(
            f"This could be one {legend.noun} with a gap above line {cuts[0]}, or {len(parts)} {legend.noun}s: remove "
            "the gap or add a size line such as 9x9, or else put a title above each.",
            legend.field,
        )
    return parts


def _fits_turned(lines: list[Line], rows: list[Line], size: tuple[int, int] | None, legend: Legend) -> bool:
    """Whether the size fits the rows one way round, and the other way with empty lines in and around them as rows."""
    if not size and "x" in rows[0].cells and len(own := numbers_in(rows[0].cells)) > 1:
        rows, size = rows[1:], (own[0], own[1])
    cells = "".join(row.cells for row in rows)
    if not size or " " not in cells or not legend.takes_empty(cells):
        return False
    has_gap = any(empty_between(lines, a, b) for a, b in pairwise(rows))
    return has_gap and len(rows) == min(size) and rows[-1].number + 1 - rows[0].number < max(size)


def _looks_trimmed(rows: list[str], legend: Legend) -> bool:
    """Whether spaces are cells, and none is left at a row's end."""
    if not legend.takes_empty("".join(rows)) or delimiter_of(rows) or any(r[-1] == " " or is_framed(r) for r in rows):
        return False
    return len(set(cells_of("".join(rows)))) == 1 or len({(len(row), row.count(" ")) for row in rows}) > 1
