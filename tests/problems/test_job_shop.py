"""Job shops: schedules against brute force and published optima, files, and pictures."""

import io
import itertools

import numpy as np
import pytest
from hypothesis import given
from PIL import Image

from problems import job_shop
from problems.job_shop.formats import read_shops
from searchcore import InputError, Limits, SearchStopped, Source
from tests.csp.engines.schedules import checked_makespan, random_jobs
from tests.problems.files import garbled, read_all, saved, solve_file

TEXT = "2 3\n0 3 1 2 2 2\n2 4 0 1 1 5\n"
JOBS = [[(0, 3), (1, 2), (2, 2)], [(2, 4), (0, 1), (1, 5)]]


def shortest(jobs):
    """Every order in which the jobs can take turns, each step starting as soon as it can."""
    best = float("inf")
    for turns in set(itertools.permutations([j for j, job in enumerate(jobs) for _ in job])):
        steps, free = [iter(job) for job in jobs], {}
        for j in turns:
            machine, duration = next(steps[j])
            free[j] = free["m", machine] = max(free.get(j, 0), free.get(("m", machine), 0)) + duration
        best = min(best, max(free.values()))
    return best


def shops(text):
    return list(read_shops(Source.from_text(text)))


def as_text(jobs):
    rows = (" ".join(str(number) for step in job for number in step) for job in jobs)
    return "\n".join([f"{len(jobs)} {len(jobs[0])}", *rows])


@pytest.mark.parametrize("seed", range(5))
def test_the_makespan_is_the_shortest(seed, backend):
    jobs = random_jobs(seed, 3, 3)
    del jobs[0][-1]
    makespan, starts = job_shop.solve(jobs, backend=backend)
    assert makespan == checked_makespan(jobs, starts) == shortest(jobs)


@pytest.mark.parametrize(
    ("jobs", "makespan"),
    [
        ([], 0),
        ([[], [("a", 0)]], 0),
        ([[("a", 9)], [("b", 4), ("a", 0), ("b", 4)]], 9),
        ([[("a", 2), ("b", 1), ("a", 2)], [("a", 1)]], 5),
        (np.array(JOBS), 10),
    ],
)
def test_unusual_shops(jobs, makespan):
    assert job_shop.solve(jobs)[0] == makespan


@pytest.mark.parametrize(
    ("jobs", "complaint"),
    [
        ([[(0, -1)]], "job 0 has the negative duration -1"),
        ([[(0, 1)], [(0, 1.5)]], "job 1 has .* whole duration"),
        ([[0, 1]], "an operation is"),
        ([[(0, 10**8)]], "larger unit of time"),
    ],
)
def test_bad_jobs(jobs, complaint):
    with pytest.raises(InputError, match=complaint):
        job_shop.problem(jobs)


@pytest.mark.parametrize(("name", "optimum"), [("ft06", 55), ("la01", 666), ("la11", 1222), ("la17", 784)])
def test_published_optima(data, name, optimum):
    (jobs,) = read_shops(Source(data / "jobshop" / name))
    makespan, starts = job_shop.solve(jobs, backend="native")
    assert makespan == checked_makespan(jobs, starts) == optimum


def test_a_limit_leaves_the_best_schedule(capsys, tmp_path):
    jobs = random_jobs(0, 15, 15)
    with pytest.raises(SearchStopped) as stopped:
        job_shop.solve(jobs, backend="native", limits=Limits(nodes=5000))
    result = stopped.value.result
    assert result.bound < result.value == checked_makespan(jobs, result.solution)
    options = "--time-limit", "1", "--backend", "native"
    _, (line,), _ = solve_file(capsys, "job_shop", saved(tmp_path, as_text(jobs)), *options)
    assert (line["status"], line["optimal"]) == ("limit", False)
    assert line["bound"] < line["value"] == checked_makespan(jobs, line["solution"])


@pytest.mark.parametrize("engine", ["lns", "backtrack", "cp_sat"])
def test_the_command_line(capsys, tmp_path, engine):
    picture = tmp_path / "gantt.png"
    options = "--engine", engine, "--png", str(picture)
    code, (line,), _ = solve_file(capsys, "job_shop", saved(tmp_path, TEXT), *options)
    assert (code, line["value"], line["optimal"]) == (0, 10, True)
    assert checked_makespan(JOBS, line["solution"]) == 10
    areas = Image.open(io.BytesIO(picture.read_bytes())).getcolors(10_000)
    (larger, _), (smaller, _) = sorted((area for area in areas if len(set(area[1])) > 1), reverse=True)[:2]
    assert larger / smaller == pytest.approx(10 / 7, rel=0.05)  # the two jobs' total durations


@pytest.mark.parametrize(
    "text",
    [
        "# a comment\n" + TEXT,
        " +++++\n instance two\n +++++\n Smith 2x3 instance (Table 1, instance 5)\n"
        + TEXT
        + " +++ EOF +++\n",
        TEXT.replace(" ", "\t").replace("\n", "\r\n\r\n"),
        "jobs,machines\n2,3,,,,\n0,3,1,2,2,2\n2,4,0,1,1,5",
    ],
)
def test_layouts(text):
    assert shops(text) == [JOBS]


def test_other_shapes():
    assert shops("2 1\n0 4\n0 5\n" + TEXT) == [[[(0, 4)], [(0, 5)]], JOBS]
    assert shops("2 2\n1 4 2 1\n2 5 -1 -1") == [[[(1, 4), (2, 1)], [(2, 5)]]]


@pytest.mark.parametrize(
    ("text", "line", "complaint"),
    [
        (TEXT[:-4], 3, "expected 6 numbers"),
        (TEXT.replace("2 3", "3 3", 1), 1, "promises 3 jobs, but 2 follow"),
        (TEXT + "0 1 1 1 2 1", 1, "promises 2 jobs, but 3 follow"),
        (TEXT.replace("1 5", "1 -5"), 3, "0 or more"),
        (TEXT.replace("1 5", "1 5.5"), 3, "whole number"),
        (TEXT.replace("1 5", "1 x"), 3, "'x'"),
        (TEXT.replace("1 5", "3 5"), 3, "there is no machine 3"),
        ("2 999999999999\n", 1, "past the limit"),
    ],
)
def test_a_bad_instance_names_its_line_and_costs_only_itself(text, line, complaint):
    error, following = shops(f"{text}\n{TEXT}")
    assert (error.line, following) == (line, JOBS)
    assert complaint in str(error)


@given(garbled("2", "1", "0", "-1 -1", "instance"))
def test_garbage_is_only_ever_an_input_error(content):
    assert all(isinstance(found.jobs, list) for found in read_all(job_shop.PUZZLE.read, content))
