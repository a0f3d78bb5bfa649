"""`CSP`: a declared model, which is a `Problem` like any other."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

import attrs

from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.core.result import Backend, Observer, Result
from searchcore.csp import batch, search, tree
from searchcore.csp.constraints import Constraint, Domain, Linear
from searchcore.csp.model import Choices, Model, Settings
from searchcore.csp.pools import Scores
from searchcore.runtime.dispatch import begin

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from searchcore.engines.trees.results import Query


class CSP(Problem[Choices, Any]):
    """Variables with finite domains, and constraints on them. A solution is a dict of name to value.

    Args:
        inference: One of `INFERENCES`: "none", "forward" checking, or maintained "arc" consistency.
        variable_order: One of `VARIABLE_ORDERS`. "input" takes the variables as they were added. "mrv"
            takes the one with the fewest values left, and "mrv_degree" breaks its ties by the most
            unassigned neighbours. "dom_wdeg" takes the one with the least domain size divided by the
            failures of its constraints.
        value_order: One of `VALUE_ORDERS`. "input" tries the values as they were given.
            "least_constraining" first tries the one that rules out the fewest of the neighbours' values,
            "promise" the one that leaves them the most combinations, and "score" the one with the highest
            score. "split" halves the domain instead.
        restarts: Start again after a growing number of dead ends. The search stays complete.
        seed: Breaks ties by chance, the same way for the same seed and back end.
    """

    def __init__(
        self,
        *,
        inference: str = "arc",
        variable_order: str = "dom_wdeg",
        value_order: str = "input",
        restarts: bool = False,
        seed: int | None = None,
    ) -> None:
        self._settings = Settings(
            inference=inference,
            variable_order=variable_order,
            value_order=value_order,
            restarts=restarts,
            seed=seed,
        )
        self._model = Model()
        self._narrowed: Mapping[int, Domain] = {}

    def add_variable(self, name: Hashable, values: Iterable[Any], *, scores: Scores | None = None) -> None:
        """Add a variable. `scores`, a mapping or a function, rates its values for `value_order="score"`."""
        self._model = self._model.editable()
        self._model.add_variable(name, values, scores)

    def add(self, constraint: Constraint) -> None:
        """Add a constraint on variables that are already there."""
        if not isinstance(constraint, Constraint) or not hasattr(constraint, "variables"):
            raise InputError(
                f"expected a Constraint that has called super().__init__, got a {type(constraint)}"
            )
        self._model = self._model.editable()
        self._model.add(constraint)

    def set_objective(self, terms: Mapping[Any, Any] | Iterable[Hashable]) -> None:
        """Set the weighted sum that `backtrack(csp, objective="min")` or `"max"` optimises."""
        objective = Linear(terms, "==", 0)
        self._model.scope(objective)
        self._model = self._model.editable()
        self._model.objective = objective

    @property
    def variables(self) -> tuple[Hashable, ...]:
        """The names of the variables, in the order in which they were added."""
        return tuple(self._model.numbers)

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        """The constraints, in the order in which they were added."""
        return tuple(self._model.constraints)

    @property
    def settings(self) -> dict[str, Any]:
        """The keyword arguments that `CSP` and `using` take, as they are now."""
        return attrs.asdict(self._settings)

    def domains(self, state: Choices | None = None) -> dict[Any, set[Any]]:
        """A new set of each variable's values, at the start or in a state."""
        domains = self._domains() if state is None else state.domains
        return dict(zip(self._model.numbers, map(set, domains), strict=True))

    def using(self, **settings: Any) -> Self:
        """A copy with other settings. Copies are cheap: they share the model and its native form."""
        if unknown := settings.keys() - self.settings.keys():
            raise InputError(f"there is no setting {min(unknown)!r}; there are {', '.join(self.settings)}")
        twin = copy.copy(self)
        twin._settings = attrs.evolve(self._settings, **settings)
        return twin

    def given(self, values: Mapping[Any, Any]) -> Self:
        """A copy in which these variables have these values. One outside its domain leaves no solution."""
        return self.restricted({name: (value,) for name, value in values.items()})

    def restricted(self, domains: Mapping[Any, Iterable[Any]]) -> Self:
        """A copy in which these variables keep only these of their values."""
        model, narrowed = self._model, dict(self._narrowed)
        for name, values in domains.items():
            variable, kept = model.number(name), model.kept(name, values)
            narrowed[variable] = kept & narrowed[variable] if variable in narrowed else kept
        return self._with(narrowed)

    def solve_many(
        self, givens: Iterable[Mapping[Any, Any]], *, backend: Backend = "auto", limits: Limits | None = None
    ) -> list[dict[Any, Any] | None]:
        """For each set of givens, a solution or `None`. Limits hold for each, and raise `SearchStopped`."""
        return batch.solve_many(self, givens, backend, limits)

    def solve_rows(
        self, rows: ArrayLike, *, at_most: int = 1, backend: Backend = "auto", limits: Limits | None = None
    ) -> batch.Batch:
        """`solve_many` on arrays, counting up to `at_most` solutions of each row.

        A row has a number for each variable: 0 leaves it free, and `k` gives it its k-th value.
        """
        return batch.solve_rows(self, rows, at_most, backend, limits)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        self._model.shared = True
        return twin

    def __repr__(self) -> str:
        model = self._model
        return f"<{type(self).__name__}: {len(model.pools)} variables, {len(model.constraints)} constraints>"

    # As a Problem: each step assigns one variable, and weighs what that adds to the objective.

    def initial(self) -> Choices:
        return Choices(tuple(self._domains()), 0)

    def is_goal(self, state: Choices) -> bool:
        if not state.domains:
            return all(constraint.holds() for constraint in self._model.constraints)
        return state.assigned.bit_count() == len(state.domains)

    def propagate(self, state: Choices) -> Choices | None:
        return tree.propagated(self, state)

    def successors(self, state: Choices) -> Iterator[tuple[tuple[Hashable, Any], Choices, float]]:
        return tree.successors(self, state)

    def solution(self, state: Choices) -> Any:
        """The variables that have one value left in a state, and those values."""
        named = zip(self._model.numbers, state.domains, strict=True)
        return {name: value for name, domain in named if len(domain) == 1 for value in domain}

    def _domains(self) -> list[Domain]:
        narrowed = self._narrowed
        return [narrowed.get(v, pool.everything) for v, pool in enumerate(self._model.pools)]

    def _with(self, narrowed: Mapping[int, Domain]) -> Self:
        twin = copy.copy(self)
        twin._narrowed = narrowed
        return twin

    # The backtracking engines hand a CSP to its own search, which can learn weights and restart.

    def _search_tree(
        self, query: Query, backend: Backend, limits: Limits | None, observer: Observer | None
    ) -> Result[Any, Any]:
        if query.goal in ("min", "max"):
            self._model.need_objective()
        return search.RUNNER(self, backend, limits, observer, query)

    def _iter_tree(
        self, paths: bool, backend: Backend, limits: Limits | None, observer: Observer | None
    ) -> Iterator[Any]:
        return search.each(*begin(copy.copy(self), backend, limits, observer), paths)

    def _split_tree(self, parts: int) -> list[Self]:
        """About `parts` copies that share out the solutions between them."""
        return list(map(self._with, tree.split(self, parts))) or [self]
