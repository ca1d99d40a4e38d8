"""Each way to cut a grid's lines into cells: with spaces and empty fields as spacing, and with them as cells."""

import csv
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import gcd
from typing import Literal, NamedTuple

from minewright.engine.spec import MAX_SIDE
from minewright.formats.grids.symbols import BLANK, DELIMITERS, SEPARATORS, cells_of, has_safe_symbol, tokens_of

_WIDEST_PITCH = 4


class Cut(NamedTuple):
    """Rows of cells, with BLANK for an empty one. The `kind` says what spaces and empty fields were taken for:

    `plain`: spacing. `uneven`: spacing, though they lie as if they were cells. `fields` and `spaces`: cells.
    `trimmed`: cells, in rows of different lengths.
    """

    rows: Sequence[Sequence[str]]
    kind: Literal["plain", "uneven", "fields", "spaces", "trimmed"]


def find_cuts(lines: list[str], width_for: Callable[[int], int | None], margins: bool = True) -> list[Cut]:
    """The likeliest comes first. `width_for` gives a stated width. Without `margins`, every empty cell is meant."""
    if all(line.count("|") > 1 and line.strip()[0] == line.strip()[-1] == "|" for line in filter(str.strip, lines)):
        # In `  | * |  ` the bars lie between cells, of which the outer ones are empty.
        loose = all(line[0] == line[-1] == BLANK for line in filter(str.strip, lines))
        if not loose or has_safe_symbol("".join(lines)):
            lines, margins = [line.strip() and (line.strip()[1:-1] or BLANK) for line in lines], False
    mark = _delimiter(lines)
    plain, *others = _cut_fields(lines, mark, margins) if mark else _cut_spaces(lines, margins)
    if not (mark or margins) and all(len(line) > 2 and line[0] == line[-1] == BLANK for line in lines if line):
        others += list(_cut_spaces([line[1:-1] for line in lines], margins))[1:]  # a frame with room inside it
    others = [_with_width(cut, width_for(len(cut.rows))) for cut in others if any(BLANK in row for row in cut.rows)]
    if others and not margins and (mark or not all(line[0] == line[-1] == BLANK for line in lines if line)):
        plain = Cut(plain.rows, "uneven")
    is_likely = plain.kind == "plain" or has_safe_symbol("".join(lines)) > bool(mark)
    return [plain, *others] if is_likely else [*others, plain]


def _delimiter(lines: list[str]) -> str | None:
    """The mark between cells. One that stands only at the rows' ends is a margin, and bars may part groups."""
    inner, whole = "".join(line.strip(SEPARATORS) for line in lines), "".join(lines)
    marks = [mark for mark in DELIMITERS if mark in inner]
    if not marks and any(len(cells_of(line)) <= 1 for line in lines if cells_of(line) or not cells_of(whole)):
        marks = [mark for mark in DELIMITERS if mark in whole]
    if marks[:1] == ["|"] and any(len(cells_of(field)) > 1 for line in lines for field in line.split("|")):
        del marks[0]
    return marks[0] if marks else None


def _cut_fields(lines: list[str], mark: str, margins: bool) -> Iterator[Cut]:
    lines = [line for line in lines if mark in line or line.strip()]
    table = [next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for line in lines]
    table = [[field.strip(SEPARATORS) or BLANK for field in row] for row in table]
    filled = [index for index, row in enumerate(table) if set(row) != {BLANK}]
    columns = [[col for col, field in enumerate(table[index]) if field != BLANK] for index in filled]
    left = min((each[0] for each in columns), default=0)
    rows = [table[index][left : each[-1] + 1] for index, each in zip(filled, columns, strict=True)]
    is_even = len(set(map(len, rows))) == 1 and filled[-1] - filled[0] < len(rows)
    yield Cut(rows, "plain" if is_even and not any(BLANK in row for row in rows) else "uneven")
    yield _padded(table, "fields")
    if margins and all(line.rstrip(BLANK).endswith(mark) for line in lines):
        yield _padded([row[:-1] for row in table], "fields")


def _cut_spaces(lines: list[str], margins: bool) -> Iterator[Cut]:
    filled = [line.replace('"', "") for line in lines if cells_of(line)]
    tokens = [tokens_of(line) for line in filled]
    # Where most cells stand apart, or all are digits, `10` is one bad cell and not two good ones.
    singles, count = sum(len(token) == 1 for row in tokens for token in row), sum(map(len, tokens))
    apart = count > len(tokens) and (2 * singles > count or cells_of("".join(filled)).isdigit())
    spacings = {tuple(index for index, symbol in enumerate(line.rstrip()) if symbol == BLANK) for line in filled}
    has_empty_row = any(len(line) == len(filled[0]) and not line.strip() for line in lines if filled)
    is_even = len(spacings) == 1 and not has_empty_row
    yield Cut(tokens if apart else list(map(cells_of, filled)), "plain" if is_even else "uneven")
    if any(mark in line for line in lines for mark in SEPARATORS[1:]):
        return
    lengths = set(map(len, filled)) or {len(line) for line in lines if line}
    inner = [index for index, line in enumerate(lines) if line.strip() or len(line) in lengths]
    rows = lines[inner[0] : inner[-1] + 1] if inner else []
    if len(set(map(len, rows))) > 1:
        if "" in rows and any(row.endswith(BLANK) for row in rows):
            return  # nothing was trimmed, so the empty line is not a row
        rows = [row.rstrip() for row in rows]
    length = max(map(len, rows), default=0)
    text = "".join(row.ljust(length) for row in rows)
    columns = [column for column in range(length) if text[column::length].strip()] or [0]
    for pitch in _pitches(columns, length):
        starts = {columns[0] % pitch, columns[0]} if margins else {columns[0] % pitch}
        for start in sorted(starts):
            cut = _padded([row.ljust(length)[start::pitch] for row in rows], "spaces")
            yield cut if len(set(map(len, rows))) == 1 else Cut(cut.rows, "trimmed")


def _pitches(columns: list[int], length: int) -> list[int]:
    """The distances from one cell to the next that would put symbols in just these columns."""
    if len(columns) == 1:  # that shows no pitch, so the usual layouts are tried: `  a  b`, `a b` and `ab`
        return [pitch for pitch, at in ((3, 2), (2, 0), (1, 0)) if columns[0] % pitch == (length - 1) % pitch == at]
    step = gcd(*(right - left for left, right in pairwise(columns)))
    return [pitch for pitch in range(_WIDEST_PITCH, 0, -1) if step % pitch == 0]


def _padded(rows: Sequence[Sequence[str]], kind: Literal["fields", "spaces"]) -> Cut:
    width = max(map(len, rows), default=0)
    if all(len(row) == width for row in rows):
        return Cut(rows, kind)
    return Cut([[*row, *BLANK * (width - len(row))] for row in rows], "trimmed")


def _with_width(cut: Cut, width: int | None) -> Cut:
    """A stated width says how many empty cells end the rows."""
    if width is None or width > MAX_SIDE or cut.kind == "spaces" or any(set(row[width:]) - {BLANK} for row in cut.rows):
        return cut
    if cut.kind == "fields":
        return Cut([row[:width] for row in cut.rows], "fields")
    return Cut([[*row[:width], *BLANK * (width - len(row))] for row in cut.rows], "spaces")
