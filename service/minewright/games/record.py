"""Games and races as they are stored. Times are in seconds from 1970.

They outlive a release, so a field may be added with a default, but never renamed or removed. Any other change needs a
new version, and a reader for the old one in first_version.py.
"""

import math
import struct
from collections.abc import Sequence
from typing import Any, Self, TypeVar

import msgspec
import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from minewright.daily.bodies import commitment
from minewright.engine.board import Board
from minewright.engine.board_id import pack_bits, unpack_bits
from minewright.engine.cell import Cell
from minewright.engine.playing.game import Action, Move
from minewright.engine.playing.guesses import Guesses
from minewright.engine.playing.resumed import ResumedGame, Snapshot
from minewright.engine.shape import Shape
from minewright.engine.spec import Spec
from minewright.errors import ServiceError
from minewright.schemas.games import Ending, GameDay, GameStatus
from minewright.schemas.races import Begin, RacePlayer, RaceStatus

_VERSION = b"\x02"
_ACTIONS: tuple[Action, ...] = ("reveal", "flag", "chord")
_MOVE = struct.Struct("<BBBI")  # action, row, col, milliseconds
MOVE_BYTES = _MOVE.size
_CELL = np.dtype("<u2")  # a row-major index
# No game in thousands by very fast players passed 7 a second.
_TOO_FAST_MOVES, _TOO_FAST_RATE = 10, 20


class Turn(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """The moves of one request."""

    packed: bytes
    by: str | None = None
    forgiven: bool = False
    changed: bytes = b""  # the cells that look different after it

    @classmethod
    def of(cls, moves: Sequence[Move], milliseconds: int, by: str | None) -> Self:
        packed = [_MOVE.pack(_ACTIONS.index(move.action), move.row, move.col, milliseconds) for move in moves]
        return cls(b"".join(packed), by)

    @property
    def count(self) -> int:
        return len(self.packed) // MOVE_BYTES

    @property
    def milliseconds(self) -> int:
        return int.from_bytes(self.packed[-4:], "little")

    @property
    def moves(self) -> list[Move]:
        rows = _MOVE.iter_unpack(self.packed)
        return [Move(_ACTIONS[action], row, col, at / 1000, self.by) for action, row, col, at in rows]

    @property
    def changed_cells(self) -> list[int]:
        cells: list[int] = np.frombuffer(self.changed, _CELL).tolist()
        return cells


def changed_in(snapshot: Snapshot) -> bytes:
    """For `Turn.changed`. A list, as a game's lists together are then no longer than its cells and its moves."""
    return np.unpackbits(np.frombuffer(snapshot.changed, np.uint8)).view(bool).nonzero()[0].astype(_CELL).tobytes()


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A game. Each request rewrites it, so it holds the position and only the latest turns. Pages hold the rest."""

    # A ranked game's name follows from its player and day, so that there can be only one. This makes its id a secret,
    # and tells it from any game that comes after a lost store.
    token: str
    width: int
    height: int
    mines: int
    shape: Shape | None = None
    made_at: float = 0
    expires_at: float
    client: str = "unknown"  # a digest of who made it
    slots: int = 1  # of MINEWRIGHT_MAX_GAMES

    player: str | None = None
    guesses: Guesses = "stand"
    flags_protect: bool = False
    lives: int = 1
    time_limit: float | None = None
    start: Cell | None = None
    race: str | None = None  # its id
    finish_within: float | None = None
    race_closes_at: float | None = None  # the race's `closes_at`, once the game has heard of it
    daily: GameDay | None = None
    sealed_until: float = 0
    closes_at: float | None = None  # the end of a sealed day whose board is shared
    terms: dict[str, Any] = {}  # the spec's fields as they were asked for, without the seed and the shape
    next: str | None = None  # the id of the game that follows it

    spec: Spec | None = None  # until the board is dealt. Its shape is left out, as the record has it
    layout: bytes = b""  # packed as in an id
    first_click: Cell | None = None
    salt: str | None = None
    commitment: str | None = None

    snapshot: Snapshot = field(default_factory=Snapshot)
    progress: float = 0.0
    useful_moves: int = 0  # reveals and chords that changed something
    began_at: float = 0
    milliseconds: int = 0  # of the last move
    ending: Ending | None = None
    ended_at: float = 0
    end_announced: bool = False  # in the results and in its race

    pages: int = 0
    paged_moves: int = 0
    turns: list[Turn] = []  # since the last page
    history_bytes: int = 0  # of all its turns
    last_request: bytes = b""  # its digest
    last_by: str | None = None
    last_forgiven: bool = False
    # The digests of the latest requests with a key, each with the count of moves before it. The count is inverted
    # (`~`) if all the request's moves were passed over.
    keys: dict[bytes, int] = {}
    unplayed: Turn | None = None  # the last request's moves, while the position is still from before them

    @property
    def status(self) -> GameStatus:
        if self.ending:
            return "won" if self.ending == "cleared" else "lost"
        return "playing" if self.snapshot.moves else "ready"

    @property
    def seconds(self) -> float:
        if self.ending in ("resigned", "time") and self.began_at:
            return round(max(self.ended_at - self.began_at, self.milliseconds / 1000), 3)
        return self.milliseconds / 1000

    @property
    def too_fast(self) -> bool:
        return self.useful_moves >= _TOO_FAST_MOVES and self.useful_moves > _TOO_FAST_RATE * self.seconds

    @property
    def deadline(self) -> float:
        """When it is lost on time, if it has not ended by then."""
        limit = self.began_at + self.time_limit if self.began_at and self.time_limit else math.inf
        return min(limit, self.closes_at or math.inf, self.race_closes_at or math.inf)

    @property
    def is_one_attempt(self) -> bool:
        return bool(self.race or self.sealed_until)

    @property
    def board(self) -> Board:
        layout = unpack_bits(self.layout, self.width * self.height)
        return Board(self.width, self.height, layout, self.first_click, shape=self.shape)

    def turns_after(self, pages: list[bytes]) -> list[Turn]:
        """The turns of its last pages, and then its own."""
        return [turn for page in pages for turn in decode_page(page)] + self.turns

    def dealt(self, board: Board) -> Self:
        digest = self.salt and commitment(self.salt, board.id)
        layout = pack_bits(board.layout)
        return replace(self, spec=None, layout=layout, first_click=board.first_click, commitment=digest)

    def ended(self, ending: Ending, now: float) -> Self:
        return replace(self, ending=ending, ended_at=now)

    def resume(self, guesses: Guesses = "stand") -> ResumedGame:
        return ResumedGame(self.board, self.snapshot, self.flags_protect, guesses, self.lives)


class Seat(Struct, frozen=True, array_like=True, gc=False):
    game: str  # its name
    claims: list[bytes]  # digests of the player, if there is one, and then of the key that took it
    standing: RacePlayer  # from when it was taken, until its game ends


class RaceRecord(Struct, frozen=True, kw_only=True, omit_defaults=True):
    game: Record  # what each seat gets a copy of
    seats: int
    slots: int
    taken: list[Seat] = []
    has_named_player: bool = False
    starts_at: float = 0
    begin: Begin = "full"
    closes_at: float | None = None  # `finish_within` after the first win
    next: str | None = None  # the id of the race that follows it

    @property
    def id(self) -> str:
        assert self.game.race is not None
        return self.game.race

    @property
    def deadline(self) -> float:
        """0 until the countdown begins."""
        return self.starts_at and min(self.starts_at + (self.game.time_limit or 0), self.closes_at or math.inf)

    @property
    def finished(self) -> bool:
        return bool(self.starts_at) and all(seat.standing.ending for seat in self.taken)

    def status(self, now: float) -> RaceStatus:
        return "finished" if self.finished else "running" if 0 < self.starts_at <= now else "waiting"

    def seat_of(self, game: str) -> Seat | None:
        """None if it was given up before the countdown."""
        return next((seat for seat in self.taken if seat.game == game), None)


Stored = TypeVar("Stored", Record, RaceRecord)


def encode(record: Record | RaceRecord) -> bytes:
    return _VERSION + msgspec.msgpack.encode(record)


def decode(stored: bytes, kind: type[Stored]) -> Stored:
    if not stored.startswith(_VERSION):
        raise ServiceError(
            "unavailable", "A newer release stored this game, and this server cannot read it: try again."
        )
    return msgspec.msgpack.decode(memoryview(stored)[len(_VERSION) :], type=kind)


def encode_page(turns: list[Turn]) -> bytes:
    return msgspec.msgpack.encode(turns)


def decode_page(page: bytes) -> list[Turn]:
    """A page of version 1 is bare moves, so it starts with an action's number."""
    return [Turn(page)] if page[0] < len(_ACTIONS) else msgspec.msgpack.decode(page, type=list[Turn])
