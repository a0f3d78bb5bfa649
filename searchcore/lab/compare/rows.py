"""One line of a comparison, and the judging of lines against each other."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations
from typing import Any, NamedTuple, TypeVar

import attrs

from searchcore.lab.text import differ, exceeds, number, portable

T = TypeVar("T")
History = Sequence[tuple[float, Any, Any]]
"""`(seconds, value, bound)` of each better answer of one run."""


@attrs.frozen
class Row:
    """One engine on one instance.

    `status` is a `Status` in lower case, or "error". `seconds` is the best time, without compiling.

    A random engine runs with several `seeds`. The row is then the run with the median value, its `seconds`
    are the median time, and the fields that start with `least` and `most` give the spread. `histories` has
    each run's improvements, where the engine reports them.
    """

    instance: str
    engine: str
    status: str
    value: Any = None
    optimal: bool = False
    expanded: int | None = None
    generated: int | None = None
    seconds: float | None = None
    compile_seconds: float | None = None
    peak_mb: float | None = None
    backend: str | None = None
    reason: str | None = None
    disagrees: bool = False
    seeds: int | None = None
    least_value: Any = None
    most_value: Any = None
    least_seconds: float | None = None
    most_seconds: float | None = None
    histories: tuple[History, ...] = attrs.field(default=(), repr=False)

    @property
    def finished(self) -> bool:
        return self.status in ("solved", "unsolvable")


class Verdict(NamedTuple):
    """What one run found: the value as the engine gave it, and as the table reports it."""

    status: str
    optimal: bool
    value: Any
    reported: Any


class Claim(NamedTuple):
    """A row, the question that it answers, and the verdict of each of its runs."""

    row: Row
    question: tuple[Any, ...] | None = None
    verdicts: Sequence[Verdict] = ()
    refused: bool = False
    """Whether it failed because the problem does not compile."""


def judged(claims: Sequence[Claim]) -> tuple[list[Row], str | None]:
    """One instance's rows with those that contradict each other marked, and a sentence about them."""
    usual = next((claim.question for claim in claims if claim.question), ("min", None))
    runs = [
        (i, claim.question or usual, verdict) for i, claim in enumerate(claims) for verdict in claim.verdicts
    ]
    marked: dict[int, Verdict] = {}
    for (i, question, proof), (j, other, witness) in permutations(runs, 2):
        if question == other and _refutes(witness, proof, question[0]):
            marked = {j: witness, i: proof} | marked
    rows = [attrs.evolve(claim.row, disagrees=i in marked) for i, claim in enumerate(claims)]
    if not marked:
        return rows, None
    sides: dict[str, list[str]] = {}
    for i, (status, optimal, _, reported) in sorted(marked.items()):
        says = "no solution" if status == "unsolvable" else number(reported) + " as optimal" * optimal
        sides.setdefault(says, []).append(rows[i].engine)
    summary = "; ".join(f"{says} from {', '.join(engines)}" for says, engines in sides.items())
    return rows, f"Engines disagree on instance {rows[0].instance}: {summary}."


def _refutes(witness: Verdict, proof: Verdict, objective: str) -> bool:
    """Whether one run found what another claims to have ruled out."""
    if witness.status == "unsolvable" or witness.value is None:
        return False
    if proof.status == "unsolvable":
        return objective not in ("count", "sum") or bool(witness.value)
    if proof.status != "solved" or not proof.optimal or proof.value is None:
        return False
    try:
        if witness.optimal:
            return differ(witness.value, proof.value)
        if objective == "min":
            return exceeds(proof.value, witness.value)
        # A partial sum, or an estimate of a game's value, may lie to either side.
        return objective not in ("sum", "game") and exceeds(witness.value, proof.value)
    except TypeError:  # a user's engine gave something that is no number
        return bool(witness.value != proof.value)


def total(rows: Sequence[Row], field: str) -> Any:
    known = [value for row in rows if (value := getattr(row, field)) is not None]
    return sum(known) if known else None


def sortable(value: Any) -> float | None:
    """A value as a number that a page can sort and plot, if it is one."""
    value = portable(value)
    return value if isinstance(value, int | float) and abs(value) < 1e300 else None


def thinned(items: Sequence[T], most: int) -> Sequence[T]:
    """Evenly spaced items, with the first and the last."""
    if len(items) <= most:
        return items
    return tuple(items[place * (len(items) - 1) // (most - 1)] for place in range(most))
