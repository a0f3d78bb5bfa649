"""Runs plain functions through the compiler, to set their results beside Python's."""

import importlib.util
import math
import warnings

import numpy as np

from searchcore import NotCompilable, Problem
from searchcore.compiler.link.calling import Callback
from searchcore.compiler.primitives import call_back
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

STEPPED_ASIDE = "stepped aside"
BATCH = 30
ROWS = [(i,) for i in range(5)]


def _apply(functions, which, sink, *args):
    i = 0
    for function in functions:
        if i == which:
            call_back(sink, function(*args))
        i += 1  # noqa: SIM113


class Compiled:
    """Some functions, compiled together."""

    def __init__(self, functions):
        self.functions = tuple(functions)
        self.kernel = Kernel(_apply)
        self.problem = Problem.of(0, iter, bool)

    def __call__(self, which, *args):
        """The result; or STEPPED_ASIDE after a fault at run time. A refusal to compile is raised."""
        results = []
        sink = Callback(lambda value: results.append(value) or 0)
        try:
            self.kernel(Run(self.problem, None, None), self.functions, which, sink, *args)
        except NotCompilable:
            self.kernel(Run(self.problem, None, None), self.functions, -1, sink, *args)
            return STEPPED_ASIDE
        return results[0]


def load(folder, name, source):
    """A module made from source text, in a real file."""
    path = folder / f"{name}.py"
    path.write_text(source)
    spec = importlib.util.spec_from_file_location(name, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def alike(ours, python):
    """Equal, and of the same type, but that a NumPy number may come back as Python's."""
    ours, python = (x.item() if isinstance(x, np.generic) else x for x in (ours, python))
    if type(python) is float:
        same_zero = python != 0 or math.copysign(1, ours) == math.copysign(1, python)
        return type(ours) is float and ((ours == python and same_zero) or (ours != ours and python != python))
    if isinstance(python, tuple | list):
        return type(ours) is type(python) and len(ours) == len(python) and all(map(alike, ours, python))
    return ours == python and type(ours) is type(python)


def compare(functions, rows, labels=None):
    """Check that compiled code gives Python's answer or steps aside. Gives the needless steps aside."""
    aside = []
    for first in range(0, len(functions), BATCH):
        compiled = Compiled(functions[first : first + BATCH])
        for which, function in enumerate(compiled.functions):
            label = labels[first + which] if labels else function.__name__
            for row in rows:
                ours = compiled(which, *row)
                try:
                    with warnings.catch_warnings(action="error"):
                        warnings.simplefilter("ignore", DeprecationWarning)  # `~True`, from Python 3.12
                        python = function(*row)
                except Exception as error:
                    assert ours is STEPPED_ASIDE, f"{label} on {row}: {ours!r}, but Python raises {error!r}"
                    continue
                if ours is STEPPED_ASIDE:
                    aside.append((label, row))
                else:
                    assert alike(ours, python), f"{label} on {row}: {ours!r}, but Python gives {python!r}"
    return aside


def agree(*functions, rows=ROWS):
    assert compare(functions, rows) == []


def compare_expressions(folder, parameters, expressions, rows, prelude=""):
    source = "import itertools, math, functools, operator, bisect\n" + prelude
    source += "".join(f"\ndef f{i}({parameters}):\n    return {text}\n" for i, text in enumerate(expressions))
    module = load(folder, "expressions", source)
    return compare([getattr(module, f"f{i}") for i in range(len(expressions))], rows, expressions)
