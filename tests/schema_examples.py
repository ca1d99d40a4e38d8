"""Sends each operation's example request. `make types` records the answers, which the schema then shows."""

import json

import msgspec

from minewright.errors import ServiceError, problem_for
from tests.servers.stack import Stack, wait_until
from tests.support import ASYNC, ROOT, client_for

ANSWERS_FILE = ROOT / "service" / "minewright" / "api" / "answers.json"
_LONGEST_LIST = 12
_BATCH = {"difficulty": "beginner", "count": 1, "seed": "job"}
_REPLAY = {"board": ["*..", "...", "..."], "moves": [{"action": "reveal", "row": 2, "col": 2}], "seconds": 0.5}
_FILES = {"import_board": b"*..\n...\n..*\n", "import_replay": json.dumps(_REPLAY).encode()}


def successes(api, schema):
    """Each operation's answer, by its name."""
    return {
        operation["operationId"]: _send(api, method, path, operation)
        for path, item in schema["paths"].items()
        for method, operation in item.items()
    }


def _send(api, method, path, operation):
    in_path = [each for each in operation["parameters"] if each["in"] == "path"]
    address = path.format(**{each["name"]: each.get("example") or _new_id(api, path) for each in in_path})
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("example")
    file, wait = _FILES.get(operation["operationId"]), {"Prefer": "wait=30"} if "202" in operation["responses"] else {}
    with api.stream(method, address, json=body, content=file, headers=wait) as reply:
        kind = reply.headers.get("content-type", "")
        if kind.startswith("text/event-stream"):
            return next(reply.iter_text()).replace("\r", "")
        reply.read()
    assert reply.status_code == (204 if method == "delete" else 200), (path, reply.text)
    return _shortened(reply.json()) if "json" in kind else "".join(reply.text.splitlines(True)[-_LONGEST_LIST:])


def _new_id(api, path):
    if path.startswith("/v1/jobs"):
        job = api.post("/v1/batches", json=_BATCH, headers=ASYNC)
        wait_until(lambda: api.get(job.headers["location"]).json()["result"])
        return job.json()["id"]
    if path.startswith("/v1/races"):
        return api.post("/v1/races", json={"difficulty": "beginner", "seats": 2}).json()["id"]
    if path.endswith("/ready"):
        return api.post(f"/v1/races/{_new_id(api, '/v1/races')}/players", json={"name": "Ada"}).json()["id"]
    game = api.post("/v1/games", json={"width": 9, "height": 9, "mines": 20, "seed": "game"}).json()["id"]
    if path.endswith(("/review", "/next")):
        api.post(f"/v1/games/{game}/moves", json={"after": 0, "moves": [{"action": "reveal", "row": 4, "col": 4}]})
        api.post(f"/v1/games/{game}/resign")
    return game


def _shortened(value):
    if isinstance(value, dict):
        return {name: _shortened(each) for name, each in value.items()}
    if not isinstance(value, list) or all(isinstance(each, str) for each in value):
        return value
    return [_shortened(each) for each in (value[:3] if len(value) > _LONGEST_LIST else value)]


def others(api):
    """An answer for each status but 200, from a server with keys and a rate limit that `api` has a key to."""
    game, move = _new_id(api, "/v1/games"), {"after": 5, "moves": [{"action": "flag", "row": 0, "col": 0}]}
    watch_id, no_key = api.get(f"/v1/games/{game}").json()["watch_id"], {"Authorization": ""}
    replies = [
        api.post("/v1/batches", json=_BATCH, headers=ASYNC),
        api.post("/v1/boards", content="{"),
        api.post("/v1/batches", json=_BATCH, headers=no_key),
        api.post(f"/v1/games/{watch_id}/resign"),
        api.get("/v1/jobs/" + 32 * "0"),
        api.post(f"/v1/games/{game}/moves", json=move),
        api.post("/v1/boards", content=b" " * (2**22 + 1)),
        api.post("/v1/boards", json={}, headers={"Content-Encoding": "gzip"}),
        api.post("/v1/boards", json={"width": 300, "height": 9, "mines": 10}),
        wait_until(lambda: (reply := api.get("/v1/presets", headers=no_key)).is_error and reply),
    ]
    faults = map(problem_for, [RuntimeError(), ServiceError("unavailable", "This server is shutting down.")])
    return {str(reply.status_code): reply.json() for reply in replies} | {str(each.status): each for each in faults}


def main():
    with Stack() as stack:
        key = "a-key-for-the-examples"
        with client_for(stack.start_api(with_redis=False, api_keys=key, rate_limit=60, daily_secret=key)) as api:
            api.headers["Authorization"] = f"Bearer {key}"
            ended = api.post("/v1/games", json={"difficulty": "beginner", "player": "player-1"}).json()["id"]
            api.post(f"/v1/games/{ended}/resign")  # so that there is a result to list
            answers = successes(api, api.get("/openapi.json").json()) | others(api)
    lines = [msgspec.json.encode({name: answer})[1:-1] for name, answer in answers.items() if answer]
    ANSWERS_FILE.write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")


if __name__ == "__main__":
    main()
