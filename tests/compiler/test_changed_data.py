"""Converted data is kept between calls, and never once it has changed."""

from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
import pytest

from searchcore import Problem, dijkstra
from searchcore.compiler.link.converters import converter
from searchcore.compiler.link.marshal import Mismatch
from searchcore.compiler.types.infer import type_of


@dataclass
class Road:
    end: int
    length: float


def many():
    return list(range(1000, 1100))


BEHIND = {1: 2}
CHANGES = [
    (many, "data[50] = 7"),
    (many, "data[50] = True"),
    (many, "data[0] = float(data[0])"),
    (many, "data.pop()"),
    (many, "data.reverse()"),
    (many, "data[3] += 1; data[3] += 1"),  # the second int may be given the address of the first
    (lambda: [many(), many()], "data[1][99] = 0"),
    (lambda: [many(), many()], "data[1].insert(0, data[0].pop())"),
    (lambda: (("a", many()), ("b", many())), "data[1][1].clear()"),
    (lambda: [[], [1]], "data[0].append(1)"),
    (lambda: {"a": 1, "b": 2}, "data['b'] = 3"),
    (lambda: {"a": 1, "b": 2}, "data['c'] = data.pop('b')"),
    (lambda: {"a": {1: [2]}}, "data['a'][1][0] = 3"),
    (lambda: OrderedDict(a=1, b=1), "data.move_to_end('a')"),
    (lambda: Counter("aab"), "data['b'] += 1"),
    (lambda: defaultdict(int, a=1), "data.default_factory = float"),
    (lambda: MappingProxyType(BEHIND), "BEHIND[1] += 1"),
    (lambda: set(many()), "data.remove(1000); data.add(5)"),
    (lambda: [{1}, {2}], "data[0].add(2)"),
    (lambda: deque(many()), "data.rotate()"),
    (lambda: [bytearray(b"ab"), bytearray(b"cd")], "data[1][0] = 0"),
    (lambda: [Road(1, 2.0), Road(2, 3.0)], "data[1].length = 4.0"),
    (lambda: [None, many(), "text"], "data[1][0] = 0"),
]


@pytest.mark.parametrize(("make", "change"), CHANGES)
def test_data_is_converted_again_only_after_a_change(make, change):
    convert, kept = converter(type_of(data := make())), []
    for _ in range(2):
        convert(data, kept)
    assert kept[0] is kept[1]
    exec(change, {"data": data, "BEHIND": BEHIND})
    try:
        convert(data, kept)
    except Mismatch:
        assert type_of(data) != type_of(make())
    else:
        assert kept[2] is not kept[0]


def test_arrays_inside_other_data_are_looked_at_afresh():
    rows = [np.arange(8)[::2], np.arange(8)[::2]]  # these are copied, as they are not contiguous
    convert, kept = converter(type_of(rows)), []
    convert(rows, kept), convert(rows, kept)
    assert kept[0] is not kept[1]


class Tolls(Problem):
    def __init__(self, right, down):
        self.right, self.down = right, down

    def initial(self):
        return 0, 0

    def is_goal(self, cell):
        return cell == (39, 39)

    def successors(self, cell):
        row, col = cell
        if col < 39:
            yield "right", (row, col + 1), self.right[row][col]
        if row < 39:
            yield "down", (row + 1, col), self.down[row][col]


def test_a_search_sees_each_change_even_off_its_last_path(monkeypatch):
    problem = Tolls(*([[9] * 40 for _ in range(40)] for _ in range(2)))
    for step in range(12):
        (problem.right, problem.down)[step % 2][step * 7 % 39][step * 11 % 39] = 0
        assert dijkstra(problem, backend="native").value == dijkstra(problem, backend="python").value
    monkeypatch.setattr("searchcore.compiler.link.converters.laid_out", None)  # two grids of one type
    assert dijkstra(problem, backend="native").value < 9 * 77
