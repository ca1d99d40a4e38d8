"""One suite over both stores."""

import asyncio
import sqlite3
import time
from contextlib import closing, contextmanager

import pytest

from minewright.errors import ServiceError
from minewright.games.redis_store import RedisStore
from minewright.games.sqlite_file import FILE
from minewright.games.sqlite_store import SqliteStore
from minewright.games.store import CLAIM_SECONDS, FINISHED, FIRST_CURSOR, KEPT, RESULT_SECONDS, RESULTS, Full, Write
from minewright.redis_client.connection import Connection
from minewright.settings import Settings
from tests.servers.stack import Stack

SLOTS = 10
NOW = time.time()


@pytest.fixture(scope="module")
def redis_stack():
    with Stack() as stack:
        stack.start_redis()
        yield stack


@contextmanager
def scripts_declare_their_keys(redis):
    with redis.monitor() as monitor:
        yield
        redis.echo("done")
        declared = []
        while (seen := read_monitor(monitor))[3:] != [b'"ECHO"', b'"done"']:
            if seen[2] != b"lua]":
                declared = seen
            else:
                assert seen[4] in declared and seen[4].startswith(b'"minewright:games:')


def read_monitor(monitor):
    """Records are not text, which redis-py's own reader needs."""
    return monitor.connection.read_response().split()


@pytest.fixture(params=["redis", "sqlite"])
def with_stores(request, redis_stack, tmp_path):
    """Runs a check on two stores that share their data, as two processes would."""

    async def run(check):
        if request.param == "sqlite":
            folder = tmp_path / "new"
            with closing(SqliteStore(folder, SLOTS)) as one, closing(SqliteStore(folder, SLOTS)) as other:
                await check(one, other)
            return
        redis_stack.redis.flushall()
        connection = Connection(redis_stack.redis_url)
        with scripts_declare_their_keys(redis_stack.redis):
            await check(RedisStore(connection, SLOTS), RedisStore(connection, SLOTS))
        await connection.close()
        assert all(redis_stack.redis.ttl(key) > 0 for key in redis_stack.redis.keys("minewright:games:*"))

    return lambda check: asyncio.run(run(check))


def write(name, old=None, new=b"1", expires_at=NOW + 1000, slots=1, holder=KEPT, age=None, **rest):
    return Write(name, old, new, expires_at, slots, holder, expires_at if age is None else age, **rest)


async def save(store, *arguments, now=NOW, **fields):
    return await store.save([write(*arguments, **fields)], now)


async def held(store, names):
    return "".join([name for name in names if await store.load(name)])


def test_a_save_needs_the_record_that_is_stored(with_stores):
    async def check(one, other):
        assert (await one.load("a"), await one.pages("a")) == (None, [])
        assert not await save(one, "a", b"gone", b"1")
        assert await save(one, "a", None, b"\0\xff")
        assert not await save(other, "a", None, b"2")
        assert await save(other, "a", b"\0\xff", b"3", page=b"\0first")
        assert not await save(one, "a", b"\0\xff", b"4", page=b"lost")
        assert await save(one, "a", b"3", b"5", page=b"second")
        assert (await other.load("a"), await other.pages("a")) == (b"5", [b"\0first", b"second"])
        assert await other.pages("a", 1) == [b"second"]
        assert not await one.save([write("b", result=b"lost"), write("a", b"3", b"6")], NOW)
        assert not await one.save([Write("a", b"3", None)], NOW)
        assert await one.save([Write("a", b"5", None)], NOW)
        assert (await held(other, "ab"), await other.pages("a"), await other.count(NOW)) == ("", [], (0, 0))
        assert await other.results(FIRST_CURSOR, NOW) == []

    with_stores(check)


def test_one_of_many_at_once_is_saved(with_stores):
    async def check(*stores):
        old = None
        for turn in range(10):
            offers = [b"%d/%d" % (turn, index) for index in range(8)]
            saves = [save(stores[index % 2], "a", old, new, page=new) for index, new in enumerate(offers)]
            answers = await asyncio.gather(*saves)
            assert sorted(answers) == [False] * 7 + [True]
            old = offers[answers.index(True)]
            assert (await stores[0].pages("a"))[turn:] == [old] == [await stores[1].load("a")]

    with_stores(check)


def test_kept_games_fill_the_store_until_they_expire(with_stores):
    async def room_at(store, *arguments, **fields):
        with pytest.raises(Full) as full:
            await save(store, *arguments, **fields)
        return round(full.value.room_at - NOW)

    async def check(one, other):
        assert await save(one, "a", slots=2, expires_at=NOW + 50)
        assert await save(one, "b", slots=4, expires_at=NOW + 70)
        assert await save(one, "x", holder="client")
        assert [await room_at(other, "c", slots=slots, holder="client") for slots in (5, 6, 7)] == [50, 50, 70]
        assert await room_at(other, "c", slots=4) == 50  # the last tenth is not for new kept games
        assert await held(other, "abcx") == "abx"  # nothing is dropped for a game that is then refused
        assert await save(other, "c", slots=3)
        assert await room_at(other, "c", b"1", b"2", slots=5, page=b"lost") == 50
        assert await save(other, "c", b"1", b"2", slots=4)
        assert (await held(one, "abcx"), await one.count(NOW), await one.pages("c")) == ("abc", (3, 10), [])
        assert await save(one, "d", slots=2, holder="client", now=NOW + 50)
        assert await one.count(NOW + 70) == (2, 6)

    with_stores(check)


def test_a_full_store_drops_finished_games_and_then_those_of_the_largest_client(with_stores):
    async def check(one, other):
        holders = [KEPT, "modest", FINISHED, "greedy", FINISHED, "greedy", "greedy", "modest", "greedy", "greedy"]
        for age, (name, holder) in enumerate(zip("abcdefghij", holders, strict=True)):
            assert await save(one, name, holder=holder, age=age)
        cursor, dropped = (await other.changes(None))[0], ""
        for name in "ABCD":
            before = await held(one, "abcdefghij")
            assert await save(other, name, holder=name)
            dropped += "".join(set(before) - set(await held(one, before)))
        assert dropped == "cedf" and sorted((await one.changes(cursor))[1]) == sorted("cAeBdCfD")
        # A game that grows is never what makes way for it.
        assert await save(one, "g", b"1", b"2", holder="greedy", age=6, slots=9)
        assert (await held(one, "abcdefghijABCD"), await one.count(NOW)) == ("ag", (2, 10))

    with_stores(check)


def test_a_race_is_dropped_only_together_with_its_games(with_stores):
    async def check(one, other):
        assert await save(one, "r", holder="host", slots=4, age=0)
        for name in "abc":
            assert await save(one, name, holder=name, part_of="r")
        assert await save(one, "x", holder="other", slots=3)
        assert await save(other, "a", b"1", b"2", holder="a", part_of="r", slots=2)
        assert await held(one, "rabcx") == "rabc"  # a seat that grows does not drop its own race
        assert await save(other, "y", holder="other", slots=3)
        assert (await held(one, "rabcy"), await one.count(NOW)) == ("y", (1, 3))

    with_stores(check)


def test_a_race_has_the_latest_note_of_each_of_its_games(with_stores):
    async def check(one, other):
        for name, race in zip("abcde", ("r", "r", "r", "r", "r2"), strict=True):
            await save(one, name, part_of=race, note=name.encode())
        await save(one, "a", b"1", b"2", part_of="r", note=b"\0 later")
        await save(one, "b", b"1", b"2", part_of="r")
        await one.save([Write("c", b"1", None)], NOW)
        await save(one, "left", part_of="r", note=b"left")
        await save(one, "left", b"1", b"2")
        assert [sorted(await other.notes(race)) for race in ("r", "r2", "r3")] == [[b"\0 later", b"d"], [b"e"], []]

    with_stores(check)


def test_a_full_store_logs_each_kind_of_loss_once_and_is_never_shut_by_kept_games(with_stores, caplog):
    async def check(one, _):
        for name in "abcdefghij":
            await save(one, name, holder=FINISHED if name < "d" else "client")
        assert caplog.messages == []
        for name in "ABCDEFGHI":
            assert await save(one, name)
        for _ in range(2):
            with pytest.raises(Full):
                await save(one, "J")
        assert await held(one, "abcdefghij") == "j" and await save(one, "k", holder="client")

    with_stores(check)
    for message, loss in zip(caplog.messages, ("finished", "being played", "refused"), strict=True):
        assert "is full" in message and loss in message and "MINEWRIGHT_MAX_GAMES" in message


def test_a_lower_limit_drops_no_more_than_each_new_game_needs(with_stores):
    async def check(one, other):
        for age, name in enumerate("abcdef"):
            await save(one, name, holder=FINISHED, age=age)
        other.max_slots = 2
        assert await save(other, "g", holder="client") and await held(one, "abcdefg") == "bcdefg"

    with_stores(check)


def test_an_expired_game_is_deleted_with_its_pages(with_stores):
    async def check(one, other):
        assert await save(one, "a", page=b"page", expires_at=NOW + 0.01)
        await asyncio.sleep(0.02)  # Redis goes by its own clock
        assert await save(one, "b", now=NOW + 0.02)
        assert (await held(other, "ab"), await other.pages("a")) == ("b", [])
        assert await other.count(NOW + 0.02) == (1, 1)

    with_stores(check)


def test_a_game_is_due_until_it_is_written_again(with_stores):
    async def check(one, other):
        for name, due in (("a", NOW + 2), ("b", NOW + 1), ("c", 0)):
            await save(one, name, due=due)
        assert [await store.claim_due(NOW + wait) for store, wait in ((one, 0), (one, 2), (other, 3))] == [
            [],
            ["b", "a"],
            [],
        ]
        await save(one, "b", b"1", b"2")
        assert await other.claim_due(NOW + 2 + CLAIM_SECONDS) == ["a"]

    with_stores(check)


def test_results_come_in_order_and_are_kept_for_two_days(with_stores):
    async def check(one, other):
        changes, _ = await other.changes(None)
        for name in "abc":
            await save(one, name, result=name.encode(), now=time.time())
        found = await other.results(FIRST_CURSOR, time.time())
        assert [result for _, result in found] == [b"a", b"b", b"c"]
        assert await other.results(found[0][0], NOW + RESULT_SECONDS - 1) == found[1:]
        assert await other.results(FIRST_CURSOR, time.time() + RESULT_SECONDS + 1) == []
        assert (await other.changes(changes))[1] == ["a", RESULTS, "b", RESULTS, "c", RESULTS]

    with_stores(check)


def test_a_state_folder_that_cannot_be_written_is_unavailable_until_it_can(tmp_path):
    (tmp_path / "state").write_text("a file in the way")
    with closing(SqliteStore(tmp_path / "state", SLOTS)) as store:
        assert (asyncio.run(store.claim_due(NOW)), asyncio.run(store.count(NOW))) == ([], (0, 0))
        with pytest.raises(ServiceError) as refusal:
            asyncio.run(store.load("a"))
        assert refusal.value.code == "unavailable"
        (tmp_path / "state").unlink()
        assert asyncio.run(save(store, "a"))
        assert {path.stat().st_mode & 0o077 for path in (tmp_path / "state").iterdir()} == {0}


def test_the_default_state_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    assert Settings().state_folder == tmp_path / "minewright"
    assert Settings(state_dir=str(tmp_path / "own")).state_folder == tmp_path / "own"


def test_a_new_file_that_another_process_is_setting_up_is_waited_for(tmp_path):
    async def check(other):
        other.execute("BEGIN IMMEDIATE")
        asyncio.get_running_loop().call_later(0.3, other.rollback)
        with closing(SqliteStore(tmp_path, SLOTS)) as store:
            assert await save(store, "a")

    with closing(sqlite3.connect(tmp_path / FILE, isolation_level=None)) as other:
        asyncio.run(check(other))


def test_a_new_game_takes_sqlite_no_more_steps_in_a_large_full_store(tmp_path):
    async def steps(games):
        with closing(SqliteStore(tmp_path / str(games), games)) as store:
            await store.save([write(f"old{n}", holder=f"client{n % 50}", age=n) for n in range(games)], NOW)
            counted = []
            await store._run(lambda database: database.set_progress_handler(lambda: counted.append(1), 1))
            await save(store, "new", holder="client")
            return len(counted)

    assert asyncio.run(steps(5000)) < 1.1 * asyncio.run(steps(200))
