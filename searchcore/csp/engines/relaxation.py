"""Lagrangian relaxation: restating an objective so that propagation can see how good it may yet become.

Propagation bounds a sum of costs by the cheapest value of each variable, which in a roster is to do no work
at all. Adding a multiple of a linear constraint to the objective changes no solution's value, once the
constraint has a slack variable that makes it an equation. With the multipliers of the linear relaxation,
the new weights are the reduced costs, and the same simple bound is as good as the relaxation's.

The multipliers are found in floats and rounded. Any multipliers are sound, so that costs no solution.
"""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from math import gcd
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from searchcore.csp.arguments import common_denominator
from searchcore.csp.constraints import Linear
from searchcore.csp.engines.shared import ordered_domains, rule_of
from searchcore.csp.global_constraints import Cumulative, NoOverlap
from searchcore.csp.looks import Look, watched
from searchcore.csp.model import Model
from searchcore.csp.problem import CSP

_FINEST_SCALE, _LARGEST_SUM = 1 << 16, 1 << 52
_MOST_RESTARTS, _STEPS_A_RESTART = 15, 100
_MOST_WORK = 50_000_000
"""The steps times the terms of the constraints: about a second."""

Ends = Sequence[tuple[int, int]]


class Relaxed(NamedTuple):
    """A model with the same solutions and more variables, whose objective is to be minimised.

    The original objective is a whole number of `step`s, which is `(new objective + offset) / unit`.
    """

    model: Model
    unit: int
    step: Fraction
    offset: int


class _Slack:
    """The name of a variable that takes up what an inequality leaves unused."""


class _Row(NamedTuple):
    """A sum that is at most `total`, or equal to it, in whole numbers."""

    terms: dict[int, int]
    total: int
    is_equation: bool
    size: int
    """No less than the magnitude of the total and of any partial sum."""


def relaxed(csp: CSP, goal: str, look: Look) -> Relaxed | None:
    """The model with reduced costs for its objective, or `None` if that would not tighten the bound."""
    if csp._narrowed:
        return _relaxed(csp, goal, look)
    return csp._model.once((Relaxed, goal), lambda: _relaxed(csp, goal, look))


def _relaxed(csp: CSP, goal: str, look: Look) -> Relaxed | None:
    model, domains = csp._model, ordered_domains(csp, look)
    if any(isinstance(constraint, NoOverlap | Cumulative) for constraint in watched(model.constraints, look)):
        return None  # what these prove of a start time says nothing of the slack between two
    by_id = dict(zip(map(id, domains), domains, strict=True))
    distinct = {key: _ends(domain) for key, domain in watched(by_id.items(), look)}
    ends = {v: pair for v, domain in enumerate(watched(domains, look)) if (pair := distinct[id(domain)])}
    magnitudes = {v: max(1, -low, high) for v, (low, high) in watched(ends.items(), look)}
    weights = {
        model.numbers[name]: w for name, w in watched(model.need_objective()._terms.items(), look) if w
    }
    rows = list(_rows(model, magnitudes, look))
    if not (rows and weights and weights.keys() <= ends.keys()):
        return None
    if len(weights) == 1 and not any(row.is_equation and weights.keys() <= row.terms.keys() for row in rows):
        return None  # a makespan or the like, whose own bound prunes more than any sum of slacks
    denominator = common_denominator(weights.values())
    whole = {variable: int(weight * denominator) for variable, weight in watched(weights.items(), look)}
    common = gcd(*whole.values()) * (1 if goal == "min" else -1)
    costs = {variable: weight // common for variable, weight in watched(whole.items(), look)}
    box = [ends.get(variable, (0, 0)) for variable in range(len(domains))]
    if (size := _size(costs, magnitudes)) >= _LARGEST_SUM:
        return None
    duals = _multipliers(rows, costs, box, look)
    size += sum(abs(y) * 2 * row.size for y, row in zip(watched(duals, look), rows, strict=True))
    if not (unit := int(min(_FINEST_SCALE, _LARGEST_SUM / max(1, size)))):
        return None

    names, restated = csp.variables, copy.copy(csp)
    reduced, offset, slacks = {variable: unit * cost for variable, cost in costs.items()}, 0, {}
    for row, dual in zip(rows, duals, strict=True):
        look()
        if multiplier := round(dual * unit):
            offset -= multiplier * row.total
            for variable, weight in watched(row.terms.items(), look):
                reduced[variable] = reduced.get(variable, 0) + multiplier * weight
            if not row.is_equation:
                slacks[slack := _Slack()] = multiplier
                restated.add_variable(slack, range(max(0, row.total - _least(row.terms, box, look)) + 1))
                terms = {names[v]: w for v, w in watched(row.terms.items(), look)} | {slack: 1}
                restated.add(Linear(terms, "==", row.total))
    if _least(reduced, box, look) + offset <= unit * _least(costs, box, look):
        return None
    restated.set_objective({names[v]: w for v, w in watched(reduced.items(), look) if w} | slacks)
    return Relaxed(restated._model, unit, Fraction(common, denominator), offset)


def _ends(domain: Sequence[Any]) -> tuple[int, int] | None:
    """The least and the greatest value, if all are ints."""
    values = (domain[0], domain[-1]) if domain and isinstance(domain, range) else domain
    return (min(values), max(values)) if values and all(isinstance(v, int) for v in values) else None


def _least(terms: dict[int, int], box: Ends, look: Look) -> int:
    return sum(weight * box[variable][weight < 0] for variable, weight in watched(terms.items(), look))


def _size(terms: dict[int, int], magnitudes: dict[int, int]) -> int:
    return sum(map(mul, map(abs, terms.values()), map(magnitudes.__getitem__, terms)))


def _rows(model: Model, magnitudes: dict[int, int], look: Look) -> Iterator[_Row]:
    """The linear constraints on variables that have `magnitudes`, which are those of whole numbers."""
    for linear, scope in zip(model.constraints, model.scopes, strict=True):
        look()
        if not isinstance(linear, Linear) or rule_of(linear) is not Linear or linear.relation == "!=":
            continue
        scale = common_denominator([linear.total, *linear.weights]) * (-1 if ">" in linear.relation else 1)
        terms = {v: int(w * scale) for v, w in zip(watched(scope, look), linear.weights, strict=True) if w}
        if terms and terms.keys() <= magnitudes.keys():
            total = int(linear.total * scale) - ("=" not in linear.relation)
            if (size := abs(total) + _size(terms, magnitudes)) < _LARGEST_SUM:
                yield _Row(terms, total, linear.relation == "==", size)


def _multipliers(rows: Sequence[_Row], costs: dict[int, int], box: Ends, look: Look) -> Any:
    """Nearly optimal duals of the linear relaxation, by restarted Halpern PDHG, a first-order method."""
    row = np.repeat(np.arange(len(rows)), [len(r.terms) for r in rows])
    column = np.fromiter(chain.from_iterable(r.terms for r in watched(rows, look)), np.intp)
    entry = np.fromiter(chain.from_iterable(r.terms.values() for r in watched(rows, look)), float)
    low, high = np.fromiter(chain.from_iterable(watched(box, look)), float).reshape(-1, 2).T
    cost, total = np.zeros(len(box)), np.array([r.total for r in rows], float)
    cost[list(costs)] = list(costs.values())
    least = np.array([-np.inf if r.is_equation else 0 for r in rows])

    def sums(terms: Any) -> Any:
        return np.bincount(row, terms, len(rows))

    def reduced(y: Any) -> Any:
        return cost + np.bincount(column, entry * y[row], len(box))

    def bound(y: Any) -> float:
        return float(np.minimum(reduced(y) * low, reduced(y) * high).sum() - (y * total).sum())

    # Diagonal preconditioning, as if each variable ran from 0 to 1 and each row had the length 1.
    width = np.maximum(high - low, 1)
    spread = abs(entry) * width[column]
    length = sums(spread**2) ** 0.5
    x_step = width**2 / np.maximum(np.bincount(column, spread / length[row], len(box)), 1e-6)
    y_step = 1 / (sums(spread) * length)
    x: Any = np.where(cost < 0, high, low)
    y: Any = np.zeros(len(rows))
    best, balance = y, float(np.mean((abs(cost) * width)[cost != 0]))
    for _ in range(min(_MOST_RESTARTS, _MOST_WORK // len(entry) // _STEPS_A_RESTART + 1)):
        x_anchor, y_anchor = x_from, y_from = x, y
        for step in range(_STEPS_A_RESTART):
            look()
            x = np.minimum(np.maximum(x_from - x_step / balance * reduced(y_from), low), high)
            x_past = 2 * x - x_from
            y = np.maximum(least, y_from + y_step * balance * (sums(entry * x_past[column]) - total))
            y_past = 2 * y - y_from
            x_from = x_past + (x_anchor - x_past) / (step + 2)
            y_from = y_past + (y_anchor - y_past) / (step + 2)
        best = max(best, y, key=bound)
        x_moved, y_moved = ((x - x_anchor) ** 2 / x_step).sum(), ((y - y_anchor) ** 2 / y_step).sum()
        if x_moved + y_moved < 1e-9:
            break
        if min(x_moved, y_moved) > 1e-12:
            balance = balance**0.5 * (y_moved / x_moved) ** 0.25
    return best.tolist()
