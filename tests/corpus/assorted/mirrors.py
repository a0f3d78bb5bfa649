"""Steer a beam of light to the far corner, turning or adding as few mirrors as possible."""

from collections.abc import Iterator
from enum import Enum

from searchcore import Problem


class Vec:
    __slots__ = ("x", "y")

    def __init__(self, x: int, y: int) -> None:
        self.x = x
        self.y = y

    def __add__(self, other: "Vec") -> "Vec":
        return Vec(self.x + other.x, self.y + other.y)

    def __neg__(self) -> "Vec":
        return Vec(-self.x, -self.y)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vec) and (self.x, self.y) == (other.x, other.y)

    def __hash__(self) -> int:
        return hash((self.x, self.y))

    def __repr__(self) -> str:
        return f"Vec({self.x}, {self.y})"


class Tile(Enum):
    EMPTY = "."
    SLASH = "/"
    BACKSLASH = "\\"


Beam = tuple[Vec, Vec]


def bounce(heading: Vec, tile: Tile) -> Vec:
    match tile:
        case Tile.SLASH:
            return -Vec(heading.y, heading.x)
        case Tile.BACKSLASH:
            return Vec(heading.y, heading.x)
        case _:
            return heading


class Mirrors(Problem[Beam, Tile]):
    def __init__(self, text: str, width: int) -> None:
        self._tiles = {Vec(*reversed(divmod(i, width))): Tile(ch) for i, ch in enumerate(text)}
        self._exit = Vec(width - 1, len(text) // width - 1)

    def initial(self) -> Beam:
        return Vec(0, 0), Vec(1, 0)

    def is_goal(self, beam: Beam) -> bool:
        position, _ = beam
        return position == self._exit

    def successors(self, beam: Beam) -> Iterator[tuple[Tile, Beam, int]]:
        position, heading = beam
        for tile in Tile:
            out = bounce(heading, tile)
            if position + out in self._tiles:
                yield tile, (position + out, out), int(tile is not self._tiles[position])
