"""Word ladders: from one word to another, changing one letter a step, through words in a dictionary.

>>> solve("hit", "cog", ["hot", "dot", "dog", "lot", "log", "cog"])
['hit', 'hot', 'dot', 'dog', 'cog']

Words match whatever their letter case or Unicode form, and come back as the dictionary spells them.
"""

from problems.word_ladder.ladder import neighbors, problem, solve, solve_bidirectional
from problems.word_ladder.lexicon import Lexicon
from problems.word_ladder.puzzle import PUZZLE

__all__ = ["PUZZLE", "Lexicon", "neighbors", "problem", "solve", "solve_bidirectional"]
