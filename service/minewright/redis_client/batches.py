"""Commands that are given at the same moment share one trip to Redis, which is most of what each would cost."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from minewright.redis_client.replicas import Command


class Batches:
    def __init__(self, send: Callable[[list[Command]], Awaitable[list[Any]]]) -> None:
        self._send = send
        self._waiting: list[tuple[Command, asyncio.Future[Any]]] = []
        self._sending: set[asyncio.Task[None]] = set()

    async def ask(self, *command: str | bytes | float) -> Any:
        """The reply. Cancelling this does not stop the batch."""
        answer = asyncio.get_running_loop().create_future()
        self._waiting.append((command, answer))
        if len(self._waiting) == 1:
            self._sending.add(task := asyncio.create_task(self._send_waiting()))
            task.add_done_callback(self._sending.discard)
        return await answer

    async def _send_waiting(self) -> None:
        batch, self._waiting = self._waiting, []
        try:
            replies = await self._send([command for command, _ in batch])
        except Exception as error:
            replies = [error] * len(batch)
        for (_, answer), reply in zip(batch, replies, strict=True):
            if not answer.cancelled():
                (answer.set_exception if isinstance(reply, Exception) else answer.set_result)(reply)
