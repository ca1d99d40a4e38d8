"""The steps of a build: lower each kernel, make machine code of each group, and link. All but the last are shared
among processes, and each is skipped if the cache has its result."""

import multiprocessing
import os
import signal
import sys
from concurrent.futures import Executor, ProcessPoolExecutor
from importlib import import_module
from typing import Any

from filelock import FileLock

from minewright_build import cache
from minewright_build.linking import link
from minewright_build.sources import builder_digest, cache_folder, digest, sources_digest
from minewright_build.targets import BOUNDS, PLATFORMS, Target

_MOST_PROCESSES = 4  # each takes about 300 MB


def build(targets: list[Target]) -> None:
    """Put these libraries in the cache. A second builder of the same sources waits for the first."""
    sources = sources_digest()
    _end_quietly_on_ctrl_c()
    with FileLock(cache_folder() / f"{sources}.lock"):
        missing = [target for target in targets if cache.read(target.name_in_cache(sources)) is None]
        if not missing:
            return
        processes = min(os.cpu_count() or 1, _MOST_PROCESSES)
        pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _end_quietly_on_ctrl_c)
        try:
            libraries = _libraries(pool, missing)
        finally:
            pool.shutdown(cancel_futures=True)
        if sources_digest() != sources:
            sys.exit("A kernel was edited during the build. Run this again.")
        for target, library in zip(missing, libraries, strict=True):
            cache.write(target.name_in_cache(sources), library)
    cache.forget_unused()


def _end_quietly_on_ctrl_c() -> None:
    """Nothing needs cleaning up, and Python would wait for LLVM and then print a traceback from each process."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _libraries(pool: Executor, targets: list[Target]) -> list[bytes]:
    groups: dict[str, str] = _start(pool, "entries", "list_entries").result()
    # Two forms of one entry share few kernels, so processes that lower them side by side seldom do the same work.
    lowered = {
        (name, checks_bounds): _start(pool, "entries", "lower_entry", name, checks_bounds)
        for checks_bounds in {target.level == BOUNDS for target in targets}
        for name in groups
    }
    pieces = {key: task.result() for key, task in lowered.items()}
    objects = {
        (target, group): pool.submit(
            _object_file,
            {name: pieces[name, target.level == BOUNDS] for name in groups if groups[name] == group},
            target,
        )
        for target in targets
        for group in sorted(set(groups.values()))
    }
    return [
        link([task.result() for key, task in objects.items() if key[0] == target], groups, target) for target in targets
    ]


def _object_file(entries: dict[str, str], target: Target) -> bytes:
    machine = [PLATFORMS[target.platform].llvm, target.processor, target.level]
    name = f"object.{digest([builder_digest('machine_code.py'), *machine, *entries.values()])}"
    return cache.read_or_make(name, lambda: _run("machine_code", "object_file", entries, target))


def _start(pool: Executor, *call: Any) -> Any:
    return pool.submit(_run, *call)


def _run(module: str, function: str, *arguments: Any) -> Any:
    """By name, so that only the pool's processes import numba."""
    return getattr(import_module(f"minewright_build.{module}"), function)(*arguments)
