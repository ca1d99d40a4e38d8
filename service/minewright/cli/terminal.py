"""What people see: coloured boards, tables and progress bars."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from msgspec import UNSET
from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.measuring.analysis import Analysis
from minewright.engine.shape import HOLE_SYMBOL, Shape
from minewright.formats.svg import BACKGROUND, FIRST_CLICK, MINE_BACKGROUND, NUMBER_COLOURS

_START = "#8fd694"

console = Console(highlight=False, markup=False, soft_wrap=True)


@contextmanager
def progress_bar(description: str, total: int, wanted: bool = True) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the work done so far. The bar goes to standard error, if that is a terminal."""
    hidden = not (wanted and sys.stderr.isatty())
    with Progress(console=Console(stderr=True), transient=True, disable=hidden, redirect_stdout=False) as progress:
        bar = progress.add_task(description, total=total)
        yield lambda done: progress.update(bar, completed=done)


def show_board(board: Board, analysis: Analysis) -> None:
    marks = dict.fromkeys(analysis.starts or (), _START)
    marks |= {board.first_click: FIRST_CLICK} if board.first_click else {}
    show_grid(board.grid, marks, board.shape)
    percentile = "" if analysis.bbbv_percentile is None else f" (above {analysis.bbbv_percentile:.0f}% of fair deals)"
    facts = {
        "size": f"{board.width}×{board.height}, {board.mines} mines",
        "shape": board.shape and _describe(board.shape),
        "first click": board.first_click and f"{board.first_click}, opens {analysis.first_click_opens}",
        "logic": analysis.logic,
        "rating": analysis.stalls and f"{analysis.rating} ({analysis.stalls})",
        "3BV": f"{analysis.bbbv}{percentile}",
        "ZiNi": analysis.zini,
        "min clicks": analysis.min_clicks or None,
        "openings": analysis.openings,
        "islands": analysis.islands,
        "starts": None if analysis.starts is UNSET else f"{len(analysis.starts)}, shaded green",
        "seed": board.spec and repr(board.spec.seed),
        "id": board.id,
    }
    for name, value in facts.items():
        if value is not None:
            console.print(Text.assemble((f"{name:<13}", "dim"), str(value)))


def _describe(shape: Shape) -> str:
    cells = "listed neighbours" if shape.neighbours else shape.tiling
    return cells if shape.wrap == "none" else f"{cells}, wrap {shape.wrap}"


def show_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    table = Table(*headings, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*("" if value is None else str(value) for value in row))
    console.print(table)


def show_grid(rows: list[str], marks: Mapping[Cell, str], shape: Shape | None = None) -> None:
    for row, symbols in enumerate(rows):
        line = Text(" " if shape and shape.tiling == "hex" and row % 2 else "")
        for col, symbol in enumerate(symbols):
            if symbol == HOLE_SYMBOL:
                line.append("  ")
                continue
            ground = marks.get(Cell(row, col), MINE_BACKGROUND if symbol in "*?F" else BACKGROUND)
            colour = NUMBER_COLOURS.get(symbol, "#999999" if symbol == "0" else "#000000")
            line.append("· " if symbol == "0" else f"{symbol} ", f"bold {colour} on {ground}")
        console.print(line)
