"""Reading a puzzle's clues, and a view to draw."""

import re

from minewright.engine.errors import InvalidRequest, UnreadableBoard, quoted
from minewright.engine.puzzles import puzzlink
from minewright.engine.puzzles.spec import check_area
from minewright.engine.shape import ShapeLike
from minewright.engine.spec import check_range
from minewright.engine.view import View
from minewright.formats import svg
from minewright.formats.grids.sections import find_sections
from minewright.formats.grids.view_legend import PictureLegend, PuzzleLegend
from minewright.formats.lines import Source, all_lines, decode
from minewright.formats.position import as_written, read_view

_MENTIONS_MINES = re.compile(
    r"[0-9] (?:\w+ )?(?:mines|bombs)\b|\b(?:mines|bombs|total)\b[^0-9/]{0,12}[0-9]", re.IGNORECASE
)


def read_clues(
    source: Source, mines: int | None, shape: ShapeLike | None, skipped: list[str] | None = None
) -> tuple[View, int | None]:
    """A view, or puzz.link's address or saved file; and the mine total, if the caller or the text gives one."""
    skipped = [] if skipped is None else skipped
    if isinstance(source, bytes):
        source = decode(source) or source
    if isinstance(source, str):
        source = _as_typed(source)
    view, total = as_written(source, shape), mines
    if view is None:
        view, total = read_view(source, PuzzleLegend, shape, mines, skipped)
    if total is None and (note := next(filter(_MENTIONS_MINES.search, skipped), None)):
        raise InvalidRequest(
            f"mines is missing: give the total that {quoted(note)} speaks of, or remove that line.", "mines"
        )
    check_area(view.width, view.height, "clues")
    return view, None if total is None else check_range("mines", total, 0, view.geometry.cells)


def _as_typed(content: str) -> str:
    """The text with rows in place of puzz.link's forms."""
    lines = all_lines(content, "clues")
    if content.lstrip().startswith("pzprv3"):
        return _saved_clues([line.strip() for line in lines if line.strip()])
    found = [index for index, line in enumerate(lines) if puzzlink.recognises(line)]
    # Beside a grid, an address only says where it came from.
    others = [line for line in lines if not puzzlink.recognises(line)] if found else []
    if not found or any(len(section.rows) > 1 for section in find_sections(others, PuzzleLegend())):
        return content
    if len(found) > 1:
        raise UnreadableBoard(f"The text holds {len(found):,} addresses: send one at a time.", "clues")
    lines[found[0]] = "\n".join(["", "", *puzzlink.read(lines[found[0]]), "", ""])
    return "\n".join(lines)


def _saved_clues(lines: list[str]) -> str:
    """`pzprv3`, the kind of puzzle, the height, the width, the clues, and then the player's marks."""
    kind, height, width = [*lines, "", "", ""][1:4]
    if kind != "mines":
        raise UnreadableBoard(f"The file is of a {quoted(kind)} puzzle: only `mines` can be read.", "clues")
    if not re.fullmatch("[0-9]{1,3} [0-9]{1,3}", f"{height} {width}"):
        raise UnreadableBoard("A file from puzz.link has its height on line 3, and its width on line 4.", "clues")
    rows = [row.translate(str.maketrans(".-", "?S")) for row in lines[4 : 4 + int(height)]]
    return "\n".join([f"rows: {height}, columns: {width}", *rows])


def picture(source: Source, shape: ShapeLike | None) -> str:
    """A view as SVG. It may have `*` for a mine, as a solution does."""
    view = as_written(source, shape) or read_view(source, PictureLegend, shape, None, None)[0]
    return svg.write_view(view.rows, view.shape)
