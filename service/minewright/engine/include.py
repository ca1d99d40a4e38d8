"""The names that `include` takes: the costly fields of an analysis, which are left out unless asked for."""

from collections.abc import Iterable
from typing import Literal, TypeAlias, get_args

from minewright.engine.errors import InvalidRequest, quoted
from minewright.engine.spec import check_choice

Extra: TypeAlias = Literal["starts", "min_clicks"]
Include: TypeAlias = tuple[Extra, ...]

EXTRAS: Include = get_args(Extra)


def resolve_include(names: Iterable[str] | None) -> Include:
    """Each name once, in a fixed order."""
    if names is None or (isinstance(names, tuple) and not names):
        return ()
    if not isinstance(names, Iterable):
        raise InvalidRequest(f"include must be a list of {', '.join(EXTRAS)}, not {quoted(names)}.", "include")
    given = [names] if isinstance(names, str) else list(names)
    for name in given:
        check_choice("include", name, EXTRAS)
    return tuple(name for name in EXTRAS if name in given)
