"""Games, races and results that earlier releases stored, in either store, open and go on.

record_games.py made the files in tests/data/stores. The server's clock is set back to just after the recording.
"""

import json
import sqlite3
import time
from contextlib import closing

import pytest

from minewright.games.sqlite_file import FILE
from tests.servers.stack import wait_until
from tests.service.playing import (
    join,
    next_after,
    ok,
    play_out,
    resign,
    results_after,
    send,
    show,
    show_race,
    start,
    watch,
    watcher,
)
from tests.service.test_games import SEEDED
from tests.support import KEY, SECRET, client_for, metric
from tests.system.record_games import FOLDER, RANKED

MAX_GAMES = 20


def check(found, pinned, where):
    """Answers may gain fields, and a race's clock runs on."""
    if isinstance(pinned, dict):
        running = {"seconds"} if pinned.get("ending") is None and "lives_left" in pinned else set()
        for name in pinned.keys() - running:
            check(found[name], pinned[name], f"{where}.{name}")
    elif isinstance(pinned, list):
        for index, pair in enumerate(zip(found, pinned, strict=True)):
            check(*pair, f"{where}[{index}]")
    else:
        assert found == pinned, where


def serve(stack, folder, recorded):
    if "redis" in recorded:
        stack.start_redis()
        for command in recorded["redis"]:
            stack.redis.execute_command(*(word.encode("latin-1") for word in command))
    else:
        with closing(sqlite3.connect(folder / FILE)) as database:
            database.executescript("\n".join(recorded["sqlite"]))
    shift = recorded["now"] - time.time()
    (folder / "sitecustomize.py").write_text(f"import time\ntime.time = lambda real=time.time: real() + {shift}")
    stack.environment = {"PYTHONPATH": str(folder)}
    settings = {"daily_secret": SECRET, "api_keys": KEY, "state_dir": folder, "max_games": MAX_GAMES}
    return client_for(stack.start_api("redis" in recorded, **settings), KEY)


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.json")), ids=lambda file: file.stem)
def test_what_a_release_stored_opens_and_goes_on(stack, tmp_path, file):
    recorded = json.loads(file.read_text())
    games, races, requests = recorded["games"], recorded["races"], recorded["requests"]
    with serve(stack, tmp_path, recorded) as api:
        (ended,), cursor = wait_until(lambda: (found := results_after(api))[0] and found)
        assert (ended["player"], ended["ending"], ended["too_fast"]) == ("robot", "cleared", True)
        if recorded["results"]:
            check([[ended], cursor], recorded["results"], "results")
        slots = len(games) + 1 + len(races)  # the forgiving game takes two
        wait_until(lambda: metric(api, "minewright_games_room") == MAX_GAMES - slots)
        assert start(api, **RANKED)["id"] == games["ranked"]["id"]
        for name, race in races.items():
            check(show_race(api, race), race, name)
        for name, game in games.items():
            check(show(api, game), game, name)
            if name in requests:
                check(ok(send(api, game, *requests[name])), recorded["answers"][name], name)
        for name, game in games.items():
            if name not in ("waiting seat", "resigned seat"):
                play_to_a_win(api, game)
        assert [each["player"] for each in results_after(api)[0]] == ["robot", "ada"]
        if races:
            assert show_race(api, races["running"])["status"] == "finished"
            assert ok(join(api, races["waiting"], "eve"))["race"] == races["waiting"]["id"]
            go_on_from_a_race(api, races["running"], [games["resigned seat"], games["running seat"]])


def go_on_from_a_race(api, race, seats):
    """The release gave it no watch id, and did not store what it was asked to be."""
    seen = show_race(api, {"id": show(api, watcher(seats[0]))["race"]})
    assert seen == show_race(api, race) | {"id": None}
    new_seats = [ok(next_after(api, seat)) for seat in seats]
    for seat in new_seats:
        resign(api, seat)
    following = show_race(api, {"id": new_seats[0]["race"]})
    assert all(following[name] == seen[name] for name in ("width", "mines", "start", "seats", "time_limit", "status"))
    assert following["board"] != seen["board"]
    assert ok(api.get(f"/v1/boards/{following['board']}"))["analysis"]["no_guess"]


def play_to_a_win(api, game):
    with watch(api, watcher(show(api, game))) as events:
        game = play_out(api, game)
        assert list(events)[-1].data["status"] == game["status"] == "won"
    if game["result"]["board"]:
        assert ok(api.post("/v1/replays", json=game["result"])) == game["result"]["outcome"]


@pytest.mark.parametrize("store", ["redis", "sqlite"])
def test_a_full_store_drops_an_earlier_race_together_with_its_games(stack, tmp_path, store):
    recorded = json.loads((FOLDER / f"f9af02f-{store}.json").read_text())
    race, seat = recorded["races"]["waiting"], recorded["games"]["waiting seat"]
    with serve(stack, tmp_path, recorded) as api:
        wait_until(lambda: metric(api, "minewright_games") == len(recorded["games"]) + len(recorded["races"]))
        for _ in range(2 * MAX_GAMES):
            start(api, **SEEDED)
            race_is_there = api.get(f"/v1/races/{race['id']}").is_success
            assert race_is_there or api.get(f"/v1/games/{seat['id']}").status_code == 404
        assert not race_is_there
