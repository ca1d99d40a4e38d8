"""Filling the kernel cache from other processes, as the compiler keeps hundreds of megabytes for good.

Processes agree through files in the cache, where each stage can be asked for, locked and done.
`python -m minewright.engine.compiler` returns when the cache is full.
"""

import math
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from minewright.engine.kernels.cache import ENGINE, cache_folder, source_digest
from minewright.engine.warm import FIRST_STAGES, STAGES

_POLL_SECONDS = 0.1
_STAGES_FOR_ONE_PROCESS = 8  # they take about 500 MB
_MEMORY_FOR_TWO = 1_500_000_000  # 500 MB for each compiler, and the server
_MEMORY_LIMITS = [Path("/sys/fs/cgroup", name) for name in ("memory.max", "memory/memory.limit_in_bytes")]


class Compiler:
    """Compiles what the cache lacks while the caller goes on. Forked copies of the caller can watch it too."""

    def __init__(self) -> None:
        self._children: list[subprocess.Popen[bytes]] = []
        self._failure = cache_folder() / f"failed-{os.getpid()}"

    def __enter__(self) -> Self:
        if _stages_left() and _can_write(self._failure):
            self.ask_for(FIRST_STAGES)
            self._children = [_start("forwards"), _start("backwards")] if _has_room_for_two() else [_start("forwards")]
            self._watcher = threading.Thread(target=self._note_failure, daemon=True)
            self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        for child in self._children:
            with child:
                child.kill()
        if self._children:
            self._watcher.join()
            self._failure.unlink(missing_ok=True)

    @property
    def stages_left(self) -> list[str]:
        """None if no child can compile them: loading a stage then compiles it, or shows the error."""
        return _stages_left() if self._children and not self._failure.exists() else []

    def ask_for(self, stages: Iterable[str]) -> None:
        """Have these compiled next, after any that were asked for before."""
        for stage in stages:
            with suppress(OSError):
                _mark(stage, "asked").touch(exist_ok=False)

    def _note_failure(self) -> None:
        """Either child compiles whatever the other has not."""
        if all([child.wait() for child in self._children]):  # noqa: C419 (waits for both)
            self._failure.touch()


def compile_once(say: Callable[[str], object]) -> None:
    """Return when the cache is full."""
    with Compiler() as compiler:
        if compiler.stages_left:
            say("Compiling the kernels. This takes a minute or two, and happens once.")
        while compiler.stages_left:
            time.sleep(_POLL_SECONDS)


def _can_write(file: Path) -> bool:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        file.unlink()
    except OSError:
        return False
    return True


def _has_room_for_two() -> bool:
    memory = [int(text) for file in _MEMORY_LIMITS if file.exists() and (text := file.read_text().strip()) != "max"]
    if hasattr(os, "sysconf"):
        memory.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    return (os.cpu_count() or 1) > 1 and all(size >= _MEMORY_FOR_TWO for size in memory)


def _start(direction: str) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-m", "minewright.engine.compiler", direction]
    # In a session of its own it is spared Ctrl-C, which its parent reports.
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)


@cache
def _sources() -> str:
    return source_digest(ENGINE.glob("**/kernels/*.py"))


def _mark(stage: str, state: str) -> Path:
    return cache_folder() / f"{_sources()}-{stage.replace(' ', '-')}.{state}"


def _stages_left() -> list[str]:
    return [stage for stage in STAGES if not _mark(stage, "done").exists()]


def _asked_at(stage: str) -> float:
    mark = _mark(stage, "asked")
    return mark.stat().st_mtime if mark.exists() else math.inf


def _compile_stage(stage: str) -> bool:
    """False if another process is at it."""
    with suppress(Timeout), FileLock(_mark(stage, "lock"), blocking=False):
        if not _mark(stage, "done").exists():
            STAGES[stage]()
            _mark(stage, "done").touch()
        return True
    return False


def _compile_as_child(backwards: bool) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    compiled = 0
    while left := _stages_left():
        if compiled == _STAGES_FOR_ONE_PROCESS:
            os.execv(sys.executable, sys.orig_argv)  # only starting afresh gives the memory back
        if any(map(_compile_stage, sorted(left[::-1] if backwards else left, key=_asked_at))):
            compiled += 1
        else:
            time.sleep(_POLL_SECONDS)


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    if sys.argv[1:]:
        _compile_as_child(sys.argv[1] == "backwards")
    else:
        compile_once(print)
        sys.exit(bool(_stages_left()))
