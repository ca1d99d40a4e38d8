"""The `work` dependency: the backend, as one request uses it. jobs/work.py describes its methods."""

import asyncio
import math
from collections.abc import Callable
from typing import Any

from minewright.api.requests import ApiRequest
from minewright.api.responses import POLL_SECONDS, HungUp, Reply
from minewright.jobs.runner import Answer
from minewright.jobs.tasks.base import Task
from minewright.schemas.jobs import Job
from minewright.sharing.scheduling import Result, ignore_error


class Work:
    def __init__(self, request: ApiRequest) -> None:
        self._request, self.client = request, request.client_name
        self._backend = request.services.backend

    async def answer(self, task: Task, cache_seconds: int | None = None) -> Reply[Any]:
        """The task's result, or 202 with its job once the client's wait is over."""
        answer = await self._run(task, self._request.wait)
        if isinstance(answer, Answer):
            return Reply(answer.body, answer.source, cache_seconds=cache_seconds)
        location = f"{self._request.settings.root}/v1/jobs/{answer.id}"
        headers = {"location": location, "retry-after": POLL_SECONDS, "cache-control": "no-store"}
        return Reply(answer, self._backend.runs_on, status=202, headers=headers)

    async def result(self, task: Task) -> bytes:
        answer = await self._run(task, math.inf)
        assert isinstance(answer, Answer)
        return bytes(answer.body)

    async def call(self, function: Callable[[], Result], size: int = 0) -> Result:
        return await self._backend.threads.call(self.client, function, size)

    def stream(self, size: int = 1) -> Callable[[], object]:
        give_back, request = self._backend.streams.take(self.client, size), asyncio.current_task()
        assert request is not None
        request.add_done_callback(lambda _: give_back())
        return give_back

    async def _run(self, task: Task, wait: float) -> Answer | Job:
        """A job is cancelled if its client hangs up."""
        if answer := await self._backend.without_job(task, self.client, wait):
            return answer
        job = asyncio.create_task(self._backend.as_job(task, self.client, wait))
        job.add_done_callback(ignore_error)
        hang_up = asyncio.create_task(self._hang_up())
        try:
            await asyncio.wait([job, hang_up], return_when=asyncio.FIRST_COMPLETED)
        finally:
            hang_up.cancel()
            unfinished = job.cancel()
        if unfinished:
            raise HungUp
        return job.result()

    async def _hang_up(self) -> None:
        while (await self._request.receive())["type"] != "http.disconnect":
            pass
