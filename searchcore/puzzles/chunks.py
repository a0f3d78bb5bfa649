"""Runs of small instances, kept as bytes until one of them is wanted as a problem."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import attrs

from searchcore.core.errors import InputError

_FEWEST, _MOST = 12, 800


@attrs.frozen
class Chunk(Sequence[Any]):
    """A sequence of small instances that are held as bytes, for a puzzle's `solve_many`.

    `data` holds a record of `size` bytes for each. Reading an item makes its problem, with `build(record)`.
    """

    data: bytes
    size: int
    build: Callable[[bytes], Any]

    def __len__(self) -> int:
        return len(self.data) // self.size

    def __getitem__(self, index: Any) -> Any:
        starts = range(0, len(self.data), self.size)[index]
        if isinstance(starts, range):
            return attrs.evolve(self, data=b"".join(self.data[at : at + self.size] for at in starts))
        return self.build(self.data[starts : starts + self.size])

    @classmethod
    def gather(
        cls, items: Iterable[Any], size: int, build: Callable[[bytes], Any], *, wait: bool = True
    ) -> Iterator[Any]:
        """Group a reader's items into chunks, keeping their order.

        An item is the bytes of one or more records, which join a chunk, or anything else, which passes
        through. Without `wait`, no record waits for later ones, as suits a person typing.
        """
        waiting = bytearray()

        def flushed() -> Sequence[Any]:
            chunk = cls(bytes(waiting), size, build)
            waiting.clear()
            return [chunk] if len(chunk) >= _FEWEST else chunk

        try:
            for item in items:
                if not isinstance(item, bytes):
                    yield from (*flushed(), item)
                    continue
                waiting += item
                if len(item) > size or len(waiting) >= size * _MOST or not wait:
                    yield from flushed()
        except InputError:
            yield from flushed()
            raise
        yield from flushed()
