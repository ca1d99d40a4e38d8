"""A start on a terminal, and on a system that lacks what Windows lacks."""

import os
import pty
import subprocess
import sys
import threading
from contextlib import suppress

import httpx
import pytest

from tests.servers.stack import MINEWRIGHT, clean_environment, free_port, wait_until
from tests.support import ASYNC, EXPERT, client_for, result_of

LIKE_WINDOWS = """
import mmap, multiprocessing.context, os, signal, sys
for name in ("fcntl", "uvloop", "resource", "pwd", "grp", "termios"):
    sys.modules[name] = None
del os.fork, os.forkpty, mmap.MAP_PRIVATE, mmap.MAP_ANONYMOUS
del signal.pthread_sigmask, signal.SIGHUP, signal.SIGALRM
del multiprocessing.context._concrete_contexts["fork"], multiprocessing.context._concrete_contexts["forkserver"]
"""


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=clean_environment() | environment, capture_output=True, text=True, timeout=300)


def test_a_terminal_shows_requests_as_plain_text():
    port, (terminal, screen), shown = free_port(), pty.openpty(), bytearray()

    def watch():
        with suppress(OSError):
            while text := os.read(terminal, 65536):
                shown.extend(text)

    threading.Thread(target=watch, daemon=True).start()
    environment = clean_environment(port=port, drain_seconds=0) | {"TERM": "xterm"}
    server = subprocess.Popen([*MINEWRIGHT, "serve"], env=environment, stdout=screen, stderr=screen)
    os.close(screen)
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client:
            wait_until(lambda: b"Serving on" in shown, 60)
            assert client.post("/v1/boards", json=EXPERT).json()["analysis"]["no_guess"]
            client.get("/forged%0A12:00:00 error%1B[2J")
            wait_until(lambda: b"/forged" in shown)
    finally:
        server.kill()
        server.wait()
    os.close(terminal)
    assert b"POST /v1/boards 200" in shown
    assert b'"level"' not in shown
    assert b"\x1b[2J" not in shown


@pytest.fixture
def like_windows(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(LIKE_WINDOWS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def test_the_library_and_commands_need_no_unix(like_windows):
    assert "fcntl" in python("import fcntl").stderr
    assert python("import minewright; print(minewright.generate('beginner', no_guess=True).mines)").stdout == "10\n"
    command = "import sys, minewright.cli; sys.argv[1:] = {!r}.split(); minewright.cli.main()"
    assert python(command.format("generate --difficulty beginner --no-guess")).stdout.count("*") == 10
    assert "cannot fork" in python(command.format("serve --port 0 --processes 2")).stderr


def test_one_server_needs_no_unix(like_windows, stack):
    server = stack.start_api(with_redis=False)
    with client_for(server) as client:
        assert client.post("/v1/boards", json=EXPERT).json()["mines"] == 99
        assert (
            len(result_of(client, client.post("/v1/batches", json=EXPERT | {"count": 3}, headers=ASYNC))["boards"]) == 3
        )
        assert client.post("/v1/games", json=EXPERT).json()["status"] == "ready"
    assert server.stop() == 0
