"""Addresses on puzz.link, which hold a classic puzzle with no total.

After `mines/WIDTH/HEIGHT/` come the cells, row by row: a digit is a clue, `.` is a safe cell with no number, and `g` to
`z` pass over 1 to 20 cells.
"""

import re
from collections.abc import Sequence

from minewright.engine.errors import UnreadableBoard, quoted
from minewright.engine.view import check_size

_GAPS = "ghijklmnopqrstuvwxyz"
_CELLS = {letter: "?" * length for length, letter in enumerate(_GAPS, 1)} | {".": "S"} | {n: n for n in "012345678"}
_LINK = re.compile(r'(?:https?://|puzz\.link/|\?(?=\w{1,30}/)|^\s*+mines/)[^\s"<>)]*')
_ADDRESS = re.compile(r"\??(\w+)/(?:v:[^/]*/)?([0-9]{1,9})/([0-9]{1,9})(?:/([^/&#]*))?/?(?:[&#].*)?")


def write(clues: Sequence[str]) -> str:
    body = re.sub(r"\?{1,20}", lambda gap: _GAPS[len(gap[0]) - 1], "".join(clues)).replace("S", ".")
    return f"https://puzz.link/p?mines/{len(clues[0])}/{len(clues)}/{body}"


def recognises(text: str) -> bool:
    return _LINK.search(text) is not None


def read(address: str) -> list[str]:
    """The rows of a view. The host is not looked at, as other sites use the same form."""
    link = _LINK.search(address)
    parts = link and _ADDRESS.fullmatch(link[0].strip().split("?", 1)[-1])
    if not parts:
        raise UnreadableBoard("The address must be such as https://puzz.link/p?mines/4/4/2k1h2k1.", "clues")
    kind, width, height, body = parts[1], int(parts[2]), int(parts[3]), parts[4] or ""
    if kind not in ("mines", "mines_edit"):
        raise UnreadableBoard(f"The address is of a {quoted(kind)} puzzle: only `mines` can be read.", "clues")
    check_size(width, height, "clues")
    if rest := body.lstrip("".join(_CELLS)):
        raise UnreadableBoard(f"The address has {quoted(rest[0])}: use 0 to 8, a dot, and g to z.", "clues")
    cells = "".join(_CELLS[symbol] for symbol in body[: width * height + 1])
    if len(cells) != width * height:
        fault = "is cut short" if len(cells) < width * height else "is too long"
        raise UnreadableBoard(f"The address {fault}: a {width} by {height} puzzle has {width * height} cells.", "clues")
    return [cells[start : start + width] for start in range(0, len(cells), width)]
