"""Second pass: which names belong to a function, and comprehensions rewritten as generator functions."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterable, Iterator
from itertools import chain

Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
SOURCE = ".0"
"""The parameter of a rewritten comprehension: its first iterable, which is evaluated outside it."""


def walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes of one scope, in order. Of an inner scope, only what it binds here by a walrus."""
    return chain.from_iterable(map(_walked, nodes))


@functools.lru_cache(maxsize=4096)
def _walked(root: ast.AST) -> list[ast.AST]:
    found, waiting = [], [root]
    while waiting:
        found.append(node := waiting.pop())
        if isinstance(node, Comprehension):
            found += (n.target for n in ast.walk(node) if isinstance(n, ast.NamedExpr))
        elif node._fields and not isinstance(node, (ast.FunctionDef, ast.Lambda)):
            waiting += reversed(list(ast.iter_child_nodes(node)))
    return found


@functools.lru_cache(maxsize=4096)
def assigned(node: ast.AST) -> tuple[str, ...]:
    """The names that a statement binds."""
    names = []
    for n in walk([node]):
        if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load):
            names.append(n.id)
        elif isinstance(n, ast.FunctionDef | ast.MatchAs | ast.MatchStar | ast.ExceptHandler) and n.name:
            names.append(n.name)
        elif isinstance(n, ast.alias):
            names.append(n.asname or n.name.partition(".")[0])
    return tuple(dict.fromkeys(names))


def local_names(arguments: ast.arguments, body: list[ast.stmt]) -> frozenset[str]:
    names = {n.arg for n in ast.iter_child_nodes(arguments) if isinstance(n, ast.arg)}
    names.update(name for statement in body for name in assigned(statement))
    outer = (n.names for n in walk(body) if isinstance(n, ast.Nonlocal | ast.Global))
    return frozenset(names.difference(*outer))


def as_generator(node: Comprehension) -> ast.FunctionDef:
    """`(e for x in xs if c)` as `def _(.0): for x in .0: if c: yield e`. A dict's items are pairs."""
    item = ast.Tuple([node.key, node.value], ast.Load()) if isinstance(node, ast.DictComp) else node.elt
    body: ast.stmt = ast.Expr(ast.Yield(item))
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            body = ast.If(test, [body], [])
        iterable = ast.Name(SOURCE, ast.Load()) if clause is node.generators[0] else clause.iter
        body = ast.copy_location(ast.For(clause.target, iterable, [body], []), clause.iter)
    outer = ast.Nonlocal([n.target.id for n in ast.walk(node) if isinstance(n, ast.NamedExpr)])
    definition = ast.parse("def comprehension(_): pass").body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.args.args[0].arg, definition.body = SOURCE, [outer, body]
    for made in ast.walk(definition):  # messages show these as the user wrote them
        if isinstance(made, ast.stmt | ast.Yield) or getattr(made, "id", None) == SOURCE:
            vars(made)["written_as"] = node
    return ast.fix_missing_locations(ast.copy_location(definition, node))


@functools.lru_cache(maxsize=4096)
def mentioned(node: ast.AST) -> tuple[str, ...]:
    """Every name in a function, and in the functions inside it."""
    return tuple(dict.fromkeys(n.id for n in ast.walk(node) if isinstance(n, ast.Name)))


def action_names(body: list[ast.stmt]) -> set[str]:
    """The variables that are read only in the first field of an `(action, state, weight)`."""
    nodes = [n for statement in body for n in ast.walk(statement)]
    steps = (n for n in nodes if isinstance(n, ast.Tuple) and len(n.elts) == 3)
    in_actions = {n for step in steps for n in ast.walk(step.elts[0])}
    reads = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    return {n.id for n in reads if n in in_actions} - {n.id for n in reads if n not in in_actions}


@functools.lru_cache(maxsize=4096)
def yields(node: ast.AST) -> bool:
    return any(isinstance(n, ast.Yield | ast.YieldFrom) for n in walk([node]))
