"""Row and column labels.

Counting digits along an edge can never be a grid's own, since a corner touches no mine that the cell beside it does
not. So a run of three is certainly labels, and a shorter one is taken only where both kinds of label agree.
"""

import re
from string import ascii_uppercase

from minewright.engine.spec import MAX_SIDE
from minewright.formats.grids.symbols import cells_of, tokens_of

_LETTERS = [*ascii_uppercase, *(first + second for first in ascii_uppercase[:9] for second in ascii_uppercase)]
_NUMBERS = [[spell(n) for n in range(MAX_SIDE + 2)] for spell in (str, "{:02}".format, lambda n: str(n % 10))]
_SERIES = [_LETTERS, *_NUMBERS, *(series[1:] for series in _NUMBERS)]
_CERTAIN = 3
_PREFIXED = re.compile(r"\b[A-Za-z_]{1,8} ?([0-9]{1,3})\b")  # as in V1, V2 or col 1, col 2
_ROW_LABEL = re.compile(r' *+\|? *+"?([0-9]{1,3}|[A-Za-z])"?(?:[:)]|(?=[ ,;|\t]|$))')
_DELIMITED = re.compile(r"^ *[,;|\t]")


def column_labels(line: str) -> list[str]:
    """The line's labels, if it holds nothing else but perhaps a heading for the rows' labels."""
    names = tokens_of(line.upper())
    if len(names) == 1:
        names = list(names[0])
    elif len(prefixed := _PREFIXED.findall(line)) > 1 and not cells_of(_PREFIXED.sub("", line)):
        names = prefixed
    elif len(names) > _CERTAIN and not names[0].isdigit() and names[0] != "A":
        del names[0]
    return names if _is_series(names) else []


def without_labels(lines: list[str], are_cells: set[str]) -> tuple[list[str], int]:
    """The lines without their labels, and how many columns had one.

    Letters along one edge stay if one of the symbols `are_cells` is next to them: they may then be cells.
    """
    filled = [index for index, line in enumerate(lines) if cells_of(line)]
    if len(filled) < 2:
        return lines, 0
    above, below = column_labels(lines[filled[0]]), column_labels(lines[filled[-1]])
    is_below = len(filled) > 2 and (below == above != [] or (not above and len(below) >= _CERTAIN))
    names, body = above or below * is_below, lines[filled[0] + 1 if above else 0 : filled[-1] if is_below else None]
    rows, lettered = _without_row_labels(body, fewest=1 if above else _CERTAIN)
    if rows and (names or not lettered or are_cells.isdisjoint(cells_of(row)[:1] for row in rows)):
        return rows, len(names)
    if "A" in above:
        return (body, len(above)) if are_cells.isdisjoint(lines[filled[1]]) else (lines, 0)
    if len(above) >= _CERTAIN:
        return body, len(above)
    rows, lettered = _without_row_labels(lines, fewest=_CERTAIN)
    return rows if rows and not lettered else lines, 0


def _without_row_labels(lines: list[str], fewest: int) -> tuple[list[str], bool]:
    """The rows, or none if they are not all labelled; and whether the labels are letters."""
    rows = list(filter(cells_of, lines))
    labels = [label for label in map(_ROW_LABEL.match, rows) if label]
    names = [label[1].upper() for label in labels]
    enough = len(names) == len(rows) and (len(names) >= fewest or names == ["A", "B"])
    if not enough or not (_is_series(names) or _is_series(names[::-1])):
        return [], False
    if len(rows) > 1 and all(tokens_of(label.string)[1:][-1:] == [label[1]] for label in labels):
        rows = [label.string.rpartition(label[1])[0].removesuffix(" ") for label in labels]  # labels on both sides
    margin = max(label.end() for label in labels)
    rests = [row[label.end() :] for row, label in zip(rows, labels, strict=True)]
    if all(row.lstrip().startswith("|") and row.rstrip().endswith("|") for row in rows):
        rows = [f"|{_DELIMITED.sub('', rest, 1) if _DELIMITED.match(rest) else rest[1:]}" for rest in rests]
    elif all(map(_DELIMITED.match, rests)):
        framed = all(rest.rstrip().endswith("|") and rest.count("|") > 1 for rest in rests)
        rows = rests if framed else [_DELIMITED.sub("", rest, 1) or " " for rest in rests]
    elif all(not row[label.end() : margin + 1].strip() for row, label in zip(rows, labels, strict=True)):
        rows = [row[margin + 1 :] for row in rows]
    else:
        rows = [rest.removeprefix(" ") for rest in rests]
    return rows if any(map(cells_of, rows)) else [], "A" in names


def _is_series(names: list[str]) -> bool:
    return bool(names) and any(names == series[: len(names)] for series in _SERIES)
