import zoneinfo
from datetime import date, datetime, timedelta
from email.utils import parsedate_to_datetime
from importlib.resources import files
from zoneinfo import ZoneInfo

import pytest

from minewright.daily import Calendar
from minewright.settings import Settings
from tests.plain import solver
from tests.servers.proxy import nginx
from tests.support import SECRET, click_of, client_for, problem, source


@pytest.mark.parametrize("query", ["", "?mode=no_guess", "?difficulty=Beginner&row=0&col=8"])
def test_servers_with_one_secret_agree(embedded, queued, query):
    here, there = (api.get(f"/v1/daily/2024-02-29{query}") for api in (embedded, queued))
    assert (here.content, here.headers["etag"]) == (there.content, there.headers["etag"])
    assert (here.json()["starts_at"], here.json()["ends_at"]) == ("2024-02-29T00:00:00Z", "2024-03-01T00:00:00Z")


def test_a_new_replica_reads_redis(queued, shared_stack, stack):
    path = "/v1/daily/2023-05-05?mode=no_guess"
    board = queued.get(path).content
    with client_for(stack.start_api(redis_url=shared_stack.redis_url, daily_secret=SECRET)) as replica:
        response = replica.get(path)
    assert (source(response), response.content) == ("cache", board)


def test_classic_is_one_layout_with_the_cell_rule(embedded):
    dealt = embedded.get("/v1/daily/2025-01-01").json()
    assert (dealt["first_click"], dealt["spec"], dealt["analysis"]["logic"], dealt["mode"]) == (
        None,
        None,
        None,
        "classic",
    )
    free = next({"row": 0, "col": col} for col, cell in enumerate(dealt["grid"][0]) if cell != "*")
    assert embedded.get("/v1/daily/2025-01-01", params=free).json()["grid"] == dealt["grid"]
    moved = embedded.get("/v1/daily/2025-01-01", params=dealt["mine_cells"][-1]).json()
    assert sorted(map(str, moved["mine_cells"])) == sorted(map(str, [free, *dealt["mine_cells"][:-1]]))
    assert embedded.post("/v1/boards", json=moved["spec"]).json()["id"] == moved["id"]
    assert embedded.post("/v1/analysis", json={"board": moved}).json()["id"] == moved["id"]


def test_no_guess_starts_at_the_centre(embedded):
    board = embedded.get("/v1/daily?mode=no_guess&row=8&col=15").json()
    assert click_of(board) == (8, 15) and solver.clears(board["grid"], (8, 15), "subset")
    problem(embedded.get("/v1/daily?mode=no_guess&row=0&col=0"), 422, "invalid_request", "row")


def test_the_undated_route_is_never_cached_past_the_day(embedded):
    response = embedded.get("/v1/daily")
    ends_at = datetime.fromisoformat(response.json()["ends_at"])
    assert parsedate_to_datetime(response.headers["expires"]) == ends_at - timedelta(seconds=1)
    assert response.headers["cache-control"] == "public, must-revalidate"
    again = embedded.get(f"/v1/daily/{response.json()['date']}", headers={"If-None-Match": response.headers["etag"]})
    assert (again.status_code, again.content) == (304, b"")


def test_nginxs_cache_tells_no_one_to_keep_a_day_past_its_end(embedded):
    with nginx(str(embedded.base_url), caches=True) as proxy, proxy.client() as visitor:
        first, late = (visitor.get("/mines/v1/daily") for _ in range(2))
    ends_at = datetime.fromisoformat(late.json()["ends_at"])
    if parsedate_to_datetime(first.headers["expires"]) > parsedate_to_datetime(late.headers["date"]):
        assert late.headers["x-request-id"] == first.headers["x-request-id"]  # so it came from the cache
    assert "max-age" not in late.headers["cache-control"]
    assert parsedate_to_datetime(late.headers["expires"]) < ends_at


def test_days_that_do_not_exist(embedded):
    problem(embedded.get(f"/v1/daily/{date.today() + timedelta(days=3)}"), 404, "not_yet_published", "date")
    problem(embedded.get("/v1/daily/9999-12-31"), 404, "not_yet_published", "date")
    problem(embedded.get("/v1/daily/2019-12-31"), 404, "not_found", "date")
    for written in ("2023-02-29", "1/2/2026", "1%2F2%2F2026"):
        assert "YYYY-MM-DD" in problem(embedded.get(f"/v1/daily/{written}"), 422, "invalid_request", "date")
    problem(embedded.get("/v1/daily?row=1"), 422, "invalid_request", "col")
    problem(embedded.get("/v1/daily?row=16&col=0"), 422, "invalid_request", "row")
    problem(embedded.get("/v1/daily/archive?to=9999-01-01"), 404, "not_yet_published", "to")
    assert "366" in problem(
        embedded.get("/v1/daily/archive?from=2024-01-01&to=2025-01-01"), 422, "invalid_request", "from"
    )


@pytest.mark.parametrize("mode", ["classic", "no_guess"])
def test_the_archive(api, mode):
    assert len(api.get("/v1/daily/archive", params={"mode": mode}).json()["days"]) == 30
    days = api.get("/v1/daily/archive", params={"from": "2024-01-01", "to": "2024-12-31", "mode": mode}).json()["days"]
    assert len({day["id"] for day in days}) == 366
    last = api.get("/v1/daily/2024-12-31", params={"mode": mode}).json()
    assert days[-1] == {name: last[name] for name in ("date", "series", "number", "id", "analysis")}


def test_days_turn_over_in_the_time_zone():
    def calendar(zone):
        return Calendar(Settings(daily_timezone=zone))

    assert calendar("Pacific/Kiritimati").today() > calendar("Pacific/Pago_Pago").today()
    spring = calendar("Europe/Paris").day(date(2024, 3, 31), "expert", "classic")
    assert spring.ends_at.timestamp() - spring.starts_at.timestamp() == 23 * 3600
    no_midnight = calendar("America/Havana").day(date(2024, 3, 10), "expert", "classic")
    assert no_midnight.starts_at == datetime(2024, 3, 10, 1, tzinfo=ZoneInfo("America/Havana"))


def test_time_zones_do_not_come_from_the_system(tmp_path):
    (tmp_path / "Asia").mkdir()
    (tmp_path / "Asia/Yakutsk").write_bytes(files("tzdata").joinpath("zoneinfo/UTC").read_bytes())
    zoneinfo.reset_tzpath([tmp_path])
    try:
        assert ZoneInfo.no_cache("Asia/Yakutsk").utcoffset(datetime(2024, 1, 1)) == timedelta(0)
        day = Calendar(Settings(daily_timezone="Asia/Yakutsk")).day(date(2024, 1, 1), None, "ranked")
    finally:
        zoneinfo.reset_tzpath()
    assert day.ends_at.isoformat() == "2024-01-02T00:00:00+09:00"
