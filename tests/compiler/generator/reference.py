"""What Python makes of a program: its results as exact text, within a budget of steps and sizes."""

import array
import dataclasses
import enum
import sys
from collections import defaultdict, deque
from contextlib import contextmanager

import attrs
import numpy as np

_STEPS, _LONGEST, _WIDEST = 30_000, 3_000, 2_000
_COLLECTIONS = (tuple, list, deque, set, frozenset)


class TooBig(BaseException):
    """The program runs too long, or builds too much, to be worth comparing."""


def exact(value):
    """Text that is the same only for equal values of the same types. A NumPy scalar counts as Python's."""
    value = value.item() if isinstance(value, np.generic) else value
    cls = type(value)
    if isinstance(value, enum.Enum):
        return f"{cls.__name__}.{value._name_ or value._value_}"
    if isinstance(value, np.ndarray | array.array):  # no state holds one, so no kernel need give one back
        return exact(value.tolist())
    if isinstance(value, dict):
        items = [f"{exact(key)}: {exact(held)}" for key, held in dict.items(value)]
    elif base := next((base for base in _COLLECTIONS if isinstance(value, base)), None):
        items = list(map(exact, base.__iter__(value)))
        items = sorted(items) if base in (set, frozenset) else items
    elif attrs.has(cls) or dataclasses.is_dataclass(cls):
        fields = attrs.fields(cls) if attrs.has(cls) else dataclasses.fields(cls)
        items = [f"{field.name}={exact(getattr(value, field.name, ...))}" for field in fields]
    elif cls.__repr__ is object.__repr__ and isinstance(getattr(value, "__dict__", None), dict):
        items = [f"{name}={exact(held)}" for name, held in vars(value).items()]
    else:
        return repr(value) if cls.__module__ == "builtins" else f"{cls.__name__}({value!r})"
    return f"{cls.__name__}({', '.join(items)})"


def outside_data(module):
    """The exact text of the data that a function can reach, but for what changes when it is merely read."""
    names = {**vars(module.Holder), **vars(module.p), **vars(module)}
    return [
        exact(value)
        for name, value in names.items()
        if name in ("a", "b") or name.startswith(("field", "member", "SHARED", "GLOBAL", "TABLE"))
        if not (isinstance(value, defaultdict) or type(value).__module__.startswith("networkx"))
    ]


@contextmanager
def budget(file):
    """Raise `TooBig` in code from this file that goes on too long, or whose variables grow too large."""
    steps = 0

    def trace(frame, event, argument):
        nonlocal steps
        if frame.f_code.co_filename != file:
            return None
        steps += 1
        if steps > _STEPS or any(map(_is_large, frame.f_locals.values())):
            raise TooBig
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


def _is_large(value):
    if type(value) is int:
        return value.bit_length() > _WIDEST
    return type(value) in (*_COLLECTIONS, str, bytes, bytearray) and len(value) > _LONGEST
