"""Data that a kernel changes in place: making it from Python's read-only data, and copying it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.library import dicts, index, memory, sequences
from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library.intrinsics import known, untyped
from searchcore.compiler.lower import calls, containers, convert, flow, objects, unions
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import Const, Pack, Val, Value, boolean, integer, type_of
from searchcore.core.copies import HELD_TWICE

_CHANGEABLE = ("list", "deque", "bytearray", "set", "record", *t.DICTS)
_BOUNDS = ("uge", "%scratch"), ("ule", "%limit")


def thawed(value: Any) -> Any:
    """Data from Python, as if compiled code had made it."""
    if not op.holds(value, _CHANGEABLE):
        return value
    if value is None:
        return None
    kind = op.kind(value)
    if kind == "record" or _is_row(value):
        return _each_field(thawed, value)
    if kind == "tuple":
        return sequences.mapped(thawed, value)
    if kind in ("list", "deque", "bytearray"):
        return memory.copy_as([thawed(item) for item in value] if _is_nested(value) else value, kind)
    if kind == "set":
        return {item for item in value}  # noqa: C416
    if kind == "dict":
        return {key: thawed(item) for key, item in value.items()}
    if kind in ("Counter", "defaultdict") and not _is_nested(value):
        return dicts.copy_as(value, kind)
    op.refuse("a state of this kind does not compile; use lists, sets, dicts and records")


@untyped
def thaw(cx: Context, value: Value) -> Value:
    return calls.call(cx, Const(thawed), [value])


@untyped
def _is_row(cx: Context, value: Value) -> Value:
    return Const(isinstance(convert.present(cx, value), Pack))


@untyped
def _is_nested(cx: Context, value: Value) -> Value:
    item = t.parts_of(type_of(convert.present(cx, value)))[0]
    return Const(any(t.kind_of(each) in _CHANGEABLE for each in t.walk(item)))


@untyped
def _each_field(cx: Context, function: Value, record: Value) -> Value:
    row = convert.present(cx, record)
    assert isinstance(row, Pack)
    return objects.from_fields(cx, Pack(tuple(calls.call(cx, function, [x]) for x in row.items), row.cls))


@untyped
def read_as(cx: Context, address: Value, like: Value) -> Value:
    """The value whose words `marshal.laid_out` has put at an address."""
    start = cx.ir.op(f"inttoptr i64 {convert.index(cx, address)} to ptr")
    return containers.View(start, 1, type_of(like), region="array").get(cx, 0)


@untyped
def taken_since(cx: Context, mark: Value) -> Value:
    """The bytes of scratch memory that have been taken since a mark."""
    assert isinstance(mark, Val)
    ends = (cx.ir.op("load ptr, ptr %top"), mark.parts[0])
    return integer(cx.ir.int_op("sub", *(cx.ir.op(f"ptrtoint ptr {end} to i64") for end in ends)))


@untyped
def leaves_alone(cx: Context, state: Value, function: Value) -> Value:
    """`(function(), untouched)`: whether it is known that the call put no new memory into the state."""
    with cx.recording() as effects:
        result = calls.call(cx, function, [])
    held = list(_changeable(cx, type_of(state)))
    sites = {site for type_, _ in held for site in t.sites_in(type_)}
    tidies = any(t.kind_of(type_) in t.DICTS for type_, _ in held)  # reading a dict may index it afresh
    return Pack((result, Const(not tidies and not sites & effects.writes)))


@untyped
def clone(cx: Context, value: Value, checked: Value) -> Value:
    """A deep copy of the same type, which shares no scratch memory with the value.

    If it is `checked`, it is a fault for the value to hold one changeable thing twice.
    """
    seen = None
    held = list(_changeable(cx, type_of(value)))
    names = [name for type_, _ in held for name in getattr(type_, "sites", [type_])]
    if known(checked) and (len(set(names)) < len(names) or any(repeats for _, repeats in held)):
        seen = containers.new(cx, "set", t.INT)
    return _clone(cx, value, seen)


def _changeable(
    cx: Context, type_: t.Type, repeats: bool = False, outer: tuple[t.Type, ...] = ()
) -> Iterator[tuple[t.Type, bool]]:
    """The containers and objects in a type, and whether each is an item of a container."""
    if type_ in outer:
        cx.refuse("a state whose objects link to others of their class does not compile; link them by index")
    if isinstance(type_, t.Mutable | t.Object):
        yield type_, repeats
    if isinstance(type_, t.Object):
        for field in list(cx.hints.fields[type_.cls].values()):
            yield from _changeable(cx, field, repeats, (*outer, type_))
    for part in t.parts_of(type_):
        yield from _changeable(cx, part, repeats or isinstance(type_, t.Mutable | t.Seq), outer)


def _visit(seen: Any, address: int) -> None:
    if address in seen:
        op.fault(HELD_TWICE)
    seen.add(address)


def _clone(cx: Context, value: Value, seen: Value | None) -> Value:
    if isinstance(value, Pack):
        return Pack(tuple(_clone(cx, item, seen) for item in value.items), value.cls)
    if not isinstance(value, Val):
        if isinstance(type_of(value), t.Opaque):
            convert.runtime(cx, objects.as_values(cx, value))  # an instance has to live in memory
        return value
    type_ = value.type
    if "ptr" not in t.leaves(type_) or isinstance(type_, t.Table | t.Array):
        return value
    if isinstance(type_, t.Optional | t.Union):
        return convert.to(cx, unions.cases(cx, value, lambda one: _clone(cx, one, seen)), type_)
    if isinstance(type_, t.Seq):
        return _clone_sequence(cx, value, seen)
    if seen is not None:
        calls.call(cx, Const(_visit), [seen, integer(cx.ir.op(f"ptrtoint ptr {value.parts[0]} to i64"))])
    return (_clone_object if isinstance(type_, t.Object) else _clone_container)(cx, value, seen)


def _clone_items(cx: Context, source: containers.View, room: str | int, seen: Value | None) -> str:
    target = containers.allocate(cx, source.item, room)
    if "ptr" not in t.leaves(source.item):
        containers.transfer(cx, source, target)
    else:
        flow.count(
            cx, lambda: source.length, lambda i: target.put(cx, i, _clone(cx, source.get(cx, i), seen))
        )
    return target.start


def _clone_sequence(cx: Context, value: Val, seen: Value | None) -> Value:
    """One that lies outside the memory of a step, as Python's own data does, stays where it is."""
    source = containers.raw_view(cx, value)
    if source.dtype or source.item == t.NEVER:
        return value
    above, below = (cx.ir.op(f"icmp {x} ptr {source.start}, {y}") for x, y in _BOUNDS)
    return flow.choose(
        cx,
        boolean(cx.ir.op(f"and i1 {above}, {below}")),
        lambda: Val(value.type, (_clone_items(cx, source, source.length, seen), *value.parts[1:])),
        lambda: value,
    )


def _clone_container(cx: Context, value: Val, seen: Value | None) -> Value:
    source, kind = containers.view(cx, value), t.kind_of(value.type)
    room = cx.ir.int_op("add", source.length, 2)
    words = [_clone_items(cx, source, room, seen), source.length, room]
    words += () if kind in ("list", "bytearray") else (0, 0, "null")
    made = Val(value.type, (containers.scratch(cx, 8 * len(words)),))
    for field, word in enumerate(words):
        containers.set_header(cx, made, field, word)
    if (kind == "set" or kind in t.DICTS) and source.item != t.NEVER:
        calls.call(cx, Const(_index_like), [made, value])
    return made


def _index_like(made: Any, model: Any) -> None:
    if memory.is_indexed(model):
        index.update(made, 1)


def _clone_object(cx: Context, value: Val, seen: Value | None) -> Value:
    assert isinstance(value.type, t.Object)
    made = objects.allocate(cx, value.type.cls)
    for name in cx.hints.fields[value.type.cls]:
        (was_set, source), (is_set, target) = objects.cells(cx, value, name), objects.cells(cx, made, name)
        cx.ir.store("i1", flag := cx.ir.load("i1", was_set, "items"), is_set, "items")
        flow.choose(
            cx,
            boolean(flag),
            lambda: target.put(cx, 0, _clone(cx, source.get(cx, 0), seen)),  # noqa: B023
        )
    return made
