"""Users who act like real ones, and check every answer. load.py runs them."""

import json
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar

import gevent
from locust import FastHttpUser, between, events, task
from locust.env import Environment

from loadtests import server

Json = dict[str, Any]

SIZES = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (30, 16, 99)}
_MAX_POLLS = 100
_DAY_SECONDS = 5


@events.init.add_listener
def start_the_clock(**_: object) -> None:
    """gevent's clock stands still during imports, which would come out of the run's time."""
    gevent.get_hub().loop.update_now()


@events.quitting.add_listener
def write_total(environment: Environment, **_: object) -> None:
    """For load.py. Locust's CSV files lack the last second."""
    total = environment.stats.total
    if prefix := environment.parsed_options.csv_prefix:
        figures = {"requests": total.num_requests, "p99": total.get_response_time_percentile(0.99)}
        Path(f"{prefix}_total.json").write_text(json.dumps(figures))


def around(grid: list[str], row: int, col: int) -> Iterator[tuple[int, int]]:
    rows, cols = range(max(0, row - 1), min(len(grid), row + 2)), range(max(0, col - 1), min(len(grid[0]), col + 2))
    return ((r, c) for r in rows for c in cols)


def opened(grid: list[str], row: int, col: int) -> set[tuple[int, int]]:
    cells, queue = {(row, col)}, [(row, col)]
    for r, c in queue:
        fresh = set(around(grid, r, c)) - cells if grid[r][c] == "0" else set()
        cells |= fresh
        queue += fresh
    return cells


class Client(FastHttpUser):
    abstract = True
    wait_time = between(0.05, 0.3)
    default_headers = server.headers()
    network_timeout = connection_timeout = 10  # or a server that froze would pass, on its earlier answers
    insecure = False
    ssl_context_factory = staticmethod(server.tls)

    def ask(
        self, name: str, path: str, body: Json | None, is_right: Callable[[Json], bool], wait: int = 5
    ) -> Json | None:
        """The result, after polling if there is a job. A wrong one counts as a failed request."""
        for poll in range(_MAX_POLLS):
            method, label = "POST" if body else "GET", "poll" if poll else name
            options = {"json": body, "headers": {"Prefer": f"wait={wait}"}, "name": label, "catch_response": True}
            with self.client.request(method, path, **options) as response:
                if response.status_code not in (200, 202):
                    response.failure(f"{response.status_code} {response.text or getattr(response, 'error', '')}")
                    return None
                content = response.json()
                is_job = poll > 0 or response.status_code == 202
                if not is_job or content["status"] in ("done", "failed"):
                    result = content["result"] if is_job else content
                    if result is None or not is_right(result):
                        response.failure(f"A wrong answer to {name}.")
                    return result
                if poll == _MAX_POLLS - 1:
                    response.failure("The job did not end.")
            path, body = f"/v1/jobs/{content['id']}", None
            time.sleep(0.1)
        return None

    def new_board(self, name: str, difficulty: str, no_guess: bool = False, wait: int = 5) -> Json | None:
        width, height, mines = SIZES[difficulty]
        row, col = random.randrange(height), random.randrange(width)

        def is_right(board: Json) -> bool:
            grid, analysis = board["grid"], board["analysis"]
            fair = "".join(grid).count("*") == mines and analysis["first_click_opens"] == len(opened(grid, row, col))
            return fair and grid[row][col] == "0" and (not no_guess or analysis["logic"] in ("single", "subset"))

        spec = {"difficulty": difficulty, "no_guess": no_guess, "first_click": {"row": row, "col": col}}
        return self.ask(name, "/v1/boards", spec, is_right, wait)


class CasualPlayer(Client):
    weight = 4

    @task
    def new_game(self) -> None:
        self.new_board("new game", random.choice(list(SIZES)))


class NoGuessPlayer(Client):
    weight = 3

    @task(9)
    def wait_for_a_board(self) -> None:
        self.new_board("no-guess Expert", "expert", no_guess=True)

    @task
    def poll_for_a_board(self) -> None:
        self.new_board("no-guess Expert, polled", "expert", no_guess=True, wait=0)


class DailyPlayer(Client):
    """Every few seconds it is midnight: all of them ask at once for a day that no one has asked for yet."""

    weight = 3
    seen: ClassVar[dict[tuple[str, str], str]] = {}

    def wait_time(self) -> float:
        return _DAY_SECONDS - time.time() % _DAY_SECONDS

    @task
    def midnight(self) -> None:
        day = time.strftime("%Y-%m-%d", time.gmtime(1_600_000_000 + time.time() // _DAY_SECONDS % 1000 * 86_400))
        for path in (f"/v1/daily/{day}?mode=no_guess", f"/v1/daily/{day}", "/v1/daily"):
            self.ask("daily", path, None, self.is_everyones)

    def is_everyones(self, board: Json) -> bool:
        return self.seen.setdefault((board["date"], board["mode"]), board["id"]) == board["id"]


class Learner(Client):
    """Asks for a hint after the first click, then finishes the game and claims the win."""

    weight = 2

    @task
    def play(self) -> None:
        board = self.new_board("no-guess Intermediate", "intermediate", no_guess=True)
        if not board:
            return
        grid, shown = board["grid"], opened(board["grid"], **board["first_click"])
        view = ["".join(cell if (r, c) in shown else "?" for c, cell in enumerate(row)) for r, row in enumerate(grid)]

        def is_right(hint: Json) -> bool:
            return bool(hint["steps"]) and all(grid[cell["row"]][cell["col"]] != "*" for cell in hint["safe"])

        self.ask("hint", "/v1/hints", {"view": view, "mines": board["mines"]}, is_right)
        moves = [{"action": "reveal", **board["first_click"]}]
        for row, col in ((r, c) for r, cells in enumerate(grid) for c, cell in enumerate(cells) if cell != "*"):
            if (row, col) not in shown:
                shown |= opened(grid, row, col)
                moves.append({"action": "reveal", "row": row, "col": col})
        game = {"board": board["id"], "moves": moves, "seconds": 60}
        self.ask("replay", "/v1/replays", game, lambda outcome: outcome["status"] == "won")
