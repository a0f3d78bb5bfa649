"""Vectors of unsigned integers, for word-parallel kernels.

They take `& | ^ ~ + - * << >>` lane by lane, with each other or with an int, and can be held in variables
and in a `Vec`. LLVM splits them to fit the CPU.
"""

from __future__ import annotations

from searchcore.compiler import types as t
from searchcore.compiler.library.intrinsics import known, untyped
from searchcore.compiler.lower import containers, convert, operators
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import Val, Value, integer


def _vector(value: Value) -> tuple[t.Lanes, str, str]:
    assert isinstance(value, Val) and isinstance(value.type, t.Lanes)
    return value.type, t.leaves(value.type)[0], value.parts[0]


@untyped
def splat(cx: Context, number: Value, bits: Value, count: Value) -> Value:
    type_ = t.Lanes(known(bits), known(count))
    return Val(type_, (operators.splat(cx, number, type_),))


@untyped
def load(cx: Context, items: Value, start: Value, count: Value) -> Value:
    """`count` items of an array or a pointer, from `start` on."""
    row = containers.view(cx, items)
    type_ = t.Lanes(8 * row.size, known(count))
    return Val(
        type_, (cx.ir.load(t.leaves(type_)[0], row.address(cx, convert.index(cx, start)), row.region),)
    )


@untyped
def store(cx: Context, items: Value, start: Value, vector: Value) -> None:
    row, (_, leaf, operand) = containers.view(cx, items), _vector(vector)
    cx.ir.store(leaf, operand, row.address(cx, convert.index(cx, start)), row.region)


@untyped
def zero_lanes(cx: Context, vector: Value) -> Value:
    """All ones in each lane that is zero, and zero in the others."""
    type_, leaf, operand = _vector(vector)
    zero = cx.ir.op(f"icmp eq {leaf} {operand}, zeroinitializer")
    return Val(type_, (cx.ir.op(f"sext <{type_.count} x i1> {zero} to {leaf}"),))


@untyped
def lane_bits(cx: Context, vector: Value) -> Value:
    """An int with a bit for each lane that is not zero."""
    type_, leaf, operand = _vector(vector)
    flags = cx.ir.op(f"icmp ne {leaf} {operand}, zeroinitializer")
    mask = cx.ir.op(f"bitcast <{type_.count} x i1> {flags} to i{type_.count}")
    return integer(mask if type_.count == 64 else cx.ir.op(f"zext i{type_.count} {mask} to i64"))


@untyped
def aligned(cx: Context, items: Value) -> Value:
    """A `Vec`'s pointer, moved up to the start of a cache line. Each block has room to spare for that."""
    assert isinstance(items, Val)
    gap = cx.ir.int_op("and", cx.ir.int_op("sub", 0, cx.ir.op(f"ptrtoint ptr {items.parts[0]} to i64")), 63)
    return Val(items.type, (cx.ir.offset(items.parts[0], gap, 1),))
