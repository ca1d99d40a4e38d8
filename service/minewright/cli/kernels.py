"""Getting the kernels ready before a command needs them."""

import click


def compile_kernels() -> None:
    """Compile on the first run, saying so on standard error."""
    from minewright.engine.warm import compile_once

    compile_once(lambda message: click.echo(message, err=True))
