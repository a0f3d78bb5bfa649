"""The compiled halves of `twins`, and how a kernel makes a propagator from its place in `code`."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler import types as t
from searchcore.compiler.library.intrinsics import known, untyped
from searchcore.compiler.lower import attributes, calls, compare, containers, convert, integers, sequences
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import Instance, Pack, Ref, Rest, Val, Value, integer, type_of
from searchcore.csp.native import fields_of

bit_count = untyped(lambda cx, word: integers.count_bits(cx, "ctpop", word))
lowest_bit = untyped(lambda cx, word: integers.count_bits(cx, "cttz", word))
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
    inputs, own = cx.inputs, group.obj
    place = containers.view(cx, code).get(cx, cx.ir.int_op("sub", convert.index(cx, at), 1))

    def reach(step: str, obj: Any) -> Value:
        return inputs.reach(inputs.path(f"{group.path}.{step}"), obj)

    kind, constraint = (
        reach("kind", own.kind),
        Instance(known(reach("rule", own.rule)), cx.path("constraint")),
    )
    inputs.watch(own.rule)
    inputs.require(f"[*{group.path}.shared, 0, *{group.path}.columns] == {[*own.shared, 0, *own.columns]}")
    for name, obj in own.shared.items():
        cx.env[constraint, name] = reach(f"shared[{name!r}]", obj)
    for name, column in own.columns.items():
        cx.env[constraint, name] = sequences.get_item(cx, reach(f"columns[{name!r}]", column), place)
    inputs.require(f"len({group.path}.values or ()) == {len(own.values or ())}")
    pools = tuple(reach(f"values[{i}]", pool) for i, pool in enumerate(own.values or ()))
    propagator = unpacked.lower(cx, kind, code, at, constraint, Pack(pools))
    mark = p.scratch_mark.lower(cx)
    with cx.recording() as effects:
        calls.call(cx, attributes.get(cx, propagator, "propagate"), [store])
    if any(isinstance(each, tuple) and each[0] is constraint for each in effects.writes):
        cx.refuse(f"{own.rule.__name__} changes its own attributes; keep what changes in reversible ints")
    p.scratch_rewind.lower(cx, mark)


@untyped
def holds_at(cx: Context, constraint: Value, values: Value, codes: Value) -> Value:
    assert isinstance(values, Pack)
    mark, row = p.scratch_mark.lower(cx), containers.view(cx, codes)
    items = []
    for place, pool in enumerate(values.items):
        is_own = type_of(pool) == t.NONE
        items.append(row.get(cx, place) if is_own else sequences.get_item(cx, pool, row.get(cx, place)))
    given = items or [Rest(sequences.copied(cx, "tuple", [row]))]
    verdict = compare.truth(cx, calls.call(cx, attributes.get(cx, constraint, "holds"), given))
    p.scratch_rewind.lower(cx, mark)
    return verdict
