"""Word ladders: from one word to another, changing one letter a step, through words in a dictionary.

>>> solve("hit", "cog", ["hot", "dot", "dog", "lot", "log", "cog"])
['hit', 'hot', 'dot', 'dog', 'cog']

Words match whatever their letter case or Unicode form, and come back as the dictionary spells them.
"""

from problems.word_ladder.fast import Lexicon
from problems.word_ladder.plugin import PUZZLE, neighbors, problem, solve, solve_bidirectional

__all__ = ["PUZZLE", "Lexicon", "neighbors", "problem", "solve", "solve_bidirectional"]
