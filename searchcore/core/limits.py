"""The limits that a caller can put on a search."""

from __future__ import annotations

from numbers import Real
from typing import TYPE_CHECKING, Any

import attrs

from searchcore.core.errors import InputError

if TYPE_CHECKING:
    import threading


def _amount(_: object, field: attrs.Attribute[Any], value: Any) -> None:
    if value is not None and not (isinstance(value, Real) and float(value) >= 0):
        raise InputError(f"Limits.{field.name} must be a number, 0 or more, or None; got {value!r}")


@attrs.frozen
class Limits:
    """When a search should give up. Any limit that is left out does not apply.

    Attributes:
        seconds: The most time that it may take. Under `backend="native"`, compiling does not count.
        nodes: The most states that it may expand.
        memory_mb: The most megabytes that it may use, above what the process held when it began.
        cancel: A `threading.Event` that stops it when set.
    """

    seconds: float | None = attrs.field(default=None, validator=_amount)
    nodes: int | None = attrs.field(default=None, validator=_amount)
    memory_mb: float | None = attrs.field(default=None, validator=_amount)
    cancel: threading.Event | None = None
