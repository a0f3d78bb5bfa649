"""Finding puzzles: by entry point, or as `file.py:name`. Nothing is imported until it is asked for."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from itertools import takewhile
from operator import attrgetter
from types import ModuleType
from typing import Any

from searchcore.core import foreign
from searchcore.core.errors import InputError
from searchcore.puzzles.plugins import Puzzle
from searchcore.runtime import catalog
from searchcore.runtime.workers.modules import import_code

GROUP = "searchcore.puzzles"
_PACKAGE = os.path.dirname(os.path.dirname(__file__))


def entry_points() -> dict[str, str]:
    """Each installed puzzle's name and its `module:attribute`. The first on `sys.path` wins.

    This reads the packages' `entry_points.txt` itself, because importing `importlib.metadata` takes longer
    than solving a small puzzle.
    """
    found: dict[str, str] = {}
    for folder in sys.path:
        with contextlib.suppress(OSError):
            for name in sorted(os.listdir(folder or ".")):
                if name.endswith((".dist-info", ".egg-info")):
                    found = dict(_declared(os.path.join(folder, name, "entry_points.txt"))) | found
    return dict(sorted(found.items()))


def _declared(path: str) -> Iterator[tuple[str, str]]:
    with contextlib.suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        lines = map(str.strip, file.read().partition(f"[{GROUP}]")[2].splitlines())
        for line in takewhile(lambda line: not line.startswith("["), lines):
            name, equals, target = line.partition("=")
            if equals and not line.startswith(("#", ";")):
                yield name.strip(), target.partition("[")[0].strip()


def load(spec: str) -> Puzzle:
    """The puzzle with this name, or at `file.py:name`, `file.py` or `module:name`."""
    if spec.endswith(".py") or ":" in spec:
        return _load(spec, spec)
    installed = entry_points()
    target = installed.get(spec) or installed.get(spec.lower().replace("-", "_").removeprefix("problems."))
    if target is None:
        choices = ", ".join(installed)
        raise InputError(f"there is no puzzle named {spec!r}; give file.py:name, or one of {choices}")
    return _load_installed(spec, target)


def load_all(warn: Callable[[str], object]) -> dict[str, Puzzle]:
    """Every installed puzzle that loads, by name. `warn` gets one line for each that does not."""
    puzzles = {}
    for name, target in entry_points().items():
        try:
            puzzles[name] = _load_installed(name, target)
        except InputError as error:
            warn(str(error))
    return puzzles


def resolve(target: str) -> Any:
    """Whatever `file.py:name` or `module:name` names."""
    with _loading(target):
        return _find(*_split(target))


def _load_installed(name: str, target: str) -> Puzzle:
    """Python puts the working folder first on the path. It goes last if it would hide the plug-in."""
    nearby = {os.path.abspath(folder) for folder in (".", *sys.path[:1])} - {os.path.dirname(_PACKAGE)}
    sys.path.sort(key=lambda folder: os.path.abspath(folder) in nearby and _clashes(folder, target))
    return _load(target, f"plug-in {name!r}")


def _clashes(folder: str, target: str) -> bool:
    """Whether the folder has a module or a package with the name that an entry point starts with."""
    path = os.path.join(folder, _split(target)[0].partition(".")[0])
    return os.path.isdir(path) or os.path.isfile(f"{path}.py")


def _load(target: str, label: str) -> Puzzle:
    place, name = _split(target)
    with _loading(label):
        return _as_puzzle(_find(place, name), name)


@contextlib.contextmanager
def _loading(label: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise InputError(f"{label} cannot be loaded: {describe(error)}") from error


def _split(target: str) -> tuple[str, str]:
    place, colon, name = target.rpartition(":")
    return (place.strip(), name.strip()) if colon and not target.endswith(".py") else (target, "PUZZLE")


def _find(place: str, name: str) -> Any:
    module = _import_file(place) if place.endswith(".py") else importlib.import_module(place)
    try:
        return attrgetter(name)(module)
    except AttributeError:
        held = vars(module).items()
        names = [key for key, v in held if _is_ready(v) or foreign.is_foreign(v)]
        hint = f"it has {', '.join(names)}" if names else "name a Puzzle or a Problem, as file.py:name"
        raise InputError(f"it has nothing named {name!r}; {hint}") from None


def _import_file(path: str) -> ModuleType:
    """Import a file under its own name where that is free, with its folder on the path as for a script."""
    path = os.path.abspath(path)
    if not os.path.isfile(path):
        raise InputError("there is no such file")
    folder, name = os.path.dirname(path), os.path.basename(path)[:-3]
    if any(_clashes(folder, target) for target in entry_points().values()):
        sys.path.insert(0, folder)  # the file means its own neighbour, not an installed plug-in of that name
    elif folder not in sys.path:
        sys.path.append(folder)
    if not _is_free(name, path):
        import zlib

        name = f"searchcore_file_{zlib.crc32(os.fsencode(path)):08x}"
    with open(path, "rb") as file:
        return import_code(name, path, file.read())


def _is_free(name: str, path: str) -> bool:
    if not name.isidentifier():
        return False
    if name in sys.modules:
        return getattr(sys.modules[name], "__file__", None) == path
    spec = importlib.util.find_spec(name)
    return spec is None or spec.origin == path


def _is_ready(found: Any) -> bool:
    return isinstance(found, Puzzle) or catalog.is_problem(found)


def _as_puzzle(found: Any, name: str) -> Puzzle:
    """A puzzle, a bare problem, or a class or function that makes either from no arguments."""
    if callable(found) and not _is_ready(found):
        try:
            inspect.signature(found).bind()
        except TypeError:
            raise InputError(f"{name} needs arguments; add `example = {name}(...)` and name that") from None
        found = found()
    found = foreign.adopt(found)
    if catalog.is_problem(found):
        return Puzzle(name, example=found, engine=catalog.default_for(found))
    if not isinstance(found, Puzzle):
        raise InputError(f"expected a Puzzle or a Problem, found {type(found).__name__}")
    return found


def describe(error: BaseException) -> str:
    """An exception on one line, with the last place in the user's own code that it passed through."""
    text = " ".join(str(error).split())
    if isinstance(error, InputError):
        return text
    import traceback

    package, library = (folder + os.sep for folder in (_PACKAGE, os.path.dirname(os.__file__)))
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    theirs = [(file, line) for file, line in frames if not file.startswith((package, "<"))]
    packaged = [place for place in theirs if "site-packages" in place[0]]
    own = [place for place in theirs if place not in packaged and not place[0].startswith(library)]
    where = " ({}, line {})".format(*(own or packaged[:1])[-1]) if own or packaged else ""
    return f"{type(error).__name__}{': ' if text else ''}{text}{where}"
