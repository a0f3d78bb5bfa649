"""The table and the stack of a memoized recursion."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf
from operator import itemgetter
from typing import Any

from searchcore.core.errors import ProblemError
from searchcore.core.problem import Problem
from searchcore.core.result import PARTIAL_STATES
from searchcore.parts.protocols import CYCLE, EXHAUSTED, Call, Route
from searchcore.parts.python.herald import Herald
from searchcore.parts.python.recurrence import Evaluated, Recurrence, floor_through
from searchcore.parts.python.space import discard

Plan = tuple[Any, ...]
"""The best way on from a state: `(cost to come, action, next state, its weight, its plan)`; or `(total,)`."""

_DEAD: Plan = (inf,)
_OPEN: Any = object()


class Memo(Recurrence):
    """`plans` has the solved states, and `floors` the floor and the tries of those that failed a cutoff.

    A frame of the stack is `(steps left, value, plan and cost so far of a state, the move from it)`, where a
    move is `(action, child, weight, key)`. With a bound, `windows` has each state's cutoff and floor as well.
    The *child* is that of the top frame.
    """

    # CPython is slow to reach the attributes of an object that has over 30 of them outside slots.
    __slots__ = (
        "floors",
        "next_cutoff",
        "plans",
        "skipped",
        "stack",
        "step_cost",
        "to_beat",
        "tries",
        "windows",
    )

    on_close: Any = None
    """For an observer: it is called with the value of each state that is left, or `None` if it failed."""

    def __init__(self, call: Call, objective: str, *given: Any) -> None:
        Recurrence.__init__(self, call, objective)
        self.plans: dict[Any, Plan] = {}
        self.floors: dict[Any, tuple[Any, int]] = {}
        self.stack: list[tuple[Any, ...]] = []
        self.windows: list[tuple[Any, Any]] = []
        self.goal: Plan = (int(self.adds),)
        self.skipped: Any = None
        self.plan, self.reopened = _DEAD, 0
        self.to_beat = self.next_cutoff = self.step_cost = self.value

    def unsolved(self) -> Iterator[int]:
        """Step to each child whose value is not known. It gives -1 for one that is on the stack, and else 0.

        Unless the loop calls `skip`, the child is then searched, under `next_cutoff` if there is a bound. A
        state with no step left is solved if its value beats its cutoff, or nothing skipped could be better.
        All is in local variables, and so in one function, because a call costs as much as a small node.
        """
        key, is_goal, successors, on_close = self.key, self.is_goal, self.successors, self.on_close
        plans, stack, goal, no_path = self.plans, self.stack, self.goal, self.value
        adds, counting, maximise, bounded = self.adds, self.counting, self.maximise, self.bounded
        steps, value, plan, spent = iter(self.starts(int(adds))), no_path, _DEAD, 0
        cutoff = floor = least = inf
        call, generated = self.call, 0
        herald: Herald | None = None
        while True:
            for action, child, weight in steps:
                generated += 1
                if type(weight) is not int and (weight := self.weight(weight, stack[-1][4][1])) is None:
                    continue
                name = key(child) if key else child
                if (known := plans.get(name)) is None and is_goal(child):
                    known, self.reached = goal, True
                elif known is None or known is _OPEN:
                    stack.append((steps, value, plan, spent, (action, child, weight, name)))
                    if bounded or known is _OPEN or self.expanded >= call.due:  # else the loop has no say
                        self.generated = generated
                        self.to_beat = value if bounded and value < cutoff else cutoff
                        yield 0 if known is None else -1
                    if bounded:
                        if self.skipped is not None:
                            floor, self.skipped = self.skipped if self.skipped < floor else floor, None
                            stack.pop()
                            continue
                        self.windows.append((cutoff, floor))
                        cutoff, floor = self.next_cutoff, inf
                        self.reopened += self.tries > 0
                    self.expanded += 1
                    plans[name], value, plan = _OPEN, no_path, _DEAD
                    steps, spent = iter(successors(child)), spent - weight if maximise else spent + weight
                    break
                if adds:
                    value += known[0] if counting else weight * known[0]
                elif (
                    known is not _DEAD
                    and (total := known[0] - weight if maximise else known[0] + weight) < value
                ):
                    value, plan = total, (total, action, child, weight, known)
                    if spent + total < least:
                        least = spent + total
                        if not call.best.jot(call, 0 - least if maximise else least):
                            herald = herald or Herald(call, partial(_route, self.problem, key, goal))
                            self.generated = generated
                            herald.announce(
                                self.signed(least), None, self.counts(), partial(_way, stack, plan)
                            )
            else:
                if not stack:
                    self.value, self.plan, self.generated = value, plan, generated
                    return
                is_solved = not bounded or value < cutoff or value <= floor
                if on_close:
                    on_close(value if is_solved else None)
                below, known, its_floor = value, plan, floor
                steps, value, plan, spent, (action, child, weight, name) = stack.pop()
                if bounded:
                    cutoff, floor = self.windows.pop()
                if adds:
                    plans[name] = (below,)
                    value += below if counting else weight * below
                elif is_solved:
                    plans[name] = known
                    if (
                        known is not _DEAD
                        and (total := below - weight if maximise else below + weight) < value
                    ):
                        value, plan = total, (total, action, child, weight, known)
                else:
                    del plans[name]
                    self.floors[name] = its_floor, self.floors.get(name, (None, 0))[1] + 1
                    floor = min(floor, its_floor - weight if maximise else its_floor + weight)

    def child_floor(self) -> Any:
        """The floor of the way on through the child. It sets `tries`: how often that has failed a cutoff."""
        _, child, weight, name = self.stack[-1][4]
        self.step_cost = cost = -weight if self.maximise else weight
        if (failed := self.floors.get(name)) is None:
            self.tries, bound = 0, self.bound
            if type(estimate := bound(child)) is int:
                return cost - estimate if self.maximise else cost + estimate
            return floor_through(cost, estimate, child, self.maximise)
        least, self.tries = failed
        return cost + least

    def skip(self, floor: Any) -> None:
        self.pruned += 1
        self.skipped = floor

    def counts(self) -> tuple[int, ...]:
        return self.expanded, self.generated, self.expanded - self.reopened, self.pruned, self.reopened

    def report(self, outcome: Any) -> Any:
        """After a stop it unwinds as if no step were left to try, which gives the best whole path so far."""
        value, plan = self.value, self.plan
        frames = self.stack if outcome == CYCLE else self.stack[:PARTIAL_STATES]
        path = [frame[4][1] for frame in frames] if frames else ()
        for _, above, its_plan, _, move in reversed(self.stack if self.reached else ()):
            if self.adds:
                value = above + (value if self.counting or not value else move[2] * value)
            elif plan is _DEAD or above <= (value := value + (-move[2] if self.maximise else move[2])):
                value, plan = above, its_plan
            else:
                plan = (value, *move[:3], plan)
        best = None if plan is _DEAD else _route(self.problem, self.key, self.goal, ((), plan))
        if outcome != EXHAUSTED:
            discard(self.plans, self.stack)
        return Evaluated(outcome, self.counts(), value, self.reached, best, path)


def _way(stack: list[tuple[Any, ...]], plan: Plan) -> tuple[Sequence[Any], Plan]:
    return list(map(itemgetter(4), stack)), plan


def _route(problem: Problem[Any, Any], key: Any, goal: Plan, way: tuple[Sequence[Any], Plan]) -> Route:
    """The path that some moves, and then a plan, take from before the start."""
    moves, plan = way
    for move in reversed(moves):
        plan = None, *move[:3], plan
    _, _, start, total, plan = plan
    states, actions = [start], []
    while plan is not goal:
        _, action, child, weight, plan = plan
        if key:
            action, child = _like_step(problem, states[-1], key(child), weight)
        total += weight
        states.append(child)
        actions.append(action)
    return Route(total, tuple(states), tuple(actions))


def _like_step(problem: Problem[Any, Any], state: Any, name: Any, weight: Any) -> tuple[Any, Any]:
    """The real move that matches one that may have been planned from another state with the same key."""
    for action, child, its_weight in problem.successors(state):
        if its_weight == weight and problem.key(child) == name:
            return action, child
    raise ProblemError(f"key() merges {state!r} with a state that has other steps")
