"""RAWVF replays: `Key: value` lines, then `Board:` and rows of `*` and `0`. Events are ignored."""

from itertools import takewhile

from minewright.engine.board import Board
from minewright.engine.errors import UnreadableBoard, quoted
from minewright.engine.spec import PRESETS
from minewright.formats import text


def write(board: Board) -> str:
    size = (board.width, board.height, board.mines)
    level = next((name for name in ("intermediate", "expert") if PRESETS[name] == size), "custom")
    header = [f"Width: {board.width}", f"Height: {board.height}", f"Mines: {board.mines}"]
    rows = ["".join(cell if cell == "*" else "0" for cell in row) for row in board.grid]
    return "\n".join(["RawVF_Version: Rev5", f"Level: {level.title()}", *header, "Board:", *rows, "Events:"])


def recognises(lines: list[str]) -> bool:
    return any(_key(line) == "board" for line in lines) and any(_key(line) in ("width", "events") for line in lines)


def read(lines: list[str]) -> Board:
    start = next(index for index, line in enumerate(lines) if _key(line) == "board")
    board = text.read(list(takewhile(lambda line: ":" not in line, lines[start + 1 :])))
    # `Level` is often wrong in real files, so only the figures are held against the rows.
    actual = {"width": board.width, "height": board.height, "mines": board.mines}
    for line in lines[:start]:
        key, stated = _key(line), line.partition(":")[2].strip()
        if key in actual and stated and stated.lstrip("0") != str(actual[key]).lstrip("0"):
            raise UnreadableBoard(
                f"The RAWVF header gives {key.title()} as {quoted(stated)}, but its board has {actual[key]}.", "board"
            )
    return board


def _key(line: str) -> str:
    key, colon, _ = line.partition(":")
    return key.strip().lower() if colon else ""
