"""The long-running commands."""

import gc
import os
import socket
import tempfile
from importlib import import_module
from pathlib import Path

import click

from minewright import logs
from minewright.cli.supervisor import run_processes
from minewright.engine.errors import InvalidRequest
from minewright.logs import log
from minewright.settings import Settings, doubts, read_settings

_processes_option = click.option(
    "--processes", type=click.IntRange(1, 256), help="How many processes to run. The default is 1."
)


@click.command()
@click.option("--host", help="The address to listen on. The default is 127.0.0.1.")
@click.option("--port", type=click.IntRange(0, 65535), help="The port to listen on. The default is 8000.")
@_processes_option
@click.option(
    "--rewrite-dailies", is_flag=True, help="Accept settings that change days which were served. It is for trying out."
)
def serve(host: str | None, port: int | None, processes: int | None, rewrite_dailies: bool) -> None:
    """Serve the API and the game. Jobs go to workers if MINEWRIGHT_REDIS_URL is set, else to threads."""
    settings = read_settings(os.environ, host=host, port=port, processes=processes)
    logs.configure(settings.log_level)
    from minewright.daily.opening import open_to_serve

    served = open_to_serve(settings, rewrite_dailies)
    with _bind(settings) as listener, tempfile.TemporaryDirectory(prefix="minewright-") as folder:
        _start_up(settings)
        if settings.processes > 1:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder  # prometheus_client reads it on import
        gc.disable()  # until `server.serve`: imports leave little garbage, and looking for it slows the start
        from prometheus_client.multiprocess import mark_process_dead

        from minewright.api import server

        if settings.redis_url:
            import_module("minewright.jobs.queued")  # before any fork, so that the processes share it
        listener.listen(2048)
        address, bound_port = listener.getsockname()[:2]
        where = f"[{address}]" if ":" in address else address
        log.info(
            "Serving on http://%s:%d, with jobs on %s.",
            where,
            bound_port,
            "workers" if settings.redis_url else "threads",
        )
        run_processes(
            settings.processes, lambda: server.serve(settings, served, listener, Path(folder)), mark_process_dead
        )


@click.command()
@_processes_option
def worker(processes: int | None) -> None:
    """Run jobs from the Redis at MINEWRIGHT_REDIS_URL."""
    settings = read_settings(os.environ, processes=processes)
    if not settings.redis_url:
        raise InvalidRequest("MINEWRIGHT_REDIS_URL must be set for a worker, such as redis://127.0.0.1:6379/0.")
    logs.configure(settings.log_level)
    _start_up(settings)
    from minewright_workers.worker import work

    run_processes(settings.processes, lambda: work(settings))


def _start_up(settings: Settings) -> None:
    for doubt in doubts(os.environ):
        log.warning(doubt)
    if settings.processes > 1 and not hasattr(os, "fork"):
        raise InvalidRequest("--processes (MINEWRIGHT_PROCESSES) must be 1 on this system, which cannot fork.")


def _bind(settings: Settings) -> socket.socket:
    """Bound before the API is imported, so that a port in use is reported at once."""
    try:
        found = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = found[0]
        listener = socket.socket(family, kind, protocol)
        if os.name != "nt":  # where it would let two servers share a port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        raise InvalidRequest(
            f"Cannot listen on {settings.host} port {settings.port} ({error}): "
            "change --host or --port (MINEWRIGHT_HOST, MINEWRIGHT_PORT)."
        ) from None
    return listener
