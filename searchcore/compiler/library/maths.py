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
    if not (isinstance(base, int) and isinstance(exponent, int) and isinstance(mod, int)):
        op.fault("pow() takes three ints")
    if exponent < 0:
        op.fault("a modular inverse does not compile")
    result = 1 % mod
    while exponent:
        base %= mod
        if exponent & 1:
            result = result * base % mod
        base, exponent = base * base, exponent >> 1
    return result


def finite(result: float) -> float:
    """Python raises where C gives an infinity or a NaN, so leave those cases to it."""
    return result if isfinite_(result) else op.fault("this gives an infinity or a NaN")


def float_power(base: float, exponent: float) -> float:
    return finite(op.libm("pow", base, exponent))


def float_remainder(a: float, b: float) -> float:
    rest = finite(op.libm("fmod", a, b))
    if rest == 0:
        return op.libm("copysign", 0.0, b)
    return rest + b if (rest < 0) != (b < 0) else rest


def float_quotient(a: float, b: float) -> float:
    rest = finite(op.libm("fmod", a, b))
    nearly = (a - rest) / b - (rest != 0 and (rest < 0) != (b < 0))
    if nearly == 0:
        return op.libm("copysign", 0.0, a / b)
    below = op.libm("floor", nearly)
    return below + 1 if nearly - below > 0.5 else below


def round_to(number: Any, digits: int) -> Any:
    if op.kind(number) in ("int", "bool") and digits >= 0:
        return number + 0
    if op.kind(number) == "number" and not op.is_numpy(number):
        return round_to(float(number), digits) if op.is_float(number) else round_to(int(number), digits)
    if op.kind(number) != "float" or op.is_numpy(number):
        op.fault("round(x, n) compiles for a float and 0 to 15 digits")
    return scaled_and_rounded(number, digits) / 10**digits


def scaled_and_rounded(number: float, digits: int) -> float:
    """The whole number nearest to `number * 10**digits`, worked out exactly."""
    if not 0 <= digits <= 15:
        op.fault("a float is rounded to between 0 and 15 digits only")
    scale = float(10**digits)
    scaled = number * scale
    if not abs(scaled) < 2.0**51:
        op.fault("rounding does not compile for so many digits")
    nearest, error = op.libm("rint", scaled), op.libm("fma", number, scale, -scaled)
    if abs(scaled - nearest) == 0.5 and error != 0:  # only the rounded product is a tie
        nearest = op.libm("copysign", scaled + op.libm("copysign", 0.5, error), number)
    return nearest


def is_real(value: Any) -> bool:
    return op.kind(value) in ("int", "bool", "float", "number")


def _rounded(x: Any, how: str) -> Any:
    if not is_real(x) or (how == "trunc" and op.is_numpy(x)):
        op.refuse("this rounding compiles for plain numbers")
    if op.kind(x) in ("int", "bool") and not op.is_numpy(x):
        return op.whole(x)
    return op.whole_part(op.libm(how, x))


def floor_(x: Any) -> Any:
    return _rounded(x, "floor")


def ceil_(x: Any) -> Any:
    return _rounded(x, "ceil")


def trunc_(x: Any) -> Any:
    return _rounded(x, "trunc")


def numpy_hypot(x: Any, y: Any) -> Any:
    if not (op.kind(x) in ("int", "float", "number") and op.kind(y) in ("int", "float", "number")):
        op.refuse("numpy.hypot compiles for two plain numbers")
    return op.as_float64(finite(op.libm("hypot", x, y)), x, y)


def fabs_(x: float) -> float:
    return op.libm("fabs", x)


def copysign_(x: float, y: float) -> float:
    return op.libm("copysign", x, y)


def isnan_(x: float) -> bool:
    return op.as_float(x) != op.as_float(x)


def isinf_(x: float) -> bool:
    return fabs_(x) == math.inf


def isfinite_(x: float) -> bool:
    return fabs_(x) < math.inf


def isclose_(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    a, b = op.as_float(a), op.as_float(b)
    if rel_tol < 0 or abs_tol < 0:
        op.fault("a tolerance is negative")
    gap = fabs_(a - b)
    return a == b or (isfinite_(gap) and (gap <= rel_tol * max(fabs_(a), fabs_(b)) or gap <= abs_tol))


def sqrt_(x: float) -> float:
    return (
        op.throw(ValueError, "the square root of a negative number")
        if op.as_float(x) < 0
        else op.libm("sqrt", x)
    )


def log_(x: float, base: Any = None) -> float:
    natural = finite(op.libm("log", x))
    return natural if base is None else natural / finite(op.libm("log", base))


def pow_(x: float, y: float) -> float:
    return float_power(x, y)


def atan2_(y: float, x: float) -> float:
    return finite(op.libm("atan2", y, x))


def fmod_(x: float, y: float) -> float:
    return finite(op.libm("fmod", x, y))


def exp_(x: float) -> float:
    return finite(op.libm("exp", x))


def log2_(x: float) -> float:
    return finite(op.libm("log2", x))


def log10_(x: float) -> float:
    return finite(op.libm("log10", x))


def sin_(x: float) -> float:
    return finite(op.libm("sin", x))


def cos_(x: float) -> float:
    return finite(op.libm("cos", x))


def tan_(x: float) -> float:
    return finite(op.libm("tan", x))


def asin_(x: float) -> float:
    return finite(op.libm("asin", x))


def acos_(x: float) -> float:
    return finite(op.libm("acos", x))


def atan_(x: float) -> float:
    return finite(op.libm("atan", x))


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
    n = op.as_index(n)
    root = int(sqrt_(n))
    return root - 1 if root * root > n else root + 1 if n - root * root > 2 * root else root


def gcd_(*numbers: int) -> int:
    a = 0
    for number in numbers:
        b = abs(op.whole(number))
        while b:
            a, b = b, a % b
    return a


def lcm_(*numbers: int) -> int:
    result = 1
    for each in numbers:
        number = op.whole(each)
        result = abs(result // gcd_(result, number) * number) if number and result else 0
    return result


def prod_(items: Any, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def factorial_(n: int) -> Any:
    n = op.as_index(n)
    return prod_(range(2, n + 1)) if n >= 0 else op.throw(ValueError, "the factorial of a negative number")


def comb_(n: int, k: int) -> int:
    n, k = op.as_index(n), op.as_index(k)
    if n < 0 or k < 0:
        op.throw(ValueError, "comb() of a negative number")
    result = int(k <= n)
    for i in range(min(k, n - k)):
        result = result * (n - i) // (i + 1)
    return result


def bit_count(n: int) -> int:
    return op.bits("ctpop", abs(op.whole(n)))


def bit_length(n: int) -> int:
    size = abs(op.whole(n))
    return op.width(size) - op.bits("ctlz", size)


def is_integer(x: float) -> bool:
    return isfinite_(x) and op.libm("floor", x) == op.as_float(x)


def item(x: Any) -> Any:
    """A NumPy number as Python's."""
    if op.kind(x) == "number":
        return float(x) if op.is_float(x) else int(x)
    return bool(x) if op.kind(x) == "bool" else int(x) if op.kind(x) == "int" else float(x)


METHODS = {f.__name__: f for f in (bit_count, bit_length, is_integer, item)}
