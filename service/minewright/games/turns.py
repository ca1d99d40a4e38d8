"""Taking a request's moves, and playing them. Nothing here waits.

A refusal must follow from what the player can see, and so must the time that it takes: one that depended on the layout
would let them try a cell and take it back. So moves are checked, then stored, and only then played.
"""

import math
import time
from itertools import islice

import msgspec
from msgspec.structs import replace

from minewright.engine.board_id import pack_bits
from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest
from minewright.engine.playing.game import MAX_MOVES, Move
from minewright.engine.playing.guesses import Guesses
from minewright.engine.playing.replay import check_moves_fit
from minewright.engine.playing.resumed import ResumedGame
from minewright.engine.shape import cost_in_cells
from minewright.errors import ServiceError
from minewright.games.ids import digest
from minewright.games.record import MOVE_BYTES, Record, Turn, changed_in
from minewright.schemas.games import MAX_NAME_LENGTH, Ending, MovesRequest

SLOT_BYTES = 2000 * MOVE_BYTES
KEYS_KEPT = 100
_KEY_BYTES = 8  # of a request's digest. The rest is from its moves
QUICK_SIZE = 1500  # cells and moves together: about 2 ms, if one move opens every cell


def size_of(record: Record) -> int:
    return cost_in_cells(record.shape, record.width, record.height)


def slots_for(record: Record, history_bytes: int) -> int:
    """A game has room from the start for two moves a cell, so that a full store stops no ordinary game."""
    expected = min(2 * record.width * record.height, MAX_MOVES) * MOVE_BYTES
    shape = record.shape if record.shape and (record.shape.mask or record.shape.neighbours) else None
    return math.ceil((max(expected, history_bytes) + (len(msgspec.msgpack.encode(shape)) if shape else 0)) / SLOT_BYTES)


def check_length(field: str, text: str | None, most: int, least: int = 1) -> None:
    if text is not None and not least <= len(text) <= most:
        raise InvalidRequest(f"{field} must be {least} to {most} characters, not {len(text):,}.", field)


def request_digest(request: MovesRequest) -> bytes:
    """What tells that a request has been sent before."""
    if request.key is not None and request.after is not None:
        raise InvalidRequest("key takes the place of after: give one or the other.", "key")
    if request.key == "":
        raise InvalidRequest("key is empty: give text that is new for each request.", "key")
    if request.seen is not None and request.key is None:
        raise InvalidRequest("seen goes with key: give a key too, or give after in its place.", "seen")
    moves = [(move.action, move.row, move.col) for move in request.moves]
    if request.key:
        return _key_digest(request.key)[:_KEY_BYTES] + digest(msgspec.json.encode(moves))[_KEY_BYTES:]
    if request.after is None:
        raise InvalidRequest("after is missing: give the game's count of moves, or a key.", "after")
    return digest(msgspec.json.encode((request.after, moves)))


def sent_before(record: Record, request: MovesRequest, request_id: bytes) -> bytes | None:
    """The digest under which the game has had this request, if it has."""
    if request.key is None:
        return request_id if request_id == record.last_request else None
    of_key = request_id[:_KEY_BYTES]
    known = next((each for each in record.keys if each.startswith(of_key)), None)
    # Release 1.2.0 stored the digest of the key alone.
    if known not in (None, request_id) and known != _key_digest(request.key):
        raise ServiceError("out_of_step", "key has been used for other moves: give each request a new one.", "key")
    return known


def _key_digest(key: str) -> bytes:
    return digest(msgspec.json.encode(key))


def check_request(record: Record, request: MovesRequest, now: float) -> None:
    made, moves = record.snapshot.moves, request.moves
    check_length("by", request.by, MAX_NAME_LENGTH)
    if record.closes_at and now >= record.closes_at:
        raise ServiceError("out_of_step", "The day has ended and its board is public, so the game takes no more moves.")
    if record.ending or now >= record.deadline:
        raise ServiceError("out_of_step", "The game has ended, and takes no more moves.")
    if record.race and not made and not 0 < record.began_at <= now:
        raise ServiceError("out_of_step", "The race has not started: wait for its starts_at.")
    if request.after not in (None, made):
        raise ServiceError("out_of_step", "after is not the game's count of moves: get the game, and go on.", "after")
    if request.seen is not None and request.seen < 0:
        raise InvalidRequest(f"seen must be 0 or more, not {request.seen:,}.", "seen")
    if request.seen is not None and request.seen > made:
        raise ServiceError("out_of_step", "seen is more than the game's count of moves: get the game again.", "seen")
    if not 1 <= len(moves) <= MAX_MOVES - made:
        raise InvalidRequest(
            f"moves must hold 1 to {MAX_MOVES - made:,} moves, not {len(moves):,}: a game has {MAX_MOVES:,} at most.",
            "moves",
        )
    check_moves_fit(moves, record.width, record.height, record.shape)
    if not made and (moves[0].action != "reveal" or record.start not in (None, Cell(moves[0].row, moves[0].col))):
        raise InvalidRequest(f"The first move must reveal {record.start or 'a cell'}.", "moves[0]")


def still_meant(record: Record, request: MovesRequest, latest: list[Turn]) -> list[Move]:
    """The moves that what the player has not seen leaves standing. `latest` reaches back to `seen` at least."""
    unseen, changed = record.snapshot.moves - (request.seen or 0), set[int]()
    for turn in reversed(latest):
        if unseen <= 0:
            break
        changed.update(turn.changed_cells)
        unseen -= turn.count
    is_first_click = request.seen == 0 and request.moves[0].action == "reveal"
    return [move for move in request.moves[is_first_click:] if move.row * record.width + move.col not in changed]


def take(record: Record, request: MovesRequest, request_id: bytes, now: float) -> Record:
    """The record with the moves unplayed. `check_request` has passed them. Nothing here looks at the layout."""
    keys, made = record.keys, record.snapshot.moves
    if request.key:
        keys = dict(islice(keys.items(), int(len(keys) >= KEYS_KEPT), None))
        keys[request_id] = made if request.moves else ~made
    if not request.moves:
        return replace(record, keys=keys)
    began_at = record.began_at or now
    milliseconds = max(record.milliseconds, round(1000 * (now - began_at)))  # a replica's clock may be behind
    turn = Turn.of(request.moves, milliseconds, request.by)
    history_bytes = record.history_bytes + len(msgspec.msgpack.encode(turn))
    return replace(
        record,
        slots=max(record.slots, slots_for(record, history_bytes)),
        began_at=began_at,
        history_bytes=history_bytes,
        last_request=request_id,
        keys=keys,
        unplayed=turn,
    )


class Playing:
    """A turn that is being played on a record's position."""

    def __init__(self, record: Record, turn: Turn, guesses: Guesses) -> None:
        self._record, self._turn, self._moves = record, turn, iter(turn.moves)
        self._useful_moves = record.useful_moves
        self.game = record.resume(guesses)

    def advance(self, seconds: float | None = None) -> bool:
        """Play the moves, or at least one and as many as fit in this much processor time. True once none is left."""
        stop_at = None if seconds is None else time.thread_time() + seconds
        for move in self._moves:
            self._useful_moves += self.game.push_checked(move) and move.action != "flag"
            if self.game.status != "playing":
                break
            if stop_at is not None and time.thread_time() > stop_at:
                return False
        return True

    def played(self) -> Record:
        """The record after the moves so far. Any others are dropped."""
        record, game = self._record, self.game
        forgiven = bool(game.forgiven) or self._turn.forgiven
        snapshot = game.snapshot()
        turn = Turn(self._turn.packed[: MOVE_BYTES * len(game.moves)], self._turn.by, forgiven, changed_in(snapshot))
        ending: Ending | None = None if game.status == "playing" else "cleared" if game.status == "won" else "mine"
        return replace(
            record,
            layout=record.layout if record.guesses == "stand" else pack_bits(game.board.layout),
            first_click=game.board.first_click,
            snapshot=snapshot,
            progress=game.progress,
            useful_moves=self._useful_moves,
            milliseconds=turn.milliseconds,
            ending=ending,
            ended_at=record.began_at + turn.milliseconds / 1000 if ending else 0,
            turns=[*record.turns, turn],
            last_by=turn.by,
            last_forgiven=forgiven,
            unplayed=None,
        )


def replay(record: Record, turn: Turn) -> tuple[Record, ResumedGame]:
    """Play a turn under normal rules, which gives the same on every replica.

    A game's latest layout fits all that it has shown, so this also repeats any turn of a forgiving game.
    """
    playing = Playing(record, turn, "stand")
    playing.advance()
    return playing.played(), playing.game


def play_quickly(record: Record, turn: Turn) -> tuple[Record, ResumedGame] | None:
    """Play a turn that is small and needs no count of layouts. None for any other."""
    if size_of(record) + turn.count > QUICK_SIZE:
        return None
    if record.guesses == "strict" and any(move.action != "flag" for move in turn.moves):
        return None
    played, game = replay(record, turn)
    hit_a_mine = played.ending == "mine" or played.snapshot.hit != record.snapshot.hit
    return None if record.guesses != "stand" and hit_a_mine else (played, game)
