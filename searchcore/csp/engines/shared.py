"""Reading a model, for the engines that make something else of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from searchcore.core.errors import InputError
from searchcore.csp.looks import Look, watched

if TYPE_CHECKING:
    from searchcore.csp.constraints import Constraint
    from searchcore.csp.problem import CSP

T = TypeVar("T")


class Reader:
    """The base of a class that makes something else of a model, and heeds the limits meanwhile."""

    def __init__(self, csp: CSP, look: Look) -> None:
        self._look, self._numbers = look, csp._model.numbers
        self._domains = ordered_domains(csp, look)

    def _domain(self, name: Any) -> Sequence[Any]:
        return self._domains[self._numbers[name]]

    def _watched(self, items: Iterable[T]) -> Iterable[T]:
        return watched(items, self._look)


def check_objective(csp: CSP, objective: Any, choices: Sequence[Any]) -> None:
    if objective not in choices:
        raise InputError(f"objective must be one of {', '.join(map(repr, choices))}; got {objective!r}")
    if objective in ("min", "max"):
        csp._model.need_objective()


def ordered_domains(csp: CSP, look: Look) -> list[Sequence[Any]]:
    """The values of each variable, in order."""
    pools = csp._model.pools
    domains = [pool.values for pool in pools]
    for variable, kept in watched(csp._narrowed.items(), look):
        if len(kept) < len(domains[variable]):
            domains[variable] = pools[variable].ordered(kept)
    return domains


def rule_of(constraint: Constraint) -> type:
    """The class that wrote the constraint's `holds`. A subclass with its own is another rule."""
    return next(cls for cls in type(constraint).__mro__ if "holds" in vars(cls))
