"""A picture of a board, in the classic colours."""

from minewright.engine.board import Board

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

_CELL = 24
_MINE = (
    f'<g id="m"><rect x=".5" y=".5" width="23" height="23" fill="{MINE_BACKGROUND}"/><circle cx="12" cy="12" r="6"/>'
    '<path d="M12 3.5v17M3.5 12h17M6.3 6.3l11.4 11.4M17.7 6.3L6.3 17.7" stroke="#000" stroke-width="1.6"/>'
    '<circle cx="10" cy="10" r="1.6" fill="#fff"/></g>'
)


def write(board: Board) -> str:
    width, height = board.width * _CELL, board.height * _CELL
    lines = "".join(f"M{x} 0V{height}" for x in range(0, width + 1, _CELL))
    lines += "".join(f"M0 {y}H{width}" for y in range(0, height + 1, _CELL))
    numbers = (f'<text id="n{n}" x="12" y="18" fill="{colour}">{n}</text>' for n, colour in NUMBER_COLOURS.items())
    cells = (
        f'<use href="#{"m" if symbol == "*" else f"n{symbol}"}" x="{col * _CELL}" y="{row * _CELL}"/>'
        for row, symbols in enumerate(board.grid)
        for col, symbol in enumerate(symbols)
        if symbol != "0"
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width + 2}" height="{height + 2}" '
        f'viewBox="-1 -1 {width + 2} {height + 2}" role="img" '
        'font-family="Verdana,DejaVu Sans,sans-serif" font-size="17" font-weight="bold" text-anchor="middle">'
        f"<title>Minesweeper board, {board.width}×{board.height} with {board.mines} mines</title>"
        f"<defs>{_MINE}{''.join(numbers)}</defs>"
        f'<rect width="{width}" height="{height}" fill="{BACKGROUND}"/>'
        f'<path d="{lines}" stroke="#999"/>{_first_click(board)}{"".join(cells)}</svg>'
    )


def _first_click(board: Board) -> str:
    if board.first_click is None:
        return ""
    x, y = board.first_click.col * _CELL + 1, board.first_click.row * _CELL + 1
    return (
        f'<rect x="{x}" y="{y}" width="22" height="22" fill="{FIRST_CLICK}" stroke="#b86e00" stroke-width="2">'
        "<title>First click</title></rect>"
    )
