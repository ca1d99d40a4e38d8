"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from minewright.cli.files import read_source, showing_skipped
from minewright.engine.cell import Cell
from minewright.engine.errors import quoted
from minewright.engine.shape import TILINGS, WRAPS
from minewright.engine.spec import PRESETS, SAFETIES

Command = Callable[..., Any]

BOARD_FORMATS = ("json", "text", "mbf", "rawvf", "tatham", "ptt", "svg")


def parse_cell(_context: click.Context, _option: click.Parameter, text: str | None) -> Cell | None:
    if text is None:
        return None
    try:
        row, col = map(int, text.split(","))
    except ValueError:
        raise click.BadParameter(f"give ROW,COL such as 8,15, not {quoted(text)}.") from None
    return Cell(row, col)


def click_option(help_text: str) -> Callable[[Command], Command]:
    return click.option(
        "--click", "--first-click", "first_click", metavar="ROW,COL", callback=parse_cell, help=help_text
    )


format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(BOARD_FORMATS),
    help="How to print each board. json prints what the API gives, one board on each line.",
)
threads_option = click.option(
    "--threads", type=click.IntRange(1, 256), help="How many threads to use. The default is one for each core."
)


def shape_options(command: Command) -> Command:
    """Gives the command one argument, `shape`, which is None for the classic board."""

    @click.option("--tiling", type=click.Choice(TILINGS), help="The form of a cell. The default is square.")
    @click.option("--wrap", type=click.Choice(WRAPS), help="Join the edges: horizontal is a cylinder, both is a torus.")
    @click.option("--mask", metavar="FILE", help="A file of rows, with # for a cell and - for a hole.")
    @wraps(command)
    def with_shape(tiling: str | None, wrap: str | None, mask: str | None, **others: Any) -> None:
        given = {"tiling": tiling, "wrap": wrap, "mask": None if mask is None else _read_mask(mask, tiling)}
        command(shape={name: value for name, value in given.items() if value is not None} or None, **others)

    return with_shape


def _read_mask(source: str, tiling: str | None) -> list[str]:
    from minewright.formats import read_mask

    with showing_skipped() as skipped:
        return read_mask(read_source(source), tiling, skipped)


def deal_options(command: Command) -> Command:
    """The fields that say what to deal."""
    options = [
        click.option(
            "--difficulty",
            metavar=f"[{'|'.join(PRESETS)}]",
            help="A standard size. Or give --width, --height and --mines.",
        ),
        click.option("--width", type=int, help="How many columns, from 1 to 255."),
        click.option("--height", type=int, help="How many rows, from 1 to 255."),
        click.option("--mines", type=int, help="How many mines."),
        click_option("The first click. The top left cell is 0,0. The default is the centre."),
        click.option(
            "--safety",
            type=click.Choice(SAFETIES),
            help="opening (default) keeps mines off the first click and its neighbours. cell keeps them off the click.",
        ),
        click.option("--seed", help="Any text. The same options and seed always give the same result."),
        shape_options,
    ]
    for option in reversed(options):
        command = option(command)
    return command
