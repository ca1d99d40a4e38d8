"""A review as people see it."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from minewright.cli.hint_display import show_reasoning
from minewright.cli.terminal import console, show_table
from minewright.engine.playing.lesson import percent
from minewright.engine.playing.review import Review, ReviewedMove
from minewright.engine.shape import Shape
from minewright.engine.view import view_from_rows

_ROUTINE = ("safe", "flag", "wasted")
_ENDINGS = {"won": "Won", "lost": "Lost", "playing": "Unfinished"}


def show_review(review: Review, shape: Shape | None, every_move: bool) -> None:
    show_table(["move", "at", "click", "row,col", "verdict", "risk"], list(_rows(review.moves, every_move)))
    outcome, measures = review.outcome, review.measures
    console.print(f"{_ENDINGS[outcome.status]}, with {outcome.solved_bbbv} of {outcome.bbbv} 3BV solved.")
    figures = {
        "clicks": outcome.clicks,
        "efficiency": f"{outcome.efficiency:.0%}",
        "correctness": f"{measures.correctness:.0%}",
        "throughput": f"{measures.throughput:.2f}",
        "3BV/s": outcome.bbbv_per_second and f"{outcome.bbbv_per_second:.2f}",
        "RQP": measures.rqp and f"{measures.rqp:.2f}",
        "STNB": measures.stnb and f"{measures.stnb:.1f}",
        "luck": review.luck and f"{review.luck:.2f} (the chance of getting so far was {percent(10**-review.luck)})",
    }
    for name, value in figures.items():
        if value is not None:
            console.print(f"  {name:<13}{value or 0}")
    if lesson := review.lesson:
        console.print(f"\nMove {len(review.moves)} hit a mine at {lesson.cell}. {lesson.text}\n")
        show_reasoning(view_from_rows(lesson.view, shape), lesson, {lesson.cell: "X"})


def _rows(moves: list[ReviewedMove], every_move: bool) -> Iterator[list[object]]:
    """A row for each move that is worth a look, and one for each run of routine moves between them."""
    for routine, numbered in groupby(enumerate(moves, 1), lambda each: each[1].verdict in _ROUTINE):
        run = list(numbered)
        if routine and len(run) > 1 and not every_move:
            verdicts = Counter(move.verdict for _, move in run)
            summary = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
            yield [f"{run[0][0]}-{run[-1][0]}", None, None, None, summary, None]
            continue
        for number, move in run:
            at, risk = None if move.at is None else f"{move.at:.2f} s", percent(move.risk) if move.risk else None
            verdict = move.verdict.replace("_", " ") + (", hit a mine" if move.hit and move.risk != 1 else "")
            yield [number, at, move.action, f"{move.row},{move.col}", verdict, risk]
