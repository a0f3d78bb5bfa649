"""Cross a bridge at night, two at a time, with one torch."""

from dataclasses import dataclass

from searchcore import Problem


@dataclass(frozen=True)
class Crossing:
    across: int  # one bit a person
    torch_across: bool


@dataclass(frozen=True)
class Bridge(Problem[Crossing, tuple]):
    minutes: list[int]

    @property
    def everyone(self) -> int:
        return (1 << len(self.minutes)) - 1

    def initial(self) -> Crossing:
        return Crossing(0, False)

    def is_goal(self, state: Crossing) -> bool:
        return state.across == self.everyone

    def successors(self, state: Crossing):
        here = state.across if state.torch_across else ~state.across & self.everyone
        for i, first in enumerate(self.minutes):
            if not here >> i & 1:
                continue
            for j in range(i, len(self.minutes)):
                if here & (1 << j):
                    party = 1 << i | 1 << j
                    after = Crossing(state.across ^ party, not state.torch_across)
                    yield (i, j), after, max(first, self.minutes[j])
