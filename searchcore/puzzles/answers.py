"""Answers that take less than a whole search, and a list of chosen rows for people."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from searchcore.core.problem import A, Problem, S
from searchcore.core.result import Result
from searchcore.runtime import catalog

_SHOWN = 50


@attrs.frozen
class Settled(Problem[int, None]):
    """An instance that needs no search: either its `answer` and `value` are known, or an `obstacle` is.

    The command line reports that and runs no engine. If you give it to an engine, it is a problem with one
    step, whose weight is `value`, or with no step if there is an obstacle.
    """

    answer: Any = None
    value: Any = 0
    obstacle: str | None = None

    def initial(self) -> int:
        return 0

    def is_goal(self, state: int) -> bool:
        return state == 1

    def goals(self) -> Iterator[int]:
        yield 1

    def successors(self, state: int) -> Iterator[tuple[None, int, Any]]:
        if state == 0 and self.obstacle is None:
            yield None, 1, self.value

    def predecessors(self, state: int) -> Iterator[tuple[None, int, Any]]:
        if state == 1 and self.obstacle is None:
            yield None, 0, self.value

    def solution(self, state: int) -> Any:
        return self.answer


def count_symmetric(part: Problem[S, A], factor: int, **options: Any) -> Result[S, A]:
    """`count_solutions(part, **options)`, where each solution of `part` stands for `factor` of the whole."""
    result = catalog.engine("count_solutions")(part, **options)
    scaled = {name: count * factor for name in ("value", "bound") if (count := getattr(result, name))}
    return attrs.evolve(result, **scaled)


def listing(indexes: Sequence[int], names: Sequence[str] = ()) -> str:
    """The first 50 chosen rows as text: their indexes, or one line for each if they have `names`."""
    shown = [f"{index:>6}  {names[index]}" if names else str(index) for index in indexes[:_SHOWN]]
    if len(indexes) > _SHOWN:
        shown.append(f"... and {len(indexes) - _SHOWN:,} more; --json lists them all")
    return ("\n" if names else " ").join(shown)
