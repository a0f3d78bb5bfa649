"""The operations on containers in memory that the library builds on."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.library.intrinsics import kind, known, untyped
from searchcore.compiler.link import hashing
from searchcore.compiler.lower import (
    calls,
    containers,
    convert,
    hashes,
    iteration,
    revising,
    slicing,
)
from searchcore.compiler.lower.calls import Intrinsic, intrinsic
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import (
    Const,
    Pack,
    Val,
    Value,
    boolean,
    integer,
    type_of,
)
from searchcore.compiler.types import equality, lattice

_WORDS = t.Pointer(t.INT)


@intrinsic(bool)
def is_table(cx: Context, value: Value) -> Value:
    """Whether a set or dict has a hash index."""
    return Const(isinstance(type_of(convert.runtime(cx, value)), t.Table))


@intrinsic(bool)
def is_mutable(cx: Context, value: Value) -> Value:
    kind.lower(cx, value)
    type_ = type_of(value)
    return Const(isinstance(type_.inner if isinstance(type_, t.Optional) else type_, t.Mutable))


new: Intrinsic[Any] = Intrinsic(lambda cx, name: containers.new(cx, known(name)))
"""An empty "list", "deque", "set" or "dict"."""
peek: Intrinsic[Any] = Intrinsic(
    lambda cx, items, i: containers.raw_view(cx, items).get(cx, convert.index(cx, i))
)
"""The item at a position in any container (a pair, in a dict), unchecked."""
poke: Intrinsic[None] = Intrinsic(lambda cx, items, i, x: containers.put(cx, items, convert.index(cx, i), x))
push: Intrinsic[None] = Intrinsic(lambda cx, items, x: containers.insert(cx, items, None, x))
insert_at: Intrinsic[None] = Intrinsic(
    lambda cx, items, i, x: containers.insert(cx, items, convert.index(cx, i), x)
)
remove_at: Intrinsic[None] = Intrinsic(
    lambda cx, items, i: containers.remove(cx, items, convert.index(cx, i))
)


@untyped
def truncate(cx: Context, items: Value, size: Value) -> None:
    target, _ = containers.mutable(cx, items, resized=True)
    containers.set_header(cx, target, containers.LENGTH, convert.index(cx, size))
    containers.note_change(cx, target)


@untyped
def writable(cx: Context, items: Value) -> None:
    """Say that the container may be changed, which one from outside may not."""
    containers.mutable(cx, items)


@untyped
def admit(cx: Context, items: Value, item: Value) -> None:
    """Say early that the container will hold this, which saves writing code for a type that is too narrow."""
    revising.widen(cx, containers.mutable(cx, items)[1], type_of(item))


@untyped
def blank_like(cx: Context, items: Value) -> Value:
    """A new container of the same kind and length, whose items the caller must fill in."""
    type_ = _made(cx, items).type
    return containers.new(
        cx,
        t.kind_of(type_),
        length=containers.view(cx, items).length,
        factory=getattr(type_, "factory", None),
    )


@intrinsic(bool)
def has_factory(cx: Context, table: Value) -> Value:
    return Const(getattr(type_of(table), "factory", None) is not None)


@intrinsic(bool)
def spelled_apart(cx: Context, a: Value, b: Value) -> Value:
    """Whether an item of one container may equal an item of the other, and yet be of another class."""
    joined = lattice.join_all(containers.raw_view(cx, each).item for each in (a, b))
    return Const(equality.is_mixed(joined))


@untyped
def changing(cx: Context, items: Value) -> None:
    """Say that the container is about to gain or lose an item."""
    containers.note_change(cx, containers.mutable(cx, items)[0])


def _made(cx: Context, items: Value) -> Val:
    made = convert.runtime(cx, items)
    assert isinstance(made, Val) and isinstance(made.type, t.Mutable)
    cx.reads(made.type.sites)
    return made


@untyped
def header(cx: Context, items: Value, field: Value) -> Value:
    """A word of the header of a container made in this call: see `containers.LENGTH` and the rest."""
    word = containers.header(cx, _made(cx, items), known(field))
    return Val(_WORDS, (word,)) if known(field) == containers.INDEX else integer(word)


@untyped
def set_header(cx: Context, items: Value, field: Value, value: Value) -> None:
    if known(field) == containers.INDEX:
        word = value.parts[0] if isinstance(value, Val) else "null"
    else:
        word = convert.index(cx, value)
    containers.set_header(cx, _made(cx, items), known(field), word)


@intrinsic(bool)
def is_indexed(cx: Context, items: Value) -> Value:
    """Whether a set or a dict made in this call has grown large enough to have a hash index."""
    return boolean(cx.ir.op(f"icmp ne ptr {containers.header(cx, _made(cx, items), containers.INDEX)}, null"))


@intrinsic(int)
def address(cx: Context, items: Value) -> Value:
    return integer(cx.ir.op(f"ptrtoint ptr {_made(cx, items).parts[0]} to i64"))


words: Intrinsic[Any] = Intrinsic(
    lambda cx, n: Val(_WORDS, (containers.allocate(cx, t.INT, convert.index(cx, n)).start,))
)
"""Room for so many ints, which unchecked code indexes like a list."""


@untyped
def slide(cx: Context, items: Value, source: Value, target: Value) -> None:
    """Copy an item to another position, for bookkeeping that no program can see."""
    row = containers.raw_view(cx, items)
    row.put(cx, convert.index(cx, target), row.get(cx, convert.index(cx, source)))


@untyped
def move(cx: Context, items: Value, spare: Value, capacity: Value, fresh: Value) -> None:
    containers.move(cx, _made(cx, items), convert.index(cx, spare), convert.index(cx, capacity), known(fresh))


@untyped
def push_front(cx: Context, items: Value, item: Value) -> None:
    """Add an item in a deque's spare room."""
    target, type_ = containers.mutable(cx, items)
    revising.widen(cx, type_, type_of(item))
    containers.advance(cx, target, -1)
    containers.note_change(cx, target)
    containers.put(cx, target, "0", item)


@untyped
def new_defaultdict(cx: Context, factory: Value) -> Value:
    if isinstance(factory, Const) and (factory.obj is None or isinstance(factory.obj, type)):
        return containers.new(cx, "defaultdict", factory=factory.obj)
    cx.factories[number := cx.path("factory")] = factory
    return containers.new(cx, "defaultdict", factory=number)


@untyped
def pairs(cx: Context, table: Value) -> Value:
    """Yields the keys and values of a dict, as they are at each step."""
    if isinstance(table, Const):
        return Const(tuple(table.obj.items()))
    return calls.new_generator(cx, lambda consume: iteration.iterate_items(cx, table, consume))


@untyped
def frozen(cx: Context, items: Value, name: Value) -> Value:
    """The items as a read-only sequence of this kind, without copying: nothing may change them later."""
    row = containers.view(cx, items)
    return row._replace(item=t.CHAR if known(name) == "str" else row.item).frozen(known(name))


@untyped
def copy_as(cx: Context, items: Value, name: Value) -> Value:
    """A new container of this kind with the same items in the same order."""
    items = convert.present(cx, items)
    factory = getattr(type_of(items), "factory", None) if known(name) == "defaultdict" else None
    return slicing.copied(
        cx, known(name), [items if isinstance(items, Pack) else containers.view(cx, items)], factory
    )


@intrinsic(int)
def first_in_bucket(cx: Context, table: Value, key: Value) -> Value:
    """The position of the first item that hashes like the key, or -1."""
    _, _, _, buckets, shift = convert.parts(cx, table := convert.runtime(cx, table), type_of(table))
    bucket = cx.ir.int_op("lshr", cx.ir.int_op("mul", hashes.hash_of(cx, key), hashing.MULTIPLIER), shift)
    return integer(cx.ir.load("i64", cx.ir.offset(buckets, bucket), "array"))


@intrinsic(int)
def next_in_bucket(cx: Context, table: Value, position: Value) -> Value:
    links = convert.parts(cx, table := convert.runtime(cx, table), type_of(table))[2]
    return integer(cx.ir.load("i64", cx.ir.offset(links, convert.index(cx, position)), "array"))
