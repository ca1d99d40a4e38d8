"""Jobs that cannot be done end as failed, and tell the client nothing private. A worker's log tells the operator."""

import json
import threading
import zlib

import pytest

from minewright.jobs.queues import QUICK
from minewright.jobs.recovery import MAX_LOSSES
from minewright.jobs.redis_jobs import key_of
from minewright_workers.worker import SliceWorker
from tests.servers.stack import Stack, wait_until
from tests.service.jobs import ENDLESS, SEEDED, SIMULATION, at_once, next_turn
from tests.support import ASYNC, client_for, job_when, metric, result_of


@pytest.fixture(scope="module")
def service():
    """Redis and an API. A test starts its own workers."""
    with Stack() as stack:
        stack.start_redis()
        with client_for(stack.start_api()) as api:
            yield stack, api


def test_a_job_that_keeps_losing_its_worker_fails(service):
    """Each worker takes the job and then falls silent, as if the job had crashed it."""
    stack, api = service
    accepted = api.post("/v1/simulations", json=ENDLESS, headers=ASYNC)
    for _ in range(MAX_LOSSES):
        key = wait_until(lambda: stack.redis.llen(f"rq:queue:{QUICK}") and next_turn(stack.redis, accepted)).key
        worker = SliceWorker(stack.redis, threading.Event(), lambda: None)
        job, _queue = worker.dequeue_job_and_maintain_ttl(1)
        worker.heartbeat = lambda *_, **__: None
        worker.prepare_execution(job)
        worker.prepare_job_execution(job)
        assert stack.redis.hget(key, "status") == b"started"
    error = job_when(api, accepted, "failed")["error"]
    assert error["code"] == "internal_error" and f"lost {MAX_LOSSES} times" in error["detail"]
    wait_until(lambda: metric(api, "minewright_queue_depth") == 0)


def test_a_task_that_raises_fails_without_showing_why(service):
    stack, api = service
    accepted = api.post("/v1/simulations", json=ENDLESS, headers=ASYNC | {"X-Request-Id": "request-7"})
    stack.redis.hset(key_of(accepted.json()["id"]), "task", zlib.compress(b'{"task": "private detail"}'))
    worker = stack.start_worker()
    error = job_when(api, accepted, "failed")["error"]
    worker.stop()
    assert error["code"] == "internal_error" and "private" not in error["detail"]
    assert any("private detail" in line and "request-7" in line for line in worker.log.splitlines())


def test_a_request_can_be_followed_into_the_workers_log(service):
    stack, api = service
    worker = stack.start_worker()
    api.post("/v1/boards", json=SEEDED, headers={"X-Request-Id": "board"})
    crowd = [answer.headers["x-request-id"] for answer in at_once(api, "/v1/boards", [SEEDED] * 20)]
    long = api.post("/v1/simulations", json=SIMULATION | {"boards": 20_000}, headers=ASYNC | {"X-Request-Id": "long"})
    result_of(api, long)
    worker.stop()
    lines = [line for line in map(json.loads, worker.log.splitlines()) if line["message"] == "job"]

    def told(request_id):
        return [(line["kind"], line["status"]) for line in lines if line["request_id"] == request_id]

    assert all(told(each) == [("board", "done")] for each in ["board", *crowd])
    assert told("long") == [("simulation", "running"), ("simulation", "done")]
    assert lines[-1]["job"] == long.json()["id"]
