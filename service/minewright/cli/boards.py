"""The commands about single boards."""

import os
import sys
from typing import TYPE_CHECKING, Any

import click
import msgspec

from minewright.cli.kernels import compile_kernels
from minewright.cli.options import click_option, deal_options, format_option
from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest, UnreadableBoard
from minewright.engine.spec import METHODS, PRESETS, TIERS, resolve

if TYPE_CHECKING:
    from minewright.engine.board import Board

_MAX_FILE_BYTES = 64 * 2**20  # room for a replay's events


@click.command()
@deal_options
@click.option("--no-guess", is_flag=True, default=None, help="Only boards that logic clears from the click.")
@click.option("--logic", type=click.Choice(TIERS), help="The hardest tier allowed; subset by default.")
@click.option("--min-logic", type=click.Choice(TIERS), help="The tier that the board must need.")
@click.option("--min-bbbv", type=int, help="The lowest 3BV allowed.")
@click.option("--max-bbbv", type=int, help="The highest 3BV allowed.")
@click.option("--method", type=click.Choice(METHODS), help="How to search; auto by default.")
@click.option("--count", type=click.IntRange(min=1), help="Make a batch: the boards that POST /v1/batches gives.")
@format_option
def generate(count: int | None, output_format: str | None, **fields: Any) -> None:
    """Make a board."""
    spec = resolve(**fields)
    if count and count > 1 and output_format in ("mbf", "svg"):
        raise InvalidRequest(f"--count must be 1 with --format {output_format}, whose file holds one board.")
    compile_kernels()
    from minewright.cli.terminal import progress_bar
    from minewright.engine.search import find_board
    from minewright.operations import batch_member

    output_format = output_format or (None if sys.stdout.isatty() else "text")
    if count is None:
        _write(find_board(spec), output_format)
        return
    # Boards scrolling past are their own progress.
    with progress_bar("Boards", count, wanted=not sys.stdout.isatty()) as report:
        for index in range(count):
            if index and output_format in (None, "text", "rawvf"):
                click.echo()
            _write(find_board(batch_member(spec, index)), output_format)
            report(index + 1)


@click.command()
@click.argument("date", required=False)
@click.option("--difficulty", default="expert", metavar=f"[{'|'.join(PRESETS)}]", help="expert by default.")
@click.option("--mode", type=click.Choice(["classic", "no_guess"]), default="classic", help="classic by default.")
@click_option("The player's first click, in classic mode.")
@format_option
def daily(date: str | None, difficulty: str, mode: Any, first_click: Cell | None, output_format: str | None) -> None:
    """Print the daily board for DATE (YYYY-MM-DD), or for today."""
    from minewright import operations
    from minewright.daily import Calendar, parse_date
    from minewright.settings import read_settings

    settings = read_settings(os.environ)
    calendar = Calendar(settings)
    day = calendar.day(calendar.today() if date is None else parse_date(date), difficulty, mode)
    spec = calendar.spec(day, first_click)
    if not settings.daily_secret:
        click.echo("MINEWRIGHT_DAILY_SECRET is not set, so this is the development board.", err=True)
    compile_kernels()
    board = operations.daily_board(spec, clicked=first_click is not None or spec.no_guess)
    if output_format == "json":
        click.echo(operations.daily_json(operations.board_json(board), day))
    else:
        _write(board, output_format or (None if sys.stdout.isatty() else "text"))


@click.command()
@click.argument("source", metavar="FILE|ID|-")
@click_option("The first click, which a grade needs.")
@format_option
def analyze(source: str, first_click: Cell | None, output_format: str | None) -> None:
    """Measure and grade a board, or convert it to another format."""
    compile_kernels()
    from minewright import formats
    from minewright.engine.board import with_first_click

    # An id can be longer than a file's name may be; unlike Path.exists, this does not raise for that.
    is_literal = not os.path.exists(source) and formats.is_one_line_board(source)  # noqa: PTH110
    board = formats.read_text(source) if is_literal else formats.read_file(_read(source))
    _write(with_first_click(board, first_click), output_format)


@click.command()
@click.argument("source", metavar="FILE|-")
@click.option("--mines", type=int, help="The board's total, unless the file starts with a WxHxM line.")
@click.option("--format", "output_format", type=click.Choice(["json"]), help="Print the HTTP body.")
def hint(source: str, mines: int | None, output_format: str | None) -> None:
    """Say what is certain in a position, and why. Rows hold 0-8, F (flag) and ? or H (covered)."""
    from minewright.cli.terminal import show_hint
    from minewright.engine import hints
    from minewright.formats.lines import decode
    from minewright.formats.position import read_position

    content = decode(_read(source))
    if content is None:
        raise UnreadableBoard("The position must be a text file, but this one is binary.")
    view, total = read_position(content, mines)
    compile_kernels()
    found = hints.hint(view, total)
    if output_format == "json":
        click.echo(msgspec.json.encode(found))
    else:
        show_hint(view, found)


def _read(source: str) -> bytes:
    with click.open_file(source, "rb") as file:
        data = file.read(_MAX_FILE_BYTES + 1)
    if len(data) > _MAX_FILE_BYTES:
        raise UnreadableBoard(f"The file must be at most {_MAX_FILE_BYTES // 2**20} MiB.")
    return data


def _write(board: "Board", output_format: Any) -> None:
    from minewright import formats, operations
    from minewright.cli.terminal import show_board
    from minewright.engine import analysis

    if output_format is None:
        show_board(board, analysis.analyze(board))
    elif output_format == "json":
        click.echo(operations.board_json(board))
    else:
        click.echo(formats.WRITERS[output_format].write(board), nl=False)
