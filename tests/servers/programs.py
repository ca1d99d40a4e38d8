"""Finding the programs that tests and benchmarks need: on PATH, else from conda-forge, with no root."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from filelock import FileLock

TOOLS = Path(__file__).resolve().parents[2] / ".tools"
# The conda-forge package of each program.
_PACKAGES = {
    "biome": "biome ==2.4.10",  # a newer one may have more rules
    "dart": "dart-sdk ==3.12.1",
    "redis-server": "redis-server >=7",
    "docker-compose": "docker-compose",
    "kubectl": "kubernetes-client",
    "kube-apiserver": "kubernetes-server",
    "etcd": "etcd",
    "python3.15": "python 3.15.* *_cp315",  # the newest that we allow
    "python3.13": "python 3.13.*",  # the image's
}


def redis_server() -> str:
    return shutil.which("redis-server") or shutil.which("valkey-server") or from_conda_forge("redis-server")


def if_installed(program: str) -> str:
    """For a test, which is skipped without it. With SKIP_NOTHING set, it comes from conda-forge."""
    import pytest

    if os.environ.get("SKIP_NOTHING"):
        return from_conda_forge(program)
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def from_conda_forge(program: str) -> str:
    path = TOOLS / program / "bin" / program
    with FileLock(TOOLS / f"{program}.lock"):  # tests run side by side
        if not path.exists():
            print(f"Installing {program} from conda-forge into {TOOLS.name}/", file=sys.stderr)
            asyncio.run(_install(_PACKAGES[program], TOOLS / program))
    return str(path)


def foreign_python(platform: str, version: str) -> Path:
    """The folder of a Python for another of conda's platforms, to run under an emulator."""
    from rattler import BuildString, GenericVirtualPackage, PackageName, Subdir, Version, install, solve

    async def fetch(prefix: Path) -> None:
        has = ["__glibc", "__linux", "__unix"] if platform.startswith("linux") else ["__win"]
        system = [GenericVirtualPackage(PackageName(name), Version("10"), BuildString("0")) for name in has]
        wanted, platforms = [f"python {version}.*"], [platform, "noarch"]
        records = await solve(["conda-forge"], wanted, platforms=platforms, virtual_packages=system)
        await install(records, target_prefix=prefix, platform=Subdir(platform), show_progress=False)

    folder = TOOLS / f"python{version}-{platform}"
    with FileLock(TOOLS / f"{folder.name}.lock"):
        if not any(folder.glob("conda-meta/python-3*")):
            asyncio.run(fetch(folder))
    return folder


async def _install(package: str, prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [package], virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    print(from_conda_forge(sys.argv[1]))
