"""Which lines are rows, and which are notes, borders or empty. A line that could be a row is never skipped."""

import re
from collections.abc import Iterator
from itertools import groupby, islice, pairwise, takewhile
from typing import Literal

from msgspec import Struct

from minewright.engine.spec import MAX_SIDE
from minewright.formats.grids.cutting import is_framed
from minewright.formats.grids.facts import DATE, is_size_line, numbers_in
from minewright.formats.grids.labels import column_labels
from minewright.formats.grids.layout import Layout
from minewright.formats.grids.legend import Legend
from minewright.formats.grids.symbols import cells_of, tokens_of

_BORDER = re.compile(
    r"(?=.*[+=:])(?=.*[-=])(?=(?:[| \t]*+[-+=:]){2})[-+=:| \t]++[,;]*"  # a frame or a rule
    r"|\s*+\|?(?: ?--++ ?\|)++(?: ?--++)?\s*+(?<=[-|\s])"  # a Markdown table's rule
    r'|\s*+["~]{3,}+\w*+\s*+|\s*+\[/?(?i:code|pre)\]\s*+|\s*+</?(?:code|pre)>\s*+'  # a code fence
    r"|\s*+[][{}()]++[,;]?"  # a bracket
)
SHORT_RULE = re.compile(r"\s*+(?:\|(?: ?- ?\|){2,}+|-(?: ?\| ?-)++)\s*+")  # in Markdown, or else a row
_DASHES = re.compile(r"\s*+([-_])\1{2,}+[\s,;]*+")
_LETTERS = re.compile(r"[^\W\d_]{2,}")


class Line(Struct):
    """`text` is as it was written, and `cells` has one character for each cell. A `doubted` row has a word in it."""

    number: int
    text: str
    cells: str
    kind: Literal["row", "note", "border", "empty"] = "row"
    doubted: bool = False


def sort_lines(texts: list[str], legend: Legend) -> list[Line]:
    lines = [Line(number, *pair) for number, pair in enumerate(zip(texts, legend.symbols.tidy(texts), strict=True), 1)]
    for line in lines:
        if _is_border(line.cells, legend):
            line.kind = "border"
        elif _has_word(line.cells, legend) and len(column_labels(line.cells)) < 2:
            line.kind = "note"
    for run in filter(rows_of, list(runs_of(lines))):
        _sort_wordless(run, legend, is_alone=len(run) == len(lines))
    for rows in filter(None, [rows_of(run) for run in runs_of(lines)]):
        _keep_neighbours(lines, rows, legend)
    return lines


def runs_of(lines: list[Line]) -> Iterator[list[Line]]:
    """The lines between one note and the next."""
    return (list(run) for is_note, run in groupby(lines, lambda line: line.kind == "note") if not is_note)


def rows_of(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.kind == "row"]


def empty_between(lines: list[Line], one: Line, other: Line) -> int:
    first, last = sorted((one.number, other.number))
    return sum(line.kind == "empty" for line in lines[first : last - 1])


def notes_under(lines: list[Line], row: Line) -> list[Line]:
    """The notes between a row and the next empty line. Those that run on to another grid are its title instead."""
    end = next((at for at in range(row.number, len(lines)) if lines[at].kind in ("empty", "row")), len(lines))
    is_title = end < len(lines) and lines[end].kind == "row"
    return [] if is_title else [line for line in lines[row.number : end] if line.kind == "note"]


def _is_border(line: str, legend: Legend) -> bool:
    # One bar on each side of some dashes is a row in a frame.
    is_row = re.fullmatch(r"\s*\|-*\|\s*", line) or not legend.symbols.named.isdisjoint(set(line) & set("+=:"))
    return not is_row and _BORDER.fullmatch(line) is not None


def _has_word(line: str, legend: Legend) -> bool:
    words = (set(word) - legend.symbols.named for word in _LETTERS.findall(line))
    return any(len(word) > 1 and word - legend.known for word in words) or DATE.search(line) is not None


def _sure_rows(lines: list[Line]) -> list[str]:
    """The rows that cannot be sizes, labels or rules. They show how the grid is written."""
    rows = [line.cells for line in rows_of(lines) if cells_of(line.cells) and not _DASHES.fullmatch(line.cells)]
    rows = [row for index, row in enumerate(rows) if index > 1 or not SHORT_RULE.fullmatch(row)] or rows
    return [row for row in rows if not (numbers_in(row) or len(column_labels(row)) > 1)] or rows[-1:]


def _sort_wordless(run: list[Line], legend: Legend, is_alone: bool) -> None:
    """Figures, dashes and lines with no symbol are rows wherever they could be. `is_alone`: the run is all the text."""
    rows = _sure_rows(run)
    layout, is_above, has_size = Layout(rows, legend), True, False
    for before, line in pairwise([run[0], *run]):
        if line.kind == "border" and layout.could_be_damaged_dashes(line.cells):
            line.kind = "row"
        if line.kind != "row":
            continue
        if not cells_of(line.cells):
            is_row = layout.could_have_empty_cells(line.cells) if rows else is_alone
            line.kind = "row" if is_row and line.cells else "empty"
        elif _DASHES.fullmatch(line.cells):
            line.kind = "row" if (layout.could_be_dashes(line.cells) if rows else is_alone) else "border"
        elif is_above and before.kind == "empty" and is_framed(before.cells) and SHORT_RULE.fullmatch(line.cells):
            line.kind = "border"  # under a table's empty heading
        elif numbers := numbers_in(line.cells):
            # Lower down, a size starts the next grid. But where spaces are cells, a trimmed row can look like one.
            may_start_next = (has_size and not layout.takes_empty) or (before.kind == "empty" and "x" in line.cells)
            is_placed = is_above or (len(numbers) > 1 and may_start_next)
            if is_placed and not layout.could_be_figures(line.cells) and len(column_labels(line.cells)) < 2:
                line.kind, has_size = "note", has_size or len(numbers) > 1
        is_above = is_above and line.kind != "row" and not (has_size and layout.takes_empty)


def _keep_neighbours(lines: list[Line], rows: list[Line], legend: Legend) -> None:
    """A note as near as the rows are to each other must not be able to be one. Under them, it needs several words."""
    spacing = min((empty_between(lines, *pair) for pair in pairwise(rows)), default=0)
    for edge, beyond in ((rows[0], range(rows[0].number - 2, -1, -1)), (rows[-1], range(rows[-1].number, len(lines)))):
        others = (lines[at] for at in beyond if lines[at].kind in ("note", "row"))
        if (note := next(others, edge)).kind == "row" or empty_between(lines, edge, note) > spacing:
            continue
        layout = Layout([row.cells for row in rows[len(rows) > 1 and len(column_labels(rows[0].cells)) > 2 :]], legend)
        is_under = note.number == edge.number + 1 and notes_under(lines, edge)
        is_stray = is_under and sum(_has_word(token, legend) for token in tokens_of(note.cells)) < 2
        if not is_size_line(note.cells, len(rows)) and (is_stray or layout.could_be_words(note.cells)):
            note.kind, note.doubted = "row", True
            # The grid is refused now. With the rows beyond, the refusal can name its first bad cell.
            for other in takewhile(lambda line: line.kind == "note", islice(others, MAX_SIDE)):
                if not layout.could_be_words(other.cells):
                    break
                other.kind, other.doubted = "row", True
