"""What a connection can send or leave unread, and what that may cost the server."""

import gzip
import http.client
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest

from tests.servers.stack import wait_until
from tests.support import ASYNC, client_for, job_when, metric, problem

SPEC = b'{"difficulty": "beginner"}'
GET = b"GET /healthz HTTP/1.1\r\nHost: a\r\n"
POST = b"POST /v1/boards HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n" % len(SPEC)
OFFER = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"


def connect(api, sent=b""):
    connection = socket.create_connection((api.base_url.host, api.base_url.port), timeout=60)
    connection.sendall(sent)
    return connection


def answer(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return httpx.Response(response.status, headers=response.getheaders(), content=response.read())


def rest_of(connection):
    received = b""
    with suppress(ConnectionResetError):
        while piece := connection.recv(2**20):
            received += piece
    return received


@pytest.fixture(scope="module")
def silent(embedded):
    """Opened before the other tests here, so that their time-outs pass meanwhile."""
    with ExitStack() as connections:
        yield [connections.enter_context(connect(embedded, sent)) for sent in (b"", GET, POST + b"\r\n")]


pytestmark = pytest.mark.usefixtures("silent")


@pytest.mark.parametrize(
    "head",
    [
        GET + b"a: b\r\n" * 100_000,
        GET + b"a: b\r\n" * 100,
        GET + b"a: " + b"b" * 2**23 + b"\r\n",
        GET + b"a: " + b"b" * 70_000 + b"\r\n",
        b"GET /" + b"a" * 2**20,
        b"GET /%s HTTP/1.1\r\n" % (b"a" * 20_000),
    ],
    ids=["100,000 headers", "101 headers", "8 MB header", "70 KB header", "endless URL", "20 KB URL"],
)
def test_a_huge_head_is_refused(embedded, head):
    with connect(embedded, head + b"\r\n" * head.endswith(b"\n")) as connection:
        assert "65,536 bytes" in problem(answer(connection), 431, "headers_too_large")


def test_the_longest_id_and_a_large_cookie_fit(embedded):
    board = embedded.post("/v1/boards", json={"width": 255, "height": 255, "mines": 30_000}).json()
    assert embedded.get(f"/v1/boards/{board['id']}?format=mbf", headers={"Cookie": "a" * 32_000}).status_code == 200


@pytest.mark.parametrize(
    "sent", [b"\x16\x03\x01\x02\x00", b"CONNECT a:1 HTTP/1.1\r\n\r\n", b"GET / HTTP/1.1\r\nHost: a b/\r\n\r\n"]
)
def test_what_is_not_http_gets_a_problem(embedded, sent):
    with connect(embedded, sent) as connection:
        problem(answer(connection), 400, "malformed_request")


def test_an_offer_to_upgrade_is_declined_however_the_bytes_arrive(embedded):
    request = POST + OFFER + b"\r\n" + SPEC
    with connect(embedded) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for cut in (0, 20, len(request) - len(SPEC) - 1, len(request) - len(SPEC), len(request) - 3):
            connection.sendall(request[:cut])
            time.sleep(0.02)
            connection.sendall(request[cut:])
            assert answer(connection).json()["mines"] == 10
        connection.sendall(3 * request + GET + b"Connection: close\r\n\r\n")
        assert rest_of(connection).count(b"HTTP/1.1 200") == 4


def test_endless_pipelining_ends_the_connection(embedded):
    with connect(embedded, 1000 * (GET + b"\r\n")) as connection:
        assert rest_of(connection).count(b"HTTP/1.1 200") < 1000


def test_a_crowd_of_large_bodies_is_answered_in_turn(embedded):
    body = SPEC + b" " * 2**20
    with ExitStack() as stalled, ThreadPoolExecutor(20) as threads:
        for _ in range(10):  # these have sent nothing, so they hold no place
            stalled.enter_context(connect(embedded, b"POST /v1/boards HTTP/1.1\r\nContent-Length: 4000000\r\n\r\n"))
        replies = threads.map(lambda _: embedded.post("/v1/boards", content=body), range(20))
        assert {reply.status_code for reply in replies} == {200}


def test_a_huge_unknown_name_is_quoted_briefly(embedded):
    refusal = embedded.post("/v1/boards", json={"first_click": {"k" * 4_000_000: 1}})
    assert len(problem(refusal, 422, "invalid_request", "first_click." + "k" * 64)) < 200


def test_large_answers_are_compressed_when_asked(api):
    batch = {"difficulty": "expert", "count": 200, "seed": "gzip"}
    plain = api.post("/v1/batches", json=batch, headers={"Accept-Encoding": "gzip;q=0", "Prefer": "wait=30"})
    assert "content-encoding" not in plain.headers and int(plain.headers["content-length"]) == len(plain.content)
    packed = api.post("/v1/batches", json=batch, headers={"Accept-Encoding": "br, gzip;q=0.5", "Prefer": "wait=30"})
    assert (packed.headers["content-encoding"], packed.headers["vary"]) == ("gzip", "Accept-Encoding")
    assert packed.content == plain.content and packed.num_bytes_downloaded < len(plain.content) / 4
    assert "content-encoding" not in api.post("/v1/boards", json={"difficulty": "expert"}).headers


def test_a_compressed_answer_can_be_revalidated(embedded):
    path = "/static/reference/swagger-ui.css"
    etag = embedded.get(path).headers["etag"]
    assert etag == "W/" + embedded.get(path, headers={"Accept-Encoding": "identity"}).headers["etag"]
    assert embedded.get(path, headers={"If-None-Match": etag}).status_code == 304
    assert (embedded.head(path).status_code, embedded.head(path).content) == (200, b"")


def test_a_compressed_body_is_refused(embedded):
    refusal = embedded.post("/v1/boards", content=gzip.compress(SPEC), headers={"Content-Encoding": "gzip"})
    assert "uncompressed" in problem(refusal, 415, "unsupported_encoding")


def test_work_ends_with_its_only_waiter_and_shutdown_waits_for_no_slow_client(stack):
    server = stack.start_api(with_redis=False)
    with client_for(server) as api, ExitStack() as slow:
        body = json.dumps({"difficulty": "expert", "boards": 2_000_000}).encode()
        head = b"POST /v1/simulations HTTP/1.1\r\nPrefer: wait=30\r\nContent-Length: %d\r\n\r\n" % len(body)
        with connect(api, head + body):
            wait_until(lambda: metric(api, "minewright_thread_queue_depth"), what="the work to start")
        wait_until(lambda: '"status":499' in server.log, what="the request to end")
        wait_until(lambda: not metric(api, "minewright_thread_queue_depth"), 10, "the work to stop")

        accepted = api.post(
            "/v1/batches", json={"width": 255, "height": 255, "mines": 30_000, "count": 12}, headers=ASYNC
        )
        job_when(api, accepted, "done")
        unread = b"GET %s HTTP/1.1\r\n\r\n" % accepted.headers["location"].encode()
        for sent in (GET, POST + b"\r\n", unread):
            connection = slow.enter_context(connect(api, sent))
        assert connection.recv(12) == b"HTTP/1.1 200"
        assert server.stop(seconds=20) == 0
    assert '"level":"error"' not in server.log


def test_a_silent_client_is_not_waited_for(silent):
    nothing, half_a_head, no_body = silent
    assert "within 30 s" in problem(answer(no_body), 400, "malformed_request")
    assert (rest_of(nothing), rest_of(half_a_head), rest_of(no_body)) == (b"", b"", b"")
