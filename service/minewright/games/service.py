"""What can be asked of a game. Answers are JSON, and `proxied` is whether the request came through a proxy."""

import asyncio
import time
from functools import partial
from weakref import WeakValueDictionary

from msgspec.structs import replace

from minewright.engine.cell import Cell
from minewright.engine.playing.resumed import ResumedGame, Snapshot
from minewright.errors import ServiceError
from minewright.games import answers, ids, turns
from minewright.games.answers import Shown
from minewright.games.new_games import NewGames, dealt
from minewright.games.record import Record, Turn, decode_page
from minewright.games.standings import race_is_over
from minewright.games.storage import Call, Held, Storage, compute, no_such
from minewright.jobs.tasks.coaching import ReviewTask
from minewright.jobs.work import Work
from minewright.schemas.games import GameRequest, MovesRequest

_REMEMBERED_GAMES = 2000
_REMEMBERED_BYTES = 4096  # of one game's record


class Games:
    def __init__(self, storage: Storage, new_games: NewGames, has_keys: bool) -> None:
        self.storage, self._new_games, self._has_keys = storage, new_games, has_keys
        # What this process last saved of a game spares its next move a trip to the store, unless another replica has
        # moved since. It is only ever a guess: the save checks it.
        self._remembered: dict[str, Held] = {}
        # People who play together would otherwise each start again whenever another's save came first.
        self._queues = WeakValueDictionary[str, asyncio.Lock]()

    async def start(self, request: GameRequest, work: Work, proxied: bool) -> bytes:
        new = await self._new_games.check(request, work, proxied)
        # For a new name this is only to learn, before a long deal, whether the store is there.
        while (held := await self.storage.load(new.name, work.call)) is None:
            if held := await self.storage.save(Held(new.name, None, await self._new_games.deal_if_fixed(new, work))):
                self._remember(held)
                break
        return await self.describe(held, work.call)

    async def show(self, either_id: str, work: Work, proxied: bool) -> bytes:
        held = await self.find(either_id, work.call, proxied)
        return await self.describe(held, work.call, ids.is_watch_id(either_id))

    async def move(self, game_id: str, request: MovesRequest, work: Work, proxied: bool) -> bytes:
        _check_not_watching(game_id)
        request_id = await compute(work.call, len(request.moves), partial(turns.request_digest, request))
        if request.key is None:
            held = await self._take_once(game_id, request, request_id, work, proxied)
        else:
            async with self._queues.setdefault(game_id, asyncio.Lock()):
                held = await self._take_once(game_id, request, request_id, work, proxied)
        record = held.record
        if record.last_request != request_id:
            replayed = partial(_replay_to, record, await self.storage.pages(held), record.keys[request_id])
            held = Held(held.name, None, *await work.call(replayed))
        return await self.describe_moves(held, work.call)

    async def resign(self, game_id: str, work: Work, proxied: bool) -> bytes:
        _check_not_watching(game_id)
        while not (held := await self.find(game_id, work.call, proxied)).record.ending:
            # A result has a board, so one is dealt for a game that had no move.
            record = await dealt(held.record, held.record.spec, work) if held.record.spec else held.record
            if resigned := await self.storage.save(held._replace(record=record.ended("resigned", time.time()))):
                return await self.describe(resigned, work.call)
        return await self.describe(held, work.call)

    async def delete(self, game_id: str, work: Work) -> None:
        _check_not_watching(game_id)
        while held := await self._load(game_id, work.call):
            if held.record.is_one_attempt:
                raise ServiceError("out_of_step", "A game of a race or a sealed day cannot be deleted: resign it.")
            if held.record.ending and not held.record.end_announced:
                await self.storage.save(held)  # or its result would be lost
            elif await self.storage.delete(held.name, held.stored):
                return

    async def review(self, either_id: str, work: Work, proxied: bool) -> tuple[ReviewTask, bool]:
        """The task, and whether the board that it would give away is still hidden."""
        held = await self.find(either_id, work.call, proxied)
        if not held.record.ending:
            raise ServiceError("out_of_step", "The game has not ended, so it has no review yet.")
        task = partial(_review_task, held.record, await self.storage.pages(held))
        shown = await self._shown(held.record, work.call, watching=False)
        return await compute(work.call, _size_with_history(held.record), task), not shown.board

    async def find(self, either_id: str, call: Call, proxied: bool, only_watching: bool = False) -> Held:
        if held := await self._load(either_id, call, only_watching):
            return held
        raise no_such("game")

    async def describe(self, held: Held, call: Call, watching: bool = False) -> bytes:
        record, shown = held.record, await self._shown(held.record, call, watching)
        pages = await self.storage.pages(held) if record.ending and shown.view else []
        answer = partial(answers.game_json, held.name, record, pages, shown, time.time())
        return await compute(call, _size_with_history(record) if record.ending else turns.size_of(record), answer)

    async def describe_moves(self, held: Held, call: Call, watching: bool = False) -> bytes:
        record, shown = held.record, await self._shown(held.record, call, watching)
        pages = await self.storage.pages(held) if record.ending and shown.view else []
        answer = partial(answers.moves_json, record, held.game, pages, shown)
        if held.game and not record.ending:
            return await compute(call, int.from_bytes(record.snapshot.changed).bit_count(), answer)
        return await compute(call, _size_with_history(record), answer)

    async def _shown(self, record: Record, call: Call, watching: bool) -> Shown:
        now = time.time()
        racing = record.race is not None and not (record.ending and await race_is_over(self.storage, record.race, call))
        return Shown(
            id=not watching,
            # With no keys, whoever names the player gets their one game.
            player=not watching or self._has_keys or not record.is_one_attempt,
            view=not watching or not (racing or now < (record.closes_at or 0)),
            board=not racing and now >= record.sealed_until,
        )

    async def _load(self, either_id: str, call: Call, only_watching: bool = False) -> Held | None:
        name = ids.name_in(either_id)
        held = await self.storage.load(name, call, only_watching or ids.is_watch_id(either_id)) if name else None
        return held if held and ids.opens(either_id, held.name, held.record.token) else None

    async def _take_once(
        self, game_id: str, request: MovesRequest, request_id: bytes, work: Work, proxied: bool
    ) -> Held:
        """The game once it has had these moves, now or earlier."""
        # A save fails only if another request's succeeded, and that may have been this one sent twice.
        while True:
            held = self._recall(game_id, request, request_id, proxied) or await self.find(game_id, work.call, proxied)
            if request_id == held.record.last_request or request_id in held.record.keys:
                return held
            taken = await self.storage.save(Held(held.name, held.stored, await _take(held, request, request_id, work)))
            if played := taken and await self.storage.update(taken, work.call):
                self._remember(played)
                return played

    def _recall(self, game_id: str, request: MovesRequest, request_id: bytes, proxied: bool) -> Held | None:
        """Only for a request that will reach a save. To refuse or repeat one takes the store's word."""
        held = self._remembered.pop(game_id, None)
        if held is None or request.after not in (None, held.record.snapshot.moves) or request_id in held.record.keys:
            return None
        return held if time.time() < min(held.record.deadline, held.record.expires_at) else None

    def _remember(self, held: Held) -> None:
        if not held.record.ending and len(held.stored or b"") <= _REMEMBERED_BYTES:
            self._remembered[held.name + held.record.token] = Held(held.name, held.stored, held.record)
            if len(self._remembered) > _REMEMBERED_GAMES:
                del self._remembered[next(iter(self._remembered))]


async def _take(held: Held, request: MovesRequest, request_id: bytes, work: Work) -> Record:
    record, now, size = held.record, time.time(), len(request.moves)
    await compute(work.call, size, partial(turns.check_request, record, request, now))
    if record.spec:
        first = request.moves[0]
        record = await dealt(record, replace(record.spec, first_click=Cell(first.row, first.col)), work)
        now = time.time()  # the deal is not the player's time
    return await compute(work.call, size, partial(turns.take, record, request, request_id, now))


def _replay_to(record: Record, pages: list[bytes], moves_before: int) -> tuple[Record, ResumedGame]:
    """The game as it was after the turn that followed so many moves."""
    earlier = []
    for turn in [turn for page in pages for turn in decode_page(page)] + record.turns:
        if not moves_before:
            break
        earlier.append(turn.packed)
        moves_before -= turn.count
    before, _ = turns.replay(replace(record, snapshot=Snapshot()), Turn(b"".join(earlier)))
    return turns.replay(before, turn)


def _review_task(record: Record, pages: list[bytes]) -> ReviewTask:
    moves = answers.all_moves(record, pages)
    return ReviewTask(record.board.id, moves, record.seconds or None, record.flags_protect, lives=record.lives)


def _size_with_history(record: Record) -> int:
    return turns.size_of(record) + record.snapshot.moves


def _check_not_watching(game_id: str) -> None:
    if ids.is_watch_id(game_id):
        raise ServiceError("read_only", "A watch_id can only look at a game: use the game's id.", "id")
