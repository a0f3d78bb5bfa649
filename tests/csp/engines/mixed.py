"""Random models that mix every kind of constraint, with answers worked out from plain Python rules."""

import functools
import itertools
import random
from fractions import Fraction
from typing import NamedTuple

from searchcore.csp import (
    CSP,
    Agree,
    AllDifferent,
    Count,
    Cumulative,
    Element,
    Implies,
    Linear,
    NoOverlap,
    Predicate,
    Regular,
    Table,
)
from tests.csp.models import RELATIONS, Increasing

WHOLE = [range(2), range(4), range(5), range(-2, 3), range(6, -1, -2), (3, 0, 1), (5, 2), (1,), (False, True)]
OTHER = [(0, 0.5, 1.25), ("a", "b", 1), (None, "a", (0, 1), 2.0)]


class Mixed(NamedTuple):
    csp: CSP
    solutions: list
    values: list
    """The objective of each solution."""


def exactly(number):
    return Fraction(str(number)) if isinstance(number, float) else number


def weighted(terms, assignment):
    return sum(exactly(weight) * exactly(assignment[name]) for name, weight in terms.items())


class Maker:
    """Each method gives a constraint, and the same rule as a function of an assignment."""

    def __init__(self, seed):
        chance = self.chance = random.Random(seed)
        self.domains = {
            f"n{i}": chance.choice(WHOLE[: 3 if i == 0 else None]) for i in range(chance.randint(3, 5))
        }
        self.whole = list(self.domains)
        if chance.random() < 0.5:
            self.domains["odd", 0] = chance.choice(OTHER)
        self.numbers = [name for name, values in self.domains.items() if values not in OTHER[1:]]

    def some(self, names=None, least=2):
        names = list(names or self.domains)
        return self.chance.sample(names, self.chance.randint(least, min(4, len(names))))

    def value(self, name):
        return self.chance.choice(self.domains[name])

    def any(self):
        kinds = "different linear linear table predicate own agree element count regular machine resource"
        return getattr(self, self.chance.choice([*kinds.split(), "implies", "implies", "implies"]))()

    def different(self):
        strength = self.chance.choice(["singles", "matching"])
        if self.chance.random() < 0.5:
            names = self.some()
            return AllDifferent(names, strength=strength), lambda a: len({a[n] for n in names}) == len(names)
        shifts = {name: self.chance.randint(-2, 2) for name in self.some(self.whole)}
        made = AllDifferent(list(shifts), shifts.values(), strength=self.chance.choice([strength, "bounds"]))
        return made, lambda a: len({a[name] + shift for name, shift in shifts.items()}) == len(shifts)

    def terms(self, least=2):
        return {
            name: self.chance.choice([-3, -1, -1, 1, 1, 2, 0.5, 0]) for name in self.some(self.numbers, least)
        }

    def linear(self):
        terms, relation = self.terms(), self.chance.choice(list(RELATIONS))
        total = weighted(terms, {name: self.value(name) for name in terms})
        return Linear(terms, relation, total), lambda a: RELATIONS[relation](weighted(terms, a), total)

    def rows(self):
        names = self.some()[:3]
        every = itertools.product(*map(self.domains.get, names))
        rows = [row for row in every if self.chance.random() < 0.7]
        return names, rows, lambda a: tuple(map(a.get, names)) in rows

    def table(self):
        names, rows, rule = self.rows()
        return Table(names, [*rows, ("absent",) * len(names)]), rule

    def predicate(self):
        names, rows, rule = self.rows()
        allowed = frozenset(rows)
        return Predicate(functools.partial(_is_among, allowed), names), rule

    def own(self):
        x, y = self.some(self.whole)[:2]
        return Increasing([x, y]), lambda a: a[x] < a[y]

    def agree(self):
        x, y = self.some(self.whole)[:2]
        return Agree(x, lambda v: v % 2, y, lambda v: v // 2 % 2), lambda a: a[x] % 2 == a[y] // 2 % 2

    def element(self):
        index, result = self.some()[:2]
        named = self.chance.random() < 0.5
        items = {
            key: self.chance.choice(list(self.domains)) if named else self.value(result)
            for key in [*self.domains[index], 99]
            if self.chance.random() < 0.85
        } or {99: result}

        def rule(a):
            return a[index] in items and a[result] == (a[items[a[index]]] if named else items[a[index]])

        return Element(index, items, result, named=named), rule

    def count(self):
        names, relation = self.some(), self.chance.choice(list(RELATIONS))
        value, named = self.value(names[0]), self.chance.random() < 0.5
        total = self.chance.choice(self.whole) if named else self.chance.randint(0, 2)

        def rule(a):
            return RELATIONS[relation]([a[name] for name in names].count(value), a[total] if named else total)

        return Count(names, value, relation, total, named=named), rule

    def regular(self):
        names, states, chance = self.some(), "pqr", self.chance
        letters = dict.fromkeys(value for name in names for value in self.domains[name])
        steps = {s: {v: chance.choice(states) for v in letters if chance.random() < 0.9} for s in states}

        def rule(a):
            state = "p"
            for name in names:
                state = steps.get(state, {}).get(a[name])
            return state in ("p", "q")

        return Regular(names, steps, "p", ["p", "q"]), rule

    def tasks(self, demands, capacity):
        names = self.some(self.whole)
        durations = [self.chance.choice([0, 1, 1, 2, 3]) for _ in names]
        needs = [self.chance.choice(demands) for _ in names]

        def rule(a):
            tasks = list(zip(names, durations, needs, strict=True))
            return all(sum(n for v, d, n in tasks if a[v] <= t < a[v] + d) <= capacity for t in range(-2, 10))

        return names, durations, needs, rule

    def machine(self):
        names, durations, _, rule = self.tasks([1], 1)
        return NoOverlap(names, durations), rule

    def resource(self):
        *tasks, rule = self.tasks([0, 1, 2, 2, 3], 3)
        return Cumulative(*tasks, 3), rule

    def implies(self):
        name, (inner, rule) = self.chance.choice(list(self.domains)), self.any()
        value = self.value(name)
        return Implies(name, value, inner), lambda a: a[name] != value or rule(a)


def _is_among(rows, *values):
    return values in rows


@functools.cache
def mixed(seed):
    maker, csp = Maker(seed), CSP()
    for name, values in maker.domains.items():
        csp.add_variable(name, values)
    constraints, rules = zip(*(maker.any() for _ in range(maker.chance.randint(1, 5))), strict=True)
    for constraint in constraints:
        csp.add(constraint)
    csp.set_objective(terms := maker.terms(least=1))
    domains = dict(maker.domains)
    if maker.chance.random() < 0.2:
        domains["n0"] = [value for value in domains["n0"] if value != 1]
        csp = csp.restricted({"n0": domains["n0"]})
    every = (dict(zip(domains, row, strict=True)) for row in itertools.product(*domains.values()))
    solutions = [assignment for assignment in every if all(rule(assignment) for rule in rules)]
    return Mixed(csp, solutions, [weighted(terms, solution) for solution in solutions])
