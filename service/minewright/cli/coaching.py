"""The commands that help a player."""

import click
import msgspec

from minewright.cli.files import read_source, showing_skipped
from minewright.cli.options import parse_cell, shape_options
from minewright.engine.cell import Cell
from minewright.engine.errors import UnreadableBoard
from minewright.engine.shape import ShapeLike, cell_on_shape

_json_option = click.option("--format", "output_format", type=click.Choice(["json"]), help="Print what the API gives.")


@click.command()
@click.argument("source", metavar="FILE|-")
@click.option("--mines", type=int, help="The board's total, unless the file starts with a WxHxM line.")
@click.option("--no-total", is_flag=True, help="The total is not known, as in many puzzles.")
@click.option("--cell", metavar="ROW,COL", callback=parse_cell, help="Prove this cell safe or a mine.")
@click.option("--best-move", is_flag=True, help="Add the reveal that does most for winning, and why.")
@click.option("--mine", metavar="SYMBOL", help="The file's symbol for a flag.")
@click.option("--covered", metavar="SYMBOL", help="The file's symbol for a covered cell.")
@shape_options
@_json_option
def hint(
    source: str,
    mines: int | None,
    no_total: bool,
    cell: Cell | None,
    best_move: bool,
    mine: str | None,
    covered: str | None,
    shape: ShapeLike | None,
    output_format: str | None,
) -> None:
    """Say what is certain in a position, and why.

    Rows hold numbers, ? for a covered cell and F for a flag. K is a known mine, and S a cell known to be safe.
    """
    from minewright.cli.hint_display import show_hint
    from minewright.engine.reasoning import hints
    from minewright.formats import read_position

    if no_total and mines is not None:
        raise click.UsageError("Give --mines or --no-total, not both.")
    with showing_skipped() as skipped:
        view, total = read_position(
            read_source(source),
            mines,
            mine=mine,
            covered=covered,
            total_known=not no_total,
            shape=shape,
            skipped=skipped,
        )
    chosen = cell and cell_on_shape(cell, view.shape, view.width, view.height, "cell")
    found = hints.hint(view, total, cell=chosen, with_best_move=best_move)
    if output_format == "json":
        click.echo(msgspec.json.encode(found))
    else:
        show_hint(view, found, chosen)


@click.command()
@click.argument("name", required=False)
@click.option("--seed", help="Any text. Picks the position; random by default.")
@_json_option
def patterns(name: str | None, seed: str | None, output_format: str | None) -> None:
    """List the patterns that hints name, or show one in a position from a real game."""
    from minewright.cli.hint_display import show_reasoning
    from minewright.engine.view import view_from_rows
    from minewright.library import coaching

    if name is None:
        listed = [{"name": known, "text": text} for known, text in coaching.patterns().items()]
        lines = "\n".join(f"{each['name']:<12}{each['text']}" for each in listed)
        click.echo(msgspec.json.encode({"patterns": listed}) if output_format == "json" else lines)
        return
    example = coaching.pattern(name, seed=seed)
    if output_format == "json":
        click.echo(msgspec.json.encode(example))
    else:
        show_reasoning(view_from_rows(example.view), example.hint, {})


@click.command()
@click.argument("source", metavar="FILE|-")
@click.option("--all", "every_move", is_flag=True, help="Show every move, even safe ones and flags.")
@_json_option
def review(source: str, every_move: bool, output_format: str | None) -> None:
    """Judge each move of each game in a replay file (AVF, EVF, EVFS, MVF, RMV, RAWVF or JSON), and explain a loss."""
    from minewright.cli.review_display import show_review
    from minewright.formats import find_replays
    from minewright.library import coaching

    games, faults = find_replays(read_source(source)), []
    for number, read in enumerate(games, 1):
        title = f"Game {number:,} of {len(games):,}: " if len(games) > 1 else ""
        try:
            game = read()
        except UnreadableBoard as error:  # a session's other games are still worth a review
            faults.append(title + error.detail)
            continue
        found = coaching.review(
            game.board, game.moves, game.seconds, flags_protect=game.flags_protect, lives=game.lives
        )
        if output_format == "json":
            click.echo(msgspec.json.encode(found))
            continue
        if title:
            click.echo(("\n" if number > 1 else "") + title.rstrip())
        show_review(found, game.board.shape, every_move)
    if faults:
        raise UnreadableBoard(" ".join(faults), "board")
