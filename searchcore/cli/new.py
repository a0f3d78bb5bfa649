"""`searchcore new`: write a small working puzzle, with a test, to start from."""

from __future__ import annotations

import keyword
import os
import shlex
import string
import sys
from importlib.resources import files

from searchcore.cli import common
from searchcore.core.errors import InputError
from searchcore.lab.text import printable

_IMPORTED = {"searchcore", "problems", "attr", "attrs", "numpy", "llvmlite", "rich", "pytest", "conftest"}
_USED_IN_SKELETON = {"InputError", "Problem", "Puzzle", "Status", "JUMPS", "PUZZLE"}
_USED_IN_SKELETON |= {"LocalProblem", "Plan", "EXAMPLE", "Game", "TAKES"}
_KINDS = {"path": "a Problem (the default)", "local": "a LocalProblem", "game": "a Game"}


def main(argv: list[str]) -> int:
    parser = common.Parser("new", "Write NAME.py, a small working puzzle, and test_NAME.py.")
    parser.add_argument("name", metavar="NAME", help="such as lights_out, or puzzles/lights_out")
    parser.add_argument("--kind", choices=_KINDS, default="path", help=" or ".join(_KINDS.values()))
    args = parser.parse_args(argv)
    folder, given = os.path.split(args.name)
    name = given.removesuffix(".py").replace("-", "_")
    if not name.isidentifier() or keyword.iskeyword(name):
        raise InputError(f"{given!r} cannot name a module; use letters, digits and _, starting with a letter")
    if name in sys.stdlib_module_names or name in _IMPORTED:
        raise InputError(f"{name}.py would hide the module {name}; choose another name")
    title = "".join(word[:1].upper() + word[1:] for word in name.split("_"))
    if not title.isidentifier() or keyword.iskeyword(title) or title in _USED_IN_SKELETON:
        title = f"My{title}"

    puzzle, test = (os.path.join(folder, f"{prefix}{name}.py") for prefix in ("", "test_"))
    for path in puzzle, test:
        if os.path.lexists(path):
            raise InputError(f"{path} is there already; move it, or choose another name")
    os.makedirs(folder or ".", exist_ok=True)
    for path, skeleton in (puzzle, "puzzle.txt"), (test, "test.txt"):
        text = files("searchcore.lab").joinpath("skeleton", args.kind, skeleton).read_text(encoding="utf-8")
        common.save(path, string.Template(text).substitute(name=name, Class=title).encode())

    target = shlex.quote(f"{puzzle}:PUZZLE")
    commands = ["solve", "check", *(["play", "match"] if args.kind == "game" else ["compare"])]
    steps = [f"searchcore {command} {target}" for command in commands]
    lines = [f"Wrote {puzzle} and {test}. Try:", *steps, f"pytest {shlex.quote(test)}"]
    print(*map(printable, lines), sep="\n  ")
    return 0
