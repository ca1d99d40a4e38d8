"""Backing up the games and the daily secret, and restoring them."""

import os
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import click

from minewright.engine.errors import InvalidRequest


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
def backup(file: str) -> None:
    """Copy the games, results and daily secret to a new FILE, or with - to standard output.

    Run it with the server's settings. The server can go on running.
    """
    from minewright.games.backups import files
    from minewright.settings import read_settings

    settings, say = read_settings(os.environ), partial(click.echo, err=file == "-")
    if file != "-":
        games, has_secret = files.back_up(settings, Path(file))
    elif sys.stdout.isatty():
        raise InvalidRequest("A backup is not text: add `> FILE`, and give Docker's exec the option -T.")
    else:
        with tempfile.TemporaryDirectory() as folder:
            games, has_secret = files.back_up(settings, draft := Path(folder, "backup"))
            with draft.open("rb") as content:
                shutil.copyfileobj(content, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    say(f"Copied {_count(games)} from {files.store_name(settings)}.")
    if has_secret:
        say(f"Copied the daily secret from {settings.secret_file}.")
    elif settings.secret_file:
        say(f"The backup has no daily secret, as there is no {settings.secret_file}.")
    else:
        say("The backup has no daily secret: keep MINEWRIGHT_DAILY_SECRET with your settings.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
def restore(file: str) -> None:
    """Add the games, results and daily secret of a backup FILE, or with - of standard input.

    Run it with the server's settings. It replaces nothing, and takes a backup of either store.
    """
    from minewright.games.backups import files
    from minewright.settings import read_settings

    settings = read_settings(os.environ)
    if file != "-":
        games, has_secret = files.restore(settings, Path(file))
    else:
        with tempfile.TemporaryDirectory() as folder:
            with (draft := Path(folder, "standard input")).open("wb") as content:
                shutil.copyfileobj(sys.stdin.buffer, content)
            games, has_secret = files.restore(settings, draft)
    click.echo(f"Added {_count(games)} to {files.store_name(settings)}.")
    if has_secret:
        click.echo(f"The daily secret is in {settings.secret_file}.")


def _count(games: int) -> str:
    return "1 game or race" if games == 1 else f"{games:,} games and races"
