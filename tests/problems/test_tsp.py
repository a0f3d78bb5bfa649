"""The travelling salesman: files, distances, exact tours and local search."""

import contextlib
import io
import json
import math
import random
import tracemalloc
from itertools import permutations
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import searchcore
from problems import tsp
from problems.tsp import fast, formats
from searchcore import InputError, Limits, Source
from searchcore.cli import main
from searchcore.testing import assert_sound


def scattered(n, seed=0):
    rng = random.Random(seed)
    return [(rng.uniform(0, 1000), rng.uniform(0, 1000)) for _ in range(n)]


def length(points, order):
    return sum(math.dist(points[order[i - 1]], points[order[i]]) for i in range(len(order)))


def tsplib(points, metric="EUC_2D"):
    rows = "".join(f"{i} {x} {y}\n" for i, (x, y) in enumerate(points, 1))
    head = f"NAME : t\nTYPE : TSP\nDIMENSION : {len(points)}\nEDGE_WEIGHT_TYPE : {metric}\n"
    return f"{head}NODE_COORD_SECTION\n{rows}EOF\n"


def explicit(layout, numbers, n=4):
    head = f"DIMENSION: {n}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\n"
    return f"{head}EDGE_WEIGHT_SECTION\n{numbers}\n"


def read(text):
    return formats.read(Source.from_text(text))


@pytest.mark.parametrize("n", [1, 2, 3, 5, 8])
def test_small_instances_are_solved_exactly(n):
    points = scattered(n, n)
    result = tsp.solve(points, backend="python")
    assert result.optimal
    assert sorted(result.solution) == list(range(n))
    best = min(length(points, (0, *rest)) for rest in permutations(range(1, n)))
    assert result.value == pytest.approx(best) == length(points, result.solution)


def test_local_search_finds_what_dp_proves():
    for seed in range(3):
        points = scattered(13, seed)
        found = searchcore.anneal(tsp.problem(points, exact=False), steps=50_000, backend="native")
        assert found.value == pytest.approx(tsp.solve(points, backend="native").value)


def test_both_back_ends_give_one_tour():
    points = scattered(60)
    python, native = (tsp.solve(points, steps=5000, backend=backend) for backend in ("python", "native"))
    assert (python.value, python.solution) == (native.value, native.solution)
    assert sorted(native.solution) == list(range(60))
    assert native.value == pytest.approx(length(points, native.solution))


@pytest.mark.parametrize("n", [4, 5, 6, 7, 12, 40])
def test_each_move_changes_the_length_by_its_delta(n):
    assert_sound(tsp.problem(scattered(n), exact=False), native=False, max_states=150)


def test_the_exact_form_is_sound():
    assert_sound(tsp.problem(scattered(6)), native=False)


def test_more_threads_find_a_tour_at_least_as_short():
    one, two = (tsp.solve(scattered(60), steps=5000, threads=n, backend="native") for n in (1, 2))
    assert two.value <= one.value
    assert two.stats.generated == 2 * one.stats.generated


def test_cities_in_one_place_or_on_one_line():
    assert tsp.solve([(2, 2)] * 30, steps=1000, backend="native").value == 0
    assert tsp.solve([(i * 7 % 30, 0) for i in range(30)], steps=100_000, backend="native").value == 58


def test_a_matrix_of_distances():
    gaps = np.abs(np.subtract.outer(*[np.arange(25) * 7 % 25] * 2))
    assert tsp.solve(distances=gaps, steps=10_000, backend="python").value == 48
    assert tsp.solve(distances=[[0, 1, 2.5], [1, 0, 2], [2.5, 2, 0]]).value == 5.5


def test_many_cities_need_no_matrix_and_get_their_true_neighbours():
    points = scattered(20_000)
    tracemalloc.start()
    tour = tsp.problem(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    cloud = np.array(points)
    nearest = [np.argsort(np.hypot(*(cloud - cloud[a]).T))[1] for a in range(100)]
    assert sum(nearest[a] in tour.near[a * fast.NEAR : (a + 1) * fast.NEAR] for a in range(100)) >= 99
    result = searchcore.anneal(tour, steps=3_000_000, backend="native")
    assert sorted(result.solution) == list(range(20_000))
    assert result.value < 1.15 * 0.7124 * math.sqrt(20_000 * 1000**2)  # the constant of random tours


def test_a_time_limit_shortens_the_default_budget():
    result = tsp.solve(scattered(300), backend="python", limits=Limits(seconds=0.5))
    assert result.stats.generated < 50_000 * 300
    assert sorted(result.solution) == list(range(300))


@pytest.mark.parametrize(("name", "optimum"), [("berlin52", 7542), ("kroA100", 21282), ("a280", 2579)])
def test_published_optima(data, name, optimum):
    assert optimum <= tsp.solve(data / "tsp" / f"{name}.tsp", backend="native").value <= 1.01 * optimum


def test_the_specifications_own_check_of_rounding(data):
    cities = formats.read(Source(data / "tsp" / "pcb442.tsp"))
    assert sum(cities.gap(i, (i + 1) % 442) for i in range(442)) == 221_440


@pytest.mark.parametrize(
    ("metric", "a", "b", "gap"),
    [
        ("EUC_2D", (0, 0), (1.5, 2), 3),
        ("EUC_2D", (0, 0), (1, 1), 1),
        ("CEIL_2D", (0, 0), (1, 1), 2),
        ("CEIL_2D", (0, 0), (3, 4), 5),
        ("ATT", (0, 0), (30, 10), 10),
        ("ATT", (0, 0), (30, 11), 11),
        ("GEO", (0, 0), (0, 1), 112),
        ("GEO", (-0.3, 5), (0.3, 5), 112),
        ("GEO", (60, -0.45), (60, 0.15), 56),
    ],
)
def test_distances(metric, a, b, gap):
    """One degree is 111.3 km, and half of that across at latitude 60. GEO's 0.30 is half a degree."""
    assert read(tsplib([a, b], metric)).gap(0, 1) == gap


@pytest.mark.parametrize(
    ("layout", "numbers"),
    [
        ("FULL_MATRIX", "9999 1 2 3\n1 9999 4 5\n2 4 9999 6\n3 5 6 9999"),
        ("UPPER_ROW", "1 2 3 4\n5 6"),
        ("LOWER_COL", "1 2 3 4 5 6"),
        ("LOWER_ROW", "1\n2 4\n3 5 6"),
        ("UPPER_COL", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
        ("UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
    ],
)
def test_explicit_layouts(layout, numbers):
    assert list(read(explicit(layout, numbers)).gap.entries) == [
        0,
        1,
        2,
        3,
        1,
        0,
        4,
        5,
        2,
        4,
        0,
        6,
        3,
        5,
        6,
        0,
    ]


def test_a_matrix_may_have_points_to_draw():
    cities = read(explicit("UPPER_ROW", "7", 2) + "DISPLAY_DATA_SECTION\n2 5 6\n1 3 4\nEOF\n")
    assert (cities.names, cities.points, cities.gap(0, 1)) == ([1, 2], [(3, 4), (5, 6)], 7)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0,0\n3,4.5\n", [1, 2]),
        ("2\n0 0\n3 4.5\n", [1, 2]),
        ("Stops for the day 12\nacross,up\n0,0\n3,4.5\n", [1, 2]),
        ("name,x,y\nA,0,0\nB,3,4.5\nTotal,3,4.5\n", ["A", "B"]),
        ("7 0 0\n9 3 4.5\n", [7, 9]),
        ("Home,0,0\nWork,3,4.5\n", ["Home", "Work"]),
        ("My stops\n\nY;City;X\n0;Le Puy;0\n4,5;Ys;3\n", ["Le Puy", "Ys"]),
        ("name,x,y\nA,0,0\nA,3,4.5\n", ["A (1)", "A (2)"]),
        (
            "\ufefftype: TSP (x)\r\ndimension:2\r\nedge_weight_type:euc_2d\r\n"
            "node_coord_section:\r\n1\t0 0\r\n2 3 4,5",
            [1, 2],
        ),
    ],
)
def test_files_of_points(text, names):
    cities = read(text)
    assert (cities.names, cities.points) == (names, [(0, 0), (3, 4.5)])


def test_latitude_and_longitude_give_kilometres():
    cities = read("city,lat,lon\nA,0,179.5\nB,0,-179.5\nC,90,0\n")
    assert (cities.gap(0, 1), cities.gap(0, 2)) == pytest.approx((111.2, 10_007.6), abs=0.05)


GOOD = tsplib([(0, 0), (3, 4), (6, 0)])


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (GOOD.replace("3 6 0\n", ""), 7, "DIMENSION is 3, but the section lists 2"),
        (GOOD.replace("3 6 0", "2 6 0"), 8, "city 2 is on line 7 too"),
        (GOOD.replace("3 6 0", "3 6"), 8, "number, x and y"),
        (GOOD.replace("3 6 0", "3 nan 0"), 8, "expected a number"),
        (GOOD.replace("EUC_2D", "XRAY1"), 4, "'XRAY1' is not supported"),
        (GOOD.replace(": TSP", ": ATSP"), 2, "'ATSP' is not supported"),
        (GOOD.replace(": 3", ": 99999999999"), 3, "past the limit"),
        (GOOD.replace("EOF", "FIXED_EDGES_SECTION\n1 2\n-1"), 9, "not supported"),
        (GOOD + GOOD, 10, "another instance"),
        (explicit("UPPER_ROW", "1 2 3 4 5"), 5, "has 6 distances, but the section lists 5"),
        (explicit("UPPER_ROW", "1 2 3\n4 -5 6"), 6, "from city 2 to city 4 is -5"),
        (explicit("FULL_MATRIX", "0 1\n2 0", 2), 6, "the way back is 1"),
        ("x,y\n1,2\n3,four\n", 3, "expected a number"),
        ("n/a,2\n3,4\n", 1, "expected a number"),
        ("1,2\n3,4,5\n", 2, "expected x and y"),
        ("0.5,1,2\n1.5,3,4\n", 1, "add a header"),
        ("lat,lon\n120,10\n", 2, "not degrees"),
        ("x,y\n", None, "no cities"),
    ],
)
def test_a_bad_file_names_the_cause_and_the_line(text, line, words):
    with pytest.raises(InputError, match=words) as caught:
        read(text)
    assert caught.value.line == line


@given(st.integers(0, len(GOOD)), st.integers(0, 12), st.text("0123456789-,.: #e\nEOF", max_size=6))
def test_the_reader_raises_only_input_errors(at, cut, new):
    with contextlib.suppress(InputError):
        assert len(read(GOOD[:at] + new + GOOD[at + cut :])) > 0


@pytest.mark.parametrize(
    "arguments",
    [{"cities": [(0, 0)], "seconds": -1}]
    + [{}, {"cities": []}, {"cities": 5}, {"cities": [(1, 2, 3)]}, {"cities": [(1, math.nan)]}]
    + [{"distances": matrix} for matrix in ([[0, 1], [2, 0]], [[0, 1]], [1, 2], [[0, "a"], ["a", 0]])],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        tsp.solve(**arguments)


@pytest.mark.parametrize(
    ("n", "arguments", "optimal"),
    [
        (7, "", True),
        (7, "--engine astar", True),
        (7, "--engine tabu --steps 2000", False),
        (30, "--seconds 0.05", False),
    ],
)
def test_command_line(write, tmp_path, capsys, n, arguments, optimal):
    points = scattered(n)
    path, picture = write("cities.tsp", tsplib(points)), tmp_path / "tour.png"
    command = ["solve", "tsp", str(path), "--json", "--backend", "python", "--png", str(picture)]
    assert main([*command, *arguments.split()]) == 0
    record = json.loads(capsys.readouterr().out)
    tour = [points[city - 1] for city in record["solution"]]
    assert sorted(record["solution"]) == list(range(1, n + 1))
    assert record["value"] == sum(int(math.dist(tour[i - 1], tour[i]) + 0.5) for i in range(n))
    assert record["optimal"] is optimal
    assert len(Image.open(io.BytesIO(picture.read_bytes())).getcolors(10_000)) > 3


def test_the_drawing_follows_the_tour():
    tour = tsp.problem([(0, 0), (4, 0), (4, 2), (0, 2)], exact=False)
    state = tour.initial(random.Random(0))
    state.order[:] = [0, 1, 2, 3]
    line = ElementTree.fromstring(tsp.PUZZLE.draw(tour, state))[0]
    assert line.get("points") == "6,206 406,206 406,6 6,6 6,206"
