"""A primary and its replicas under real Sentinels, behind a proxy that asks them where to send each new connection."""

import select
import socket
import socketserver
import threading
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from redis import Redis

from tests.servers.programs import redis_server
from tests.servers.stack import Stack, free_port, wait_until

NAME = "games"
_SENTINEL = f"port {{}}\nbind 127.0.0.1\nsentinel monitor {NAME} 127.0.0.1 {{}} 2\n"
# Redis would wait before it copies to a replica, and would not stop while it does or while it writes its first log.
AT_ONCE = ("--repl-diskless-sync-delay", "0", "--shutdown-timeout", "0", "--appendonly", "no")


def start_replica(stack, primary):
    process = stack.start_redis("--replicaof", "127.0.0.1", str(primary.redis_port), *AT_ONCE)
    wait_until(lambda: stack.redis.info("replication")["master_link_status"] == "up", what="the replica")
    return process


@dataclass
class Sentinels:
    url: str
    sentinel: Redis

    @property
    def primary_port(self):
        return int(self.sentinel.sentinel_master(NAME)["port"])


@contextmanager
def sentinels(folder, replicas):
    with ExitStack() as running:
        primary = running.enter_context(Stack())
        primary.start_redis(*AT_ONCE)
        for _ in range(replicas):
            start_replica(running.enter_context(Stack()), primary)
        for port in [free_port() for _ in range(3)]:
            (file := folder / f"{port}.conf").write_text(_SENTINEL.format(port, primary.redis_port))
            primary.start([redis_server(), str(file), "--sentinel"])
        sentinel = running.enter_context(Redis("127.0.0.1", port, protocol=2))

        def linked():
            return [each for each in sentinel.sentinel_slaves(NAME) if each["master-link-status"] == "ok"]

        wait_until(lambda: len(linked()) == replicas, what="Sentinel to find the replicas")
        proxy = running.enter_context(socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Relay))
        proxy.daemon_threads = True
        proxy.sentinels = Sentinels(f"redis://127.0.0.1:{proxy.server_address[1]}/0", sentinel)
        threading.Thread(target=proxy.serve_forever, args=[0.05]).start()
        running.callback(proxy.shutdown)
        yield proxy.sentinels


class _Relay(socketserver.BaseRequestHandler):
    """A connection stays with the server that it first reached."""

    def handle(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.sentinels.primary_port)) as redis:
            other = {redis: self.request, self.request: redis}
            for end in other:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (source := select.select(other, [], [])[0][0]).recv(65536):
                other[source].sendall(data)
