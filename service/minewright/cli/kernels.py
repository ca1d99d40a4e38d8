"""Telling the user that kernels are being compiled."""

import sys
import time
from typing import TYPE_CHECKING

import click

from minewright.logs import log

if TYPE_CHECKING:
    from minewright.engine.compiler import Compiler


def compile_kernels() -> None:
    """Let a command compile just the kernels that it uses, saying so on standard error if any is not yet cached."""
    from minewright.engine.kernels.compiling import before_first_compile

    message = "Compiling the kernels that this needs. That takes up to half a minute, and happens once."
    before_first_compile(lambda: click.echo(message, err=True))


def follow(compiler: "Compiler") -> None:
    """Wait until every stage is compiled, with a bar on a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

    from minewright.engine.warm import STAGES

    if not compiler.stages_left:
        return
    log.warning("Compiling the kernels, which happens once, and takes a minute or two.")
    columns = (SpinnerColumn(), "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty(), redirect_stdout=False
    ) as progress:
        bar = progress.add_task("", total=len(STAGES))
        while left := compiler.stages_left:
            progress.update(bar, completed=len(STAGES) - len(left), description="Compiling")
            time.sleep(0.1)
    log.info("The kernels are compiled.")
