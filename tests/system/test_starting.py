"""The first start, a second install, and a system that lacks what Windows lacks."""

import json
import os
import pty
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from minewright.engine.kernels.cache import cache_folder
from minewright.engine.kernels.writing import write_board
from minewright.engine.warm import STAGES
from tests.servers.stack import MINEWRIGHT, clean_environment, free_port, wait_until
from tests.support import ASYNC, EXPERT, ROOT, client_for, result_of

LIKE_WINDOWS = """
import mmap, multiprocessing.context, os, signal, sys
for name in ("fcntl", "uvloop", "resource", "pwd", "grp", "termios"):
    sys.modules[name] = None
del os.fork, os.forkpty, mmap.MAP_PRIVATE, mmap.MAP_ANONYMOUS
del signal.pthread_sigmask, signal.SIGHUP, signal.SIGALRM
del multiprocessing.context._concrete_contexts["fork"], multiprocessing.context._concrete_contexts["forkserver"]
"""

UNUSED_ENTRIES = """
import importlib, json, pkgutil, minewright.engine, minewright.engine.warm
minewright.engine.warm.load_kernels()
found = pkgutil.walk_packages(minewright.engine.__path__, "minewright.engine.")
values = [value for each in found for value in vars(importlib.import_module(each.name)).values()]
entries = {value for value in values if getattr(value, "targetoptions", {}).get("nogil")}
def counts(entry):
    kinds_of_field = {signature[0] for signature in entry.signatures}
    return [bool(entry.signatures), len(entry.signatures) - len(kinds_of_field), len(entry.stats.cache_misses)]
print(json.dumps({entry.__name__: counts(entry) for entry in entries}))
"""


A_GRID = """
from minewright import Board
from minewright.engine.kernels.writing import write_board
print(Board(2, 1, bytes([1, 0])).grid, "compiled", len(write_board.stats.cache_misses))
"""


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=clean_environment() | environment, capture_output=True, text=True, timeout=300)


def test_the_stages_reach_every_kernel_and_a_second_install_compiles_none(kernels, tmp_path):
    shutil.copytree(ROOT / "service" / "minewright", tmp_path / "minewright", copy_function=shutil.copy)
    run = python(f"{UNUSED_ENTRIES}\nassert {str(tmp_path)!r} in minewright.engine.__file__", PYTHONPATH=str(tmp_path))
    assert run.returncode == 0, run.stderr
    entries = json.loads(run.stdout)
    assert "reject" in entries
    del entries["deal_and_measure"]  # only for `minewright.generate`, so a server would compile it in vain
    loaded_once = [True, 0, 0]  # for each kind of field, with nothing compiled
    assert {name: counts for name, counts in entries.items() if counts != loaded_once} == {}


def test_an_edit_recompiles_only_the_kernels_that_import_it(tmp_path):
    shutil.copytree(ROOT / "service" / "minewright", tmp_path / "minewright")
    code = """from minewright.engine.making.kernels import mix, search
print(mix.mix.stats.cache_path, search.reject.stats.cache_path)"""
    before = python(code, PYTHONPATH=str(tmp_path)).stdout.split()
    with (tmp_path / "minewright/engine/reasoning/kernels/weigh.py").open("a") as callee:
        callee.write("# edited\n")
    after = python(code, PYTHONPATH=str(tmp_path)).stdout.split()
    assert (before[0] == after[0], before[1] == after[1]) == (True, False)


def cached(folder):
    return {file: file.stat().st_mtime_ns for file in folder.rglob("*")}


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-99], lambda data: data[:512] + bytes(512) + data[1024:]]
)
def test_a_damaged_kernel_is_compiled_again(kernels, tmp_path, damage):
    whole = Path(write_board.stats.cache_path)
    folder = shutil.copytree(whole, tmp_path / whole.parent.name / whole.name)
    for file in folder.glob("*.gz"):
        file.write_bytes(damage(file.read_bytes()))
    runs = [python(A_GRID, MINEWRIGHT_CACHE_DIR=str(tmp_path)).stdout for _ in range(2)]
    assert runs == ["['*1'] compiled 1\n", "['*1'] compiled 0\n"]


def test_a_full_cache_is_only_read(kernels, stack, tmp_path):
    shutil.copytree(cache_folder(), tmp_path / cache_folder().name)
    before = cached(tmp_path)
    with client_for(stack.start_api(with_redis=False, cache_dir=tmp_path)) as client:
        assert client.post("/v1/games", json=EXPERT).json()["status"] == "ready"
    assert cached(tmp_path) == before


def test_a_lone_compiler_starts_afresh_half_way_to_give_its_memory_back(kernels, tmp_path):
    shutil.copytree(cache_folder(), tmp_path / cache_folder().name, ignore=shutil.ignore_patterns("*.done"))
    (tmp_path / "sitecustomize.py").write_text("import os; os.cpu_count = lambda: 1; print('started', flush=True)")
    code = "from minewright.engine.compiler import compile_once; compile_once(len)"
    run = python(code, MINEWRIGHT_CACHE_DIR=str(tmp_path), PYTHONPATH=str(tmp_path))
    assert run.stdout.split() == ["started"] * 3, "the caller, and then its child twice"
    assert len(list(tmp_path.glob("*/*.done"))) == len(STAGES)


def test_kernels_run_with_nowhere_to_keep_them(tmp_path):
    (tmp_path / "file").touch()
    assert python(A_GRID, MINEWRIGHT_CACHE_DIR=str(tmp_path / "file")).stdout == "['*1'] compiled 1\n"


def test_a_terminal_shows_requests_as_plain_text(kernels):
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
def like_windows(tmp_path, monkeypatch, kernels):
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
