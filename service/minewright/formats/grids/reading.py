"""Trying each reading of a grid. One that fits is the answer; two are a refusal that shows both."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from functools import partial
from typing import NamedTuple

from minewright.engine.errors import InvalidRequest, UnreadableBoard, quoted
from minewright.engine.spec import MAX_SIDE
from minewright.engine.view import check_size
from minewright.formats.grids.cutting import find_cuts, is_framed
from minewright.formats.grids.facts import Facts, numbers_in, read_facts
from minewright.formats.grids.kinds import SHORT_RULE, Line
from minewright.formats.grids.labels import column_labels, without_labels
from minewright.formats.grids.legend import Ambiguous, Cut, Grid, Legend
from minewright.formats.grids.sections import LONGEST_CELL, Section, bounded, find_sections
from minewright.formats.grids.symbols import BLANK, bare_cell, cells_of
from minewright.formats.lines import Matrix


class Reading(NamedTuple):
    """`rows` are in our own symbols. `skipped` has the lines that were read neither as rows nor as a size."""

    rows: list[str]
    facts: Facts
    skipped: list[str]

    @property
    def size(self) -> str:
        return f"{len(self.rows[0])}×{len(self.rows)}"


class _Option(NamedTuple):
    cut: Cut
    facts: Facts
    skipped: list[str]


def find_grids(lines: list[str], legend: Legend) -> list[Callable[[], Reading]]:
    """A function that reads each grid in the lines, so that many can be counted without being read."""
    return [partial(_read_section, section, legend) for section in find_sections(lines, legend)]


def read_rows(rows: Matrix, legend: Legend, facts: Facts) -> Reading:
    """A list that holds the rows and nothing else: each a string, or a list of cells."""
    if not _is_list(rows) or not all(map(_is_list, rows[: MAX_SIDE + 1])):
        raise legend.refuse("must be text, or a list of rows: each a string, or a list of cells.")
    strings = [row.rstrip("\r\n") for row in rows[: MAX_SIDE + 1] if isinstance(row, str)]
    if 0 < len(strings) == len(rows) and all(len(row.splitlines()) == 1 for row in strings):
        cuts = find_cuts(legend.symbols.tidy(bounded(strings, legend)), legend, facts, True, True)
        return _choose((_Option(cut, facts, []) for cut in cuts), legend)
    check_size(max(map(len, rows[:MAX_SIDE]), default=0), len(rows), legend.field)
    texts = [["" if cell is None else str(cell)[: LONGEST_CELL + 1] for cell in row] for row in rows]
    spelled = {text: legend.symbols.spell(bare_cell(text)) or BLANK for text in set().union(*texts)}
    return _choose([_Option(Cut([[spelled[text] for text in row] for row in texts]), facts, [])], legend)


def _is_list(value: object) -> bool:
    return isinstance(value, Sized) and isinstance(value, Iterable) and not isinstance(value, dict | set | frozenset)


def _read_section(section: Section, legend: Legend) -> Reading:
    if len(section.rows) > MAX_SIDE + 3:  # with a size line, and labels above and below
        check_size(len(cells_of(section.rows[1].cells)), len(section.rows), legend.field)
    try:
        return _choose(_options(section, legend), legend)
    except UnreadableBoard as refusal:
        if line := next((line for line in section.rows if line.doubted), None):
            cell = "".join(re.findall(rf" The \w+ has .*? \(line {line.number}\): .*?\.", f" {refusal.detail}"))
            raise UnreadableBoard(
                f"Line {line.number}, {quoted(line.text.strip())}, could be a row, but has a word in it. If it is a "
                f"note, put an empty line between it and the rows.{cell}",
                legend.field,
            ) from None
        raise


def _options(section: Section, legend: Legend) -> Iterator[_Option]:
    """A second line of single dashes between bars may be a row, or the rule under a Markdown table's heading."""
    first, *rest = section.rows
    is_second = rest and rest[0].number == first.number + 1 and not section.has_border
    if is_second and SHORT_RULE.fullmatch(rest[0].cells):
        others = "".join(line.cells for line in [first, *rest[1:]])
        if "-" in others or (legend.takes_empty(others) and len(column_labels(first.cells)) < 2):
            yield from _first_line_options(section, legend)
        section = Section(section.notes, [first, *rest[1:]], has_border=True)
    yield from _first_line_options(section, legend)


def _first_line_options(section: Section, legend: Legend) -> Iterator[_Option]:
    """The first line is tried as a row. It is also tried as a size, or as a gap, if it could be one."""
    notes, (first, *rest), has_border = section
    cut = partial(_cut_options, has_border=has_border, legend=legend)
    numbers, facts = numbers_in(first.cells), read_facts(note.cells for note in notes)[0]
    could_be_size = rest and len(numbers) > 1 and all(numbers[:2]) and not (is_framed(first.cells) or facts.size)
    remark = ""
    if could_be_size:
        remark = (
            f"Line {first.number} was taken for a row, as the rest make no {numbers[0]}×{numbers[1]} {legend.noun}."
        )
    for option in cut(notes, section.rows):
        yield option._replace(cut=option.cut._replace(remark=option.cut.remark or remark))
    if could_be_size:
        yield from cut([*notes, first], rest)
    if rest and not cells_of(first.cells):
        is_heading = "|" in first.cells and [line.number - first.number for line in rest[:2]] == [2, 3]  # Markdown's
        is_under_note = any(note.number == first.number - 1 for note in notes) and not is_framed(first.cells)
        if is_heading or (is_under_note and first.cells.strip(BLANK)):
            yield from cut(notes, rest)


def _cut_options(notes: list[Line], lines: list[Line], has_border: bool, legend: Legend) -> Iterator[_Option]:
    written = [line.cells for line in lines]
    ways = without_labels(written, legend)
    for rows, heads in ways:
        facts, used = read_facts([note.cells for note in notes], len(rows))
        width = len(column_labels(heads[0]) if heads else (legend.shape.mask or [""])[0])
        cuts = find_cuts(rows, legend, Facts(width=width) if width else facts, False, has_border)
        # Labels are a complete run, with one for each column. Otherwise their line is a row.
        if not (kept := [cut for cut in cuts if not heads or width in map(len, cut.rows)]) and heads:
            ways += [(written, [])] * (len(ways) == 1)
        left_out = [note for note in notes if note.cells not in used] + [line for line in lines if line.cells in heads]
        skipped = [line.text.strip() for line in sorted(left_out, key=lambda line: line.number)]
        numbers = [line.number for line in lines if line.cells not in heads]
        for cut in kept:
            margin = _empty_above(rows) - _empty_above(cut.rows)
            placed = cut._replace(lines=numbers[margin:] if len(numbers) - margin >= len(cut.rows) else ())
            yield from (_Option(each, facts, skipped) for each in _wrapped(placed, facts))


def _empty_above(rows: Sequence[Sequence[str]]) -> int:
    return next((index for index, row in enumerate(rows) if cells_of("".join(row))), 0)


def _wrapped(cut: Cut, facts: Facts) -> list[Cut]:
    """Under a size, all the rows may stand on one line."""
    sides = facts.size or (facts.width or 1, facts.height or 1)
    if len(cut.rows) != 1 or 1 in sides or sides[0] * sides[1] != len(cells := cut.rows[0]):
        return [cut]
    widths = sides if facts.size else sides[:1]
    ways = ([cells[at : at + side] for at in range(0, len(cells), side)] for side in widths)
    return [cut._replace(rows=rows, lines=[*cut.lines[:1]] * len(rows)) for rows in ways]


def _choose(options: Iterable[_Option], legend: Legend) -> Reading:
    readings: list[Reading] = []
    refusals: list[UnreadableBoard | InvalidRequest] = []
    for cut, facts, skipped in options:
        try:
            grid = Grid(cut, legend)
            facts.check_size(grid.width, grid.height, legend.field)
            rows = legend.read(grid)
            if facts.mines is not None:
                legend.check_total(rows, facts.mines)
            readings.append(Reading(rows, facts, skipped))
        except (UnreadableBoard, InvalidRequest) as refusal:
            refusals.append(type(refusal)(f"{refusal.detail} {cut.remark}".rstrip(), refusal.field))
    if doubt := next((refusal for refusal in refusals if isinstance(refusal, Ambiguous)), None):
        raise doubt
    if not readings:
        raise refusals[0] if refusals else legend.refuse("is empty.")
    # Nobody sends what cannot be played, such as a board of nothing but mines.
    first, *others = [each for each in readings if _can_be_played(each.rows, legend)] or readings
    for other in others:
        if other.rows != first.rows:
            raise _two_readings(first, other, legend)
    return first


def _two_readings(one: Reading, other: Reading, legend: Legend) -> Ambiguous:
    sizes = [f"columns: {len(each.rows[0])}, rows: {len(each.rows)}" for each in (one, other)]
    if sorted(one.size.split("×")) != sorted(other.size.split("×")):
        advice = f"Add a size line such as {other.size.replace('×', 'x')}, or write"
    else:  # people write a size in either order
        advice = "Write" if sizes[0] == sizes[1] else f"Add a size line such as '{sizes[0]}', or write"
    return Ambiguous(
        f"The {legend.noun} could be read as {one.size} or as {other.size}: {quoted('/'.join(one.rows))} or "
        f"{quoted('/'.join(other.rows))}. {advice} a symbol in each empty cell.",
        legend.field,
    )


def _can_be_played(rows: list[str], legend: Legend) -> bool:
    cells = set("".join(rows))
    return not cells.isdisjoint("*?F") and not cells.isdisjoint(legend.numbers)
