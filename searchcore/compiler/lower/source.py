"""First pass: a function as a syntax tree, with what the compiler needs to know about its scope."""

from __future__ import annotations

import ast
import functools
import linecache
import os
import sys
from types import CodeType, FunctionType

from searchcore.compiler.lower import scopes
from searchcore.compiler.lower.definitions import Definition, definition_of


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
        self.globals = {name for n in scopes.walk(self.body) if isinstance(n, ast.Global) for name in n.names}
        self.is_generator = any(isinstance(n, ast.Yield | ast.YieldFrom) for n in scopes.walk(self.body))
        self.internal = module.startswith("searchcore.")
        """Part of searchcore: errors in it are reported at the user's call."""
        self.unchecked = self.internal and unchecked
        """Compiled without overflow and bounds checks, because its module sets `__unchecked__ = True`."""
        self.outlined = self.internal and any(
            getattr(mark, "attr", None) == "outlined" for mark in getattr(node, "decorator_list", ())
        )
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


def is_foreign(obj: FunctionType | type) -> bool:
    """Whether it is part of Python's library or of NumPy, where an error would mean nothing to the user."""
    package = (obj.__module__ or "").partition(".")[0]
    if package == "functools" and isinstance(obj, FunctionType) and "_from_" in obj.__code__.co_name:
        return False  # what `total_ordering` adds is plain Python, and compiles as it stands
    if isinstance(obj, FunctionType):
        file = obj.__code__.co_filename
    else:
        file = getattr(sys.modules.get(obj.__module__), "__file__", None) or "<frozen"
    installed = file.startswith((os.path.dirname(os.__file__), "<frozen"))
    return package == "numpy" or (installed and package in sys.stdlib_module_names)


def function_of(function: FunctionType) -> Function:
    code = function.__code__
    module = function.__globals__.get("__name__") or ""
    if not module.startswith("searchcore."):
        linecache.lazycache(code.co_filename, function.__globals__)
    return _function_of(code, code.co_filename, module, function.__globals__.get("__unchecked__") is True)


@functools.lru_cache(maxsize=4096)
def _function_of(code: CodeType, file: str, module: str, unchecked: bool) -> Function:
    node = definition_of(code, trusted=module.startswith("searchcore."))
    scope = code.co_qualname.split(".")
    classes = [a for a, b in zip(scope, scope[1:], strict=False) if "<locals>" not in (a, b)]  # noqa: RUF007
    return Function(node, file, module, classes[-1] if classes else "", unchecked)
