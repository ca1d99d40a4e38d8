"""What players, watchers and the feed of results are told of a game. Nothing here waits."""

from datetime import UTC, datetime
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from minewright.engine.playing.game import Move
from minewright.engine.playing.resumed import ResumedGame
from minewright.engine.shape import CELL_SYMBOL
from minewright.games.ids import watch_id
from minewright.games.record import Record, decode_page
from minewright.schemas.games import EndedGame, GameResult, GameState, MovesAnswer
from minewright.schemas.races import RacePlayer


class Shown(NamedTuple):
    """Which of a game's secrets someone may see."""

    id: bool
    player: bool
    view: bool
    board: bool


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(round(seconds, 3), UTC)


def all_moves(record: Record, pages: list[bytes]) -> list[Move]:
    turns = [turn for page in pages for turn in decode_page(page)] + record.turns
    return [move for turn in turns for move in turn.moves]


def moves_json(record: Record, game: ResumedGame | None, pages: list[bytes], shown: Shown) -> bytes:
    """The answer to the record's last request. `game` is its game, if that is at hand."""
    game = game or record.resume()
    answer = MovesAnswer(
        status=game.status,
        moves=record.snapshot.moves,
        changed=game.changes(record.snapshot) if shown.view else [],
        mines_left=game.mines_left,
        lives_left=game.lives_left,
        progress=record.progress,
        forgiven=record.last_forgiven,
        by=record.last_by,
        seconds=record.milliseconds / 1000,
        commitment=record.commitment,
        result=_result(record, game, pages, shown) if game.status != "playing" else None,
    )
    # Only an event can lack `changed`, so the schema of an answer does not allow for it.
    return msgspec.json.encode(answer if shown.view else replace(answer, changed=None))


def game_json(name: str, record: Record, pages: list[bytes], shown: Shown, now: float) -> bytes:
    game = record.resume() if record.layout and (record.snapshot.moves or record.ending) else None
    has_started = record.snapshot.moves or 0 < record.began_at <= (record.ended_at or now)
    state = GameState(
        id=name + record.token if shown.id else None,
        watch_id=watch_id(name, record.token),
        width=record.width,
        height=record.height,
        mines=record.mines,
        shape=record.shape,
        player=record.player if shown.player else None,
        guesses=record.guesses,
        flags_protect=record.flags_protect,
        lives=record.lives,
        time_limit=record.time_limit,
        daily=record.daily,
        race=record.race,
        expires_at=moment(record.expires_at),
        status=record.status,
        ending=record.ending,
        started_at=moment(record.began_at) if has_started else None,
        ended_at=moment(record.ended_at) if record.ending else None,
        start=record.start,
        view=(game.view if game else _covered_view(record)) if shown.view else None,
        mines_left=game.mines_left if game else record.mines,
        lives_left=game.lives_left if game else record.lives,
        progress=record.progress,
        moves=record.snapshot.moves,
        seconds=record.seconds,
        commitment=record.commitment,
        result=_result(record, game, pages, shown) if game and record.ending else None,
    )
    return msgspec.json.encode(state)


def ended_json(name: str, record: Record) -> bytes:
    assert record.player and record.ending
    ended = EndedGame(
        id=name + record.token,
        player=record.player,
        daily=record.daily,
        race=record.race,
        status="won" if record.status == "won" else "lost",
        ending=record.ending,
        seconds=record.seconds,
        ended_at=moment(record.ended_at),
        too_fast=record.too_fast,
    )
    return msgspec.json.encode(ended)


def standing(player_name: str, name: str, record: Record) -> RacePlayer:
    return RacePlayer(
        name=player_name,
        watch_id=watch_id(name, record.token),
        status=record.status,
        ending=record.ending,
        progress=record.progress,
        seconds=record.seconds,
        too_fast=record.too_fast,
    )


def _covered_view(record: Record) -> list[str]:
    mask = record.shape and record.shape.mask
    return [row.replace(CELL_SYMBOL, "?") for row in mask] if mask else ["?" * record.width] * record.height


def _result(record: Record, game: ResumedGame, pages: list[bytes], shown: Shown) -> GameResult | None:
    if not shown.view:
        return None
    return GameResult(
        board=game.board.id if shown.board else None,
        salt=record.salt if shown.board else None,
        moves=all_moves(record, pages),
        outcome=game.outcome(record.seconds or None),
        too_fast=record.too_fast,
        seconds=record.seconds or None,
        lives=record.lives,
        flags_protect=record.flags_protect,
    )
