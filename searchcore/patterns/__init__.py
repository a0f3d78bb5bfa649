"""Pattern databases: exact distances in a simpler puzzle, as a heuristic for the real one."""

from searchcore.patterns.database import PatternDatabase

__all__ = ["PatternDatabase"]
