"""A piece is one function as LLVM code, for any processor."""

from typing import Any, NamedTuple

import llvmlite.binding as llvm

# All that kernels may need of C's library. Any other function that they declare is LLVM's own, or a kernel.
C_FUNCTIONS = ("exp", "floor", "log", "lgamma", "memcpy", "memmove", "memset")


class Piece(NamedTuple):
    code: bytes
    callees: list[str]
    result: bytes  # numba's type, pickled apart so that joining pieces needs no numba


def as_piece(modules: list[Any], function: str, symbol: str, result: bytes = b"") -> Piece:
    """`function` is renamed `symbol`, and the rest of the modules are numba's helpers."""
    module = join(modules, {function})
    module.get_function(function).name = symbol
    machine = llvm.Target.from_default_triple().create_target_machine()
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    declared = [each.name for each in module.functions if each.is_declaration and not each.name.startswith("llvm.")]
    return Piece(module.as_bitcode(), [name for name in declared if name not in C_FUNCTIONS], result)


def join(modules: list[Any], public: set[str]) -> Any:
    while len(modules) > 1:  # in pairs, as each join goes through all that it has joined before
        for first, second in zip(modules[::2], modules[1::2], strict=False):
            first.link_in(second)
        modules = modules[::2]
    for each in [*modules[0].functions, *modules[0].global_variables]:
        if not each.is_declaration and each.name not in public:
            each.linkage = "internal"
    return modules[0]
