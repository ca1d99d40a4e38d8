"""Reading boards in any format, telling the formats apart by content."""

import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from minewright.engine.board import Board, from_id
from minewright.engine.board_id import looks_like_id
from minewright.engine.errors import MinewrightError, UnreadableBoard
from minewright.engine.shape import ShapeLike
from minewright.formats import documents, mbf, metasweeper, ptt, rawvf, tatham, text
from minewright.formats.documents import Terms
from minewright.formats.grids.legend import Ambiguous
from minewright.formats.grids.symbols import Symbols
from minewright.formats.lines import Source, all_lines, decode
from minewright.formats.replays import binary
from minewright.formats.replays.recording import Recording

# Boards are found first and read later, so that a file of thousands can be counted without reading any.
Found: TypeAlias = list[Callable[[], Board]]

_FORMATS = "an id, text, JSON, mbf, rawvf, tatham, ptt, or a replay"
_OTHER_FILES = {
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip archive or a spreadsheet (save that as CSV)",
    b"\x1f\x8b\x08": "compressed with gzip",
}
_NEXT_ROW = re.compile(r"(?<=\]), ?(?=\[)")
_FEW = 4


def read_board(
    source: Source, mine: str | None = None, *, shape: ShapeLike | None = None, skipped: list[str] | None = None
) -> Board:
    """The one board in a file's bytes, a text, a list of rows or a matrix.

    `mine` is the symbol that marks a mine. `shape` is that of rows, which carry none of their own.
    Lines that are read neither as the grid nor as its size are added to the list `skipped`.
    """
    if isinstance(source, str) and mine is None and looks_like_id(source):
        return text.with_shape(from_id(source, "board"), shape)
    found = _find(source, Terms(mine, shape, False, [] if skipped is None else skipped))
    if len(found) > 1:
        raise UnreadableBoard(
            f"There are {len(found):,} boards here: send one at a time, or give the file to `minewright analyze`. "
            "If they are one board, remove what lies between its rows.",
            "board",
        )
    return text.with_shape(found[0](), shape)


def read_boards(
    source: Source, mine: str | None = None, *, shape: ShapeLike | None = None, skipped: list[str] | None = None
) -> list[Board]:
    """Every board in a file."""
    found, boards = _find(source, Terms(mine, shape, True, [] if skipped is None else skipped)), []
    for number, read in enumerate(found, 1):
        try:
            boards.append(text.with_shape(read(), shape))
        except MinewrightError as error:
            if len(found) == 1:
                raise
            raise type(error)(f"Board {number:,} of {len(found):,}: {error.detail}", error.field) from None
    return boards


def is_one_line_board(line: str) -> bool:
    return _one_line_reader(line) is not None


def _find(source: Source, terms: Terms) -> Found:
    Symbols(terms.mine, None)  # a bad symbol is reported whatever the format
    if isinstance(source, bytes):
        return _find_in_file(source, terms)
    if isinstance(source, str):
        return _find_in_text(source, terms)
    return [partial(text.from_rows, source, terms.mine, shape=terms.shape)]


def _find_in_file(data: bytes, terms: Terms) -> Found:
    if mbf.is_whole(data):
        return [partial(mbf.read, data)]
    if recordings := binary.find_recordings(data):
        return [partial(_board_of, recording) for recording in recordings]
    for start, kind in _OTHER_FILES.items():
        if data.startswith(start):
            raise UnreadableBoard(f"The file is {kind}, not a board: give {_FORMATS}.", "board")
    if not mbf.is_cut(data) and (content := decode(data)) is not None:
        return _find_in_text(content, terms, in_file=True)
    if mbf.could_be_cut(data):
        return [partial(mbf.read, data)]
    raise UnreadableBoard(f"The file is binary, and damaged or in no known format: give {_FORMATS}.", "board")


def _board_of(open_recording: Callable[[], Recording]) -> Board:
    recording = open_recording()
    deque(recording.bounded_presses(), maxlen=0)  # damage among the events puts the board in doubt too
    recording.check_bbbv()
    return recording.board


def _find_in_text(content: str, terms: Terms, in_json: bool = False, in_file: bool = False) -> Found:
    mine, shape, many, skipped = terms
    values = None if in_json else documents.split(content, "board", skipped, many)
    inner = partial(_find_in_text, in_json=True)
    if found := [read for value in values or [] for read in documents.find_boards(value, inner, terms)]:
        return found
    if values and len(values) == 1 and b"\n" not in bytes(values[0]).strip():
        raise UnreadableBoard("The JSON has no board: give it an id, a grid, a board or mine_cells.", "board")
    if tatham.is_save(content):
        return [partial(tatham.read_save, content)]
    if rawvf.recognises(content):
        return [partial(rawvf.read, part, mine) for part in rawvf.split(content)]
    lines = all_lines(content, "board", many)
    if len(lines) == 1 and content.startswith("[["):
        lines = all_lines(_NEXT_ROW.sub("\n", lines[0]), "board", many)
    filled = [line for line in (line.strip(" \t\xa0\ufeff\u200b\x1a") for line in lines) if line]
    if not filled:
        raise UnreadableBoard(f"The board is empty: give {_FORMATS}.", "board")
    if filled[0].startswith("<svg"):
        raise UnreadableBoard(f"The file is an SVG picture, which is only written: give {_FORMATS}.", "board")
    if metasweeper.recognises(filled):
        return [partial(text.from_rows, rows, mine, facts) for rows, facts in metasweeper.real_grids(filled)]
    if any(map(is_one_line_board, filled[:3])):
        return _find_one_line_boards(filled, terms)
    if (
        mine is None
        and shape is None
        and (data := mbf.from_hex([line for line in filled if line != "```"])) is not None
    ):
        return _find_in_hex(data, lines, filled, skipped)
    if in_file and lines == [content] and not content.startswith("[["):
        return [partial(text.from_unended_row, content, mine, shape)]
    return text.find(lines, mine, shape, skipped)


def _one_line_reader(line: str) -> Callable[[], Board] | None:
    if ptt.recognises(line):
        return partial(ptt.read, line)
    if tatham.recognises(line):
        return partial(tatham.read, line)
    return partial(from_id, line, "board") if looks_like_id(line) else None


def _find_one_line_boards(lines: list[str], terms: Terms) -> Found:
    """Ids and links, among titles. A board that is given both ways, or also drawn, is still one board."""
    readers = [_one_line_reader(line) for line in lines]
    found = [read for read in readers if read]
    rest = [line for line, read in zip(lines, readers, strict=True) if not read]
    if len(found) > _FEW or len(lines) == 1:
        terms.skipped.extend(rest)
        return found
    boards = [read() for read in found]
    with suppress(UnreadableBoard):
        notes: list[str] = []
        drawn = [read() for read in text.find(rest, terms.mine, terms.shape, notes)[:_FEW]]
        if all(board.height > 1 for board in drawn):
            boards, rest = boards + drawn, notes
    terms.skipped.extend(rest)
    if len({(board.width, board.layout) for board in boards}) == 1:
        del boards[1:]
    return [partial(boards.__getitem__, index) for index in range(len(boards))]


def _find_in_hex(data: bytes, lines: list[str], filled: list[str], skipped: list[str]) -> Found:
    """Rows of digits are hex too."""

    def read_hex() -> Board:
        skipped.extend(line for line in filled[:1] if line != "```" and mbf.from_hex([line]) is None)
        return mbf.read(data)

    if any(map(mbf.is_spaced_hex, filled[:2])):
        return [read_hex]
    if mbf.is_whole(data) or (len(filled) == 1 and mbf.could_be_cut(data) and filled[0].strip("01")):
        try:
            grid = text.find(lines, None, None, [])[0]()
        except UnreadableBoard:
            return [read_hex]
        if mbf.is_whole(data):
            raise Ambiguous(
                f"This could be a {grid.width}×{grid.height} grid or an MBF in hex: name the `mine`, or put spaces "
                "between the hex pairs.",
                "board",
            )
    return text.find(lines, None, None, skipped)
