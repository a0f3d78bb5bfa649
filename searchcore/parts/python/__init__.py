"""The parts as CPython runs them: dicts, lists and heaps of any hashable states."""
