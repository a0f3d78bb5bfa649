"""The neighbourhoods of `lns`: which parts of the current solution a round keeps, and which it frees.

A *decision* is a variable that may be kept. The others, such as a total or a makespan, *follow* from the
decisions, and keeping them would forbid the very changes that are sought. The start of a task in a
`NoOverlap` is never kept either: only its order among the kept tasks is, so that all can still shift.
Tasks that share a resource have no such order. For them a *squeeze* frees a window of time, and keeps the
later tasks one step earlier than they were.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np

from searchcore.csp.constraints import Linear
from searchcore.csp.engines.shared import ordered_domains
from searchcore.csp.global_constraints import Count, Cumulative, Element, NoOverlap
from searchcore.csp.looks import Look, watched
from searchcore.csp.problem import CSP
from searchcore.parts.python.random import Random

_MOST_FAMILIES = 8
_FIRST_SHARE, _MOST_AT_FIRST, _GROWTH = 0.2, 150, 1.08
_SQUEEZES = 3
"""It is listed so many times, since no other neighbourhood can move all the tasks of a resource."""
_MEMORY, _LEAST_MERIT = 0.9, 0.1

Way = Callable[[Any], Iterator[int]]
"""Given the current solution, yields each decision once, those to free first."""


class Neighbourhood:
    """A way of choosing, with the share of the decisions that it frees and a record of its gains."""

    def __init__(self, name: str, way: Way, frees_zeros: bool = False, squeezes: bool = False) -> None:
        self.name, self.way, self.frees_zeros, self.squeezes = name, way, frees_zeros, squeezes
        self.share, self.merit = _FIRST_SHARE, 0.5

    def learn(self, gained: bool, exhausted: bool) -> None:
        """Grow while the search can finish it, and shrink while it cannot."""
        self.merit = _MEMORY * self.merit + (1 - _MEMORY) * gained
        if not gained:
            self.share = min(1.0, self.share * _GROWTH) if exhausted else max(1e-6, self.share / _GROWTH)


class Neighbourhoods:
    """`orders` has `(order variable, task, task)` for each pair of tasks on a machine."""

    def __init__(self, csp: CSP, orders: Sequence[tuple[int, int, int]], rng: Random, look: Look) -> None:
        model, domains, self._rng = csp._model, ordered_domains(csp, look), rng
        scopes = zip(watched(model.constraints, look), model.scopes, strict=True)
        tasks = {v for rule, scope in scopes if isinstance(rule, NoOverlap | Cumulative) for v in scope}
        following = _followers(csp, domains, tasks, look)
        self._decisions = [
            v for v, domain in enumerate(watched(domains, look)) if len(domain) > 1 and v not in following
        ]
        self._is_decision = np.zeros(len(domains), bool)
        self._is_decision[self._decisions] = True
        self._orders, self._firsts, self._seconds = np.array(orders, np.int64).reshape(-1, 3).T
        self._is_kept = self._is_decision.copy()
        self._is_kept[self._firsts] = self._is_kept[self._seconds] = False
        self._is_switch = self._is_kept & [len(domain) == 2 for domain in domains]

        self._is_task = np.zeros(len(domains), bool)
        self._is_task[list(tasks)] = True

        chosen = set(self._decisions)
        families: dict[Any, list[list[int]]] = defaultdict(list)
        for constraint, scope in zip(model.constraints, model.scopes, strict=True):
            look()
            if len(group := [variable for variable in scope if variable in chosen]) > 1:
                families[type(constraint), len(scope)].append(group)
        largest = sorted(families.values(), key=lambda groups: -sum(map(len, groups)))[:_MOST_FAMILIES]
        ways: dict[str, Way] = {"random": self._at_random, "run": self._run, "window": self._window}
        ways["neighbours"] = partial(self._along, _by_variable(chain.from_iterable(families.values()), look))
        for number, groups in enumerate(largest):
            ways[f"constraints {number}"] = partial(self._along, _by_variable(groups, look))
        self.all = [Neighbourhood(name, way) for name, way in ways.items()]
        if (self._is_task & self._is_kept).any():
            self.all += [Neighbourhood("squeeze", self._window, squeezes=True) for _ in range(_SQUEEZES)]
        if 2 * self._is_switch.sum() > len(self._decisions):
            self.all += [Neighbourhood(f"{name}, and all zeros", way, True) for name, way in ways.items()]
        for each in self.all:
            each.share = min(_FIRST_SHARE, _MOST_AT_FIRST / max(1, len(self._decisions)))

    def choose(self) -> Neighbourhood:
        chosen: list[Neighbourhood] = self._rng.choices(self.all, [_LEAST_MERIT + n.merit for n in self.all])
        return chosen[0]

    def kept(self, neighbourhood: Neighbourhood, solution: Any) -> tuple[Any, Any]:
        """The numbers of the variables that a round keeps, and of those among them to keep a step earlier."""
        is_held = np.ones(len(self._is_kept), bool)
        size = max(1, round(neighbourhood.share * len(self._decisions)))
        if self._decisions:
            is_held[list(islice(neighbourhood.way(solution), size))] = False
        if neighbourhood.frees_zeros:
            is_held &= ~self._is_switch | (solution[: len(is_held)] != 0)
        if neighbourhood.squeezes:
            times = solution[: len(is_held)]
            is_later = is_held & self._is_task & (times > times[~is_held].mean())
            return np.flatnonzero(is_held & self._is_decision), np.flatnonzero(is_later)
        orders = self._orders[is_held[self._firsts] & is_held[self._seconds]]
        return np.concatenate([np.flatnonzero(is_held & self._is_kept), orders]), []

    def _at_random(self, _: Any) -> Iterator[int]:
        decisions, below = self._decisions.copy(), self._rng.below
        while decisions:
            at = below(len(decisions))
            decisions[at], decisions[-1] = decisions[-1], decisions[at]
            yield decisions.pop()

    def _run(self, _: Any) -> Iterator[int]:
        """Variables that were added one after another."""
        at = self._rng.below(len(self._decisions))
        return iter(self._decisions[at:] + self._decisions[:at])

    def _window(self, solution: Any) -> Iterator[int]:
        """Variables whose values are close: tasks that run at about one time, or items in the same bins."""
        decisions = np.roll(self._decisions, self._rng.below(len(self._decisions)))
        distance = abs(solution[decisions] - solution[decisions[0]])
        yield from decisions[np.argsort(distance, kind="stable")].tolist()

    def _along(self, groups: dict[int, list[list[int]]], solution: Any) -> Iterator[int]:
        """Whole constraints, each sharing a variable with one before it while there is such a one."""
        seen: set[int] = set()
        done: set[int] = set()
        below = self._rng.below
        for start in self._at_random(solution):
            if start in seen:
                continue
            seen.add(start)
            yield start
            waiting = list(groups.get(start, ()))
            while waiting:
                at = below(len(waiting))
                waiting[at], waiting[-1] = waiting[-1], waiting[at]
                if id(group := waiting.pop()) in done:
                    continue
                done.add(id(group))
                turn = below(len(group))
                for variable in group[turn:] + group[:turn]:
                    if variable not in seen:
                        seen.add(variable)
                        yield variable
                        waiting += groups[variable]


def _by_variable(groups: Iterable[list[int]], look: Look) -> dict[int, list[list[int]]]:
    found = defaultdict(list)
    for group in groups:
        look()
        for variable in watched(group, look):
            found[variable].append(group)
    return found


def _followers(csp: CSP, domains: Sequence[Sequence[Any]], tasks: set[int], look: Look) -> set[int]:
    """The results of constraints, the terms of a sum that outweigh the rest, and lone slack variables."""
    model, found = csp._model, set[int]()
    for constraint, scope in zip(model.constraints, model.scopes, strict=True):
        look()
        if isinstance(constraint, Element):
            found.add(model.number(constraint.result))
        elif isinstance(constraint, Count) and constraint.named:
            found.add(model.number(constraint.total))
        elif isinstance(constraint, Linear) and len(scope) > 1:
            *others, widest = sorted(scope, key=lambda variable: len(domains[variable]))
            if len(domains[widest]) >= 2 * len(domains[others[-1]]) > 2:
                found.add(widest)
            if len(lone := [v for v in watched(scope, look) if len(model.watchers[v]) == 1]) <= min(
                2, len(scope) // 2
            ):
                found.update(lone)
    goal = model.scope(model.objective) if model.objective else ()
    if len(goal) == 1 or (tasks and len(goal) < len(tasks)):
        found.update(goal)
    return found - tasks
