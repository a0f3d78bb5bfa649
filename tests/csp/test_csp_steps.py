import itertools
import random

import pytest

from searchcore.csp import (
    CSP,
    AllDifferent,
    Predicate,
    Table,
    ac3,
    consistent,
    node_consistency,
    order_values,
    revise,
    select_variable,
)


@pytest.fixture
def chain():
    csp = CSP()
    for name in "abc":
        csp.add_variable(name, range(1, 6))
    csp.add(Predicate(lambda a: a != 1, "a"))
    csp.add(Predicate(lambda a, b: a < b, "ab"))
    csp.add(Predicate(lambda b, c: b < c, "bc"))
    return csp


def test_node_consistency_then_revise_then_ac3(chain):
    domains = chain.domains()
    assert node_consistency(chain, domains)
    assert domains["a"] == {2, 3, 4, 5}
    assert revise(chain, domains, "a", "b")
    assert not revise(chain, domains, "a", "b")
    assert not revise(chain, domains, "a", "c")
    assert (domains["a"], domains["b"]) == ({2, 3, 4}, {1, 2, 3, 4, 5})
    assert ac3(chain, domains, [])
    assert domains["c"] == {1, 2, 3, 4, 5}
    assert ac3(chain, domains)
    assert domains == {"a": {2, 3}, "b": {3, 4}, "c": {4, 5}}
    domains["c"] = {3}
    assert not ac3(chain, domains, [("b", "c")])


@pytest.mark.parametrize("seed", range(30))
def test_ac3_reaches_the_fixpoint_of_the_definition(seed):
    chance, csp, allowed = random.Random(seed), CSP(), {}
    for name in range(4):
        csp.add_variable(name, range(4))
    for x, y in chance.sample(list(itertools.combinations(range(4), 2)), 4):
        rows = {row for row in itertools.product(range(4), repeat=2) if chance.random() < 0.4}
        allowed[x, y], allowed[y, x] = rows, {row[::-1] for row in rows}
        csp.add(Table([x, y], rows) if seed % 2 else Predicate(lambda *v, rows=rows: v in rows, [x, y]))
    expected = csp.domains()
    for _, ((x, y), rows) in itertools.product(range(16), allowed.items()):
        expected[x] = {a for a, b in rows if a in expected[x] and b in expected[y]}
    domains = csp.domains()
    assert ac3(csp, domains) == all(expected.values())
    assert domains == expected or not all(expected.values())


def test_orderings_and_partial_assignments(chain):
    domains = chain.domains()
    assert select_variable(chain, domains) == "b"
    domains["c"].discard(1)
    assert select_variable(chain, domains) == "c"
    assert select_variable(chain, domains, {"a": 2, "b": 3, "c": 4}) is None
    assert order_values(chain, domains, "b", {"c": 5}) == [5, 4, 3, 2, 1]
    assert order_values(chain, domains, "b", {"a": 2}) == [1, 2, 3, 4, 5]
    assert consistent(chain, {"a": 4, "c": 4})
    assert not consistent(chain, {"a": 4, "b": 4})
    chain.add(AllDifferent("abc"))
    assert not consistent(chain, {"a": 4, "c": 4})
