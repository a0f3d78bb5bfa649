"""The values of variables, and the whole numbers, or *codes*, that stand for them in the store."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from functools import cached_property
from typing import Any

from searchcore.csp.looks import Look, no_look, watched

Scores = Mapping[Any, float] | Callable[[Any], float]

MOST_VALUES = 10_000_000
"""The most that a bit set may hold."""
LARGEST = 1 << 60
MOST_LISTED = 256
"""A longer range is never made into a set or a dict."""


class Pool:
    """The values of one or more variables, in order.

    Ints that are close together are their own codes. For any other values, the code is the position.
    """

    def __init__(self, values: Sequence[Any], scores: Scores | None) -> None:
        self.values = values
        self.scoring = scores
        self._scores: list[float] | None = None
        self.is_long_range = isinstance(values, range) and len(values) > MOST_LISTED

    @cached_property
    def everything(self) -> AbstractSet[Any]:
        return domain_of(self.values)

    @cached_property
    def position(self) -> Mapping[Any, int]:
        if isinstance(self.values, range) and self.is_long_range:
            return _Positions(self.values)
        return dict(zip(self.values, range(len(self.values)), strict=True))

    def scores(self, look: Look = no_look) -> list[float] | None:
        """The score of each value, in order. A mapping's missing values score 0."""
        scoring = self.scoring
        if self._scores is None and scoring is not None:
            score = (lambda value: scoring.get(value, 0)) if isinstance(scoring, Mapping) else scoring
            self._scores = list(map(score, watched(self.values, look)))
        return self._scores

    @cached_property
    def own_range(self) -> range | None:
        """From the least value to the greatest, if they are their own codes."""
        values = self.values
        if isinstance(values, range):
            ends: Sequence[Any] = (values[0], values[-1]) if values else ()
            if self.is_long_range and abs(values.step) > 1:
                return None
        else:
            ends = (min(values), max(values)) if set(map(type, values)) == {int} else ()
        if not ends or max(map(abs, ends)) > LARGEST or max(ends) - min(ends) > 8 * len(values) + 256:
            return None
        return range(min(ends), max(ends) + 1)

    @cached_property
    def span(self) -> range:
        """From the least code to the greatest. A code's *offset* is its place in this."""
        return self.own_range or range(len(self.values))

    @cached_property
    def codes(self) -> Sequence[int]:
        """The code of each value, in order. They are `span` itself if they ascend with no gap."""
        values, span = self.values, self.span
        if self.own_range is None or len(values) < 2:
            return span
        ascending = len(values) == len(span) and values == (
            span if isinstance(values, range) else tuple(span)
        )
        return span if ascending else values

    @cached_property
    def by_offset(self) -> Sequence[Any]:
        return self.own_range or self.values

    def code(self, value: Any) -> int | None:
        position = self.position.get(value)
        return None if position is None else self.codes[position]

    def ordered(self, domain: AbstractSet[Any]) -> Sequence[Any]:
        """Some of its values, in their order. A long range stays one."""
        position = self.position
        if isinstance(domain, Span) and self.is_long_range:
            return domain.range[:: 1 if position[domain.range[0]] < position[domain.range[1]] else -1]
        return sorted(domain, key=position.__getitem__)

    def spread(self, items: Sequence[Any], gap: Any) -> Sequence[Any]:
        """An item for each value, as an item for each offset."""
        if self.codes is self.span:
            return items
        spread = [gap] * len(self.span)
        for code, item in zip(self.codes, items, strict=True):
            spread[code - self.span.start] = item
        return spread

    def kept(self, values: Iterable[Any]) -> AbstractSet[Any]:
        """Those of these values that it has, as its own objects, since True, 1 and 1.0 are equal."""
        mine, values = self.values, values.range if isinstance(values, Span) else values
        if isinstance(values, range) and isinstance(mine, range) and values.step == mine.step == 1:
            return domain_of(range(max(values.start, mine.start), min(values.stop, mine.stop)))
        if isinstance(values, range) and values[len(mine) :]:  # the shorter of the two is gone through
            return frozenset(filter(Span(values).__contains__, mine))
        position = self.position
        return frozenset([mine[position[value]] for value in values if value in position])

    def __reduce__(self) -> tuple[Any, ...]:
        return Pool, (self.values, self.scoring)


def domain_of(values: Sequence[Any]) -> AbstractSet[Any]:
    return Span(values) if isinstance(values, range) and len(values) > MOST_LISTED else frozenset(values)


def ends_of(domain: AbstractSet[Any]) -> Iterable[Any]:
    """Values among which are its least and its greatest."""
    return (domain.range[0], domain.range[-1]) if isinstance(domain, Span) else domain


class Span(AbstractSet[Any]):
    """A long range as a set that cannot change."""

    def __init__(self, values: range) -> None:
        self.range = values

    @classmethod
    def _from_iterable(cls, values: Iterable[Any]) -> frozenset[Any]:
        return frozenset(values)

    def __len__(self) -> int:
        return len(self.range)

    def __iter__(self) -> Iterator[int]:
        return iter(self.range)

    def __contains__(self, value: object) -> bool:
        return value in _Positions(self.range)

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, Span) and self.range == other.range) or super().__eq__(other)

    def __hash__(self) -> int:
        return hash(self.range)

    def __and__(self, other: AbstractSet[Any]) -> AbstractSet[Any]:
        return Pool(self.range, None).kept(other)

    __rand__ = __and__

    def __repr__(self) -> str:
        return f"Span({self.range!r})"


class _Positions(Mapping[Any, int]):
    def __init__(self, values: range) -> None:
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[int]:
        return iter(self._values)

    def __getitem__(self, value: Any) -> int:
        try:
            if int(value) == value:
                return self._values.index(int(value))
        except (TypeError, ValueError, OverflowError):
            pass
        raise KeyError(value)
