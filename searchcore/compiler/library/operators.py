"""The `operator` module."""

from __future__ import annotations

from typing import Any


def itemgetter_(index: Any) -> Any:
    return lambda items: items[index]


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
