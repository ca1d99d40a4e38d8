"""Starting and resting, against the last release. `make starts` fails if a target is missed.

Each version is a fresh clone that runs `make run`, with an empty build cache. That takes minutes, and the network.
`--built` uses this user's cache instead, and leaves out the first start.
"""

import io
import resource
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil

from minewright_build.sources import TOOLS
from tests.installs.installing import fresh_clone
from tests.schema_examples import successes
from tests.servers.release import LAST_RELEASE
from tests.servers.stack import Stack, clean_environment, free_port, wait_until
from tests.support import KEY, ROOT

_TURNS = 7
_MOST_MEGABYTES = 110
_FIRST, _READY, _COMMAND = "a fresh clone, to every route", "a later start, to ready", "minewright generate, CPU time"
_HIGHEST_RATIO = {_FIRST: 1, _READY: 0.5, _COMMAND: 0.5}
# What the schema's examples leave out. Between them they run every kind of kernel.
_MORE_FEATURES = [
    ("/v1/boards", {"width": 30, "height": 16, "mines": 170, "no_guess": True}),
    ("/v1/boards", {"difficulty": "expert", "min_rating": 40}),
    ("/v1/boards", {"difficulty": "expert", "no_guess": True, "shape": {"tiling": "hex"}}),
    ("/v1/boards", {"difficulty": "expert", "no_guess": True, "include": ["starts", "min_clicks"]}),
    ("/v1/batches", {"difficulty": "expert", "no_guess": True, "count": 100}),
    ("/v1/puzzles", {"min_rating": 5, "shape": {"tiling": "hex"}}),
    ("/v1/hints", {"view": ["1????", *["?????"] * 4], "mines": 5, "best_move": True}),
    ("/v1/simulations", {"difficulty": "expert", "boards": 100, "play": True}),
]


class Version:
    def __init__(self, clone: Path, built: bool) -> None:
        self.clone, self.command = clone, str(clone / ".venv" / "bin" / "minewright")
        self.environment = clean_environment(state_dir=clone / "state", drain_seconds=0, api_keys=KEY)
        self.environment |= {} if built else {"MINEWRIGHT_CACHE_DIR": str(clone / "cache")}
        for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONPATH", "MAKEFLAGS"):  # as in a user's shell
            self.environment.pop(name, None)

    @contextmanager
    def serving(self, *command: str) -> Iterator[tuple[httpx.Client, psutil.Process]]:
        """Begins once the server says that it is ready."""
        port = free_port()
        with Stack() as stack, httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=900, trust_env=False) as api:
            api.headers["Authorization"] = f"Bearer {KEY}"
            server = stack.start(list(command), self.environment | {"MINEWRIGHT_PORT": str(port)})
            wait_until(lambda: server.child.poll() is not None or "Serving on" in server.log, 900, "the server")
            assert server.child.poll() is None, server.log
            wait_until(lambda: api.get("/readyz").is_success, 900, "the server")
            try:
                yield api, psutil.Process(server.child.pid)
            finally:
                server.stop()  # make passes on SIGTERM, but not the stack's SIGINT

    def first_start(self) -> float:
        start = time.monotonic()
        with self.serving("make", "-C", str(self.clone), "run") as (api, _):
            _use_every_feature(api)
            return time.monotonic() - start

    def later_start(self) -> float:
        start = time.monotonic()
        with self.serving(self.command, "serve"):
            return time.monotonic() - start

    def generate(self) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [self.command, "generate", "--difficulty", "expert", "--no-guess"]
        subprocess.run(command, env=self.environment, capture_output=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def resting_megabytes(self) -> float:
        with self.serving(self.command, "serve") as (api, server):
            _use_every_feature(api)
            time.sleep(3)
            return sum(each.memory_info().rss for each in [server, *server.children(recursive=True)]) / 1e6


def _use_every_feature(api: httpx.Client) -> None:
    successes(api, api.get("/openapi.json").json())
    for path, body in _MORE_FEATURES:
        reply = api.post(path, json=body if "view" in body else body | {"seed": "start"})
        assert reply.status_code == 200, (path, reply.text)
    for path in ("/", "/docs"):
        api.get(path).raise_for_status()


def _released(folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", LAST_RELEASE], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / "released", filter="data")
    return folder / "released"


def main() -> None:
    built = "--built" in sys.argv
    with tempfile.TemporaryDirectory() as name:
        ours, theirs = Version(fresh_clone(Path(name)), built), Version(_released(Path(name)), built)
        # So that neither is the one that fills pip's cache of downloads.
        needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
        wanted = [sys.executable, "-m", "pip", "download", "-q", "-d", f"{name}/wheels", "-c", "constraints.txt"]
        subprocess.run([*wanted, *TOOLS, *needs], cwd=ROOT, check=True)
        seconds = {_FIRST: [[ours.first_start(), theirs.first_start()]]}
        megabytes = ours.resting_megabytes(), theirs.resting_megabytes()
        seconds[_READY] = [[ours.later_start(), theirs.later_start()] for _ in range(_TURNS)]
        seconds[_COMMAND] = [[ours.generate(), theirs.generate()] for _ in range(_TURNS)]
    if built:
        del seconds[_FIRST]
    missed = [] if megabytes[0] < _MOST_MEGABYTES else ["memory"]
    print(f"{'':32}{'now':>9}{LAST_RELEASE:>10}")
    for what, turns in seconds.items():
        now, then = map(statistics.median, zip(*turns, strict=True))
        print(f"{what:32}{now:7.2f} s{then:8.2f} s{now / then:7.0%}")
        missed += [what] * (now / then > _HIGHEST_RATIO[what])
    print(f"{'at rest, after every feature':32}{megabytes[0]:6.0f} MB{megabytes[1]:7.0f} MB")
    if missed:
        sys.exit(f"Missed: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
