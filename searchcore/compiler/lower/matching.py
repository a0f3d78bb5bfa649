"""The match statement, with every kind of pattern but mappings."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any

from searchcore.compiler.lower import (
    attributes,
    calls,
    compare,
    conditions,
    convert,
    expressions,
    flow,
    instances,
    sequences,
    statements,
    unions,
    variables,
)
from searchcore.compiler.lower.context import Context, Edge
from searchcore.compiler.lower.values import FALSE, Const, Value, family
from searchcore.compiler.types import classes

_SELF_MATCHING = (bool, bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple)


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


def _expect(cx: Context, holds: Value, missed: list[Edge]) -> None:
    _require(cx, flow.split(cx, compare.truth(cx, holds)), missed)


def _test(cx: Context, pattern: ast.pattern, value: Value, missed: list[Edge]) -> None:
    """Go on if the value matches; add the ways on which it does not to `missed`."""
    outer, cx.node = cx.node, pattern
    match pattern:
        case ast.MatchValue(expected):
            _expect(cx, compare.equal(cx, value, expressions.evaluate(cx, expected)), missed)
        case ast.MatchSingleton(expected):
            _expect(cx, compare.identical(cx, value, Const(expected)), missed)
        case ast.MatchAs(inner, name):
            if inner:
                _test(cx, inner, value, missed)
            if name:
                variables.store(cx, name, value)
        case ast.MatchStar(name):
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
        case ast.MatchSequence(patterns):
            unions.cases(cx, value, lambda one: _test_sequence(cx, patterns, one, missed))
        case ast.MatchClass():
            unions.cases(cx, value, lambda one: _test_class(cx, pattern, one, missed))
        case _:
            cx.refuse("this pattern does not compile; use if")
    cx.node = outer


def _test_sequence(cx: Context, patterns: list[ast.pattern], value: Value, missed: list[Edge]) -> None:
    answers = {
        issubclass(cls, Sequence) and not issubclass(cls, str | bytes | bytearray)
        for cls in instances.classes_of(value)
    }
    value = convert.unwrapped(cx, value)
    if answers == {False}:
        _expect(cx, FALSE, missed)
    if answers != {True} or family(value) not in ("tuple", "list", "deque", "range"):
        cx.refuse(f"a sequence pattern does not compile for a {family(value)}; make a tuple of it")
    size = sequences.length(cx, value)
    star = next((i for i, each in enumerate(patterns) if isinstance(each, ast.MatchStar)), None)
    if star is None:
        _expect(cx, compare.equal(cx, size, Const(len(patterns))), missed)
    else:
        _expect(cx, compare.less(cx, ">=", size, Const(len(patterns) - 1)), missed)
    for inner, item in zip(patterns, sequences.unpack_around(cx, value, len(patterns), star), strict=True):
        _test(cx, inner, item, missed)


def _test_class(cx: Context, pattern: ast.MatchClass, value: Value, missed: list[Edge]) -> None:
    named = expressions.evaluate(cx, pattern.cls)
    cls: Any = getattr(named, "obj", None)
    if not isinstance(cls, type):
        cx.fail("a class pattern needs a class")
    _expect(cx, calls.library(cx, "functions.isinstance_", value, named), missed)
    has_names = classes.owner_of(cls, "__match_args__") is not None
    if not has_names and issubclass(cls, _SELF_MATCHING) and len(pattern.patterns) == 1:
        _test(cx, pattern.patterns[0], value, missed)
        names = []
    else:
        listed = attributes.get(cx, named, "__match_args__") if has_names and pattern.patterns else Const(())
        names = list(listed.obj[: len(pattern.patterns)]) if isinstance(listed, Const) else []
        if len(names) < len(pattern.patterns) or set(names) & set(pattern.kwd_attrs):
            cx.fail(f"these patterns do not fit {cls.__name__}")
    inner = [*pattern.patterns[: len(names)], *pattern.kwd_patterns]
    fields = [attributes.get(cx, value, name) for name in (*names, *pattern.kwd_attrs)]
    for each, field in zip(inner, fields, strict=True):
        _test(cx, each, field, missed)
