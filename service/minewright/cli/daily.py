"""The command that prints a daily board."""

import os
import sys

import click

from minewright.cli.kernels import compile_kernels
from minewright.cli.options import click_option, format_option
from minewright.cli.output import print_board
from minewright.engine.cell import Cell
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
@click_option("The player's first click, in classic mode.")
@format_option
def daily(
    date: str | None,
    difficulty: str | None,
    mode: str | None,
    series: str | None,
    first_click: Cell | None,
    output_format: str | None,
) -> None:
    """Print the daily board for DATE (YYYY-MM-DD), or for today. A sealed board stays hidden until its day ends."""
    from minewright.daily import Calendar, parse_date
    from minewright.daily.bodies import commitment, daily_board
    from minewright.schemas.boards import board_json
    from minewright.settings import DEVELOPMENT_SECRET, read_settings

    calendar = Calendar(read_settings(os.environ))
    name = calendar.choose(series, mode).name
    day = calendar.day(None if date is None else parse_date(date), difficulty, name)
    spec = calendar.spec(day, first_click)
    if day.secret == DEVELOPMENT_SECRET:
        click.echo("MINEWRIGHT_DAILY_SECRET is not set, so this is the development board.", err=True)
    compile_kernels()
    board = daily_board(spec, clicked=first_click is not None or not day.series.starts_anywhere)
    if output_format == "json":
        click.echo(day.json(spec, board_json(board)))
    elif not day.sealed:
        print_board(board, output_format or (None if sys.stdout.isatty() else "text"))
    elif output_format:
        raise click.ClickException(f"This board is sealed until {day.ends_at}: --format json gives its size and times.")
    else:
        click.echo(f"Sealed until {day.ends_at}. Commitment: {commitment(day.salt, board.id)}")
