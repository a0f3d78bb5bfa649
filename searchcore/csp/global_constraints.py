"""Constraints for choosing, counting, sequencing and scheduling."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import accumulate, chain, pairwise
from typing import Any

from searchcore.core.errors import InputError
from searchcore.csp.arguments import RELATIONS, checked_relation, distinct, exact, in_order
from searchcore.csp.constraints import Constraint
from searchcore.csp.pools import LARGEST


class Element(Constraint):
    """`items[index] == result`, where `index` and `result` name variables.

    `items` is a sequence, which counts from 0, or a mapping. If they are `named`, they are variables too.
    An index that has no item is ruled out.
    """

    _posted_by = "element"

    def __init__(
        self,
        index: Hashable,
        items: Mapping[Any, Any] | Iterable[Any],
        result: Hashable,
        *,
        named: bool = False,
    ) -> None:
        if isinstance(items, set | frozenset) or not isinstance(items, Iterable):
            raise InputError(f"the items of Element must be a sequence or a mapping, not {items!r:.80}")
        listed = items.tolist() if hasattr(items, "tolist") else items
        self.items = dict(listed) if isinstance(listed, Mapping) else dict(enumerate(listed))
        self.index, self.result, self.named = index, result, bool(named)
        super().__init__(distinct("Element", [index, result, *(self.items.values() if named else ())]))
        distinct("Element", self.items.values())

    def holds(self, *values: Any) -> bool:
        known = dict(zip(self.variables, values, strict=True))
        if known[self.index] not in self.items:
            return False
        item = self.items[known[self.index]]
        return bool((known[item] if self.named else item) == known[self.result])


class Count(Constraint):
    """How many of the variables equal `value`, compared with a total: `Count(days, "night", "<=", 3)`.

    If the total is `named`, it is a variable.
    """

    _posted_by = "count"

    def __init__(
        self, variables: Iterable[Hashable], value: Any, relation: str, total: Any, *, named: bool = False
    ) -> None:
        super().__init__(variables)
        self.counted, self.value, self.named = self.variables, value, bool(named)
        self.relation, self.total = checked_relation(relation), total if named else exact(total)
        self.variables = distinct("Count", [*self.counted, *[total] * self.named])
        distinct("Count", [value])

    def holds(self, *values: Any) -> bool:
        total = values[self.variables.index(self.total)] if self.named else self.total
        return bool(RELATIONS[self.relation](values[: len(self.counted)].count(self.value), total))


class Regular(Constraint):
    """A finite automaton accepts the variables' values, in order.

    `transitions` is `{state: {value: next state}}`, with an entry for every state, or
    `{(state, value): next state}`. A value for which a state has no transition is rejected.
    """

    _posted_by = "regular"

    def __init__(
        self,
        variables: Iterable[Hashable],
        transitions: Mapping[Any, Any],
        start: Hashable,
        accepting: Iterable[Hashable],
    ) -> None:
        super().__init__(variables)
        if not isinstance(accepting, Iterable):
            raise InputError(f"accepting must be a collection of states, not {accepting!r}")
        self.transitions, self.start = _nested(transitions), start
        self.accepting = frozenset(distinct("Regular", accepting))
        targets = chain.from_iterable(map(dict.values, self.transitions.values()))
        for role, states in ("start", [start]), ("accepting", in_order(self.accepting)), ("next", targets):
            for state in distinct("Regular", states):
                if state not in self.transitions:
                    raise InputError(
                        f"the automaton's {role} state {state!r} is missing from its transitions; "
                        "a state that has none is written `state: {}`"
                    )

    def holds(self, *values: Any) -> bool:
        state = self.start
        for value in values:
            if value not in self.transitions[state]:
                return False
            state = self.transitions[state][value]
        return state in self.accepting


def _nested(transitions: Mapping[Any, Any]) -> dict[Any, dict[Any, Any]]:
    if isinstance(transitions, Mapping):
        if all(issubclass(kind, Mapping) for kind in set(map(type, transitions.values()))):
            return {state: dict(steps) for state, steps in transitions.items()}
        if all(isinstance(key, tuple) and len(key) == 2 for key in transitions):
            states = distinct("Regular", [*(state for state, _ in transitions), *transitions.values()])
            nested: dict[Any, dict[Any, Any]] = {state: {} for state in states}
            for (state, value), target in transitions.items():
                nested[state][value] = target
            return nested
    raise InputError("transitions must be {state: {value: next state}} or {(state, value): next state}")


class NoOverlap(Constraint):
    """Tasks run one at a time. The variables are their starts, and a task of no duration overlaps nothing."""

    _posted_by = "disjunctive"

    def __init__(self, starts: Iterable[Hashable], durations: Iterable[int] | Mapping[Any, int]) -> None:
        super().__init__(starts)
        self.durations = _amounts(self, "duration", durations)

    def holds(self, *values: Any) -> bool:
        tasks = sorted(task for task in zip(values, self.durations, strict=True) if task[1])
        return all(start + duration <= later for (start, duration), (later, _) in pairwise(tasks))


class Cumulative(Constraint):
    """The tasks that run at any time demand at most `capacity` together. The variables are their starts."""

    _posted_by = "cumulative"

    def __init__(
        self,
        starts: Iterable[Hashable],
        durations: Iterable[int] | Mapping[Any, int],
        demands: Iterable[int] | Mapping[Any, int],
        capacity: int,
    ) -> None:
        super().__init__(starts)
        self.durations = _amounts(self, "duration", durations)
        self.demands = _amounts(self, "demand", demands)
        self.capacity = _amount("the capacity of Cumulative", capacity)

    def holds(self, *values: Any) -> bool:
        changes = []
        for start, duration, demand in zip(values, self.durations, self.demands, strict=True):
            changes += [(start, demand), (start + duration, -demand)] * (duration > 0)
        return max(accumulate(change for _, change in sorted(changes)), default=0) <= self.capacity


class Implies(Constraint):
    """If `variable` has `value`, then `constraint` holds."""

    _posted_by = "gate"

    def __init__(self, variable: Hashable, value: Any, constraint: Constraint) -> None:
        if not isinstance(constraint, Constraint) or not hasattr(constraint, "variables"):
            raise InputError(f"Implies takes a variable, a value and a Constraint; got {constraint!r:.80}")
        self.variable, self.value, self.constraint = variable, value, constraint
        super().__init__(distinct("Implies", [*constraint.variables, variable]))
        distinct("Implies", [value])

    def holds(self, *values: Any) -> bool:
        inner = values[: len(self.constraint.variables)]
        return values[self.variables.index(self.variable)] != self.value or bool(
            self.constraint.holds(*inner)
        )


def _amounts(constraint: Constraint, what: str, given: Iterable[int] | Mapping[Any, int]) -> tuple[int, ...]:
    """One for each task: in order, or by its name."""
    kind, names = type(constraint).__name__, constraint.variables
    if not isinstance(given, Iterable) or isinstance(given, set | frozenset):
        raise InputError(
            f"{kind} takes a sequence or a mapping with a {what} for each task, not {given!r:.80}"
        )
    listed: Sequence[Any] = [given.get(name) for name in names] if isinstance(given, Mapping) else list(given)
    if len(listed) != len(names):
        raise InputError(f"{kind} has {len(names)} tasks but {len(listed)} {what}s")
    amounts = tuple(
        _amount(f"the {what} of {name!r}", each) for name, each in zip(names, listed, strict=True)
    )
    if sum(amounts) > LARGEST:
        raise InputError(f"the {what}s of {kind} add up to more than 2**60")
    return amounts


def _amount(what: str, amount: Any) -> int:
    if not hasattr(amount, "__index__") or amount < 0:
        raise InputError(f"{what} must be a whole number, 0 or more; got {amount!r}")
    return operator.index(amount)
