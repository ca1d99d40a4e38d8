"""Settings that are wrong, or misspelt."""

import pytest

from minewright.engine.errors import InvalidRequest
from minewright.settings import doubts, read_settings
from tests.support import KEY


def warnings(**settings):
    environment = {f"MINEWRIGHT_{name}": value for name, value in settings.items()}
    read_settings(environment)
    return doubts(environment)


def test_doubtful_settings_are_warned_of(stack):
    assert warnings(DAILY_SECRET="x" * 16, API_SERVICE_HOST="a", API_PORT_80_TCP_ADDR="a", CACHE_DIR="a") == []
    assert warnings(REDIS_SERVICE_HOST="a", REDIS_PORT="tcp://a:6379", API_KEY="") == []
    assert read_settings({"MINECRAFT_API_KEYS": "a", "PLAYWRIGHT_HOST": "a"}) == read_settings({})
    log = stack.start_api(with_redis=False, url="hush-1").log
    assert "MINEWRIGHT_URL is not a setting, and is ignored" in log and "hush" not in log


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        ("MINEWRIGHT_API_KEY", "API_KEYS"),
        ("MINEWRIGHT_KEY", "API_KEYS"),
        ("MINEWRITE_API_KEYS", "API_KEYS"),
        ("minewright_api_keys", "API_KEYS"),
        ("MINEWRIGHT_SECRET", "DAILY_SECRET"),
        ("MINEWRIGHT_DAILY_SECRETS_FILE", "DAILY_SECRET_FILE"),
        ("MINEWRIGHT_REDIS", "REDIS_URL"),
        ("MINEWRIGHT_STATE_FOLDER", "STATE_DIR"),
        ("MINEWRIGHT_SERIES_FILES", "SERIES_FILE"),
    ],
)
def test_a_slip_in_a_name_stops_the_start(slip, meant):
    with pytest.raises(InvalidRequest, match=rf"{slip} is not a setting: did you mean MINEWRIGHT_{meant}\?") as raised:
        read_settings({slip: KEY})
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("API_KEYS", " , "),
        ("API_KEYS", "hush hush hush hush"),
        ("API_KEYS", f"{KEY},hush-0123456789"),
        ("REDIS_IS_DURABLE", "maybe"),
        ("RATE_LIMIT", "10/min"),
        ("TRUSTED_PROXIES", "proxy.example"),
        ("ROOT_PATH", "mines"),
        ("ROOT_PATH", "//example.com"),
        ("ROOT_PATH", '/a"b'),
        ("INLINE_NO_GUESS", "maybe"),
    ],
)
def test_a_wrong_setting_is_named(name, value):
    with pytest.raises(InvalidRequest, match=f"MINEWRIGHT_{name} must be") as raised:
        warnings(**{name: value})
    assert "hush" not in str(raised.value)
