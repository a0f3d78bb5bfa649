"""Tuples and strings of small items, held as bytes and worked on in vectors, give Python's answers."""

import itertools
import operator
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchcore import Problem, explore
from searchcore.compiler import types as t
from searchcore.compiler.ir import ranges, vectors
from searchcore.compiler.types.infer import States, type_of
from tests.compiler.harness import compare, compare_expressions

BOARDS = [(3, 0, 7, 1, 255, 1, 128, 2, 6, 0, 9), tuple(range(11)), (255,) * 11]
MARKS = tuple("xo.x.o..")
OPERATORS = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv, "%": operator.mod},
    **{
        "<<": operator.lshift,
        ">>": operator.rshift,
        "&": operator.and_,
        "|": operator.or_,
        "^": operator.xor,
    },
}
spans = st.tuples(st.integers(-9, 9), st.integers(-9, 9)).map(sorted).map(tuple)


@pytest.mark.parametrize("symbol", OPERATORS)
@given(a=spans, b=spans)
def test_a_range_holds_every_result(symbol, a, b):
    for a_, b_ in (a, b), (a, tuple(sorted(abs(n) + 1 for n in b))):
        if span := ranges.of(symbol, a_, b_):
            pairs = itertools.product(range(a_[0], a_[1] + 1), range(b_[0], b_[1] + 1))
            assert all(span[0] <= OPERATORS[symbol](x, y) <= span[1] for x, y in pairs)


def test_loops_over_a_board_are_vectorised_and_mean_the_same(tmp_path, monkeypatch):
    expressions = [
        "b[0].index(n)",
        "b[0].count(n)",
        "n in b[0]",
        "sum(b[0], n)",
        "sum(x * x * 100 for x in b[0])",
        "sum(abs(i // 4 - (x - 1) // 4) + abs(i % 3 - (x - 1) % 3) for i, x in enumerate(b[0]) if x)",
        "sum(abs(i // n - x // n) + abs(i % n - x % n) for i, x in enumerate(b[0]))",
        "sum(abs(b[0][i] - b[0][i + 1]) > 1 for i in range(10))",
        "sum(row[i] - row[i - 1] for row in [b[0]] for i in range(12))",
        "all(x != n for x in b[0])",
    ]
    expressions = [f"(lambda s: {text.replace('b[0]', 's')})(b[0])" for text in expressions]
    vectorised, skip_ahead = [], vectors.skip_ahead
    monkeypatch.setattr(
        vectors, "skip_ahead", lambda *args: vectorised.append(skip_ahead(*args)) or vectorised[-1]
    )
    rows = [(States([board]), n) for board in BOARDS for n in (-3, 0, 1, 2, 7, 255, 256, 257, 2**16 + 1)]
    assert compare_expressions(tmp_path, "b, n", expressions, rows) == []
    # Where a C long has 32 bits, `sum` must watch for items that outgrow one, and stays a plain loop.
    plain = sum("sum(" in text for text in expressions) if struct.calcsize("l") == 4 else 0
    assert vectorised.count(True) >= len(expressions) - plain


def swapped(boards, n):
    cells = list(boards[0])
    cells[n % 11], cells[-1] = cells[-1], cells[n % 11]
    return tuple(cells), tuple(cells) == boards[0]


def overwritten(boards, n):
    cells = alias = list(boards[0])
    alias[2] = n
    return cells


def lengthened(boards, n):
    rows = [list(boards[0]), list(boards[0][:3])]
    rows[n % 2].append(7)
    return rows


def grouped(boards, n):
    groups = {}
    for x in boards[0]:
        if x % 2 in groups:  # the lists are changed on an earlier line than they are made
            groups[x % 2].append(x * n)
        else:
            groups[x % 2] = []
    return groups


def test_a_list_widens_to_hold_what_it_is_given():
    rows = [(States([board]), n) for board in BOARDS for n in (-1, 4, 256)]
    assert compare([swapped, overwritten, lengthened, grouped], rows) == []


class Turning(Problem):
    """Rotates a row, or adds to its first item."""

    def __init__(self, start):
        self.start = start

    def initial(self):
        return self.start

    def is_goal(self, state):
        return False

    def successors(self, state):
        row, word, marks, moves = state
        if moves < 4:
            cells = list(row)
            cells[0] = (cells[0] + 100) % 256
            yield "add", (tuple(cells), word, marks[::-1], moves + 1), 1
            yield "turn", (row[-1:] + row[:-1], word[1:] + word[0], marks, moves + 1), 1


class Counting(Turning):
    def successors(self, state):
        cells, lamps = state
        if cells[0] < 300:
            lit = list(lamps)
            lit[cells[0] % 9] ^= True
            yield "count", ((cells[0] + 1, *cells[1:]), tuple(lit)), 1


def test_a_state_may_outgrow_its_bytes():
    problem = Counting(((0,) * 8, (False,) * 9))
    native, python = (explore(problem, backend=backend) for backend in ("native", "python"))
    assert sorted(map(repr, native.items())) == sorted(map(repr, python.items()))
    assert len(native) == 301


@pytest.mark.parametrize(
    ("row", "held_as_bytes"),
    [((0, 1) * 9 + (0,), True), (tuple(range(255, 236, -1)), True), ((256,) * 19, False)],
)
def test_states_are_packed_and_unpacked_whole(row, held_as_bytes):
    problem = Turning((row, "abÿ", MARKS, 0))
    native, python = (explore(problem, backend=backend) for backend in ("native", "python"))
    assert dict(native) == dict(python)
    assert all(state in native for state in python)
    assert ((300,) * 19, "abÿ", MARKS, 0) not in native and (row, "ab€", MARKS, 0) not in native
    assert (type_of(States([problem.start])).item.items[0].dtype == t.BYTES) == held_as_bytes
