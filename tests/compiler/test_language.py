"""Recursion, exceptions, caches, wide integers and the rest compile, and give Python's answers."""

import copy
import dataclasses
import functools
import heapq
import itertools
import math
import sys
from collections import Counter, defaultdict, deque
from typing import NamedTuple

import networkx as nx
import pytest

from searchcore import NotCompilable, Problem, bfs, dijkstra
from searchcore.compiler.lower import context
from tests.compiler.harness import STEPPED_ASIDE, Compiled, compare, compare_expressions

ROWS = [(i,) for i in range(5)]


def agree(*functions, rows=ROWS):
    assert compare(functions, rows) == []


def test_unlike_types_in_one_place():
    def sides(i):
        state = (frozenset({i}), frozenset(), i % 2)
        changed = list(state)
        changed[1 - state[2]] = state[state[2]] | {7}
        return tuple(changed)

    def board(i):
        tiles = [1, 2, "x", 4, 5]
        blank = tiles.index("x")
        tiles[blank], tiles[i] = tiles[i], tiles[blank]
        return tiles, sum(abs(tile - k) for k, tile in enumerate(tiles) if tile != "x")

    def actions(i):
        action = "wait" if i == 0 else ("fill", i) if i < 3 else ("pour", i, 1)
        if isinstance(action, str):
            return action.upper()
        name, first, *_ = action
        return name, first + 1

    agree(sides, board, actions)


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


def subsets(items):
    if not items:
        yield ()
        return
    for rest in subsets(items[1:]):
        yield rest
        yield (items[0], *rest)


def test_recursion():
    def flood(i):
        seen, calls = set(), 0

        def visit(x, y):
            nonlocal calls
            calls += 1
            if (x, y) not in seen and 0 <= x < 3 * i and 0 <= y < 5:
                seen.add((x, y))
                for dx, dy in (0, 1), (1, 0), (0, -1), (-1, 0):
                    visit(x + dx, y + dy)

        visit(0, 0)
        return seen, calls

    agree(flood, lambda i: (fibonacci(4 * i), is_even(i), list(subsets(tuple(range(i))))))


def test_a_recursion_deeper_than_pythons_steps_aside():
    compiled = Compiled([is_even])
    assert compiled(0, 301) is False
    assert compiled(0, 2 * sys.getrecursionlimit()) is STEPPED_ASIDE


class Stuck(Exception):
    pass


def descend(n, log):
    try:
        if n == 0:
            raise Stuck("at the bottom")
        return descend(n - 1, log)
    finally:
        log.append(n)


def test_exceptions():
    def clauses(i):
        log = []
        for k in range(3):
            try:
                log.append(
                    [[1][i], 6 // (k - 1), {0: 1}[k]] if i < 2 else [int("1x"[: i - 1]), (1, 2).index(k)]
                )
            except (IndexError, ZeroDivisionError):
                log.append([-1])
                continue
            except LookupError:
                break
            except ValueError:
                log.append([-3])
            else:
                log.append([-4])
            finally:
                log.append([k])
        return log

    def through_recursion(i):
        log = []
        try:
            return descend(i, log)
        except Stuck:
            return log

    def consumer_is_not_the_generator(i):
        def items():
            try:
                yield i
            except KeyError:
                yield -1

        try:
            return [{0: 5}[item] for item in items()]
        except KeyError:
            return "outside"

    agree(clauses, through_recursion, consumer_is_not_the_generator)


def test_an_overflow_is_never_caught():
    def caught(i):
        try:
            return (1 << i).bit_length()
        except Exception:
            return -1

    compiled = Compiled([caught])
    assert [compiled(0, i) for i in (3, 100, 600, 700)] == [4, 101, 601, STEPPED_ASIDE]


def test_wide_integers(tmp_path):
    expressions = [f"a {op} b" for op in ("+", "-", "*", "//", "%", "&", "|", "^", "<", "==")]
    expressions += [
        "(a << 70) >> 3",
        "~a",
        "abs(a).bit_length()",
        "a.bit_count()",
        "str(a)",
        "math.gcd(a, b)",
    ]
    expressions += ["{a: 1, 5: 2}.get(b)", "a in MASKS"]
    numbers = [0, 5, -7, 2**63, -(2**64), 10**10, 2**100 + 3, -(3**150), 2**255 - 1]
    rows = [([a, b, 2**300],) for a, b in itertools.product(numbers, numbers)]  # one type for every row
    expressions = [f"(lambda a, b, _: {text})(*row)" for text in expressions]
    prelude = "MASKS = frozenset(2**k for k in range(200))\n"
    assert compare_expressions(tmp_path, "row", expressions, rows, prelude) == []


def test_complex_numbers():
    def turns(i):
        here, heading = complex(i, 1), 1j**i
        walls = {0j, 1 + 1j}
        return here + heading * -1j, here / (2 + 1j), abs(here), here in walls, here.real, heading == 1

    agree(turns)


class Point(NamedTuple):
    x: int
    y: int = 0


def gather(first, *rest, scale=1, **options):
    return first, rest, scale, options


def test_star_and_keyword_arguments():
    def stars(i):
        loads, options = list(range(i)), [(0, 1)] * i
        both = set.union(*[{k} for k in range(i + 1)])
        return (
            max(2, 1, *loads),
            list(itertools.product(*options)),
            both,
            gather(9, *loads),
            list(zip(*options, strict=True)),
        )

    def keywords(i):
        given = {"y": i} if i % 2 else {"y": 1, "x": 2}
        merged = {"x": 5, **given}
        return merged, Point(**merged), Point(1)._replace(**given), gather(i, scale=2, **given)

    agree(stars, keywords)


def test_counters_heaps_and_deques():
    def counted(i):
        letters = Counter("mississippi"[i:])
        letters.subtract("sip")
        left = letters - Counter("ss")
        return letters, left.most_common(2), "".join(sorted(left.elements())), letters["z"]

    def heaped(i):
        heap = [(k * 7 % 10, k) for k in range(3 * i + 1)]
        heapq.heapify(heap)
        heapq.heappush(heap, (4, -1))
        return heapq.heappop(heap), heap, heapq.nlargest(2, heap)

    def grouped(i):
        groups = defaultdict(list)
        for k in range(4 * i):
            groups[k % 3].append(k)
        return groups

    def queued(i):
        queue = deque()
        for k in range(100 * i):
            queue.appendleft(k) if k % 3 else queue.append(k)
            if k % 5 == 0:
                queue.rotate(k % 7 - 3)
                queue.pop() if k % 2 else queue.popleft()
        return queue

    agree(counted, heaped, grouped, queued)


def test_large_containers():
    def hashed(n):
        table, members = {}, set()
        for k in range(n):
            key = k * 7919 % 1009, k % 3
            table[key] = table.get(key, 0) + k
            members.add(key)
            if k % 4 == 0:
                gone = k * 31 % 1009, k % 3
                table.pop(gone, None)
                members.discard(gone)
            if k % 50 == 49:
                table[table.popitem()[0]] = len(list(table))
        return list(table.items()), sorted(members), frozenset(members) == frozenset(sorted(members))

    def merged(n):
        pairs = [(k * 7919 % 101, k) for k in range(n)]
        return sorted(pairs, key=lambda pair: pair[0]), sorted(
            pairs, key=lambda pair: pair[0], reverse=n > 50
        )

    agree(hashed, merged, rows=[(n,) for n in (0, 9, 33, 100, 6000)])


@functools.cache
def routes(x, y):
    return 1 if x == 0 or y == 0 else routes(x - 1, y) + routes(x, y - 1)


@functools.lru_cache(maxsize=2)
def spelled_out(n):
    return {k: [str(k)] * k for k in range(n % 30)}


def test_caches_are_real():
    """Without its cache, each of these recursions would take years."""

    def nested(i):
        @functools.cache
        def ways(n):
            return 1 if n < 2 else ways(n - 1) + ways(n - 2)

        return ways(70 + i)

    agree(nested, lambda i: routes(30, 30 + i), lambda i: [len(spelled_out(k // 3)) for k in range(200 * i)])


class Tolls(Problem):
    def initial(self):
        return 0

    def is_goal(self, n):
        return n == 300

    def successors(self, n):
        junk = [str(k) for k in range(n % 40)]  # overwrites what the last step built
        yield "on", n + 1, sum(len("".join(row)) for row in self.row(n % 20).values()) + len(junk)

    @functools.cache  # noqa: B019
    def row(self, n):
        return {k: [str(k)] * k for k in range(n)}


def test_a_cache_outlives_the_memory_of_a_step():
    assert dijkstra(Tolls(), backend="native").value == dijkstra(Tolls(), backend="python").value


def test_changing_a_cached_value_is_refused():
    with pytest.raises(NotCompilable, match="what a cache holds"):
        Compiled([lambda i: spelled_out(i).pop(0)])(0, 1)


@dataclasses.dataclass
class Car:
    row: int
    length: int = 2


class Link:
    def __init__(self, value, rest):
        self.value, self.rest = value, rest


def test_objects_with_fields_that_change():
    def cars(i):
        parked = [Car(k) for k in range(5)]
        chosen, spare = parked[i], copy.copy(parked[i])
        chosen.row += 10
        return parked, spare, chosen is parked[2], chosen == Car(12)

    def linked(i):
        head, total = None, 0
        for k in range(i):
            head = Link(k, head)
        while head is not None:
            total, head = 10 * total + head.value, head.rest
        return total

    def patterns(i):
        match [Point(0, i), Point(i, i), "go", (i, 1, 2), 2.5][i]:
            case Point(0, y) | Point(y=y, x=1):
                return y
            case str(word):
                return word
            case [first, *others]:
                return first, others
        return None

    agree(cars, linked, patterns)


def test_formats(tmp_path):
    expressions = """
        f"{n:+05d}|{n:>6}|{n:#x}|{n:08b}|{n:,}|{n:0{abs(n) % 5 + 1}d}"
        f"{x:.2f}|{x:8.1f}|{n:.1f}|{x}"
        f"{s:*^7}|{s:.2}|{s!r}|{n > 0}|{(n, s, None)}|{[n]}"
        ("{} {:3d}".format(s, n), "{1}{0}{k}".format(s, n, k=x), format(n, "b"), hex(n))
        "%s=%d %5s|%-4d|%03d %.1f%%" % (s, n, s, n, n, x)
    """
    rows = list(itertools.product([0, -42, 1234567], [2.675, -0.5, 12.0], ["", "abc"]))
    lines = [line.strip() for line in expressions.strip().splitlines()]
    assert compare_expressions(tmp_path, "n, x, s", lines, rows) == []


class Roads(Problem):
    def __init__(self, graph):
        self.graph = graph

    def initial(self):
        return 0, 0

    def is_goal(self, node):
        return node == (5, 5)

    def successors(self, node):
        for other, edge in self.graph[node].items():
            if other in self.graph.neighbors(node) and self.graph.has_edge(other, node):
                yield other, other, edge["length"] + self.graph[node][other].get("toll", 0)


def test_a_problem_that_holds_a_networkx_graph():
    graph = nx.grid_2d_graph(6, 6)
    for k, (_, _, edge) in enumerate(graph.edges(data=True)):
        edge.update(length=k * 7 % 5 + 0.5, name=f"road {k}", shape=object())
    assert dijkstra(Roads(graph), backend="native").value == nx.dijkstra_path_length(
        graph, (0, 0), (5, 5), "length"
    )


MOVES = ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0))


class Robots(Problem):
    def initial(self):
        return (0, 0), (0, 1), (1, 0), (2, 2)

    def is_goal(self, state):
        return state[3] == (1, 1)

    def successors(self, state):
        p, q, r, s = state
        for a in MOVES:
            for b in MOVES:
                for c in MOVES:
                    for d in MOVES:
                        pairs = (p, a), (q, b), (r, c), (s, d)
                        new = tuple((x + dx, y + dy) for (x, y), (dx, dy) in pairs)
                        if all(0 <= x < 3 and 0 <= y < 3 for x, y in new) and len(set(new)) == 4:
                            yield (a, b, c, d), new, 1


def test_nested_loops_fit_a_small_budget(monkeypatch):
    monkeypatch.setattr(context, "MOST_WRITTEN", 100_000)
    assert bfs(Robots(), backend="native").value == 2


def test_code_past_the_budget_steps_aside(monkeypatch):
    class Fresh(Robots):
        pass

    monkeypatch.setattr(context, "MOST_WRITTEN", 500)
    with pytest.raises(NotCompilable, match="too big"):
        bfs(Fresh(), backend="native")


def test_a_message_shows_a_comprehension_as_it_was_written():
    with pytest.raises(NotCompilable) as caught:
        Compiled([lambda i: [p for p in math]])(0, 1)  # noqa: C416
    assert caught.value.code == "[p for p in math]"
