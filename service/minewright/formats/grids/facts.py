"""What a text says of its grid outside the grid: a size, and a mine total."""

import re
from collections.abc import Iterable

from msgspec import Struct

from minewright.engine.errors import UnreadableBoard
from minewright.formats.grids.symbols import SEPARATORS

_N = "([0-9]{1,9})"
_SIZE = re.compile(rf"(?<![\w.]){_N} ?[xX×] ?{_N}(?: ?[xX×/] ?{_N})?(?!\w)")
_NUMBERS = re.compile(rf'{_N}(?:[ ,;\t"]+{_N})?(?:[ ,;\t"]+{_N})?')
_KEYS = {"columns": "width", "cols": "width", "rows": "height", "bombs": "mines", "total mines": "mines"}
_KEY = f"(?P<key>width|height|mines|{'|'.join(_KEYS)})"
_PAIRS = re.compile(rf'{_KEY}[ \t:=,;"]*(?P<n>{_N})'), re.compile(f"(?P<n>{_N}) {_KEY}")
_FILLER = re.compile(r"\b(?:size|board|with|and|beginner|intermediate|expert|custom)\b|[\W_]")
_LONGEST = 200


class Facts(Struct):
    """People write a `size` in either order. One `in_title` may be of something else, such as the whole game."""

    size: tuple[int, int] | None = None
    in_title: bool = False
    width: int | None = None
    height: int | None = None
    mines: int | None = None
    bare_total: bool = False

    def width_for(self, height: int) -> int | None:
        return sum(self.size) - height if self.size and not self.in_title and height in self.size else self.width

    def check_size(self, width: int, height: int, field: str) -> None:
        binds = self.size and (not self.in_title or {width, height} & set(self.size))
        if self.size and binds and self.size not in ((width, height), (height, width)):
            said = "{}×{}".format(*self.size)
        elif self.width not in (None, width):
            said = f"{self.width} columns"
        elif self.height not in (None, height):
            said = f"{self.height} rows"
        else:
            return
        raise UnreadableBoard(f"The {field}'s heading says {said}, but its rows make {width}×{height}.", field)


def numbers_in(line: str) -> list[int]:
    """The figures of a line that has nothing else, such as `30x16x99`, `16 30` or `99`. It may also be a row."""
    line = line.strip(SEPARATORS) if "|" not in line else ""
    match = _SIZE.fullmatch(line) or _NUMBERS.fullmatch(line)
    return [int(number) for number in match.groups() if number] if match else []


def read_facts(notes: Iterable[str]) -> Facts:
    """Figures bind only in a line that holds nothing else: "2 mines touch the corner" is not a total."""
    facts = Facts()
    for note in (note.lower() for note in notes if len(note) <= _LONGEST):
        size, rest = _SIZE.search(note), _SIZE.sub(" ", note)
        pairs = next((pairs for pairs in _PAIRS if not _FILLER.sub("", pairs.sub(" ", rest))), None)
        for pair in pairs.finditer(rest) if pairs else ():
            setattr(facts, _KEYS.get(pair["key"], pair["key"]), int(pair["n"]))
        numbers = numbers_in(size[0] if size else note)
        in_title = size is not None and pairs is None
        if len(numbers) == 1:
            facts.mines, facts.bare_total = numbers[0], True
        elif any(numbers) and not (in_title and facts.size):
            facts.size, facts.in_title = (numbers[0], numbers[1]), in_title
            facts.mines = numbers[2] if len(numbers) == 3 and not in_title else facts.mines
    return facts
