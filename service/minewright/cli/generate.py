"""The command that makes boards."""

import sys
from typing import TYPE_CHECKING, Any

import click

from minewright.cli.options import deal_options, format_option
from minewright.cli.output import check_format, include_option, print_board
from minewright.engine.errors import InvalidRequest, quoted
from minewright.engine.include import Include
from minewright.engine.spec import METHODS, TIERS, resolve

if TYPE_CHECKING:
    from minewright.engine.making.batches import BatchSpec

_BAR_STEPS = 1000


def _parse_stalls(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> dict[str, int] | None:
    text = ",".join(texts)
    try:
        pairs = [pair.split("=") for pair in text.split(",")] if texts else None
        return None if pairs is None else {kind.strip(): int(count) for kind, count in pairs}
    except ValueError:
        raise click.BadParameter(f"give KIND=N such as chain=3,overlap=2, not {quoted(text)}.") from None


@click.command()
@deal_options
@click.option("--no-guess", is_flag=True, default=None, help="Make a board that can be won without guessing.")
@click.option(
    "--logic", type=click.Choice(TIERS), help="The hardest logic that a player may need. The default is subset."
)
@click.option("--min-logic", type=click.Choice(TIERS), help="The player must need logic at least this hard.")
@click.option("--min-bbbv", type=int, help="The lowest 3BV allowed. 3BV is the fewest left clicks that win.")
@click.option("--max-bbbv", type=int, help="The highest 3BV allowed.")
@click.option("--min-rating", type=int, help="The lowest rating allowed. A higher rating needs more thought.")
@click.option("--max-rating", type=int, help="The highest rating allowed.")
@click.option(
    "--min-stalls",
    metavar="KIND=N,...",
    multiple=True,
    callback=_parse_stalls,
    help="How often each kind of hard step must be needed, such as chain=3,overlap=2.",
)
@click.option("--method", type=click.Choice(METHODS), help="How to search for the board. The default is auto.")
@click.option("--count", type=click.IntRange(min=1), help="Make this many boards.")
@click.option(
    "--cover", type=int, help="Make enough no-guess boards that a first click on any cell fits this many of them."
)
@include_option
@format_option
def generate(count: int | None, cover: int | None, include: Include, output_format: str | None, **fields: Any) -> None:
    """Make a board."""
    if count is not None and cover is not None:
        raise InvalidRequest("--cover decides how many boards there are: leave out --count or --cover.")
    spec = resolve(**fields) if cover is None else None
    if (cover or (count or 1) > 1) and output_format in ("mbf", "svg"):
        option = "--cover cannot go" if cover else "--count must be 1"
        raise InvalidRequest(f"{option} with --format {output_format}, whose file holds one board.")
    check_format(output_format, include)
    from minewright.engine.making.batches import BatchSpec, resolve_pack
    from minewright.engine.making.search import find_board
    from minewright.engine.measuring.extras import find_extras

    if output_format is None and not sys.stdout.isatty():
        output_format = "json" if include or cover or fields["shape"] else "text"
    if spec is None:
        _print_batch(resolve_pack(cover or 0, include, **fields), output_format)
    elif count:
        _print_batch(BatchSpec(spec, count, include=include), output_format)
    else:
        board = find_board(spec)
        print_board(board, output_format, find_extras(board, include))


def _print_batch(batch: "BatchSpec", output_format: str | None) -> None:
    from minewright.cli.terminal import progress_bar
    from minewright.engine.making.batches import Progress

    progress = Progress()
    # Boards scrolling past are their own progress.
    with progress_bar("Boards", _BAR_STEPS, wanted=not sys.stdout.isatty()) as report:
        for index, (board, extras) in enumerate(batch.boards(progress)):
            if index and output_format in (None, "text", "rawvf"):
                click.echo()
            print_board(board, output_format, extras)
            report(int(_BAR_STEPS * batch.share_done(progress)))
