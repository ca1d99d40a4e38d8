"""Jobs that earlier releases left in Redis. record_jobs.py made the data, by running each release."""

import time

from tests.servers.stack import wait_until
from tests.support import client_for, data, metric


def holds(old, new):
    """Whether `new` says all that `old` does. A later release may add fields."""
    if isinstance(old, dict):
        return all(name in new and holds(value, new[name]) for name, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(holds, old, new))
    return old == new


def promised(old):
    """Without what a later release may improve: the moves that a review could not judge, and the best move's wins."""
    if isinstance(old, dict) and old.get("verdict") != "unknown":
        return {name: promised(value) for name, value in old.items() if name != "luck" and "win" not in name}
    return [*map(promised, old)] if isinstance(old, list) else {} if isinstance(old, dict) else old


def restore(redis, recorded):
    for command in recorded["redis"]:
        redis.execute_command(*(str(part).encode("latin-1") for part in command))


def test_the_first_releases_jobs_are_answered_under_their_ids(stack):
    recorded = data("first_release_jobs.json")
    left = {job["id"]: job.pop("left") for job in recorded["jobs"]}
    assert set(left.values()) == {"queued", "running", "done", "failed"}
    stack.start_redis()
    restore(stack.redis, recorded)
    # As if one of that release's workers still ran: its jobs are left to it.
    stack.redis.zadd("minewright:v1:workers", {"old": stack.redis.time()[0] + 600})
    stack.start_worker()
    with client_for(stack.start_api()) as api:

        def poll(job):
            return api.get(f"/v1/jobs/{job['id']}").json()

        assert {job["id"]: poll(job)["status"] for job in recorded["jobs"]} == left
        stack.redis.delete("minewright:v1:workers")
        for job in recorded["jobs"]:
            wait_until(lambda job=job: poll(job)["status"] in ("done", "failed"), 120)
            assert holds(job, poll(job)), (job, poll(job))

        for job in recorded["jobs"]:
            assert api.delete(f"/v1/jobs/{job['id']}").status_code == 204
            assert poll(job)["code"] == "not_found"
    assert b"rq:queue:minewright-v1" not in stack.redis.smembers("rq:queues")
    assert all(stack.redis.ttl(key) > 0 for key in stack.redis.keys("minewright:v1:*"))


def test_the_second_releases_jobs_go_on_from_where_they_were(stack):
    recorded = data("second_release_jobs.json")
    assert {job.pop("left") for job in recorded["jobs"]} == {"queued", "running", "done", "failed"}
    stack.start_redis()
    restore(stack.redis, recorded)
    ended = stack.redis.zrange("minewright:v2:ended", 0, -1)
    stack.redis.zadd("minewright:v2:ended", dict.fromkeys(ended, time.time()))  # as if within the last hour
    stack.start_worker()
    with client_for(stack.start_api()) as api:
        wait_until(lambda: not stack.redis.llen("minewright:v2:unfinished"), 240)
        for job in recorded["jobs"]:
            polled = api.get(f"/v1/jobs/{job['id']}").json()
            assert holds(promised(job), polled), job["kind"]
            assert api.delete(f"/v1/jobs/{job['id']}").status_code == 204
        wait_until(lambda: metric(api, "minewright_queue_depth") == 0)
    assert not stack.redis.keys("rq:queue:*") + stack.redis.keys("rq:results:*")
