"""Changing how a value is held without changing what it is: constants to registers, narrow to wide."""

from __future__ import annotations

import enum
from types import FunctionType
from typing import Any

from searchcore.compiler import ir
from searchcore.compiler import types as t
from searchcore.compiler.link import marshal
from searchcore.compiler.lower import attributes, calls, containers, flow
from searchcore.compiler.lower.context import RESHAPED, Context
from searchcore.compiler.lower.values import (
    NONE,
    Const,
    Pack,
    Ref,
    Val,
    Value,
    assemble,
    boolean,
    integer,
    type_of,
)
from searchcore.compiler.types import Type, infer, records

INEXACT = "an integer of 2**53 or more meets a float here; use ints only, or floats only"


def constant(cx: Context, obj: Any) -> Value:
    """The value of an object found inside a constant."""
    if isinstance(obj, FunctionType) and not obj.__module__.startswith("searchcore."):
        return Ref(cx.inputs.pin(obj), obj)
    return Const(obj)


def spread(cx: Context, value: Value) -> Value:
    """A constant tuple or record as a `Pack`; any other value as it is."""
    if not isinstance(value, Const):
        return value
    obj, cls = value.obj, type(value.obj)
    if cls is tuple:
        return Pack(tuple(constant(cx, item) for item in obj))
    names = records.field_names(cls)
    return value if names is None else Pack(tuple(constant(cx, getattr(obj, n)) for n in names), cls)


def present(cx: Context, value: Value) -> Value:
    """The value, which is about to be used: so it is not None, and not opaque."""
    if isinstance(value, Val):
        if isinstance(value.type, t.Optional):
            cx.guard(value.parts[0], "this is None or unassigned")
            return present(cx, assemble(value.type.inner, value.parts[1:]))
        if isinstance(value.type, t.Opaque):
            cx.refuse(value.type.why)
        if value.type in (t.NEVER, t.UNBOUND):
            cx.fail("this has no value")
    elif isinstance(value, Const) and value.obj is None:
        cx.fail("this is None")
    return value


def runtime(cx: Context, value: Value) -> Val | Pack:
    """The value, about to be used, as something that exists at run time."""
    value = present(cx, value)
    if not isinstance(value, Val | Pack):
        type_ = type_of(value)
        if isinstance(value, Const) and isinstance(value.obj, set | frozenset):
            type_ = infer.type_of(value.obj)
        value = present(cx, to(cx, value, type_))
    assert isinstance(value, Val | Pack)
    return value


def unwrapped(cx: Context, value: Value) -> Value:
    """The int or str that a member of an `IntEnum` or a `StrEnum` is; any other value as it is."""
    if isinstance(value, Const):
        mixed = isinstance(value.obj, enum.Enum) and isinstance(value.obj, int | str)
        return Const(value.obj.value) if mixed else value
    if isinstance(value, Val) and isinstance(value.type, t.Enum) and issubclass(value.type.cls, int | str):
        return attributes.get(cx, value, "value")
    return value


def index(cx: Context, value: Value) -> str:
    """The value as a 64-bit integer operand."""
    value = runtime(cx, unwrapped(cx, present(cx, value)))
    kind = t.kind_of(type_of(value))
    if not isinstance(value, Val) or kind not in ("int", "bool", "number"):
        cx.fail(f"an integer is needed here, not {kind}")
    if kind == "number":
        cx.guard(value.parts[1], "an integer is needed here, not a float")
        return cx.ir.op(f"fptosi double {value.parts[0]} to i64")
    return cx.ir.op(f"zext i1 {value.parts[0]} to i64") if kind == "bool" else value.parts[0]


def real(cx: Context, value: Value, exact: bool = False) -> str:
    """The value as a float operand. With `exact`, an integer must survive that unrounded."""
    number = runtime(cx, unwrapped(cx, present(cx, value)))
    if isinstance(number, Val) and t.kind_of(number.type) in ("float", "number"):
        return number.parts[0]
    whole = index(cx, number)
    if exact:
        cx.guard(cx.ir.int_op("icmp ult", cx.ir.int_op("add", whole, 2**53 - 1), 2**54 - 1), INEXACT)
    return cx.ir.op(f"sitofp i64 {whole} to double")


def to(cx: Context, value: Value, type_: Type) -> Value:
    return assemble(type_, parts(cx, value, type_))


def parts(cx: Context, value: Value, type_: Type) -> tuple[str, ...]:
    """The leaves of a value, held as `type_`, which its own type was joined into."""
    if isinstance(value, Val) and value.type == type_:
        return value.parts
    if isinstance(type_, t.Opaque) or type_ in (t.NONE, t.NEVER):
        return ()
    if isinstance(value, Val) and value.type == t.NEVER:
        return zeros(type_)
    if isinstance(type_, t.Optional):
        return _optional(cx, value, type_)
    if isinstance(value, Ref):
        return parts(cx, cx.inputs.data(value.path, type_of(value)), type_)
    if isinstance(value, Const):
        return _constant(cx, value, type_)
    value = runtime(cx, value)
    if isinstance(type_, t.Scalar) and t.is_number(type_) and t.is_number(type_of(value)):
        return _number(cx, value, type_)
    if isinstance(type_, t.Tuple):
        if isinstance(value, Val):
            sequence = containers.view(cx, value)
            cx.guard(cx.ir.int_op("icmp eq", sequence.length, len(type_.items)), RESHAPED)
            value = Pack(tuple(sequence.get(cx, i) for i in range(len(type_.items))))
        return tuple(p for item, x in zip(value.items, type_.items, strict=True) for p in parts(cx, item, x))
    if isinstance(type_, t.Seq):
        return _sequence(cx, value, type_)
    if isinstance(value, Val) and isinstance(value.type, t.Mutable):
        if isinstance(type_, t.Mutable):
            containers.widen(cx, value.type, type_.item)
            return value.parts
        return parts(cx, Const(frozenset() if value.type.kind == "set" else {}), type_)
    if isinstance(value, Val) and isinstance(value.type, t.Table):
        return value.parts
    cx.refuse(f"a value of type {t.kind_of(type_of(value))} cannot be used as {t.kind_of(type_)} here")


def zeros(type_: Type) -> tuple[str, ...]:
    return tuple(map(ir.zero, t.leaves(type_)))


def _optional(cx: Context, value: Value, type_: t.Optional) -> tuple[str, ...]:
    own = type_of(value)
    if own == type_.absent:
        return zeros(type_)
    if not (isinstance(value, Val) and isinstance(own, t.Optional) and own.absent == type_.absent):
        return ("true", *parts(cx, value, type_.inner))
    inner = assemble(own.inner, value.parts[1:])
    there = boolean(value.parts[0])
    return parts(cx, flow.choose(cx, there, lambda: to(cx, inner, type_), lambda: to(cx, NONE, type_)), type_)


def _number(cx: Context, value: Value, type_: t.Scalar) -> tuple[str, ...]:
    assert isinstance(value, Val)
    kind = t.kind_of(value.type)
    if type_.kind == "bool":
        return value.parts
    if type_.kind == "int":
        return (index(cx, value),)
    number = real(cx, value, exact=True)
    if type_.dtype == "f4":
        rounded = cx.ir.op(f"fpext float {cx.ir.op(f'fptrunc double {number} to float')} to double")
        cx.guard(cx.ir.op(f"fcmp ueq double {rounded}, {number}"), "float32 meets float64; use float() on it")
    is_int = value.parts[1] if kind == "number" else "false" if kind == "float" else "true"
    return (number,) if type_.kind == "float" else (number, is_int)


def _constant(cx: Context, value: Const, type_: Type) -> tuple[str, ...]:
    obj, own = value.obj, type_of(value)
    if isinstance(own, t.Opaque):
        cx.refuse(own.why)
    if obj is None:
        cx.fail("this is None")
    if isinstance(own, t.Scalar) and own != t.CHAR:
        text = {"bool": str(obj).lower(), "int": str(obj)}.get(own.kind) or ir.double(obj)
        return parts(cx, Val(own, (text,)), type_)
    if type_ == t.CHAR or isinstance(type_, t.Enum):
        return (str(list(type_.cls).index(obj) if isinstance(type_, t.Enum) else ord(obj)),)
    if isinstance(type_, t.Tuple):
        return parts(cx, spread(cx, value), type_)
    flat = isinstance(type_, t.Seq) and not type_.dtype and "ptr" not in t.leaves(type_.item)
    try:
        words, heap = marshal.laid_out(obj, type_)
    except marshal.Mismatch:
        return (
            parts(cx, to(cx, value, own), type_)
            if own != type_
            else cx.refuse("this constant does not compile")
        )
    if flat and len(heap.blocks[0]) <= 1024:
        return (cx.ir.constant(heap.blocks[0]), *map(str, words[1:]))
    return tuple(cx.inputs.words(f"*{cx.inputs.made(marshal.laid_out, obj, type_)}[0]", t.leaves(type_)))


def _sequence(cx: Context, value: Value, type_: t.Seq) -> tuple[str, ...]:
    if type_.kind == "frozenset" and isinstance(type_of(value), t.Table):
        value = calls.library(cx, "sets.make_frozen", value)
    source = containers.view(cx, value, type_.item)
    if type_.length is not None and source.length != type_.length:
        cx.guard(cx.ir.int_op("icmp eq", source.length, type_.length), RESHAPED)
        source = source._replace(length=type_.length)
    if source.item not in (type_.item, t.NEVER) or source.dtype != type_.dtype:
        target = containers.allocate(cx, type_.item, source.length)
        containers.transfer(cx, source, target)
        source = target
    return (source.start,) if type_.length is not None else (source.start, str(source.length))


def count_value(length: str | int) -> Value:
    return Const(length) if isinstance(length, int) else integer(length)
