"""A cached function from outside: its cache is a dict in scratch memory that lasts for the search."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from searchcore.compiler import types as t
from searchcore.compiler.lower import (
    attributes,
    calls,
    containers,
    convert,
    flow,
    hashes,
    subroutines,
    unions,
)
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import Const, Instance, Pack, Ref, Rest, Val, Value, boolean, type_of
from searchcore.compiler.types import lattice
from searchcore.compiler.types.equality import is_mixed

_ROOMIER = 8
"""A bounded cache is emptied when full, rather than kept in order of use, so it gets this much more room."""


def call(cx: Context, cached: Ref, args: Sequence[Value], kwargs: Mapping[str, Value]) -> Value:
    function, settings = attributes.get(cx, cached, "__wrapped__"), cached.obj.cache_parameters()
    cx.inputs.require(f"{cached.path}.cache_parameters() == {settings!r}")
    if settings["maxsize"] == 0:
        return calls.call(cx, function, args, kwargs)
    given = [each.items if isinstance(each, Rest) else each for each in (*args, *kwargs.values())]
    if cx.sealing or any(isinstance(each, Instance) for each in given):
        cx.refuse("this call of a cached function does not compile; pass it numbers, strings and tuples")
    data: list[Value] = []
    shapes = tuple(subroutines.shape(cx, value, data) for value in given)
    name = id(cached.obj), shapes, tuple(kwargs), len(data)
    slot, site = cx.caches.setdefault((cx.inputs.first_path(cached), name), len(cx.caches)), (0, name)
    header = cx.ir.offset("%lasting", 8 + containers.HEADER_BYTES * slot, 1)
    memo = Val(t.Mutable("dict", cx.hints.items.setdefault(site, t.NEVER), frozenset([site])), (header,))
    compute = Const(calls.Intrinsic(lambda cx: calls.call(cx, function, args, kwargs)))
    most = Const(settings["maxsize"] and _ROOMIER * settings["maxsize"])
    return calls.library(cx, "caches.recalled", memo, Pack(tuple(data)), compute, most)


def spelled(cx: Context, memo: Value, args: Value) -> Value:
    """The key for some arguments. Python's cache gives 1, 1.0 and True one answer or two, as they come."""
    key, pair = hashes.check(cx, args), containers.raw_view(cx, memo).item
    if is_mixed(lattice.join(type_of(key), pair.items[0] if isinstance(pair, t.Tuple) else t.NEVER)):
        cx.refuse("a cached function is given equal numbers of different types; give them one type")
    return key


def lastingly(cx: Context, step: Value) -> Value:
    """Call a function, taking its memory from the part that lasts."""
    back = cx.arena, cx.sealing, cx.recorders
    cx.arena, cx.sealing, cx.recorders = ("%lasting", "%end"), True, []
    try:
        return calls.call(cx, step, [])
    finally:
        cx.arena, cx.sealing, cx.recorders = back


def kept(cx: Context, value: Value) -> Value:
    """A copy of a value that points to nothing in the memory of one step."""
    type_ = type_of(value)
    if isinstance(value, Pack):
        return Pack(tuple(kept(cx, item) for item in value.items), value.cls)
    if isinstance(value, Const) and isinstance(type_, t.Seq | t.Tuple):
        return kept(cx, convert.to(cx, value, type_))
    if not isinstance(value, Val) or "ptr" not in t.leaves(type_) or isinstance(type_, t.Table | t.Array):
        return value
    if isinstance(type_, t.Optional | t.Union):
        return unions.cases(cx, value, lambda one: kept(cx, one))
    if isinstance(type_, t.Mutable):
        copy = calls.library(cx, "caches.copied", value)
        cx.sealed |= t.find(type_of(copy), t.Mutable).sites
        return copy
    if not isinstance(type_, t.Seq):
        cx.refuse("a cache cannot hold an object that may change; return a tuple")
    return _kept_sequence(cx, value, type_)


def _kept_sequence(cx: Context, value: Val, type_: t.Seq) -> Value:
    source = containers.view(cx, value, in_order=False)

    def copy() -> Value:
        rollback, item = cx.checkpoint(), type_.item
        if t.sites_in(item):
            item = type_of(kept(cx, source.get(cx, 0)))
            rollback()
        target = containers.allocate(cx, item, source.length, source.dtype)
        flow.count(cx, lambda: source.length, lambda i: target.put(cx, i, kept(cx, source.get(cx, i))))
        return target.frozen(type_.kind)

    if type_.item == t.NEVER or type_.dtype not in ("", t.BYTES):  # the strings that Python holds
        return value
    above = cx.ir.op(f"icmp uge ptr {source.start}, %scratch")
    fleeting = boolean(cx.ir.op(f"and i1 {above}, {cx.ir.op(f'icmp ule ptr {source.start}, %lasting')}"))
    return copy() if t.sites_in(type_) else flow.choose(cx, fleeting, copy, lambda: value)
