"""One suite over both stores, and the stored form."""

import asyncio
import sqlite3
import time
from contextlib import closing

import msgspec
import pytest
from msgspec.structs import replace

from minewright.engine.playing.game import Move
from minewright.errors import ServiceError
from minewright.games import turns
from minewright.games.record import read_record, unpack_moves, write_record
from minewright.games.redis_store import RedisStore
from minewright.games.sqlite_store import SqliteStore, state_folder
from minewright.games.store import Save
from minewright.jobs.connection import Connection
from minewright.schemas.games import MovesRequest
from tests.servers.stack import Stack
from tests.support import data


@pytest.fixture(scope="module")
def redis_stack():
    with Stack() as stack:
        stack.start_redis()
        yield stack


@pytest.fixture(params=["redis", "sqlite"])
def with_stores(request, redis_stack, tmp_path):
    """Runs a check on two stores that share their data, as two processes would."""

    async def run(check):
        if request.param == "sqlite":
            with closing(SqliteStore(tmp_path / "new")) as one, closing(SqliteStore(tmp_path / "new")) as other:
                await check(one, other)
            return
        redis_stack.redis.flushall()
        connection = Connection(redis_stack.redis_url)
        await check(RedisStore(connection), RedisStore(connection))
        await connection.close()
        assert all(redis_stack.redis.ttl(key) > 0 for key in redis_stack.redis.keys("minewright:games:*"))

    return lambda check: asyncio.run(run(check))


NOW = time.time()


def save(name, old, new, now=NOW, expires_at=NOW + 100, slots=1, more_slots=None, max_slots=10, page=b""):
    more_slots = (slots if old is None else 0) if more_slots is None else more_slots
    return Save(name, old, new, now, expires_at, slots, more_slots, max_slots, page)


def test_a_save_needs_the_record_that_is_stored(with_stores):
    async def check(one, other):
        assert (await one.load("a"), await one.pages("a")) == (None, [])
        assert await one.save(save("a", b"gone", b"1")) == "stale"
        assert await one.save(save("a", None, b"\0\xff")) == "saved"
        assert await other.save(save("a", None, b"2")) == "stale"
        assert await other.save(save("a", b"\0\xff", b"3", page=b"\0first")) == "saved"
        assert await one.save(save("a", b"\0\xff", b"4", page=b"lost")) == "stale"
        assert await one.save(save("a", b"3", b"5", page=b"second")) == "saved"
        assert (await other.load("a"), await other.pages("a")) == (b"5", [b"\0first", b"second"])

    with_stores(check)


def test_one_of_many_at_once_is_saved(with_stores):
    async def check(*stores):
        old = None
        for turn in range(10):
            offers = [b"%d/%d" % (turn, index) for index in range(8)]
            saves = [stores[index % 2].save(save("a", old, new, page=new)) for index, new in enumerate(offers)]
            answers = await asyncio.gather(*saves)
            assert sorted(answers) == ["saved"] + ["stale"] * 7
            old = offers[answers.index("saved")]
            assert (await stores[0].pages("a"))[turn:] == [old] == [await stores[1].load("a")]

    with_stores(check)


def test_slots_are_bounded_and_come_free_on_expiry(with_stores):
    async def check(one, other):
        assert await one.save(save("a", None, b"1", slots=6, expires_at=NOW + 50)) == "saved"
        assert await other.save(save("b", None, b"1", slots=5)) == "full"
        assert await other.load("b") is None
        assert await other.save(save("b", None, b"1", slots=3)) == "saved"
        assert await other.save(save("b", b"1", b"2", slots=5, more_slots=2, page=b"lost")) == "full"
        assert await other.save(save("b", b"1", b"2", slots=4, more_slots=1)) == "saved"
        assert await one.save(save("c", None, b"1")) == "full"
        assert await one.save(save("b", b"2", b"3", slots=4, max_slots=1)) == "saved"
        assert await one.save(save("c", None, b"1", now=NOW + 50, slots=7)) == "full"
        assert await one.save(save("c", None, b"1", now=NOW + 50, slots=6)) == "saved"
        assert await one.pages("b") == []

    with_stores(check)


def test_an_expired_game_is_deleted_with_its_pages(with_stores):
    async def check(one, other):
        assert await one.save(save("a", None, b"1", expires_at=NOW + 0.05, page=b"page")) == "saved"
        await asyncio.sleep(0.1)
        assert await one.save(save("b", None, b"1", now=NOW + 0.1)) == "saved"
        assert (await other.load("a"), await other.pages("a")) == (None, [])

    with_stores(check)


def test_a_state_folder_that_cannot_be_written_is_unavailable_until_it_can(tmp_path):
    (tmp_path / "state").write_text("a file in the way")
    with closing(SqliteStore(tmp_path / "state")) as store:
        with pytest.raises(ServiceError) as refusal:
            asyncio.run(store.load("a"))
        assert refusal.value.code == "unavailable"
        (tmp_path / "state").unlink()
        assert asyncio.run(store.save(save("a", None, b"1"))) == "saved"
        assert {path.stat().st_mode & 0o077 for path in (tmp_path / "state").iterdir()} == {0}


def test_the_default_state_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    assert (state_folder(""), state_folder(str(tmp_path / "own"))) == (tmp_path / "minewright", tmp_path / "own")


def holds(found, pinned):
    """Answers may gain fields."""
    if isinstance(pinned, dict):
        return all(holds(found[name], value) for name, value in pinned.items())
    return found == pinned


@pytest.mark.parametrize("case", data("stored_games.json"), ids=lambda case: case["what"])
def test_a_stored_game_opens_whole(case):
    record, pages = read_record(bytes.fromhex(case["record"])), list(map(bytes.fromhex, case["pages"]))
    assert read_record(write_record(record)) == record
    if record.waiting:
        record, _ = turns.play(record)
    assert holds(msgspec.json.decode(turns.game_state(case["name"], record, pages, case["now"])), case["state"])
    if case["last"]:
        assert turns.request_digest(msgspec.convert(case["last"], MovesRequest)) == record.last_request
        assert holds(msgspec.json.decode(turns.moves_answer(record, None, pages, case["now"])), case["answer"])
    else:
        assert holds(msgspec.to_builtins(record.spec), case["spec"])


def test_a_record_of_a_later_version_is_not_misread():
    with pytest.raises(ServiceError, match="newer release"):
        read_record(b"\x02" + bytes.fromhex(data("stored_games.json")[0]["record"])[1:])


def playing_record():
    return read_record(bytes.fromhex(data("stored_games.json")[1]["record"]))


def test_a_request_stops_taking_moves_once_its_counting_is_spent(monkeypatch):
    monkeypatch.setattr(turns, "_COUNTING_SECONDS", -1)
    record, flags = playing_record(), [Move("flag", 8, col) for col in range(5)]
    played = [
        turns.play(turns.take(replace(record, guesses=guesses), flags, b"", record.began_at))[0]
        for guesses in ("stand", "strict")
    ]
    assert [each.snapshot.moves - record.snapshot.moves for each in played] == [5, 1]


def test_a_replica_whose_clock_is_behind_never_turns_time_back():
    record = playing_record()
    for seconds in (2.5, 1.0):
        record, _ = turns.play(turns.take(record, [Move("flag", 8, 0)], b"", record.began_at + seconds))
    assert [move.at for move in unpack_moves(record.latest_moves)[-2:]] == [2.5, 2.5]


def test_a_new_file_that_another_process_is_setting_up_is_waited_for(tmp_path):
    async def check(other):
        other.execute("BEGIN IMMEDIATE")
        asyncio.get_running_loop().call_later(0.3, other.rollback)
        with closing(SqliteStore(tmp_path)) as store:
            assert await store.save(save("a", None, b"first")) == "saved"

    with closing(sqlite3.connect(tmp_path / "games-v1.sqlite3", isolation_level=None)) as other:
        asyncio.run(check(other))
