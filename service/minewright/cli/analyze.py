"""The command that reads and measures boards."""

import os

import click

from minewright.cli.files import read_source, showing_skipped
from minewright.cli.options import click_option, format_option, shape_options
from minewright.cli.output import check_format, include_option, print_board
from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest
from minewright.engine.include import Include
from minewright.engine.shape import ShapeLike


@click.command()
@click.argument("source", metavar="FILE|ID|-")
@click_option("The first click. Without one, there is no grade or rating.")
@click.option("--mine", metavar="SYMBOL", help="The symbol that the file uses for a mine, if that is not clear.")
@shape_options
@include_option
@format_option
def analyze(
    source: str,
    first_click: Cell | None,
    mine: str | None,
    shape: ShapeLike | None,
    include: Include,
    output_format: str | None,
) -> None:
    """Measure and grade each board in a file, or convert it to another format."""
    check_format(output_format, include)
    from minewright import formats
    from minewright.engine.board import with_first_click
    from minewright.engine.measuring.extras import find_extras

    # An id can be longer than a file's name may be; unlike Path.exists, this does not raise for that.
    is_literal = not os.path.exists(source) and formats.is_one_line_board(source)  # noqa: PTH110
    with showing_skipped() as skipped:
        found = formats.read_boards(source if is_literal else read_source(source), mine, shape=shape, skipped=skipped)
    boards = [with_first_click(board, first_click) for board in found]
    if len(boards) > 1 and output_format in ("mbf", "svg"):
        raise InvalidRequest(
            f"There are {len(boards):,} boards here, but a file of --format {output_format} holds one."
        )
    for index, board in enumerate(boards):
        if index and output_format in (None, "text", "rawvf"):
            click.echo()
        print_board(board, output_format, find_extras(board, include))
