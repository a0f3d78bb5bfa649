"""Plain classes that are records in effect: `__init__` sets the fields, and `__eq__` compares them all."""

from __future__ import annotations

import ast
import dis
import functools
from types import CodeType
from typing import Any

from searchcore.compiler.lower.definitions import definition_of
from searchcore.compiler.types import classes
from searchcore.core.errors import NotCompilable

_MOST_FIELDS = 12


def field_names(cls: Any) -> tuple[str, ...] | None:
    """The attributes that the class's `__init__` sets, if it is a plain class with a few."""
    init = classes.written_method(cls, "__init__")
    if (
        init is None
        or cls.__module__.startswith("searchcore.")
        or classes.owner_of(cls, "__new__") is not object
    ):
        return None
    names = _stored(init.__code__)
    return names if 0 < len(names) <= _MOST_FIELDS else None


@functools.lru_cache(maxsize=256)
def _stored(code: CodeType) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(step.argval for step in dis.get_instructions(code) if step.opname == "STORE_ATTR")
    )


def compared_fields(code: CodeType) -> set[str] | None:
    """The fields that a written `__eq__` compares, if that is all it does after testing the other's class."""
    try:
        node = definition_of(code, trusted=False)
    except NotCompilable:
        return None
    if isinstance(node, ast.Lambda) or len(node.args.args) != 2:
        return None
    this, other = (argument.arg for argument in node.args.args)
    owner = code.co_qualname.split(".")[-2:][0]
    own_classes = owner, f"type({this})", f"{this}.__class__"
    tests = {f"isinstance({other}, {cls})" for cls in own_classes}
    match [
        each for each in node.body if not isinstance(getattr(each, "value", None), ast.Constant)
    ] + node.body[-1:]:
        case [ast.Return(answer), _]:
            pass
        case [ast.If(test, [ast.Return(answer)], []), *rest] if ast.unparse(test) in tests and len(rest) <= 2:
            pass
        case [ast.If(ast.UnaryOp(ast.Not(), test), [ast.Return()], []), ast.Return(answer), _] if (
            ast.unparse(test) in tests
        ):
            pass
        case _:
            return None
    terms = answer.values if isinstance(answer, ast.BoolOp) and isinstance(answer.op, ast.And) else [answer]
    found = [_compared(term, {this, other}) for term in terms if term and ast.unparse(term) not in tests]
    return set().union(*found) if all(found) else None


def _compared(term: ast.expr, objects: set[str]) -> set[str]:
    """The fields in `self.a == other.a` or `(self.a, self.b) == (other.a, other.b)`; otherwise none."""
    match term:
        case ast.Compare(ast.Attribute(ast.Name(a), x), [ast.Eq()], [ast.Attribute(ast.Name(b), y)]):
            return {x} if x == y and {a, b} == objects else set()
        case ast.Compare(ast.Tuple(xs), [ast.Eq()], [ast.Tuple(ys)]) if len(xs) == len(ys):
            each = [_compared(ast.Compare(x, [ast.Eq()], [y]), objects) for x, y in zip(xs, ys, strict=True)]
            return set().union(*each) if all(each) else set()
    return set()
