"""Crosswords: fill a grid from a word list, so that no word appears twice.

>>> solve(["C__", "_#_", "___"], ["cat", "cow", "ten", "win", "zoo"], backend="python")
['CAT', 'O#E', 'WIN']
"""

from problems.crossword.cs50 import Crossword, CrosswordCreator
from problems.crossword.formats import WordList
from problems.crossword.plugin import PUZZLE, problem, solve
from problems.crossword.rules import CrosswordError, Variable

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
