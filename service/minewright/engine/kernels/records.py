"""Kernel state as records: one block of memory with named fields, passed between kernels as a single pointer."""

import mmap
from inspect import get_annotations
from typing import Any, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
"""A field of fixed length is declared as `Annotated[Array, element type, length]`."""

Box: TypeAlias = NDArray[np.void]
"""An array of one record, which is the cheapest form to hand from Python to a kernel."""

_SCALARS = {int: np.int64, float: np.float64}


def allocate(layout: type) -> Box:
    """A zeroed record with the fields that `layout` annotates. Pages that no kernel touches cost no memory."""
    kinds = {name: kind for base in layout.__mro__ for name, kind in get_annotations(base).items()}
    fields = [
        (name, *get_args(kind)[1:]) if get_args(kind) else (name, _SCALARS.get(kind, kind))
        for name, kind in kinds.items()
    ]
    record = np.dtype(fields, align=True)
    # Not np.zeros, which asks for huge pages and promises no alignment.
    return np.frombuffer(mmap.mmap(-1, record.itemsize, access=mmap.ACCESS_COPY), record)
