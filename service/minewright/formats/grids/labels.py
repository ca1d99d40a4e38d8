"""Row and column labels.

On the classic board, numbers that count up along a whole edge are never cells, since a corner touches no mine that the
cell beside it does not. So a run of three is labels. A shorter run, or any run with a shape, needs both edges to agree.
"""

import re
from string import ascii_uppercase

from minewright.engine.shape import Shape
from minewright.engine.spec import MAX_SIDE
from minewright.formats.grids.legend import Legend
from minewright.formats.grids.symbols import SEPARATORS, cells_of, tokens_of

_LETTERS = [*ascii_uppercase, *(first + second for first in ascii_uppercase[:9] for second in ascii_uppercase)]
_NUMBERS = [[spell(n) for n in range(MAX_SIDE + 2)] for spell in (str, "{:02}".format, lambda n: str(n % 10))]
_SERIES = [_LETTERS, *_NUMBERS, *(series[1:] for series in _NUMBERS)]
_CERTAIN = 3
_PREFIXED = re.compile(r"\b[A-Za-z_]{1,8} ?([0-9]{1,3})\b")  # as in V1, V2 or col 1, col 2
_ROW_LABEL = re.compile(r'(\|?) *+"?([0-9]{1,3}|[A-Za-z])"?(?:[:)]|(?=[ ,;|\t\[]|$))')
_DELIMITER = re.compile(r" *[,;|\t]")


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


def without_labels(lines: list[str], legend: Legend) -> list[tuple[list[str], list[str]]]:
    """Each way to take the lines: the rows without their labels, and the lines of column labels."""

    def is_certain(names: list[str]) -> bool:
        if "A" in names:  # beside a position's numbers, letters may be the names of covered cells
            return legend.field == "board" and len(names) > 1 and "a" not in legend.known
        return len(names) >= _CERTAIN and legend.shape == Shape()

    above, below = column_labels(lines[0]), column_labels(lines[-1])
    is_below = len(lines) > 2 and (below == above != [] or is_certain(below))
    body = lines[bool(above) : len(lines) - is_below]
    heads = lines[: bool(above)] + lines[len(lines) - is_below :]
    rows, names = _without_row_labels(body)
    if names and heads:
        return [(rows, heads)] + [(lines, [])] * (len(names) + len(above or below) <= _CERTAIN)
    if body and heads and is_certain(above or below):
        return [(body, heads)]
    rows, names = _without_row_labels(lines)
    return [(rows if is_certain(names) else lines, [])]


def _without_row_labels(lines: list[str]) -> tuple[list[str], list[str]]:
    """The rows and their labels, or nothing if they are not all labelled."""
    labels = [label for label in map(_ROW_LABEL.match, lines) if label]
    names = [label[2].upper() for label in labels]
    lined_up = any(len({edge(label, 2) for label in labels}) == 1 for edge in (re.Match.start, re.Match.end))
    if len(labels) < len(lines) or not lined_up or not (_is_series(names) or _is_series(names[::-1])):
        return [], []
    ends = {len(line.rstrip(SEPARATORS)) for line in lines}
    if (
        len(lines) >= _CERTAIN
        and len(ends) == 1
        and all(tokens_of(label.string)[1:][-1:] == [label[2]] for label in labels)
    ):
        lines = [label.string.rpartition(label[2])[0].removesuffix(" ") for label in labels]  # labels on both sides
    rests = [line[label.end() :] for line, label in zip(lines, labels, strict=True)]
    if not any(map(cells_of, rests)):
        return [], []
    if all(rest.lstrip().startswith("|") and rest.rstrip().endswith("|") and rest.count("|") > 1 for rest in rests):
        return rests, names  # the bar is the frame's
    if all(map(_DELIMITER.match, rests)):
        return [_DELIMITER.sub("", rest, 1) or " " for rest in rests], names
    margin = max(label.end() for label in labels) + 1
    is_padded = all(not line[label.end() : margin].strip() for line, label in zip(lines, labels, strict=True))
    rows = [line[margin:] for line in lines] if is_padded else [rest.removeprefix(" ") for rest in rests]
    return [label[1] + row for label, row in zip(labels, rows, strict=True)], names


def _is_series(names: list[str]) -> bool:
    return bool(names) and any(names == series[: len(names)] for series in _SERIES)
