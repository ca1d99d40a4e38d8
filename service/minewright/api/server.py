"""Serving the application with uvicorn, and stopping without dropping a request."""

import gc
import signal
import socket
import sys
from pathlib import Path
from types import FrameType

import uvicorn

from minewright.api.app import create_app
from minewright.api.connection import IDLE_SECONDS, BoundedConnection
from minewright.api.middleware import RequestMiddleware
from minewright.api.requests import MAX_WAIT_SECONDS
from minewright.daily.served import ServedDays
from minewright.logs import log
from minewright.settings import Settings


def serve(settings: Settings, served: ServedDays, listener: socket.socket, job_folder: Path) -> None:
    app = create_app(settings, served, job_folder)

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            """After SIGTERM, go on serving while load balancers notice."""
            config.timeout_lame_duck = settings.drain_seconds if sig == signal.SIGTERM else 0  # type: ignore[assignment]
            self.should_exit = True

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            app.services.stopping.set()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        RequestMiddleware(app, settings.trusted_proxies),
        lifespan="on",
        http=BoundedConnection,
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,  # RequestMiddleware applies them, once it has seen the proxy's own address
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=MAX_WAIT_SECONDS + 5,
    )
    # Importing leaves many objects that live for good, and each full collection over them would stall requests.
    gc.freeze()
    gc.enable()
    # The event loop gives up the GIL at each system call, and by default waits 5 ms to have it back from a thread.
    sys.setswitchinterval(0.0005)
    Server(config).run([listener])
    log.info("The server has stopped.")
