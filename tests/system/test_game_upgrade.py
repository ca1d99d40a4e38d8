"""Games that the last release stored, in either store, open and go on."""

import os
import subprocess
import sys

import pytest

from tests.servers.release import LAST_RELEASE, check_out
from tests.servers.stack import wait_until
from tests.service.playing import ok, play_out, results_after, send, show, start, start_cell, watch, watcher
from tests.service.test_games import BOARD, MINE, SEEDED
from tests.service.test_stored_games import holds
from tests.support import KEY, SECRET, client_for, metric, skip_unless_required

SAFE = [(row, col) for row in range(9) for col in range(9) if BOARD.grid[row][col] != "*"]
RANKED = {"daily": {"series": "ranked", "difficulty": "beginner"}, "player": "ada"}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Compiled first, as that release says that it is ready while games still wait for their kernels."""
    if not (environment := check_out(LAST_RELEASE, tmp_path_factory.mktemp("release"))):
        skip_unless_required("this needs git, and the history of the last release")
    subprocess.run([sys.executable, "-m", "minewright.engine.compiler"], env=os.environ | environment, check=True)
    return environment


@pytest.mark.parametrize("with_redis", [False, True])
def test_games_of_the_last_release_open_and_go_on(stack, released, with_redis):
    if with_redis:
        stack.start_redis()
    stack.environment = released
    server = stack.start_api(with_redis, daily_secret=SECRET)
    with client_for(server) as old:
        games = {
            "not dealt": start(old, difficulty="intermediate", no_guess=True),
            "long": start(old, **SEEDED),
            "forgiving": start(old, width=40, height=40, mines=200, guesses="forgive"),
            "ranked": start(old, **RANKED),
            "robot": start(old, **SEEDED, player="robot"),
        }
        ok(send(old, games["long"], 0, (4, 4), *[("flag", *MINE)] * 600))
        last_requests = {
            "long": (601, ("flag", *MINE)),
            "forgiving": (0, (20, 20), ("chord", 20, 20)),
            "ranked": (0, start_cell(games["ranked"])),
            "robot": (0, (4, 4), *SAFE),
        }
        answers = {name: ok(send(old, games[name], *request)) for name, request in last_requests.items()}
        games = {name: show(old, game) for name, game in games.items()}
        assert "watch_id" not in games["long"]
    server.stop()

    stack.environment = {}
    with client_for(stack.start_api(with_redis, daily_secret=SECRET, api_keys=KEY), KEY) as new:
        (ended,) = wait_until(lambda: results_after(new)[0])
        assert (ended["player"], ended["ending"], ended["too_fast"]) == ("robot", "cleared", True)
        wait_until(lambda: metric(new, "minewright_games_room") == 100_000 - 6)
        assert start(new, **RANKED)["id"] == games["ranked"]["id"]
        for name, game in games.items():
            assert holds(show(new, game), game), name
            assert name not in answers or holds(ok(send(new, game, *last_requests[name])), answers[name])
            with watch(new, watcher(show(new, game))) as events:
                game = play_out(new, game)
                assert list(events)[-1].data["status"] == game["status"] == "won"
            if game["result"]["board"]:
                assert ok(new.post("/v1/replays", json=game["result"])) == game["result"]["outcome"]
        assert [each["player"] for each in results_after(new)[0]] == ["robot", "ada"]
