"""Translations on disk, so that a later process goes straight to a kernel's machine code.

A stored translation is used only if searchcore's own files are unchanged, and every class, piece of code
and constant that was compiled in is, in this process, just as it was. Where that cannot be told, nothing
is stored: the kernel is translated again, and its machine code is still found by the hash of its IR.
"""

from __future__ import annotations

import functools
import hashlib
import io
import os
import pickle
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import attrs

from searchcore import core
from searchcore.compiler.link import identity, machine, shelf
from searchcore.compiler.link.binder import Binder
from searchcore.compiler.link.calling import Guesses, Program

_FOLDER = "translations"
_KEPT = 12


class Translation(NamedTuple):
    program: Program
    code: machine.Code
    guesses: Guesses

    @property
    def binders(self) -> list[Binder]:
        return [self.program.binder]

    def unlinked(self) -> Translation:
        return self._replace(program=self.program._replace(binder=self.program.binder.unlinked()))


class Setback(NamedTuple):
    """A translation that took this long for nothing: it was refused or, with no `error`, abandoned."""

    seconds: float
    guesses: Guesses
    error: tuple[str, str | None, int | None, str] | None
    binders: list[Binder]

    def unlinked(self) -> Setback:
        return self._replace(binders=[binder.unlinked() for binder in self.binders])


Record = Translation | Setback


def file_name(kernel: FunctionType, problem: object, constants: dict[str, Any]) -> str | None:
    """The file for this kernel's translations; None if they cannot be stored."""
    if (version := _version()) is None:
        return None
    with suppress(identity.Nameless, RecursionError):
        key = version, machine.target(), identity.name_of(type(problem)), kernel, constants
        return identity.digest(key).hex()[:40]
    return None


def recalled(name: str, args: Sequence[Any]) -> Iterator[Any]:
    """The records, newest first, whose compiled-in objects match those that the arguments lead to."""
    for data in _records(name):
        try:
            record: Record = _Unpickler(io.BytesIO(data)).load()
            for binder in record.binders:
                binder.relink(args)
        except Exception:  # the guards read the user's objects, which may have changed in any way
            continue
        yield record


def remember(name: str, record: Record) -> None:
    data = io.BytesIO()
    try:
        _Pickler(data).dump(record.unlinked())
    except (identity.Nameless, pickle.PicklingError, TypeError, AttributeError, RecursionError):
        return
    records = list(dict.fromkeys([data.getvalue(), *_records(name)]))
    shelf.write(_FOLDER, name, pickle.dumps(records[:_KEPT]))


def can_be_shared(name: str) -> bool:
    """Whether a translation made by another process is likely to be of use to this one."""
    return shelf.read(_FOLDER, f"{name}-own") is None and shelf.write(_FOLDER, "writable", b"")


def cannot_be_shared(name: str) -> None:
    shelf.write(_FOLDER, f"{name}-own", b"")


def forget(name: str) -> None:
    shelf.remove(_FOLDER, name)


def _records(name: str) -> list[bytes]:
    data = shelf.read(_FOLDER, name)
    return [] if data is None else pickle.loads(data)


@functools.cache
def _version() -> bytes | None:
    """A digest of Python's version and searchcore's files; None if those changed after they were imported."""
    files = []
    for folder, _, names in os.walk(os.path.dirname(os.path.dirname(core.__file__))):
        for path in (os.path.join(folder, name) for name in names if name.endswith((".py", ".ll"))):
            status = os.stat(path)
            files.append((status.st_ctime_ns, status.st_size, path))
    if not files or max(files)[0] > core.IMPORTED_NS:
        return None
    settings = sys.version, sys.flags.optimize, os.stat(attrs.__file__).st_ctime_ns
    return hashlib.sha256(ascii((settings, sorted(files))).encode()).digest()


class _Pickler(pickle.Pickler):
    def persistent_id(self, obj: Any) -> Any:
        if isinstance(obj, set | frozenset):  # a copy may be in another order
            raise identity.Nameless
        if isinstance(obj, ModuleType) or (isinstance(obj, type | FunctionType) and not _is_fixed(obj)):
            return *identity.name_of(obj), identity.digest(obj)
        return None


def _is_fixed(obj: Any) -> bool:
    return bool(obj.__module__.partition(".")[0] in ("builtins", "searchcore"))


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, reference: Any) -> Any:
        module, qualname, digest = reference
        if identity.digest(obj := identity.named(module, qualname)) != digest:
            raise identity.Nameless
        return obj
