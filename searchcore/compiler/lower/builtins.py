"""Which of Python's own functions and methods compile, and where each is written."""

from __future__ import annotations

import bisect
import builtins
import collections
import copy
import dataclasses
import enum
import functools
import heapq
import importlib
import itertools
import math
import operator
import sys
import typing
from collections.abc import Callable, Mapping, Sequence
from types import BuiltinFunctionType, FunctionType
from typing import Any

import attr
import attrs

from searchcore.compiler.lower import (
    attributes,
    calls,
    convert,
    formatting,
    instances,
    objects,
    operators,
    slicing,
    unions,
)
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.inputs import is_constant
from searchcore.compiler.lower.values import (
    NONE,
    Const,
    Ref,
    Rest,
    Value,
    family,
    kind,
)
from searchcore.compiler.types import classes

_METHOD_MODULES = {
    "str": ("strings",),
    "bytes": ("sequences",),
    "bytearray": ("lists", "sequences"),
    "tuple": ("sequences",),
    "range": ("sequences",),
    "list": ("lists", "sequences"),
    "deque": ("deques", "lists", "sequences"),
    "set": ("sets",),
    "Counter": ("counters", "dicts"),
    "dict": ("dicts",),
    "int": ("maths",),
    "complex": ("complexes",),
    "array": ("arrays",),
}
MUTATORS = frozenset(
    "append appendleft extend extendleft insert pop popleft popitem remove clear sort reverse "  # noqa: SIM905
    "add discard update difference_update intersection_update symmetric_difference_update "
    "setdefault rotate subtract".split()
)
_LOOK_UPS = ("get", "index", "count", "issubset", "issuperset", "isdisjoint")
"""The methods of a constant list, set or dict that may be called now."""
_UNBOUND_METHOD = type(str.upper)
_FOLDED = (builtins, math, operator, bisect)
_NEVER_FOLDED = (bisect.insort_left, bisect.insort_right, next, iter, type, isinstance, getattr, hasattr)


def _library(module: str) -> Any:
    return importlib.import_module(f"searchcore.compiler.library.{module}")


@functools.cache
def _substitutes() -> dict[Any, str]:
    """The library function that stands in for each of Python's. A trailing _ avoids shadowing."""
    homes = {
        builtins: {
            "functions": "abs all any bool divmod float getattr hasattr int isinstance len max min "
            "pow range round sorted sum type",
            "iteration": "enumerate filter iter map next reversed zip",
            "formats": "bin format hex oct repr str",
            "complexes": "complex",
            "sequences": "bytearray bytes list tuple",
            "strings": "chr ord",
            "sets": "frozenset set",
            "dicts": "dict",
        },
        math: {
            "maths": "acos asin atan atan2 ceil comb copysign cos dist exp fabs factorial floor fmod gcd "
            "hypot isclose isfinite isinf isnan isqrt lcm log log10 log2 pow prod sin sqrt tan trunc"
        },
        itertools: {
            "iteration": "accumulate chain count cycle dropwhile islice pairwise repeat starmap "
            "takewhile zip_longest",
            "combinatorics": "combinations combinations_with_replacement permutations product",
        },
        functools: {"iteration": "reduce", "operators": "partial", "caches": "cache lru_cache"},
        bisect: {"sequences": "bisect_left bisect_right insort_left insort_right"},
        collections: {"deques": "deque", "dicts": "defaultdict", "counters": "Counter"},
        heapq: {"heaps": "heapify heappop heappush heappushpop heapreplace nlargest nsmallest"},
        copy: {"functions": "copy deepcopy"},
        operator: {
            "operators": "add and_ attrgetter eq floordiv ge gt itemgetter le lt mod mul ne neg or_ sub "
            "truediv xor"
        },
        typing: {"functions": "cast"},
    }
    found: dict[Any, str] = {
        itertools.chain.from_iterable: "iteration.flattened",
        dict.fromkeys: "dicts.from_keys",
    }
    for name in ("get", "items", "keys", "values", "__contains__"):  # as networkx's views inherit them
        found[getattr(Mapping, name)] = f"views.mapping_{name.strip('_')}"
    for module, names_by_home in homes.items():
        for home, names in names_by_home.items():
            found.update(
                {getattr(module, name): f"{home}.{name.rstrip('_').lower()}_" for name in names.split()}
            )
    return found


def call(
    cx: Context, callee: Const | Ref, args: Sequence[Value], kwargs: Mapping[str, Value]
) -> Value | None:
    """The result of calling one of Python's functions, a record class or an enum; else None."""
    obj = callee.obj
    if isinstance(obj, _UNBOUND_METHOD) and args:
        return _call_unbound(cx, callee, args, kwargs)
    replaces: dict[Any, Any] = {
        attrs.evolve: attrs.has,
        attr.evolve: attrs.has,
        dataclasses.replace: dataclasses.is_dataclass,
    }
    known = obj if isinstance(obj, type | FunctionType | BuiltinFunctionType) else None
    name = _substitutes().get(known)
    if "numpy" in sys.modules and obj is sys.modules["numpy"].hypot:
        name = "maths.numpy_hypot"
    if isinstance(callee, Ref) and (name or known in replaces):
        cx.inputs.require(f"{callee.path} is {cx.inputs.pin(obj)}")
    if known in replaces and len(args) == 1:
        return unions.cases(cx, args[0], lambda one: _replace(cx, one, kwargs, replaces[known]))
    if name:
        foldable = not name.startswith("iteration.") and obj not in _NEVER_FOLDED
        foldable &= any(getattr(module, obj.__name__, None) is obj for module in _FOLDED)
        folded = operators.fold(cx, obj, *args, **kwargs) if foldable else None
        return folded or calls.call(cx, calls.library_function(name), args, kwargs)
    if isinstance(obj, enum.EnumType) and classes.is_plain_enum(obj) and classes.is_inert(obj):
        cx.inputs.watch(obj)
        strict = Const(classes.owner_of(obj, "_missing_") is enum.Enum)
        return calls.library(cx, "functions.member_with_value", callee, strict, *args)
    return None


def _call_unbound(
    cx: Context, callee: Const | Ref, args: Sequence[Value], kwargs: Mapping[str, Value]
) -> Value:
    """`str.upper(text)`, or `set.union(*sets)`."""
    obj, first = callee.obj, args[0]
    if isinstance(callee, Ref):
        cx.inputs.require(f"{callee.path} is {cx.inputs.pin(obj)}")
    if isinstance(first, Rest):
        others = slicing.get_slice(cx, first.items, [Const(1), NONE, NONE])
        first, args = calls.library(cx, "functions.first", first.items), [first, Rest(others)]

    def on(receiver: Value) -> Value:
        if instances.classes_of(receiver) != (obj.__objclass__,):
            cx.refuse(f"{obj.__qualname__} compiles for a plain {obj.__objclass__.__name__} only")
        return calls.call(cx, attributes.get(cx, receiver, obj.__name__), args[1:], kwargs)

    return unions.cases(cx, first, on)


def method(cx: Context, value: Value, name: str) -> Value:
    """A method of a number, string or container, as a function of the value and the arguments."""
    owners = instances.classes_of(value)
    if not owners:
        convert.runtime(cx, value)
        cx.refuse(f"{kind(value)}.{name} does not compile; write it out with a loop")
    if not all(hasattr(cls, name) for cls in owners):
        cx.refuse(f"{owners[-1].__name__} has no attribute {name}")
    modules = map(_library, _METHOD_MODULES.get(kind(value)) or _METHOD_MODULES.get(family(value), ()))
    function = next((Const(module.METHODS[name]) for module in modules if name in module.METHODS), None)
    if kind(value) in ("OrderedDict", "mappingproxy") and name == "copy":
        function = None

    def lower(cx: Context, *args: Value, **kwargs: Value) -> Value:
        pure = isinstance(value, Const) and (is_constant(value.obj) or name in _LOOK_UPS)
        if pure and (folded := operators.fold(cx, getattr(owners[0], name), *args, **kwargs)):
            return folded
        if isinstance(value, Const) and (type(value.obj), name) == (str, "format"):
            return formatting.template(cx, value.obj, args[1:], kwargs)
        if function is None:
            cx.refuse(f"{owners[-1].__name__}.{name} does not compile; write it out with a loop")
        return calls.call(cx, function, args, kwargs)

    if not all(callable(getattr(cls, name)) for cls in owners):
        cx.refuse(f"{owners[-1].__name__}.{name} does not compile")
    return Const(calls.Intrinsic(lower))


def _replace(cx: Context, record: Value, changes: Mapping[str, Value], suits: Callable[[Any], bool]) -> Value:
    if not suits(attributes.class_of(convert.present(cx, record)) or object):
        cx.fail("this is not that kind of record")
    return objects.evolve(cx, record, changes)


def replace(cx: Context, record: Value, /, **changes: Value) -> Value:
    """A named tuple's `_replace`."""
    return objects.evolve(cx, record, changes)
