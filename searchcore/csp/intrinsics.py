"""The compiled halves of `twins`, and how a kernel makes a propagator from its place in `code`."""

from __future__ import annotations

import copy
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler import types as t
from searchcore.compiler.library.intrinsics import known, untyped
from searchcore.compiler.lower import (
    attributes,
    calls,
    compare,
    containers,
    convert,
    flow,
    integers,
    sequences,
    slicing,
)
from searchcore.compiler.lower.context import Context, Frame
from searchcore.compiler.lower.source import function_of, is_foreign
from searchcore.compiler.lower.values import Closure, Instance, Pack, Ref, Rest, Val, Value, integer, type_of
from searchcore.csp.groups import Fields
from searchcore.csp.packing import fields_of

bit_count = untyped(lambda cx, word: integers.count_bits(cx, "ctpop", word))
lowest_bit = untyped(lambda cx, word: integers.count_bits(cx, "cttz", word))
poll = untyped(lambda cx: flow.poll(cx, anywhere=True))
whole = untyped(lambda cx, value: integer(convert.index(cx, value)))


@untyped
def highest_bit(cx: Context, word: Value) -> Value:
    return integer(cx.ir.int_op("sub", 63, convert.index(cx, integers.count_bits(cx, "ctlz", word))))


@untyped
def window(cx: Context, cells: Value, start: Value, length: Value, dtype: str = "i8") -> Value:
    address = containers.view(cx, cells).address(cx, convert.index(cx, start))
    return Val(t.Array(dtype, 1, False), (address, convert.index(cx, length)))


@untyped
def unpacked(cx: Context, cls: Value, code: Value, at: Value, *objects: Value) -> Value:
    """The propagator that `native` has packed there. The `objects` are its last fields."""
    row, start, fields, done = containers.view(cx, code), convert.index(cx, at), [], 0

    def cell() -> Value:
        nonlocal done
        done += 1
        return row.get(cx, cx.ir.int_op("add", start, done))

    for _, annotation in fields_of(known(cls)):
        dtype = "u1" if annotation == "Bytes" else "i8"
        fields.append(cell() if annotation == "int" else window.lower(cx, code, cell(), cell(), dtype))
    return Pack((*fields, *objects), known(cls))


@untyped
def run_member(cx: Context, group: Value, store: Value, code: Value, at: Value) -> None:
    """Run a propagator of a `Group`, with a constraint that is put together from the group's data."""
    assert isinstance(group, Ref)
    own, path = group.obj, group.path
    place = containers.view(cx, code).get(cx, cx.ir.int_op("sub", convert.index(cx, at), 1))
    constraint = Instance(known(_reach(cx, f"{path}.rule", own.rule)), cx.path("constraint"))
    cx.inputs.watch(own.rule)
    before = set(cx.env)
    for name, value in _fields(cx, f"{path}.fields", own.fields, place).items():
        cx.env[constraint, name] = value
    given = set(cx.env) - before
    cx.inputs.require(f"len({path}.values or ()) == {len(own.values or ())}")
    pools = tuple(_reach(cx, f"{path}.values[{i}]", pool) for i, pool in enumerate(own.values or ()))
    propagator = unpacked.lower(cx, _reach(cx, f"{path}.kind", own.kind), code, at, constraint, Pack(pools))
    mark = p.scratch_mark.lower(cx)
    with cx.recording() as effects:
        calls.call(cx, attributes.get(cx, propagator, "propagate"), [store])
    if any(each in given or (isinstance(each, tuple) and each[0] is constraint) for each in effects.writes):
        cx.refuse(f"{own.rule.__name__} changes its own data; keep what changes in reversible ints")
    p.scratch_rewind.lower(cx, mark)


def _reach(cx: Context, expression: str, obj: Any) -> Value:
    return cx.inputs.reach(cx.inputs.path(expression), obj)


def _fields(cx: Context, path: str, fields: Fields, place: Value) -> dict[str, Value]:
    """The values of the member at this place."""
    cx.inputs.require(f"{path}.names() == {fields.names()}")
    values = {name: _reach(cx, f"{path}.shared[{name!r}]", obj) for name, obj in fields.shared.items()}
    for name, column in fields.columns.items():
        values[name] = sequences.get_item(cx, _reach(cx, f"{path}.columns[{name!r}]", column), place)
    for name, (function, held) in fields.closures.items():
        step = f"{path}.closures[{name!r}]"
        values[name] = _closure(cx, f"{step}[0]", function, _fields(cx, f"{step}[1]", held, place))
    return values


def _closure(cx: Context, path: str, function: Any, held: dict[str, Value]) -> Value:
    """A function with other defaults, inside a made-up frame that has the variables that it closes over."""
    if is_foreign(function):
        cx.refuse(f"{function.__name__}() does not compile; write it as a plain function")
    cx.inputs.require(f"{path}.__code__ is {cx.inputs.found(f'{path}.__code__', function.__code__)}")
    definition, free = function_of(function), function.__code__.co_freevars
    enclosing = copy.copy(definition)
    enclosing.locals, enclosing.globals = type(definition.locals)(free), set()
    frame = Frame(enclosing, cx.path(path), None, cx.node)
    frame.owner = _reach(cx, path, function)
    cx.env.update(((frame, name), value) for name, value in held.items() if name in free)
    return Closure(definition, frame, {name: value for name, value in held.items() if name not in free})


@untyped
def holds_at(cx: Context, constraint: Value, values: Value, codes: Value) -> Value:
    assert isinstance(values, Pack)
    mark, row = p.scratch_mark.lower(cx), containers.view(cx, codes)
    items = []
    for place, pool in enumerate(values.items):
        is_own = type_of(pool) == t.NONE
        items.append(row.get(cx, place) if is_own else sequences.get_item(cx, pool, row.get(cx, place)))
    given = items or [Rest(slicing.copied(cx, "tuple", [row]))]
    verdict = compare.truth(cx, calls.call(cx, attributes.get(cx, constraint, "holds"), given))
    p.scratch_rewind.lower(cx, mark)
    return verdict
