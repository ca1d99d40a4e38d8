"""Reading a puzzle's clues, and a view to draw."""

from typing import Any

from minewright.engine.errors import InvalidRequest, UnreadableBoard
from minewright.engine.puzzles import puzzlink
from minewright.engine.puzzles.spec import check_area
from minewright.engine.shape import ShapeLike
from minewright.engine.spec import check_range
from minewright.engine.view import View
from minewright.formats import svg
from minewright.formats.lines import Source, decode
from minewright.formats.position import read_position


def read_clues(source: Source, mines: int | None, shape: ShapeLike | None) -> tuple[View, int | None]:
    """A view or a puzz.link address, and the mine total if the caller or the text gives one."""
    if isinstance(source, bytes):
        source = decode(source) or source
    if isinstance(source, str) and puzzlink.recognises(source):
        source = puzzlink.read(source)
    try:
        view, total = _read_with_any_total(source, mines, shape)
    except UnreadableBoard as error:
        raise UnreadableBoard(error.detail, "clues") from None
    check_area(view.width, view.height, "clues")
    return view, None if total is None else check_range("mines", total, 0, view.geometry.cells)


def _read_with_any_total(source: Source, mines: int | None, shape: ShapeLike | None) -> tuple[View, int | None]:
    try:
        return read_position(source, mines, shape=shape)
    except InvalidRequest as error:
        if error.field != "mines" or mines is not None:
            raise
    return read_position(source, total_known=False, shape=shape)


def picture(source: Source, shape: ShapeLike | None) -> str:
    """A view as SVG. It may have `*` for a mine, as a solution does."""
    view, _ = read_position(_with_known_mines(source), total_known=False, shape=shape)
    return svg.write_view(view.rows, view.shape)


def _with_known_mines(source: Any, depth: int = 2) -> Any:
    if isinstance(source, bytes):
        source = decode(source) or source
    if isinstance(source, str):
        return source.replace("*", "K")
    if isinstance(source, list | tuple) and depth:
        return [_with_known_mines(each, depth - 1) for each in source]
    return source
