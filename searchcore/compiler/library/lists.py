"""The methods of lists, which deques and bytearrays share."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import memory, sequences, sorting


def append(items: Any, item: Any) -> None:
    memory.push(items, item)


def extend(items: Any, more: Any) -> None:
    at_once = op.kind(items) == "bytearray" or (memory.is_mutable(more) and op.kind(more) == op.kind(items))
    if op.kind(items) == "bytearray" and op.kind(more) in ("str", "char"):
        op.fault("a bytearray takes no string")
    for item in tuple(more) if at_once else more:
        memory.push(items, item)


def add_in_place(items: Any, more: Any) -> None:
    """`items += more`."""
    if op.kind(items) == "bytearray" and memory.is_mutable(more) and items is more:
        op.fault("a bytearray cannot be added to itself")
    extend(items, more)


def insert(items: Any, index: int, item: Any) -> None:
    memory.insert_at(items, sequences.span(len(items), op.as_index(index), None)[0], item)


def pop(items: Any, index: int = -1) -> Any:
    memory.writable(items)
    index = op.as_index(index)
    at = index + len(items) if index < 0 else index
    if not 0 <= at < len(items):
        op.throw(IndexError, "there is no such item to pop")
    item = memory.peek(items, at)
    memory.remove_at(items, at)
    return item


def remove(items: Any, item: Any) -> None:
    memory.remove_at(
        items, sequences.index(items, sequences.byte(item) if op.kind(items) == "bytearray" else item)
    )


def clear(items: Any) -> None:
    memory.truncate(items, 0)


def copy(items: Any) -> Any:
    return memory.copy_as(items, op.kind(items))


def splice(items: Any, start: Any, stop: Any, new: Any) -> None:
    """`items[start:stop] = new`."""
    if op.kind(items) not in ("list", "bytearray") or (
        op.kind(items) == "bytearray" and op.kind(new) in ("str", "char")
    ):
        op.refuse("assigning to a slice compiles for a list or a bytearray")
    middle = tuple(new)
    first, size = sequences.span(len(items), start, stop)
    if size == len(middle):
        for i, item in enumerate(middle):
            memory.poke(items, first + i, item)
        return
    tail = items[first + size :]
    memory.truncate(items, first)
    extend(items, middle)
    extend(items, tail)


def reverse(items: Any) -> None:
    memory.changing(items)
    last = len(items) - 1
    for i in range(len(items) // 2):
        items[i], items[last - i] = items[last - i], items[i]


METHODS = {f.__name__: f for f in (append, extend, insert, pop, remove, clear, copy, reverse, sorting.sort)}
