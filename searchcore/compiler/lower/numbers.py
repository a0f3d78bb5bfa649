"""Arithmetic with Python's meaning: where 64 bits or a NumPy type would give another answer, a fault."""

from __future__ import annotations

from searchcore.compiler import ir
from searchcore.compiler import types as t
from searchcore.compiler.lower import calls, convert, flow
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import Const, Val, Value, boolean, integer, type_of
from searchcore.compiler.types import infer

_CHECKED = {"+": "add", "-": "sub", "*": "mul"}
_BITWISE = {"&": "and", "|": "or", "^": "xor"}
_REAL = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}
_BY_ZERO = "division by zero"


def _scalar(value: Value) -> t.Scalar:
    type_ = type_of(value)
    assert isinstance(type_, t.Scalar)
    return type_


def _numpy_result(cx: Context, a: t.Scalar, b: t.Scalar) -> str:
    """The NumPy type of a result; none if both operands are Python's own."""
    dtypes = [x.dtype for x in (a, b) if x.dtype]
    if len(set(dtypes)) < 2:
        return dtypes[0] if dtypes and dtypes[0] != "b1" else "i8" * len(dtypes[:1])
    import numpy as np

    dtype: str = np.result_type(*dtypes).str[1:]
    if dtype == "f8" and a.kind == b.kind == "int":
        cx.refuse("NumPy makes a float of uint64 with a signed integer; use int() on both")
    return dtype


def binary(cx: Context, symbol: str, a: Value, b: Value, checked: bool) -> Value:
    x, y = _scalar(a), _scalar(b)
    if x.kind == y.kind == "bool":
        if symbol in _BITWISE:
            p, q = (convert.parts(cx, v, t.BOOL)[0] for v in (a, b))
            return Val(t.join(x, y), (cx.ir.op(f"{_BITWISE[symbol]} i1 {p}, {q}"),))
        if x.dtype or y.dtype:
            cx.refuse("arithmetic on two NumPy bools is logic, not counting; use int() on them")
    dtype, kinds = _numpy_result(cx, x, y), {x.kind, y.kind}
    if symbol in _BITWISE or symbol in ("<<", ">>") or (symbol != "/" and kinds <= {"int", "bool"}):
        whole = _whole(cx, symbol, a, b, checked)
        if checked and dtype[:1] in ("i", "u") and dtype != "i8":
            for operand in (convert.index(cx, a), convert.index(cx, b), whole):
                _fits(cx, operand, dtype)
        return Val(t.Scalar("int", "" if dtype[:1] == "f" else dtype), (whole,))
    exact = checked and "float" not in kinds
    p, q = (_rounded(cx, convert.real(cx, v, exact), dtype) for v in (a, b))
    result = _rounded(cx, _real(cx, symbol, p, q, checked), dtype)
    dtype = dtype if dtype in ("", "f4") else "f8"
    if symbol == "/" or "float" in kinds:
        return Val(t.Scalar("float", dtype), (result,))
    flags = [v.parts[1] if isinstance(v, Val) and _scalar(v).kind == "number" else "true" for v in (a, b)]
    is_int = cx.ir.op(f"and i1 {flags[0]}, {flags[1]}")
    if symbol == "**":
        is_int = cx.ir.op(f"and i1 {is_int}, {cx.ir.op(f'fcmp oge double {q}, 0.0')}")
    if checked:
        small = cx.ir.op(f"fcmp olt double {magnitude(cx, result)}, {ir.double(2.0**53)}")
        cx.guard(cx.ir.select(is_int, "i1", small, "true"), convert.INEXACT)
    return Val(t.Scalar("number", dtype), (result, is_int))


def magnitude(cx: Context, number: str) -> str:
    return cx.ir.call("double", "llvm.fabs.f64", f"double {number}")


def _rounded(cx: Context, number: str, dtype: str) -> str:
    if dtype != "f4":
        return number
    return cx.ir.op(f"fpext float {cx.ir.op(f'fptrunc double {number} to float')} to double")


def _fits(cx: Context, whole: str, dtype: str) -> None:
    bits = min(8 * int(dtype[1]), 63)
    shifted = cx.ir.int_op("add", whole, 2 ** (bits - 1)) if dtype[0] == "i" else whole
    name = f"{'uint' if dtype[0] == 'u' else 'int'}{8 * int(dtype[1])}"
    cx.guard(
        cx.ir.int_op("icmp ule", shifted, 2**bits - 1), f"NumPy's {name} overflows; use int() on the item"
    )


def _whole(cx: Context, symbol: str, a: Value, b: Value, checked: bool) -> str:
    build, x, y = cx.ir, convert.index(cx, a), convert.index(cx, b)
    if symbol in _BITWISE:
        return build.int_op(_BITWISE[symbol], x, y)
    if symbol in _CHECKED:
        if not checked:
            return build.int_op(_CHECKED[symbol], x, y)
        pair = build.call("{i64, i1}", f"llvm.s{_CHECKED[symbol]}.with.overflow.i64", f"i64 {x}", f"i64 {y}")
        cx.guard(build.op(f"xor i1 {build.op(f'extractvalue {{i64, i1}} {pair}, 1')}, true"), infer.TOO_BIG)
        return build.op(f"extractvalue {{i64, i1}} {pair}, 0")
    if symbol == "**":
        if isinstance(b, Const) and b.obj == 2:
            return _whole(cx, "*", a, a, checked)
        return convert.index(cx, calls.library(cx, "maths.integer_power", integer(x), integer(y)))
    if symbol in ("<<", ">>"):
        return _shift(cx, symbol, x, y, checked)
    if symbol not in ("//", "%"):
        cx.fail(f"integers have no {symbol}")
    known = int(b.obj) if isinstance(b, Const) else 0
    if known > 0 and known & (known - 1) == 0:
        return (
            build.int_op("and", x, known - 1)
            if symbol == "%"
            else build.int_op("ashr", x, known.bit_length() - 1)
        )
    if checked and known <= 0:
        cx.guard(build.int_op("icmp ne", y, 0), _BY_ZERO)
        cx.guard(build.int_op("icmp ne", x, -(2**63)), infer.TOO_BIG)
    natural = boolean(build.int_op("icmp sge", build.int_op("or", x, y), 0))
    usual, signed = flow.split(cx, natural, likely=True)
    unsigned = flow.follow(
        cx, usual, lambda: integer(build.int_op("urem" if symbol == "%" else "udiv", x, y))
    )
    floored = flow.follow(cx, signed, lambda: integer(_floor_division(cx, symbol, x, y)))
    return convert.index(cx, flow.merge(cx, unsigned + floored))


def _floor_division(cx: Context, symbol: str, x: str, y: str) -> str:
    build = cx.ir
    rest = build.int_op("srem", x, y)
    differ = build.int_op("icmp slt", build.int_op("xor", rest, y), 0)
    below = build.op(f"and i1 {differ}, {build.int_op('icmp ne', rest, 0)}")
    if symbol == "%":
        return build.int_op("add", rest, build.select(below, "i64", y, 0))
    return build.int_op("sub", build.int_op("sdiv", x, y), build.op(f"zext i1 {below} to i64"))


def _shift(cx: Context, symbol: str, x: str, y: str, checked: bool) -> str:
    build = cx.ir
    if not checked:
        return build.int_op("shl" if symbol == "<<" else "ashr", x, build.int_op("and", y, 63))
    if symbol == ">>":
        cx.guard(build.int_op("icmp sge", y, 0), "negative shift count")
        return build.int_op("ashr", x, build.call("i64", "llvm.umin.i64", f"i64 {y}", "i64 63"))
    cx.guard(build.int_op("icmp ult", y, 63 if x == "1" else 64), infer.TOO_BIG)
    shifted = build.int_op("shl", x, y)
    if x != "1":
        cx.guard(build.int_op("icmp eq", build.int_op("ashr", shifted, y), x), infer.TOO_BIG)
    return shifted


def _real(cx: Context, symbol: str, x: str, y: str, checked: bool) -> str:
    if checked and symbol in ("/", "//", "%"):
        cx.guard(cx.ir.op(f"fcmp une double {y}, 0.0"), _BY_ZERO)
    if symbol in _REAL:
        return cx.ir.op(f"{_REAL[symbol]} double {x}, {y}")
    name = {"//": "float_quotient", "%": "float_remainder", "**": "float_power"}.get(symbol)
    if name is None:
        cx.fail(f"floats have no {symbol}")
    return convert.real(cx, calls.library(cx, f"maths.{name}", Val(t.FLOAT, (x,)), Val(t.FLOAT, (y,))))


def unary(cx: Context, symbol: str, value: Val) -> Value:
    type_ = _scalar(value)
    if type_ == t.Scalar("bool", "b1") and symbol == "~":
        return Val(type_, (cx.ir.op(f"xor i1 {value.parts[0]}, true"),))
    if symbol == "~":
        return binary(cx, "-", Const(-1), value, cx.checked)
    if type_.kind in ("int", "bool"):
        return binary(cx, symbol, Const(0), value, cx.checked)
    if symbol == "+":
        return value
    negated = cx.ir.op(f"fneg double {value.parts[0]}")
    if type_.kind == "number":  # the integer 0 has no sign
        negated = cx.ir.select(value.parts[1], "double", cx.ir.op(f"fadd double {negated}, 0.0"), negated)
    return Val(type_, (negated, *value.parts[1:]))


_RELATIONS = {"==": ("eq", "oeq"), "<": ("slt", "olt"), "<=": ("sle", "ole")}


def relation(cx: Context, symbol: str, a: Value, b: Value) -> str:
    """`a == b`, `a < b` or `a <= b` on numbers."""
    x, y = _scalar(a), _scalar(b)
    whole, real = _RELATIONS[symbol]
    if {x.kind, y.kind} <= {"int", "bool"}:
        return cx.ir.int_op(f"icmp {whole}", convert.index(cx, a), convert.index(cx, b))
    dtype = "f4" if "f4" in (x.dtype, y.dtype) and _numpy_result(cx, x, y) == "f4" else ""
    p, q = (_rounded(cx, convert.real(cx, v), dtype) for v in (a, b))
    if any(
        kind.kind == "int" and not (isinstance(v, Const) and abs(v.obj) < 2**53)
        for kind, v in ((x, a), (y, b))
    ):
        # Rounding a large integer to a float can only mislead by making the two look equal.
        small = cx.ir.op(f"fcmp olt double {magnitude(cx, p)}, {ir.double(2.0**53)}")
        cx.guard(cx.ir.op(f"or i1 {small}, {cx.ir.op(f'fcmp une double {p}, {q}')}"), convert.INEXACT)
    return cx.ir.op(f"fcmp {real} double {p}, {q}")
