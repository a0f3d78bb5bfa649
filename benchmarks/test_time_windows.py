"""Tours with time windows: `anytime_beam` on a plain class, beside didppy's CABS with the same knowledge."""

import threading
from statistics import geometric_mean

import pytest

from benchmarks.time_windows import TimeWindows, didppy_model, reaches, read
from searchcore import Limits, anytime_beam
from tests.data import DATA

PROVED = {
    "n20w20.001": 378,
    "n40w60.001": 494,
    "n60w80.001": 458,
    "n100w40.001": 770,
    "n20w120.001": 267,
    "n40w120.001": 434,
    "rc_201.1": 444.54,
    "rc_202.1": 771.78,
    "rc_205.3": 825.06,
}
"""Each side is timed to its proof of the best known value."""

REACHED = {"n60w140.001": 423, "rc_203.2": 784.16, "rc_204.1": 878.64}
"""Neither proves these in a few seconds, so each is timed to the best known value."""

ONCE = dict.fromkeys(["n60w140.001", "rc_202.1", "rc_205.3"], ("didppy CABS",))
ONCE["rc_204.1"] = "searchcore", "didppy CABS"

SECONDS = 25
"""A side that has not got there by then is left out of the mean, and the table says what it had."""


def by_searchcore(tour, enough):
    cancel = threading.Event()
    stop = enough and (lambda result: cancel.set() if reaches(result.value, enough) else None)
    result = anytime_beam(tour, on_improve=stop, backend="native", limits=Limits(SECONDS, cancel=cancel))
    return result.value, result.optimal


def by_didppy(didppy, model, enough):
    solver = didppy.CABS(model, quiet=True, time_limit=SECONDS)
    while True:
        solution, has_ended = solver.search_next()
        if has_ended or (enough and reaches(solution.cost, enough)):
            return solution.cost, solution.is_optimal


@pytest.mark.skipif(not (DATA / "tsptw").is_dir(), reason="the public instances are absent")
def test_time_windows(race, figure, rows):
    """Both sides have one thread, and their tables and model built beforehand. Both give the tour."""
    didppy, ratios = pytest.importorskip("didppy"), []
    for name, best_known in (PROVED | REACHED).items():
        tour, enough = TimeWindows(*read(DATA / "tsptw" / f"{name}.txt")), REACHED.get(name)
        model = didppy_model(tour)
        anytime_beam(tour, backend="native", limits=Limits(nodes=1000))
        answers = race(
            f"time windows, {name}, to {'the best known value' if enough else 'the proof'}",
            ours=lambda: by_searchcore(tour, enough),  # noqa: B023
            peers={"didppy CABS": lambda: by_didppy(didppy, model, enough)},  # noqa: B023
            once=ONCE.get(name, ()),
        )
        short = [
            side
            for side, (value, proved) in answers.items()
            if not (reaches(value, best_known) and (enough or proved))
        ]
        if short:
            del rows[len(rows) - len(race.ratios) :]  # a ratio to a time limit would say nothing
            had = "; ".join(f"{side} {value and round(value, 2)}" for side, (value, _) in answers.items())
            figure(f"time windows, {name}: {' and '.join(short)} fell short in {SECONDS} s", had)
        elif race.ratios:
            ratios.append(race.ratios["didppy CABS"])
    if ratios:
        figure(
            f"time windows, geometric mean of {len(ratios)} instances",
            geometric_mean(ratios),
            "x",
            at_least=10,
        )
