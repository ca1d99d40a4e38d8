"""The commands that deal boards by the million."""

import os
import sys
from pathlib import Path
from typing import Any

import click
import msgspec

from minewright.cli.options import deal_options, threads_option
from minewright.engine.seeds import resolve_seed
from minewright.engine.spec import TIERS

_MAX_CELLS = 10**13  # about a day of one core


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@click.command()
@deal_options
@click.option(
    "--logic", type=click.Choice(TIERS), help="The hardest logic that counts as no-guess. The default is subset."
)
@click.option("--boards", type=int, default=100_000, show_default=True, help="How many boards to deal.")
@click.option("--play", is_flag=True, help="Play each board with the best moves, and count the wins.")
@threads_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["json", "csv"]),
    help="How to print the result. The default is a table.",
)
def simulate(threads: int | None, output_format: str | None, **fields: Any) -> None:
    """Deal many boards, and report their statistics."""
    from minewright.cli.statistics_display import show_statistics
    from minewright.cli.terminal import progress_bar
    from minewright.engine.measuring import simulation
    from minewright.schemas.boards import SimulationRequest
    from minewright.study.tables import simulation_csv

    request = SimulationRequest(**fields)
    spec = request.resolve(_MAX_CELLS)
    with progress_bar("Boards", request.boards) as report:
        found = simulation.simulate(spec, request.boards, threads or _cores(), report, bool(request.play))
    if output_format == "json":
        click.echo(msgspec.json.encode(found))
    elif output_format == "csv":
        sys.stdout.write(simulation_csv(found))
    else:
        show_statistics(found)


@click.command()
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write.")
@click.option(
    "--boards",
    type=click.IntRange(1, 10**9),
    default=1_000_000,
    show_default=True,
    help="How many boards for each setting.",
)
@click.option("--seed", default="study", show_default=True, help="The same seed gives the same counts.")
@threads_option
def study(out: Path, boards: int, seed: str, threads: int | None) -> None:
    """Reproduce the published study "Minesweeper by the Numbers", with all four tiers."""
    from minewright.cli.terminal import progress_bar, show_table
    from minewright.study import compare, report, run

    plan = run.Study(boards, resolve_seed(seed), threads or _cores())
    out.mkdir(parents=True, exist_ok=True)
    with progress_bar("Study", plan.work) as advance:
        results = run.run_study(plan, advance)
    figures = compare.compare(results)
    written = report.write_report(out, results, figures)
    apart = [figure for figure in figures if figure.verdict == compare.DIFFERS]
    if apart:
        show_table(compare.HEADINGS, apart)
    click.echo(f"{compare.conclusion(figures)}\nWrote {', '.join(written)} in {out}.")
    if not any(name.endswith(".png") for name in written):
        click.echo("Charts need matplotlib. In your clone of Minewright, run: pip install '.[plot]'", err=True)
