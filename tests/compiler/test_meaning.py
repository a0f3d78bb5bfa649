"""Each kind of silent wrong answer: compiled code gives what Python gives, or steps aside."""

import collections
import dataclasses
import datetime
import decimal
import enum
import itertools
from typing import NamedTuple

import attrs
import numpy as np
import pytest

from searchcore import NotCompilable, Problem, bfs, dijkstra, explore
from tests.compiler.harness import STEPPED_ASIDE, Compiled, alike, compare

ROWS = [(i,) for i in range(4)]


class Coin(NamedTuple):
    x: int
    y: int


class Exit(NamedTuple):
    x: int
    y: int

    def __add__(self, other):
        return Exit(self.x + other[0], self.y + other[1])


class Loose(NamedTuple):
    x: int

    def __eq__(self, other):
        return True


class Way(tuple, enum.Enum):
    NORTH = (0, 1)
    SOUTH = (0, -1)


class Rate(float, enum.Enum):
    ZERO = 0.0
    HALF = 0.5


class Total:
    def __init__(self, value):
        self.value = value

    def __add__(self, other):
        return Total(self.value + other)

    def __iadd__(self, other):
        self.value += other
        return self


@dataclasses.dataclass(frozen=True)
class Odd:
    x: int

    def __ne__(self, other):
        return self.x > other.x

    def __lt__(self, other):
        return NotImplemented if self.x else True

    def __gt__(self, other):
        return self.x == 2


@dataclasses.dataclass(frozen=True)
class Named:
    first: int = dataclasses.field(default=7, kw_only=True)
    second: int = 8


@dataclasses.dataclass(frozen=True, order=True)
class Labelled:
    label: int = dataclasses.field(compare=False)
    size: int


@attrs.frozen(order=True)
class Keyed:
    x: int = attrs.field(order=abs)


WAYS, RATES = [*Way, *Way], [*Rate, *Rate]
SINGLES, BYTES = np.array([0.1, 0.7], np.float32), np.array([100, 3], np.int8)
BASE = {1, 2}


def named_tuples_keep_their_classes(i):
    things = [Coin(i, 1), Exit(i, 1), (i, 1)]
    return [isinstance(thing, Exit) for thing in things], things[i % 3] + (1, 1)


def bools_stay_bools(i):
    mixed = [1, True, i, i > 1]
    return mixed, [str(x) for x in mixed], mixed[i] is True, max(True, i) & True


def floats_keep_their_width(i):
    return float((SINGLES[0] if i % 2 else 0.1) * 3)


def bytes_equal_bytearrays(i):
    row = bytearray([i, 0])
    return row == b"\x01\x00", row in (b"\x02\x00", b"\x03\x00"), row < b"\x02"


def mixed_in_enums_are_their_values(i):
    return WAYS[i] == (0, 1), WAYS[i][1], RATES[i] or 9, RATES[i] != 0, {0.5: 1}.get(RATES[i])


class Agreeable(enum.Enum):
    YES, NO = 1, 2

    def __eq__(self, other):
        return True

    def __hash__(self):
        return 0


def members_are_told_apart_whatever_their_eq(i):
    return (Agreeable.YES, Agreeable.NO)[i % 2].value


def in_place_operators_are_called(i):
    a = b = Total(i)
    b += 5
    return a.value


def each_comparison_has_its_own_method(i):
    return Odd(i) != Odd(1), Odd(i) < Odd(2), Odd(i) > Odd(0), Loose(i) == Loose(1), Loose(i) != Loose(1)


def keyword_only_fields_take_no_position(i):
    return Named(i)


def zip_is_lazy(i):
    a = [1, 0, 0, 0]
    for k, y in zip(range(1, 4), (a[j] for j in range(3)), strict=False):
        a[k] = y + i
    return a, list(zip((i, 1), itertools.count(1), strict=False))


def dict_views_are_live(i):
    d = {0: i, 1: 0, 2: 0, 3: 0}
    values = d.values()
    for k, v in d.items():
        if k + 1 in d:
            d[k + 1] = v + 1
    return d, sum(values)


def shared_sets_change_in_place(i):
    a = b = BASE - {i}
    b |= {99}
    b -= {1}
    return a


def products_take_their_pools_at_once(i):
    pool = [i]
    pairs, backwards = itertools.product(pool, pool), reversed(pool)
    pool.append(9)
    return list(pairs), list(backwards)


def text_rebuilt_in_a_loop(i):
    text = str(i)
    for char in "cab".join(reversed("a 12")):
        text = "abab" + char
    return text


def test_these_compile_and_mean_what_python_means():
    functions = [
        *(named_tuples_keep_their_classes, bools_stay_bools, floats_keep_their_width, bytes_equal_bytearrays),
        *(mixed_in_enums_are_their_values, in_place_operators_are_called, each_comparison_has_its_own_method),
        *(keyword_only_fields_take_no_position, zip_is_lazy, dict_views_are_live, text_rebuilt_in_a_loop),
        *(
            shared_sets_change_in_place,
            products_take_their_pools_at_once,
            members_are_told_apart_whatever_their_eq,
        ),
    ]
    assert compare(functions, ROWS) == []


def two_generators_in_a_zip(i):
    a = [1, 0, 0]
    for k, y in zip((k for k in (1, 2)), (a[j] for j in range(2)), strict=False):
        a[k] = y + i
    return a


def shared_list_changed(i):
    base = BASE
    base |= {i}


@pytest.mark.parametrize(
    "function",
    [
        lambda i: Labelled(i, 1) == Labelled(0, 1),
        lambda i: Labelled(i, 1) < Labelled(2, 1),
        lambda i: Keyed(-i) < Keyed(1),
        lambda i: {Loose(i), Loose(1)},
        lambda i: (i, 1) is WAYS[i].value,
        two_generators_in_a_zip,
        shared_list_changed,
    ],
)
def test_what_is_not_modelled_is_refused(function):
    with pytest.raises(NotCompilable):
        Compiled([function])(0, 1)


class Picky:
    def __init__(self, x):
        self.x = x

    def __eq__(self, other):
        return self.x > 1


def test_a_container_finds_an_object_that_is_unequal_to_itself():
    def found(i):
        picky = Picky(i)
        return picky in [Picky(0), picky]

    assert found(1) is True
    assert Compiled([found])(0, 1) is STEPPED_ASIDE


def test_numpy_overflow_is_noticed_through_a_join():
    def small(i):
        return (BYTES[0] if i == 1 else SINGLES.shape[0] if i == 2 else 0.5) * 2

    assert compare([small], ROWS) == []  # it steps aside only where NumPy warns


class Hops(Problem):
    def __init__(self, option):
        self.option = option

    def initial(self):
        return 0

    def is_goal(self, n):
        return n == 10

    def successors(self, n):
        yield "step", n + 1, 1
        if not self.option:
            yield "jump", n + 5, 1


class Rules(enum.Flag):
    NO_JUMPS = 1


class Walls(list):
    pass


@pytest.mark.parametrize(
    "option",
    [Rules(0), Walls(), decimal.Decimal(0), datetime.timedelta(0), collections.UserString("")],
    ids=repr,
)
def test_a_false_object_of_an_unknown_class_steps_aside(option):
    with pytest.raises(NotCompilable, match="not compile"):
        bfs(Hops(option), backend="native")


def test_a_kernel_is_not_used_for_data_of_another_type():
    class Shows(Hops):
        def successors(self, n):
            yield "on", 10, len(str(self.option * 1)) + len(str(self.option))

    for option in 1, True, 1.0, np.int64(1), "1", (1,), [1]:
        assert dijkstra(Shows(option), backend="native").value == len(str(option * 1)) + len(str(option))
    for option in (lambda: 0), None, 0:
        assert bfs(Hops(option), backend="native").value == bfs(Hops(option), backend="python").value


def test_a_class_that_changes_is_compiled_again():
    class Terrain(enum.Enum):
        ROAD, SWAMP = 1, 9

        def __init__(self, cost):
            self.cost = cost

    class Trip(Hops):
        def successors(self, n):
            yield "on", 10, self.option[1].cost if self.option[n] else 100

    trip = Trip([Terrain.ROAD, Terrain.SWAMP])
    values = [dijkstra(trip, backend="native").value]
    Terrain.SWAMP.cost = 2
    values.append(dijkstra(trip, backend="native").value)
    Terrain.__bool__ = lambda self: False
    assert [*values, dijkstra(trip, backend="native").value] == [9, 2, 100]


class Spellings(Problem):
    """Each step offers one value in several spellings. The first is kept, and the others are duplicates."""

    def __init__(self, *steps):
        self.steps = [list(step) for step in steps]

    def initial(self):
        return 0, None

    def is_goal(self, state):
        return False

    def successors(self, state):
        if state[0] < len(self.steps):
            for value in self.steps[state[0]]:
                yield value, (state[0] + 1, value), 1


@pytest.mark.parametrize(
    "steps",
    [
        [(1, True, 1.0), (False, 0), (2.0, 2), (-0.0, 0.0, 0), (0.5, 2**40)],
        [(Coin(1, 2), Exit(1, 2), (1, 2)), ((0, 1), Way.NORTH), (Exit(3, 4), (3, 4), "a")],
        [(complex(1, -0.0), 1), (2, complex(2, 0)), (1j, complex(-0.0, 1))],
    ],
)
def test_equal_states_are_one_and_keep_their_first_spelling(steps):
    native, python = (explore(Spellings(*steps), backend=name) for name in ("native", "python"))
    assert alike(sorted(native, key=repr), sorted(python, key=repr))
    assert sorted(map(repr, native)) == sorted(map(repr, python))
    assert all(native[i + 1, value] == i + 1 for i, step in enumerate(steps) for value in step)


def test_a_key_that_a_defaultdict_would_gain_is_never_missed():
    class Reads(Hops):
        def successors(self, n):
            yield "on", n + 1, 1 + len(self.option[n])

    class Counts(Hops):
        def successors(self, n):
            yield "on", n + 1, len(self.option[n]) + len(self.option)

    assert dijkstra(Reads(collections.defaultdict(list, {3: [1, 2]})), backend="native").value == 12
    with pytest.raises(NotCompilable, match="defaultdict"):
        dijkstra(Counts(collections.defaultdict(list, {3: [1, 2]})), backend="native")
