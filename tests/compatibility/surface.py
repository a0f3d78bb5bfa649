"""The public surface of whichever searchcore is on the path, as plain data."""

import argparse
import enum
import importlib
import inspect
from unittest import mock

import searchcore
from problems import crossword, maze, queens, sudoku, word_ladder
from searchcore import cli, csp

PUZZLES = [
    *("crossword", "intervals", "knapsack", "maze", "monopoly", "poker"),
    *("queens", "sliding", "sudoku", "triangle", "word_ladder"),
]
MODULES = [
    *(f"searchcore{part}" for part in ("", ".csp", ".bench", ".testing", ".cli")),
    *(f"problems.{name}" for name in PUZZLES),
]
PROTOCOLS = {"__len__", "__iter__", "__contains__", "__getitem__", "__call__", "__enter__", "__next__"}


class Line(searchcore.Problem):
    def initial(self):
        return 0

    def is_goal(self, state):
        return state == 2

    def successors(self, state):
        return [("step", state + 1, 1)]

    def goals(self):
        return [2]

    def predecessors(self, state):
        return [("step", state - 1, 1)] if state else []

    def key_range(self):
        return 3


def samples():
    """Instances, whose attributes their classes do not show, and what functions give back."""
    grid, python = crossword.Crossword(["__"], ["at"]), {"backend": "python"}
    comparison = searchcore.compare(Line(), ["bfs"], repeat=1)
    report = searchcore.check(Line(), native=False)
    return {
        "InputError": searchcore.InputError("cause"),
        "NotCompilable": searchcore.NotCompilable("cause"),
        "SearchStopped": searchcore.SearchStopped(None),
        "Result": searchcore.bfs(Line(), **python),
        "Stats": searchcore.Stats(),
        "Limits": searchcore.Limits(),
        "Source": searchcore.Source.from_text(""),
        "PatternDatabase": searchcore.PatternDatabase(Line(), store=False, **python),
        "CSP": csp.CSP(),
        "Agree": csp.Agree("a", 0, "b", 0),
        "AllDifferent": csp.AllDifferent("ab"),
        "Linear": csp.Linear({"a": 1}, "==", 1),
        "Predicate": csp.Predicate(bool, "a"),
        "Table": csp.Table("a", [(1,)]),
        "Crossword": grid,
        "CrosswordCreator": crossword.CrosswordCreator(grid),
        "WordList": crossword.WordList(["at"]),
        "Maze": maze.parse_maze("SG"),
        "Lexicon": word_ladder.Lexicon(["at"]),
        "all_shortest()": searchcore.all_shortest(Line(), **python),
        "explore()": searchcore.explore(queens.problem(1), **python),
        "check()": report,
        "check().coverage": report.coverage,
        "compare()": comparison,
        "compare().rows[0]": comparison.rows[0],
        "trace()": searchcore.trace(Line()),
        "sudoku.problem()": sudoku.problem([[0] * 4] * 4),
    }


def parameters(function):
    """`[name, kind, the default's repr or None]` for each parameter."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        [each.name, each.kind.name, None if each.default is each.empty else _shown(each.default)]
        for each in found
    ]


def _shown(default):
    plain = isinstance(default, str | int | float | tuple | None)
    return repr(default) if plain else getattr(default, "__name__", "...")


def members(owner):
    """The public members of a class or an instance, less those that come from Python's own classes."""
    kind = owner if isinstance(owner, type) else type(owner)
    ours = [base for base in kind.__mro__ if base.__module__.startswith(("searchcore", "problems"))]
    inherited = {name for base in kind.__mro__ if base not in ours for name in vars(base)}
    inherited -= {name for base in ours for name in vars(base)}
    return [name for name in dir(owner) if name in PROTOCOLS or not (name[0] == "_" or name in inherited)]


def names():
    """The parameters of each public name and member; `[]` for data."""
    found = {}
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            value = getattr(module, name)
            is_code = callable(value) and name != "Backend" and not isinstance(value, enum.EnumType)
            found[f"{module.__name__}.{name}"] = parameters(value) if is_code else []
            for member in members(value) if isinstance(value, type) else ():
                found[f"{module.__name__}.{name}.{member}"] = _of_member(value, member)
    for label, sample in samples().items():
        found |= {f"{label}.{member}": _of_member(sample, member) for member in members(sample)}
    return found


def _of_member(owner, name):
    is_method = inspect.isroutine(inspect.getattr_static(owner, name, None)) and name not in PROTOCOLS
    return parameters(getattr(owner, name)) if is_method else []


def flags():
    """`[how many values, the choices]` for each option of each command, and for each puzzle's own."""
    found = {}
    commands = ["solve", "list", "new", "check", "compare", "trace", "bench", "report"]
    for command in commands:
        found |= {f"{command} {flag}": facts for flag, facts in _options(command).items()}
    for puzzle in PUZZLES:
        own = _options("solve", puzzle).items()
        found |= {f"solve {puzzle} {flag}": facts for flag, facts in own if f"solve {flag}" not in found}
    return found


def _options(*words):
    found = {}

    def note(parser, file=None):
        for action in parser._actions:
            facts = [action.nargs, sorted(map(str, action.choices or ()))]
            found.update(dict.fromkeys(action.option_strings or [action.metavar], facts))

    with mock.patch.object(argparse.ArgumentParser, "print_help", note):
        assert cli.main([*words, "--help"]) == 0
    return found
