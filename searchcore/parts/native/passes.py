"""A frontier for a search in passes, each of which ranks the waiting states afresh."""

from __future__ import annotations

from functools import partial
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native import replay
from searchcore.parts.native.herald import Herald
from searchcore.parts.native.history import fill_path
from searchcore.parts.native.tree import Frontier
from searchcore.parts.native.vec import Vec
from searchcore.parts.protocols import STOPPED, Route
from searchcore.parts.python.passes import bound_from

__unchecked__ = True


class Passes(Frontier):
    @staticmethod
    def inputs(problem: Any, mode: Any, *given: Any) -> tuple[Any, ...]:
        starts, *rest = Frontier.inputs(problem, mode)
        return starts, Herald.line(given[0], partial(_route, problem, starts)), *rest

    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        counts, ending, best, last = report
        route = _route(problem, inputs[0], best) if best else None
        return counts, ending, route, [state for state, _ in last] or None

    def __init__(self, problem: Any, mode: Any, starts: Any, line: Any, *rest: Any) -> None:
        Frontier.__init__(self, problem, mode, starts, *rest)
        self.herald, self.goal, self.passes = Herald(line), -1, 0
        self.held, self.path = Vec((self.priority, 0)), Vec((self.like, self.zero))

    def keep_best(self, greed: int) -> None:
        self.goal = self.node
        self.herald.announce(self.cost, bound_from(self.priority, greed), self.counts(), self._best_path)

    def _best_path(self) -> Any:
        fill_path(self.path, self.goal, self.parents, True, lambda at: (self.states[at], abs(self.costs[at])))
        return self.path.as_list()

    def is_stopped(self, greed: int) -> bool:
        if p.unlikely(self.watch.is_due()):
            self.herald.prove(bound_from(self.priority, greed))
        return self.stopped()

    def may_go_on(self) -> bool:
        return not self.watch.stopped()

    def hold(self, priority: Any) -> None:
        self.held.append((self.as_priority(priority), self.node))

    def release(self, bound: Any) -> None:
        for priority, node in self.held:
            self.waiting.push(priority, node)
        self.held.clear()
        self.passes += 1
        self.herald.prove(bound)

    def counts(self) -> tuple[int, ...]:
        return *Frontier.counts(self), self.passes + 1

    def report(self, outcome: Any) -> Any:
        last = self.pairs(self.node if outcome == STOPPED else -1, STOPPED)
        return self.counts(), outcome, self._best_path(), last


def _route(problem: Any, starts: Any, pairs: Any) -> Route:
    return replay.to_goal(problem, replay.replay(problem.successors, starts, pairs))
