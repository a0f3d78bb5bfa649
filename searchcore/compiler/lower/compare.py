"""Truth, equality, order, membership and hashing, for every type."""

from __future__ import annotations

import enum
import operator
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from searchcore.compiler import ir
from searchcore.compiler import types as t
from searchcore.compiler.link import hashing
from searchcore.compiler.lower import attributes, calls, containers, convert, flow, numbers, sequences
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import (
    FALSE,
    NONE,
    TRUE,
    Closure,
    Const,
    Generator,
    Instance,
    Method,
    Pack,
    Ref,
    Val,
    Value,
    assemble,
    boolean,
    integer,
    same,
    type_of,
)
from searchcore.compiler.types import records

_FAMILIES = {
    "char": "str",
    "frozenset": "set",
    "defaultdict": "dict",
    "bool": "int",
    "float": "int",
    "number": "int",
}
_FOLD: dict[str, Callable[[Any, Any], Any]] = {"<": operator.lt, "<=": operator.le}
_CHAIN = 12


def family(value: Value) -> str:
    """Values of different families are never equal."""
    kind = t.kind_of(type_of(value))
    return _FAMILIES.get(kind, kind)


def _bit(value: Value) -> str:
    return value.parts[0] if isinstance(value, Val) else "true" if same(value, TRUE) else "false"


def negate(cx: Context, value: Value) -> Value:
    if isinstance(value, Const):
        return Const(not value.obj)
    return boolean(cx.ir.op(f"xor i1 {_bit(value)}, true"))


def _combine(cx: Context, operation: str, values: Iterable[Value]) -> Value:
    """The "and" or the "or" of some bools, without branching."""
    decisive, neutral = ("false", "true") if operation == "and" else ("true", "false")
    bits = [bit for bit in map(_bit, values) if bit != neutral]
    if decisive in bits or not bits:
        return boolean(decisive if bits else neutral)
    return boolean(reduce(lambda p, q: cx.ir.op(f"{operation} i1 {p}, {q}"), bits))


def _optional(value: Value) -> tuple[Value, Value] | None:
    """Whether an optional value is there, and what it is if so."""
    if isinstance(value, Val) and isinstance(value.type, t.Optional):
        return boolean(value.parts[0]), assemble(value.type.inner, value.parts[1:])
    return None


def truth(cx: Context, value: Value) -> Value:
    if isinstance(value, Const):
        return Const(bool(value.obj))
    if maybe := _optional(value):
        return flow.choose(cx, maybe[0], lambda: truth(cx, maybe[1]), lambda: FALSE)
    for name in ("__bool__", "__len__"):
        if method := attributes.special(cx, value, name):
            return truth(cx, calls.call(cx, method, []))
    if isinstance(value, Closure | Method | Generator | Instance | Ref):
        return TRUE
    value = convert.runtime(cx, convert.unwrapped(cx, value))
    kind = t.kind_of(type_of(value))
    if kind == "bool":
        return boolean(_bit(value))
    if kind in ("char", "enum", "record"):
        return TRUE
    if kind == "array":
        cx.refuse("the truth of an array is ambiguous; use len()")
    return negate(cx, equal(cx, value if family(value) == "int" else sequences.length(cx, value), Const(0)))


def is_none(cx: Context, value: Value) -> Value:
    if maybe := _optional(value):
        return negate(cx, maybe[0])
    if isinstance(value, Val):
        convert.present(cx, value)
    return Const(same(value, NONE))


def identical(cx: Context, a: Value, b: Value) -> Value:
    if isinstance(a, Const) and not isinstance(b, Const):
        a, b = b, a
    if same(b, NONE):
        return is_none(cx, a)
    if isinstance(a, Const) and isinstance(b, Const):
        return Const(a.obj is b.obj)
    if isinstance(b, Const) and type(b.obj) is object:  # a sentinel of the library
        return FALSE
    types = [x.inner if isinstance(x, t.Optional) else x for x in (type_of(a), type_of(b))]
    if types[0] == types[1] and (types[0] == t.BOOL or isinstance(types[0], t.Enum)):
        return equal(cx, a, b)
    cx.refuse("`is` compiles for None, bools and enum members only; use ==")


def equal(cx: Context, a: Value, b: Value) -> Value:
    if isinstance(a, Const) and isinstance(b, Const):
        return Const(bool(a.obj == b.obj))
    if same(a, NONE) or same(b, NONE):
        return is_none(cx, b if same(a, NONE) else a)
    for one, other in ((a, b), (b, a)):
        if maybe := _optional(one):
            return _equal_if_there(cx, *maybe, other)
        if method := attributes.special(cx, one, "__eq__"):
            return truth(cx, calls.call(cx, method, [other]))
    if not (isinstance(type_of(a), t.Enum) and type_of(a) == type_of(b)):
        a, b = convert.unwrapped(cx, a), convert.unwrapped(cx, b)
    if family(a) == family(b) == "int":
        return boolean(numbers.relation(cx, "==", a, b))
    a, b = convert.runtime(cx, a), convert.runtime(cx, b)
    x, y, families = type_of(a), type_of(b), {family(a), family(b)}
    if families & {"sequence", "array", "range", "dict", "lanes"}:
        cx.refuse(f"comparing {t.kind_of(x)} with {t.kind_of(y)} does not compile; compare tuples")
    if len(families) > 1:
        return FALSE
    if isinstance(a, Pack) and isinstance(b, Pack):
        if "record" in families and not records.compares_by_fields(a.cls):
            cx.refuse(f"{a.cls.__name__} does not compare by all its fields; make it a plain frozen record")
        if len(a.items) != len(b.items) or ("record" in families and a.cls is not b.cls):
            return FALSE
        return _combine(cx, "and", [equal(cx, p, q) for p, q in zip(a.items, b.items, strict=True)])
    if isinstance(a, Val) and isinstance(b, Val) and ("enum" in families or x == y == t.CHAR):
        return boolean(cx.ir.int_op("icmp eq", a.parts[0], b.parts[0])) if x == y else FALSE
    if "set" in families and (isinstance(x, t.Table) or isinstance(y, t.Table)):
        return calls.library(cx, "sets.equal", a, b)
    if isinstance(a, Pack) or x == t.CHAR:
        a, b = b, a
    if isinstance(b, Pack) or type_of(b) == t.CHAR:
        return _equal_items(cx, containers.view(cx, a), b.items if isinstance(b, Pack) else (b,))
    p, q = (containers.view(cx, v).frozen("sequence") for v in (a, b))
    return calls.library(cx, "sequences.equal", p, q)


def _equal_if_there(cx: Context, there: Value, inner: Value, other: Value) -> Value:
    return flow.choose(cx, there, lambda: equal(cx, inner, other), lambda: is_none(cx, other))


def _equal_items(cx: Context, items: containers.View, others: tuple[Value, ...]) -> Value:
    fits = equal(cx, convert.count_value(items.length), Const(len(others)))

    def each() -> Value:
        return _combine(cx, "and", [equal(cx, items.get(cx, i), other) for i, other in enumerate(others)])

    return flow.choose(cx, fits, each, lambda: FALSE)


def less(cx: Context, symbol: str, a: Value, b: Value, total: bool = False) -> Value:
    """`a < b` or `a <= b`. With `total`, the order in which sets keep items that Python does not order."""
    if total and any(_optional(v) or same(v, NONE) for v in (a, b)):
        return calls.library(cx, "sets.none_first", a, b)
    a, b = (convert.unwrapped(cx, convert.present(cx, v)) for v in (a, b))
    if family(a) == family(b) == "int":
        if isinstance(a, Const) and isinstance(b, Const):
            return Const(bool(_FOLD[symbol](a.obj, b.obj)))
        return boolean(numbers.relation(cx, symbol, a, b))
    for one, other, names in ((a, b, ("__lt__", "__le__")), (b, a, ("__gt__", "__ge__"))):
        if not total and (method := attributes.special(cx, one, names[symbol == "<="])):
            return truth(cx, calls.call(cx, method, [other]))
    a, b = convert.runtime(cx, a), convert.runtime(cx, b)
    kind = family(a)
    ordered = kind == "record" and isinstance(a, Pack) and records.is_ordered(a.cls)
    if kind != family(b) or not (total or ordered or kind in ("str", "bytes", "tuple", "list", "set")):
        cx.fail(f"{kind} and {family(b)} cannot be ordered")
    if kind == "set" and not total:
        return calls.library(cx, "sets.issubset" if symbol == "<=" else "sets.is_proper_subset", a, b)
    if isinstance(a, Val) and isinstance(b, Val) and (kind == "enum" or a.type == b.type == t.CHAR):
        return boolean(numbers.relation(cx, symbol, integer(a.parts[0]), integer(b.parts[0])))
    if isinstance(a, Pack) and isinstance(b, Pack):
        return _less_fields(cx, symbol, a.items, b.items, total)
    p, q = (containers.view(cx, v).frozen("sequence") for v in (a, b))
    return calls.library(cx, "sequences.less", p, q, Const(symbol == "<="), Const(total))


def _less_fields(cx: Context, symbol: str, a: tuple[Value, ...], b: tuple[Value, ...], total: bool) -> Value:
    if not a or not b:
        return Const(_FOLD[symbol](len(a), len(b)))
    return flow.choose(
        cx,
        equal(cx, a[0], b[0]),
        lambda: _less_fields(cx, symbol, a[1:], b[1:], total),
        lambda: less(cx, "<", a[0], b[0], total),
    )


def contains(cx: Context, container: Value, item: Value) -> Value:
    container = convert.present(cx, container)
    if method := attributes.special(cx, container, "__contains__"):
        return truth(cx, calls.call(cx, method, [item]))
    if isinstance(container, Const) and isinstance(container.obj, enum.EnumMeta):
        container = Const(tuple(container.obj))
    kind = family(container)
    if kind == "str" and type_of(item) != t.CHAR:
        return calls.library(cx, "strings.contains", container, item)
    if isinstance(container, Const) and kind != "range" and len(container.obj) <= _CHAIN:
        # A set's own order would give other code, and so another compile, under each hash seed.
        items = sorted(container.obj, key=repr) if kind == "set" else container.obj
        container = Pack(tuple(map(Const, items)))
    if isinstance(container, Pack) and family(container) == "tuple":
        return _combine(cx, "or", [equal(cx, item, each) for each in container.items])
    module = {"set": "sets.", "dict": "dicts.", "range": "sequences.range_"}.get(kind, "sequences.")
    return calls.library(cx, f"{module}contains", container, item)


def mixed(cx: Context, hashed: str, position: object) -> str:
    """One item's share of the hash of a sequence."""
    step = cx.ir.int_op("mul", cx.ir.int_op("add", position, 1), hashing.STEP)
    product = cx.ir.int_op("mul", cx.ir.int_op("add", hashed, step), hashing.MULTIPLIER)
    return cx.ir.int_op("xor", product, cx.ir.int_op("lshr", product, 32))


def hash_of(cx: Context, value: Value) -> str:
    """The hash that `link.hashing` gives the same value."""
    if same(value, NONE):
        return str(hashing.NONE_HASH)
    if maybe := _optional(value):
        absent = Const(hashing.NONE_HASH)
        return convert.index(
            cx, flow.choose(cx, maybe[0], lambda: integer(hash_of(cx, maybe[1])), lambda: absent)
        )
    value = convert.runtime(cx, convert.unwrapped(cx, value))
    kind = t.kind_of(type_of(value))
    if isinstance(value, Pack):
        if value.cls is not None and not records.compares_by_fields(value.cls):
            cx.refuse(
                f"{value.cls.__name__} does not compare by all its fields; make it a plain frozen record"
            )
        shares = [mixed(cx, hash_of(cx, item), i) for i, item in enumerate(value.items)]
        return reduce(lambda p, q: cx.ir.int_op("add", p, q), shares, "0")
    if kind in ("float", "number"):
        small = cx.ir.op(f"fcmp olt double {numbers.magnitude(cx, value.parts[0])}, {ir.double(2.0**63)}")
        return cx.ir.op(f"fptosi double {cx.ir.select(small, 'double', value.parts[0], '0.0')} to i64")
    if kind in ("char", "enum"):
        return mixed(cx, value.parts[0], 0) if kind == "char" else value.parts[0]
    if kind in ("int", "bool"):
        return convert.index(cx, value)
    if kind in ("list", "dict") or isinstance(value.type, t.Mutable):
        cx.fail(f"a {kind} is not hashable")
    items, total = containers.view(cx, value), (Instance(None, cx.path("hash")), "total")

    def add(i: str) -> None:
        item = items.get(cx, i)
        each = item.parts[0] if kind == "str" and isinstance(item, Val) else hash_of(cx, item)
        share = mixed(cx, each, 0 if kind in ("set", "frozenset") else i)
        cx.env[total] = integer(cx.ir.int_op("add", convert.index(cx, cx.env[total]), share))

    cx.env[total] = Const(0)
    flow.count(cx, lambda: items.length, add, [total])
    return convert.index(cx, cx.env.pop(total))
