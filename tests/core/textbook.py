"""Puzzles as courses set them: for aima-python's two editions, and for simpleai.

aima-python is not a package, so two small base classes stand in for it, with its interface.
"""

import math

from simpleai.search import SearchProblem

HARDEST = (8, 6, 7, 2, 5, 4, 3, 0, 1)
SOLVED = (1, 2, 3, 4, 5, 6, 7, 8, 0)


class ThirdEdition:
    def __init__(self, initial, goal=None):
        self.initial, self.goal = initial, goal

    def goal_test(self, state):
        return state in self.goal if isinstance(self.goal, list) else state == self.goal

    def path_cost(self, c, state1, action, state2):
        return c + 1


class FourthEdition:
    def __init__(self, initial=None, goal=None, **more):
        vars(self).update(more, initial=initial, goal=goal)

    def is_goal(self, state):
        return state == self.goal

    def action_cost(self, s, a, s1):
        return 1

    def h(self, node):
        return 0


class Tiles(ThirdEdition):
    def actions(self, state):
        row, col = divmod(state.index(0), 3)
        moves = ["UP", "DOWN", "LEFT", "RIGHT"]
        for move, blocked in ("UP", row == 0), ("DOWN", row == 2), ("LEFT", col == 0), ("RIGHT", col == 2):
            if blocked:
                moves.remove(move)
        return moves

    def result(self, state, action):
        blank, tiles = state.index(0), list(state)
        other = blank + {"UP": -3, "DOWN": 3, "LEFT": -1, "RIGHT": 1}[action]
        tiles[blank], tiles[other] = tiles[other], tiles[blank]
        return tuple(tiles)

    def h(self, node):
        return sum(tile not in (0, wanted) for tile, wanted in zip(node.state, self.goal, strict=True))


class Trip(ThirdEdition):
    def __init__(self, initial, goal, roads):
        super().__init__(initial, goal)
        self.roads = roads

    def actions(self, town):
        return list(self.roads[town].keys())

    def result(self, town, action):
        return action

    def path_cost(self, c, town, action, other):
        return c + self.roads[town][other]


class Route(FourthEdition):
    def actions(self, town):
        return self.roads[town]

    def result(self, town, action):
        return action if action in self.roads[town] else town

    def action_cost(self, town, action, other):
        return self.roads[town][other]

    def h(self, node):
        return math.dist(self.places[node.state], self.places[self.goal])

    def h_east(self, node):
        return abs(self.places[node.state][0] - self.places[self.goal][0])


class Drive(SearchProblem):
    def __init__(self, start, goal, roads, places):
        super().__init__(start)
        self.goal, self.roads, self.places = goal, roads, places

    def actions(self, town):
        yield from self.roads[town]

    def result(self, town, action):
        return action

    def is_goal(self, town):
        return town == self.goal

    def cost(self, town, action, other):
        return self.roads[town][other]

    def heuristic(self, town):
        return math.dist(self.places[town], self.places[self.goal])


class EightPuzzle(SearchProblem):
    def actions(self, state):
        row, col = divmod(state.index(0), 3)
        near = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
        return [state[3 * r + c] for r, c in near if 0 <= r < 3 and 0 <= c < 3]

    def result(self, state, tile):
        tiles = list(state)
        tiles[state.index(0)], tiles[state.index(tile)] = tile, 0
        return tuple(tiles)

    def is_goal(self, state):
        return state == SOLVED

    def heuristic(self, state):
        total = 0
        for at, tile in enumerate(state):
            if tile:
                total += abs(at // 3 - (tile - 1) // 3) + abs(at % 3 - (tile - 1) % 3)
        return total


class Spelling(SearchProblem):
    def actions(self, text):
        return list("ACEHRS") if len(text) < 6 else []

    def result(self, text, letter):
        return text + letter

    def is_goal(self, text):
        return text == "SEARCH"

    def heuristic(self, text):
        return 6 - len(text) + sum(1 if text[i] != "SEARCH"[i] else 0 for i in range(len(text)))
