"""A taxi with one seat takes each fare to where they are going."""

from enum import IntEnum

import attrs

from searchcore import Problem


class Move(IntEnum):
    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3


OFFSET = {Move.NORTH: (0, 1), Move.EAST: (1, 0), Move.SOUTH: (0, -1), Move.WEST: (-1, 0)}


@attrs.frozen
class Cab:
    at: tuple[int, int]
    waiting: tuple[str, ...]
    riding: str | None = None


@attrs.frozen
class Taxi(Problem):
    size: int
    pickup: dict[str, tuple[int, int]]
    dropoff: dict[str, tuple[int, int]]

    def initial(self):
        return Cab((0, 0), tuple(self.pickup))

    def is_goal(self, cab):
        return not cab.waiting and cab.riding is None

    def successors(self, cab):
        if cab.riding is None:
            for name in cab.waiting:
                if self.pickup[name] == cab.at:
                    others = tuple(n for n in cab.waiting if n != name)
                    yield f"pick up {name}", Cab(cab.at, others, name), 1
        elif self.dropoff[cab.riding] == cab.at:
            yield f"drop {cab.riding}", attrs.evolve(cab, riding=None), 1
        for move in Move:
            x, y = (a + b for a, b in zip(cab.at, OFFSET[move]))
            if 0 <= x < self.size and 0 <= y < self.size:
                yield move.name, attrs.evolve(cab, at=(x, y)), 1
