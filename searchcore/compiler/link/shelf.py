"""The compiler's files in the cache folder. Each has a version and a checksum, so damage reads as absence."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from searchcore.core import storage

_MAGIC = b"searchcore kernel 1\n"
_PATIENCE_SECONDS = 30.0
"""How long to wait for another process, which may have been suspended."""


def _header(name: str, contents: bytes) -> bytes:
    return _MAGIC + hashlib.sha256(name.encode() + contents).digest()


def read(folder: str, name: str) -> bytes | None:
    try:
        data = (storage.cache_dir() / folder / name).read_bytes()
    except OSError:
        return None
    size = len(_header(name, b""))
    return data[size:] if data[:size] == _header(name, data[size:]) else None


def write(folder: str, name: str, contents: bytes) -> bool:
    """Keep the contents for later processes. Gives whether there was anywhere to keep them."""
    path = storage.cache_dir() / folder / name
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        storage.write_whole(path, _header(name, contents) + contents)
        return True
    return False


def remove(folder: str, name: str) -> None:
    _remove(storage.cache_dir() / folder / name)


@contextmanager
def turn(folder: str, name: str) -> Iterator[None]:
    """Wait for any other process that is making the same file. This only saves work, so it may fail."""
    import filelock

    path = storage.cache_dir() / folder / f"{name}.lock"
    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):  # no room, no locks on this disk, or the time is up
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(path).acquire(_PATIENCE_SECONDS, poll_interval=0.01)
            stack.callback(_remove, path)
            stack.enter_context(lock)
        yield


def _remove(path: Path) -> None:
    with suppress(OSError):  # Windows refuses while another process has it open, and leaves it to that one
        path.unlink()
