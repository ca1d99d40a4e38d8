"""Serving while the kernels compile: pages and probes at once, and each request when what it needs is there."""

import asyncio
import gc
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from typing import Any

from litestar import Litestar

from minewright.engine.compiler import Compiler
from minewright.engine.warm import FIRST_STAGES, STAGES
from minewright.errors import ServiceError
from minewright.jobs.tasks.base import Task
from minewright.jobs.tasks.boards import BoardTask, SearchTask

_LONGEST_WAIT_SECONDS = 300
_POLL_SECONDS = 0.05
# By the word after /v1/. Any other route needs every stage, and a task may need more than its route.
_STAGES_OF_ROUTE = {
    "presets": (),
    "jobs": (),
    "series": (),
    "results": (),
    "shapes": (),
    "pictures": (),
    "boards": FIRST_STAGES,
    "daily": FIRST_STAGES,
    "games": (*FIRST_STAGES, "hints", "games"),
    "races": (*FIRST_STAGES, "hints", "games"),
    "hints": ("hints", "best moves"),
    "puzzles": ("hints", "puzzles", "shaped puzzles"),
}
_NEED_ONLY_THEIR_ROUTES = ("hint", "puzzle", "puzzle_analysis")  # kinds of task


class Kernels:
    """The stages that this process has yet to load. A request waits here, as compiling would stop the event loop."""

    def __init__(self, compiler: Compiler | None = None) -> None:
        """With no compiler, all are loaded already."""
        self._compiler = compiler
        self.missing = set(STAGES if compiler else ())

    def are_ready(self, on_loopback: bool) -> bool:
        """A developer would rather have boards soon. A load balancer must not send a game to a server that stalls."""
        return self.missing.isdisjoint(FIRST_STAGES if on_loopback else STAGES)

    @asynccontextmanager
    async def lifespan(self, app: Litestar) -> AsyncIterator[None]:
        loading = asyncio.create_task(self._load(app))
        yield
        loading.cancel()

    async def before_request(self, request: Any) -> None:
        """Not a guard, for which Litestar would copy the handler on every request."""
        if self.missing and (path := request.scope["path"]).startswith("/v1/"):
            await self._reach(_STAGES_OF_ROUTE.get(path.split("/")[2], STAGES))

    async def wait_for(self, task: Task) -> None:
        if self.missing:
            await self._reach(_stages_of_task(task))

    async def _load(self, app: Litestar) -> None:
        while self._compiler and self.missing and not app.state.stopping.is_set():
            compiled = self.missing.difference(self._compiler.stages_left)
            for stage in filter(compiled.__contains__, STAGES):
                await asyncio.to_thread(STAGES[stage])
                self.missing.remove(stage)
                gc.freeze()  # as at the start, for what numba has left behind
            await asyncio.sleep(_POLL_SECONDS)
        self._compiler = None

    async def _reach(self, stages: Collection[str]) -> None:
        if self._compiler and len(stages) < len(STAGES):  # asking for all would only push the next request back
            self._compiler.ask_for(stages)
        for _ in range(int(_LONGEST_WAIT_SECONDS / _POLL_SECONDS)):
            if self.missing.isdisjoint(stages):
                return
            if not self._compiler:
                break
            await asyncio.sleep(_POLL_SECONDS)
        raise ServiceError("unavailable", "This server is still compiling its kernels, which happens once: try again.")


def _stages_of_task(task: Task) -> Collection[str]:
    if task.kind in _NEED_ONLY_THEIR_ROUTES:
        return ()
    if not isinstance(task, SearchTask) or task.spec.is_rated or (isinstance(task, BoardTask) and task.include):
        return STAGES
    spec = task.spec
    if spec.shape is not None:
        return (*FIRST_STAGES, "shaped boards", "dense shaped boards")
    only_deals = spec.is_preset and spec.method != "repair" and not spec.min_logic and not spec.has_bbbv_range
    return FIRST_STAGES if only_deals else (*FIRST_STAGES, "dense boards")
