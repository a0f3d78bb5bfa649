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
    """When to give up: after so many seconds, expanded nodes or megabytes, or once `cancel` is set.

    Time spent compiling is not counted. Memory is counted above what the process held at the start.
    """

    seconds: float | None = attrs.field(default=None, validator=_amount)
    nodes: int | None = attrs.field(default=None, validator=_amount)
    memory_mb: float | None = attrs.field(default=None, validator=_amount)
    cancel: threading.Event | None = None
