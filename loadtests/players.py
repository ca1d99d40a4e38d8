"""Locust users who play games that the server holds, a move a request. They know only what they have revealed."""

import hashlib
import json
import random
import time
import uuid
from collections import deque
from collections.abc import Iterator
from typing import Any, ClassVar

from locust import between, task

from loadtests import server
from loadtests.locustfile import Client, around

Json = dict[str, Any]

_TO_WATCH: deque[str] = deque(maxlen=20)  # watch ids of the latest games


def apply(view: list[str], changed: list[Json]) -> None:
    for change in changed:
        row, col = view[change["row"]], change["col"]
        view[change["row"]] = row[:col] + change["value"] + row[col + 1 :]


def events(host: str, path: str) -> Iterator[tuple[str, Json]]:
    with server.get(host, path) as stream:
        if stream.status != 200:
            raise AssertionError(f"A stream was refused with {stream.status}.")
        name = ""
        for line in stream:
            field, _, value = line.decode().rstrip().partition(": ")
            if field == "event":
                name = value
            elif field == "data":
                yield name, json.loads(value)


class Player(Client):
    abstract = True
    wait_time = between(0.1, 0.3)
    game: Json | None = None

    def wish(self) -> Json:
        raise NotImplementedError

    def new_game(self) -> Json | None:
        return self.ask("start a game", "/v1/games", self.wish(), lambda game: game["status"] == "ready")

    @task
    def play(self) -> None:
        if self.game is None or self.game["result"]:
            self.game = self.new_game()
            _TO_WATCH.extend([self.game["watch_id"]] if self.game else [])
            return
        body = {"after": self.game["moves"], "moves": [self.next_move(self.game)]}
        if not self.ask("move", f"/v1/games/{self.game['id']}/moves", body, self.take_answer):
            self.game = None

    def next_move(self, game: Json) -> Json:
        """What one number proves, or else a guess."""
        view = game["view"]
        cells = [(row, col) for row in range(game["height"]) for col in range(game["width"])]
        for row, col in cells:
            if view[row][col] not in "0?F":
                near = {cell: view[cell[0]][cell[1]] for cell in around(view, row, col)}
                covered = [cell for cell, symbol in near.items() if symbol == "?"]
                need = int(view[row][col]) - list(near.values()).count("F")
                if covered and need == 0:
                    return {"action": "chord", "row": row, "col": col}
                if covered and need == len(covered):
                    return {"action": "flag", "row": covered[0][0], "col": covered[0][1]}
        row, col = random.choice([(row, col) for row, col in cells if view[row][col] == "?"])
        return {
            "action": "reveal",
            **(game["start"] if game["start"] and not game["moves"] else {"row": row, "col": col}),
        }

    def take_answer(self, answer: Json) -> bool:
        """Whether it follows from the last, and at the end agrees with the view built here and with the commitment."""
        game, result = self.game, answer["result"]
        assert game
        is_right = answer["moves"] == game["moves"] + 1
        apply(game["view"], answer["changed"])
        game |= answer
        if result and result["salt"]:
            is_right &= hashlib.sha256(f"{result['salt']}:{result['board']}".encode()).hexdigest() == game["commitment"]
        return is_right and (not result or result["outcome"]["view"] == game["view"])


class HeldGamePlayer(Player):
    weight = 3

    def wish(self) -> Json:
        rules = random.choice([{}, {"no_guess": True}, {"guesses": "forgive"}, {"guesses": "strict"}])
        return {"difficulty": random.choice(["beginner", "intermediate", "expert"]), **rules}


class RankedPlayer(Player):
    weight = 2

    def wish(self) -> Json:
        daily = {"series": random.choice(["ranked", "matched"]), "difficulty": random.choice(["beginner", "expert"])}
        return {"daily": daily, "player": f"loadtest-{uuid.uuid4().hex}"}


class Racer(Player):
    """Takes the free seat of the latest race, or creates one, and follows it until it starts."""

    weight = 2
    free_seats: ClassVar[list[str]] = []

    def new_game(self) -> Json | None:
        if self.free_seats:
            race_id = self.free_seats.pop()
        elif race := self.ask("create a race", "/v1/races", {"difficulty": "beginner", "seats": 2}, self.is_empty):
            self.free_seats.append(race_id := race["id"])
        else:
            return None
        path = f"/v1/races/{race_id}"
        game = self.ask("join a race", f"{path}/players", {"name": "racer"}, lambda game: game["race"] == race_id)
        if not any(race["status"] == "running" for _, race in events(self.host, f"{path}/events")):
            raise AssertionError("The race's stream ended before the race began.")
        return game

    def is_empty(self, race: Json) -> bool:
        return race["players"] == [] and race["board"] is None


class Watcher(Client):
    """Follows a game to its end. The events must leave no move out, and must add up to the last view."""

    weight = 3

    @task
    def watch(self) -> None:
        if not _TO_WATCH:
            return
        game: Json = {}
        start = time.perf_counter()
        for name, data in events(self.host, f"/v1/games/{random.choice(_TO_WATCH)}/events"):
            is_right = name == "game" or data["moves"] == game["moves"] + (name == "moves")
            if name == "game":
                game, waited = data, 1000 * (time.perf_counter() - start)
            elif name == "moves" and game["view"]:
                apply(game["view"], data["changed"])
            elif name == "end" and game["view"]:
                is_right &= data["view"] == game["view"]
            game["moves"] = data["moves"]
            fault = None if is_right else AssertionError(f"A wrong {name} event.")
            timing = {"response_time": waited if name == "game" else None, "response_length": 0}
            self.environment.events.request.fire(request_type="EVENT", name=name, exception=fault, **timing)
        if not game:
            raise AssertionError("A stream gave no game.")
