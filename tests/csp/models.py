"""Random small models, each with a brute-force answer worked out from plain Python rules."""

import itertools
import operator
import random

from searchcore.csp import CSP, Agree, AllDifferent, Constraint, Linear, Predicate, Table

RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
}


class Increasing(Constraint):
    """A user's own propagator."""

    def holds(self, *values):
        return all(a < b for a, b in itertools.pairwise(values))

    def prune(self, domains):
        kept, floor = [], float("-inf")
        for domain in domains:
            kept.append({value for value in domain if value > floor})
            if not kept[-1]:
                return None
            floor = min(kept[-1])
        return kept


def _constraint(chance, domains):
    """A constraint, its variables, and the same rule as a plain function."""
    names = chance.sample(list(domains), chance.randint(1, min(4, len(domains))))
    kind = chance.choice(
        ["different", "different", "offsets", "table", "predicate", "linear", "agree", "own"]
    )
    if kind in ("different", "offsets"):
        offsets = [chance.randint(-2, 2) if kind == "offsets" else 0 for _ in names]
        return (
            AllDifferent(names, offsets),
            names,
            lambda *v: len(set(map(operator.add, v, offsets))) == len(v),
        )
    if kind in ("table", "predicate"):
        rows = [row for row in itertools.product(*(domains[n] for n in names)) if chance.random() < 0.65]
        rule = set(rows).__contains__
        if kind == "table":
            return Table(names, [*rows, (999,) * len(names)]), names, lambda *v: rule(v)
        return Predicate(lambda *v: rule(v), names), names, lambda *v: rule(v)
    if kind == "linear":
        weights, relation = [chance.randint(-3, 3) for _ in names], chance.choice(list(RELATIONS))
        total = sum(w * chance.choice(list(domains[n])) for w, n in zip(weights, names, strict=True))
        linear = Linear(dict(zip(names, weights, strict=True)), relation, total)
        return linear, names, lambda *v: RELATIONS[relation](sum(map(operator.mul, v, weights)), total)
    if kind == "agree" and len(names) > 1:
        agree = Agree(names[0], lambda v: v % 3, names[1], lambda v: v // 2 % 3)
        return agree, names[:2], lambda a, b: a % 3 == b // 2 % 3
    return Increasing(names[:3]), names[:3], lambda *v: list(v) == sorted(set(v))


def random_model(seed, **settings):
    """A model, and all its solutions in the order of its variables and values."""
    chance = random.Random(seed)
    style, count = seed % 4, chance.randint(1, 5)
    if style == 0:
        domains = {f"v{i}": range(4) for i in range(count)}
    elif style == 1:
        domains = {("cell", i): sorted(chance.sample(range(6), chance.randint(1, 4))) for i in range(count)}
    elif style == 2:
        domains = {i: chance.sample(range(-3, 5), chance.randint(1, 4)) for i in range(count)}
    else:
        domains = {"wide": range(-5, 135), "shuffled": chance.sample(range(90), 66), "few": range(3)}
        del domains[chance.choice(["wide", "shuffled"])]
        domains["step"] = range(9, -3, -4)
    csp, rules = CSP(**settings), []
    for name, values in domains.items():
        csp.add_variable(name, values, scores=lambda value: value % 3)
    for _ in range(chance.randint(0, 4)):
        constraint, names, rule = _constraint(chance, domains)
        csp.add(constraint)
        rules.append((names, rule))
    everything = (dict(zip(domains, row, strict=True)) for row in itertools.product(*domains.values()))
    return csp, [a for a in everything if all(rule(*(a[n] for n in names)) for names, rule in rules)]


def queens(n, **settings):
    csp = CSP(**settings)
    for row in range(n):
        csp.add_variable(row, range(n))
    for slope in (0, 1, -1):
        csp.add(AllDifferent(range(n), [slope * row for row in range(n)]))
    return csp


def pigeons(holes, **settings):
    """One pigeon too many, said in pairs so that no propagator can count them."""
    csp = CSP(**settings)
    for pigeon in range(holes + 1):
        csp.add_variable(pigeon, range(holes))
    for pair in itertools.combinations(range(holes + 1), 2):
        csp.add(AllDifferent(pair))
    return csp


def model(domains, *constraints, **settings):
    csp = CSP(**settings)
    for name, values in domains.items():
        csp.add_variable(name, values)
    for constraint in constraints:
        csp.add(constraint)
    return csp
