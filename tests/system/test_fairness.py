"""One client must not shut out the rest: limits, cancelling and storage, on threads and on a worker."""

import subprocess
import sys
from contextlib import ExitStack

import pytest

from minewright.jobs.queues import SPARE, VERSION
from minewright.jobs.redis_jobs import key_of
from tests.servers.stack import Stack, wait_until
from tests.service.jobs import ENDLESS, HOPELESS, at_once, send
from tests.support import ASYNC, EXPERT, client_for, job_when, metric, problem, result_of, source, wait_for_progress

KEY = {"Authorization": "Bearer a-key-for-the-tests"}
LARGE_BATCH = {"width": 255, "height": 255, "mines": 13_000, "count": 3}
HINT = {"view": ["?" * 100] * 100, "mines": 2000}
NOT_INLINE = {"difficulty": "evil", "logic": "single", "seed": 1}
BACKLOG, MAX_LONG, RESULTS_MB = 24, 1, 1


@pytest.fixture(scope="module", params=[False, True], ids=["threads", "worker"])
def servers(request):
    """With threads there are two processes, which must agree on every job."""
    with Stack() as stack:
        if request.param:
            stack.start_redis()
            stack.start_worker()
        limits = {
            "trusted_proxies": "127.0.0.1",
            "max_backlog": BACKLOG,
            "max_long_jobs": MAX_LONG,
            "results_mb": RESULTS_MB,
        }
        server = stack.start_api(request.param, api_keys="a-key-for-the-tests", processes=2 - request.param, **limits)
        yield stack, server, request.param
        assert '"level":"error"' not in "".join(process.log for process in stack.processes)


@pytest.fixture
def api(servers):
    """A client with a key. Each test must leave no work behind."""
    with client_for(servers[1]) as client:
        client.headers.update(KEY)
        yield client
        wait_until(lambda: depth(client) == 0, what="the queues to empty")


def depth(api, **pool):
    return sum(metric(api, f"minewright_{name}_depth", **pool) for name in ("queue", "thread_queue"))


def start(cleanup, api, path, body):
    accepted = api.post(path, json=body, headers=ASYNC)
    assert accepted.status_code == 202, accepted.text
    cleanup.callback(api.delete, accepted.headers["location"])
    return accepted


def visitor(cleanup, server, number):
    """A client with no key, on one connection and so to one process."""
    client = cleanup.enter_context(client_for(server))
    client.headers["X-Forwarded-For"] = f"192.0.2.{number}"
    return client


def fill_share(cleanup, api, path, body):
    """How many jobs the client is given before it is refused."""
    for held in range(BACKLOG + 1):
        answer = api.post(path, json=body, headers=ASYNC)
        if answer.status_code != 202:
            assert "full share" in problem(answer, 429, "busy") and int(answer.headers["retry-after"]) >= 1
            return held
        cleanup.callback(api.delete, answer.headers["location"])
    raise AssertionError("The client was never refused.")


def test_a_burst_of_short_searches_is_served(api):
    windowed = [EXPERT | {"min_bbbv": 150, "max_bbbv": 180, "method": "repair", "seed": seed} for seed in range(20)]
    large = [{"width": 60, "height": 60, "mines": 400, "min_bbbv": 1, "seed": seed} for seed in range(20)]
    for bodies in (windowed, large):
        answers = at_once(api, "/v1/boards", bodies, {"Prefer": "wait=30"})
        assert [answer.status_code for answer in answers] == [200] * 20
        wait_until(lambda: depth(api) == 0)


def test_each_client_that_floods_leaves_room_and_turns_for_the_next(api, servers):
    with ExitStack() as cleanup:
        flooder, held = visitor(cleanup, servers[1], 1), []
        for number in (1, 2, 3):
            flooder.headers["X-Forwarded-For"] = f"192.0.2.{number}"
            held.append(fill_share(cleanup, flooder, "/v1/boards", HOPELESS))
        assert held == [BACKLOG, BACKLOG // 2, BACKLOG // 4]
        assert flooder.post("/v1/boards", json=NOT_INLINE, headers=ASYNC).status_code == 200
        assert flooder.get("/v1/daily?series=no_guess&difficulty=evil").status_code == 200
        flooder.headers.update(KEY | {"Prefer": "wait=30"})
        assert len(flooder.post("/v1/batches", json=LARGE_BATCH).json()["boards"]) == 3
        flooder.headers.update({"Authorization": "", "X-Forwarded-For": "192.0.2.4"})
        assert flooder.post("/v1/hints", json=HINT).status_code == 200
        assert flooder.post("/v1/boards", json=EXPERT | {"min_rating": 40}).status_code == 200


def test_a_large_request_takes_more_of_a_share(api, servers):
    flags = [{"action": "flag", "row": 0, "col": 0}] * 12_000  # seven places
    with ExitStack() as cleanup:
        flooder = visitor(cleanup, servers[1], 1)
        for _ in range(BACKLOG - 3):
            start(cleanup, flooder, "/v1/boards", HOPELESS)
        problem(flooder.post("/v1/reviews", json={"board": ["*."], "moves": flags}), 429, "busy")
        assert fill_share(cleanup, flooder, "/v1/boards", HOPELESS) == 3


def test_a_clients_later_long_jobs_wait_and_its_brief_ones_do_not(api):
    with ExitStack() as cleanup:
        jobs = [start(cleanup, api, "/v1/simulations", ENDLESS) for _ in range(MAX_LONG + 1)]
        wait_until(lambda: depth(api, pool="long") == len(jobs), 120)

        def progress():
            return [api.get(job.headers["location"]).json()["progress"] for job in jobs]

        wait_until(lambda: progress()[0] > 1.5 * progress()[-1], 120)
        assert (
            api.post("/v1/boards", json=EXPERT | {"min_rating": 60}, headers={"Prefer": "wait=30"}).status_code == 200
        )


def test_a_job_that_a_worker_has_is_not_done_again_by_the_api(api):
    fallbacks = metric(api, "minewright_fallbacks_total")
    slow = api.post("/v1/boards", json=HOPELESS, headers={"Prefer": "wait=2"})
    api.delete(slow.headers["location"])
    assert slow.json()["status"] == "running" and metric(api, "minewright_fallbacks_total") == fallbacks


def test_a_deleted_job_stops_and_is_gone(api, servers):
    running = api.post("/v1/simulations", json=ENDLESS, headers=ASYNC)
    done = api.post("/v1/hints", json=HINT, headers=ASYNC)
    wait_for_progress(api, running)
    assert job_when(api, done, "done")["kind"] == "hint"
    for location in [job.headers["location"] for job in (running, done)] * 2 + ["/v1/jobs/no:such:job"]:
        with client_for(servers[1]) as other:  # which may reach the other process
            assert other.delete(location).status_code == 204
        problem(api.get(location), 404, "not_found", "id")
    wait_until(lambda: depth(api) == 0)
    stack, _, with_redis = servers
    if with_redis:
        job_id = running.json()["id"]
        wait_until(lambda: not stack.redis.keys(f"*{job_id}*") + stack.redis.keys(key_of("?" * 16)))  # or a part


def test_work_stops_when_its_only_waiter_hangs_up(api):
    patient = KEY | {"Prefer": "wait=30"}
    waiters = [send(api, *job, patient) for job in [("/v1/simulations", ENDLESS), ("/v1/boards", HOPELESS)] * 2]
    wait_until(lambda: depth(api) == len(waiters))
    for waiter in waiters:
        waiter.close()
    wait_until(lambda: depth(api) == 0, seconds=10)


def test_players_are_served_when_the_backlog_is_full(api, servers):
    stack, _, with_redis = servers
    server = stack.start_api(with_redis, max_backlog=2)
    with client_for(server) as tight, ExitStack() as cleanup:
        oldest, _ = (start(cleanup, tight, "/v1/simulations", ENDLESS) for _ in range(2))
        wait_for_progress(tight, oldest)
        refused = tight.post("/v1/hints", json=HINT, headers=ASYNC)
        problem(refused, 429, "busy")
        assert int(refused.headers["retry-after"]) > 30, "These jobs take minutes."
        for headers in ({}, ASYNC):
            board = tight.post("/v1/boards", json=NOT_INLINE, headers=headers)
            assert (board.status_code, source(board)) == (200, "worker" if with_redis else "thread")
        assert tight.get("/v1/daily/2021-02-03?mode=no_guess").status_code == 200
    server.stop()


def test_the_oldest_results_make_room(api, servers):
    jobs = []
    for _ in range(10):
        jobs.append(api.post("/v1/batches", json=LARGE_BATCH, headers=ASYNC))
        assert len(result_of(api, jobs[-1])["boards"]) == 3
    statuses = [api.get(job.headers["location"]).status_code for job in jobs]
    assert statuses == sorted(statuses, reverse=True) and statuses[0] == 404 and statuses[-2:] == [200, 200]
    stack, _, with_redis = servers
    if with_redis:
        used = sum(stack.redis.memory_usage(key) or 0 for key in stack.redis.keys(key_of("*")))
        assert used < 1.3 * RESULTS_MB * 2**20
    # A result over the whole bound still reaches the request that waits for it.
    too_large = api.post("/v1/batches", json=LARGE_BATCH | {"count": 15}, headers={"Prefer": "wait=30"})
    assert len(too_large.json()["boards"]) == 15


@pytest.mark.parametrize("servers", [True], indirect=True, ids=["worker"])
def test_results_are_kept_again_after_redis_evicts_the_list_of_them(api, servers):
    redis = servers[0].redis
    redis.hset(f"minewright:{VERSION}:sizes", "total", RESULTS_MB * 2**20)
    redis.delete(f"minewright:{VERSION}:ended")
    jobs = [api.post("/v1/hints", json=HINT, headers=ASYNC) for _ in range(2)]
    assert result_of(api, jobs[1]) == result_of(api, jobs[0])
    assert [api.get(job.headers["location"]).status_code for job in jobs] == [200, 200]


@pytest.mark.parametrize("servers", [True], indirect=True, ids=["worker"])
def test_rq_info_tells_the_truth(api, servers):
    def info():
        command = [sys.executable, "-m", "rq.cli", "info", "--url", servers[0].redis_url]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    with ExitStack() as cleanup:
        job = start(cleanup, api, "/v1/simulations", ENDLESS)
        wait_for_progress(api, job)
        said = info()
        assert "1 workers" in said and SPARE in said and " 31, 0 executing" in said
        assert api.get(job.headers["location"]).json()["status"] == "running"
