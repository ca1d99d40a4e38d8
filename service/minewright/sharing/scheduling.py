"""Half of the rule for all work: the client that has used the least time lately goes next. room.py has the other."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from minewright.sharing.room import fits

Result = TypeVar("Result")

_HALF_LIFE_SECONDS = 2
_FORGOTTEN_SECONDS = 0.005
_HEAD_START_SECONDS = 0.08


class Waiter(NamedTuple):
    since: float  # any number that puts the oldest job first
    client: str
    job: str = ""
    long: bool = False


class Usage:
    """The seconds that each client and each job has used lately."""

    def __init__(self, max_long_jobs: int = 1) -> None:
        self.max_long_jobs = max_long_jobs
        self._seconds: dict[str, float] = {}
        self._last_turn: dict[str, float] = {}
        self._faded_at = time.monotonic()

    def charge(self, waiter: Waiter, seconds: float) -> None:
        self._last_turn[waiter.client] = seconds
        for name in filter(None, (waiter.client, waiter.job)):
            self._seconds[name] = self._seconds.get(name, 0) + seconds

    def next_of(self, waiting: Collection[Waiter]) -> Waiter:
        """Among one client's jobs the same rule holds, but only its oldest long ones take turns."""
        self._fade()
        self._limit_head_start({waiter.client for waiter in waiting})
        long_jobs: dict[str, dict[str, int]] = defaultdict(dict)

        def rank(waiter: Waiter) -> tuple[float, int, float]:
            older = long_jobs[waiter.client]
            held_back = waiter.long and max(0, older.setdefault(waiter.job, len(older) + 1) - self.max_long_jobs)
            return self._seconds.get(waiter.client, 0), held_back, self._seconds.get(waiter.job, 0)

        return min(sorted(waiting), key=rank)

    def _limit_head_start(self, clients: set[str]) -> None:
        """Or a newcomer would hold everyone up until it had used as much as they have. A long turn is still owed."""
        least = min(self._seconds.get(client, 0) for client in clients)
        for client in clients & self._seconds.keys():
            most = least + max(_HEAD_START_SECONDS, self._last_turn[client])
            self._seconds[client] = min(self._seconds[client], most)

    def _fade(self) -> None:
        if (passed := time.monotonic() - self._faded_at) > _HALF_LIFE_SECONDS / 4:
            share, self._faded_at = 0.5 ** (passed / _HALF_LIFE_SECONDS), time.monotonic()
            self._seconds = {name: used * share for name, used in self._seconds.items() if used > _FORGOTTEN_SECONDS}
            self._last_turn = {client: last for client, last in self._last_turn.items() if client in self._seconds}


class Turns:
    """A semaphore that follows the rule. A lone client can hold `limit` turns at once."""

    def __init__(self, limit: int, max_long_jobs: int = 1) -> None:
        self._limit, self._usage = limit, Usage(max_long_jobs)
        self._waiting: dict[asyncio.Event, Waiter] = {}
        self._held: dict[asyncio.Event, str] = {}

    async def take(self, waiter: Waiter) -> Callable[[object], None]:
        """Returns a callback that ends the turn, and charges its time."""
        loop, turn = asyncio.get_running_loop(), asyncio.Event()

        def end(_: object) -> None:
            self._waiting.pop(turn, None)
            if self._held.pop(turn, None) is not None:
                self._usage.charge(waiter, time.monotonic() - start)
                loop.call_soon(self._give_turns)  # not at once: the job that just ran may want the next turn too

        self._waiting[turn] = waiter
        loop.call_soon(self._give_turns)
        try:
            await turn.wait()
        except asyncio.CancelledError:
            loop.call_soon(end, None)
            raise
        finally:
            start = time.monotonic()
        return end

    def _give_turns(self) -> None:
        while True:
            own, in_all = Counter(self._held.values()), len(self._held)
            ready = {
                each: turn for turn, each in self._waiting.items() if fits(1, own[each.client], in_all, self._limit)
            }
            if not ready:
                return
            turn = ready[self._usage.next_of(ready)]
            self._held[turn] = self._waiting.pop(turn).client
            turn.set()


def ignore_error(future: asyncio.Future[Any]) -> None:
    """A callback for work that outlives a cancelled request. asyncio would log its error as never retrieved."""
    if not future.cancelled():
        future.exception()


def shielded(work: asyncio.Future[Result]) -> asyncio.Future[Result]:
    """As `asyncio.shield`, which would log an error that comes after the request was cancelled."""
    outcome: asyncio.Future[Result] = work.get_loop().create_future()

    def pass_on(_: object) -> None:
        ignore_error(work)
        if work.cancelled() or outcome.cancelled():
            outcome.cancel()
        elif error := work.exception():
            outcome.set_exception(error)
        else:
            outcome.set_result(work.result())

    work.add_done_callback(pass_on)
    return outcome


class Threads:
    """Threads that clients take turns on."""

    def __init__(self, turns: Turns, count: int, on_turn: Callable[[float], None]) -> None:
        """`on_turn` is given the processor time of each."""
        self._turns, self._on_turn, self.pool = turns, on_turn, ThreadPoolExecutor(count, "work")

    async def call(self, waiter: Waiter, function: Callable[[], Result]) -> Result:
        """A thread cannot be stopped, so the turn lasts until the function returns, even if this is cancelled."""

        def timed() -> Result:
            start = time.thread_time()
            try:
                return function()
            finally:
                self._on_turn(time.thread_time() - start)

        end_turn = await self._turns.take(waiter)
        running = asyncio.get_running_loop().run_in_executor(self.pool, timed)
        result = shielded(running)
        running.add_done_callback(end_turn)
        return await result
