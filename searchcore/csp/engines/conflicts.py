"""An assignment and its conflicts: the part that `min_conflicts` works on. Both back ends run this class."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from searchcore.core.result import Event
from searchcore.csp.engines.counters import UNKNOWN, Counters, Sheet
from searchcore.csp.looks import look_for, watched
from searchcore.csp.model import final_state
from searchcore.parts.python.random import Random
from searchcore.runtime.run import Run

__unchecked__ = True

_CULPRIT_DRAWS = 8


class Conflicts:
    """A *conflict* is one of the model's `Counters` that is out of its range. Values are numbered from 0.

    `judge(counter)` says how badly a constraint that only Python can test is broken.
    """

    def __init__(
        self, sheet: Sheet, rng: Any, judge: Callable[[int], int], is_stopped: Callable[[int], bool]
    ) -> None:
        self.sheet, self.rng, self.judge, self.is_stopped = sheet, rng, judge, is_stopped
        self.conflicts = self.steps = self.tried = 0

    def report(self) -> tuple[int, int, int]:
        return self.conflicts, self.steps, self.tried

    def stopped(self) -> bool:
        return self.is_stopped(self.steps)

    def up_to(self, end: int) -> Iterable[int]:
        return range(end)

    def scatter(self) -> None:
        """Start from an assignment that is random wherever the sheet has no `first` value."""
        sheet = self.sheet
        for counter in self.up_to(len(sheet.total)):
            sheet.total[counter], sheet.weight[counter], sheet.place[counter] = 0, 1, -1
        for variable in self.up_to(len(sheet.size)):
            first = sheet.first[variable]
            sheet.choice[variable] = first if first >= 0 else self.rng.below(sheet.size[variable])
            self._add(variable, 1)
        for counter in self.up_to(len(sheet.total)):
            self._review(counter)

    def random_conflict(self) -> int:
        place: int = self.rng.below(self.conflicts)
        return self.sheet.broken[place]

    def random_culprit(self, counter: int) -> int:
        """A variable that feeds the counter; in a sum, one that seems able to bring it nearer its range."""
        sheet, culprit, seen = self.sheet, 0, 0
        first, end = sheet.rule_start[sheet.rule[counter]], sheet.rule_start[sheet.rule[counter] + 1]
        if sheet.span[first]:
            for member in range(first, end):
                start = sheet.counter[member] + self._look_up(member, sheet.choice[sheet.variable[member]])
                if start <= counter < start + sheet.span[member]:
                    seen += 1
                    if self.rng.below(seen) == 0:
                        culprit = sheet.variable[member]
            return culprit
        sign = 1 if sheet.total[counter] < sheet.low[counter] else -1
        for _ in range(_CULPRIT_DRAWS):
            member = first + self.rng.below(end - first)
            culprit = sheet.variable[member]
            now = self._look_up(member, sheet.choice[culprit])
            change = self._look_up(member, self.rng.below(sheet.size[culprit])) - now
            if sheet.memo_start[counter] != 0 or sign * sheet.amount[member] * change > 0:
                break
        return culprit

    def move_to_best_value(self, variable: int) -> bool:
        """Give it a value of least weighted conflict, by chance among equals. True if that is a gain."""
        sheet = self.sheet
        old, size, tries = sheet.choice[variable], sheet.size[variable], sheet.tries[variable]
        self._add(variable, -1)
        best, least, before, ties = old, 0.0, 0.0, 0
        for attempt in range(tries):
            value = (old + attempt) % size if tries == size or not attempt else self._sample(old, size)
            cost = self._cost(variable, value)
            if not attempt:
                least = before = cost
            if cost <= least:
                ties = ties + 1 if cost == least else 1
                if ties == 1 or self.rng.below(ties) == 0:
                    best, least = value, cost
        self._put(variable, old, best)
        self.steps += 1
        self.tried += tries
        return least < before

    def move_at_random(self, variable: int) -> None:
        self._add(variable, -1)
        self._put(variable, self.sheet.choice[variable], self.rng.below(self.sheet.size[variable]))

    def weigh_more(self, counter: int) -> int:
        self.sheet.weight[counter] += 1
        return self.sheet.weight[counter]

    def _put(self, variable: int, old: int, new: int) -> None:
        """Give a value to a variable that has been left out of the totals."""
        self.sheet.choice[variable] = new
        self._add(variable, 1)
        for side in range(2 if new != old else 0):
            self._review_all(variable, new if side else old)

    def _sample(self, old: int, size: int) -> int:
        """A value of a domain too large to try whole. Each scale of distance is as likely."""
        reach = 1 << self.rng.below(size.bit_length() + 1)
        return (old + self.rng.below(2 * reach + 1) - reach) % size  # type: ignore[no-any-return]

    def _look_up(self, member: int, value: int) -> int:
        start = self.sheet.table_start[member]
        return value if start < 0 else self.sheet.tables[start + value]

    def _add(self, variable: int, sign: int) -> None:
        sheet = self.sheet
        for at in range(sheet.member_start[variable], sheet.member_start[variable + 1]):
            member = sheet.members[at]
            found, counter = self._look_up(member, sheet.choice[variable]), sheet.counter[member]
            if sheet.span[member]:
                for slot in range(counter + found, counter + found + sheet.span[member]):
                    sheet.total[slot] += sign * sheet.amount[member]
            else:
                sheet.total[counter] += sign * sheet.amount[member] * found

    def _cost(self, variable: int, value: int) -> float:
        """What the value adds to the weighted conflicts, while the variable is left out of the totals."""
        sheet, cost = self.sheet, 0.0
        sheet.choice[variable] = value
        for at in range(sheet.member_start[variable], sheet.member_start[variable + 1]):
            member = sheet.members[at]
            found, counter, amount = self._look_up(member, value), sheet.counter[member], sheet.amount[member]
            if sheet.span[member]:
                for slot in range(counter + found, counter + found + sheet.span[member]):
                    total = sheet.total[slot]
                    cost += sheet.weight[slot] * (
                        self._beyond(slot, total + amount) - self._beyond(slot, total)
                    )
            elif excess := self._excess(counter, sheet.total[counter] + amount * found):
                cost += sheet.weight[counter] * (1 + (excess - 1) / sheet.unit[counter])
        return cost

    def _beyond(self, counter: int, total: int) -> int:
        return max(0, self.sheet.low[counter] - total, total - self.sheet.high[counter])

    def _excess(self, counter: int, total: int) -> int:
        sheet, memo = self.sheet, self.sheet.memo_start[counter]
        if memo == 0:
            if sheet.low[counter] > sheet.high[counter]:
                return int(total == sheet.low[counter])
            return self._beyond(counter, total)
        if memo > 0 and sheet.memo[memo + total] != UNKNOWN:
            return sheet.memo[memo + total]
        excess = self.judge(counter)
        if memo > 0:
            sheet.memo[memo + total] = excess
        return excess

    def _review_all(self, variable: int, value: int) -> None:
        sheet = self.sheet
        for at in range(sheet.member_start[variable], sheet.member_start[variable + 1]):
            member = sheet.members[at]
            first = sheet.counter[member] + (self._look_up(member, value) if sheet.span[member] else 0)
            for counter in range(first, first + max(1, sheet.span[member])):
                self._review(counter)

    def _review(self, counter: int) -> None:
        """Keep `broken`, a sparse set, up to date."""
        sheet = self.sheet
        place, is_broken = sheet.place[counter], self._excess(counter, sheet.total[counter]) > 0
        if is_broken and place < 0:
            sheet.broken[self.conflicts], sheet.place[counter] = counter, self.conflicts
            self.conflicts += 1
        elif place >= 0 and not is_broken:
            self.conflicts -= 1
            last = sheet.broken[self.conflicts]
            sheet.broken[place], sheet.place[last] = last, place
            sheet.place[counter] = -1


class InterpretedConflicts(Conflicts):
    """As CPython runs it, where even the first assignment of a large model takes long."""

    def __init__(self, counters: Counters, seed: int, run: Run) -> None:
        super().__init__(
            counters.sheet(), Random(seed), counters.judge, lambda n: n >= run.due and run.stopped(n)
        )
        self._counters, self._run = counters, run

    def up_to(self, end: int) -> Iterable[int]:
        return watched(range(end), look_for(self._run.interrupted))


class TellingConflicts(InterpretedConflicts):
    """The same, for an observer. Its `cost` is the number of conflicts."""

    def scatter(self) -> None:
        super().scatter()
        self._fewest = self.conflicts
        self._tell("generate")
        self._tell("goal")

    def move_to_best_value(self, variable: int) -> bool:
        gained = super().move_to_best_value(variable)
        self._moved(variable)
        return gained

    def move_at_random(self, variable: int) -> None:
        super().move_at_random(variable)
        self._moved(variable)

    def _moved(self, variable: int) -> None:
        is_best, self._fewest = self.conflicts < self._fewest, min(self._fewest, self.conflicts)
        self._tell("expand", action=(self._counters.names[variable], self._counters.values()[variable]))
        if is_best:
            self._tell("goal")

    def _tell(self, kind: str, **details: Any) -> None:
        event = Event(kind, final_state(self._counters.values()), self.steps)
        assert self._run.observer is not None
        self._run.observer(event.with_details(cost=self.conflicts, best=self._fewest, **details))
