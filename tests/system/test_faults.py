"""Workers and API processes that die, freeze or are told to stop. Deadlines here are not measures of speed."""

import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil
import pytest

from minewright.jobs.queues import QUICK, SPARE
from minewright.jobs.redis_jobs import key_of
from tests.servers.stack import Stack, wait_until
from tests.service.jobs import (
    ENDLESS,
    SEEDED,
    SIMULATION,
    assert_players_are_served,
    next_turn,
    served_by_a_worker,
    statistics,
)
from tests.support import ASYNC, SECRET, client_for, job_when, metric, problem, result_of, wait_for_progress

BATCH = {"width": 30, "height": 16, "mines": 170, "no_guess": True, "seed": "fault", "count": 150}


@pytest.fixture(scope="module")
def without_workers():
    with Stack() as stack:
        stack.start_redis()
        stack.server = stack.start_api(daily_secret=SECRET)
        yield stack


@pytest.fixture
def cluster(without_workers):
    """Redis and an API. A test starts its own workers."""
    yield without_workers
    for worker in without_workers.processes[2:]:
        worker.stop()
    wait_until(lambda: without_workers.redis.scard("rq:workers") == 0)


@pytest.fixture
def client(cluster):
    with client_for(cluster.server) as api:
        yield api


def freeze_mid_slice(worker, redis, accepted):
    def frozen():
        worker.child.send_signal(signal.SIGSTOP)
        wait_until(lambda: psutil.Process(worker.child.pid).status() == psutil.STATUS_STOPPED)
        if (turn := next_turn(redis, accepted)) and redis.hget(turn.key, "status") == b"started":
            return turn
        worker.child.send_signal(signal.SIGCONT)
        return None

    return wait_until(frozen)


def test_simulations_count_the_same_on_threads_and_on_workers(api):
    accepted = api.post("/v1/simulations", json=SIMULATION, headers=ASYNC)
    assert 0 < wait_for_progress(api, accepted) <= 1
    assert result_of(api, accepted) == statistics()
    assert api.post("/v1/simulations", json=statistics()["spec"] | {"boards": 9}).json()["spec"] == statistics()["spec"]


def test_a_killed_workers_job_is_queued_again_within_5_s_and_finishes_on_another(cluster, client):
    doomed, accepted = cluster.start_worker(), client.post("/v1/simulations", json=SIMULATION, headers=ASYNC)
    wait_for_progress(client, accepted)
    lost = freeze_mid_slice(doomed, cluster.redis, accepted)
    doomed.stop(signal.SIGKILL)
    wait_until(lambda: next_turn(cluster.redis, accepted) != lost, seconds=5)
    cluster.start_worker()
    assert result_of(client, accepted) == statistics()
    assert f"Job {accepted.json()['id']} lost its worker" in cluster.server.log


def test_a_frozen_worker_that_wakes_spoils_nothing(cluster, client, embedded):
    frozen, accepted = cluster.start_worker(), client.post("/v1/batches", json=BATCH, headers=ASYNC)
    wait_for_progress(client, accepted)
    freeze_mid_slice(frozen, cluster.redis, accepted)
    assert_players_are_served(client, embedded, day=2)
    assert metric(client, "minewright_fallbacks_total", reason="worker_slow") > 0

    other = cluster.start_worker()
    boards = result_of(client, accepted)
    assert boards == embedded.post("/v1/batches", json=BATCH, headers={"Prefer": "wait=30"}).json()
    other.stop()
    frozen.child.send_signal(signal.SIGCONT)
    wait_until(lambda: served_by_a_worker(client))
    assert client.get(accepted.headers["location"]).json()["result"] == boards


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_slice_that_times_out_is_run_again(cluster, client):
    """A worker that wakes from a long freeze gets the alarm of its slice's timeout, as it does here."""
    worker, accepted = cluster.start_worker(), client.post("/v1/simulations", json=ENDLESS, headers=ASYNC)

    def progress():
        job = client.get(accepted.headers["location"]).json()
        assert job["status"] in ("queued", "running"), job
        return job["progress"] or 0

    wait_until(progress)
    while "JobTimeoutException" not in worker.log:
        freeze_mid_slice(worker, cluster.redis, accepted)
        if catches_alarms(worker.child.pid):
            worker.child.send_signal(signal.SIGALRM)
        before = progress()
        worker.child.send_signal(signal.SIGCONT)
        wait_until(lambda before=before: progress() > before)
    client.delete(accepted.headers["location"])


def catches_alarms(pid):
    caught = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{pid}/status").read_text())[1]
    return int(caught, 16) >> (signal.SIGALRM - 1) & 1


def test_jobs_wait_for_a_worker_and_one_that_was_taken_but_not_started_is_not_lost(cluster, client, embedded):
    wait_until(lambda: metric(client, "minewright_workers") == 0)
    assert_players_are_served(client, embedded, day=1)
    assert metric(client, "minewright_fallbacks_total", reason="no_worker") > 0
    assert "No worker is running" in cluster.server.log

    dropped, stale = (client.post("/v1/simulations", json=SIMULATION | {"boards": 10}, headers=ASYNC) for _ in range(2))
    wait_until(lambda: metric(client, "minewright_queue_depth", pool="quick") == 2)
    assert cluster.redis.lpop(f"rq:queue:{QUICK}").decode().startswith(dropped.json()["id"])  # as a worker does
    cluster.redis.hset(next_turn(cluster.redis, stale).key, "enqueued_at", "2020-01-01T00:00:00.000000Z")
    assert "No worker took the job" in job_when(client, stale, "failed")["error"]["detail"]
    wait_until(lambda: metric(client, "minewright_queue_depth", pool="quick") == 1)
    cluster.start_worker()
    assert result_of(client, dropped)["boards"] == 10


def test_workers_that_join_later_help_and_sigterm_loses_no_slice(cluster, client, tmp_path):
    first = cluster.start_worker()
    accepted = client.post("/v1/simulations", json=SIMULATION, headers=ASYNC)
    wait_for_progress(client, accepted)
    assert first.stop(seconds=10) == 0

    pair = cluster.start_worker(processes=2, heartbeat_file=tmp_path / "beat")
    wait_until(lambda: cluster.redis.zcard(f"rq:wip:{SPARE}"), what="a part to be in a second worker's hands")
    assert result_of(client, accepted) == statistics()
    assert f"{accepted.json()['id']} lost its worker" not in cluster.server.log + pair.log
    assert (tmp_path / "beat").exists()
    assert not cluster.redis.keys(key_of("?" * 16)), "Parts have short ids, and none is left."

    psutil.Process(pair.child.pid).children()[0].terminate()
    wait_until(lambda: "starting another" in pair.log and len(psutil.Process(pair.child.pid).children()) == 2)


def test_a_suspended_worker_takes_no_job_and_still_stops(cluster, client):
    def rq(command):
        subprocess.run([sys.executable, "-m", "rq.cli", command, "--url", cluster.redis_url], check=True)

    worker = cluster.start_worker()
    rq("suspend")
    try:
        (key,) = cluster.redis.smembers("rq:workers")
        wait_until(lambda: cluster.redis.hget(key, "state") == b"suspended")
        wait_until(lambda: metric(client, "minewright_workers") == 0)
        assert not served_by_a_worker(client)
        assert worker.stop(seconds=10) == 0
    finally:
        rq("resume")


def test_the_jobs_of_a_killed_api_process_fail(stack):
    server = stack.start_api(with_redis=False, processes=2)
    with client_for(server) as api:
        accepted = api.post("/v1/simulations", json=ENDLESS, headers=ASYNC)
        wait_for_progress(api, accepted)
    for child in psutil.Process(server.child.pid).children():
        child.kill()
    with client_for(server) as api:
        assert job_when(api, accepted, "failed")["error"]["code"] == "unavailable"


def test_sigterm_drains_the_api(stack):
    server = stack.start_api(with_redis=False, drain_seconds=1.5)
    with client_for(server) as api, ThreadPoolExecutor(1) as pool:
        in_flight = pool.submit(api.post, "/v1/simulations", json=ENDLESS, headers={"Prefer": "wait=3"})
        wait_until(lambda: metric(api, "minewright_thread_queue_depth", pool="long") == 1)
        server.child.terminate()
        problem(wait_until(lambda: (ready := api.get("/readyz")).is_error and ready), 503, "unavailable")
        assert api.post("/v1/boards", json=SEEDED).headers["connection"] == "close"
        assert in_flight.result().json()["status"] == "running"
        assert server.child.wait(10) == 0
        with pytest.raises(httpx.ConnectError):
            api.get("/healthz")
