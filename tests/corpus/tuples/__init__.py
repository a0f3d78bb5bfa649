"""Puzzles made of numbers: states are ints, tuples and frozen records."""
