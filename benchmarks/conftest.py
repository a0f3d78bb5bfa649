"""The `race` fixture: searchcore and its peers, timed side by side, with the ratio beside its target."""

from pathlib import Path
from time import perf_counter

import pytest
from pytest_benchmark.fixture import BenchmarkFixture

from benchmarks import figures

OURS = "searchcore"
ROWS = pytest.StashKey[list]()
SECONDS_A_SIDE = 4


def pytest_addoption(parser):
    parser.addoption("--figures", type=Path, default=".benchmarks/figures.md", help="where the tables go")
    parser.addoption("--give-up", type=float, default=5, help="seconds for each crossword or hard knapsack")


def _sibling(benchmark, name, request):
    """Another benchmark in the same test: pytest-benchmark's own fixture times only one function."""
    session = request.config._benchmarksession
    other = BenchmarkFixture(
        request.node,
        add_stats=session.benchmarks.append,
        logger=session.logger,
        warner=request.node.warn,
        disabled=session.disabled,
        **session.options,
    )
    other.name = f"{benchmark.name}[{name}]"
    other.fullname = f"{benchmark.fullname}[{name}]"
    return other


@pytest.fixture(scope="session")
def rows(request):
    return request.config.stash.setdefault(ROWS, [])


@pytest.fixture
def figure(rows):
    """Add a `Figure` to the tables, for what is not a ratio of two times."""
    return lambda *args, **target: rows.append(figures.Figure(*args, **target))


@pytest.fixture
def give_up(request):
    """The seconds that each side has for an instance that it may not solve."""
    return request.config.getoption("--give-up")


@pytest.fixture
def race(benchmark, request, rows):
    """Time `ours` and each peer, and give back their answers by name.

    Each side runs once to warm up and then `rounds` times, and its best time counts. A slow side stops early,
    once it has run twice and for four seconds; one named in `once` just runs once. The sides take turns, so
    that a slow spell of the machine falls on all of them. The best times are left in `race.seconds`, and the
    ratios (peer's time over ours) in `race.ratios`.
    """
    benchmark._mode = "race"  # marks the fixture as used

    def run(workload, ours, peers, target=None, rounds=5, nodes=None, once=()):
        answers, timers, sides = {}, {}, {OURS: ours, **peers}
        for name, call in sides.items():
            timer = _sibling(benchmark, f"{workload}: {name}", request)
            timer.group = workload
            timer.extra_info.update(solver=name, nodes=nodes if name == OURS else None)
            answers[name] = timer.pedantic(call)
            if not timer.disabled:
                timers[name] = timer.stats
        for name in [name for name in timers if name not in once] * rounds:
            times = timers[name].stats.data
            if len(times) < 2 or len(times) * min(times) < SECONDS_A_SIDE:
                started = perf_counter()
                sides[name]()
                timers[name].update(perf_counter() - started)
        best = run.seconds = {name: min(timer.stats.data) for name, timer in timers.items()}
        run.ratios = {name: best[name] / best[OURS] for name in peers if best}
        for name in run.ratios:
            goal = target.get(name) if isinstance(target, dict) else target
            rows.append(figures.Ratio(workload, best[OURS], name, best[name], goal))
        if best and not peers:
            rows.append(figures.Figure(workload, best[OURS]))
        return answers

    return run


@pytest.hookimpl(trylast=True)  # after pytest-benchmark's own long tables
def pytest_terminal_summary(terminalreporter, config):
    if rows := config.stash.get(ROWS, None):
        path = config.getoption("--figures")
        figures.write(rows, path)
        terminalreporter.section(f"ratios and targets, also in {path}")
        terminalreporter.write(figures.markdown(rows))
