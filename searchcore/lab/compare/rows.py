"""One line of a comparison, and the judging of lines against each other."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations
from typing import Any, NamedTuple

import attrs

from searchcore.lab.text import differ, exceeds, number


@attrs.frozen
class Row:
    """One engine on one instance.

    `status` is a `Status` in lower case, or "error". `seconds` is the best time, without compiling.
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

    @property
    def finished(self) -> bool:
        return self.status in ("solved", "unsolvable")


class Claim(NamedTuple):
    """A row, the question that it answers, and the value as the engine gave it."""

    row: Row
    question: tuple[Any, ...] | None
    value: Any = None


def judged(claims: Sequence[Claim]) -> tuple[list[Row], str | None]:
    """One instance's rows with those that contradict each other marked, and a sentence about them."""
    usual = next((claim.question for claim in claims if claim.question), ("min", None))
    marked = set()
    for (i, a), (j, b) in permutations(enumerate(claims), 2):
        question = a.question or usual
        if question == (b.question or usual) and _refutes(b, a, question[0]):
            marked |= {i, j}
    rows = [attrs.evolve(claim.row, disagrees=i in marked) for i, claim in enumerate(claims)]
    if not marked:
        return rows, None
    sides: dict[str, list[str]] = {}
    for row in (rows[i] for i in sorted(marked)):
        says = (
            "no solution" if row.status == "unsolvable" else number(row.value) + " as optimal" * row.optimal
        )
        sides.setdefault(says, []).append(row.engine)
    summary = "; ".join(f"{says} from {', '.join(engines)}" for says, engines in sides.items())
    return rows, f"Engines disagree on instance {rows[0].instance}: {summary}."


def _refutes(witness: Claim, proof: Claim, objective: str) -> bool:
    """Whether one engine found what another claims to have ruled out."""
    if witness.row.status in ("unsolvable", "error") or witness.value is None:
        return False
    if proof.row.status == "unsolvable":
        return objective not in ("count", "sum") or bool(witness.value)
    if proof.row.status != "solved" or not proof.row.optimal or proof.value is None:
        return False
    try:
        if witness.row.optimal:
            return differ(witness.value, proof.value)
        if objective == "min":
            return exceeds(proof.value, witness.value)
        return objective != "sum" and exceeds(witness.value, proof.value)
    except TypeError:  # a user's engine gave something that is no number
        return bool(witness.value != proof.value)
