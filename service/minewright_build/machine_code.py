"""Joining the kernels' LLVM code, and optimising it for one kind of processor."""

import pickle
from typing import Any

import llvmlite.binding as llvm

from minewright_build import cache
from minewright_build.pieces import join
from minewright_build.targets import BOUNDS, PLATFORMS, Target

llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()


def object_file(entries: dict[str, str], target: Target) -> bytes:
    """`entries` has the piece of each C function."""
    machine, names, modules = _machine(target), list(entries.values()), []
    for name in names:
        saved = cache.read(name)
        assert saved, f"{name} has gone from the cache"
        piece = pickle.loads(saved)
        names += [callee for callee in piece.callees if callee not in names]
        module = llvm.parse_bitcode(piece.code)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        modules.append(module)
    module, builder = join(modules, set(entries)), _pass_builder(machine, target)
    builder.getModulePassManager().run(module, builder)
    return machine.emit_object(module)


def _machine(target: Target) -> Any:
    """LLVM fuses no multiplication with an addition unless it is asked to, so every target rounds alike."""
    features = "-prefer-256-bit" if target.level == "avx512" else ""  # a tile is 512 bits
    machines = llvm.Target.from_triple(PLATFORMS[target.platform].llvm)
    return machines.create_target_machine(
        target.processor, features, opt=_effort(target), reloc="pic", codemodel="small"
    )


def _effort(target: Target) -> int:
    """Optimising the checked library fully would take longer than it saves the tests."""
    return 1 if target.level == BOUNDS else 3


def _pass_builder(machine: Any, target: Target) -> Any:
    options = llvm.create_pipeline_tuning_options(speed_level=_effort(target))
    options.loop_vectorization, options.slp_vectorization = target.level != BOUNDS, False
    return llvm.create_pass_builder(machine, options)
