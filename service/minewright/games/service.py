"""What can be asked of a game. Answers are JSON."""

import time
from functools import partial

from msgspec.structs import replace

from minewright.engine.cell import Cell
from minewright.engine.playing.game import Move
from minewright.engine.playing.resumed import ResumedGame, Snapshot
from minewright.errors import ServiceError
from minewright.games import answers, ids, turns
from minewright.games.answers import Shown
from minewright.games.new_games import NewGames, dealt
from minewright.games.record import RaceRecord, Record, Turn
from minewright.games.standings import finished_race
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

    async def start(self, request: GameRequest, work: Work) -> bytes:
        new = await self._new_games.check(request, work)
        # For a new name this is only to learn, before a long deal, whether the store is there.
        while (held := await self.storage.load(new.name, work.call)) is None:
            if held := await self.storage.save(Held(new.name, None, await self._new_games.deal_if_fixed(new, work))):
                self._remember(held)
                break
        return await self.describe(held, work.call)

    async def show(self, either_id: str, work: Work) -> bytes:
        held = await self.find(either_id, work.call)
        return await self.describe(held, work.call, ids.is_watch_id(either_id))

    async def move(self, game_id: str, request: MovesRequest, work: Work) -> bytes:
        check_not_watching(game_id)
        request_id = await compute(work.call, len(request.moves), partial(turns.request_digest, request))
        if request.key is None:
            held, request_id = await self._take_once(game_id, request, request_id, work)
        else:
            async with self.storage.lock(game_id):
                held, request_id = await self._take_once(game_id, request, request_id, work)
        if held.record.last_request != request_id:
            held = await self._as_answered(held, held.record.keys[request_id], work.call)
        return await self.describe_moves(held, work.call)

    async def resign(self, game_id: str, work: Work) -> bytes:
        check_not_watching(game_id)
        while not (held := await self.find(game_id, work.call)).record.ending:
            # A result has a board, so one is dealt for a game that had no move.
            record = await dealt(held.record, held.record.spec, work) if held.record.spec else held.record
            if resigned := await self.storage.save(held._replace(record=record.ended("resigned", time.time()))):
                return await self.describe(resigned, work.call)
        return await self.describe(held, work.call)

    async def delete(self, game_id: str, work: Work) -> None:
        check_not_watching(game_id)
        while held := await self.load(game_id, work.call):
            if held.record.is_one_attempt:
                raise ServiceError("out_of_step", "A game of a race or a sealed day cannot be deleted: resign it.")
            if held.record.ending and not held.record.end_announced:
                await self.storage.save(held)  # or its result would be lost
            elif await self.storage.delete(held.name, held.stored):
                return

    async def review(self, either_id: str, work: Work) -> tuple[ReviewTask, bool]:
        """The task, and whether the board that it would give away is still hidden."""
        held = await self.find(either_id, work.call)
        if not held.record.ending:
            raise ServiceError("out_of_step", "The game has not ended, so it has no review yet.")
        task = partial(_review_task, held.record, await self.storage.pages(held))
        shown = self._shown(held.record, await self._finished_race(held.record, work.call), watching=False)
        return await compute(work.call, _size_with_history(held.record), task), not shown.board

    async def find(self, either_id: str, call: Call, only_watching: bool = False) -> Held:
        if held := await self.load(either_id, call, only_watching):
            return held
        raise no_such("game")

    async def load(self, either_id: str, call: Call, only_watching: bool = False) -> Held | None:
        name = ids.name_in(either_id)
        held = await self.storage.load(name, call, only_watching or ids.is_watch_id(either_id)) if name else None
        return held if held and ids.opens(either_id, held.name, held.record.token) else None

    async def describe(self, held: Held, call: Call, watching: bool = False) -> bytes:
        record, race = held.record, await self._finished_race(held.record, call)
        shown, has_next = self._shown(record, race, watching), (race or record).next is not None
        pages = await self.storage.pages(held) if record.ending and shown.view else []
        answer = partial(answers.game_json, held.name, record, pages, shown, has_next, time.time())
        return await compute(call, _size_with_history(record) if record.ending else turns.size_of(record), answer)

    async def describe_moves(self, held: Held, call: Call, watching: bool = False) -> bytes:
        record, shown = held.record, self._shown(held.record, await self._finished_race(held.record, call), watching)
        pages = await self.storage.pages(held) if record.ending and shown.view else []
        answer = partial(answers.moves_json, record, held.game, pages, shown)
        if held.game and not record.ending:
            return await compute(call, int.from_bytes(record.snapshot.changed).bit_count(), answer)
        return await compute(call, _size_with_history(record), answer)

    async def _finished_race(self, record: Record, call: Call) -> RaceRecord | None:
        return await finished_race(self.storage, record.race, call) if record.race and record.ending else None

    def _shown(self, record: Record, finished: RaceRecord | None, watching: bool) -> Shown:
        now, racing = time.time(), record.race is not None and finished is None
        return Shown(
            id=not watching,
            # On a server with no keys, the name is from an earlier release, where it was its player's secret.
            player=not watching or self._has_keys or not record.is_one_attempt,
            view=not watching or not (racing or now < (record.closes_at or 0)),
            board=not racing and now >= record.sealed_until,
        )

    async def _take_once(
        self, game_id: str, request: MovesRequest, request_id: bytes, work: Work
    ) -> tuple[Held, bytes]:
        """The game once it has had these moves, now or earlier, and the digest that it has them under."""
        # A save fails only if another request's succeeded, and that may have been this one sent twice.
        while True:
            held = self._recall(game_id, request, request_id) or await self.find(game_id, work.call)
            if known := turns.sent_before(held.record, request, request_id):
                return held, known
            record = await self._take(held, request, request_id, work)
            taken = await self.storage.save(Held(held.name, held.stored, record))
            if played := taken and await self.storage.update(taken, work.call):
                self._remember(played)
                return played, request_id

    async def _take(self, held: Held, request: MovesRequest, request_id: bytes, work: Work) -> Record:
        record, now, size = held.record, time.time(), len(request.moves)
        await compute(work.call, size, partial(turns.check_request, record, request, now))
        if record.spec:
            first = request.moves[0]
            record = await dealt(record, replace(record.spec, first_click=Cell(first.row, first.col)), work)
            now = time.time()  # the deal is not the player's time
        elif request.seen is not None and (unseen := record.snapshot.moves - request.seen):
            # A page has one move at least.
            first_page = max(0, record.pages - max(0, record.paged_moves - request.seen))
            pages = await self.storage.pages(held, first_page)
            standing = partial(_still_meant, record, request, pages)
            request = replace(request, moves=await compute(work.call, size + unseen + turns.size_of(record), standing))
        return await compute(work.call, size, partial(turns.take, record, request, request_id, now))

    async def _as_answered(self, held: Held, mark: int, call: Call) -> Held:
        """The game as it was for the answer to a request with a key. `mark` is what the record's `keys` has for it."""
        record, game = held.record, held.game
        if ~mark != record.snapshot.moves:
            record, game = await call(partial(_replay_to, record, await self.storage.pages(held), mark))
        if mark < 0:
            unchanged = replace(record.snapshot, changed=bytes(len(record.snapshot.changed)))
            record = replace(record, snapshot=unchanged, last_by=None, last_forgiven=False)
        return Held(held.name, None, record, game)

    def _recall(self, game_id: str, request: MovesRequest, request_id: bytes) -> Held | None:
        """Only for a request that will reach a save. To refuse or repeat one takes the store's word."""
        held = self._remembered.pop(game_id, None)
        if held is None or request_id in held.record.keys:
            return None
        record, made = held.record, held.record.snapshot.moves
        is_in_step = request.after == made if request.key is None else made and (request.seen or 0) <= made
        return held if is_in_step and time.time() < min(record.deadline, record.expires_at) else None

    def _remember(self, held: Held) -> None:
        # With `finish_within`, a game's time can run out by a write to its race alone.
        if (
            not held.record.ending
            and held.record.finish_within is None
            and len(held.stored or b"") <= _REMEMBERED_BYTES
        ):
            self._remembered[held.name + held.record.token] = Held(held.name, held.stored, held.record)
            if len(self._remembered) > _REMEMBERED_GAMES:
                del self._remembered[next(iter(self._remembered))]


def _still_meant(record: Record, request: MovesRequest, pages: list[bytes]) -> list[Move]:
    return turns.still_meant(record, request, record.turns_after(pages))


def _replay_to(record: Record, pages: list[bytes], mark: int) -> tuple[Record, ResumedGame]:
    earlier, moves_before = [], max(mark, ~mark)
    for turn in record.turns_after(pages):
        if not moves_before:
            break
        earlier.append(turn.packed)
        moves_before -= turn.count
    before = turns.replay(replace(record, snapshot=Snapshot()), Turn(b"".join(earlier)))
    return before if mark < 0 else turns.replay(before[0], turn)


def _review_task(record: Record, pages: list[bytes]) -> ReviewTask:
    moves = answers.all_moves(record, pages)
    return ReviewTask(record.board.id, moves, record.seconds or None, record.flags_protect, lives=record.lives)


def _size_with_history(record: Record) -> int:
    return turns.size_of(record) + record.snapshot.moves


def check_not_watching(game_id: str) -> None:
    if ids.is_watch_id(game_id):
        raise ServiceError("read_only", "A watch_id can only look at a game: use the game's id.", "id")
