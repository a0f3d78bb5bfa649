"""Connect Four: the exact score of a position, and a player for `searchcore play`."""

from problems.connect_four.plugin import PUZZLE, problem, solve
from problems.connect_four.rules import ConnectFour

__all__ = ["PUZZLE", "ConnectFour", "problem", "solve"]
