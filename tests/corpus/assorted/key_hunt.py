"""Collect every key. A step is a whole walk to the next key, found by a flood fill."""

import string
from collections import deque
from functools import cache

from searchcore import Problem


class KeyHunt(Problem):
    def __init__(self, lines):
        self.maze = {(x, y): ch for y, line in enumerate(lines) for x, ch in enumerate(line)}
        self.where = {ch: p for p, ch in self.maze.items() if ch not in "#."}
        self.all_keys = set(self.where) & set(string.ascii_lowercase)

    @cache
    def routes(self, source):
        """For each key: how far it is, and the doors on the way."""
        found = {}
        seen = {self.where[source]}
        todo = deque([(self.where[source], 0, "")])
        while todo:
            (x, y), dist, doors = todo.popleft()
            ch = self.maze[x, y]
            if ch.islower() and ch != source:
                found[ch] = dist, set(doors)
            elif ch.isupper():
                doors += ch.lower()
            for p in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                if p not in seen and self.maze[p] != "#":
                    seen.add(p)
                    todo.append((p, dist + 1, doors))
        return found

    def initial(self):
        return "@", frozenset()

    def is_goal(self, state):
        return state[1] == self.all_keys

    def successors(self, state):
        at, held = state
        for key, (dist, doors) in self.routes(at).items():
            if key not in held and doors <= held:
                yield key, (key, held | {key}), dist
