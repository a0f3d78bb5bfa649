"""Files that searchcore keeps: the cache folder, and writing a file whole or not at all."""

from __future__ import annotations

import os
import threading
from pathlib import Path


def cache_dir() -> Path:
    """The folder for compiled kernels and tables. It may not exist yet, or be writable."""
    if chosen := os.environ.get("SEARCHCORE_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("searchcore")


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    """Write a file so that a reader, or a crash, sees either the old contents or all of the new."""
    target = Path(path)
    draft = target.with_name(f".{target.name}.{os.getpid()}.{threading.get_ident()}.tmp")
    try:
        draft.write_bytes(data)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
