"""For each kernel that Python calls, a C function that takes one block of 64-bit slots: arguments, then results.

call.c fills the slots in the same order, from the same `Form`. The function returns null, or why the kernel failed.
"""

import gc
import importlib
import pickle
import sys
import tempfile
from collections.abc import Iterator
from functools import cache as once
from itertools import count
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.np.arrayobj import populate_array

from minewright.engine.kernels import native
from minewright.engine.kernels.compiling import DECLARED
from minewright.engine.kernels.signatures import ArrayKind, Form, forms_of
from minewright_build import cache, lowering
from minewright_build.pieces import as_piece
from minewright_build.sources import ENGINE, builder_digest, digest, kernel_files

_SLOT, _TEXT = ir.IntType(64), ir.IntType(8).as_pointer()
_PLAIN = {int: types.int64, float: types.float64, bool: types.boolean, bytes: numba.typeof(b"")}


@once
def _forms() -> dict[str, tuple[Any, Form]]:
    native.bind = lambda function: function  # there is no library to call yet
    with tempfile.TemporaryDirectory() as empty:
        # Python trusts a .pyc by its source's size and second, and so can miss a quick edit.
        usual, sys.pycache_prefix = sys.pycache_prefix, empty
        for file in kernel_files():
            importlib.import_module(".".join(file.with_suffix("").relative_to(ENGINE.parents[1]).parts))
        sys.pycache_prefix = usual
    lowering.set_up_numba()
    gc.freeze()
    gc.set_threshold(100_000)  # numba makes millions of objects, and collecting often would take a fifth of the time
    return {form.name: (each, form) for each, kind in DECLARED.items() if kind == "entry" for form in forms_of(each)}


def list_entries() -> dict[str, str]:
    """Each form's name, and its group. Groups share little code, so they are optimised apart."""
    return {name: _group(form) for name, (_, form) in _forms().items()}


def _group(form: Form) -> str:
    first = form.parameters[0]
    record = first.record if isinstance(first, ArrayKind) else None
    return record.__name__ if record and record.__name__.endswith("Field") else "other"


def lower_entry(name: str, checks_bounds: bool) -> str:
    """Put the C function in the cache, with all that it calls. Returns the name of its piece."""
    function, form = _forms()[name]
    kernel = lowering.lower(function, tuple(map(_numba_type, form.parameters)), checks_bounds)
    piece = f"{name}.{digest([builder_digest('entries.py'), kernel.symbol, repr(form.result)])}"
    cache.read_or_make(piece, lambda: pickle.dumps(as_piece([_wrapper(form, kernel)], name, name)))
    return piece


def _numba_type(kind: Any) -> Any:
    if isinstance(kind, ArrayKind):
        return types.Array(numba.from_dtype(kind.dtype), kind.dimensions, "C", readonly=not kind.writable)
    return types.Tuple(tuple(map(_numba_type, kind))) if isinstance(kind, tuple) else _PLAIN[kind]


def _wrapper(form: Form, kernel: lowering.Lowered) -> Any:
    context = cpu_target.target_context.subtarget(enable_nrt=False)
    module = context.create_module(form.name)
    function = ir.Function(module, ir.FunctionType(_TEXT, [_SLOT.as_pointer()]), form.name)
    builder = ir.IRBuilder(function.append_basic_block())
    slots = (builder.gep(function.args[0], [_SLOT(index)]) for index in count())
    arguments = [_read(context, builder, kind, slots) for kind in kernel.signature.args]
    status, result = lowering.call(context, builder, kernel, arguments)
    with cgutils.if_unlikely(builder, status.is_error):
        builder.ret(builder.bitcast(status.excinfoptr, _TEXT))
    if form.result is not None:
        declared = _numba_type(form.result)
        _write(builder, context.cast(builder, result, kernel.signature.return_type, declared), declared, slots)
    builder.ret(_TEXT(None))
    return llvm.parse_assembly(str(module))


def _read(context: Any, builder: Any, kind: Any, slots: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(builder, kind, [_read(context, builder, each, slots) for each in kind])
    word = builder.load(next(slots))
    if isinstance(kind, types.Buffer):
        shape = [builder.load(next(slots)) for _ in range(kind.ndim)]
        array, size = (
            context.make_array(kind)(context, builder),
            context.get_abi_sizeof(context.get_data_type(kind.dtype)),
        )
        strides = [*(builder.mul(length, _SLOT(size)) for length in shape[1:]), _SLOT(size)]
        populate_array(array, builder.inttoptr(word, array.data.type), shape, strides, size, meminfo=None)
        return array._getvalue()
    if kind == types.boolean:
        return builder.trunc(word, ir.IntType(1))
    return builder.bitcast(word, context.get_value_type(kind))


def _write(builder: Any, value: Any, kind: Any, slots: Iterator[Any]) -> None:
    if isinstance(kind, types.BaseTuple):
        for index, each in enumerate(kind):
            _write(builder, builder.extract_value(value, index), each, slots)
    else:
        builder.store(
            builder.zext(value, _SLOT) if kind == types.boolean else builder.bitcast(value, _SLOT), next(slots)
        )
