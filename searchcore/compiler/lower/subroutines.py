"""Calls that are not inlined: those of recursive or large functions, and the library's cold paths.

A subroutine is a function of the module, written for one set of the values that only the compiler knows. Data
goes in as arguments, and so do the variables that its closures can reach; those that it changes come back.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from attrs import evolve

from searchcore.compiler import types as t
from searchcore.compiler.ir import Block, Body
from searchcore.compiler.lower import convert, flow, scopes, variables
from searchcore.compiler.lower.context import Context, Dead, Edge, Effects, Frame, Handler, Variable
from searchcore.compiler.lower.source import Function
from searchcore.compiler.lower.values import (
    Closure,
    Const,
    Generator,
    Instance,
    Method,
    Pack,
    Ref,
    Val,
    Value,
    assemble,
    boolean,
    same,
    type_of,
)
from searchcore.compiler.types import lattice

STACK_BYTES = 2 << 20 if sys.platform == "linux" else 400 << 10
"""How much of the thread's stack a recursion may take."""

_CONTEXT = "ptr noalias readonly %inputs, ptr %reason, ptr %free, ptr %limit, i64 %depth, ptr %floor"
_TOO_DEEP = "the recursion is too deep; write it with a loop and a list as its stack"
_MOST_NESTED = 3
_DEEPEST = 12

Run = Callable[[Sequence[Value]], Value]


class Subroutine:
    """The types start as narrow as the first call allows, and it is written again whenever one widens."""

    def __init__(self, function: Function, key: Any, name: str, inputs: list[t.Type], depth: int) -> None:
        self.function, self.key, self.name, self.inputs, self.depth = function, key, name, inputs, depth
        self.result: t.Type = t.NEVER
        self.changed: list[int] = []
        """Which of the inputs are variables that it sets."""
        self.raises: list[type] = []
        self.effects = Effects()
        self.open = True
        self.is_recursive = False
        """Whether a call of it was written while it was open, and so relies on its outputs as they were."""

    def outputs(self) -> list[t.Type]:
        return [self.result, *(self.inputs[i] for i in self.changed)]

    def returned(self) -> tuple[str, ...]:
        """A status (0, an exception's number, or -1 for a fault), the first free byte, and the outputs."""
        return "i64", "ptr", *(leaf for type_ in self.outputs() for leaf in t.leaves(type_))


class _Wider(Exception):
    """The subroutine in the arguments must be written again."""


def call(cx: Context, function: Function, values: Sequence[Value], run: Run) -> Value:
    """`run(values)`, which writes the body of this function, as a call."""
    reached = _reached(cx, values)
    data: list[Value] = []
    shapes = [shape(cx, value, data, function.internal) for value in values]
    homes: dict[int, Variable] = {}
    for variable in reached:
        if not is_static(cx.env[variable]):
            homes[len(data)] = variable
        shapes.append((variable, shape(cx, cx.env[variable], data)))
    key = (
        function,
        shapes,
        any(handler.classes != (StopIteration,) for handler in cx.frame.handlers),
        cx.sealing,
    )
    types = list(map(type_of, data))
    alike = [each for each in cx.subroutines if each.key == key]
    if sub := next((each for each in alike if each.open), None):
        sub.is_recursive = True
        _widen(cx, sub, dict(enumerate(types)), t.NEVER, [], [])
    else:
        sub = next((each for each in alike if _suits(each, types) and each.name in cx.ir.functions), None)
    if sub is None:
        if sum(each.open and each.function is function for each in cx.subroutines) >= _MOST_NESTED:
            cx.refuse(f"{function.name} passes itself a new function or object each time; pass data")
        sub = Subroutine(function, key, f"@f{len(cx.subroutines)}", types, _depth(cx))
        cx.subroutines.append(sub)
        _define(cx, sub, values, reached, homes, run, key[2])
    cx.reads({*reached, *(site for type_ in sub.inputs for site in t.sites_in(type_))})
    if not function.internal:  # the library's callers say what it changes
        cx.writes([each for each in sub.effects.writes if each in reached or not _is_variable(each)])
        for effects in cx.recorders:
            effects.made |= sub.effects.made
    return _call(cx, sub, data, homes)


def _is_variable(thing: Any) -> bool:
    return isinstance(thing, tuple) and isinstance(thing[0], Frame | Instance)


def _suits(sub: Subroutine, types: list[t.Type]) -> bool:
    """Whether it was written for these types. The library's returns no container, so it serves any site."""

    def anywhere(type_: t.Type) -> t.Type:
        return (
            evolve(type_, sites=frozenset())
            if isinstance(type_, t.Mutable) and sub.function.internal
            else type_
        )

    return list(map(anywhere, sub.inputs)) == list(map(anywhere, types))


def is_static(value: Value, flags: bool = False) -> bool:
    """Whether the value is, or holds, one that only the compiler knows. With `flags`, bools count."""
    if isinstance(value, Pack):
        return value.cls is list or any(is_static(item, flags) for item in value.items)
    if isinstance(value, Const):
        return (flags and type(value.obj) is bool) or t.find(type_of(value), t.Opaque) is not None
    return not isinstance(value, Val)


def shape(cx: Context, value: Value, data: list[Value], flags: bool = False) -> Any:
    """What the compiler knows of a value, to compare. The rest of it is added to `data`."""
    if not is_static(value, flags):
        return data.append(value)
    match value:
        case Ref():
            return cx.inputs.first_path(value)
        case Const(obj):
            return id(obj), cx.inputs.pin(obj)
        case Generator():
            cx.refuse("a generator cannot be passed into a recursive or cached function; make a list of it")
    marker = (value.function, value.frame) if isinstance(value, Closure) else getattr(value, "cls", None)
    return (
        value
        if isinstance(value, Instance)
        else (marker, *(shape(cx, x, data, flags) for x in _inside(value)))
    )


def _inside(value: Value) -> Sequence[Value]:
    match value:
        case Pack(items):
            return items
        case Method(receiver, function):
            return receiver, function
        case Closure():
            return list(value.defaults.values())
    return ()


def _rebuilt(value: Value, data: Iterator[Value], flags: bool = False) -> Value:
    """The value, with other data in place of what `shape` took from it."""
    if not is_static(value, flags):
        return next(data)
    inside = [_rebuilt(each, data, flags) for each in _inside(value)]
    match value:
        case Pack():
            return Pack(tuple(inside), value.cls)
        case Method():
            return Method(*inside)
        case Closure() if inside:
            return Closure(value.function, value.frame, dict(zip(value.defaults, inside, strict=True)))
    return value


def _reached(cx: Context, values: Iterable[Value]) -> list[Variable]:
    """The variables that these values' closures and instances lead to."""
    found: dict[Variable, None] = {}
    waiting = list(values)
    while waiting:
        value = waiting.pop()
        waiting += _inside(value)
        near: list[Any] = []
        if isinstance(value, Instance):
            near = sorted((variable for variable in cx.env if variable[0] is value), key=lambda v: v[1])
        elif isinstance(value, Closure):
            names = [
                name for name in scopes.mentioned(value.function.node) if name not in value.function.locals
            ]
            near = [(variables.home(value.frame, name), name) for name in names]
        for variable in near:
            if variable in cx.env and variable not in found:
                found[variable] = None
                waiting.append(cx.env[variable])
    return list(found)


def _depth(cx: Context) -> int:
    """How many of the user's frames are open."""
    depth, frame = 0, cx.frame
    while frame.caller is not None:
        depth, frame = depth + (not frame.function.internal), frame.caller
    return depth


def _widen(
    cx: Context,
    sub: Subroutine,
    inputs: dict[int, t.Type],
    result: t.Type,
    changed: list[int],
    raises: list[type],
) -> None:
    old = sub.inputs, sub.result, sub.changed, sub.raises
    sub.inputs = [lattice.join(type_, inputs.get(i, t.NEVER)) for i, type_ in enumerate(sub.inputs)]
    sub.result = lattice.join(sub.result, result)
    sub.changed = sorted({*sub.changed, *changed})
    sub.raises = list(dict.fromkeys([*sub.raises, *raises]))
    if max(map(t.nesting, [sub.result, *sub.inputs])) > _DEEPEST:
        cx.refuse(f"the values of {sub.function.name} are nested deeper at each call; use flat tuples")
    if old[0] != sub.inputs or (sub.is_recursive and old[1:] != (sub.result, sub.changed, sub.raises)):
        raise _Wider(sub)


def _define(
    cx: Context,
    sub: Subroutine,
    values: Sequence[Value],
    reached: list[Variable],
    homes: dict[int, Variable],
    run: Run,
    catching: bool,
) -> None:
    frame, node, env, handlers, arena = cx.frame, cx.node, cx.env, cx.frame.handlers, cx.arena
    recorders, rollback = cx.recorders, cx.checkpoint()
    try:
        while sub.name not in cx.ir.functions:
            try:
                cx.recorders, cx.arena = [sub.effects], ("%top", "%limit")
                frame.handlers = (Handler((BaseException,)),) if catching else ()
                with cx.ir.inside(Body()):
                    _write(cx, sub, values, {variable: env[variable] for variable in reached}, homes, run)
            except _Wider as wider:
                if wider.args[0] is not sub:
                    raise
                rollback()
    finally:
        cx.frame, cx.node, cx.env, frame.handlers, cx.arena = frame, node, env, handlers, arena
        cx.recorders, sub.open = recorders, False


def _write(
    cx: Context,
    sub: Subroutine,
    values: Sequence[Value],
    reached: dict[Variable, Value],
    homes: dict[int, Variable],
    run: Run,
) -> None:
    names = [[cx.ir.name() for _ in t.leaves(type_)] for type_ in sub.inputs]
    data = iter([assemble(type_, parts) for type_, parts in zip(sub.inputs, names, strict=True)])
    values = [_rebuilt(value, data, sub.function.internal) for value in values]
    before = {variable: _rebuilt(value, data) for variable, value in reached.items()}
    cx.env, handlers = dict(before), cx.frame.handlers
    cx.ir.body.entry.lines += ["%top = alloca ptr", "store ptr %free, ptr %top"]
    cx.inputs.name_memory()
    ends: list[tuple[type | None, Edge]] = [
        (None, edge) for edge in flow.follow(cx, [cx.leave()], lambda: run(values))
    ]
    for raised, edges in list(handlers[0].edges.items()) if handlers else ():
        ends += [(raised, edge) for edge in flow.follow(cx, edges, lambda: Val(t.NEVER, ()))]

    after: dict[int, t.Type] = {}
    for _, edge in ends:
        for variable in (v for v, value in before.items() if not same(edge.env[v], value)):
            i = next((i for i, home in homes.items() if home == variable), None)
            if i is None:
                cx.refuse(f"{sub.function.name} gives {variable[1]} another function or object; keep to data")
            after[i] = lattice.join(after.get(i, t.NEVER), type_of(edge.env[variable]))
    result = lattice.join_all(type_of(edge.value) for _, edge in ends)
    _widen(cx, sub, after, result, list(after), [cls for cls, _ in ends if cls])

    struct = f"{{{', '.join(sub.returned())}}}"
    for cls, edge in ends:
        cx.enter(edge)
        with suppress(Dead):
            outputs = zip(
                [edge.value, *(edge.env[homes[i]] for i in sub.changed)], sub.outputs(), strict=True
            )
            parts = [part for value, type_ in outputs for part in convert.parts(cx, value, type_)]
            status, whole = str(sub.raises.index(cls) + 1 if cls else 0), "poison"
            for i, part in enumerate([status, cx.ir.op("load ptr, ptr %top"), *parts]):
                whole = cx.ir.op(f"insertvalue {struct} {whole}, {sub.returned()[i]} {part}, {i}")
            cx.ir.do(f"ret {struct} {whole}")
    cx.ir.body.blocks.append(fault := Block("fault"))
    fault.lines += [f"%failed = insertvalue {struct} poison, i64 -1, 0", f"ret {struct} %failed"]
    leaves = (leaf for type_ in sub.inputs for leaf in t.leaves(type_))
    parameters = [_CONTEXT, *(f"{leaf} {name}" for leaf, name in zip(leaves, chain(*names), strict=True))]
    cx.ir.functions[sub.name] = cx.ir.body.text(
        f"internal {struct} {sub.name}({', '.join(parameters)}) noinline nounwind"
    )


def _call(cx: Context, sub: Subroutine, data: list[Value], homes: dict[int, Variable]) -> Value:
    build, depth, (top, limit) = cx.ir, "%depth", cx.arena
    operands = [
        f"{leaf} {part}"
        for value, type_ in zip(data, sub.inputs, strict=True)
        for leaf, part in zip(t.leaves(type_), convert.parts(cx, value, type_), strict=True)
    ]
    if sub.open:
        depth = build.int_op("sub", depth, max(1, _depth(cx) - sub.depth))
        cx.guard(build.int_op("icmp sgt", depth, 0), _TOO_DEEP)
        cx.guard(build.op(f"icmp ugt ptr {build.call('ptr', 'llvm.stacksave.p0')}, %floor"), _TOO_DEEP)
        flow.poll(cx)
    build.work += flow.LONG
    free = build.op(f"load ptr, ptr {top}")
    context = f"ptr %inputs, ptr %reason, ptr {free}, ptr {limit}, i64 {depth}, ptr %floor"
    struct = f"{{{', '.join(sub.returned())}}}"
    whole = build.op(f"call {struct} {sub.name}({', '.join([context, *operands])})")
    status, free, *parts = (
        build.op(f"extractvalue {struct} {whole}, {i}") for i in range(len(sub.returned()))
    )
    build.fork(build.int_op("icmp sge", status, 0), onward := build.new_block(), Block("fault"), likely=True)
    build.block = onward
    build.do(f"store ptr {free}, ptr {top}")
    rest = iter(parts)
    result, *changed = (assemble(type_, rest) for type_ in sub.outputs())
    cx.env.update((homes[i], value) for i, value in zip(sub.changed, changed, strict=True))
    for number, cls in enumerate(sub.raises, 1):
        raised = boolean(build.int_op("icmp eq", status, number))
        flow.choose(cx, raised, lambda: cx.throw(cls, "this raises an exception"))  # noqa: B023
    if sub.result == t.NEVER:
        cx.fail("this call does not return")
    return result
