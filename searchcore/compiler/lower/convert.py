"""Changing how a value is held without changing what it is: constants to registers, narrow to wide."""

from __future__ import annotations

from collections import Counter
from types import FunctionType
from typing import Any, cast

from searchcore.compiler import ir
from searchcore.compiler import types as t
from searchcore.compiler.link import marshal
from searchcore.compiler.lower import (
    attributes,
    calls,
    containers,
    flow,
    objects,
    revising,
    sequences,
    unions,
)
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import (
    NONE,
    Const,
    Pack,
    Ref,
    Val,
    Value,
    assemble,
    boolean,
    family,
    integer,
    type_of,
)
from searchcore.compiler.types import Type, classes, infer, lattice, records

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
    if isinstance(value, Val) and value.type is not t.INT:
        if unions.is_union(value):
            unions.ambiguous(cx, value)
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


def not_none(value: Value) -> Value:
    """The value, which is known not to be None."""
    if isinstance(value, Val) and isinstance(value.type, t.Optional):
        return assemble(value.type.inner, value.parts[1:])
    return value


def runtime(cx: Context, value: Value) -> Val | Pack:
    """The value, about to be used, as something that exists at run time."""
    value = present(cx, value)
    if not isinstance(value, Val | Pack):
        type_ = type_of(value)
        if isinstance(value, Const) and type(value.obj) in (set, frozenset):
            type_ = infer.type_of(value.obj)
        value = present(cx, to(cx, value, type_))
    if not isinstance(value, Val | Pack) or (isinstance(value, Pack) and value.cls is list):
        cx.refuse("this has no value at run time; use it directly")
    return value


def unwrapped(cx: Context, value: Value) -> Value:
    """The plain value that a member of an `IntEnum`, a `StrEnum` or the like is; any other value as it is."""
    if not isinstance(value, Const | Val) or not isinstance(type_ := type_of(value), t.Enum):
        return value
    if classes.mixin(type_.cls) is None:
        return value
    if isinstance(value, Const):
        return Const(classes.unwrapped(value.obj))
    table = Const(tuple(map(classes.unwrapped, type_.cls)))
    return sequences.get_item(cx, table, integer(value.parts[0]))


def index(cx: Context, value: Value) -> str:
    """The value as a 64-bit integer operand."""
    if type_of(value) is t.INT:
        return value.parts[0] if isinstance(value, Val) else str(cast(Const, value).obj)
    if unions.is_union(value):
        return index(cx, unions.cases(cx, value, lambda one: integer(index(cx, one))))
    if method := attributes.special(cx, value := present(cx, value), "__index__"):
        return index(cx, calls.call(cx, method, []))
    value = runtime(cx, unwrapped(cx, value))
    kind = t.kind_of(type_of(value))
    if not isinstance(value, Val) or kind not in ("int", "bool", "number", "wide"):
        cx.fail(f"an integer is needed here, not {kind}")
    if kind == "number":
        cx.guard(value.parts[1], "an integer is needed here, not a float")
        return cx.ir.op(f"fptosi double {value.parts[0]} to i64")
    for word in value.parts[1:]:
        cx.guard(cx.ir.int_op("icmp eq", word, cx.ir.int_op("ashr", value.parts[0], 63)), infer.TOO_BIG)
    if kind == "bool":
        return cx.ir.ranged(cx.ir.op(f"zext i1 {value.parts[0]} to i64"), (0, 1))
    return value.parts[0]


def real(cx: Context, value: Value, exact: bool = False) -> str:
    """The value as a float operand. With `exact`, an integer must survive that unrounded."""
    if unions.is_union(value):
        return real(cx, unions.cases(cx, value, lambda one: Val(t.FLOAT, (real(cx, one, exact),))))
    if method := attributes.special(cx, value := present(cx, value), "__float__"):
        return real(cx, calls.call(cx, method, []))
    number = runtime(cx, unwrapped(cx, value))
    if isinstance(number, Val) and t.kind_of(number.type) in ("float", "number"):
        return number.parts[0]
    whole = index(cx, number)
    if exact:
        cx.guard(cx.ir.int_op("icmp ult", cx.ir.int_op("add", whole, 2**53 - 1), 2**54 - 1), INEXACT)
    return cx.ir.op(f"sitofp i64 {whole} to double")


def amount(cx: Context, value: Value) -> Value:
    """A number of any class as an int of 64 bits or a float."""

    def plain(one: Value) -> Value:
        one = unwrapped(cx, present(cx, one))
        kind = t.kind_of(type_of(one))
        if family(one) != "int":
            runtime(cx, one)
            cx.fail("an int or a float is needed here")
        if isinstance(one, Const) and type_of(one) in (t.INT, t.FLOAT):
            return one
        if kind == "number" and isinstance(one, Val):
            return Val(t.NUMBER, one.parts)
        return Val(t.FLOAT, (real(cx, one),)) if kind == "float" else integer(index(cx, one))

    return unions.cases(cx, value, plain) if unions.is_union(value) else plain(value)


def to(cx: Context, value: Value, type_: Type) -> Value:
    return assemble(type_, parts(cx, value, type_))


def parts(cx: Context, value: Value, type_: Type) -> tuple[str, ...]:
    """The leaves of a value, held as `type_`, which its own type was joined into."""
    if isinstance(value, Val) and (value.type is type_ or value.type == type_):
        return value.parts
    if isinstance(type_, t.Opaque) or type_ in (t.NONE, t.NEVER, t.NOT_IMPLEMENTED):
        return ()
    if isinstance(value, Val) and value.type == t.NEVER:
        return zeros(type_)
    if isinstance(type_, t.Optional):
        return _optional(cx, value, type_)
    if unions.is_union(value):
        return parts(cx, unions.cases(cx, value, lambda one: to(cx, one, type_)), type_)
    if isinstance(type_, t.Union):
        return _union(cx, value, type_)
    if isinstance(value, Ref):
        return parts(cx, cx.inputs.data(value.path, type_of(value)), type_)
    if isinstance(value, Const):
        return _constant(cx, value, type_)
    value = runtime(cx, value)
    if isinstance(type_, t.Scalar) and t.is_number(type_) and t.is_number(type_of(value)):
        return _number(cx, value, type_)
    if isinstance(type_, t.Tuple):
        if isinstance(value := objects.snapshot(cx, value), Val):
            sequence = containers.view(cx, value)
            _check_length(cx, sequence.length, len(type_.items))
            value = Pack(tuple(sequence.get(cx, i) for i in range(len(type_.items))))
        return tuple(p for item, x in zip(value.items, type_.items, strict=True) for p in parts(cx, item, x))
    if isinstance(type_, t.Seq):
        return _sequence(cx, value, type_)
    if isinstance(value, Val) and isinstance(value.type, t.Mutable):
        if isinstance(type_, t.Mutable):
            revising.widen(cx, value.type, type_.item)
            revising.loosen(cx, value.type, type_.dtype, type_.length)
            if not _laid_out_alike(value.type.item, type_.item):
                cx.refuse("these containers hold items of unlike types; give them one type")
            return value.parts
        return parts(cx, Const({"set": set, "Counter": Counter}.get(value.type.kind, dict)()), type_)
    if isinstance(value, Val) and isinstance(value.type, t.Table):
        return value.parts
    cx.refuse(f"a value of type {t.kind_of(type_of(value))} cannot be used as {t.kind_of(type_)} here")


def zeros(type_: Type) -> tuple[str, ...]:
    return tuple(map(ir.zero, t.leaves(type_)))


def _laid_out_alike(a: Type, b: Type) -> bool:
    def layout(type_: Type) -> list[Any]:
        forms = (
            (x, (x.dtype, x.length) if isinstance(x, t.Seq | t.Mutable) else None) for x in t.walk(type_)
        )
        return [(t.kind_of(x), t.leaves(x), form) for x, form in forms]

    return layout(a) == layout(b)


def _check_length(cx: Context, length: str | int, hoped: int) -> None:
    guesses = cx.hints.guesses
    remedy = guesses._replace(hopeful=False) if guesses.hopeful else None
    cx.guard(cx.ir.int_op("icmp eq", length, hoped), "a tuple has an unexpected length", remedy=remedy)


def _union(cx: Context, value: Value, type_: t.Union) -> tuple[str, ...]:
    tag = lattice.tag_for(type_, type_of(value))
    if tag is None:
        cx.refuse(f"a value of type {t.kind_of(type_of(runtime(cx, value)))} cannot be used here")
    leaves = [str(tag), *zeros(type_)[1:]]
    for slot, part in zip(t.slots(type_, tag), parts(cx, value, type_.members[tag]), strict=True):
        leaves[slot] = part
    return tuple(leaves)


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
    if type_.kind == "wide":
        words = value.parts if kind == "wide" else (index(cx, value),)
        sign = cx.ir.int_op("ashr", words[: type_.words][-1], 63)
        for word in words[type_.words :]:
            cx.guard(cx.ir.int_op("icmp eq", word, sign), infer.TOO_WIDE)
        return (*words, *[sign] * type_.words)[: type_.words]
    number = real(cx, value, exact=True)
    is_int = value.parts[1] if kind == "number" else "false" if kind == "float" else "true"
    return (number,) if type_.kind == "float" else (number, is_int)


def _constant(cx: Context, value: Const, type_: Type) -> tuple[str, ...]:
    obj, own = value.obj, type_of(value)
    if isinstance(own, t.Opaque):
        cx.refuse(own.why)
    if obj is None:
        cx.fail("this is None")
    if isinstance(own, t.Scalar) and own.kind == "wide":
        return parts(cx, Val(own, tuple(map(str, marshal.laid_out(obj, own)[0]))), type_)
    if t.is_number(own) and isinstance(own, t.Scalar):
        text = {"bool": str(obj).lower(), "int": str(obj)}.get(own.kind) or ir.double(obj)
        return parts(cx, Val(own, (text,)), type_)
    if type_ == t.CHAR or isinstance(type_, t.Enum):
        return (str(classes.position(obj) if isinstance(type_, t.Enum) else ord(obj)),)
    if isinstance(type_, t.Tuple):
        return parts(cx, spread(cx, value), type_)
    flat = isinstance(type_, t.Seq) and not type_.dtype and "ptr" not in t.leaves(type_.item)
    if isinstance(type_, t.Mutable):
        cx.refuse("this constant cannot stand for a container that is changed; copy it")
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
    if type_.kind in t.SETS and isinstance(type_of(value), t.Table):
        value = calls.library(cx, "sets.make_frozen", value)
    if type_.dtype == t.BYTES and isinstance(value, Pack) and len(value.items) == type_.length:
        row = containers.allocate(cx, type_.item, type_.length, t.BYTES)
        for i, item in enumerate(value.items):
            row.put(cx, i, item)
        return (row.start,)
    source = containers.view(cx, value, type_.item, in_order=type_.kind not in t.SETS)
    if type_.length is not None and source.length != type_.length:
        _check_length(cx, source.length, type_.length)
        source = source._replace(length=type_.length)
    if source.item not in (type_.item, t.NEVER) or source.dtype != type_.dtype:
        target = containers.allocate(cx, type_.item, source.length, type_.dtype)
        containers.transfer(cx, source, target)
        source = target
    return (source.start,) if type_.length is not None else (source.start, str(source.length))


def count_value(length: str | int) -> Value:
    return Const(length) if isinstance(length, int) else integer(length)
