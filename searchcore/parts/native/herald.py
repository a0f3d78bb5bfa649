"""How a kernel tells Python of a better answer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.calling import Callback
from searchcore.parts.python import herald
from searchcore.parts.python.herald import WANTED

__unchecked__ = True


class Herald:
    """A part's `inputs` gives the kernel `Herald.line(run, decode)`, and its `__init__` makes this of it."""

    @staticmethod
    def line(call: Any, decode: Callable[[Any], Any]) -> Callback:
        return Callback(herald.Herald(call, decode).hear)

    def __init__(self, line: Any) -> None:
        self.hear, self.passing = line, 0

    def announce(self, value: Any, bound: Any, counts: Any, snapshot: Callable[[], Any]) -> None:
        if self.passing:
            self.passing -= 1
            return
        self.passing = p.call_back(self.hear, value, bound, counts)
        if self.passing == WANTED:
            self.passing = p.call_back(self.hear, value, bound, counts, snapshot())

    def prove(self, bound: Any) -> None:
        p.call_back(self.hear, None, bound)
