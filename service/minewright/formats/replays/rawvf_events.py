"""RAWVF's events: lines such as `0.45 lc 4 4 (54 54)`, a time, a button, perhaps a column and row, and pixels."""

import re
from collections.abc import Iterator
from typing import Literal

from minewright.engine.board import Board
from minewright.engine.errors import UnreadableBoard
from minewright.formats import rawvf
from minewright.formats.replays.recording import Button, Claims, Press, Recording

_BUTTONS = {
    "lc": Button.LEFT_DOWN,
    "lr": Button.LEFT_UP,
    "rc": Button.RIGHT_DOWN,
    "rr": Button.RIGHT_UP,
    "mc": Button.MIDDLE_DOWN,
    "mr": Button.MIDDLE_UP,
    "sc": Button.SHIFT_LEFT_DOWN,
    "cc": Button.BOTH_DOWN,
    "pf": Button.EARLY_FLAG,
    "mt": Button.MARKS_SWITCHED,
}
# As the header's Status, or as an event.
_ENDINGS: dict[str, Literal["won", "lost"]] = {
    "won": "won",
    "win": "won",
    "lost": "lost",
    "loss": "lost",
    "boom": "lost",
}
_SECONDS = r"-?[0-9]{1,7}(?:[.,][0-9]{1,9})?"
_INTEGER = "(-?[0-9]{1,9})"
_EVENT = re.compile(rf"[\r\n][ \t]*+({_SECONDS})[ \t]++({'|'.join([*_BUTTONS, *_ENDINGS])})\b([^\r\n]{{0,100}})")
_PLACE = re.compile(rf"\s*(?:{_INTEGER}\s+{_INTEGER}\s*)?(?:\(\s*{_INTEGER}[\s,]+{_INTEGER}\s*\)|$)")
_CUT_LINE = re.compile(r"[\r\n](?:-?[0-9]+[.,][0-9]*(?: [a-z]?| mv[^()\r\n]*(?:\([^)\r\n]*)?)?)\Z")
_PIXELS = 16


def read(content: str) -> Recording:
    board, header = rawvf.read(content), rawvf.read_header(content)
    size, time = header.get("squaresize", ""), header.get("time", "")
    pixels = int(size) if re.fullmatch("[1-9][0-9]{0,3}", size) else _PIXELS
    bbbv = header.get("bbbv") or header.get("3bv", "")
    claims = Claims(
        _ENDINGS.get(header.get("status", "").lower()),
        _milliseconds(time) if re.fullmatch(_SECONDS, time) else None,
        int(bbbv) if re.fullmatch("[0-9]{1,9}", bbbv) else None,
        may_start_at_one=True,
    )
    on = {key for key, value in header.items() if value.lower() == "on"}
    presses = _presses(content, board, pixels, claims)
    return Recording("RAWVF", board, presses, claims, bool(on & {"marks", "questionmarks"}), "superclick" in on)


def _presses(content: str, board: Board, pixels: int, claims: Claims) -> Iterator[Press]:
    if _CUT_LINE.search(content[-100:]):
        raise UnreadableBoard("The RAWVF replay is cut short: its last event is not whole.", "board")
    for event in _EVENT.finditer(content):
        if event[2] in _ENDINGS:
            claims.ending = claims.ending or _ENDINGS[event[2]]
        else:
            button = _BUTTONS[event[2]]
            cell = (0, 0) if button is Button.MARKS_SWITCHED else _cell(event, board, pixels)
            yield Press(button, _milliseconds(event[1]), *cell)


def _cell(event: re.Match[str], board: Board, pixels: int) -> tuple[int, int]:
    """The pixels decide, since programs count the cells from 1 or from 0."""
    place = _PLACE.match(event[3])
    named_col, named_row, x, y = place.groups("") if place else ("",) * 4
    if not x and not named_col:
        raise UnreadableBoard(f"The RAWVF replay is damaged: its {event[2]} at {event[1]} has no place.", "board")
    if not x:
        return int(named_row) - 1, int(named_col) - 1
    row, col = int(y) // pixels, int(x) // pixels
    on_board = 0 <= row < board.height and 0 <= col < board.width
    if named_col and on_board and not {int(named_row) - row, int(named_col) - col} <= {0, 1}:
        raise UnreadableBoard(
            f"The RAWVF replay's {event[2]} at {event[1]} names the cell {named_col} {named_row}, but its pixels are "
            f"in the cell {col + 1} {row + 1}. Its squares were taken as {pixels} pixels wide: check its SquareSize.",
            "board",
        )
    return row, col


def _milliseconds(seconds: str) -> int:
    return round(1000 * float(seconds.replace(",", ".")))
