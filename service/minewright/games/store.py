"""What a store of games must do. It knows nothing of the rules, and a race is to it one more game.

A store has a number of slots. To find room it drops finished games, oldest first, and then the oldest game of whichever
client holds the most slots. A race goes only together with its games. It never drops a game that is KEPT, and so it
refuses new ones of that kind while there is still some room for others.
"""

from typing import NamedTuple, Protocol

KEPT, FINISHED = "kept", "finished"
RESULTS = "results"  # the name that changes when a result is added
RESULT_SECONDS = 48 * 3600
CHANGES_AT_ONCE = 2000
CHANGES_KEPT = 2 * CHANGES_AT_ONCE
CLAIMED_AT_ONCE = 50
CLAIM_SECONDS = 5
FIRST_CURSOR = "0-0"


class Write(NamedTuple):
    name: str
    old: bytes | None  # the record that this replaces; None if there must be none
    new: bytes | None  # None deletes it
    expires_at: float = 0  # the same in every write of a game
    slots: int = 0
    holder: str = KEPT  # KEPT, FINISHED or a client
    age: float = 0  # a time, which orders a holder's games. For KEPT it is `expires_at`
    due: float = 0  # when to look at it again, though no one asks; 0 for never
    page: bytes = b""  # to add to its pages
    result: bytes = b""  # to add to the results
    part_of: str = ""  # the name of a seat's race, until the seat is given up
    note: bytes = b""  # replaces what a seat tells its race. A backup leaves it out


class Full(Exception):
    def __init__(self, room_at: float) -> None:
        self.room_at = room_at  # when enough kept games will have expired


class Store(Protocol):
    """Each method raises a ServiceError, `unavailable`, if the store cannot be used.

    A cursor is `<milliseconds>-<number>`, so it stays in order though a store is lost or replaced.
    """

    max_slots: int

    async def load(self, name: str) -> bytes | None:
        """The game's record. One that has expired may linger."""

    async def notes(self, race: str) -> list[bytes]:
        """Those of the race's games that have one, in any order."""

    async def pages(self, name: str, first: int = 0) -> list[bytes]:
        """The game's pages, in the order in which they were saved."""

    async def save(self, writes: list[Write], now: float) -> bool:
        """All or nothing. False unless each stored record is `old`. Raises Full if the slots cannot be had."""

    async def claim_due(self, now: float) -> list[str]:
        """Some games that are due, with all that it has no entry for. Each comes due again unless it is written."""

    async def count(self, now: float) -> tuple[int, int]:
        """Forget some games that have expired. Gives how many games are left, and their slots."""

    async def results(self, after: str, now: float) -> list[tuple[str, bytes]]:
        """The next results, each with its cursor."""

    async def changes(self, after: str | None) -> tuple[str, list[str]]:
        """A cursor, and the names that were written or dropped up to it. This may wait a moment for some.

        With no `after` it gives only the cursor. If there are CHANGES_AT_ONCE names, some may have been missed.
        """

    def close(self) -> None: ...


def most_kept(max_slots: int, writes: list[Write]) -> int:
    """The slots that these writes and the KEPT games may take together."""
    return max_slots - max_slots // 10 if adds_kept_game(writes) else max_slots


def adds_kept_game(writes: list[Write]) -> bool:
    """Moving one to another name does not."""
    return all(write.new for write in writes) and any(write.old is None and write.holder == KEPT for write in writes)


def results_kept(max_slots: int) -> int:
    """Only a client that deletes its games as they end can get this many within RESULT_SECONDS."""
    return 2 * max(max_slots, 25_000)
