"""The steps of a search, one at a time, on a dict of each variable's name to a set of its values.

`CSP.domains()` makes such a dict. The functions that prune change its sets in place. The sets may hold
values that the model did not declare.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Hashable, Iterable, Mapping, MutableMapping
from typing import Any

from searchcore.csp import ordering
from searchcore.csp.arguments import in_order
from searchcore.csp.constraints import Constraint, pruned, supported
from searchcore.csp.problem import CSP

NamedDomains = MutableMapping[Any, set[Any]]


def node_consistency(csp: CSP, domains: NamedDomains) -> bool:
    """Remove the values that break a constraint on their variable alone. False if a domain is empty."""
    for constraint in csp._model.constraints:
        if len(constraint.variables) == 1:
            (name,) = constraint.variables
            _keep(domains, name, _viable(constraint, domains, name))
    return all(domains.values())


def revise(csp: CSP, domains: NamedDomains, x: Hashable, y: Hashable) -> bool:
    """Remove the values of `x` that a constraint on both `x` and `y` rules out. True if any went."""
    model, before = csp._model, len(domains[x])
    other = model.number(y)
    for c in model.watchers[model.number(x)]:
        if other in model.scopes[c] and x != y:
            _keep(domains, x, _viable(model.constraints[c], domains, x))
    return len(domains[x]) < before


def _viable(constraint: Constraint, domains: NamedDomains, x: Hashable) -> Collection[Any]:
    local, place = [frozenset(domains[name]) for name in constraint.variables], constraint.variables.index(x)
    if not all(local):
        return ()
    if len(local) <= 2 and type(constraint).prune is Constraint.prune:
        return supported(constraint, local, place)
    kept = pruned(constraint, local)
    return () if kept is None else kept[place]


def _keep(domains: NamedDomains, name: Hashable, values: Collection[Any]) -> None:
    if isinstance(domains[name], set):
        domains[name].intersection_update(values)
    else:
        domains[name] = set(values)


def ac3(csp: CSP, domains: NamedDomains, arcs: Iterable[tuple[Any, Any]] | None = None) -> bool:
    """Revise the `(x, y)` arcs, by default all, and those that this affects. False if a domain empties."""
    model, names = csp._model, csp.variables

    def arcs_into(x: Hashable) -> list[tuple[Hashable, Hashable]]:
        return [
            (names[v], x) for c in model.watchers[model.number(x)] for v in model.scopes[c] if names[v] != x
        ]

    queue = deque(
        dict.fromkeys((arc for x in names for arc in arcs_into(x)) if arcs is None else map(tuple, arcs))
    )
    waiting = set(queue)
    while queue:
        x, y = arc = queue.popleft()
        waiting.remove(arc)
        if revise(csp, domains, x, y):
            if not domains[x]:
                return False
            for arc in arcs_into(x):
                if arc not in waiting:
                    waiting.add(arc)
                    queue.append(arc)
    return all(domains.values())


def consistent(csp: CSP, assignment: Mapping[Any, Any]) -> bool:
    """Whether an assignment, whole or partial, breaks no constraint so far. Domains are not checked."""
    for constraint in csp._model.constraints:
        values = {p: assignment[name] for p, name in enumerate(constraint.variables) if name in assignment}
        if not constraint._allows(values):
            return False
    return True


def select_variable(csp: CSP, domains: NamedDomains, assigned: Collection[Any] = ()) -> Any:
    """The variable not yet `assigned` with fewest values, then most neighbours; `None` if none is left."""
    model = csp._model

    def urgency(name: Hashable) -> tuple[int, int]:
        variable = model.numbers[name]
        return len(domains[name]), -len(
            {v for c in model.watchers[variable] for v in model.scopes[c]} - {variable}
        )

    return min((name for name in model.numbers if name not in assigned), key=urgency, default=None)


def order_values(
    csp: CSP, domains: NamedDomains, name: Hashable, assigned: Collection[Any] = ()
) -> list[Any]:
    """A variable's values: first the one that rules out fewest for the neighbours not yet `assigned`."""
    model = csp._model
    free = {variable for other, variable in model.numbers.items() if other not in assigned}
    listed = [domains[other] for other in model.numbers]
    spared = ordering.merit(model, "least_constraining", listed, model.number(name), free)
    return sorted(in_order(domains[name]), key=spared, reverse=True)
