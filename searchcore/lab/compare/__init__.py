"""Running several engines on the same problems under the same limits."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import attrs

from searchcore.core import foreign
from searchcore.core.errors import InputError, ProblemError
from searchcore.core.game import whole_number
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.lab import variants
from searchcore.lab.compare import backends as one_backend
from searchcore.lab.compare import trial
from searchcore.lab.compare.comparison import Comparison
from searchcore.lab.compare.rows import Claim, judged
from searchcore.lab.compare.trial import Answer, Entry, Trial
from searchcore.lab.contender import Contender, Engines
from searchcore.lab.pages import machine
from searchcore.lab.text import brief
from searchcore.runtime import catalog
from searchcore.runtime.workers.batch import ordered_map

if TYPE_CHECKING:
    from concurrent.futures import Executor

DEFAULT_SECONDS = 10
DEFAULT_SEEDS = 5


def compare(
    problems: Any,
    engines: Engines | None = None,
    *,
    backends: Iterable[str] = ("auto",),
    heuristics: Mapping[str, variants.Heuristic] | Iterable[variants.Heuristic] = (),
    orderings: variants.Orderings = False,
    limits: Limits | None = None,
    repeat: int = 3,
    seeds: int = DEFAULT_SEEDS,
    executor: Executor | None = None,
) -> Comparison:
    """Run each engine on each problem, and flag those whose claims contradict each other.

    Args:
        problems: A `Problem`, a `Game` or a `LocalProblem`; several; or a mapping from a name to each.
        engines: Names such as "astar" or "astar:weight=2", functions of your own that give a `Result`, or
            a mapping from a label to each. Left out, every engine that applies.
        backends: Each engine runs on each of these. "auto" alone is one back end for the whole table: native
            if some run is long and every run compiles, and otherwise Python.
        heuristics: Each engine that uses a heuristic runs with each of these: a method's name, "zero", or
            a `function(problem, state)`.
        orderings: For a CSP: `True` to change each ordering and inference in turn, or a list of settings.
        limits: For each run. Left out, ten seconds.
        repeat: The best of so many timings counts. A run of over a second is not repeated.
        seeds: An engine that takes a `seed` runs once with each of so many, and its median counts.
        executor: Shares out the instances between workers.
    """
    plan = Plan.of(engines, backends, heuristics, orderings, limits or Limits(DEFAULT_SECONDS), repeat, seeds)
    return plan.run((plan.trial(name, problem) for name, problem in _named(problems)), executor)


def _named(problems: Any) -> Iterator[tuple[str, Any]]:
    several = isinstance(problems, Iterable) and not catalog.is_problem(problems)
    listed: Any = problems if several else [problems]
    for name, problem in listed.items() if isinstance(listed, Mapping) else enumerate(listed, 1):
        problem = foreign.adopt(problem)
        if not catalog.is_problem(problem):
            raise ProblemError(
                f"expected an instance of a searchcore.Problem, Game or LocalProblem, got {brief(problem)}"
            )
        yield str(name), problem


@attrs.frozen
class Plan:
    """What to run on each instance. No `engines` means those that apply to it."""

    engines: Sequence[Contender]
    backends: Sequence[str]
    heuristics: Mapping[str, variants.Heuristic]
    orderings: variants.Orderings
    limits: Limits | None
    repeat: int
    seeds: int

    @classmethod
    def of(
        cls,
        engines: Any,
        backends: Any,
        heuristics: Any,
        orderings: Any,
        limits: Limits | None,
        repeat: int,
        seeds: int,
    ) -> Plan:
        chosen = [] if engines is None else Contender.several(engines)
        if engines is not None and not chosen:
            raise InputError("name at least one engine, or none for all that apply")
        backends = [backends] if isinstance(backends, str) else list(dict.fromkeys(backends))
        if not backends or not {*backends} <= {"auto", "python", "native"}:
            raise InputError(f'backends must be among "auto", "python" and "native", not {backends!r}')
        repeat, seeds = whole_number(repeat, "repeat", 1), whole_number(seeds, "seeds", 1)
        if isinstance(orderings, str | Mapping):
            orderings = [orderings]
        orderings = orderings is True or list(orderings or ()) or False
        return cls(
            chosen, backends, variants.named_heuristics(heuristics or ()), orderings, limits, repeat, seeds
        )

    def guided(self, problem: Problem[Any, Any]) -> Problem[Any, Any]:
        """The problem with one of the heuristics, as more engines may then apply. A wrong name fails here."""
        return [problem, *(variants.with_heuristic(problem, h) for h in self.heuristics.values())][-1]

    def trial(
        self,
        name: str,
        problem: Problem[Any, Any],
        engines: Sequence[Contender] = (),
        answer: Answer | None = None,
    ) -> Trial:
        """A puzzle passes its own `engines`, which carry its arguments, and its way to report an answer."""
        guides = list(self.heuristics.items())
        guided = self.guided(problem)
        engines = engines or self.engines or [Contender.of(e) for e in catalog.applicable(guided)]
        changes = variants.csp_settings(problem, self.orderings)
        entries: dict[str, Entry] = {}
        for engine in engines:
            backends = self.backends if engine.takes("backend") else self.backends[:1]
            own: Any = guides if guides and variants.uses_heuristic(engine) else [("", None)]
            for (guide, heuristic), settings, backend in product(own, changes, backends):
                words = [engine.label, guide and f"h={guide}", *variants.words(settings)]
                label = " ".join(filter(None, words)) + f" ({backend})" * (len(backends) > 1)
                entries[variants.unused(label, entries)] = Entry(engine, backend, heuristic, settings)
        return Trial(name, problem, entries, self.limits, self.repeat, answer, seeds=self.seeds)

    def run(
        self,
        trials: Iterable[Trial],
        executor: Executor | None,
        title: str = "",
        on_instance: Callable[[], object] = lambda: None,
    ) -> Comparison:
        def claims_on(backend: str | None) -> Generator[list[Claim]]:
            return ordered_map(trial.run, (t._replace(backend=backend) for t in trials), executor, batch=1)

        backend, why = None, ""
        if list(self.backends) == ["auto"]:
            trials = list(trials)
            backend, why = one_backend.choose(trials)
        judgements = []
        with contextlib.closing(claims_on(backend)) as results:
            for claims in results:
                if backend == "native" and claims and claims[-1].refused:
                    backend, why = "python", f"{claims[-1].row.engine} {claims[-1].row.reason}"
                    judgements = [judged(again) for again in claims_on(backend)]
                    break
                judgements.append(judged(claims))
                on_instance()
        rows = tuple(row for rows, _ in judgements for row in rows)
        disagreements = tuple(sentence for _, sentence in judgements if sentence)
        in_python = {row.backend for row in rows} - {None} == {"python"}
        remark = f"All ran in Python, since {why}." if why and in_python else ""
        return Comparison(rows, disagreements, self.limits, machine.details(), title, remark)
