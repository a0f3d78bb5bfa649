"""Truth, identity, equality, order and membership, for every type."""

from __future__ import annotations

import enum
import operator
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.lower import (
    attributes,
    calls,
    containers,
    convert,
    flow,
    hashes,
    integers,
    narrow,
    numbers,
    objects,
    operators,
    overloads,
    sequences,
    unions,
)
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
    are_plain_ints,
    bit,
    boolean,
    family,
    integer,
    kind,
    same,
    type_of,
)
from searchcore.compiler.types import classes, records

_ORDERS = {"<": ("lt", "gt"), "<=": ("le", "ge"), ">": ("gt", "lt"), ">=": ("ge", "le")}
_COMPARED = {
    "int",
    "complex",
    "str",
    "bytes",
    "tuple",
    "list",
    "deque",
    "set",
    "dict",
    "enum",
    "record",
    "range",
}
_CHAIN = 12


def negate(cx: Context, value: Value) -> Value:
    """The opposite of a bool, of the same class."""
    if isinstance(value, Const):
        return Const(type(value.obj)(not value.obj))
    return Val(type_of(value), (cx.ir.op(f"xor i1 {bit(value)}, true"),))


def _combine(cx: Context, operation: str, values: Iterable[Value]) -> Value:
    """The "and" or the "or" of some bools, without branching."""
    decisive, neutral = ("false", "true") if operation == "and" else ("true", "false")
    bits = [each for each in map(bit, values) if each != neutral]
    if decisive in bits or not bits:
        return boolean(decisive if bits else neutral)
    return boolean(reduce(lambda p, q: cx.ir.op(f"{operation} i1 {p}, {q}"), bits))


def _is_optional(value: Value) -> bool:
    return isinstance(value, Val) and isinstance(value.type, t.Optional)


@unions.by_cases
def truth(cx: Context, value: Value) -> Value:
    if type_of(value) is t.BOOL:
        return value
    if are_plain_ints(value, value):
        return equal(cx, value, Const(0), True)
    if folded := operators.fold(cx, bool, value):
        return folded
    if _is_optional(value):
        return unions.cases(cx, value, lambda one: truth(cx, one))
    if method := attributes.special(cx, value, "__bool__"):
        answer = calls.call(cx, method, [])
        return unions.cases(
            cx, answer, lambda x: x if type_of(x) == t.BOOL else cx.fail("__bool__ gave no bool")
        )
    if attributes.special(cx, value, "__len__"):
        return truth(cx, sequences.length(cx, value))
    if isinstance(value, Closure | Method | Generator | Instance | Ref):
        return TRUE
    if isinstance(value, Pack) and value.cls is list:
        return Const(bool(value.items))
    value = convert.runtime(cx, convert.unwrapped(cx, value))
    if kind(value) == "bool":
        return boolean(bit(value))
    if kind(value) in ("char", "enum", "record", "object"):
        return TRUE
    if kind(value) == "array":
        cx.refuse("the truth of an array is ambiguous; use len()")
    size = value if family(value) in ("int", "complex") else sequences.length(cx, value)
    return negate(cx, truth(cx, equal(cx, size, Const(0))))


def is_none(cx: Context, value: Value) -> Value:
    if isinstance(value, Val) and isinstance(value.type, t.Optional):
        return negate(cx, boolean(value.parts[0]))
    if isinstance(value, Val) and not unions.is_union(value):
        convert.present(cx, value)
    return Const(same(value, NONE))


def identical(cx: Context, a: Value, b: Value) -> Value:
    """`a is b`."""
    if same(a, NONE) or same(b, NONE):
        return is_none(cx, b if same(a, NONE) else a)
    for one, other in (a, b), (b, a):
        if isinstance(one, Const) and type(one.obj) is object:  # a sentinel of the library
            return Const(isinstance(other, Const) and other.obj is one.obj)
        if _is_optional(one) or unions.is_union(one):
            return unions.cases(cx, one, lambda each: identical(cx, each, other))  # noqa: B023
    if isinstance(a, Const) and isinstance(b, Const) and any(map(_is_unique, (a.obj, b.obj))):
        return Const(a.obj is b.obj)
    if isinstance(a, Instance) or isinstance(b, Instance):
        return (
            Const(a is b)
            if not any(kind(x) == "opaque" and isinstance(x, Val) for x in (a, b))
            else _unknown(cx)
        )
    x, y = type_of(a), type_of(b)
    if any(isinstance(each, t.Opaque) or (t.kind_of(each) == "bool" and each != t.BOOL) for each in (x, y)):
        _unknown(cx)
    if isinstance(a, Val) and isinstance(b, Val) and {type(x), type(y)} <= {t.Mutable, t.Object}:
        return boolean(cx.ir.op(f"icmp eq ptr {a.parts[0]}, {b.parts[0]}"))
    if not any(each in (t.BOOL, t.NOT_IMPLEMENTED) or isinstance(each, t.Enum) for each in (x, y)):
        _unknown(cx)
    if x != y:
        return FALSE
    p, q = (integer(convert.index(cx, v) if x == t.BOOL else convert.parts(cx, v, x)[0]) for v in (a, b))
    return numbers.relation(cx, "==", p, q)


def _is_unique(obj: Any) -> bool:
    return isinstance(obj, bool | type | enum.Enum) or obj is NotImplemented


def _unknown(cx: Context) -> Value:
    cx.refuse("`is` compiles for None, bools, enum members and objects made in this call; use ==")


@unions.by_cases
def equal(cx: Context, a: Value, b: Value, negated: bool = False) -> Value:
    """`a == b`, or `a != b`."""
    if are_plain_ints(a, b):
        return boolean(integers.compare(cx, "ne" if negated else "eq", a, b))
    if folded := operators.fold(cx, operator.ne if negated else operator.eq, a, b):
        return folded
    if _is_optional(a):
        return unions.cases(cx, a, lambda one: equal(cx, one, b, negated))
    if _is_optional(b):
        return unions.cases(cx, b, lambda one: equal(cx, a, one, negated))

    def plain() -> Value:
        return negate(cx, _equal(cx, a, b)) if negated else _equal(cx, a, b)

    return overloads.equality(cx, a, b, negated, plain)


@unions.by_cases
def same_item(cx: Context, a: Value, b: Value) -> Value:
    """Equality as containers test it: even a NaN equals itself, and only Python knows which is which."""
    for one, other in (a, b), (b, a):
        if _is_optional(one) and t.kind_of(t.parts_of(type_of(one))[0]) in ("float", "number", "complex"):
            return unions.cases(cx, one, lambda each: same_item(cx, each, other))  # noqa: B023
    if {kind(a), kind(b)} <= {"float", "number", "complex"}:
        either = _combine(cx, "or", [truth(cx, equal(cx, x, x)) for x in (a, b)])
        cx.guard(bit(either), "a NaN is compared inside a container")
    cls = attributes.class_of(a)
    written = cls and cls is attributes.class_of(b) and classes.written_method(cls, "__eq__")
    if written and not records.compares_by_fields(cls):
        return calls.library(cx, "sequences.same_object", a, b)
    return truth(cx, equal(cx, a, b))


def _equal(cx: Context, a: Value, b: Value) -> Value:
    """`a == b`, where neither has a method of its own for that."""
    if any(isinstance(x, Const) and isinstance(x.obj, type) for x in (a, b)):
        return identical(cx, a, b)
    a, b = (objects.snapshot(cx, x) if _by_fields(x) else x for x in (a, b))
    if any(isinstance(x, Instance) or kind(x) == "object" for x in (a, b)):
        return _equal_objects(cx, a, b)
    if not (isinstance(type_of(a), t.Enum) and type_of(a) == type_of(b)):
        a, b = convert.unwrapped(cx, a), convert.unwrapped(cx, b)
        if unions.is_union(a) or unions.is_union(b):
            return equal(cx, a, b)
    if family(a) == family(b) == "int":
        return numbers.relation(cx, "==", a, b)
    a, b = (x if same(x, NONE) else convert.runtime(cx, x) for x in (a, b))
    x, y, families = type_of(a), type_of(b), {family(a), family(b)}
    numpy = any(isinstance(each, t.Scalar) and each.dtype for each in (x, y))
    if (
        not families <= {*_COMPARED, "None"}
        or families == {"range"}
        or (numpy and families - {"int", "None"})
    ):
        cx.refuse(f"comparing {t.kind_of(x)} with {t.kind_of(y)} does not compile; compare tuples or numbers")
    if "complex" in families and families <= {"complex", "int"}:
        return calls.library(cx, "complexes.equal", a, b)
    if len(families) > 1 or families == {"None"}:
        return Const(len(families) == 1) if not numpy else Val(t.Scalar("bool", "b1", True), ("false",))
    if isinstance(a, Pack) and isinstance(b, Pack):
        if "record" in families and not all(records.compares_by_fields(each.cls) for each in (a, b)):
            cx.refuse(f"{a.cls.__name__} does not compare by all its fields; make it a plain frozen record")
        if len(a.items) != len(b.items) or ("record" in families and a.cls is not b.cls):
            return FALSE
        return _combine(cx, "and", [same_item(cx, p, q) for p, q in zip(a.items, b.items, strict=True)])
    if isinstance(a, Val) and isinstance(b, Val) and ("enum" in families or x == y == t.CHAR):
        return boolean(cx.ir.int_op("icmp eq", a.parts[0], b.parts[0])) if x == y else FALSE
    if "dict" in families or ("set" in families and {type(x), type(y)} != {t.Seq}):
        return calls.library(cx, f"{family(a)}s.equal", a, b)
    if isinstance(a, Pack) or x == t.CHAR:
        a, b = b, a
    if isinstance(b, Pack) or type_of(b) == t.CHAR:
        return _equal_items(cx, containers.view(cx, a), b.items if isinstance(b, Pack) else (b,))
    p, q = containers.view(cx, a, in_order=False), containers.view(cx, b, in_order=False)
    return narrow.equal(cx, p, q) or calls.library(
        cx, "sequences.equal", p.frozen("sequence"), q.frozen("sequence")
    )


def _by_fields(value: Value) -> bool:
    type_ = type_of(value) if isinstance(value, Val) else None
    return isinstance(type_, t.Object) and records.compares_by_fields(type_.cls)


def _equal_objects(cx: Context, a: Value, b: Value) -> Value:
    """An instance of a class with no `__eq__` equals only itself."""
    for each in a, b:
        cls = attributes.class_of(each)
        if (
            cls is not None
            and cls.__eq__ is not object.__eq__
            and (isinstance(each, Instance) or kind(each) == "object")
        ):
            cx.refuse(f"{cls.__name__} does not compare by all its fields; make it a plain frozen record")
    if kind(a) == kind(b) == "object" or (isinstance(a, Instance) and isinstance(b, Instance)):
        return identical(cx, a, b)
    return FALSE if {family(a), family(b)} & {*_COMPARED, "None"} else _unknown(cx)


def _equal_items(cx: Context, items: containers.View, others: tuple[Value, ...]) -> Value:
    fits = equal(cx, convert.count_value(items.length), Const(len(others)))

    def each() -> Value:
        return _combine(cx, "and", [same_item(cx, items.get(cx, i), other) for i, other in enumerate(others)])

    return flow.choose(cx, fits, each, lambda: FALSE)


@unions.by_cases
def less(cx: Context, symbol: str, a: Value, b: Value) -> Value:
    """`a < b`, or the same with `<=`, `>` or `>=`."""
    name, reflected = _ORDERS[symbol]
    if are_plain_ints(a, b):
        return boolean(integers.compare(cx, f"s{name}", a, b))
    if folded := operators.fold(cx, getattr(operator, name), a, b):
        return folded
    a, b = convert.present(cx, a), convert.present(cx, b)
    return overloads.order(cx, name, reflected, a, b, lambda: _less(cx, symbol, a, b))


def _less(cx: Context, symbol: str, a: Value, b: Value) -> Value:
    a, b = (objects.snapshot(cx, convert.unwrapped(cx, v)) for v in (a, b))
    if unions.is_union(a) or unions.is_union(b):
        return less(cx, symbol, a, b)
    low, high, rising = (a, b, symbol) if "<" in symbol else (b, a, symbol.replace(">", "<"))
    if family(a) == family(b) == "int":
        return numbers.relation(cx, rising, low, high)
    a, b = convert.runtime(cx, a), convert.runtime(cx, b)
    if family(a) == "record" and isinstance(a, Pack) and isinstance(b, Pack) and a.cls is b.cls:
        if not records.orders_by_fields(a.cls, f"__{_ORDERS[symbol][0]}__"):
            cx.refuse(f"{a.cls.__name__} is not ordered by all its fields; compare tuples of them")
    elif family(a) != family(b) or family(a) not in ("str", "bytes", "tuple", "list", "deque", "set"):
        cx.fail(f"{family(a)} and {family(b)} cannot be ordered")
    if family(a) == "set":
        return calls.library(cx, "sets.issubset" if rising == "<=" else "sets.is_proper_subset", low, high)
    if type_of(a) == type_of(b) == t.CHAR:
        return numbers.relation(cx, rising, *(integer(convert.parts(cx, v, t.CHAR)[0]) for v in (low, high)))
    return lexicographic(cx, symbol, a, b, lambda cx, p, q: less(cx, symbol, p, q))


def lexicographic(cx: Context, symbol: str, a: Value, b: Value, decide: Callable[..., Value]) -> Value:
    """Compare two sequences by `decide(cx, x, y)` on their first unequal items, or else by their lengths."""
    if not (isinstance(a, Pack) and isinstance(b, Pack)):
        p, q = (containers.view(cx, v, in_order=False).frozen("sequence") for v in (a, b))
        by_length = Const(calls.Intrinsic(lambda cx, m, n: less(cx, symbol, m, n)))
        return calls.library(cx, "sequences.compared", p, q, Const(calls.Intrinsic(decide)), by_length)
    if not a.items or not b.items:
        return less(cx, symbol, Const(len(a.items)), Const(len(b.items)))
    x, y, rests = a.items[0], b.items[0], (Pack(a.items[1:]), Pack(b.items[1:]))
    return flow.choose(
        cx, same_item(cx, x, y), lambda: lexicographic(cx, symbol, *rests, decide), lambda: decide(cx, x, y)
    )


def contains(cx: Context, container: Value, item: Value) -> Value:
    """`item in container`."""
    if unions.is_union(container):
        return unions.cases(cx, container, lambda one: contains(cx, one, item))
    container = convert.present(cx, container)
    if method := attributes.special(cx, container, "__contains__"):
        return truth(cx, calls.call(cx, method, [item]))
    if isinstance(container, Const) and isinstance(container.obj, enum.EnumType):
        if type_of(item) != t.Enum(container.obj):
            cx.refuse("`in` an enum compiles for its own members only; test their values")
        return TRUE
    container = convert.unwrapped(cx, container)
    name = family(container)
    if name == "str" and type_of(item) != t.CHAR:
        return calls.library(cx, "strings.contains", container, item)
    if name in ("set", "dict"):
        hashes.check(cx, item, sought=name == "set")
    if (
        isinstance(container, Const)
        and name in ("str", "tuple", "list", "set", "dict")
        and len(container.obj) <= _CHAIN
    ):
        # A set's own order would give other code, and so another compile, under each hash seed.
        items = sorted(container.obj, key=repr) if name == "set" else container.obj
        container = Pack(tuple(convert.constant(cx, each) for each in items))
    if isinstance(container, Pack) and family(container) == "tuple":
        return _combine(cx, "or", [same_item(cx, each, item) for each in container.items])
    module = {"set": "sets.", "dict": "dicts.", "range": "sequences.range_"}.get(name, "sequences.")
    return calls.library(cx, f"{module}contains", container, item)
