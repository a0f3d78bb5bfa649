"""A yes-or-no variable says which of two tasks ends before the other starts."""

from __future__ import annotations

from itertools import combinations

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.propagators import Ints, Propagator
from searchcore.csp.store import BOUNDS, Store

__unchecked__ = True


@attrs.define
class Order(Propagator):
    """`choice` is 1 if `a` comes first. It watches `a`, `b` and `choice`."""

    choice: int
    a: int
    a_duration: int
    b: int
    b_duration: int

    def react(self, store: Store, place: int) -> None:
        if store.size(self.choice) == 1:
            first, second, duration = self.a, self.b, self.a_duration
            if not store.min(self.choice):
                first, second, duration = self.b, self.a, self.b_duration
            store.remove_below(second, store.min(first) + duration)
            store.remove_above(first, store.max(second) - duration)
        elif store.min(self.a) + self.a_duration > store.max(self.b):
            store.fix(self.choice, 0)
        elif store.min(self.b) + self.b_duration > store.max(self.a):
            store.fix(self.choice, 1)


def post(builder: Builder, starts: Ints, durations: Ints) -> None:
    """One for each pair of tasks. The search branches on these first, as Grimes and Hebrard do."""
    for (a, a_duration), (b, b_duration) in combinations(zip(starts, durations, strict=True), 2):
        choice = builder.new_variable(0, 1)
        builder.orders.append((choice, a, b, a_duration - b_duration))
        builder.post(Order(choice, a, a_duration, b, b_duration), (a, b, choice), BOUNDS, choice)
