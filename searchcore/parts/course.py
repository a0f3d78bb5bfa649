"""What the two `Walker`s share: the budget, the best state so far, and the making of moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import inf
from typing import Any, NamedTuple

NO_STEPS = 1 << 62
_NOISE = 1e-13
_STAGES = 512
_FREE_ITEMS = 1 << 20
"""Copies of the best state may take this many items in all, and one more for every `_MOVES_AN_ITEM`."""
_MOVES_AN_ITEM = 2


class Plan(NamedTuple):
    """A search's settings, as both back ends take them. `size` is the number of items in a state."""

    seed: int
    steps: int
    timed: bool
    target: Any
    size: int


class Course:
    """A walk from state to state. `cost` is that of `state`, and `best` the least that it has been.

    `progress` is the share of the budget that is spent, and `expected` the number of moves that the whole
    is likely to allow. Under a budget of steps they change at the same moves on both back ends.
    """

    state: Any
    rng: Any
    has_propose: bool
    has_moves: bool
    moves: Callable[[Any], Any]
    draw: Callable[[], Any]
    cost_after: Callable[[Any], Any]
    stopped: Callable[[], bool]
    apply: Callable[[Any], None]
    measure: Callable[[], Any]
    fresh: Callable[[], Any]
    hand_over: Callable[[], None]
    clock: Callable[[], float]
    next_look: Callable[[], int]
    tidy: Callable[[], None]

    def begin(self, plan: Plan, cost: Any) -> None:
        self.plan, self.size = plan, plan.size
        self.cost = self.best = self.kept = cost
        self.tried = self.made = self.copied = self.due = self.mark = 0
        self.starts, self.overdue = 1, _STAGES + plan.size
        self.progress, self.expected = 0.0, float(plan.steps)
        self.temperature = 0.0
        self.done, self.has_moved = cost <= plan.target, False
        self.recent: list[Any] = []

    def propose(self) -> Any:
        """A random move, or `None`. Moves that were given earlier are no longer valid."""
        self.tidy()
        if self.has_propose:
            return self.draw()
        options = list(self.moves(self.state))
        return self.rng.choice(options) if options else None

    def neighbours(self, sample: int) -> Iterator[tuple[Any, Any]]:
        """`(move, cost after it)` for every move, or else for `sample` random ones, until it is `done`."""
        self.tidy()
        before = self.tried
        for move in self.moves(self.state) if self.has_moves else self._draws(sample):
            if self.stopped():
                break
            if move is not None:
                yield move, self.cost_after(move)
        if self.tried == before:
            self.stopped()  # a state with no move must use up the budget too

    def make(self, move: Any, cost: Any) -> None:
        """A best state is copied only as it is left, or now and then on a long way down."""
        if self.cost < self.kept and (cost > self.cost or self.tried >= self.overdue):
            self.keep(False)
        self.apply(move)
        self.made += 1
        self._arrive(self.measure() if cost <= self.plan.target or cost == inf else cost)

    def restart(self) -> None:
        """Go on from a new initial state."""
        self.keep(True)
        self.tidy()
        self.state = self.fresh()
        self.starts += 1
        self._arrive(self.measure())

    def keep(self, surely: bool) -> None:
        """Hand the state over if it is the best. Its cost is worked out afresh, so errors do not add up."""
        affordable = self.copied <= _FREE_ITEMS + self.tried // _MOVES_AN_ITEM
        if self.cost < self.kept and (surely or affordable):
            self.copied += self.size
            self.overdue = 2 * self.tried + self.size
            self.cost = self.measure()
            if self.cost < self.kept:
                self.kept = self.cost
                self.hand_over()
            self.best = self.kept

    def is_real(self, change: Any) -> bool:
        """Whether an amount is above zero, by more than the rounding of a float cost explains."""
        noise = _NOISE * abs(self.cost) if isinstance(self.cost, float) and self.cost < inf else 0.0
        return bool(float(change) > noise)

    def remember(self, move: Any, most: int) -> None:
        """Add a move, if there is one, to the `recent` ones, and forget all but the latest `most`."""
        if move is not None:
            self.recent.append(move)
        while len(self.recent) > most:
            del self.recent[0]

    def pause(self) -> bool:
        """Look at the budget and the limits, and say whether to stop. `stopped` calls it when it is `due`."""
        plan = self.plan
        if plan.timed or self.tried >= self.mark:
            self.progress = float(self.tried) / float(plan.steps)
            stride = plan.steps // _STAGES
            if plan.timed:
                self.progress = max(self.progress, self.clock())
                self.expected = (self.tried + 1) / max(self.progress, 1e-9)
                stride = min(self.tried, int(self.expected / _STAGES))
            self.mark = min(self.tried + stride + 1, plan.steps)
        look = -1 if self.done or self.progress >= 1 else self.next_look()
        self.done, self.due = look < 0, min(self.mark, look)
        return look < 0

    def counts(self) -> tuple[int, ...]:
        """The leading fields of `Stats`."""
        return self.tried, self.tried, 1, self.tried - self.made, 0, self.starts

    def report(self, _: None) -> tuple[tuple[int, ...], bool]:
        """The counts, and whether the problem ever gave a move."""
        self.keep(True)
        return self.counts(), self.has_moved

    def _arrive(self, cost: Any) -> None:
        self.cost = cost
        if cost < self.best:
            self.best = cost
        if cost <= self.plan.target:
            self.done, self.due = True, 0

    def _draws(self, count: int) -> Iterator[Any]:
        for _ in range(count):
            yield self.draw()
