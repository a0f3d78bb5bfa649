import itertools
import math
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

from problems import knapsack
from searchcore import InputError, Limits, SearchStopped, Status, backtrack, dp
from tests.problems.files import garbled, read_all, saved, solve_file

FOUR = [(4, 8), (5, 10), (8, 15), (3, 4)]


def brute_force(items, capacity):
    subsets = (s for size in range(len(items) + 1) for s in itertools.combinations(items, size))
    return max(sum(v for _, v in subset) for subset in subsets if sum(w for w, _ in subset) <= capacity)


def by_table(items, capacity):
    best = np.zeros(capacity + 1, dtype=np.int64)
    for weight, value in items:
        if weight <= capacity:
            best[weight:] = np.maximum(best[weight:], best[: capacity + 1 - weight] + value)
    return int(best[-1])


def checked(items, capacity, **options):
    value, chosen = knapsack.solve(items, capacity, **options)
    assert chosen == sorted(set(chosen))
    assert sum(items[i][0] for i in chosen) <= capacity
    assert sum(items[i][1] for i in chosen) == value
    return value


def random_items(rng, count, most):
    """Unrelated, weakly related, strongly related or equal weights and values; some are useless."""
    style = rng.randrange(4)
    weights = [rng.randint(0, most) for _ in range(count)]
    values = [(rng.randint(-2, most), w + rng.randint(-3, 3), w + most // 5, w)[style] for w in weights]
    return list(zip(weights, values, strict=True))


def test_matches_brute_force(backend):
    for seed in range(200):
        rng = random.Random(seed)
        items = random_items(rng, rng.randint(0, 11), rng.choice([3, 30, 10**10]))
        capacity = rng.randint(0, sum(w for w, _ in items))
        assert checked(items, capacity, backend=backend) == brute_force(items, capacity)


@pytest.mark.parametrize("count", [60, 2500])
def test_matches_a_table(count, backend):
    for seed in range(16):
        rng = random.Random(seed)
        items, capacity = random_items(rng, count, rng.choice([12, 150])), rng.randint(0, 2000)
        assert checked(items, capacity, backend=backend) == by_table(items, capacity)


@pytest.mark.parametrize("scale", [2**53, 2**64, 10**400], ids=["2**53", "2**64", "10**400"])
def test_huge_numbers_that_differ_in_their_last_digits(scale):
    for seed in range(40):
        rng = random.Random(seed)
        small = random_items(rng, 9, 6)
        items = [
            (w * (scale if seed % 2 else 1) + rng.randrange(3), v * scale + rng.randrange(9))
            for w, v in small
        ]
        capacity = rng.randint(0, sum(w for w, _ in items))
        assert checked(items, capacity) == brute_force(items, capacity)


@pytest.mark.parametrize(
    ("items", "capacity", "answer"),
    [
        (FOUR, 11, (19, [2, 3])),
        ([], 5, (0, [])),
        (FOUR, 0, (0, [])),
        (FOUR * 3, 2, (0, [])),
        ([(0, 3), (1, 9), (0, 4)], 0, (7, [0, 2])),
        ([(0, 3)] * 3000, 0, (9000, list(range(3000)))),
        ([(1, 2**63), (1, 2**63 + 1), (1, 5)], 2, (2**64 + 1, [0, 1])),
        ([(0.1, 1), (0.2, 1), (0.3, 1.5)], 0.3, (2.0, [0, 1])),
        ([(1, 0.1), (1, 0.2)], 2.5, (0.3, [0, 1])),
        ([(Decimal("0.1"), Decimal("1.10")), (0.2, 2)], Fraction(3, 10), (Decimal("3.1"), [0, 1])),
        ([(Fraction(1, 3), Fraction(1, 7))] * 3, 1, (Fraction(3, 7), [0, 1, 2])),
        (np.array([[0.1, 1], [0.2, 1]], dtype=np.float32), np.float32(0.3), (2.0, [0, 1])),
        (np.array([[200, 200], [50, 100]], dtype=np.uint8), 250, (300, [0, 1])),
        (iter(FOUR), 11.9, (19, [2, 3])),
    ],
)
def test_edge_cases(items, capacity, answer):
    found = knapsack.solve(items, capacity)
    assert found == answer and type(found[0]) is type(answer[0])


def test_many_items_in_every_form():
    items = random_items(random.Random(5), 3000, 100)
    best = by_table(items, 900)
    assert knapsack.solve(np.array(items), 900)[0] == best
    assert knapsack.solve([(w / 10, v / 100) for w, v in items], 90)[0] == best / 100
    assert knapsack.solve([(w, v * 2**55) for w, v in items], 900)[0] == best * 2**55
    assert knapsack.solve(items, 10**30)[0] == sum(max(v, 0) for _, v in items)


@pytest.mark.parametrize(
    ("items", "capacity", "best"),
    [
        ([(3, 5)] * 20_000, 30_001, 50_000),
        ([(7, 10), (5, 7)] * 5000, 20_003, 28_575),
        ([(2 * w, 2 * w) for w in range(1, 3000)], 1_000_001, 1_000_000),
    ],
    ids=["equal", "two kinds", "even weights"],
)
def test_ties_do_not_blow_up(items, capacity, best):
    assert checked(items, capacity, limits=Limits(nodes=300_000)) == best


@pytest.mark.parametrize(
    ("items", "capacity", "message"),
    [
        ([(1, 1), (-1, 1)], 5, "weight of item 1 is negative"),
        ([(1, 1)] * 2500 + [(-1, 1)], 5, "weight of item 2500 is negative"),
        (FOUR, -1, "capacity is negative"),
        (FOUR, math.nan, "capacity must be a finite number"),
        ([(1, math.inf)], 1, "value of item 0 must be a finite number"),
        ([("1", 2)], 1, "weight of item 0 must be a finite number"),
        ([(1, 2, 3)], 1, r"item 0 must be \(weight, value\)"),
        (None, 1, "expected a list of items"),
        (range(10**12), 1, "limit of 10,000,000"),
    ],
)
def test_bad_input(items, capacity, message):
    with pytest.raises(InputError, match=message):
        knapsack.solve(items, capacity)


def test_the_problem_suits_other_engines(backend):
    for items in FOUR, random_items(random.Random(3), 11, 30), [(1, 0.5), (2, 0.75), (2, 1.5)]:
        capacity = sum(w for w, _ in items) * 2 // 3
        for engine in dp, backtrack:
            result = engine(knapsack.problem(items, capacity), objective="max", backend=backend)
            assert result.value == pytest.approx(brute_force(items, capacity))
            assert sum(items[i][1] for i in result.solution) == pytest.approx(result.value)


def test_a_limit_gives_the_best_packing_and_a_bound(backend):
    rng = random.Random(0)
    items = [(w, Decimal(w + 10**7) / 100) for w in (rng.randint(1, 10**8) for _ in range(200))]
    with pytest.raises(SearchStopped) as stopped:
        knapsack.solve(items, 4 * 10**9, backend=backend, limits=Limits(nodes=2000))
    result = stopped.value.result
    assert result.status is Status.LIMIT and sum(items[i][0] for i in result.solution) <= 4 * 10**9
    assert sum(items[i][1] for i in result.solution) == result.value < result.bound < result.value * 101 / 100


def test_published_optima(data, capsys):
    folder = data / "knapsack"
    optima = {
        folder / kind / path.name: float(path.read_text())
        for kind in ("large_scale", "low-dimensional")
        for path in (folder / f"{kind}-optimum").iterdir()
    }
    optima[folder / "low-dimensional/f5_l-d_kp_15_375"] = 481.069368
    for name, best in {"ks_4_0": 19, "ks_30_0": 99798, "ks_200_0": 100236, "ks_1000_0": 109899}.items():
        optima[folder / "coursera" / name] = best
    assert len(optima) == 23
    for path, best in optima.items():
        code, (line,), _ = solve_file(capsys, "knapsack", path)
        assert (code, line["value"]) == (0, best), path.name


def test_hard_published_instances(data, capsys):
    for row in (data / "knapsack/jooken/optima.csv").read_text().split()[1:]:
        name, best = row.split(",")
        path = data / f"knapsack/jooken/{name}.in"
        if "_c_10000000000_" in name:
            (problem,) = read_all(knapsack.PUZZLE.read, path.read_bytes())
            result = dp(problem, "max", limits=Limits(nodes=300_000))
            assert (
                result.status is Status.LIMIT and 0.99 * int(best) < result.value <= int(best) <= result.bound
            )
        else:
            assert solve_file(capsys, "knapsack", path)[1][0]["value"] == int(best)


@pytest.mark.parametrize(
    ("text", "encoding", "options"),
    [
        ("3 3.5\n1.5 1.5\n2 2\n3 3\n", "utf-8", ""),
        ("My bag\r3 3,5\r\r1,5 1,5  # torch\r2 2\r3 3\r1 1 0", "utf-16", ""),
        ("3\n0 1.5 1.5\n1 2 2\n2 3 3\n3.5\n", "utf-8", ""),
        ("3,3.5\n1.5,1.5\n2,2\n3,3\n", "utf-8", ""),
        ("weight,value\n1.5,1.5\n2,2\n3,3\n", "utf-8-sig", "--capacity 3.5"),
        (
            'Trip\nItem;Value (€);Note;WEIGHT\n"café; hot";1,5;;1,5\nb;2;x;2\n;;;\nc;3;;3',
            "cp1252",
            "--capacity 3,5",
        ),
    ],
)
def test_files_as_people_save_them(text, encoding, options, tmp_path, capsys):
    code, (line,), _ = solve_file(capsys, "knapsack", saved(tmp_path, text, encoding), *options.split())
    assert (code, line["value"], line["solution"]) == (0, 3.5, [0, 1])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("weight,value\n1,2\n", "", "give it with --capacity"),
        ("weight,value\n1,2\n-1,2\n", "--capacity 3", "line 3: the weight is negative"),
        ("weight,value\n1,\n", "--capacity 3", "line 2: expected a number"),
        ("name,weight,value\na,1,2\nTotal,1,2\n", "--capacity 3", "line 3: is 'Total' an item"),
        ("weight,value\n1,2\n", "--capacity=-3", "capacity is negative"),
        ("kg,euros\n1,2\n3,4\n", "--capacity 3", "expected a header"),
        ("3 10\n1 2\n3 4\n", "", "line 1: this line promises 3 items, but 2 follow"),
        ("1 10\n1 2\n3 4\n", "", "line 3: there is more here"),
        ("2 10\n1 2\n3\n", "", "line 3: expected item 2 of 2"),
        ("1\n0 1 2\n", "", "expected the capacity"),
        ("99999999999 10\n1 2\n", "", "line 1: 99999999999 is past the limit"),
        ("", "", "count capacity"),
    ],
)
def test_bad_files(text, options, message, tmp_path, capsys):
    code, _, err = solve_file(capsys, "knapsack", saved(tmp_path, text), *options.split())
    assert code == 2 and message in err


@settings(max_examples=300)
@given(garbled("weight", "value", "1", "2", "3"))
def test_only_input_errors_come_out(data):
    for problem in read_all(knapsack.PUZZLE.read, data, capacity=2):
        assert knapsack.PUZZLE.solve(problem, "python", None).value >= 0


PISINGER = "knapPI_1_3_1000_{}\nn 3\nc {}\nz 15\ntime 0.00\n1,10,3,1\n2,5,2,1\n3,12,5,0\n-----\n\n"


def test_pisingers_own_layout(tmp_path, capsys):
    text = PISINGER.format(1, 5) + PISINGER.format(2, 5).replace("2,5,2,1\n", "") + PISINGER.format(3, 8)
    code, lines, err = solve_file(capsys, "knapsack", saved(tmp_path, text))
    assert [(line["value"], line["solution"]) for line in lines] == [(15, [0, 1]), (None, None), (22, [0, 2])]
    assert code == 2 and "line 12: this line promises 3 items, but 2 follow" in err
    (line,) = solve_file(capsys, "knapsack", saved(tmp_path, PISINGER.format(1, 5)), "--capacity", "2")[1]
    assert line["value"] == 5


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("5 3\n10 3\n5 2\n12 5\n", ""),
        ("5.5 3\n10 3\n5 2\n12 5\n", ""),
        ("weight_kg,value_usd\n3,10\n2,5\n5,12", "--capacity 5"),
        ("Item Weight,Value in EUR,cost,value_per_kg\n3,10,9,1\n2,5,9,1\n5,12,9,1", "--capacity 5"),
        ("weightKg,profit,qty,capacity\n3,10,1,5\n2,5,1,\n5,12,1,", ""),
    ],
)
def test_other_layouts(text, options, tmp_path, capsys):
    code, (line,), _ = solve_file(capsys, "knapsack", saved(tmp_path, text), *options.split())
    assert (code, line["value"], line["solution"]) == (0, 15, [0, 1])


def test_a_quantity_is_not_passed_over(tmp_path, capsys):
    code, _, err = solve_file(
        capsys, "knapsack", saved(tmp_path, "weight,value,qty\n1,2,3"), "--capacity", "5"
    )
    assert code == 2 and "line 2: a row is one item" in err
