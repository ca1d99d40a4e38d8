"""Values on their way in from NumPy, and on their way out as JSON."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import msgspec
import numpy as np
from msgspec.structs import asdict

from minewright.engine.board import Board
from minewright.engine.playing.game import Move
from minewright.engine.shape import Shape
from minewright.engine.spec import MinStalls
from minewright.formats import Replay
from minewright.schemas.boards import board_json

Arguments = ParamSpec("Arguments")
T = TypeVar("T")

_PLAIN = {str, int, bool, float, bytes, type(None), Board}


def takes_numpy(function: Callable[Arguments, T]) -> Callable[Arguments, T]:
    """The engine takes only Python's own numbers, which cannot overflow."""

    @wraps(function)
    def converting(*args: Arguments.args, **kwargs: Arguments.kwargs) -> T:
        named: Any = kwargs if _PLAIN.issuperset(map(type, kwargs.values())) else plain(kwargs)
        listed: Any = args if _PLAIN.issuperset(map(type, args)) else plain(args)
        return function(*listed, **named)

    return converting


def plain(value: Any) -> Any:
    kind = type(value)
    if kind is tuple or kind is list:
        return value if _PLAIN.issuperset(map(type, value)) else kind(map(plain, value))
    if kind is dict:
        return {name: each if type(each) in _PLAIN else plain(each) for name, each in value.items()}
    if kind in (Move, Shape, MinStalls):
        return kind(**plain(asdict(value)))
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def to_json(result: object) -> str:
    """Any result as the JSON that the HTTP API gives for it. A list of results becomes a JSON list."""
    return msgspec.json.encode(_body(result)).decode()


def _body(result: object) -> object:
    if isinstance(result, Board):
        return msgspec.Raw(board_json(result))
    if isinstance(result, Replay):
        return asdict(result) | {"board": result.board.id}
    if isinstance(result, dict):
        return {name: _body(each) for name, each in result.items()}
    return list(map(_body, result)) if isinstance(result, list | tuple) else result
