"""The match statement: literal, capture, wildcard, or-, and fixed-length sequence patterns."""

from __future__ import annotations

import ast

from searchcore.compiler.lower import (
    compare,
    conditions,
    convert,
    expressions,
    flow,
    sequences,
    statements,
    variables,
)
from searchcore.compiler.lower.context import Context, Edge
from searchcore.compiler.lower.values import FALSE, Const, Value


def match(cx: Context, node: ast.Match) -> None:
    subject = expressions.evaluate(cx, node.subject)
    done: list[Edge] = []
    untried = [cx.leave()]
    for case in node.cases:
        missed: list[Edge] = []

        def attempt(case: ast.match_case = case, missed: list[Edge] = missed) -> None:
            _test(cx, case.pattern, subject, missed)
            if case.guard:
                _require(cx, conditions.split(cx, case.guard), missed)
            statements.block(cx, case.body)

        done += flow.follow(cx, untried, attempt)
        untried = missed
    flow.merge(cx, done + untried)


def _require(cx: Context, ways: conditions.Ways, missed: list[Edge]) -> None:
    missed += ways[1]
    flow.merge(cx, ways[0])


def _test(cx: Context, pattern: ast.pattern, value: Value, missed: list[Edge]) -> None:
    """Go on if the value matches; add the ways on which it does not to `missed`."""

    def require(holds: Value) -> None:
        _require(cx, flow.split(cx, holds), missed)

    match pattern:
        case ast.MatchValue(expected):
            require(compare.equal(cx, value, expressions.evaluate(cx, expected)))
        case ast.MatchSingleton(expected):
            require(compare.identical(cx, value, Const(expected)))
        case ast.MatchAs(inner, name):
            if inner:
                _test(cx, inner, value, missed)
            if name:
                variables.store(cx, name, value)
        case ast.MatchOr(options):
            matched: list[Edge] = []
            untried = [cx.leave()]
            for option in options:
                failed: list[Edge] = []
                matched += flow.follow(cx, untried, lambda: _test(cx, option, value, failed))  # noqa: B023
                untried = failed
            _require(cx, (matched, untried), missed)
        case ast.MatchSequence(patterns) if not any(isinstance(p, ast.MatchStar) for p in patterns):
            require(compare.negate(cx, compare.is_none(cx, value)))
            value = convert.present(cx, value)
            fits = compare.family(value) in ("tuple", "list", "sequence")
            require(compare.equal(cx, sequences.length(cx, value), Const(len(patterns))) if fits else FALSE)
            for inner, item in zip(patterns, sequences.unpack(cx, value, len(patterns)), strict=True):
                _test(cx, inner, item, missed)
        case _:
            cx.node = pattern
            cx.refuse("this pattern does not compile; use if")
