"""Where the API's work runs: inline, on threads, on workers, or not at all because it is in stock."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import get_args

from minewright.api import metrics
from minewright.api.rush import Rush
from minewright.engine.spec import UNSEEDED, Spec, seeded
from minewright.jobs.link import Link
from minewright.jobs.queued import QueueRunner
from minewright.jobs.runner import Answer, Runner, Source
from minewright.jobs.stock import MAX_STOCKED_CELLS, Stock
from minewright.jobs.tasks import BoardTask, Pool, Task, may_be_inline
from minewright.jobs.threads import ThreadRunner
from minewright.logs import log
from minewright.schemas import Job
from minewright.settings import Settings

_UPKEEP_SECONDS = 0.5


class Backend:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self._threads = ThreadRunner(settings, folder)
        self._rush = Rush()
        self.link = Link(settings.redis_url) if settings.redis_url else None
        self.runner: Runner = self._threads
        self.runs_on: Source = "worker" if self.link else "thread"
        self._stock: Stock | None = None
        if self.link:
            self.runner = QueueRunner(
                settings, self.link, self._threads, lambda why: metrics.FALLBACKS.labels(why).inc()
            )
            self._stock = Stock(settings, self.link) if settings.stock_mb else None

    async def answer(self, task: Task, wait: float | None) -> Answer | Job:
        body = task.try_inline()
        return Answer(body, "inline") if body else await self.runner.run(task, wait)

    async def board(self, spec: Spec, wait: float) -> Answer | Job:
        """A board made ahead will do if the spec is UNSEEDED."""
        any_will_do = spec.seed == UNSEEDED
        if spec.takes_any_deal:
            body = self._rush.take(spec) if any_will_do and may_be_inline(spec) else None
            return Answer(body, "inline") if body else await self.answer(BoardTask(seeded(spec)), wait)
        # A client that asks not to wait is asking for a job.
        if self._stock and any_will_do and wait and spec.cells <= MAX_STOCKED_CELLS:
            answer = await self._from_stock(self._stock, spec, wait)
        else:
            answer = await self.answer(BoardTask(seeded(spec)), wait)
        if isinstance(answer, Answer):
            metrics.count_deals(answer.body)
        return answer

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        upkeep = asyncio.create_task(self._keep_up())
        try:
            yield
        finally:
            upkeep.cancel()
            self._threads.close()
            if self.link:
                self.link.close()

    def update_gauges(self) -> None:
        for pool in ("quick", "long"):
            metrics.THREAD_DEPTH.labels(pool).set(self._threads.unfinished[pool])
        for pool in get_args(Pool):
            metrics.QUEUE_DEPTH.labels(pool).set(self.link.unfinished.get(pool, 0) if self.link else 0)
        metrics.REDIS_UP.set(bool(self.link and self.link.up))
        metrics.WORKERS.set((self.link and self.link.workers) or 0)

    async def _from_stock(self, stock: Stock, spec: Spec, wait: float) -> Answer | Job:
        if may_be_inline(spec) and (body := BoardTask(seeded(spec)).try_inline()):
            return Answer(body, "inline")
        body = await stock.take(spec)
        metrics.lookups("stock", body is not None).inc()
        if body:
            return Answer(body, "stock")
        answer = await self.runner.run(BoardTask(seeded(spec)), wait)
        if isinstance(answer, Answer):
            stock.note_made(spec, answer.body)
        return answer

    async def _keep_up(self) -> None:
        while True:
            try:
                self._threads.forget_expired()
                if self._stock:
                    self._stock.forget_idle()
                if self.link:
                    await asyncio.to_thread(self.link.check)
                self.update_gauges()
            except Exception:
                log.exception("Upkeep failed, and will be tried again.")
            await asyncio.sleep(_UPKEEP_SECONDS)
