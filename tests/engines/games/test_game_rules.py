"""What the game engines do with long games, broken games, limits, scales and observers."""

import sys
import threading
from fractions import Fraction
from math import inf, nan

import attrs
import pytest

from searchcore import Game, InputError, Limits, NotCompilable, Status, alpha_beta, astar, mcts, minimax
from tests.engines.games.samples import Graph, Nim, random_graph, textbook

ENGINES = [minimax, alpha_beta, mcts]


def graph(edges, scores, players=None):
    """The positions with no edges are the ends."""
    ends, limit = [not targets for targets in edges], type(scores[0])(99)
    return Graph(
        edges, players or [at % 2 for at in range(len(edges))], ends, scores, [(-limit, limit)] * len(edges)
    )


@pytest.mark.parametrize("engine", ENGINES)
def test_a_game_may_be_longer_than_pythons_recursion_limit(engine, backend):
    length = 5 * sys.getrecursionlimit()
    game = graph([[at + 1] for at in range(length)] + [[]], [0] * length + [7])
    settings = {"playout": length, "simulations": 2} if engine is mcts else {}
    result = engine(game, backend=backend, **settings)
    assert result.value == 7
    assert engine is mcts or result.actions == tuple(range(1, length + 1))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_repetition_is_a_draw_that_the_loser_takes(engine, backend):
    game = graph([[2, 1], [3, 0], [], []], [0, 0, -1, 1])
    result = engine(game, backend=backend)
    assert (result.value, result.actions, result.optimal) == (0, (1, 0), True)


BROKEN = {
    "no moves": ({"ends": [False] * 4}, "successors(3) has no moves"),
    "player": ({"players": [0, 1, 2, 0]}, "player(2) is 2, but a player is 0 or 1"),
    "outcome": ({"scores": [0.0, 0.0, 0.0, nan]}, "outcome(3) is NaN"),
}


@pytest.mark.parametrize("engine", [alpha_beta, mcts])
@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_game_gets_an_error_with_the_moves(engine, fault, backend):
    change, cause = BROKEN[fault]
    game = attrs.evolve(graph([[1], [2], [3], []], [0.0] * 4), **change)
    with pytest.raises(InputError) as caught:
        engine(game, backend=backend)
    moves = "1, 2" if fault == "player" else "1, 2, 3"
    assert str(caught.value).startswith(cause)
    assert str(caught.value).endswith(f"(after the moves {moves})")


def test_broken_hooks_get_errors_too(backend):
    game = graph([[1], [2], [3], []], [0.0, 0.0, nan, 4.0])
    with pytest.raises(InputError, match=r"evaluate\(2\) is NaN \(after the moves 1, 2\)"):
        alpha_beta(game, depth=2, score_moves=True, backend=backend)
    game.limits[1] = 5.0, 3.0
    with pytest.raises(InputError, match=r"least is above its most \(after the moves 1\)"):
        alpha_beta(game, backend=backend)
    game.limits[:2] = (-1.0, 1.0), (-9.0, 9.0)
    with pytest.raises(InputError, match="contradict each other"):
        alpha_beta(game, backend=backend)


def test_an_exception_in_a_method_is_pythons_own(backend):
    with pytest.raises(IndexError):
        alpha_beta(attrs.evolve(graph([[1], [2], []], [0] * 3), edges=[[1]]), backend=backend)


@pytest.mark.parametrize("engine", ENGINES)
def test_wrong_shapes_are_named(engine):
    class Weighted(Nim):
        def successors(self, state):
            return [(move, after, 1) for move, after in super().successors(state)]

    class Named(Nim):
        def outcome(self, state):
            return None if any(state[0]) else "first"

    class Listed(Nim):
        def initial(self):
            return [self.heaps, 0]

    for game, words in (Weighted, "not .move, next state."), (Named, "no number"), (Listed, "hashable"):
        with pytest.raises(InputError, match=words):
            engine(game((1, 2)))


@pytest.mark.parametrize(
    ("engine", "settings"),
    [
        (minimax, {"depth": -1}),
        (alpha_beta, {"depth": 2.5}),
        (alpha_beta, {"table_size": 1}),
        (mcts, {"simulations": 0}),
        (mcts, {"exploration": nan}),
        (mcts, {"seed": "x"}),
    ],
)
def test_a_bad_argument_is_named(engine, settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        engine(Nim((1, 2)), **settings)


def test_a_path_engine_points_to_those_for_games():
    with pytest.raises(InputError, match="which is a Game: use alpha_beta, minimax, mcts"):
        astar(Nim((1, 2)))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_game_that_is_over_has_its_outcome_and_no_move(engine, backend):
    result = engine(Nim((1, 2)), ((0, 0), 1), backend=backend)
    assert (result.value, result.actions, result.solution, result.optimal) == (1, (), None, True)


class Endless(Game):
    """Player 0 can win in three moves, by the last move of three. Every other line goes on for ever."""

    def initial(self):
        return ()

    def player(self, state):
        return len(state) % 2

    def successors(self, state):
        return [(move, (*state, move)) for move in range(3)]

    def outcome(self, state):
        return inf if len(state) == 3 and state[0] == state[2] == 2 else None


def test_deepening_proves_a_quick_win_in_an_endless_game():
    result = alpha_beta(Endless(), backend="python")
    assert (result.value, result.actions, result.optimal, result.depth) == (inf, (2, 0, 2), True, 3)
    assert mcts(Endless(), playout=3, backend="python").solution == 2


@pytest.mark.parametrize("engine", ENGINES)
def test_limits_stop_it(engine, backend):
    size = 200
    edges = [[(at * 7 + step) % size for step in range(1, 9)] for at in range(size)]
    game, cancel = graph(edges, [at % 11 - 5 for at in range(size)]), threading.Event()
    settings = {"simulations": None} if engine is mcts else {}
    for limits in Limits(nodes=2000), Limits(seconds=0.1):
        result = engine(game, limits=limits, backend=backend, **settings)
        assert (result.status, result.optimal) == (Status.LIMIT, False)
        assert result.stats.expanded <= (limits.nodes or inf)
        assert (result.value is None) == (engine is minimax) or limits.seconds
    cancel.set()
    result = engine(game, limits=Limits(cancel=cancel), backend=backend)
    assert (result.status, result.value, result.moves) == (Status.CANCELLED, None, ())


def test_the_switches_save_work_and_the_table_keeps_its_size(backend):
    def stats(**switches):
        return alpha_beta(Nim((2, 3, 5)), backend=backend, **switches).stats

    assert 2 * stats().expanded < min(stats(table_size=16).expanded, stats(table=False).expanded)
    assert stats(table_size=16).stored <= 16 < stats().stored


def test_ordering_saves_work_where_the_games_own_order_is_poor():
    class Sums(Game):
        def initial(self):
            return ()

        def player(self, state):
            return len(state) % 2

        def successors(self, state):
            return [(move, (*state, move)) for move in range(5)]

        def outcome(self, state):
            return sum(state[::2]) - sum(state[1::2]) if len(state) == 6 else None

    def expanded(**switches):
        return alpha_beta(Sums(), backend="python", **switches).stats.expanded

    assert 2 * expanded(table=False) < expanded(table=False, ordering=False)


def test_mcts_takes_no_notice_of_the_scale_of_the_scores():
    def visits(scale, shift):
        class Scaled(Nim):
            can_repeat = False

            def outcome(self, state):
                return None if any(state[0]) else (super().outcome(state) + shift) * scale

        return [move.visits for move in mcts(Scaled((5, 6, 7)), simulations=400, backend="python").moves]

    assert visits(1, 0) == visits(2.0**-40, 0) == visits(2**50, 0)
    assert max(visits(1, 1000)) < 200 and sum(visits(1, 1000)) == 400


def test_scores_that_do_not_compile_run_in_python():
    game = graph([[1, 2], [], []], [Fraction(0), Fraction(1, 3), Fraction(2, 5)])
    assert alpha_beta(game).value == minimax(game).value == mcts(game).value == Fraction(2, 5)
    huge = graph([[1, 2], [], []], [0, 2**62, 2**62 + 1])
    huge.limits[0] = 0, 2**62 + 1
    assert alpha_beta(huge, backend="python").value == 2**62 + 1
    with pytest.raises(NotCompilable, match="62 bits"):
        alpha_beta(huge, backend="native")


def test_a_move_need_not_compile():
    class Priced(Nim):
        def successors(self, state):
            return [
                (Fraction(take, 2), ((state[0][0] - take,), 1 - state[1]))
                for take in (1, 2)
                if take <= state[0][0]
            ]

    assert minimax(Priced((5,)), backend="native").solution == 1


def test_an_observer_hears_of_values_windows_and_cut_offs():
    game, events = (
        graph([[1, 2], [3, 4], [5, 6], [], [], [], []], [0, 0, 0, 3, 5, 2, 9], [0, 1, 1, 0, 0, 0, 0]),
        [],
    )
    result = alpha_beta(game, depth=2, table=False, ordering=False, observer=events.append)
    assert result.value == 3
    assert [state for kind, state, _ in events if kind == "generate"] == [0, 1, 3, 4, 2, 5]
    details = {(event.kind, event.state): event.details for event in events}
    assert details["generate", 2] == {"action": 2, "player": 1, "alpha": 3, "beta": inf}
    assert details["prune", 2] == {"value": 2, "skipped": 1, "alpha": 3, "beta": 2}
    assert details["backtrack", 0] == {"value": 3, "source": "moves"}


@pytest.mark.parametrize("engine", ENGINES)
def test_an_observer_changes_nothing(engine):
    for seed in range(10):
        game, events = random_graph(seed), []
        result, alone = engine(game, observer=events.append), engine(game, backend="python")
        assert (result.value, result.actions) == (textbook(game, 0), alone.actions)
        assert result.stats.expanded == alone.stats.expanded
        assert events[0] == ("generate", 0, 0) and events[-1] == ("backtrack", 0, 0)
