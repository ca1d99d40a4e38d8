"""The first start on a machine and a later one, against the last release. Times are by the clock, from launch."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from tests.servers.release import LAST_RELEASE, check_out
from tests.servers.stack import Stack, clean_environment


def first_board(environment: dict[str, str]) -> float:
    start = time.monotonic()
    with Stack(environment=environment) as stack:
        url, spec = stack.start_api(with_redis=False).url, {"difficulty": "expert", "no_guess": True}
        httpx.post(f"{url}/v1/boards", json=spec, timeout=300, trust_env=False).raise_for_status()
        return time.monotonic() - start


def compile_all(environment: dict[str, str]) -> float:
    start, command = time.monotonic(), [sys.executable, "-m", "minewright.engine.compiler"]
    subprocess.run(command, env=clean_environment() | environment, stdout=subprocess.DEVNULL, check=True, timeout=900)
    return time.monotonic() - start


def measure(environment: dict[str, str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        return {
            "first start, to a board": first_board(environment | {"MINEWRIGHT_CACHE_DIR": one}),
            "compiling everything": compile_all(environment | {"MINEWRIGHT_CACHE_DIR": other}),
            "a later start, to a board": first_board(environment | {"MINEWRIGHT_CACHE_DIR": other}),
        }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if not (released := check_out(LAST_RELEASE, Path(folder))):
            sys.exit(f"The race with the last release needs git, and commit {LAST_RELEASE}.")
        ours, theirs = measure({}), measure(released)
    for name, seconds in ours.items():
        print(f"{name:28}{seconds:6.1f} s{seconds / theirs[name]:7.0%} of the {theirs[name]:.1f} s of {LAST_RELEASE}")


if __name__ == "__main__":
    main()
