"""The state of one translation: where it is, what each variable holds, and what it has learnt of types."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NoReturn

from searchcore.compiler.ir import Block, Builder
from searchcore.compiler.link.calling import Guesses
from searchcore.compiler.lower.inputs import Inputs
from searchcore.compiler.lower.source import Function
from searchcore.compiler.lower.values import NONE, Generator, Instance, Unstorable, Value
from searchcore.compiler.types import Type
from searchcore.core.errors import NotCompilable

if TYPE_CHECKING:
    from searchcore.compiler.lower.subroutines import Subroutine


class TooBig(Exception):
    """The translation has spent its budget. The arguments are those for `describe`."""


class Dead(Exception):
    """Control does not get past this point: it has jumped away, or hit a fault."""


class Retry(Exception):
    """A guess was too narrow. The hints are updated; the code under these call paths must be rewritten."""

    def __init__(self, *paths: int) -> None:
        self.paths = paths


class Handler:
    """An `except` clause, and the ways into it by the class that is raised."""

    def __init__(self, classes: tuple[type, ...]) -> None:
        self.classes = classes
        self.edges: dict[type, list[Edge]] = {}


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
        self.arguments: Sequence[Value] = ()
        self.returns: list[Edge] = []
        self.loops: list[tuple[list[Edge], list[Edge]]] = []
        """The breaks and the continues of each open loop."""
        self.handlers: tuple[Handler, ...] = ()
        """What may catch an exception here, the innermost first."""
        self.handling: type | None = None
        """The class that a bare `raise` raises again."""
        self.consumer: Callable[[Value], None] | None = None
        self.consumer_sets: Sequence[Variable] = ()
        """A guess at the variables that the consumer sets."""
        self.keeps_actions = True
        self.captured = False


Variable = tuple[Frame | Instance | Generator, str]
Env = dict[Variable, Value]


class Edge:
    """An unfinished jump: a block with no terminator yet, the variables there, and a value it carries."""

    __slots__ = ("block", "env", "live", "value")

    def __init__(self, block: Block, env: Env, value: Value) -> None:
        self.block, self.env, self.value, self.live = block, env, value, True


class Effects:
    """The variables, and the sites of containers, that some code reads and writes; and the sites in it."""

    def __init__(self) -> None:
        self.reads: set[Any] = set()
        self.writes: set[Any] = set()
        self.made: set[Any] = set()


class Hints:
    """Types are inferred by guessing narrow, writing the code, and rewriting it when a guess fails."""

    def __init__(self, guesses: Guesses, pause: Callable[[], None]) -> None:
        self.guesses, self.pause = guesses, pause
        """`pause` is called often. It may wait, or end the translation with an exception."""
        self.paths: dict[Any, int] = {}
        self.parents = [0]
        self.loops: dict[Any, dict[tuple[int, str], Type]] = {}
        self.items: dict[Any, Type] = {}
        self.narrow: dict[Any, bool] = {}
        """For the site of a list, whether it is a row of bytes."""
        self.resized: set[Any] = set()
        """The sites of such rows whose length changes."""
        self.settled: dict[str, Type] = {}
        self.maybe_unbound: dict[int, list[str]] = {}
        self.uncounted: set[int] = set()
        self.rolled: set[int] = set()
        """The loops that are too big to unroll."""
        self.recursive: set[Function] = set()
        self.fields: dict[type, dict[str, Type]] = {}
        """For each class whose instances live in memory, the types of its fields."""
        self.watched: set[Type] = set()
        """The defaultdicts from outside in which the key that a look-up adds would be noticed."""
        self.inferred: dict[int, tuple[Any, Type]] = {}
        self.spent = 0
        """The code written by earlier passes."""

    def within(self, path: int, ancestor: int) -> bool:
        while path > ancestor:
            path = self.parents[path]
        return path == ancestor


MOST_WRITTEN = 1_500_000
"""The budget of one translation, in values and blocks, with all that it writes again."""


class Context:
    def __init__(self, function: Function, arguments: int, hints: Hints) -> None:
        self.ir = Builder()
        self.inputs = Inputs(self.ir, arguments, hints.inferred)
        self.hints = hints
        self.env: Env = {}
        self.node: ast.AST = function.node
        self.frame = Frame(function, 0, None, self.node)
        self.faults: dict[tuple[Any, ...], int] = {}
        self.remedies: dict[int, Guesses] = {}
        """For a fault that means a lost bet, what to try next."""
        self.layouts: dict[Type, int] = {}
        self.blamed: tuple[Type, list[str]] | None = None
        self.blame_store = "store volatile"
        self.hooks: list[str] = []
        self.blocks_owned = 0
        self.same_order = True
        """Whether it takes everything in Python's order. It does not if it loops over a set of its own."""
        self.arena = "%top", "%limit"
        """Where memory is taken from: the cell that holds its first free byte, and its end."""
        self.caches: dict[Any, int] = {}
        self.subroutines: list[Subroutine] = []
        self.inlined: dict[Function, int] = {}
        """How much code has been written for each function, over all its calls."""
        self.factories: dict[int, Value] = {}
        self.recorders: list[Effects] = []
        self.changed: dict[Any, tuple[str | None, ast.AST | None]] = {}
        """For each site whose containers are changed, a place where that is done."""
        self.sealing = False
        """Whether the code being written fills a cache."""
        self.sealed: set[Any] = set()
        """The sites of the containers that caches hold."""
        self.defaulted: set[Type] = set()
        self.inspected: set[Type] = set()
        self._edges: list[Edge] = []

    @property
    def checked(self) -> bool:
        return not self.frame.function.unchecked

    def reads(self, things: Iterable[Any]) -> None:
        for effects in self.recorders:
            effects.reads.update(things)

    def writes(self, things: Iterable[Any]) -> None:
        for effects in self.recorders:
            effects.writes.update(things)

    @contextmanager
    def recording(self) -> Iterator[Effects]:
        self.recorders.append(effects := Effects())
        try:
            yield effects
        finally:
            self.recorders.pop()

    def path(self, tag: object) -> int:
        """The number of the place being compiled."""
        if self.hints.spent + self.ir.written > MOST_WRITTEN:
            raise TooBig("this code is too big to compile; split up its loops and helpers", *self.place())
        self.hints.pause()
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

    def place(self) -> tuple[str | None, ast.AST | None]:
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
        if isinstance(cause, Unstorable):
            if cause.cls is not None and cause.cls not in self.hints.fields:
                self.hints.fields[cause.cls] = {}
                raise Retry(0)
            cause = "a function or generator cannot be stored or chosen at run time; use it directly"
        file, node = self.place()
        error = describe(cause, file, node)
        if file is None:
            error.add_note(f"at {self.frame.function.file}, line {getattr(self.node, 'lineno', 0)}")
        raise error

    def exit(self, reason: str | int, remedy: Guesses | None = None) -> Block:
        """The block that leaves the kernel for this reason."""
        if isinstance(reason, str):
            reason = self.faults.setdefault((reason, *self.place(), remedy), len(self.faults))
        if remedy is not None:
            self.remedies[reason] = remedy
        exits = self.ir.body.exits
        if reason not in exits:
            exits[reason] = Block(f"exit{reason}")
            exits[reason].lines += [f"store i64 {reason}, ptr %reason", "br label %fault"]
        return exits[reason]

    def guard(
        self, condition: str, reason: str | int, raises: type | None = None, remedy: Guesses | None = None
    ) -> None:
        """Go on if the condition holds, and otherwise `fail`."""
        if condition == "true":
            return
        if condition == "false" and remedy is None:
            self.fail(reason, raises)
        onward = self.ir.new_block()
        if raises is None or self.frame.function.internal or self.handler_for(raises) is None:
            self.ir.fork(condition, onward, self.exit(reason, remedy), likely=True)
        else:
            self.ir.fork(condition, onward, raised := self.ir.new_block(), likely=True)
            self.ir.block, env, self.env = raised, self.env, dict(self.env)
            with suppress(Dead):
                self.throw(raises, reason)
            self.env = env
        self.ir.block = onward

    def fail(self, reason: str | int, raises: type | None = None) -> NoReturn:
        """Leave the kernel. Python then repeats the call, and raises its own exception if it has one.

        Where the user's own line `raises` a known class, an `except` clause may catch that instead. The
        library's lines are not the user's, so it has to `throw`.
        """
        if raises is not None and not self.frame.function.internal:
            self.throw(raises, reason)
        self.ir.jump(self.exit(reason))
        raise Dead

    def throw(self, cls: type, reason: str | int) -> NoReturn:
        """Raise an exception, just where Python would."""
        handler = self.handler_for(cls)
        if handler is None:
            self.fail(reason)
        handler.edges.setdefault(cls, []).append(self.leave())
        raise Dead

    def handler_for(self, cls: type) -> Handler | None:
        for handler in self.frame.handlers:
            if issubclass(cls, handler.classes):
                return None if handler is GENERATOR_EDGE else handler
        return None


GENERATOR_EDGE = Handler((StopIteration,))
"""Python turns a StopIteration that leaves a generator into another error, which is left to it."""


def describe(cause: str, file: str | None, node: ast.AST | None) -> NotCompilable:
    if node is None:
        return NotCompilable(cause)
    code = ast.unparse(getattr(node, "written_as", node)).partition("\n")[0]
    return NotCompilable(cause, file, getattr(node, "lineno", None), code[:77] + "..." * (len(code) > 77))
