"""Unlike types, wide and complex numbers, arguments, containers and objects give Python's answers."""

import copy
import dataclasses
import heapq
import itertools
import math
from collections import Counter, defaultdict, deque
from typing import NamedTuple

import networkx as nx
import pytest

from searchcore import NotCompilable, Problem, dijkstra
from tests.compiler.harness import Compiled, agree, compare_expressions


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


def test_a_message_shows_a_comprehension_as_it_was_written():
    with pytest.raises(NotCompilable) as caught:
        Compiled([lambda i: [p for p in math]])(0, 1)  # noqa: C416
    assert caught.value.code == "[p for p in math]"
