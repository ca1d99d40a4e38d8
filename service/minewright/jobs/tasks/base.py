"""What a task is. To add a kind, subclass `Task` in this package, and list it in jobs/kinds.py.

Tasks and their states travel through Redis, so a change to their form raises VERSION in jobs/queues.py. A slice can
run twice, so what it gives must depend on the task and the state alone, apart from how far it gets.
"""

from typing import ClassVar, NamedTuple

from msgspec import Struct

# A player's board waits for the slice that a worker has in hand, and each slice costs RQ about 3 ms.
SLICE_SECONDS = 0.04
SLICE_MOVES = 5000  # of a game, which take about as long

# What fits in about 2 ms.
INLINE_CELLS = 2500
INLINE_STEPS = 50_000


class Slice(NamedTuple):
    output: bytes = b""
    state: bytes = b""  # what the next slice starts from; empty once the work is finished
    progress: float | None = None  # 0 to 1


class Task(Struct, tag_field="task"):
    """A subclass gives a `tag` of its own, `kind`, `result_type` and `run_slice`. The rest is optional."""

    kind: ClassVar[str]
    """The `kind` of its job. Tasks that share one share a `result_type`."""

    result_type: ClassVar[type | None] = None
    """What its result holds, for the schema. None if no client is ever given its job."""

    max_seconds: ClassVar[int] = 60
    """The processor time after which its job fails with `too_complex`."""

    @property
    def is_players_board(self) -> bool:
        """Whether a player is waiting to start on it. Such a task is never refused, so it must be cheap or rare."""
        return False

    def try_inline(self) -> bytes | None:
        """The result, if it can be had in about 2 ms on the event loop."""
        return None

    def run_slice(self, state: bytes) -> Slice:
        """Work for about SLICE_SECONDS. The first state is empty. A MinewrightError becomes the job's error."""
        raise NotImplementedError

    def split(self, state: bytes, most: int) -> list[bytes]:
        """Share what the first slice left among up to `most` states, which can run at the same time."""
        return [state]

    def finish(self, outputs: list[bytes]) -> bytes:
        """The result as JSON, from the outputs that were not empty. They are in order unless the task was split."""
        return outputs[0]
