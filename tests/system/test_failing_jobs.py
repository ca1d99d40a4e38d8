"""Jobs that cannot be done end as failed, and tell the client nothing private."""

import threading

import pytest
from rq.job import Job

from minewright.jobs.redis_jobs import MAX_LOSSES, MessagePack
from minewright_workers.worker import SliceWorker
from tests.servers.stack import Stack, wait_until
from tests.service.jobs import ENDLESS
from tests.support import ASYNC, client_for, job_when, metric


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
    key = f"rq:job:{accepted.json()['id']}"
    for _ in range(MAX_LOSSES):
        wait_until(lambda: stack.redis.hget(key, "status") == b"queued")
        worker = SliceWorker(stack.redis, threading.Event(), lambda: None)
        job, _queue = worker.dequeue_job_and_maintain_ttl(1)
        worker.prepare_execution(job)
        worker.prepare_job_execution(job)
        assert stack.redis.hget(key, "status") == b"started"
    error = job_when(api, accepted, "failed")["error"]
    assert error["code"] == "internal_error" and f"lost {MAX_LOSSES} times" in error["detail"]
    wait_until(lambda: metric(api, "minewright_queue_depth") == 0)


def test_a_task_that_raises_fails_without_showing_why(service):
    stack, api = service
    accepted = api.post("/v1/simulations", json=ENDLESS, headers=ASYNC | {"X-Request-Id": "request-7"})
    job = Job.fetch(accepted.json()["id"], stack.redis, MessagePack)
    job.args = (job.args[0].replace(b"simulation", b"private detail"),)
    job.save()
    worker = stack.start_worker()
    error = job_when(api, accepted, "failed")["error"]
    worker.stop()
    assert error["code"] == "internal_error" and "private" not in error["detail"]
    assert any("private detail" in line and "request-7" in line for line in worker.log.splitlines())
