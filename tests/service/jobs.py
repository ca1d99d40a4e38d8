"""Work of known length, and ways of sending it, for the tests of jobs."""

import functools
import http.client
import json

import httpx
import msgspec

import minewright
from minewright.engine.measuring.simulation import simulate
from minewright.engine.spec import resolve
from minewright.jobs.redis_jobs import RedisJobs
from tests.support import EXPERT, source

SEEDED = EXPERT | {"seed": "fault"}
SIMULATION = {"difficulty": "expert", "logic": "exact", "seed": "fault", "boards": 100_000}
# Minutes of work, which a test must delete or abandon.
ENDLESS = {"width": 9, "height": 9, "mines": 20, "logic": "exact", "boards": 12_000_000}
HOPELESS = {"width": 50, "height": 50, "mines": 900, "no_guess": True, "method": "rejection"}


@functools.cache
def statistics():
    """What SIMULATION gives."""
    counted = simulate(resolve("expert", logic="exact", seed="fault"), SIMULATION["boards"], 2)
    return msgspec.json.decode(msgspec.json.encode(counted))


def assert_players_are_served(api, embedded, day):
    assert api.post("/v1/boards", json=SEEDED, timeout=3).json()["id"] == minewright.generate(**SEEDED).id
    assert api.post("/v1/boards", json=EXPERT, timeout=3).json()["analysis"]["no_guess"]
    custom = {"width": 30, "height": 20, "mines": 100, "no_guess": True}
    assert api.post("/v1/boards", json=custom, timeout=3).json()["analysis"]["no_guess"]
    daily = f"/v1/daily/2022-01-{day:02}?mode=no_guess"
    assert api.get(daily, timeout=3).content == embedded.get(daily).content


def served_by_a_worker(api):
    return source(api.post("/v1/boards", json=SEEDED)) == "worker"


def next_turn(redis, accepted):
    """The RQ job that runs the job's next slice."""
    return RedisJobs(redis).turn_of(accepted.json()["id"])


def send(api, path, body, headers=None, method="POST"):
    """A connection whose request has been sent, and not yet answered. Closing it hangs up."""
    connection = http.client.HTTPConnection(api.base_url.host, api.base_url.port, timeout=60)
    connection.request(method, path, body and json.dumps(body), {"Content-Type": "application/json", **(headers or {})})
    return connection


def answer_to(connection):
    response = connection.getresponse()
    answer = httpx.Response(response.status, headers=response.getheaders(), content=response.read())
    connection.close()
    return answer


def at_once(api, path, bodies, headers=None):
    return [answer_to(connection) for connection in [send(api, path, body, headers) for body in bodies]]
