"""What `check` gives back."""

from __future__ import annotations

from typing import Any

import attrs

from searchcore.core.errors import NotCompilable
from searchcore.lab.text import brief, plural, printable, some

KINDS = (
    "error",
    "bad-step",
    "unhashable",
    "mutated",
    "hash-equality",
    "impure",
    "negative-weight",
    "heuristic-overestimates",
    "heuristic-inconsistent",
    "heuristic-at-goal",
    "upper-bound",
    "goals",
    "predecessors",
    "key",
    "key-range",
    "propagate",
    "stage",
    "dominance",
    "delta",
    "apply",
    "moves",
    "no-moves",
    "player",
    "score",
    "bounds",
    "repetition",
    "backends",
)
_SHOWN_ACTIONS = 12


@attrs.frozen
class Finding:
    """One kind of mistake, with the first example met: `actions` lead from the start to `state`."""

    kind: str
    message: str
    state: Any = None
    actions: tuple[Any, ...] | None = None
    count: int = 1

    def __str__(self) -> str:
        lines = [f"{self.kind}: {printable(self.message)}"]
        if self.actions:
            shown = some(self.actions, _SHOWN_ACTIONS, lambda action: brief(action, 40))
            lines.append(f"  reached by: {shown}")
        if self.count > 1:
            lines.append(f"  seen {self.count:,} times")
        return "\n".join(lines)


@attrs.frozen
class Coverage:
    """How much was looked at. `complete` means every reachable state."""

    states: int
    steps: int
    goals: int
    complete: bool

    def __str__(self) -> str:
        extent = "the whole state space" if self.complete else "part of the state space"
        sizes = plural(self.states, "state"), plural(self.steps, "step"), plural(self.goals, "goal")
        return f"{extent}: {', '.join(sizes)}"


@attrs.frozen(repr=False)
class Report:
    """The outcome of `check`. `compiles` is `None` if that was not learned; `notes` say what else was not."""

    name: str
    findings: tuple[Finding, ...]
    coverage: Coverage
    compiles: bool | None = None
    not_compilable: NotCompilable | None = None
    notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether no mistake was found. A class that does not compile is slower, but no mistake."""
        return not self.findings

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        verdict = "no mistakes found" if self.ok else plural(len(self.findings), "mistake")
        lines = [f"{printable(self.name)}: {verdict}", *map(str, self.findings), f"Covered {self.coverage}."]
        if self.compiles:
            lines.append("It compiles.")
        elif self.not_compilable is not None:
            lines.append(f"It does not compile, and runs in Python: {printable(str(self.not_compilable))}")
        return "\n".join([*lines, *map(printable, self.notes)])
