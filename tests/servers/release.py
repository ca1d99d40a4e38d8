"""An earlier release, from the repository's history, to measure against and to upgrade from."""

import io
import os
import subprocess
import tarfile
from pathlib import Path

LAST_RELEASE = "f9af02f"
_ROOT = Path(__file__).resolve().parents[2]


def check_out(commit: str, folder: Path) -> dict[str, str] | None:
    """The environment in which `python -m minewright` runs that commit. None if git or the history is missing."""
    try:
        command = ["git", "archive", commit, "service", "workers"]
        archive = subprocess.run(command, cwd=_ROOT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return {"PYTHONPATH": os.pathsep.join(str(folder / part) for part in ("service", "workers"))}
