"""Complex numbers, as positions use them. Infinities and NaNs are left to Python."""

from __future__ import annotations

import math
from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import maths

# From Python 3.14, a real operand is no longer made complex first, which shows in the signs of zeros.
_KEEPS_REALS = math.copysign(1, (complex(0, -0.0) + 0.0).imag) < 0
_MOST_MULTIPLIED = 100


def complex_(real: Any = 0, imag: Any = 0) -> Any:
    if op.kind(real) == "complex" and op.is_known(imag) and op.kind(imag) == "int" and imag == 0:
        return real
    return op.make_complex(real, imag)


def _is_real(z: Any) -> bool:
    if op.is_numpy(z):
        op.refuse("complex numbers do not compile with NumPy's; use int() or float() on the item")
    return op.kind(z) != "complex"


def _parts(z: Any) -> Any:
    return (op.as_float(z), 0.0) if _is_real(z) else (z.real, z.imag)


def _finite(x: float, y: float) -> Any:
    return op.make_complex(maths.finite(x), maths.finite(y))


def equal(a: Any, b: Any) -> Any:
    if _is_real(a):
        return equal(b, a)
    return a.imag == 0 and a.real == b if _is_real(b) else a.real == b.real and a.imag == b.imag


def add(a: Any, b: Any) -> Any:
    (p, q), (r, s) = _parts(a), _parts(b)
    if _KEEPS_REALS and (_is_real(a) or _is_real(b)):
        return op.make_complex(p + r, s if _is_real(a) else q)
    return op.make_complex(p + r, q + s)


def sub(a: Any, b: Any) -> Any:
    (p, q), (r, s) = _parts(a), _parts(b)
    return op.make_complex(p - r, -s if _KEEPS_REALS and _is_real(a) else q - s)


def mul(a: Any, b: Any) -> Any:
    (p, q), (r, s) = _parts(a), _parts(b)
    if _KEEPS_REALS and (_is_real(a) or _is_real(b)):
        return _finite(p * r, p * s if _is_real(a) else q * r)
    return _finite(p * r - q * s, p * s + q * r)


def truediv(a: Any, b: Any) -> Any:
    """Smith's method."""
    (p, q), (r, s) = _parts(a), _parts(b)
    if r == 0 and s == 0:
        op.throw(ZeroDivisionError, "division by zero")
    if _KEEPS_REALS and (_is_real(a) or _is_real(b)):
        return (
            _finite(p / r, q / r)
            if _is_real(b)
            else op.fault("a real over a complex number does not compile")
        )
    if abs(r) >= abs(s):
        ratio = s / r
        return _finite((p + q * ratio) / (r + s * ratio), (q - p * ratio) / (r + s * ratio))
    ratio = r / s
    return _finite((p * ratio + q) / (r * ratio + s), (q * ratio - p) / (r * ratio + s))


def pow(z: Any, exponent: Any) -> Any:
    if _is_real(z) or op.kind(exponent) != "int" or op.is_numpy(exponent):
        op.refuse("only whole powers of a complex number compile")
    if not 0 <= exponent <= _MOST_MULTIPLIED:
        op.fault("a complex number compiles to the powers 0 to 100 only")
    result = op.make_complex(1, 0)
    while exponent:
        if exponent & 1:
            result = mul(result, z)
        exponent >>= 1
        if exponent:
            z = mul(z, z)
    return result


def magnitude(z: Any) -> float:
    return maths.finite(op.libm("hypot", z.real, z.imag))


def conjugate(z: Any) -> Any:
    return op.make_complex(z.real, -z.imag)


METHODS = {"conjugate": conjugate}
