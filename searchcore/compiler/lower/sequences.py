"""Length, indexing and unpacking."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from functools import reduce
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.ir import ranges
from searchcore.compiler.lower import (
    attributes,
    calls,
    compare,
    containers,
    convert,
    flow,
    operators,
    unions,
)
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.inputs import is_inert
from searchcore.compiler.lower.values import (
    NONE,
    TRUE,
    Const,
    Generator,
    Method,
    Pack,
    Ref,
    Val,
    Value,
    assemble,
    family,
    integer,
    kind,
    type_of,
)
from searchcore.compiler.types import classes, infer, lattice

UNROLLED = 8
_MOST_KNOWN = 1024
_OUT_OF_RANGE = "index out of range"


@unions.by_cases
def length(cx: Context, value: Value) -> Value:
    value = convert.present(cx, value)
    if method := attributes.special(cx, value, "__len__"):
        given = calls.call(cx, method, [])
        return (
            calls.library(cx, "functions.size", given)
            if cx.checked and not attributes.is_internal(attributes.class_of(value))
            else given
        )
    if folded := operators.fold(cx, len, value):
        return folded
    if isinstance(value, Const) and type(value.obj) in (tuple, list, set, frozenset, dict):
        return Const(len(value.obj))
    if isinstance(value, Pack) and value.cls is list:
        return Const(len(value.items))
    value = convert.runtime(cx, convert.unwrapped(cx, value))
    if isinstance(value, Pack):
        if kind(value) not in ("tuple", "range"):
            cx.fail(f"a {kind(value)} has no length")
        return (
            calls.library(cx, "sequences.range_length", value)
            if value.cls is range
            else Const(len(value.items))
        )
    if value.type == t.CHAR or isinstance(value.type, t.Array):
        return Const(1) if value.type == t.CHAR else integer(value.parts[1])
    size = containers.raw_view(cx, value).length
    if isinstance(value.type, t.Mutable) and family(value) == "dict":
        size = cx.ir.int_op("sub", size, containers.header(cx, value, containers.SPARE))
    return (
        Const(size)
        if isinstance(size, int)
        else integer(cx.ir.ranged(cx.ir.int_op("add", size, 0), ranges.LENGTH))
    )


def position(cx: Context, index: Value, size: str | int) -> str:
    """An index as a checked offset: Python counts a negative one from the end."""
    if any(getattr(each, "dtype", "") == "b1" for each in t.walk(type_of(index))) and cx.checked:
        cx.refuse("a NumPy bool is no index; use int() on it")
    i = convert.index(cx, index)
    if not cx.checked:
        return cx.ir.int_op("add", i, size) if isinstance(index, Const) and index.obj < 0 else i
    least, most = cx.ir.range_of(i)
    if least >= 0:
        if most >= cx.ir.range_of(size)[0]:
            cx.guard(cx.ir.int_op("icmp ult", i, size), _OUT_OF_RANGE, IndexError)
        return i
    inside, outside = flow.split(cx, Val(t.BOOL, (cx.ir.int_op("icmp ult", i, size),)), likely=True)

    def from_end() -> Value:
        wrapped = cx.ir.int_op("add", i, size)
        cx.guard(
            cx.ir.op(f"and i1 {cx.ir.int_op('icmp slt', i, 0)}, {cx.ir.int_op('icmp sge', wrapped, 0)}"),
            _OUT_OF_RANGE,
            IndexError,
        )
        return integer(wrapped)

    inside[0].value = integer(i)
    return convert.index(cx, flow.merge(cx, inside + flow.follow(cx, outside, from_end)))


def get_item(cx: Context, container: Value, index: Value) -> Value:
    if unions.is_union(container):
        return unions.cases(cx, container, lambda one: get_item(cx, one, index))
    container = convert.present(cx, container)
    if method := attributes.special(cx, container, "__getitem__"):
        return calls.call(cx, method, [index])
    container = convert.unwrapped(cx, container)
    listed = isinstance(container, Const) and (_is_listed(container.obj) or type(container.obj) is range)
    if listed and isinstance(container, Const) and isinstance(index, Const) and is_inert(index.obj):
        try:
            return convert.constant(cx, container.obj[index.obj])
        except (LookupError, TypeError) as error:
            cx.fail(_OUT_OF_RANGE, type(error))
    if chosen := _choose_function(cx, container, index):
        return chosen
    if family(container) == "dict":
        return _look_up(cx, container, index)
    if family(container) == "range":
        return calls.library(cx, "sequences.range_item", container, index)
    if family(container) == "set":
        cx.fail("a set has no index")
    if isinstance(container, Pack) and (family(container) == "tuple" or container.cls is list):
        return _pick(cx, container.items, convert.unwrapped(cx, index))
    if isinstance(container, Val) and isinstance(container.type, t.Array) and unions.is_union(index):
        return unions.cases(cx, index, lambda one: get_item(cx, container, one))
    if isinstance(container, Val) and isinstance(container.type, t.Array):
        row, last = _array_row(cx, container, index)
        if last is None:
            return row
        container, index = row, last
    items = containers.view(cx, container)
    return items.get(cx, position(cx, index, items.length))


def _is_listed(obj: object) -> bool:
    """Whether a constant is a container of Python's own, whose items can be read now."""
    if isinstance(obj, enum.EnumType):
        return classes.is_plain_enum(obj)
    cls = type(obj)
    return cls in (tuple, list, str, bytes, set, frozenset, dict) or (
        issubclass(cls, tuple) and classes.is_named_tuple(cls)
    )


def _is_outside_function(value: Value) -> bool:
    if isinstance(value, Method):
        return isinstance(value.receiver, Ref) and _is_outside_function(value.function)
    return isinstance(value, Const | Ref) and callable(value.obj) and not isinstance(value.obj, enum.Enum)


def _choose_function(cx: Context, table: Value, key: Value) -> Value | None:
    """`table[key]`, if that is a short table of functions: a call of it is then written once for each."""
    is_dict = isinstance(table, Const) and type(table.obj) is dict
    if isinstance(key, Const) or not isinstance(table, Const | Pack):
        return None
    options = known_items(
        cx, Const(tuple(table.obj.values())) if is_dict and isinstance(table, Const) else table
    )
    if not options or not all(_is_outside_function(x) for x in options):
        return None
    if is_dict and isinstance(table, Const):
        number = _look_up(cx, Const({name: i for i, name in enumerate(table.obj)}), key)
    else:
        number = integer(position(cx, key, len(options)))

    def call(cx: Context, number: Value, /, *args: Value, **kwargs: Value) -> Value:
        def from_option(i: int) -> Value:
            chosen = compare.equal(cx, number, Const(i)) if options[i + 1 :] else TRUE
            return flow.choose(
                cx, chosen, lambda: calls.call(cx, options[i], args, kwargs), lambda: from_option(i + 1)
            )

        return from_option(0)

    return Method(number, Const(calls.Intrinsic(call)))


def _look_up(cx: Context, table: Value, key: Value) -> Value:
    """`table[key]`. A defaultdict from outside cannot be given the key, so that must go unnoticed."""
    type_ = type_of(table)
    factory: Any = getattr(type_, "factory", None)
    if factory in (None, infer.OTHER_FACTORY) or type_ in cx.hints.watched:
        return calls.library(cx, "dicts.get_item", table, key)
    if isinstance(type_, t.Mutable):
        return calls.library(cx, "dicts.get_or_add", table, key, cx.factories.get(factory) or Const(factory))
    assert isinstance(type_, t.Table)
    cx.defaulted.add(type_)
    plain = Val(t.Table("dict", type_.item), convert.parts(cx, table, type_))
    return calls.library(cx, "dicts.get", plain, key, Const(factory()))


def _pick(cx: Context, items: tuple[Value, ...], index: Value) -> Value:
    if isinstance(index, Const) and type(index.obj) in (int, bool):
        k: int = index.obj
        return items[k] if -len(items) <= k < len(items) else cx.fail(_OUT_OF_RANGE, IndexError)
    if not items:
        cx.fail(_OUT_OF_RANGE)
    i, type_ = position(cx, index, len(items)), lattice.join_all(map(type_of, items))
    chosen = convert.parts(cx, items[0], type_)
    for k, item in enumerate(items[1:], 1):
        hit = cx.ir.int_op("icmp eq", i, k)
        leaves = zip(t.leaves(type_), convert.parts(cx, item, type_), chosen, strict=True)
        chosen = tuple(cx.ir.select(hit, *each) for each in leaves)
    if len(items) > 1 and type_ in (t.INT, t.CHAR):
        cx.ir.ranged(chosen[0], ranges.hull(*(cx.ir.range_of(convert.parts(cx, x, type_)[0]) for x in items)))
    return assemble(type_, chosen)


def _array_row(cx: Context, array: Val, index: Value) -> tuple[Val, Value | None]:
    """Follow an index into an array: the part reached, and the index into that if an item is meant."""
    index = convert.spread(cx, convert.present(cx, index))
    type_ = array.type
    assert isinstance(type_, t.Array)
    if family(index) == "tuple" and not type_.numpy and type_.ndim == 1:
        cx.fail("this takes one index")
    if not isinstance(index, Pack) and family(index) == "tuple":
        index = Pack(tuple(unpack(cx, index, type_.ndim, catchable=False)))
    indexes = index.items if isinstance(index, Pack) and family(index) == "tuple" else (index,)
    if not type_.numpy:
        indexes = tuple(integer(convert.index(cx, i)) for i in indexes)
    if len(indexes) > type_.ndim or any(
        kind(i) not in ("int", "enum", "number", "wide", "optional") for i in indexes
    ):
        cx.refuse("an array's index must be one integer an axis; loop over the items")
    start, *shape = array.parts
    for i in indexes[: type_.ndim - 1]:
        row_number = position(cx, i, shape.pop(0))
        offset = reduce(lambda a, b: cx.ir.int_op("mul", a, b), shape, row_number)
        start = cx.ir.offset(start, offset, int(type_.dtype[1]))
    row = Val(t.Array(type_.dtype, len(shape), type_.numpy), (start, *shape))
    return row, indexes[-1] if len(indexes) == type_.ndim else None


def set_item(cx: Context, container: Value, index: Value, value: Value) -> None:
    if unions.is_union(container):
        unions.cases(cx, container, lambda one: set_item(cx, one, index, value))
        return
    container = convert.present(cx, container)
    if method := attributes.special(cx, container, "__setitem__"):
        calls.call(cx, method, [index, value])
    elif not cx.checked and isinstance(container, Val) and isinstance(container.type, t.Array | t.Pointer):
        last: Value | None = index
        if isinstance(container.type, t.Array):
            container, last = _array_row(cx, container, index)
        containers.view(cx, container).put(cx, convert.index(cx, last or NONE), value)
    elif containers.mutable(cx, container)[1].kind in t.DICTS:
        calls.library(cx, "dicts.set_item", container, index, value)
    elif family(container) == "set":
        cx.fail("a set has no index")
    else:
        containers.put(cx, container, position(cx, index, containers.view(cx, container).length), value)


def known_items(cx: Context, value: Value) -> tuple[Value, ...] | None:
    """The items of a tuple or a constant container, if how many there are is known now."""
    value = convert.unwrapped(cx, value)
    if isinstance(value, Const):
        short = type(value.obj) is range and not value.obj[_MOST_KNOWN:]
        return (
            tuple(convert.constant(cx, item) for item in value.obj)
            if short or _is_listed(value.obj)
            else None
        )
    if isinstance(value, Pack) and (value.cls is list or family(value) == "tuple"):
        return value.items
    if isinstance(value, Val) and isinstance(value.type, t.Seq) and value.type.length is not None:
        return tuple(containers.view(cx, value).get(cx, i) for i in range(value.type.length))
    return (value,) if isinstance(value, Val) and value.type == t.CHAR else None


def unpack(cx: Context, value: Value, count: int, catchable: bool = True) -> Sequence[Value]:
    """Exactly `count` items."""
    if unions.is_union(value):
        whole = unions.cases(cx, value, lambda one: Pack(tuple(unpack(cx, one, count, catchable))))
        return unpack(cx, whole, count)
    value, raises = convert.present(cx, value), ValueError if catchable else None
    items = known_items(cx, value)
    if items is None:
        if isinstance(value, Generator):  # Python takes one item too many, and no more
            value = calls.library(cx, "iteration.islice_", value, Const(count + 1))
        if not (isinstance(value, Val) and isinstance(value.type, t.Seq)):
            value = calls.library(cx, "sequences.indexable", value)
        size = convert.index(cx, length(cx, value))
        cx.guard(cx.ir.int_op("icmp eq", size, count), "the wrong number of values to unpack", raises)
        if isinstance(value, Val) and isinstance(value.type, t.Seq):
            return [containers.view(cx, value).get(cx, i) for i in range(count)]
        return [get_item(cx, value, Const(i)) for i in range(count)]
    return items if len(items) == count else cx.fail("the wrong number of values to unpack", raises)


def unpack_around(cx: Context, value: Value, count: int, star: int | None) -> Sequence[Value]:
    """`count` values, of which the one at position `star`, if any, is a list of all the items left over."""
    if star is None:
        return unpack(cx, value, count)
    after = count - star - 1
    head, middle, tail = unpack(
        cx, calls.library(cx, "sequences.around_star", value, Const(star), Const(after)), 3
    )
    return [*unpack(cx, head, star), middle, *unpack(cx, tail, after)]
