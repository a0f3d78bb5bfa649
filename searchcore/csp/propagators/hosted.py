"""A constraint's own `prune`, on sets of values. It runs in Python, and a kernel calls back for it."""

from __future__ import annotations

from typing import Any, ClassVar

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.constraints import Constraint, Linear, pruned
from searchcore.csp.pools import LARGEST
from searchcore.csp.propagators import Ints, Propagator
from searchcore.csp.store import REDUCED


@attrs.define
class Hosted(Propagator):
    """For an objective, the constraint is that it beats the best so far, which the store knows."""

    variables: Ints
    constraint: Any
    relation: str = ""
    slow: ClassVar[bool] = True

    def propagate(self, store: Any) -> None:
        constraint, network = self.constraint, store.network
        if self.relation:
            if store.best is None:
                return
            constraint = Linear(constraint._terms, self.relation + "=" * store.may_equal, store.best)
        domains = [frozenset(network.domain(store, x)) for x in self.variables]
        store.spend(30 + sum(map(len, domains)))
        left = pruned(constraint, domains)
        if left is None:
            store.fail()
            return
        for x, old, new in zip(self.variables, domains, left, strict=True):
            if len(new) < len(old):
                network.narrow(store, x, new)


def post(builder: Builder, constraint: Constraint) -> None:
    variables = builder.variables(constraint.variables)
    builder.need_holes(variables)
    builder.post(Hosted(variables, constraint), variables, REDUCED)


def post_objective(builder: Builder, objective: Linear, sense: int) -> int:
    """Gives a variable whose upper bound is lowered only to wake it."""
    variables, alarm = builder.variables(objective.variables), builder.new_variable(0, LARGEST)
    builder.need_holes(variables)
    builder.post(Hosted(variables, objective, "<" if sense > 0 else ">"), [*variables, alarm], REDUCED)
    return alarm
