"""What the adapters that take tables of numbers share: checks, bulk conversion and exact sums."""

from __future__ import annotations

import io
import itertools
import math
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from searchcore import InputError, Source

if TYPE_CHECKING:
    from numpy.typing import NDArray

MOST_ROWS = 10_000_000
"""The most items, intervals or cells in one instance."""

BULK = 2000
"""From this many rows on, NumPy prepares an instance."""

_TITLE_LINES = 20
_SHOWN = 50


def as_rows(rows: Any, what: str) -> Any:
    """The caller's rows as something that can be measured and read twice, if there are not too many."""
    if hasattr(rows, "to_numpy"):
        rows = rows.to_numpy()
    elif not hasattr(rows, "__len__"):
        if not isinstance(rows, Iterable):
            raise InputError(f"expected a list of {what}, not {rows!r:.40}")
        rows = list(itertools.islice(rows, MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise InputError(f"there are more {what} than the limit of {MOST_ROWS:,}")
    return rows


def finite(number: Any, what: str) -> Any:
    """A Python number, from any kind of real one. A narrow NumPy float keeps the digits that it prints."""
    if hasattr(number, "dtype") and number.shape == ():
        number = float(str(number)) if number.dtype.kind == "f" else number.item()
    if isinstance(number, int):
        return int(number)
    if not hasattr(number, "as_integer_ratio") or number != number or number in (math.inf, -math.inf):
        raise InputError(f"{what} must be a finite number, not {number!r:.40}")
    return number


def addable(numbers: list[Any]) -> list[Any]:
    """The same numbers, in kinds that can be added together: Python cannot add a `Decimal` to a float."""
    if len(set(map(type, numbers)) - {int}) <= 1:
        return numbers
    from fractions import Fraction

    return [Fraction(str(number)) for number in numbers]


def int_table(rows: Any, width: int) -> NDArray[Any] | None:
    """The rows as one array, or `None` unless each is `width` integers of at most 64 bits."""
    import numpy as np

    if isinstance(rows, np.ndarray):
        fits = rows.shape[1:] == (width,) and np.can_cast(rows.dtype, np.int64)
        return rows.astype(np.int64, copy=False) if fits else None
    packed = io.BytesIO()
    try:
        packed.writelines(itertools.starmap(struct.Struct(f"{width}q").pack, rows))
    except (struct.error, TypeError):
        return None
    return np.frombuffer(packed.getbuffer(), np.int64).reshape(-1, width)


def floats_if_faithful(numbers: list[Any]) -> list[Any]:
    """A file's numbers as floats, which compile, if one is a `Decimal` and none would lose a digit."""
    if all(type(number) is int for number in numbers):
        return numbers
    from decimal import Decimal

    floats = [float(Decimal(number)) for number in numbers]
    faithful = all(Decimal(repr(near)) == number for near, number in zip(floats, numbers, strict=True))
    return floats if faithful else numbers


def decimal_sum(numbers: Iterable[Any]) -> Any:
    """The sum of numbers from a file, as they were written: 0.1 + 0.2 is 0.3."""
    from decimal import MAX_PREC, Decimal, localcontext

    with localcontext(prec=MAX_PREC):
        return sum(Decimal(repr(number)) if type(number) is float else number for number in numbers)


def numeric_rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    """The rows of a file of numbers, without the title above them: lines that do not start like a number."""
    rows = source.rows(decimals=True)
    for _, (line, cells) in zip(range(_TITLE_LINES), rows, strict=False):
        if any(character.isdecimal() for character in cells[0].lstrip("+-.\u2212")[:1]):
            return itertools.chain([(line, cells)], rows)
    return rows


def listing(indexes: Sequence[int], names: Sequence[str] = ()) -> str:
    """The chosen rows for people: by name, one a line, where they have names."""
    shown = [f"{index:>6}  {names[index]}" if names else str(index) for index in indexes[:_SHOWN]]
    if len(indexes) > _SHOWN:
        shown.append(f"... and {len(indexes) - _SHOWN:,} more; --json lists them all")
    return ("\n" if names else " ").join(shown)
