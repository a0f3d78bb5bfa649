"""The `math` module, the methods of numbers, and the operators that need more than one instruction."""

from __future__ import annotations

import math
from typing import Any

from searchcore.compiler.library import intrinsics as op


def integer_power(base: int, exponent: int) -> int:
    if exponent < 0:
        op.fault("a negative power of an int is a float; write the base as a float")
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def modular_power(base: int, exponent: int, mod: int) -> int:
    if exponent < 0:
        op.fault("a modular inverse does not compile")
    result = 1 % mod
    while exponent:
        base %= mod
        if exponent & 1:
            result = result * base % mod
        base, exponent = base * base, exponent >> 1
    return result


def _finite(result: float) -> float:
    """Python raises where C gives an infinity or a NaN, so leave those cases to it."""
    return result if isfinite_(result) else op.fault("this gives an infinity or a NaN")


def float_power(base: float, exponent: float) -> float:
    return _finite(op.libm("pow", base, exponent))


def float_remainder(a: float, b: float) -> float:
    rest = _finite(op.libm("fmod", a, b))
    if rest == 0:
        return op.libm("copysign", 0.0, b)
    return rest + b if (rest < 0) != (b < 0) else rest


def float_quotient(a: float, b: float) -> float:
    rest = _finite(op.libm("fmod", a, b))
    nearly = (a - rest) / b - (rest != 0 and (rest < 0) != (b < 0))
    if nearly == 0:
        return op.libm("copysign", 0.0, a / b)
    below = op.libm("floor", nearly)
    return below + 1 if nearly - below > 0.5 else below


def round_to(number: Any, digits: int) -> Any:
    if op.kind(number) in ("int", "bool") and digits >= 0:
        return number + 0
    if op.kind(number) != "float" or op.is_numpy(number) or not 0 <= digits <= 15:
        op.fault("round(x, n) compiles for a float and 0 to 15 digits")
    scale = float(10**digits)
    scaled = number * scale
    if not abs(scaled) < 2.0**51:
        op.fault("round(x, n) does not compile for so large a number")
    nearest, error = op.libm("rint", scaled), op.libm("fma", number, scale, -scaled)
    if abs(scaled - nearest) == 0.5 and error != 0:  # only the rounded product is a tie
        nearest = op.libm("copysign", scaled + op.libm("copysign", 0.5, error), number)
    return nearest / scale


def _is_whole(number: Any) -> bool:
    return op.kind(number) in ("int", "bool")


def floor_(x: Any) -> int:
    return op.as_int(x) if _is_whole(x) else op.whole_part(op.libm("floor", x))


def ceil_(x: Any) -> int:
    return op.as_int(x) if _is_whole(x) else op.whole_part(op.libm("ceil", x))


def trunc_(x: Any) -> int:
    return int(x + 0)


def fabs_(x: float) -> float:
    return op.libm("fabs", x)


def copysign_(x: float, y: float) -> float:
    return op.libm("copysign", x, y)


def isnan_(x: float) -> bool:
    return x != x


def isinf_(x: float) -> bool:
    return fabs_(x) == math.inf


def isfinite_(x: float) -> bool:
    return fabs_(x) < math.inf


def isclose_(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    a, b = float(a), float(b)
    gap = fabs_(a - b)
    return a == b or (isfinite_(gap) and (gap <= rel_tol * max(fabs_(a), fabs_(b)) or gap <= abs_tol))


def sqrt_(x: float) -> float:
    return op.fault("the square root of a negative number") if x < 0 else op.libm("sqrt", x)


def log_(x: float, base: Any = None) -> float:
    natural = _finite(op.libm("log", x))
    return natural if base is None else natural / _finite(op.libm("log", base))


def pow_(x: float, y: float) -> float:
    return float_power(x, y)


def atan2_(y: float, x: float) -> float:
    return _finite(op.libm("atan2", y, x))


def fmod_(x: float, y: float) -> float:
    return _finite(op.libm("fmod", x, y))


def exp_(x: float) -> float:
    return _finite(op.libm("exp", x))


def log2_(x: float) -> float:
    return _finite(op.libm("log2", x))


def log10_(x: float) -> float:
    return _finite(op.libm("log10", x))


def sin_(x: float) -> float:
    return _finite(op.libm("sin", x))


def cos_(x: float) -> float:
    return _finite(op.libm("cos", x))


def tan_(x: float) -> float:
    return _finite(op.libm("tan", x))


def asin_(x: float) -> float:
    return _finite(op.libm("asin", x))


def acos_(x: float) -> float:
    return _finite(op.libm("acos", x))


def atan_(x: float) -> float:
    return _finite(op.libm("atan", x))


def _norm(sides: Any) -> float:
    """Like Python's, correctly rounded all but very rarely: the squares are summed with their errors."""
    total, lost, some = 0.0, 0.0, False
    for side in sides:
        x = float(side)
        square = x * x
        new = total + square
        lost += op.libm("fma", x, x, -square) + (min(total, square) - (new - max(total, square)))
        total, some = new, some or x != 0
    if not some:
        return 0.0
    if not 1e-200 < total < 1e200:
        op.fault("this distance is too large or too small to compile")
    root = op.libm("sqrt", total)
    return root + (op.libm("fma", -root, root, total) + lost) / (2 * root)


def hypot_(*sides: float) -> float:
    return _norm(sides)


def dist_(p: Any, q: Any) -> float:
    return _norm(float(a) - float(b) for a, b in zip(p, q, strict=True))


def isqrt_(n: int) -> int:
    root = int(sqrt_(op.as_int(n)))
    return root - 1 if root * root > n else root + 1 if n - root * root > 2 * root else root


def gcd_(*numbers: int) -> int:
    a = 0
    for number in numbers:
        b = abs(op.as_int(number))
        while b:
            a, b = b, a % b
    return a


def lcm_(*numbers: int) -> int:
    result = 1
    for number in numbers:
        result = abs(result // gcd_(result, number) * number) if number and result else 0
    return result


def prod_(items: Any, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def factorial_(n: int) -> Any:
    return prod_(range(2, n + 1)) if n >= 0 else op.fault("the factorial of a negative number")


def comb_(n: int, k: int) -> int:
    if n < 0 or k < 0:
        op.fault("comb() of a negative number")
    result = int(k <= n)
    for i in range(min(k, n - k)):
        result = result * (n - i) // (i + 1)
    return result


def bit_count(n: int) -> int:
    return op.bits("ctpop", abs(op.as_int(n)))


def bit_length(n: int) -> int:
    return 64 - op.bits("ctlz", abs(op.as_int(n)))


def is_integer(x: float) -> bool:
    return isfinite_(x) and op.libm("floor", x) == x


def item(x: Any) -> Any:
    """A NumPy number as Python's."""
    return bool(x) if op.kind(x) == "bool" else int(x) if op.kind(x) == "int" else float(x)


METHODS = {f.__name__: f for f in (bit_count, bit_length, is_integer, item)}
