"""Each way to cut a grid's lines into cells. One delimiter holds for the whole grid."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import gcd
from typing import TypeAlias

from minewright.engine.spec import MAX_SIDE
from minewright.formats.grids.facts import Facts
from minewright.formats.grids.legend import Cut, Legend
from minewright.formats.grids.symbols import BLANK, DELIMITERS, MINUS_ONE, SEPARATORS, cells_of, tokens_of

Table: TypeAlias = Sequence[Sequence[str]]

_WIDEST_PITCH = 4
_ALIGNED = re.compile("(?:  .)++")
_UNEVEN = "Spaces count as cells here. If some were trimmed from the rows' ends, add a size line such as 9x9."


def delimiter_of(lines: list[str]) -> str | None:
    """The mark between cells. One that stands only at the ends of longer rows is a margin."""
    inner = "".join(line.strip(SEPARATORS) for line in lines)
    has_lone_cell = min(filter(None, map(len, map(cells_of, lines))), default=1) == 1
    marks = [mark for mark in DELIMITERS if mark in inner] or [
        m for m in DELIMITERS if has_lone_cell and m in "".join(lines)
    ]
    return marks[0] if marks else None


def fields_of(line: str, mark: str) -> list[str]:
    fields = next(csv.reader([line or BLANK], delimiter=mark, skipinitialspace=True))
    return [field.strip(SEPARATORS) or BLANK for field in fields]


def is_framed(line: str) -> bool:
    return (line := line.strip().rstrip(",;"))[:1] + line[1:][-1:] in ("||", "[]")


def find_cuts(lines: list[str], legend: Legend, facts: Facts, exact: bool, has_border: bool) -> Iterator[Cut]:
    """The likeliest comes first. Lines that are `exact` have no margins."""
    bare = [line.strip().rstrip(",;") for line in lines]
    if all(map(is_framed, lines)):
        yield from _cut([line[1:-1] or BLANK for line in bare], legend, facts, exact=True)
        # Bars with no border, and not padded at the frame, may as well lie between cells whose outer ones are empty.
        if has_border or bare[0][0] == "[" or any(line.startswith("| ") for line in lines):
            return
        if legend.takes_empty("".join(lines)) and legend.has_fixed_edges:
            yield from _cut_fields(lines, "|", legend, facts, exact=True)
    else:
        yield from _cut(lines, legend, facts, exact)


def _cut(lines: list[str], legend: Legend, facts: Facts, exact: bool) -> Iterator[Cut]:
    if mark := delimiter_of(lines):
        return _cut_fields(lines, mark, legend, facts, exact)
    lines = [line.replace('"', "").strip(DELIMITERS) for line in lines]
    widened = [line.replace(MINUS_ONE, BLANK + MINUS_ONE) for line in lines]  # in columns, -1 took two places
    if len(set(map(len, widened))) == 1 < len(set(map(len, lines))) or all(map(_ALIGNED.fullmatch, widened)):
        lines = widened
    if not legend.takes_empty("".join(lines)):
        return iter([_cut_tokens(lines, legend)])
    ways = [lines, *(_without_half_cells(lines, shift, legend) for shift in (1, 2) if legend.is_hex)]
    if not legend.has_fixed_edges:
        return _cut_outline(ways)
    return (cut for way in ways if way for cut in _cut_spaces(way, legend, facts, exact))


def _cut_fields(lines: list[str], mark: str, legend: Legend, facts: Facts, exact: bool) -> Iterator[Cut]:
    table = [fields_of(line, mark) for line in lines]
    inner, whole = _without_margins(table), Cut(_with_fields(table, facts))
    empty = [col for col in range(len(table[0])) if all(row[col : col + 1] == [BLANK] for row in table)]
    is_full = all(BLANK not in row for row in inner)
    left = min(_columns(table), default=0)
    margins = left, len(table[0]) - left - len(inner[0])
    trimmed = Cut(inner, f"Col {empty[0]} is empty." if empty else "", margins=margins)
    if not legend.has_fixed_edges or not legend.takes_empty("".join(lines)):
        yield whole if exact and legend.has_fixed_edges and not is_full else trimmed
        return
    yield Cut(whole.rows, f"Col {empty[0]} is empty." if empty else "")
    if is_full and not exact:
        yield trimmed
    elif not exact:  # spreadsheets and programs add a delimiter to each row, and empty rows at the end
        height = max((index + 1 for index, row in enumerate(table) if set(row) != {BLANK}), default=0)
        yield Cut(_with_fields(table[:height], facts))
        if len(table[0]) - 1 in empty:
            yield Cut([row[:-1] for row in table])


def _cut_tokens(lines: list[str], legend: Legend) -> Cut:
    """Spaces are only spacing. But an indent may shift hexagons, and a wide gap may be a column that was emptied."""
    indents = [len(line) - len(line.lstrip()) for line in lines]
    even, odd = set(indents[::2]), set(indents[1::2])
    alternate = len(even) == len(odd) == 1 and even != odd
    if legend.is_hex and len(even | odd) > 1 and not (alternate and indents[1] > indents[0]):
        raise legend.refuse("has an indent that does not fit: of hexagons, rows 1, 3, 5 and so on lie to the right.")
    if not legend.is_hex and alternate and len(lines) > 2 and len({len(cells_of(line)) for line in lines}) == 1:
        raise legend.refuse("has an indent on every other row, as hexagons do: give their tiling, or remove it.")
    rows = [line.strip() for line in lines]
    if 2 * sum(BLANK in row for row in rows) < len(rows):
        return Cut(rows)
    columns = _columns(rows)
    steps = [right - left for left, right in pairwise(columns)]
    if (
        len(set(steps)) > 1
        and min(steps) == gcd(*steps) > 1
        and all(len(tokens_of(row)) == len(columns) for row in rows)
    ):
        return Cut([row[:: min(steps)] for row in rows])
    return Cut(list(map(tokens_of, rows)))


def _cut_spaces(lines: list[str], legend: Legend, facts: Facts, exact: bool) -> Iterator[Cut]:
    """Spaces may be cells. They may only be spacing if every row has its symbols in the same places."""
    columns, length = _columns(lines), max(map(len, lines))
    is_even = _is_even(lines)
    if is_even and not (exact and any(line != line.strip() for line in lines)):
        yield _cut_tokens(lines, legend)
    is_ragged, has_spaces = len(set(map(len, lines))) > 1, any(BLANK in line for line in lines)
    if not (has_spaces or is_ragged or not columns):
        return
    first, last = min(columns, default=0), max(columns, default=0)
    is_trimmed = not exact and (is_ragged or not any(line.endswith(BLANK) for line in lines))
    remark = _UNEVEN if is_ragged and has_spaces and facts.width_for(len(lines)) is None else ""
    for pitch in _pitches(columns or [0], length):
        rows = [line[first % pitch :: pitch] for line in lines]
        width = facts.width_for(len(lines), longest=last // pitch + 1)
        yield Cut(
            _with_width(rows, width) if is_trimmed and (is_ragged or BLANK in "".join(rows)) else rows,
            remark,
            is_spaced=True,
        )
        if first >= pitch and not exact:  # the spaces before the first column may be an indent
            yield Cut([line[first::pitch] for line in lines], remark, is_spaced=True)


def _cut_outline(ways: list[list[str]]) -> Iterator[Cut]:
    """Spaces are holes, but those round the outline or in every other column are spacing."""
    pitches = [gcd(*(right - left for left, right in pairwise(_columns(lines)))) or _WIDEST_PITCH for lines in ways]
    for shift, (lines, pitch) in enumerate(zip(ways, pitches, strict=True)):
        if pitch == max(pitches) and (not shift or pitch == 2 * shift or _is_even(lines)):
            start, length = min(_columns(lines), default=0), max(map(len, lines))
            yield Cut(_without_margins([line.ljust(length)[start::pitch] for line in lines]))


def _without_half_cells(lines: list[str], shift: int, legend: Legend) -> list[str]:
    """Drawn hexagons with their odd rows moved back into line. Nothing, if they have no room to move."""
    if not legend.has_fixed_edges:
        return [line if index % 2 else BLANK * shift + line for index, line in enumerate(lines)]
    has_room = len(lines) > 1 and not any(line[:shift].strip() for line in lines[1::2])
    return [line[shift * (index % 2) :] for index, line in enumerate(lines)] if has_room else []


def _is_even(lines: list[str]) -> bool:
    """Whether every row has its symbols in the same places."""
    return {len(cells_of(line)) for line in lines} == {len(_columns(lines))} != {0}


def _columns(rows: Table) -> list[int]:
    """Where any row has a symbol."""
    return sorted({col for row in rows for col, cell in enumerate(row) if cell != BLANK})


def _pitches(columns: list[int], length: int) -> list[int]:
    """The distances from one cell to the next that would put symbols in just these columns."""
    if len(columns) == 1:  # that shows no pitch, so the usual layouts are tried: `  a  b`, `a b`, `ab` and ` a `
        usual = [pitch for pitch in (3, 2, 1) if (length - 1 - columns[0]) % pitch == 0]
        return usual + [length] * (length == 3 and columns == [1])
    step = gcd(*(right - left for left, right in pairwise(columns)))
    return [pitch for pitch in range(_WIDEST_PITCH, 0, -1) if step % pitch == 0]


def _without_margins(rows: Table) -> Table:
    filled, columns = [index for index, row in enumerate(rows) if set(row) - {BLANK}], _columns(rows)
    return [row[columns[0] : columns[-1] + 1] for row in rows[filled[0] : filled[-1] + 1]] if filled else rows


def _with_width(rows: Table, width: int | None) -> Table:
    """A known width says how many empty cells end the rows."""
    if width is None or width > MAX_SIDE or any(set(row[width:]) - {BLANK} for row in rows):
        return rows
    return [[*row[:width], *BLANK * (width - len(row))] for row in rows]


def _with_fields(table: Table, facts: Facts) -> Table:
    """As above, but some row must have every field."""
    width = facts.width_for(len(table))
    return _with_width(table, width) if width and any(len(row) >= width for row in table) else table
