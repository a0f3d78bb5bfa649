"""What `keys()`, `values()` and `items()` give: views that show a dict as it is when they are read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import memory


def keys(table: Any) -> Any:
    return Keys(table)


def values(table: Any) -> Any:
    return Values(table)


def items(table: Any) -> Any:
    return Items(table)


mapping_keys, mapping_values, mapping_items = keys, values, items


def mapping_get(table: Any, key: Any, default: Any = None) -> Any:
    try:
        return table[key]
    except KeyError:
        return default


def mapping_contains(table: Any, key: Any) -> bool:
    try:
        table[key]
    except KeyError:
        return False
    return True


def _pairs(table: Any) -> Any:
    return memory.pairs(table) if op.is_dict(table) else ((key, table[key]) for key in table)


@dataclass(frozen=True, eq=False)
class _View:
    table: Any

    def __len__(self) -> int:
        return len(self.table)

    def __eq__(self, other: object) -> bool:
        op.refuse("comparing a view of a dict does not compile; make a set or a list of it")


class Values(_View):
    def __iter__(self) -> Any:
        for _, value in _pairs(self.table):
            yield value


class Items(_View):
    def __iter__(self) -> Any:
        yield from _pairs(self.table)

    def __contains__(self, pair: Any) -> bool:
        if op.kind(pair) != "tuple":
            op.refuse("only a pair can be looked for among a dict's items")
        return len(pair) == 2 and pair[0] in self.table and op.same(self.table.get(pair[0]), pair[1])


class Keys(_View):
    def __iter__(self) -> Any:
        yield from self.table

    def __contains__(self, key: Any) -> bool:
        return key in self.table

    def __and__(self, other: Any) -> Any:
        return set(self.table).intersection(other)

    def __or__(self, other: Any) -> Any:
        return set(self.table).union(other)

    def __sub__(self, other: Any) -> Any:
        return set(self.table).difference(other)

    def __xor__(self, other: Any) -> Any:
        return set(self.table).symmetric_difference(other)
