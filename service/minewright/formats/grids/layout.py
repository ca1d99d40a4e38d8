"""How a grid's rows are written, and so whether another line could be one of them."""

import re

from minewright.formats.grids.cutting import delimiter_of, fields_of, is_framed
from minewright.formats.grids.facts import DATE, numbers_in
from minewright.formats.grids.legend import Legend
from minewright.formats.grids.symbols import BLANK, MINUS_ONE, SEPARATORS, cells_of, tokens_of

# A level's name is a size, and no cell ends in a colon.
_HEADING = re.compile(r"(?:beginner|intermediate|expert|custom|[^\W\d_]+(?: [0-9]+)?:)", re.IGNORECASE)


class Layout:
    def __init__(self, rows: list[str], legend: Legend) -> None:
        self._rows, self._legend, self._text = rows, legend, "".join(rows)
        self._is_framed, self._mark = bool(rows) and all(map(is_framed, rows)), delimiter_of(rows)
        self._lengths, self._widths = set(map(len, rows)), {len(cells_of(row)) for row in rows}
        self._width = max(self._widths, default=0)
        self.takes_empty = legend.takes_empty(self._text)

    def could_have_empty_cells(self, line: str) -> bool:
        if self._is_framed:
            return self.takes_empty and is_framed(line)
        return self.takes_empty and (self._mark in line if self._mark else len(line) in self._lengths)

    def could_be_dashes(self, line: str) -> bool:
        """Whether a line of dashes could be a row, even one with a cell too many or too few."""
        dashes = cells_of(line)
        may_be_cells = self.takes_empty or dashes[0] in self._text
        return len(dashes) == self._width or (may_be_cells and 0 < self._width >= len(dashes) - 1)

    def could_be_damaged_dashes(self, line: str) -> bool:
        """Whether what looks like a border, such as `-+-`, could be a row of dashes with a bad cell."""
        return "-" in line and "-" in self._text and len(cells_of(line)) == self._width

    def could_be_figures(self, line: str) -> bool:
        """Whether a line that reads as a size or a total could also be a row."""
        numbers, count = numbers_in(line), len(cells_of(line))
        if "x" in line and len(numbers) == 3 and numbers[0] == self._width > 3:
            return False  # our own size line. As a row, it would start with a number too high for a corner
        if self.could_have_empty_cells(line) or numbers[:2].count(0) == 1 or (self._is_framed and is_framed(line)):
            return True
        if len(numbers) == 1:  # perhaps a row that lost a cell
            return count >= self._width - 1 or line[0].isspace()
        return (count, len(tokens_of(line))) == (len(cells_of(self._rows[-1])), len(tokens_of(self._rows[-1])))

    def could_be_words(self, line: str) -> bool:
        """Whether a line with words in it has a row's number of cells. A word may stand for one cell."""
        if line.rstrip().endswith(("[", "{")):  # as in `board = [`
            return False
        if self._is_framed:
            return self._rows[-1].lstrip()[0] in line
        if self._mark:
            fields = fields_of(line, self._mark)
            is_padded_title = fields.count(BLANK) == len(fields) - 1 > 0 and not self.takes_empty
            return len(fields) >= min(len(fields_of(row, self._mark)) for row in self._rows) and not is_padded_title
        if _HEADING.fullmatch(line.strip()):
            return False
        symbols, tokens = self._legend.symbols_beside(self._text), tokens_of(DATE.sub("date", line))
        is_packed = not any(BLANK in row.strip() for row in self._rows)
        is_spaced = not is_packed and all(len(tokens_of(row)) == len(cells_of(row)) for row in self._rows)
        has_gaps = self.takes_empty and len(self._widths) > 1
        if is_spaced and 1 < len(tokens) in ({(max(self._lengths) + 1) // 2} if has_gaps else self._widths):
            return True
        if is_packed and len(cells_of(line)) in self._widths and len(tokens) == 1:
            return True
        words = [index for index, token in enumerate(tokens) if token.strip(symbols)]
        if not words:
            return True
        # A row may have a remark beside it.
        if has_gaps and len(line) - len(line.lstrip(symbols + BLANK)) > max(min(self._lengths), 2):
            return True
        if not has_gaps and (self._is_row(tokens[: words[0]]) or self._is_row(tokens[words[-1] + 1 :])):
            return True
        return len(words) == 1 and self._fits_as_one_cell(DATE.sub("date", line), symbols + SEPARATORS, is_packed)

    def _is_row(self, tokens: list[str]) -> bool:
        return 1 < len("".join(tokens)) in self._widths and len(tokens) in {len(tokens_of(row)) for row in self._rows}

    def _fits_as_one_cell(self, line: str, symbols: str, is_packed: bool) -> bool:
        """The word's first and last letters may be cells too, if they are symbols."""
        mended = f"{line[: -len(line.lstrip(symbols))]}?{line[len(line.rstrip(symbols)) :]}"
        if self.takes_empty and not self._legend.has_fixed_edges:
            return len(mended) > 1  # an outline's rows can have any length
        is_aligned = all(row.startswith(2 * BLANK) or 2 * BLANK in row.strip() for row in self._rows)
        if self.takes_empty or (is_aligned and not is_packed):  # in columns, a word fills the two spaces before it
            return len(mended) + mended.count(MINUS_ONE) + 2 * is_aligned >= min(self._lengths)
        return is_packed and BLANK not in line.strip() and len(cells_of(mended)) >= min(self._widths)
