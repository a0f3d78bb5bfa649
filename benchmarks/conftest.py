"""The `race` fixture: searchcore and its peers, timed side by side, with the ratio beside its target."""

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

    Each side runs once to warm up, unless it is named in `once`, and the best of `rounds` counts. The
    ratios (peer's time over ours) are left in `race.ratios`.
    """
    benchmark._mode = "race"  # marks the fixture as used

    def run(workload, ours, peers, target=None, rounds=5, nodes=None, once=()):
        answers, best = {}, {}
        for name, call in {OURS: ours, **peers}.items():
            timer = _sibling(benchmark, f"{workload}: {name}", request)
            timer.group = workload
            timer.extra_info.update(solver=name, nodes=nodes if name == OURS else None)
            slow = name in once
            answers[name] = timer.pedantic(call, rounds=1 if slow else rounds, warmup_rounds=0 if slow else 1)
            if not timer.disabled:
                best[name] = timer.stats.stats.min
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
