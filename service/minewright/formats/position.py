"""Positions: rows of a view as text, JSON or a matrix, perhaps with the mine total."""

from contextlib import suppress
from typing import NamedTuple

from msgspec import Raw

from minewright.engine.errors import InvalidRequest, UnreadableBoard
from minewright.engine.shape import ShapeLike
from minewright.engine.spec import MAX_SIDE
from minewright.engine.view import View, view_from_rows
from minewright.formats import documents, metasweeper, shaped, tatham
from minewright.formats.grids.facts import Facts
from minewright.formats.grids.reading import Reader
from minewright.formats.lines import Matrix, Source, all_lines, decode


class _Position(NamedTuple):
    rows: list[str]
    facts: Facts
    shape: ShapeLike | None = None


def read_position(
    source: Source,
    mines: int | None = None,
    *,
    mine: str | None = None,
    covered: str | None = None,
    total_known: bool = True,
    shape: ShapeLike | None = None,
) -> tuple[View, int | None]:
    """The view and the mine total, which the caller or the text gives. The total is None unless `total_known`.

    `covered` is the symbol of a covered cell, and `mine` that of a flag.
    """
    is_named = mine is not None or covered is not None
    if not is_named and shape is None and (mines is not None or not total_known) and (view := _as_written(source)):
        return view, mines if total_known else None
    reader = Reader("view", mine, covered)
    if isinstance(source, bytes):
        if (content := decode(source)) is None:
            raise UnreadableBoard("The position must be a text file, but this one is binary.", "view")
        source = content
    found = _read_text(reader, source, shape) if isinstance(source, str) else _read_rows(reader, source, Facts(), shape)
    if is_named and found.shape is not None:
        field = "covered" if mine is None else "mine"
        raise InvalidRequest(f"{field} cannot go with a shape: write ? for a covered cell and F for a flag.", field)
    total = None if not total_known else found.facts.mines if mines is None else mines
    # The caller's total overrides a stated one, but a bare number that is not the total may be a row cut short.
    if found.facts.bare_total and total != found.facts.mines:
        raise UnreadableBoard(
            f"The view's first line, {found.facts.mines}, is neither a whole row nor the mine total.", "view"
        )
    if total is None and total_known:
        raise InvalidRequest("mines is missing: give the board's total, or start the view with a WxHxM line.", "mines")
    return view_from_rows(found.rows, found.shape), total


def _as_written(source: Source) -> View | None:
    """What frontends send has one reading. Trying the others would take longer than the hint does."""
    if isinstance(source, list) and len(source) <= MAX_SIDE and all(isinstance(row, str) for row in source):
        with suppress(UnreadableBoard):
            return view_from_rows(source)
    return None


def _read_rows(reader: Reader, rows: str | Matrix, facts: Facts, shape: ShapeLike | None) -> _Position:
    if shape is None:
        return _Position(reader.read_rows(rows, facts).rows, facts)
    return _Position([row.replace("💥", "K") for row in shaped.rows_of(rows, "view")], facts, shape)


def _read_text(reader: Reader, content: str, shape: ShapeLike | None) -> _Position:
    if values := documents.split(content, "view"):
        _check_one(len(values))
        if found := _read_json(reader, values[0], shape):
            return found
    if not content.strip():
        raise UnreadableBoard("The view is empty: write a row on each line.", "view")
    if shape is not None:
        return _read_rows(reader, content, Facts(), shape)
    if tatham.is_save(content):
        raise UnreadableBoard("A save from Tatham's Mines is read as a board, and not as a position.", "view")
    lines = all_lines(content, "view")
    if metasweeper.recognises(lines):
        grids = metasweeper.view_grids(lines)
        _check_one(len(grids))
        return _read_rows(reader, *grids[0], None)
    readers = reader.find(lines)
    _check_one(len(readers))
    return _Position(*readers[0]()[:2])


def _read_json(reader: Reader, value: Raw, shape: ShapeLike | None) -> _Position | None:
    if documents.is_list(value):
        return _read_rows(reader, documents.decode_matrix(value, "view"), Facts(), shape)
    document = documents.decode(value, documents.Document, "view")
    given = document.view, document.clues, document.grid, document.rows, document.board
    if (rows := next(filter(documents.is_given, given), None)) is None:
        return None
    facts, shape = documents.stated_facts(document, "view"), documents.stated_shape(document, "view") or shape
    if documents.is_string(rows):
        found = _read_text(reader, documents.decode(rows, str, "view"), shape)
    else:
        found = _read_rows(reader, documents.decode_matrix(rows, "view"), facts, shape)
    if facts.mines is not None:
        found.facts.mines = facts.mines
    elif document.mines_left is not None:
        found.facts.mines = document.mines_left + sum(row.count("F") + row.count("K") for row in found.rows)
    return found


def _check_one(count: int) -> None:
    if count > 1:
        raise UnreadableBoard(
            f"The text holds {count:,} positions: send one at a time. If they are one, remove what lies between its "
            "rows.",
            "view",
        )
