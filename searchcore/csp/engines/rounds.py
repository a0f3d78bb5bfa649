"""The solver as `lns` uses it: in short rounds, perhaps on a restated model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from searchcore.core.result import Event
from searchcore.csp.engines.head_start import repaired
from searchcore.csp.engines.relaxation import relaxed
from searchcore.csp.looks import look_for
from searchcore.csp.model import Choices, number
from searchcore.csp.objective import Objective
from searchcore.csp.pools import Pool
from searchcore.csp.solver import Solver, answer
from searchcore.csp.walk import BOUND, EXHAUSTED, EXPANDED, LIMIT, MOST_NODES, NEVER
from searchcore.runtime.run import Halted, Run


class Rounds(Solver):
    """The current solution is always a best one. An observer is told of rounds, and not of their nodes.

    The solver minimises a whole number, on which the values that solutions can have are a *step* apart.
    """

    def __init__(self, run: Run, goal: str, seed: int) -> None:
        self._shown, self._rounds, self._floor = run.problem, 0, -NEVER
        csp, self._relaxed, self._step = run.problem.using(inference="arc", seed=seed), None, 1
        self._observer, run.observer = run.observer, None
        self._reserve: list[Any] | None = None
        """A solution to start from if the solver's first search finds none."""
        try:
            self._relaxed = relaxed(csp, goal, look_for(run.interrupted))
            if self._relaxed:
                csp._model, self._step, goal = self._relaxed.model, self._relaxed.unit, "min"
            if reserve := repaired(run, seed, csp._model.need_objective(), goal):
                self._keep_in_reserve(run, reserve)
        except Halted:  # the solver then stops at once, and has a bound to report
            if run.stop_reason is None:
                raise
        super().__init__(csp, run, goal)
        self._herald = None

    def _keep_in_reserve(self, run: Run, values: list[Any]) -> None:
        """It is the best so far, in case a limit comes first."""
        assert run.best is not None
        self._reserve = values
        run.best.offer(run, number(self._shown._model.objective_value(values)), (), self.path, values)

    def is_over(self) -> bool:
        """Whether there is a proof, or a limit has come. A round that takes no node must end too."""
        return self.proved or self.walk is None or self.run.stop_reason is not None or self.run.interrupted()

    def solution(self) -> Any:
        """The current solution as the solver numbers it, for `Neighbourhoods`."""
        return np.frombuffer(self.walk.out, np.int64)

    def search(
        self, name: str, keep: Any, failures: float, gain: int = 1, guided: bool = False, earlier: Any = ()
    ) -> int:
        """A round: look for solutions that keep these variables, and are better by `gain` steps or more.

        Those that are to be `earlier` are kept at their values less the gain.
        """
        self._rounds += 1
        found, was_proved = self.found, self.proved
        if len(earlier):
            self.solution()[earlier] -= gain
        outcome = self.improve(keep, int(failures), not found, gain * self._step, guided)
        if len(earlier) and self.found == found:
            self.solution()[earlier] += gain
        if gain > 1 and self.found == found:
            self.proved = was_proved
            if outcome == EXHAUSTED:
                self._floor = self._least - (gain - 1) * self._step
        if self.found:
            self.proved |= self.gap() == 0
            self._tell("expand", action=name)
        return outcome

    def fall_back(self, failures: float) -> None:
        """Take the solution that was kept in reserve, if the solver has found none of its own."""
        reserve, self._reserve = self._reserve, None
        if reserve and not self.found and not self.is_over():
            pools = self._shown._model.pools
            self.solution()[: len(pools)] = list(map(Pool.code, pools, reserve))
            self.search("the first solution", range(len(pools)), failures)

    def tighten_bound(self, failures: float) -> None:
        """Find by bisection the least gain that so few dead ends, or propagation alone, can rule out."""
        cost, doubtful, most_nodes = self.cost, 1, self.cells[MOST_NODES]
        self.cells[MOST_NODES] = most_nodes if failures else self.cells[EXPANDED]
        while doubtful < self.gap() and self.cost == cost and not self.is_over():
            gain = (doubtful + self.gap() + 1) // 2
            if self.search("the bound", (), failures, gain) != EXHAUSTED:
                doubtful = gain
        self.cells[MOST_NODES] = most_nodes

    def gap(self) -> int:
        """The most steps by which a solution may yet beat the best; 1 if that cannot be told."""
        if self._objective.is_hosted:
            return 1
        return max(0, self._least - max(self._floor, self.cells[BOUND])) // self._step

    def bound(self) -> Any:
        if not self.found or self._objective.is_hosted:
            return self._as_shown(super().bound())
        return self._as_shown(self._objective.value(self._least - self.gap() * self._step))

    @property
    def counts(self) -> tuple[int, ...]:
        return *super().counts[:5], self._rounds

    def path(self, values: Sequence[Any]) -> tuple[Any, Any, Any]:
        return answer(self._shown, values[: len(self._shown._model.pools)])

    def partial(self) -> tuple[Choices, Choices]:
        start, reached = self._shown.initial(), super().partial()[1]
        return start, Choices(reached.domains[: len(start.domains)], 0)

    @property
    def _objective(self) -> Objective:
        assert self.network.objective is not None
        return self.network.objective

    def _as_shown(self, value: Any) -> Any:
        """In the user's terms. A bound is rounded up to a whole step."""
        if self._relaxed is None:
            return number(value)
        _, unit, step, offset = self._relaxed
        return number(-(-(value + offset) // unit) * step)

    def _improved(self) -> None:
        before, best = self.cost, self.run.best
        assert best is not None
        super()._improved()
        self._passing = 0
        self.cells[LIMIT] -= self._step - 1
        if before is None:
            self._tell("generate")
        if self.cost != before:
            best.prove(self.bound())
            best.offer(self.run, self._as_shown(self.cost), self.counts, self._answer, self.walk.out[:])
            self._tell("goal")

    def _tell(self, kind: str, **details: Any) -> None:
        if self._observer is not None:
            cost, (_, state), _ = self.path(self.values() or ())
            self._observer(Event(kind, state, self._rounds).with_details(cost=cost, best=cost, **details))
