"""Runs programs on both back ends, and judges them: native code must equal Python, or step aside."""

import hashlib
import itertools
import sys
import warnings
from collections import Counter
from contextlib import suppress
from types import ModuleType

import attrs

from searchcore import NotCompilable, explore
from tests.compiler.generator import native
from tests.compiler.generator.reference import TooBig, budget, exact, outside_data


@attrs.define
class Verdict:
    """What became of one program. `fault` names the kind of finding, if there is one."""

    fault: str = ""
    detail: str = ""
    refusal: str = ""
    calls: Counter = attrs.Factory(Counter)
    """How many calls "agreed", "raised" on both sides, or "stepped aside" though Python has an answer."""
    reasons: Counter = attrs.Factory(Counter)
    routes: Counter = attrs.Factory(Counter)
    """How often a history's step found a kernel, by where it looked."""

    def find(self, fault, detail):
        if not self.fault:
            self.fault, self.detail = fault, detail


def check(kind, sources, folder):
    """A verdict for each source. Their files are written in the folder."""
    scripts = [_Script(source, folder) for source in sources]
    with warnings.catch_warnings(action="ignore"):
        if kind == "function":
            _check_functions([script for script in scripts if script.loads()])
        else:
            for script in filter(_Script.loads, scripts):
                with _Judging(script.verdict):
                    (_check_walk if kind == "walk" else _check_history)(script)
    for script in scripts:
        sys.modules.pop(script.name, None)
        script.path.unlink(missing_ok=True)
    return [script.verdict for script in scripts]


class _Script:
    """A program in a file, from which any number of fresh modules can be made."""

    def __init__(self, source, folder):
        self.name = f"generated_{hashlib.sha256(source.encode()).hexdigest()[:16]}"
        self.source, self.path, self.verdict = source, folder / f"{self.name}.py", Verdict()
        self.path.write_text(source, encoding="utf-8")

    def loads(self):
        """Whether Python accepts it: it rejects some mixtures of class options, for example."""
        try:
            self._code = compile(self.source, str(self.path), "exec")
            self.module()
        except Exception as error:
            self.verdict.calls["not loaded"] += 1
            self.verdict.detail = repr(error)
            return False
        return True

    def module(self, changes=0):
        """A new module after some of its changes, under the program's name."""
        module = sys.modules[self.name] = ModuleType(self.name)
        module.__file__ = str(self.path)
        exec(self._code, vars(module))
        module.pending = module.changes() if hasattr(module, "changes") else iter(())
        module.routes = list(itertools.islice(module.pending, changes))
        return module

    def answers(self, changes=0):
        """`(row, text, fault)` for each call in Python. Any native answer would be the `fault`, if set."""
        found = []
        for row in self.module().ROWS:
            module = self.module(changes)
            before = outside_data(module)
            try:
                with budget(str(self.path)):
                    result = module.f(*row, module.p, module.a, module.b)
                found.append((row, exact(result), "" if outside_data(module) == before else "lost write"))
            except (TooBig, MemoryError):
                self.verdict.calls["too big"] += 1
            except Exception as error:
                found.append((row, f"raises {error!r}", "lost exception"))
        return found


@attrs.frozen
class _Judging:
    """Puts a refusal, or any other exception from the compiler, in the verdict."""

    verdict: Verdict

    def __enter__(self):
        pass

    def __exit__(self, cls, error, traceback):
        if isinstance(error, native.Refused):
            self.verdict.refusal = str(error)
        elif isinstance(error, Exception):
            self.verdict.find("crash", str(error) if cls is native.Crashed else native.summary(error))
        return isinstance(error, Exception)


def _check_functions(scripts):
    answers = [script.answers() for script in scripts]
    batch, modules = native.Batch(), [script.module() for script in scripts]
    if len(scripts) > 1:
        try:
            batch.prepare(modules)
        except Exception:  # invalid IR, or data that cannot be passed in: find whose
            _check_functions(scripts[: len(scripts) // 2])
            _check_functions(scripts[len(scripts) // 2 :])
            return
    for which, script in enumerate(scripts):
        with _Judging(script.verdict):
            _compare(script.verdict, answers[which], batch, modules, which)


def _compare(verdict, answers, batch, modules, which, when=""):
    batch.prepare(modules)
    for row, python, fault in answers:
        try:
            ours = exact(batch.call(modules, which, row))
        except NotCompilable as error:
            verdict.calls["raised" if fault == "lost exception" else "stepped aside"] += 1
            if fault != "lost exception":
                verdict.reasons[error.cause] += 1
            continue
        if fault or ours != python:
            verdict.find(fault or "wrong value", f"{when}i, j, x = {row}\npython: {python}\nnative: {ours}")
        else:
            verdict.calls["agreed"] += 1


def _check_history(script):
    routes = []
    with suppress(Exception):  # a change may not suit what an earlier one left
        for route in script.module().pending:
            routes.append(route)
    answers = [script.answers(step) for step in range(len(routes) + 1)]
    batch, module = native.Batch(), script.module()
    _compare(script.verdict, answers[0], batch, [module], 0)
    for step, route in enumerate(routes, 1):
        if script.verdict.fault:
            return
        if route == "reload":
            module = script.module(step)
        else:
            next(module.pending)
        batch, translated = batch if route == "memory" else native.Batch(), native.Batch.translated
        with suppress(native.Refused):
            _compare(script.verdict, answers[step], batch, [module], 0, f"after change {step}: ")
            script.verdict.routes[route] += native.Batch.translated == translated
        if script.verdict.fault and native.Batch.translated == translated:
            script.verdict.fault = "stale kernel"


def _check_walk(script):
    verdict, states = script.verdict, None
    try:
        with budget(str(script.path)):
            states = explore(script.module().Walk(), backend="python")
        python = _listing(states)
    except (TooBig, MemoryError):
        verdict.calls["too big"] += 1
        return
    except Exception as error:
        python = f"raises {error!r}"
    problem = script.module().Walk()
    try:
        found = explore(problem, backend="native")
    except NotCompilable as error:
        raise native.Refused(error.cause) from None
    except Exception as error:
        if states is not None or not python.startswith(f"raises {type(error).__name__}("):
            raise
        verdict.calls["raised"] += 1
        return
    if (ours := _listing(found)) != python:
        verdict.find(
            "lost exception" if states is None else "wrong states", f"python: {python}\nnative: {ours}"
        )
    elif "nan" not in python and (
        lost := [
            state for state, cost in explore(problem, backend="python").items() if found.get(state) != cost
        ]
    ):
        verdict.find("lost state", f"looking up {exact(lost[0])} fails")
    else:
        verdict.calls["agreed"] += 1


def _listing(distances):
    return "; ".join(sorted(f"{exact(state)} at {cost}" for state, cost in distances.items()))
