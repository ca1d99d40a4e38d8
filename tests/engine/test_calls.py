"""The call into the library refuses an array of the wrong type or size, for every entry."""

import os
import sys
from bisect import bisect_left
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from inspect import signature

import numpy as np
import pytest

import minewright
from minewright.engine.kernels import layouts
from minewright.engine.kernels.compiling import DECLARED
from minewright.engine.kernels.field import Field
from minewright.engine.kernels.records import allocate
from minewright.engine.kernels.tables import ShapedField
from minewright.engine.measuring.simulation import simulate
from minewright.engine.puzzles.kernels.deal import swap_if_even
from minewright.engine.spec import resolve
from minewright_build.sources import BUILDER, kernel_files

# Lists, which a kernel goes through to their own length. They may be short, or empty.
LISTS = {
    "making.kernels.search.try_each": "chosen",
    "playing.kernels.autoplay.reveal": "cells",
    "playing.kernels.follow.follow_game": "order",
    "puzzles.kernels.deal.even_out": "order",
    "puzzles.kernels.thin.thin": "order",
    "puzzles.kernels.thin.steer": "order",
    "reasoning.kernels.cases.decided_by_clues": "clues",
    "reasoning.kernels.position.take_table": "table",
    "reasoning.kernels.reasons.find_reasons": "found",
}


def use_every_entry():
    hard = minewright.generate("expert", logic="exact", min_logic="exact", seed="calls")
    minewright.generate("beginner", shape={"tiling": "hex"}, no_guess=True, seed=1).grid  # noqa: B018
    minewright.generate("beginner", min_rating=3, method="rejection", seed=1)
    minewright.generate("beginner", min_rating=3, method="repair", seed=1)
    minewright.generate("beginner", no_guess=True, min_bbbv=30, method="repair", seed=1)
    with pytest.raises(minewright.SearchExhausted):
        minewright.generate(width=5, height=5, mines=1, min_logic="exact", seed=1)
    minewright.analyze(minewright.generate("beginner", seed=1), include=["starts", "min_clicks"])
    minewright.puzzle(width=6, height=6, seed=1)
    minewright.puzzle(width=6, height=6, min_rating=12, seed=1)
    simulate(resolve("expert", logic="subset", seed=1), 5, play=True)
    strict = minewright.Game(hard, guesses="strict", seed=1)
    strict.reveal(*hard.first_click)
    strict.reveal(0, hard.grid[0].index("0"))
    game = minewright.Game(hard)
    game.reveal(*hard.first_click)
    while game.status == "playing":
        game.reveal(*minewright.hint(game.view, hard.mines).safe[0])
    minewright.review(hard, game.moves)
    clues = minewright.puzzle(width=6, height=6, min_logic="exact", seed=2).clues
    for cell in np.argwhere(np.array([list(row) for row in clues]) == "?").tolist():
        minewright.hint(clues, total_known=False, cell=cell)


def entries():
    """Each entry's name, its Python function, and the built-in function that stands for it."""
    for file in kernel_files():
        import_module(".".join(file.relative_to(BUILDER.parent).with_suffix("").parts).removesuffix(".__init__"))
    for function, kind in DECLARED.items():
        if kind == "entry":
            name = f"{function.__module__.removeprefix('minewright.engine.')}.{function.__name__}"
            yield name, function, getattr(sys.modules[function.__module__], function.__name__)


def wrong_types(value):
    if isinstance(value, bytes):
        return [None, value.decode("latin-1"), np.frombuffer(value, np.uint8)]
    if value.dtype.names:
        return [None, np.zeros(1, [("other", np.int64)]), value[:0], value.view(np.uint8)]
    with_gaps = [np.repeat(value, 2, axis=0)[::2]] * (len(value) > 1)
    return [None, np.zeros(value.shape, np.int16), value[np.newaxis], value.tobytes(), *with_gaps]


def outcome(call, arguments, index, value):
    try:
        call(*arguments[:index], value, *arguments[index + 1 :])
    except (TypeError, IndexError) as error:
        return str(error)
    return "ran"


def when_cut(call, arguments, index, axis):
    """What came of some shorter lengths, among them the shortest that the entry takes.

    A write past the end is seen here, and a read by `make test-bounds`.
    """
    whole, outcomes = arguments[index], {}

    def runs(length):
        if isinstance(whole, bytes):
            outcomes[length] = outcome(call, arguments, index, whole[:length])
        else:
            part = whole[:length] if axis == 0 else whole[:, :length]
            memory = np.full(whole.nbytes, 0xA5, np.uint8)
            cut = memory[: part.nbytes].view(whole.dtype).reshape(part.shape)
            cut[...] = part
            result = outcome(call, arguments, index, cut)
            outcomes[length] = result if (memory[part.nbytes :] == 0xA5).all() else "wrote past the end"
        return "wrong size" not in outcomes[length]

    runs(0)
    bisect_left(range(whole.shape[axis] if axis else len(whole)), True, key=runs)
    return outcomes


def spoil(names, call, arguments):
    """For each array: what came of wrong types, of fewer rows, and of fewer columns."""
    found = {}
    for index, (name, value) in enumerate(zip(names, arguments, strict=True)):
        if isinstance(value, bytes | np.ndarray):
            axes = 1 if isinstance(value, bytes) else 0 if value.dtype.names else value.ndim
            types = [outcome(call, arguments, index, wrong) for wrong in wrong_types(value)]
            found[name] = types, [when_cut(call, arguments, index, axis) for axis in range(axes)]
    return found


@pytest.fixture(scope="module")
def spoiled():
    """Each entry's arrays are spoiled in turn, just before its first real call."""
    found = {}

    def watched(name, function, call):
        def watcher(*arguments):
            if name not in found:
                found[name] = spoil(signature(function).parameters, call, arguments)
            return call(*arguments)

        return watcher

    import_module("minewright.library")  # or a module would import a watcher, and keep it
    watchers = {id(call): watched(name, function, call) for name, function, call in entries()}
    with pytest.MonkeyPatch.context() as patch:
        for module in [module for name, module in sys.modules.items() if name.startswith("minewright.")]:
            for name, value in list(vars(module).items()):
                if id(value) in watchers:
                    patch.setattr(module, name, watchers[id(value)])
        with ThreadPoolExecutor(1) as thread:  # whose records no other test sees
            thread.submit(use_every_entry).result()
    return found


@pytest.mark.parametrize("entry", [name for name, _, _ in entries()])
def test_an_entry_refuses_a_wrong_array(spoiled, entry):
    assert entry in spoiled, "use_every_entry must reach it"
    for name, (types, axes) in spoiled[entry].items():
        assert [each for each in types if "is not as its kernel declares it" not in each] == [], name
        for outcomes in axes:
            assert {each for each in outcomes.values() if "wrong size" not in each} <= {"ran"}, name
        if axes:
            assert (axes[0][0] == "ran") == (LISTS.get(entry) == name), name


def test_a_kernel_that_writes_refuses_a_read_only_array():
    with pytest.raises(TypeError, match="Argument 2 of take_layout"):
        layouts.take_layout(allocate(Field), np.frombuffer(bytes(100), np.uint8))


@pytest.mark.parametrize("arguments", [(), (1, 1, 0), (1.0, 1, 0, b"0"), (2**63, 1, 0, b"0"), (1, 1, 0, b"0", 0)])
def test_other_arguments_are_checked_too(arguments):
    with pytest.raises(TypeError, match="put_board"):
        layouts.put_board(allocate(Field), *arguments)


@pytest.mark.parametrize(("record", "width", "height"), [(Field, 300, 300), (Field, -2, -2), (ShapedField, 9, 9)])
def test_a_board_must_fit_its_record(record, width, height):
    with pytest.raises(IndexError, match="wrong size"):
        layouts.put_board(allocate(record), width, height, 0, bytes(width * height))


def test_only_the_checked_library_sees_an_overrun_and_it_names_the_kernel():
    roomy = np.zeros(100, np.uint8)
    found = outcome(swap_if_even, (None, np.zeros((100, 8), np.uint16)[:4], 0, 4), 0, roomy[:4])
    named = "The kernel swap_if_even failed: index is out of bounds in _swap."
    assert found == (named if os.environ.get("KERNEL_BOUNDS") else "ran")
