"""Adapters: the rules, file formats and drawings of the built-in puzzles. None of them searches."""
