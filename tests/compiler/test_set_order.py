"""A kernel knows whether the order of a set can show in its results. "auto" relies on that for ties."""

import pytest

from searchcore.compiler.link.calling import Guesses
from searchcore.compiler.lower.program import translate
from tests.compiler.harness import load

HIDES = [
    "len(s)",
    "n in s",
    "s | {n}",
    "s - {n} == s & frozenset((1, n))",
    "s.isdisjoint({n}) or s <= {1, n}",
    "s.difference({n}, {1})",
    "sorted(s)",
    "min(s) + max(s)",
    "{s: 1}[s]",
    "frozenset((s, s | {3}))",
    "s if n else frozenset()",
]
SHOWS = [
    "[x for x in s]",
    "list(s)",
    "tuple(s)",
    "(*s, 1)",
    "max(0, *s, key=abs)",
    "next(iter(s))",
    "set(s).pop()",
    "sorted(s, key=abs)",
    "min(s, key=abs)",
    "min(frozenset((s, s | {3})))",
    "dict.fromkeys(s)",
    "list(zip(s, (1, 2)))",
    "list(itertools.combinations(s, 2))",
    "list(s if n else (1, 2))",
    "list(s if n else None)",
    "first(*s)",
    "unpacked(s)",
]
SOURCE = """
import itertools

def first(a, *rest):
    return a

def unpacked(s):
    a, b = s
    return a

def f(n):
    s = frozenset((n, n + 8))
    return {}
"""


@pytest.mark.parametrize("expression", HIDES + SHOWS)
def test_whether_the_order_shows(tmp_path, expression):
    function = load(tmp_path, "ordered", SOURCE.format(expression)).f
    program = translate(function, [1], {}, Guesses(), lambda: None)[1]
    assert program.same_order == (expression in HIDES)
