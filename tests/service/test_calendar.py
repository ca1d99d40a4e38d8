"""Editing coming days: the series file, what the routes then give, and the manual's week."""

import json
import os
import re
import subprocess
import sys
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import minewright
from minewright.cli.daily import daily
from minewright.daily import Calendar
from minewright.daily.listing import make_days
from minewright.engine.errors import InvalidRequest
from minewright.settings import Settings
from tests.servers.clock import Clock
from tests.servers.stack import Stack, clean_environment
from tests.service.calendars import NOON, on_sqlite, own_redis, owner  # noqa: F401
from tests.service.playing import commitment, ok, play_out, resign, start
from tests.support import KEY, ROOT, SECRET, client_for, data, problem

# ruff: noqa: F811 (fixtures are imported)

SMALL = "AQkJBAQAgBBAACEGAAAaAMmNM3c"  # no-guess Beginner, from the centre
SERIES = """
[cup]
spec = {{ difficulty = "beginner", no_guess = true }}
sealed = true
start = "2027-02-01"
lives = 2
changes = [
    {{ date = 2027-02-11, lives = 3 }},
    {{ date = 2027-02-05, spec = {{ difficulty = "intermediate", no_guess = true }} }},
    {{ date = 2027-02-08, spec = {{ difficulty = "beginner", min_rating = 3 }} }},
    {{ date = 2027-03-01, spec = {{ difficulty = "evil", min_rating = 61 }} }},
]
days = [{{ date = 2027-02-02, redeal = 1 }}, {{ date = "2027-02-10", board = "{hexagons}" }}]

[later]
spec = {{ min_rating = 61 }}
start = 2027-03-01

[wide]
spec = {{ width = 100, height = 100, mines = 2000 }}

[no_guess]
days = [
    {{ date = 2027-02-08, redeal = 2 }},
    {{ date = 2027-02-09, redeal = 1, difficulty = "evil" }},
    {{ date = 2027-02-09, board = "{small}" }},
]

[classic]
days = [{{ date = 2027-02-10, board = "{small}" }}]
"""


@pytest.fixture(scope="module")
def hexagons():
    return minewright.generate("beginner", no_guess=True, first_click=(0, 1), shape={"tiling": "hex"}, seed="pin")


@pytest.fixture(scope="module")
def site(hexagons, tmp_path_factory):
    folder = tmp_path_factory.mktemp("calendar")
    series = SERIES.format(hexagons=hexagons.id, small=SMALL)
    (folder / "series.toml").write_text(series)
    clock = Clock(folder, NOON)
    with Stack(environment=clock.environment) as stack:
        server = stack.start_api(False, daily_secret=SECRET, series_file=folder / "series.toml", api_keys=KEY)
        with client_for(server, KEY) as api:
            yield SimpleNamespace(api=api, clock=clock, series=series)


@pytest.fixture
def api(site):
    site.clock.set(NOON)
    return site.api


def day(api, when, series, **query):
    return ok(api.get(f"/v1/daily/{when}", params={"series": series, **query}))


def unedited(when, series, difficulty):
    calendar = Calendar(Settings(daily_secret=SECRET))
    return minewright.generate(**calendar.spec(calendar.preview(date.fromisoformat(when), difficulty, series))).id


def test_a_series_starts_and_changes_on_its_dates(api):
    for path in ("daily/2027-01-31?series=cup", "daily?series=later"):
        assert "the first is" in problem(api.get(f"/v1/{path}"), 404, "not_found", "date")
    days = [day(api, f"2027-02-0{number}", "cup") for number in (1, 4, 5, 8)]
    assert [(each["series"], each["number"], each["width"]) for each in days] == [
        ("cup", number, width) for number, width in ((1, 9), (4, 9), (5, 16), (8, 9))
    ]
    assert days[-1]["analysis"]["rating"] >= 3
    rows = ok(api.get("/v1/daily/archive?series=cup"))["days"]
    assert [row["number"] for row in rows] == list(range(1, 11)) and rows[4]["id"] == days[2]["id"]
    rows = ok(api.get("/v1/daily/archive?series=cup&difficulty=intermediate"))["days"]
    assert [row["number"] for row in rows] == [5, 6, 7]
    problem(api.get("/v1/daily/archive?series=cup&difficulty=evil"), 422, "invalid_request", "difficulty")


def test_the_list_of_series_tells_of_today_alone(api, site):
    answer = api.get("/v1/series")
    listed = {series["name"]: series for series in ok(answer)["series"]}
    cup = listed["cup"]
    assert (cup["start"], cup["lives"], cup["spec"]) == ("2027-02-01", 2, {"difficulty": "beginner", "min_rating": 3})
    assert (listed["later"]["start"], listed["later"]["specs"]) == ("2027-03-01", {})
    assert '"min_rating":61' not in answer.text and SMALL not in answer.text
    ranked = day(api, "2027-02-09", "ranked")["spec"]
    assert (
        ok(api.post("/v1/boards", json=listed["ranked"]["specs"]["expert"] | {"seed": ranked["seed"]}))["spec"]
        == ranked
    )
    site.clock.set("2027-02-11T00:00:00Z")
    game = start(api, daily={"series": "cup"}, player="ada")
    assert (game["lives_left"], game["daily"]["number"]) == (3, 11)


def test_an_edit_changes_only_its_own_day_and_difficulty(api):
    changed = {
        (when, difficulty)
        for when in ("2027-02-07", "2027-02-08", "2027-02-09", "2027-02-10")
        for difficulty in ("beginner", "expert", "evil")
        if day(api, when, "no_guess", difficulty=difficulty)["id"] != unedited(when, "no_guess", difficulty)
    }
    assert changed == {
        *(("2027-02-08", difficulty) for difficulty in ("beginner", "expert", "evil")),
        *(("2027-02-09", difficulty) for difficulty in ("beginner", "evil")),
    }
    rows = ok(api.get("/v1/daily/archive?series=no_guess&difficulty=beginner&from=2027-02-08"))["days"]
    boards = [day(api, row["date"], "no_guess", difficulty="beginner") for row in rows]
    assert rows == [{name: board[name] for name in rows[0]} for board in boards] and rows[1]["id"] == SMALL


@pytest.mark.parametrize("case", data("golden_redeals.json"), ids=lambda case: f"{case['series']}-{case['redeal']}")
def test_a_past_redeal_stays(case, tmp_path):
    (tmp_path / "s.toml").write_text(f"[[{case['series']}.days]]\ndate = 2026-02-13\nredeal = {case['redeal']}")
    calendar = Calendar(Settings(daily_secret="golden", series_file=str(tmp_path / "s.toml")))
    assert calendar.day(date(2026, 2, 13), "expert", case["series"]).seed == case["seed"]


@on_sqlite
@pytest.mark.parametrize("recorded", data("released_dailies.json"), ids=["no settings", "own settings"])
def test_the_dailies_that_the_last_release_served_stay(owner, recorded):
    """They were asked of a server at f9af02f. The first had the public secret, and this one makes its own."""
    served = owner.start("\n".join(recorded["series"]), **{"daily_secret": ""} | recorded["settings"]).served
    for then in recorded["days"]:
        asked = served.calendar.day(date.fromisoformat(then["date"]), then["difficulty"], then["series"])
        (made,) = make_days(served.calendar, [asked], None)
        assert then.items() <= json.loads(made.body).items()


def test_a_pinned_board_is_sealed_like_any_other(api, site, hexagons):
    answers = [api.get(f"/v1/{path}") for path in ("daily?series=cup", "daily/archive?series=cup", "series")]
    sealed, game = ok(answers[0]), start(api, daily={"series": "cup"}, player="bo")
    assert (sealed["id"], sealed["first_click"], sealed["shape"]["tiling"]) == (None, {"row": 0, "col": 1}, "hex")
    assert (game["start"], game["shape"], game["commitment"]) == tuple(
        map(sealed.get, ("first_click", "shape", "commitment"))
    )
    assert hexagons.id not in "".join([*(answer.text for answer in answers), json.dumps(resign(api, game))])
    site.clock.set("2027-02-11T00:00:00Z")
    opened = day(api, "2027-02-10", "cup")
    assert opened["id"] == hexagons.id and commitment(opened["salt"], hexagons.id) == sealed["commitment"]


def test_a_pinned_classic_day_has_a_start_and_still_takes_any_click(api):
    pinned = day(api, "2027-02-10", "classic", difficulty="beginner")
    assert (pinned["id"], pinned["first_click"]) == (SMALL, {"row": 4, "col": 4})
    moved = day(api, "2027-02-10", "classic", difficulty="beginner", **pinned["mine_cells"][-1])
    assert moved["mine_cells"] == [{"row": 0, "col": 0}, *pinned["mine_cells"][:-1]]
    game = play_out(api, start(api, daily={"series": "classic", "difficulty": "beginner"}))
    assert (game["status"], game["result"]["board"]) == ("won", SMALL)


def test_a_gzipped_answer_and_its_304_have_one_tag(api):
    for encoding in ("gzip", "identity"):
        headers = {"Accept-Encoding": encoding}
        whole = api.get("/v1/daily?series=wide", headers=headers)
        again = api.get("/v1/daily?series=wide", headers=headers | {"If-None-Match": whole.headers["etag"]})
        assert (whole.headers.get("content-encoding", "identity"), again.status_code) == (encoding, 304)
        assert [again.headers[name] for name in ("etag", "expires")] == [
            whole.headers["etag"],
            whole.headers["expires"],
        ]


def mistakes():
    guess = minewright.generate("beginner", seed="guess", safety="cell")
    assert minewright.analyze(guess).no_guess is False
    unclicked = minewright.Board(9, 9, guess.layout)
    day, change = "[[no_guess.days]]\ndate = 2027-02-14\n", "[[a.changes]]\ndate = 2027-02-14\n"
    yield f'{day}board = "{guess.id}"', "'no_guess'.*2027-02-14.*needs a guess"
    yield f'{day}board = "{unclicked.id}"', "'no_guess'.*2027-02-14.*no first click"
    yield f'{day}board = "{SMALL[:-1]}"', "'no_guess'.*2027-02-14.*damaged"
    yield f'{day}board = "{SMALL}"\ndifficulty = "evil"', "'no_guess'.*2027-02-14.*fits no difficulty.*9×9 with 10"
    yield f'[a]\nspec = {{ min_bbbv = 100 }}\n[[a.days]]\ndate = 2027-02-14\nboard = "{SMALL}"', "'a'.*fits no"
    yield f'{day}board = "{SMALL}"'.replace("no_guess", "matched"), "'matched'.*2027-02-14.*use redeal"
    yield f'{day}redeal = 1\n{day}board = "{SMALL}"', "'no_guess'.*2027-02-14.*two entries"
    yield f'{day}redeal = 1\n[[no_guess.days]]\ndate = "2027-02-14"\nredeal = 2', "2027-02-14.*two entries"
    yield f'{day}redeal = 1\nboard = "{SMALL}"', "2027-02-14.*either redeal or board"
    yield day, "2027-02-14.*either redeal or board"
    yield f"{day}redeal = true", "2027-02-14.*redeal must be a whole number"
    yield f"{day}redeal = -1", "2027-02-14.*redeal must be"
    yield f"{day}redeal = 1\nlives = 2", "2027-02-14.*'lives' is not a field"
    yield "[no_guess.days]\ndate = 2027-02-14\nredeal = 1", "'no_guess'.*double brackets"
    yield "[[no_guess.days]]\nredeal = 1", "'no_guess': entry 1 of days: date is missing"
    yield "[[weekedn.days]]\ndate = 2027-02-14\nredeal = 1", "'weekedn'.*no such series"
    for spelling in ('"14/02/2027"', "14/02/2027", "2027-2-14", "14.02.2027", "20270214", '"2027-02-30"', "2027-02-30"):
        told = f"'no_guess'.*date must be a day written YYYY-MM-DD, not '{spelling.strip(chr(34))}'"
        yield f"[[no_guess.days]]\ndate = {spelling}\nredeal = 1", told
    yield "[a]\nstart = 2027-02-14T10:00:00", "'a': start must be a day"
    yield "[a]\nstart =\xa02027-02-14", r"'a', the line is 'start =\\xa02027"
    yield f"{day}redeal = 1\ndate = 2027-02-15\n", "'no_guess', the line is 'date = 2027-02-15'"
    yield "[a]\nstart = 2019-12-31", "'a': start must be 2020-01-01 or later"
    yield f"[a]\nstart = 2027-03-01\n{change}lives = 2", "'a'.*2027-02-14 is before the series' first day"
    yield f"[a]\nlives = 1\n{change}lives = 2\n{change}lives = 3", "'a'.*2027-02-14.*two entries"
    yield f"[a]\nlives = 1\n{change}sealed = true", "'a'.*2027-02-14.*'sealed' is not a field"
    yield f"[a]\nlives = 1\n{change}spec = {{ min_bbbv = 9999 }}", "'a'.*2027-02-14.*min_bbbv"
    yield f"{change}lives = 2".replace("[a.", "[ranked."), "'ranked'.*built-in"


def test_a_mistake_in_the_file_names_the_series_the_date_and_the_cause(tmp_path):
    for text, told in mistakes():
        (tmp_path / "series.toml").write_text(text)
        with pytest.raises(InvalidRequest, match=f"MINEWRIGHT_SERIES_FILE.*{told}"):
            Calendar(Settings(series_file=str(tmp_path / "series.toml")))


@pytest.fixture
def command(site, owner):
    """Runs `minewright daily` in this process, with the site's settings."""

    def run(*arguments, series=site.series):
        settings = owner.settings(series)
        names = ("daily_secret", "state_dir", "series_file", "redis_url")
        environment = {f"MINEWRIGHT_{name.upper()}": getattr(settings, name) for name in names}
        return CliRunner().invoke(daily, list(map(str, arguments)), env=environment, catch_exceptions=False).stdout

    return run


@on_sqlite
def test_only_a_preview_shows_coming_and_sealed_days(command, hexagons):
    run = ("2027-02-09", "--series", "cup", "--to")
    assert command(*run, "2027-02-10", "--table").split()[-3:] == ["2027-02-10", "10", "sealed"]
    assert command(*run, "2027-02-10").splitlines()[-1].startswith("Sealed until")
    assert hexagons.id not in command(*run, "2027-02-10", "--format", "json")
    with pytest.raises(InvalidRequest, match=r"2027-02-11 is not out yet.*--preview"):
        command(*run, "2027-02-11")
    days = list(map(json.loads, command(*run, "2027-02-11", "--preview", "--format", "json").splitlines()))
    assert [each["number"] for each in days] == [9, 10, 11] and days[1]["id"] == hexagons.id
    rows = [line.split() for line in command(*run, "2027-02-11", "--preview", "--table").splitlines() if "2027" in line]
    names = ("bbbv", "openings", "rating", "logic", "first_click_opens")
    assert [row[2:7] for row in rows] == [[str(each["analysis"][name]) for name in names] for each in days]


@on_sqlite
def test_a_day_with_no_board_fails_and_is_named(command):
    impossible = "spec = { width = 4, height = 4, mines = 2, min_rating = 900 }"
    series = f"[a]\nspec = {{ difficulty = 'beginner' }}\n[[a.changes]]\ndate = 2027-02-12\n{impossible}"
    with pytest.raises(InvalidRequest, match="a has no board for 2027-02-12"):
        command("--series", "a", "--preview", "--to", "2027-02-20", series=series)
    for wrong in (["--to", "2027-02-09"], ["--to", "9999-12-31"], ["9999-12-31"], ["--to", "soon"]):
        with pytest.raises(InvalidRequest):
            command("--preview", *wrong)


@on_sqlite
def test_files_are_the_apis_bodies_and_keep_their_boards(command, owner, api, site):
    out = owner.folder / "site"
    run = ("2027-02-01", "--series", "cup", "--out", out, "--to")
    command(*run, "2027-02-10")
    command("--series", "wide", "--out", out)
    files = sorted(file for file in out.rglob("*") if file.is_file())
    assert len(files) == 11 and files[-1] == out / "wide/custom/2027-02-10.json"
    for file in files:
        answer = api.get(f"/v1/daily/{file.stem}?series={file.parts[-3]}")
        assert file.read_bytes() == answer.content and file.parts[-2] == (ok(answer)["difficulty"] or "custom")
    owner.set_clock("2027-02-11T00:00:00Z")
    command(*run, "2027-02-11")
    assert [json.loads((out / f"cup/beginner/2027-02-{n}.json").read_text())["id"] is None for n in (10, 11)] == [
        False,
        True,
    ]
    with pytest.raises(InvalidRequest, match=r"2027-02-02\.json holds another board"):
        command(*run, "2027-02-11", series=site.series.replace("2027-02-02, redeal = 1", "2027-02-02, redeal = 2"))


def test_the_command_keeps_to_the_record(command, owner, caplog):
    owner.start().serve("ranked")
    owner.monkeypatch.setenv("MINEWRIGHT_DAILY_TIMEZONE", "Pacific/Auckland")  # where the day is over
    with pytest.raises(InvalidRequest, match="MINEWRIGHT_DAILY_TIMEZONE"):
        command("2027-02-10", "--series", "ranked")
    assert "*" in command("2027-02-10", "--series", "ranked", "--preview") and "would not start" in caplog.text


def test_the_owners_week_in_the_manual(tmp_path):
    """Each block of TOML is added to the file, each command is run, and a block of text is the last one's output."""
    week = (ROOT / "docs/dailies.md").read_text().partition("## Your own series")[2].partition("\n## ")[0]
    environment = clean_environment(daily_secret=SECRET, state_dir=tmp_path / "state")
    environment |= Clock(tmp_path, "2027-01-04T12:00:00Z").environment
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    exports = output = ""
    for language, code in re.findall(r"```(\w+)\n(.*?)```", week, re.DOTALL):
        if language == "toml":
            with (tmp_path / "series.toml").open("a") as file:
                file.write(code)
        elif language == "text":
            assert code.split() == output.replace("─", "").split()
        elif code.startswith("export"):
            exports += code
        else:
            script = f"date() {{ echo 2027-01-04; }}\n{exports}{code}"  # the shell's clock is not shifted
            output = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, env=environment, text=True)
    written = sorted((tmp_path / "site/weekend/evil").iterdir())
    assert [json.loads(file.read_text())["number"] for file in written] == [1, 2, 3]
    calendar = Calendar(Settings(series_file=str(tmp_path / "series.toml")))
    assert calendar.preview(date(2027, 2, 13), None, "weekend").edit == 1
    assert calendar.preview(date(2027, 2, 14), "beginner", "no_guess").pinned
    assert calendar.spec(calendar.preview(date(2027, 3, 1), None, "weekend")).min_rating == 60
