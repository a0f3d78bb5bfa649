"""From one item of a reader to everything that `solve` reports about it. This runs in the workers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import attrs

from searchcore.cli import records
from searchcore.cli.common import debugging
from searchcore.core.errors import InputError, NotCompilable
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.core.result import Result, Status
from searchcore.puzzles import registry
from searchcore.puzzles.job import Item, Job, has_answer, is_chunk

if TYPE_CHECKING:
    from searchcore.cli.gauge import Gauge

MOST_SHOWN = 2000
"""With no `show` of the puzzle's own, people see this many characters of a solution."""


class Task(NamedTuple):
    """An item, the number of its first instance, and how many of its instances an earlier run finished."""

    item: Item
    number: int
    skip: int = 0


def size(item: Item) -> int:
    """How many instances an item holds."""
    return len(item) if is_chunk(item) else 1


@attrs.define
class Outcome:
    """What to write for an instance or a chunk. `files` holds an instance's number, a path and the bytes."""

    statuses: dict[str, int]
    json: str = ""
    text: str = ""
    errors: Sequence[str] = ()
    files: Sequence[tuple[int, str, bytes]] = ()
    is_cut_short: bool = False
    """Whether Ctrl-C ended its search."""


@attrs.frozen
class Solver:
    """`head` starts each JSON line; `None` asks for none. `writers` make the output files, by path."""

    job: Job
    engine: str | None
    backend: str
    limits: Limits | None
    head: str | None
    for_people: bool
    numbered: bool
    writers: Mapping[str, Callable[..., bytes]]
    sharing: Mapping[str, Any] = attrs.field(factory=dict)
    """`threads` or `executor`, for the search of the only instance."""
    gauge: Gauge | None = None
    """It is there when the instances are solved in the main process."""
    _drawn: dict[str, int] = attrs.field(factory=dict, init=False)

    def __call__(self, task: Task) -> list[Outcome]:
        item, number, skip = task
        if isinstance(item, InputError):
            return [self._failed(item, number)]
        if not is_chunk(item):
            return [self._one(cast(Any, item), number)]
        if outcome := self._together(item, number, skip):
            return [outcome]
        outcomes = []
        for at, problem in enumerate(item, number):
            if at >= number + skip and not (self.gauge and self.gauge.is_interrupted):
                outcomes.append(self._one(problem, at))
        return outcomes

    def lost(self, task: Task) -> list[Outcome]:
        """The outcomes of a task that kills every worker that takes it."""
        cause = "its worker process died each time; it may have run out of memory"
        numbers = range(task.number + task.skip, task.number + size(task.item))
        return [self._failed(InputError(f"instance {at}: {cause}"), at) for at in numbers]

    def _failed(self, error: InputError, number: int) -> Outcome:
        line = records.for_error(self.head, number, error) if self.head else ""
        return Outcome({"error": 1}, line, errors=[str(error)])

    def _one(self, problem: Problem[Any, Any], number: int) -> Outcome:
        try:
            try:
                result = self._search(problem)
            except MemoryError:
                result = Result(Status.LIMIT, reason="the machine ran out of memory")
            return self._reported(problem, result, number)
        except NotCompilable:
            raise
        except Exception as error:
            if debugging():
                raise
            cause = (f"instance {number}: " if self.numbered else "") + registry.describe(error)
            return self._failed(InputError(cause), number)

    def _search(self, problem: Problem[Any, Any]) -> Result[Any, Any]:
        """After Ctrl-C it gives the best so far, if there is one; `gauge.is_interrupted` then tells."""
        spectator = self.gauge and self.gauge.watch(problem)
        try:
            try:
                return self.job.solve(
                    problem, self.engine, self.backend, self.limits, on_improve=spectator, **self.sharing
                )
            finally:
                if self.gauge:
                    self.gauge.leave()
        except KeyboardInterrupt:
            if not (self.gauge and spectator and (result := spectator.result())):
                raise
            self.gauge.is_interrupted = True
            return attrs.evolve(result, status=Status.CANCELLED, reason="cancelled")

    def _reported(self, problem: Problem[Any, Any], result: Result[Any, Any], number: int) -> Outcome:
        job = self.job.reporter(problem, self.engine)
        outcome = Outcome({result.status.value: 1})
        outcome.is_cut_short = result.status is Status.CANCELLED
        reported = job.answer(problem, result)
        if self.head:
            outcome.json = records.for_result(self.head, number, result, reported, job.puzzle.answer is None)
        if self.for_people or outcome.is_cut_short:
            shown = self._shown(job, problem, result, reported[1]).rstrip("\n") if has_answer(result) else ""
            label = f"#{number} " if self.numbered else ""
            lines = label + _verdict(result, reported, bool(job.puzzle.show)), shown
            outcome.text = "".join(f"{line}\n" for line in lines if line)
        if has_answer(result) and job is self.job:
            paths = self._wanted(number)
            outcome.files = [(number, path, job.call(self.writers[path], problem, result)) for path in paths]
            self._drawn.update(dict.fromkeys(paths, number))
        return outcome

    def _wanted(self, number: int) -> list[str]:
        """The files that this instance may go to: one with no `{}` is for the earliest answer."""
        return [path for path in self.writers if "{}" in path or number <= self._drawn.get(path, number)]

    def _shown(self, job: Job, problem: Problem[Any, Any], result: Result[Any, Any], solution: Any) -> str:
        puzzle = job.puzzle
        if puzzle.show is not None:
            return str(job.call(puzzle.show, problem, result))
        lines = [] if solution is None else [f"solution: {solution}"]
        if result.actions and puzzle.answer is None:
            lines.append(f"actions: {', '.join(map(str, result.actions[:MOST_SHOWN]))}")
        more = " ... (--json gives it all)"
        return "\n".join(line if len(line) <= MOST_SHOWN else line[:MOST_SHOWN] + more for line in lines)

    def _together(self, chunk: Sequence[Problem[Any, Any]], number: int, skip: int) -> Outcome | None:
        """A chunk through the puzzle's `solve_many`, unless that declines."""
        solve_many = self.job.puzzle.solve_many
        if solve_many is None or self.engine or self._wanted(number):
            return None
        started = perf_counter()
        columns = self.job.call(solve_many, chunk, backend=self.backend, limits=self.limits)
        seconds = perf_counter() - started
        if columns is None:
            return None
        if any(len(column) != len(chunk) for name, column in columns.items() if name != "backend"):
            raise InputError("the puzzle's solve_many must give one entry an instance in every column")
        if skip:
            seconds *= 1 - skip / len(chunk)
            columns = {name: each if name == "backend" else each[skip:] for name, each in columns.items()}
        statuses, first = columns["status"], number + skip
        outcome = Outcome({status.value: count for status in Status if (count := statuses.count(status))})
        if self.head:
            outcome.json = records.for_columns(self.head, first, columns, seconds)
        if self.for_people:
            rows = enumerate(zip(statuses, columns["value"], columns["solution"], strict=True), first)
            outcome.text = "".join([_brief(at, *row) for at, row in rows])
        return outcome


def _verdict(result: Result[Any, Any], reported: Sequence[Any], described: bool) -> str:
    """Such as `solved: value 7, optimal (12 expanded, 0.3 ms, python)`."""
    value, _, bound = reported
    stopped = result.status in (Status.LIMIT, Status.CANCELLED)
    has_cause = result.status is not Status.SOLVED and result.reason not in (None, "", "cancelled")
    facts = [str(result.reason)] if has_cause else []
    # The weight of a path that is merely the first one found says little beside the puzzle's own text.
    telling = result.optimal or stopped or bound is not None or not described
    if has_answer(result) and value is not None and telling:
        facts.append(f"{'best so far' if stopped else 'value'} {records.to_json(value)}")
        facts += ["optimal"] if result.optimal else []
    if bound is not None and not result.optimal and result.status is not Status.UNSOLVABLE:
        facts.append(f"bound {records.to_json(bound)}")
    verdict = result.status.value + (f": {', '.join(facts)}" if facts else "")
    stats = result.stats
    if not stats.seconds:
        return verdict
    took = f"{stats.seconds:.2f} s" if stats.seconds >= 1 else f"{stats.seconds * 1000:.3g} ms"
    why = f"; not compiled: {result.reason}" if result.status is Status.SOLVED and result.reason else ""
    return f"{verdict} ({stats.expanded:,} expanded, {took}, {result.backend}{why})"


def _brief(number: int, status: Status, value: Any, solution: Any) -> str:
    if solution is not None:
        return f"#{number} {status.value}: {solution}\n"
    return f"#{number} {status.value}{'' if value is None else f': value {value}'}\n"
