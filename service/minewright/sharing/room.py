"""Half of the rule for all work: a client may hold only as much as is still free. scheduling.py has the rest."""

import math
import time
from collections.abc import Callable, Collection
from typing import NamedTuple

from minewright.errors import ServiceError

PLACE_BYTES = 65_536
_LONGEST_GUESS_SECONDS = 60
_LONGEST_JOB_SECONDS = 3600


class Holding(NamedTuple):
    client: str
    size: int
    since: float
    job: str = ""


class Busy(ServiceError):
    def __init__(self, detail: str, retry_seconds: float, oldest: Holding | None = None) -> None:
        """`oldest` is what the client has held for longest."""
        super().__init__("busy", detail)
        self.retry_seconds, self.oldest = max(1, math.ceil(retry_seconds)), oldest

    def go_by_progress(self, progress: float | None) -> None:
        """If the oldest job says how far it has come, that tells better when there will be room."""
        if self.oldest and progress:
            left = (time.time() - self.oldest.since) * (1 - progress) / progress
            self.retry_seconds = max(1, math.ceil(min(left, _LONGEST_JOB_SECONDS)))


def places(size_in_bytes: int) -> int:
    return size_in_bytes // PLACE_BYTES + 1


def fits(size: int, own: int, in_all: int, limit: int) -> bool:
    """There is room for twice `limit`. So a lone client can hold `limit`, and always leaves room for the next."""
    return own + size <= 2 * limit - in_all - size + 1


def check_room(wanted: Holding, held: Collection[Holding], limit: int, what: str) -> None:
    """Raises Busy. What has lasted so long is likely to last as long again, so that is the wait that it gives."""

    def size(holdings: Collection[Holding]) -> int:
        return sum(min(each.size, limit) for each in holdings)

    own = [each for each in held if each.client == wanted.client]
    if not fits(size([wanted]), size(own), size(held), limit):
        oldest = min(own or held, key=lambda each: each.since)
        detail = f"This client has its full share of {what}" if own else f"The server has no room for more {what}"
        raise Busy(f"{detail}: try again later.", min(wanted.since - oldest.since, _LONGEST_GUESS_SECONDS), oldest)


class Room:
    """What clients hold in this process."""

    def __init__(self, limit: int, what: str) -> None:
        self._limit, self._what = limit, what
        self.held: dict[object, Holding] = {}

    def take(self, client: str, size: int = 1, job: str = "", refusable: bool = True) -> Callable[[], object]:
        """Returns a function that gives it back, and can be called twice."""
        holding = Holding(client, size, time.time(), job)
        if refusable:
            check_room(holding, self.held.values(), self._limit, self._what)
        self.held[key := object()] = holding
        return lambda: self.held.pop(key, None)
