"""LLVM IR as callable machine code, through a disk cache.

LLVM optimises the IR for this CPU. A cached file is named by a hash of the IR and of
everything else that shapes the code, so it cannot be stale.
"""

from __future__ import annotations

import ctypes
import functools
import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import llvmlite
import llvmlite.binding as llvm

from searchcore.compiler.link import shelf
from searchcore.core import storage

_FOLDER = "kernels"
OPTIMISED = True
"""Tests turn this off where a kernel takes far longer to build than to run."""
_PROTOTYPE = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_char_p)
functions: dict[str, Callable[[bytes], Any]] = {}


class Code(NamedTuple):
    """The name of some machine code, and the functions of Python's C API that it calls."""

    name: str
    symbols: tuple[str, ...]


def code_of(ir: str) -> Code:
    """The name for the function `@kernel` of some IR."""
    name = hashlib.sha256(f"{target()}\n{ir}".encode()).hexdigest()[:40]
    return Code(name, tuple(re.findall(r"^declare .*?@(Py\w+)", ir, re.MULTILINE)))


def compiled(name: str, ir: str) -> bytes:
    """The object code, which is put in the cache. Another process may have done that meanwhile."""
    with shelf.turn(_FOLDER, name):
        if (binary := shelf.read(_FOLDER, name)) is None:
            binary = _generate(ir.replace("@kernel(", f"@kernel_{name}("))
            shelf.write(_FOLDER, name, binary)
    return binary


def load(code: Code) -> bool:
    """Put the code in `functions`, if it is in the cache."""
    if code.name not in functions and (binary := shelf.read(_FOLDER, code.name)) is not None:
        link(code, binary)
    return code.name in functions


def link(code: Code, binary: bytes) -> None:
    """Put object code in `functions`. Hold the compile lock."""
    for symbol in code.symbols:
        llvm.add_symbol(symbol, ctypes.cast(getattr(ctypes.pythonapi, symbol), ctypes.c_void_p).value)
    engine = _engine()
    engine.add_object_file(llvm.ObjectFileRef.from_data(binary))
    engine.finalize_object()
    functions[code.name] = _PROTOTYPE(engine.get_function_address(f"kernel_{code.name}"))


@functools.cache
def _host() -> tuple[str, str, str]:
    """This machine's triple, CPU and features."""
    features = ""
    with suppress(RuntimeError):  # LLVM cannot read them on every system
        features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target() -> str:
    """All that shapes machine code, besides its IR."""
    return repr((*_host(), llvmlite.__version__, OPTIMISED))


def _target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu, features = _host()
    relocation = "static" if triple.startswith("x86") else "pic" if triple.startswith("p") else "default"
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu, features, opt=3 * OPTIMISED, reloc=relocation, codemodel="jitdefault", jit=True
    )


@functools.cache
def _engine() -> Any:
    machine = _target_machine()
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)


def _generate(ir: str) -> bytes:
    machine, module = _target_machine(), llvm.parse_assembly(ir)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization, tuning.slp_vectorization = True, False
    passes = llvm.create_pass_builder(machine, tuning)
    if OPTIMISED:
        passes.getModulePassManager().run(module, passes)
    if dump := os.environ.get("SEARCHCORE_DUMP"):
        storage.write_whole(dump, f"{module}\n{machine.emit_assembly(module.clone())}".encode())
    return bytes(machine.emit_object(module))
