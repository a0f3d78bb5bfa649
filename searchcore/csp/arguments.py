"""Checking the names, values and numbers that a model is given, and putting them in one form."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from typing import Any

from searchcore.core.errors import InputError

RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
}


def checked_relation(relation: str) -> str:
    if not isinstance(relation, str) or relation not in RELATIONS:
        raise InputError(f"the relation must be one of {', '.join(RELATIONS)}; got {relation!r}")
    return relation


def distinct(kind: str, items: Iterable[Any]) -> tuple[Any, ...]:
    """Each item once, in order. `kind` names the constraint, for the error if one cannot be hashed."""
    try:
        return tuple(dict.fromkeys(items))
    except TypeError as error:
        raise InputError(f"{kind} needs hashable names and values: {error}") from None


def in_order(items: Iterable[Any]) -> Iterable[Any]:
    """The items as they come; a set's are sorted, so that no answer depends on the hash seed."""
    if not isinstance(items, set | frozenset):
        return items
    if all(isinstance(item, str) for item in items) or all(isinstance(item, int | float) for item in items):
        return sorted(items)
    return sorted(items, key=_spelling)


def _spelling(item: Any) -> str:
    return repr(sorted(map(_spelling, item))) if isinstance(item, frozenset) else repr(item)


def exact(number: Any) -> Any:
    """An int or a `Fraction` with this value."""
    if type(number) is int:
        return number
    if hasattr(number, "__index__"):
        return int(operator.index(number))
    from fractions import Fraction

    try:
        if isinstance(number, str):
            raise ValueError
        ratio = Fraction(str(number))
    except ValueError:
        raise InputError(f"a linear sum needs finite numbers, not {number!r}") from None
    return ratio.numerator if ratio.denominator == 1 else ratio


def common_denominator(numbers: Iterable[Any]) -> int:
    return math.lcm(*{number.denominator for number in numbers})


def capped_product(sizes: Iterable[int], most: int) -> int:
    """The product, or `most + 1` if it is more. A true product of very many sizes takes quadratic time."""
    combinations = 1
    for size in sizes:
        combinations *= size
        if combinations > most:
            combinations = most + 1
    return combinations
