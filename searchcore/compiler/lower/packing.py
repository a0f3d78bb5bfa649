"""A state as a run of integers, and back: what `kernels.codec` packs into bits.

Each scalar position in a type is a field, numbered in the order of `fields`. The items of a sequence share
their fields.
"""

from __future__ import annotations

from collections.abc import Callable

from searchcore.compiler import ir
from searchcore.compiler import types as t
from searchcore.compiler.link.layout import fields
from searchcore.compiler.lower import containers, convert, flow, numbers
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import NONE, Pack, Val, Value, assemble, boolean
from searchcore.compiler.types import records


def check_storable(cx: Context, type_: t.Type) -> None:
    """Refuse a type that cannot be a state or a key."""
    if isinstance(type_, t.Opaque):
        cx.refuse(type_.why)
    kind = t.kind_of(type_)
    if isinstance(type_, t.Mutable | t.Table | t.Array) or kind in ("list", "sequence"):
        cx.refuse(f"a state holds a {kind}, which is not hashable; use a tuple or a frozenset")
    if isinstance(type_, t.Tuple) and type_.cls is not None and not records.compares_by_fields(type_.cls):
        cx.refuse(f"{type_.cls.__name__} does not compare by all its fields; make it a plain frozen record")
    if kind == "record" and isinstance(type_, t.Tuple) and type_.cls.__hash__ is None:
        cx.refuse(f"{type_.cls.__name__} is not hashable; make it frozen")
    for part in t.parts_of(type_):
        check_storable(cx, part)


def take_apart(
    cx: Context, value: Value, type_: t.Type, field: int, emit: Callable[[int, str], None]
) -> None:
    """Call `emit(field, word)` for each scalar. Equal values give equal words."""
    parts = convert.parts(cx, value, type_)
    match type_:
        case t.Tuple(items):
            whole = assemble(type_, parts)
            assert isinstance(whole, Pack)
            for item, item_type in zip(whole.items, items, strict=True):
                take_apart(cx, item, item_type, field, emit)
                field += len(fields(item_type))
        case t.Optional(inner):
            emit(field, cx.ir.op(f"zext i1 {parts[0]} to i64"))
            flow.choose(
                cx,
                boolean(parts[0]),
                lambda: take_apart(cx, assemble(inner, parts[1:]), inner, field + 1, emit),
            )
        case t.Seq(_, held, length):
            row, first = containers.view(cx, Val(type_, parts)), field + (length is None)
            if length is None:
                emit(field, parts[1])
            if fields(held):
                flow.count(
                    cx,
                    lambda: row.length,
                    lambda i: take_apart(cx, row.get(cx, i), held, first, emit),
                    plain=not length,
                )
        case t.Scalar("float" | "number"):
            cx.guard(cx.ir.op(f"fcmp ord double {parts[0]}, 0.0"), "a state holds a NaN")
            emit(field, cx.ir.op(f"bitcast double {cx.ir.op(f'fadd double {parts[0]}, 0.0')} to i64"))
        case t.Scalar("bool"):
            emit(field, cx.ir.op(f"zext i1 {parts[0]} to i64"))
        case _ if parts:
            emit(field, parts[0])


def put_together(cx: Context, type_: t.Type, field: int, read: Callable[[int], str]) -> Value:
    """The value whose scalars `read(field)` gives in turn."""
    match type_:
        case t.Tuple(items, cls):
            starts = [field + sum(len(fields(x)) for x in items[:i]) for i in range(len(items))]
            return Pack(
                tuple(put_together(cx, x, at, read) for x, at in zip(items, starts, strict=True)), cls
            )
        case t.Optional(inner):
            there = boolean(cx.ir.int_op("icmp ne", read(field), 0))
            return flow.choose(cx, there, lambda: put_together(cx, inner, field + 1, read), lambda: NONE)
        case t.Seq(kind, held, length):
            row = containers.allocate(cx, held, read(field) if length is None else length)
            first = field + (length is None)
            if fields(held):
                flow.count(
                    cx,
                    lambda: row.length,
                    lambda i: row.put(cx, i, put_together(cx, held, first, read)),
                    plain=not length,
                )
            return row.frozen(kind)
        case t.Scalar("float"):
            return Val(type_, (cx.ir.op(f"bitcast i64 {read(field)} to double"),))
        case t.Scalar("number"):
            number = cx.ir.op(f"bitcast i64 {read(field)} to double")
            whole = cx.ir.op(
                f"fcmp oeq double {number}, {cx.ir.call('double', 'llvm.floor.f64', f'double {number}')}"
            )
            small = cx.ir.op(f"fcmp olt double {numbers.magnitude(cx, number)}, {ir.double(2.0**53)}")
            return Val(type_, (number, cx.ir.op(f"and i1 {whole}, {small}")))
        case t.Scalar("bool"):
            return Val(type_, (cx.ir.int_op("icmp ne", read(field), 0),))
    return assemble(type_, [read(field)] if t.leaves(type_) else [])
