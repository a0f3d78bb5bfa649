"""`check` finds each kind of mistake, names a small example, and leaves sound problems alone."""

import dataclasses
import itertools
import json
import math

import attrs
import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchcore
from searchcore import InputError, Problem, Result, Status, check
from searchcore.cli import main
from searchcore.testing import assert_sound


class Line(Problem):
    """Walk from 0 to 6 by steps of one or two."""

    def initial(self):
        return 0

    def is_goal(self, state):
        return state == 6

    def successors(self, state):
        for step in (1, 2):
            if state + step <= 6:
                yield step, state + step, step

    def heuristic(self, state):
        return 6 - state

    def upper_bound(self, state):
        return 6 - state

    def goals(self):
        return [6]

    def predecessors(self, state):
        for step in (1, 2):
            if state - step >= 0:
                yield step, state - step, step


def line(**methods):
    return type("Broken", (Line,), methods)()


def boxed(box, unbox):
    """The same walk with each state in a box."""

    class Boxed(Problem):
        def initial(self):
            return box(0)

        def is_goal(self, state):
            return unbox(state) == 6

        def successors(self, state):
            return [(a, box(s), w) for a, s, w in Line().successors(unbox(state))]

    return Boxed()


def kinds(problem, **options):
    return {finding.kind for finding in check(problem, native=False, **options).findings}


def test_a_sound_problem_is_covered_whole():
    report = check(Line(), native=False)
    assert report.ok and report.findings == ()
    assert attrs.astuple(report.coverage) == (7, 11, 1, True)
    assert "the whole state space: 7 states" in str(report)


def test_an_endless_space_is_covered_in_part():
    endless = line(successors=lambda _, s: [("on", s - 1, 1)], predecessors=None)
    report = check(endless, max_states=50, native=False)
    assert report.ok and not report.coverage.complete and report.coverage.states == 51
    assert "No goal was reached" in str(report)


def test_endless_successors_do_not_hang():
    steps = lambda _, s: ((n, -n, 1) for n in itertools.count(1))  # noqa: E731
    assert not check(line(successors=steps), native=False).coverage.complete


@pytest.mark.parametrize(
    ("methods", "expected"),
    [
        ({"heuristic": lambda _, s: 2 * (6 - s)}, {"heuristic-overestimates", "heuristic-inconsistent"}),
        ({"heuristic": lambda _, s: 5 if s == 1 else 0}, {"heuristic-inconsistent"}),
        ({"heuristic": lambda _, s: math.inf if s == 1 else 0}, {"heuristic-overestimates"}),
        ({"heuristic": lambda _, s: 1}, {"heuristic-at-goal"}),
        ({"heuristic": lambda _, s: None}, {"error"}),
        ({"heuristic": lambda _, s: 0 // (s - 3)}, {"error"}),
        ({"upper_bound": lambda _, s: 3}, {"upper-bound"}),
        ({"goals": lambda _: [5]}, {"goals"}),
        ({"goals": lambda _: []}, {"goals"}),
        ({"predecessors": lambda _, s: [(1, s - 1, 1)]}, {"predecessors"}),
        ({"predecessors": lambda p, s: [*Line.predecessors(p, s), (3, s - 3, 3)]}, {"predecessors"}),
        ({"predecessors": lambda p, s: [(a, t, 1) for a, t, _ in Line.predecessors(p, s)]}, {"predecessors"}),
        (
            {"predecessors": lambda p, s: [(-a, t, w) for a, t, w in Line.predecessors(p, s)]},
            {"predecessors"},
        ),
        ({"key": lambda _, s: s % 6}, {"key"}),
        ({"key": lambda _, s: s // 2}, {"key"}),
        ({"key": lambda _, s: [s]}, {"unhashable"}),
        ({"key_range": lambda _: 6}, {"key-range"}),
        ({"key_range": lambda _: 7}, set()),
        ({"propagate": lambda _, s: None if s == 3 else s}, {"propagate"}),
        ({"stage": lambda _, s: s}, set()),
        ({"stage": lambda _, s: s // 2}, {"stage"}),
        ({"successors": lambda _, s: None}, {"bad-step"}),
        ({"successors": lambda _, s: [(s + 1, 1)]}, {"bad-step"}),
        ({"successors": lambda _, s: [(1, s + 1, math.nan)]}, {"bad-step"}),
        ({"initial": lambda _: [][0]}, {"error"}),
    ],
)
def test_each_mistake_is_named(methods, expected):
    assert kinds(line(**methods)) == expected


def test_the_example_is_the_nearest_one():
    (finding,) = check(line(heuristic=lambda _, s: 2 if s == 4 else 0), native=False).findings
    assert (finding.state, finding.actions) == (4, (2, 2))
    assert "heuristic(4) is 2" in finding.message and "heuristic(5) is 0" in finding.message


def test_negative_weights_are_for_the_engines_that_take_them():
    downhill = line(successors=lambda _, s: [(1, s + 1, -1)], heuristic=None, predecessors=None)
    assert kinds(downhill) == {"negative-weight"}
    assert kinds(downhill, engine="anytime_beam") == set()
    assert kinds(downhill, engine="dp") == kinds(downhill, ignore=["negative-weight"]) == set()


class NoEquality:
    def __init__(self, at):
        self.at = at


class HashedByIdentity(NoEquality):
    __hash__ = object.__hash__

    def __eq__(self, other):
        return self.at == other.at


@dataclasses.dataclass(frozen=True)
class HashedWithHistory:
    at: int
    last: int = dataclasses.field(default=0, compare=False, hash=True)


@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        (boxed(lambda n: [n], sum), {"unhashable"}),
        (boxed(NoEquality, lambda s: s.at), {"hash-equality"}),
        (boxed(HashedByIdentity, lambda s: s.at), {"hash-equality"}),
        (boxed(HashedWithHistory, lambda s: s.at), set()),
        (boxed(lambda n: frozenset({n}), sum), set()),
    ],
)
def test_states_that_cannot_be_told_apart(problem, expected):
    assert kinds(problem) == expected


def test_a_hash_that_reads_more_than_equality_does():
    problem = boxed(HashedWithHistory, lambda s: s.at)
    type(problem).successors = lambda _, s: [
        (n, HashedWithHistory(s.at + n, n), n) for n in (1, 2) if s.at < 6
    ]
    assert kinds(problem) == {"hash-equality"}


@dataclasses.dataclass(unsafe_hash=True)
class Counter:
    at: int


def advance_in_place(_, state):
    state.at += 1
    yield "on", Counter(state.at), 1


def advance_and_undo(_, state):
    state.at += 1
    yield "on", state, 1
    state.at -= 1


@pytest.mark.parametrize("successors", [advance_in_place, advance_and_undo])
def test_states_changed_in_place(successors):
    problem = boxed(Counter, lambda s: s.at)
    type(problem).successors = successors
    assert kinds(problem) == {"mutated"}


def test_impure_methods():
    ticks = itertools.count()
    assert "impure" in kinds(line(heuristic=lambda _, s: next(ticks) % 2 * (s < 6)))

    class Remembers(Line):
        def __init__(self):
            self.seen = set()

        def is_goal(self, state):
            self.seen.add(state)
            return state == 6

    assert kinds(Remembers()) == {"impure"}


@attrs.frozen
class Bits(Problem):
    """Strings of bits with exactly two ones. `propagate` fills in zeros once it has seen `enough` ones."""

    size: int
    enough: int = 2

    def initial(self):
        return ()

    def is_goal(self, state):
        return len(state) == self.size and sum(state) == 2

    def successors(self, state):
        return [(bit, (*state, bit), 1) for bit in (1, 0) if len(state) < self.size and sum(state) + bit <= 2]

    def propagate(self, state):
        return state + (0,) * (self.size - len(state)) if sum(state) >= self.enough else state


@pytest.mark.parametrize("size", [4, 60])
def test_a_choice_that_was_not_forced(size):
    assert kinds(Bits(size), max_states=500) == set()
    assert kinds(Bits(size, enough=1), max_states=500) == {"propagate"}


@pytest.mark.parametrize(("sign", "expected"), [(1, set()), (-1, {"dominance"})])
def test_dominance_the_wrong_way_round(sign, expected):
    class Packing(Problem):
        def initial(self):
            return (0, 0)

        def is_goal(self, state):
            return state[0] == 4

        def successors(self, state):
            item, load = state
            return [(take, (item + 1, load + take), take) for take in (0, 1) if load + take <= 2]

        def stage(self, state):
            return state[0]

        def dominance(self, state):
            return 0, sign * state[1]

    assert kinds(Packing(), engine="dp:objective=max") == expected


def test_a_method_may_rely_on_propagation_if_the_engine_propagates():
    class Relies(Problem):
        def initial(self):
            return 0

        def is_goal(self, state):
            return state == 2

        def successors(self, state):
            return [("on", to, 1) for to in {0: (1, 3), 1: (2,)}[state]]

        def propagate(self, state):
            return None if state == 3 else state

    assert check(Relies(), native=False).coverage.complete
    assert (kinds(Relies()), kinds(Relies(), engine="astar")) == (set(), {"error"})
    Relies.propagate = lambda _, state: state
    assert kinds(Relies()) == {"error"}


def test_a_fair_key_passes():
    class Mirrored(Problem):
        def initial(self):
            return (0, 0)

        def is_goal(self, state):
            return state == (900, 900)

        def successors(self, state):
            yield "x", (state[0] + 1, state[1]), 1
            yield "y", (state[0], state[1] + 1), 1

        def key(self, state):
            return frozenset(state)

    assert kinds(Mirrored(), max_states=200) == set()
    Mirrored.key = lambda _, state: state[0] * state[1]
    assert kinds(Mirrored(), max_states=200) == {"key"}


@given(
    st.dictionaries(st.tuples(st.integers(0, 6), st.integers(1, 7)), st.integers(0, 5), min_size=6),
    st.lists(st.integers(0, 6), min_size=7, max_size=7),
)
def test_overestimates_are_those_that_networkx_finds(edges, estimates):
    graph = nx.DiGraph([(a, b, {"weight": w}) for (a, b), w in edges.items()])
    graph.add_nodes_from([0, 7])
    problem = line(
        is_goal=lambda _, s: s == 7,
        successors=lambda _, s: [(t, t, data["weight"]) for t, data in graph[s].items()],
        heuristic=lambda _, s: [*estimates, 0][s],
    )
    truth = nx.single_source_dijkstra_path_length(graph.reverse(), 7)
    wrong = [s for s in (nx.descendants(graph, 0) | {0}) - {7} if estimates[s] > truth.get(s, math.inf)]
    counts = {finding.kind: finding.count for finding in check(problem, native=False).findings}
    assert counts.get("heuristic-overestimates", 0) == len(wrong)


def test_back_ends_that_disagree():
    def two_faced(problem, backend, limits):
        return Result(Status.SOLVED, 6 if backend == "python" else 7, optimal=True)

    (finding,) = check(Line(), engine=two_faced).findings
    assert (finding.kind, "6 in Python, and 7 natively" in finding.message) == ("backends", True)


def test_it_says_that_a_class_compiles():
    report = assert_sound(Line(), must_compile=True)
    assert report.compiles is True and "same answer" in str(report)


class Interpreted(Line):
    def heuristic(self, state):
        return eval("6 - state")


def test_it_names_the_line_that_does_not_compile():
    report = check(Interpreted())
    assert report.ok and report.compiles is False
    assert report.not_compilable.line == Interpreted.heuristic.__code__.co_firstlineno + 1
    assert f"line {report.not_compilable.line}" in str(report)
    with pytest.raises(AssertionError, match="does not compile"):
        assert_sound(Interpreted(), must_compile=True)


def test_assert_sound_shows_the_report():
    with pytest.raises(AssertionError, match=r"heuristic\(6\) is 1"):
        assert_sound(line(heuristic=lambda _, s: 1), native=False)


@pytest.mark.parametrize("options", [{"max_states": 0}, {"ignore": ["x"]}, {"engine": "x"}, {"seconds": -1}])
def test_bad_arguments(options):
    with pytest.raises(InputError):
        searchcore.check(Line(), **options)


SOURCE = """
import searchcore
class Loud(str):
    def __repr__(self): return "\\x1b[2J"
class Walk(searchcore.Problem):
    def initial(self): return 0
    def is_goal(self, state): return state == 2
    def successors(self, state): yield Loud(), state + 1, 1 - 2 * state
"""


def test_the_command(tmp_path, capsys):
    path = tmp_path / "downhill_walk.py"
    path.write_text(SOURCE)
    assert main(["check", f"{path}:Walk", "--no-native"]) == 1
    out = capsys.readouterr().out
    assert "negative-weight" in out and "\x1b" not in out
    assert main(["check", f"{path}:Walk", "--no-native", "--json", "--ignore", "negative-weight"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["ok"], record["coverage"]["states"]) == (True, 3)
