"""Backtracking over a network: give a variable a value, or else take that value away."""

from __future__ import annotations

import math
from typing import Any

import attrs

from searchcore.compiler.link.calling import Callback
from searchcore.csp.kernel import sums
from searchcore.csp.kernel.network import ARC, FIRST, MINIMISE, Array, Job, Network
from searchcore.csp.kernel.ordering import Ordering
from searchcore.csp.kernel.propagation import Propagation
from searchcore.csp.kernel.store import Store
from searchcore.parts.native.vec import Vec

__unchecked__ = True

ROW, EXPANDED, GENERATED, STORED, PRUNED, RESTARTS, STOPPED = range(7)
"""The items of `Sheet.tally`, all for the current row."""


@attrs.define
class Sheet:
    """A call's input and output. Values are numbered from 1 here, with 0 for none."""

    cells: Array
    verdict: Array
    givens: Array
    resume: Array
    """The decisions that lead to where an earlier call left off."""
    counts: Array
    expanded: Array
    solutions: Array
    reached: Array
    """The values at the node where a limit stopped the search."""
    tally: Array


def search(net: Network, job: Job, sheet: Sheet, host: Callback) -> Any:
    """Solve each row of givens. Gives the decisions at which to go on with the last row, if any are left.

    A decision is a variable and a value; the complement of a value means that it is taken away.
    """
    store, order = Store(net, sheet.cells), Ordering(net, job)
    propagation = Propagation(net, job.inference, sheet.verdict)
    decisions, marks = Vec(0), Vec(0)
    for row in range(len(sheet.counts)):
        for item in range(len(sheet.tally)):
            sheet.tally[item] = 0
        sheet.tally[ROW] = row
        store.undo(0)
        decisions.clear()
        marks.clear()
        order.begin()
        for c in range(len(net.kind)):
            propagation.weights[c] = 1
        for v in range(net.variables):
            if sheet.givens[row * net.variables + v]:
                store.fix(v, sheet.givens[row * net.variables + v] - 1)
            store.failed |= store.size(v) == 0
            if job.inference == ARC:
                store.wake(v)
        _walk(net, job, sheet, host, store, propagation, order, decisions, marks)
        sheet.expanded[row] = sheet.tally[EXPANDED]
        if sheet.tally[STOPPED]:
            _write(net, store, sheet.reached, 0)
            break
    return decisions.as_list()


def _walk(
    net: Network,
    job: Job,
    sheet: Sheet,
    host: Callback,
    store: Store,
    propagation: Propagation,
    order: Ordering,
    decisions: Vec[int],
    marks: Vec[int],
) -> None:
    """`marks` has the length of the trail before each value given on the current path."""
    tally, row = sheet.tally, sheet.tally[ROW]
    chosen, replayed, failures, patience = -1, 0, 0, job.patience
    while True:
        alive = propagation.run(store, chosen, host)
        if propagation.stopped:
            tally[STOPPED] = 1
            return
        v = value = -1
        if not alive:
            tally[PRUNED] += 1
            failures, replayed = failures + 1, len(sheet.resume)
        elif replayed < len(sheet.resume):
            v, value, replayed = sheet.resume[replayed], sheet.resume[replayed + 1], replayed + 2
        elif (v := order.variable(store, propagation.weights)) >= 0:
            tally[STORED] = max(tally[STORED], len(marks) + 1)
            if tally[EXPANDED] >= job.most_nodes:
                tally[STOPPED] = 1
                return
            tally[EXPANDED] += 1
            tally[GENERATED] += 1
            value = order.value(store, v)
        else:
            slot = sheet.counts[row] if job.goal == FIRST else 0
            if slot < job.kept:
                _write(net, store, sheet.solutions, (row * job.kept + slot) * net.variables)
            sheet.counts[row] += 1
            if job.goal == FIRST:
                patience = math.inf  # a restart would find this solution again
            elif job.goal == MINIMISE:
                propagation.high = sums.total(net, store, net.objective) - 1
            else:
                propagation.low = sums.total(net, store, net.objective) + 1

        if v < 0:
            if len(marks) == 0:
                decisions.clear()
                return
            restart = failures > patience and len(marks) > 1
            depth = 0 if restart else len(marks) - 1
            store.undo(marks[depth])
            while len(marks) > depth:
                value, v = decisions.pop(), decisions.pop()
                if value >= 0:
                    marks.pop()
            if restart:
                chosen, failures, patience = -1, 0, patience * job.patience_growth
                tally[RESTARTS] += 1
                order.restart()
                continue
            value = ~value

        decisions.append(v)
        decisions.append(value)
        if sheet.counts[row] >= (job.at_most if tally[EXPANDED] < job.pause_nodes else 1):
            return
        if value >= 0:
            marks.append(len(store.trail))
            store.set(store.assigned + v, 1)
            store.fix(v, value)
        else:
            tally[GENERATED] += 1
            store.remove(v, ~value)
        chosen = v if value >= 0 else -1


def _write(net: Network, store: Store, values: Array, start: int) -> None:
    for v in range(net.variables):
        values[start + v] = store.first(v) + 1 if store.size(v) == 1 else 0
