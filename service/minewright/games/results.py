"""Reading the feed of ended games."""

import re
import time
from collections.abc import Callable

import msgspec
from msgspec import Raw

from minewright.engine.errors import InvalidRequest, quoted
from minewright.games.changes import Changes, Listener
from minewright.games.store import FIRST_CURSOR, RESULTS, Store
from minewright.schemas.games import Results

_CURSOR = re.compile("[0-9]{1,15}-[0-9]{1,9}")


async def read_results(
    store: Store, changes: Changes, after: str | None, wait: float, is_stopping: Callable[[], bool]
) -> bytes:
    after, until, listener = after or FIRST_CURSOR, time.monotonic() + wait, Listener()
    if not _CURSOR.fullmatch(after):
        raise InvalidRequest(f"after must be the value of next in an earlier answer, not {quoted(after)}.", "after")
    try:
        while not (found := await store.results(after, time.time())) and time.monotonic() < until and not is_stopping():
            changes.listen(listener, [RESULTS])
            await listener.wait(until - time.monotonic())
            listener.clear()
    finally:
        changes.forget(listener)
    results = [Raw(result) for _, result in found]
    return msgspec.json.encode(Results(results, found[-1][0] if found else after))  # type: ignore[arg-type]
