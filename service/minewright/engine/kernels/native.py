"""The built library: picking the one for this processor, and binding each entry to its code."""

import os
from collections.abc import Callable
from functools import cache
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from minewright.engine.kernels.signatures import ArrayKind, forms_of, letters

_BUILT = Path(__file__).with_name("built")  # only a wheel has it


def level() -> str:
    """The best library that this processor runs. NumPy has already asked it, and the system too."""
    extensions = np.show_config("dicts")["SIMD Extensions"]
    found = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    return "baseline" if "X86_V3" not in found else "avx2" if "X86_V4" not in found else "avx512"


@cache
def library() -> ModuleType:
    if _BUILT.exists():
        file = _BUILT / f"{level()}.{'pyd' if os.name == 'nt' else 'so'}"
    else:
        from minewright_build.checkout import library_for

        file = library_for(level())
    module = module_from_spec(ModuleSpec("kernels", ExtensionFileLoader("kernels", str(file)), origin=str(file)))
    module.__file__ = str(file)
    return module


def bind(function: Callable[..., Any]) -> Any:
    """The entry as a built-in function. It runs whichever form its first record asks for."""
    other = ""
    for form in reversed(forms_of(function)):
        dtypes = tuple(kind.dtype if isinstance(kind, ArrayKind) else None for kind in form.parameters)
        kinds = "".join(map(letters, form.parameters)), letters(form.result)
        bound, other = library().bind(function.__name__, form.name, other, *kinds, dtypes, np.ndarray), form.name
    return bound
