"""A game from a file."""

from collections.abc import Callable
from functools import partial

from msgspec import Raw, Struct

from minewright.engine.board import Board
from minewright.engine.errors import UnreadableBoard
from minewright.engine.playing.game import Move
from minewright.engine.playing.replay import check_moves
from minewright.engine.shape import Shape
from minewright.formats import documents, rawvf
from minewright.formats.boards import read_board
from minewright.formats.lines import decode
from minewright.formats.replays import binary, rawvf_events
from minewright.formats.replays.mouse import Mouse
from minewright.formats.replays.recording import Recording

_FORMATS = "AVF, EVF, EVFS, MVF, RMV, or RAWVF with its events"
_SHORTEST = 0.001
_CLOCK_SLACK = 0.5  # a program's clock and its events are stamped apart
_CLOCK_STOPS = 998
_ENDINGS = {"won": "win", "lost": "hit a mine", "playing": "leave it unfinished"}


class Replay(Struct, frozen=True):
    """A recorded game, as `replay` and `review` take it."""

    board: Board
    moves: list[Move]
    seconds: float | None
    flags_protect: bool
    lives: int = 1


class _Body(Struct):
    board: Raw
    moves: list[Move]
    seconds: float | None = None
    flags_protect: bool = False
    mine: str | None = None
    shape: Shape | None = None
    lives: int = 1


def read_replay(data: bytes) -> Replay:
    """Read a replay file, or the JSON that `/v1/replays` takes. Raises UnreadableBoard."""
    read, *others = find_replays(data)
    if others:
        raise UnreadableBoard(
            f"There are {len(others) + 1:,} games here: send one at a time, or give the file to `minewright review`.",
            "board",
        )
    return read()


def find_replays(data: bytes) -> list[Callable[[], Replay]]:
    """A function that reads each game in a file."""
    if recordings := binary.find_recordings(data):
        return [partial(_play, recording) for recording in recordings]
    if (content := decode(data)) is None:
        raise UnreadableBoard(f"The file is damaged, or is not a replay: give {_FORMATS}.", "board")
    if rawvf.recognises(content):
        return [partial(_play, partial(rawvf_events.read, part)) for part in rawvf.split(content)]
    if values := documents.split(content, "game", []):
        return [partial(_from_json, value) for value in values]
    raise UnreadableBoard(f"The file holds no game: give {_FORMATS}.", "board")


def _from_json(value: Raw) -> Replay:
    body = documents.decode(value, _Body, "game", many=True)
    source = documents.decode(body.board, str, "board") if documents.is_string(body.board) else bytes(body.board)
    board = read_board(source, body.mine, shape=body.shape)
    check_moves(board, body.moves, body.seconds, body.lives)
    return Replay(board, body.moves, body.seconds, body.flags_protect, body.lives)


def _play(open_recording: Callable[[], Recording]) -> Replay:
    recording = open_recording()
    mouse, claims = Mouse(recording.board, recording.marks, recording.left_chords), recording.claims
    for press in recording.bounded_presses():
        if mouse.game.status == "playing":
            mouse.press(press)
    if not mouse.moves:
        raise UnreadableBoard(f"The {recording.format} file has a board, but no clicks.", "board")
    if claims.ending not in (None, mouse.game.status):
        raise recording.disagrees(f"that it was {claims.ending}, but its clicks {_ENDINGS[mouse.game.status]}")
    recording.check_bbbv()
    seconds = _seconds(recording, mouse)
    return Replay(recording.board, mouse.moves, seconds if seconds >= _SHORTEST else None, flags_protect=True)


def _seconds(recording: Recording, mouse: Mouse) -> float:
    """The time that the file states, once its clicks have confirmed it."""
    milliseconds, played = recording.claims.milliseconds or 0, mouse.seconds
    stated = milliseconds / 1000
    if milliseconds <= 0 or _CLOCK_STOPS <= stated < played:
        return played
    if abs(stated - played) <= _CLOCK_SLACK or (mouse.game.status == "playing" and stated > played):
        return stated
    if recording.claims.may_start_at_one and abs(stated - 1 - played) <= _CLOCK_SLACK:
        return (milliseconds - 1000) / 1000
    raise recording.disagrees(f"that it took {stated:g} s, but its clicks take {played:g} s")
