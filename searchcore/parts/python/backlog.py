"""The states that wait in the backward search that fills a pattern database."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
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
        self.expanded = 0

    def nearest_first(self) -> Iterator[tuple[Any, int, int]]:
        """`(state, key, distance)` for each state that waits, unless its key is settled by then."""
        while self.waiting:
            layer = self.waiting[distance := min(self.waiting)]
            while layer:
                key = checked_key(self.problem, state := layer.pop(), self.keys)
                if not self.settled[key >> 3] >> (key & 7) & 1:
                    yield state, key, distance
            del self.waiting[distance]

    def settle(self, key: int, distance: int) -> None:
        self.settled[key >> 3] |= 1 << (key & 7)
        if distance < self.table[key >> self.drop_bits]:
            self.table[key >> self.drop_bits] = distance

    def stopped(self) -> bool:
        if self.expanded < self.call.due:
            return False
        self.progress(self.expanded)
        return self.call.stopped(self.expanded)

    def expand(self, state: Any, distance: int) -> None:
        self.expanded += 1
        for _, previous, weight in self.problem.predecessors(state):
            self.waiting[distance + whole_weight(weight, state)].append(previous)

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
