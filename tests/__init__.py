"""A regular package, because w9-pathfinding installs a top-level `tests` that would hide this folder."""
