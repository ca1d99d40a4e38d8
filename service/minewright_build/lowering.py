"""From a kernel's Python to LLVM code, one function at a time.

numba only works out the types and writes the code. It would also wrap, link, optimise and load each function, which
takes longer than all the rest.
"""

import pickle
from collections.abc import Callable
from functools import cache as once
from types import SimpleNamespace
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from numba.core import cgutils, codegen, compiler, typed_passes, types, untyped_passes
from numba.core.callconv import CPUCallConv, excinfo_ptr_t
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target
from numba.core.types.misc import unliteral
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from minewright.engine.kernels.compiling import DECLARED, FORMS
from minewright_build import cache, tiles
from minewright_build.fingerprints import fingerprint
from minewright_build.pieces import Piece, as_piece
from minewright_build.sources import BUILDER, TOOLS, digest

# Kernels allocate nothing, so they do without numba's runtime.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy"}
_BUILDER = digest([*TOOLS, *((BUILDER / name).read_bytes() for name in ("lowering.py", "pieces.py", "tiles.py"))])
_whole: dict[str, Piece] = {}
_in_progress: list["_Call"] = []


class _Call(NamedTuple):
    function: Any
    arguments: tuple[Any, ...]
    checks_bounds: bool


class Lowered(NamedTuple):
    symbol: str  # also the name of its piece in the cache
    signature: Any


@once
def lower(function: Any, arguments: tuple[Any, ...], checks_bounds: bool) -> Lowered:
    """Put the kernel in the cache, for arguments of these types, with all that it calls."""
    deciding = [_BUILDER, fingerprint(function), str(arguments), str(checks_bounds)]
    symbol = f"{function.__name__}.{digest(deciding)}"
    if (piece := _saved(symbol)) is None:
        piece = _whole[symbol] = _compile(symbol, _Call(function, arguments, checks_bounds))
        cache.write(symbol, pickle.dumps(piece))
    return Lowered(symbol, pickle.loads(piece.result)(*arguments))


def _saved(symbol: str) -> Piece | None:
    """None unless the cache has all that it calls too."""
    if symbol not in _whole and (saved := cache.read(symbol)):
        piece = pickle.loads(saved)
        if all(map(_saved, piece.callees)):
            _whole[symbol] = piece
    return _whole.get(symbol)


def call(context: Any, builder: Any, kernel: Lowered, arguments: Any) -> tuple[Any, Any]:
    """Write a call. Returns numba's status, and the result."""
    result, kinds = kernel.signature.return_type, kernel.signature.args
    kind = context.call_conv.get_function_type(result, kinds)
    callee = cgutils.get_or_insert_function(builder.module, kind, kernel.symbol) if kernel.symbol else builder.function
    return context.call_conv.call_function(builder, callee, result, kinds, arguments)


def _compile(symbol: str, wanted: _Call) -> Piece:
    flags = compiler.Flags()
    inline = DECLARED[wanted.function] == "inline"
    cpu_target.options.parse_as_flags(flags, _OPTIONS | {"boundscheck": wanted.checks_bounds, "forceinline": inline})
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    _in_progress.append(wanted)
    try:
        contexts = cpu_target.typing_context, cpu_target.target_context
        done = compiler.compile_extra(
            *contexts, wanted.function, wanted.arguments, None, flags, {}, pipeline_class=_Compiler
        )
    finally:
        _in_progress.pop()
    modules = [llvm.parse_assembly(text) for library in done.library.with_callees() for text in library.texts]
    return as_piece(modules, done.fndesc.mangled_name, symbol, pickle.dumps(done.signature.return_type))


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    """Only the passes that kernels need. They have no closures, generators, `with` or array expressions."""

    def define_pipelines(self) -> list[Any]:
        passes = PassManager("kernel")
        for each in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(each)
        passes.finalize()
        return [passes]


def _callee(function: Any, arguments: tuple[Any, ...]) -> Lowered:
    if function in FORMS:
        classic, shaped = FORMS[function]
        function = shaped if "next_link" in arguments[0].fields else classic
    wanted = _Call(function, tuple(map(_widened, arguments)), _in_progress[-1].checks_bounds)
    if wanted == _in_progress[-1]:  # it calls itself, before its result's type is known
        assert function.__annotations__["return"] is int, "a kernel that calls itself must return an int"
        return Lowered("", types.int64(*wanted.arguments))
    return lower(*wanted)


def _widened(argument: Any) -> Any:
    """Left alone, numba makes a copy of a kernel for each constant argument and each width of integer."""
    plain = unliteral(argument)
    return types.int64 if isinstance(plain, types.Integer) and plain != types.uint64 else plain


def _teach(function: Any, signature_for: Callable[..., Any], write: Callable[..., Any]) -> None:
    """Let kernels call `function`."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return None if keywords else signature_for(function, arguments)

    infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(lambda *given: write(function, *given))


def _write_call(function: Any, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    status, result = call(context, builder, _callee(function, signature.args), arguments)
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return result


class _Texts(codegen.CodeLibrary):  # type: ignore[misc]
    """Takes the place of numba's library, for its own helpers too, and only keeps the text that it is given."""

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self.texts: list[str] = []
        self._callees: list[_Texts] = []

    def with_callees(self) -> list["_Texts"]:
        return list(dict.fromkeys([self, *(each for callee in self._callees for each in callee.with_callees())]))

    def add_linking_library(self, library: "_Texts") -> None:
        self._callees.append(library)

    def add_ir_module(self, module: Any) -> None:
        self.texts.append(str(module))

    def get_pointer_to_function(self, _: str) -> int:
        return 0

    def finalize(self, *_: Any) -> None:
        pass

    get_function = get_llvm_str = get_asm_str = finalize


def _fail_with_text(convention: Any, builder: Any, exc: type, exc_args: Any = None, **_: Any) -> None:
    """numba would pickle an exception. call.c takes a message."""
    reason = exc_args[0] if exc_args else "an array has the wrong size"  # which is all that kernels assert
    text = convention.context.insert_const_string(builder.module, f"{reason} in {_in_progress[-1].function.__name__}")
    builder.store(builder.bitcast(text, excinfo_ptr_t), convention._get_excinfo_argument(builder.function))


def set_up_numba() -> None:
    """Once in a process, after the kernels are imported."""
    cpu_target.target_context.codegen()._library_class = _Texts
    types.Record.__repr__ = lambda record: record.name  # numba asks for it in every pass, and ours are long
    for function in [*DECLARED, *FORMS]:
        if DECLARED.get(function) == "primitive":
            _teach(function, tiles.signature_for, tiles.write_primitive)
        else:
            _teach(function, lambda callee, arguments: _callee(callee, arguments).signature, _write_call)
    cpu_target.target_context.refresh()
    CPUCallConv.set_static_user_exc = _fail_with_text
