"""Reading what a command is given."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from minewright.engine.errors import UnreadableBoard

_MAX_FILE_BYTES = 64 * 2**20  # room for a replay's events


def read_source(source: str) -> bytes:
    with click.open_file(source, "rb") as file:
        data = file.read(_MAX_FILE_BYTES + 1)
    if len(data) > _MAX_FILE_BYTES:
        raise UnreadableBoard(f"The file must be at most {_MAX_FILE_BYTES // 2**20} MiB.")
    return data


@contextmanager
def showing_skipped() -> Iterator[list[str]]:
    """Yields a list for the lines that a reader skips, and then prints them on standard error."""
    skipped: list[str] = []
    yield skipped
    for line in skipped:
        shown = "".join(char if char.isprintable() else repr(char)[1:-1] for char in line)  # no terminal codes
        click.echo(f"Skipped: {shown}", err=True)
