"""Modules made from a user's file, which a worker can make again from the same code."""

from __future__ import annotations

import importlib.util
import sys
from types import ModuleType

FILES: dict[str, tuple[str, bytes]] = {}
"""The path and the code of each module that was named as `file.py`. Workers are sent these."""


def import_code(name: str, path: str, code: bytes) -> ModuleType:
    """The module that this code makes. It runs once, and again only after an edit."""
    known = sys.modules.get(name)
    if known is not None and FILES.setdefault(name, (path, code)) == (path, code):
        return known
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        exec(compile(code, path, "exec", dont_inherit=True), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    FILES[name] = path, code
    return module
