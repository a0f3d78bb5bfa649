"""Adapters: the rules, file formats and drawings of the built-in puzzles. None of them searches."""

import os
import sys

# A course may have its own folder `problems` with no `__init__.py`, which Python would pass over for this
# package. Such folders join it, in the order of the path, so `problems.hw1` is found as well.
_folders = [os.path.abspath(os.path.join(entry, __name__)) for entry in sys.path]
_joining = [
    f for f in _folders if f in __path__ or (os.path.isdir(f) and not os.path.isfile(f"{f}/__init__.py"))
]
__path__ = list(dict.fromkeys([*_joining, *__path__]))
