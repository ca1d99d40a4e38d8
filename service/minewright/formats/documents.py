"""Boards and positions in JSON: Minewright's own answers, the bodies that it takes, and bare matrices."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias, TypeVar

import msgspec
from msgspec import Raw, Struct

from minewright.engine.board import Board, from_id, from_mine_cells, with_first_click
from minewright.engine.board_id import looks_like_id
from minewright.engine.cell import Cell
from minewright.engine.errors import UnreadableBoard
from minewright.engine.shape import Shape, ShapeLike
from minewright.engine.spec import MAX_SIDE
from minewright.formats import text
from minewright.formats.grids.facts import Facts, read_facts
from minewright.formats.grids.symbols import USUAL, cells_of
from minewright.formats.lines import Matrix, filled_lines

T = TypeVar("T")
FindInText: TypeAlias = Callable[[str, "Terms"], list[Callable[[], Board]]]

_START = re.compile(r'[\s\ufeff]*+(?:\{\s*"|\[\s*[\[{"])')
_FENCE = re.compile(r"(?:```|~~~)[`~]*+(?:[A-Za-z]{1,12}5?)?")
_MOST_FENCES = 2_000
_LONGEST_PROSE = 10_000
# A list whose first item is an object, a matrix, a list of grid rows or an id.
_LIST_OF_BOARDS = re.compile(rb'\[\s*(?:\{|\[\s*(?:\[|"[0-8*.]{3})|"A[Q-Za-v][\w-]{12})')
_ABSENT = Raw(b"null")
_DEEPEST = 3
# Decoded values take many times the memory of their text, so they are counted first.
_MOST_VALUES = 300_000
_MOST_LINES = 20_000


class Terms(NamedTuple):
    """What a caller gives beside its boards, whether it takes `many`, and where it wants the `skipped` lines."""

    mine: str | None
    shape: ShapeLike | None
    many: bool
    skipped: list[str]


class Document(Struct):
    """The fields that can hold a board or a position. Those that may be large stay undecoded until they are needed."""

    id: Raw = _ABSENT
    width: int | None = None
    height: int | None = None
    mines: Raw = _ABSENT
    mines_left: int | None = None
    first_click: Cell | tuple[int, int] | None = None
    mine_cells: Raw = _ABSENT
    grid: Raw = _ABSENT
    rows: Raw = _ABSENT
    board: Raw = _ABSENT
    boards: Raw = _ABSENT
    result: Raw = _ABSENT
    view: Raw = _ABSENT
    clues: Raw = _ABSENT
    mask: Raw = _ABSENT
    shape: Raw = _ABSENT
    # Minegauler's boards.
    x_size: int | None = None
    y_size: int | None = None
    mine_coords: Raw = _ABSENT


def split(content: str, field: str, skipped: list[str], many: bool = False) -> list[Raw] | None:
    """The JSON values in a text: one, one on each line, or those in Markdown's code fences. None if there are none."""
    if _START.match(content):
        return _split_bare(content, field, many)
    if "```" not in content and "~~~" not in content:
        return None
    parts = _FENCE.split(content, _MOST_FENCES)
    fenced, prose = parts[1::2], "\n".join(parts[::2])
    if not all(map(_START.match, fenced)) or not _is_only_prose(prose, fenced[0]):
        return None
    found = [_split_bare(part.strip(), field, many) for part in fenced]
    if not all(found):
        return None
    skipped += filled_lines(prose)
    return [value for values in found for value in values or []]


def _is_only_prose(prose: str, fenced: str) -> bool:
    """Whether the text round a fence can be ignored: it holds no row, and no size or total for a bare matrix."""
    if len(prose) > _LONGEST_PROSE:
        return False
    lines = list(filled_lines(prose))
    if any(map(USUAL.issuperset, map(cells_of, lines))):
        return False
    return fenced.lstrip().startswith("{") or not read_facts(lines)[1]


def _split_bare(content: str, field: str, many: bool) -> list[Raw] | None:
    content = content.lstrip("\ufeff")
    try:
        return [msgspec.json.decode(content, type=Raw)]
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        fault = str(error)
    if not content.lstrip().startswith("{"):
        return None  # rows in brackets, as Python and NumPy print them
    try:
        if many or content.count("\n") + content.count("\r") < _MOST_LINES:
            return [msgspec.json.decode(line, type=Raw) for line in filled_lines(content)]
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        pass
    if '":' not in content or (content.rstrip().endswith("}") and content.lstrip()[1] in "\r\n"):
        return None  # not cut short, and perhaps with a row on each line
    raise UnreadableBoard(f"The {field} starts as JSON, but cannot be read as that: {fault}.", field)


def find_boards(value: Raw, find_in_text: FindInText, terms: Terms, depth: int = 0) -> list[Callable[[], Board]]:
    """A function that reads each board in a value."""
    start = bytes(memoryview(value)[:200])
    if start.startswith(b'"'):
        return find_in_text(decode(value, str, "board"), terms)
    if start.startswith(b"[") and not _LIST_OF_BOARDS.match(start):
        return [partial(_from_matrix, value, terms, Facts())]
    if depth > _DEEPEST:
        return []
    if start.startswith(b"["):
        items = decode(value, list[Raw], "board", terms.many)
        if len(items) > _MOST_LINES and not terms.many:
            raise UnreadableBoard(f"The JSON lists {len(items):,} things, where one board is wanted.", "board")
        return [partial(_only, item, find_in_text, terms._replace(many=False), depth + 1) for item in items]
    if not start.startswith(b"{"):
        return []
    document = decode(value, Document, "board", many=True)
    terms = terms._replace(shape=stated_shape(document, "board") or terms.shape)
    for inner in (document.boards, document.result, document.board):
        is_rows = inner is document.board and is_list(inner)
        if not is_rows and (found := find_boards(inner, find_in_text, terms, depth + 1)):
            return [partial(_completed, read, document, terms) for read in found]
    return [partial(_read, document, terms)] if _layouts(document, terms) else []


def decode(value: Raw, kind: type[T], field: str, many: bool = False) -> T:
    if not many and len(value) > _MOST_VALUES and sum(map(bytes(value).count, (b",", b"[", b"{"))) > _MOST_VALUES:
        raise UnreadableBoard(f"The JSON has over {_MOST_VALUES:,} values, too many for one {field}.", field)
    try:
        return msgspec.json.decode(value, type=kind)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise UnreadableBoard(f"The JSON does not hold a {field}: {str(error)[:200]}.", field) from None


def decode_matrix(value: Raw, field: str) -> Matrix:
    if len(value) > MAX_SIDE and bytes(value).count(b",") > 2 * MAX_SIDE**2:
        raise UnreadableBoard(f"The {field} has too many cells: each side must be 1 to {MAX_SIDE}.", field)
    return decode(value, list[str | list[str | int | float | bool | None]], field)


def is_given(value: Raw) -> bool:
    return value != _ABSENT


def is_list(value: Raw) -> bool:
    return memoryview(value)[0] == ord("[")


def is_string(value: Raw) -> bool:
    return memoryview(value)[0] == ord('"')


def stated_facts(document: Document, field: str) -> Facts:
    is_number = memoryview(document.mines)[:1].tobytes().isdigit()
    mines = decode(document.mines, int, field) if is_number else None
    return Facts(width=document.width, height=document.height, mines=mines)


def stated_shape(document: Document, field: str) -> Shape | None:
    """Other programs write an array's `shape`, which is a list."""
    return decode(document.shape, Shape, field) if memoryview(document.shape)[0] == ord("{") else None


def _only(value: Raw, find_in_text: FindInText, terms: Terms, depth: int) -> Board:
    found = find_boards(value, find_in_text, terms, depth)
    if len(found) != 1:
        raise UnreadableBoard(f"Each item of the JSON list must be one board, but one holds {len(found)}.", "board")
    return found[0]()


def _layouts(document: Document, terms: Terms) -> dict[str, Callable[[], Board]]:
    layouts: dict[str, Callable[[], Board]] = {}
    if is_string(document.id) and looks_like_id(board_id := decode(document.id, str, "board")):
        layouts["id"] = partial(from_id, board_id, "board")
    for name in ("grid", "rows", "board"):
        if is_list(rows := getattr(document, name)):
            layouts[name] = partial(_from_matrix, rows, terms, stated_facts(document, "board"))
    if is_given(document.mine_cells):
        layouts["mine_cells"] = partial(_from_mine_cells, document, terms.shape)
    if is_given(document.mine_coords):
        layouts["mine_coords"] = partial(_from_minegauler, document)
    return layouts


def _from_matrix(rows: Raw, terms: Terms, facts: Facts) -> Board:
    return text.from_rows(decode_matrix(rows, "board"), terms.mine, facts, terms.shape)


def _from_mine_cells(document: Document, shape: ShapeLike | None) -> Board:
    if document.width is None or document.height is None:
        raise UnreadableBoard("The JSON has mine_cells, so it needs a width and a height too.", "board")
    cells = decode(document.mine_cells, list[Cell | tuple[int, int]], "board")
    if (mines := stated_facts(document, "board").mines) not in (None, len(cells)):
        raise UnreadableBoard(f"The board's mines is {mines}, but mine_cells lists {len(cells)}.", "board")
    return from_mine_cells(document.width, document.height, (Cell(*cell) for cell in cells), shape)


def _from_minegauler(document: Document) -> Board:
    if document.x_size is None or document.y_size is None:
        raise UnreadableBoard("The JSON has mine_coords, so it needs an x_size and a y_size too.", "board")
    places = decode(document.mine_coords, list[tuple[int, int]], "board")
    if len(set(places)) < len(places):
        raise UnreadableBoard("This Minegauler board has several mines in one cell: a cell can hold one.", "board")
    return from_mine_cells(document.x_size, document.y_size, (Cell(y, x) for x, y in places))


def _read(document: Document, terms: Terms) -> Board:
    """An answer gives its layout in several ways, and someone may have edited only one."""
    (name, read), *_ = _layouts(document, terms).items()
    board = _completed(read, document, terms)
    for other_name, read in list(_layouts(document, terms._replace(shape=board.shape)).items())[1:]:
        if (board.width, board.layout) != ((other := read()).width, other.layout):
            raise UnreadableBoard(f"The JSON's {name} and {other_name} are different boards: keep one.", "board")
    return board


def _completed(read: Callable[[], Board], document: Document, terms: Terms) -> Board:
    return with_first_click(text.with_shape(read(), terms.shape), document.first_click, "board")
