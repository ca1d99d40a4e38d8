"""Statistics over many deals.

Boards are dealt in blocks, each with a seed of its own, into histograms. Those add up, so the counts do not depend
on who dealt which block, and memory does not grow with the count.
"""

import math
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct, convert
from msgspec.structs import replace

from minewright.engine.cell import Cell
from minewright.engine.kernels.records import Array
from minewright.engine.measuring.analysis import GRADES, Grade
from minewright.engine.measuring.kernels import survey
from minewright.engine.measuring.kernels.stalls import StallCount
from minewright.engine.playing.autoplay import AutoGame
from minewright.engine.playing.kernels.autoplay import deal_board
from minewright.engine.reasoning.kernels.tiers import GUESS, UNDECIDED
from minewright.engine.seeds import derived_seed, seed_key
from minewright.engine.shape import MAX_NEIGHBOURS, Shape, highest_number
from minewright.engine.spec import Logic, Safety, Spec
from minewright.engine.workspace import TIER_CODES, workspace

_BLOCK_CELLS = 1 << 18  # fixed: the counts for a seed depend on it
_MAX_BLOCK_BOARDS = 4096
_SHAPED_BLOCK_SHRINKS = 16  # a shaped board is that much slower, and a block cannot be interrupted
_MAX_LISTED_BOARDS = 8  # with `neighbours`, every board may use the whole budget for counting
_HIGHEST_RATING = 1000  # far above any deal's; on a tiny board a rating can pass the number of cells
Z_95 = 1.959964


class Share(Struct, frozen=True):
    """A share of the boards, with its 95% Wilson interval."""

    count: Annotated[int, Meta(description="How many boards.")]
    share: Annotated[float, Meta(description="That count over all the boards, 0 to 1.")]
    low: Annotated[float, Meta(description="The interval's lower end.")]
    high: Annotated[float, Meta(description="The interval's upper end.")]


class Measure(Struct, frozen=True):
    """One measure over the boards. Percentiles are by nearest rank; all are null if no board was measured."""

    min: Annotated[int | None, Meta(description="The lowest value.")]
    p10: Annotated[int | None, Meta(description="The 10th percentile.")]
    median: Annotated[int | None, Meta(description="The 50th percentile.")]
    mean: Annotated[float | None, Meta(description="The mean.")]
    p90: Annotated[int | None, Meta(description="The 90th percentile.")]
    max: Annotated[int | None, Meta(description="The highest value.")]
    histogram: Annotated[dict[int, int], Meta(description="For each value that occurred, how many boards had it.")]


class Measures(Struct, frozen=True):
    """The measures of a simulation."""

    bbbv: Annotated[Measure, Meta(description="3BV.")]
    bbbv_no_guess: Annotated[Measure, Meta(description="3BV of the boards that `logic` clears.")]
    openings: Annotated[Measure, Meta(description="Openings.")]
    first_click_opens: Annotated[Measure, Meta(description="Cells that the first click reveals.")]
    rating: Annotated[Measure, Meta(description="The rating of the boards that `logic` clears.")]


class SimulationSpec(Struct, frozen=True, omit_defaults=True):
    """A simulation's request with every default filled in. Post it back with `boards` to get the same counts."""

    width: Annotated[int, Meta(description="Columns.")]
    height: Annotated[int, Meta(description="Rows.")]
    mines: Annotated[int, Meta(description="How many mines.")]
    first_click: Annotated[Cell, Meta(description="Where play starts.")]
    safety: Annotated[Safety, Meta(description="How the first click is kept safe.")]
    logic: Annotated[Logic, Meta(description="The tier that counts as no-guess.")]
    seed: Annotated[str, Meta(description="The seed, whether given or drawn.")]
    play: Annotated[bool, Meta(description="Present, and true, if the deals were played out.")] = False
    shape: Annotated[Shape | None, Meta(description="Present if the boards are not classic.")] = None


class Statistics(Struct, frozen=True, omit_defaults=True):
    """What a simulation found. The counts depend on the spec, its seed and `boards` alone."""

    spec: Annotated[SimulationSpec, Meta(description="The request with every default filled in.")]
    boards: Annotated[int, Meta(description="How many boards were dealt.")]
    no_guess: Annotated[Share, Meta(description="The boards that `logic` clears.")]
    grades: Annotated[dict[Grade, int], Meta(description="Boards by grade, up to `logic`; `guess` holds the rest.")]
    undecided: Annotated[int, Meta(description="Boards that were too complex to grade.")]
    measures: Annotated[Measures, Meta(description="Histograms and their summaries.")]
    number_counts: Annotated[list[int], Meta(description="How many safe cells in all showed each number, from 0.")]
    boards_with_7_or_8: Annotated[int, Meta(description="Boards that had a 7 or an 8.")]
    boards_with_8: Annotated[int, Meta(description="Boards that had an 8.")]
    opened_single_cell: Annotated[int, Meta(description="Boards whose first click revealed one cell.")]
    cleared_by_first_click: Annotated[int, Meta(description="Boards that the first click cleared.")]
    wins: Annotated[
        Share | None, Meta(description="Only with `play`: the deals that `best_move` wins. It may rise in a release.")
    ] = None


class Playing(Struct):
    """How far the games of a block have got."""

    game: int = 0
    seen: bytes = b""  # that game's view, if it has begun


def block_count(spec: Spec, boards: int) -> int:
    return -(-boards // _block_size(spec))


def _block_size(spec: Spec) -> int:
    boards = min(_BLOCK_CELLS // spec.cells, _MAX_BLOCK_BOARDS)
    if spec.shape is None:
        return boards
    return max(1, min(boards // _SHAPED_BLOCK_SHRINKS, _MAX_LISTED_BOARDS if spec.shape.neighbours else boards))


def _wins_place(spec: Spec) -> tuple[int, int]:
    """In a tally, after the totals of the numbers."""
    return survey.TOTALS, 9 if spec.shape is None else MAX_NEIGHBOURS + 1


def empty_tally(spec: Spec) -> Array:
    return np.zeros((survey.TALLY_ROWS, max(spec.cells, _HIGHEST_RATING) + 1), np.int64)


def add_block(spec: Spec, boards: int, block: int, tally: Array) -> None:
    space = workspace()
    key, in_block = _start_block(spec, boards, block)
    survey.tally_block(space.field, space.counter, space.record(StallCount), key, in_block, tally)


def play_block(
    spec: Spec, boards: int, block: int, tally: Array, start: Playing, must_stop: Callable[[], bool]
) -> Playing | None:
    """Add the block's wins. `must_stop` is asked after each turn; then this returns where to start again."""
    key, in_block = _start_block(spec, boards, block)
    for number in range(start.game, in_block):
        deal_board(workspace().field, key, number)
        game = AutoGame(spec.width, spec.height, spec.mines, start.seen if number == start.game else b"", spec.shape)
        while game.playing:
            game.take_turn()
            if game.playing and must_stop():
                return Playing(number, game.view.cells)
        tally[_wins_place(spec)] += game.won
        if must_stop():
            return Playing(number + 1)
    return None


def _start_block(spec: Spec, boards: int, block: int) -> tuple[int, int]:
    """The block's key, and how many boards it has."""
    workspace().take_spec(spec)
    size = _block_size(spec)
    return seed_key(derived_seed(spec.seed, block)), min(size, boards - block * size)


def simulate(
    spec: Spec, boards: int, threads: int = 1, report: Callable[[int], object] = lambda _: None, play: bool = False
) -> Statistics:
    """Run on threads of this process, calling `report` now and then with the boards dealt so far."""
    tallies = [empty_tally(spec) for _ in range(threads)]
    blocks, stopped = iter(range(block_count(spec, boards))), threading.Event()

    def work(tally: Array) -> None:
        while not stopped.is_set() and (block := next(blocks, None)) is not None:
            if play:
                play_block(spec, boards, block, tally, Playing(), stopped.is_set)
            add_block(spec, boards, block, tally)

    with ThreadPoolExecutor(threads) as pool:
        try:
            running = [pool.submit(work, tally) for tally in tallies]
            while wait(running, timeout=0.1).not_done:
                report(sum(int(tally[survey.BBBV].sum()) for tally in tallies))
        finally:
            stopped.set()
    for thread in running:
        thread.result()
    report(boards)
    return summarise(spec, np.sum(tallies, axis=0), play)


def summarise(spec: Spec, tally: Array, play: bool = False) -> Statistics:
    boards, top = int(tally[survey.BBBV].sum()), TIER_CODES[spec.logic]
    grades, highest, opens = (
        tally[row].tolist() for row in (survey.GRADES, survey.HIGHEST_NUMBER, survey.FIRST_CLICK_OPENS)
    )
    rows = (survey.BBBV, survey.BBBV_NO_GUESS, survey.OPENINGS, survey.FIRST_CLICK_OPENS)
    histograms = [tally[row] for row in (*rows, survey.RATING)]
    return Statistics(
        spec=replace(convert(spec, SimulationSpec, from_attributes=True), play=play),
        boards=boards,
        no_guess=wilson(sum(grades[: top + 1]), boards),
        grades={grade: grades[code] for code, grade in GRADES.items() if code <= top or code == GUESS},
        undecided=grades[UNDECIDED],
        measures=Measures(*map(measure_of, histograms)),
        number_counts=tally[survey.TOTALS, : highest_number(spec.shape, spec.width, spec.height) + 1].tolist(),
        boards_with_7_or_8=highest[7] + highest[8],
        boards_with_8=highest[8],
        opened_single_cell=opens[1],
        cleared_by_first_click=opens[spec.geometry.cells - spec.mines],
        wins=wilson(int(tally[_wins_place(spec)]), boards) if play else None,
    )


def wilson(count: int, boards: int) -> Share:
    share, spread = count / boards, Z_95**2 / boards
    middle = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return Share(count, share, middle - half if count else 0.0, middle + half if count < boards else 1.0)


def measure_of(counts: Array) -> Measure:
    """Summarise a histogram in which `counts[value]` boards had that value."""
    histogram = {value: int(counts[value]) for value in counts.nonzero()[0].tolist()}
    if not histogram:
        return Measure(None, None, None, None, None, None, {})
    running, total = counts.cumsum(), sum(histogram.values())
    p10, median, p90 = (int(running.searchsorted(-(-total * percent // 100))) for percent in (10, 50, 90))
    mean = sum(value * count for value, count in histogram.items()) / total
    return Measure(min(histogram), p10, median, mean, p90, max(histogram), histogram)
