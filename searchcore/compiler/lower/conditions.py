"""Tests: comparisons, and conditions as jumps, which learn on the way what is not None."""

from __future__ import annotations

import ast
from contextlib import suppress

from searchcore.compiler import types as t
from searchcore.compiler.lower import compare, expressions, flow, hashes, variables
from searchcore.compiler.lower.context import Context, Dead, Edge
from searchcore.compiler.lower.values import FALSE, TRUE, Val, Value, assemble

Ways = tuple[list[Edge], list[Edge]]
_ORDERS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


def split(cx: Context, test: ast.expr) -> Ways:
    """The ways on when the test holds, and when it does not."""
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        no, yes = split(cx, test.operand)
        return yes, no
    if isinstance(test, ast.BoolOp):
        return _split_chain(cx, test)
    outer, cx.node = cx.node, test
    yes, no = flow.split(cx, compare.truth(cx, expressions.evaluate(cx, test)))
    cx.node = outer
    learn(cx, test, yes, no)
    return yes, no


def learn(cx: Context, test: ast.expr, yes: list[Edge], no: list[Edge]) -> None:
    """Note which variable is not None on which way out of a test."""
    match test:
        case ast.Compare(subject, [ast.Is() | ast.Eq()], [ast.Constant(None)]):
            _narrow(cx, subject, no)
        case ast.Compare(subject, [ast.IsNot() | ast.NotEq()], [ast.Constant(None)]):
            _narrow(cx, subject, yes)
        case _:
            _narrow(cx, test, yes)


def _split_chain(cx: Context, test: ast.BoolOp) -> Ways:
    is_or, place = isinstance(test.op, ast.Or), (cx.frame, cx.node)
    decided: list[Edge] = []
    onward = [cx.leave()]
    for operand in test.values:
        waiting, onward = onward, []
        with suppress(Dead):
            flow.merge(cx, waiting)
            yes, no = split(cx, operand)
            decided += yes if is_or else no
            onward = no if is_or else yes
        cx.frame, cx.node = place
    return (decided, onward) if is_or else (onward, decided)


def _narrow(cx: Context, subject: ast.expr, edges: list[Edge]) -> None:
    subject = subject.target if isinstance(subject, ast.NamedExpr) else subject
    variable = variables.find(cx, subject.id) if isinstance(subject, ast.Name) else None
    for edge in edges if variable else ():
        assert variable is not None
        value = edge.env.get(variable)
        while isinstance(value, Val) and isinstance(value.type, t.Optional):
            value = edge.env[variable] = assemble(value.type.inner, value.parts[1:])


def as_bool(cx: Context, test: ast.expr) -> Value:
    yes, no = split(cx, test)
    return flow.merge(cx, flow.follow(cx, yes, lambda: TRUE) + flow.follow(cx, no, lambda: FALSE))


def comparison(cx: Context, node: ast.Compare) -> Value:
    def link(left: Value, i: int) -> Value:
        op, operand = node.ops[i], node.comparators[i]
        searched = isinstance(op, ast.In | ast.NotIn)
        if searched and isinstance(operand, ast.Set):
            items = expressions.read_only(cx, ast.copy_location(ast.List(operand.elts, ast.Load()), operand))
            left, right = hashes.check(cx, left, sought=True), hashes.check(cx, items)
        else:
            right = (expressions.read_only if searched else expressions.evaluate)(cx, operand)
        holds = _relation(cx, op, left, right)
        return (
            holds
            if i + 1 == len(node.ops)
            else flow.choose(cx, compare.truth(cx, holds), lambda: link(right, i + 1), lambda: holds)
        )

    return link(expressions.evaluate(cx, node.left), 0)


def _relation(cx: Context, op: ast.cmpop, a: Value, b: Value) -> Value:
    if type(op) in _ORDERS:
        return compare.less(cx, _ORDERS[type(op)], a, b)
    if isinstance(op, ast.Eq | ast.NotEq):
        return compare.equal(cx, a, b, isinstance(op, ast.NotEq))
    holds = compare.identical(cx, a, b) if isinstance(op, ast.Is | ast.IsNot) else compare.contains(cx, b, a)
    return compare.negate(cx, holds) if isinstance(op, ast.IsNot | ast.NotIn) else holds
