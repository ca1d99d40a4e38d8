"""What a request can ask of the server. All of it is charged to the request's client, by the rule in docs/jobs.md."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from minewright.jobs.tasks.base import Task

Result = TypeVar("Result")


class Work(Protocol):
    """Each method raises Busy if the client has its full share."""

    @property
    def client(self) -> str: ...

    async def result(self, task: Task) -> bytes:
        """The task's result, however long it takes. No job's id is given out."""

    async def call(self, function: Callable[[], Result], size: int = 0) -> Result:
        """Call a function on one of this process's threads. `size` is the bytes that it holds while it waits."""

    def stream(self, size: int = 1) -> Callable[[], object]:
        """Count this request as `size` open streams, until it ends or the function that this returns is called."""
