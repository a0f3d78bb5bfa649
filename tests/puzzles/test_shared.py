"""The pieces that `searchcore.puzzles` offers to any puzzle."""

import io
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import searchcore
from problems import queens
from searchcore import InputError, PatternDatabase, Puzzle, Source, Status
from searchcore.puzzles import (
    Chunk,
    Exact,
    Settled,
    Tile,
    as_rows,
    count_symmetric,
    grid_picture,
    whole_number,
)
from searchcore.puzzles.job import Job
from tests.compatibility.abstractions import Ring

DECIMALS = st.decimals(-(10**30), 10**30, places=25)


@given(st.lists(st.integers() | st.floats(-1e30, 1e30) | DECIMALS | st.fractions(), max_size=4))
def test_scaled_numbers_are_exact(numbers):
    exact, written = Exact(numbers), [Fraction(str(number)) for number in numbers]
    assert [Fraction(whole, exact.factor) for whole in exact.whole] == written
    total = exact.total()
    assert total == float(sum(written)) if isinstance(total, float) else Fraction(total) == sum(written)


def test_decimals_become_floats_only_if_nothing_is_lost():
    assert Exact([Decimal("0.1"), 2]).floats() == [0.1, 2.0]
    assert Exact(long := [Decimal("0.12345678901234567891"), 2]).floats() == long
    assert Exact(huge := [Decimal("0.5"), 10**400]).floats() == huge


def test_only_many_rows_of_integers_become_an_array():
    assert as_rows(iter([(1, 2)]), "pairs", 2) == [(1, 2)]
    assert as_rows([(1, 2)] * 2000, "pairs", 2).dtype == np.int64
    assert all(isinstance(as_rows([row] * 2000, "pairs", 2), list) for row in [(1, 2.5), (1, 2**63), (1,)])


def test_chunks_keep_the_order_and_lose_nothing_to_an_error():
    def items():
        yield from [b"ab"] * 20
        yield "other"
        yield b"cd"
        raise InputError("the end")

    found = []
    with pytest.raises(InputError, match="the end"):
        found.extend(Chunk.gather(items(), 2, bytes.decode))
    chunk = pickle.loads(pickle.dumps(found[0]))
    assert (list(chunk), list(chunk[18:]), found[1:]) == (["ab"] * 20, ["ab"] * 2, ["other", "cd"])


def test_an_error_costs_only_its_own_record():
    source = Source.from_text("1\nx\n3", "sizes")
    one, error, three = source.parse_each(source.lines(), source.integer)
    assert (one, str(error), three) == (1, "sizes, line 2: expected a number, found 'x'", 3)


@pytest.mark.parametrize("engine", [searchcore.astar, searchcore.bidirectional_bfs])
def test_a_settled_instance_means_the_same_to_an_engine(engine, backend):
    job, known, hopeless = Job(Puzzle("any")), Settled("answer", 7), Settled(obstacle="why")
    for result in job.solve(known), engine(known, backend=backend):
        assert (result.status, result.value, result.solution) == (Status.SOLVED, 7, "answer")
    assert job.solve(hopeless).status is engine(hopeless, backend=backend).status is Status.UNSOLVABLE
    assert (job.solve(hopeless).reason, job.solve(known).stats.expanded) == ("why", 0)


def test_a_symmetry_factor():
    result = count_symmetric(queens.problem(6), 3)
    assert (result.value, result.bound, result.optimal) == (12, 12, True)


def test_pictures():
    rows = [[Tile("1", "red"), Tile()], [Tile("\u00e9", corner="2"), Tile(fill="blue")]]
    image = Image.open(io.BytesIO(grid_picture(rows, side=40, suffix=".gif")))
    assert image.format == "GIF"
    assert [image.convert("RGB").getpixel((at, at)) for at in (12, 60)] == [(255, 0, 0), (0, 0, 255)]
    pair = Image.open(io.BytesIO(grid_picture({"before": rows, "after": rows}, side=40)))
    assert pair.width > 160 > pair.height


def test_a_remembered_table_is_made_once():
    first = PatternDatabase.remembered(Ring, 6, store=False)
    assert first is PatternDatabase.remembered(Ring, 6, store=False)
    assert len(PatternDatabase.remembered(Ring, 6, store=False, drop_bits=1).table) == 3


@pytest.mark.parametrize("wrong", [0, 1001, 2.0, True, "2", None])
def test_a_whole_number_within_its_limits(wrong):
    assert [repr(whole_number(right, "n", 1, 1000)) for right in (1, np.int16(1000))] == ["1", "1000"]
    with pytest.raises(InputError, match=f"^n must be a whole number from 1 to 1,000, not {wrong!r}$"):
        whole_number(wrong, "n", 1, 1000)
