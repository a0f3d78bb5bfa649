"""What a constraint uses to post its propagators, and the hidden variables and the memory that they need."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

from searchcore.core.errors import InputError
from searchcore.csp.arguments import common_denominator, exact
from searchcore.csp.branching import HEADER
from searchcore.csp.constraints import Constraint, Domain
from searchcore.csp.looks import Look, watched
from searchcore.csp.model import Model, Settings
from searchcore.csp.pools import LARGEST, MOST_VALUES, Pool
from searchcore.csp.propagation import PROPAGATOR_RECORD, RATES, REACTS
from searchcore.csp.propagators import Propagator
from searchcore.csp.store import OPEN, RECORD, ROOM_OF_A_CELL

T = TypeVar("T")

MOST_WORTH_BITS = 1 << 16
"""A longer range gets a bit set only for a constraint that cannot work without."""
_SCAN = 48


class Posted(NamedTuple):
    record: int
    propagator: Propagator
    gate: int
    source: Constraint
    scope: list[int]
    tallies: int | None
    """The variable whose weight counts its failures, if not those of its constraint."""


class Builder:
    """A variable is named by its record in the store, and `pools` has its values. `look` heeds the limits."""

    source: Constraint
    scope: list[int]
    """The model's constraint that is being posted, and its variables."""

    def __init__(self, model: Model, settings: Settings, narrowed: Mapping[int, Domain], look: Look) -> None:
        self.model, self.settings, self.look = model, settings, look
        self.size = HEADER + RECORD * len(model.pools)
        self.pools = dict(zip(range(HEADER, self.size, RECORD), model.pools, strict=True))
        self.narrowed = {HEADER + RECORD * v: domain for v, domain in self.watched(narrowed.items())}
        self.may_tabulate = True
        self.ran_user_code = False
        """If so, what is built serves one search only: that code's answers might change."""
        self.posted: list[Posted] = []
        self.watches: dict[int, list[int]] = {}
        self.holed: set[int] = set()
        self.orders: list[tuple[int, int, int, int]] = []
        self.viewed: dict[int, int] = {}
        """The declared variable behind each that `numbers` has made."""
        self.scales: dict[int, int] = {}
        """For each that `numbers` has given, the factor that made its values whole, if one was needed."""
        self.tasks: list[int] = []
        self.contents: list[tuple[int, Iterable[int]]] = []
        self.room = self.scratch = self.scan = 0
        self.gate, self.gated = OPEN, list[int]()
        self._made: dict[Hashable, Any] = {}

    @property
    def is_arc(self) -> bool:
        return self.settings.inference == "arc"

    def variable(self, name: Hashable) -> int:
        return HEADER + RECORD * self.model.numbers[name]

    def variables(self, names: Iterable[Hashable]) -> list[int]:
        return self.scope if names is self.source.variables else list(map(self.variable, self.watched(names)))

    def begin(self, source: Constraint, scope: Iterable[int]) -> None:
        self.source, self.scope = source, [HEADER + RECORD * v for v in scope]

    def once(self, name: Hashable, make: Callable[..., T], *args: Any) -> T:
        """What many variables or constraints have in common is made one time."""
        if (make, name) not in self._made:
            self._made[make, name] = make(*args)
        made: T = self._made[make, name]
        return made

    def watched(self, items: Iterable[T]) -> Iterable[T]:
        return watched(items, self.look)

    # Posting

    @staticmethod
    @cache
    def propagators(name: str) -> Any:
        """A file of `propagators`. A process imports only those that its models use."""
        return import_module(f"searchcore.csp.propagators.{name}")

    def add(self, constraint: Constraint) -> None:
        """Post a constraint's propagators, by the `post` function of the file that its class names."""
        if constraint.variables:
            self.propagators(constraint._posted_by).post(self, constraint)
        else:
            self.ran_user_code = True
            if not constraint.holds():
                self.fail()

    def post(
        self,
        propagator: Propagator,
        variables: Sequence[int],
        events: int | Iterable[int],
        tallies: int | None = None,
    ) -> None:
        """Run a propagator on these events, or each one's own events, of the variables."""
        record, watches = self.allocate(PROPAGATOR_RECORD), self.watches
        self.posted.append(Posted(record, propagator, self.gate, self.source, self.scope, tallies))
        flags = REACTS * (propagator.react is not None) | RATES * (propagator.rate is not None)
        each = repeat(events) if isinstance(events, int) else events
        for place, (x, wanted) in enumerate(zip(self.watched(variables), each, strict=False)):
            watches.setdefault(x, []).extend((wanted | flags, record, place))
        if self.gate != OPEN:
            self.gated += variables

    @contextmanager
    def behind(self, gate: int) -> Iterator[list[int]]:
        """Post propagators that run only while a cell is not 0. Gives the variables that they watch."""
        outer = self.gate, self.gated
        self.gate, self.gated = gate, []
        yield self.gated
        self.gate, self.gated = outer

    def restrict(self, x: int, codes: Iterable[int]) -> None:
        self.propagators("member").post(self, x, codes)

    def fail(self) -> None:
        self.restrict(self.new_variable(0, 0), ())

    # Memory

    def allocate(self, count: int, contents: Iterable[int] | None = None) -> int:
        """Cells that backtracking leaves alone. They start as 0, or with these contents."""
        self.size += count
        if contents is not None:
            self.contents.append((self.size - count, contents))
        return self.size - count

    def reversible(self, count: int = 1) -> int:
        """Reversible ints that start as 0, two cells apart."""
        self.room += count * ROOM_OF_A_CELL
        return self.allocate(2 * count)

    def need_scratch(self, count: int) -> None:
        self.scratch = max(self.scratch, count)

    # Variables

    def new_variable(self, low: int, high: int) -> int:
        """A hidden variable. Propagation alone must fix it, unless no solution depends on its value."""
        x, values = self.allocate(RECORD), range(low, high + 1)
        self.pools[x] = self.once((low, high), Pool, values, None)
        return x

    def prefer_holes(self, variables: Iterable[int]) -> None:
        self.holed.update(x for x in self.watched(variables) if len(self.pools[x].span) <= MOST_WORTH_BITS)

    def prefer_small_changes(self, variables: Iterable[int]) -> None:
        """For a propagator whose work grows with the size of these variables' domains."""
        if any(len(self.pools[x].span) > 64 for x in variables):
            self.scan = _SCAN

    def need_holes(self, variables: Iterable[int]) -> None:
        for x in self.watched(variables):
            if (size := len(self.pools[x].span)) > MOST_VALUES:
                raise InputError(
                    f"{type(self.source).__name__} takes variables of at most {MOST_VALUES:,} values, "
                    f"and one of {list(self.source.variables)!r:.80} has {size:,}"
                )
            self.holed.add(x)

    def values_by_code(self, variables: Iterable[int]) -> tuple[Sequence[Any] | None, ...] | None:
        """The argument of `twins.holds_at`."""
        values = tuple(
            None if self.pools[x].own_range else self.pools[x].values for x in self.watched(variables)
        )
        return values if any(values) else None

    def numbers(self, x: int) -> int | None:
        """A variable for doing arithmetic on this one; None if its values are too large for that."""
        return x if self.pools[x].own_range else self.once(x, self._numbers, x)

    def whole(self, x: int) -> int:
        """The same, for a constraint that takes only whole numbers."""
        try:
            y = self.numbers(x)
        except InputError:
            y = None
        if y is None or y in self.scales:
            name = list(self.model.numbers)[(x - HEADER) // RECORD]
            kind = type(self.source).__name__
            raise InputError(f"{kind} needs whole numbers within 2**60 of 0, which {name!r} does not have")
        return y

    def _numbers(self, x: int) -> int | None:
        pool = self.pools[x]
        is_range = isinstance(pool.values, range)
        scale, whole = (1, pool.values) if is_range else self.once(pool, _scaled, pool.values, self.look)
        ends = (whole[0], whole[-1]) if is_range else whole
        low, high = min(ends), max(ends)
        if max(-low, high) > LARGEST:
            return None
        y = x
        if len(whole) > 2 or list(whole) != list(pool.span):
            y = self.new_variable(low, high)
            self.viewed[y] = x
            with self.behind(OPEN):
                if isinstance(whole, range) and len(whole) > 1:
                    self.propagators("sums").post_terms(self, {y: 1, x: -whole.step}, whole[0], whole[0])
                else:
                    self.propagators("lookup").post_table(self, x, 0, whole, y)
        if scale != 1:
            self.scales[y] = scale
        return y


def _scaled(values: Sequence[Any], look: Look) -> tuple[int, Sequence[int]]:
    ratios = list(map(exact, watched(values, look)))
    scale = common_denominator(watched(ratios, look))
    return scale, [int(ratio * scale) for ratio in watched(ratios, look)]
