"""Users' own classes: the default back end, and native code, against the Python back end.

Each class solves its large instance in four processes, one after another:

1. on the Python back end;
2. under "auto", with an empty cache;
3. natively, three times, which also fills the cache;
4. under "auto" again.

Straight after the third, the first release runs it natively three times, if that release can compile it.

A process is timed once, whole, from its start to its exit. A call includes converting the problem's data and
replaying the path, but not building the instance; the quickest native call includes no compiling.
"""

import json
from statistics import geometric_mean

import attrs
import pytest

from benchmarks import processes, release
from benchmarks.figures import Figure, Processes
from tests.corpus import CORPUS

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
    def run(backend, calls=1, cache=tmp_path, **place):
        done = processes.python(
            "-m", "benchmarks.one_class", entry.name, backend, calls, cache=cache, **place
        )
        return {"process": done.seconds, **json.loads(done.output)}

    folder = release.unpacked(request.config)
    python, cold, native = run("python"), run("auto"), run("native", calls=3)
    then, warm = run("native", calls=3, cache=folder / "cache", tree=folder), run("auto")
    compiles = native["backend"] == "native"
    for other in (cold, warm, native) if compiles else (cold, warm):
        assert other["answer"] == python["answer"]
    whole = (each["process"] for each in (python, cold, warm))
    row = Processes(entry.name, *whole, python["seconds"], native["seconds"] if compiles else None)
    if compiles and then["backend"] == "native":
        row = attrs.evolve(row, release_call=then["seconds"])
    rows.append(row)
    measured[entry.group].append(row)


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
