import json
import signal
from concurrent.futures import ThreadPoolExecutor, as_completed
from datetime import date, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import partial
from types import SimpleNamespace

import pytest

import minewright
from minewright.daily import Calendar
from minewright.daily.series_file import all_series
from minewright.engine.making.search import find_board
from minewright.engine.spec import PRESETS
from minewright.settings import Settings
from tests.plain import solver
from tests.servers.clock import Clock
from tests.servers.stack import Stack
from tests.service.playing import commitment, ok, play_out, send, show, start, start_cell
from tests.support import KEY, SECRET, client_for, data, problem, run_cli

SERIES = """
[weekend]
spec = { difficulty = "Beginner", min_rating = 6 }
timezone = "Asia/Tokyo"
sealed = true

[strip]
spec = { width = 20, height = 5, mines = 15, first_click = { row = 0, col = 0 } }

[long]
spec = { min_bbbv = 100 }

[own]
spec = { difficulty = "beginner", no_guess = true }
timezone = "Asia/Tokyo"
per_player = true

[local]
spec = { difficulty = "beginner", shape = { tiling = "hex" } }
timezone = "player"
lives = 3
"""
TOKYO_MIDNIGHT = "2026-03-02T00:00:00+09:00"
ROTATION = "2026-02-01=the second secret=="
WITHHELD = ("id", "grid", "mine_cells", "analysis", "spec", "generation", "salt")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Two replicas, with a clock that tests can set."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "series.toml").write_text(SERIES)
    clock = Clock(folder, TOKYO_MIDNIGHT)
    set_clock = partial(clock.set, TOKYO_MIDNIGHT)
    set_clock(-600)
    settings = {"daily_secret": SECRET, "daily_rotation": ROTATION, "series_file": str(folder / "series.toml")}
    with Stack(environment=clock.environment) as stack:
        stack.start_redis()
        servers = [stack.start_api(**settings, api_keys=KEY) for _ in range(2)]
        with client_for(servers[0], KEY) as one, client_for(servers[1], KEY) as other:
            yield SimpleNamespace(one=one, other=other, set_clock=set_clock, settings=settings)


def kept_until(response):
    """In seconds from Tokyo's midnight."""
    assert "max-age" not in response.headers["cache-control"]
    return (parsedate_to_datetime(response.headers["expires"]) - datetime.fromisoformat(TOKYO_MIDNIGHT)).total_seconds()


def test_the_turn_of_a_sealed_day_across_replicas(site):
    one, other, query = site.one, site.other, {"series": "weekend"}
    site.set_clock(-600)
    sealed = [api.get(path, params=query) for api in (one, other) for path in ("/v1/daily", "/v1/daily/2026-03-01")]
    day = ok(sealed[0])
    assert len({response.content for response in sealed}) == 1 and all(kept_until(each) == -1 for each in sealed)
    assert day == dict.fromkeys([*WITHHELD, "mode", "shape"]) | {
        **{"width": 9, "height": 9, "mines": 10, "first_click": {"row": 4, "col": 4}, "difficulty": "beginner"},
        **{"date": "2026-03-01", "starts_at": "2026-03-01T00:00:00+09:00", "ends_at": "2026-03-02T00:00:00+09:00"},
        **{"series": "weekend", "number": 2252, "commitment": day["commitment"]},
    }
    before, row = ok(one.get("/v1/daily/archive", params=query | {"from": "2026-02-28"}))["days"]
    assert row == {name: day[name] for name in ("date", "series", "number", "id", "analysis", "commitment", "salt")}
    assert before["commitment"] == commitment(before["salt"], before["id"]) and before["analysis"]["rating"] >= 6
    problem(one.get("/v1/daily/2026-03-02", params=query), 404, "not_yet_published", "date")

    won, idle = (start(one, daily=query, player=name) for name in ("ada", "bo"))
    won = play_out(other, won)
    assert start(other, daily=query, player="ada", guesses="forgive") == won
    assert (won["status"], won["result"]["board"], won["result"]["salt"]) == ("won", None, None)
    assert won["commitment"] == idle["commitment"] == day["commitment"] and won["id"] != idle["id"]
    assert won["expires_at"] == "2026-03-03T15:00:00Z"
    first_move = send(other, idle, 0, start_cell(idle))  # `one` still has it in mind as not begun

    site.set_clock(1)
    for api in (one, other):
        opened = api.get("/v1/daily/2026-03-01", params=query, headers={"If-None-Match": sealed[0].headers["etag"]})
        assert commitment(ok(opened)["salt"], ok(opened)["id"]) == day["commitment"] == ok(opened)["commitment"]
        result = show(api, won)["result"]
        assert (result["board"], result["salt"]) == (ok(opened)["id"], ok(opened)["salt"])
        assert send(api, idle, 0, start_cell(idle)).content == first_move.content
        assert "public" in problem(send(api, idle, 1, ("flag", 0, 0)), 409, "out_of_step")
        today = ok(api.get("/v1/daily", params=query))
        assert (today["date"], today["id"]) == ("2026-03-02", None) and today["commitment"] != day["commitment"]
    assert ok(one.post("/v1/analysis", json={"board": ok(opened)}))["id"] == result["board"]
    assert start(one, daily=query, player="ada")["daily"]["date"] == "2026-03-02"
    assert ok(one.get("/v1/daily?series=ranked"))["date"] == "2026-03-01"  # its day is UTC's

    site.set_clock(48 * 3600)
    problem(one.get(f"/v1/games/{won['id']}"), 404, "not_found", "id")


def test_each_player_has_a_board_of_their_own_to_match_the_days(site):
    site.set_clock(-600)
    games = [start(site.one, daily={"series": "own"}, player=name) for name in ("ada", "Ada", "ada/")]
    assert [play_out(site.other, game)["result"]["board"] for game in games[:2]] == [None, None]
    site.set_clock(1)
    day = ok(site.one.get("/v1/daily/2026-03-01?series=own"))
    boards = [day]
    for game in games:  # the last is played late, which gives it no help
        result = play_out(site.other, game)["result"]
        assert (
            result["outcome"]["status"] == "won" and commitment(result["salt"], result["board"]) == game["commitment"]
        )
        boards.append(ok(site.one.get(f"/v1/boards/{result['board']}")))
    assert len({board["id"] for board in boards}) == 4
    assert (
        len({str([board["first_click"], board["analysis"]["bbbv"], board["analysis"]["rating"]]) for board in boards})
        == 1
    )


def test_open_series_and_their_sizes(site):
    listed = {series.pop("name"): series for series in ok(site.one.get("/v1/series"))["series"]}
    assert list(listed) == ["classic", "no_guess", "ranked", "matched", "weekend", "strip", "long", "own", "local"]
    assert (listed["strip"]["difficulties"], listed["long"]["difficulties"]) == ([], list(PRESETS)[1:])
    assert (listed["own"]["sealed"], listed["own"]["timezone"], listed["long"]["timezone"]) == (
        True,
        "Asia/Tokyo",
        "UTC",
    )
    strip = ok(site.one.get("/v1/daily/2026-01-05?series=strip"))
    assert (strip["width"], strip["difficulty"], strip["grid"][0][0], "salt" in strip) == (20, None, "0", False)
    (row,) = ok(site.other.get("/v1/daily/archive?series=strip&from=2026-01-05&to=2026-01-05"))["days"]
    assert row["id"] == strip["id"]
    assert ok(site.one.get("/v1/daily?series=long"))["difficulty"] == "expert"
    for query, field in [
        ("series=strip&difficulty=expert", "difficulty"),
        ("series=long&difficulty=beginner", "difficulty"),
        ("series=strip&row=1&col=0", "row"),
        ("series=ranked&mode=classic", "series"),
        ("series=nightly", "series"),
    ]:
        problem(site.one.get(f"/v1/daily?{query}"), 422, "invalid_request", field)


def test_a_series_can_follow_each_players_midnight(site):
    site.set_clock(-600)  # 14:50 UTC on 1 March

    def day(path="", **query):
        return site.one.get(f"/v1/daily{path}", params={"series": "local", **query})

    honolulu, auckland = (day(timezone=zone) for zone in ("Pacific/Honolulu", "Pacific/Auckland"))
    assert (ok(honolulu)["date"], ok(honolulu)["ends_at"]) == ("2026-03-01", "2026-03-02T00:00:00-10:00")
    assert (ok(auckland)["date"], ok(auckland)["starts_at"]) == ("2026-03-02", "2026-03-02T00:00:00+13:00")
    assert kept_until(honolulu) == 19 * 3600 - 1
    assert ok(day())["id"] == ok(honolulu)["id"] != ok(auckland)["id"] == ok(day("/2026-03-02"))["id"]
    assert ok(day())["ends_at"] == "2026-03-02T00:00:00Z"
    assert ok(day("/archive", timezone="Pacific/Auckland"))["days"][-1]["id"] == ok(auckland)["id"]
    problem(day("/2026-03-03", timezone="Pacific/Auckland"), 404, "not_yet_published", "date")
    for query in ({"timezone": "../zones"}, {"timezone": "player"}, {"timezone": "Asia/Tokyo", "series": "ranked"}):
        problem(day(**query), 422, "invalid_request", "timezone")
    entry = ok(site.one.get("/v1/series"))["series"][-1]
    assert (entry["timezone"], entry["lives"]) == ("player", 3)
    game = ok(site.one.post("/v1/games", json={"daily": {"series": "local", "timezone": "Pacific/Auckland"}}))
    assert (game["daily"]["date"], game["lives_left"]) == ("2026-03-02", 3)
    assert game["shape"] == ok(auckland)["shape"] and game["shape"]["tiling"] == "hex"


def test_lists_of_days_say_how_long_they_hold(site):
    site.set_clock(-600)
    assert -301 <= kept_until(site.one.get("/v1/series")) < -240
    for query in ("", "&to=2026-03-01"):  # which is still sealed
        assert kept_until(site.one.get(f"/v1/daily/archive?series=weekend{query}")) == -1
    past = site.one.get("/v1/daily/archive?series=weekend&to=2026-02-28")
    assert past.headers["cache-control"] == "public, max-age=86400"
    site.set_clock(-100)
    assert kept_until(site.one.get("/v1/series")) == -1


def test_past_days_of_a_slow_series_are_charged_to_their_client(stack, tmp_path):
    (tmp_path / "series.toml").write_text('[slow]\nspec = { difficulty = "evil", min_rating = 2000 }')
    server = stack.start_api(with_redis=False, series_file=tmp_path / "series.toml", max_backlog=1)
    with client_for(server) as api, ThreadPoolExecutor() as threads:
        asked = [threads.submit(api.get, f"/v1/daily/2026-01-0{day}?series=slow") for day in (1, 2)]
        try:
            problem(next(as_completed(asked)).result(), 429, "busy")
            ok(api.get("/v1/daily?series=ranked&difficulty=evil"))
        finally:
            server.stop(signal.SIGKILL)


def test_rotation_keeps_earlier_days(site, embedded):
    for query in ("mode=classic", "series=ranked"):
        rotated, plain = (
            [ok(api.get(f"/v1/daily/{day}?{query}"))["id"] for day in ("2026-01-31", "2026-02-01")]
            for api in (site.one, embedded)
        )
        assert rotated[0] == plain[0] and rotated[1] != plain[1]
    calendar = Calendar(Settings(daily_secret="a", daily_rotation="2024-01-01=c=, 2022-01-01=b"))
    days = [date(2021, 12, 31), date(2022, 1, 1), date(2023, 12, 31), date(2024, 1, 1)]
    assert [calendar.day(day, None, "ranked").secret.text for day in days] == ["a", "b", "b", "c="]


@pytest.mark.parametrize(
    "rotation", ["hunter2", "2026-01-01=", "hunter2=2026-01-01", "2026-01-01=a,2026-01-01=hunter2"]
)
def test_a_wrong_rotation_is_refused_unquoted(rotation):
    with pytest.raises(minewright.InvalidRequest, match="MINEWRIGHT_DAILY_ROTATION") as refusal:
        Calendar(Settings(daily_rotation=rotation))
    assert "hunter2" not in refusal.value.detail


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[a]\nsealed = 'yes'", "'a': sealed must be true or false"),
        ("[a]\nsealed = true\ntimezone = 'player'", "'a': timezone cannot be"),
        ("[a]\nlives = 0", "'a': lives must be"),
        ("[a]\nseeled = true", "'a': 'seeled' is not a field"),
        ("[a]\ntimezone = 'Tokyo'", "'a': timezone must be"),
        ("[a]\nspec = 'expert'", "'a': spec must be a table"),
        ("[a]\nspec = { seed = 1 }", "'a': spec.seed must be left out"),
        ("[a]\nspec = { no_gues = true }", "'a': spec .*no_gues"),
        ("[a]\nspec = { min_bbbv = '9' }", "'a': spec .*min_bbbv"),
        ("[a]\nspec = { min_bbbv = 9999 }", "'a': in spec, min_bbbv must be"),
        ("[a]\nspec = { width = 9, height = 9 }", "'a': in spec, mines is missing"),
        ("[ranked]\nlives = 2", "'ranked': the name is that of a built-in"),
        ("['a/b']", "'a/b': the name must be"),
        ("sealed = true", "'sealed': each series must be a table"),
        ("[a]\n[a]", "not TOML.*line 2"),
    ],
)
def test_a_wrong_series_file_names_the_series_and_the_field(tmp_path, text, told):
    (tmp_path / "series.toml").write_text(text)
    with pytest.raises(minewright.InvalidRequest, match=f"MINEWRIGHT_SERIES_FILE.*{told}"):
        Calendar(Settings(series_file=str(tmp_path / "series.toml")))


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\n")])
def test_a_series_file_may_be_saved_as_windows_saves_it(tmp_path, encoding, newline):
    (tmp_path / "series.toml").write_text(f"# Café\n{SERIES}", encoding, newline=newline)
    (tmp_path / "plain.toml").write_text(SERIES)
    saved, plain = (all_series(Settings(series_file=str(tmp_path / name))) for name in ("series.toml", "plain.toml"))
    assert [each.entry(0) for each in saved.values()] == [each.entry(0) for each in plain.values()]


def test_a_wrong_series_file_stops_the_start(tmp_path):
    (tmp_path / "series.toml").write_text("[weekend]\nsealed = 1")
    run = run_cli("serve", "--port", 0, series_file=tmp_path / "series.toml")
    assert run.returncode and run.stderr.count(b"\n") == 1 and b"'weekend': sealed" in run.stderr


def test_the_command_agrees_with_the_server_and_keeps_the_seal(embedded):
    past = run_cli("daily", "2026-01-05", "--series", "ranked", "--format", "json", daily_secret=SECRET)
    assert json.loads(past.stdout) == ok(embedded.get("/v1/daily/2026-01-05?series=ranked"))
    today = run_cli("daily", "--series", "ranked", daily_secret=SECRET).stdout.decode()
    assert today.split()[-1] == ok(embedded.get("/v1/daily?series=ranked"))["commitment"] and "*" not in today


@pytest.mark.parametrize("difficulty", PRESETS)
def test_built_in_series_are_no_guess_and_of_middling_3bv(difficulty):
    calendar = Calendar(Settings(daily_secret=SECRET))
    for offset in range(5):
        day = calendar.day(date(2026, 1, 1) + timedelta(days=offset), difficulty, "matched")
        shared = minewright.analyze(find_board(calendar.spec(day)))
        own = find_board(calendar.player_spec(day, "ada", shared))
        analysis = minewright.analyze(own)
        assert (analysis.bbbv, analysis.rating) == (shared.bbbv, shared.rating) and 25 <= analysis.bbbv_percentile <= 75
        assert solver.clears(own.grid, tuple(calendar.spec(day).first_click), "subset")


@pytest.mark.parametrize("case", data("golden_series.json"), ids=lambda case: f"{case['series']}-{case['difficulty']}")
def test_a_past_board_of_a_series_stays(case, tmp_path):
    (tmp_path / "series.toml").write_text(SERIES)
    calendar = Calendar(Settings(daily_secret="golden", series_file=str(tmp_path / "series.toml")))
    day = calendar.day(date.fromisoformat(case["date"]), case["difficulty"], case["series"])
    board = find_board(calendar.spec(day))
    assert (board.id, day.salt, day.derive("game", "Zoë")) == (case["id"], case["salt"], case["game"])
    if day.series.per_player:
        assert find_board(calendar.player_spec(day, "Zoë", minewright.analyze(board))).id == case["own"]
