"""Saying in the log that the store is full. Each kind of loss is told at most once a minute."""

import time

from minewright.logs import log

_QUIET_SECONDS = 60


class FullLog:
    def __init__(self) -> None:
        self._quiet_until: dict[str, float] = {}

    def dropped(self, finished: bool) -> None:
        self._say("finished games are dropped early" if finished else "games that are still being played are dropped")

    def refused(self) -> None:
        self._say("new games are refused, as games with a player take up the room")

    def _say(self, loss: str) -> None:
        if time.monotonic() >= self._quiet_until.get(loss, 0):
            self._quiet_until[loss] = time.monotonic() + _QUIET_SECONDS
            log.warning("The store of games is full, and %s: raise MINEWRIGHT_MAX_GAMES.", loss)
