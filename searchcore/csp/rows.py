"""Solving a model for many rows of givens, one after another, with the root propagated once."""

from __future__ import annotations

from array import array
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from searchcore.core.errors import SearchStopped
from searchcore.csp import walk as w
from searchcore.csp.batch import Batch, blank
from searchcore.csp.bit_sets import zeros
from searchcore.csp.pools import Pool
from searchcore.csp.search import count_of
from searchcore.csp.solver import Solver
from searchcore.engines.trees.results import Query
from searchcore.runtime.run import Run

if TYPE_CHECKING:
    from searchcore.csp.problem import CSP

_MOST_VALUES_AT_ONCE = 200_000


def solve_in_turn(csp: CSP, run: Run, rows: NDArray[Any], at_most: int) -> Batch:
    """Under a time limit, which starts again with each row, the loop is called once for each."""
    solver, count = Solver(csp, run, "count"), rows.shape[1]
    if solver.walk is None:
        raise SearchStopped(count_of(solver, Query("count"), w.STOPPED))
    found, cells = blank(len(rows), count, run.backend), solver.cells
    coding = csp._model.once("coding", lambda: _Coding(csp._model.pools))
    stride = cells[w.STRIDE] = len(solver.network.shown) + 2
    step = 1 + _MOST_VALUES_AT_ONCE // stride
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        givens = np.full((len(rows[part]), stride), w.FREE, np.int64)
        givens[:, :count] = np.where(rows[part] > 0, coding.codes(rows[part]), w.FREE)
        solver.walk.givens, solver.walk.out = array("q", givens.tobytes()), zeros("q", givens.size)
        cells[w.ROW], cells[w.OUT], cells[w.OUT_END], cells[w.PHASE] = 0, 0, 1, w.FRESH
        while cells[w.ROW] < len(givens):
            cells[w.ROWS] = len(givens) if run.limits.seconds is None else cells[w.ROW] + 1
            if solver.advance(at_most) == w.STOPPED:
                raise SearchStopped(count_of(solver, Query("count"), w.STOPPED))
            run.started = perf_counter() - run.compile_seconds
        out = np.frombuffer(solver.walk.out, np.int64).reshape(givens.shape)
        found.counts[part], found.expanded[part] = out[:, -2], out[:, -1]
        found.solutions[part] = coding.numbers(out[:, :count]) * (out[:, -2:-1] > 0)
    return found


class _Coding:
    """Between the codes of the store and the numbers of a row, which count each variable's values from 1."""

    def __init__(self, pools: list[Pool]) -> None:
        self._before = np.array([pool.span.start - 1 for pool in pools], np.int64)
        columns: dict[Pool, list[int]] = {}
        for v, pool in enumerate(pools):
            if pool.codes is not pool.span:
                columns.setdefault(pool, []).append(v)
        self._listed = []
        for pool, own in columns.items():
            by_offset = pool.spread(range(1, len(pool.codes) + 1), 0)
            self._listed.append((own, np.array(pool.codes), pool.span.start, np.array(by_offset)))

    def codes(self, numbers: NDArray[Any]) -> NDArray[Any]:
        codes: NDArray[Any] = numbers + self._before
        for columns, listed, _, _ in self._listed:
            codes[:, columns] = listed[numbers[:, columns] - 1]
        return codes

    def numbers(self, codes: NDArray[Any]) -> NDArray[Any]:
        numbers: NDArray[Any] = codes - self._before
        for columns, _, base, by_offset in self._listed:
            numbers[:, columns] = by_offset.take(codes[:, columns] - base, mode="clip")
        return numbers
