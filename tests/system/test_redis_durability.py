"""Games on a Redis that could lose them: by eviction, in a restart, or in a failover."""

import asyncio
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from threading import Event

import pytest

from minewright.errors import ServiceError
from minewright.games.redis_store import RedisStore
from minewright.games.store import Write
from minewright.redis_client import replicas
from minewright.redis_client.connection import Connection
from tests.servers.sentinels import AT_ONCE, NAME, sentinels, start_replica
from tests.servers.stack import Stack, wait_until
from tests.service.playing import join, ok, send, show, start, watch
from tests.service.test_games import MINE, SEEDED
from tests.support import KEY, SECRET, client_for, problem

NAMED = SEEDED | {"player": "ada"}


def test_games_with_a_player_need_a_redis_that_keeps_them(stack):
    def refusal(api):
        return problem(api.post("/v1/games", json=NAMED), 503, "unavailable")

    stack.start_redis("--appendonly", "no")
    server, managed = (stack.start_api(api_keys=KEY, daily_secret=SECRET, redis_is_durable=v) for v in (False, True))
    with client_for(server, KEY) as api, client_for(managed, KEY) as trusting:
        assert "appendonly yes" in refusal(api) and "MINEWRIGHT_REDIS_IS_DURABLE=true" in refusal(api)
        assert server.log.count("appendonly") == 1
        race = ok(api.post("/v1/races", json={"difficulty": "beginner", "seats": 2}))
        problem(join(api, race, "ada", player="ada"), 503, "unavailable")
        ok(join(api, race, "bo")), ok(api.get("/v1/daily")), start(api, **SEEDED)
        ok(send(api, start(trusting, **NAMED), 0, (4, 4)))  # one that is there goes on

        stack.redis.config_set("appendonly", "yes", "maxmemory-policy", "volatile-lru")
        assert "maxmemory-policy" in refusal(api) == refusal(trusting)
        stack.redis.config_set("maxmemory-policy", "noeviction")
        start(api, **NAMED)

        stack.redis.execute_command("ACL", "SETUSER", "default", "-info")
        assert "will not say" in refusal(api)
        start(trusting, **NAMED)


@pytest.mark.parametrize("replica_count", [1, 2])
def test_a_planned_failover_loses_no_answered_move(tmp_path, replica_count):
    answered, enough = [0] * 4, Event()

    def answer_to(game, after, move):
        answer = send(api, game, after, move)
        return answer.status_code != 503 and answer

    def play(index):
        """Sends a refused move again, as the manual says. A lost one would make the next out of step."""
        for after in count():
            move = ("flag", *MINE) if after else (4, 4)
            answered[index] = ok(wait_until(partial(answer_to, games[index], after, move), 20))["moves"]
            if enough.is_set():
                return

    def wait_for_more_moves():
        before = answered.copy()
        wait_until(lambda: any(each.done() for each in playing) or min(map(int.__sub__, answered, before)) > 10, 20)

    with sentinels(tmp_path, replica_count) as redis, Stack() as stack:
        old_port, server = redis.primary_port, stack.start_api(redis_url=redis.url)
        with client_for(server) as api, ThreadPoolExecutor(4) as threads:
            games, watched = [start(api, **SEEDED) for _ in answered], start(api, **SEEDED)
            with watch(api, watched) as events:
                assert next(events).name == "game"
                playing = [threads.submit(play, index) for index in range(4)]
                try:
                    wait_for_more_moves()
                    redis.sentinel.sentinel_failover(NAME)
                    wait_until(lambda: redis.primary_port != old_port, what="the failover")
                    wait_for_more_moves()
                finally:
                    enough.set()
                for each in playing:
                    each.result()
                assert ok(send(api, watched, 0, (4, 4))) == next(events).data
        with client_for(stack.start_api(redis_url=redis.url)) as fresh:
            assert [show(fresh, game)["moves"] for game in games] == answered
        assert "Traceback" not in server.log


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["lost", "frozen"])
def test_nothing_is_answered_without_the_replica_until_it_is_given_up(fault, monkeypatch, caplog):
    def write(old, new):
        return [Write("a", old, new, time.time() + 60, 1, "client")]

    async def check():
        connection, just_started = Connection(primary.redis_url), Connection(primary.redis_url)
        store = RedisStore(connection, 10)
        while not primary.redis.exists(replicas.NOTE):
            await connection.check()
        assert await store.save(write(None, b"1"), time.time())
        assert other.redis.lindex("minewright:games:v1:game:a", 0) == b"1"
        replica.child.send_signal(fault)
        with pytest.raises(ServiceError):
            await store.save(write(b"1", b"2"), time.time())
        with pytest.raises(ServiceError):
            await RedisStore(just_started, 10).load("a")  # or a move that is sent again would be answered
        await connection.check()
        with pytest.raises(ServiceError):
            await store.load("a")
        monkeypatch.setattr(replicas, "PATIENCE_SECONDS", 0)
        await connection.check()
        assert await store.save(write(await store.load("a"), b"3"), time.time())
        await asyncio.gather(connection.close(), just_started.close())

    with Stack() as primary, Stack() as other:
        primary.start_redis(*AT_ONCE)
        replica = start_replica(other, primary)
        asyncio.run(asyncio.wait_for(check(), 60))
    assert "does not keep up" in caplog.messages[0] and "no longer wait" in caplog.messages[-1]


def test_a_redis_that_runs_no_scripts_is_not_said_to_be_back_until_it_does(stack, caplog):
    async def check():
        connection = Connection(stack.redis_url)
        for rule, is_up in (("-@scripting", False), ("-@scripting", False), ("+@scripting", True)):
            stack.redis.execute_command("ACL", "SETUSER", "default", rule)
            await connection.check()
            assert connection.up == is_up == ("Redis is back" in caplog.text)
        await connection.close()

    stack.start_redis()
    asyncio.run(check())
    assert "denies this user permission" in caplog.messages[0]
