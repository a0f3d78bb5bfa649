"""A user's `propagate`, and a rule too large for a table: compiled if they can be, or else called back."""

import itertools
from fractions import Fraction

import pytest

from searchcore import InputError, backtrack, count_solutions, iter_solutions
from searchcore.csp import INFERENCES, Constraint, Implies, Predicate, native
from tests.csp.models import model


class Gap(Constraint):
    """`a + gap <= b`. It prunes one way only, so the engine's own call of `holds` matters."""

    def __init__(self, variables, gap):
        super().__init__(variables)
        self.gap, self.unread = gap, object()

    def holds(self, a, b):
        return a + self.gap <= b

    def propagate(self, store):
        if store.size(1) > 1:
            store.remove_below(1, store.min(0) + self.gap)


class Budget(Constraint):
    """The prices of the values add up to at most a total. Each is added once, as its variable is fixed."""

    reversibles = 2

    def __init__(self, variables, prices, total):
        super().__init__(variables)
        self.prices, self.total = prices, total

    def holds(self, *values):
        return sum(self.prices[value] for value in values) <= self.total

    def propagate(self, store):
        while (done := store.get(0)) < len(store) and store.size(done) == 1:
            store.set(1, store.get(1) + self.prices[store.min(done)])
            self.midway(store)
            store.set(0, done + 1)
        for place in range(done, len(store)):
            for value in store.values(place):
                if store.get(1) + self.prices[value] > self.total:
                    store.remove(place, value)

    def midway(self, store):
        pass


class Stumbling(Budget):
    """Compiled code steps aside between the two changes that belong together."""

    def midway(self, store):
        if store.get(0) == 2 and store.min(0) == 1:
            assert chr(232 + store.min(0)).upper() == "É"


PRICES = [3, 1, 4, 1]


def budgeted(kind, **settings):
    csp = model(
        dict.fromkeys("abcde", range(4)), kind("abcd", PRICES, 8), kind("cde", PRICES[::-1], 6), **settings
    )
    rows = itertools.product(range(4), repeat=5)
    return csp, [
        dict(zip("abcde", row, strict=True))
        for row in rows
        if sum(PRICES[v] for v in row[:4]) <= 8 and sum(PRICES[3 - v] for v in row[2:]) <= 6
    ]


@pytest.fixture
def never_called_back(monkeypatch):
    monkeypatch.setattr(native.Compiled, "_run_in_python", lambda *_: pytest.fail("it ran in Python"))


@pytest.mark.usefixtures("never_called_back")
def test_propagators_with_attributes_and_reversible_ints_compile():
    for gap in 0, 1, 2:
        csp, solutions = budgeted(Budget)
        csp.add(Gap("ae", gap))
        csp.add(Gap("bd", -gap))
        expected = sum(s["a"] + gap <= s["e"] and s["b"] - gap <= s["d"] for s in solutions)
        results = [count_solutions(csp, backend=backend) for backend in ("python", "native")]
        assert {(r.value, r.stats.expanded, r.reason) for r in results} == {
            (expected, results[0].stats.expanded, None)
        }
    csp.constraints[-2].gap = 9
    assert count_solutions(csp, backend="native").value == 0


@pytest.mark.parametrize("inference", INFERENCES)
def test_a_propagator_under_any_inference_and_behind_a_switch(inference):
    domains = {"on": "ny", "a": [5, -(10**9), 0], "b": [True, False]}
    csp = model(domains, Implies("on", "y", Gap("ab", 1)), inference=inference)
    assert count_solutions(csp, backend="python").value == 6 + 3


def test_a_run_that_steps_aside_midway_is_made_again_from_its_start():
    csp, solutions = budgeted(Stumbling, variable_order="input")
    results = list(iter_solutions(csp, backend="native", paths=True))
    assert [result.solution for result in results] == solutions
    assert results[0].reason is None
    assert "called in Python" in results[-1].reason


@pytest.mark.usefixtures("never_called_back")
def test_large_predicates_compile():
    """For numbers and for words. The forty closures of one lambda count as one function."""
    words = [f"{n:03}" for n in range(600)]
    csp = model({"a": range(10**5), "b": range(2, 9), "x": words, "y": words}, variable_order="mrv")
    csp.add(Predicate(lambda a, b: a * b == 7 * 99_991, "ab"))

    def reverse_of(prefix, skipped):
        return lambda x, y, skipped=skipped: x == y[::-1] and x.startswith(prefix) and x != f"41{skipped}"

    for k in range(40):
        csp.add(Predicate(reverse_of("41"[: k % 3], k % 2), "xy"))
    result = count_solutions(csp, backend="native")
    assert (result.value, result.reason) == (len(["412", "413", "414", "415"]), None)


def test_what_does_not_compile_is_called_in_python():
    class Counting(Gap):
        calls = 0

        def propagate(self, store):
            self.gap = int(Fraction(self.gap))
            Counting.calls += 1

    result = count_solutions(model(dict.fromkeys("ab", range(4)), Counting("ab", 1)), backend="native")
    assert (result.value, result.backend) == (6, "native")
    assert "Fraction" in result.reason
    assert Counting.calls > 0


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        (lambda store: store.min(2), IndexError),
        (lambda store: store.get(0), IndexError),
        (lambda store: store.remove_below(0, 1.5), TypeError),
    ],
)
def test_a_mistake_in_a_propagator_raises_as_in_python(mistake, error):
    class Mistaken(Gap):
        def propagate(self, store):
            mistake(store)

    for backend in ["python", "native"] if error is TypeError else ["python"]:
        with pytest.raises(error):
            backtrack(model(dict.fromkeys("ab", range(4)), Mistaken("ab", 1)), backend=backend)


def test_a_propagator_needs_whole_numbers():
    with pytest.raises(InputError, match=r"Gap needs whole numbers.*'b'"):
        backtrack(model({"a": range(3), "b": "xy"}, Gap("ab", 1)))
