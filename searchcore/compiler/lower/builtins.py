"""Which of Python's own functions and methods compile, and where each is written."""

from __future__ import annotations

import bisect
import builtins
import collections
import dataclasses
import enum
import functools
import importlib
import itertools
import math
import operator
import typing
from collections.abc import Mapping, Sequence
from typing import Any

import attr
import attrs

from searchcore.compiler import types as t
from searchcore.compiler.lower import attributes, calls, compare, convert, operators, sequences
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import TRUE, Const, Pack, Ref, Val, Value, assemble, same, type_of
from searchcore.compiler.types import records

_METHOD_MODULES = {
    "str": ("strings", "sequences"),
    "bytes": ("sequences",),
    "tuple": ("sequences",),
    "range": ("sequences",),
    "sequence": ("sequences",),
    "list": ("lists", "sequences"),
    "deque": ("lists", "sequences"),
    "bytearray": ("lists", "sequences"),
    "set": ("sets",),
    "dict": ("dicts",),
    "int": ("maths",),
    "array": ("arrays",),
}
MUTATORS = frozenset(
    "append appendleft extend insert pop popleft popitem remove clear sort reverse add discard update "  # noqa: SIM905
    "setdefault rotate".split()
)
_UNBOUND_METHOD = type(str.upper)
_KINDS_OF_CLASS: dict[type, tuple[str, ...]] = {
    int: ("int", "bool"),
    bool: ("bool",),
    float: ("float",),
    str: ("str", "char"),
    bytes: ("bytes",),
    tuple: ("tuple",),
    list: ("list",),
}


def _library(module: str) -> Any:
    return importlib.import_module(f"searchcore.compiler.library.{module}")


@functools.cache
def _substitutes() -> dict[Any, str]:
    """The library function that stands in for each of Python's. A trailing _ avoids shadowing."""
    homes = {
        builtins: {
            "functions": "abs all any bool divmod enumerate filter float int isinstance iter len map max min "
            "next pow range reversed round sorted sum zip",
            "sequences": "bytearray bytes list tuple",
            "strings": "bin chr ord str",
            "sets": "frozenset set",
            "dicts": "dict",
        },
        math: {
            "maths": "acos asin atan atan2 ceil comb copysign cos dist exp fabs factorial floor fmod gcd "
            "hypot isclose isfinite isinf isnan isqrt lcm log log10 log2 pow prod sin sqrt tan trunc"
        },
        itertools: {
            "iteration": "accumulate chain combinations combinations_with_replacement count islice pairwise "
            "permutations product repeat"
        },
        functools: {"iteration": "reduce"},
        bisect: {"sequences": "bisect_left bisect_right"},
        collections: {"lists": "deque"},
        operator: {"functions": "add and_ eq floordiv ge gt itemgetter le lt mod mul ne neg or_ sub xor"},
        typing: {"functions": "cast"},
    }
    found = {itertools.chain.from_iterable: "iteration.flattened"}
    for module, names_by_home in homes.items():
        for home, names in names_by_home.items():
            found.update({getattr(module, name): f"{home}.{name.rstrip('_')}_" for name in names.split()})
    return found


def call(
    cx: Context, callee: Const | Ref, args: Sequence[Value], kwargs: Mapping[str, Value]
) -> Value | None:
    """The result of calling one of Python's functions, a record class or an enum; else None."""
    obj = callee.obj
    if isinstance(obj, _UNBOUND_METHOD) and args:
        return calls.call(cx, attributes.get(cx, args[0], obj.__name__), args[1:], kwargs)
    replaces = any(obj is f for f in (attrs.evolve, attr.evolve, dataclasses.replace))
    name = _substitutes().get(obj) if isinstance(obj, typing.Hashable) and callable(obj) else None
    if isinstance(callee, Ref) and (name or replaces):
        cx.inputs.require(f"{callee.path} is {cx.inputs.pin(obj)}")
    if replaces:
        return _evolve(cx, *args, **kwargs)
    if name:
        eager = not name.startswith("iteration.") and obj not in (typing.cast, next)
        folded = operators.fold(cx, obj, *args, **kwargs) if eager else None
        return folded or calls.call(cx, calls.library_function(name), args, kwargs)
    if isinstance(obj, enum.EnumMeta):
        return calls.library(cx, "functions.member_with_value", callee, *args)
    if isinstance(obj, type) and records.field_names(obj) is not None:
        return _construct(cx, obj, args, kwargs)
    return None


def method(cx: Context, value: Value, name: str) -> Value:
    """A method of a number, string or container, as a function of the value and the arguments."""
    kind = compare.family(value)
    modules = (_library(module) for module in _METHOD_MODULES.get(kind, ()))
    function = next((Const(module.METHODS[name]) for module in modules if name in module.METHODS), None)

    def lower(cx: Context, *args: Value, **kwargs: Value) -> Value:
        if isinstance(value, Const) and name not in MUTATORS and hasattr(value.obj, name):
            if name in ("items", "keys", "values"):
                return Const(tuple(getattr(value.obj, name)()))
            if folded := operators.fold(cx, getattr(value.obj, name), *args[1:], **kwargs):
                return folded
        if function is None:
            cx.refuse(f"{kind}.{name} does not compile; write it out with a loop")
        return calls.call(cx, function, args, kwargs)

    return Const(calls.Intrinsic(lower))


def _parameters(cx: Context, cls: Any) -> dict[str, Any]:
    found = records.parameters(cls)
    if found is None:
        cx.refuse(
            f"making a {cls.__name__} runs validators, converters or its own init; make it a plain record"
        )
    return found


def _construct(cx: Context, cls: Any, args: Sequence[Value], kwargs: Mapping[str, Value]) -> Value:
    parameters = _parameters(cx, cls)
    given = dict(zip(parameters, args, strict=False))
    if len(args) > len(parameters) or any(name in given or name not in parameters for name in kwargs):
        cx.fail(f"{cls.__name__}() does not take these arguments")
    given.update(kwargs)
    for name, default in parameters.items():
        if name in given:
            continue
        if default is attrs.NOTHING:
            cx.fail(f"{cls.__name__}() needs {name}")
        factory = getattr(default, "factory", None)
        given[name] = calls.call(cx, Const(factory), []) if factory else convert.constant(cx, default)
    return Pack(tuple(given[name] for name in parameters), cls)


def _evolve(cx: Context, record: Value, /, **changes: Value) -> Value:
    record = convert.runtime(cx, record)
    if not isinstance(record, Pack) or record.cls is None:
        cx.fail("this is not a record")
    current = dict(zip(_parameters(cx, record.cls), record.items, strict=True))
    return _construct(cx, record.cls, [], current | changes)


def evolve() -> Const:
    """`_replace`, as a function of the named tuple and the changes."""
    return Const(calls.Intrinsic(_evolve))


def is_instance(cx: Context, value: Value, classes: Value) -> Value:
    options = sequences.known_items(cx, classes) if compare.family(classes) == "tuple" else (classes,)
    if options is None or not all(isinstance(option, Const) for option in options):
        cx.refuse("isinstance needs classes that are named outright")
    wanted: Any = tuple(option.obj for option in options if isinstance(option, Const))
    type_, cls = type_of(value), attributes.class_of(value)
    if cls is not None:
        return Const(issubclass(cls, wanted))
    if isinstance(value, Val) and isinstance(type_, t.Optional):
        there = is_instance(cx, assemble(type_.inner, value.parts[1:]), classes)
        return compare.negate(cx, compare.is_none(cx, value)) if same(there, TRUE) else there
    kind = t.kind_of(type_)
    classes_of_kind = [c for c, kinds in _KINDS_OF_CLASS.items() if kind in kinds]
    if kind != "None" and (
        not classes_of_kind or (isinstance(type_, t.Scalar) and type_.dtype) or bool in wanted
    ):
        cx.refuse(f"isinstance of a {kind} does not compile; test its value")
    return Const(any(issubclass(c, wanted) for c in classes_of_kind))
