"""Every route, with the costliest requests that we know. No route may do much work outside a client's turn.

It measures processor time, which a busy machine hardly changes.
"""

import json
import time

import psutil
import pytest

from tests import costly
from tests.costly import LARGEST, board
from tests.servers.stack import Stack, wait_until
from tests.service.jobs import HOPELESS
from tests.support import KEY, client_for, metric

MAX_UNCHARGED_SECONDS = 1  # upkeep and /metrics alone take a quarter of that on a slow processor
MAX_TURN_SECONDS = "2.5"  # one of the metric's buckets
EXTRAS = ["starts", "min_clicks"]
DENSE = LARGEST | {"mines": 32_000}
LARGEST_RACE = LARGEST | {"mines": 8000, "seats": 100}
MASKED = {"mines": 8000, "shape": {"tiling": "triangle", "mask": ["-" + "#" * 254] * 255}}
# The most cells, each with the most neighbours.
TANGLE = {"neighbours": [[(cell + step) % 4096 for step in range(-13, 14) if step] for cell in range(4096)]}
TANGLED = {"width": 64, "height": 64, "shape": TANGLE}


def game(api, moves=(), **fields):
    """The path of a new game."""
    path = "/v1/games/" + api.post("/v1/games", json=fields).json()["id"]
    assert not moves or api.post(f"{path}/moves", json={"after": 0, "moves": moves}).status_code == 200
    return path


def long_game(api, resigned=False):
    moves = costly.reveals([(127, 127)]) + costly.longest_game()["moves"][:-100]
    path = game(api, moves, board=board().id)
    assert not resigned or api.post(f"{path}/resign").status_code == 200
    return path


def race(api, taken=100):
    path = "/v1/races/" + api.post("/v1/races", json=LARGEST_RACE).json()["id"]
    for seat in range(taken):
        assert api.post(f"{path}/players", json={"name": str(seat)}).status_code == 200
    return path


def seat(api):
    return "/v1/games/" + api.post(race(api, 99) + "/players", json={"name": "last"}).json()["id"]


def finished_job(api):
    batch = api.post("/v1/batches", json=LARGEST | {"mines": 60_000, "count": 15}, headers={"Prefer": "wait=0"})
    wait_until(lambda: not metric(api, "minewright_thread_queue_depth"), 120)
    return batch.headers["location"]


# A request is a path, a body, or both. Give a function of the client to build them late. A route with nothing to choose
# needs no request of its own.
CASES = {
    "GET /healthz": [],
    "GET /readyz": [],
    "GET /metrics": [],
    "GET /v1/presets": [],
    "GET /v1/series": [],
    "GET /v1/patterns": [],
    "GET /v1/patterns/{name}": ["/v1/patterns/1-2-2-1?seed=1"],
    "POST /v1/boards": [
        HOPELESS,
        DENSE | {"include": EXTRAS},
        LARGEST | {"mines": 14_000, "min_rating": 500},
        MASKED,
        TANGLED | {"mines": 400, "no_guess": True},
    ],
    "POST /v1/batches": [LARGEST | {"mines": 60_000, "count": 15}, HOPELESS | {"count": 100}],
    "POST /v1/simulations": [LARGEST | {"mines": 13_000, "boards": 100, "play": True}],
    "GET /v1/boards/{id}": [lambda _: f"/v1/boards/{board().id}?format=svg", lambda _: f"/v1/boards/{board().id}"],
    "POST /v1/analysis": [lambda _: {"board": board().grid, "first_click": board().first_click, "include": EXTRAS}],
    "POST /v1/boards/import": [lambda _: "\n".join(map(", ".join, board().grid)).encode()],
    "POST /v1/replays/import": [b"\n" * 4_000_000],
    "POST /v1/hints": [lambda _: {"view": costly.scattered_view(), "mines": 13_000, "best_move": True}],
    "POST /v1/replays": [lambda _: costly.longest_game()],
    "POST /v1/reviews": [lambda _: costly.longest_game(), lambda _: costly.scattered_game(40, 320)],
    "POST /v1/shapes": [LARGEST | {"shape": {"tiling": "triangle"}}, TANGLED],
    "POST /v1/pictures": [lambda _: {"view": costly.scattered_view(), "shape": {"tiling": "triangle"}}],
    "POST /v1/puzzles": [TANGLED | {"logic": "exact"}, {"width": 64, "height": 64, "min_rating": 300}],
    "POST /v1/puzzles/analysis": [lambda _: {"clues": costly.scattered_view(64, 1200), "mines": 1200}],
    "GET /v1/daily": ["/v1/daily?series=slow"],
    "GET /v1/daily/{date}": ["/v1/daily/2024-01-01?series=slow"],
    "GET /v1/daily/archive": [costly.SLOW_ARCHIVE, "/v1/daily/archive?difficulty=evil&from=2024-01-01&to=2024-01-31"],
    "GET /v1/jobs/{id}": [finished_job],
    "DELETE /v1/jobs/{id}": [finished_job],
    "POST /v1/games": [LARGEST | {"mines": 13_000, "no_guess": True, "first_click": {"row": 0, "col": 0}}, MASKED],
    "GET /v1/games/{id}": [lambda api: long_game(api, resigned=True)],
    "DELETE /v1/games/{id}": [long_game],
    "POST /v1/games/{id}/resign": [lambda api: long_game(api) + "/resign"],
    "POST /v1/games/{id}/ready": [lambda api: seat(api) + "/ready"],
    "POST /v1/games/{id}/next": [lambda api: long_game(api, resigned=True) + "/next"],
    "GET /v1/games/{id}/review": [lambda api: long_game(api, resigned=True) + "/review"],
    "GET /v1/games/{id}/events": [lambda api: long_game(api) + "/events"],
    "GET /v1/results": [],
    "POST /v1/races": [LARGEST_RACE],
    "POST /v1/races/{id}/players": [lambda api: (race(api, 99) + "/players", {"name": "last"})],
    "GET /v1/races/{id}": [race],
    "GET /v1/races/{id}/events": [lambda api: race(api) + "/events"],
    "POST /v1/games/{id}/moves": [
        lambda api: (
            game(api, **DENSE, guesses="forgive") + "/moves",
            {"after": 0, "moves": costly.scattered_reveals()},
        ),
        lambda api: (game(api, **LARGEST, mines=1) + "/moves", {"after": 0, "moves": costly.reveals([(0, 0)])}),
    ],
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    (series := tmp_path_factory.mktemp("series") / "series.toml").write_text(costly.SERIES)
    with Stack() as stack:
        started = stack.start_api(with_redis=False, series_file=series, api_keys=KEY)
        with client_for(started, KEY) as api:
            api.headers.update({"Prefer": "wait=3", "Accept-Encoding": "identity"})
            api.post("/v1/simulations", json={"difficulty": "beginner", "boards": 1})  # waits for every kernel
            yield api, psutil.Process(started.child.pid)


def test_every_route_has_a_case(server):
    paths = server[0].get("/openapi.json").json()["paths"]
    assert {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods} == set(CASES)


def account(api, process):
    """The processor time that was charged to no one, and the count of turns that were too long, once all is quiet."""
    before = None
    while (now := sum(process.cpu_times()[:2])) - (before or 0) > 0.02:
        before = now
        time.sleep(0.2)
    turns = [metric(api, "minewright_turn_seconds_bucket", le=bound) for bound in ("+Inf", MAX_TURN_SECONDS)]
    return now - metric(api, "minewright_turn_seconds_sum"), turns[0] - turns[1]


@pytest.mark.parametrize(
    ("route", "case"),
    [
        pytest.param(route, case, id=f"{route} {number}")
        for route, cases in CASES.items()
        for number, case in enumerate(cases or [route.split()[1]])
    ],
)
def test_work_is_charged_to_its_client_in_short_turns(server, route, case):
    (api, process), (method, path) = server, route.split()
    case = case(api) if callable(case) else case
    path, body = case if isinstance(case, tuple) else (case, None) if isinstance(case, str) else (path, case)
    content = (
        json.dumps(body, default=lambda cell: {"row": cell.row, "col": cell.col}) if isinstance(body, dict) else body
    )
    uncharged, too_long = account(api, process)
    with api.stream(method, path, content=content) as answer:
        streams = answer.headers.get("content-type", "").startswith("text/event-stream")
        text = next(answer.iter_bytes()) if streams else answer.read()
    if answer.status_code == 202:
        api.delete(answer.headers["location"])
    # Any other refusal would mean that the case no longer reaches the work.
    assert answer.is_success or json.loads(text)["code"] in ("too_complex", "search_exhausted", "unreadable_board"), (
        text
    )
    after = account(api, process)
    assert after[0] - uncharged < MAX_UNCHARGED_SECONDS and after[1] == too_long
