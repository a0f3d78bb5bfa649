"""`searchcore report` reads pytest-benchmark's JSON, and nothing else."""

import contextlib
import json
import os
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchcore import InputError, Source
from searchcore.cli import main
from searchcore.lab.report.page import Report
from searchcore.lab.report.reading import read
from tests.data import ROOT
from tests.lab.samples import benchmark_json

REAL = """
def test_sum(benchmark):
    benchmark.group = "adding"
    benchmark.extra_info["nodes"] = 4321
    benchmark.pedantic(sum, ([1, 2],), rounds=7)
"""


def session(times, **more):
    return read(Source.from_text(json.dumps(benchmark_json(times, **more))))


def run_pytest(tests, folder):
    """The path of the JSON."""
    (folder / "test_real.py").write_text(tests)
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--benchmark-json=out.json",
        "--benchmark-max-time=0.001",
    ]
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    done = subprocess.run(
        command, cwd=folder, env=env | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
    return str(folder / "out.json")


def test_a_file_that_pytest_benchmark_wrote(tmp_path, capsys):
    pytest.importorskip("pytest_benchmark")
    path = run_pytest(REAL, tmp_path)
    assert main(["report", path, "--baseline", path]) == 0
    row = capsys.readouterr().out.splitlines()[2].split()
    assert (row[:2], row[4:6], row[-1]) == (["adding", "test_sum"], ["7", "4,321"], "+0.0%")


def test_ratios_changes_and_remarks():
    now = session({("maze", "ours"): 0.002, ("maze", "peer"): 0.05, ("dp", "ours"): 1.0})
    then = session({("maze", "ours"): 0.004, ("maze", "peer"): 0.049, ("old", "x"): 1}, processor="Other")
    report = Report(now, then)
    assert [[cell.text for cell in row[-3:]] for row in report.table().rows] == [
        ["1.00x", "4.00", "-50.0%"],
        ["25.0x", "49.0", "+2.0%"],
        ["-", "-", "new"],
    ]
    assert [text for text, _ in report.remarks()] == [
        "Against the baseline: 1 faster and 0 slower by over 5%, of 2.",
        "The baseline's machine differs: Processor.",
        "Only in the baseline: test_old.py::test[x].",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_an_editor_saves_it(encoding):
    text = json.dumps(benchmark_json({("g", "café"): 0.5}), indent=1, ensure_ascii=False).replace(
        "\n", "\r\n"
    )
    assert read(Source.from_bytes(text.encode(encoding))).benchmarks[0].solver == "café"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "not pytest-benchmark's JSON"),
        ('{\n"benchmarks": [\n}', "line 3"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", 'no list of "benchmarks"'),
        ('{"benchmarks": []}', "no benchmarks"),
        ('{"benchmarks": [3]}', 'benchmark 1 has no "name"'),
        ('{"benchmarks": [{"name": "a", "stats": {"min": NaN}}]}', "found nan"),
    ],
    ids=range(7),
)
def test_anything_else_is_named(text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(Source.from_text(text))


LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
FIELDS = st.dictionaries(st.sampled_from(["min", "median", "rounds", "nodes", "solver"]), LEAVES)
ENTRIES = st.fixed_dictionaries(
    {"name": st.just("a") | LEAVES, "stats": FIELDS.map(lambda fields: {"min": 1} | fields) | LEAVES},
    optional={"group": LEAVES, "extra_info": FIELDS | LEAVES},
)
DOCUMENTS = st.fixed_dictionaries(
    {"benchmarks": st.lists(ENTRIES, max_size=3), "machine_info": FIELDS | LEAVES}
)


@given(st.binary() | DOCUMENTS.map(lambda document: json.dumps(document).encode()))
def test_only_an_input_error_comes_out(data):
    with contextlib.suppress(InputError):
        found = read(Source.from_bytes(data))
        assert len(Report(found, found).table().rows) == len(found.benchmarks)


FIXTURE = """
import itertools
import pytest
from searchcore import NotCompilable, Result, Status
from tests.lab.samples import Stairs

pytest_plugins = ["searchcore.testing"]

@pytest.mark.parametrize("compiles", [True, False])
def test_fixed(solver_benchmark, compiles):
    asked = []
    def solver(problem, backend):
        if backend == "native" and not compiles:
            raise NotCompilable("no")
        asked.append(backend)
        return Result(Status.SOLVED, 1.5, backend=backend)
    assert solver_benchmark(solver, None).value == 1.5
    assert len(asked) > 2 and len(set(asked)) == 1

def test_named(solver_benchmark):
    assert solver_benchmark("astar", Stairs(3), weight=2, backend="python", limits=None).value == 5

def test_changing(solver_benchmark):
    backends = itertools.cycle(["python", "native"])
    def fickle(problem):
        return Result(Status.SOLVED, backend=next(backends))
    solver_benchmark(fickle, None)
"""


def test_the_fixture_fixes_the_back_end_and_records_it(tmp_path):
    pytest.importorskip("pytest_benchmark")
    found = read(Source(run_pytest(FIXTURE, tmp_path)))
    assert [(b.solver, b.nodes, b.value, b.backend) for b in found.benchmarks] == [
        ("solver", 0, "1.5", "native"),
        ("solver", 0, "1.5", "python"),
        ("astar:weight=2", 1, "5", "python"),
        ("fickle", 0, None, "native+python"),
    ]
    [(warning, tone)] = Report(found).remarks()
    assert tone == "warn" and "changed between rounds, so these times are a mixture: fickle." in warning


def edited(**changes):
    """A session in which "ours" has these stats or this extra_info."""
    document = benchmark_json({("maze", "ours"): 0.00065, ("maze", "peer"): 1})
    document["benchmarks"][1]["extra_info"]["backend"] = "python"
    for part, fields in changes.items():
        document["benchmarks"][0][part] |= fields
    return read(Source.from_text(json.dumps(document)))


@pytest.mark.parametrize(
    ("now", "then", "warning"),
    [
        ({"stats": {"median": 0.021}}, None, "mixture of back ends.*best 0.650 ms, median 21.0 ms"),
        ({"extra_info": {"backend": "native"}}, None, "mixture of Python and native times.*: maze"),
        ({}, {"stats": {"median": 0.021}}, "In the baseline"),
        ({"extra_info": {"backend": "python"}}, {"extra_info": {"backend": "native"}}, "native, now python"),
        ({"extra_info": {"value": 7}}, {"extra_info": {"value": 8}}, r"value differs.*\(8, now 7\)"),
    ],
)
def test_a_doubtful_time_is_warned_of(now, then, warning):
    assert Report(edited()).remarks() == []
    remarks = Report(edited(**now), then and edited(**then)).remarks()
    assert re.search(warning, remarks[0][0]) and {tone for _, tone in remarks} == {"warn"}


def test_bench_writes_what_report_reads(tmp_path, capsys):
    path, argv = tmp_path / "bench.json", ["bench", "--only", "maze", "--backend", "python", "--json"]
    assert main([*argv, str(path)]) == 0
    assert capsys.readouterr().out.startswith("solver")
    assert main(argv) == 0
    for source in Source(path), Source.from_text(capsys.readouterr().out):
        (row,) = read(source).benchmarks
        assert (row.solver, row.rounds, row.nodes, row.value, row.backend) == ("maze", 5, 22, "22", "python")
    assert main(["report", str(path), "--baseline", str(path)]) == 0
    assert "+0.0%" in capsys.readouterr().out
