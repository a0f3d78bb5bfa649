"""First pass: find a function's source, and make sure that it is the code that Python is running."""

from __future__ import annotations

import ast
import dis
import functools
import linecache
import os
import sys
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from searchcore.compiler.lower import scopes
from searchcore.core.errors import NotCompilable

Definition = ast.FunctionDef | ast.Lambda


class Function:
    """A function's syntax tree and what the compiler needs to know about its scope."""

    def __init__(self, node: Definition, file: str, module: str, owner: str, unchecked: bool) -> None:
        self.node, self.file, self.module, self.owner = node, file, module, owner
        self.name = getattr(node, "name", "<lambda>")
        self.body: list[ast.stmt] = (
            [ast.copy_location(ast.Return(node.body), node.body)]
            if isinstance(node, ast.Lambda)
            else node.body
        )
        self.locals = scopes.local_names(node.args, self.body)
        self.is_generator = any(isinstance(n, ast.Yield | ast.YieldFrom) for n in scopes.walk(self.body))
        self.internal = module.startswith("searchcore.")
        """Part of searchcore: errors in it are reported at the user's call."""
        self.unchecked = self.internal and unchecked
        """Compiled without overflow and bounds checks, because its module sets `__unchecked__ = True`."""
        self.action_names = set() if self.internal else scopes.action_names(self.body)
        self._inner: dict[ast.AST, Function] = {}

    def inner(self, node: Definition | scopes.Comprehension) -> Function:
        """A function or comprehension written inside this one."""
        if node not in self._inner:
            tree = node if isinstance(node, Definition) else scopes.as_generator(node)
            self._inner[node] = Function(tree, self.file, self.module, self.owner, self.unchecked)
        return self._inner[node]

    def mangled(self, name: str) -> str:
        private = self.owner and name.startswith("__") and not name.endswith("__")
        return f"_{self.owner.lstrip('_')}{name}" if private else name


def is_foreign(function: FunctionType) -> bool:
    """Whether it is part of Python's library or of NumPy, where an error would mean nothing to the user."""
    package = (function.__module__ or "").partition(".")[0]
    installed = function.__code__.co_filename.startswith((os.path.dirname(os.__file__), "<frozen"))
    return package == "numpy" or (installed and package in sys.stdlib_module_names)


def function_of(function: FunctionType) -> Function:
    code = function.__code__
    module = function.__globals__.get("__name__") or ""
    if not module.startswith("searchcore."):
        linecache.lazycache(code.co_filename, function.__globals__)
    return _function_of(code, code.co_filename, module, function.__globals__.get("__unchecked__") is True)


@functools.lru_cache(maxsize=4096)
def _function_of(code: CodeType, file: str, module: str, unchecked: bool) -> Function:
    internal = module.startswith("searchcore.")
    for _ in range(2):
        text = "".join(linecache.getlines(file))
        node = _definition(code, text, file, internal) if text else None
        if node is not None:
            scope = code.co_qualname.split(".")
            classes = [a for a, b in zip(scope, scope[1:], strict=False) if "<locals>" not in (a, b)]  # noqa: RUF007
            return Function(node, file, module, classes[-1] if classes else "", unchecked)
        linecache.checkcache(file)
    if text and file != "<string>":  # `exec` and `python -c` share that name
        cause = f"the source of {code.co_qualname} has changed since it was imported; reload the module"
    else:
        cause = f"{code.co_qualname} has no source to compile; define it in a file or a notebook cell"
    raise NotCompilable(cause, file, code.co_firstlineno)


@functools.lru_cache(maxsize=64)
def _definitions(text: str) -> dict[int, list[Definition]]:
    """The functions of a file by their first line."""
    found: dict[int, list[Definition]] = {}
    nodes: list[Any] = [ast.parse(text)]
    lambdas = "lambda" in text
    while nodes:
        node = nodes.pop()
        if isinstance(node, Definition):
            found.setdefault((getattr(node, "decorator_list", None) or [node])[0].lineno, []).append(node)
        nodes += (n for n in ast.iter_child_nodes(node) if lambdas or not isinstance(n, ast.expr))
    return found


@functools.lru_cache(maxsize=16)
def _compiled(text: str, file: str) -> list[CodeType]:
    return list(_nested(compile(text, file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _definition(code: CodeType, text: str, file: str, internal: bool) -> Definition | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = _definitions(text).get(code.co_firstlineno, [])
            fresh = [] if internal else _compiled(text, file)
    except (SyntaxError, ValueError):
        return None
    nodes = [node for node in nodes if getattr(node, "name", "<lambda>") == code.co_name]
    if len(nodes) > 1:
        nodes = [node for node in nodes if _is_body(node, code)]
    # pytest rewrites the assert statements of test modules, so their code cannot be compared.
    if not internal and not any("@pytest_ar" in c.co_names for c in _nested(code)):
        twins = (c for c in fresh if (c.co_firstlineno, c.co_name) == (code.co_firstlineno, code.co_name))
        if not any(twin == code or _meaning(twin) == _meaning(code) for twin in twins):
            return None
    return nodes[-1] if nodes else None


def _is_body(node: Definition, code: CodeType) -> bool:
    """Whether the code's instructions lie within this one of several lambdas on a line."""
    body: Any = node.body
    spans = [((a, c), (b, d)) for a, b, c, d in code.co_positions() if a and b and c is not None and d]
    start, end = (node.lineno, node.col_offset), (body.end_lineno, body.end_col_offset)
    return bool(spans) and all(start <= first and last <= end for first, last in spans)


def _meaning(code: CodeType) -> list[Any]:
    """The instructions, less what depends on how much of the file was compiled along with them."""
    steps: list[Any] = [code.co_varnames]
    for step in dis.get_instructions(code):
        if step.opname not in ("PUSH_NULL", "EXTENDED_ARG", "NOP"):
            argument = None if step.opcode in dis.hasjrel else step.argval
            shown = _meaning(argument) if isinstance(argument, CodeType) else (type(argument), argument)
            steps.append((step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), shown))
    return steps
