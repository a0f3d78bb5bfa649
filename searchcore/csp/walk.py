"""Backtracking over a model in Python: give a variable a value, or else take that value away."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from searchcore.core.result import Event
from searchcore.csp import ordering
from searchcore.csp.constraints import Linear
from searchcore.csp.inference import Inference
from searchcore.csp.model import Choices, Domains, Model, Settings
from searchcore.runtime.run import Run

if TYPE_CHECKING:
    from random import Random

SWITCH_WORK = 1_000_000
"""The values looked at in Python, over all searches of one model, after which "auto" goes native."""
SWITCH_NOW = 1 << 62
"""A node count that no search reaches: given to `Run.on_look`, it changes back end by work done."""

_WORK_BETWEEN_LOOKS = 10_000


class _Stopped(Exception):
    """A limit was reached, perhaps in the middle of propagating."""


class Walk:
    """One search. `solutions()` pauses at each solution; under "min" or "max", at each better one."""

    def __init__(self, model: Model, settings: Settings, domains: Domains, run: Run, goal: str) -> None:
        self.model, self.settings, self.run = model, settings, run
        self.inference = Inference(model, settings.inference, self._spend)
        self.expanded = self.generated = self.stored = self.pruned = self.restarts = 0
        self.stopped = False
        self.deepest = Choices(tuple(domains), 0)
        self.root = domains
        self._stack: list[tuple[Domains, int, int, Any]] = []
        """For each choice on the path: the domains and assigned variables before it, and the choice."""
        self._unlooked = 0
        self._chance = None if settings.seed is None else _chance(settings.seed)
        self._costs: dict[Any, Any] = {}
        self._bound: Linear | None = None
        if goal in ("min", "max") and model.objective is not None:
            weights = [weight if goal == "min" else -weight for weight in model.objective.weights]
            self._costs = dict(zip(model.scope(model.objective), weights, strict=True))
        self._optimising = goal in ("min", "max")

    @property
    def counts(self) -> tuple[int, ...]:
        return self.expanded, self.generated, self.stored, self.pruned, 0, self.restarts + 1

    def solutions(self) -> Iterator[list[Any]]:
        try:
            yield from self._search()
        except _Stopped:
            self.stopped = True

    def remaining(self) -> list[Domains]:
        """The parts of the tree that lie beyond the solution at which the walk has paused."""
        return [_without(domains, variable, value) for domains, _, variable, value in reversed(self._stack)]

    def _search(self) -> Iterator[list[Any]]:
        run, stack, infer, observe = self.run, self._stack, self.inference, self._observe
        patience = ordering.FIRST_PATIENCE if self.settings.restarts else math.inf
        failures, domains, assigned = 0, list(self.root), 0
        observe("generate", domains, assigned)
        alive = infer.start(domains)
        if alive:
            self.root = list(domains)
        while True:
            free = self._free(domains, assigned) if alive else []
            if free:
                if self.expanded >= run.due and run.stopped(self.expanded):
                    raise _Stopped
                self.expanded += 1
                self.generated += 1
                if len(stack) >= self.stored:
                    self.stored, self.deepest = len(stack) + 1, Choices(tuple(domains), assigned)
                observe("expand", domains, assigned)
                variable, value = self._choose(domains, free)
                stack.append((domains, assigned, variable, value))
                domains, assigned = domains.copy(), assigned | 1 << variable
                domains[variable] = frozenset((value,))
                observe("generate", domains, assigned)
                alive = infer.after_choice(domains, variable, assigned) and self._may_improve(domains)
                continue

            if alive:
                observe("goal", domains, assigned)
                values = [value for (value,) in domains]
                yield values
                if self._optimising:
                    cost = Linear(self._costs, "<", 0).value(values[variable] for variable in self._costs)
                    self._bound = Linear(self._costs, "<", cost)
                else:
                    patience = math.inf  # a restart would find this solution again
            else:
                observe("prune", domains, assigned)
                self.pruned += 1
                failures += 1
            if failures > patience and len(stack) > 1:
                while len(stack) > 1:
                    observe("backtrack", *stack.pop()[:2])
                domains, assigned, _, _ = stack.pop()
                failures, patience = 0, patience * ordering.PATIENCE_GROWTH
                self.restarts += 1
                self._chance = self._chance or _chance(0)
                alive = self._may_improve(domains)
            elif stack:
                domains, assigned, variable, value = stack.pop()
                observe("backtrack", domains, assigned)
                domains = _without(domains, variable, value)
                self.generated += 1
                observe("generate", domains, assigned)
                alive = bool(domains[variable]) and infer.after_removal(domains, [variable])
                alive = alive and self._may_improve(domains)
            else:
                return

    def _free(self, domains: Domains, assigned: int) -> list[int]:
        """The variables left to branch on. Arc consistency has checked all that have one value."""
        self._spend(2 * len(domains))
        if self.settings.inference == "arc":
            return [variable for variable, domain in enumerate(domains) if len(domain) > 1]
        return [variable for variable in range(len(domains)) if not assigned >> variable & 1]

    def _choose(self, domains: Domains, free: list[int]) -> tuple[int, Any]:
        model, settings, chance = self.model, self.settings, self._chance
        weights = self.inference.weights
        self._spend(len(weights))
        variable = ordering.choose_variable(model, settings.variable_order, domains, free, weights, chance)
        if settings.value_order == "input" and self._costs.get(variable):
            return variable, ordering.cheapest_value(domains[variable], self._costs[variable])
        order = settings.value_order
        return variable, ordering.choose_value(
            model, order, domains, variable, set(free), self.restarts, chance
        )

    def _may_improve(self, domains: Domains) -> bool:
        """Prune by the best solution so far, in turn with the constraints, until neither has more to say."""
        if self._bound is None:
            return True
        while changed := self.inference.enforce(domains, self._bound, list(self._costs)):
            if not self.inference.after_removal(domains, changed):
                return False
        return changed is not None

    def _spend(self, work: int) -> None:
        self.model.work += work
        self._unlooked += work
        if self._unlooked > _WORK_BETWEEN_LOOKS:
            self._unlooked = 0
            if self.run.stopped(self.expanded - 1):
                raise _Stopped
        if self.model.work > SWITCH_WORK and self.run.on_look:
            self.run.on_look(SWITCH_NOW)

    def _observe(self, kind: str, domains: Domains, assigned: int) -> None:
        if self.run.observer:
            self.run.observer(Event(kind, Choices(tuple(domains), assigned), len(self._stack)))


def _without(domains: Domains, variable: int, value: Any) -> Domains:
    rest = domains.copy()
    rest[variable] -= {value}
    return rest


def _chance(seed: int) -> Random:
    import random

    return random.Random(seed)
