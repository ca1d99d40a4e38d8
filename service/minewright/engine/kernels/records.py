"""Kernel state as records: one block of memory with named fields, passed between kernels as a single pointer."""

import mmap
from functools import cache
from inspect import get_annotations
from typing import Annotated, Any, Generic, TypeAlias, TypeVar, cast, get_args

import numpy as np
from numpy.typing import NDArray

Record_co = TypeVar("Record_co", covariant=True)
_Kind = TypeVar("_Kind")

Array: TypeAlias = NDArray[Any]
"""A field of fixed length is declared as `Annotated[Array, element type, length]`."""

# The arrays that an entry can take, each with its element and its number of dimensions.
Bools: TypeAlias = Annotated[Array, np.bool_, 1]
Bytes: TypeAlias = Annotated[Array, np.uint8, 1]
Int32s: TypeAlias = Annotated[Array, np.int32, 1]
Ints: TypeAlias = Annotated[Array, np.int64, 1]
Floats: TypeAlias = Annotated[Array, np.float64, 1]
IntRows: TypeAlias = Annotated[Array, np.int64, 2]
FloatRows: TypeAlias = Annotated[Array, np.float64, 2]
Neighbours: TypeAlias = Annotated[Array, np.uint16, 2]  # a `Geometry`'s table
READ_ONLY = "read only"
ReadOnly: TypeAlias = Annotated[_Kind, READ_ONLY]

_SCALARS = {int: np.int64, float: np.float64}


class Box(Generic[Record_co], np.ndarray[Any, np.dtype[np.void]]):
    """The annotation for an array of one record, which is the form in which Python holds it."""


def allocate(layout: type[_Kind]) -> Box[_Kind]:
    """A zeroed record. Pages that no kernel touches cost no memory."""
    record = dtype_of(cast("type", layout))
    # Not np.zeros, which asks for huge pages and promises no alignment.
    return cast("Box[_Kind]", np.frombuffer(mmap.mmap(-1, record.itemsize, access=mmap.ACCESS_COPY), record))


@cache
def dtype_of(layout: type) -> np.dtype[np.void]:
    """With the fields that `layout` annotates."""
    kinds = {name: kind for base in layout.__mro__ for name, kind in get_annotations(base).items()}
    fields = [
        (name, *get_args(kind)[1:]) if get_args(kind) else (name, _SCALARS.get(kind, kind))
        for name, kind in kinds.items()
    ]
    return np.dtype(fields, align=True)
