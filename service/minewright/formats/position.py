"""Positions, puzzles and masks: one grid as text, JSON or a matrix, perhaps with the mine total."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from msgspec import Raw

from minewright.engine.errors import InvalidRequest, UnreadableBoard
from minewright.engine.shape import Shape, ShapeLike
from minewright.engine.spec import MAX_SIDE
from minewright.engine.view import View, view_from_rows
from minewright.formats import documents, metasweeper, tatham
from minewright.formats.grids.facts import Facts
from minewright.formats.grids.legend import Legend
from minewright.formats.grids.mask_legend import MaskLegend
from minewright.formats.grids.reading import Reading, find_grids, read_rows
from minewright.formats.grids.view_legend import ViewLegend
from minewright.formats.lines import Source, all_lines, decode

LegendFor: TypeAlias = Callable[[ShapeLike | None], Legend]


def read_position(
    source: Source,
    mines: int | None = None,
    *,
    mine: str | None = None,
    covered: str | None = None,
    total_known: bool = True,
    shape: ShapeLike | None = None,
    skipped: list[str] | None = None,
) -> tuple[View, int | None]:
    """The view and the mine total, which the caller or the text gives. The total is None unless `total_known`.

    `covered` is the symbol of a covered cell, and `mine` that of a flag. Lines that are passed over go into `skipped`.
    """
    if mine is None and covered is None and (view := as_written(source, shape)):
        total = mines
    else:
        view, total = read_view(source, partial(ViewLegend, mine=mine, covered=covered), shape, mines, skipped)
    if total is None and total_known:
        raise InvalidRequest("mines is missing: give the board's total, or start the view with a WxHxM line.", "mines")
    return view, total if total_known else None


def read_mask(source: Source, tiling: str | None = None, skipped: list[str] | None = None) -> list[str]:
    """Rows of `#` and `-`. Hexagons may be drawn with their odd rows indented."""
    return _read(source, lambda _: MaskLegend(tiling), None, skipped)[0].rows


def as_written(source: Source, shape: ShapeLike | None) -> View | None:
    """What frontends send has one reading. Trying the others would take longer than the hint does."""
    if isinstance(source, list) and len(source) <= MAX_SIDE and all(isinstance(row, str) for row in source):
        with suppress(UnreadableBoard, InvalidRequest):
            return view_from_rows(source, shape)
    return None


def read_view(
    source: Source, legend_for: LegendFor, shape: ShapeLike | None, mines: int | None, skipped: list[str] | None
) -> tuple[View, int | None]:
    (rows, facts, _), legend = _read(source, legend_for, shape, skipped)
    # The caller's total overrides a stated one, but a bare number that is not the total may be a row cut short.
    if facts.bare_total and mines not in (None, facts.mines):
        raise legend.refuse(f"starts with {facts.mines}, which is neither a whole row nor the mine total.")
    view = view_from_rows(rows, None if legend.shape == Shape() else legend.shape)
    return view, facts.mines if mines is None else mines


def _read(
    source: Source, legend_for: LegendFor, shape: ShapeLike | None, skipped: list[str] | None
) -> tuple[Reading, Legend]:
    legend, skipped = legend_for(shape), [] if skipped is None else skipped
    if not isinstance(source, bytes | str):
        return read_rows(source, legend, Facts()), legend
    if (content := decode(source) if isinstance(source, bytes) else source) is None:
        raise legend.refuse("must be a text file, but this one is binary.")
    if values := documents.split(content, legend.field, skipped):
        _check_one(len(values), legend)
        if found := _read_json(values[0], legend_for, shape, skipped):
            return found
    if not content.strip():
        raise legend.refuse("is empty: write a row on each line.")
    if tatham.is_save(content):
        raise legend.refuse("is a save from Tatham's Mines, which is only read as a board.")
    lines = all_lines(content, legend.field)
    readers: list[Callable[[], Reading]]
    if metasweeper.recognises(lines):
        readers = [partial(read_rows, rows, legend, facts) for rows, facts in metasweeper.view_grids(lines)]
    else:
        readers = find_grids(lines, legend)
    _check_one(len(readers), legend)
    reading = readers[0]()
    skipped += reading.skipped
    return reading, legend


def _read_json(
    value: Raw, legend_for: LegendFor, shape: ShapeLike | None, skipped: list[str]
) -> tuple[Reading, Legend] | None:
    field = legend_for(shape).field
    if documents.is_list(value):
        return _read(documents.decode_matrix(value, field), legend_for, shape, skipped)
    document = documents.decode(value, documents.Document, field)
    given = document.view, document.clues, document.grid, document.rows, document.board, document.mask
    if (rows := next(filter(documents.is_given, given), None)) is None:
        return None
    facts, shape = documents.stated_facts(document, field), documents.stated_shape(document, field) or shape
    if documents.is_string(rows):
        found, legend = _read(documents.decode(rows, str, field), legend_for, shape, skipped)
    else:
        found = read_rows(documents.decode_matrix(rows, field), legend := legend_for(shape), facts)
    if facts.mines is not None:
        found.facts.mines = facts.mines
    elif document.mines_left is not None:
        found.facts.mines = document.mines_left + sum(row.count("F") + row.count("K") for row in found.rows)
    return found, legend


def _check_one(count: int, legend: Legend) -> None:
    if count == 0:
        raise legend.refuse_words()
    if count > 1:
        raise UnreadableBoard(
            f"The text holds {count:,} grids: send one at a time. If they are one, remove what lies between its rows.",
            legend.field,
        )
