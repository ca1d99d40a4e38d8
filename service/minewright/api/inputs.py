"""Reading the boards and games that clients bring."""

import msgspec

from minewright import formats
from minewright.engine.board import Board, from_mine_cells, with_first_click
from minewright.engine.board_id import looks_classic
from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest, UnreadableBoard, quoted
from minewright.engine.shape import Shape
from minewright.formats import text
from minewright.schemas.inputs import BoardInput, BoardObject, ClickQuery, ImportedReplay, ImportQuery


def read_board(source: BoardInput, mine: str | None = None, shape: Shape | None = None) -> Board:
    """`shape` is the one that stands beside the board."""
    if not isinstance(source, BoardObject):
        return formats.read_board(source, mine, shape=shape)
    if source.mines not in (None, len(source.mine_cells)):
        raise UnreadableBoard(
            f"The board's mines is {quoted(source.mines)}, but mine_cells lists {len(source.mine_cells)}.",
            "board.mines",
        )
    board = from_mine_cells(source.width, source.height, source.mine_cells, source.shape or shape)
    return with_first_click(text.with_shape(board, shape), source.first_click, "board.first_click")


def may_have_shape(source: BoardInput, shape: Shape | None = None) -> bool:
    """Told without reading the board. Any text but a classic id could hold a shape."""
    if isinstance(source, str):
        return shape is not None or not looks_classic(source)
    return shape is not None or (isinstance(source, BoardObject) and source.shape is not None)


def import_replay(data: bytes) -> ImportedReplay:
    replay = formats.read_replay(data)
    return ImportedReplay(replay.board.id, replay.moves, replay.seconds, replay.flags_protect, replay.lives)


def query_shape(query: ImportQuery) -> Shape | None:
    try:
        return None if query.shape is None else msgspec.json.decode(query.shape, type=Shape | None)
    except msgspec.DecodeError as error:
        raise InvalidRequest(f'shape must be JSON, such as {{"tiling":"hex"}}: {str(error)[:200]}.', "shape") from None


def query_click(query: ClickQuery) -> Cell | None:
    if query.row is None and query.col is None:
        return None
    if query.row is None or query.col is None:
        missing = "row" if query.row is None else "col"
        raise InvalidRequest(f"{missing} is missing: give both row and col, or neither.", missing)
    return Cell(query.row, query.col)
