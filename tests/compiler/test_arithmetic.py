"""Compiled arithmetic gives Python's answer or steps aside."""

import itertools
import math
import random

import numpy as np
import pytest

from tests.compiler.harness import compare_expressions

INTS = [0, 1, -1, 2, 7, -7, 63, 64, 2**31, 2**53 + 1, 2**62, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -0.0, 0.5, -2.5, 2.675, 3.0, 2.0**53, 1e308, math.inf, -math.inf, math.nan]
OPERATORS = ["+", "-", "*", "/", "//", "%", "<", "<=", "==", "!=", ">"]


def test_integer_operators_at_the_edges_of_64_bits(tmp_path):
    expressions = [f"a {op} b" for op in [*OPERATORS, "&", "|", "^", ">>"]]
    expressions += [
        "a << b % 70",
        "1 << b % 70",
        "a ** (b % 70 - 2)",
        "-a",
        "~a",
        "abs(a)",
        "a // 8",
        "a % 8",
    ]
    expressions += ["a // 3", "a % -3", "divmod(a, b)", "a.bit_count()", "a.bit_length()", "math.isqrt(a)"]
    expressions += ["math.gcd(a, b)", "math.lcm(a, b)", "pow(a, 5, b)", "min(math.inf, a)", "float(a)"]
    expressions += ["~(a > b)", "(a > b) + True", "a or b", "a and b", "len(range(a, b))", "str(a)", "bin(a)"]
    expressions += [
        "math.comb(a % 70, b % 70)",
        "math.factorial(a % 25)",
        "a in range(-7, b, 2)",
        "f'{a:04d}'",
    ]
    aside = compare_expressions(tmp_path, "a, b", expressions, list(itertools.product(INTS, INTS)))
    assert {label for label, (a, b) in aside if max(abs(a), abs(b)) <= 2} <= {
        "a << b % 70",
        "1 << b % 70",
        "a ** (b % 70 - 2)",
        "math.factorial(a % 25)",
    }


@pytest.mark.parametrize(("left", "right"), [(FLOATS, FLOATS), (INTS, FLOATS)])
def test_float_operators(tmp_path, left, right):
    expressions = [f"a {op} b" for op in [*OPERATORS, "**"]]
    expressions += ["-b", "abs(b)", "int(b)", "round(b)", "round(b, 2)", "math.floor(b)", "math.ceil(b)"]
    expressions += ["math.sqrt(b)", "math.log(b)", "math.exp(b)", "math.hypot(a, b)", "math.isclose(a, b)"]
    expressions += [
        "min(a, b)",
        "max(b, a)",
        "min(a, b) * 3 - 1",
        "-max(a, b)",
        "sum((a, b, 0.1, -b))",
        "sum((0.1, b, a, 1, -b), a)",
        "not b",
    ]
    aside = compare_expressions(tmp_path, "a, b", expressions, list(itertools.product(left, right)))
    assert [(label, row) for label, row in aside if all(0 < x < 10 for x in row)] == []


def test_rounding_and_distances_match_to_the_last_bit(tmp_path):
    rng = random.Random(1)
    rows = [(rng.randrange(-9999, 9999) / 1000, rng.uniform(-50, 50)) for _ in range(500)]
    expressions = [
        "round(a, 2)",
        "round(b, 5)",
        "math.hypot(a, b)",
        "math.dist((a, 1, b), (b, a, 0))",
        "a // b",
    ]
    assert compare_expressions(tmp_path, "a, b", expressions, rows) == []


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint64", "float32"])
def test_numpy_items_never_wrap_silently(tmp_path, dtype):
    values = np.array([0, 1, 3, 100, 127, 200, 255], dtype) + (np.float32(0.1) if dtype == "float32" else 0)
    expressions = [
        "v[i] + v[j]",
        "v[i] - v[j]",
        "v[i] * v[j] * 3",
        "v[i] + 300",
        "int(v[i]) * 300",
        "v[i] / 3",
    ]
    expressions += [
        "v.item(i) - v.item(j)",
        "sum(v[i:j])",
        "v[i] < v[j]",
        "~(v[i] > 3)",
        "v[i] == 0.1",
        "v[-j]",
    ]
    rows = [(values, i, j) for i in range(8) for j in range(7)]
    aside = compare_expressions(tmp_path, "v, i, j", expressions, rows)
    assert not {label for label, _ in aside} & {"int(v[i]) * 300", "v.item(i) - v.item(j)", "v[i] < v[j]"}


def test_sum_rounds_as_python_does_past_a_c_long(tmp_path):
    """From Python 3.12, `sum` mends rounding errors until it meets an int that no C long holds."""
    expressions = ["sum((n, 2.675, x, -2.675))", "sum((n - 1, 1, 2.675, x, -2.675))"]
    expressions += ["sum((0.5, n, 2.675, x, -2.675, -float(n)))"]
    rows = [(n, 0.1) for n in (2**31 - 1, 2**31, 2**40)]
    aside = compare_expressions(tmp_path, "n, x", expressions, rows)
    assert {label for label, _ in aside} <= {expressions[1]}


def generated(rng, depth):
    if depth == 0:
        return rng.choice(["a", "b", "c", "x", "a", "b", str(rng.randint(-9, 9)), "2.5", "(a < b)"])
    p, q, r = (generated(rng, rng.randrange(depth)) for _ in range(3))
    forms = [f"({p} {op} {q})" for op in [*OPERATORS, "+", "-", "*", "and", "or"]]
    forms += [f"({p} if {q} else {r})", f"min({p}, {q})", f"max({p}, {q}, {r})", f"abs({p})", f"(-{p})"]
    forms += [
        f"int({p})",
        f"({p}, {q}, {r})[c % 3]",
        f"sum({p} for _ in range(c % 4))",
        f"({p} < {q} <= {r})",
    ]
    return rng.choice(forms)


@pytest.mark.parametrize("seed", range(3))
def test_generated_expressions(tmp_path, seed):
    rng = random.Random(seed)
    expressions = [generated(rng, 4) for _ in range(60)]
    rows = [
        (*(rng.choice(INTS[: rng.choice([8, 8, 13])]) for _ in "abc"), rng.choice(FLOATS)) for _ in range(60)
    ]
    aside = compare_expressions(tmp_path, "a, b, c, x", expressions, rows)
    assert len(aside) < len(expressions) * len(rows) / 10
