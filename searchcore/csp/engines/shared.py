"""What the engines for models have in common: reading a model, and giving an assignment as an answer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import lcm
from typing import TYPE_CHECKING, Any

from searchcore.core.errors import InputError, ProblemError
from searchcore.csp.model import final_state, number

if TYPE_CHECKING:
    from searchcore.csp.constraints import Constraint
    from searchcore.csp.problem import CSP


def check_objective(csp: CSP, objective: Any, choices: Sequence[Any]) -> None:
    if objective not in choices:
        raise InputError(f"objective must be one of {', '.join(map(repr, choices))}; got {objective!r}")
    if objective in ("min", "max") and csp._model.objective is None:
        raise ProblemError("this CSP has nothing to optimise: call its set_objective first")


def ordered_domains(csp: CSP) -> list[Sequence[Any]]:
    """The values of each variable, in order. A range stays one, unless it has been narrowed."""
    return [
        pool.values if len(domain) == len(pool.values) else sorted(domain, key=pool.position.__getitem__)
        for pool, domain in zip(csp._model.pools, csp._domains(), strict=True)
    ]


def rule_of(constraint: Constraint) -> type:
    """The class that wrote the constraint's `holds`. A subclass with its own is another rule."""
    return next(cls for cls in type(constraint).__mro__ if "holds" in vars(cls))


def common_denominator(numbers: Iterable[Any]) -> int:
    return lcm(*(number.denominator for number in numbers))


def answer(csp: CSP, values: Sequence[Any]) -> tuple[Any, tuple[Any, ...], tuple[Any, ...]]:
    """The value, states and actions of a solution: one step, whose action is the whole assignment."""
    action = tuple(zip(csp._model.numbers, values, strict=True))
    return number(csp._model.objective_value(values)), (csp.initial(), final_state(values)), (action,)
