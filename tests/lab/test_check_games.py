"""`check` finds each mistake in a game, with the moves that lead to it, and accuses no sound game."""

from math import nan

import attrs
import pytest

from problems import connect_four
from searchcore import check
from tests.engines.games.samples import Nim, random_graph, textbook


class Stuck(Nim):
    def outcome(self, state):
        return None


class ThirdPlayer(Nim):
    def player(self, state):
        return state[1] + (sum(state[0]) == 1) * 2


class NotANumber(Nim):
    def outcome(self, state):
        return None if any(state[0]) else nan


class NoEstimate(Nim):
    def evaluate(self, state):
        return None


class Triples(Nim):
    def successors(self, state):
        return [(*step, 1) for step in super().successors(state)]


class ForgetsThePlayer(Nim):
    def key(self, state):
        return state[0]


class CountsSticks(Nim):
    def key(self, state):
        return sum(state[0]), state[1]


class MoverNeverLoses(Nim):
    def bounds(self, state):
        return (-1, 0) if state[1] else (0, 1)


class Reversed(Nim):
    def bounds(self, state):
        return 1, -1


class Passing(Nim):
    can_repeat = False

    def successors(self, state):
        return [*super().successors(state), ("pass", (state[0], 1 - state[1]))]


class Raising(Nim):
    def evaluate(self, state):
        return 1 / state[0][0]


@pytest.mark.parametrize(
    ("cls", "kind", "words"),
    [
        (Stuck, "no-moves", "has no moves"),
        (ThirdPlayer, "player", "0 or 1"),
        (NotANumber, "score", "NaN"),
        (NoEstimate, "score", "no number"),
        (Triples, "bad-step", "(move, next state)"),
        (ForgetsThePlayer, "key", "different players"),
        (CountsSticks, "key", "have one key"),
        (MoverNeverLoses, "bounds", "best play from there scores"),
        (Reversed, "bounds", "least is above"),
        (Passing, "repetition", "after 2 moves"),
        (Raising, "error", "ZeroDivisionError"),
    ],
)
def test_a_mistake_is_found_with_the_moves_to_it(cls, kind, words):
    game = cls((2, 3))
    (finding,) = check(game, native=False).findings
    assert finding.kind == kind and words in finding.message
    state = game.initial()
    for move in finding.actions:
        state = dict(game.successors(state))[move]
    assert state == finding.state
    assert check(game, native=False, ignore=[kind]).ok


def test_wrong_hooks_are_found_in_a_game_too_large_to_explore():
    class Greedy(type(connect_four.problem())):
        def bounds(self, state):
            least, most = super().bounds(state)
            return least, max(least, min(most, 0))

    class Heights(type(connect_four.problem())):
        def key(self, state):
            return state[1]

    for cls, kind in (Greedy, "bounds"), (Heights, "key"):
        report = check(cls(), native=False, max_states=600)
        assert [finding.kind for finding in report.findings] == [kind] and not report.coverage.complete


def test_sound_games_pass_and_a_bound_that_is_off_by_one_does_not():
    for seed in range(40):
        game = random_graph(seed, cycles=seed % 2)
        report = check(game, native=False)
        assert report.ok and report.coverage.complete, report
        truth = textbook(game, 0)
        wrong = attrs.evolve(game, limits=[(truth + 1, 9), *game.limits[1:]])
        assert [finding.kind for finding in check(wrong, native=False).findings] == ["bounds"]


def test_the_back_ends_are_compared():
    report = check(random_graph(1))
    assert report.compiles and "Both back ends give the same answer under alpha_beta" in str(report)
