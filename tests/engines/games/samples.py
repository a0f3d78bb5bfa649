"""Games for the tests: random graphs as data, so that they share kernels, and an oracle of their own."""

import random

import attrs

from searchcore import Game


@attrs.frozen
class Graph(Game):
    """Positions are numbers. Every column has an item for each; `ends` says which have an outcome."""

    edges: list
    players: list
    ends: list
    scores: list
    limits: list

    def initial(self):
        return 0

    def player(self, state):
        return self.players[state]

    def successors(self, state):
        for target in self.edges[state]:
            yield target, target

    def outcome(self, state):
        return self.scores[state] if self.ends[state] else None

    def evaluate(self, state):
        return self.scores[state]

    def bounds(self, state):
        return self.limits[state]


class Acyclic(Graph):
    """Its moves are text, and its keys are tuples, so it takes the other ways through the parts."""

    can_repeat = False

    def successors(self, state):
        return [(f"to {target}", target) for target in self.edges[state]]

    def key(self, state):
        return state % 3, state // 3


def random_graph(seed, cycles=True, score=lambda rng: rng.randint(-6, 6), widest=(-9, 9)):
    """A game with transpositions and extra turns, and with bounds that are right, and tight or loose."""
    rng = random.Random(seed)
    size = rng.randint(3, 11 if cycles else 22)
    ends = [at > 0 and (at == size - 1 or rng.random() < 0.25) for at in range(size)]
    edges = []
    for at in range(size):
        targets = range(size) if cycles else range(at + 1, min(size, at + 6))
        edges.append(rng.sample(targets, min(len(targets), rng.randint(1, 4))))
    players, scores = [rng.randrange(2) for _ in ends], [score(rng) for _ in ends]
    game = (Graph if cycles else Acyclic)(edges, players, ends, scores, [widest] * size)
    for at in range(size):
        if rng.random() < 0.5:
            known = [textbook(game, at)] + [scores[0] * 0 if abs(scores[0]) < 1e9 else 0.0] * cycles
            game.limits[at] = min(known) - rng.randrange(2), max(known) + rng.randrange(2)
    return game


def textbook(game, state, depth=None, line=()):
    """Minimax by recursion."""
    if (score := game.outcome(state)) is not None:
        return score
    if state in line:
        return 0
    if depth == 0:
        return game.evaluate(state)
    values = [textbook(game, to, depth and depth - 1, (*line, state)) for _, to in game.successors(state)]
    return min(values) if game.player(state) else max(values)


@attrs.frozen
class Nim(Game):
    """Whoever takes the last stick wins. It has none of the hooks."""

    heaps: tuple

    def initial(self):
        return self.heaps, 0

    def player(self, state):
        return state[1]

    def successors(self, state):
        heaps, player = state
        for i, heap in enumerate(heaps):
            for left in range(heap):
                yield (i, heap - left), ((*heaps[:i], left, *heaps[i + 1 :]), 1 - player)

    def outcome(self, state):
        return None if any(state[0]) else 1 if state[1] else -1
