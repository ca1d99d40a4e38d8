"""Pictures of boards, positions and puzzles, in the classic colours."""

from collections.abc import Sequence

from minewright.engine.board import Board
from minewright.engine.shape import NUMBER_SYMBOLS, Shape, Tiling
from minewright.formats.drawing import Drawing, Lines

NUMBER_COLOURS = {
    "1": "#0000ff",
    "2": "#008000",
    "3": "#ff0000",
    "4": "#000080",
    "5": "#800000",
    "6": "#008080",
    "7": "#000000",
    "8": "#808080",
}
BACKGROUND = "#d9d9d9"
MINE_BACKGROUND = "#b4b4b4"
FIRST_CLICK = "#ffd54a"
MEDIA_TYPE = "image/svg+xml"

_CELL = 24  # pixels; each mark is drawn in a box of this size
_FILLS = {NUMBER_SYMBOLS: BACKGROUND, "*K": MINE_BACKGROUND, "?FS": "#f1f6fc"}
_MARK_IDS = {symbol: f"n{number}" for number, symbol in enumerate(NUMBER_SYMBOLS)}
_MARK_IDS |= {"*": "m", "K": "m", "F": "f", "S": "s"}
_MINE = (
    '<circle cx="12" cy="12" r="6"/>'
    '<path d="M12 3.5v17M3.5 12h17M6.3 6.3l11.4 11.4M17.7 6.3L6.3 17.7" stroke="#000" stroke-width="1.6"/>'
    '<circle cx="10" cy="10" r="1.6" fill="#fff"/>'
)
_MARKS = {
    "m": f'<g id="m">{_MINE}</g>',
    "f": '<g id="f"><path d="M14 4v9l-8-4.5z" fill="#f00"/>'
    '<path d="M14 4v14M8 18.5h10" stroke="#000" stroke-width="2"/></g>',
    "s": '<circle id="s" cx="12" cy="12" r="2" fill="#555"/>',
}


def write(board: Board) -> str:
    title = f"Minesweeper board, {board.width}×{board.height} with {board.mines} mines"
    if board.shape is None:
        return _picture(board.width, board.height, title, _classic_board(board))
    drawing, click = Drawing(board.grid, board.shape), ""
    if board.first_click:
        x, y = drawing.centres[board.first_click.row * board.width + board.first_click.col]
        click = _first_click(x, y, drawing.tiling)
    return _picture(drawing.width, drawing.height, title, _cells(drawing) + click + _marks(drawing))


def write_view(rows: Sequence[str], shape: Shape | None) -> str:
    """`rows` are those of a view that has been checked."""
    drawing = Drawing(rows, shape)
    title = f"Minesweeper grid, {len(rows[0])}×{len(rows)}"
    return _picture(drawing.width, drawing.height, title, _cells(drawing) + _marks(drawing))


def _picture(width: float, height: float, title: str, content: str) -> str:
    width, height = round(width * _CELL) + 2, round(height * _CELL) + 2
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="-1 -1 {width} {height}" role="img" '
        'font-family="Verdana,DejaVu Sans,sans-serif" font-size="17" font-weight="bold" text-anchor="middle">'
        f"<title>{title}</title>{content}</svg>"
    )


def _classic_board(board: Board) -> str:
    """Ruled lines in place of outlines make this half the size, and many times as quick to write."""
    width, height = board.width * _CELL, board.height * _CELL
    lines = "".join(f"M{x} 0V{height}" for x in range(0, width + 1, _CELL))
    lines += "".join(f"M0 {y}H{width}" for y in range(0, height + 1, _CELL))
    mine = f'<g id="m"><rect x=".5" y=".5" width="23" height="23" fill="{MINE_BACKGROUND}"/>{_MINE}</g>'
    click = board.first_click
    marks = (
        f'<use href="#{_MARK_IDS[symbol]}" x="{col * _CELL}" y="{row * _CELL}"/>'
        for row, symbols in enumerate(board.grid)
        for col, symbol in enumerate(symbols)
        if symbol != "0"
    )
    return (
        f"<defs>{mine}{''.join(map(_number, NUMBER_COLOURS))}</defs>"
        f'<rect width="{width}" height="{height}" fill="{BACKGROUND}"/><path d="{lines}" stroke="#999"/>'
        f"{_first_click(click.col + 0.5, click.row + 0.5, 'square') if click else ''}{''.join(marks)}"
    )


def _cells(drawing: Drawing) -> str:
    """In whole tenths of a pixel, which are quicker to write than fractions."""
    ends, wraps = drawing.border()
    cells = [_path(drawing.outlines[drawing.where(symbols)], f'fill="{fill}"') for symbols, fill in _FILLS.items()]
    border = _path(ends, 'stroke-linecap="round"') + _path(wraps, 'stroke-dasharray="40 40" stroke-dashoffset="-20"')
    return (
        f'<g transform="scale(.1)"><g stroke="#999" stroke-width="10">{"".join(cells)}</g>'
        f'<g stroke="#555" stroke-width="20">{border}</g></g>'
    )


def _path(lines: Lines, style: str) -> str:
    points = lines.shape[1]
    template = "M" + " ".join(["%d"] * 2 * points) + ("z" if points > 2 else "")
    tenths = (lines * _CELL * 10).round().astype(int).ravel().tolist()
    return f'<path d="{template * len(lines) % tuple(tenths)}" {style}/>' if tenths else ""


def _marks(drawing: Drawing) -> str:
    shown = drawing.where("".join(_MARK_IDS)) & (drawing.zeros_are_clues() | ~drawing.where("0"))
    names = [_MARK_IDS[symbol] for symbol in drawing.symbols[shown].tolist()]
    boxes = ((drawing.centres[shown] - 0.5) * _CELL).round(1).tolist()
    marks = (_MARKS.get(name) or _number(name[1:]) for name in sorted(set(names)))
    uses = (f'<use href="#{name}" x="{x:g}" y="{y:g}"/>' for name, (x, y) in zip(names, boxes, strict=True))
    return f"<defs>{''.join(marks)}</defs>{''.join(uses)}"


def _number(digits: str) -> str:
    place = 'y="18"' if len(digits) == 1 else 'y="17" font-size="14"'
    return f'<text id="n{digits}" x="12" {place} fill="{NUMBER_COLOURS.get(digits, "#444444")}">{digits}</text>'


def _first_click(x: float, y: float, tiling: Tiling) -> str:
    rounding = "" if tiling == "square" else ' rx="11"'
    return (
        f'<rect x="{x * _CELL - 11:g}" y="{y * _CELL - 11:g}" width="22" height="22"{rounding} fill="{FIRST_CLICK}" '
        'stroke="#b86e00" stroke-width="2"><title>First click</title></rect>'
    )
