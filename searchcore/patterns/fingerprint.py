"""A name for a table that changes with any code or data that its abstraction can read."""

from __future__ import annotations

import enum
import functools
import hashlib
import sys
import sysconfig
import types
from collections.abc import Iterator
from typing import Any

import numpy as np

_PLAIN = (type(None), type(...), bool, int, float, complex, str, bytes, range, np.generic, np.dtype)
_LIBRARIES = {"attr", "attrs", "numpy", "searchcore", "builtins"}
_MOST_VALUES = 5_000_000

_FIRST_HOMES = {
    "csp.batch": "Batch",
    "csp.constraints": "Agree AllDifferent Constraint Linear Predicate Table",
    "csp.problem": "CSP",
    "csp.steps": "ac3 consistent node_consistency order_values revise select_variable",
    "engines.all_shortest": "all_shortest",
    "engines.backtrack": "backtrack count_solutions iter_solutions",
    "engines.beam": "beam",
    "engines.best_first": "astar dijkstra greedy",
    "engines.bfs": "bfs",
    "engines.bidirectional": "bidirectional_bfs",
    "engines.dp": "dp",
    "engines.explore": "explore",
    "engines.ida_star": "ida_star",
    "errors": "InputError NotCompilable ProblemError SearchStopped",
    "functional": "Functions Graph GuidedFunctions GuidedGraph",
    "lab.batch": "solve_all",
    "lab.check": "check",
    "lab.compare": "compare",
    "lab.trace": "trace",
    "limits": "Limits",
    "patterns.database": "PatternDatabase _Itself _Max _Sum",
    "plugins": "Option Puzzle",
    "problem": "Problem State _first_initial_state",
    "result": "Event Result Stats Status",
    "source": "Source",
    "storage": "write_whole",
}
"""The modules under which stored tables know searchcore's own names, wherever those are now."""

_HOME_OF = {name: f"searchcore.{home}" for home, names in _FIRST_HOMES.items() for name in names.split()}


class _Opaque(Exception):
    """A value whose contents cannot be seen."""


def fingerprint(*values: object) -> bytes | None:
    """A digest of the values and all that they refer to; `None` if some of that cannot be seen."""
    try:
        return _Walk().digest((sys.implementation.cache_tag, *values))
    except (_Opaque, RecursionError):
        return None


def _is_library(module: str | None) -> bool:
    """Code that is known by its name. A user's file may shadow a standard name, so its place counts too."""
    top = (module or "").partition(".")[0]
    if top in _LIBRARIES:
        return True
    file = getattr(sys.modules.get(top), "__file__", None)
    return top in sys.stdlib_module_names and (file is None or file.startswith(sysconfig.get_path("stdlib")))


def _names(code: types.CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, types.CodeType))
    return set(code.co_names).union(*inner)


class _Walk:
    def __init__(self) -> None:
        self._open: dict[int, int] = {}
        self._done: dict[int, tuple[object, bytes]] = {}
        self._count = 0

    def digest(self, value: Any) -> bytes:
        self._count += 1
        if self._count > _MOST_VALUES:
            raise _Opaque
        if isinstance(value, _PLAIN) and _is_library(type(value).__module__):
            return (hex(value) if type(value) is int else repr(value)).encode("utf-8", "backslashreplace")
        if id(value) in self._done:
            return self._done[id(value)][1]
        if id(value) in self._open:
            return b"again %d" % self._open[id(value)]
        self._open[id(value)] = len(self._open)
        if isinstance(value, set | frozenset):
            parts = sorted(self.digest(item) for item in value)
        else:
            parts = [self.digest(part) for part in _parts(value)]
        del self._open[id(value)]
        digest = hashlib.sha256(repr((type(value).__name__, parts)).encode()).digest()
        self._done[id(value)] = value, digest
        return digest


def _parts(value: Any) -> Iterator[object]:
    """What a value is made of."""
    if isinstance(value, type | types.FunctionType) and _is_library(value.__module__):
        yield _home(value), value.__qualname__
        if isinstance(value, types.FunctionType):
            yield _cells(value)
    elif isinstance(value, types.FunctionType):
        yield from _function_parts(value)
    elif isinstance(value, type):
        yield value.__bases__
        yield [(name, member) for name, member in sorted(vars(value).items()) if _is_behaviour(name, member)]
    elif isinstance(value, types.CodeType):
        yield value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_exceptiontable
    elif isinstance(value, types.ModuleType):
        if not _is_library(value.__name__):
            raise _Opaque
        yield value.__name__
    elif isinstance(value, np.ndarray):
        contents = value.tolist() if value.dtype.hasobject else hashlib.sha256(value.tobytes()).digest()
        yield value.dtype, value.shape, contents
    elif isinstance(value, dict | types.MappingProxyType):
        yield from value.items()
        yield getattr(value, "default_factory", None)
    elif isinstance(value, tuple | list):
        yield type(value)
        yield from value
    elif isinstance(value, enum.Enum):
        yield type(value), value.name, value.value
    elif isinstance(value, property):
        yield value.fget
    elif isinstance(value, functools.cached_property):
        yield value.func
    elif isinstance(value, staticmethod | classmethod | types.MethodType):
        yield value.__func__, getattr(value, "__self__", None)
    elif hasattr(value, "__wrapped__"):
        yield value.__wrapped__
    elif isinstance(value, types.BuiltinFunctionType):
        yield value.__qualname__, value.__self__
    elif _is_library(type(value).__module__):
        yield _reduced(value)
    else:
        yield type(value), _attributes(value)


def _home(value: Any) -> str:
    """The module that a library's class or function is known by. Moving searchcore's renames no table."""
    if value.__module__.partition(".")[0] != "searchcore":
        return str(value.__module__)
    return _HOME_OF.get(value.__qualname__.partition(".")[0], "searchcore")


def _cells(function: types.FunctionType) -> list[object]:
    try:
        return [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:
        raise _Opaque from None


def _function_parts(function: types.FunctionType) -> Iterator[object]:
    yield function.__code__, function.__defaults__, function.__kwdefaults__
    names = sorted(_names(function.__code__))
    scope = function.__globals__
    pending = [*_cells(function), *(scope[name] for name in names if name in scope)]
    # A module of the user's counts by those of its members that the function names.
    pending += [sys.modules[name] for name in names if name in sys.modules and _imports(function.__code__)]
    modules = set()
    for value in pending:
        if not isinstance(value, types.ModuleType) or _is_library(value.__name__):
            yield value
        elif value not in modules:
            modules.add(value)
            pending += [vars(value)[name] for name in names if name in vars(value)]


def _imports(code: types.CodeType) -> bool:
    import opcode

    inner = (_imports(constant) for constant in code.co_consts if isinstance(constant, types.CodeType))
    return opcode.opmap["IMPORT_NAME"] in code.co_code[::2] or any(inner)


def _is_behaviour(name: str, member: object) -> bool:
    """Whether a member of a class can bear on a search, unlike the records that Python and attrs keep."""
    if name.startswith("__") and name.endswith("__"):
        return isinstance(member, types.FunctionType) and not member.__code__.co_filename.startswith("<attrs")
    return (name != "_abc_impl" and not hasattr(type(member), "__set__")) or isinstance(member, property)


def _attributes(value: object) -> list[tuple[str, object]]:
    """An instance's data, without what its cached properties have worked out so far."""
    found = dict(getattr(value, "__dict__", {}))
    for owner in type(value).__mro__:
        for name, member in vars(owner).items():
            if isinstance(member, functools.cached_property):
                found.pop(name, None)
            elif isinstance(member, types.MemberDescriptorType) and hasattr(value, name):
                found[name] = getattr(value, name)
    if not hasattr(value, "__dict__") and not hasattr(value, "__slots__"):
        raise _Opaque
    return sorted(found.items())


def _reduced(value: object) -> object:
    try:
        reduced = value.__reduce_ex__(4)
    except Exception:
        raise _Opaque from None
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]
