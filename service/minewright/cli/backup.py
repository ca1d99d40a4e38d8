"""Backing up the games of a server with no Redis."""

import os
import sqlite3
from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy the games in MINEWRIGHT_STATE_DIR to a new FILE.

    The server can go on running. To restore them, put the file in an empty state folder as games-v1.sqlite3.
    """
    from minewright.games import sqlite_file
    from minewright.settings import read_settings

    folder = read_settings(os.environ).state_folder
    if not sqlite_file.exists(folder):
        raise click.ClickException(f"There are no games in {folder}: see MINEWRIGHT_STATE_DIR.")
    try:
        sqlite_file.back_up(folder, file)
    except sqlite3.Error as error:
        raise click.ClickException(f"The games in {folder} cannot be copied: {error}.") from None
