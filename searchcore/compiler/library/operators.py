"""The `operator` module, and `functools.partial`."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op


def itemgetter_(index: Any, /, *others: Any) -> Any:
    return lambda items: op.each(lambda each: items[each], (index, *others)) if others else items[index]


def attrgetter_(name: Any, /) -> Any:
    return lambda holder: op.attribute(holder, name)


def add_(a: Any, b: Any) -> Any:
    return a + b


def sub_(a: Any, b: Any) -> Any:
    return a - b


def mul_(a: Any, b: Any) -> Any:
    return a * b


def truediv_(a: Any, b: Any) -> Any:
    return a / b


def floordiv_(a: Any, b: Any) -> Any:
    return a // b


def mod_(a: Any, b: Any) -> Any:
    return a % b


def and_(a: Any, b: Any) -> Any:
    return a & b


def or_(a: Any, b: Any) -> Any:
    return a | b


def xor_(a: Any, b: Any) -> Any:
    return a ^ b


def eq_(a: Any, b: Any) -> Any:
    return a == b


def ne_(a: Any, b: Any) -> Any:
    return a != b


def lt_(a: Any, b: Any) -> Any:
    return a < b


def le_(a: Any, b: Any) -> Any:
    return a <= b


def gt_(a: Any, b: Any) -> Any:
    return a > b


def ge_(a: Any, b: Any) -> Any:
    return a >= b


def neg_(a: Any) -> Any:
    return -a


def partial_(function: Any, /, *first: Any) -> Any:
    return lambda *rest: function(*first, *rest)
