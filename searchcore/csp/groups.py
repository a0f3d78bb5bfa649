"""Propagators that run the same code of a user's are compiled as one. What differs between them is data."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from types import FunctionType
from typing import Any

from searchcore.csp.looks import Look, watched

MOST_GROUPS = 24
"""The rest are called in Python. The compiler tells apart only so many functions in one tuple."""


def grouped(propagators: Iterable[Any]) -> list[list[Any]]:
    """Those that have a user's code to compile, the largest group first."""
    groups: dict[Any, list[Any]] = {}
    for each in propagators:
        if hasattr(each, "values"):
            pools, code = each.values and tuple(map(id, each.values)), _code_in(_attributes(each.constraint))
            groups.setdefault((type(each), type(each.constraint), pools, code), []).append(each)
    return sorted(groups.values(), key=len, reverse=True)[:MOST_GROUPS]


class Group:
    """`intrinsics.run_member` makes one of the constraints from this, in compiled code."""

    def __init__(self, members: Sequence[Any], look: Look) -> None:
        first = members[0]
        self.kind, self.rule, self.values = type(first), type(first.constraint), first.values
        self.fields = Fields([_attributes(member.constraint) for member in watched(members, look)], look)

    def __call__(self) -> None:
        """Only a tuple of callables is one whose items the compiler keeps apart."""


class Fields:
    """The named values of each member: one object for all, or a column, or closures of one function."""

    def __init__(self, rows: Sequence[dict[str, Any]], look: Look) -> None:
        self.shared: dict[str, Any] = {}
        self.columns: dict[str, list[Any]] = {}
        self.closures: dict[str, tuple[FunctionType, Fields]] = {}
        for name, first in rows[0].items():
            column = [row[name] for row in watched(rows, look)]
            if type(first) not in (int, float, bool) and all(item is first for item in column):
                self.shared[name] = first
            elif type(first) is FunctionType:
                self.closures[name] = first, Fields(list(map(_held_by, watched(column, look))), look)
            else:
                self.columns[name] = column

    def names(self) -> list[list[str]]:
        return [list(self.shared), list(self.columns), list(self.closures)]


def _code_in(values: dict[str, Any], inside: bool = False) -> Hashable:
    """What members must have in common."""

    def code(value: Any) -> Hashable:
        if type(value) is FunctionType and not inside:
            return id(value.__code__), id(value.__globals__), _code_in(_held_by(value), True)
        return id(value) if callable(value) else None

    return tuple((name, code(value)) for name, value in values.items())


def _held_by(function: FunctionType) -> dict[str, Any]:
    """Its default arguments, and the variables that it closes over."""
    code = function.__code__
    held = dict(
        zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1], strict=False)
    )
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            held[name] = cell.cell_contents
    return held | (function.__kwdefaults__ or {})


def _attributes(constraint: Any) -> dict[str, Any]:
    """Its own, of those that its class's code names. Others might not compile, or cost a conversion."""
    own, cls = getattr(constraint, "__dict__", {}), constraint.__class__
    names = [
        name for name in _mentioned(cls) if name in own or hasattr(getattr(cls, name, None), "__objclass__")
    ]
    return {name: getattr(constraint, name) for name in names if hasattr(constraint, name)}


@lru_cache(256)
def _mentioned(cls: Any) -> list[str]:
    names, waiting = set[str](), []
    for base in cls.__mro__:
        for name, item in vars(base).items():
            if name == "holds" or not (name == "__init__" or base.__module__.startswith("searchcore.")):
                waiting.append(getattr(getattr(item, "fget", item), "__code__", None))
    while waiting:
        code = waiting.pop()
        names.update(getattr(code, "co_names", ()))
        waiting += getattr(code, "co_consts", ())
    return sorted(name for name in names if not name.startswith("__"))
