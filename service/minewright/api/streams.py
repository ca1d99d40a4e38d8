"""Server-sent events. The streams of one id share a channel, so each event is worked out and encoded once."""

import asyncio
import gc
import random
import time
from collections import deque
from collections.abc import AsyncIterator

from litestar.response import ServerSentEventMessage, Stream

from minewright.errors import ServiceError
from minewright.games.changes import Changes, Listener
from minewright.games.events import Event, Source
from minewright.logs import log

EVENT_STREAM = "text/event-stream"
KEEP_ALIVE_SECONDS = 6
# For what is never announced: a game that expires, or is lost with its store. A range, so that channels take turns.
_LOOK_SECONDS = (30, 90)
_RETRY_SECONDS = 0.5
_MOST_REST_SECONDS = 2
_PIECE_BYTES = 32_768
_STREAMS_AT_ONCE = 25  # that are given an event, before other requests have their turn
_MOST_PIECES = 500  # waiting for one stream
_MOST_BYTES = 8 * 2**20
_YOUNG, _MIDDLE, _FULL = gc.get_threshold()
_KEEP_ALIVE = ServerSentEventMessage(data=None, comment="alive", sep="\n").encode()


def _pieces(events: list[Event]) -> list[bytes]:
    """A connection buffers a copy of what it is given, so a large event goes in parts."""
    text = b"".join(ServerSentEventMessage(event.data, event.name, event.id, sep="\n").encode() for event in events)
    return [text[start : start + _PIECE_BYTES] for start in range(0, len(text), _PIECE_BYTES)]


class _Stream:
    def __init__(self) -> None:
        self._waiting: deque[bytes] = deque()
        self._bytes, self._closed = 0, False
        self._ready = asyncio.Event()

    def put(self, pieces: list[bytes]) -> None:
        """This never waits. A client that has fallen behind is dropped, and gets the whole state when it returns."""
        if len(self._waiting) > _MOST_PIECES or self._bytes > _MOST_BYTES:
            self._waiting.clear()
            self.close()
        if not self._closed:
            self._waiting += pieces
            self._bytes += sum(map(len, pieces))
            self._ready.set()

    def close(self) -> None:
        self._closed = True
        self._ready.set()

    async def messages(self) -> AsyncIterator[bytes]:
        self._keep_alive_later()
        while self._waiting or not self._closed:
            if self._waiting:
                self._bytes -= len(self._waiting[0])
                yield self._waiting.popleft()
            else:
                self._ready.clear()
                await self._ready.wait()

    def _keep_alive_later(self) -> None:
        asyncio.get_running_loop().call_later(KEEP_ALIVE_SECONDS, self._keep_alive)

    def _keep_alive(self) -> None:
        if not self._closed:
            self.put([_KEEP_ALIVE])
            self._keep_alive_later()


class _Channel:
    def __init__(self, source: Source, changes: Changes) -> None:
        self.streams: set[_Stream] = set()
        self.users = 0  # its streams, and requests that are about to have one
        self._source, self._changes, self._listener = source, changes, Listener()
        self._lock = asyncio.Lock()
        self._opening: list[bytes] = []
        self._task: asyncio.Task[None] | None = None
        self.is_closed = False

    async def join(self, stream: _Stream) -> None:
        async with self._lock:
            # One read serves a crowd that joins a race. Whatever is newer comes within the source's rest.
            if self._task is None or not self._source.rest_seconds:
                await self._catch_up()
            self._task = self._task or asyncio.create_task(self._follow())
            if self._opening_is_stale():
                self._opening = _pieces(await self._source.opening())
            stream.put(self._opening)
            self.streams.add(stream)
            if self._source.is_over or self.is_closed:
                stream.close()

    def close(self) -> None:
        self.is_closed = True
        if self._task:
            self._task.cancel()
        self._changes.forget(self._listener)
        for stream in self.streams:
            stream.close()

    def _opening_is_stale(self) -> bool:
        """A small game's is made afresh. Any other is shared until there is news."""
        is_small_game = not self._source.rest_seconds and len(self._opening) == 1
        return not self._opening or is_small_game or self._source.is_counting_down

    async def _follow(self) -> None:
        try:
            while not self._source.is_over and not self.is_closed:
                self._changes.listen(self._listener, self._source.names)
                until_next_look = max(0.01, self._source.next_look - time.time())
                await self._listener.wait(min(random.uniform(*_LOOK_SECONDS), until_next_look))
                try:
                    async with self._lock:
                        began = time.monotonic()
                        await self._catch_up()
                    # A crowd gets fewer events of a race, so that sending them leaves time for those who join.
                    rest = self._source.rest_seconds
                    await asyncio.sleep(rest and max(rest, min(2 * (time.monotonic() - began), _MOST_REST_SECONDS)))
                except ServiceError as error:
                    if error.code == "not_found":
                        break
                    await asyncio.sleep(_RETRY_SECONDS)
                    self._listener.wake()
        except Exception:
            log.exception("A stream of events failed.")
        self.close()

    async def _catch_up(self) -> None:
        self._listener.clear()
        if pieces := _pieces(await self._source.news()):
            self._opening = []
            for number, stream in enumerate(list(self.streams), 1):
                stream.put(pieces)
                if number % _STREAMS_AT_ONCE == 0:
                    await asyncio.sleep(0)
        if self._source.is_over:
            for stream in self.streams:
                stream.close()


class Streams:
    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._channels: dict[str, _Channel] = {}
        self._stopping, self._open = False, 0

    async def open(self, channel_id: str, source: Source) -> Stream:
        """The stream lasts no longer than the request's task."""
        channel = self._channels.get(channel_id)
        if channel is None or channel.is_closed:
            channel = self._channels[channel_id] = _Channel(source, self._changes)
        stream, task = _Stream(), asyncio.current_task()
        assert task is not None
        channel.users += 1
        self._count(1)
        task.add_done_callback(lambda _: self._leave(channel_id, channel, stream))
        await channel.join(stream)
        if self._stopping:
            stream.close()
        return Stream(stream.messages(), media_type=EVENT_STREAM)

    def stop(self) -> None:
        """Clients then reconnect, and reach another replica."""
        self._stopping = True
        for channel in self._channels.values():
            channel.close()

    def _count(self, opened: int) -> None:
        """A full collection of garbage stalls all requests for 0.1 ms a stream. So more streams make it rarer."""
        self._open += opened
        gc.set_threshold(_YOUNG, _MIDDLE, _FULL + self._open // 10)

    def _leave(self, channel_id: str, channel: _Channel, stream: _Stream) -> None:
        stream.close()
        channel.streams.discard(stream)
        channel.users -= 1
        self._count(-1)
        if not channel.users:
            channel.close()
            if self._channels.get(channel_id) is channel:
                del self._channels[channel_id]
