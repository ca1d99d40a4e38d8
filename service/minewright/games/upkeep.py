"""Looking at games that are due, so that each ends, and is in the results, though no one asks for it."""

import time

from minewright.errors import ServiceError
from minewright.games.standings import current_race
from minewright.games.storage import RACE, Call, Storage
from minewright.logs import log


async def look_at_due_games(storage: Storage, call: Call) -> bool:
    """False if none was due. One that fails comes due again, here or on another replica."""
    names = await storage.store.claim_due(time.time())
    for name in names:
        try:
            await _look_at(storage, name, call)
        except ServiceError:
            pass  # the store has logged its own fault, and the rest are passing ones
        except Exception:
            log.exception("A stored game could not be brought up to date.")
    return bool(names)


async def _look_at(storage: Storage, name: str, call: Call) -> None:
    if name.startswith(RACE):
        either_id = name.removeprefix(RACE)
        if await current_race(storage, either_id, call) and (race := await storage.load_race(either_id)):
            await storage.save_race(race)  # a restored race has no entry in the store until it is saved
            return
    elif held := await storage.load(name, call):
        await storage.save(held)  # which says when it is next due
        return
    await storage.delete(name, None)  # what the store still knows of it
