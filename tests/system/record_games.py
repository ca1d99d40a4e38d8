"""Record what a release stores of some games, and what it answers about them, for test_game_upgrade.py.

    python -m tests.system.record_games COMMIT PROGRAM

PROGRAM is the `minewright` command of an install of that commit. Run this once for each release that changes a store.
"""

import json
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from minewright.games.sqlite_file import FILE
from tests.servers import stack as servers
from tests.service.playing import (
    join,
    ok,
    resign,
    results_after,
    send,
    show,
    show_race,
    start,
    start_cell,
    wait_for_start,
)
from tests.service.test_games import BOARD, MINE, SEEDED
from tests.support import KEY, ROOT, SECRET, client_for

FOLDER = ROOT / "tests" / "data" / "stores"
RANKED = {"daily": {"series": "ranked", "difficulty": "beginner"}, "player": "ada"}
SAFE = [(row, col) for row in range(9) for col in range(9) if BOARD.grid[row][col] != "*"]


def play(api):
    games = {
        "not dealt": start(api, difficulty="intermediate", no_guess=True),
        "long": start(api, **SEEDED),
        "forgiving": start(api, width=40, height=40, mines=200, guesses="forgive"),
        "ranked": start(api, **RANKED),
        "robot": start(api, **SEEDED, player="robot"),
    }
    ok(send(api, games["long"], 0, (4, 4), *[("flag", *MINE)] * 600))
    requests = {
        "long": (601, ("flag", *MINE)),
        "forgiving": (0, (20, 20), ("chord", 20, 20)),
        "ranked": (0, start_cell(games["ranked"])),
        "robot": (0, (4, 4), *SAFE),
    }
    answers = {name: ok(send(api, games[name], *request)) for name, request in requests.items()}
    has_races = "watch_id" in games["long"]  # they came together, with results
    races = race(api, games) if has_races else {}
    return {
        "games": {name: show(api, game) for name, game in games.items()},
        "requests": requests,
        "answers": answers,
        "races": {name: show_race(api, each) for name, each in races.items()},
        "results": results_after(api) if has_races else None,
    }


def race(api, games):
    """One race that waits for its second player, and one that runs, which its first has left."""
    wish = {"difficulty": "beginner", "seats": 2}
    races = {name: ok(api.post("/v1/races", json=wish)) for name in ("waiting", "running")}
    games["waiting seat"] = ok(join(api, races["waiting"], "bo"))
    left, games["running seat"] = (ok(join(api, races["running"], name)) for name in ("cy", "di"))
    wait_for_start(api, races["running"])
    games["resigned seat"] = resign(api, left)
    return races


def redis_commands(redis):
    """Those that would store the games again. Each word is bytes, written as Latin-1."""
    for key in sorted(redis.keys("minewright:games:*")):
        kind = redis.type(key)
        if kind == b"list":
            yield [b"RPUSH", key, *redis.lrange(key, 0, -1)]
        elif kind == b"hash":
            yield [b"HSET", key, *(word for pair in redis.hgetall(key).items() for word in pair)]
        elif kind == b"zset":
            yield from (
                [b"ZADD", key, b"%r" % score, name] for name, score in redis.zrange(key, 0, -1, withscores=True)
            )
        else:
            yield from ([b"XADD", key, at, *fields.popitem()] for at, fields in redis.xrange(key))
        yield [b"PEXPIRE", key, b"%d" % redis.pttl(key)]


def record(with_redis):
    with servers.Stack() as stack, tempfile.TemporaryDirectory() as folder:
        if with_redis:
            stack.start_redis()
        server = stack.start_api(with_redis, daily_secret=SECRET, api_keys=KEY, state_dir=folder)
        with client_for(server, KEY) as api:
            seen = play(api) | {"now": time.time()}
        server.stop()
        if with_redis:
            return seen | {"redis": [[word.decode("latin-1") for word in each] for each in redis_commands(stack.redis)]}
        with closing(sqlite3.connect(Path(folder, FILE))) as database:
            return seen | {"sqlite": list(database.iterdump())}


if __name__ == "__main__":
    commit, *servers.MINEWRIGHT[:] = sys.argv[1:]
    FOLDER.mkdir(exist_ok=True)
    for store in ("sqlite", "redis"):
        (FOLDER / f"{commit}-{store}.json").write_text(json.dumps(record(store == "redis")) + "\n")
