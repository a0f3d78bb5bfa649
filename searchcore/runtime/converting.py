"""A quick guess at the time that a kernel's call will spend on converting a problem's data."""

from __future__ import annotations

import gc
from collections import deque
from itertools import islice
from typing import Any

_ITEM_SECONDS, _KEY_SECONDS = 4e-7, 2e-6
_SAMPLES, _DEEPEST = 3, 4


def converting_seconds(problem: Any) -> float:
    """From the sizes of its attributes, and of their first few items. It calls none of the user's code."""
    attributes = getattr(problem, "__dict__", {})
    slots = (each for each in gc.get_referents(problem) if each is not attributes)
    return sum(_seconds(value, 0) for value in (*attributes.values(), *slots))


def _seconds(value: Any, depth: int) -> float:
    base: Any = next(
        (cls for cls in (dict, set, frozenset, list, tuple, deque) if cls in type(value).__mro__), None
    )
    if base is None or depth > _DEEPEST or not (size := base.__len__(value)):
        return _ITEM_SECONDS
    samples = list(islice(dict.items(value) if base is dict else base.__iter__(value), _SAMPLES))
    each = sum(_seconds(item, depth + 1) for item in samples) / len(samples)
    return float(size * (each + _KEY_SECONDS * (base in (dict, set, frozenset))))
