"""Expressions: each kind of syntax node, turned into the value that it stands for."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.lower import (
    attributes,
    builtins,
    calls,
    compare,
    conditions,
    containers,
    convert,
    flow,
    operators,
    scopes,
    sequences,
    variables,
)
from searchcore.compiler.lower.context import Context, Edge
from searchcore.compiler.lower.values import (
    NONE,
    Closure,
    Const,
    Generator,
    Instance,
    Pack,
    Val,
    Value,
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
    for n in ast.walk(node):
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
    return isinstance(value, Closure | Generator | Instance) or t.find(type_of(value), t.Mutable) is not None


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


def _items(cx: Context, nodes: Sequence[ast.expr]) -> Value:
    """The tuple of a display's items, starred ones spread out."""
    pieces: list[Value] = [Pack(())]
    for node in nodes:
        if isinstance(node, ast.Starred):
            pieces.append(convert.spread(cx, calls.library(cx, "sequences.tuple_", evaluate(cx, node.value))))
        else:
            pieces.append(Pack((evaluate(cx, node),)))
    if all(isinstance(piece, Pack) for piece in pieces):
        return Pack(tuple(item for piece in pieces if isinstance(piece, Pack) for item in piece.items))
    return sequences.concatenate(cx, pieces)


def _tuple(cx: Context, node: ast.Tuple) -> Value:
    if len(node.elts) == 3 and not cx.frame.function.internal and not _has_star(node.elts):
        return Pack((action(cx, node.elts[0]), *(evaluate(cx, n) for n in node.elts[1:])))
    return _items(cx, node.elts)


def _has_star(nodes: Sequence[ast.expr]) -> bool:
    return any(isinstance(node, ast.Starred) for node in nodes)


def _list(cx: Context, node: ast.List) -> Value:
    return (
        calls.library(cx, "sequences.list_", _items(cx, node.elts))
        if node.elts
        else containers.new(cx, "list")
    )


def _dict(cx: Context, node: ast.Dict) -> Value:
    if None in node.keys:
        cx.refuse("** in a dict display does not compile; copy the dict and set its items")
    pairs = [Pack((evaluate(cx, k), evaluate(cx, v))) for k, v in zip(node.keys, node.values, strict=True)]
    return calls.library(cx, "dicts.dict_", Pack(tuple(pairs)))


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
    total = convert.present(cx, evaluate(cx, terms[0]))
    kind = compare.family(total)
    values: Any = (convert.present(cx, evaluate(cx, term)) for term in terms[1:])
    if kind in ("tuple", "str", "bytes") and attributes.class_of(total) is None:
        values = list(values)
        if all(compare.family(v) == kind for v in values) and not all(
            isinstance(v, Const) for v in (total, *values)
        ):
            return sequences.concatenate(cx, [total, *values])
    return reduce(lambda a, b: operators.binary(cx, ast.Add, a, b), values, total)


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
                done.extend(flow.follow(cx, yes, lambda: convert.present(cx, value)))  # noqa: B023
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
        return sequences.get_slice(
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
        assert isinstance(cls, Const)
        return attributes.from_parent(cx, cls.obj, receiver, name)
    return attributes.get(cx, evaluate(cx, holder), name)


def _call(cx: Context, node: ast.Call) -> Value:
    callee = evaluate(cx, node.func)
    args: list[Value] = []
    for n in node.args:
        if not isinstance(n, ast.Starred):
            args.append(evaluate(cx, n))
            continue
        spread = convert.present(cx, evaluate(cx, n.value))
        if isinstance(spread, Generator):
            spread = calls.library(cx, "sequences.tuple_", spread)
        items: Sequence[Value] | None = sequences.known_items(cx, spread)
        if items is None:
            if isinstance(callee, Const) and callee.obj is zip and len(node.args) == 1:
                return calls.library(cx, "iteration.transposed", spread)
            count = calls.missing_positions(
                callee, len(args) + len(node.keywords) + len(node.args[node.args.index(n) + 1 :])
            )
            if count is None:
                cx.refuse("the number of *arguments is not known here; unpack them into names first")
            items = sequences.unpack(cx, spread, count)
        args += items
    if any(keyword.arg is None for keyword in node.keywords):
        cx.refuse("** in a call does not compile; name the arguments")
    return calls.call(cx, callee, args, {str(k.arg): evaluate(cx, k.value) for k in node.keywords})


def _formatted(cx: Context, node: ast.JoinedStr) -> Value:
    pieces: list[Value] = [Const("")]
    for part in node.values:
        if not isinstance(part, ast.FormattedValue):
            pieces.append(evaluate(cx, part))
            continue
        value, spec = (
            evaluate(cx, part.value),
            evaluate(cx, part.format_spec) if part.format_spec else Const(""),
        )
        text = spec.obj if isinstance(spec, Const) else "?"
        digits = text.removesuffix("d")
        if part.conversion != -1 or (text and digits and not (digits.isdigit() and digits[0] == "0")):
            cx.refuse("this format does not compile; use {x} or {n:04d}")
        piece = calls.library(cx, "strings.str_", value)
        pieces.append(calls.library(cx, "strings.padded", value, Const(int(digits or 0))) if text else piece)
    folded = operators.fold(cx, lambda *texts: "".join(texts), *pieces)
    return folded or sequences.concatenate(cx, pieces)


def _walrus(cx: Context, node: ast.NamedExpr) -> Value:
    variables.store(cx, node.target.id, value := evaluate(cx, node.value))
    return value


def _yield(cx: Context, node: ast.Yield) -> Value:
    step, consume = node.value, cx.frame.consumer
    assert consume is not None
    is_step = isinstance(step, ast.Tuple) and len(step.elts) == 3 and not _has_star(step.elts)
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
    sequences.iterate(cx, source, consume)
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
    ast.JoinedStr: _formatted,
    ast.NamedExpr: _walrus,
    ast.Yield: _yield,
    ast.YieldFrom: _yield_from,
}
