"""The `race` fixture: searchcore and its peers, timed side by side, with the ratio beside its target."""

from time import perf_counter

import pytest
from pytest_benchmark.fixture import BenchmarkFixture

OURS = "searchcore"
LINES = pytest.StashKey[list]()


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


@pytest.fixture
def record(request):
    """Add a line to the summary, for a figure that is not a ratio of two times."""
    return request.config.stash.setdefault(LINES, []).append


@pytest.fixture
def race(benchmark, request, record):
    """Time `ours` and each peer, and give back their answers by name.

    Each side runs once to warm up, and the best of `rounds` counts; one named in `once` just runs once.
    The sides take turns, so that a slow spell of the machine falls on all of them. The ratios (peer's time
    over ours) are left in `race.ratios`.
    """
    benchmark._mode = "race"  # marks the fixture as used

    def run(workload, ours, peers, target=None, rounds=5, nodes=None, once=()):
        answers, timers, sides = {}, {}, {OURS: ours, **peers}
        for name, call in sides.items():
            timer = _sibling(benchmark, f"{workload}: {name}", request)
            timer.group = workload
            timer.extra_info.update(solver=name, nodes=nodes if name == OURS else None)
            answers[name] = timer.pedantic(call, warmup_rounds=0 if name in once else 1)
            if not timer.disabled:
                timers[name] = timer.stats
        for name in [name for name in timers if name not in once] * (rounds - 1):
            started = perf_counter()
            sides[name]()
            timers[name].update(perf_counter() - started)
        best = {name: timer.stats.min for name, timer in timers.items()}
        run.ratios = {name: best[name] / best[OURS] for name in peers if best}
        for name, ratio in run.ratios.items():
            goal = target.get(name) if isinstance(target, dict) else target
            verdict = "" if goal is None else f" (target {goal:.3g}x: {'met' if ratio >= goal else 'MISSED'})"
            times = f"{best[OURS] * 1e3:.4g} ms against {best[name] * 1e3:.4g} ms for {name}"
            record(f"{workload}: {times}, {ratio:.3g}x{verdict}")
        return answers

    return run


@pytest.hookimpl(trylast=True)  # after pytest-benchmark's own long tables
def pytest_terminal_summary(terminalreporter, config):
    if lines := config.stash.get(LINES, None):
        terminalreporter.section("ratios and targets")
        for line in lines:
            terminalreporter.line(line)
