"""What players, watchers and the feed of results are told of a game or a race. Nothing here waits."""

from datetime import UTC, datetime
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from minewright.engine.playing.game import Move
from minewright.engine.playing.resumed import ResumedGame
from minewright.engine.shape import CELL_SYMBOL
from minewright.games.ids import race_watch_id, watch_id
from minewright.games.record import RaceRecord, Record
from minewright.schemas.games import EndedGame, GameResult, GameState, MovesAnswer
from minewright.schemas.races import Race


class Shown(NamedTuple):
    """Which of a game's secrets someone may see."""

    id: bool  # and its race's
    player: bool
    view: bool
    board: bool


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(round(seconds, 3), UTC)


def all_moves(record: Record, pages: list[bytes]) -> list[Move]:
    return [move for turn in record.turns_after(pages) for move in turn.moves]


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


def game_json(name: str, record: Record, pages: list[bytes], shown: Shown, has_next: bool, now: float) -> bytes:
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
        race=record.race if shown.id else record.race and race_watch_id(record.race),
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
        has_next=has_next,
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


def race_json(race: RaceRecord, watching: bool, now: float) -> bytes:
    game, status = race.game, race.status(now)
    answer = Race(
        id=None if watching else race.id,
        watch_id=race_watch_id(race.id),
        width=game.width,
        height=game.height,
        mines=game.mines,
        shape=game.shape,
        start=game.start,
        seats=race.seats,
        lives=game.lives,
        time_limit=game.time_limit,
        begin=race.begin,
        finish_within=game.finish_within,
        expires_at=moment(game.expires_at),
        status=status,
        starts_at=moment(race.starts_at) if race.starts_at else None,
        starts_in=round(race.starts_at - now, 3) if race.starts_at and status == "waiting" else None,
        ends_at=None if status == "waiting" else moment(race.deadline),
        # A chord can open the last safe cell and a mine together, so a loser too can have a progress of 1.
        players=sorted(
            [seat.standing for seat in race.taken],
            key=lambda player: (player.status != "won", -player.progress, player.seconds),
        ),
        board=game.board.id if race.finished else None,
        has_next=race.next is not None,
    )
    return msgspec.json.encode(answer)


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
