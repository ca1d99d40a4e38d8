"""Starting a server's calendar in this process, on a real store and at a chosen time."""

import asyncio
import time
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

import pytest
from redis import Redis

from minewright.api.day_keeper import DayKeeper
from minewright.daily.opening import open_to_serve
from minewright.daily.served import ServedDays
from minewright.daily.served_store import RedisDays, SqliteDays
from minewright.engine.errors import InvalidRequest
from minewright.games.sqlite_file import FILE
from minewright.games.sqlite_store import SqliteStore
from minewright.games.store import Write
from minewright.redis_client.connection import Connection
from minewright.settings import Settings
from tests.servers.stack import Stack
from tests.support import SECRET

NOON = "2027-02-10T12:00:00Z"
OTHER_SECRET = "a secret for testS"
on_sqlite = pytest.mark.parametrize("owner", ["sqlite"], indirect=True)


@dataclass
class Replica:
    settings: Settings
    served: ServedDays

    def day(self, series, when=None):
        return self.served.calendar.day(when and date.fromisoformat(when), None, series)

    def serve(self, series, when=None, for_a_game=False):
        """Gives the day, if a request for it would be answered."""

        async def confirm():
            redis = Connection(self.settings.redis_url) if self.settings.redis_url else None
            try:
                await DayKeeper(self.served, redis, self.settings.state_folder).confirm([day], for_a_game)
            finally:
                if redis:
                    await redis.close()

        day = self.day(series, when)
        asyncio.run(confirm())
        return day


@dataclass
class Site:
    folder: Path
    redis_url: str
    monkeypatch: pytest.MonkeyPatch

    def set_clock(self, moment):
        self.monkeypatch.setattr(time, "time", datetime.fromisoformat(moment).timestamp)

    def settings(self, series="", **given):
        file = self.folder / "series.toml"
        file.write_text(series)
        usual = {"daily_secret": SECRET, "state_dir": str(self.folder / "state"), "redis_url": self.redis_url}
        return Settings(**usual | {"series_file": str(file)} | given)

    def start(self, series="", rewrite=False, **given):
        settings = self.settings(series, **given)
        return Replica(settings, open_to_serve(settings, rewrite))

    def refusal(self, series="", **given):
        with pytest.raises(InvalidRequest) as refused:
            self.start(series, **given)
        return refused.value.detail

    @property
    def store(self):
        return RedisDays(Redis.from_url(self.redis_url)) if self.redis_url else SqliteDays(self.folder / "state")

    def lose_store(self):
        if self.redis_url:
            Redis.from_url(self.redis_url).flushall()
        else:
            (self.folder / "state" / FILE).unlink()

    def leave_traces_of_an_earlier_release(self):
        if self.redis_url:
            Redis.from_url(self.redis_url).set("minewright:daily:1.2.0:0a1b2c3d:board", "{}")
        else:
            store = SqliteStore(self.folder / "state", 9)
            asyncio.run(store.save([Write("game", None, b"record", time.time() + 60, 1)], time.time()))
            store.close()


@pytest.fixture(scope="module")
def own_redis():
    with Stack() as stack:
        stack.start_redis()
        yield stack


@pytest.fixture(params=["sqlite", "redis"])
def owner(request, tmp_path, monkeypatch):
    """A site with an empty store, at NOON."""
    redis_url = ""
    if request.param == "redis":
        stack = request.getfixturevalue("own_redis")
        stack.redis.flushall()
        redis_url = stack.redis_url
    site = Site(tmp_path, redis_url, monkeypatch)
    site.set_clock(NOON)
    return site
