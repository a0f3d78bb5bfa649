"""Probes of memory that need a process of their own: `python -m tests.cli.limit_probes BACKEND [--roomy]`."""

import gc
import json
import os
import sys
from functools import partial

import attrs

import searchcore
from searchcore import Limits, Problem, SearchStopped
from searchcore.runtime import catalog, memory

MB = 1 << 20
ALLOWED_MB = 24
ROOMY_MB = 200
CONTAINER_MB = 64


@attrs.frozen
class Tree(Problem):
    """Two branches at every level, down to `depth`; a negative depth is never reached."""

    depth: int
    weight: int = 1

    def initial(self):
        return (0, 0)

    def is_goal(self, state):
        return state[0] == self.depth and state[1] == 0

    def successors(self, state):
        level, place = state
        if level != self.depth:
            yield "right", (level + 1, (2 * place + 1) % 1_000_000_007), self.weight
            yield "left", (level + 1, 2 * place % 1_000_000_007), self.weight

    def goals(self):
        yield (self.depth, 0)

    def predecessors(self, state):
        level, place = state
        if level < 0:
            yield "up", (level - 1, 2 * place + 1), self.weight
            yield "up", (level - 1, 2 * place), self.weight
        elif level > 0:
            yield "up", (level - 1, place // 2), self.weight


_FOR_PROBLEMS = [
    name
    for name, declared in catalog._declared().items()
    if name in searchcore.__all__ and declared.question not in ("local", "game")
]
ENGINES = {
    **{name: getattr(searchcore, name) for name in (*_FOR_PROBLEMS, "explore", "all_shortest")},
    "backtrack memo": partial(searchcore.backtrack, memo=True),
    "dp count": partial(searchcore.dp, objective="count"),
}
del ENGINES["iterative_deepening"]  # it goes one step deeper each pass, so it never runs short of memory


def status(name):
    with open("/proc/self/status") as file:
        return next(int(line.split()[1]) * 1024 for line in file if line.startswith(name))


def runaway(name, backend, limits):
    """Why an endless search stopped, and the megabytes that it took at its peak."""
    base = memory.resident()
    try:
        # With steps that weigh nothing, IDA* goes down for ever instead of round and round.
        result = ENGINES[name](Tree(-1, 0 if name == "ida_star" else 1), backend=backend, limits=limits)
    except SearchStopped as stopped:
        result = stopped.result
    return {"status": result.status.value, "reason": result.reason, "mb": (status("VmHWM") - base) / MB}


def limited(name, backend):
    return runaway(name, backend, Limits(memory_mb=ALLOWED_MB))


def roomy(name, backend):
    """Large enough that no fixed margin hides a table or a copy that was not allowed for."""
    return runaway(name, backend, Limits(memory_mb=ROOMY_MB))


def contained(name, backend):
    """As if in a container that has `CONTAINER_MB` left, and that kills a process far past it."""
    ceiling = memory.resident() + CONTAINER_MB * MB

    def pools():
        if memory.resident() > ceiling + 4 * CONTAINER_MB * MB:
            os._exit(1)
        yield ceiling - memory.resident(), CONTAINER_MB * MB

    memory._pools = pools
    return runaway(name, backend, None)


def repeated(name, backend):
    """What ten thousand small searches leave behind."""

    def search(times):
        for turn in range(times):
            ENGINES[name](Tree(1 + turn % 2), backend=backend)
        gc.collect()
        return status("RssAnon"), sys.getallocatedblocks(), len(os.listdir("/proc/self/fd"))

    before, after = search(500), search(10_000)
    return dict(zip(("bytes", "objects", "files"), map(int.__sub__, after, before), strict=True))


def warm_up(name, backend):
    """Compiling is outside every limit, and a deep search may need another kernel than a shallow one."""
    ENGINES[name](Tree(3), backend=backend)
    runaway(name, backend, Limits(nodes=1000))


def in_a_child(probe, name, backend):
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            warm_up(name, backend)  # maps the code's pages, which a fork does not copy
            os.write(writing, json.dumps(probe(name, backend)).encode())
        except BaseException as error:
            os.write(writing, json.dumps({"error": repr(error)}).encode())
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading) as file:
        found = json.loads(file.read() or '{"error": "the process died"}')
    os.waitpid(child, 0)
    return found


if __name__ == "__main__":
    backend, report = sys.argv[1], {}
    probes = [limited, contained, repeated] + [roomy] * (backend == "native" and "--roomy" in sys.argv)
    for name in ENGINES:
        warm_up(name, backend)
        report[name] = {probe.__name__: in_a_child(probe, name, backend) for probe in probes}
    print(json.dumps(report))
