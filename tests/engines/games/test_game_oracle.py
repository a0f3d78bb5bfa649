"""Every game engine against minimax by recursion, on random game graphs and on Nim."""

from functools import reduce
from itertools import product
from math import inf
from operator import xor

import attrs
import networkx as nx
import pytest

from searchcore import Limits, Status, alpha_beta, mcts, minimax
from searchcore.parts.cycles import CycleSearch
from tests.engines.games.samples import Nim, random_graph, textbook

SWITCHES = [
    {},
    {"table": False},
    {"ordering": False},
    {"table": False, "ordering": False},
    {"table_size": 2},
    {"table_size": 8},
    {"limits": Limits(nodes=10**9)},
]


def with_floats(seed):
    def score(rng):
        return rng.choice([rng.randint(-12, 12) / 4, rng.uniform(-1, 1), rng.choice([inf, -inf, 1e300, 0.0])])

    return random_graph(seed, score=score, widest=(-inf, inf))


FAMILIES = {
    "cycles": random_graph,
    "no cycles": lambda seed: random_graph(seed, cycles=False),
    "floats": with_floats,
}


def assert_is_best_line(game, result, depth):
    """The line is legal, runs to its end, and scores the value there. Its first move is the earliest best."""
    for state, move, after in zip(result.states[:-1], result.actions, result.states[1:], strict=True):
        assert (move, after) in list(game.successors(state))
    *before, last = result.states
    assert game.outcome(last) is not None or last in before or len(before) == result.depth
    assert textbook(game, last, 0, before) == result.value
    if depth != 0 and (depth is not None or result.depth is None):
        steps = game.successors(0)
        first = next(m for m, to in steps if textbook(game, to, depth and depth - 1, (0,)) == result.value)
        assert result.solution == result.actions[0] == first


@pytest.mark.parametrize("family", FAMILIES)
def test_alpha_beta_is_minimax_under_every_switch(family, backend):
    for seed in range(80):
        game = FAMILIES[family](seed)
        truth = textbook(game, 0)
        for depth in (None, seed % 3, 3 + seed % 5):
            expected = textbook(game, 0, depth)
            for switches in SWITCHES:
                result = alpha_beta(game, depth=depth, backend=backend, **switches)
                assert (result.status, result.value) == (Status.SOLVED, expected), (seed, depth, switches)
                assert result.optimal if depth is None else not result.optimal or expected == truth
                assert_is_best_line(game, result, depth)


def test_minimax_is_the_textbook_recursion(backend):
    for seed in range(60):
        game = random_graph(seed)
        for depth in (None, seed % 6):
            result = minimax(game, depth=depth, backend=backend)
            assert result.value == textbook(game, 0, depth)
            assert (
                result.optimal if depth is None else not result.optimal or result.value == textbook(game, 0)
            )
            assert_is_best_line(game, result, depth)


@pytest.mark.parametrize("engine", [alpha_beta, minimax])
def test_every_first_move_is_scored_given_the_earlier_positions(engine, backend):
    for seed, depth in product(range(80), (None, 1, 4)):
        game = random_graph(seed)
        earlier = [at for at in (2, 5)[: seed % 3] if at < len(game.ends)]
        result = engine(game, depth=depth, score_moves=True, earlier=earlier, backend=backend)
        steps = game.successors(0)
        expected = [(move, textbook(game, to, depth and depth - 1, (*earlier, 0))) for move, to in steps]
        assert [(each.move, each.value) for each in result.moves] == expected, seed
        assert (result.solution, result.value) == (min if game.player(0) else max)(
            expected, key=lambda e: e[1]
        )


def test_the_table_is_not_fooled_by_the_way_a_position_was_reached(backend):
    """Position 3 is first searched by way of 1, where going on to 2 meets the horizon and is worth 5.

    By way of 2, that same move is a repetition. No line of the first search repeats anything.
    """
    edges = [[1, 2], [3, 4], [3], [2], []]
    ends, scores = [False] * 4 + [True], [0, 0, 5, 0, 4]
    game = attrs.evolve(
        random_graph(0), edges=edges, players=[1, 1, 0, 0, 0], ends=ends, scores=scores, limits=[(-9, 9)] * 5
    )
    for ordering in (True, False):
        assert (
            alpha_beta(game, depth=3, ordering=ordering, backend=backend).value == textbook(game, 0, 3) == 0
        )


def test_after_a_limit_alpha_beta_gives_its_deepest_finished_search(backend):
    depths = set()
    for seed, nodes in product(range(40), (1, 3, 10, 30, 100)):
        game = random_graph(seed, cycles=seed % 2)
        result = alpha_beta(game, limits=Limits(nodes=nodes), backend=backend)
        assert result.value == textbook(game, 0, result.depth)
        assert result.stats.expanded <= nodes
        assert result.optimal == (result.status is Status.SOLVED)
        if result.status is Status.LIMIT:
            depths.add(result.depth)
            assert_is_best_line(game, result, result.depth)
    assert len(depths) > 2


@pytest.mark.parametrize("family", ["cycles", "floats"])
def test_mcts_proves_small_games_and_the_back_ends_agree(family):
    for seed in range(60):
        game = FAMILIES[family](seed)
        result = mcts(game, simulations=100_000, seed=seed, backend="native")
        assert (result.value, result.optimal) == (textbook(game, 0), True), seed
        assert textbook(game, result.states[1], None, (0,)) == result.value
        python, native = (mcts(game, simulations=12, seed=seed, backend=b) for b in ("python", "native"))
        assert (python.value, python.actions, python.moves) == (native.value, native.actions, native.moves)
        assert sum(move.visits for move in python.moves) == python.stats.iterations <= 12
        for move in python.moves:
            assert not move.optimal or move.value == textbook(game, move.move, None, (0,))


def test_nim_follows_the_xor_rule(backend):
    for heaps in [*product(range(4), range(5), range(1, 6)), (5, 9, 12), (7, 9, 11)]:
        result = alpha_beta(Nim(heaps), backend=backend)
        assert (result.value, result.optimal) == (1 if reduce(xor, heaps) else -1, True)
        assert result.value < 0 or reduce(xor, result.states[1][0]) == 0


def test_mcts_backs_up_a_proved_win_without_bounds():
    result = mcts(Nim((1, 3, 4)), simulations=3000, backend="python")
    assert (result.value, result.solution) == (1, (2, 2))


def test_the_proof_that_no_position_repeats():
    verdicts = set()
    for seed in range(100):
        game = random_graph(seed, cycles=seed % 4)
        graph = nx.DiGraph((at, to) for at, row in enumerate(game.edges) for to in row if not game.ends[at])
        search = CycleSearch(game, 0, lambda state: state)
        verdicts.add(proved := any(search.proves_there_is_none() for _ in range(len(graph.edges) + 2)))
        assert proved == nx.is_directed_acyclic_graph(graph.subgraph({0, *nx.descendants(graph, 0)}))
    assert verdicts == {True, False}


def test_a_deep_horizon_is_quick_where_lines_of_many_lengths_meet():
    result = alpha_beta(Nim((4, 9, 13)), depth=40, limits=Limits(seconds=60), backend="native")
    assert (result.value, result.optimal) == (-1, True)
