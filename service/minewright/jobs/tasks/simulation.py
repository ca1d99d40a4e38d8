"""Statistics over many deals."""

import time
import zlib

import msgspec
import numpy as np
from msgspec import Struct, field

from minewright.engine.kernels.records import Array
from minewright.engine.measuring import simulation
from minewright.engine.spec import Spec
from minewright.jobs.tasks.base import SLICE_SECONDS, Slice, Task


class _SimulationState(Struct):
    """What is left is `block` and every `stride`-th block after it."""

    block: int = 0
    tally: bytes = b""
    stride: int = 1
    playing: simulation.Playing = field(default_factory=simulation.Playing)  # in `block`


class SimulationTask(Task, tag="simulation"):
    kind = "simulation"
    result_type = simulation.Statistics
    max_seconds = 3600

    spec: Spec
    boards: int
    play: bool = False

    def run_slice(self, state: bytes) -> Slice:
        """The only output is the finished tally."""
        left = msgspec.json.decode(state or b"{}", type=_SimulationState)
        tally = self._add_up([left.tally] if left.tally else [])
        deadline = time.monotonic() + SLICE_SECONDS

        def late() -> bool:
            return time.monotonic() > deadline

        while left.block < self._blocks:
            if self.play and (
                at := simulation.play_block(self.spec, self.boards, left.block, tally, left.playing, late)
            ):
                left.playing = at
                break
            simulation.add_block(self.spec, self.boards, left.block, tally)
            left.block, left.playing = left.block + left.stride, simulation.Playing()
            if late():
                break
        left.tally = zlib.compress(tally.astype("<i8").tobytes(), 1)
        if left.block >= self._blocks:
            return Slice(left.tally, progress=1.0)
        return Slice(state=msgspec.json.encode(left), progress=left.block / self._blocks)

    def split(self, state: bytes, most: int) -> list[bytes]:
        left = msgspec.json.decode(state, type=_SimulationState)
        # The first slice shows the pace, and a part of less than a slice would not pay for its job.
        parts = max(1, min(most, (self._blocks - left.block) // max(left.block, 1)))
        left.stride = parts
        others = [_SimulationState(left.block + part, b"", parts) for part in range(1, parts)]
        return [msgspec.json.encode(each) for each in (left, *others)]

    def finish(self, outputs: list[bytes]) -> bytes:
        return msgspec.json.encode(simulation.summarise(self.spec, self._add_up(outputs), self.play))

    @property
    def _blocks(self) -> int:
        return simulation.block_count(self.spec, self.boards)

    def _add_up(self, packed: list[bytes]) -> Array:
        empty = simulation.empty_tally(self.spec)
        return sum((np.frombuffer(zlib.decompress(each), "<i8").reshape(empty.shape) for each in packed), empty)
