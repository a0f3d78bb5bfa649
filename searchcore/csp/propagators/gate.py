"""A gate lets some propagators run once a variable has a value, or once some variables are assigned."""

from __future__ import annotations

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.constraints import Constraint, Linear
from searchcore.csp.global_constraints import Implies
from searchcore.csp.propagators import Ints, Propagator, sums
from searchcore.csp.store import ASSIGNED, FIXED, Store

__unchecked__ = True


@attrs.define
class Gate(Propagator):
    cell: int
    switch: int
    value: int
    assigned: Ints
    woken: Ints

    def react(self, store: Store, place: int) -> None:
        if store.get(self.cell) or (self.switch and store.min(self.switch) != self.value):
            return
        for x in self.assigned:
            if not store.get(x + ASSIGNED):
                return
        store.set(self.cell, 1)
        for x in self.woken:
            store.wake(x)


def post(builder: Builder, constraint: Implies) -> None:
    x, inner = builder.variable(constraint.variable), constraint.constraint
    value = builder.pools[x].code(constraint.value)
    if value is None:
        return
    builder.prefer_holes([x])
    is_sum = isinstance(inner, Linear) and inner._posted_by == "sums" and inner.relation != "!="
    if not (is_sum and sums.post_switched(builder, inner, x, value)):  # type: ignore[arg-type]
        cell, woken = _behind_gate(builder, inner)
        builder.post(Gate(cell, x, value, (), woken), [x], FIXED)


def post_check(builder: Builder, constraint: Constraint) -> None:
    """With no inference, a constraint waits until all its variables are assigned."""
    if constraint._posted_by == "distinct":  # which can tell sooner
        builder.add(constraint)
        return
    scope, (cell, woken) = builder.variables(constraint.variables), _behind_gate(builder, constraint)
    builder.post(Gate(cell, 0, 0, scope, woken), scope, FIXED)


def _behind_gate(builder: Builder, constraint: Constraint) -> tuple[int, list[int]]:
    cell = builder.reversible()
    with builder.behind(cell) as watched:
        builder.add(constraint)
    return cell, list(dict.fromkeys(watched))
