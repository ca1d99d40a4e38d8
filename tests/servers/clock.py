"""A clock that a test sets, for the processes that it starts."""

import os
import time
from datetime import datetime
from pathlib import Path

# Python imports this on start, so a process's clock is ahead of the real one by what the file says.
_SHIFTED = """
import pathlib, time
real, shift = time.time, pathlib.Path(__file__).with_name("shift")
time.time = lambda: real() + float(shift.read_text())
"""


class Clock:
    def __init__(self, folder: Path, moment: str) -> None:
        self._folder = folder
        (folder / "sitecustomize.py").write_text(_SHIFTED)
        self.environment = {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}
        self.set(moment)

    def set(self, moment: str, seconds_later: float = 0) -> None:
        now = time.time_ns() / 1e9  # a test may have patched time.time
        shift = datetime.fromisoformat(moment).timestamp() + seconds_later - now
        (self._folder / "next").write_text(str(shift))
        (self._folder / "next").replace(self._folder / "shift")
