"""Each propagator against brute force, on random small domains. The rules are written again here, plainly."""

import itertools
import random

import pytest

from searchcore import backtrack, count_solutions, iter_solutions
from searchcore.csp import (
    INFERENCES,
    VALUE_ORDERS,
    VARIABLE_ORDERS,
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
from searchcore.csp.propagators import rule
from tests.csp.models import RELATIONS, model

SHAPES = (
    lambda chance: range(chance.randint(-1, 1), chance.randint(2, 5)),
    lambda chance: chance.sample(range(-1, 6), chance.randint(1, 4)),
    lambda chance: chance.sample([0, 1, 2, 3, 64, 65, 130], chance.randint(2, 4)),
    lambda chance: chance.sample([0, 1, 2, 3, 10**6, -(10**9)], chance.randint(2, 4)),
)
"""Ranges, shuffled values, bit sets of several words, and values too far apart to be their own codes."""


def different(strength):
    def make(chance, names, domains):
        offsets = [chance.randint(-1, 1) * (len(names) % 2) for _ in names]
        constraint = AllDifferent(names, offsets, strength=strength)
        return (
            constraint,
            lambda s: len({s[n] + k for n, k in zip(names, offsets, strict=True)}) == len(names),
        )

    return make


def linear(chance, names, domains):
    weights = {n: chance.choice([-3, -1, -1, 1, 1, 2, 0.5]) for n in names[: chance.randint(1, 4)]}
    relation = chance.choice(list(RELATIONS))
    total = sum(w * chance.choice(domains[n]) for n, w in weights.items()) + chance.choice([0, 0, 0.5, 1])
    return Linear(weights, relation, total), lambda s: RELATIONS[relation](
        sum(w * s[n] for n, w in weights.items()), total
    )


def table(chance, names, domains):
    names = names[: chance.randint(1, 4)]
    rows = {row for row in itertools.product(*map(domains.get, names)) if chance.random() < 0.5}
    return Table(names, sorted(rows)), lambda s: tuple(map(s.get, names)) in rows


def agree(chance, names, domains):
    a, b, modulus = *names[:2], chance.randint(2, 4)
    return Agree(a, lambda v: v % modulus, b, abs), lambda s: s[a] % modulus == abs(s[b])


def element(chance, names, domains):
    index, result = names[0], chance.choice(names[1:])
    items = {k: chance.choice([*domains[result], 99]) for k in domains[index] if chance.random() < 0.8}
    return Element(index, items, result), lambda s: items.get(s[index]) == s[result]


def named_element(chance, names, domains):
    index, result, items = names[0], names[1], chance.choices(names, k=4)
    return Element(
        index, items, result, named=True
    ), lambda s: 0 <= s[index] < 4 and s[items[s[index]]] == s[result]


def count(chance, names, domains):
    value, relation, total = chance.randint(0, 2), chance.choice(list(RELATIONS)), chance.randint(0, 3)
    return Count(names, value, relation, total), lambda s: RELATIONS[relation](
        sum(s[n] == value for n in names), total
    )


def named_count(chance, names, domains):
    value, relation, total = chance.randint(0, 2), chance.choice(list(RELATIONS)), chance.choice(names)
    return Count(names[1:], value, relation, total, named=True), lambda s: RELATIONS[relation](
        sum(s[n] == value for n in names[1:]), s[total]
    )


def regular(chance, names, domains):
    states = range(chance.choice([2, 4, 150]))
    symbols = sorted({v for n in names for v in domains[n] if chance.random() < 0.8})
    steps = {q: {v: chance.choice(states) for v in symbols if chance.random() < 0.8} for q in states}
    start, accepting = chance.choice(states), chance.sample(states, len(states) // 2)

    def accepts(s):
        state = start
        for name in names:
            state = steps.get(state, {}).get(s[name])
        return state in accepting

    return Regular(names, steps, start, accepting), accepts


def fits(s, names, durations, demands, capacity):
    tasks = list(zip(map(s.get, names), durations, demands, strict=True))
    return all(
        sum(need for at, time, need in tasks if at <= now < at + time) <= capacity for now, _, _ in tasks
    )


def no_overlap(chance, names, domains):
    durations = [chance.choice([0, 1, 1, 1, 2, 3]) for _ in names]
    return NoOverlap(names, durations), lambda s: fits(s, names, durations, [1] * len(names), 1)


def cumulative(chance, names, domains):
    given = [chance.randint(0, 3) for _ in names], [chance.randint(0, 3) for _ in names], chance.randint(2, 4)
    return Cumulative(names, *given), lambda s: fits(s, names, *given)


def implies(chance, names, domains):
    switch = chance.choice(list(domains))
    value = chance.choice(domains[switch])
    inner, holds = KINDS[chance.choice(list(KINDS))](chance, names, domains)
    return Implies(switch, value, inner), lambda s: s[switch] != value or holds(s)


def implied_sum(chance, names, domains):
    inner, holds = linear(chance, names[1:], domains)
    return Implies(
        names[0], domains[names[0]][0], inner
    ), lambda s: s[names[0]] != domains[names[0]][0] or holds(s)


KINDS = {strength: different(strength) for strength in ("singles", "bounds", "matching")} | {
    make.__name__: make
    for make in (
        *(linear, table, agree, element, named_element, count, named_count),
        *(regular, no_overlap, cumulative, implies, implied_sum),
    )
}


def case(kinds, seed, shapes=SHAPES, **settings):
    """A model with a constraint of each kind, and its solutions in the order of its variables and values."""
    chance = random.Random(f"{kinds}{seed}")
    shapes = chance.choice([shapes[:1], shapes[:2], shapes[-1:], shapes])
    domains = {name: chance.choice(shapes)(chance) for name in "abcde"[: chance.randint(3, 5)]}
    made = [
        KINDS[kind](chance, chance.sample(list(domains), chance.randint(3, len(domains))), domains)
        for kind in kinds
    ]
    rows = (dict(zip(domains, row, strict=True)) for row in itertools.product(*domains.values()))
    solutions = [row for row in rows if all(holds(row) for _, holds in made)]
    return model(domains, *(constraint for constraint, _ in made), **settings), solutions


def propagated(csp):
    state = csp.propagate(csp.initial())
    return state and csp.domains(state)


def used_values(csp, solutions):
    return {name: {solution[name] for solution in solutions} for name in csp.variables} if solutions else None


@pytest.mark.parametrize("kind", KINDS)
def test_a_propagator_finds_exactly_the_solutions(kind):
    for seed in range(45):
        csp, solutions = case([kind], seed, inference=INFERENCES[seed % 3], variable_order="input")
        assert list(iter_solutions(csp, backend="native")) == solutions, seed
        (constraint,) = csp.constraints
        assert all(constraint.holds(*map(row.get, constraint.variables)) for row in solutions), seed
        if seed < 12:
            assert list(iter_solutions(csp, backend="python")) == solutions, seed


@pytest.mark.parametrize("kind", ["matching", "table", "agree", "element", "regular", "count"])
def test_domain_consistency_leaves_only_values_of_solutions(kind):
    for seed in range(40):
        csp, solutions = case([kind], seed)
        if getattr(csp.constraints[0], "relation", None) != "!=":
            assert propagated(csp) == used_values(csp, solutions), seed


def test_bounds_consistency_leaves_only_bounds_of_solutions():
    for seed in range(150):
        chance = random.Random(seed)
        lows = [chance.randint(0, 4) for _ in range(5)]
        domains = {v: range(low, low + chance.randint(1, 3)) for v, low in enumerate(lows)}
        rows = [row for row in itertools.product(*domains.values()) if len(set(row)) == len(row)]
        left = propagated(model(domains, AllDifferent(domains, strength="bounds")))
        assert (left is None) == (not rows), seed
        for v in domains if rows else ():
            assert (min(left[v]), max(left[v])) == (
                min(row[v] for row in rows),
                max(row[v] for row in rows),
            ), seed


def test_edge_finding_puts_a_task_after_a_set():
    """No pair shows it: `a` could come before either `b` or `c`, but not before both, nor between them."""
    csp = model({"a": range(1, 30), "b": range(8), "c": range(8)}, NoOverlap("abc", [4, 4, 4]))
    assert min(propagated(csp.using(variable_order="input"))["a"]) == 8


def test_a_sum_that_cannot_hold_rules_out_its_switch():
    csp = model({"on": "yn", "a": range(5)}, Implies("on", "y", Linear("a", ">", 4)))
    assert propagated(csp)["on"] == {"n"}


@pytest.mark.parametrize("part", range(4))
def test_both_back_ends_take_the_same_steps_on_mixed_models(part):
    for seed in range(30 * part, 30 * part + 30):
        chance = random.Random(seed)
        csp, solutions = mixed(chance, seed)
        weights = {name: chance.randint(-2, 2) for name in csp.variables}
        csp.set_objective(weights)
        least = min((sum(w * row[name] for name, w in weights.items()) for row in solutions), default=None)
        steps = set()
        for backend in "python", "native":
            counted, best = (
                count_solutions(csp, backend=backend),
                backtrack(csp, objective="min", backend=backend),
            )
            assert (counted.value, best.value) == (len(solutions), least), seed
            assert best.solution in (solutions or [None]), seed
            steps.add((counted.stats.expanded, counted.stats.pruned, best.stats.expanded, best.actions))
        assert len(steps) == 1, seed


def mixed(chance, seed):
    csp, solutions = case(chance.sample(list(KINDS), 2), seed)
    return csp.using(
        inference=chance.choice([*INFERENCES, "arc", "arc"]),
        variable_order=chance.choice([*VARIABLE_ORDERS, "dom_wdeg"]),
        value_order=chance.choice(VALUE_ORDERS),
        seed=None if seed % 2 else seed,
    ), solutions


@pytest.mark.parametrize("kind", KINDS)
def test_ranges_that_are_held_as_bounds(kind):
    """Each variable is a long range that sums cut down to a few values."""
    for seed in range(10):
        small, solutions = case([kind], seed, SHAPES[:1])
        needs_bits = kind in ("table", "agree", "element", "named_element", "regular", "matching", "implies")
        far = 70 if needs_bits else 10**12
        csp = model(dict.fromkeys(small.variables, range(-far, far)), *small.constraints)
        for name, values in small.domains().items():
            csp.add(Linear([name], ">=", min(values)))
            csp.add(Linear([name], "<=", max(values)))
        csp = csp.using(value_order="split" if seed % 2 else "input")
        assert count_solutions(csp, backend="native" if seed else "python").value == len(solutions), seed


def test_a_rule_with_too_many_combinations_for_a_table(monkeypatch):
    monkeypatch.setattr(rule, "MOST_TABULATED", 0)
    for seed in range(20):
        csp, solutions = case(["linear"], seed, inference=INFERENCES[seed % 3], variable_order="input")
        (inner,) = csp.constraints
        tried = model(
            dict(zip(csp.variables, (p.values for p in csp._model.pools), strict=True)), **csp.settings
        )
        tried.add(Predicate(inner.holds, inner.variables))
        assert list(iter_solutions(tried, backend="python")) == solutions, seed
