"""Backing up the games and the daily secret, and restoring them."""

import os
from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy the games, results and daily secret to a new FILE.

    Run it with the server's settings. The server can go on running.
    """
    from minewright.games.backups import files
    from minewright.settings import read_settings

    settings = read_settings(os.environ)
    games, has_secret = files.back_up(settings, file)
    click.echo(f"Copied {_count(games)} from {files.store_name(settings)}.")
    if has_secret:
        click.echo(f"Copied the daily secret from {settings.secret_file}.")
    elif settings.secret_file:
        click.echo(f"The backup has no daily secret, as there is no {settings.secret_file}.")
    else:
        click.echo("The backup has no daily secret: keep MINEWRIGHT_DAILY_SECRET with your settings.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Add the games, results and daily secret of a backup FILE.

    Run it with the server's settings. It replaces nothing, and takes a backup of either store.
    """
    from minewright.games.backups import files
    from minewright.settings import read_settings

    settings = read_settings(os.environ)
    games, has_secret = files.restore(settings, file)
    click.echo(f"Added {_count(games)} to {files.store_name(settings)}.")
    if has_secret:
        click.echo(f"The daily secret is in {settings.secret_file}.")


def _count(games: int) -> str:
    return "1 game or race" if games == 1 else f"{games:,} games and races"
