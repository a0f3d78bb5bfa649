"""The depth-first walk of the backtracking engines. It takes successors lazily, so they may be endless."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf
from typing import Any, NamedTuple

from searchcore.core.costs import checked_estimate, checked_weight
from searchcore.core.problem import hook
from searchcore.parts.protocols import STOPPED, Call, Route
from searchcore.parts.python.position import Position
from searchcore.parts.python.space import Space, discard, partial_to, route_to

_STEPS_BETWEEN_LOOKS = 255


class Walked(NamedTuple):
    """How a walk ended. A piece that paused has a `position` to go on from.

    `goals` come from a native walk for "each", and `beyond` is the least priority that IDA* cut off.
    """

    counts: Sequence[int]
    stopped: bool
    found: int
    route: Route | None = None
    partial: Sequence[Any] | None = None
    goals: Sequence[Any] = ()
    position: Position = ()
    beyond: Any = None


class Walk(Space):
    """A walk over simple paths. Its mode is `(goal, whether to remember dead ends, whether it has a cap)`.

    `steps` are those left from `parent`, of which `taken` have been; `node` is the one last given.
    """

    rival: tuple[Any, bool] = None, False
    """The cost that an answer must beat, if any, and whether it is enough to equal it."""

    __slots__ = ("blocked", "doubts", "name", "node", "parent", "stack", "steps", "taken")

    def __init__(self, call: Call, mode: tuple[str, bool, bool], *given: Any) -> None:
        Space.__init__(self, call)
        self.goal, self.memo, capped = mode
        self.optimising, self.counting = self.goal in ("min", "max"), self.goal in ("count", "each")
        self.costs_matter = self.optimising or capped
        self.propagate = hook(self.problem, "propagate")
        self.blocked: dict[Any, None] = {}
        """The keys on the current path, and those of remembered dead ends."""
        self.dead: set[Any] = set()
        self.doubts = 0
        """Counts what keeps a finished subtree from being a dead end by any route."""
        self.stack: list[tuple[Any, Iterator[Any], Any, int, int]] = []
        self.halted, self.taken = False, 0
        self.parent: Any = None
        self.node: Any = None
        self.name = self.answer = self.deepest = self.node
        self.steps: Iterator[Any] = ((None, state, 0) for state in self.problem.initial_states())

    def nodes(self) -> Iterator[tuple[Any, Any]]:
        """`(state, cost)` of each node that outlives `propagate`. Accept, prune or expand each."""
        key, propagate, blocked, stack = self.key, self.propagate, self.blocked, self.stack
        while True:
            parent, depth = self.parent, len(stack)
            cost = parent[1] if parent else 0
            for action, child, weight in self.steps:
                if type(weight) is not int or weight < 0:
                    weight = checked_weight(weight, parent[0])
                    if weight == inf:
                        continue
                self.taken += 1
                self.generated += 1
                if not self.generated & _STEPS_BETWEEN_LOOKS and self._is_halted():
                    return
                if propagate and (child := propagate(child)) is None:
                    self.refuse()
                    continue
                self.name = name = key(child) if key else child
                if name in blocked:
                    self.doubts += self.costs_matter and name not in self.dead
                    self.refuse()
                    continue
                self.node = child, (total := cost + weight), depth, action, parent
                yield child, total
                if self.parent is not parent:
                    break
            else:
                if not stack:
                    return
                self.back_up()

    def _is_halted(self) -> bool:
        self.halted = self.expanded > 0 and self.call.stopped(self.expanded - 1)
        return self.halted

    def refuse(self) -> None:
        self.pruned += 1

    def back_up(self) -> None:
        self.parent, self.steps, name, doubts, self.taken = self.stack.pop()
        if not self.memo or doubts != self.doubts:
            del self.blocked[name]
        elif self.costs_matter:
            self.dead.add(name)

    def prune(self, state: Any) -> None:
        self.doubts += 1
        self.refuse()

    def accept(self) -> None:
        """Keep the node as the answer, or as one of them."""
        self.doubts += 1
        self.answer = node = self.node
        if self.optimising and not self.call.best.jot(self.call, node[1]):
            self.call.best.offer(self.call, node[1], self.counts(), route_to, node)

    def stopped(self) -> bool:
        if self.counting or self.deepest is None or self.node[2] > self.deepest[2]:
            self.deepest = self.node  # when counting, a stop gives the current path
        return self.expanded >= self.call.due and self.call.stopped(self.expanded)

    def expand(self) -> None:
        self.expanded += 1
        self.blocked[self.name] = None
        if len(self.blocked) > self.stored:
            self.stored = len(self.blocked)
        self.stack.append((self.parent, self.steps, self.name, self.doubts, self.taken))
        self.parent, self.steps, self.taken = self.node, iter(self.successors(self.node[0])), 0

    def hope(self, state: Any, cost: Any) -> Any:
        """The best that a path through the state could weigh, by the problem's bound for the goal."""
        return cost + (self.heuristic(state) if self.goal == "min" else outlook(self.problem, "max", state))

    def report(self, outcome: Any) -> Any:
        ending, found = outcome
        route = route_to(self.answer) if self.answer and not self.counting else None
        if ending != STOPPED and not self.halted:
            return Walked(self.counts(), False, found, route)
        partial = self.deepest and partial_to(self.deepest)
        discard(self.blocked, self.stack)
        return Walked(self.counts(), True, found, route, partial)


def outlook(problem: Any, goal: str, state: Any) -> Any:
    """The problem's bound on the weight still to come from a state."""
    bound = problem.heuristic if goal == "min" else problem.upper_bound
    if not callable(bound):
        return 0 if goal == "min" else inf
    return checked_estimate(bound(state), state, "heuristic" if goal == "min" else "upper bound")
