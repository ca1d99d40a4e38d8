"""`make stack`."""

import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx
import psutil

from tests.servers.stack import clean_environment, free_port, wait_until
from tests.service.playing import show, start
from tests.support import ROOT

STACK = [sys.executable, "-m", "tests.servers.stack"]


@contextmanager
def running(folder):
    port = free_port()
    with (
        subprocess.Popen(STACK, cwd=ROOT, env=clean_environment(port=port, state_dir=folder)) as run,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as api,
    ):
        try:
            wait_until(lambda: is_ready(api), seconds=90)
            children = psutil.Process(run.pid).children(recursive=True)
            yield api
        finally:
            run.send_signal(signal.SIGINT)
    assert (run.returncode, len(children)) == (0, 3)
    assert not any(child.is_running() for child in children)


def is_ready(api):
    try:
        return api.get("/readyz").is_success
    except httpx.TransportError:
        return False


def test_ctrl_c_leaves_no_process_and_the_next_start_has_the_games(tmp_path):
    with running(tmp_path) as api:
        game, daily = start(api, difficulty="beginner"), api.get("/v1/daily").json()
        environment = clean_environment(port=free_port(), state_dir=tmp_path)
        second = subprocess.run(STACK, cwd=ROOT, env=environment, capture_output=True, timeout=60)
        assert second.returncode == 1 and b"Another stack" in second.stderr
    with running(tmp_path) as api:
        assert (show(api, game), api.get("/v1/daily").json()) == (game, daily)
