"""Length, indexing, slicing, joining and iteration."""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from searchcore.compiler import types as t
from searchcore.compiler.lower import attributes, calls, compare, containers, convert, flow
from searchcore.compiler.lower.context import Context, Variable
from searchcore.compiler.lower.values import (
    FALSE,
    NONE,
    TRUE,
    Const,
    Generator,
    Pack,
    Val,
    Value,
    assemble,
    integer,
    same,
    type_of,
)

JOINABLE = ("tuple", "list", "str", "bytes")
_UNROLLED = 8
_OUT_OF_RANGE = "index out of range"


def length(cx: Context, value: Value) -> Value:
    value = convert.present(cx, value)
    if isinstance(value, Const) and hasattr(value.obj, "__len__"):
        return Const(len(value.obj))
    if method := attributes.special(cx, value, "__len__"):
        return calls.call(cx, method, [])
    value = convert.runtime(cx, value)
    if isinstance(value, Pack):
        return (
            calls.library(cx, "sequences.range_length", value)
            if value.cls is range
            else Const(len(value.items))
        )
    if value.type == t.CHAR or isinstance(value.type, t.Array):
        return Const(1) if value.type == t.CHAR else integer(value.parts[1])
    return convert.count_value(containers.view(cx, value).length)


def position(cx: Context, index: Value, size: str | int) -> str:
    """An index as a checked offset: Python counts a negative one from the end."""
    i = convert.index(cx, index)
    if not cx.checked:
        return cx.ir.int_op("add", i, size) if isinstance(index, Const) and index.obj < 0 else i
    inside, outside = flow.split(cx, Val(t.BOOL, (cx.ir.int_op("icmp ult", i, size),)), likely=True)

    def from_end() -> Value:
        wrapped = cx.ir.int_op("add", i, size)
        cx.guard(
            cx.ir.op(f"and i1 {cx.ir.int_op('icmp slt', i, 0)}, {cx.ir.int_op('icmp sge', wrapped, 0)}"),
            _OUT_OF_RANGE,
        )
        return integer(wrapped)

    inside[0].value = integer(i)
    return convert.index(cx, flow.merge(cx, inside + flow.follow(cx, outside, from_end)))


def get_item(cx: Context, container: Value, index: Value) -> Value:
    container = convert.present(cx, container)
    if isinstance(container, Const) and isinstance(index, Const):
        try:
            return convert.constant(cx, container.obj[index.obj])
        except (LookupError, TypeError):
            cx.fail(_OUT_OF_RANGE)
    if method := attributes.special(cx, container, "__getitem__"):
        return calls.call(cx, method, [index])
    kind = compare.family(container)
    if kind in ("dict", "range"):
        return calls.library(
            cx, "dicts.get_item" if kind == "dict" else "sequences.range_item", container, index
        )
    if kind == "set":
        cx.fail("a set has no index")
    if isinstance(container, Pack) and kind == "tuple":
        return _pick(cx, container.items, convert.unwrapped(cx, index))
    if isinstance(container, Val) and isinstance(container.type, t.Array):
        row, last = _array_row(cx, container, index)
        if last is None:
            return row
        container, index = row, last
    items = containers.view(cx, container)
    return items.get(cx, position(cx, index, items.length))


def _pick(cx: Context, items: tuple[Value, ...], index: Value) -> Value:
    if isinstance(index, Const) and isinstance(index.obj, int):
        return items[index.obj] if -len(items) <= index.obj < len(items) else cx.fail(_OUT_OF_RANGE)
    if not items:
        cx.fail(_OUT_OF_RANGE)
    i, type_ = position(cx, index, len(items)), t.join_all(map(type_of, items))
    chosen = convert.parts(cx, items[0], type_)
    for k, item in enumerate(items[1:], 1):
        hit = cx.ir.int_op("icmp eq", i, k)
        leaves = zip(t.leaves(type_), convert.parts(cx, item, type_), chosen, strict=True)
        chosen = tuple(cx.ir.select(hit, *each) for each in leaves)
    return assemble(type_, chosen)


def _array_row(cx: Context, array: Val, index: Value) -> tuple[Val, Value | None]:
    """Follow an index into an array: the part reached, and the index into that if an item is meant."""
    index = convert.spread(cx, convert.present(cx, index))
    type_ = array.type
    assert isinstance(type_, t.Array)
    if not isinstance(index, Pack) and compare.family(index) == "tuple":
        index = Pack(tuple(unpack(cx, index, type_.ndim)))
    indexes = index.items if isinstance(index, Pack) else (index,)
    if len(indexes) > type_.ndim or any(compare.family(i) not in ("int", "enum") for i in indexes):
        cx.refuse("an array's index must be one integer an axis; loop over the items")
    start, *shape = array.parts
    for i in indexes[: type_.ndim - 1]:
        row_number = position(cx, i, shape.pop(0))
        offset = reduce(lambda a, b: cx.ir.int_op("mul", a, b), shape, row_number)
        start = cx.ir.offset(start, offset, int(type_.dtype[1]))
    row = Val(t.Array(type_.dtype, len(shape), type_.numpy), (start, *shape))
    return row, indexes[-1] if len(indexes) == type_.ndim else None


def set_item(cx: Context, container: Value, index: Value, value: Value) -> None:
    container = convert.present(cx, container)
    if method := attributes.special(cx, container, "__setitem__"):
        calls.call(cx, method, [index, value])
    elif not cx.checked and isinstance(container, Val) and isinstance(container.type, t.Array | t.Pointer):
        last: Value | None = index
        if isinstance(container.type, t.Array):
            container, last = _array_row(cx, container, index)
        containers.view(cx, container).put(cx, convert.index(cx, last or NONE), value)
    elif containers.mutable(cx, container)[1].kind in ("dict", "defaultdict"):
        calls.library(cx, "dicts.set_item", container, index, value)
    else:
        containers.put(cx, container, position(cx, index, containers.view(cx, container).length), value)


def get_slice(cx: Context, container: Value, bounds: Sequence[Value]) -> Value:
    container = convert.present(cx, container)
    known = [bound.obj for bound in bounds if isinstance(bound, Const)]
    kind = compare.family(container)
    if kind not in (*JOINABLE, "array", "sequence"):
        cx.refuse(f"slicing a {kind} does not compile; make a tuple of it")
    if len(known) == 3 and known[2] != 0:
        if isinstance(container, Const) and kind != "list":
            return Const(container.obj[slice(*known)])
        if isinstance(container, Pack):
            return Pack(container.items[slice(*known)])
    if not same(bounds[2], NONE):
        return calls.library(cx, "sequences.stepped", container, *bounds)
    items = containers.view(cx, container)
    size: str | int
    if len(known) == 3 and isinstance(items.length, int):
        span = range(items.length)[slice(*known)]
        first, size = str(span.start), len(span)
    else:
        span_ = calls.library(cx, "sequences.span", convert.count_value(items.length), *bounds[:2])
        first, size = (convert.index(cx, each) for each in unpack(cx, span_, 2))
    part = items._replace(start=items.address(cx, first), length=size)
    if kind == "array":
        return Val(type_of(container), (part.start, str(size)))
    return copied(cx, "list", [part]) if kind == "list" else part.frozen(kind)


def copied(cx: Context, kind: str, pieces: Sequence[containers.View | Pack]) -> Val:
    """A new sequence of this kind with the items of all the pieces."""
    item = t.join_all(t.join_all(map(type_of, p.items)) if isinstance(p, Pack) else p.item for p in pieces)
    lengths = [len(p.items) if isinstance(p, Pack) else p.length for p in pieces]
    total: str | int = sum(n for n in lengths if isinstance(n, int))
    for n in lengths:
        total = cx.ir.int_op("add", total, n) if isinstance(n, str) else total
    if kind in ("tuple", "str", "bytes"):
        result = containers.allocate(cx, item, total).frozen(kind)
    else:
        result = containers.new(cx, kind, item, total)
    target = containers.view(cx, result)
    for piece, n in zip(pieces, lengths, strict=True):
        if isinstance(piece, Pack):
            for i, each in enumerate(piece.items):
                target.put(cx, i, each)
        else:
            containers.transfer(cx, piece, target)
        target = target._replace(start=target.address(cx, n))
    return result


def concatenate(cx: Context, values: Sequence[Value]) -> Value:
    """`a + b + ...` on sequences of one family, in one piece."""
    kind = compare.family(values[0])
    held = [convert.runtime(cx, value) for value in values]
    if all(isinstance(value, Pack) for value in held):
        return Pack(tuple(item for value in held if isinstance(value, Pack) for item in value.items))
    pieces = [Pack((value,)) if type_of(value) == t.CHAR else value for value in held]
    return copied(cx, kind, [p if isinstance(p, Pack) else containers.view(cx, p) for p in pieces])


def known_items(cx: Context, value: Value) -> tuple[Value, ...] | None:
    """The items of a tuple or a constant container, if how many there are is known now."""
    if isinstance(value, Const) and isinstance(value.obj, Iterable):
        return tuple(convert.constant(cx, item) for item in value.obj)
    if isinstance(value, Pack) and compare.family(value) == "tuple":
        return value.items
    if isinstance(value, Val) and isinstance(value.type, t.Seq) and value.type.length is not None:
        return tuple(containers.view(cx, value).get(cx, i) for i in range(value.type.length))
    return (value,) if isinstance(value, Val) and value.type == t.CHAR else None


def unpack(cx: Context, value: Value, count: int) -> Sequence[Value]:
    """Exactly `count` items."""
    value = convert.present(cx, value)
    items = known_items(cx, value)
    if items is None:
        if not (isinstance(value, Val) and isinstance(value.type, t.Seq)):
            value = calls.library(cx, "sequences.indexable", value)
        size = convert.index(cx, length(cx, value))
        cx.guard(cx.ir.int_op("icmp eq", size, count), "the wrong number of values to unpack")
        return [get_item(cx, value, Const(i)) for i in range(count)]
    return items if len(items) == count else cx.fail("the wrong number of values to unpack")


def iterate(
    cx: Context, value: Value, consume: Callable[[Value], None], changing: Sequence[Variable] = ()
) -> None:
    """Write the code that hands each item to `consume`. Short tuples and constants are unrolled."""
    value = convert.present(cx, value)
    if method := attributes.special(cx, value, "__iter__"):
        value = calls.call(cx, method, [])
    if isinstance(value, Generator):
        if not same(cx.env.get((value, "fresh"), FALSE), TRUE):
            cx.refuse("this generator may already be partly used; make a list or a tuple of it")
        cx.env[value, "fresh"] = FALSE
        return value.run(consume)
    if isinstance(value, Const) and isinstance(value.obj, enum.EnumMeta | set | frozenset | dict):
        value = Const(tuple(value.obj))
    if isinstance(value, Const) and isinstance(value.obj, range):
        value = convert.spread(cx, value)
    if isinstance(value, Pack) and value.cls is range:
        return _iterate_range(cx, value, consume, changing)
    if not (isinstance(value, Val) and isinstance(value.type, t.Seq)):
        items = known_items(cx, value)
        if items is not None and (
            len(items) <= _UNROLLED or t.find(t.join_all(map(type_of, items)), t.Opaque)
        ):
            for item in items:
                consume(item)
            return None
    if isinstance(value, Val) and isinstance(value.type, t.Array) and value.type.ndim > 1:
        array = value
        return flow.count(
            cx, lambda: array.parts[1], lambda i: consume(get_item(cx, array, integer(i))), changing
        )
    return _iterate_memory(cx, value, consume, changing)


def _iterate_memory(
    cx: Context, value: Value, consume: Callable[[Value], None], changing: Sequence[Variable]
) -> None:
    first, keys = containers.view(cx, value), compare.family(value) == "dict"
    growing = isinstance(type_of(value), t.Mutable)

    def now() -> containers.View:
        if not growing:
            return first
        items = containers.view(cx, value)
        if compare.family(value) != "list":
            cx.guard(cx.ir.int_op("icmp eq", items.length, first.length), "it changed size during iteration")
        return items

    def each(i: str) -> None:
        item = now().get(cx, i)
        consume(get_item(cx, item, Const(0)) if keys else item)

    flow.count(cx, lambda: now().length, each, changing, plain=not isinstance(first.length, int))


def _iterate_range(
    cx: Context, span: Pack, consume: Callable[[Value], None], changing: Sequence[Variable]
) -> None:
    start, stop, step = (convert.index(cx, each) for each in span.items)
    size = stop if (start, step) == ("0", "1") else convert.index(cx, length(cx, span))

    def each(i: str) -> None:
        consume(integer(cx.ir.int_op("add nsw", start, cx.ir.int_op("mul nsw", i, step))))

    flow.count(cx, lambda: size, each, changing, plain=not all(isinstance(x, Const) for x in span.items))
