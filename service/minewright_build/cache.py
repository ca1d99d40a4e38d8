"""Files in the cache. Each is named for all that decides it, so none is ever out of date."""

import gzip
import os
import time
import zlib
from collections.abc import Callable
from contextlib import suppress

from minewright_build.sources import cache_folder

_KEPT_SECONDS = 30 * 24 * 3600


def read(name: str) -> bytes | None:
    """None if it is missing or damaged. gzip is there for its checksum."""
    file = cache_folder() / f"{name}.gz"
    try:
        content = gzip.decompress(file.read_bytes())
    except (OSError, EOFError, zlib.error):
        return None
    with suppress(OSError):
        os.utime(file)
    return content or None


def read_or_make(name: str, make: Callable[[], bytes]) -> bytes:
    if (content := read(name)) is None:
        content = make()
        write(name, content)
    return content


def write(name: str, content: bytes) -> None:
    draft = cache_folder() / f"{name}.{os.getpid()}"
    draft.write_bytes(gzip.compress(content, compresslevel=1))
    draft.replace(cache_folder() / f"{name}.gz")


def forget_unused() -> None:
    for file in cache_folder().iterdir():
        with suppress(OSError):
            if time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                file.unlink()
