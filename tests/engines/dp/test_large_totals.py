"""Counts and sums beyond 64 bits stay native, and are exact."""

from math import comb

import attrs
import pytest

from searchcore import Limits, NotCompilable, Problem, all_shortest, dp


@attrs.frozen
class Lattice(Problem):
    """Across a square, by steps right that weigh `right` and steps down that weigh 1."""

    side: int
    right: int = 1

    def initial(self):
        return 0, 0

    def is_goal(self, state):
        return state == (self.side, self.side)

    def successors(self, state):
        x, y = state
        if x < self.side:
            yield "right", (x + 1, y), self.right
        if y < self.side:
            yield "down", (x, y + 1), 1


class Rows(Lattice):
    def stage(self, state):
        return state[0] + 2 * state[1]  # a step down waits beyond the next stage


@pytest.mark.parametrize("side", [30, 40, 100, 300])
def test_a_count_widens_as_far_as_it_needs(side):
    """The largest is searched by depth, and the others depth first."""
    result = dp(Lattice(side), "count", backend="native")
    assert (result.value, result.backend) == (comb(2 * side, side), "native")


@pytest.mark.parametrize("kind", [Lattice, Rows])
def test_a_sum_of_either_sign_is_exact(kind):
    for right in 3, -3:
        assert dp(kind(25, right), "sum", backend="native").value == comb(50, 25) * right**25


def test_a_stopped_count_is_what_python_has_by_then():
    found = [
        dp(Lattice(40), "count", backend=b, limits=Limits(nodes=1600)).value for b in ("python", "native")
    ]
    assert found[0] == found[1] > 2**64


def test_a_count_beyond_the_widest_int_steps_aside():
    with pytest.raises(NotCompilable, match="bits"):
        dp(Lattice(330), "count", backend="native")


def test_all_shortest_counts_without_bound():
    result = all_shortest(Lattice(40), backend="native")
    assert (result.count, result.backend) == (comb(80, 40), "native")
