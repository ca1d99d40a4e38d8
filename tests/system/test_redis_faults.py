"""A Redis that goes away, fills up, fails over or withholds rights, under a real API and worker."""

import asyncio
import signal

import pytest
from redis import Redis

from minewright.jobs.redis_jobs import UNFINISHED, key_of
from minewright.redis_client.connection import Connection
from tests.servers.stack import Stack, free_port, wait_until
from tests.service.jobs import (
    ENDLESS,
    SIMULATION,
    answer_to,
    assert_players_are_served,
    at_once,
    send,
    served_by_a_worker,
)
from tests.support import ASYNC, SECRET, client_for, metric, problem, result_of, source, wait_for_progress

SMALL = SIMULATION | {"boards": 10}


class Service:
    """The API and the worker reach Redis by a link that can be moved, as a failover moves a name."""

    def __init__(self, stack, folder):
        self.stack, self.redis, self.folder = stack, stack.redis, folder
        self.start_redis()
        self.point_at("first")
        url = f"unix://{folder}/redis"
        self.worker = stack.start_worker(redis_url=url)
        self.server = stack.start_api(redis_url=url, daily_secret=SECRET)
        self.api = client_for(self.server)

    def start_redis(self, *options):
        link = str(self.folder / "first")
        self.redis_process = self.stack.start_redis("--appendonly", "no", "--unixsocket", link, *options)

    def point_at(self, name):
        (self.folder / "redis").unlink(missing_ok=True)
        (self.folder / "redis").symlink_to(name)

    def await_recovery(self):
        wait_until(lambda: served_by_a_worker(self.api))
        assert source(self.api.post("/v1/simulations", json=SMALL)) == "worker"
        assert metric(self.api, "minewright_redis_up") == 1

    def assert_named_once(self, cause, embedded, day):
        wait_until(lambda: cause in self.server.log and cause in self.worker.log)
        for _ in range(2):
            assert_players_are_served(self.api, embedded, day)
            problem(self.api.post("/v1/simulations", json=ENDLESS), 503, "unavailable")
            assert metric(self.api, "minewright_redis_up") == 0
            errors = self.redis.info("stats")["total_error_replies"]
            wait_until(
                lambda errors=errors: self.redis.info("stats")["total_error_replies"] > errors + 6, what="retries"
            )
        for log in (self.server.log, self.worker.log):
            assert log.count(cause) == 1 and "Redis is back" not in log.partition(cause)[2] and "Traceback" not in log


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Stack() as stack:
        service = Service(stack, tmp_path_factory.mktemp("redis"))
        with service.api:
            yield service


@pytest.fixture
def service(shared):
    """Each test leaves Redis well, and the service must then recover unaided."""
    shared.await_recovery()
    yield shared
    shared.await_recovery()


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["down", "frozen"])
def test_redis_goes_away_and_comes_back_empty(service, embedded, fault):
    api, said = service.api, len(service.worker.log)
    accepted = api.post("/v1/simulations", json=ENDLESS, headers=ASYNC)
    wait_for_progress(api, accepted)
    service.redis_process.child.send_signal(fault)
    assert_players_are_served(api, embedded, day=fault)
    untouched = {
        "boards": {"width": 200, "height": 200, "mines": 5, "seed": 1},
        "hints": {"view": ["?" * 100] * 100, "mines": 9},
        "replays": {"board": ["." * 100] * 100, "moves": []},
        "simulations": SMALL,
    }
    for path, body in untouched.items():
        assert api.post(f"/v1/{path}", json=body).content == embedded.post(f"/v1/{path}", json=body).content
    for refused in (api.post("/v1/simulations", json=ENDLESS), api.get(accepted.headers["location"])):
        problem(refused, 503, "unavailable")
        assert refused.headers["retry-after"]
    assert api.get("/readyz").status_code == 200
    assert metric(api, "minewright_redis_up") == 0 < metric(api, "minewright_fallbacks_total", reason="redis_down")

    if fault == signal.SIGSTOP:
        wait_until(lambda: "Redis cannot be reached" in service.worker.log[said:])
        service.redis_process.child.send_signal(signal.SIGCONT)
        service.await_recovery()
        before = wait_for_progress(api, accepted)
        wait_until(lambda: wait_for_progress(api, accepted) > before, what="the job to go on")
    service.redis_process.stop(signal.SIGKILL)
    service.start_redis()
    service.await_recovery()
    assert api.get(accepted.headers["location"]).status_code == 404
    assert "Redis is back" in service.server.log


def test_a_full_redis_is_named_once_and_can_still_be_polled(service, embedded):
    accepted = service.api.post("/v1/simulations", json=SMALL, headers=ASYNC)
    result = result_of(service.api, accepted)
    service.redis.config_set("maxmemory", 1)
    try:
        service.assert_named_once("Redis is full", embedded, day=3)
        assert result_of(service.api, accepted) == result
    finally:
        service.redis.config_set("maxmemory", 0)


def test_a_read_only_redis_is_named_once_and_a_failover_is_followed(service, embedded):
    def service_connections(redis):
        return [each for each in redis.client_list() if "U" in each["flags"]]

    with Stack() as other:
        other.start_redis("--unixsocket", str(service.folder / "second"))
        service.redis.replicaof("127.0.0.1", other.redis.connection_pool.connection_kwargs["port"])
        try:
            service.assert_named_once("Redis is read-only", embedded, day=4)
            service.point_at("second")
            service.await_recovery()
            wait_until(lambda: not service_connections(service.redis), what="every connection to move")
        finally:
            service.redis.replicaof("NO", "ONE")
            service.point_at("first")


def test_a_cluster_is_named_once(service, embedded):
    service.redis_process.stop()
    service.start_redis("--cluster-enabled", "yes", "--cluster-port", str(free_port()))
    try:
        service.redis.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        service.assert_named_once("Redis is in cluster mode", embedded, day=5)
    finally:
        service.redis_process.stop()
        service.start_redis()


def test_the_documented_rights_are_enough_and_a_missing_right_is_named(service, embedded):
    def allow(*rules):
        admin.execute_command("ACL", "SETUSER", "default", *rules)

    service.redis.execute_command("ACL", "SETUSER", "admin", "on", ">test", "+@all")
    admin = Redis.from_url(service.stack.redis_url, username="admin", password="test")
    try:
        allow("resetchannels", "resetkeys", "~rq:*", "~minewright:*", "-@admin")
        said = service.server.log.count("warning") + service.worker.log.count("warning")
        assert all(served_by_a_worker(service.api) for _ in range(5))
        assert result_of(service.api, service.api.post("/v1/simulations", json=SIMULATION, headers=ASYNC))
        assert service.server.log.count("warning") + service.worker.log.count("warning") == said
        allow("-@stream")
        service.assert_named_once("Redis denies this user permission", embedded, day=6)
    finally:
        allow("allchannels", "allkeys", "+@all")
        admin.close()


def test_under_eviction_a_result_is_whole_or_the_job_is_gone(service):
    api, redis = service.api, service.redis
    batch = {"width": 30, "height": 16, "mines": 150, "no_guess": True, "count": 1000}
    accepted = api.post("/v1/batches", json=batch, headers=ASYNC)
    assert wait_for_progress(api, accepted) < 1
    redis.config_set("maxmemory-policy", "volatile-lru", "maxmemory", redis.info("memory")["used_memory"] + 2**22)
    try:
        for filler in range(100):
            redis.set(f"filler:{filler}", bytes(100_000), ex=600)
        assert redis.info("stats")["evicted_keys"]
    finally:
        redis.config_set("maxmemory-policy", "noeviction", "maxmemory", 0)
    assert len({board["id"] for board in result_of(api, accepted)["boards"]}) == 1000

    running = api.post("/v1/simulations", json=ENDLESS, headers=ASYNC)
    wait_for_progress(api, running)
    for job in (accepted, running):
        redis.delete(key_of(job.json()["id"]))
        problem(api.get(job.headers["location"]), 404, "not_found", "id")
    wait_until(lambda: not redis.llen(UNFINISHED), what="the evicted job's room to be given back")


def test_a_crowd_waits_for_a_few_connections_whatever_the_url_asks_for(stack):
    stack.start_redis("--maxclients", "30")
    url = f"{stack.redis_url}?protocol=3&decode_responses=true"
    stack.start_worker(redis_url=url)
    server = stack.start_api(redis_url=url)
    with client_for(server) as api:
        game = api.post("/v1/games", json={"difficulty": "expert"}).json()["id"]
        reads = [send(api, f"/v1/games/{game}", None, method="GET") for _ in range(300)]
        assert {answer_to(read).status_code for read in reads} == {200}
        jobs = at_once(api, "/v1/simulations", [SMALL] * 100, {"Prefer": "wait=30"})
        assert {(job.status_code, source(job)) for job in jobs} == {(200, "worker")}
        assert served_by_a_worker(api)
    assert not stack.redis.info("stats")["rejected_connections"] and "Redis" not in server.log


def test_a_request_that_is_cancelled_at_any_moment_of_a_redis_call_stops(stack):
    """Otherwise the job of a client that hung up at the wrong moment would run to its end."""
    stack.start_redis()

    async def check():
        connection = Connection(stack.redis_url)
        await connection.check()

        async def keep_asking():
            for _ in range(100):
                async with connection.client() as redis:
                    await redis.ping()

        stopped = []
        for turns in range(1, 60):
            asking = asyncio.create_task(keep_asking())
            for _ in range(turns):
                await asyncio.sleep(0)
            asking.cancel()
            await asyncio.wait([asking])
            stopped.append(asking.cancelled())
        await connection.close()
        assert all(stopped)

    asyncio.run(check())
