"""Telling a grid's rows from its notes and borders. A line that is shaped like a row is never skipped."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import chain, groupby, pairwise
from string import ascii_lowercase
from typing import NamedTuple

from minewright.formats.grids.facts import Facts, numbers_in, read_facts
from minewright.formats.grids.labels import column_labels
from minewright.formats.grids.symbols import COVERED, SEPARATORS, Symbols, cells_of, has_safe_symbol, tokens_of

_BORDER = re.compile(r"(?=.*[+=:])(?=.*[-=])[-+=:| \t]++[,;]*")
_LINE = re.compile(r"\s*+(?:([-_#*])\1++|\|(?: ?-++ ?\|)++)[\s,;]*+")
_DATE = r"(?:19|20)[0-9]{2}(?:[-/][0-9]{2}){2}|(?:[0-9]{1,2}[./]){2}(?:19|20)[0-9]{2}"
# A date, a time, a code fence or a bracket.
_NOTE = re.compile(rf'(?:{_DATE})(?:[ T].*)?|[0-9]{{1,2}}(?::[0-9]{{2}}){{1,2}}|["~]{{3,}}|[\[\]{{}}()]+')
_DECORATED = re.compile(r"([*#_-]{1,9}|\.{3}) ?[^\W\d_]{3}(?:.{0,80}[\w!?:)])?(?:\.{3})? ?\1")  # `**Expert**`
_WORD = re.compile(r"#?[^\W\d_](?:/?[^\W\d_])++[!?]?")
_PADDED = re.compile(r'("[^"]*"|[^,;\t]+)[,;\t]+')  # a spreadsheet's row with only its first cell filled
_NUMBERING = re.compile(r"#[0-9]+|[0-9]+\.|[1-8](?:-[1-8])+")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_CAPITALISED = re.compile(r"[A-Z][a-z]")
# What spreadsheets and programs write in a cell that has no value.
_NO_WORD = re.compile(r"#[A-Z/0]{3,6}[!?]|#N/A|\b(?i:n/?a|nan|null|none)\b(?! [^\W\d]{2})")


class Section(NamedTuple):
    """A run of rows with the borders and empty lines among them, and the notes that go with it."""

    notes: list[str]
    lines: list[str]


def find_sections(lines: list[str], symbols: Symbols) -> list[Section]:
    """`lines` are tidy. A note between two rows starts a new grid."""
    found = _find_notes(lines, symbols)
    sections: list[Section] = []
    notes: list[str] = []
    for is_note, indexes in groupby(range(len(lines)), found.__contains__):
        run = [lines[index] for index in indexes]
        if is_note:
            notes += run
        elif any(cells_of(line).strip("-_") and not _is_border(line, symbols) for line in run):
            sections.append(Section(notes, run))
            notes = []
        elif sections and cells_of(sections[-1].lines[-1]):
            # A note with rows right above it, and a gap below, is about those rows.
            sections[-1] = Section(sections[-1].notes + notes, [*sections[-1].lines, ""])
            notes = []
    sections = sections or [Section([], [line for index, line in enumerate(lines) if index not in found])]
    sections[-1].notes.extend(notes)
    return sections


def find_borders(lines: list[str], symbols: Symbols) -> tuple[set[int], set[int]]:
    """The lines that are certainly borders, and the lines of dashes that could as well be rows."""
    borders = {index for index, line in enumerate(lines) if _is_border(line, symbols)}
    drawn = {index: cells_of(line) for index, line in enumerate(lines) if _LINE.fullmatch(line)}
    rows = [line for index, line in enumerate(lines) if index not in borders and index not in drawn and cells_of(line)]
    used, width = "".join([*rows, *symbols.named]), max(map(len, map(cells_of, rows)), default=0)
    doubtful = set()
    for index, cells in drawn.items() if rows else ():
        # A line of one symbol is a border if it is too long for a row, or else has a symbol that the rows do not use.
        could_be_row = _is_shaped_like(lines[index], rows[0]) or _is_shaped_like(lines[index], rows[-1])
        is_foreign = cells[0] not in used and (cells[0] != "*" or not set(used).isdisjoint(COVERED))
        is_packed_apart = len(tokens_of(rows[0])) > 1 and has_safe_symbol(used)
        if len(cells) > width + 1 and (cells[0] in used or cells[0] != "*"):
            borders.add(index)
        elif could_be_row and is_foreign and cells[0] in "-_":
            doubtful.add(index)
        elif not could_be_row and len(cells) > 2 and (is_foreign or is_packed_apart):
            borders.add(index)
    return borders, doubtful


def split_at_gaps(section: Section, symbols: Symbols) -> list[Section]:
    """The section cut at its widest gaps. Rows that are evenly spaced stay together."""
    lines, borders = section.lines, set.union(*find_borders(section.lines, symbols))
    rows = [index for index, line in enumerate(lines) if index not in borders and cells_of(line)]
    gaps = [(lines[above:below].count(""), below - above) for above, below in pairwise(rows)]
    if len(set(gaps)) < 2:
        return [section]
    widest, narrowest = max(gaps), min(gaps)
    cuts = [
        lines.index("", above, below) if gap[0] else above + 1
        for (above, below), gap in zip(pairwise(rows), gaps, strict=True)
        if (gap[0] == widest[0] if widest[0] > narrowest[0] else gap == widest)
    ]
    return [Section([] if start else section.notes, lines[start:end]) for start, end in pairwise([0, *cuts, None])]


def _is_border(line: str, symbols: Symbols) -> bool:
    return _BORDER.fullmatch(line) is not None and symbols.named.isdisjoint(set(line) & set("+=:"))


def _delimiter(row: str) -> str | None:
    """A mark that is more than a margin: it lies between the row's symbols, or outnumbers them."""
    return next((m for m in "\t;,|" if m in row.strip(SEPARATORS) or row.count(m) >= len(cells_of(row))), None)


def _is_shaped_like(line: str, row: str) -> bool:
    if mark := _delimiter(row):
        return line.count(mark) == row.count(mark)
    as_wide = len(cells_of(line)) == len(cells_of(row)) and len(tokens_of(line)) == len(tokens_of(row))
    return as_wide or (len(line) == len(row) and (line != line.strip() or not has_safe_symbol(row)))


def _find_notes(lines: list[str], symbols: Symbols) -> set[int]:
    """Each line is compared with the nearest lines that hold nothing but cells."""
    notes = {index for index, line in enumerate(lines) if _NOTE.fullmatch(line.strip(" \t,;"))}
    cells = {index: cells_of(line) for index, line in enumerate(lines) if index not in notes}
    cells = {index: row for index, row in cells.items() if row and not _is_border(lines[index], symbols)}
    plain = (set(row) for row in cells.values() if symbols.known.issuperset(row) and row.strip("#"))
    counts = Counter(chain.from_iterable(plain))  # in how many lines each symbol is
    # A grid's only flags and facts may all lie in one row.
    shared = {symbol for symbol, count in counts.items() if count > 1} | symbols.named | set("FfKS")
    wordless = [index for index in cells if not _has_word(lines[index], shared, symbols)]
    rows = [index for index in wordless if symbols.known.issuperset(cells[index])] or wordless
    rows = rows or [index for index in cells if not all(each.isalpha() for each in tokens_of(lines[index]))]
    used = set().union(*(cells[index] for index in rows if "--|" not in lines[index].replace(" ", "")))
    worded = cells.keys() - wordless
    count, size = 0, list[int]()  # how many rows have come since the last note, and the last size line
    for index in cells:
        line, place, numbers = lines[index], bisect_right(rows, index), numbers_in(lines[index])
        beside = [lines[other] for other in rows[max(place - 2, 0) : place + 1] if other != index][-2:]
        alone = padded[1] if (padded := _PADDED.fullmatch(line)) and has_safe_symbol("".join(used)) else line
        if len(column_labels(line)) > 1:
            is_note = False
        elif index in worded:
            is_note = _is_title(alone, beside, used, symbols)
        elif numbers and (count in (0, *size) or (len(numbers) > 1 and not lines[index - 1])):
            has_rows = place < len(rows) or (numbers == [0, 0] and bool(size))  # or closes a list of grids
            is_first_row = bool(size) and not count and not has_safe_symbol("".join(used))  # its blanks trimmed
            is_note = has_rows and not is_first_row and _stands_out(line, beside[-1])
            size = numbers[:2] if is_note and len(numbers) > 1 else size
        elif symbols.known.issuperset(cells[index]):
            is_note = _is_numbering(line, beside, counts)
        else:
            is_note = bool(beside) and not any(_could_be_row(alone, row, symbols) for row in beside)
        notes |= {index} if is_note else set()
        count = 0 if is_note else count + 1
    return notes


def _has_word(line: str, shared: set[str], symbols: Symbols) -> bool:
    """A word has two letters that no other row has. `ME` is two cells, but `Me` and `BOMB` are words."""
    runs = _LETTERS.findall(_NO_WORD.sub(" ", line))
    runs = [run for run in runs if len(set(run) - shared) > 1 and (run.istitle() or run.lower() not in ascii_lowercase)]
    return any(_CAPITALISED.match(run) or len(set(run)) > 2 or not symbols.known.issuperset(run) for run in runs)


def _is_title(line: str, beside: list[str], used: set[str], symbols: Symbols) -> bool:
    """Whether a line with a word in it is a note, and not a row with a bad cell or a remark."""
    if _DECORATED.fullmatch(line.strip(SEPARATORS)) or read_facts([line]) != Facts():
        return True
    if not _CAPITALISED.match(line.lstrip()) and any(_has_word_for_cell(line, row, symbols) for row in beside):
        return False
    return not any(_is_mostly_row(line, row, used, symbols) for row in beside)


def _has_word_for_cell(line: str, row: str, symbols: Symbols) -> bool:
    """Whether the line is a row like this one, if its one word counts as a cell."""
    shortened, words = _WORD.subn("?", line)
    cells = cells_of(shortened)
    return words == 1 < len(cells) and symbols.known.issuperset(cells) and _is_shaped_like(shortened, row)


def _is_mostly_row(line: str, row: str, used: set[str], symbols: Symbols) -> bool:
    if (mark := _delimiter(row)) and line.count(mark) >= row.count(mark):
        # A title in a spreadsheet stands alone, in the first column.
        fields = [field.strip(SEPARATORS) for field in line.split(mark)]
        return not symbols.known.isdisjoint(fields) or not (fields[0] or has_safe_symbol("".join(used)))
    width, tokens = len(cells_of(row)), tokens_of(line)
    figures = {each for each in tokens[1:] if each.isdigit() or _NOTE.fullmatch(each)}
    packed = [each for each in tokens if each not in figures and not _CAPITALISED.match(each)]
    return 2 * sum(token in symbols.known for token in tokens) > max(width, 2) or any(
        2 * sum(map(used.__contains__, token)) >= len(token) > max(2, width - 2) for token in packed
    )


def _could_be_row(line: str, row: str, symbols: Symbols) -> bool:
    """Whether a line with no word, but with a strange symbol, must be read or refused."""
    cells, width = cells_of(line), len(cells_of(row))
    mostly_cells = 2 * sum(map(symbols.known.__contains__, cells)) > len(cells) > width
    as_wide = abs(len(cells) - width) <= 1 or len(tokens_of(line)) == width
    return mostly_cells or as_wide or _is_shaped_like(line, row) or _has_word_for_cell(line, row, symbols)


def _is_numbering(line: str, beside: list[str], counts: Counter[str]) -> bool:
    """`#1`, `1.` or `1-2-1`, where it is not shaped like the rows or they have another symbol for a covered cell."""
    if not beside or not _NUMBERING.fullmatch(line):
        return False
    if line[0] == "#" and counts["#"] == 1 and any(symbol in counts for symbol in COVERED):
        return True
    is_foreign = counts[line.strip("0123456789")[0]] == 1 or len(tokens_of(beside[0])) > 1
    return is_foreign and not any(len(line) == len(row) or _is_shaped_like(line, row) for row in beside)


def _stands_out(figures: str, row: str) -> bool:
    """Whether a line of figures cannot be a row like this one, not even one that starts with blanks."""
    is_indented = len(figures) - len(figures.lstrip()) > len(row) - len(row.lstrip())
    return not is_indented and not _is_shaped_like(figures, row)
