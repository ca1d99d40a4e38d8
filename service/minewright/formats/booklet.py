"""Puzzles as a booklet to print, in black and white. This needs the extra `pdf`."""

import struct
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from minewright.engine.errors import InvalidRequest, quoted
from minewright.engine.puzzles.puzzle import Puzzle
from minewright.engine.puzzles.spec import PuzzleSpec
from minewright.engine.shape import NUMBER_SYMBOLS, Shape
from minewright.formats.drawing import Drawing, Lines

_PAPERS = {"a4": A4, "letter": LETTER}
_LEVELS = {"single": "Easy", "subset": "Medium", "overlap": "Hard", "exact": "Expert"}
_TOUCHING = {
    "square": "at a side or a corner: up to 8 cells",
    "hex": "at a side: up to 6 cells",
    "triangle": "at a side or a corner: up to 12 cells",
}
_HELVETICA_LETTERS = set(filter(str.isprintable, bytes(range(256)).decode("cp1252", "ignore")))

# Lengths are in points, of which an inch has 72.
_MARGIN, _GAP, _CAPTION, _LINE = 42, 18, 15, 14
_SMALLEST_CELL, _LARGEST_CELL = 7, 32
_SMALLEST_TITLE, _TITLE_SIZE = 9, 16


class _Part(NamedTuple):
    """The puzzles, or the solutions."""

    heading: str  # with {} for the title
    rules: list[str]
    grids: tuple[tuple[int, int], ...]  # the columns and rows that a page may have
    good_cell: float  # a page holds fewer, to keep cells this large


class _Layout(NamedTuple):
    columns: int
    rows: int
    cell: float


_PUZZLE_GRIDS = ((2, 3), (2, 2), (1, 3), (1, 2), (2, 1), (1, 1))
_SOLUTIONS = _Part("Solutions: {}", [], ((3, 4), (3, 3), (2, 4), *_PUZZLE_GRIDS), 11)


class Booklet(NamedTuple):
    """What all its pages share."""

    paper: str
    title: str
    font: str  # of the title
    seed: str  # as it is printed


def plan(spec: PuzzleSpec, paper: str, title: str | None = None, font_file: Path | None = None) -> Booklet:
    """Refuses what cannot be printed, before any puzzle is made."""
    blank = Drawing(["?" * spec.width] * spec.height, spec.shape)
    if _layout(blank, _puzzles_part(spec), paper).cell < _SMALLEST_CELL:
        detail = f"A puzzle of {spec.width} by {spec.height} would be too small to read on one page: use shorter sides."
        raise InvalidRequest(detail, "width" if spec.width > spec.height else "height")
    title = " ".join(normalize("NFC", title or "").split()) or "Minesweeper puzzles"
    font, letters = _load_font(font_file) if font_file else ("Helvetica-Bold", _HELVETICA_LETTERS)
    if missing := [letter for letter in title if letter not in letters]:
        detail = f"The title's font has no {quoted(missing[0])}: give --font a TrueType file that has it."
        raise InvalidRequest(detail, "title")
    if _size_to_fit(_SOLUTIONS.heading.format(title), font, _TITLE_SIZE, paper) < _SMALLEST_TITLE:
        raise InvalidRequest("The title does not fit on one line: keep it to about 80 characters.", "title")
    seed = "".join(letter if letter in _HELVETICA_LETTERS else ascii(letter)[1:-1] for letter in spec.seed)
    return Booklet(paper, title, font, seed)


def write(booklet: Booklet, puzzles: Sequence[Puzzle], *, clues: bool = True, solutions: bool = True) -> bytes:
    """The puzzles in the order given, then their solutions. All have one size and shape."""
    parts = [_puzzles_part(puzzles[0].spec)] * clues + [_SOLUTIONS] * solutions
    file = BytesIO()
    canvas = Canvas(file, pagesize=_PAPERS[booklet.paper], invariant=True, pageCompression=True)
    canvas.setTitle(parts[0].heading.format(booklet.title))
    canvas.setAuthor("Minewright")
    for part in parts:
        _write_part(canvas, part, puzzles, booklet)
    canvas.save()
    return file.getvalue()


def _load_font(file: Path) -> tuple[str, set[str]]:
    """Its name, and the letters that it has."""
    try:
        font = TTFont(str(file), BytesIO(file.read_bytes()))
    except (TTFError, struct.error):
        raise InvalidRequest(f"{file} is not a TrueType font that a PDF may hold: give a .ttf file.", "font") from None
    registerFont(font)
    return font.fontName, set(map(chr, font.face.charToGlyph))


def _size_to_fit(text: str, font: str, largest: float, paper: str) -> float:
    return min(largest, (_PAPERS[paper][0] - 2 * _MARGIN) / stringWidth(text, font, 1))


def _puzzles_part(spec: PuzzleSpec) -> _Part:
    shape = spec.shape or Shape()
    total = " Each puzzle says how many there are." if spec.total_known else ""
    wrap = "" if shape.wrap == "none" else " A dashed edge joins the opposite one."
    rules = [
        f"Find all the mines.{total} A cell with a number is never a mine.",
        f"A number counts the mines in the cells that touch it {_TOUCHING[shape.tiling]}.",
        f"There is one solution, and you never need to guess.{wrap}",
    ]
    return _Part("{}", rules, _PUZZLE_GRIDS, 18)


def _room(part: _Part, paper: str) -> tuple[float, float]:
    """The width and height below a page's heading."""
    width, height = _PAPERS[paper]
    return width - 2 * _MARGIN, height - 2 * _MARGIN - _LINE * (len(part.rules) + 2)


def _layout(drawing: Drawing, part: _Part, paper: str) -> _Layout:
    width, height = _room(part, paper)
    for columns, rows in part.grids:
        across = ((width + _GAP) / columns - _GAP) / drawing.width
        down = ((height + _GAP) / rows - _GAP - _CAPTION) / drawing.height
        if min(across, down) >= part.good_cell:
            break
    return _Layout(columns, rows, min(across, down, _LARGEST_CELL))


def _write_part(canvas: Canvas, part: _Part, puzzles: Sequence[Puzzle], booklet: Booklet) -> None:
    drawings = [Drawing(each.solution if part is _SOLUTIONS else each.clues, each.shape) for each in puzzles]
    columns, rows, cell = _layout(drawings[0], part, booklet.paper)
    width, height = _room(part, booklet.paper)
    across, down = (width + _GAP) / columns, (height + _GAP) / rows
    for first in range(0, len(puzzles), columns * rows):
        _write_heading(canvas, part, booklet)
        _write_footer(canvas, booklet)
        for index in range(first, min(first + columns * rows, len(puzzles))):
            row, column = divmod(index - first, columns)
            drawn_width = drawings[index].width * cell
            canvas.saveState()
            left = _MARGIN + column * across + (across - _GAP - drawn_width) / 2
            canvas.translate(left, _MARGIN + height - row * down - _CAPTION)
            _write_caption(canvas, index + 1, None if part is _SOLUTIONS else puzzles[index])
            _draw(canvas, drawings[index], cell)
            canvas.restoreState()
        canvas.showPage()


def _write_heading(canvas: Canvas, part: _Part, booklet: Booklet) -> None:
    (_, height), heading = _PAPERS[booklet.paper], part.heading.format(booklet.title)
    canvas.setFont(booklet.font, _size_to_fit(heading, booklet.font, _TITLE_SIZE, booklet.paper))
    canvas.drawString(_MARGIN, height - _MARGIN - 10, heading)
    canvas.setFont("Helvetica", 10.5)
    for line, rule in enumerate(part.rules, 2):
        canvas.drawString(_MARGIN, height - _MARGIN - line * _LINE, rule)


def _write_footer(canvas: Canvas, booklet: Booklet) -> None:
    footer = f"Page {canvas.getPageNumber()}   ·   Seed: {booklet.seed}"
    canvas.setFont("Helvetica", _size_to_fit(footer, "Helvetica", 9, booklet.paper))
    canvas.drawCentredString(_PAPERS[booklet.paper][0] / 2, _MARGIN - 18, footer)


def _write_caption(canvas: Canvas, number: int, puzzle: Puzzle | None) -> None:
    text = canvas.beginText(0, 5)
    text.setFont("Helvetica-Bold", 11)
    text.textOut(f"{number}.")
    if puzzle:
        total = "" if puzzle.mines is None else f", {puzzle.mines} mine{'' if puzzle.mines == 1 else 's'}"
        text.setFont("Helvetica", 10)
        text.textOut(f"  {_LEVELS[puzzle.analysis.logic]}{total}")
    canvas.drawText(text)


def _draw(canvas: Canvas, drawing: Drawing, cell: float) -> None:
    """Down and to the right of the origin."""
    scale = np.array((cell, -cell))
    canvas.setLineJoin(1)
    canvas.setLineWidth(0.5)
    for cells, grey in ((drawing.where("?*S"), 1), (drawing.where(NUMBER_SYMBOLS), 0.92), (drawing.gaps(), 0.35)):
        canvas.setFillGray(grey)
        _trace(canvas, drawing.outlines[cells] * scale)
    ends, wraps = drawing.border()
    canvas.setFillGray(0)
    canvas.setLineWidth(max(1.2, cell / 13))
    canvas.setDash([cell / 7], -cell / 14 % (2 * cell / 7))
    _trace(canvas, wraps * scale)
    canvas.setDash()
    canvas.setLineCap(1)
    _trace(canvas, ends * scale)
    _mark(canvas, drawing.symbols, drawing.centres * scale, cell)


def _trace(canvas: Canvas, lines: Lines) -> None:
    """Outlines are filled too."""
    path, closed = canvas.beginPath(), lines.shape[1] > 2
    for start, *others in lines.tolist():
        path.moveTo(*start)
        for point in others:
            path.lineTo(*point)
        if closed:
            path.close()
    if len(lines):
        canvas.drawPath(path, fill=int(closed))


def _mark(canvas: Canvas, symbols: NDArray[np.str_], centres: NDArray[np.float64], cell: float) -> None:
    for symbol, (x, y) in zip(symbols.tolist(), centres.tolist(), strict=True):
        if symbol == "*":
            canvas.circle(x, y, 0.3 * cell, stroke=0, fill=1)
        elif (number := NUMBER_SYMBOLS.find(symbol)) >= 0:
            size = cell * (0.7 if number < 10 else 0.58)
            canvas.setFont("Helvetica-Bold", size)
            canvas.drawCentredString(x, y - 0.35 * size, str(number))
