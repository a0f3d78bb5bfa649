"""Arithmetic with Python's meaning: where a float or a NumPy type would give another answer, a fault."""

from __future__ import annotations

from searchcore.compiler import ir
from searchcore.compiler import types as t
from searchcore.compiler.lower import calls, convert, integers
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import Const, Val, Value, bit, type_of

_REAL = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}
_RELATIONS = {"==": ("eq", "oeq"), "<": ("slt", "olt"), "<=": ("sle", "ole")}
_WHOLE = {"int", "bool", "wide"}
_UNSURE = "this is a NumPy number at one time and Python's at another; use int() or float() on the item"


def _scalar(value: Value) -> t.Scalar:
    type_ = type_of(value)
    assert isinstance(type_, t.Scalar)
    return type_


def _numpy_result(cx: Context, a: t.Scalar, b: t.Scalar) -> tuple[str, bool]:
    """The NumPy type of a result, if an operand is NumPy's, and whether it is `mixed`."""
    dtypes = [x.dtype for x in (a, b) if x.dtype]
    mixed = bool(dtypes) and all(x.mixed for x in (a, b) if x.dtype)
    if len(set(dtypes)) < 2:
        return dtypes[0] if dtypes and dtypes[0] != "b1" else "i8" * len(dtypes[:1]), mixed
    import numpy as np

    dtype: str = np.result_type(*dtypes).str[1:]
    if dtype == "f8" and a.kind == b.kind == "int":
        cx.refuse("NumPy makes a float of uint64 with a signed integer; use int() on both")
    for unsure, other in (a, b), (b, a):
        if unsure.mixed and other.dtype != dtype and not (other.dtype in ("i8", "b1") and dtype[1] == "8"):
            cx.refuse(_UNSURE)
    return dtype, mixed


def binary(cx: Context, symbol: str, a: Value, b: Value, checked: bool) -> Value:
    x, y = _scalar(a), _scalar(b)
    dtype, mixed = _numpy_result(cx, x, y)
    kinds = {x.kind, y.kind}
    if kinds == {"bool"}:
        if symbol in integers.BITWISE:
            result = cx.ir.op(f"{integers.BITWISE[symbol]} i1 {bit(a)}, {bit(b)}")
            return Val(t.Scalar("bool", dtype and "b1", mixed), (result,))
        if dtype:
            cx.refuse("arithmetic on two NumPy bools is logic, not counting; use int() on them")
    if symbol in integers.BITWISE or symbol in ("<<", ">>") or (symbol != "/" and kinds <= _WHOLE):
        whole = integers.binary(cx, symbol, a, b, checked, bool(dtype))
        if not dtype:
            return whole
        dtype = "i8" if dtype[0] == "f" else dtype
        for operand in (a, b, whole) if checked and dtype != "i8" else ():
            _fits(cx, convert.index(cx, operand), dtype)
        return Val(t.Scalar("int", dtype, mixed), (convert.index(cx, whole),))
    if dtype == "f4" and symbol not in _REAL:
        cx.refuse(f"{symbol} on a float32 does not compile; use float() on it")
    if "number" in kinds and dtype not in ("", "i8", "f8"):
        cx.refuse("a small NumPy number meets one that is an int or a float; use int() or float() on it")
    exact = checked and "float" not in kinds
    p, q = (_rounded(cx, convert.real(cx, v, exact), dtype) for v in (a, b))
    result = _rounded(cx, _real(cx, symbol, p, q, checked, bool(dtype)), dtype)
    dtype = dtype if dtype in ("", "f4") else "f8"
    if symbol == "/" or "float" in kinds:
        return Val(t.Scalar("float", dtype, mixed), (result,))
    flags = [v.parts[1] if isinstance(v, Val) and _scalar(v).kind == "number" else "true" for v in (a, b)]
    is_int = cx.ir.op(f"and i1 {flags[0]}, {flags[1]}")
    if symbol == "**":
        natural = cx.ir.op(f"fcmp oge double {q}, 0.0")
        cx.guard(natural if dtype else "true", "NumPy has no negative powers of integers")
        is_int = cx.ir.op(f"and i1 {is_int}, {natural}")
    if checked:
        small = cx.ir.op(f"fcmp olt double {magnitude(cx, result)}, {ir.double(2.0**53)}")
        cx.guard(cx.ir.select(is_int, "i1", small, "true"), convert.INEXACT)
    result = result if symbol in ("+", "-") else _unsigned_if(cx, is_int, result)
    return Val(t.Scalar("number", dtype, bool(dtype)), (result, is_int))


def magnitude(cx: Context, number: str) -> str:
    return cx.ir.call("double", "llvm.fabs.f64", f"double {number}")


def _unsigned_if(cx: Context, is_int: str, number: str) -> str:
    """The integer 0 has no sign."""
    return cx.ir.select(is_int, "double", cx.ir.op(f"fadd double {number}, 0.0"), number)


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


def _real(cx: Context, symbol: str, x: str, y: str, checked: bool, numpy: bool) -> str:
    if checked and symbol in ("/", "//", "%"):
        cx.guard(
            cx.ir.op(f"fcmp une double {y}, 0.0"), integers.BY_ZERO, None if numpy else ZeroDivisionError
        )
    if symbol in _REAL:
        return cx.ir.op(f"{_REAL[symbol]} double {x}, {y}")
    name = {"//": "float_quotient", "%": "float_remainder", "**": "float_power"}.get(symbol)
    if name is None:
        cx.fail(f"floats have no {symbol}")
    if name == "float_power" and numpy:
        cx.guard(cx.ir.op(f"fcmp oeq double {y}, 2.0"), "NumPy's powers round in their own way; use float()")
        return cx.ir.op(f"fmul double {x}, {x}")
    return convert.real(cx, calls.library(cx, f"maths.{name}", Val(t.FLOAT, (x,)), Val(t.FLOAT, (y,))))


def unary(cx: Context, symbol: str, value: Val) -> Value:
    type_ = _scalar(value)
    if type_.dtype == "b1":
        if symbol != "~" or type_.mixed:
            cx.refuse(f"{symbol} on a NumPy bool does not compile; use bool() or int() on it")
        return Val(type_, (cx.ir.op(f"xor i1 {value.parts[0]}, true"),))
    if symbol == "~":
        return binary(cx, "^", Const(-1), value, cx.checked)
    if type_.kind in _WHOLE:
        return binary(cx, symbol, Const(0), value, cx.checked)
    if symbol == "+":
        return value
    negated = cx.ir.op(f"fneg double {value.parts[0]}")
    negated = _unsigned_if(cx, value.parts[1], negated) if type_.kind == "number" else negated
    return Val(type_, (negated, *value.parts[1:]))


def relation(cx: Context, symbol: str, a: Value, b: Value) -> Val:
    """`a == b`, `a < b` or `a <= b` on numbers. It is NumPy's bool if either is NumPy's."""
    x, y = _scalar(a), _scalar(b)
    numpy = [each for each in (x, y) if each.dtype]
    type_ = t.Scalar("bool", "b1", all(each.mixed for each in numpy)) if numpy else t.BOOL
    whole, real = _RELATIONS[symbol]
    if {x.kind, y.kind} <= _WHOLE:
        return Val(type_, (integers.compare(cx, whole, a, b),))
    dtype = "f4" if "f4" in (x.dtype, y.dtype) and _numpy_result(cx, x, y)[0] == "f4" else ""
    p, q = (_rounded(cx, convert.real(cx, v), dtype) for v in (a, b))
    if any(
        kind.kind in ("int", "wide") and not (isinstance(v, Const) and abs(v.obj) < 2**53)
        for kind, v in ((x, a), (y, b))
    ):
        # Rounding a large integer to a float can only mislead by making the two look equal.
        small = cx.ir.op(f"fcmp olt double {magnitude(cx, p)}, {ir.double(2.0**53)}")
        cx.guard(cx.ir.op(f"or i1 {small}, {cx.ir.op(f'fcmp une double {p}, {q}')}"), convert.INEXACT)
    return Val(type_, (cx.ir.op(f"fcmp {real} double {p}, {q}"),))
