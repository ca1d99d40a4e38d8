"""A game as it is stored.

Games outlive a release, so a field may be added with a default, but never renamed or removed. Any other change needs a
new version, and a reader for the old one.
"""

import secrets
from collections.abc import Sequence
from typing import Self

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
from minewright.engine.spec import Spec
from minewright.errors import ServiceError
from minewright.schemas.games import GameDay

_VERSION = b"\x01"
_ACTIONS: tuple[Action, ...] = ("reveal", "flag", "chord")
_MOVE = np.dtype([("action", "u1"), ("row", "u1"), ("col", "u1"), ("milliseconds", "<u4")])
MOVE_BYTES = _MOVE.itemsize
_PAGE_BYTES = 256 * MOVE_BYTES


def random_hex() -> str:
    return secrets.token_hex(16)


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Times are in seconds from 1970.

    A move rewrites the record, so that holds only the latest moves. Once they fill a page, the store keeps it apart.
    """

    # The id is the store's name for the game, and then this. A ranked game's name follows from its player and day, so
    # that there can be only one; this makes its id a secret, and tells it from any that comes after a lost store.
    token: str
    width: int
    height: int
    mines: int
    expires_at: float
    player: str | None = None
    guesses: Guesses = "stand"
    flags_protect: bool = False
    start: Cell | None = None
    slots: int = 1  # of MINEWRIGHT_MAX_GAMES

    daily: GameDay | None = None
    sealed_until: float = 0
    closes_at: float | None = None
    guessable: bool = False  # sealed with the development secret

    spec: Spec | None = None  # until the board is dealt
    layout: bytes = b""  # packed as in an id
    first_click: Cell | None = None
    salt: str | None = None
    commitment: str | None = None

    snapshot: Snapshot = field(default_factory=Snapshot)
    finished: bool = False
    began_at: float = 0
    milliseconds: int = 0
    latest_moves: bytes = b""
    last_request: bytes = b""  # its digest
    waiting: bytes = b""  # its moves, while the snapshot, `finished` and `latest_moves` are from before them

    @property
    def has_pages(self) -> bool:
        return len(self.latest_moves) < self.snapshot.moves * MOVE_BYTES

    @property
    def changed_cells(self) -> int:
        return int.from_bytes(self.snapshot.changed).bit_count()

    def is_closed(self, now: float) -> bool:
        return self.closes_at is not None and now >= self.closes_at

    def without_page(self) -> tuple[Self, bytes]:
        """The record to store, and a page of moves if they fill one."""
        full = len(self.latest_moves) >= _PAGE_BYTES
        return (replace(self, latest_moves=b""), self.latest_moves) if full else (self, b"")

    def dealt(self, board: Board) -> Self:
        digest = self.salt and commitment(self.salt, board.id)
        return replace(
            self, spec=None, layout=pack_bits(board.layout), first_click=board.first_click, commitment=digest
        )

    def resume(self) -> ResumedGame:
        board = Board(self.width, self.height, unpack_bits(self.layout, self.width * self.height), self.first_click)
        return ResumedGame(board, self.snapshot, self.flags_protect, self.guesses)


_decode = msgspec.msgpack.Decoder(Record).decode


def write_record(record: Record) -> bytes:
    return _VERSION + msgspec.msgpack.encode(record)


def read_record(stored: bytes) -> Record:
    if not stored.startswith(_VERSION):
        raise ServiceError(
            "unavailable", "A newer release stored this game, and this server cannot read it: try again."
        )
    return _decode(memoryview(stored)[len(_VERSION) :])


def pack_moves(moves: Sequence[Move], milliseconds: int) -> bytes:
    return np.array(
        [(_ACTIONS.index(move.action), move.row, move.col, milliseconds) for move in moves], _MOVE
    ).tobytes()


def unpack_moves(packed: bytes) -> list[Move]:
    moves = np.frombuffer(packed, _MOVE)
    actions = [_ACTIONS[code] for code in moves["action"].tolist()]
    seconds = (moves["milliseconds"] / 1000).tolist()
    return list(map(Move, actions, moves["row"].tolist(), moves["col"].tolist(), seconds))
