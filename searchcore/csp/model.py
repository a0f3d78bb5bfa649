"""A model by numbers: its variables' values, its constraints' scopes, and the settings of its search."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import attrs

from searchcore.core.errors import InputError, ProblemError
from searchcore.csp.arguments import in_order
from searchcore.csp.constraints import Constraint, Domain, Linear
from searchcore.csp.pools import LARGEST, MOST_VALUES, Pool, Scores

INFERENCES = ("none", "forward", "arc")
VARIABLE_ORDERS = ("input", "mrv", "mrv_degree", "dom_wdeg")
VALUE_ORDERS = ("input", "least_constraining", "promise", "score", "split")

T = TypeVar("T")

_WORTH_SHARING = 1000


def _one_of(choices: Sequence[str]) -> Callable[[object, attrs.Attribute[Any], Any], None]:
    def check(_: object, field: attrs.Attribute[Any], value: Any) -> None:
        if value not in choices:
            raise InputError(f"{field.name} must be one of {', '.join(choices)}; got {value!r}")

    return check


def _seed(seed: Any) -> int | None:
    if seed is not None and not hasattr(seed, "__index__"):
        raise InputError(f"seed must be a whole number or None, not {seed!r}")
    return None if seed is None else operator.index(seed)


@attrs.frozen(kw_only=True)
class Settings:
    inference: str = attrs.field(default="arc", validator=_one_of(INFERENCES))
    variable_order: str = attrs.field(default="dom_wdeg", validator=_one_of(VARIABLE_ORDERS))
    value_order: str = attrs.field(default="input", validator=_one_of(VALUE_ORDERS))
    restarts: bool = attrs.field(default=False, converter=bool)
    seed: int | None = attrs.field(default=None, converter=_seed)


class Choices(NamedTuple):
    """A state: the values left to each variable, and a bit for each variable that has been assigned."""

    domains: tuple[Domain, ...]
    assigned: int


def final_state(values: Sequence[Any]) -> Choices:
    domains: Iterable[Domain] = map(frozenset, zip(values))
    if len(values) > _WORTH_SHARING:  # by identity, since True and 1 are equal
        sets = {
            key: frozenset([value]) for key, value in dict(zip(map(id, values), values, strict=True)).items()
        }
        domains = map(sets.__getitem__, map(id, values))
    return Choices(tuple(domains), (1 << len(values)) - 1)


def number(value: Any) -> Any:
    """An exact objective as it is reported."""
    return int(value) if value.denominator == 1 else float(value)


class Model:
    """Variables are numbered in the order added. Copies of a `CSP` share a model until one adds to it."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}
        self.pools: list[Pool] = []
        self.constraints: list[Constraint] = []
        self.scopes: list[tuple[int, ...]] = []
        self.watchers: list[list[int]] = []
        """For each variable, its constraints."""
        self.objective: Linear | None = None
        self.shared = False
        self.work = 0
        """The work done on this model in Python, by which "auto" decides to go native."""
        self.lowered: dict[Hashable, Any] = {}
        """What has been prepared for searching this model, and can be used again."""
        self._pools: dict[Hashable, tuple[Pool, object]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "work": 0, "lowered": {}, "_pools": {}}

    def editable(self) -> Model:
        """This model if nothing else uses it, or else a copy."""
        if not self.shared:
            self.lowered = {}
            return self
        twin = Model()
        twin.numbers, twin.pools, twin.objective = dict(self.numbers), list(self.pools), self.objective
        twin.constraints, twin.scopes = list(self.constraints), list(self.scopes)
        twin.watchers, twin._pools = list(map(list, self.watchers)), dict(self._pools)
        return twin

    def once(self, name: Hashable, make: Callable[[], T]) -> T:
        """What was made under this name for an earlier search, or else `make()`."""
        if name not in self.lowered:
            self.lowered[name] = make()
        made: T = self.lowered[name]
        return made

    def need_objective(self) -> Linear:
        if self.objective is None:
            raise ProblemError("this CSP has nothing to optimise: call its set_objective first")
        return self.objective

    def number(self, name: Hashable) -> int:
        try:
            return self.numbers[name]
        except (KeyError, TypeError):
            raise InputError(f"there is no variable {name!r}") from None

    def kept(self, name: Hashable, values: Iterable[Any]) -> Domain:
        """Those of these values that the named variable has."""
        try:
            return self.pools[self.number(name)].kept(values)
        except TypeError as error:
            raise InputError(
                f"the variable {name!r} needs a collection of hashable values: {error}"
            ) from None

    def scope(self, constraint: Constraint) -> tuple[int, ...]:
        return tuple(map(self.number, constraint.variables))

    def add_variable(self, name: Hashable, values: Iterable[Any], scores: Scores | None) -> None:
        try:
            if name in self.numbers:
                raise InputError(f"the variable {name!r} is already there")
            pool = self._pool(values, scores)
        except TypeError as error:
            raise InputError(f"the variable {name!r} needs a hashable name and values: {error}") from None
        self.numbers[name] = len(self.pools)
        self.pools.append(pool)
        self.watchers.append([])

    def _pool(self, values: Iterable[Any], scores: Scores | None) -> Pool:
        """One pool for equal values; a tuple that was seen before is not even read again."""
        given = id(values), id(scores)
        if given in self._pools:
            return self._pools[given][0]
        if isinstance(values, range):
            if values[MOST_VALUES:] and max(abs(values.start), abs(values.stop)) > LARGEST:
                raise InputError(
                    f"a range of over {MOST_VALUES:,} values must lie within 2**60 of 0: {values!r}"
                )
            return self._pools.setdefault((values, id(scores)), (Pool(values, scores), None))[0]
        plain = values.tolist() if hasattr(values, "tolist") else values
        listed = tuple(dict.fromkeys(in_order(plain)))
        contents = listed, tuple(map(type, listed)), id(scores)
        pool = self._pools.setdefault(contents, (Pool(listed, scores), None))[0]
        if isinstance(values, tuple):
            self._pools[given] = pool, values  # holding the tuple keeps its id its own
        return pool

    def add(self, constraint: Constraint) -> None:
        scope = self.scope(constraint)
        for variable in scope:
            self.watchers[variable].append(len(self.constraints))
        self.constraints.append(constraint)
        self.scopes.append(scope)

    def values(self, row: Sequence[int]) -> list[Any]:
        """A solution's values, from their numbers, which count from 1."""
        return [pool.values[k - 1] for pool, k in zip(self.pools, row, strict=True)]

    def objective_value(self, values: Sequence[Any]) -> Any:
        """The exact objective of a solution."""
        if self.objective is None:
            return 0
        return self.objective.value(values[variable] for variable in self.scope(self.objective))
