"""Find a function's source, and make sure that it is the code that Python is running.

The source may be in a file, a notebook cell, the REPL's history or the command line. A text is believed
only if compiling it gives the function's own instructions.
"""

from __future__ import annotations
import __future__

import ast
import bisect
import dis
import functools
import linecache
import sys
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import Any

from searchcore.core.errors import NotCompilable

Definition = ast.FunctionDef | ast.Lambda


def definition_of(code: CodeType, trusted: bool = False) -> Definition:
    """The syntax tree of a function's code. The source of `trusted` code is taken as it is found."""
    file = code.co_filename
    for text in _texts(code):
        if text and (node := _definition(code, text, trusted)) is not None:
            return node
    if linecache.getlines(file) and not file.startswith("<"):
        cause = f"the source of {code.co_qualname} has changed since it was imported; reload the module"
    else:
        cause = f"{code.co_qualname} has no source to compile; define it in a file or a notebook cell"
    raise NotCompilable(cause, file, code.co_firstlineno)


def _texts(code: CodeType) -> Iterator[str]:
    """The texts that the code may have come from, likeliest first."""
    file = code.co_filename
    yield "".join(linecache.getlines(file))
    linecache.checkcache(file)
    yield "".join(linecache.getlines(file))
    if not file.startswith("<"):
        return
    # Late releases of Python 3.13 keep what was typed by its code, and no longer by a file name.
    if typed := getattr(linecache, "_getlines_from_code", None):
        yield "".join(typed(code))
    if file == "<string>":  # `python -c`, whose text Python keeps only from 3.13
        yield from sys.orig_argv[1:]
    if (ipython := sys.modules.get("IPython")) and (shell := ipython.get_ipython()):
        for entry in reversed(list(linecache.cache.values())):
            if len(entry) == 4 and entry[1] is None:  # no time of change, so a cell and not a file
                yield from _magic_bodies("".join(entry[2]), shell)


def _magic_bodies(cell: str, shell: Any) -> Iterator[str]:
    """The code that a cell hands to magics such as `%%time`, which compile it and keep no source."""
    if "_magic(" not in cell:
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(cell)))
    except (SyntaxError, ValueError):
        return
    for node in nodes:
        match node:
            case ast.Call(
                ast.Attribute(attr="run_cell_magic" | "run_line_magic"), [*_, ast.Constant(str(text))]
            ) if "def" in text or "lambda" in text:
                body = shell.input_transformer_manager.transform_cell(text)
                yield body
                yield from _magic_bodies(body, shell)


def _definition(code: CodeType, text: str, trusted: bool) -> Definition | None:
    # pytest rewrites the assert statements of test modules, so their code cannot be compared.
    trusted = trusted or any("@pytest_ar" in each.co_names for each in _nested(code))
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = _definitions(text).get(code.co_firstlineno, [])
            nodes = [node for node in nodes if getattr(node, "name", "<lambda>") == code.co_name]
            twin = code if trusted or not nodes else _twin(code, text)
    except (SyntaxError, ValueError):
        return None
    if twin is None:
        return None
    if len(nodes) > 1:
        nodes = [node for node in nodes if _is_body(node, twin)]
    return nodes[-1] if nodes else None


def _twin(code: CodeType, text: str) -> CodeType | None:
    """The code that the text compiles to in the same place, if it does the same."""
    # A REPL remembers `from __future__ import annotations` from one input to the next.
    flags = code.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    place = code.co_firstlineno, code.co_name
    near = [c for c in _compiled(text, code.co_filename, flags) if (c.co_firstlineno, c.co_name) == place]
    if code in near:
        return code
    return next((twin for twin in near if _meaning(twin) == _meaning(code)), None)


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
def _compiled(text: str, file: str, flags: int) -> list[CodeType]:
    return list(_nested(compile(text, file, "exec", flags, dont_inherit=True)))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _is_body(node: Definition, code: CodeType) -> bool:
    """Whether the code's instructions lie within this one of several lambdas on a line."""
    body: Any = node.body
    spans = [((a, c), (b, d)) for a, b, c, d in code.co_positions() if a and b and c is not None and d]
    start, end = (node.lineno, node.col_offset), (body.end_lineno, body.end_col_offset)
    return bool(spans) and all(start <= first and last <= end for first, last in spans)


def _meaning(code: CodeType) -> list[Any]:
    """The instructions, less what depends on how much of the file was compiled along with them."""
    bytecode: Any = dis.Bytecode(code)
    steps = [step for step in bytecode if step.opname not in ("PUSH_NULL", "EXTENDED_ARG", "NOP")]
    step_at = functools.partial(bisect.bisect_left, [step.offset for step in steps])
    meaning: list[Any] = [code.co_varnames, code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount]
    meaning += [(step_at(e.start), step_at(e.end), step_at(e.target)) for e in bytecode.exception_entries]
    for step in steps:
        argument = step_at(step.argval) if step.opcode in dis.hasjrel else _exactly(step.argval)
        meaning.append((step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), argument))
    return meaning


def _exactly(constant: Any) -> Any:
    """A constant in a form that tells `1` from `1.0`, and `0.0` from `-0.0`."""
    if isinstance(constant, CodeType):
        return _meaning(constant)
    if isinstance(constant, tuple | frozenset):
        return type(constant)(map(_exactly, constant))
    return type(constant), repr(constant) if isinstance(constant, float | complex | slice) else constant
