"""A first guess at the fields that a loop sets. A wrong guess costs time only: the loop is written again."""

from __future__ import annotations

import ast
import dis
import functools
from types import CodeType, FunctionType
from typing import Any

from searchcore.compiler.lower.context import Context, Variable
from searchcore.compiler.lower.values import Const, Instance, Val

_IMPLIED = ("__setitem__", "__getitem__", "__iter__")


def fields_set(cx: Context, loop: ast.stmt) -> list[Variable]:
    """Follows the loop's calls by name alone, through the classes of the instances in hand."""
    called, stored = map(set, _in_syntax(loop))
    function, owner = cx.frame.function, cx.frame.owner
    if not (called or stored) or function.module.startswith("searchcore.compiler."):
        return []
    fields = [(holder, name) for holder, name in cx.env if isinstance(holder, Instance) and holder.cls]
    spaces = [vars(base) for cls in {holder.cls for holder, _ in fields} for base in cls.__mro__[:-1]]
    spaces += [owner.obj.__globals__] if isinstance(owner, Const) else []
    waiting = [*called, *_IMPLIED] if fields else []
    while waiting:
        for each in _functions(spaces, waiting.pop()):
            names, more = _in_code(each.__code__)
            if not any(space is each.__globals__ for space in spaces):
                spaces.append(each.__globals__)
            waiting += names - called
            called |= names
            stored |= more
    return [field for field in fields if field[1] in stored and _is_number_or_data(cx.env[field])]


def _is_number_or_data(value: object) -> bool:
    return isinstance(value, Val) or (isinstance(value, Const) and type(value.obj) in (int, float, bool))


def _functions(spaces: list[Any], name: str) -> list[FunctionType]:
    return [space[name] for space in spaces if isinstance(space.get(name), FunctionType)]


@functools.lru_cache(maxsize=4096)
def _in_syntax(loop: ast.stmt) -> tuple[frozenset[str], frozenset[str]]:
    nodes = list(ast.walk(loop))
    callees = (node.func for node in nodes if isinstance(node, ast.Call))
    stores = (n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store))
    return frozenset(getattr(each, "attr", getattr(each, "id", "")) for each in callees), frozenset(stores)


@functools.lru_cache(maxsize=4096)
def _in_code(code: CodeType) -> tuple[frozenset[str], frozenset[str]]:
    stores = (step.argval for step in dis.get_instructions(code) if step.opname == "STORE_ATTR")
    return frozenset(code.co_names), frozenset(stores)
