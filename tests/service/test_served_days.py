"""A day that was served keeps its board, with either store."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from minewright.daily import served_store
from minewright.errors import ServiceError
from tests.servers.clock import Clock
from tests.servers.stack import MINEWRIGHT, Stack, clean_environment, free_port, wait_until
from tests.service.calendars import NOON, OTHER_SECRET, own_redis, owner  # noqa: F401
from tests.service.playing import ok
from tests.support import KEY, SECRET, client_for, data, problem, run_cli

# ruff: noqa: F811 (fixtures are imported)

CUP = '[cup]\nspec = { difficulty = "beginner", no_guess = true }\nsealed = true\nstart = 2027-01-01\n'
PINNED = "AQkJBAQAgBBAACEGAAAaAMmNM3c"


def entry(table, when, text):
    return f"[[{table}]]\ndate = {when}\n{text}\n"


def edits(when):
    """Each way to change the series from a date, by the setting that a refusal names."""
    return [
        ("MINEWRIGHT_DAILY_ROTATION", CUP, {"daily_rotation": f"{when}={OTHER_SECRET}"}),
        ("spec", CUP + entry("cup.changes", when, 'spec = { difficulty = "beginner" }'), {}),
        ("lives", CUP + entry("cup.changes", when, "lives = 2"), {}),
        ("days", CUP + entry("cup.days", when, "redeal = 1"), {}),
        ("days", CUP + entry("cup.days", when, f'board = "{PINNED}"'), {}),
    ]


def refused(replica, *day, **options):
    with pytest.raises(ServiceError) as refusal:
        replica.serve(*day, **options)
    return refusal.value.code == "unavailable"


def test_settings_that_would_change_a_served_day_stop_the_start(owner):
    owner.start(CUP).serve("cup")
    for setting, series, given in [
        *edits("2027-02-10"),
        ("MINEWRIGHT_DAILY_SECRET", CUP, {"daily_secret": OTHER_SECRET}),
        ("MINEWRIGHT_DAILY_TIMEZONE", CUP, {"daily_timezone": "Pacific/Auckland"}),
        ("timezone", CUP + 'timezone = "America/Lima"', {}),
        ("spec", CUP.replace("true }", "true, min_bbbv = 9 }"), {}),
        ("sealed", CUP.replace("sealed = true", ""), {}),
        ("per_player", CUP + "per_player = true", {}),
        ("start", CUP.replace("2027-01-01", "2027-02-11"), {}),
    ]:
        told = owner.refusal(series, **given)
        assert setting in told.partition(" would change the series cup on 2027-02-10")[0] != told
        assert re.search("2027-02-1[12]", told) and "--rewrite-dailies" in told
        assert SECRET not in told and OTHER_SECRET not in told
    assert "cup on 2027-01-05" in owner.refusal(CUP + entry("cup.days", "2027-01-05", "redeal = 1"))
    owner.start(CUP)


def test_what_changes_no_served_day_is_accepted(owner):
    owner.start(CUP, daily_secret=OTHER_SECRET)  # which serves nothing
    seed = owner.start(CUP).serve("cup").seed
    respelled = CUP.replace('"beginner", no_guess = true', '"Beginner", logic = "subset"') + "lives = 1"
    for _, series, given in [
        *edits("2027-02-11"),
        ("", respelled, {}),
        ("", CUP, {"daily_timezone": "Etc/UTC"}),
        ("", CUP + entry("ranked.days", "2027-02-10", "redeal = 1") + "[new]", {}),
    ]:
        assert owner.start(series, **given).serve("cup").seed == seed
    owner.start().serve("classic")  # the series may be retired, but not come back as another
    assert "spec" in owner.refusal(CUP.replace("beginner", "expert"))


def test_a_time_zone_may_change_while_no_sealed_day_runs(owner):
    first = owner.start()
    seeds = [first.serve(name).seed for name in ("classic", "ranked")]
    owner.set_clock("2027-02-11T04:59:00Z")  # its board is public, so it cannot be sealed again
    assert "MINEWRIGHT_DAILY_TIMEZONE" in owner.refusal(daily_timezone="America/Lima")
    owner.set_clock("2027-02-11T05:00:00Z")
    moved = owner.start(daily_timezone="America/Lima")
    assert [moved.serve(name, "2027-02-10").seed for name in ("classic", "ranked")] == seeds


def test_the_line_that_a_refusal_offers_is_accepted(owner):
    seed = owner.start().serve("ranked").seed
    rotation = owner.refusal(daily_secret=OTHER_SECRET).rpartition("MINEWRIGHT_DAILY_ROTATION=")[2]
    assert owner.start(daily_rotation=rotation).serve("ranked").seed == seed


def test_a_rewrite_takes_the_new_settings_as_right(owner):
    owner.start(CUP).serve("cup")
    owner.start(CUP, rewrite=True, daily_secret=OTHER_SECRET)
    assert "MINEWRIGHT_DAILY_SECRET" in owner.refusal(CUP)
    postponed = CUP.replace("2027-01-01", "2027-03-01")
    owner.start(postponed, rewrite=True)
    owner.start(postponed.replace("beginner", "expert").replace("03-01", "04-01"))


def test_of_two_replicas_that_differ_only_the_first_to_be_asked_serves(owner):
    one, other = owner.start(), owner.start(daily_secret=OTHER_SECRET)
    one.serve("classic")
    assert refused(other, "classic") and refused(other, "classic", "2024-01-01") and refused(other, "ranked")
    owner.set_clock("2027-02-11T00:00:01Z")
    assert refused(other, "classic")
    one.serve("classic"), one.serve("ranked")


def test_replicas_that_are_asked_at_once_never_both_serve(owner):
    def serves(replica):
        try:
            return bool(replica.serve("ranked"))
        except ServiceError:
            return False

    for _ in range(5):
        replicas = [owner.start(daily_secret=f"{SECRET} {number}") for number in range(4)]
        with ThreadPoolExecutor(4) as threads:
            assert sum(threads.map(serves, replicas)) == 1
        owner.lose_store()


@pytest.mark.parametrize("east_first", [True, False])
def test_a_board_is_never_both_public_and_open_to_games(owner, east_first):
    west, east = owner.start(), owner.start(daily_timezone="Pacific/Auckland")
    if east_first:
        assert not east.serve("ranked", "2027-02-10").sealed
        assert refused(west, "ranked", for_a_game=True)
    else:
        assert west.serve("ranked", for_a_game=True).sealed
        assert refused(east, "ranked", "2027-02-10") and refused(east, "ranked", for_a_game=True)


def test_a_replica_that_missed_an_edit_serves_only_the_days_before(owner):
    old = owner.start(CUP)
    old.serve("cup")
    new = owner.start(CUP + entry("cup.days", "2027-02-11", "redeal = 1"))
    owner.set_clock("2027-02-11T00:00:01Z")
    new.serve("cup")
    assert refused(old, "cup")
    assert old.serve("cup", "2027-02-10").seed == new.serve("cup", "2027-02-10").seed and old.serve("classic")


def test_a_store_that_goes_back_to_an_older_copy_is_told_again(owner):
    first = owner.start(CUP)
    first.serve("cup", "2027-02-09")
    older = owner.store.read().values
    first.serve("cup")
    second = owner.start(CUP)
    second.serve("cup")  # which it found recorded
    owner.store.write(owner.store.read().values, older)
    second.serve("classic")
    assert "cup on 2027-02-10" in owner.refusal(CUP + entry("cup.days", "2027-02-10", "redeal = 1"))


def test_the_first_start_on_an_earlier_releases_store_takes_its_settings_as_right(owner):
    owner.leave_traces_of_an_earlier_release()
    owner.start(CUP)
    assert "on 2027-02-10" in owner.refusal(CUP, daily_secret=OTHER_SECRET)
    assert "cup on 2027-02-10" in owner.refusal(CUP + "lives = 2")


def test_a_store_that_only_this_release_used_has_served_nothing(owner):
    owner.start()
    owner.leave_traces_of_an_earlier_release()
    owner.start(daily_secret=OTHER_SECRET).serve("ranked")


def test_a_damaged_record_is_refused_until_it_is_rewritten(owner):
    owner.store.write({}, {"classic": b"{"})
    with pytest.raises(ServiceError, match=r"classic is damaged.*--rewrite-dailies"):
        owner.start()
    owner.start(rewrite=True)
    owner.start().serve("classic")


def test_with_no_store_only_what_a_seal_depends_on_is_refused(owner):
    owner.set_clock("2027-02-10T11:00:00Z")
    owner.redis_url = f"redis://127.0.0.1:{free_port()}"
    replica = owner.start()
    assert replica.serve("classic") and replica.serve("ranked").sealed and replica.serve("ranked", "2027-02-08")
    assert refused(replica, "ranked", for_a_game=True)
    assert refused(replica, "ranked", "2027-02-09")  # it is still that day in some zones
    with pytest.raises(ServiceError, match="Redis"):
        owner.start(rewrite=True)


def test_the_record_of_version_1_stays(owner):
    pinned = data("served_days.json")
    values = {name: json.dumps(value, separators=(",", ":")).encode() for name, value in pinned["values"].items()}
    settings = pinned["settings"] | {"series": "\n".join(pinned["series"])}
    replica = owner.start(**settings)
    replica.serve("cup"), replica.serve("classic", "2027-01-31")
    assert owner.store.read().values == values
    owner.lose_store()
    owner.store.write({}, values)
    assert owner.start(**settings).served.is_recorded(replica.day("cup"))
    assert "on 2027-02-10" in owner.refusal(**settings | {"daily_rotation": ""})
    stored = b"".join(values.values()).decode()
    day = replica.served.calendar.preview(date(2027, 2, 10), None, "cup")
    assert [each for each in (SECRET, OTHER_SECRET, PINNED, day.seed, day.salt) if each in stored] == []


@pytest.mark.parametrize("with_redis", [False, True])
def test_real_servers_keep_to_the_record(tmp_path, with_redis):
    clock, ranked = Clock(tmp_path, NOON), {"daily": {"series": "ranked", "difficulty": "beginner"}, "player": "ada"}
    settings = {"api_keys": KEY, "state_dir": tmp_path / "state"}
    with Stack(environment=clock.environment) as stack:
        redis = with_redis and stack.start_redis()
        servers = [stack.start_api(with_redis, daily_secret=each, **settings) for each in (SECRET, OTHER_SECRET)]
        with client_for(servers[0], KEY) as right, client_for(servers[1], KEY) as wrong:
            game = ok(right.post("/v1/games", json=ranked))
            for answer in (
                wrong.post("/v1/games", json=ranked),
                wrong.post("/v1/games", json={"daily": {"series": "classic"}}),
                *map(wrong.get, ["/v1/daily?series=ranked", "/v1/daily/2026-01-01", "/v1/daily/archive"]),
            ):
                assert "other settings" in problem(answer, 503, "unavailable")
            assert servers[1].log.count("MINEWRIGHT_DAILY_SECRET would change the series ranked on 2027-02-10") == 1
            assert ok(right.post("/v1/games", json=ranked))["id"] == game["id"]

            if redis:
                redis.stop()
                clock.set("2027-02-11T00:00:01Z")
                assert ok(right.get("/v1/daily"))["date"] == "2027-02-11"
                problem(wrong.get("/v1/daily"), 503, "unavailable")
                stack.start_redis("--appendonly", "no")  # which comes back empty
                wait_until(
                    lambda: {b"ranked", b"classic"} <= set(stack.redis.hkeys(served_store.KEY)), what="the record"
                )
                problem(wrong.get("/v1/daily"), 503, "unavailable")

            settings |= {"redis_url": stack.redis_url * with_redis, "daily_secret": OTHER_SECRET}
            run = run_cli("serve", "--port", 0, **settings)
            assert run.returncode == 1 and run.stderr.count(b"\n") == 1 and b"has been served" in run.stderr
            stack.start([*MINEWRIGHT, "serve", "--port", "0", "--rewrite-dailies"], clean_environment(**settings))
            wait_until(lambda: wrong.get("/v1/daily?series=ranked").is_success, what="one replica to follow")
            wait_until(lambda: right.get("/v1/daily?series=ranked").status_code == 503, what="the other to stop")
