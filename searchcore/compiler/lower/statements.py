"""Statements. One that does not fall through to the next raises `Dead`."""

from __future__ import annotations

import ast
import importlib
from collections.abc import Callable, Sequence
from typing import Any

from searchcore.compiler.lower import (
    attributes,
    calls,
    conditions,
    convert,
    exceptions,
    expressions,
    flow,
    guessing,
    iteration,
    matching,
    objects,
    operators,
    scopes,
    sequences,
    unions,
    variables,
)
from searchcore.compiler.lower.context import Context, Dead, Edge, Variable
from searchcore.compiler.lower.values import NONE, Const, Value

_ADVICE = {
    ast.TryStar: "except* does not compile; use except",
    ast.With: "with does not compile; do that work before the search",
    ast.ClassDef: "a class inside a method does not compile; move it to the module",
}


def block(cx: Context, body: Sequence[ast.stmt]) -> None:
    outer = cx.node
    for node in body:
        cx.node = node
        handler = _HANDLERS.get(type(node))
        if handler is None:
            cx.refuse(_ADVICE.get(type(node), f"{type(node).__name__} statements do not compile"))
        handler(cx, node)
    cx.node = outer


def assign(cx: Context, target: ast.expr, value: Value) -> None:
    outer, cx.node = cx.node, target
    match target:
        case ast.Name(name):
            variables.store(cx, name, value)
        case ast.Tuple(targets) | ast.List(targets):
            _assign_each(cx, targets, value)
        case ast.Attribute(holder, name):
            _set_field(cx, expressions.evaluate(cx, holder), cx.frame.function.mangled(name), value)
        case ast.Subscript(container, ast.Slice() as span):
            _splice(cx, container, span, value)
        case ast.Subscript(container, index):
            sequences.set_item(
                cx, expressions.evaluate(cx, container), expressions.evaluate(cx, index), value
            )
    cx.node = outer


def _set_field(cx: Context, holder: Value, name: str, value: Value) -> None:
    unions.cases(cx, holder, lambda one: objects.set_field(cx, convert.present(cx, one), name, value))


def _splice(cx: Context, container: ast.expr, span: ast.Slice, value: Value) -> None:
    if span.step is not None:
        cx.refuse("assigning to a slice with a step does not compile; assign the items in a loop")
    operands = [expressions.evaluate(cx, n) for n in (container, span.lower, span.upper)]
    calls.library(cx, "lists.splice", *operands, value)


def _assign_each(cx: Context, targets: Sequence[ast.expr], value: Value) -> None:
    star = next((i for i, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
    items = sequences.unpack_around(cx, value, len(targets), star)
    for target, item in zip(targets, items, strict=True):
        assign(cx, target.value if isinstance(target, ast.Starred) else target, item)


def _assign(cx: Context, node: ast.Assign | ast.AnnAssign) -> None:
    if node.value is None:
        return
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    if all(
        isinstance(target, ast.Name) and target.id in cx.frame.function.action_names for target in targets
    ):
        value = expressions.action(cx, node.value)
    else:
        value = expressions.evaluate(cx, node.value)
    for target in targets:
        assign(cx, target, value)


def _augment(cx: Context, node: ast.AugAssign) -> None:
    def updated(old: Value) -> Value:
        return operators.in_place(cx, type(node.op), old, expressions.evaluate(cx, node.value))

    match node.target:
        case ast.Name(name):
            variables.store(cx, name, updated(variables.load(cx, name)))
        case ast.Attribute(holder_node, name):
            holder, name = expressions.evaluate(cx, holder_node), cx.frame.function.mangled(name)
            _set_field(cx, holder, name, updated(attributes.get(cx, holder, name)))
        case ast.Subscript(container_node, index_node):
            container, index = expressions.evaluate(cx, container_node), expressions.evaluate(cx, index_node)
            sequences.set_item(cx, container, index, updated(sequences.get_item(cx, container, index)))


def _delete(cx: Context, node: ast.Delete) -> None:
    for target in node.targets:
        match target:
            case ast.Subscript(container, ast.Slice() as span):
                _splice(cx, container, span, Const(()))
            case ast.Subscript(container, index):
                calls.library(
                    cx, "functions.delete", *(expressions.evaluate(cx, n) for n in (container, index))
                )
            case _:
                cx.refuse("del compiles for items only; leave the variable be")


def _if(cx: Context, node: ast.If) -> None:
    yes, no = conditions.split(cx, node.test)
    then = flow.follow(cx, yes, lambda: block(cx, node.body))
    flow.merge(cx, then + flow.follow(cx, no, lambda: block(cx, node.orelse)))


def _changing(cx: Context, node: ast.stmt) -> list[Variable]:
    names = [variable for name in scopes.assigned(node) if (variable := variables.find(cx, name))]
    around = cx.frame.consumer_sets if scopes.yields(node) else ()
    return [*names, *guessing.fields_set(cx, node), *around]


def _loop_body(cx: Context, body: Sequence[ast.stmt], breaks: list[Edge]) -> None:
    continues: list[Edge] = []
    loops = cx.frame.loops
    loops.append((breaks, continues))
    try:
        end = flow.follow(cx, [cx.leave()], lambda: block(cx, body))
    finally:
        loops.pop()
    flow.merge(cx, continues + end)


def _while(cx: Context, node: ast.While) -> None:
    breaks: list[Edge] = []
    finished: list[Edge] = []

    def step() -> None:
        yes, no = conditions.split(cx, node.test)
        finished.extend(no)
        flow.merge(cx, yes)
        _loop_body(cx, node.body, breaks)

    flow.loop(cx, step, _changing(cx, node))
    flow.merge(cx, flow.follow(cx, finished, lambda: block(cx, node.orelse)) + breaks)


def _for(cx: Context, node: ast.For) -> None:
    breaks: list[Edge] = []
    source = expressions.read_only(cx, node.iter)

    def consume(item: Value) -> None:
        assign(cx, node.target, item)
        _loop_body(cx, node.body, breaks)

    def run() -> None:
        iteration.iterate(cx, source, consume, _changing(cx, node))
        block(cx, node.orelse)

    end = flow.follow(cx, [cx.leave()], run)
    flow.merge(cx, end + breaks)


def _jump(edges: list[Edge], cx: Context, value: Value = NONE) -> None:
    edges.append(cx.leave(value))
    raise Dead


def _return(cx: Context, node: ast.Return) -> None:
    value = expressions.evaluate(cx, node.value)
    _jump(cx.frame.returns, cx, NONE if cx.frame.function.is_generator else value)


def _assert(cx: Context, node: ast.Assert) -> None:
    if cx.checked and __debug__:
        yes, no = conditions.split(cx, node.test)
        flow.follow(cx, no, lambda: _assertion_fails(cx, node))
        flow.merge(cx, yes)


def _assertion_fails(cx: Context, node: ast.Assert) -> None:
    if cx.handler_for(AssertionError):
        expressions.evaluate(cx, node.msg)
    cx.fail("this assertion fails", AssertionError)


def _define(cx: Context, node: ast.FunctionDef) -> None:
    decorators = [expressions.evaluate(cx, each) for each in node.decorator_list]
    function = expressions.function(cx, node)
    for decorator in reversed(decorators):
        function = calls.call(cx, decorator, [function])
    variables.store(cx, node.name, function)


def _import(cx: Context, node: ast.Import | ast.ImportFrom) -> None:
    for alias in node.names:
        name = (node.module or "") if isinstance(node, ast.ImportFrom) else alias.name
        if getattr(node, "level", 0) or name not in (
            "math",
            "itertools",
            "functools",
            "operator",
            "collections",
            "bisect",
            "attrs",
            "heapq",
            "copy",
        ):
            cx.refuse("this import does not compile; move it to the top of the module")
        module = Const(importlib.import_module(name))
        value = attributes.get(cx, module, alias.name) if isinstance(node, ast.ImportFrom) else module
        variables.store(cx, alias.asname or alias.name, value)


_HANDLERS: dict[type, Callable[[Context, Any], object]] = {
    ast.Expr: lambda cx, node: expressions.evaluate(cx, node.value),
    ast.Assign: _assign,
    ast.AnnAssign: _assign,
    ast.AugAssign: _augment,
    ast.Delete: _delete,
    ast.If: _if,
    ast.While: _while,
    ast.For: _for,
    ast.Match: lambda cx, node: matching.match(cx, node),
    ast.Break: lambda cx, node: _jump(cx.frame.loops[-1][0], cx),
    ast.Continue: lambda cx, node: _jump(cx.frame.loops[-1][1], cx),
    ast.Return: _return,
    ast.Raise: lambda cx, node: exceptions.raise_(cx, node),
    ast.Try: lambda cx, node: exceptions.try_(cx, node),
    ast.Assert: _assert,
    ast.FunctionDef: _define,
    ast.Import: _import,
    ast.ImportFrom: _import,
    ast.Pass: lambda cx, node: None,
    ast.Nonlocal: lambda cx, node: None,
    ast.Global: lambda cx, node: None,
}
