"""A caller's numbers: checks, conversion in bulk, and sums without rounding."""

from __future__ import annotations

import io
import itertools
import math
import struct
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from searchcore.core.errors import InputError

MOST_ROWS = 10_000_000
_BULK = 2000


def whole_number(number: Any, name: str, least: int, most: int) -> int:
    """A caller's argument as an `int`, or an `InputError` that names it. NumPy's integers will do."""
    if isinstance(number, bool) or not hasattr(number, "__index__") or not least <= number <= most:
        raise InputError(f"{name} must be a whole number from {least:,} to {most:,}, not {number!r:.40}")
    return int(number)


def as_rows(rows: Any, what: str, width: int | None = None) -> Any:
    """Up to ten million rows, from any iterable or data frame, as something that can be read twice.

    With `width`, 2,000 or more rows of so many 64-bit integers come back as one NumPy array of `int64`.
    """
    if hasattr(rows, "to_numpy"):
        rows = rows.to_numpy()
    elif not hasattr(rows, "__len__"):
        if not isinstance(rows, Iterable):
            raise InputError(f"expected a list of {what}, not {rows!r:.40}")
        rows = list(itertools.islice(rows, MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise InputError(f"there are more {what} than the limit of {MOST_ROWS:,}")
    if width is None or len(rows) < _BULK:
        return rows
    import numpy as np

    if isinstance(rows, np.ndarray):
        return rows.astype(np.int64, copy=False) if np.can_cast(rows.dtype, np.int64) else rows
    packed = io.BytesIO()
    try:
        packed.writelines(itertools.starmap(struct.Struct(f"{width}q").pack, rows))
    except (struct.error, TypeError):
        return rows
    return np.frombuffer(packed.getbuffer(), np.int64).reshape(-1, width)


class Exact:
    """Finite numbers of any real kinds, and the same scaled to integers. A float counts as what it prints.

    `what` names a number in an error, with `{}` for its index.

    >>> weights = Exact([0.1, 0.2, 3])
    >>> weights.whole, weights.factor, weights.restore(1 + 2)
    ([1, 2, 30], 10, 0.3)

    Attributes:
        numbers: Python's own numbers, in kinds that can be added to each other.
    """

    def __init__(self, numbers: Iterable[Any], what: str = "number {}") -> None:
        self.numbers = list(numbers)
        if kinds := set(map(type, self.numbers)) - {int}:
            self.numbers = [_finite(number, what, index) for index, number in enumerate(self.numbers)]
            kinds = set(map(type, self.numbers)) - {int}
        if len(kinds) > 1:
            from fractions import Fraction

            self.numbers, kinds = [Fraction(str(number)) for number in self.numbers], {Fraction}
        self._kind = kinds.pop() if kinds else int

    @property
    def whole(self) -> list[int]:
        """The numbers times `factor`."""
        return self._scaled[0]

    @property
    def factor(self) -> int:
        """The least number that makes them all whole."""
        return self._scaled[1]

    def restore(self, scaled: int | None) -> Any:
        """A sum of some of `whole`, in the units and the type of the numbers. `None` stays `None`."""
        if scaled is None or self._kind is int:
            return scaled
        from decimal import Decimal, localcontext
        from fractions import Fraction

        if self._kind is Decimal:
            with localcontext(prec=scaled.bit_length() + self.factor.bit_length()):
                return Decimal(scaled) / self.factor
        return scaled / self.factor if issubclass(self._kind, float) else Fraction(scaled, self.factor)

    def total(self) -> Any:
        """The sum of all the numbers, rounded at most once."""
        return self.restore(sum(self.whole))

    def floats(self) -> list[Any]:
        """A file's `Decimal`s as floats, which compile, unless one would lose a digit. Integers stay."""
        if self._kind is int:
            return self.numbers
        from decimal import Decimal

        near = [float(Decimal(n)) for n in self.numbers] if self._kind is Decimal else []
        return near if [Decimal(repr(number)) for number in near] == self.numbers else self.numbers

    @cached_property
    def _scaled(self) -> tuple[list[int], int]:
        if self._kind is int:
            return self.numbers, 1
        from decimal import Decimal

        ratios = [(Decimal(repr(n)) if isinstance(n, float) else n).as_integer_ratio() for n in self.numbers]
        factor = math.lcm(*{below for _, below in ratios})
        return [above * (factor // below) for above, below in ratios], factor


def _finite(number: Any, what: str, index: int) -> Any:
    """A narrow NumPy float keeps the digits that it prints."""
    if hasattr(number, "dtype") and number.shape == ():
        number = float(str(number)) if number.dtype.kind == "f" else number.item()
    if isinstance(number, int):
        return int(number)
    if not hasattr(number, "as_integer_ratio") or number != number or number in (math.inf, -math.inf):
        raise InputError(f"{what.format(index)} must be a finite number, not {number!r:.40}")
    return number
