"""The rules of a job shop.

A *job* is a list of *operations*, to be done in order. An operation is `(machine, duration)`, and a machine
does one at a time, without a break. The *makespan* is the time at which the last job ends.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from searchcore.csp import CSP, Linear, NoOverlap

Job = Sequence[tuple[Hashable, int]]


class JobShop(CSP):
    """The variable `(job, step)` is an operation's start. A solution is each job's start times."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        super().__init__()
        self.jobs = jobs
        times = range(sum(duration for job in jobs for _, duration in job) + 1)
        work: dict[Hashable, dict[Hashable, int]] = defaultdict(dict)
        for j, job in enumerate(jobs):
            for step, (machine, duration) in enumerate(job):
                self.add_variable((j, step), times)
                if duration:
                    work[machine][j, step] = duration
        self.add_variable("makespan", times)
        for j, job in enumerate(jobs):
            for step, (_, duration) in enumerate(job):
                following = (j, step + 1) if step + 1 < len(job) else "makespan"
                self.add(Linear({following: 1, (j, step): -1}, ">=", duration))
        for durations in work.values():
            self.add(NoOverlap(list(durations), list(durations.values())))
        self.set_objective(["makespan"])

    def solution(self, state: Any) -> list[list[int | None]]:
        starts = super().solution(state)
        return [[starts.get((j, step)) for step in range(len(job))] for j, job in enumerate(self.jobs)]
