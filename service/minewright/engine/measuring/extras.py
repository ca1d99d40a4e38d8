"""Working out what `include` asks for, in slices.

Each extra has a name in engine/include.py, a field of that name in `Analysis` and in `Extras`, and a function here.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec import Struct, field

from minewright.engine.board import Board
from minewright.engine.include import Extra, Include
from minewright.engine.measuring.min_clicks import ClickSearch, advance_min_clicks
from minewright.engine.measuring.starts import StartSearch, advance_starts

Found: TypeAlias = dict[str, Any]
"""Fields of an `Analysis`, by name."""

_CLASSIC_ONLY = ("min_clicks",)  # null for a shape
_STEPS_AT_A_TIME = 2_000_000  # so that a program can be interrupted


class Extras(Struct):
    """How far each extra has come. Queued jobs carry this between workers."""

    starts: StartSearch = field(default_factory=StartSearch)
    min_clicks: ClickSearch = field(default_factory=ClickSearch)

    @property
    def steps(self) -> int:
        return sum(getattr(self, name).steps for name in _ADVANCE)


# Each takes the board, its own state and about how many steps to work. It returns None until it has its value, and
# that value at once from then on.
_ADVANCE: dict[Extra, Callable[[Board, Any, int], object]] = {
    "starts": advance_starts,
    "min_clicks": advance_min_clicks,
}


def advance_extras(board: Board, include: Include, extras: Extras, steps: int) -> Found | None:
    """Work for about `steps` more on each. Returns the fields once all are in."""
    wanted = [name for name in include if board.shape is None or name not in _CLASSIC_ONLY]
    found: Found = {name: _ADVANCE[name](board, getattr(extras, name), steps) for name in wanted}
    return None if any(value is None for value in found.values()) else {name: found.get(name) for name in include}


def find_extras(board: Board, include: Include) -> Found:
    extras = Extras()
    while (found := advance_extras(board, include, extras, _STEPS_AT_A_TIME)) is None:
        pass
    return found
