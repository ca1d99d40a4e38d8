"""What `minewright daily` gives: boards, an editor's table, or files."""

import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from minewright.cli.output import print_board
from minewright.cli.terminal import progress_bar, show_table
from minewright.daily.bodies import commitment
from minewright.daily.listing import MadeDay
from minewright.daily.static_files import write_day
from minewright.engine.measuring.analysis import analyze

_HEADINGS = ("date", "#", "3BV", "openings", "rating", "tier", "first click", "note")


def print_boards(days: Iterable[MadeDay], output_format: str | None) -> None:
    for index, made in enumerate(days):
        day = made.day
        if index and output_format in (None, "text", "rawvf"):
            click.echo()
        if output_format == "json":
            click.echo(made.body)
        elif not day.sealed:
            print_board(made.board, output_format or (None if sys.stdout.isatty() else "text"))
        elif output_format:
            raise click.ClickException(
                f"The board for {day.date} is sealed until {day.ends_at}: --format json gives its size and times."
            )
        else:
            click.echo(f"Sealed until {day.ends_at}. Commitment: {commitment(day.salt, made.board.id)}")


def print_table(days: Iterable[MadeDay], count: int) -> None:
    rows = []
    try:
        for made in _with_progress(days, count):
            rows.append(_row(made))
    finally:
        if rows:
            show_table(_HEADINGS, rows)


def write_files(days: Iterable[MadeDay], count: int, folder: Path) -> None:
    for made in _with_progress(days, count):
        write_day(folder, made.day, made.body, has_begun=made.day.date <= made.day.series.newest_day(time.time()))


def _row(made: MadeDay) -> tuple[object, ...]:
    day = made.day
    if day.sealed:
        return day.date, day.number, None, None, None, None, None, "sealed"
    found, note = analyze(made.board), "pinned" if day.pinned else day.edit and f"redeal {day.edit}"
    return day.date, day.number, found.bbbv, found.openings, found.rating, found.logic, found.first_click_opens, note


def _with_progress(days: Iterable[MadeDay], count: int) -> Iterator[MadeDay]:
    with progress_bar("Days", count) as report:
        for done, made in enumerate(days, 1):
            yield made
            report(done)
