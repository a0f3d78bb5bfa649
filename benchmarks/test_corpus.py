"""Users' own classes: the default back end, and native code, against the Python back end.

Each class solves its large instance in whole processes: on the Python back end, under "auto" with an empty
cache, and under "auto" with the kernel in the cache. A process is timed from its start to its exit. If Python
takes under three seconds, where the machine's noise is as large as the allowance, the three take three turns
and each one's best counts. A compile that outlives its process is waited for, off the clock.

Native calls take turns with those of the first release, if that can compile the class. A call includes
converting the problem's data and replaying the path, but not building the instance or compiling.
"""

import json
from statistics import geometric_mean

import attrs
import pytest

from benchmarks import processes, release
from benchmarks.figures import Figure, Processes
from tests.corpus import CORPUS

CALLS, TURNS, NOISY_SECONDS = 8, 3, 3
GROUP_TARGETS = {"tuples": 25, "everyday": 20, "assorted": None}


@pytest.fixture(scope="module")
def measured(rows):
    """The row of each class, by group, to be summed up after the last."""
    groups = {group: [] for group in GROUP_TARGETS}
    yield groups
    if any(groups.values()):
        rows.extend(summary(groups))


@pytest.mark.parametrize("entry", CORPUS, ids=lambda entry: entry.name)
def test_a_class(entry, measured, rows, tmp_path, request):
    def process(backend, cache=None):
        done = processes.python("-m", "benchmarks.one_class", entry.name, backend, cache=cache)
        return {"process": done.seconds, **json.loads(done.output)}

    folder, argv = release.unpacked(request.config), ("-m", "benchmarks.one_class", entry.name)
    with (
        processes.serving(*argv, cache=tmp_path) as now,
        processes.serving(*argv, cache=folder / "cache", tree=folder) as then,
    ):
        native, old = zip(*((now("native"), then("native")) for _ in range(CALLS)), strict=True)
    turns = []
    while not turns or (len(turns) < TURNS and turns[0][0]["process"] < NOISY_SECONDS):
        turns.append((process("python"), process("auto"), process("auto", tmp_path)))
    python, cold, warm = zip(*turns, strict=True)
    compiles, compiled = (side[0]["backend"] == "native" for side in (native, old))
    for other in cold + warm + native * compiles:
        assert other["answer"] == python[0]["answer"]
    whole = (least(side, "process") for side in (python, cold, warm))
    row = Processes(entry.name, *whole, least(python), least(native) if compiles else None)
    if compiles and compiled:
        row = attrs.evolve(row, release_call=least(old))
    rows.append(row)
    measured[entry.group].append(row)


def least(runs, field="seconds"):
    return min(run[field] for run in runs)


def summary(groups):
    every = [row for group in groups.values() for row in group]
    compiled = [row for row in every if row.native_call]
    name = f"{len(every)} plain classes"
    share = 100 * len(compiled) / len(every)
    yield Figure(f"{name}: {len(compiled)} run their large instance natively", share, "%", at_least=95)
    yield from gains(f"{name}, a warm native call (1x for one that steps aside)", every, call_gain)
    yield from gains(f"{name}, a first process by default", every, lambda row: row.python / row.cold)
    yield from gains(f"{name}, a later process by default", every, lambda row: row.python / row.warm)
    both = [row for row in every if row.release_call]
    work = f"the {len(both)} classes that release {release.RELEASE} compiles, a native call beside its own"
    yield from gains(work, both, lambda row: row.release_call / row.native_call, at_least=1.5)
    for at, (cache, field) in enumerate([("an empty", "cold"), ("a warm", "warm")]):
        late = [row for row in every if getattr(row, field) > row.allowed()[at]]
        yield Figure(f"{name}: over the time allowed with {cache} cache", len(late), "", at_most=0)
    for group, target in GROUP_TARGETS.items():
        if ratios := [call_gain(row) for row in groups[group] if row.native_call]:
            work = f"the {len(ratios)} of {len(groups[group])} {group} classes that compile, geometric mean"
            yield Figure(work, geometric_mean(ratios), "x", at_least=target)


def call_gain(row):
    return row.python_call / row.native_call if row.native_call else 1


def gains(work, rows, gain, **target):
    worst = min(rows, key=gain)
    yield Figure(f"{work}: geometric mean", geometric_mean(map(gain, rows)), "x", **target)
    yield Figure(f"{work}: the worst, {worst.work}", gain(worst), "x")
