"""`minewright backup` and `restore`, between real servers on either store."""

import shutil
import time
from contextlib import ExitStack, closing

import pytest

from minewright.database import open_to_read
from minewright.games import sqlite_file
from minewright.games.backups import in_redis, in_sqlite
from minewright.games.backups.contents import Contents, Game
from minewright.games.redis_store import CHANGES, GAME, RESULTS
from tests.servers.stack import Stack, wait_until
from tests.service.playing import join, ok, resign, results_after, send, show, show_race, start
from tests.service.test_games import MINE, SEEDED
from tests.support import KEY, SECRET, client_for, metric, run_cli

RANKED = {"daily": {"series": "ranked", "difficulty": "beginner"}, "player": "ada"}


class Site:
    """A store and a state folder, with no daily secret set."""

    def __init__(self, running, folder, with_redis):
        self._running, self.stack = running, running.enter_context(Stack())
        self.settings = {"state_dir": folder, "redis_url": self.stack.redis_url * with_redis}
        if with_redis:
            self.stack.start_redis()

    def serve(self):
        self.server = self.stack.start_api(api_keys=KEY, **self.settings)
        return self._running.enter_context(client_for(self.server, KEY))

    def run(self, *arguments):
        done = run_cli(*arguments, **self.settings)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()


@pytest.fixture
def running():
    with ExitStack() as stack:
        yield stack


@pytest.mark.parametrize("from_redis", [False, True], ids=["from sqlite", "from redis"])
def test_a_backup_of_a_running_server_is_restored_whole_to_either_store(running, tmp_path, from_redis):
    first, file = Site(running, tmp_path / "first", from_redis), tmp_path / "backup"
    api = first.serve()
    ranked, long = resign(api, start(api, **RANKED)), start(api, **SEEDED)
    ok(send(api, long, 0, (4, 4), *[("flag", *MINE)] * 600))
    ok(send(api, long, 601, ("flag", *MINE)))
    race = ok(api.post("/v1/races", json={"difficulty": "beginner", "seats": 2}))
    seat = ok(join(api, race, "bo"))

    def everything(api):
        games = [show(api, game) | {"seconds": 0} for game in (ranked, long, seat)]
        return games, show_race(api, race), results_after(api), ok(api.get("/v1/daily"))

    before = everything(api)
    assert "Copied 4 games" in first.run("backup", file)
    assert file.stat().st_mode & 0o077 == 0 and list(tmp_path.glob("backup*")) == [file]
    first.server.stop()
    saved = file.read_bytes()
    with closing(open_to_read(file)) as copy:
        served_days = in_sqlite.read(copy).served_days
    assert served_days

    for with_redis in (False, True):
        second = Site(running, tmp_path / f"second-{with_redis}", with_redis)
        assert "Added 4 games" in second.run("restore", file)
        second.run("backup", again := tmp_path / f"again-{with_redis}")
        with closing(open_to_read(again)) as copy:
            assert in_sqlite.read(copy).served_days == served_days
        api = second.serve()
        assert everything(api) == before and start(api, **RANKED) == ranked
        wait_until(lambda api=api: metric(api, "minewright_games") == 4)
        assert len(ok(send(api, long, 602, ("flag", *MINE), MINE))["result"]["moves"]) == 604
        assert "Added 0 games" in second.run("restore", file)
        assert show(api, long)["status"] == "lost" and results_after(api) == before[2]
    assert file.read_bytes() == saved


def test_a_server_on_redis_tells_of_games_left_in_sqlite_and_how_to_move_them(running, tmp_path):
    local = Site(running, tmp_path, with_redis=False)
    game = start(local.serve(), **SEEDED)
    local.server.stop(seconds=30)
    site = Site(running, tmp_path, with_redis=True)
    api = site.serve()
    assert f"minewright restore {tmp_path / sqlite_file.FILE}" in site.server.log
    assert "Copied 0 games and races from Redis" in site.run("backup", tmp_path / "backup")
    site.run("restore", tmp_path / sqlite_file.FILE)
    assert show(api, game) == game


def test_what_changes_during_a_backup_of_redis_is_read_again(stack, monkeypatch):
    def write(name, record):
        stack.redis.pipeline().delete(GAME + name).xadd(CHANGES, {"name": name}).execute()
        if record:
            stack.redis.pipeline().rpush(GAME + name, record).expire(GAME + name, 60).execute()

    stack.start_redis()
    monkeypatch.setattr(in_redis, "_AT_ONCE", 2)
    for name in "abc":
        write(name, "playing")
    contents = in_redis.read(stack.redis)
    ended, deleted = first = next(contents.games)
    write(ended.name, "won"), write(deleted.name, None), write("new", "playing")
    stack.redis.xadd(RESULTS, {"result": "won"})
    last = {game.name: game.record for games in (first, *contents.games) for game in games if game.name != "results"}
    assert last == dict.fromkeys([*"abc", "new"], b"playing") | {ended.name: b"won", deleted.name: None}
    assert [each.result for each in contents.results] == [b"won"] and 0 < ended.expires_at - time.time() <= 61


def test_a_backup_goes_through_pipes_and_one_that_was_cut_short_is_refused(tmp_path):
    with closing(sqlite_file.connect(tmp_path / "first")) as database:
        in_sqlite.add(database, Contents([[Game("a", time.time() + 600, b"record", [])]], [], {}))
    made = run_cli("backup", "-", state_dir=tmp_path / "first")
    assert b"Copied 1 game" in made.stderr
    cut = run_cli("restore", "-", stdin=made.stdout[:-5000], state_dir=tmp_path)
    assert cut.returncode == 1 and b"cannot be restored" in cut.stderr
    assert b"Added 1 game" in run_cli("restore", "-", stdin=made.stdout, state_dir=tmp_path).stdout


def test_refusals_say_what_to_do_and_change_nothing(stack, tmp_path):
    def refusal(*arguments, **settings):
        done = run_cli(*arguments, **{"state_dir": tmp_path / "new"} | settings)
        assert done.returncode == 1 and b"Traceback" not in done.stderr
        return done.stderr.decode()

    file, state = tmp_path / "backup", tmp_path / "state"
    assert "in Redis cannot be copied" in refusal("backup", file, redis_url=stack.redis_url) and not file.exists()
    sqlite_file.connect(state).close()
    (state / "daily-secret").write_text(SECRET)
    assert run_cli("backup", file, state_dir=state).returncode == 0
    assert "unset MINEWRIGHT_DAILY_SECRET" in refusal("restore", file, daily_secret=SECRET)
    assert "not a database" in refusal("restore", shutil.copy(__file__, tmp_path))
    (state / "daily-secret").write_text("another secret, which must stay")
    assert "another daily secret" in refusal("restore", file, state_dir=state)
    assert "must stay" in (state / "daily-secret").read_text() and not (tmp_path / "new").exists()
