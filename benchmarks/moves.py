"""Moves in games that the server holds: how many a second, and whether late ones cost more. `make rates` runs this."""

import http.client
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any

import minewright
from minewright.engine.playing.game import Game
from tests.servers.stack import Stack

Json = dict[str, Any]

MOVES_A_SECOND = 1000
LATE_MOVE_RATIO = 1.5
_SIZES: dict[str, Json] = {
    "Expert": {"difficulty": "expert"},
    "255×255": {"width": 255, "height": 255, "mines": 13_000},
}
_PLAYERS = 64
_MOST_A_SECOND = 6000  # wrk is given enough games to keep this up
_TIMED_MOVES = 40
_TIMED_GAMES = 5
# A game's next move waits for the answer to its last, which names the game by sending X-Request-Id back.
_SCRIPT = """
local games, ready = {}, {}
for line in io.lines(%r) do
  local game = {made = 0}
  for word in line:gmatch("%%S+") do table.insert(game, word) end
  table.insert(games, game)
  table.insert(ready, 1, #games)
end
function request()
  local number = table.remove(ready)
  local game = games[number]
  local headers = {["X-Request-Id"] = "game-" .. number, ["Content-Type"] = "application/json"}
  return wrk.format("POST", game[1], headers, game[game.made + 2])
end
function response(status, headers)
  local number = tonumber(headers["x-request-id"]:sub(6))
  local game = games[number]
  game.made = game.made + 1
  if game.made + 1 < #game then table.insert(ready, number) end
end
"""


def new_spec(size: Json) -> Json:
    """The seed tells the player where the mines are. The server does the same work without one."""
    return size | {"seed": str(random.getrandbits(64))}


def winning_moves(spec: Json) -> Iterator[Json]:
    """From a random first click: a flag on each mine and a reveal of each safe cell, from the top left."""
    sides = minewright.generate(**spec)
    row, col = random.randrange(sides.height), random.randrange(sides.width)
    game = Game(minewright.generate(**spec, first_click=(row, col)))
    shown = {(change.row, change.col) for change in game.reveal(row, col)}
    yield {"action": "reveal", "row": row, "col": col}
    for row, cells in enumerate(game.board.grid):
        for col, cell in enumerate(cells):
            if game.status == "playing" and (row, col) not in shown:
                changes = game.flag(row, col) if cell == "*" else game.reveal(row, col)
                shown.update((change.row, change.col) for change in changes)
                yield {"action": game.moves[-1].action, "row": row, "col": col}


def post(server: http.client.HTTPConnection, path: str, body: Json) -> tuple[Json, float]:
    """The answer, and the milliseconds until all of it had come."""
    start = time.perf_counter()
    server.request("POST", path, json.dumps(body).encode())
    response = server.getresponse()
    content, milliseconds = response.read(), 1000 * (time.perf_counter() - start)
    if response.status != 200:
        sys.exit(f"A game had an error: {content!r}")
    return json.loads(content), milliseconds


def move_rate(server: http.client.HTTPConnection, seconds: int) -> tuple[float, str, str]:
    """Single moves a second, p50 and p99, over whole Expert games."""
    lines, planned = [], 0
    while planned < seconds * _MOST_A_SECOND or len(lines) <= _PLAYERS:
        spec = new_spec(_SIZES["Expert"])
        moves = enumerate(winning_moves(spec))
        bodies = [json.dumps({"after": after, "moves": [move]}, separators=(",", ":")) for after, move in moves]
        game, _ = post(server, "/v1/games", spec)
        lines.append(" ".join([f"/v1/games/{game['id']}/moves", *bodies]))
        planned += len(bodies) * (len(lines) > _PLAYERS)
    with tempfile.TemporaryDirectory() as folder:
        games, script = Path(folder, "games"), Path(folder, "moves.lua")
        games.write_text("\n".join(lines))
        script.write_text(_SCRIPT % str(games))
        url = f"http://{server.host}:{server.port}"
        command = ["wrk", "-t1", f"-c{_PLAYERS}", f"-d{seconds}s", "--latency", "-s", str(script), url]
        output = subprocess.run(command, capture_output=True, text=True, check=True, timeout=seconds + 30).stdout
    server.close()  # it has been idle, and opens again by itself
    if "Non-2xx" in output or "Socket errors" in output:
        sys.exit(f"Moves had errors:\n{output}")
    rate, p50, p99 = (re.findall(rf"{label}\s+(\S+)", output)[-1] for label in ("Requests/sec:", " 50%", " 99%"))
    return float(rate), p50, p99


def move_costs(server: http.client.HTTPConnection, size: Json) -> tuple[float, float, float, float]:
    """Median milliseconds for a lone client: early moves, late moves, the winning move. Then the moves of a game."""
    early, late, winning, lengths = [], [], [], []
    for _ in range(_TIMED_GAMES):
        spec = new_spec(size)
        moves = list(winning_moves(spec))
        path = f"/v1/games/{post(server, '/v1/games', spec)[0]['id']}/moves"
        cuts = [*range(_TIMED_MOVES + 2), *range(len(moves) - _TIMED_MOVES - 1, len(moves) + 1)]
        times = [post(server, path, {"after": start, "moves": moves[start:end]})[1] for start, end in pairwise(cuts)]
        early += times[1 : _TIMED_MOVES + 1]
        late += times[-_TIMED_MOVES - 1 : -1]
        winning.append(times[-1])
        lengths.append(len(moves))
    return statistics.median(early), statistics.median(late), statistics.median(winning), statistics.median(lengths)


def compare_moves(url: str, seconds: int = 8) -> bool:
    """Prints its tables, and says whether the targets hold."""
    with closing(http.client.HTTPConnection(url.removeprefix("http://"), timeout=60)) as server:
        rate, p50, p99 = move_rate(server, seconds)
        print(f"\nSingle moves on Expert: {rate:,.0f} a second (target {MOVES_A_SECOND:,}), p50 {p50}, p99 {p99}")
        print(f"{'one move, in ms':16}{'early':>8}{'late':>8}{'winning':>9}{'moves in the game':>19}")
        met = rate >= MOVES_A_SECOND
        for name, size in _SIZES.items():
            early, late, winning, length = move_costs(server, size)
            print(f"{name:16}{early:8.2f}{late:8.2f}{winning:9.2f}{length:19,.0f}")
            met &= late <= LATE_MOVE_RATIO * early
    return met


def main() -> None:
    with Stack() as stack:
        stack.start_redis("--appendonly", "yes")
        met = compare_moves(stack.start_api().url)
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
