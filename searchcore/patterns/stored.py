"""Tables in the cache folder: a header with a format version and a checksum, then the entries."""

from __future__ import annotations

import mmap
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searchcore.core.storage import cache_dir, write_whole

VERSION = 1

_MAGIC = b"searchcore pdb\r\n"
_HEADER = struct.Struct("<16sI32sQII")  # magic, version, name, entries, bytes an entry, CRC-32 of the entries
_START = 128


def path_of(name: bytes) -> Path:
    return cache_dir() / "patterns" / f"{name.hex()[:32]}.pdb"


def _header(name: bytes, table: NDArray[Any]) -> bytes:
    fields = _HEADER.pack(_MAGIC, VERSION, name, len(table), table.itemsize, zlib.crc32(table.data))
    return fields.ljust(_START, b"\0")


def load(name: bytes) -> NDArray[Any] | None:
    """The table mapped from its file; `None` if that is missing, damaged or of another version."""
    try:
        with open(path_of(name), "rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        *_, itemsize, _ = _HEADER.unpack_from(mapped)
        table = np.frombuffer(mapped, f"<u{itemsize}", offset=_START)
    except (OSError, ValueError, TypeError, struct.error):
        return None
    return table if mapped[:_START] == _header(name, table) else None


def save(name: bytes, table: NDArray[Any]) -> NDArray[Any]:
    """The same table, mapped from its new file if one could be written."""
    try:
        path_of(name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(path_of(name), _header(name, table) + table.data)
    except OSError:
        return table
    mapped = load(name)
    return table if mapped is None else mapped
