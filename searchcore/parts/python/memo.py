"""The table and the stack of a memoized recursion."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import Any

from searchcore.core.errors import ProblemError
from searchcore.core.problem import Problem
from searchcore.core.result import PARTIAL_STATES
from searchcore.parts.protocols import CYCLE, EXHAUSTED, Call, Route
from searchcore.parts.python.recurrence import Evaluated, Recurrence, floor_through
from searchcore.parts.python.space import discard

Plan = tuple[Any, ...]
"""The best way on from a state: `(cost to come, action, next state, its weight, its plan)`; or `(total,)`."""

_DEAD: Plan = (inf,)
_OPEN: Any = object()


class Memo(Recurrence):
    """`value`, `cutoff` and `floor`, the least among the steps given up on, are those of the top state.

    The *child* is the state last stepped to, by `move`: `(action, child, weight, key)`. `tries` is how often
    it has failed to beat a cutoff, or -1 if it is on the stack. `spent` is the cost of the path to the top
    state, and `least` that of the best whole path so far.

    `frame` is the top of the stack: `(steps, value, plan and spent of the state above, move, its frame)`.
    With a bound, `windows` has the cutoff and the floor of each state above.
    """

    # CPython is slow to reach the attributes of an object that has over 30 of them outside slots.
    __slots__ = (
        *("cutoff", "depth", "floor", "frame", "least", "move", "plan", "plans", "spent", "steps", "tries"),
        "windows",
    )

    def __init__(self, call: Call, objective: str, *given: Any) -> None:
        Recurrence.__init__(self, call, objective)
        self.plans: dict[Any, Plan] = {}
        self.floors: dict[Any, tuple[Any, int]] = {}
        self.windows: list[tuple[Any, Any]] = []
        self.goal: Plan = (int(self.adds),)
        self.steps: Any = iter(self.starts(int(self.adds)))
        self.plan, self.no_path = _DEAD, self.value
        self.cutoff = self.floor = self.step_cost = self.least = self.value
        self.move: Any = None
        self.frame: Any = None
        self.spent: Any = 0
        self.depth = self.tries = self.reopened = 0

    def step(self) -> bool:
        """Step to the next unsolved child, adding solved ones into `value`. False if none is left."""
        for action, child, weight in self.steps:
            self.generated += 1
            if type(weight) is not int and (weight := self.weight(weight, self.frame[4][1])) is None:
                continue
            key, is_goal = self.key, self.is_goal
            name = key(child) if key else child
            plan = self.plans.get(name)
            if plan is None and is_goal(child):
                plan, self.reached = self.goal, True
            elif plan is None or plan is _OPEN:
                self.move = action, child, weight, name
                self.tries = 0 if plan is None else -1
                return True
            if self.adds:
                self.value += plan[0] if self.counting else weight * plan[0]
            elif (
                plan is not _DEAD and (total := plan[0] + (-weight if self.maximise else weight)) < self.value
            ):
                self.value, self.plan = total, (total, action, child, weight, plan)
                if self.spent + total < self.least:
                    self._announce()
        return False

    def _announce(self) -> None:
        self.least, call = self.spent + self.value, self.call
        call.best.offer(call, self.signed(self.least), self.counts(), self._route, (self.frame, self.plan))

    def child_floor(self) -> Any:
        """The floor of the way on through the child."""
        _, child, weight, name = self.move
        self.step_cost = cost = -weight if self.maximise else weight
        if name not in self.floors:
            return floor_through(cost, self.bound(child), child, self.maximise)
        least, self.tries = self.floors[name]
        return cost + least

    def skip(self, floor: Any) -> None:
        self.pruned += 1
        if floor < self.floor:
            self.floor = floor

    def open(self, cutoff: Any) -> None:
        """Put the child on the stack."""
        move, successors = self.move, self.successors
        self.frame = self.steps, self.value, self.plan, self.spent, move, self.frame
        self.plans[move[3]] = _OPEN
        self.expanded += 1
        self.depth += 1
        self.spent += -move[2] if self.maximise else move[2]
        self.steps = iter(successors(move[1]))
        self.value, self.plan = self.no_path, _DEAD
        if self.bounded:
            self.windows.append((self.cutoff, self.floor))
            self.cutoff, self.floor = cutoff, inf
            self.reopened += self.tries > 0

    def close(self, solved: bool) -> None:
        """Take the top state off the stack, and remember its value if `solved`, or else its floor."""
        value, plan = self.value, self.plan
        self.steps, self.value, self.plan, self.spent, (action, child, weight, name), self.frame = self.frame
        self.depth -= 1
        if self.adds:
            self.plans[name] = (value,)
            self.value += value if self.counting else weight * value
            return
        cost = -weight if self.maximise else weight
        if self.bounded:
            floor, (self.cutoff, self.floor) = self.floor, self.windows.pop()
        if solved:
            self.plans[name] = plan
            if plan is not _DEAD and (total := cost + value) < self.value:
                self.value, self.plan = total, (total, action, child, weight, plan)
        else:
            del self.plans[name]
            self.floors[name] = floor, self.floors.get(name, (None, 0))[1] + 1
            self.floor = min(self.floor, cost + floor)

    def counts(self) -> tuple[int, ...]:
        return self.expanded, self.generated, self.expanded - self.reopened, self.pruned, self.reopened

    def report(self, outcome: Any) -> Any:
        """After a stop it unwinds as if no step were left to try, which gives the best whole path so far."""
        value, plan, path, stack = self.value, self.plan, [], list(_frames(self.frame))
        if outcome != EXHAUSTED:
            frames = stack if outcome == CYCLE else stack[-PARTIAL_STATES:]
            path = [*(frame[4][1] for frame in reversed(frames)), self.move[1]]
        for _, above, its_plan, _, move, _ in stack:
            if self.adds:
                value = above + (value if self.counting else move[2] * value)
            elif plan is _DEAD or above <= (value := value + (-move[2] if self.maximise else move[2])):
                value, plan = above, its_plan
            else:
                plan = (value, *move[:3], plan)
        best = None if plan is _DEAD else self._follow(plan)
        if outcome != EXHAUSTED:
            self.frame = None
            stack.reverse()
            discard(self.plans, stack)
        return Evaluated(outcome, self.counts(), value, self.reached, best, path)

    def _route(self, snapshot: tuple[Any, Plan]) -> Route:
        """The path down the stack to a frame, and on by a plan."""
        frame, plan = snapshot
        for each in _frames(frame):
            plan = None, *each[4][:3], plan
        return self._follow(plan)

    def _follow(self, plan: Plan) -> Route:
        """The path that a plan takes from before the start."""
        _, _, start, total, plan = plan
        states, actions = [start], []
        while plan is not self.goal:
            _, action, child, weight, plan = plan
            if self.key:
                action, child = _like_step(self.problem, states[-1], self.key(child), weight)
            total += weight
            states.append(child)
            actions.append(action)
        return Route(total, tuple(states), tuple(actions))


def _frames(frame: Any) -> Iterator[Any]:
    while frame is not None:
        yield frame
        frame = frame[5]


def _like_step(problem: Problem[Any, Any], state: Any, name: Any, weight: Any) -> tuple[Any, Any]:
    """The real move that matches one that may have been planned from another state with the same key."""
    for action, child, its_weight in problem.successors(state):
        if its_weight == weight and problem.key(child) == name:
            return action, child
    raise ProblemError(f"key() merges {state!r} with a state that has other steps")
