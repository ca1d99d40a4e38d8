import signal

import pytest
from hypothesis import settings

from tests.servers.stack import Stack
from tests.support import KEY, SECRET, client_for

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores SIGINT, and every process that a test starts would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def stack():
    """Nothing started: for tests that break things."""
    with Stack() as fresh:
        yield fresh


@pytest.fixture(scope="session")
def shared_stack():
    with Stack() as running:
        yield running


@pytest.fixture(scope="session")
def embedded(shared_stack):
    """A client of a server with no Redis."""
    with client_for(shared_stack.start_api(with_redis=False, daily_secret=SECRET)) as client:
        yield client


@pytest.fixture(scope="session")
def queued(shared_stack):
    """A client of a server with Redis and one worker."""
    shared_stack.start_redis()
    shared_stack.start_worker()
    with client_for(shared_stack.start_api(daily_secret=SECRET)) as client:
        yield client


@pytest.fixture(params=["embedded", "queued"])
def api(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def embedded_site(shared_stack):
    """A client with a key, as a site's backend is. Its server has keys, and shares the games of `embedded`."""
    with client_for(shared_stack.start_api(with_redis=False, daily_secret=SECRET, api_keys=KEY), KEY) as client:
        yield client


@pytest.fixture(scope="session")
def queued_site(shared_stack, queued):
    """The same, beside `queued`."""
    with client_for(shared_stack.start_api(daily_secret=SECRET, api_keys=KEY), KEY) as client:
        yield client


@pytest.fixture
def site(request, api):
    """The one of those two that shares the games of `api`."""
    return request.getfixturevalue(request.node.callspec.params["api"] + "_site")
