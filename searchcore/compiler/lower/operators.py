"""Binary and unary operators: which operation the types of the operands call for."""

from __future__ import annotations

import ast
import operator
import warnings
from collections.abc import Callable
from types import UnionType
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.lower import (
    attributes,
    calls,
    convert,
    formatting,
    integers,
    numbers,
    overloads,
    slicing,
    unions,
)
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.inputs import is_constant, is_inert
from searchcore.compiler.lower.values import (
    NONE,
    Const,
    Pack,
    Val,
    Value,
    are_plain_ints,
    family,
    kind,
    type_of,
)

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
_COMPLEX = ("add", "sub", "mul", "truediv", "pow")
_TYPES = (type, UnionType, type(None))
_GROWING = ("factorial", "comb", "perm", "bytes", "zfill", "ljust", "rjust", "center")
_DEAR = 10_000
_LANES = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor", "<<": "shl", ">>": "lshr"}


def fold(cx: Context, function: Callable[..., Any], *args: Value, **kwargs: Value) -> Value | None:
    """The result worked out now, by Python, if all the arguments are known and it cannot change later."""
    if args and type(args[0]) is not Const:
        return None
    known = [value.obj for value in (*args, *kwargs.values()) if isinstance(value, Const)]
    if len(known) < len(args) + len(kwargs) or not all(map(is_inert, known)) or _is_dear(function, known):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            result = function(*known[: len(args)], **dict(zip(kwargs, known[len(args) :], strict=True)))
    except Exception as error:
        cx.fail(f"this raises {type(error).__name__}", type(error))
    return convert.constant(cx, result) if is_constant(result) else None


def _is_dear(function: Callable[..., Any], known: list[Any]) -> bool:
    """Whether working it out now could take more time or memory than the search."""
    if any(type(each) is range and abs(each.stop - each.start) > _DEAR for each in known):
        return True
    large = any(isinstance(each, int) and abs(each) > _DEAR for each in known)
    name = getattr(function, "__name__", "")
    if name in ("lshift", "pow"):
        return len(known) == 2 and isinstance(known[1], int) and known[1] > _DEAR
    return large and (name in _GROWING or (name == "mul" and any(hasattr(each, "__len__") for each in known)))


@unions.by_cases
def binary(cx: Context, op: type, a: Value, b: Value) -> Value:
    symbol, name = BINARY[op]
    if are_plain_ints(a, b) and symbol != "/":
        return integers.binary(cx, symbol, a, b, cx.checked, numpy=False)
    if op is ast.BitOr and all(isinstance(x, Const) and isinstance(x.obj, _TYPES) for x in (a, b)):
        return Const(a.obj | b.obj)  # type: ignore[attr-defined]
    if folded := fold(cx, getattr(operator, f"__{name}__"), a, b):
        return folded
    if symbol == "%" and isinstance(a, Const) and type(a.obj) is str:
        return formatting.percent(cx, a.obj, b)
    a, b = convert.present(cx, a), convert.present(cx, b)
    return overloads.arithmetic(cx, name, a, b, lambda: _plain(cx, symbol, name, a, b))


def _plain(cx: Context, symbol: str, name: str, a: Value, b: Value) -> Value:
    a, b = convert.unwrapped(cx, a), convert.unwrapped(cx, b)
    x, y = family(a), family(b)
    if x == y == "int":
        return numbers.binary(cx, symbol, a, b, cx.checked)
    if "lanes" in (x, y):
        return _lanes(cx, symbol, a, b)
    if {x, y} <= {"complex", "int"} and name in _COMPLEX:
        return calls.library(cx, f"complexes.{name}", a, b)
    if symbol == "+" and x == y and x in slicing.JOINABLE:
        return slicing.concatenate(cx, [a, b])
    if symbol == "*" and "int" in (x, y) and {x, y} & {*slicing.JOINABLE}:
        items, times = (b, a) if x == "int" else (a, b)
        if getattr(type_of(times), "dtype", "") in ("b1", "u8") or kind(times) == "float":
            cx.fail("a sequence is repeated by an int only")
        if isinstance(items, Pack) and isinstance(times, Const) and len(items.items) * times.obj <= 8:
            return Pack(items.items * times.obj)
        return calls.library(cx, "sequences.repeated", items, times)
    if x == y == "set" and symbol in _SET_METHODS:
        return calls.library(cx, f"sets.{_SET_METHODS[symbol]}", a, b)
    if kind(a) == kind(b) == "Counter" and symbol in ("+", "-", "|", "&"):
        return calls.library(cx, "counters.combined", a, b, Const(symbol))
    if kind(a) == kind(b) == "dict" and symbol == "|":
        return calls.library(cx, "dicts.merged", a, b)
    for operand in (a, b):
        convert.runtime(cx, operand)
    cx.refuse(f"{x} {symbol} {y} does not compile; work on numbers, tuples, lists, strings or sets")


def in_place(cx: Context, op: type, a: Value, b: Value) -> Value:
    """`a op= b`, which changes a list, a set or a dict rather than making a new one."""
    if unions.is_union(a):
        return unions.cases(cx, a, lambda one: in_place(cx, op, one, b))
    if are_plain_ints(a, b):
        return binary(cx, op, a, b)
    a = convert.present(cx, a)
    (symbol, name), own = BINARY[op], kind(a)
    if own not in ("list", "deque", "bytearray", "set", "array", *t.DICTS):
        return overloads.in_place(cx, name, a, b, lambda: binary(cx, op, a, b))
    if unions.is_union(b):
        return unions.cases(cx, b, lambda one: in_place(cx, op, a, one))
    other = family(convert.present(cx, b))
    if attributes.class_of(b) is not None and attributes.special(cx, b, f"__r{name}__"):
        cx.refuse(f"{symbol}= with a class that has __r{name}__ does not compile; write x = x {symbol} y")
    if own == other == "set" and symbol in _SET_METHODS:
        update = "update" if symbol == "|" else f"{_SET_METHODS[symbol]}_update"
        calls.library(cx, f"sets.{update}", a, b)
    elif symbol == "+" and other != "array" and (own in ("list", "deque") or family(a) == other == "bytes"):
        calls.library(cx, "lists.add_in_place", a, b)
    elif symbol == "*" and own == "list":
        calls.library(cx, "lists.splice", a, NONE, NONE, binary(cx, op, a, b))
    elif symbol == "|" and own in ("dict", "defaultdict"):
        calls.library(cx, "dicts.update", a, b)
    elif own == kind(b) == "Counter" and symbol in ("+", "-", "|", "&"):
        calls.library(cx, "counters.combine", a, b, Const(symbol))
    else:
        cx.refuse(f"{symbol}= on a {own} does not compile; write x = x {symbol} y")
    return a


@unions.by_cases
def unary(cx: Context, op: type, value: Value) -> Value:
    symbol, name = _UNARY[op]
    if folded := fold(cx, getattr(operator, name), value):
        return folded
    if method := attributes.special(cx, convert.present(cx, value), f"__{name}__"):
        return calls.call(cx, method, [])
    value = convert.runtime(cx, convert.unwrapped(cx, value))
    if family(value) == "lanes":
        return _lanes(cx, "^", value, Const(-1)) if symbol == "~" else _lanes(cx, symbol, Const(0), value)
    if isinstance(value, Pack) and value.cls is complex and symbol != "~":
        return Pack(tuple(unary(cx, op, part) for part in value.items), complex)
    if kind(value) == "Counter" and symbol != "~":
        return calls.library(cx, "counters.signed", value, Const(symbol))
    if not (isinstance(value, Val) and t.is_number(value.type)):
        cx.fail(f"{family(value)} has no unary {symbol}")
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
