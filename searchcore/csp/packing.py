"""A network's propagators as the array, `code`, that a kernel reads, and the choice of that kernel.

`code` starts with where each propagator is in it. There it has its *kind*, and then its fields. A kind is a
class's place among the kernel's classes, or a group's place after those. A member of a group has its place
in the group just before its kind.
"""

from __future__ import annotations

from array import array
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import attrs

from searchcore.csp.groups import Group, grouped
from searchcore.csp.looks import Look, watched
from searchcore.csp.network import Network

_BASIC = """
    differ.Differ distinct.Distinct word_singles.WordSingles singles.Singles member.Member sums.Sum
    precedence.Precedence unequal.Unequal supports.Supports table.CompactTable agree.Agreement
"""
_OTHERS = """
    lookup.Lookup gate.Gate element.Choice count.Tally regular.Automaton hall.Hall matching.Matching
    order.Order disjunctive.Disjunctive cumulative.Timetable
"""
KERNELS = _BASIC, _BASIC + _OTHERS
"""The propagators of each kernel. A model gets the first that will do, or its own if it has a user's code."""

_HOSTED = -1


class Packed(NamedTuple):
    classes: tuple[type, ...]
    code: array[int]
    groups: tuple[Group, ...]


def packed(network: Network, compile_users: bool, look: Look) -> Packed:
    if compile_users in network.packed:
        return network.packed[compile_users]  # type: ignore[no-any-return]
    propagators = list(network.propagators.values())
    groups = grouped(watched(propagators, look)) if compile_users else []
    used = {cls for cls in set(map(type, propagators)) if "constraint" not in attrs.fields_dict(cls)}
    classes = next(classes for classes in map(_classes, KERNELS) if used.issubset(classes))
    classes = tuple(cls for cls in classes if cls in used) if groups else classes
    kinds = {cls: [kind] for kind, cls in enumerate(classes)}
    members = {
        id(each): [k, kind]
        for kind, group in enumerate(groups, len(classes))
        for k, each in enumerate(watched(group, look))
    }
    code, starts = array("q", [0]) * len(propagators), dict[int, int]()
    for number, each in enumerate(watched(propagators, look)):
        head = kinds.get(type(each)) or members.get(id(each))
        record = head + _fields(each, code, starts) if head else [_HOSTED]
        code[number] = len(code) + len(head or record) - 1
        code.extend(record)
    result = Packed(classes, code, tuple(Group(group, look) for group in groups))
    if not groups:  # a constraint's attributes may change between searches
        network.packed[compile_users] = result
    return result


def _fields(propagator: Any, code: array[int], starts: dict[int, int]) -> list[int]:
    """An int takes a cell. A sequence takes two: where it is in `code`, and its length."""
    cells: list[int] = []
    for name, annotation in fields_of(propagator.__class__):
        value = getattr(propagator, name)
        if annotation == "int":
            cells.append(value)
            continue
        if id(value) not in starts:
            starts[id(value)] = len(code)
            if annotation == "Ints":
                code.extend(value)
            else:
                code.frombytes(value + bytes(-len(value) % 8) if annotation == "Bytes" else value.tobytes())
        cells += starts[id(value)], len(value)
    return cells


@cache
def fields_of(cls: Any) -> list[tuple[str, Any]]:
    """The name and the annotation of each field that is packed."""
    return [(field.name, field.type) for field in attrs.fields(cls) if field.type != "Any"]


@cache
def _classes(names: str) -> tuple[type, ...]:
    pairs = (name.split(".") for name in names.split())
    return tuple(getattr(import_module(f"searchcore.csp.propagators.{file}"), name) for file, name in pairs)
