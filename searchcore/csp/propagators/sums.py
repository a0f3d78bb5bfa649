"""A weighted sum lies between two numbers: bounds consistency."""

from __future__ import annotations

import math
from typing import Any, ClassVar

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.constraints import Linear
from searchcore.csp.pools import LARGEST
from searchcore.csp.propagators import Ints, Propagator
from searchcore.csp.propagators.precedence import Precedence
from searchcore.csp.propagators.unequal import Unequal
from searchcore.csp.store import FIXED, LOWERED, RAISED, Store

__unchecked__ = True

Terms = dict[int, int]


@attrs.define
class Sum(Propagator):
    """With a `switch`, that must hold only if the switch has `value`, which it loses if that cannot be."""

    variables: Ints
    weights: Ints
    low: int
    high: int
    switch: int
    value: int
    idempotent: ClassVar[bool] = True

    def propagate(self, store: Store) -> None:
        variables, weights, switch = self.variables, self.weights, self.switch
        if switch and not store.contains(switch, self.value):
            return
        store.spend(len(variables))
        least = most = widest = 0
        for i in range(len(variables)):
            a, b = weights[i] * store.min(variables[i]), weights[i] * store.max(variables[i])
            small, large = a if a < b else b, b if a < b else a
            least, most = least + small, most + large
            widest = large - small if large - small > widest else widest
        above, below = self.high - least, most - self.low
        if above < 0 or below < 0:
            if switch:
                store.remove(switch, self.value)
            else:
                store.fail()
        elif (widest > above or widest > below) and (not switch or store.size(switch) == 1):
            for i in range(len(variables)):
                x, weight = variables[i], weights[i]
                rise, fall, weight = (above, below, weight) if weight > 0 else (below, above, -weight)
                low, high = store.min(x), store.max(x)
                if (high - low) * weight > (rise if rise < fall else fall):
                    if weight > 1:
                        rise, fall = rise // weight, fall // weight
                    store.keep_between(x, high - fall, low + rise)
                    past_a_hole = store.min(x) > max(low, high - fall) or store.max(x) < min(high, low + rise)
                    if weight > 1 or past_a_hole:
                        store.look_again(x)


def post(builder: Builder, constraint: Linear) -> None:
    if not post_switched(builder, constraint, 0, 0):
        builder.propagators("hosted").post(builder, constraint)


def post_switched(builder: Builder, constraint: Linear, switch: int, value: int) -> bool:
    """False if its numbers are too large."""
    found = scaled(builder, constraint)
    if found is not None:
        post_relation(builder, found[1], constraint.relation, constraint.total * found[0], switch, value)
    return found is not None


def post_relation(
    builder: Builder, terms: Terms, relation: str, total: Any, switch: int = 0, value: int = 0
) -> None:
    if relation != "!=":
        low = None if "<" in relation else math.floor(total) + 1 if relation == ">" else math.ceil(total)
        high = None if ">" in relation else math.ceil(total) - 1 if relation == "<" else math.floor(total)
        post_terms(builder, terms, low, high, switch, value)
    elif total == int(total) and abs(total) <= 2 * LARGEST:
        terms = terms or {builder.new_variable(0, 0): 1}
        builder.prefer_holes(terms)
        builder.post(Unequal(list(terms), list(terms.values()), int(total)), list(terms), FIXED)


def scaled(builder: Builder, constraint: Linear) -> tuple[int, Terms] | None:
    """A factor that makes the sum whole, and the terms that it gives; None unless they fit in a word."""
    given = builder.watched(builder.variables(constraint.variables))
    variables: list[Any] = list(map(builder.numbers, given))
    if None in variables:
        return None
    weights, units = constraint.weights, [builder.scales.get(x, 1) for x in variables]
    scale = math.lcm(*{w.denominator * unit for w, unit in zip(builder.watched(weights), units, strict=True)})
    terms, size = {}, 0
    for x, weight, unit in zip(builder.watched(variables), weights, units, strict=True):
        if weight:
            terms[x], span = int(weight * scale) // unit, builder.pools[x].span
            size += abs(terms[x]) * max(1, -span.start, span.stop - 1)
    return (scale, terms) if size <= LARGEST else None


def extent(builder: Builder, terms: Terms) -> tuple[int, int]:
    least = most = 0
    for x, weight in builder.watched(terms.items()):
        span = builder.pools[x].span
        a, b = weight * span.start, weight * (span.stop - 1)
        least, most = (least + a, most + b) if a < b else (least + b, most + a)
    return least, most


def post_terms(
    builder: Builder, terms: Terms, low: int | None, high: int | None, switch: int = 0, value: int = 0
) -> None:
    if (common := math.gcd(*terms.values())) > 1:
        terms = {x: weight // common for x, weight in terms.items()}
        low, high = low and -(-low // common), high and high // common
    least, most = extent(builder, terms)
    low = least if low is None else min(max(low, least), most + 1)
    high = most if high is None else max(min(high, most), least - 1)
    if low > high:
        terms, low, high, least, most = {builder.new_variable(0, 0): 1}, 1, 1, 0, 0
    if low == least and high == most:
        return
    variables, weights = list(terms), list(terms.values())
    if not switch and weights in ([1, -1], [-1, 1]):
        x, y = variables[:: weights[0]]
        for before, after, gap in [(x, y, -high)] * (high < most) + [(y, x, low)] * (low > least):
            builder.post(Precedence(before, after, gap), (before, after), (RAISED, LOWERED))
        return
    rising = RAISED * (high < most) | LOWERED * (low > least)
    falling = LOWERED * (high < most) | RAISED * (low > least)
    events = [rising if weight > 0 else falling for weight in weights]
    watched = [*variables, switch] if switch else variables
    builder.post(Sum(variables, weights, low, high, switch, value), watched, [*events, FIXED])
