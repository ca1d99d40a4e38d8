"""Many boards of one spec: a number of them, or a pack in which every cell is a start. Seeds fix every board."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest
from minewright.engine.include import Include, resolve_include
from minewright.engine.making.search import SLICE_STEPS, Search, advance
from minewright.engine.measuring.extras import Extras, Found, advance_extras
from minewright.engine.seeds import derived_seed
from minewright.engine.spec import SAFETIES, Spec, check_choice, check_range, resolve

MAX_COVER = 1000


class Progress(Struct):
    """How far a batch has come. Queued jobs carry this between workers."""

    made: int = 0
    steps: int = 0  # of the boards that are made
    search: Search = field(default_factory=Search)
    extras: Extras = field(default_factory=Extras)
    starts_at: list[int] = field(default_factory=list)  # in a pack, the boards so far that start at each cell


class BatchSpec(Struct, frozen=True):
    """`count` boards, or as many as make every cell a start of `cover` of them."""

    spec: Spec
    count: int = 0
    cover: int = 0
    include: Include = ()

    def share_done(self, progress: Progress) -> float:
        if not self.cover:
            return progress.made / self.count
        return sum(min(boards, self.cover) for boards in progress.starts_at) / (self.cover * self.spec.cells)

    def is_done(self, progress: Progress) -> bool:
        return min(progress.starts_at, default=0) >= self.cover if self.cover else progress.made >= self.count

    def advance(self, progress: Progress, steps: int = SLICE_STEPS) -> tuple[Board, Found] | None:
        """Work for about `steps` more. Returns the next board and its extras, once it is made."""
        board = advance(self._next_spec(progress), progress.search, steps)
        include = resolve_include(("starts", *self.include)) if self.cover else self.include
        if board is None or (found := advance_extras(board, include, progress.extras, steps)) is None:
            return None
        if self.cover:
            progress.starts_at = progress.starts_at or self._before_any_start()
            for row, col in found["starts"]:
                progress.starts_at[row * board.width + col] += 1
        progress.made, progress.steps = (
            progress.made + 1,
            progress.steps + progress.search.steps + progress.extras.steps,
        )
        progress.search, progress.extras = Search(), Extras()
        return board, found

    def boards(self, progress: Progress) -> Iterator[tuple[Board, Found]]:
        while not self.is_done(progress):
            if made := self.advance(progress):
                yield made

    def _before_any_start(self) -> list[int]:
        """A hole needs none."""
        return [0 if is_cell else self.cover for is_cell in self.spec.geometry.is_cell.tolist()]

    def _next_spec(self, progress: Progress) -> Spec:
        """After its first board, a pack clicks the first of the cells that start the fewest."""
        spec = batch_member(self.spec, progress.made)
        if not progress.starts_at:
            return spec
        neediest = progress.starts_at.index(min(progress.starts_at))
        return replace(spec, first_click=Cell(*divmod(neediest, spec.width)))


def batch_member(spec: Spec, index: int) -> Spec:
    return replace(spec, seed=derived_seed(spec.seed, index))


def resolve_pack(cover: int, include: Include = (), **fields: Any) -> BatchSpec:
    """`fields` are those of `resolve`. A start is a blank, so every board has `opening` safety, which covers `cell`."""
    check_range("cover", cover, 1, MAX_COVER)
    if fields.get("no_guess") is False:
        raise InvalidRequest("no_guess is false, but cover needs it: leave out no_guess or cover.", "no_guess")
    if fields.get("safety") is not None:
        check_choice("safety", fields["safety"], SAFETIES)
    fields |= {"no_guess": True, "safety": "opening"}
    spec = resolve(**fields)
    # The mines must leave room for an opening anywhere, so also where it is largest.
    fields["first_click"] = divmod(int(spec.geometry.degree.argmax()), spec.width)
    resolve(**fields)
    return BatchSpec(spec, cover=cover, include=include)
