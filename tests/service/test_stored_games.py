"""The stored form of a game, and what a replica does with one that another has left behind."""

import asyncio
import json
import time
from contextlib import ExitStack, closing

import msgspec
import pytest

from minewright.daily import Calendar
from minewright.daily.bodies import read_summary
from minewright.engine.making.search import find_board
from minewright.engine.playing.game import Game
from minewright.errors import ServiceError
from minewright.games import sqlite_file, storage, turns
from minewright.games.events import GameEvents
from minewright.games.ids import watch_id
from minewright.games.new_games import NewGames
from minewright.games.races import Races
from minewright.games.record import RaceRecord, Record, decode
from minewright.games.service import Games
from minewright.games.sqlite_store import SqliteStore
from minewright.games.storage import Storage
from minewright.games.store import FIRST_CURSOR, Write
from minewright.games.upkeep import look_at_due_games
from minewright.schemas.boards import board_json
from minewright.schemas.games import GameRequest, MovesRequest
from minewright.schemas.races import RaceRequest, SeatRequest
from minewright.settings import Settings
from tests.service.playing import as_moves, seconds_of, start_cell
from tests.service.test_games import MINE, SEEDED
from tests.support import data, run_cli

IDLE = ("flag", 4, 4)  # a revealed cell


class Replica:
    """Games on a real store, with no HTTP. It is also its requests' `work`, which it does on the spot."""

    client = "a test"

    def __init__(self, folder):
        self.store, self.calendar = SqliteStore(folder, max_slots=1), Calendar(Settings())
        new_games = NewGames(self.calendar, self.daily_board)
        self.games = Games(Storage(self.store), new_games, has_keys=False)
        self.races = Races(self.games, new_games)

    async def daily_board(self, day, client):
        return read_summary(board_json(find_board(self.calendar.spec(day))))

    async def result(self, task):
        return task.run_slice(b"").output

    async def call(self, function):
        return function()

    def start(self, **fields):
        return json.loads(asyncio.run(self.games.start(msgspec.convert(SEEDED | fields, GameRequest), self)))["id"]

    def request(self, game_id, body):
        return json.loads(asyncio.run(self.games.move(game_id, msgspec.convert(body, MovesRequest), self)))

    def send(self, game_id, after, *moves):
        return self.request(game_id, {"after": after, "moves": as_moves(*moves)})

    def resign(self, game_id):
        return json.loads(asyncio.run(self.games.resign(game_id, self)))

    def show(self, game_id):
        return json.loads(asyncio.run(self.games.show(game_id, self)))

    def ask(self, client, method, *arguments):
        self.client = client
        return json.loads(asyncio.run(method(*arguments, self)))

    def results(self):
        asyncio.run(look_at_due_games(self.games.storage, self.call))
        return [json.loads(result) for _, result in asyncio.run(self.store.results(FIRST_CURSOR, time.time()))]


@pytest.fixture
def replicas(tmp_path):
    with ExitStack() as stack:
        both = Replica(tmp_path), Replica(tmp_path)
        for replica in both:
            stack.enter_context(closing(replica.store))
        yield both


def die_before_playing(monkeypatch, replica, *request):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(turns, "Playing", lambda *_: 1 / 0)
        replica.send(*request)


def move_clock(monkeypatch, seconds):
    monkeypatch.setattr(time, "time", lambda real=time.time: real() + seconds)


@pytest.mark.parametrize("guesses", ["stand", "forgive"])
@pytest.mark.parametrize(("overtaken", "idle_moves"), [(True, 0), (True, 1600), (False, 2000)])
def test_a_move_that_is_refused_was_never_tried(replicas, monkeypatch, guesses, overtaken, idle_moves):
    (one, other), tried, play = replicas, [], Game._play
    game_id = one.start(guesses=guesses)
    one.send(game_id, 0, (4, 4))
    if overtaken:
        other.send(game_id, 1, IDLE)
    monkeypatch.setattr(Game, "_play", lambda game, move: tried.append((move.row, move.col)) or play(game, move))
    with pytest.raises(ServiceError) as refusal:
        one.send(game_id, 1, MINE, *[IDLE] * idle_moves)
    assert refusal.value.code == ("out_of_step" if overtaken else "too_complex") and MINE not in tried
    assert one.send(game_id, 1 + overtaken, MINE)["status"] == "lost" and MINE in tried


@pytest.mark.parametrize("guesses", ["stand", "forgive"])
def test_moves_stored_by_a_replica_that_then_dies_are_played_once_by_another(replicas, monkeypatch, guesses):
    one, other = replicas
    game_id, moves = one.start(guesses=guesses), [(4, 4), *[IDLE] * 300, MINE, IDLE]
    die_before_playing(monkeypatch, one, game_id, 0, *moves)
    with pytest.raises(ServiceError, match="ended"):
        other.send(game_id, 0, (4, 4))
    answer = other.send(game_id, 0, *moves)
    assert (answer["status"], answer["moves"], len(answer["result"]["moves"])) == ("lost", 302, 302)
    assert one.send(game_id, 0, *moves) == answer and one.show(game_id)["result"] == answer["result"]


@pytest.mark.parametrize("guesses", ["stand", "forgive"])
def test_a_game_whose_replica_dies_as_it_ends_is_in_the_results_once(replicas, monkeypatch, guesses):
    one, other = replicas
    game_id = one.start(guesses=guesses, player="ada")
    die_before_playing(monkeypatch, one, game_id, 0, (4, 4), MINE)
    assert other.results() == []
    move_clock(monkeypatch, 6)
    (result,) = other.results()
    assert (result["id"], result["ending"]) == (game_id, "mine")
    assert one.send(game_id, 0, (4, 4), MINE)["status"] == "lost"
    move_clock(monkeypatch, 60)
    assert one.results() == [result]


def test_a_game_on_a_shared_sealed_board_ends_with_its_day(replicas, monkeypatch):
    one, other = replicas
    game = one.show(one.start(**dict.fromkeys(SEEDED), daily={"series": "ranked"}, player="ada"))
    one.send(game["id"], 0, start_cell(game))
    assert other.results() == [] and other.show(game["watch_id"])["view"] is None
    move_clock(monkeypatch, seconds_of(game["daily"]["ends_at"]) - time.time())
    (result,) = other.results()
    assert (result["ending"], seconds_of(result["ended_at"])) == ("time", seconds_of(game["daily"]["ends_at"]))
    assert other.show(game["watch_id"])["result"]["board"]
    with pytest.raises(ServiceError, match="ended"):
        one.send(game["id"], 1, IDLE)


def test_a_race_finishes_though_a_full_store_drops_its_games(replicas):
    one, _ = replicas
    one.store.max_slots, ask = 4, one.ask
    race = ask("host", one.races.create, RaceRequest(difficulty="beginner", seats=3))
    games = [ask(client, one.races.join, race["id"], SeatRequest(name=client)) for client in ("ada", "bo", "bo")]
    one.client = "a stranger"
    one.start()  # drops the first game of the client that has two
    one.resign(games[0]["id"])
    one.start()  # drops the finished game
    assert [player["ending"] for player in ask("", one.races.show, race["id"])["players"]] == [*["resigned"] * 2, None]
    assert one.resign(games[2]["id"])["result"]["board"] == ask("", one.races.show, race["id"])["board"]
    assert ask("", one.races.show, race["id"])["status"] == "finished"


def test_a_seat_whose_game_was_dropped_before_the_countdown_can_be_taken_again(replicas):
    one, _ = replicas
    one.store.max_slots = 3
    race = one.ask("host", one.races.create, RaceRequest(difficulty="beginner", seats=2))
    first = one.ask("ada", one.races.join, race["id"], seat := SeatRequest(name="Ada", key="hers"))
    one.start(), one.start()  # the second drops her oldest game
    again = one.ask("ada", one.races.join, race["id"], seat)
    players = one.ask("", one.races.show, race["id"])["players"]
    assert again["id"] != first["id"] and [player["watch_id"] for player in players] == [again["watch_id"]]


def test_games_that_run_out_of_time_together_each_take_one_save(replicas, monkeypatch):
    (one, _), saved = replicas, []
    one.store.max_slots, save = 100, one.store.save
    race = one.ask("", one.races.create, RaceRequest(difficulty="beginner", seats=20))
    games = [one.ask("", one.races.join, race["id"], SeatRequest(name=str(number))) for number in range(20)]
    move_clock(monkeypatch, 1000)
    monkeypatch.setattr(one.store, "save", lambda writes, now: saved.append(writes) or save(writes, now))

    async def look_at_all():
        return await asyncio.gather(*(one.games.show(game["id"], one) for game in games))

    assert [json.loads(game)["ending"] for game in asyncio.run(look_at_all())] == ["time"] * 20
    assert len(saved) < 3 * 20  # a reader of the race may also end a game, and lose to its player


def test_a_request_stops_taking_moves_once_its_counting_is_spent(replicas, monkeypatch):
    monkeypatch.setattr(storage, "_STEP_SECONDS", -1)
    one, _ = replicas
    taken = [
        one.send(one.start(guesses=guesses), 0, (4, 4), *[IDLE] * 1600)["moves"] for guesses in ("stand", "strict")
    ]
    assert taken == [1601, 10]


def test_a_replica_whose_clock_is_behind_never_turns_time_back(replicas, monkeypatch):
    one, _ = replicas
    game_id = one.start()
    one.send(game_id, 0, (4, 4))
    move_clock(monkeypatch, 10)
    one.send(game_id, 1, IDLE)
    move_clock(monkeypatch, -5)
    _, ahead, behind = one.send(game_id, 2, MINE)["result"]["moves"]
    assert ahead["at"] == behind["at"] >= 10


def test_a_reader_that_is_behind_tells_each_request_as_its_player_was_told(replicas):
    one, other = replicas
    game_id = one.start(width=9, height=9, mines=35, difficulty=None, guesses="forgive", lives=100)
    events = GameEvents(other.games, game_id, asyncio.run(other.games.find(game_id, other.call)), other.call)
    cells = [(4, 4), *[(action, n // 9, n % 9) for n in range(81) for action in ("flag", "flag", "reveal")]]
    answers, told = [], []
    for number, cell in enumerate(cells):
        if not answers or answers[-1]["status"] == "playing":
            answers.append(one.request(game_id, {"key": str(number), "by": str(number), "moves": as_moves(cell)}))
        if number in (2, 3, 70, len(cells) - 1):
            told += asyncio.run(events.news())
    assert [json.loads(event.data) for event in told[:-1]] == answers and told[-1].name == "end"
    assert any(answer["forgiven"] for answer in answers) and answers[-1]["lives_left"] < 100


def holds(found, pinned):
    """Answers may gain fields."""
    if isinstance(pinned, dict):
        return all(holds(found[name], value) for name, value in pinned.items())
    if isinstance(pinned, list):  # a turn is stored as a list, so its new fields come last, and are empty
        return len(found) >= len(pinned) and all(map(holds, found, pinned)) and not any(found[len(pinned) :])
    return found == pinned


@pytest.mark.parametrize("case", data("stored_games_2.json"), ids=lambda case: case["what"])
def test_records_of_version_2_keep_their_meaning(case):
    record = decode(bytes.fromhex(case["record"]), Record if case["watch_id"] else RaceRecord)
    assert holds(json.loads(msgspec.json.encode(record)), case["fields"])
    assert not case["watch_id"] or watch_id(case["name"], record.token) == case["watch_id"]


def test_a_key_that_version_2_stored_without_its_moves_still_gets_its_answer(replicas, monkeypatch):
    (one, _), case = replicas, data("stored_games_2.json")[0]
    fields = case["fields"]
    monkeypatch.setattr(time, "time", lambda: fields["ended_at"] + 1)
    write = Write(case["name"], None, bytes.fromhex(case["record"]), fields["expires_at"], 1, "finished")
    asyncio.run(one.store.save([write], time.time()))
    answer = one.request(case["name"] + fields["token"], {"key": "a", "moves": as_moves((4, 4), ("flag", 0, 0))})
    assert (answer["moves"], answer["by"], answer["status"]) == (2, "one", "playing")


@pytest.mark.parametrize("case", data("stored_games.json"), ids=lambda case: case["what"])
def test_a_stored_game_opens_whole(case, replicas, tmp_path, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: case["now"])
    (one, other), name, game_id = replicas, case["name"], case["state"]["id"]
    with closing(sqlite_file.connect(tmp_path)) as database:
        database.execute(
            "INSERT INTO games VALUES (?, ?, 1, ?)", [name, case["now"] + 1, bytes.fromhex(case["record"])]
        )
        for page in case["pages"]:
            database.execute("INSERT INTO pages (name, page) VALUES (?, ?)", [name, bytes.fromhex(page)])
    for replica in (one, other):  # as it was stored, and then as it is stored again
        assert holds(replica.show(game_id), case["state"])
        if case["last"]:
            assert holds(replica.request(game_id, case["last"]), case["answer"])
        assert len(replica.results()) == (case["state"]["result"] is not None)
    if not case["last"]:
        assert holds(msgspec.to_builtins(decode(asyncio.run(one.store.load(name)), Record).spec), case["spec"])


def test_a_record_of_a_later_version_is_not_misread(replicas):
    one, other = replicas
    name = (game_id := one.start())[:32]
    stored = asyncio.run(one.store.load(name))
    asyncio.run(one.store.save([Write(name, stored, b"\x03" + stored[1:], time.time() + 60, 1)], time.time()))
    with pytest.raises(ServiceError, match="newer release"):
        other.show(game_id)


def test_a_backup_holds_games_that_are_only_in_the_log(replicas, tmp_path):
    game_id = replicas[0].start()
    (tmp_path / "restored").mkdir()
    done = run_cli("backup", tmp_path / "restored" / sqlite_file.FILE, state_dir=tmp_path)
    assert done.returncode == 0, done.stderr
    with closing((restored := Replica(tmp_path / "restored")).store):
        assert restored.show(game_id) == replicas[0].show(game_id)
    assert (tmp_path / "restored" / sqlite_file.FILE).stat().st_mode & 0o077 == 0
    assert b"exists" in run_cli("backup", tmp_path / sqlite_file.FILE, state_dir=tmp_path).stderr
    assert b"no games" in run_cli("backup", tmp_path / "copy", state_dir=tmp_path / "elsewhere").stderr
