"""Copying games out of a Redis that is in use, and into one. Each function raises what Redis does."""

import time
from collections.abc import Iterator
from typing import Any

from redis import Redis

from minewright.daily import served_store
from minewright.games.backups.contents import Contents, Game, Result
from minewright.games.redis_store import CHANGES, GAME, RESULTS, UNLISTED
from minewright.games.store import FIRST_CURSOR, RESULT_SECONDS

_AT_ONCE = 500
_LAST_ROUNDS = 100
_ADD_GAME = """
local game, unlisted, name, expires_at = KEYS[1], KEYS[2], ARGV[1], ARGV[2]
if redis.call('EXISTS', game) == 1 then return 0 end
for index = 3, #ARGV do redis.call('RPUSH', game, ARGV[index]) end
redis.call('EXPIREAT', game, math.ceil(expires_at))
redis.call('ZADD', unlisted, expires_at, name)
redis.call('EXPIREAT', unlisted, math.ceil(redis.call('ZRANGE', unlisted, -1, -1, 'WITHSCORES')[2]))
return 1
"""


def read(redis: Redis) -> Contents:
    results: list[Result] = []
    days: Any = redis.hgetall(served_store.KEY)
    return Contents(_games(redis, results), results, {name.decode(): value for name, value in days.items()})


def add(redis: Redis, contents: Contents) -> int:
    """Whatever Redis has already is left as it is. Gives the number of games that it lacked."""
    added, add_game = 0, redis.register_script(_ADD_GAME)
    with redis.pipeline(transaction=False) as pipeline:
        for games in contents.games:
            for game in games:
                values: list[str | float | bytes] = [game.name, game.expires_at, game.record or b"", *game.pages]
                add_game([GAME + game.name, UNLISTED], values, pipeline)
            added += sum(pipeline.execute())
        for name, value in contents.served_days.items():
            pipeline.hsetnx(served_store.KEY, name, value)
        known: Any = redis.xrange(RESULTS)
        had = {fields[b"result"] for _, fields in known}
        for cursor, result in contents.results:
            if result not in had:
                # A reader's cursor may have passed the old ones, if this Redis has results of its own.
                pipeline.xadd(RESULTS, {"result": result}, "*" if known else cursor)
                pipeline.expire(RESULTS, RESULT_SECONDS)
        pipeline.execute()
    return added


def _games(redis: Redis, results: list[Result]) -> Iterator[list[Game]]:
    """A game that changes meanwhile is read again, until a round finds no change. Then all are as of one moment.

    On a Redis that is never so quiet, the games that changed in the last round are behind by that round.
    """
    last: Any = redis.xrevrange(CHANGES, count=1)
    cursor, rounds_left = last[0][0].decode() if last else FIRST_CURSOR, _LAST_ROUNDS
    wanted = {key.decode().removeprefix(GAME) for key in redis.scan_iter(f"{GAME}*", 1000)}
    while rounds_left:
        names = [wanted.pop() for _ in range(min(len(wanted), _AT_ONCE))]
        rounds_left -= not wanted
        with redis.pipeline() as pipeline:
            for name in names:
                pipeline.lrange(GAME + name, 0, -1)
                pipeline.pttl(GAME + name)
            pipeline.xrange(CHANGES, f"({cursor}")
            pipeline.xrange(RESULTS, f"({results[-1].cursor}" if results else "-")
            *replies, changes, ended = pipeline.execute()
        now = time.time()
        yield [
            Game(name, now + milliseconds / 1000, parts[0] if parts else None, parts[1:])
            for name, parts, milliseconds in zip(names, replies[::2], replies[1::2], strict=True)
        ]
        results += [Result(at.decode(), fields[b"result"]) for at, fields in ended]
        cursor = changes[-1][0].decode() if changes else cursor
        wanted |= {fields[b"name"].decode() for _, fields in changes} - set(names)
        if not wanted:
            return
