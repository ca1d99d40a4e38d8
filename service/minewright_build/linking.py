"""From object files to a Python extension. Zig is the C compiler and linker, so no platform needs tools of its own."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from minewright_build.sources import BUILDER
from minewright_build.targets import PLATFORMS, Target

_CALL = BUILDER / "call.c"
_C_OPTIONS = ["-fPIC", "-ffreestanding", "-fno-stack-protector", "-I."]


def link(objects: Iterable[bytes], entries: Iterable[str], target: Target) -> bytes:
    """No C library goes in. Python's functions and C's are those of the process that loads the result."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        inputs = ["call.o"]
        for index, content in enumerate(objects):
            inputs.append(f"{index}.o")
            (folder / inputs[-1]).write_bytes(content)
        (folder / "entries.h").write_text("".join(f"ENTRY({entry})\n" for entry in entries))
        options = ["-target", PLATFORMS[target.platform].zig, "-mcpu=baseline", "-O2", "-g0", "-nostdlib"]
        _zig(folder, "cc", *options, *_C_OPTIONS, "-c", _CALL, "-o", "call.o")
        _zig(folder, "cc", *options, "-shared", "-s", *inputs, *_imports(folder, target), "-o", target.file_name)
        return (folder / target.file_name).read_bytes()


def _imports(folder: Path, target: Target) -> list[str]:
    """Linux looks for a missing name in the whole process, and macOS does if asked. Windows must be told each DLL."""
    if not target.platform.startswith("windows"):
        return ["-undefined", "dynamic_lookup"] if target.platform.startswith("macos") else []
    names = {
        "python3": re.findall(r"^PYTHON [\w *]*?(\w+)[(;]", _CALL.read_text(), re.MULTILINE),
        "ucrtbase": ["exp", "floor", "log", "lgamma", "memcpy", "memmove", "memset"],
        "ntdll": ["__chkstk"],  # LLVM calls it before a large stack frame
    }
    for dll, functions in names.items():
        (folder / f"{dll}.def").write_text("\n".join([f"LIBRARY {dll}.dll", "EXPORTS", *functions, ""]))
        _zig(folder, "dlltool", "-m", "i386:x86-64", "-d", f"{dll}.def", "-l", f"{dll}.lib")
    return [f"{dll}.lib" for dll in names]


def _zig(folder: Path, *arguments: str | Path) -> None:
    environment = os.environ | {"ZIG_GLOBAL_CACHE_DIR": str(folder), "ZIG_LOCAL_CACHE_DIR": str(folder)}
    subprocess.run([sys.executable, "-m", "ziglang", *arguments], cwd=folder, env=environment, check=True)
