"""The Python that runs before each call of a kernel: it checks what was compiled in, and gathers the data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from attrs import evolve, frozen

from searchcore.compiler.link import identity
from searchcore.compiler.link.marshal import Mismatch

Bind = Callable[..., tuple[int, ...]]


class Origin(NamedTuple):
    """How another process gets its own copy of a pin. If `found`, it must then match this process's."""

    pin: str
    expression: str
    found: bool


@frozen
class Binder:
    """`steps` are lines of Python over the arguments and the pins; `words` are the kernel's inputs."""

    arguments: list[str]
    steps: list[str | Origin]
    words: list[str]
    pins: dict[str, Any]

    def function(self) -> Bind:
        """`bind(keep, *arguments)`, which gives the input words or raises `Mismatch`."""
        lines = [step for step in self.steps if isinstance(step, str)]
        body = [*lines, f"return ({''.join(f'{word}, ' for word in self.words)})"]
        names: dict[str, Any] = {"Mismatch": Mismatch, **self.pins}
        exec("\n    ".join([f"def bind(keep, {', '.join(self.arguments)}):", *body]), names)
        return names["bind"]  # type: ignore[no-any-return]

    def unlinked(self) -> Binder:
        """A copy to store. A pin with an origin is left out, or replaced by its digest."""
        pins = dict(self.pins)
        for step in self.steps:
            if isinstance(step, Origin):
                pins[step.pin] = identity.digest(pins[step.pin]) if step.found else None
        return evolve(self, pins=pins)

    def relink(self, args: Sequence[Any]) -> None:
        """Undo `unlinked` with this process's objects. Any exception means that they do not match."""
        seen: set[int] = set()

        def matching(obj: Any, digest: bytes) -> Any:
            if id(obj) in seen or identity.digest(obj) != digest:
                raise Mismatch
            seen.add(id(obj))
            return obj

        def line(step: str | Origin) -> str:
            if isinstance(step, str):
                return step
            pin, expression, found = step
            return f"{pin} = matching({expression}, {pin})" if found else f"{pin} = {expression}"

        names = {"Mismatch": Mismatch, "matching": matching, **self.pins}
        names.update(zip(self.arguments, args, strict=True))
        exec("\n".join(map(line, self.steps)), names)
        self.pins.update({pin: names[pin] for pin in self.pins})
