"""What a backup holds. A store works out the rest again, as it next looks at each game."""

from collections.abc import Iterable
from typing import NamedTuple


class Game(NamedTuple):
    name: str
    expires_at: float
    record: bytes | None  # None if it has gone since it was last given
    pages: list[bytes]


class Result(NamedTuple):
    cursor: str
    result: bytes


class Contents(NamedTuple):
    games: Iterable[list[Game]]  # some at a time. A later copy of a game replaces an earlier one
    results: Iterable[Result]  # to be read after the games
    served_days: dict[str, bytes]
