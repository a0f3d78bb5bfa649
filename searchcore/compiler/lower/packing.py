"""A state as a run of integers, and back: what a codec packs into bits.

Each scalar position in a type is a field, numbered in the order of `fields`. The items of a sequence share
their fields.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from searchcore.compiler import types as t
from searchcore.compiler.link.layout import NUMBER, RANK, REAL, fields
from searchcore.compiler.lower import compare, containers, convert, flow, hashes, narrow, unions
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import (
    NONE,
    Pack,
    Val,
    Value,
    assemble,
    boolean,
    integer,
    kind,
    same,
    type_of,
)
from searchcore.compiler.types import equality


def check_storable(cx: Context, type_: t.Type) -> None:
    """Refuse a type that cannot be a state or a key."""
    if opaque := t.find(type_, t.Opaque):
        cx.refuse(opaque.why)
    if why := hashes.why_not(type_):
        cx.refuse(f"in a state or a key, {why}")


def take_apart(
    cx: Context, value: Value, type_: t.Type, field: int, emit: Callable[[int, str], None]
) -> None:
    """Call `emit(field, word)` for each scalar. Equal values give equal words, spellings aside."""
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
        case t.Union(members):
            emit(field, parts[0])
            starts = dict(zip(members, _starts(field + 1, members), strict=True))
            unions.cases(
                cx,
                Val(type_, parts),
                lambda one: take_apart(cx, one, type_of(one), starts[type_of(one)], emit),
            )
        case t.Seq(_, _, int(length), t.BYTES):
            row = containers.view(cx, Val(type_, parts))
            _each_chunk(
                cx,
                length,
                field,
                lambda number, at, count: emit(number, narrow.read_chunk(cx, row, at, count)),
            )
        case t.Seq(_, held, length):
            row, first = containers.view(cx, Val(type_, parts), in_order=False), field + (length is None)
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
            emit(field, cx.ir.op(f"bitcast double {parts[0]} to i64"))
            for is_int in parts[1:]:
                emit(field + 1, cx.ir.op(f"zext i1 {is_int} to i64"))
        case t.Scalar("bool"):
            emit(field, cx.ir.op(f"zext i1 {parts[0]} to i64"))
        case _:
            for i, word in enumerate(parts):
                emit(field + i, word)


def _each_chunk(cx: Context, length: int, field: int, visit: Callable[[int, object, int], None]) -> None:
    """Call `visit(field, first item, items)` for each eight bytes of a row, and for those left over."""
    whole, rest = divmod(length, 8)
    if whole:
        flow.count(cx, lambda: whole, lambda i: visit(field, cx.ir.int_op("shl", i, 3), 8), plain=False)
    if rest:
        visit(field + (whole > 0), 8 * whole, rest)


def _starts(field: int, types: Sequence[t.Type]) -> list[int]:
    return list(accumulate((len(fields(each)) for each in types[:-1]), initial=field))[: len(types)]


def tokens(cx: Context, value: Value, first: int, emit: Callable[[int, str], None]) -> None:
    """Call `emit(field, word)` so that equal values give equal words, whatever their types."""
    value = convert.unwrapped(cx, value)
    if isinstance(value, Val) and isinstance(value.type, t.Optional | t.Union):
        unions.cases(cx, value, lambda one: tokens(cx, one, first, emit))
        return
    number, owner = equality.rank(type_of(value))
    if number != equality.NUMBERS:
        emit(first + RANK, str(number))
    if owner:
        emit(first + NUMBER, str(zlib.crc32(owner.encode())))
    if same(value, NONE):
        return
    value = convert.runtime(cx, value)
    if number == equality.NUMBERS:
        _number_tokens(cx, value, first, emit)
    elif isinstance(value, Pack) or value.type == t.CHAR:
        items = value.items if isinstance(value, Pack) else (integer(value.parts[0]),)
        emit(first + NUMBER, str(len(items)))
        for item in items:
            tokens(cx, item, first, emit)
    elif kind(value) == "enum":
        emit(first + NUMBER, value.parts[0])
    else:
        row = containers.view(cx, value, in_order=False)
        row = row._replace(item=t.INT) if kind(value) == "str" else row
        emit(first + NUMBER, str(row.length))
        flow.count(cx, lambda: row.length, lambda i: tokens(cx, row.get(cx, i), first, emit))


def _number_tokens(cx: Context, value: Value, first: int, emit: Callable[[int, str], None]) -> None:
    """An int of 64 bits follows its rank. Any other number has a rank of its own, and then its sort."""

    def whole(word: str) -> None:
        emit(first + RANK, str(equality.NUMBERS))
        emit(first + NUMBER, word)

    def other(sort: int, *words: str) -> None:
        emit(first + RANK, str(equality.SPARE_RANK))
        emit(first + RANK, str(sort))
        for word in words:
            emit(first + REAL, word)

    if isinstance(value, Pack):
        real, imaginary = value.items

        def rest() -> None:
            other(0)
            _number_tokens(cx, imaginary, first, emit)

        flow.choose(cx, compare.truth(cx, imaginary), rest)
        _number_tokens(cx, convert.runtime(cx, real), first, emit)
    elif kind(value) in ("float", "number"):
        number = convert.real(cx, value)
        hashed = hashes.hash_of(cx, value)  # the int that it equals, if any
        is_whole = cx.ir.op(f"fcmp oeq double {cx.ir.op(f'sitofp i64 {hashed} to double')}, {number}")
        flow.choose(
            cx,
            boolean(is_whole),
            lambda: whole(hashed),
            lambda: other(1, cx.ir.op(f"bitcast double {number} to i64")),
        )
    elif isinstance(value, Val) and kind(value) == "wide":
        words = convert.parts(cx, value, t.wide(t.WIDTHS[-1]))
        fits = compare.equal(cx, value, integer(words[0]))
        flow.choose(cx, fits, lambda: whole(words[0]), lambda: other(2, *words))
    else:
        whole(convert.index(cx, value))


def put_together(cx: Context, type_: t.Type, field: int, read: Callable[[int], str]) -> Value:
    """The value whose scalars `read(field)` gives in turn."""
    match type_:
        case t.Tuple(items, cls):
            starts = _starts(field, items)
            return Pack(
                tuple(put_together(cx, x, at, read) for x, at in zip(items, starts, strict=True)), cls
            )
        case t.Optional(inner):
            there = boolean(cx.ir.int_op("icmp ne", read(field), 0))
            return flow.choose(cx, there, lambda: put_together(cx, inner, field + 1, read), lambda: NONE)
        case t.Union(members):
            tag, done = read(field), []

            def held_as(member: t.Type, at: int) -> Value:
                return convert.to(cx, put_together(cx, member, at, read), type_)

            for i, (member, at) in enumerate(zip(members, _starts(field + 1, members), strict=True)):
                yes, no = flow.split(
                    cx, boolean(cx.ir.int_op("icmp eq", tag, i) if members[i + 1 :] else "true")
                )
                done += flow.follow(cx, yes, partial(held_as, member, at))
                if no:
                    flow.merge(cx, no)
            return flow.merge(cx, done)
        case t.Seq(name, held, int(length), t.BYTES):
            row = containers.allocate(cx, held, length, t.BYTES)
            _each_chunk(
                cx,
                length,
                field,
                lambda number, at, count: narrow.write_chunk(cx, row, at, count, read(number)),
            )
            return row.frozen(name)
        case t.Seq(name, held, length, dtype):
            row = containers.allocate(cx, held, read(field) if length is None else length, dtype)
            first = field + (length is None)
            if fields(held):
                flow.count(
                    cx,
                    lambda: row.length,
                    lambda i: row.put(cx, i, put_together(cx, held, first, read)),
                    plain=not length,
                )
            return row.frozen(name)
        case t.Scalar("float"):
            return Val(type_, (cx.ir.op(f"bitcast i64 {read(field)} to double"),))
        case t.Scalar("number"):
            number = cx.ir.op(f"bitcast i64 {read(field)} to double")
            return Val(type_, (number, cx.ir.int_op("icmp ne", read(field + 1), 0)))
        case t.Scalar("bool"):
            return Val(type_, (cx.ir.int_op("icmp ne", read(field), 0),))
    return assemble(type_, [read(field + i) for i in range(len(t.leaves(type_)))])
