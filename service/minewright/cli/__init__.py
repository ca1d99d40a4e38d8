"""The `minewright` command. Each command imports the engine when it runs, which keeps `--help` instant."""

import signal
import sys

import click

from minewright import __version__
from minewright.cli import analyze, backup, coaching, daily, generate, puzzle, servers, statistics
from minewright.engine.errors import MinewrightError

_COMMANDS = [
    servers.serve,
    servers.worker,
    backup.backup,
    backup.restore,
    generate.generate,
    puzzle.puzzle,
    daily.daily,
    analyze.analyze,
    coaching.hint,
    coaching.patterns,
    coaching.review,
    statistics.simulate,
    statistics.study,
]


@click.group(commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="minewright")
def cli() -> None:
    """Minesweeper boards: no-guess generation, analysis, hints and daily boards."""


def main() -> None:
    try:
        cli(prog_name="minewright", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except MinewrightError as error:
        _fail(error.detail, 1)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except click.Abort:
        _fail("Interrupted.", 128 + signal.SIGINT)


def _fail(message: str, status: int) -> None:
    click.echo(f"minewright: {' '.join(message.split())}", err=True)
    sys.exit(status)
