"""What a text says of its grid outside the grid: a size, and a mine total."""

import re
from collections.abc import Iterable

from msgspec import Struct

from minewright.engine.errors import UnreadableBoard
from minewright.engine.spec import MAX_SIDE
from minewright.formats.grids.symbols import SEPARATORS, USUAL, tokens_of

DATE = re.compile(r"(?:19|20)\d\d(?:[-/]\d\d){2}|(?:\d\d?[./]){2}(?:19|20)\d\d|\b\d\d?:\d\d\b(?![^\s,;])")
_N = "([0-9]{1,5})"
_SIZE = re.compile(rf"(?<![\w.]){_N} ?[xX×] ?{_N}(?: ?[xX×/] ?{_N})?(?!\w)")
_NUMBERS = re.compile(rf'{_N}(?:[ ,;\t"]+{_N})?(?:[ ,;\t"]+{_N})?')
_KEYS = {"columns": "width", "cols": "width", "rows": "height", "bombs": "mines", "total mines": "mines"}
_KEY = f"(?P<key>width|height|mines|{'|'.join(_KEYS)})"
_PAIRS = re.compile(rf'{_KEY}[ \t:=,;"]*(?P<n>{_N})'), re.compile(f"(?P<n>{_N}) {_KEY}")
_FILLER = re.compile(r"\b(?:size|board|with|and|beginner|intermediate|expert|custom)\b|[\W_]")
# In a title, a total ends its phrase. "3 mines left" and "2 mines touch the corner" are something else.
_TOTALS = re.compile(rf"(?<!remaining )\b(?:mines|bombs) ?[:=] ?{_N}\b"), re.compile(rf"\b{_N} (?:mines|bombs)(?! ?\w)")
_LONGEST = 200


class Facts(Struct):
    """People write a `size` in either order. A `bare_total` is a number alone on its line."""

    size: tuple[int, int] | None = None
    width: int | None = None
    height: int | None = None
    mines: int | None = None
    bare_total: bool = False

    def width_for(self, height: int, longest: int = MAX_SIDE) -> int | None:
        """The stated width. A size in either order does not give it, if the `longest` row would fit the other way."""
        if self.size and height in self.size:
            return width if (width := sum(self.size) - height) <= height or longest > height else None
        return self.width

    def check_size(self, width: int, height: int, field: str) -> None:
        if self.size and self.size not in ((width, height), (height, width)):
            said = "{}×{}".format(*self.size)
        elif self.width not in (None, width):
            said = f"{self.width} columns"
        elif self.height not in (None, height):
            said = f"{self.height} rows"
        else:
            return
        raise UnreadableBoard(f"The heading says {said}, but the rows make {width}×{height}.", field)


def numbers_in(line: str) -> list[int]:
    """The figures of a line that has nothing else, such as `30x16x99`, `16 30` or `99`. It may also be a row."""
    line = line.strip(SEPARATORS) if "|" not in line else ""
    match = _SIZE.fullmatch(line) or _NUMBERS.fullmatch(line)
    return [int(number) for number in match.groups() if number] if match else []


def is_size_line(note: str, height: int) -> bool:
    """Whether a note gives a size or a total, and has no lone character beside it that could be a cell."""
    rest = _PAIRS[1].sub(" ", _PAIRS[0].sub(" ", _SIZE.sub(" ", note.lower())))
    return bool(read_facts([note], height)[1]) and (bool(numbers_in(note)) or USUAL.isdisjoint(tokens_of(rest)))


def read_facts(notes: Iterable[str], height: int | None = None) -> tuple[Facts, set[str]]:
    """The facts, and the notes that gave them. A size line overrules a title.

    A title whose size does not have the grid's `height` is about something else, such as the game that it is part of.
    """
    lines: dict[str, int | tuple[int, int]] = {}
    titles, used, alone = dict(lines), set(), []
    for note in (note for note in notes if len(note) <= _LONGEST):
        text = note.lower()
        size, rest = _SIZE.search(text), _SIZE.sub(" ", text)
        numbers, pairs = numbers_in(size[0] if size else text), None
        found: dict[str, int | tuple[int, int]] = (
            {"size": (numbers[0], numbers[1])} if numbers[1:] and all(numbers[:2]) else {}
        )
        found |= {"mines": numbers[2]} if len(numbers) == 3 else {}
        if len(numbers) == 1:
            alone += numbers
        elif pairs := next((pairs for pairs in _PAIRS if not _FILLER.sub("", pairs.sub(" ", rest))), None):
            found |= {_KEYS.get(pair["key"], pair["key"]): int(pair["n"]) for pair in pairs.finditer(rest)}
        elif size and height is not None and not {height, height + 1} & set(numbers[:2]):
            continue
        elif total := next(filter(None, (each.search(rest) for each in _TOTALS)), None):
            found["mines"] = int(total[1])
        (lines if pairs or not (size or rest.strip(f"{SEPARATORS}0123456789")) else titles).update(found)
        used |= {note} if found or (numbers and not size) else set()
    facts = Facts(**titles | lines)  # type: ignore[arg-type]
    if len(alone) > 1:  # the rows on one line, and the columns on the next
        facts.size = alone.pop(0), alone.pop(0)
    if alone:
        facts.mines, facts.bare_total = alone[0], True
    return facts, used
