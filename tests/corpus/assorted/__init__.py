"""Puzzles that also use caches, Counter, fractions, exceptions, recursion and classes of their own."""
