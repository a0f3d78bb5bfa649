"""Control flow, scopes, records and enums keep Python's meaning."""

import dataclasses
import enum
import functools
import math
from collections import Counter, defaultdict, deque
from typing import NamedTuple

import attrs

from tests.compiler.harness import compare


class Point(NamedTuple):
    x: int
    y: int = 5

    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)

    @property
    def size(self):
        return abs(self.x) + abs(self.y)


@attrs.frozen
class Box:
    corner: Point
    _hidden: bool = False


@dataclasses.dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: str = "h"


class Turn(enum.Enum):
    LEFT = (-1, 0)
    RIGHT = (1, 0)

    def other(self):
        return Turn.LEFT if self is Turn.RIGHT else Turn.RIGHT


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 5


class Base:
    STEP = 3

    def __init__(self, total):
        self.__total = total

    def bump(self, by=1):
        self.__total += by * self.STEP
        return self.__total


class Derived(Base):
    def bump(self, by=1):
        return super().bump(by) + 1


GRAPH = defaultdict(list, {0: [1, 2], 1: [3], 3: [0]})
TALLY = Counter([1, 1, 2])


def loop_else(n):
    for i in range(n):
        if i == 1:
            continue
        if i == 3:
            break
    else:
        return -1
    return i


def while_else(n):
    while n > 0:
        n -= 2
        if n == 1:
            break
    else:
        n = 100
    return n


def maybe_unassigned(n):
    if n > 2:
        x = n
    return x


def assigned_on_an_earlier_pass(n):
    total = 0
    for i in range(n):
        if i:
            total += previous  # noqa: F821
        previous = i * i  # noqa: F841
    return total


def changes_type(n):
    best, where = math.inf, None
    for i in range(n):
        if (i - 2) ** 2 < best:
            best, where = (i - 2) ** 2, (i, -i)
    return best, where


def aliases(n):
    a = [[0], [1]]
    b = a[0]
    b.append(n)
    c = a
    c += [[2.5]]
    return len(a), len(a[0]), a[0][-1] + 0.5


def list_methods(n):
    items = list(range(40))
    items.insert(n, -1)
    items.remove(3)
    items[1:n] = [7, 8]
    del items[n]
    items.extend(items)
    items.reverse()
    return items.pop(), items.pop(0), items.pop(n), items


def tuples_outlive_their_loop_pass(n):
    kept, row = [], [0] * 20
    for i in range(n):
        row[i] = i
        kept.append(tuple(row))
    return kept


def flood(n):
    seen, queue, depth = {0}, deque([0]), {0: 0}
    while queue:
        here = queue.popleft()
        for there in (here * 2 % 11, (here + n) % 11):
            if there not in seen:
                seen.add(there)
                depth[there] = depth[here] + 1
                queue.append(there)
    return seen, depth


def grows_while_iterated(n):
    items = [n]
    for item in items:
        if item > 0:
            items.append(item - 1)
    return items


def closures(n):
    count = 0

    def tick(by=2):
        nonlocal count
        count += by
        return count

    late = lambda: n  # noqa: E731
    n += 1
    return [tick() for _ in range(n)], count, late()


def _evens(n):
    for i in range(n):
        if i == 5:
            return
        if i % 2 == 0:
            yield i
    yield from (-1, -2)


def generators(n):
    found = []
    for a in _evens(n):
        for b in _evens(a):
            if b == -2:
                break
            found.append((a, b))
    return found


def stars(n):
    first, *middle, last = range(n)
    return first, middle, last, max(*(first, last))


def records(n):
    box = Box(Point(n) + Point(1, y=2))
    moved = attrs.evolve(box, hidden=True, corner=box.corner._replace(y=n))
    card = dataclasses.replace(Card(n), suit="s")
    return moved, moved == box, box.corner.size, box.corner == (3, 7), card, card < Card(3, "t")


def enums(n):
    turn = Turn.LEFT if n % 2 else Turn.RIGHT
    level = Level(n) if n in (1, 5) else Level.LOW
    return turn.other(), turn.value[0], turn.name, level + 1, level == 5, [t is turn for t in Turn]


def objects(n):
    counter = Derived(n)
    return counter.bump(), counter.bump(by=n)


def defaults_of_missing_keys(n):
    return TALLY[n], sum(GRAPH[n]) if n in (0, 1, 3) else len(GRAPH.get(n, []))


def matches(n):
    match n, n % 2:
        case (0, _) | (1, _):
            return 10
        case (k, 1) if k > 3:
            return k
        case _:
            return -1


def asserts(n):
    assert n != 2
    if n == 3:
        raise ValueError(n)
    return n


@functools.cache
def _square(n):
    return n * n


_double = functools.partial(lambda a, b: a * b, 2)
OPERATIONS = [("square", _square), ("double", _double)]


def wrapped_functions(n):
    return [(name, operation(n)) for name, operation in OPERATIONS]


def swaps(n):
    a, b, items = 0, 1, [5, 6, 7]
    for _ in range(n):
        a, b = b, a + b
    i = 0
    i, items[i] = 2, n
    return a, b, items


FUNCTIONS = [
    *(loop_else, while_else, maybe_unassigned, assigned_on_an_earlier_pass, changes_type, aliases),
    *(list_methods, tuples_outlive_their_loop_pass, flood, grows_while_iterated, closures, generators, stars),
    *(records, enums, objects, defaults_of_missing_keys, matches, asserts, wrapped_functions, swaps),
]


def test_each_function_matches_python():
    assert compare(FUNCTIONS, [(n,) for n in range(8)]) == []
