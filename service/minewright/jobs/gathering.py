"""Players' boards share RQ jobs, since a job costs several times what a board does.

A lone request leaves at once. Those that arrive while a job is out leave together in the next.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from itertools import count
from typing import NamedTuple

from minewright.jobs.tasks.base import Task
from minewright.logs import request_id

_JOBS_OUT = 2  # the second is only for a whole group
_MAX_GROUP = 64


class _Request(NamedTuple):
    task: Task
    client: str
    id: str | None
    body: asyncio.Future[bytes | None]


class Gatherer:
    def __init__(self, run_together: Callable[[list[Task], list[str | None]], Awaitable[list[bytes | None]]]) -> None:
        self._run_together = run_together
        self._waiting: list[_Request] = []
        self._senders: set[asyncio.Task[None]] = set()

    def run(self, task: Task, client: str) -> Awaitable[bytes | None]:
        """The result, or None if the task needs a job of its own."""
        request = _Request(task, client, request_id.get(), asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        if not self._senders or (len(self._senders) < _JOBS_OUT and len(self._waiting) >= _MAX_GROUP):
            self._senders.add(asyncio.create_task(self._send()))
        return request.body

    async def _send(self) -> None:
        while len(self._waiting) >= (1 if len(self._senders) == 1 else _MAX_GROUP):
            turns: dict[str, count[int]] = defaultdict(count)
            self._waiting.sort(key=lambda request: next(turns[request.client]))  # each client's first, then second…
            group, self._waiting = self._waiting[:_MAX_GROUP], self._waiting[_MAX_GROUP:]
            try:
                bodies = await self._run_together([each.task for each in group], [each.id for each in group])
            except Exception as error:
                for request in (*group, *self._waiting):  # those behind this group would only meet the same
                    if not request.body.cancelled():
                        request.body.set_exception(error)
                self._waiting = []
                break
            self._waiting[:0] = group[len(bodies) :]  # the worker's slice ended before these
            for request, body in zip(group, bodies, strict=False):
                if not request.body.cancelled():
                    request.body.set_result(body)
        self._senders.discard(asyncio.current_task())
