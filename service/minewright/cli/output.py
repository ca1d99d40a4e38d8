"""Printing a board in the format that was asked for, with the extras that were asked for."""

from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import replace

from minewright.engine.errors import InvalidRequest
from minewright.engine.include import EXTRAS, Include, resolve_include

if TYPE_CHECKING:
    from minewright.engine.board import Board
    from minewright.engine.measuring.extras import Found


def _parse_include(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> Include:
    return resolve_include(name.strip() for text in texts for name in text.split(","))


include_option = click.option(
    "--include",
    metavar=f"[{','.join(EXTRAS)}]",
    multiple=True,
    callback=_parse_include,
    help="Add these fields to the analysis. They take longer to work out.",
)


def check_format(output_format: str | None, include: Include) -> None:
    if include and output_format not in (None, "json"):
        raise InvalidRequest(f"--include cannot go with --format {output_format}, which holds no analysis.", "include")


def print_board(board: "Board", output_format: Any, extras: "Found | None" = None) -> None:
    from minewright import formats
    from minewright.engine.measuring.analysis import analyze
    from minewright.schemas.boards import board_json

    if output_format is None:
        from minewright.cli.terminal import show_board

        show_board(board, replace(analyze(board), **extras or {}))
    elif output_format == "json":
        click.echo(board_json(board, extras=extras))
    else:
        click.echo(formats.WRITERS[output_format].write(board), nl=False)
