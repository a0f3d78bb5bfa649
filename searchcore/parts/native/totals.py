"""Arithmetic on counts and sums. It is checked code, so an int that outgrows 64 bits is widened."""

from typing import Any


def plus(a: Any, b: Any) -> Any:
    return a + b


def times(a: Any, b: Any) -> Any:
    return a * b
