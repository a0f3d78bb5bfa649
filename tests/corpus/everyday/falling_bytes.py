"""Cross a square of memory, avoiding the corrupted cells."""

from dataclasses import dataclass

from searchcore import Problem

MOVES = {"^": (0, -1), "v": (0, 1), "<": (-1, 0), ">": (1, 0)}


@dataclass
class FallingBytes(Problem):
    size: int
    corrupted: set[tuple[int, int]]

    def initial(self):
        return (0, 0)

    def is_goal(self, pos):
        return pos == (self.size - 1, self.size - 1)

    def successors(self, pos):
        for arrow, (dx, dy) in MOVES.items():
            nxt = (pos[0] + dx, pos[1] + dy)
            if nxt not in self.corrupted and all(0 <= v < self.size for v in nxt):
                yield arrow, nxt, 1
