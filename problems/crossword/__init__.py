"""Crosswords: fill a grid from a word list, so that no word appears twice.

>>> solve(["C__", "_#_", "___"], ["cat", "cow", "ten", "win", "zoo"], backend="python")
['CAT', 'O#E', 'WIN']
"""

from problems.crossword.creator import Crossword, CrosswordCreator
from problems.crossword.filling import problem, solve
from problems.crossword.grid import CrosswordError, Variable
from problems.crossword.plugin import PUZZLE
from problems.crossword.words import WordList

__all__ = [
    "PUZZLE",
    "Crossword",
    "CrosswordCreator",
    "CrosswordError",
    "Variable",
    "WordList",
    "problem",
    "solve",
]
