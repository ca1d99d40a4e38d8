"""Keys, the rate limit and proxies."""

import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.servers.proxy import nginx
from tests.servers.stack import wait_until
from tests.support import ASYNC, SECRET, client_for, problem

KEYS = ["first-key-0123456789", "second-key-0123456789"]
BATCH = {"difficulty": "beginner", "count": 2}
ENDLESS = {"width": 30, "height": 16, "mines": 200, "no_guess": True, "method": "rejection"}


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def sent_by(addresses):
    return {"X-Forwarded-For": addresses}


def test_keys_guard_the_costly_routes_and_each_is_a_client(stack):
    server = stack.start_api(
        False, api_keys=", ".join(KEYS), trusted_proxies="127.0.0.1", log_level="debug", max_backlog=3
    )
    with client_for(server) as api:
        guarded = [
            ("POST", "/v1/batches", BATCH),
            ("POST", "/v1/simulations", {"difficulty": "beginner", "boards": 5}),
            ("GET", "/metrics", None),
        ]
        for method, path, body in guarded:
            wrong = [bearer(KEYS[0][:-1]), bearer(",".join(KEYS)), {"Authorization": "Bearer"}]
            for headers in ({}, *wrong, {"Authorization": f"Basic {KEYS[0]}"}, {"Authorization": b"Bearer \xe9"}):
                refusal = api.request(method, path, json=body, headers=headers)
                assert "Bearer KEY" in problem(refusal, 401, "unauthorized")
                assert refusal.headers["www-authenticate"] == "Bearer"
            for headers in (bearer(KEYS[0]), {"Authorization": f"bearer {KEYS[1]}"}):
                assert api.request(method, path, json=body, headers=headers).status_code == 200
        assert api.post("/v1/boards", json={"difficulty": "beginner"}).status_code == 200
        assert api.get("/openapi.json").json()["paths"]["/metrics"]["get"]["security"] == [{"key": []}]

        def start_long_job(headers):
            reply = api.post("/v1/boards", json=ENDLESS, headers={"Prefer": "wait=0", **headers})
            return {202: "held", 429: "busy"}[reply.status_code]

        assert [start_long_job(sent_by("192.0.2.1")) for _ in range(4)] == ["held"] * 3 + ["busy"]
        assert start_long_job(sent_by("192.0.2.2")) == "held"
        assert start_long_job(sent_by("192.0.2.1") | bearer(KEYS[0])) == "held"
    server.stop()
    assert KEYS[0][:-1] not in server.log and KEYS[1] not in server.log


def test_replicas_share_the_rate_limit_and_drop_it_without_redis(stack):
    redis = stack.start_redis()
    servers = [stack.start_api(rate_limit=10, api_keys=KEYS[0]) for _ in range(2)]
    with client_for(servers[0]) as first, client_for(servers[1]) as second:
        with ThreadPoolExecutor(8) as threads:
            # No proxy is trusted, so the header counts for nothing.
            replies = list(
                threads.map(
                    lambda n: (first, second)[n % 2].get("/v1/presets", headers=sent_by(f"192.0.2.{n}")), range(24)
                )
            )
        assert Counter(reply.status_code for reply in replies) == {200: 10, 429: 14}
        refusal = first.get("/v1/presets")
        assert "10 requests a minute" in problem(refusal, 429, "busy")
        assert 2 < int(refusal.headers["retry-after"]) <= 60
        assert 0 < stack.redis.ttl("minewright:rate:127.0.0.1") <= 60
        assert {first.get(path).status_code for path in ("/healthz", "/readyz")} == {200}
        assert first.get("/v1/presets", headers=bearer(KEYS[0])).status_code == 200

        assert servers[0].log.count("127.0.0.1 forwarded a request, but is not a trusted proxy") == 1

        redis.stop(signal.SIGKILL)
        assert {first.get("/v1/presets").status_code for _ in range(15)} == {200}
        stack.start_redis()
        wait_until(lambda: first.get("/v1/presets").status_code == 429, what="the limit to hold again")


@pytest.fixture(scope="module")
def behind_proxy(shared_stack):
    settings = {"root_path": "/mines/", "trusted_proxies": "127.0.0.1, 10.0.0.0/8", "rate_limit": 3}
    server = shared_stack.start_api(with_redis=False, api_keys=KEYS[0], daily_secret=SECRET, **settings)
    yield server
    server.stop()


def test_only_a_trusted_proxy_names_the_client(behind_proxy):
    with nginx(behind_proxy.url) as proxy:
        for address in ("127.0.0.2", "127.0.0.3"):
            with proxy.client(address) as visitor:
                lies = [sent_by(f"192.0.2.{n}") for n in range(5)]
                assert [visitor.get("/mines/v1/presets", headers=lie).status_code for lie in lies] == 3 * [200] + 2 * [
                    429
                ]


@pytest.mark.parametrize(
    "spellings",
    [
        ["192.0.2.7", "192.0.2.7:4711", "::ffff:192.0.2.7", "1.1.1.1, 192.0.2.7, 10.1.2.3"],
        ["2001:db8::1", "[2001:db8::2]:80", "2001:DB8:0:0:ffff::", "junk, 2001:db8::3"],
        ["10.0.0.9", "10.0.0.9, 10.0.0.1", "10.0.0.9, ::ffff:10.0.0.1", "10.0.0.9:80"],
        ["junk", "[key:0]", "192.0.2.8, unknown, 10.0.0.9", "x" * 5000],
    ],
)
def test_one_client_however_it_is_written(behind_proxy, spellings):
    with client_for(behind_proxy) as api:
        assert [api.get("/v1/presets", headers=sent_by(each)).status_code for each in spellings] == [200, 200, 200, 429]
    assert "not a trusted proxy" not in behind_proxy.log


def test_a_job_can_be_followed_under_a_root_path(behind_proxy):
    with nginx(behind_proxy.url) as proxy, proxy.client() as site:
        site.headers.update(bearer(KEYS[0]))
        location = site.post("/mines/v1/batches", json=BATCH, headers=ASYNC).headers["location"]
        assert location.startswith("/mines/v1/jobs/")
        assert len(wait_until(lambda: site.get(location).json()["result"])["boards"]) == 2
        assert site.get("/mines/openapi.json").json()["servers"] == [{"url": "/mines"}]
        assert "/mines/docs" in problem(site.get("/mines/v1/mines"), 404, "not_found")
