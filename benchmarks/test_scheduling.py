"""Job shops, rosters and nonograms, beside CP-SAT with one worker.

CP-SAT gets models written for it directly, not those that `cp_sat` makes. Both sides' times include building
the model.
"""

import re
from functools import partial
from time import perf_counter

import pytest

from problems import job_shop, nonogram
from problems.job_shop.formats import read_shops
from problems.nonogram.formats import read_clues
from searchcore import Limits, Source, backtrack
from searchcore.csp import cp_sat, lns
from tests.csp.engines.schedules import Roster, checked_makespan, random_jobs
from tests.data import DATA

cp_model = pytest.importorskip("ortools.sat.python.cp_model")

SECONDS = 10
OPTIMA = {"ft06": 55, "ft10": 930, "la01": 666, "la03": 597, "la05": 593, "la07": 890, "la09": 951}
OPTIMA |= {"la11": 1222, "la13": 1150, "la15": 1207, "la17": 784, "la19": 842}
ROSTERS = {
    **{f"12 people, 14 days, seed {seed}": {"seed": seed} for seed in range(3)},
    **{
        f"the same with shifts of 8, 7 and 10 hours, seed {s}": {"seed": s, "hours": (8, 7, 10)}
        for s in range(3)
    },
    "30 people, 28 days": {"seed": 0, "people": 30, "days": 28, "needed": (8, 7, 5)},
}
NONOGRAM_SETTINGS = [{}, {"linearization_level": 0}, {"linearization_level": 0, "cp_model_presolve": False}]


def public(folder, pattern):
    if not (paths := sorted((DATA / folder).glob(pattern))):
        pytest.skip("the public puzzle files are absent; set SEARCHCORE_DATA to their folder")
    return paths


def timed(call):
    started = perf_counter()
    return call(), perf_counter() - started


def solved(model, **settings):
    solver = cp_model.CpSolver()
    for name, value in {"num_workers": 1, **settings}.items():
        setattr(solver.parameters, name, value)
    return solver, solver.solve(model) == cp_model.OPTIMAL


def cp_sat_job_shop(jobs, seconds):
    model, machines = cp_model.CpModel(), {}
    horizon = sum(duration for job in jobs for _, duration in job)
    makespan = model.new_int_var(0, horizon, "")
    for job in jobs:
        end = 0
        for machine, duration in job:
            start = model.new_int_var(0, horizon, "")
            model.add(start >= end)
            machines.setdefault(machine, []).append(model.new_fixed_size_interval_var(start, duration, ""))
            end = start + duration
        model.add(makespan >= end)
    for tasks in machines.values():
        model.add_no_overlap(tasks)
    model.minimize(makespan)
    solver, proved = solved(model, linearization_level=0, max_time_in_seconds=seconds)
    return round(solver.objective_value), proved


def our_job_shop(jobs, engine=lns):
    result = engine(job_shop.problem(jobs), objective="min", backend="native", limits=Limits(seconds=SECONDS))
    assert checked_makespan(jobs, result.solution) == result.value
    return result.value, result.optimal


@pytest.mark.parametrize("name", OPTIMA)
def test_job_shops(race, figure, name):
    (jobs,) = read_shops(Source(*public("jobshop", name)))
    our_job_shop(random_jobs(0, 3, 3))  # compiles
    (value, proved), seconds = timed(lambda: our_job_shop(jobs))
    work = f"Job shop {name} by lns"
    figure(f"{work}: above the optimum within {SECONDS} s", 100 * (value / OPTIMA[name] - 1), "%", at_most=1)
    if not proved:
        figure(f"{work}: time to the proof", f"none in {SECONDS} s")
        figure(f"Job shop {name} by CP-SAT: time to the proof", timed(lambda: cp_sat_job_shop(jobs, 60))[1])
        return
    peer = {"CP-SAT": lambda: cp_sat_job_shop(jobs, 60)}
    answers = race(f"{work}, to the proof", lambda: our_job_shop(jobs), peer, rounds=2 if seconds < 1 else 0)
    assert set(answers.values()) == {(OPTIMA[name], True)}


def test_a_job_shop_too_large_to_prove(figure):
    jobs = random_jobs(0, 20, 15)
    work = f"A random job shop of 20 jobs on 15 machines: makespan after {SECONDS} s"
    figure(f"{work}, by lns", str(our_job_shop(jobs)[0]))
    figure(f"{work}, by backtrack", str(our_job_shop(jobs, backtrack)[0]))
    figure(f"{work}, by CP-SAT", str(cp_sat_job_shop(jobs, SECONDS)[0]))


@pytest.mark.parametrize("name", ROSTERS)
def test_rosters(figure, name):
    """The rules are linear, so here `cp_sat` hands over just what one would write for CP-SAT."""
    roster = Roster(**ROSTERS[name])
    lns(roster, backend="native", limits=Limits(nodes=1000))  # compiles
    ours = lns(roster, backend="native", limits=Limits(seconds=SECONDS))
    runs = (
        cp_sat(roster, "min", parameters={"linearization_level": level}, limits=Limits(seconds=SECONDS))
        for level in (2, 1)
    )
    peer = min(runs, key=lambda result: (not result.optimal, result.value, result.stats.seconds))
    assert ours.bound <= peer.value
    assert peer.bound <= ours.value == roster.checked_cost(ours.solution)
    work, excess = f"Roster, {name}", 100 * (ours.value / peer.value - 1)
    reference, target = ("optimum", 5) if peer.optimal else (f"unproved best in {SECONDS} s", None)
    figure(f"{work}: lns within {SECONDS} s, above CP-SAT's {reference}", excess, "%", at_most=target)
    for side, result in ("lns", ours), ("CP-SAT", peer):
        figure(f"{work}: proof by {side}", result.stats.seconds if result.optimal else f"none in {SECONDS} s")


def cp_sat_nonogram(rows, columns, settings):
    model = cp_model.CpModel()
    grid = [[model.new_bool_var("") for _ in columns] for _ in rows]
    for clue, cells in zip([*rows, *columns], [*grid, *zip(*grid, strict=True)], strict=True):
        line = "0" + "".join("1" * run + "0" for run in clue)
        steps = [(state, int(cell), state + 1) for state, cell in enumerate(line[1:])]
        steps += [(state, 0, state) for state, cell in enumerate(line) if cell == "0"]
        model.add_automaton(cells, 0, range(len(line))[-2:], steps)
    solver, _ = solved(model, **settings)
    return ["".join(".#"[solver.value(cell)] for cell in row) for row in grid]


def cp_sat_at_its_best(clues):
    """Whichever of three settings is quickest on this puzzle."""
    settings = min(NONOGRAM_SETTINGS, key=lambda each: timed(lambda: cp_sat_nonogram(*clues, each))[1])
    return partial(cp_sat_nonogram, *clues, settings)


def by_the_model_alone(rows, columns, backend):
    return backtrack(nonogram.problem(rows, columns), backend=backend).solution


def test_nonograms(race):
    """`solve` has a line solver of its own. The model alone shows what a user's `Regular` constraints get."""
    paths = public("nonogram", "*.non")
    puzzles = [next(read_clues(Source(path))) for path in paths]
    goals = [re.search(r'goal "(\d+)"', p.read_text())[1].translate(str.maketrans("01", ".#")) for p in paths]
    peers = list(map(cp_sat_at_its_best, puzzles))

    def run(work, chosen, solve, target=None):
        peer = {"CP-SAT with automata": lambda: [peers[k]() for k in chosen]}
        answers = race(work, lambda: [solve(*puzzles[k], backend="native") for k in chosen], peer, target)
        for pictures in answers.values():
            assert list(map("".join, pictures)) == [goals[k] for k in chosen]

    every, special = range(len(paths)), "special line solver, then the model"
    run(f"{len(paths)} nonograms: {special}", every, nonogram.solve, 5)
    run(f"{len(paths)} nonograms: the model alone", every, by_the_model_alone, 5)
    for k, path in enumerate(paths):
        run(f"Nonogram {path.stem.rpartition('-')[2]}: {special}", [k], nonogram.solve)
