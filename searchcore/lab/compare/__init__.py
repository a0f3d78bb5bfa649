"""Running several engines on the same problems under the same limits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import attrs

from searchcore.core import foreign
from searchcore.core.errors import InputError, ProblemError
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.lab.compare import trial, variants
from searchcore.lab.compare.comparison import Comparison
from searchcore.lab.compare.rows import Row, judged
from searchcore.lab.compare.trial import Answer, Entry, Trial
from searchcore.lab.contender import Contender, EngineLike
from searchcore.lab.pages import machine
from searchcore.lab.text import brief
from searchcore.runtime import catalog
from searchcore.runtime.workers.batch import ordered_map

if TYPE_CHECKING:
    from concurrent.futures import Executor

DEFAULT_SECONDS = 10

Problems = Problem[Any, Any] | Iterable[Problem[Any, Any]] | Mapping[Any, Problem[Any, Any]]


def compare(
    problems: Problems,
    engines: Iterable[EngineLike] | Mapping[str, EngineLike] | None = None,
    *,
    backends: Iterable[str] = ("auto",),
    heuristics: Mapping[str, variants.Heuristic] | Iterable[variants.Heuristic] = (),
    orderings: variants.Orderings = False,
    limits: Limits | None = None,
    repeat: int = 3,
    executor: Executor | None = None,
) -> Comparison:
    """Run each engine on each problem, and flag those whose claims contradict each other.

    Args:
        problems: One, several, or a mapping from a name to each.
        engines: Names such as "astar" or "astar:weight=2", functions of your own that give a `Result`, or
            a mapping from a label to each. Left out, every engine that applies.
        backends: Each engine runs on each of these.
        heuristics: Each engine that uses a heuristic runs with each of these: a method's name, "zero", or
            a `function(problem, state)`.
        orderings: For a CSP: `True` to change each ordering and inference in turn, or a list of settings.
        limits: For each run. Left out, ten seconds.
        repeat: The best of so many timings counts. A run of over a second is not repeated.
        executor: Shares out the instances between workers.
    """
    plan = Plan.of(engines, backends, heuristics, orderings, limits or Limits(DEFAULT_SECONDS), repeat)
    return plan.run((plan.trial(name, problem) for name, problem in _named(problems)), executor)


def _named(problems: Problems) -> Iterator[tuple[str, Problem[Any, Any]]]:
    several = isinstance(problems, Iterable) and not isinstance(problems, Problem)
    listed: Any = problems if several else [problems]
    for name, problem in listed.items() if isinstance(listed, Mapping) else enumerate(listed, 1):
        problem = foreign.adopt(problem)
        if not isinstance(problem, Problem):
            raise ProblemError(f"expected an instance of a searchcore.Problem subclass, got {brief(problem)}")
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

    @classmethod
    def of(
        cls, engines: Any, backends: Any, heuristics: Any, orderings: Any, limits: Limits | None, repeat: int
    ) -> Plan:
        if isinstance(engines, str) or callable(engines):
            engines = [engines]
        labelled = engines.items() if isinstance(engines, Mapping) else ((None, e) for e in engines or ())
        chosen = [Contender.of(engine, label and str(label)) for label, engine in labelled]
        if engines is not None and not chosen:
            raise InputError("name at least one engine, or none for all that apply")
        backends = [backends] if isinstance(backends, str) else list(dict.fromkeys(backends))
        if not backends or not {*backends} <= {"auto", "python", "native"}:
            raise InputError(f'backends must be among "auto", "python" and "native", not {backends!r}')
        if not isinstance(repeat, int) or repeat < 1:
            raise InputError(f"repeat must be a whole number, 1 or more, not {repeat!r}")
        if isinstance(orderings, str | Mapping):
            orderings = [orderings]
        orderings = orderings is True or list(orderings or ()) or False
        return cls(chosen, backends, variants.named_heuristics(heuristics or ()), orderings, limits, repeat)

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
                words = [engine.label, guide and f"h={guide}", *(f"{k}={v}" for k, v in settings.items())]
                label = " ".join(filter(None, words)) + f" ({backend})" * (len(backends) > 1)
                entries[variants.unused(label, entries)] = Entry(engine, backend, heuristic, settings)
        return Trial(name, problem, entries, self.limits, self.repeat, answer)

    def run(
        self,
        trials: Iterable[Trial],
        executor: Executor | None,
        title: str = "",
        on_instance: Callable[[], object] = lambda: None,
    ) -> Comparison:
        rows: list[Row] = []
        disagreements = []
        for claims in ordered_map(trial.run, trials, executor, batch=1):
            judged_rows, sentence = judged(claims)
            rows += judged_rows
            disagreements += [sentence] if sentence else []
            on_instance()
        return Comparison(tuple(rows), tuple(disagreements), self.limits, machine.details(), title)
