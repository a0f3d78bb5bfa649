"""Every path engine, on both back ends, against networkx and against the other back end."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from searchcore import Limits, Status, astar, beam, bfs, bidirectional_astar, bidirectional_bfs
from tests.engines.paths.graphs import ENGINES, OPTIMAL, check_path, distance, graphs


def on_both(engine, problem, **options):
    python, native = (engine(problem, backend=name, **options) for name in ("python", "native"))
    assert (python.backend, native.backend) == ("python", "native")
    for field in ("status", "value", "states", "actions", "optimal", "bound", "partial", "reason"):
        assert getattr(native, field) == getattr(python, field), field
    return native


@pytest.mark.parametrize("floats", [False, True])
@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=150)
@given(data=st.data())
def test_agrees_with_networkx(engine, floats, data):
    problem = data.draw(graphs(floats))
    result, least = on_both(engine, problem), distance(problem)
    if least is None:
        assert (result.status, result.value, result.states) == (Status.UNSOLVABLE, None, None)
        return
    assert result.status is Status.SOLVED
    check_path(problem, result)
    assert result.optimal or engine not in (*OPTIMAL, bidirectional_astar)
    assert result.value == least or not result.optimal
    if engine in (bfs, bidirectional_bfs):
        assert len(result.actions) == distance(problem, weight=None)
        assert result.optimal or len(set(problem.weights)) > 1


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=150)
@given(problem=graphs(), cap=st.integers(0, 6))
def test_max_cost_is_a_proof(engine, problem, cap):
    result, least = on_both(engine, problem, max_cost=cap), distance(problem)
    if least is None or least > cap:
        assert (result.status, result.bound) == (Status.UNSOLVABLE, cap)
    else:
        check_path(problem, result)
        assert result.value <= cap


@pytest.mark.parametrize("engine", ENGINES)
@given(problem=graphs(), nodes=st.integers(0, 3))
def test_a_node_limit_stops_both_back_ends_at_the_same_place(engine, problem, nodes):
    result, least = on_both(engine, problem, limits=Limits(nodes=nodes)), distance(problem)
    assert result.stats.expanded <= nodes
    if result.status is Status.LIMIT:
        assert result.partial[0] in problem.starts
        assert result.bound is None or least is None or result.bound <= least
    else:
        assert (result.status is Status.SOLVED) == (least is not None)


@given(problem=graphs(), weight=st.sampled_from([0.5, 1.5, 4.0]))
def test_weighted_astar_keeps_its_bound(problem, weight):
    result, least = on_both(astar, problem, weight=weight), distance(problem)
    if least is not None:
        assert result.bound <= least <= result.value <= max(1, weight) * least
        assert result.optimal == (weight <= 1)


@settings(max_examples=150)
@given(problem=graphs(), width=st.integers(1, 2))
def test_a_narrow_beam_never_claims_a_false_proof(problem, width):
    result = on_both(beam, problem, width=width)
    if result.status is Status.SOLVED:
        check_path(problem, result)
    elif result.status is Status.UNSOLVABLE:
        assert distance(problem) is None
    assert not result.optimal
