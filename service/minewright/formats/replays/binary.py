"""Telling the binary replay formats apart."""

from collections.abc import Callable
from functools import partial

from minewright.formats.replays import avf, evf, evfs, mvf, rmv
from minewright.formats.replays.recording import Recording


def find_recordings(data: bytes) -> list[Callable[[], Recording]]:
    """A function that opens each game in the file. There are none if it is in no replay format."""
    if evfs.recognises(data):
        return [partial(evf.read, game) for game in evfs.split(data)]
    module = next((module for module in (rmv, mvf, avf, evf) if module.recognises(data)), None)
    return [partial(module.read, data)] if module else []
