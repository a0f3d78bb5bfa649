"""Sending work to another process, which may not be able to import the user's classes.

cloudpickle carries lambdas and the classes of a script by value. Their source text goes along, because the
compiler reads it, and so does the code of any module that was named as `file.py`.
"""

from __future__ import annotations

import functools
import gc
import io
import linecache
import marshal
import operator
import os
import pickle
import sys
import types
from typing import Any

import cloudpickle  # type: ignore[import-untyped]

from searchcore.core.problem import Problem
from searchcore.runtime.workers.modules import FILES, import_code

SHARED_BYTES = 20_000
"""A worker unpacks an attribute this large only once, so a map or word list keeps the tables built on it."""

_CACHED_FUNCTION = type(functools.cache(int))


class _Outward(cloudpickle.Pickler):  # type: ignore[misc]
    """Notes the files that a worker will need."""

    def __init__(self, file: io.BytesIO, share: bool) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.modules: dict[str, tuple[str, bytes]] = {}
        self.texts: dict[str, list[str]] = {}
        self._share = share
        self._attributes: dict[int, Any] = {}

    def reducer_override(self, value: Any) -> Any:
        """Python calls this for all but the built-in scalars and containers."""
        if id(value) in self._attributes and len(parcel := pack(value, share=False)) >= SHARED_BYTES:
            return _shared, (parcel,)
        if self._share and Problem in type(value).__mro__:
            held = [*gc.get_referents(value), *getattr(value, "__dict__", {}).values()]
            self._attributes |= {id(each): each for each in held if not callable(each) and each is not value}
        if isinstance(value, type | types.FunctionType) and value.__module__ in FILES:
            self.modules[value.__module__] = FILES[value.__module__]
        if isinstance(value, types.CodeType):  # cloudpickle would drop the file's name, and so the source
            return marshal.loads, (marshal.dumps(value),)
        reduced = super().reducer_override(value)
        if isinstance(value, types.FunctionType) and reduced is not NotImplemented:
            file = value.__code__.co_filename
            if value.__module__ == "__main__" or "site-packages" not in file:
                self.texts[file] = linecache.getlines(file)
        elif isinstance(value, functools.cached_property):  # it holds a lock before Python 3.12
            return functools.cached_property, (value.func,), {"attrname": value.attrname}
        elif isinstance(value, _CACHED_FUNCTION) and value.__module__ == "__main__":
            return _cached, (value.__wrapped__, value.cache_parameters())
        return reduced


class _Homeward(cloudpickle.Pickler):  # type: ignore[misc]
    """Names a script's classes, where sending them back by value would overwrite the originals' methods."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type) and value.__module__ == "__main__" and "<" not in value.__qualname__:
            return _from_script, (value.__qualname__, cloudpickle.dumps(value))
        return super().reducer_override(value)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _from_script(name: str, whole: bytes) -> Any:
    try:
        return operator.attrgetter(name)(sys.modules["__main__"])
    except AttributeError:
        return pickle.loads(whole)


def pack(value: Any, share: bool = True) -> bytes:
    """A value on its way to a worker."""
    body = io.BytesIO()
    pickler = _Outward(body, share)
    pickler.dump(value)
    return pickle.dumps((pickler.modules, pickler.texts, body.getvalue()))


def unpack(parcel: bytes) -> Any:
    """The value that `pack` was given."""
    modules, texts, body = pickle.loads(parcel)
    for name, (path, code) in modules.items():
        if os.path.dirname(path) not in sys.path:
            sys.path.append(os.path.dirname(path))
        _remember(path, code.decode(errors="replace").splitlines(keepends=True))
        import_code(name, path, code)
    for path, lines in texts.items():
        _remember(path, lines)
    return pickle.loads(body)


@functools.lru_cache(maxsize=4)
def _shared(parcel: bytes) -> Any:
    return unpack(parcel)


def _remember(path: str, lines: list[str]) -> None:
    """With no time stamp, `linecache` keeps an entry whatever is on this machine's disk."""
    if lines and linecache.getlines(path) != lines:
        linecache.cache[path] = sum(map(len, lines)), None, lines, path


def pack_reply(value: Any) -> bytes:
    """A value on its way back; `pickle.loads` reads it."""
    body = io.BytesIO()
    _Homeward(body, pickle.HIGHEST_PROTOCOL).dump(value)
    return body.getvalue()
