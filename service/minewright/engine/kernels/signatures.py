"""What an entry takes and gives, from its annotations. The build and the call into the library both read it here."""

from collections.abc import Callable
from dataclasses import dataclass
from types import UnionType
from typing import Annotated, Any, NamedTuple, get_args, get_origin

import numpy as np

from minewright.engine.kernels.records import READ_ONLY, Box, dtype_of

_LETTERS = {int: "i", float: "f", bool: "?", bytes: "s", None: "n"}


@dataclass(frozen=True)
class ArrayKind:
    dtype: np.dtype[Any]
    dimensions: int = 1
    writable: bool = True
    record: type | None = None


class Form(NamedTuple):
    """Each kind is a plain type, an `ArrayKind`, or a tuple of kinds."""

    name: str  # of its function in the library
    parameters: tuple[Any, ...]
    result: Any


def forms_of(entry: Callable[..., Any]) -> list[Form]:
    """One form, or two if the first parameter is a box for either of two records."""
    first, *others, result = entry.__annotations__.values()
    name = f"{entry.__module__.removeprefix('minewright.engine.')}.{entry.__name__}".replace(".", "_")
    rest = tuple(map(_kind, others))
    if (inside := get_args(first)) and get_origin(inside[0]) is UnionType:
        return [Form(f"{name}_{each.__name__}", (_box(each), *rest), _kind(result)) for each in get_args(inside[0])]
    return [Form(name, (_kind(first), *rest), _kind(result))]


def letters(kind: Any) -> str:
    """As call.c reads them. An array is a record, a vector or a matrix, and a tuple starts with its length."""
    if isinstance(kind, ArrayKind):
        letter = "r" if kind.record else "v" if kind.dimensions == 1 else "m"
        return letter if kind.writable else letter.upper()
    return f"{len(kind)}{''.join(map(letters, kind))}" if isinstance(kind, tuple) else _LETTERS[kind]


def _kind(annotation: Any) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Box:
        return _box(arguments[0])
    if origin is Annotated:
        return ArrayKind(np.dtype(arguments[1]), arguments[2], READ_ONLY not in arguments)
    if origin is tuple:
        return tuple(map(_kind, arguments))
    if annotation not in _LETTERS:
        raise TypeError(f"An entry cannot take or give {annotation}: use one of the types in records.py.")
    return annotation


def _box(record: type) -> ArrayKind:
    return ArrayKind(dtype_of(record), record=record)
