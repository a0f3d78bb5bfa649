"""Inference over sets of values: none, forward checking, or maintained arc consistency."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from searchcore.core.errors import ProblemError
from searchcore.csp.constraints import Constraint, Domain
from searchcore.csp.model import Domains, Model

_WORK_OF_A_CALL = 30


def pruned(constraint: Constraint, domains: Domains, place: int | None = None) -> Domains | None:
    """What one constraint leaves of its variables' domains; `place` asks for forward checking only."""
    kept = constraint.prune(domains) if place is None else constraint._after_choice(domains, place)
    if kept is None:
        return None
    if len(kept) != len(domains):
        raise ProblemError(f"{constraint!r}.prune gave {len(kept)} domains for {len(domains)} variables")
    left = list(map(_narrowed, domains, kept))
    if not all(left):
        return None
    if sum(map(len, left)) == len(left) and not constraint.holds(*(value for (value,) in left)):
        return None
    return left


def _narrowed(domain: frozenset[Any], kept: Domain) -> frozenset[Any]:
    return domain if kept is domain else domain.intersection(kept)


class Inference:
    """Narrows lists of domains in place. Each method says whether a solution may remain."""

    def __init__(self, model: Model, kind: str, spend: Callable[[int], None] | None = None) -> None:
        self.model, self.kind, self.spend = model, kind, spend
        self.weights = [1] * len(model.constraints)
        """One more than the number of dead ends that each constraint has found."""

    def start(self, domains: Domains) -> bool:
        """Before any choice: node consistency, or arc consistency if that is to be maintained."""
        scopes = self.model.scopes
        if not all(domains):
            return False
        if self.kind == "arc":
            return self._fixpoint(domains, range(len(scopes)))
        return all(self._apply(domains, c) is not None for c, scope in enumerate(scopes) if len(scope) < 2)

    def after_choice(self, domains: Domains, variable: int, assigned: int) -> bool:
        model = self.model
        if self.kind == "arc":
            return self._fixpoint(domains, model.watchers[variable])
        for c in model.watchers[variable]:
            scope = model.scopes[c]
            if self.kind == "forward":
                if self._apply(domains, c, scope.index(variable)) is None:
                    return False
                continue
            if self.spend:
                self.spend(_WORK_OF_A_CALL + len(scope))
            values = {p: next(iter(domains[v])) for p, v in enumerate(scope) if assigned >> v & 1}
            if not model.constraints[c]._allows(values):
                self.weights[c] += 1
                return False
        return True

    def after_removal(self, domains: Domains, variables: Iterable[int]) -> bool:
        if self.kind != "arc":
            return True
        return self._fixpoint(domains, dict.fromkeys(c for v in variables for c in self.model.watchers[v]))

    def _fixpoint(self, domains: Domains, constraints: Iterable[int]) -> bool:
        """AC-3, with a queue of constraints."""
        queue = deque(constraints)
        waiting, watchers = set(queue), self.model.watchers
        while queue:
            c = queue.popleft()
            waiting.remove(c)
            changed = self._apply(domains, c)
            if changed is None:
                return False
            for variable in changed:
                for other in watchers[variable]:
                    if other not in waiting:
                        waiting.add(other)
                        queue.append(other)
        return True

    def _apply(self, domains: Domains, c: int, place: int | None = None) -> list[int] | None:
        changed = self.enforce(domains, self.model.constraints[c], self.model.scopes[c], place)
        self.weights[c] += changed is None
        return changed

    def enforce(
        self, domains: Domains, constraint: Constraint, scope: Sequence[int], place: int | None = None
    ) -> list[int] | None:
        """Prune by one constraint. Gives the variables that lost values, or `None` at a dead end."""
        before = [domains[variable] for variable in scope]
        if self.spend:
            self.spend(_WORK_OF_A_CALL + sum(map(len, before)))
        after = pruned(constraint, before, place)
        if after is None:
            return None
        changed = []
        for variable, old, new in zip(scope, before, after, strict=True):
            if len(new) < len(old):
                domains[variable] = new
                changed.append(variable)
        return changed
