"""Job shops for scripts and for the command line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from problems.job_shop.formats import checked, gantt_png, gantt_svg, read_shops
from problems.job_shop.rules import JobShop
from searchcore import Backend, InputError, Limits, Puzzle, Result, Source
from searchcore.csp import lns

_EXAMPLE = """\
# Four jobs on three machines. A job is a line of pairs: a machine, and how long it is needed.
4 3
0 4  1 3  2 2
1 2  0 5  2 4
2 5  1 4  0 1
1 3  2 2  0 4
"""


def solve(
    jobs: Iterable[Iterable[Any]], *, backend: Backend = "auto", limits: Limits | None = None
) -> tuple[int, list[list[int]]]:
    """The shortest makespan of jobs that are lists of `(machine, duration)`, and each job's start times.

    >>> solve([[("saw", 3), ("drill", 2)], [("saw", 1), ("drill", 3)]])
    (6, [[1, 4], [0, 1]])
    """
    result = lns(problem(jobs), backend=backend, limits=limits).raise_if_stopped()
    return result.value, result.solution


def problem(jobs: Iterable[Iterable[Any]]) -> JobShop:
    """The jobs as a `CSP` to minimise, which takes more constraints."""
    return JobShop(checked(jobs))


def _read(source: Source) -> Iterator[JobShop | InputError]:
    return (jobs if isinstance(jobs, InputError) else JobShop(jobs) for jobs in read_shops(source))


def _show(problem: JobShop, result: Result[Any, Any]) -> str:
    jobs = (f"job {j} starts its steps at {' '.join(map(str, s))}" for j, s in enumerate(result.solution))
    return "\n".join([f"makespan {result.value}", *jobs])


PUZZLE = Puzzle(
    "job_shop",
    _read,
    _EXAMPLE,
    summary="the shortest schedule of jobs on machines",
    engine=("lns", {"objective": "min"}),
    show=_show,
    png=lambda problem, result: gantt_png(problem.jobs, result.solution),
    draw=lambda problem, state: gantt_svg(problem.jobs, problem.solution(state)),
)
