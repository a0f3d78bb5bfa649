"""Rows of bytes: how tuples, lists and strings are held when all their items are from 0 to 255.

Only start states and Python's own bytes begin that way. A row made from them stays narrow if ranges prove
that every item fits, and takes a word an item if one cannot. In between, a kernel whose states hold such rows
bets that the item fits. If it loses, it is translated again, and bets no more.
"""

from __future__ import annotations

from searchcore.compiler import types as t
from searchcore.compiler.ir import ranges, vectors
from searchcore.compiler.lower import containers, convert
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import Const, Pack, Val, Value, boolean, type_of
from searchcore.compiler.types import lattice


def fits(cx: Context, item: Value, betting: bool = False) -> bool:
    """Whether an int, a bool or a character is certainly a byte; or, if `betting`, is taken to be one."""
    type_ = type_of(item)
    if type_ not in t.BYTE_ITEMS or not isinstance(item, Val | Const):
        return False
    least, most = (0, 1) if type_ == t.BOOL else cx.ir.range_of(convert.parts(cx, item, type_)[0])
    if ranges.within((least, most), ranges.BYTE):
        return True
    return betting and cx.hints.guesses.small and least < 256 and most >= 0 and is_among_bytes(cx)


def check(cx: Context, item: Value) -> None:
    """Settle the bet on an item that is about to be stored as a byte."""
    if not fits(cx, item):
        small = cx.ir.int_op("icmp ult", convert.parts(cx, item, type_of(item))[0], 256)
        cx.guard(small, "an item outgrows a byte", remedy=cx.hints.guesses._replace(small=False))


def is_among_bytes(cx: Context) -> bool:
    """Whether a new row may become part of a state that holds rows of bytes."""
    return cx.place()[0] is not None and any(map(t.has_bytes, cx.hints.settled.values()))


def all_fit(cx: Context, piece: containers.View | Pack, betting: bool = False) -> bool:
    if isinstance(piece, Pack):
        return all(fits(cx, item, betting) for item in piece.items)
    if piece.item not in (t.INT, t.CHAR):
        return piece.item in (t.NEVER, t.BOOL)
    return piece.dtype == t.BYTES or ranges.within(cx.ir.range_at(piece.start), ranges.BYTE)


def like(cx: Context, value: Value, model: t.Type | None) -> Value:
    """The value, with rows of bytes wherever the model has them and its items fit."""
    if model is None or not t.has_bytes(model) or isinstance(value, Val):
        return value
    if isinstance(model, t.Tuple) and isinstance(value := convert.spread(cx, value), Pack):
        if len(value.items) != len(model.items):
            return value
        return Pack(tuple(like(cx, *each) for each in zip(value.items, model.items, strict=True)), value.cls)
    own = lattice.as_sequence(type_of(value)) if isinstance(value, Const | Pack) else None
    if (
        isinstance(model, t.Seq)
        and model.dtype == t.BYTES
        and own
        and (own.kind, own.item) == (model.kind, model.item)
    ):
        piece = value if isinstance(value, Pack) else containers.view(cx, value)
        if all_fit(cx, piece):
            return convert.to(cx, value, t.Seq(own.kind, own.item, own.length, t.BYTES))
    return value


def vector_size(row: containers.View) -> int:
    """The length of a row of bytes that one vector can hold; 0 for any other row."""
    short = isinstance(row.length, int) and row.dtype == t.BYTES and row.length <= vectors.MOST_PASSES
    return int(row.length) if short and row.region == "items" else 0


def put(cx: Context, row: containers.View, index: str, value: Value) -> None:
    """Write the whole vector: reading it back after a store of one byte would stall the processor."""
    build, size = cx.ir, vector_size(row)
    vector, old = f"<{size} x i8>", build.load_bytes(size, row.start)
    place, item = (
        build.splat(size, "i8", build.op(f"trunc i64 {word} to i8"))
        for word in (
            index,
            convert.index(cx, value) if row.item == t.BOOL else convert.parts(cx, value, row.item)[0],
        )
    )
    hit = build.op(f"icmp eq {vector} {place}, <{', '.join(f'i8 {i}' for i in range(size))}>")
    build.store_bytes(
        size, build.op(f"select <{size} x i1> {hit}, {vector} {item}, {vector} {old}"), row.start
    )


def equal(cx: Context, a: containers.View, b: containers.View) -> Value | None:
    """One comparison, if both are vectors of the same size, or one is and the other is a constant."""
    if not (size := vector_size(a) or vector_size(b)) or (a.length, a.item) != (b.length, b.item):
        return None
    sides = []
    for row in a, b:
        if vector_size(row):
            sides.append(cx.ir.load_bytes(size, row.start))
        elif (words := cx.ir.words_at(row.start)) and all_fit(cx, row):
            sides.append(f"<{', '.join(f'i8 {word}' for word in words[:size])}>")
        else:
            return None
    x, y = (cx.ir.op(f"bitcast <{size} x i8> {side} to i{8 * size}") for side in sides)
    return boolean(cx.ir.op(f"icmp eq i{8 * size} {x}, {y}"))


# Eight items a word, for hashing and packing


def read_chunk(cx: Context, row: containers.View, at: object, count: int) -> str:
    word = cx.ir.op(f"bitcast <{count} x i8> {cx.ir.load_bytes(count, row.address(cx, at))} to i{8 * count}")
    return word if count == 8 else cx.ir.op(f"zext i{8 * count} {word} to i64")


def write_chunk(cx: Context, row: containers.View, at: object, count: int, word: str) -> None:
    word = word if count == 8 else cx.ir.op(f"trunc i64 {word} to i{8 * count}")
    cx.ir.store_bytes(count, cx.ir.op(f"bitcast i{8 * count} {word} to <{count} x i8>"), row.address(cx, at))
