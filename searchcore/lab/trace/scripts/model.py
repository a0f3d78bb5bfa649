"""A constraint search: which values were given, deduced or guessed, and which constraint failed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, ClassVar, NamedTuple

from searchcore.core.result import Event
from searchcore.csp import CSP
from searchcore.csp.pools import Span
from searchcore.lab.text import fact, plural, some
from searchcore.lab.trace.scripts.layout import Layout
from searchcore.lab.trace.scripts.script import CLOSED, GOAL, OPEN, PRUNED, Script, because, details

MOST_VARIABLES = 2000
"""The page lists no more."""
_MOST_LISTED = 9
_MOST_GRID_SIDE = 100
_SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}


class _Known(NamedTuple):
    """What holds at a mark. `origins` says how each variable that has one value left came by it."""

    mark: int
    state: int
    domains: Sequence[Any]
    origins: dict[int, str]


class ModelScript(Script):
    """A step is one event: a choice, or the propagation that follows it.

    A note holds only what has changed since the mark that is its `base`: `variables` as
    `(number, domain, origin)`, and the board's `cells` as `(row, column, origin)`.
    """

    kind = "model"
    legend: ClassVar = {
        "given": "given",
        "closed": "deduced",
        "open": "guessed",
        "pruned": "in the constraint that failed",
        "path": "solution",
    }
    counters = ("given", "deduced", "guessed", "dead ends")

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._names = self.problem.variables
        self._numbers = {name: place for place, name in enumerate(self._names)}
        start = self.problem.initial()
        givens = {v: "given" for v, domain in enumerate(start.domains) if len(domain) == 1}
        self._start = self._known = _Known(-1, self.pictures.number(start), start.domains, givens)
        self._layout = Layout(self.problem, self.pictures)
        self._node, self._is_chosen = -1, False
        self._path: dict[int, tuple[int, _Known]] = {}

    def tell(self, event: Event, state: int) -> None:
        self.step()
        if event.kind == "backtrack" and event.depth in self._path:
            self._node, self._known = self._path[event.depth]
            self._record(CLOSED, event, state, "Undo the choice that was made here")
        elif event.kind == "generate" and "variable" in event.details:
            self._choose(event, state)
        elif event.kind != "backtrack":
            if not self._is_chosen or event.kind == "generate":  # the start, or a restart
                self.new_pass()
                self._node, self._known = self.node(-1), self._start
            self._propagate(event, state)
        self._is_chosen = event.kind == "generate"

    def _choose(self, event: Event, state: int) -> None:
        name, relation, value = (event.details.get(key) for key in ("variable", "relation", "value"))
        choice = f"{fact(name)} {_SIGNS.get(relation or '=', relation or '=')} {fact(value)}"
        is_forced = name in self._numbers and len(self._known.domains[self._numbers[name]]) == 1
        if self._node < len(self.parents) - 1:  # it has had a child
            say, origin = "That choice is used up, so take the other branch", "deduced"
        else:
            say, origin = ("Assign the only value left", "deduced") if is_forced else ("Guess", "guessed")
        self._node = self.node(self._node)
        self._record(OPEN, event, state, say, origin, {"action": choice})

    def _propagate(self, event: Event, state: int) -> None:
        if event.kind == "generate":
            return self._record(OPEN, event, state, "Start")
        if event.kind == "prune":
            self.counts["dead ends"] += 1
            return self._fail(event, state)
        sizes = [
            (len(old), len(new)) for old, new in zip(self._known.domains, event.state.domains, strict=True)
        ]
        fixed, narrowed = sum(old > new == 1 for old, new in sizes), sum(old > new > 1 for old, new in sizes)
        found = [f"deduces {plural(fixed, 'value')}"] * bool(fixed)
        found += [f"narrows {plural(narrowed, 'domain')}"] * bool(narrowed)
        say = f"Propagation {' and '.join(found)}" if found else "No constraint fails, and nothing follows"
        if event.kind == "goal":
            return self._record(
                GOAL, event, state, f"{say}: this is a solution", facts=details(event, "value")
            )
        self._record(CLOSED, event, state, say)
        self._path[event.depth] = self._node, self._known

    def _fail(self, event: Event, state: int) -> None:
        constraint = event.details.get("constraint")
        if constraint is None or "reason" in event.details:
            return self._record(PRUNED, event, state, because("Dead end", event))
        scope = [self._numbers[name] for name in constraint.variables if name in self._numbers]
        names = some(scope, _MOST_LISTED, lambda v: fact(self._names[v]))
        say = f"Dead end: {fact(type(constraint).__name__)} fails on {names}"
        scope = scope[:MOST_VARIABLES]
        self._record(
            PRUNED, event, state, say, failed={"variables": scope, "cells": self._layout.cells(scope)}
        )

    def _record(
        self,
        tone: int,
        event: Event,
        state: int,
        say: str,
        origin: str = "deduced",
        facts: Any = (),
        **more: Any,
    ) -> None:
        """Mark the current node. What has got its value since the last mark has this `origin`."""
        before, domains = self._known, event.state.domains
        changed = [
            v
            for v, (old, new) in enumerate(zip(before.domains, domains, strict=True))
            if len(old) != len(new)
        ]
        origins = before.origins | {v: origin for v in changed if len(domains[v]) == 1}
        variables = [(v, _domain(domains[v]), origins.get(v, "")) for v in changed if v < MOST_VARIABLES]
        old, new = self.pictures.changes(before.state), self.pictures.changes(state)
        cells = [(*place, origin) for place, cell in new.items() if old.get(place) != cell]
        mark = self.mark(
            tone,
            self._node,
            state,
            say,
            dict(facts),
            base=before.mark,
            variables=variables,
            cells=cells,
            **more,
        )
        self._known = _Known(mark, state, domains, origins)
        totals = Counter(origins.values())
        self.counts |= {name: totals[name] for name in ("given", "deduced", "guessed")}

    def data(self, solution: Sequence[int]) -> dict[str, Any]:
        start = self._start
        listed = islice(enumerate(zip(self._names, start.domains, strict=True)), MOST_VARIABLES)
        variables = [(fact(name), _domain(domain), start.origins.get(v, "")) for v, (name, domain) in listed]
        model = {"variables": variables, "size": len(self._names), "boxes": self._layout.boxes()}
        return super().data(solution) | {"model": model}

    def _line(self, solution: Sequence[int]) -> list[int]:
        """The way to the last solution found. The result's own path leaves out the choices that failed."""
        goals = [node for tone, node, _, _ in self.marks if tone == GOAL]
        line = goals[-1:] if solution and not self._cut else []
        while line and self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line


def grid_of_variables(problem: CSP) -> Callable[[Any], Any] | None:
    """A drawing for a model whose variables are all named `(row, column)`."""
    names: Any = problem.variables
    if not names or not all(type(name) is tuple and len(name) == 2 for name in names):
        return None
    if not all(type(n) is int and 0 <= n < _MOST_GRID_SIDE for name in names for n in name):
        return None
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*names, strict=True))
    empty = dict.fromkeys(names, ".")

    def draw(state: Any) -> Any:
        cells = empty | CSP.solution(problem, state)
        return [[cells.get((r, c), "#") for c in columns] for r in rows]

    return draw


def _domain(values: Any) -> str:
    if isinstance(values, Span) and values.range.step == 1:
        return f"{values.range[0]}..{values.range[-1]}"
    if len(values) > _MOST_LISTED:
        is_whole = len(values) <= 1000 and all(type(v) is int for v in values)
        is_run = is_whole and max(values) - min(values) < len(values)
        return f"{min(values)}..{max(values)}" if is_run else plural(len(values), "value")
    ordered = sorted(
        values, key=lambda value: (0, value) if isinstance(value, int | float) else (1, repr(value))
    )
    texts = [fact(value, 20) for value in ordered]
    return texts[0] if len(texts) == 1 else "{" + ", ".join(texts) + "}"
