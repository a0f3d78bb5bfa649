"""A special solver for rows of givens, where a model is all-different groups over at most 16 values.

A domain is one 16-bit lane of a vector, and each lane holds another row's search. `groups` lays a model
out, `sweep` propagates all the lanes together, and `search` branches and backtracks in each.
"""

from __future__ import annotations

from array import array
from time import perf_counter
from typing import TYPE_CHECKING, Any

from searchcore.compiler.link.calling import Callback
from searchcore.core.errors import SearchStopped
from searchcore.csp.batch import Batch, blank
from searchcore.csp.lanes.groups import groups_of
from searchcore.csp.lanes.search import search
from searchcore.csp.model import Settings
from searchcore.csp.solver import most_nodes
from searchcore.engines.trees.results import Query, counted
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

if TYPE_CHECKING:
    from searchcore.csp.problem import CSP

_SEARCH = Kernel(search)
_BY_SIZE, _BY_WEIGHTS = Settings(variable_order="mrv"), Settings(variable_order="dom_wdeg")
_FEWEST_ROWS = 4


def solve_rows(csp: CSP, run: Run, rows: Any, at_most: int) -> Batch | None:
    """None if the general solver suits the model better. Limits hold for each row."""
    weighs = csp._settings == _BY_WEIGHTS
    if not (weighs or csp._settings == _BY_SIZE) or (groups := groups_of(csp._model)) is None:
        return None
    if not groups.is_small_square and (weighs or len(rows) < _FEWEST_ROWS):
        return None
    start = groups.whole
    if csp._narrowed:
        position = csp._model.pools[0].position
        start = array("q", [sum(1 << position[value] for value in domain) for domain in csp._domains()])
    found, clock = blank(len(rows), len(start), "native"), _Clock(run)
    sheet = rows, found.counts, found.expanded, found.solutions
    row = _SEARCH(run, groups, start, *sheet, at_most, clock.most_nodes(), Callback(clock))
    if row < 0:
        return found
    run.stopped(expanded := int(found.expanded[row]))  # so that the run knows why
    raise SearchStopped(
        counted(run, Query("count"), (expanded,), int(found.counts[row]), True, (csp.initial(),) * 2)
    )


class _Clock:
    """Tells the kernel whether to stop. The time limit starts again when the oldest open row changes."""

    def __init__(self, run: Run) -> None:
        self.run, self.row = run, 0

    def most_nodes(self) -> int:
        return 0 if self.run.due == 0 and self.run.stopped(0) else most_nodes(self.run)

    def __call__(self, row: int, expanded: int) -> int:
        if row != self.row:
            self.row, self.run.started = row, perf_counter() - self.run.compile_seconds
        return self.run.stopped(expanded - 1)
