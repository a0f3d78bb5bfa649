import io
import pickle
import sys
import threading
import types
from itertools import permutations

import attrs
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchcore
from searchcore import InputError, Limits, PatternDatabase, Problem, SearchStopped
from searchcore.patterns import building, stored
from searchcore.patterns.fingerprint import fingerprint


class Digraph(Problem):
    """`weights[a, b]` is the weight from a to b, or -1 for no edge."""

    def __init__(self, weights, ends):
        self.weights, self.ends = weights, ends

    def initial(self):
        return 0

    def is_goal(self, state):
        return state < self.ends

    def goals(self):
        yield from range(self.ends)

    def successors(self, state):
        for other in range(len(self.weights)):
            if self.weights[state, other] != -1:
                yield None, other, self.weights[state, other]

    def predecessors(self, state):
        for other in range(len(self.weights)):
            if self.weights[other, state] != -1:
                yield None, other, self.weights[other, state]

    def key_range(self):
        return len(self.weights)


@attrs.frozen
class Pancakes(Problem):
    stack: tuple
    estimate: object = None

    def initial(self):
        return self.stack

    def is_goal(self, state):
        return state == tuple(range(len(state)))

    def successors(self, state):
        for count in range(2, len(state) + 1):
            yield count, tuple(state[count - 1 - i] if i < count else state[i] for i in range(len(state))), 1

    def heuristic(self, state):
        return self.estimate.distance(state)


@attrs.frozen
class SomePancakes(Problem):
    """A state holds the places of the pancakes that are watched."""

    size: int
    watched: tuple

    def initial(self):
        return self.watched

    def is_goal(self, state):
        return state == self.watched

    def goals(self):
        return [self.watched]

    def successors(self, state):
        for count in range(2, self.size + 1):
            yield count, tuple(count - 1 - place if place < count else place for place in state), 1

    predecessors = successors

    def key(self, state):
        return sum(place * self.size**index for index, place in enumerate(state))

    def key_range(self):
        return self.size ** len(self.watched)

    def project(self, stack):
        return tuple(stack.index(pancake) for pancake in self.watched)


SMALL = SomePancakes(5, (0, 1, 2))


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """An empty cache folder, and a list that grows with each build."""
    monkeypatch.setattr(stored, "cache_dir", lambda: tmp_path)
    made, build = [], building.build
    monkeypatch.setattr(building, "build", lambda *args: made.append(args) or build(*args))
    return made


@given(st.integers(0, 2**32), st.integers(1, 30), st.sampled_from([1, 2, 90, 40_000]), st.integers(0, 2))
def test_tables_agree_with_networkx(backend, seed, size, heavy, drop_bits):
    weights = np.random.default_rng(seed).choice([-1] * size + [0, 1, heavy], (size, size))
    ends = min(size, 1 + seed % 2)
    graph = nx.DiGraph((b, a, {"weight": w}) for (a, b), w in np.ndenumerate(weights) if w != -1)
    graph.add_nodes_from(range(size))
    lengths = nx.multi_source_dijkstra_path_length(graph, range(ends))
    database = PatternDatabase(Digraph(weights, ends), drop_bits=drop_bits, store=False, backend=backend)
    assert max(lengths.values()) < database.unreachable
    for node in range(size):
        sharing = [length for other, length in lengths.items() if other >> drop_bits == node >> drop_bits]
        assert database.distance(node) == min(sharing, default=database.unreachable)


@pytest.mark.parametrize(("weight", "kind"), [(254, np.uint8), (255, np.uint16), (65_535, np.uint32)])
def test_entries_widen_rather_than_wrap(builds, backend, weight, kind):
    abstraction = Digraph(np.array([[-1, -1], [weight, -1]]), 1)
    for _ in range(2):
        table = PatternDatabase(abstraction, backend=backend).table
        assert (table.tolist(), table.dtype) == ([0, weight], kind)
    assert len(builds) == 1


def test_pancakes_stay_optimal_with_far_fewer_nodes(backend):
    parts = [PatternDatabase(SomePancakes(7, some), backend=backend) for some in ((0, 1, 2), (3, 4, 5, 6))]
    graph = nx.Graph((s, s[:n][::-1] + s[n:]) for s in permutations(range(7)) for n in range(2, 8))
    lengths = nx.single_source_shortest_path_length(graph, tuple(range(7)))
    largest = PatternDatabase.max(*parts)
    assert all(largest.distance(stack) <= length for stack, length in lengths.items())
    for stack in list(lengths)[-3:]:
        result = searchcore.astar(Pancakes(stack, largest), backend=backend)
        assert (result.value, result.backend) == (lengths[stack], backend)
        assert result.stats.expanded < len(lengths) / 5


def test_sums_and_maxima_nest_and_compile(backend):
    a, b = PatternDatabase(SMALL), PatternDatabase(SomePancakes(5, (3, 4)))
    mixed = PatternDatabase.max(PatternDatabase.sum(a, b), a, PatternDatabase.sum(b, b, b))
    for stack in permutations(range(5)):
        assert mixed.distance(stack) == max(a.distance(stack) + b.distance(stack), 3 * b.distance(stack))
    stack = (3, 1, 4, 0, 2)
    result = searchcore.astar(Pancakes(stack, mixed), backend=backend, limits=Limits(nodes=0))
    assert result.bound == mixed.distance(stack)


def test_a_table_is_built_once_and_then_mapped(builds):
    first, second = PatternDatabase(SMALL), PatternDatabase(SomePancakes(5, (0, 1, 2)))
    sent = pickle.loads(pickle.dumps(first))
    assert len(builds) == 1
    assert first.table.tolist() == second.table.tolist() == sent.table.tolist()
    assert type(second.table.base.obj).__name__ == "mmap"
    assert not first.table.flags.writeable
    PatternDatabase(SMALL, drop_bits=1)
    PatternDatabase(SomePancakes(5, (0, 1, 3)))
    assert len(builds) == 3


def test_any_damage_means_a_rebuild(builds, tmp_path, monkeypatch):
    right = PatternDatabase(SMALL).table.tolist()
    [file] = tmp_path.rglob("*.pdb")
    whole = file.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in range(0, len(whole), 3)]
    damaged = [b"", whole[:40], whole[:-1], whole + b"\0", *flipped]
    for contents in damaged:
        file.unlink()
        file.write_bytes(contents)
        assert PatternDatabase(SMALL).table.tolist() == right
        assert file.read_bytes() == whole
    monkeypatch.setattr(stored, "VERSION", stored.VERSION + 1)
    PatternDatabase(SMALL)
    assert len(builds) == len(damaged) + 2


def test_an_unwritable_cache_only_costs_time(builds, tmp_path):
    (tmp_path / "patterns").write_text("a file in the folder's place")
    assert PatternDatabase(SMALL).distance((1, 0, 2, 3, 4)) == 1


RULES = """
import enum, math
import helpers
from searchcore import Problem
STEP = 1
NAMES = {"a": {1, 2}}
class Kind(enum.Enum):
    ONE = 11
def weigh(extra=0):
    return STEP + extra + helpers.more + len(NAMES["a"]) + Kind.ONE.value + math.floor(0.5)
def scaled(factor):
    return lambda: factor
class Base(Problem):
    toll = 3
    late = staticmethod(scaled(5))
    @property
    def fee(self):
        return 4
    initial = is_goal = successors = None
class Line(Base):
    def predecessors(self, state):
        yield None, state + 1, sum(weigh() + self.toll + self.fee + self.late() for _ in range(6))
"""


@pytest.mark.parametrize(
    "edit",
    [
        ("STEP = 1", "STEP = 2"),
        ("STEP = 1", "STEP = 1.0"),
        ("{1, 2}", "{1, 2, 3}"),
        ("ONE = 11", "ONE = 12"),
        ("extra=0", "extra=1"),
        ("math.floor", "math.ceil"),
        ("scaled(5)", "scaled(7)"),
        ("toll = 3", "toll = 9"),
        ("return 4", "return 8"),
        ("range(6)", "range(2)"),
        ("state + 1", "state - 1"),
        ("STEP = 1", "STEP = 1; helpers.more = 1"),
    ],
)
def test_an_edit_anywhere_renames_the_table(monkeypatch, edit):
    def name(text):
        helpers, rules = types.ModuleType("helpers"), types.ModuleType("rules")
        helpers.more = 0
        monkeypatch.setitem(sys.modules, "helpers", helpers)
        exec(text, vars(rules))
        return fingerprint(rules.Line())

    assert name(RULES) == name("\n# moved down\n" + RULES) != None  # noqa: E711
    assert name(RULES.replace(*edit)) not in (name(RULES), None)


def test_what_cannot_be_seen_is_not_stored(builds, tmp_path):
    abstraction = Digraph(np.array([[1]]), 1)
    abstraction.lock = threading.Lock()
    assert PatternDatabase(abstraction).distance(0) == 0
    assert not list(tmp_path.rglob("*.pdb"))


def test_a_stopped_build_stores_nothing(builds, tmp_path, backend):
    with pytest.raises(SearchStopped, match="nodes"):
        PatternDatabase(SMALL, backend=backend, limits=Limits(nodes=10))
    with pytest.raises(SearchStopped, match="memory"):
        PatternDatabase(SomePancakes(900, (0, 1, 2)), backend=backend, limits=Limits(memory_mb=50))
    assert not list(tmp_path.rglob("*.pdb"))


@pytest.mark.parametrize("weight", [-2, 0.5, np.nan])
def test_weights_must_be_whole(backend, weight):
    with pytest.raises(InputError, match="whole numbers"):
        PatternDatabase(Digraph(np.array([[-1, -1], [weight, -1]]), 1), backend=backend)


class ShortRange(Digraph):
    def key_range(self):
        return 1


def test_bad_abstractions(backend):
    with pytest.raises(InputError, match=r"key of 1 is 1, which is not in range\(1\)"):
        PatternDatabase(ShortRange(np.ones((2, 2), int), 1), backend=backend)
    with pytest.raises(InputError, match="goals"):
        PatternDatabase(Pancakes((0, 1)))
    with pytest.raises(InputError, match="limit"):
        PatternDatabase(SomePancakes(100, tuple(range(9))))
    with pytest.raises(InputError, match="one or more"):
        PatternDatabase.sum([PatternDatabase(SMALL)])


def test_progress_shows_on_a_terminal_only(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for terminal in (True, False):
        screen = io.StringIO()
        screen.isatty = lambda terminal=terminal: terminal
        monkeypatch.setattr(sys, "stderr", screen)
        PatternDatabase(SomePancakes(7, (0, 1, 2)), patterns=210, store=False)
        assert ("Building the pattern database SomePancakes" in screen.getvalue()) == terminal
