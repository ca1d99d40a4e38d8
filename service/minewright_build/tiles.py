"""The LLVM code of a tile, and of each primitive that engine/kernels/tile.py declares."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from minewright.engine.kernels.tile import TILE_COLS, TILE_ROWS, Tile

_ROW = ir.IntType(TILE_COLS)
_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_ROW, TILE_ROWS)
_EMPTY = ir.Constant(_VECTOR, [0] * TILE_ROWS)
# The row in each lane. With the even rows first, a move by one row costs a half of the vector nothing but a new name.
_ROW_IN_LANE = [*range(0, TILE_ROWS, 2), *range(1, TILE_ROWS, 2)]
_LANE_OF_ROW = [_ROW_IN_LANE.index(row) for row in range(TILE_ROWS)]


class _TileType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Tile")


_TILE = _TileType()
register_model(_TileType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def signature_for(primitive: Any, arguments: Any) -> Any:
    results = {Tile: _TILE, int: types.int64, bool: types.boolean, Iterator[int]: _PLACES}
    kinds = (types.int64 if isinstance(kind, types.Integer) else kind for kind in arguments)
    return results[primitive.__annotations__["return"]](*kinds)


def write_primitive(primitive: Any, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pairs = zip(arguments, signature.args, strict=True)
    return _EMITTERS[primitive.__name__](builder, *(_lower(context, builder, value, kind) for value, kind in pairs))


def _lower(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """An array arrives in an emitter as a function from an index to the address of the tile that starts there."""
    if not isinstance(kind, types.Array):
        return value
    array = context.make_array(kind)(context, builder, value)

    def address(index: Any) -> Any:
        if context.enable_boundscheck:
            length = TILE_ROWS if kind.dtype == types.uint32 else TILE_ROWS * TILE_COLS
            for word in (index, builder.add(index, _WORD(length - 1))):
                cgutils.do_boundscheck(context, builder, word, array.nitems)
        return builder.bitcast(builder.gep(array.data, [index]), _VECTOR.as_pointer())

    return address


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _emit_repeat(builder: Any, word: Any) -> Any:
    top = builder.insert_element(_EMPTY, builder.trunc(word, _ROW), _ROW(0))
    return builder.shuffle_vector(top, _EMPTY, _EMPTY)


def _from_rows(builder: Any, rows: Any) -> Any:
    return builder.shuffle_vector(rows, _EMPTY, _VECTOR(_ROW_IN_LANE))


def _to_rows(builder: Any, tile: Any) -> Any:
    return builder.shuffle_vector(tile, _EMPTY, _VECTOR(_LANE_OF_ROW))


def _row_mover(step: int) -> Any:
    sources = [_LANE_OF_ROW[row - step] if 0 <= row - step < TILE_ROWS else TILE_ROWS for row in _ROW_IN_LANE]
    return lambda builder, tile: builder.shuffle_vector(tile, _EMPTY, _VECTOR(sources))


def _emit_used_lanes(builder: Any, tile: Any) -> Any:
    return builder.zext(builder.bitcast(builder.icmp_unsigned("!=", tile, _EMPTY), ir.IntType(TILE_ROWS)), _WORD)


def _emit_used_rows(builder: Any, tile: Any) -> Any:
    return _emit_used_lanes(builder, _to_rows(builder, tile))


def _emit_has_cells(builder: Any, tile: Any) -> Any:
    return builder.icmp_unsigned("!=", _emit_used_lanes(builder, tile), _WORD(0))


def _emit_whole_rows(builder: Any, rows: Any) -> Any:
    chosen = builder.bitcast(builder.trunc(rows, ir.IntType(TILE_ROWS)), ir.VectorType(ir.IntType(1), TILE_ROWS))
    return _from_rows(builder, builder.sext(chosen, _VECTOR))


def _emit_size(builder: Any, tile: Any) -> Any:
    in_each_row = _call(builder, "llvm.ctpop.v16i32", _VECTOR, tile)
    return builder.zext(_call(builder, "llvm.vector.reduce.add.v16i32", _ROW, in_each_row), _WORD)


def _emit_load(builder: Any, address: Any, index: Any) -> Any:
    return _from_rows(builder, builder.load(address(index), align=4))


def _emit_store(builder: Any, address: Any, index: Any, tile: Any) -> Any:
    builder.store(_to_rows(builder, tile), address(index), align=4)
    return tile


def _emit_store_as_is(builder: Any, address: Any, index: Any, tile: Any) -> Any:
    builder.store(tile, address(index), align=4)
    return tile


def _emit_take_marks(builder: Any, address: Any, index: Any) -> Any:
    run = ir.VectorType(ir.IntType(8), _WORD.width)
    runs, zeros = builder.bitcast(address(index), run.as_pointer()), run([0] * run.count)
    words = ir.VectorType(_WORD, TILE_ROWS // 2)([0] * (TILE_ROWS // 2))
    for word in range(TILE_ROWS // 2):
        pointer = builder.gep(runs, [_WORD(word)])
        marked = builder.icmp_unsigned("!=", builder.load(pointer, align=1), zeros)
        words = builder.insert_element(words, builder.bitcast(marked, _WORD), _ROW(word))
        builder.store(zeros, pointer, align=1)
    return _from_rows(builder, builder.bitcast(words, _VECTOR))


class _PlacesType(types.SimpleIteratorType):  # type: ignore[misc]
    """A loop over a tile's cells, 64 at a time."""


_WORDS = ir.VectorType(_WORD, TILE_ROWS // 2)
_LOOP = ir.LiteralStructType([_WORD.as_pointer()] * 4)
_PLACES = _PlacesType("places", types.int64)
register_model(_PlacesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _LOOP))


def _emit_places(builder: Any, tile: Any) -> Any:
    words = builder.bitcast(_to_rows(builder, tile), _WORDS)
    used = builder.bitcast(builder.icmp_unsigned("!=", words, _WORDS(None)), ir.IntType(_WORDS.count))
    slots = [cgutils.alloca_once_value(builder, value) for value in (builder.zext(used, _WORD), _WORD(0), _WORD(0))]
    slots.append(builder.bitcast(cgutils.alloca_once_value(builder, words), _WORD.as_pointer()))
    return cgutils.pack_struct(builder, slots)


def _emit_take_lowest(builder: Any, slot: Any) -> Any:
    bits = builder.load(slot)
    builder.store(builder.and_(bits, builder.sub(bits, _WORD(1))), slot)
    return builder.cttz(bits, ir.IntType(1)(1))


def _emit_next_place(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    words_left, bits_left, first_place, words = cgutils.unpack_tuple(builder, arguments[0], 4)
    result.set_valid(True)
    with builder.if_then(cgutils.is_null(builder, builder.load(bits_left))):
        result.set_valid(cgutils.is_not_null(builder, builder.load(words_left)))
        with builder.if_then(result.is_valid()):
            word = _emit_take_lowest(builder, words_left)
            builder.store(builder.load(builder.gep(words, [word])), bits_left)
            builder.store(builder.mul(word, _WORD(_WORD.width)), first_place)
    with builder.if_then(result.is_valid()):
        result.yield_(builder.add(builder.load(first_place), _emit_take_lowest(builder, bits_left)))


lower_builtin("iternext", _PLACES)(iternext_impl(RefType.UNTRACKED)(_emit_next_place))

_EMITTERS: dict[str, Callable[..., Any]] = {
    "load": _emit_load,
    "store": _emit_store,
    "load_as_is": lambda builder, address, index: builder.load(address(index), align=4),
    "store_as_is": _emit_store_as_is,
    "take_marks": _emit_take_marks,
    "repeat": _emit_repeat,
    "whole_rows": _emit_whole_rows,
    "used_rows": _emit_used_rows,
    "has_cells": _emit_has_cells,
    "size": _emit_size,
    "places": _emit_places,
    "up": _row_mover(-1),
    "down": _row_mover(1),
    "left": lambda builder, tile, by: builder.lshr(tile, _emit_repeat(builder, by)),
    "right": lambda builder, tile, by: builder.shl(tile, _emit_repeat(builder, by)),
    "leftmost": lambda builder, tile: builder.and_(tile, builder.sub(_EMPTY, tile)),
    "bit_count": lambda builder, word: builder.ctpop(word),
    "lowest_bit": lambda builder, word: builder.cttz(word, ir.IntType(1)(0)),
}


def _define_operator(symbol: Any, arity: int, emit: Callable[..., Any]) -> None:
    def unary(a: Any) -> Any:
        return _TILE if a == _TILE else None

    def binary(a: Any, b: Any) -> Any:
        return _TILE if a == b == _TILE else None

    type_callable(symbol)(lambda _: unary if arity == 1 else binary)
    lower_builtin(symbol, *[_TileType] * arity)(lambda _, builder, __, arguments: emit(builder, *arguments))


for _symbol in (operator.and_, operator.iand):
    _define_operator(_symbol, 2, ir.IRBuilder.and_)
for _symbol in (operator.or_, operator.ior):
    _define_operator(_symbol, 2, ir.IRBuilder.or_)
_define_operator(operator.xor, 2, ir.IRBuilder.xor)
_define_operator(operator.invert, 1, ir.IRBuilder.not_)
