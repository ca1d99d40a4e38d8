"""Trying each reading of a grid. One that fits is the answer; two are a refusal that shows both."""

import re
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from minewright.engine.errors import UnreadableBoard, quoted
from minewright.engine.spec import MAX_SIDE
from minewright.engine.view import check_size
from minewright.formats.grids import board_legend, view_legend
from minewright.formats.grids.cutting import Cut, find_cuts
from minewright.formats.grids.facts import Facts, numbers_in, read_facts
from minewright.formats.grids.finding import Section, find_borders, find_sections, split_at_gaps
from minewright.formats.grids.grid import Ambiguous, Grid, codes
from minewright.formats.grids.labels import without_labels
from minewright.formats.grids.symbols import BLANK, DIGITS, SEPARATORS, Symbols, cells_of, without_markup
from minewright.formats.lines import Matrix

_EMPTY_FIELDS = re.compile(r" *[,;\t][ ,;\t]*")
_LONGEST_CELL = 32
_LONGEST_LINE = _LONGEST_CELL * MAX_SIDE
_MOST_SEPARATED = 20  # separating takes several readings, so more sections than this are counted as they stand


class Reading(NamedTuple):
    """`rows` are a plain view's, or a board's `grid`."""

    rows: list[str]
    facts: Facts
    cut: Cut

    @property
    def size(self) -> str:
        return f"{len(self.rows[0])}×{len(self.rows)}"


class Reader:
    """`field` is `board` or `view`."""

    def __init__(self, field: str, mine: str | None = None, covered: str | None = None) -> None:
        self._field, self._symbols = field, Symbols(mine, covered)

    def find(self, lines: list[str]) -> list[Callable[[], Reading]]:
        """A function that reads each grid in the lines, so that many can be counted without being read."""
        sections = find_sections(self._tidy(lines), self._symbols)
        if len(sections) > _MOST_SEPARATED:
            return [partial(self._read_alone, section) for section in sections]
        return [read for section in sections for read in self._separate(section)]

    def read_rows(self, rows: Matrix, facts: Facts) -> Reading:
        """A list that holds the rows and nothing else: each a string, or a list of cells."""
        if not _is_list(rows) or not all(map(_is_list, rows[: MAX_SIDE + 1])):
            raise self._refuse("must be text, or a list of rows: each a string, or a list of cells.")
        strings = [row.rstrip("\r\n") for row in rows[: MAX_SIDE + 1] if isinstance(row, str)]
        if 0 < len(strings) == len(rows) and all(len(row.splitlines()) == 1 for row in strings):
            return self._choose((cut, facts) for cut in find_cuts(self._tidy(strings), facts.width_for, False))
        check_size(max(map(len, rows[:MAX_SIDE]), default=0), len(rows), self._field)
        texts = [["" if cell is None else str(cell)[: _LONGEST_CELL + 1] for cell in row] for row in rows]
        spelled = {text: self._symbols.spell(without_markup(text)).strip() or BLANK for text in set().union(*texts)}
        return self._choose([(Cut([[spelled[text] for text in row] for row in texts], "fields"), facts)])

    def _tidy(self, lines: list[str]) -> list[str]:
        lines = [line.rstrip(SEPARATORS) if len(line) > _LONGEST_LINE else line for line in lines]
        if (longest := max(map(len, lines))) > _LONGEST_LINE:
            raise self._refuse(f"has a line of {longest:,} characters: a row can have 1 to {MAX_SIDE} cells.")
        return self._symbols.tidy(lines)

    def _read_alone(self, section: Section) -> Reading:
        read, *others = self._separate(section)
        if others:
            raise self._refuse("has several grids under one title: put a title above each.")
        return read()

    def _separate(self, section: Section) -> list[Callable[[], Reading]]:
        """Gaps part one grid from the next, unless a size says otherwise or the parts cannot stand alone."""
        parts = split_at_gaps(section, self._symbols)
        several: list[Callable[[], Reading]] = [partial(self._read, part) for part in parts]
        if len(parts) == 1:
            return several
        apart = []
        for read in several[:3]:
            with suppress(UnreadableBoard):
                apart.append(read())
        alike = len({sum(1 for line in part.lines if cells_of(line)) for part in parts}) == 1
        try:
            whole = self._read(section)
        except UnreadableBoard as refusal:
            if isinstance(refusal, Ambiguous) or not (len(apart) == len(several[:3]) or (apart and alike)):
                raise
            return several
        has_size = whole.facts.width_for(len(whole.rows)) is not None
        if has_size or any(set(row) == {BLANK} for row in whole.cut.rows) or len(apart) < len(several[:3]):
            return [lambda: whole]
        if len({len(part.rows) for part in apart}) == 1 and all(map(self._could_be_whole, apart)):
            return several
        if not all(self._could_be_whole(part) and self._is_a_game(part) for part in apart):
            return [lambda: whole]
        raise Ambiguous(
            f"This could be one {self._field} of {whole.size} with a gap in it, or {len(parts)} {self._field}s: "
            "remove the gap or add a size line such as 9x9, or else put a title above each.",
            self._field,
        )

    def _read(self, section: Section) -> Reading:
        borders, doubtful = find_borders(section.lines, self._symbols)
        widths = [len(cells_of(line)) for index, line in enumerate(section.lines) if index not in borders | doubtful]
        if not any(widths) and not any(section.lines):
            raise self._refuse("has no grid, only words: write a row of cells on each line.")
        if len(widths) - widths.count(0) > MAX_SIDE + 3:  # with a size line, and labels above and below
            check_size(max(widths), len(widths) - widths.count(0), self._field)
        ways = [borders | doubtful, borders] if doubtful else [borders]
        filled = [index for index, line in enumerate(section.lines) if line.strip()]
        if len(filled) > 2 and ways[0] == {filled[1]} and not cells_of(section.lines[filled[0]]):
            ways.append(set(filled[:2]))  # Markdown needs a heading row, which may be an empty one
        kept = ([line for index, line in enumerate(section.lines) if index not in way] for way in ways)
        return self._choose(option for lines in kept for option in self._options(section.notes, lines))

    def _options(self, notes: list[str], lines: list[str]) -> Iterator[tuple[Cut, Facts]]:
        """Each cut. A first line such as `3x3` or `2 2` can be a row or a size, and is tried as both."""
        first, line = next(((index, line) for index, line in enumerate(lines) if cells_of(line)), (0, ""))
        numbers, ways = numbers_in(line), [(read_facts(notes), lines)]
        if len(numbers) > 1 and all(numbers[:2]) and any(lines[first + 1 :]) and ways[0][0].size is None:
            headed = read_facts([*notes, line]), lines[first + 1 :]
            ways.insert(0 if self._field == "view" and "x" in line else 1, headed)
        # A spreadsheet's empty rows may be cells, or only the space under its title and at its end.
        last = max((index for index, line in enumerate(lines) if cells_of(line)), default=0)
        if any(_EMPTY_FIELDS.fullmatch(line) for line in [*lines[: first if notes else 0], *lines[last + 1 :]]):
            ways.append((read_facts(notes), lines[first if notes else 0 : last + 1]))
        # Beside a position's numbers, letters may be the names of covered cells.
        are_cells = set(DIGITS[1:]) if self._field == "view" else set()
        for facts, rows in ways:
            bare, columns = (rows, 0) if "a" in map(str.lower, self._symbols.named) else without_labels(rows, are_cells)
            cuts = find_cuts(bare, (Facts(width=columns) if columns else facts).width_for)
            cuts = [cut for cut in cuts if not columns or columns in map(len, cut.rows)]
            yield from ((cut, facts) for cut in cuts or find_cuts(rows, facts.width_for))

    def _choose(self, options: Iterable[tuple[Cut, Facts]]) -> Reading:
        fitting: list[tuple[Cut, Reading | Ambiguous]] = []
        refusal = None
        for cut, facts in options:
            try:
                fitting.append((cut, self._interpret(cut, facts)))
            except Ambiguous as doubt:
                fitting.append((cut, doubt.with_traceback(None)))
            except UnreadableBoard as fault:
                refusal = refusal or fault.with_traceback(None)
        # Empty cells that fit the numbers beside them are no accident, and nobody sends what cannot be played.
        has_blanks = any(cut.kind in ("fields", "spaces") for cut, _ in fitting)
        found = [each for cut, each in fitting if not (has_blanks and cut.kind in ("uneven", "trimmed"))]
        found = [each for each in found if isinstance(each, Ambiguous) or self._is_a_game(each)] or found
        readings = [each for each in found if isinstance(each, Reading)]
        if not found or len(readings) < len(found):
            raise next((each for each in found if isinstance(each, Ambiguous)), refusal or self._refuse("is empty."))
        for other in readings:
            if other.rows != readings[0].rows:
                raise Ambiguous(
                    f"The {self._field} could be read as {readings[0].size} or as {other.size}: "
                    f"{quoted('/'.join(readings[0].rows))} or {quoted('/'.join(other.rows))}. Add a size line such as "
                    f"{other.size.replace('×', 'x')}, or write a symbol in each empty cell.",
                    self._field,
                )
        return readings[0]

    def _interpret(self, cut: Cut, facts: Facts) -> Reading:
        grid = Grid(cut.rows, self._symbols, self._field)
        if cut.kind == "uneven" and BLANK in grid.used:
            raise grid.refuse(BLANK, ": fill it in.")
        is_view = self._field == "view"
        rows = view_legend.read_view(grid, cut.kind != "fields") if is_view else board_legend.read_board(grid).grid
        if cut.kind == "uneven" and not is_view and len(grid.used) == 1 and rows[0][0] == "*":
            raise self._refuse("has only mines, among spaces that do not line up: write . for each safe cell.")
        if cut.kind == "trimmed":
            raise Ambiguous(
                f"The {self._field}'s rows differ in length. If empty cells were trimmed from their ends, "
                "add a size line such as 9x9, or write them as 0.",
                self._field,
            )
        facts.check_size(grid.width, grid.height, self._field)
        if not is_view and facts.mines not in (None, mines := "".join(rows).count("*")):
            raise self._refuse(f"has {mines} mines, but its heading says {facts.mines} mines.")
        return Reading(rows, facts, cut)

    def _is_a_game(self, reading: Reading) -> bool:
        """A board needs a mine and a safe cell, and a position a covered cell and a revealed one."""
        cells = set("".join(reading.rows))
        return not cells.isdisjoint("*?F") and not cells.isdisjoint(DIGITS)

    def _could_be_whole(self, reading: Reading) -> bool:
        """A lone row is a stray one. A position's numbers need that many covered cells beside them."""
        if len(reading.rows) == 1 or self._field == "board":
            return len(reading.rows) > 1
        shown, hidden = codes(reading.rows), Grid(reading.rows, self._symbols, "view").with_mines(set("?FK"))
        return not ((shown <= ord("8")) & (shown > codes(hidden.grid))).any()

    def _refuse(self, fault: str) -> UnreadableBoard:
        return UnreadableBoard(f"The {self._field} {fault}", self._field)


def _is_list(value: object) -> bool:
    return isinstance(value, Sized) and isinstance(value, Iterable) and not isinstance(value, dict | set | frozenset)
