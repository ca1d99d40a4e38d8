"""Dailies on a given day, and as it ends. The server's clock and the browser's are both moved."""

import os
import time
from datetime import datetime
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.screen import marked, open_on_the_server, pair, play_by_hints, reload, says, shows, start, view
from tests.servers.stack import Stack
from tests.support import SECRET, client_for

MIDNIGHT = datetime.fromisoformat("2026-03-02T00:00:00+00:00").timestamp()
DAY = 86_400
SERIES = ("no_guess", "classic", "ranked")
RANKED = "#mode=daily&kind=ranked&size=beginner"
# Python imports this on start, so the server's clock is ahead of the real one by what the file says.
SHIFTED_CLOCK = """
import pathlib, time
real, shift = time.time, pathlib.Path(__file__).with_name("shift")
time.time = lambda: real() + float(shift.read_text())
"""
PLAY_OTHER_GAMES = """async () => {
  const {rememberGame} = await import("./static/saved.js");
  for (let game = 0; game < 50; game++) rememberGame(`#board=${game}`, {});
}"""


@pytest.fixture(scope="module")
def pinned(embedded):
    """The Intermediate board of each series on the first day."""
    request = {"difficulty": "intermediate", "no_guess": True, "shape": {"tiling": "hex"}, "seed": "pinned"}
    return embedded.post("/v1/boards", json=request).json()


@pytest.fixture(scope="module")
def site(tmp_path_factory, pinned):
    folder = tmp_path_factory.mktemp("clock")
    days = [f'[[{series}.days]]\ndate = 2026-03-01\nboard = "{pinned["id"]}"' for series in SERIES]
    (folder / "series.toml").write_text("\n".join(days))
    (folder / "sitecustomize.py").write_text(SHIFTED_CLOCK)

    def set_clock(seconds_from_midnight, page=None):
        (folder / "next").write_text(str(MIDNIGHT + seconds_from_midnight - time.time()))
        (folder / "next").replace(folder / "shift")
        if page:
            page.clock.set_system_time(MIDNIGHT + seconds_from_midnight)

    set_clock(-600)
    with Stack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
            server = stack.start_api(with_redis=False, daily_secret=SECRET, series_file=folder / "series.toml")
        with client_for(server) as client:
            yield SimpleNamespace(url=server.url, client=client, set_clock=set_clock)


def begin_attempt(visit, site):
    page = visit(RANKED, at=site.url, before=lambda page: site.set_clock(-600, page))
    says(page, "1 Mar 2026", "#title")
    open_on_the_server(page, *marked(page, "start"))
    return page


def test_a_won_attempt_is_unsealed_and_outlasts_practice_and_other_games(visit, site):
    page = begin_attempt(visit, site)
    play_by_hints(page, site.client, 10)
    says(page, "sealed until the day ends")
    seconds = page.text_content("#figure-time")
    site.set_clock(60, page)
    says(page, "Review the game")
    assert "sealed" not in page.text_content("#panel")

    page.click("text=Practise it")
    says(start(page), "Practice: Ranked daily, 1 Mar 2026", "#title")
    page.evaluate(PLAY_OTHER_GAMES)
    page.goto("#mode=daily&kind=no_guess&size=beginner")
    says(page, "Daily, 2 Mar 2026", "#title")
    expect(page.locator("#older")).to_be_hidden()
    page.goto(RANKED)
    page.click("#older")
    says(page, "You won!")
    site.set_clock(5 * DAY, page)  # the server has forgotten it
    reload(page)
    expect(page.locator("#figure-time")).to_have_text(seconds)
    page.click("text=Review the game")
    says(page, "Review of a win", "#title")


def test_an_unfinished_attempt_ends_at_midnight_and_keeps_its_moves(visit, site):
    page = begin_attempt(visit, site)
    says(page, "under way")
    before = view(page)
    site.set_clock(60, page)
    says(page, "The day ended first.")
    stopped = page.text_content("#timer")
    page.clock.run_for(1500)
    assert page.text_content("#timer") == stopped
    for later in (3600, 5 * DAY):
        site.set_clock(later, page)
        reload(page)
        says(page, "The day ended first.")
        says(page, "Review the game")
        assert view(page) == before


def test_an_attempt_that_was_never_clicked_has_no_time(visit, site):
    page = visit(RANKED, at=site.url, before=lambda page: site.set_clock(-600, page))
    says(page, "Start at the cell marked")
    site.set_clock(60, page)
    says(page, "The day ended first.")
    says(page, "Practise it")
    assert [page.text_content(f"#figure-{name}") for name in ("time", "speed")] == ["–", "–"]


def test_a_pinned_day_has_its_own_shape_and_start_in_every_series(visit, site, pinned):
    page = visit(at=site.url, before=lambda page: site.set_clock(-600, page))
    views = []
    for series, title in zip(SERIES, ("Daily", "Classic daily", "Ranked daily"), strict=True):
        page.goto(f"#mode=daily&kind={series}&size=intermediate")
        expect(page.locator("#title")).to_have_text(f"{title}, 1 Mar 2026")
        says(page, "Intermediate hexagons", "#facts")
        assert marked(page, "start") == {pair(pinned["first_click"])}
        shows(start(page), pinned["first_click"], "0")
        views.append(view(page))
    assert views[0] == views[1] == views[2]
