"""The state of one translation: where it is, what each variable holds, and what it has learnt of types."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any, NoReturn

from searchcore.compiler.ir import Block, Builder
from searchcore.compiler.lower.inputs import Inputs
from searchcore.compiler.lower.source import Function
from searchcore.compiler.lower.values import NONE, Generator, Instance, Value
from searchcore.compiler.types import Type
from searchcore.core.errors import NotCompilable


class Dead(Exception):
    """Control does not get past this point: it has jumped away, or hit a fault."""


class Retry(Exception):
    """A guess was too narrow. The hints are updated; the code under these call paths must be rewritten."""

    def __init__(self, *paths: int) -> None:
        self.paths = paths


class Frame:
    """One inlined call. `path` numbers its chain of call sites, and is the same on every rewrite."""

    def __init__(self, function: Function, path: int, caller: Frame | None, call: ast.AST) -> None:
        self.function, self.path, self.caller, self.call = function, path, caller, call
        self.outer: Frame | None = None
        """The frame of the enclosing function, for a closure."""
        self.owner: Value = NONE
        """The outermost function, whose globals and cells this frame sees."""
        self.subject: object = None
        """The outside object that is its first argument, if any."""
        self.returns: list[Edge] = []
        self.loops: list[tuple[list[Edge], list[Edge]]] = []
        """The breaks and the continues of each open loop."""
        self.consumer: Callable[[Value], None] | None = None
        self.keeps_actions = True
        self.captured = False


Variable = tuple[Frame | Instance | Generator, str]
Env = dict[Variable, Value]


class Edge:
    """An unfinished jump: a block with no terminator yet, the variables there, and a value it carries."""

    __slots__ = ("block", "env", "live", "value")

    def __init__(self, block: Block, env: Env, value: Value) -> None:
        self.block, self.env, self.value, self.live = block, env, value, True


class Hints:
    """Types are inferred by guessing narrow, writing the code, and rewriting it when a guess fails."""

    def __init__(self, hopeful: bool) -> None:
        self.hopeful = hopeful
        """Whether to bet that states keep the lengths that they start with."""
        self.paths: dict[Any, int] = {}
        self.parents = [0]
        self.loops: dict[Any, dict[tuple[int, str], Type]] = {}
        self.items: dict[Any, Type] = {}
        self.settled: dict[str, Type] = {}
        self.maybe_unbound: dict[int, list[str]] = {}
        self.uncounted: set[int] = set()

    def within(self, path: int, ancestor: int) -> bool:
        while path > ancestor:
            path = self.parents[path]
        return path == ancestor


OUTGROWN, RESHAPED, OUT_OF_MEMORY, PYTHON_ERROR = -1, -2, -3, -4
"""The ways out of a kernel other than a return or a fault. Faults are numbered from 0."""


class Context:
    def __init__(self, function: Function, arguments: int, hints: Hints) -> None:
        self.ir = Builder()
        self.inputs = Inputs(self.ir, arguments)
        self.hints = hints
        self.env: Env = {}
        self.node: ast.AST = function.node
        self.frame = Frame(function, 0, None, self.node)
        self.faults: dict[tuple[Any, ...], int] = {}
        self.layouts: dict[Type, int] = {}
        self.blamed: tuple[Type, list[str]] | None = None
        self.blame_store = "store volatile"
        self.hooks: list[str] = []
        self.blocks_owned = 0
        self._edges: list[Edge] = []
        self._exits: dict[int, Block] = {}

    @property
    def checked(self) -> bool:
        return not self.frame.function.unchecked

    def path(self, tag: object) -> int:
        """The number of the place being compiled."""
        paths = self.hints.paths
        key = (self.frame.path, self.node, tag)
        if key not in paths:
            paths[key] = len(self.hints.parents)
            self.hints.parents.append(self.frame.path)
        return paths[key]

    def leave(self, value: Value = NONE) -> Edge:
        self._edges.append(edge := Edge(self.ir.block, self.env, value))
        return edge

    def enter(self, edge: Edge) -> None:
        self.ir.block, self.env = edge.block, edge.env

    def checkpoint(self) -> Callable[[], None]:
        """A function that takes back all the code written from now on."""
        mark, env, frame, node, edges = (
            self.ir.mark(),
            dict(self.env),
            self.frame,
            self.node,
            len(self._edges),
        )

        def rollback() -> None:
            self.ir.rewind(mark)
            self.env, self.frame, self.node = dict(env), frame, node
            for edge in self._edges[edges:]:
                edge.live = False
            del self._edges[edges:]

        return rollback

    def _place(self) -> tuple[str | None, ast.AST | None]:
        """The user's file and construct that led here."""
        frame: Frame | None = self.frame
        node = self.node
        while frame is not None and frame.function.internal:
            node, frame = frame.call, frame.caller
        return (None, None) if frame is None else (frame.function.file, node)

    def refuse(self, cause: Any) -> NoReturn:
        """Give up compiling. `cause` says why and what to write instead, or is an error put off earlier."""
        if isinstance(cause, NotCompilable):
            raise cause
        file, node = self._place()
        error = describe(cause, file, node)
        if file is None:
            error.add_note(f"at {self.frame.function.file}, line {getattr(self.node, 'lineno', 0)}")
        raise error

    def _exit(self, reason: str | int) -> Block:
        if isinstance(reason, str):
            reason = self.faults.setdefault((reason, *self._place()), len(self.faults))
        if reason not in self._exits:
            block = self._exits[reason] = Block(f"exit{reason}")
            block.lines += [f"store i64 {reason}, ptr %reason", "br label %fault"]
            self.ir.cold.append(block)
        return self._exits[reason]

    def guard(self, condition: str, reason: str | int) -> None:
        """Leave the kernel, for this reason, unless the condition holds."""
        if condition == "false":
            self.fail(reason)
        if condition != "true":
            onward = self.ir.new_block()
            self.ir.fork(condition, onward, self._exit(reason), likely=True)
            self.ir.block = onward

    def fail(self, reason: str | int) -> NoReturn:
        """Leave the kernel. Python then repeats the call, and raises its own exception if it has one."""
        self.ir.jump(self._exit(reason))
        raise Dead


def describe(cause: str, file: str | None, node: ast.AST | None) -> NotCompilable:
    if node is None:
        return NotCompilable(cause)
    code = ast.unparse(node).partition("\n")[0]
    return NotCompilable(cause, file, getattr(node, "lineno", None), code[:77] + "..." * (len(code) > 77))
