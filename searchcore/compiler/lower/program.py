"""A kernel and its arguments as one LLVM function, `kernel(inputs)`, which returns a Python object."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

from searchcore.compiler import ir
from searchcore.compiler import types as t
from searchcore.compiler.ir import Block
from searchcore.compiler.link import scratch, support
from searchcore.compiler.link.calling import Fault, Guesses, Program, Refused
from searchcore.compiler.lower import boxing, calls, containers, subroutines
from searchcore.compiler.lower.context import Context, Dead, Hints, Retry, TooBig, describe
from searchcore.compiler.lower.source import function_of
from searchcore.compiler.lower.values import NONE, Const, Pack, Value, assemble, integer
from searchcore.core.errors import NotCompilable

SYMBOL = "@kernel"
_DETAILS = ("%reason", "%detail0", "%detail1")


@functools.cache
def _runtime() -> str:
    names = "runtime.ll", "blocks_linux.ll" if sys.platform == "linux" else "blocks.ll"
    return "".join(Path(ir.__file__).with_name(name).read_text(encoding="utf-8") for name in names)


def translate(
    kernel: FunctionType,
    args: Sequence[Any],
    constants: Mapping[str, Any],
    guesses: Guesses,
    pause: Callable[[], None],
) -> tuple[str, Program]:
    """The IR of `kernel(*args, **constants)`, and how to call it. Raises `Refused`."""
    hints, passes = Hints(guesses, pause), []
    while True:
        cx = Context(function_of(kernel), len(args), hints)
        passes.append(cx.inputs)
        try:
            _write(cx, kernel, args, constants)
            break
        except Retry:
            hints.spent += cx.ir.written
        except (NotCompilable, TooBig) as error:
            refusal = error if isinstance(error, NotCompilable) else describe(*error.args)
            raise Refused(refusal, [inputs.strict_binder() for inputs in passes]) from None
    text = cx.ir.text(f"ptr {SYMBOL}(ptr noalias readonly %inputs) nounwind")
    errors = (describe(cause, file, node) for cause, file, node, _ in cx.faults)
    faults = [(e.cause, e.file, e.line, e.code) for e in errors]
    program = Program(
        cx.inputs.binder(), cx.inputs.size, list(cx.layouts), faults, cx.hooks, cx.remedies, cx.same_order
    )
    return f"{_runtime()}\n{text}\n", program


def _write(cx: Context, kernel: FunctionType, args: Sequence[Any], constants: Mapping[str, Any]) -> None:
    entry = cx.ir.body.entry.lines
    for name in ("%top", "%hook", *_DETAILS):
        entry += [f"{name} = alloca i64", f"store i64 0, ptr {name}"]
    header = (
        ("%poll", "ptr"),
        ("%first_look", "i64"),
        ("%layouts", "ptr"),
    )
    for i, (name, leaf) in zip((0, 1, 4), header, strict=True):
        entry.append(
            f"{name} = load {leaf}, ptr {cx.ir.at_entry(f'getelementptr i64, ptr %inputs, i64 {i}')}"
        )
    cx.inputs.name_memory()
    entry.append("store ptr %scratch, ptr %top")
    entry.append(f"%thread = getelementptr i64, ptr %scratch, i64 {scratch.THREAD}")
    for word, value in scratch.AT_ENTRY.items():
        address = cx.ir.at_entry(f"getelementptr i64, ptr %scratch, i64 {word}")
        entry.append(f"store volatile i64 {value}, ptr {address}")

    values = [cx.inputs.reach(path, arg) for path, arg in zip(cx.inputs.arguments, args, strict=True)]
    root = cx.frame
    with suppress(Dead):
        _return(cx, calls.call(cx, Const(kernel), values, {k: Const(v) for k, v in constants.items()}))

    cx.frame, cx.node, cx.env, cx.ir.block = root, root.call, {}, Block("fault")
    cx.ir.body.blocks.append(cx.ir.block)
    hook = cx.ir.op("load i64, ptr %hook")
    state: Value = NONE
    if cx.blamed is not None:
        type_, slots = cx.blamed
        loaded = [cx.ir.op(f"load {x}, ptr {slot}") for x, slot in zip(t.leaves(type_), slots, strict=True)]
        if any(getattr(each, "mixed", False) for each in t.walk(type_)):
            hook = "0"  # Python could not be given the very same state
        blamed = cx.ir.int_op("icmp ne", hook, 0)
        state = assemble(t.Optional(type_), [blamed, *loaded])
    numbers = [integer(cx.ir.op(f"load volatile i64, ptr {name}")) for name in _DETAILS]
    _return(cx, Pack((*numbers, integer(hook), state), Fault))
    blocks = f"[{cx.blocks_owned} x [2 x i64]]"
    entry += [f"%blocks = alloca {blocks}", f"store {blocks} zeroinitializer, ptr %blocks"]
    entry.append(f"%block_count = add i64 {cx.blocks_owned}, 0")
    _set_bounds(cx)
    _check_assumptions(cx)


def _set_bounds(cx: Context) -> None:
    """Where the memory of one step ends, and how deep a recursion may go. Caches start empty."""
    build, entry = cx.ir, cx.ir.body.entry.lines
    entry.append(f"%limit = getelementptr i8, ptr {'%lasting' if cx.caches else '%end'}, i64 0")
    with build.at(build.body.entry):
        if cx.caches:
            size = 8 + containers.HEADER_BYTES * len(cx.caches)
            build.call("void", "llvm.memset.p0.i64", "ptr %lasting", "i8 0", f"i64 {size}", "i1 false")
            build.do(f"store ptr {build.offset('%lasting', size, 1)}, ptr %lasting")
        if cx.subroutines:
            depth = (
                cx.inputs.words(f"{cx.inputs.pin(support.frames_left)}()", ("i64",))[0]
                if cx.hints.recursive
                else 0
            )
            build.do(f"%depth = add i64 {depth}, 0")
            build.do(f"%floor = getelementptr i8, ptr %reason, i64 -{subroutines.STACK_BYTES}")


def _check_assumptions(cx: Context) -> None:
    """What can be told only once all the code is written."""
    for site, place in cx.changed.items():
        if site in cx.sealed:
            raise describe("this changes what a cache holds; change a copy", *place)
    if noticed := cx.defaulted & cx.inspected:
        cx.hints.watched |= noticed
        raise Retry(0)


def _return(cx: Context, value: Value) -> None:
    cx.ir.do("call void @take_gil(ptr %thread)")
    result = cx.ir.op(f"call ptr @finish(ptr %blocks, i64 %block_count, ptr {boxing.box(cx, value)})")
    cx.ir.do(f"ret ptr {result}")
