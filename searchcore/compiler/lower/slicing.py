"""Sequences that are made from others: slices, copies and concatenations."""

from __future__ import annotations

from collections.abc import Sequence

from searchcore.compiler import types as t
from searchcore.compiler.lower import (
    calls,
    containers,
    convert,
    flow,
    narrow,
    sequences,
    unions,
)
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import (
    NONE,
    Const,
    Pack,
    Val,
    Value,
    family,
    kind,
    same,
    type_of,
)
from searchcore.compiler.types import lattice

JOINABLE = ("tuple", "list", "str", "bytes")


@unions.by_cases
def get_slice(cx: Context, container: Value, bounds: Sequence[Value]) -> Value:
    container = convert.unwrapped(cx, convert.present(cx, container))
    known = [
        bound.obj for bound in bounds if isinstance(bound, Const) and type(bound.obj) in (int, type(None))
    ]
    name = "str" if kind(container) == "char" else kind(container)
    if name == "range" and same(bounds[2], NONE):
        return calls.library(cx, "sequences.range_slice", container, *bounds[:2])
    if family(container) not in (*JOINABLE, "array", "sequence") or (
        name == "array" and not same(bounds[2], NONE)
    ):
        cx.refuse(f"slicing a {name} does not compile; make a tuple of it")
    if len(known) == 3 and known[2] != 0:
        if isinstance(container, Const) and name != "list":
            return Const(container.obj[slice(*known)])
        if isinstance(container, Pack):
            return Pack(container.items[slice(*known)])
    items = containers.view(cx, container)
    if not same(bounds[2], NONE):
        return _stepped(cx, name, items, bounds)
    size: str | int
    if len(known) == 3 and isinstance(items.length, int):
        span = range(items.length)[slice(*known)]
        first, size = str(span.start), len(span)
    else:
        span_ = calls.library(cx, "sequences.span", convert.count_value(items.length), *bounds[:2])
        first, size = (convert.index(cx, each) for each in sequences.unpack(cx, span_, 2))
    part = items._replace(start=items.address(cx, first), length=size)
    if name == "array":
        return Val(type_of(container), (part.start, str(size)))
    return copied(cx, name, [part]) if name in ("list", "bytearray") else part.frozen(name)


def _stepped(cx: Context, name: str, items: containers.View, bounds: Sequence[Value]) -> Value:
    span = calls.library(cx, "sequences.stepped_span", convert.count_value(items.length), *bounds)
    first, step, count = (convert.index(cx, each) for each in sequences.unpack(cx, span, 3))
    dtype = t.BYTES if (items.dtype, items.region) == (t.BYTES, "items") else ""
    row = containers.allocate(cx, items.item, int(count) if count.isdigit() else count, dtype)

    def copy(i: str) -> None:
        row.put(cx, i, items.get(cx, cx.ir.int_op("add", first, cx.ir.int_op("mul", i, step))))

    if items.item != t.NEVER:
        flow.count(cx, lambda: row.length, copy, plain=not count.isdigit())
    return copied(cx, name, [row]) if name in ("list", "bytearray") else row.frozen(name)


def copied(cx: Context, name: str, pieces: Sequence[containers.View | Pack], factory: object = None) -> Val:
    """A new sequence of this kind with the items of all the pieces."""
    item = lattice.join_all(
        lattice.join_all(map(type_of, p.items)) if isinstance(p, Pack) else p.item for p in pieces
    )
    lengths = [len(p.items) if isinstance(p, Pack) else p.length for p in pieces]
    total: str | int = sum(n for n in lengths if isinstance(n, int))
    for n in lengths:
        total = cx.ir.int_op("add", total, n) if isinstance(n, str) else total
    small = any(not isinstance(p, Pack) and (p.dtype, p.region) == (t.BYTES, "items") for p in pieces)
    small = small and item in t.BYTE_ITEMS and all(narrow.all_fit(cx, p, betting=True) for p in pieces)
    if name in ("tuple", "str", "bytes"):
        result = containers.allocate(cx, item, total, t.BYTES if small else "").frozen(name)
    else:
        result = containers.new(cx, name, item, total, factory, small)
    target = containers.raw_view(cx, result)
    for piece, n in zip(pieces, lengths, strict=True):
        if isinstance(piece, Pack):
            for i, each in enumerate(piece.items):
                if target.dtype:
                    narrow.check(cx, each)
                target.put(cx, i, each)
        else:
            containers.transfer(cx, piece, target)
        target = target._replace(start=target.address(cx, n))
    return result


def concatenate(cx: Context, values: Sequence[Value]) -> Value:
    """`a + b + ...` on sequences of one family, in one piece."""
    name = "str" if kind(values[0]) == "char" else kind(values[0])
    held = [convert.runtime(cx, value) for value in values]
    if all(isinstance(value, Pack) for value in held):
        return Pack(tuple(item for value in held if isinstance(value, Pack) for item in value.items))
    pieces = [Pack((value,)) if type_of(value) == t.CHAR else value for value in held]
    return copied(cx, name, [p if isinstance(p, Pack) else containers.view(cx, p) for p in pieces])
