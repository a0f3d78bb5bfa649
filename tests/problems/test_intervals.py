import itertools
import math
import random
from datetime import date, time
from decimal import Decimal

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings

from problems import intervals
from searchcore import InputError, Limits, SearchStopped, dp
from tests.problems.files import garbled, read_all, saved, solve_file


def brute_force(rows):
    subsets = (s for size in range(len(rows) + 1) for s in itertools.combinations(rows, size))
    apart = (s for s in subsets if all(a[1] <= b[0] or b[1] <= a[0] for a, b in itertools.combinations(s, 2)))
    return max(sum(row[2] for row in subset) for subset in apart)


def by_networkx(rows):
    """The longest path along the time line. Each moment has two nodes, with its empty intervals between."""
    moments = sorted({moment for row in rows for moment in row[:2]})
    graph = nx.DiGraph()
    nx.add_path(graph, itertools.product(moments, (0, 1)), weight=0)
    for start, end, weight in rows:
        if start == end:
            graph.edges[(start, 0), (start, 1)]["weight"] += max(weight, 0)
        elif weight > graph.get_edge_data((start, 1), (end, 0), {"weight": 0})["weight"]:
            graph.add_edge((start, 1), (end, 0), weight=weight)
    return nx.dag_longest_path_length(graph)


def checked(rows, **options):
    weight, chosen = intervals.solve(rows, **options)
    assert len(set(chosen)) == len(chosen) and sum(rows[i][2] for i in chosen) == weight
    assert all(rows[a][1] <= rows[b][0] for a, b in itertools.pairwise(chosen))
    return weight


def random_rows(seed, count, span, shortest=0):
    rng = random.Random(seed)
    starts = [rng.randint(-span, span) for _ in range(count)]
    return [(start, start + rng.randint(shortest, 6), rng.randint(-2, 20)) for start in starts]


def test_matches_brute_force(backend):
    for seed in range(80):
        rows = random_rows(seed, seed % 10, 5)
        assert checked(rows, backend=backend) == brute_force(rows)


@pytest.mark.parametrize("shortest", [0, 1])
def test_many_intervals_match_networkx(shortest, backend):
    rows = random_rows(1, 3000, 900, shortest)
    best = by_networkx(rows)
    assert checked(rows, backend=backend) == checked(np.array(rows), backend=backend) == best
    assert checked([(s / 4, e / 4, w / 2) for s, e, w in rows], backend=backend) == best / 2
    assert checked([(s + 2**60, e + 2**60, w * 1.0) for s, e, w in rows], backend=backend) == best
    assert checked([(s + 2**70, e + 2**70, w) for s, e, w in rows], backend=backend) == best
    assert checked([(s, e, w * 2**58) for s, e, w in rows]) == best * 2**58


def test_a_long_schedule():
    rows = [(start, start + 1, 1) for start in reversed(range(200_000))]
    assert intervals.solve(rows) == (200_000, list(reversed(range(200_000))))


@pytest.mark.parametrize(
    ("rows", "answer"),
    [
        ([], (0, [])),
        ([(2, 4, 1), (0, 2, 1)], (2, [1, 0])),
        ([(0, 1, 1), (1, 2, 1), (0, 3, 5), (2, 3, 1)], (5, [2])),
        ([(1, 3, 1), (1, 1, 1), (1, 1, 1), (0, 1, 1)], (4, [3, 1, 2, 0])),
        ([(0, 1, -1)], (0, [])),
        ([(0, math.inf, 2), (-math.inf, 0, 2)], (4, [1, 0])),
        ([(date(2025, 1, 3), date(2025, 1, 5), 1), (date(2025, 1, 1), date(2025, 1, 3), 1)], (2, [1, 0])),
        (
            [(time(9), time(10), Decimal("0.1")), (time(10), time(11), Decimal("0.2"))],
            (Decimal("0.3"), [0, 1]),
        ),
        ([(0, 1, Decimal("0.25")), (1, 2, 0.5)], (0.75, [0, 1])),
        ([("10:00", "11:00", 1), ("9:00", "10:00", 1)], (2, [1, 0])),
        (np.array([[0, 1, 200], [1, 2, 200]], dtype=np.uint8), (400, [0, 1])),
    ],
)
def test_edge_cases(rows, answer):
    assert intervals.solve(rows) == answer


@pytest.mark.parametrize("padding", [0, 2500])
@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((3, 2, 1), "interval {} ends before it starts"),
        ((math.nan, 2, 1), "interval {} has a time that is no number"),
        ((1, 2, math.nan), "weight of interval {} must be a finite number"),
        ((1, 2), r"interval {} must be \(start, end, weight\)"),
        (("soon", "later", 1), "interval {} has the time 'soon'"),
        ((1, date(2025, 1, 1), 1), "cannot be put in order"),
    ],
)
def test_bad_input(row, message, padding):
    with pytest.raises(InputError, match=message.format(padding)):
        intervals.solve([(0, 1, 1)] * padding + [row])


def test_a_limit_raises(backend):
    with pytest.raises(SearchStopped):
        intervals.solve(random_rows(1, 50, 50), backend=backend, limits=Limits(nodes=3))


@pytest.mark.parametrize(
    "times",
    [
        ("1", "9", "10", "11"),
        ("-0.5", "0.25", "0.3", "1e1"),
        ("8:00", "9:00", "10:00:30", "24:00"),
        ("12 am", "9:30 AM", "12:00 p.m.", "1pm"),
        ("2024-12-31", "2025-01-09", "2025/1/10", "2025-02-01"),
        ("31 Dec 2024", "09-JAN-2025", "January 10 2025 9:00", "1 Sept 2025"),
        ("2025-01-01", "2025-01-01 9:00", "2025-01-01T10:00:00.5", "2025-01-02"),
        ("2025-01-01T12:00+05:00", "2025-01-01T08:00Z", "2025-01-01 04:00-0500", "2025-01-01 10:00 UTC"),
    ],
)
def test_kinds_of_time(times, tmp_path, capsys):
    a, b, c, d = times
    text = f"Bookings\nWeight,Job,END,start\n0.2,x,{d},{b}\n0.25,y,{c},{a}\n0.1,z,{b},{a}\n"
    for form in text, text.replace(",", ";").replace("\n0.", "\r\n0,").replace("-0.5", "-0,5"):
        code, (line,), _ = solve_file(capsys, "intervals", saved(tmp_path, form, "utf-16"))
        assert (code, line["value"], line["solution"]) == (0, 0.3, [2, 0])


def test_rows_without_a_header(tmp_path, capsys):
    (line,) = solve_file(capsys, "intervals", saved(tmp_path, "3 5 4\n0 3 2  # first\n1 4 5"))[1]
    assert (line["value"], line["solution"]) == (6, [1, 0])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("5,4,1", "line 2: this interval ends before it starts"),
        ("23:00,01:00,1", "passes midnight"),
        ("01/02/2025,03/02/2025,1", "line 2: '01/02/2025' may have its day or its month first"),
        ("2025-02-30,2025-03-01,1", "line 2: expected a number, an ISO date or a time of day"),
        ("9:00,25:00,1", "found '25:00'"),
        ("1,2,1\n9:00,10:00,1", "line 3: '9:00' is a time of day, but the first start is a number"),
        ("2025-01-01,2025-01-02T00:00Z,1", "is a date with a time zone"),
        ("1,2,", "line 2: expected a number"),
    ],
)
def test_bad_files(rows, message, tmp_path, capsys):
    code, _, err = solve_file(capsys, "intervals", saved(tmp_path, f"start,end,weight\n{rows}\n"))
    assert code == 2 and message in err


def test_unknown_column_names_are_not_guessed_at(tmp_path, capsys):
    code, _, err = solve_file(capsys, "intervals", saved(tmp_path, "fee,start,end\n1,2,3\n"))
    assert code == 2 and "line 1: expected a header" in err


@settings(max_examples=300)
@given(garbled("start,end,weight\n", "1,2,3\n", "9:00", "0001-01-01T00:00+23", "9999-12-31 24:00", "3"))
def test_only_input_errors_come_out(data):
    for problem in read_all(intervals.PUZZLE.read, data):
        assert intervals.PUZZLE.answer(problem, dp(problem, "max", backend="python"))[0] >= 0


@pytest.mark.parametrize(
    "text",
    [
        "title,date,start,end,priority\na,2025-03-01,09:00,12:00,5\nb,2025-03-02,10:00,11:00,4",
        "title,date,start,end,priority\na,1 March 2025,09:00,12:00,5\nb,2 March 2025,10:00,11:00,4",
        "Subject,Start Date,Start Time,End Date,End Time,Priority\n"
        "a,2025-02-28,10:00 PM,2025-03-01,12:00 PM,5\nb,2025-03-02,10:00 AM,2025-03-02,11:00 AM,4\n"
        "c,2025-03-01,11:00 AM,2025-03-02,10:30 AM,8",
        "day,start,end,weight\nMon,9:00,12:00,5\nTuesday,10:00,11:00,4\nmonday,11:00,13:00,3",
        "day,start,end,weight\n1,9:00,12:00,5\n2,10:00,11:00,4",
        "start date,end date,weight\n2025-03-01,2025-03-02,5\n2025-03-02,2025-03-03,4",
        "start_min,end_min,value_usd\n0,60,5\n60,90,4",
    ],
)
def test_columns_of_days(text, tmp_path, capsys):
    code, (line,), _ = solve_file(capsys, "intervals", saved(tmp_path, text))
    assert (code, line["value"], line["solution"]) == (0, 9, [0, 1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("date,start,end,weight\n2025-03-01,9,12,5", "line 2: beside the day"),
        ("date,start,end,weight\n01/03/2025,9:00,12:00,5", "line 2: '01/03/2025' may have its day"),
        ("date,start,end,weight\n2025-03-01,9:00,12:00,5\n,9:00,12:00,5", "line 3: '9:00' is a time of day"),
        ("date,start,end,weight\n2025-03-01,23:00,1:00,5", "passes midnight"),
        ("start,end,weight,time zone\n9:00,12:00,5,CET\n9:00,12:00,5,EST", "line 3: the time zones differ"),
        ("O 3 5\n3 4 1", "line 1: expected a number"),
    ],
)
def test_no_column_or_row_is_passed_over(text, message, tmp_path, capsys):
    code, _, err = solve_file(capsys, "intervals", saved(tmp_path, text))
    assert code == 2 and message in err
