"""Parts that tell an observer what they do. Loops and plain parts then need no `if observer`."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from math import inf
from typing import Any

from searchcore.core.result import Event
from searchcore.parts.protocols import SOLVED, Outcome
from searchcore.parts.python.memo import Memo
from searchcore.parts.python.stages import Stages
from searchcore.parts.python.walk import Walk


@functools.cache
def observed(part: type) -> type:
    """The subclass of a Python part that sends `Event`s."""
    telling = {Walk: _TellingWalk, Memo: _TellingMemo, Stages: _TellingStages}.get(part, _TellingTree)
    return type(part.__name__, (telling, part), {})


Base: Any = object
"""Each class below is mixed in before a part, so its `super()` is that part."""


class _Telling(Base):  # type: ignore[misc]
    def tell(self, kind: str, state: Any, depth: int) -> None:
        self.call.observer(Event(kind, state, depth))

    def is_step(self, weight: Any) -> Any:
        return weight != inf

    def told(self, steps: Iterator[Any]) -> Iterator[Any]:
        """The steps out of the top of a depth-first stack."""
        for step in steps:
            if self.is_step(step[2]):
                self.placed = step[1]
                self.tell("generate", step[1], len(self.stack))
            yield step


class _TellingTree(_Telling):
    def tell_of_child(self, kind: str, state: Any) -> None:
        self.tell(kind, state, self.node[2] + 1 if self.node else 0)

    def children(self, *args: Any) -> Any:
        if self.node:
            self.tell("expand", self.state, self.node[2])
        return super().children(*args)

    def push(self, state: Any, *args: Any) -> Any:
        self.tell_of_child("generate", state)
        return super().push(state, *args)

    def offer(self, state: Any, *args: Any) -> Any:
        self.tell_of_child("generate", state)
        return super().offer(state, *args)

    def prune(self, state: Any) -> None:
        self.tell_of_child("prune", state)
        super().prune(state)

    def cut_off(self, state: Any, priority: Any) -> None:
        self.tell_of_child("prune", state)
        super().cut_off(state, priority)

    def drop(self, candidate: Any) -> None:
        self.tell_of_child("prune", candidate[2][0])
        super().drop(candidate)

    def accept(self) -> None:
        self.tell("goal", self.state, self.node[2])
        super().accept()

    def report(self, outcome: Outcome) -> Any:
        report = super().report(outcome)
        if outcome.ending == SOLVED:
            _, states, actions = report[1][1]
            self.tell("goal", states[-1], len(actions))
        return report


class _TellingWalk(_Telling):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.steps: Any = self.told(self.steps)

    def expand(self) -> None:
        self.tell("expand", self.node[0], self.node[2])
        super().expand()
        self.steps = self.told(self.steps)

    def refuse(self) -> None:
        self.tell("prune", self.placed, len(self.stack))
        super().refuse()

    def accept(self) -> None:
        self.tell("goal", self.node[0], self.node[2])
        super().accept()

    def back_up(self) -> None:
        self.tell("backtrack", self.parent[0], self.parent[2])
        super().back_up()


class _TellingMemo(_Telling):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.steps: Any = self.told(self.steps)
        self.is_goal = self._is_goal

    def is_step(self, weight: Any) -> Any:
        return self.adds or weight not in (inf, -inf)

    def _is_goal(self, state: Any) -> Any:
        if found := self.problem.is_goal(state):
            self.tell("goal", state, self.depth)
        return found

    def skip(self, floor: Any) -> None:
        self.tell("prune", self.move[1], self.depth)
        super().skip(floor)

    def open(self, cutoff: Any) -> None:
        self.tell("expand", self.move[1], self.depth)
        super().open(cutoff)
        self.steps = self.told(self.steps)

    def close(self, solved: bool) -> None:
        self.tell("backtrack", self.stack[-1][-1][1], self.depth - 1)
        super().close(solved)


class _TellingStages(_Telling):
    def children(self) -> Iterator[tuple[Any, Any]]:
        if self.node:
            self.tell("expand", self.state, self.depth - 1)
        for state, cost in super().children():
            self.tell("generate", state, self.depth)
            yield state, cost

    def arrive(self, goal: Any, cost: Any) -> None:
        self.tell("goal", goal, self.depth)
        super().arrive(goal, cost)

    def drop(self, state: Any, depth: int) -> None:
        self.tell("prune", state, depth)
        super().drop(state, depth)
