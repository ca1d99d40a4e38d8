"""Playing games over HTTP."""

import hashlib
import json
import time
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

import minewright


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def start(client, **fields):
    return ok(client.post("/v1/games", json=fields))


def show(client, game):
    return ok(client.get(f"/v1/games/{game['id']}"))


def as_moves(*moves):
    """Each is `(action, row, col)`, or `(row, col)` for a reveal."""
    return [dict(zip(("action", "row", "col"), ("reveal", *move)[-3:], strict=True)) for move in moves]


def send(client, game, after, *moves):
    return client.post(f"/v1/games/{game['id']}/moves", json={"after": after, "moves": as_moves(*moves)})


def send_keyed(client, game, key, *moves, **fields):
    return client.post(f"/v1/games/{game['id']}/moves", json={"key": key, "moves": as_moves(*moves), **fields})


def resign(client, game):
    return ok(client.post(f"/v1/games/{game['id']}/resign"))


def watcher(game):
    """Stands for the game in any of these functions."""
    return {"id": game["watch_id"]}


def start_cell(game):
    return game["start"]["row"], game["start"]["col"]


def play_out(client, game):
    """Play as a careful player would, from the view alone. Gives the finished game."""
    while (game := show(client, game))["result"] is None:
        hint = minewright.hint(game["view"], game["mines"])
        first = game["status"] == "ready" and game["start"] and [start_cell(game)]
        ok(send(client, game, game["moves"], *(first or hint.safe or [hint.best_guess])))
    return game


def commitment(salt, board_id):
    return hashlib.sha256(f"{salt}:{board_id}".encode()).hexdigest()


def seconds_of(moment):
    return datetime.fromisoformat(moment).timestamp()


def with_changes(view, changed):
    rows = [list(row) for row in view]
    for change in changed:
        rows[change["row"]][change["col"]] = change["value"]
    return ["".join(row) for row in rows]


class Event(NamedTuple):
    name: str
    id: str | None
    data: dict


def read_events(lines):
    fields, deadline = {}, time.monotonic() + 60
    for line in lines:
        assert time.monotonic() < deadline, "The stream is only being kept alive."
        if line:
            name, _, fields[name] = line.partition(": ")
        elif "event" in fields:
            yield Event(fields["event"], fields.get("id"), json.loads(fields["data"]))
            fields = {}


@contextmanager
def watch(client, subject, kind="games", **options):
    """An iterator of its events."""
    with client.stream("GET", f"/v1/{kind}/{subject['id']}/events", **options) as response:
        assert response.status_code == 200, response.read()
        assert response.headers["content-type"].startswith("text/event-stream")
        yield read_events(response.iter_lines())


def new_race(client, **fields):
    return ok(client.post("/v1/races", json={"difficulty": "beginner", "seats": 2} | fields))


def ready(client, game):
    return client.post(f"/v1/games/{game['id']}/ready")


def next_after(client, game):
    return client.post(f"/v1/games/{game['id']}/next")


def join(client, race, name, **fields):
    return client.post(f"/v1/races/{race['id']}/players", json={"name": name, **fields})


def show_race(client, race):
    return ok(client.get(f"/v1/races/{race['id']}"))


def wait_for_start(client, race):
    time.sleep(max(0, seconds_of(show_race(client, race)["starts_at"]) - time.time()) + 0.01)


def results_after(client, cursor=None):
    """All of them, and the next cursor."""
    results = []
    while (page := ok(client.get("/v1/results", params={"after": cursor} if cursor else {})))["results"]:
        results, cursor = results + page["results"], page["next"]
    return results, page["next"]
