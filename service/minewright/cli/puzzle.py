"""The command that makes and checks puzzles."""

import os
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from minewright.cli.files import read_source, showing_skipped
from minewright.cli.options import shape_options
from minewright.engine.errors import InvalidRequest
from minewright.engine.puzzles.spec import PuzzleRequest, PuzzleSpec, resolve_puzzle
from minewright.engine.shape import Shape
from minewright.engine.spec import TIERS

if TYPE_CHECKING:
    from minewright.engine.puzzles.puzzle import Puzzle, PuzzleAnalysis

_MAX_COUNT = 10_000
_FILE = click.Path(dir_okay=False, path_type=Path)
_DIFFICULTY = ("logic", "min_logic", "min_rating", "max_rating")


@click.command()
@click.option("--width", type=int, help="Columns; 10 by default.")
@click.option("--height", type=int, help="Rows; 10 by default.")
@click.option("--mines", type=int, help="How many mines; 28% of the cells by default.")
@shape_options
@click.option("--logic", type=click.Choice(TIERS), help="The hardest tier allowed; subset by default.")
@click.option("--min-logic", type=click.Choice(TIERS), help="The tier that the puzzle must need.")
@click.option("--min-rating", type=int, help="The lowest rating allowed.")
@click.option("--max-rating", type=int, help="The highest rating allowed.")
@click.option(
    "--total-known/--no-total", default=None, help="Whether the player is told how many mines. They are by default."
)
@click.option("--seed", help="Any text. The same options and seed always give the same puzzles.")
@click.option("--count", type=click.IntRange(1, _MAX_COUNT), help="Make this many puzzles.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", "svg", "puzzlink"]),
    help="text by default. json is what the API gives, one puzzle on each line.",
)
@click.option("--solution", is_flag=True, help="Show the solution in place of the clues, as text or svg.")
@click.option("--pdf", type=_FILE, help="Write a booklet to print, from easy to hard.")
@click.option("--solutions-pdf", type=_FILE, help="Put the booklet's solutions in this file, and not at its back.")
@click.option("--title", help="The heading of the booklet's pages.")
@click.option("--font", type=_FILE, help="A TrueType file for the title, if it needs more than Western letters.")
@click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", help="For --pdf; a4 by default."
)
@click.option("--analyze", metavar="FILE|-|ADDRESS", help="Solve and rate these clues, or a puzz.link address.")
def puzzle(
    count: int | None,
    output_format: str | None,
    solution: bool,
    pdf: Path | None,
    solutions_pdf: Path | None,
    title: str | None,
    font: Path | None,
    paper: str,
    analyze: str | None,
    **fields: Any,
) -> None:
    """Make puzzles: some numbers are given, and logic alone finds the mines."""
    if not pdf and (solutions_pdf or title or font):
        raise InvalidRequest("--solutions-pdf, --title and --font are for a booklet: add --pdf FILE.")
    if analyze is not None:
        mines, shape = fields.pop("mines"), fields.pop("shape")
        if any(value is not None for value in (*fields.values(), count, pdf)) or output_format in ("svg", "puzzlink"):
            raise InvalidRequest("--analyze takes only --mines, the shape, and --format text or json.")
        _analyze(analyze, mines, shape, output_format)
        return
    spec = resolve_puzzle(PuzzleRequest(**fields))
    _check_format(spec, count or 1, output_format, solution)
    if pdf:
        rising = all(fields[name] is None for name in _DIFFICULTY)
        _check_booklet(pdf, solutions_pdf)
        from minewright.formats import booklet

        planned = booklet.plan(spec, paper, title, font)
        puzzles = _make_in_order(spec, count, rising)
        pdf.write_bytes(booklet.write(planned, puzzles, solutions=not solutions_pdf))
        if solutions_pdf:
            solutions_pdf.write_bytes(booklet.write(planned, puzzles, clues=False))
        written = f"{pdf} and {solutions_pdf}" if solutions_pdf else pdf
        click.echo(f"Wrote {written}, from the seed {spec.seed}.", err=True)
        _print(iter(puzzles if output_format else []), output_format, solution)
    else:
        _print(_make(spec, count), output_format, solution)


def _check_format(spec: PuzzleSpec, count: int, output_format: str | None, solution: bool) -> None:
    if output_format == "svg" and count > 1:
        raise InvalidRequest("--count must be 1 with --format svg, whose file holds one puzzle.")
    if output_format == "puzzlink" and (spec.total_known or spec.shape or solution):
        raise InvalidRequest("puzz.link holds only clues: add --no-total, and leave out any shape and --solution.")


def _make(spec: PuzzleSpec, count: int | None, rising: bool = False) -> Iterator["Puzzle"]:
    from minewright.engine.puzzles.search import find_puzzle
    from minewright.engine.puzzles.series import series_specs

    return map(find_puzzle, series_specs(spec, count, rising) if count else [spec])


def _check_booklet(pdf: Path, solutions_pdf: Path | None) -> None:
    if not find_spec("reportlab"):
        raise InvalidRequest("--pdf needs reportlab. In your clone of Minewright, run: pip install '.[pdf]'")
    if solutions_pdf and solutions_pdf.resolve() == pdf.resolve():
        raise InvalidRequest("--solutions-pdf must name another file than --pdf.")
    for file in filter(None, (pdf, solutions_pdf)):
        if not file.parent.is_dir():
            raise InvalidRequest(f"{file} cannot be written, as there is no folder {file.parent}.")


def _make_in_order(spec: PuzzleSpec, count: int | None, rising: bool) -> list["Puzzle"]:
    from minewright.cli.terminal import progress_bar
    from minewright.engine.puzzles.series import difficulty

    puzzles = []
    with progress_bar("Puzzles", count or 1) as report:
        for made in _make(spec, count, rising):
            puzzles.append(made)
            report(len(puzzles))
    return sorted(puzzles, key=difficulty)


def _print(puzzles: Iterator["Puzzle"], output_format: str | None, solution: bool) -> None:
    from minewright.formats import svg

    for index, made in enumerate(puzzles):
        rows = made.solution if solution else made.clues
        if output_format == "json":
            click.echo(msgspec.json.encode(made))
        elif output_format == "puzzlink":
            click.echo(made.puzzlink)
        elif output_format == "svg":
            click.echo(svg.write_view(rows, made.shape))
        else:
            # With this first line, `hint` and `--analyze` know the total.
            size = [] if made.mines is None else [f"{made.width}x{made.height}x{made.mines}"]
            click.echo("\n".join([""] * (index > 0) + size + rows))
            total = "" if made.mines is None else f"Mines: {made.mines}. "
            click.echo(f"{total}{_summary(made.analysis)} Seed: {made.spec.seed}", err=True)


def _summary(analysis: "PuzzleAnalysis") -> str:
    return f"Clues: {analysis.clues}. Logic: {analysis.logic}. Rating: {analysis.rating} ({analysis.stalls})."


def _analyze(source: str, mines: int | None, shape: Shape | None, output_format: str | None) -> None:
    from minewright.engine.puzzles import puzzlink
    from minewright.engine.puzzles.solving import analyze_clues
    from minewright.formats.puzzles import read_clues

    # An address can be longer than a file's name may be; unlike Path.exists, this does not raise for that.
    is_address = not os.path.exists(source) and puzzlink.recognises(source)  # noqa: PTH110
    with showing_skipped() as skipped:
        view, total = read_clues(source if is_address else read_source(source), mines, shape, skipped)
    verdict = analyze_clues(view, total)
    if output_format == "json":
        click.echo(msgspec.json.encode(verdict))
    elif verdict.solution and verdict.analysis:
        click.echo("\n".join([*verdict.solution, _summary(verdict.analysis)]))
    else:
        click.echo("More than one layout fits these clues.")
