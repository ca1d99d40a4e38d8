"""From object files to a Python extension. Zig is the C compiler and linker, so no platform needs tools of its own."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from minewright_build.sources import BUILDER
from minewright_build.targets import PLATFORMS, Target

_CALL = BUILDER / "call.c"


def link(objects: Iterable[bytes], entries: Iterable[str], target: Target) -> bytes:
    """The library is linked with nothing: it finds Python's functions and C's in the process that loads it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        inputs = []
        for index, content in enumerate(objects):
            inputs.append(f"{index}.o")
            (folder / inputs[-1]).write_bytes(content)
        (folder / "entries.h").write_text("".join(f"ENTRY({entry})\n" for entry in entries))
        options = ["-target", PLATFORMS[target.platform].zig, "-mcpu=baseline", "-O2", "-g0", "-nostdlib"]
        _zig(
            folder,
            "cc",
            *options,
            "-fPIC",
            "-ffreestanding",
            "-fno-stack-protector",
            "-I.",
            "-c",
            _CALL,
            "-o",
            "call.o",
        )
        _zig(folder, "cc", *options, "-shared", "call.o", *inputs, "-o", target.file_name)
        return (folder / target.file_name).read_bytes()


def _zig(folder: Path, *arguments: str | Path) -> None:
    environment = os.environ | {"ZIG_GLOBAL_CACHE_DIR": str(folder), "ZIG_LOCAL_CACHE_DIR": str(folder)}
    subprocess.run([sys.executable, "-m", "ziglang", *arguments], cwd=folder, env=environment, check=True)
