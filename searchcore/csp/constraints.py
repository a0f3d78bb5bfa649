"""`Constraint`, and the basic constraints. Each names the file in `propagators` that a search runs for it.

Their `prune` methods serve the functions of `steps`, and a search where the numbers outgrow a propagator.
"""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from itertools import product
from typing import TYPE_CHECKING, Any

from searchcore.core.errors import InputError, ProblemError
from searchcore.csp.arguments import (
    RELATIONS,
    capped_product,
    checked_relation,
    distinct,
    exact,
    in_order,
)

if TYPE_CHECKING:
    from searchcore.csp.local_store import LocalStore

Domain = AbstractSet[Any]
Survivors = Callable[[Any], int]
"""For a value of one variable, how many values another variable would keep."""

_MOST_PAIRS = 250_000
_MOST_COMBINATIONS = 1_000


class Constraint(ABC):
    """A rule over some variables. Write `holds` in a subclass, and `propagate` or `prune` to search less."""

    reversibles = 0
    """How many reversible ints `propagate` has."""
    _posted_by = "rule"

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "holds" in vars(cls):  # a new rule must not inherit the pruning of the old one
            for name in ("prune", "propagate", "_allows", "_survivors"):
                if name not in vars(cls):
                    setattr(cls, name, getattr(Constraint, name))
        ours = next(base for base in cls.__mro__ if base.__module__.startswith("searchcore."))
        methods = [name for name in dir(ours) if not name.startswith("__") and callable(getattr(ours, name))]
        if any(getattr(cls, name) is not getattr(ours, name) for name in methods):
            by_sets = "rule" if cls.prune is Constraint.prune else "hosted"
            cls._posted_by = by_sets if cls.propagate is Constraint.propagate else "custom"

    def __init__(self, variables: Iterable[Hashable]) -> None:
        if not (hasattr(variables, "__iter__") or hasattr(variables, "__getitem__")):
            raise InputError(f"{type(self).__name__} takes a collection of variables, not {variables!r:.80}")
        self.variables = tuple(in_order(variables))
        if len(distinct(type(self).__name__, self.variables)) < len(self.variables):
            name = next(name for name, times in Counter(self.variables).items() if times > 1)
            raise InputError(f"{type(self).__name__} names the variable {name!r} more than once")

    @abstractmethod
    def holds(self, *values: Any) -> bool:
        """Whether the rule allows these values, one for each of `variables`."""

    def propagate(self, store: LocalStore) -> None:  # noqa: B027
        """Narrow the domains of `variables`, which must be whole numbers. Unlike `prune`, this compiles.

        It must keep every value that is part of a solution. The engine calls it again after any change, and
        checks `holds` itself.
        """

    def prune(self, domains: Sequence[Domain]) -> Sequence[Domain] | None:
        """The values that each of `variables` may keep, or `None` for a dead end.

        It must keep every value that is part of a solution, and must not change the sets that it is given.
        The engine calls it again after any change, and checks `holds` itself. This default tries all
        combinations, once there are few enough.
        """
        unfixed = sum(len(domain) > 1 for domain in domains)
        most = _MOST_PAIRS if unfixed == 2 else _MOST_COMBINATIONS
        if unfixed > 1 and capped_product(map(len, domains), most) > most:
            return domains
        return [supported(self, domains, place) for place in range(len(domains))]

    def _allows(self, values: Mapping[int, Any]) -> bool:
        """Whether the values chosen so far, by place in `variables`, break nothing yet."""
        arity = len(self.variables)
        return len(values) < arity or bool(self.holds(*(values[place] for place in range(arity))))

    def _survivors(self, domains: Sequence[Domain], place: int, other: int) -> Survivors | None:
        """How the variable at `place` bears on the one at `other`, or `None` if that is not cheap to say."""
        if len(domains) != 2:
            return None
        if place == 0:
            return lambda value: sum(bool(self.holds(value, partner)) for partner in domains[1])
        return lambda value: sum(bool(self.holds(partner, value)) for partner in domains[0])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self.variables)!r})"


def pruned(constraint: Constraint, domains: Sequence[frozenset[Any]]) -> list[frozenset[Any]] | None:
    """What `prune` leaves of the domains, checked by `holds` once each has one value; None at a dead end."""
    kept = constraint.prune(domains)
    if kept is None:
        return None
    if len(kept) != len(domains):
        raise ProblemError(f"{constraint!r}.prune gave {len(kept)} domains for {len(domains)} variables")
    left = [old if new is old else old.intersection(new) for old, new in zip(domains, kept, strict=True)]
    if not all(left):
        return None
    if sum(map(len, left)) == len(left) and not constraint.holds(*(value for (value,) in left)):
        return None
    return left


def supported(constraint: Constraint, domains: Sequence[Domain], place: int) -> Domain:
    """The values at `place` that some combination of the other variables' values allows."""
    before, after, holds = domains[:place], domains[place + 1 :], constraint.holds
    return {v for v in domains[place] if any(holds(*row) for row in product(*before, (v,), *after))}


class Predicate(Constraint):
    """`function(*values)` is true. It must be pure, and defined for all values in the domains."""

    def __init__(self, function: Callable[..., object], variables: Iterable[Hashable]) -> None:
        if not callable(function):
            raise InputError(f"Predicate takes a function and then the variables, not {function!r}")
        super().__init__(variables)
        self.function = function

    def holds(self, *values: Any) -> bool:
        return bool(self.function(*values))


class Table(Constraint):
    """The variables' values, in order, are one of the `rows`."""

    _posted_by = "table"

    def __init__(self, variables: Iterable[Hashable], rows: Iterable[Iterable[Any]]) -> None:
        super().__init__(variables)
        try:
            self.rows = dict.fromkeys(map(tuple, rows))
        except TypeError as error:
            raise InputError(f"each row of a Table must be a sequence of hashable values: {error}") from error
        for row in self.rows:
            if len(row) != len(self.variables):
                raise InputError(f"a Table over {len(self.variables)} variables has the row {row!r}")

    def holds(self, *values: Any) -> bool:
        return values in self.rows

    def _live_rows(self, domains: Sequence[Domain]) -> list[tuple[Any, ...]]:
        return [row for row in self.rows if all(map(operator.contains, domains, row))]

    def prune(self, domains: Sequence[Domain]) -> Sequence[Domain] | None:
        rows = self._live_rows(domains)
        return [set(column) for column in zip(*rows, strict=True)] if rows else None

    def _survivors(self, domains: Sequence[Domain], place: int, other: int) -> Survivors | None:
        pairs = {(row[place], row[other]) for row in self._live_rows(domains)}
        return Counter(value for value, _ in pairs).__getitem__


class AllDifferent(Constraint):
    """No two variables are equal; with `offsets`, no two of `value + offset` are.

    `strength` is how hard it prunes: by naked and hidden "singles", to "bounds" consistency, or by a
    "matching", which leaves only values that are part of a solution of this constraint.
    """

    _posted_by = "distinct"
    strength = "singles"

    def __init__(
        self,
        variables: Iterable[Hashable],
        offsets: Iterable[int] | None = None,
        *,
        strength: str = "singles",
    ) -> None:
        super().__init__(variables)
        if strength not in ("singles", "bounds", "matching"):
            raise InputError(f"strength must be singles, bounds or matching; got {strength!r}")
        self.strength = strength
        try:
            shifts = () if offsets is None else tuple(map(operator.index, offsets))
        except TypeError:
            raise InputError("the offsets of AllDifferent must be whole numbers") from None
        if offsets is not None and len(shifts) != len(self.variables):
            raise InputError(f"AllDifferent has {len(self.variables)} variables but {len(shifts)} offsets")
        self.offsets = shifts if any(shifts) else None

    def key(self, place: int, value: Any) -> Any:
        """What must differ, for a value of the variable at `place`."""
        return value + self.offsets[place] if self.offsets else value

    def holds(self, *values: Any) -> bool:
        return AllDifferent._allows(self, dict(enumerate(values)))

    def _allows(self, values: Mapping[int, Any]) -> bool:
        return len({self.key(place, value) for place, value in values.items()}) == len(values)

    def prune(self, domains: Sequence[Domain]) -> Sequence[Domain] | None:
        if not self.offsets:
            return _singles(domains)
        keys = _singles([{self.key(place, v) for v in domain} for place, domain in enumerate(domains)])
        if keys is None:
            return None
        return [{v for v in domain if self.key(p, v) in keys[p]} for p, domain in enumerate(domains)]

    def _survivors(self, domains: Sequence[Domain], place: int, other: int) -> Survivors | None:
        keys = {self.key(other, v) for v in domains[other]} if self.offsets else domains[other]
        return lambda value: len(keys) - (self.key(place, value) in keys)


def _singles(domains: Sequence[Domain]) -> Sequence[Domain] | None:
    """Naked singles: a fixed value leaves the others. Hidden singles: a needed value has one place."""
    fixed = [value for domain in domains if len(domain) == 1 for value in domain]
    taken = set(fixed)
    if len(taken) < len(fixed):
        return None
    domains = [d if len(d) == 1 or d.isdisjoint(taken) else d - taken for d in domains]
    if any(len(domain) > len(domains) for domain in domains):
        return domains
    once: set[Any] = set()
    twice: set[Any] = set()
    for domain in domains:
        twice |= once & domain
        once |= domain
    if len(once) != len(domains):
        return domains if len(once) > len(domains) else None
    hidden = once - twice - taken
    return [domain & hidden or domain for domain in domains] if hidden else domains


Feature = int | Callable[[Any], Hashable]


class Agree(Constraint):
    """Two variables' values agree on a feature, as crossing words do on a letter.

    A feature is an index, for `value[index]`, or a function of the value. A value that is too short for
    the index agrees with nothing.
    """

    _posted_by = "agree"

    def __init__(self, x: Hashable, x_feature: Feature, y: Hashable, y_feature: Feature) -> None:
        super().__init__((x, y))
        self.features = x_feature, y_feature
        for feature in self.features:
            if not (isinstance(feature, int) or callable(feature)):
                raise InputError(f"a feature is an index or a function, not {feature!r}")

    def labels(self, place: int, values: Iterable[Any]) -> dict[Any, Hashable]:
        """The feature of each value that has one, for the variable at `place`."""
        feature = self.features[place]
        if not isinstance(feature, int):
            return {value: feature(value) for value in values}
        try:
            return {value: value[feature] for value in values if -len(value) <= feature < len(value)}
        except TypeError as error:
            raise InputError(f"Agree cannot index the values of {self.variables[place]!r}: {error}") from None

    def holds(self, *values: Any) -> bool:
        return not set(self.labels(0, values[:1]).values()).isdisjoint(self.labels(1, values[1:]).values())

    def prune(self, domains: Sequence[Domain]) -> Sequence[Domain] | None:
        sides = self.labels(0, domains[0]), self.labels(1, domains[1])
        shared = set(sides[0].values()) & set(sides[1].values())
        return [{value for value, label in side.items() if label in shared} for side in sides]

    def _survivors(self, domains: Sequence[Domain], place: int, other: int) -> Survivors | None:
        mine = self.labels(place, domains[place])
        theirs = Counter(self.labels(other, domains[other]).values())
        return lambda value: theirs[mine[value]] if value in mine else 0


class Linear(Constraint):
    """A weighted sum compared with a number: `Linear({"a": 2, "b": -1}, "<=", 7)`.

    A plain list of variables gives each the weight 1. Floats count as the decimals that they print as, so
    0.1 + 0.2 is 0.3.
    """

    _posted_by = "sums"

    def __init__(self, terms: Mapping[Any, Any] | Iterable[Hashable], relation: str, total: Any) -> None:
        super().__init__(terms)
        weights = terms.values() if isinstance(terms, Mapping) else [1] * len(self.variables)
        self.weights = tuple(map(exact, weights))
        self.relation = checked_relation(relation)
        self.total = exact(total)

    @property
    def _terms(self) -> dict[Hashable, Any]:
        return dict(zip(self.variables, self.weights, strict=True))

    def value(self, values: Iterable[Any]) -> Any:
        """The weighted sum."""
        return sum(map(operator.mul, self.weights, map(exact, values)))

    def holds(self, *values: Any) -> bool:
        return bool(RELATIONS[self.relation](self.value(values), self.total))

    def prune(self, domains: Sequence[Domain]) -> Sequence[Domain] | None:
        """Bounds consistency: a value goes if the others' extremes cannot make up the rest."""
        if self.relation == "!=":
            return super().prune(domains) if sum(len(domain) > 1 for domain in domains) < 2 else domains
        terms = [{v: w * exact(v) for v in domain} for w, domain in zip(self.weights, domains, strict=True)]
        lows, highs = [min(term.values()) for term in terms], [max(term.values()) for term in terms]
        room_above, room_below = self.total - sum(lows), self.total - sum(highs)
        fits = RELATIONS[self.relation]
        kept = []
        for term, low, high in zip(terms, lows, highs, strict=True):
            if self.relation == "==":
                kept.append({v for v, t in term.items() if room_below + high <= t <= room_above + low})
            else:
                rest = room_above + low if "<" in self.relation else room_below + high
                kept.append({v for v, t in term.items() if fits(t, rest)})
        return kept
