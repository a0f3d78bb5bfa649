"""How many of David W. Skinner's Microban levels the example package solves in the fewest pushes."""

import importlib

import pytest

from searchcore import Limits, Source, astar
from tests.data import DATA, ROOT

MICROBAN = DATA / "sokoban" / "microban.xsb"


@pytest.mark.skipif(not MICROBAN.exists(), reason="the Microban levels are absent")
def test_microban_at_ten_seconds_each(benchmark, figure, monkeypatch):
    """The limit is on each level's search; reading the file and compiling are outside it."""
    monkeypatch.syspath_prepend(ROOT / "docs" / "example")
    levels = list(importlib.import_module("pushers.sokoban").read(Source(MICROBAN)))

    def solve_all():
        return [astar(level, backend="native", limits=Limits(seconds=10)) for level in levels]

    results = benchmark.pedantic(solve_all, rounds=1)
    missed = [number for number, result in enumerate(results, 1) if not result.optimal]
    solved = len(levels) - len(missed)
    benchmark.extra_info.update(solved=solved, nodes=sum(result.stats.expanded for result in results))
    figure(
        f"Microban levels of {len(levels)} push-optimal at 10 s each; not {missed}", solved, "", at_least=150
    )
    assert [result.value for result in results[:4]] == [8, 3, 13, 7]
    assert all(results[number - 1].reason for number in missed), "every level has a solution"
