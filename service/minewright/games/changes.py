"""Hearing of what any process writes to the store. A process has one reader, which runs only while someone listens."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable

from minewright.errors import ServiceError
from minewright.games.store import CHANGES_AT_ONCE, Store

_REST_SECONDS = 0.005  # so that a busy store is read in batches
_RETRY_SECONDS = 0.5


class Listener:
    def __init__(self) -> None:
        self.names: set[str] = set()
        self._woken = asyncio.Event()

    def wake(self) -> None:
        self._woken.set()

    async def wait(self, seconds: float) -> None:
        """Until one of its names may have changed since `clear`."""
        timer = asyncio.get_running_loop().call_later(seconds, self.wake)
        try:
            await self._woken.wait()
        finally:
            timer.cancel()

    def clear(self) -> None:
        self._woken.clear()


class Changes:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._listeners: defaultdict[str, set[Listener]] = defaultdict(set)
        self._reader: asyncio.Task[None] | None = None

    def listen(self, listener: Listener, names: Iterable[str]) -> None:
        """A name that is new to the listener counts as changed, as it may have done just before."""
        for name in set(names) - listener.names:
            listener.names.add(name)
            listener.wake()
            self._listeners[name].add(listener)
        if self._reader is None or self._reader.done():
            self._reader = asyncio.create_task(self._read())

    def forget(self, listener: Listener) -> None:
        while listener.names:
            name = listener.names.pop()
            self._listeners[name].discard(listener)
            if not self._listeners[name]:
                del self._listeners[name]

    def wake_all(self) -> None:
        self._wake(self._listeners)

    def close(self) -> None:
        if self._reader:
            self._reader.cancel()

    async def _read(self) -> None:
        cursor = None
        while self._listeners:
            try:
                missed_some = cursor is None
                cursor, names = await self._store.changes(cursor)
            except ServiceError:
                cursor = None
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            self._wake(self._listeners if missed_some or len(names) == CHANGES_AT_ONCE else names)
            await asyncio.sleep(_REST_SECONDS)

    def _wake(self, names: Iterable[str]) -> None:
        for name in names:
            for listener in self._listeners.get(name, ()):
                listener.wake()
