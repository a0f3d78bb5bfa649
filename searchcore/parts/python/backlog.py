"""The states that wait in the backward search that fills a pattern database."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from searchcore.core.errors import ProblemError
from searchcore.parts.protocols import Call


class Backlog:
    """`table` has an entry for each `key >> drop_bits`, and `settled` a bit for each key."""

    def __init__(self, call: Call, mode: Any, *given: Any) -> None:
        table, settled, self.keys, self.drop_bits, progress = given
        self.call, self.problem, self.table, self.settled = call, call.problem, table.data, settled.data
        self.progress: Callable[[int], None] = progress
        self.waiting: dict[int, list[Any]] = defaultdict(list, {0: list(self.problem.goals())})
        self.distance = self.expanded = self.key = 0
        self.state = None

    def pop(self) -> bool:
        while True:
            layer = self.waiting[self.distance]
            while layer:
                self.state = state = layer.pop()
                self.key = key = checked_key(self.problem, state, self.keys)
                if not self.settled[key >> 3] >> (key & 7) & 1:
                    return True
            del self.waiting[self.distance]
            if not self.waiting:
                return False
            self.distance = min(self.waiting)

    def settle(self) -> None:
        key = self.key
        self.settled[key >> 3] |= 1 << (key & 7)
        if self.distance < self.table[key >> self.drop_bits]:
            self.table[key >> self.drop_bits] = self.distance

    def stopped(self) -> bool:
        if self.expanded < self.call.due:
            return False
        self.progress(self.expanded)
        return self.call.stopped(self.expanded)

    def expand(self) -> None:
        self.expanded += 1
        for _, previous, weight in self.problem.predecessors(self.state):
            self.waiting[self.distance + whole_weight(weight, self.state)].append(previous)

    def report(self, ending: int) -> tuple[int, int]:
        return ending, self.expanded


def checked_key(problem: Any, state: Any, keys: int) -> int:
    key: Any = problem.key(state)
    if not hasattr(key, "__index__") or not 0 <= key < keys:
        raise ProblemError(f"the key of {state!r} is {key!r}, which is not in range({keys})")
    return int(key)


def whole_weight(weight: Any, state: Any) -> int:
    try:
        if 0 <= weight < 2**32 and weight == int(weight):
            return int(weight)
    except TypeError:
        pass
    raise ProblemError(
        f"a step into {state!r} weighs {weight!r}; a table needs whole numbers in range(2**32)"
    )
