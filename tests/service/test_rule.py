"""The rule for all work, with no server. tests/system/test_fairness.py tries it on real ones."""

import asyncio
import gc
import random
import threading
from typing import get_args

import msgspec
import pytest

from minewright.engine.errors import TooComplex
from minewright.engine.spec import resolve
from minewright.jobs.kinds import AnyTask
from minewright.jobs.runner import JobState
from minewright.jobs.tasks.base import Task
from minewright.jobs.tasks.boards import BoardTask
from minewright.sharing.room import Busy, Room
from minewright.sharing.scheduling import Threads, Turns, Usage, Waiter
from tests.service.jobs import HOPELESS


def fill(room, client, size):
    given_back = []
    with pytest.raises(Busy):
        while True:
            given_back.append(room.take(client, size))
    return given_back


def test_a_flood_of_any_size_leaves_room_for_the_next_client():
    for size in (1, 2, 7, 48, 64, 1000):
        room = Room(256, "work")
        held = [len(fill(room, client, size)) * min(size, 256) for client in "abcdef"]
        assert 256 - size < held[0] <= 256 and sum(held) < 512
        room.take("a newcomer")


def test_clients_that_keep_asking_end_with_equal_shares():
    room, draw, held = Room(100, "work"), random.Random(1), {client: [] for client in "abc"}
    for _ in range(2000):
        for client in held:
            held[client] += fill(room, client, 1)
        held[draw.choice("abc")].pop()()
    assert all(48 <= len(each) <= 51 for each in held.values())


def test_time_is_shared_by_client_however_many_jobs_each_has_and_however_slow():
    usage, used = Usage(8), dict.fromkeys("ab", 0)
    waiting = [Waiter(number, "a", f"a{number}") for number in range(50)] + [Waiter(99, "b", "b0")]
    for _ in range(300):
        waiter = usage.next_of(waiting)
        usage.charge(waiter, seconds := 1.0 if waiter.client == "a" else 0.04)
        used[waiter.client] += seconds
    assert used["b"] == pytest.approx(used["a"], abs=2)


def test_a_newcomer_goes_first_but_does_not_hold_up_a_client_that_has_used_much():
    usage, served = Usage(), ""
    waiting = [Waiter(0, "a"), Waiter(1, "b")]
    for _ in range(100):
        usage.charge(waiting[0], 0.03)
    for _ in range(7):
        usage.charge(waiter := usage.next_of(waiting), 0.03)
        served += waiter.client
    assert served == "bbbabab"


def test_only_a_clients_oldest_long_jobs_take_turns_and_a_brief_one_passes_them():
    usage, served = Usage(2), []
    waiting = [Waiter(number, "a", str(number), long=True) for number in range(5)]
    for turn in range(7):
        served.append(usage.next_of(waiting + [Waiter(9, "a", "brief")] * (turn == 4)))
        usage.charge(served[-1], 0.04)
    assert [waiter.job for waiter in served] == ["0", "1", "0", "1", "brief", "0", "1"]


def test_a_newcomer_has_a_turn_at_once_and_a_cancelled_waiter_loses_none():
    async def check():
        turns = Turns(2)
        flood = [asyncio.create_task(turns.take(Waiter(number, "a"))) for number in range(6)]
        await turns.take(Waiter(9, "b"))
        assert [each.done() for each in flood] == [True] * 2 + [False] * 4
        for each in flood[:2]:
            each.result()(None)
        await asyncio.sleep(0)  # the turn has been given, and its waiter has not woken
        for each in flood[2:5]:
            each.cancel()
        await flood[5]

    asyncio.run(asyncio.wait_for(check(), 30))


def test_a_job_stops_once_it_has_used_its_time(monkeypatch):
    monkeypatch.setattr(BoardTask, "max_seconds", 0.05)
    task, job = BoardTask(resolve(**HOPELESS)), JobState(kind="board")
    with pytest.raises(TooComplex, match="processor time"):
        for _ in range(100):
            job = msgspec.msgpack.decode(msgspec.msgpack.encode(job), type=JobState)
            job.advance(task)


def test_an_error_in_the_work_of_a_cancelled_request_is_not_logged(caplog):
    started, cancelled = threading.Event(), threading.Event()

    def search():
        started.set()
        cancelled.wait(30)
        raise TooComplex("No one is left to hear this.")

    async def check():
        threads = Threads(Turns(1), 1, lambda _: None)
        request = asyncio.create_task(threads.call(Waiter(0, "a"), search))
        await asyncio.to_thread(started.wait, 30)
        request.cancel()
        await asyncio.wait([request])
        cancelled.set()
        await threads.call(Waiter(1, "a"), int)

    asyncio.run(check())
    gc.collect()
    assert not caplog.records


def test_workers_know_every_kind_of_task():
    def kinds(base):
        return {kind for each in base.__subclasses__() for kind in {each} | kinds(each) if hasattr(kind, "kind")}

    assert kinds(Task) == set(get_args(AnyTask))
