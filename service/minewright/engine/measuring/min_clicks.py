"""The fewest clicks that win a board, worked out in slices.

The search starts from ZiNi's chords. It tries one sweep of the whole board, which proves its result. If that is too
wide, it sweeps one strip after another, each with the rest of the plan held fixed, which can only save clicks.
"""

import zlib
from functools import lru_cache
from itertools import product
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from minewright.engine.board import Board
from minewright.engine.measuring.kernels.chord_choices import Choices, list_choices
from minewright.engine.measuring.kernels.chord_front import Front
from minewright.engine.measuring.kernels.chord_order import MOST_CHOICES, Order, choose_order
from minewright.engine.measuring.kernels.chord_plan import Plan, play_plan
from minewright.engine.measuring.kernels.chord_sweep import DRAFT_WORDS, TOO_WIDE, Sweep, adopt_best, sweep_on
from minewright.engine.measuring.kernels.survey import measure
from minewright.engine.measuring.kernels.zini import LONE
from minewright.engine.playing.game import Action, Move
from minewright.engine.workspace import workspace

_PROOF_STEPS = 50_000_000  # about half a second
_MOST_NUMBERS = 10_000  # on a board that is tried whole; listing its choices cannot be sliced
_HOPELESS = 10  # times the budget, in steps foretold
_SETUP_STEPS = 150  # a cell, before a sweep can begin

_STRIP_STEPS = 1_000_000
_STRIP_WIDTH, _STRIP_LENGTH = 14, 72  # fewer cells than MOST_CHOICES
_ROUNDS = 4

_ACTIONS: tuple[Action, ...] = ("reveal", "flag", "chord")  # by the codes in chord_plan.py


class MinClicks(Struct, frozen=True):
    """The fewest clicks that win, with flags and chords, for a player who knows the layout and may start anywhere."""

    clicks: Annotated[int, Meta(description="Reveals, flags and chords together. Never more than `zini`.")]
    proven: Annotated[bool, Meta(description="False if the search stopped early, so a shorter game may exist.")]
    moves: Annotated[list[Move], Meta(description="A winning game of that many clicks, as `/v1/replays` takes it.")]

    def __str__(self) -> str:
        return f"{self.clicks} ({'proven' if self.proven else 'the best found'})"


class ClickSearch(Struct):
    begun: bool = False
    chords: bytes = b""  # the best plan so far, a bit for each place
    proven: bool = False
    turn: int = 0  # of the whole board's sweep, or TOO_WIDE once that is given up
    drafts: bytes = b""  # before that turn
    swept: int = 0  # that sweep's steps
    strips: int = 0  # that are done
    steps: int = 0


class _Rectangle(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int


def advance_min_clicks(board: Board, search: ClickSearch, steps: int) -> MinClicks | None:
    """Work for about `steps` more. The result is the same however the work is cut up."""
    if not search.begun:
        search.begun = True
        if steps < _SETUP_STEPS * len(board.layout):  # a caller with so little time would lose the work
            return None
    planner, until = _Planner(board, search.chords), search.steps + steps
    if not search.proven and search.turn != TOO_WIDE:
        _sweep_board(planner, search, steps)
    strips = _strips(board.width, board.height) if search.turn == TOO_WIDE else ()
    while search.strips < len(strips) and search.steps < until:
        search.steps += planner.improve(strips[search.strips])
        search.strips += 1
    search.chords = np.packbits(planner.chorded).tobytes()
    if not search.proven and (search.turn != TOO_WIDE or search.strips < len(strips)):
        return None
    moves = planner.moves()
    return MinClicks(len(moves), search.proven, moves)


def _sweep_board(planner: "_Planner", search: ClickSearch, steps: int) -> None:
    if planner.numbers > _MOST_NUMBERS:
        search.turn = TOO_WIDE
        return
    is_worth_trying, setup = planner.prepare(planner.whole, _PROOF_STEPS)
    if search.turn:
        planner.restore_drafts(search.drafts)
    else:
        search.steps += setup
    allowed = min(steps, _PROOF_STEPS - search.swept)
    search.turn, taken = planner.sweep(search.turn, allowed) if is_worth_trying else (TOO_WIDE, 0)
    search.steps, search.swept, search.drafts = search.steps + taken, search.swept + taken, b""
    if search.turn == planner.turns:
        planner.adopt(planner.whole)
        search.proven = True
    elif search.turn == TOO_WIDE or search.swept >= _PROOF_STEPS:
        search.turn = TOO_WIDE
    else:
        search.drafts = planner.saved_drafts()


@lru_cache(maxsize=8)
def _strips(width: int, height: int) -> tuple[_Rectangle, ...]:
    """Rounds lie across and down by turns, and the later ones straddle the seams of the earlier."""
    strips = []
    for number in range(_ROUNDS):
        rows, cols = (_STRIP_LENGTH, _STRIP_WIDTH) if number % 2 else (_STRIP_WIDTH, _STRIP_LENGTH)
        shift = number // 2
        tops, lefts = range(-shift * rows // 2, height, rows), range(-shift * cols // 2, width, cols)
        for top, left in product(tops, lefts):
            strips.append(_Rectangle(max(top, 0), min(top + rows, height), max(left, 0), min(left + cols, width)))
    return tuple(strips)


class _Planner:
    """A board and its plan, in this thread's records."""

    def __init__(self, board: Board, chords: bytes) -> None:
        space = workspace()
        self._plan, self._choices, self._order = space.record(Plan), space.record(Choices), space.record(Order)
        self._front, self._sweep = space.record(Front), space.record(Sweep)
        space.take_board(board.width, board.height, board.layout, None)
        measure(space.field, space.zini_game, space.numbers)
        self._stride, places = board.height + 2, (board.width + 2) * (board.height + 2)
        for name in ("offsets", "stride", "places"):
            self._plan[name] = space.zini_game[name]
        for name in ("kind", "chorded"):
            self._plan[name][0, :places] = space.zini_game[name][0, :places]
        self.chorded = self._plan["chorded"][0, :places]
        if chords:
            self.chorded[:] = np.unpackbits(np.frombuffer(chords, np.uint8), count=places)
        self.numbers = np.count_nonzero(self._plan["kind"][0, :places] >= LONE)
        self.whole = _Rectangle(0, board.height, 0, board.width)
        self.turns = 0

    def prepare(self, area: _Rectangle, budget: int) -> tuple[bool, int]:
        """List and order the area's choices. Returns whether the budget might do for them, and the steps taken."""
        listing = list_choices(self._plan, self._choices, *area)
        self.turns = int(self._choices["count"][0])
        if self.turns > MOST_CHOICES:
            return False, listing
        foretold, ordering = choose_order(self._plan, self._choices, self._order)
        return foretold < _HOPELESS * budget, listing + ordering

    def sweep(self, turn: int, steps: int) -> tuple[int, int]:
        return sweep_on(self._choices, self._order, self._front, self._sweep, turn, steps)

    def adopt(self, area: _Rectangle) -> None:
        self.chorded.reshape(-1, self._stride)[area.left + 1 : area.right + 1, area.top + 1 : area.bottom + 1] = 0
        adopt_best(self._plan, self._choices, self._order, self._sweep)

    def improve(self, strip: _Rectangle) -> int:
        """Give the strip its best chords, unless that takes too long. Returns the steps taken."""
        is_worth_trying, setup = self.prepare(strip, _STRIP_STEPS)
        turn, taken = self.sweep(0, _STRIP_STEPS) if is_worth_trying else (TOO_WIDE, 0)
        if turn == self.turns:
            self.adopt(strip)
        return setup + taken

    def saved_drafts(self) -> bytes:
        """Word by word, since drafts differ little within each."""
        return zlib.compress(self._sweep["drafts"][0, : self._sweep["draft_count"][0]].T.tobytes(), 1)

    def restore_drafts(self, saved: bytes) -> None:
        drafts = np.frombuffer(zlib.decompress(saved), np.int64).reshape(DRAFT_WORDS, -1).T
        self._sweep["drafts"][0, : len(drafts)], self._sweep["draft_count"] = drafts, len(drafts)

    def moves(self) -> list[Move]:
        count = play_plan(self._plan)
        cols, rows = np.divmod(self._plan["targets"][0, :count] - self._stride - 1, self._stride)
        actions = [_ACTIONS[code] for code in self._plan["actions"][0, :count].tolist()]
        return list(map(Move, actions, rows.tolist(), cols.tolist()))
