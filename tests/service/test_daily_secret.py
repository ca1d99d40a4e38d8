"""The daily secret: made if there is none, and refused if it could be guessed."""

import json
import re
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from minewright.daily import Calendar
from minewright.daily.opening import open_to_read
from minewright.daily.secrets import PUBLIC_SECRET
from minewright.settings import Settings
from tests.service.calendars import OTHER_SECRET, on_sqlite, own_redis, owner  # noqa: F401
from tests.service.playing import ok
from tests.support import SECRET, client_for, run_cli

# ruff: noqa: F811 (fixtures are imported)

ZONES = '[east]\ntimezone = "Pacific/Auckland"\n[west]\ntimezone = "Pacific/Honolulu"\n[local]\ntimezone = "player"'
VERSION_1 = '{"version":1,"secret":"%s","made_at":"2027-02-10T12:00:00Z","counts_from":"%s"}\n'


def first_private_days(replica):
    secrets = replica.served.calendar.secrets
    return {name: str(max(secrets[name])) for name in ("ranked", "east", "west", "local")}


def test_a_made_secret_counts_from_today_in_every_zone_and_is_kept(owner):
    replica, file = owner.start(ZONES, daily_secret=""), owner.folder / "state/daily-secret"
    assert first_private_days(replica) == dict.fromkeys(["ranked", "west", "local"], "2027-02-10") | {
        "east": "2027-02-11"
    }
    secret = replica.serve("ranked").secret.text
    assert re.fullmatch("[0-9a-f]{32}", secret) and replica.serve("ranked", "2027-02-09").secret.text == PUBLIC_SECRET
    assert file.read_text() == VERSION_1 % (secret, "that day") and stat.S_IMODE(file.stat().st_mode) == 0o600
    owner.set_clock("2027-03-01T00:00:00Z")
    assert owner.start(ZONES, daily_secret="").serve("ranked", "2027-02-10").secret.text == secret


def test_after_an_earlier_release_today_keeps_its_board(owner):
    owner.leave_traces_of_an_earlier_release()
    replica = owner.start(ZONES, daily_secret="")
    assert first_private_days(replica) == {
        **dict.fromkeys(["ranked", "west"], "2027-02-11"),
        **dict.fromkeys(["east", "local"], "2027-02-12"),
    }
    released = Calendar(Settings(daily_secret="minewright-development")).day(None, None, "ranked")
    assert replica.serve("ranked").seed == released.seed == owner.start(ZONES, daily_secret="").serve("ranked").seed


@on_sqlite
@pytest.mark.parametrize(("counts_from", "first"), [("that day", "2027-02-10"), ("the next day", "2027-02-11")])
def test_a_file_of_version_1_stays(owner, counts_from, first):
    (file := owner.folder / "secret").write_text(VERSION_1 % (SECRET, counts_from))
    secrets = owner.start(daily_secret="", daily_secret_file=str(file)).served.calendar.secrets["classic"]
    assert {str(when): each.text for when, each in secrets.items()} == {"0001-01-01": PUBLIC_SECRET, first: SECRET}


@on_sqlite
def test_a_rotation_that_has_begun_comes_before_a_made_secret(owner):
    assert owner.start(daily_secret="", daily_rotation=f"2027-01-01={SECRET}").day("classic").secret.text == SECRET


def test_replicas_that_start_at_once_get_one_secret(owner):
    settings = owner.settings(daily_secret="")
    with ThreadPoolExecutor(8) as threads:
        opened = list(threads.map(open_to_read, [settings] * 8))
    assert len({served.calendar.day(None, None, "ranked").seed for served in opened}) == 1
    assert [file.name for file in (owner.folder / "state").iterdir()] == ["daily-secret"]


def test_a_lost_file_is_not_replaced_in_silence(owner):
    owner.start(daily_secret="").serve("classic")
    (file := owner.folder / "state/daily-secret").unlink()
    assert f"There is no file {file}" in owner.refusal(daily_secret="") and not file.exists()
    owner.start(daily_secret="", rewrite=True).serve("classic")


@on_sqlite
@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", ""), ("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_a_file_of_ones_own_is_as_the_variable(owner, encoding, end):
    (file := owner.folder / "secret").write_bytes((SECRET + end).encode(encoding))
    seed = owner.start().serve("ranked", "2024-01-01").seed
    assert (
        owner.start(daily_secret="", daily_secret_file=str(file), host="::").serve("ranked", "2024-01-01").seed == seed
    )


@on_sqlite
def test_a_secret_of_ones_own_may_begin_with_a_brace(owner):
    (file := owner.folder / "secret").write_text("{" + SECRET)
    assert owner.start(daily_secret="", daily_secret_file=str(file)).day("ranked").secret.text == "{" + SECRET


@on_sqlite
def test_a_file_that_cannot_be_used_says_what_to_do(owner):
    file = owner.folder / "secret"
    for text, told in {
        "\n": "one line",
        f"{SECRET}\nhush": "one line",
        VERSION_1[:30]: "damaged",
        VERSION_1.replace(":1,", ":2,") % (SECRET, "that day"): "later release",
        "hush": "fewer than 16",
    }.items():
        file.write_text(text)
        refusal = owner.refusal(daily_secret="", daily_secret_file=str(file))
        assert "MINEWRIGHT_DAILY_SECRET_FILE" in refusal and told in refusal and "hush" not in refusal
    file.write_text(f"{SECRET} in a café", "cp1252")
    assert "not UTF-8" in owner.refusal(daily_secret="", daily_secret_file=str(file))
    assert "cannot be read" in owner.refusal(daily_secret="", daily_secret_file=str(owner.folder))
    assert "cannot be made" in owner.refusal(daily_secret="", daily_secret_file=str(file / "secret"))


@on_sqlite
def test_beyond_loopback_a_secret_is_asked_for_and_offered(owner):
    offered = owner.refusal(daily_secret="", host="::").rpartition("MINEWRIGHT_DAILY_SECRET=")[2]
    owner.start(daily_secret=offered, host="::")
    owner.start(daily_secret="")
    assert f"FILE={owner.folder}/state/daily-secret " in owner.refusal(daily_secret="", host="::")


@on_sqlite
@pytest.mark.parametrize("weak", [PUBLIC_SECRET, "hush-0123456789"])
@pytest.mark.parametrize(("series", "coming"), [("", "2027-02-11"), (ZONES, "2027-02-12")])
def test_a_weak_secret_makes_only_days_that_have_begun(owner, weak, series, coming):
    told = owner.refusal(series, daily_secret=weak)
    rotation = told.rpartition("MINEWRIGHT_DAILY_ROTATION=")[2]
    assert rotation.startswith(coming) and "hush" not in told
    assert owner.start(series, daily_secret=weak, daily_rotation=rotation).day("ranked").secret.text == weak

    late = f"2027-02-13={OTHER_SECRET}"
    told = owner.refusal(series, daily_secret=weak, daily_rotation=late)
    assert OTHER_SECRET not in told
    owner.start(series, daily_secret=weak, daily_rotation=f"{late},{told.split()[-1]}")

    told = owner.refusal(series, daily_rotation=f"2028-01-01={weak}")
    owner.start(series, daily_rotation=told.split()[-1])


def test_a_server_with_no_setting_seals_its_days_and_the_command_agrees(stack, tmp_path):
    today = run_cli("daily", "--format", "json", state_dir=tmp_path)  # before any server has run
    assert b"Made a secret" in today.stderr
    with client_for(stack.start_api(with_redis=False, state_dir=tmp_path, processes=2)) as api:
        day = json.loads(today.stdout)
        assert ok(api.get(f"/v1/daily/{day['date']}")) == day
        ok(api.get("/v1/daily?series=ranked", headers={"X-Forwarded-For": "203.0.113.7"}))
    public = run_cli("daily", day["date"], "--format", "json", daily_secret=PUBLIC_SECRET, state_dir=tmp_path / "other")
    assert json.loads(public.stdout)["id"] != day["id"]
    other = run_cli("daily", day["date"], daily_secret=PUBLIC_SECRET, state_dir=tmp_path)
    assert (other.returncode, other.stdout) == (1, b"") and b"has been served" in other.stderr
