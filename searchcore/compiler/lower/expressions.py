"""Expressions: each kind of syntax node, turned into the value that it stands for."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import groupby
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.lower import (
    arguments,
    attributes,
    builtins,
    calls,
    compare,
    conditions,
    containers,
    convert,
    flow,
    formatting,
    iteration,
    operators,
    scopes,
    sequences,
    slicing,
    variables,
)
from searchcore.compiler.lower.context import GENERATOR_EDGE, Context, Edge
from searchcore.compiler.lower.values import (
    NONE,
    Closure,
    Const,
    Generator,
    Instance,
    Pack,
    Ref,
    Val,
    Value,
    family,
    kind,
    type_of,
)
from searchcore.core.errors import NotCompilable

_NOT_COMPILED = t.Opaque("actions are not compiled, so compiled code cannot read this one")


def evaluate(cx: Context, node: ast.expr | None) -> Value:
    if node is None:
        return NONE
    outer, cx.node = cx.node, node
    handler = _HANDLERS.get(type(node))
    value = handler(cx, node) if handler else cx.refuse(f"{type(node).__name__} expressions do not compile")
    cx.node = outer
    return value


def read_only(cx: Context, node: ast.expr) -> Value:
    """The value of something that is only iterated over or searched: a list display may be a tuple."""
    return _items(cx, node.elts) if isinstance(node, ast.List) else evaluate(cx, node)


def _harmless(cx: Context, node: ast.expr) -> bool:
    """Whether leaving an expression out can change nothing but its own value."""
    if any(handler is not GENERATOR_EDGE for handler in cx.frame.handlers):
        return False
    for n in ast.walk(node):
        if isinstance(n, ast.Name) and isinstance(variables.peek(cx, n.id), Closure | Generator | Instance):
            return False
        if isinstance(n, ast.NamedExpr | ast.Yield | ast.YieldFrom):
            return False
        if isinstance(n, ast.Call):
            if isinstance(n.func, ast.Attribute) and n.func.attr in builtins.MUTATORS:
                return False
            if not (isinstance(n.func, ast.Name) and n.func.id in ("str", "len", "tuple", "sorted")):
                held = (variables.peek(cx, m.id) for m in ast.walk(n) if isinstance(m, ast.Name))
                if any(_changeable(value) for value in held if value):
                    return False
    return True


def _changeable(value: Value) -> bool:
    return not isinstance(value, Ref) and bool(t.sites_in(type_of(value)))


def action(cx: Context, node: ast.expr) -> Value:
    """What may be only an action. If it does not compile, that is an error only when something reads it."""
    rollback = cx.checkpoint()
    try:
        return evaluate(cx, node)
    except NotCompilable as error:
        rollback()
        if not _harmless(cx, node):
            raise
        return Val(t.Opaque(error), ())


def pieces(cx: Context, nodes: Sequence[ast.expr]) -> list[Value]:
    """A tuple for each item of a display or a call: of what it holds if it is starred, else of itself."""
    return [
        convert.spread(cx, calls.library(cx, "sequences.tuple_", evaluate(cx, node.value)))
        if isinstance(node, ast.Starred)
        else Pack((evaluate(cx, node),))
        for node in nodes
    ]


def _items(cx: Context, nodes: Sequence[ast.expr]) -> Value:
    return slicing.concatenate(cx, [Pack(()), *pieces(cx, nodes)])


def _tuple(cx: Context, node: ast.Tuple) -> Value:
    if _may_be_step(cx, node) and not cx.frame.function.internal:
        return Pack((action(cx, node.elts[0]), *(evaluate(cx, n) for n in node.elts[1:])))
    return _items(cx, node.elts)


def _may_be_step(cx: Context, node: ast.Tuple) -> bool:
    """Whether it has the shape of `(action, state, weight)`; or, within `successors`, of `(move, state)`."""
    frames = (frame for frame in (cx.frame, cx.frame.outer) if frame is not None)
    is_move = len(node.elts) == 2 and any(frame.function.name == "successors" for frame in frames)
    return (is_move or len(node.elts) == 3) and not _has_star(node.elts)


def _has_star(nodes: Sequence[ast.expr]) -> bool:
    return any(isinstance(node, ast.Starred) for node in nodes)


def _list(cx: Context, node: ast.List) -> Value:
    return (
        calls.library(cx, "sequences.list_", _items(cx, node.elts))
        if node.elts
        else containers.new(cx, "list")
    )


def _dict(cx: Context, node: ast.Dict) -> Value:
    def pairs(entries: Iterable[tuple[ast.expr | None, ast.expr]]) -> Value:
        return Pack(tuple(Pack((evaluate(cx, key), evaluate(cx, value))) for key, value in entries))

    result = containers.new(cx, "dict")
    for is_spread, run in groupby(zip(node.keys, node.values, strict=True), lambda entry: entry[0] is None):
        for source in (evaluate(cx, value) for _, value in run) if is_spread else [pairs(run)]:
            calls.library(cx, "dicts.spread" if is_spread else "dicts.update", result, source)
    return result


def _comprehension(cx: Context, node: scopes.Comprehension) -> Value:
    source = read_only(cx, node.generators[0].iter)
    items = calls.call(cx, calls.closure(cx, node, {}), [source])
    collect = {ast.ListComp: "sequences.list_", ast.SetComp: "sets.set_", ast.DictComp: "dicts.dict_"}
    return items if isinstance(node, ast.GeneratorExp) else calls.library(cx, collect[type(node)], items)


def function(cx: Context, node: ast.Lambda | ast.FunctionDef) -> Value:
    spec = node.args
    positional = (spec.posonlyargs + spec.args)[::-1]
    pairs = [
        *zip(positional, spec.defaults[::-1], strict=False),
        *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
    ]
    return calls.closure(cx, node, {name.arg: evaluate(cx, default) for name, default in pairs if default})


def _binary(cx: Context, node: ast.BinOp) -> Value:
    if not isinstance(node.op, ast.Add):
        return operators.binary(cx, type(node.op), evaluate(cx, node.left), evaluate(cx, node.right))
    terms: list[ast.expr] = [node]
    while isinstance(first := terms[0], ast.BinOp) and isinstance(first.op, ast.Add):
        terms[:1] = first.left, first.right
    # A run of tuples or strings is joined in one piece.
    run = [evaluate(cx, terms[0])]
    for term in terms[1:]:
        value = evaluate(cx, term)
        if all(_is_joinable(each) for each in (run[0], value)) and family(value) == family(run[0]):
            run.append(value)
        else:
            run = [operators.binary(cx, ast.Add, _joined(cx, run), value)]
    return _joined(cx, run)


def _is_joinable(value: Value) -> bool:
    return attributes.class_of(value) is None and kind(value) in ("tuple", "str", "char", "bytes")


def _joined(cx: Context, run: list[Value]) -> Value:
    if len(run) == 1 or all(isinstance(each, Const) for each in run):
        return reduce(lambda a, b: operators.binary(cx, ast.Add, a, b), run)
    return slicing.concatenate(cx, run)


def _unary(cx: Context, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return conditions.as_bool(cx, node)
    return operators.unary(cx, type(node.op), evaluate(cx, node.operand))


def _boolean(cx: Context, node: ast.BoolOp) -> Value:
    """`and` and `or` give one of their operands, whatever its type."""
    done: list[Edge] = []

    def operands() -> Value:
        for each in node.values[:-1]:
            value = evaluate(cx, each)
            yes, no = flow.split(cx, compare.truth(cx, value))
            conditions.learn(cx, each, yes, no)
            if isinstance(node.op, ast.Or):
                done.extend(flow.follow(cx, yes, lambda: convert.not_none(value)))  # noqa: B023
            else:
                done.extend(flow.follow(cx, no, lambda: value))  # noqa: B023
            flow.merge(cx, no if isinstance(node.op, ast.Or) else yes)
        return evaluate(cx, node.values[-1])

    last = flow.follow(cx, [cx.leave()], operands)
    return flow.merge(cx, done + last)


def _conditional(cx: Context, node: ast.IfExp) -> Value:
    yes, no = conditions.split(cx, node.test)
    then = flow.follow(cx, yes, lambda: evaluate(cx, node.body))
    return flow.merge(cx, then + flow.follow(cx, no, lambda: evaluate(cx, node.orelse)))


def _subscript(cx: Context, node: ast.Subscript) -> Value:
    container, index = read_only(cx, node.value), node.slice
    if isinstance(index, ast.Slice):
        if isinstance(node.value, ast.List):
            container = calls.library(cx, "sequences.list_", container)
        return slicing.get_slice(
            cx, container, [evaluate(cx, n) for n in (index.lower, index.upper, index.step)]
        )
    if (
        isinstance(container, Const)
        and hasattr(container.obj, "__class_getitem__")
        and isinstance(container.obj, type)
    ):
        return container
    return sequences.get_item(cx, container, evaluate(cx, index))


def _attribute(cx: Context, node: ast.Attribute) -> Value:
    name, holder = cx.frame.function.mangled(node.attr), node.value
    if isinstance(holder, ast.Call) and ast.unparse(holder) == "super()":
        cls, receiver = (
            variables.load(cx, "__class__"),
            variables.load(cx, cx.frame.function.node.args.args[0].arg),
        )
        if not isinstance(cls, Const) or attributes.class_of(receiver) is None:
            cx.refuse("super() compiles in a method of an instance only")
        return attributes.from_parent(cx, cls.obj, receiver, name)
    return attributes.get(cx, evaluate(cx, holder), name)


def _call(cx: Context, node: ast.Call) -> Value:
    callee = evaluate(cx, node.func)
    return calls.call(cx, callee, *arguments.evaluate(cx, node))


def _walrus(cx: Context, node: ast.NamedExpr) -> Value:
    variables.store(cx, node.target.id, value := evaluate(cx, node.value))
    return value


def _yield(cx: Context, node: ast.Yield) -> Value:
    step, consume = node.value, cx.frame.consumer
    assert consume is not None
    is_step = isinstance(step, ast.Tuple) and len(step.elts) in (2, 3) and not _has_star(step.elts)
    if not cx.frame.keeps_actions and isinstance(step, ast.Tuple) and is_step and _harmless(cx, step.elts[0]):
        consume(Pack((Val(_NOT_COMPILED, ()), *(evaluate(cx, n) for n in step.elts[1:]))))
    else:
        consume(evaluate(cx, step))
    return NONE


def _yield_from(cx: Context, node: ast.YieldFrom) -> Value:
    source, consume = read_only(cx, node.value), cx.frame.consumer
    assert consume is not None
    if isinstance(source, Generator):
        source.keeps_actions = cx.frame.keeps_actions
    iteration.iterate(cx, source, consume, cx.frame.consumer_sets)
    return Val(t.Opaque("the value of `yield from` does not compile"), ())


_HANDLERS: dict[type, Callable[[Context, Any], Value]] = {
    ast.Constant: lambda cx, node: Const(node.value),
    ast.Name: lambda cx, node: variables.load(cx, node.id),
    ast.Tuple: _tuple,
    ast.List: _list,
    ast.Set: lambda cx, node: calls.library(cx, "sets.set_", _items(cx, node.elts)),
    ast.Dict: _dict,
    ast.GeneratorExp: _comprehension,
    ast.ListComp: _comprehension,
    ast.SetComp: _comprehension,
    ast.DictComp: _comprehension,
    ast.Lambda: function,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.BoolOp: _boolean,
    ast.Compare: lambda cx, node: conditions.comparison(cx, node),
    ast.IfExp: _conditional,
    ast.Subscript: _subscript,
    ast.Attribute: _attribute,
    ast.Call: _call,
    ast.JoinedStr: lambda cx, node: formatting.f_string(cx, node),
    ast.NamedExpr: _walrus,
    ast.Yield: _yield,
    ast.YieldFrom: _yield_from,
}
