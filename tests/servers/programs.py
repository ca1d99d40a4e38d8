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
    "promtool": "prometheus",
    "python3.13": "python 3.13.*",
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


async def _install(package: str, prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [package], virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    print(from_conda_forge(sys.argv[1]))
