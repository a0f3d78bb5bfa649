"""`check`, `new` and `solve` on local-search problems."""

import json
import math
import random
import subprocess
import sys

import pytest

from searchcore import check
from searchcore.cli import main
from tests.engines.local.models import Cluttered, Colouring, Machines, Tour, Valley


def quickly(problem):
    return check(problem, native=False, max_states=100)


@pytest.mark.parametrize(
    "problem", [Tour(), Tour(scale=1e-30), Colouring(), Machines(), Cluttered(), Valley(wall=4)]
)
def test_a_sound_class_has_no_finding(problem):
    report = quickly(problem)
    assert report.ok, report
    assert report.coverage.states == 100


def test_the_back_ends_are_compared():
    report = check(Tour(40), max_states=100)
    assert report.compiles
    assert report.notes == ("Both back ends give the same answer under anneal.",)


@pytest.mark.parametrize("scale", [1e-30, 1.0, 1e30])
def test_a_wrong_delta_is_shown_with_its_move(scale):
    class Unwrapped(Tour):
        def delta(self, tour, move):
            return 0.0 if move == (2, len(tour) - 1) else super().delta(tour, move)

    problem = Unwrapped(scale=scale)
    (finding,) = quickly(problem).findings
    assert finding.kind == "delta"
    assert f"delta gives 0 for the move (2, 8) from {finding.state}" in finding.message
    assert Tour.delta(problem, finding.state, (2, 8)) != 0


def counting_cost(self, tour):
    self.gap[0][0] += 1
    return Tour.cost(self, tour)


@pytest.mark.parametrize(
    ("kind", "words", "methods"),
    [
        ("apply", "returns a new state", {"apply": lambda self, tour, move: tour[::-1]}),
        ("apply", "never changes", {"apply": lambda *_: None, "delta": None}),
        ("apply", "cannot change in place", {"initial": lambda self, rng: (0, 1)}),
        ("moves", "define propose", {"propose": None}),
        ("moves", "none of 100 states", {"propose": lambda *_: None}),
        ("mutated", "delta changes", {"delta": lambda self, tour, move: self.apply(tour, move) or 0}),
        ("impure", "from rng", {"propose": lambda self, tour, rng: Tour.propose(self, tour, random)}),
        ("impure", "two states for one seed", {"initial": lambda self, rng: Tour.initial(self, random)}),
        ("impure", "attribute 'gap'", {"cost": counting_cost}),
        ("error", "gives nan", {"delta": lambda *_: math.nan}),
        ("error", "raises IndexError", {"apply": lambda self, tour, move: tour[99]}),
    ],
)
def test_each_mistake_is_found(kind, words, methods):
    (finding,) = quickly(type("Broken", (Tour,), methods)()).findings
    assert finding.kind == kind
    assert words in finding.message


def test_the_scaffold_works(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    assert main(["new", "fair_shares", "--kind", "local"]) == 0
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert "3 passed" in done.stdout, done.stdout
    for engine in [], ["--engine", "tabu"], ["--engine", "hill_climb"]:
        assert main(["solve", "fair_shares.py:PUZZLE", "--json", "--backend", "python", *engine]) == 0
        assert json.loads(capsys.readouterr().out.splitlines()[-1])["value"] == 1200
    assert main(["check", "fair_shares.py:PUZZLE", "--no-native", "--max-states", "50"]) == 0


def test_solve_takes_a_bare_local_problem(capsys):
    target = "tests.engines.local.models:Tour"
    assert main(["solve", target, "--json", "--backend", "native"]) == 0
    assert json.loads(capsys.readouterr().out)["value"] == pytest.approx(Tour().optimum())
    assert main(["solve", target, "--engine", "astar"]) == 2
    assert "is a LocalProblem: use anneal" in capsys.readouterr().err
