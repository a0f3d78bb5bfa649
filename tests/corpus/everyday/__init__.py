"""Puzzles that use the rest of Python: strings, sets, dicts, enums, comprehensions and itertools."""
