"""Load a server with locust's users for a stated time. It fails on any error, or if the 99th percentile is too slow.

The server's key, if it has one, goes in the variable LOADTEST_KEY.
"""

import argparse
import json
import os
import re
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path

from loadtests import server

_FILES = ",".join(str(Path(__file__).with_name(name)) for name in ("locustfile.py", "players.py"))
_USERS = ["CasualPlayer", "NoGuessPlayer", "DailyPlayer", "Learner", "HeldGamePlayer", "Racer", "Watcher"]
_URL = re.compile(r"https?://[^/?#@\s]+(/[^?#\s]*)?")
_ADVICE = {404: "Give --url the address before /v1.", 429: f"Set {server.KEY}, as a key has no rate limit."}
_SECONDS_TO_ARRIVE = 3  # for all the users


def main() -> None:
    options = _read_options()
    if options.ca_file:
        os.environ[server.CA_FILE] = options.ca_file
    if options.url:
        sys.exit(_refusal(options.url, options.ranked) or _load(options.url, options.ranked, options))
    with _own_server() as url:
        failure = _load(url, True, options)
    sys.exit(failure)


def _read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m loadtests.load", description=__doc__)
    add = parser.add_argument
    add("--url", type=_url, help="such as https://example.com/mines (default: a stack of its own, on loopback)")
    add("--ca-file", help="a certificate to trust, in place of the system's")
    add("--users", type=_positive, default=120, help="(default: %(default)s)")
    add("--seconds", type=_positive, default=30, help="(default: %(default)s)")
    add("--p99", type=_positive, default=1000, metavar="MS", help="the most allowed (default: %(default)s)")
    add("--ranked", action="store_true", help="also play ranked dailies, which the server's results will list")
    add("--report", type=Path, default=Path("build/loadtest"), metavar="FOLDER", help="(default: %(default)s)")
    return parser.parse_args()


def _url(text: str) -> str:
    if not _URL.fullmatch(text):
        raise argparse.ArgumentTypeError("must be an address such as https://example.com/mines")
    return text.rstrip("/")


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text!r}")
    return int(text)


@contextmanager
def _own_server() -> Iterator[str]:
    from tests.servers.stack import Stack  # slow to import

    os.environ[server.KEY] = secrets.token_hex(16)
    with Stack() as stack:
        stack.start_redis()
        stack.start_worker()
        yield stack.start_api(api_keys=os.environ[server.KEY]).url


def _refusal(url: str, ranked: bool) -> str | None:
    """One sentence now, in place of thousands of failed requests."""
    try:
        with server.get(url, "/v1/series") as answer:
            if answer.status != 200:
                return f"{url}/v1/series answers {answer.status}. {_ADVICE.get(answer.status, '')}"
        if ranked or server.headers():
            with server.get(url, "/v1/results") as answer:
                if answer.status == 401:
                    return f"Set {server.KEY} to one of the server's MINEWRIGHT_API_KEYS."
    except (OSError, HTTPException, ValueError) as error:
        return f"{url} cannot be reached: {error}"
    return None


def _load(url: str, ranked: bool, options: argparse.Namespace) -> str | None:
    """What went wrong, if anything did."""
    options.report.mkdir(parents=True, exist_ok=True)
    page, figures = options.report / "report.html", options.report / "locust_total.json"
    figures.unlink(missing_ok=True)
    locust = [sys.executable, "-m", "locust", "--locustfile", _FILES, "--host", url, "--headless", "--only-summary"]
    locust += ["--loglevel", "WARNING", "--html", str(page), "--csv", str(options.report / "locust")]
    locust += ["--users", str(options.users), "--spawn-rate", str(max(10, options.users // _SECONDS_TO_ARRIVE))]
    locust += ["--run-time", f"{options.seconds}s", *_USERS, *["RankedPlayer"] * ranked]
    if subprocess.run(locust, timeout=options.seconds + 120).returncode:
        return f"FAILED: there were errors. See {page}."
    total = json.loads(figures.read_text())
    if not total["requests"]:
        return "FAILED: no request was answered."
    verdict = f"the 99th percentile is {total['p99']} ms, and the limit is {options.p99}. See {page}."
    if total["p99"] > options.p99:
        return f"FAILED: {verdict}"
    print(f"Passed: no errors; {verdict}")
    return None


if __name__ == "__main__":
    main()
