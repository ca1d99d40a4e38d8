"""Records what a release leaves in Redis, and the answers that it gives, for test_upgrade.py.

Run as `python -m tests.system.record_jobs COMMIT FILE`, in a clone with its history.
"""

import json
import signal
import sys
import tempfile
from pathlib import Path

from tests.servers.release import FIRST_RELEASE, check_out
from tests.servers.stack import Stack
from tests.support import ASYNC, EXPERT, client_for, job_when

BEGINNER = {"difficulty": "beginner", "seed": "upgrade"}
ENDED = [
    ("board", "/v1/boards", EXPERT | {"seed": "upgrade"}),
    ("batch", "/v1/batches", BEGINNER | {"count": 2}),
    ("simulation", "/v1/simulations", BEGINNER | {"boards": 50}),
    ("archive", "/v1/daily/archive?mode=no_guess&from=2024-01-01&to=2024-01-02", None),
    ("hint", "/v1/hints", {"view": ["0" * 36] * 35 + ["?" * 36], "mines": 0}),
    ("hint", "/v1/hints", {"view": ["0" * 36] * 35 + ["?" * 36], "mines": 1}),  # fails
    ("replay", "/v1/replays", {"board": ["*" + "." * 39] * 40, "moves": [{"action": "flag", "row": 0, "col": 0}]}),
]
HALF_DONE = [
    ("simulation", "/v1/simulations", BEGINNER | {"boards": 600_000}),
    ("batch", "/v1/batches", {"width": 16, "height": 16, "mines": 125, "min_logic": "exact", "seed": 1, "count": 40}),
]
QUEUED = [("batch", "/v1/batches", BEGINNER | {"count": 3}), ("board", "/v1/boards", EXPERT | {"seed": "queued"})]
CORNER = [{"action": "reveal", "row": 39, "col": 39}]
WALLS = ["".join("*" if (row * 7 + col * 3) % 5 < 2 else "." for col in range(24)) for row in range(24)]
SCATTERED = [divmod(cell * 211 % 576, 24) for cell in range(576)]
REVEALS = [{"action": "reveal", "row": row, "col": col} for row, col in SCATTERED if WALLS[row][col] == "."]
SINCE_THE_FIRST = {
    "half done": [
        ("review", "/v1/reviews", {"board": WALLS, "moves": REVEALS}),
        ("archive", "/v1/daily/archive?series=slow&from=2024-01-01&to=2024-01-12", None),
        ("simulation", "/v1/simulations", BEGINNER | {"boards": 20_000, "play": True}),
        ("board", "/v1/boards", EXPERT | {"min_rating": 150, "seed": "upgrade"}),
    ],
    "queued": [
        ("hint", "/v1/hints", {"view": ["?????", "11211", "00000"], "mines": 2, "cell": {"row": 0, "col": 1}}),
        ("replay", "/v1/replays", {"board": ["*" + "." * 39] * 40, "moves": CORNER}),
        ("pattern", "/v1/patterns/1-2-1?seed=upgrade", None),
        ("board", "/v1/boards", BEGINNER | {"width": 60, "height": 60, "mines": 9, "difficulty": None}),
    ],
}
SERIES = '[slow]\nspec = { difficulty = "expert", min_rating = 120 }'


def dump(redis):
    """Commands that make each key again, with bytes as Latin-1."""
    readers = {
        b"hash": ("HSET", lambda key: [part for pair in redis.hgetall(key).items() for part in pair]),
        b"list": ("RPUSH", lambda key: redis.lrange(key, 0, -1)),
        b"set": ("SADD", lambda key: sorted(redis.smembers(key))),
        b"string": ("SET", lambda key: [redis.get(key)]),
        b"zset": (
            "ZADD",
            lambda key: [x for item, at in redis.zrange(key, 0, -1, withscores=True) for x in (b"%f" % at, item)],
        ),
    }
    for key in sorted(redis.keys()):
        if redis.type(key) == b"stream":
            for entry_id, fields in redis.xrange(key):
                parts = (key, entry_id, *(part for pair in fields.items() for part in pair))
                yield ["XADD", *(part.decode("latin-1") for part in parts)]
        elif not key.startswith((b"rq:worker", b"rq:execution")):  # these name the machine
            command, read = readers[redis.type(key)]
            yield [command, *(part.decode("latin-1") for part in (key, *read(key)))]
            if redis.ttl(key) > 0:
                yield ["EXPIRE", key.decode(), redis.ttl(key)]


def in_brief(kind, result):
    return {"boards": [{"id": board["id"]} for board in result["boards"]]} if kind == "batch" else result


def main(commit, file):
    more = {"half done": [], "queued": []} if commit == FIRST_RELEASE else SINCE_THE_FIRST
    with tempfile.TemporaryDirectory() as folder, Stack(environment=check_out(commit, Path(folder))) as stack:
        Path(folder, "series.toml").write_text(SERIES)
        stack.start_redis()
        worker, jobs = stack.start_worker(), []
        with client_for(stack.start_api(stock_mb=0, max_long_jobs=20, series_file=f"{folder}/series.toml")) as api:

            def submit(kind, path, body):
                jobs.append((kind, api.request("POST" if body else "GET", path, json=body, headers=ASYNC)))
                return jobs[-1][1]

            for job in ENDED:
                job_when(api, submit(*job), "done", "failed")
            for accepted in [submit(*job) for job in HALF_DONE + more["half done"]]:
                job_when(api, accepted, "running", "done")
            worker.child.send_signal(signal.SIGSTOP)
            for job in QUEUED + more["queued"]:
                submit(*job)
            commands = list(dump(stack.redis))
            left = [api.get(accepted.headers["location"]).json()["status"] for _, accepted in jobs]
            worker.child.send_signal(signal.SIGCONT)
            answers = [job_when(api, accepted, "done", "failed") for _, accepted in jobs]
    records = [
        answer | {"kind": kind, "left": status, "result": in_brief(kind, answer["result"])}
        for (kind, _), status, answer in zip(jobs, left, answers, strict=True)
    ]
    lines = {"jobs": records, "redis": commands}
    text = ",\n".join(f'"{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]" for name, rows in lines.items())
    Path(file).write_text("{\n" + text + "\n}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
