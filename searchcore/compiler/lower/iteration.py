"""Loops over every kind of value. Short tuples and constants are unrolled, as far as a budget allows."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from math import inf

from searchcore.compiler import types as t
from searchcore.compiler.ir import ranges
from searchcore.compiler.lower import attributes, calls, containers, convert, flow, sequences, unions
from searchcore.compiler.lower.context import Context, Variable
from searchcore.compiler.lower.values import (
    FALSE,
    TRUE,
    Const,
    Generator,
    Pack,
    Val,
    Value,
    family,
    integer,
    kind,
    same,
    type_of,
)
from searchcore.compiler.types import classes, lattice

Consume = Callable[[Value], None]
_MOST_UNROLLED = 8000
"""The instructions that the copies of a loop's body may add up to."""


def iterate(cx: Context, value: Value, consume: Consume, changing: Sequence[Variable] = ()) -> None:
    """Write the code that hands each item to `consume`. `changing` guesses the variables that it sets."""
    if unions.is_union(value):
        return _iterate_union(cx, value, consume, changing)
    value = convert.present(cx, value)
    if method := attributes.special(cx, value, "__iter__"):
        value = calls.call(cx, method, [])
        if not isinstance(value, Generator):
            cx.refuse("__iter__ compiles as a generator only; use yield")
    if isinstance(value, Generator):
        if not same(cx.env.get((value, "fresh"), FALSE), TRUE):
            cx.refuse("this generator may already be partly used; make a list or a tuple of it")
        cx.env[value, "fresh"] = FALSE
        value.consumer_sets = changing
        value.run(consume)
        return None
    value = convert.unwrapped(cx, value)
    if isinstance(value, Const) and isinstance(value.obj, enum.EnumType) and classes.is_plain_enum(value.obj):
        value = Const(tuple(value.obj))
    if isinstance(value, Const) and type(value.obj) in (set, frozenset, dict):
        value = Const(tuple(value.obj))
    if isinstance(value, Const) and isinstance(value.obj, range):
        value = convert.spread(cx, value)
    if isinstance(value, Pack) and value.cls is range:
        return _iterate_range(cx, value, consume, changing)
    items = (
        None if isinstance(value, Val) and isinstance(value.type, t.Seq) else sequences.known_items(cx, value)
    )
    if items is not None and _unrolled(cx, items, consume):
        return None
    if isinstance(value, Val) and isinstance(value.type, t.Array) and value.type.ndim > 1:
        array = value
        return flow.count(
            cx,
            lambda: array.parts[1],
            lambda i: consume(sequences.get_item(cx, array, integer(i))),
            changing,
            most=flow.LONG,
        )
    if family(value) == "dict":
        return iterate_items(
            cx, value, lambda pair: consume(sequences.get_item(cx, pair, Const(0))), changing
        )
    return iterate_items(cx, value, consume, changing)


def _iterate_union(cx: Context, value: Value, consume: Consume, changing: Sequence[Variable]) -> None:
    """Read-only sequences share one loop. Anything else gets a loop of its own."""
    options = t.find(type_of(value), t.Union).members
    if all(isinstance(option, t.Seq) and not option.dtype for option in options):
        row = unions.cases(cx, value, lambda one: containers.view(cx, one).frozen("sequence"))
        iterate_items(cx, row, consume, changing)
    else:
        unions.cases(cx, value, lambda one: iterate(cx, one, consume, changing))


def _unrolled(cx: Context, items: Sequence[Value], consume: Consume) -> bool:
    """Write the body once for each item, unless that is too much code and a loop would do."""
    joined, path = lattice.join_all(map(type_of, items)), cx.path("unrolled")
    forced = len(items) < 2 or t.find(joined, t.Opaque) is not None
    unlike = t.find(joined, t.Union) is not None and len(items) <= 2 * sequences.UNROLLED
    if not forced and (path in cx.hints.rolled or (len(items) > sequences.UNROLLED and not unlike)):
        return False
    rollback, mark = cx.checkpoint(), cx.ir.mark()
    for done, item in enumerate(items, 1):
        consume(item)
        if not forced and done < len(items) and cx.ir.size_since(mark) * len(items) > _MOST_UNROLLED * done:
            cx.hints.rolled.add(path)
            rollback()
            return False
    return True


def iterate_items(cx: Context, value: Value, consume: Consume, changing: Sequence[Variable] = ()) -> None:
    """Loop over what a container holds in memory: the pairs, in a dict."""
    first = containers.view(cx, value)
    if first.item == t.NEVER and not isinstance(type_of(value), t.Mutable):
        return
    live = value if isinstance(value, Val) and isinstance(value.type, t.Mutable) else None
    changes = (
        live and kind(live) not in ("list", "bytearray") and containers.header(cx, live, containers.CHANGES)
    )

    def now() -> containers.View:
        if live and changes:
            unchanged = cx.ir.int_op("icmp eq", containers.header(cx, live, containers.CHANGES), changes)
            cx.guard(unchanged, "it changed size during iteration")
        return containers.raw_view(cx, live) if live else first

    flow.count(
        cx,
        lambda: now().length,
        lambda i: consume(now().get(cx, i)),
        changing,
        not isinstance(first.length, int),
        flow.LONG,
    )


def _iterate_range(cx: Context, span: Pack, consume: Consume, changing: Sequence[Variable]) -> None:
    start, stop, step = (convert.index(cx, each) for each in span.items)
    size = stop if (start, step) == ("0", "1") else convert.index(cx, sequences.length(cx, span))

    def each(i: str) -> None:
        if (start, step) != ("0", "1"):
            between = ranges.hull(cx.ir.range_of(start), cx.ir.range_of(stop))
            between = (between[0], max(between[0], between[1] - 1)) if step.isdigit() else between
            i = cx.ir.ranged(cx.ir.int_op("add nsw", start, cx.ir.int_op("mul nsw", i, step)), between)
        consume(integer(i))

    known = all(isinstance(x, Const) for x in span.items)
    flow.count(cx, lambda: size, each, changing, not known, inf)
