"""Large bodies, coming and going. However many clients bring or want one, they take bounded memory and turns."""

import asyncio
import gc
import time
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from minewright.api import metrics
from minewright.jobs.bodies import LargeBody
from minewright.sharing.room import Busy, Holding, Room, check_room
from minewright.sharing.scheduling import Result, Threads, Turns, Waiter

# For a lone client, as sharing/room.py has it.
_IN_HAND = 4
_WAITING = 100
_SENDING_BYTES = 48 * 2**20

_WAIT_SECONDS = 20  # of the 30 in which a body must arrive
_PIECE_BYTES = 65_536
_GZIP_LEVEL = 4
_REST_SECONDS = 0.005


class LargeBodies:
    def __init__(self, check_room: Callable[[str, int], Awaitable[None]]) -> None:
        self._check_room = check_room
        self._in_hand, self._waiting = Turns(_IN_HAND), Room(_WAITING, "large bodies")
        self._converter = Threads(Turns(1), 1, metrics.TURNS.observe)
        self._compressor = ThreadPoolExecutor(1, "gzip")
        self._sending: dict[object, tuple[int, Holding]] = {}

    async def admit(self, client: str, size: int) -> None:
        """Wait, with the rest of a body unread, for a turn that lasts until the request ends."""
        stop_waiting, request = self._waiting.take(client), asyncio.current_task()
        assert request is not None
        try:
            async with asyncio.timeout(_WAIT_SECONDS):
                request.add_done_callback(await self._in_hand.take(Waiter(time.monotonic(), client)))
        except TimeoutError:
            raise Busy("Too many large bodies are being read: try again later.", _WAIT_SECONDS) from None
        finally:
            stop_waiting()
        await self._check_room(client, size)  # before its decoding costs everyone else

    async def convert(self, client: str, function: Callable[..., Result], *arguments: Any) -> Result:
        """One at a time, with a rest between, as the event loop stands still while a decoder holds the GIL."""

        def convert() -> Result:
            gc.disable()  # it would walk the growing value again and again, which triples the stall
            try:
                return function(*arguments)
            finally:
                gc.enable()
                time.sleep(_REST_SECONDS)

        return await self._converter.call(Waiter(time.monotonic(), client), convert)

    @contextmanager
    def sending(self, client: str, body: bytes | LargeBody) -> Iterator[None]:
        held, wanted = dict(self._sending.values()), Holding(client, len(stored(body)), time.time())
        if id(stored(body)) not in held:  # readers of one job share its result
            check_room(wanted, held.values(), _SENDING_BYTES, "large answers")
        self._sending[reader := object()] = id(stored(body)), wanted
        try:
            yield
        finally:
            del self._sending[reader]

    async def pieces(self, body: bytes | LargeBody, gzip: bool) -> AsyncIterator[bytes]:
        loop, packer = asyncio.get_running_loop(), zlib.compressobj(_GZIP_LEVEL, wbits=31) if gzip else None
        for piece in body if isinstance(body, LargeBody) else _cut(body):
            if packer:
                yield await loop.run_in_executor(self._compressor, packer.compress, piece)
            else:
                yield piece
                await asyncio.sleep(0)  # sending to a fast client never waits
        if packer:
            yield packer.flush()


def stored(body: bytes | LargeBody) -> bytes:
    """What the body takes up in memory."""
    return body if isinstance(body, bytes) else body.compressed


def _cut(body: bytes) -> Iterator[bytes]:
    return (body[start : start + _PIECE_BYTES] for start in range(0, len(body), _PIECE_BYTES))
