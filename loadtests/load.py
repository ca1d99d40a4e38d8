"""Run the locust users, headless and for a bounded time, against a real stack on loopback. Any error fails it."""

import argparse
import subprocess
import sys
from pathlib import Path

from tests.servers.stack import Stack


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--users", type=int, default=120)
    arguments = parser.parse_args()
    with Stack() as stack:
        stack.start_redis()
        stack.start_worker()
        users = ",".join(str(Path(__file__).with_name(name)) for name in ("locustfile.py", "players.py"))
        locust = [sys.executable, "-m", "locust", "--locustfile", users]
        locust += ["--headless", "--only-summary", "--loglevel", "WARNING", "--host", stack.start_api().url]
        locust += ["--users", str(arguments.users), "--spawn-rate", "40", "--run-time", f"{arguments.seconds}s"]
        status = subprocess.run(locust, timeout=arguments.seconds + 60).returncode
    sys.exit(status)


if __name__ == "__main__":
    main()
