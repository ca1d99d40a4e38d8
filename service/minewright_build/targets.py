"""The platforms that we build for, and the processors of each."""

import os
import platform
import sys
from typing import NamedTuple


class Platform(NamedTuple):
    llvm: str
    zig: str
    wheel: str
    levels: dict[str, str]  # for each library, LLVM's name of the oldest processor that runs it


_X86 = {"baseline": "x86-64", "avx2": "x86-64-v3", "avx512": "x86-64-v4"}
_ARM = {"baseline": "generic"}

PLATFORMS = {
    "linux-x86_64": Platform("x86_64-unknown-linux-gnu", "x86_64-linux-gnu", "linux_x86_64", _X86),
    "linux-arm64": Platform("aarch64-unknown-linux-gnu", "aarch64-linux-gnu", "linux_aarch64", _ARM),
    "macos-arm64": Platform("arm64-apple-macosx11.0", "aarch64-macos.11.0", "macosx_11_0_arm64", _ARM),
    "windows-x86_64": Platform("x86_64-pc-windows-msvc", "x86_64-windows-gnu", "win_amd64", _X86),
}
BOUNDS = "bounds"  # one more library: the baseline, with every index checked


class Target(NamedTuple):
    platform: str
    level: str

    @property
    def processor(self) -> str:
        return PLATFORMS[self.platform].levels["baseline" if self.level == BOUNDS else self.level]

    @property
    def file_name(self) -> str:
        return f"{self.level}.{'pyd' if self.platform.startswith('windows') else 'so'}"

    def name_in_cache(self, sources: str) -> str:
        return f"library.{sources}.{self.platform}.{self.level}"


def this_platform() -> str:
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    machine = platform.machine().lower()
    name = f"{system}-{ {'amd64': 'x86_64', 'aarch64': 'arm64'}.get(machine, machine) }"
    if name not in PLATFORMS or sys.maxsize < 2**32:
        raise SystemExit(f"Minewright needs a 64-bit Python on {', '.join(PLATFORMS)}. This is {name}: use the image.")
    return name


def wheel_targets() -> list[Target]:
    """WHEEL_PLATFORM asks for another platform's wheel."""
    name = os.environ.get("WHEEL_PLATFORM") or this_platform()
    if name not in PLATFORMS:
        raise SystemExit(f"WHEEL_PLATFORM must be one of {', '.join(PLATFORMS)}, not {name!r}.")
    return [Target(name, level) for level in PLATFORMS[name].levels]
