"""With Redis and two replicas: how soon a watcher sees a move, and what streams cost. `make rates` runs this."""

import asyncio
import http.client
import json
import random
import resource
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack, closing
from pathlib import Path

import psutil

from benchmarks.moves import Json, move_rate, post
from tests.servers.release import LAST_RELEASE, check_out
from tests.servers.stack import Process, Stack

STREAMS = 1000
MOST_MILLISECONDS = 50  # at the 99th percentile
MOST_MEGABYTES = 50
LEAST_SHARE = 0.9  # of the last release's moves a second
_MOVES_A_SECOND = 100
_ROUNDS = 3


def connect(server: Process) -> closing[http.client.HTTPConnection]:
    return closing(http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60))


async def open_socket(server: Process, sockets: AsyncExitStack) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    reader, writer = await asyncio.open_connection(*server.url.removeprefix("http://").split(":"))
    sockets.callback(writer.close)
    return reader, writer


async def open_stream(server: Process, game: Json, sockets: AsyncExitStack) -> asyncio.StreamReader:
    reader, writer = await open_socket(server, sockets)
    writer.write(f"GET /v1/games/{game['watch_id']}/events HTTP/1.1\r\nHost: bench\r\n\r\n".encode())
    await reader.readuntil(b"event: game")
    return reader


async def delay_of(server: Process, game: Json, stream: asyncio.StreamReader) -> float:
    """Milliseconds from connecting to send a first move, which also deals, until its watcher has the whole event."""
    move = {"action": "reveal", "row": random.randrange(game["height"]), "col": random.randrange(game["width"])}
    body, start = json.dumps({"after": 0, "moves": [move]}), time.perf_counter()
    async with AsyncExitStack() as sockets:
        reader, writer = await open_socket(server, sockets)
        head = f"POST /v1/games/{game['id']}/moves HTTP/1.1\r\nHost: bench\r\nContent-Length: {len(body)}\r\n\r\n"
        writer.write((head + body).encode())
        await stream.readuntil(b"event: moves")
        await stream.readuntil(b"\n\n")
        milliseconds = 1000 * (time.perf_counter() - start)
        await reader.readuntil(b"200 OK")
    return milliseconds


async def watch_and_play(playing: Process, watching: Process) -> tuple[float, list[float]]:
    """The megabytes that idle streams add to one replica, and then the delay of each move made on the other."""
    with connect(playing) as server:
        *games, first = [post(server, "/v1/games", {"difficulty": "expert"})[0] for _ in range(STREAMS + 1)]
    memory = psutil.Process(watching.child.pid).memory_info
    async with AsyncExitStack() as sockets, asyncio.timeout(120):
        await delay_of(playing, first, await open_stream(watching, first, sockets))
        before = memory().rss
        streams = [await open_stream(watching, game, sockets) for game in games]
        await asyncio.sleep(7)  # past the first keep-alive
        megabytes, delays = (memory().rss - before) / 1e6, []
        for game, stream in zip(games, streams, strict=True):
            delays.append(asyncio.create_task(delay_of(playing, game, stream)))
            await asyncio.sleep(1 / _MOVES_A_SECOND)
        return megabytes, await asyncio.gather(*delays)


def share_of_released_rate(server: Process, seconds: int) -> float | None:
    with tempfile.TemporaryDirectory() as folder:
        if not (released := check_out(LAST_RELEASE, Path(folder))):
            return None
        with Stack(environment=released) as stack:
            stack.start_redis("--appendonly", "yes")
            with connect(server) as ours, connect(stack.start_api()) as theirs:
                rates = [[move_rate(each, seconds)[0] for each in (ours, theirs)] for _ in range(_ROUNDS)]
    return statistics.median(now / then for now, then in rates)


def compare_streams(seconds: int = 3) -> bool:
    """Prints its figures, and says whether the targets hold."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * STREAMS), hard))
    with Stack() as stack:
        stack.start_redis("--appendonly", "yes")
        playing, watching = stack.start_api(), stack.start_api()
        megabytes, delays = asyncio.run(watch_and_play(playing, watching))
        cuts = statistics.quantiles(delays, n=100)
        print(f"\n{STREAMS:,} idle streams: {megabytes:.0f} MB (target: under {MOST_MEGABYTES})")
        print(f"From a move to its watcher: p50 {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms (target: {MOST_MILLISECONDS})")
        share = share_of_released_rate(playing, seconds)
    if share is None:
        print(f"NOT COMPARED with {LAST_RELEASE}: that needs git, and a clone whose history has it.")
    else:
        print(f"Unwatched moves: {share:.0%} of the rate of {LAST_RELEASE} (target: {LEAST_SHARE:.0%})")
    return megabytes < MOST_MEGABYTES and cuts[98] <= MOST_MILLISECONDS and (share is None or share >= LEAST_SHARE)


if __name__ == "__main__":
    sys.exit(0 if compare_streams() else "A target was missed.")
