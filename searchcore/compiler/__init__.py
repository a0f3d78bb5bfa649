"""The compiler from Python to machine code. It knows nothing of search."""

import importlib.util
import sys


def _load_on_first_use(name: str) -> object:
    spec = importlib.util.find_spec(name)
    assert spec is not None and spec.loader is not None
    spec.loader = importlib.util.LazyLoader(spec.loader)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


# Every kernel's source imports this module, which brings in the whole compiler. Only a translation reads it.
globals()["primitives"] = _load_on_first_use(f"{__name__}.primitives")
