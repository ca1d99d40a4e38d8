"""The command that prints daily boards, or writes them for a static host."""

import os
import sys
from pathlib import Path

import click

from minewright.cli.options import click_option, format_option
from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest
from minewright.engine.spec import PRESETS


@click.command()
@click.argument("date", required=False)
@click.option(
    "--difficulty", metavar=f"[{'|'.join(PRESETS)}]", help="The default is expert, unless the series has its own size."
)
@click.option("--mode", type=click.Choice(["classic", "no_guess"]), help="The default is classic.")
@click.option(
    "--series", metavar="NAME", help="Use this in place of --mode: ranked, matched, or a name from your series file."
)
@click.option("--to", metavar="DATE", help="Give each day up to this one. In a terminal, that is a table.")
@click.option("--preview", is_flag=True, help="Also show coming and sealed days.")
@click.option("--table", is_flag=True, help="Print the table, even into a file or a pipe.")
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write DIR/SERIES/DIFFICULTY/DATE.json, with what the API gives, for a static host.",
)
@click_option("The player's first click, in classic mode.")
@format_option
def daily(
    date: str | None,
    difficulty: str | None,
    mode: str | None,
    series: str | None,
    to: str | None,
    preview: bool,
    table: bool,
    out: Path | None,
    first_click: Cell | None,
    output_format: str | None,
) -> None:
    """Print the daily board for DATE (YYYY-MM-DD), or for today. A sealed board stays hidden until its day ends."""
    if table and (out or output_format):
        raise InvalidRequest("--table cannot go with --out or --format: give one of them.")
    if out and (first_click or output_format not in (None, "json")):
        raise InvalidRequest("--out writes each day as JSON, before any click: leave out --format and --click.")
    if to and output_format in ("mbf", "svg"):
        raise InvalidRequest(f"--to cannot go with --format {output_format}, whose file holds one board.")
    from minewright.cli import daily_output
    from minewright.daily.listing import choose_days, make_days
    from minewright.daily.opening import open_to_read
    from minewright.settings import read_settings

    served = open_to_read(read_settings(os.environ))
    days = choose_days(served, served.calendar.choose(series, mode), difficulty, date, to, preview)
    made = make_days(served.calendar, days, first_click)
    if out:
        daily_output.write_files(made, len(days), out)
    elif table or (to and output_format is None and sys.stdout.isatty()):
        daily_output.print_table(made, len(days))
    else:
        daily_output.print_boards(made, output_format)
