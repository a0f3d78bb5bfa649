"""Parts that tell an observer what they do. Loops and plain parts then need no `if observer`.

The part `X` of `parts.python.M` is observed by mixing in `TellingX` of the module `M` in this package. A part
that has no such class takes that of its nearest base.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from math import inf
from typing import Any

from searchcore.core.result import Event


@functools.cache
def observed(part: type) -> type:
    """The subclass of a Python part that sends `Event`s."""
    for base in part.__mro__:
        module = f"{__name__}.{base.__module__.rpartition('.')[2]}"
        if find_spec(module) and (telling := getattr(import_module(module), f"Telling{base.__name__}", None)):
            return type(part.__name__, (telling, part), {})
    raise TypeError(f"the part {part.__name__} has no telling class in {__name__}")


Base: Any = object
"""Each telling class is mixed in before a part, so its `super()` is that part."""


class Telling(Base):  # type: ignore[misc]
    def tell(self, kind: str, state: Any, depth: int, **details: Any) -> None:
        event = Event(kind, state, depth)
        event.details = details
        self.call.observer(event)


class TellingStack(Telling):
    """For a part that keeps a `stack`, and takes the `steps` out of its top one at a time."""

    def is_step(self, weight: Any) -> Any:
        return weight != inf

    def told(self, steps: Iterator[Any], cost: Any = None) -> Iterator[Any]:
        """The steps, each told as it is taken. `cost` is that of the path so far, if the part has one."""
        for step in steps:
            action, self.placed, weight = step
            if self.is_step(weight):
                details = {"action": action, "weight": weight} if self.stack else {}
                if cost is not None and isinstance(weight, int | float):
                    details["g"] = cost + weight
                self.tell("generate", self.placed, len(self.stack), **details)
            yield step
