"""Users' text and measured numbers, made safe and short for tables and messages."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from numbers import Number
from typing import Any, TypeVar

T = TypeVar("T")

_UNSAFE = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff"


def printable(text: str, *, lines: bool = False) -> str:
    """Text with its control characters spelled out. `lines` spares tabs and line feeds."""
    if text.replace("\n", "").isprintable() if lines else text.isprintable():
        return text
    return re.sub(f"[{_UNSAFE}]" if lines else f"[\t\n{_UNSAFE}]", lambda found: ascii(found[0])[1:-1], text)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def brief(value: object, width: int = 120) -> str:
    """A value's `repr`, printable and cut to `width`."""
    try:
        text = repr(value)
    except Exception:
        text = f"<{type(value).__name__}>"
    return printable(shorten(text, width))


def number(value: Any) -> str:
    """A cost or a count, without the noise in a float's last digits."""
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, int) and value.bit_length() > 200:
        return f"about {'-' * (value < 0)}10^{math.log10(abs(value)):.1f}"
    return printable(str(value))


def fact(value: Any, width: int = 40) -> str:
    """An action, a name or a cost, as short text for a picture."""
    if isinstance(value, float):
        return f"{value:.7g}".replace("inf", "∞")
    if isinstance(value, Number):
        return shorten(number(value), width)
    return shorten(printable(value), width) if isinstance(value, str) else brief(value, width)


def portable(value: Any) -> Any:
    """A value as JSON can hold it. A `Decimal` or a `Fraction` becomes the nearest float."""
    if value is None or (isinstance(value, int) and value.bit_length() < 14_000):
        return value
    try:
        return float(value) if not isinstance(value, str) and math.isfinite(value) else number(value)
    except (TypeError, OverflowError):
        return number(value)


def measure(value: float) -> str:
    """A measurement to three significant digits, or all of its whole part, and never with an exponent."""
    if not 0 < abs(value) < 100:
        return f"{value:,.0f}"
    return f"{value:.{min(6, 2 - math.floor(math.log10(abs(value))))}f}"


def some(items: Sequence[T], most: int, show: Callable[[T], str] = str, between: str = ", ") -> str:
    """The first few items, and how many more there are."""
    shown = between.join(map(show, items[:most]))
    return shown if len(items) <= most else f"{shown}{between.lstrip(',')}and {len(items) - most:,} more"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def exceeds(a: Any, b: Any) -> bool:
    """Whether `a` is greater than `b` by enough to report. The margin is wider than the engines' `ROUNDING`,
    since here a doubt would accuse a correct class."""
    inexact = isinstance(a, float) or isinstance(b, float)
    return bool(a > b) and not (inexact and math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12))


def differ(a: Any, b: Any) -> bool:
    """Whether two engines' values are different answers."""
    return a is not b if a is None or b is None else exceeds(a, b) or exceeds(b, a)
