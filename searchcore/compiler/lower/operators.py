"""Binary and unary operators: which operation the types of the operands call for."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.lower import attributes, calls, compare, convert, numbers, sequences
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.inputs import is_constant
from searchcore.compiler.lower.values import Const, Pack, Val, Value, type_of

BINARY: dict[type, tuple[str, str]] = {
    ast.Add: ("+", "add"),
    ast.Sub: ("-", "sub"),
    ast.Mult: ("*", "mul"),
    ast.Div: ("/", "truediv"),
    ast.FloorDiv: ("//", "floordiv"),
    ast.Mod: ("%", "mod"),
    ast.Pow: ("**", "pow"),
    ast.LShift: ("<<", "lshift"),
    ast.RShift: (">>", "rshift"),
    ast.BitAnd: ("&", "and"),
    ast.BitOr: ("|", "or"),
    ast.BitXor: ("^", "xor"),
    ast.MatMult: ("@", "matmul"),
}
_UNARY: dict[type, tuple[str, str]] = {
    ast.USub: ("-", "neg"),
    ast.UAdd: ("+", "pos"),
    ast.Invert: ("~", "invert"),
}
_SET_METHODS = {"|": "union", "&": "intersection", "-": "difference", "^": "symmetric_difference"}
_LANES = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor", "<<": "shl", ">>": "lshr"}


def fold(cx: Context, function: Callable[..., Any], *args: Value, **kwargs: Value) -> Value | None:
    """The result worked out now, by Python, if all the arguments are known and it cannot change later."""
    known = [value.obj for value in (*args, *kwargs.values()) if isinstance(value, Const)]
    if len(known) < len(args) + len(kwargs):
        return None
    try:
        result = function(*known[: len(args)], **dict(zip(kwargs, known[len(args) :], strict=True)))
    except Exception as error:
        cx.fail(f"this raises {type(error).__name__}")
    return convert.constant(cx, result) if is_constant(result) else None


def binary(cx: Context, op: type, a: Value, b: Value) -> Value:
    symbol, name = BINARY[op]
    if folded := fold(cx, getattr(operator, f"__{name}__"), a, b):
        return folded
    a, b = convert.present(cx, a), convert.present(cx, b)
    for one, other, method_name in ((a, b, f"__{name}__"), (b, a, f"__r{name}__")):
        if method := attributes.special(cx, one, method_name):
            return calls.call(cx, method, [other])
    a, b = convert.unwrapped(cx, a), convert.unwrapped(cx, b)
    x, y = compare.family(a), compare.family(b)
    if x == y == "int":
        return numbers.binary(cx, symbol, a, b, cx.checked)
    if "lanes" in (x, y):
        return _lanes(cx, symbol, a, b)
    if symbol == "+" and x == y and x in sequences.JOINABLE:
        return sequences.concatenate(cx, [a, b])
    if symbol == "*" and "int" in (x, y) and {x, y} & {*sequences.JOINABLE}:
        items, times = (b, a) if x == "int" else (a, b)
        if isinstance(items, Pack) and isinstance(times, Const) and len(items.items) * times.obj <= 8:
            return Pack(items.items * times.obj)
        return calls.library(cx, "sequences.repeated", items, times)
    if x == y == "set" and symbol in _SET_METHODS:
        return calls.library(cx, f"sets.{_SET_METHODS[symbol]}", a, b)
    for operand in (a, b):
        convert.runtime(cx, operand)
    cx.refuse(f"{x} {symbol} {y} does not compile; work on numbers, tuples, lists, strings or sets")


def in_place(cx: Context, op: type, a: Value, b: Value) -> Value:
    """`a op= b`, which changes a list or a set rather than making a new one."""
    a = convert.present(cx, a)
    type_, symbol = type_of(a), BINARY[op][0]
    if not isinstance(type_, t.Mutable) and compare.family(a) != "list":
        return binary(cx, op, a, b)
    if compare.family(a) == "set" and symbol in _SET_METHODS:
        calls.library(cx, "sets.become", a, binary(cx, op, a, b))
    elif symbol == "+":
        calls.library(cx, "lists.extend", a, b)
    else:
        cx.refuse(f"{symbol}= on a {t.kind_of(type_)} does not compile; write x = x {symbol} y")
    return a


def unary(cx: Context, op: type, value: Value) -> Value:
    symbol, name = _UNARY[op]
    if folded := fold(cx, getattr(operator, name), value):
        return folded
    if method := attributes.special(cx, convert.present(cx, value), f"__{name}__"):
        return calls.call(cx, method, [])
    value = convert.runtime(cx, convert.unwrapped(cx, value))
    if compare.family(value) == "lanes":
        return _lanes(cx, "^", value, Const(-1)) if symbol == "~" else _lanes(cx, symbol, Const(0), value)
    if not (isinstance(value, Val) and t.is_number(value.type)):
        cx.fail(f"{compare.family(value)} has no unary {symbol}")
    return numbers.unary(cx, symbol, value)


def splat(cx: Context, value: Value, type_: t.Lanes) -> str:
    """A vector operand: the value itself, or an int in every lane."""
    if isinstance(value, Val) and value.type == type_:
        return value.parts[0]
    (leaf,), word = t.leaves(type_), convert.index(cx, value)
    lane = word if type_.bits == 64 else cx.ir.op(f"trunc i64 {word} to i{type_.bits}")
    one = cx.ir.op(f"insertelement {leaf} poison, i{type_.bits} {lane}, i32 0")
    return cx.ir.op(f"shufflevector {leaf} {one}, {leaf} poison, <{type_.count} x i32> zeroinitializer")


def _lanes(cx: Context, symbol: str, a: Value, b: Value) -> Value:
    type_ = next(x for x in (type_of(a), type_of(b)) if isinstance(x, t.Lanes))
    p, q = splat(cx, a, type_), splat(cx, b, type_)
    return Val(type_, (cx.ir.op(f"{_LANES[symbol]} {t.leaves(type_)[0]} {p}, {q}"),))
