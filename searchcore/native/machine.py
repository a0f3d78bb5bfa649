"""LLVM IR as callable machine code, through a disk cache.

Numba's code generator optimises the IR for this CPU. A cached file is named by a hash of the IR and of
everything else that shapes the code, so it cannot be stale; it carries a checksum, so damage is noticed.
"""

from __future__ import annotations

import ctypes
import functools
import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from searchcore import storage

_MAGIC = b"searchcore kernel 1\n"
_SETTINGS = ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_ENABLE_AVX", "NUMBA_OPT")
_PROTOTYPE = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_char_p)
_loaded: dict[str, Callable[[bytes], Any]] = {}


def load(ir: str) -> Callable[[bytes], Any]:
    """The function `@kernel` of some IR. The caller holds the compile lock."""
    name = hashlib.sha256(f"{_target()}\n{ir}".encode()).hexdigest()[:40]
    if name not in _loaded:
        code = _read(name)
        if code is None:
            with _turn(name):
                if (code := _read(name)) is None:
                    _write(name, code := _generate(ir.replace("@kernel(", f"@kernel_{name}(")))
        for symbol in set(re.findall(r"^declare .*?@(Py\w+)", ir, re.MULTILINE)):
            llvm.add_symbol(symbol, ctypes.cast(getattr(ctypes.pythonapi, symbol), ctypes.c_void_p).value)
        engine = _engine()
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        _loaded[name] = _PROTOTYPE(engine.get_function_address(f"kernel_{name}"))
    return _loaded[name]


@functools.cache
def _target() -> str:
    features = ""
    with suppress(RuntimeError):
        features = llvm.get_host_cpu_features().flatten()
    settings = [os.environ.get(name) for name in _SETTINGS]
    return repr(
        (llvm.get_process_triple(), llvm.get_host_cpu_name(), features, llvmlite.__version__, settings)
    )


@functools.cache
def _engine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)


@functools.cache
def _code_generator() -> Any:
    from numba.core.codegen import JITCPUCodegen

    return JITCPUCodegen("searchcore")


def _generate(ir: str) -> bytes:
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.llvm_bindings import create_pass_builder

    with global_compiler_lock:
        machine = _code_generator()._tm
        module = llvm.parse_assembly(ir)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        passes = create_pass_builder(machine, opt=2, loop_vectorize=True, slp_vectorize=False)
        passes.getModulePassManager().run(module, passes)
        if dump := os.environ.get("SEARCHCORE_DUMP"):
            storage.write_whole(dump, f"{module}\n{machine.emit_assembly(module.clone())}".encode())
        return bytes(machine.emit_object(module))


def _file(name: str) -> Path:
    return storage.cache_dir() / "kernels" / name


def _checksum(name: str, code: bytes) -> bytes:
    return _MAGIC + hashlib.sha256(name.encode() + code).digest()


def _read(name: str) -> bytes | None:
    try:
        data = _file(name).read_bytes()
    except OSError:
        return None
    size = len(_checksum(name, b""))
    return data[size:] if data[:size] == _checksum(name, data[size:]) else None


def _write(name: str, code: bytes) -> None:
    """Keep the code for later processes, if there is anywhere to keep it."""
    with suppress(OSError):
        _file(name).parent.mkdir(parents=True, exist_ok=True)
        storage.write_whole(_file(name), _checksum(name, code) + code)


@contextmanager
def _turn(name: str) -> Iterator[None]:
    """Wait for any other process that is compiling the same kernel. This only saves work, so it may fail."""
    path = _file(name).with_suffix(".lock")
    with ExitStack() as stack:
        with suppress(OSError, ImportError):
            import fcntl

            path.parent.mkdir(parents=True, exist_ok=True)
            fcntl.flock(stack.enter_context(path.open("ab")), fcntl.LOCK_EX)
            stack.callback(path.unlink, missing_ok=True)
        yield
