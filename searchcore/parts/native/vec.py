"""A growable array."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from searchcore.compiler import primitives as p

__unchecked__ = True

T = TypeVar("T")


class Vec(Generic[T]):
    """Items of the same type as `like`; ints can be narrowed by a `dtype` such as "i4". Nothing is checked.

    Make one outside any loop. A `sparse` one is large and touched only here and there.
    """

    def __init__(self, like: T, dtype: str = "", sparse: bool = False) -> None:
        self.block = p.claim_block()
        self.items = p.no_items(like, dtype)
        self.sparse = sparse
        self.size = 0
        self.capacity = 0

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: int) -> T:
        item: T = self.items[index]
        return item

    def __setitem__(self, index: int, item: T) -> None:
        self.items[index] = item

    def __iter__(self) -> Iterator[T]:
        for i in range(self.size):
            yield self.items[i]

    def reserve(self, size: int) -> None:
        """Make room for this many items in all."""
        if p.unlikely(size > self.capacity):
            self.capacity = (2 * self.capacity if size < 2 * self.capacity else size) | 255
            self.items = p.resize_block(self.block, self.items, self.capacity, self.sparse)

    def append(self, item: T) -> None:
        self.reserve(self.size + 1)
        self.items[self.size] = item
        self.size += 1

    def append_if(self, item: T, wanted: bool) -> None:
        """With no branch, for a condition that cannot be predicted."""
        self.reserve(self.size + 1)
        self.items[self.size] = item
        self.size += wanted

    def pop(self) -> T:
        self.size -= 1
        return self[self.size]

    def clear(self) -> None:
        self.size = 0

    def resize(self, size: int) -> None:
        """Change the size; new items are zero."""
        self.reserve(size)
        if size > self.size:
            p.zero_fill(self.items, self.size, size - self.size)
        self.size = size

    def release(self) -> None:
        """Empty it, and give its memory back."""
        self.size = self.capacity = 0
        self.items = p.resize_block(self.block, self.items, 0, self.sparse)

    def swap(self, other: Vec[T]) -> None:
        """Exchange contents. (Two variables cannot exchange the objects themselves at run time.)"""
        self.block, other.block = other.block, self.block
        self.items, other.items = other.items, self.items
        self.size, other.size = other.size, self.size
        self.capacity, other.capacity = other.capacity, self.capacity

    def as_list(self) -> Any:
        """To return from a kernel: becomes a Python list."""
        return p.as_list(self.items, self.size)

    def as_bytes(self) -> Any:
        """To return from a kernel: becomes `bytes`."""
        return p.as_bytes(self.items, self.size)
