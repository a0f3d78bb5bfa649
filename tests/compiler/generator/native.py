"""Many generated functions in one kernel. Only this file of the package knows the compiler's insides."""

import traceback
from pathlib import Path

from searchcore import NotCompilable, Problem
from searchcore.compiler.link.calling import Callback
from searchcore.compiler.lower import calls
from searchcore.compiler.lower.context import Dead, Retry
from searchcore.compiler.primitives import call_back, settle
from searchcore.compiler.types.infer import States
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

_REFUSED, _CRASHED = "refused: ", "crashed: "


class Refused(Exception):
    """The compiler declined the function."""


class Crashed(Exception):
    """The compiler raised something other than `NotCompilable`."""


class Batch:
    """Calls the function `f` of any of some modules, natively. A new batch knows only the disk cache."""

    translated = 0
    """How often any batch has translated a function."""

    def __init__(self):
        self._kernel = Kernel(_dispatch)

    def call(self, modules, which, row):
        """The result for one module. It raises `NotCompilable` after a fault at run time."""
        results = []
        sink = Callback(lambda value: results.append(value) or 0)
        try:
            self._kernel(Run(_Idle(), None, None), which, sink, *row, *map(_Job, modules))
        except NotCompilable as error:
            for mark, exception in (_REFUSED, Refused), (_CRASHED, Crashed):
                if error.cause.startswith(mark):
                    raise exception(error.cause.removeprefix(mark)) from None
            raise
        return results[0] if results else None

    def prepare(self, modules):
        """Compile, and call nothing."""
        try:
            self.call(modules, -1, (0, 0, 0.0))
        except NotCompilable as error:
            raise Refused(error.cause) from None


def summary(error):
    """An exception and the last few places that it came through."""
    frames = traceback.extract_tb(error.__traceback__)[:-4:-1]
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"{type(error).__name__}: {str(error)[:300]} ({places})"


class _Idle(Problem):
    def initial(self):
        return 0

    def is_goal(self, state):
        return True

    def successors(self, state):
        return ()


class _Job:
    def __init__(self, module):
        self.f, self.p, self.a, self.b = module.f, module.p, module.a, module.b
        # Beside a state that is a row of bytes, new lists are held as bytes too, where they can be.
        self.state = States([bytes(8)]) if hasattr(module, "States") else None


@calls.Intrinsic
def _attempt(cx, function, *args):
    """Compile a call. If that fails, take it back, and compile a fault that says why."""
    Batch.translated += 1
    rollback = cx.checkpoint()
    try:
        calls.call(cx, function, args)
        return
    except (Dead, Retry):
        raise
    except NotCompilable as error:
        reason = _REFUSED + error.cause
    except Exception as error:
        reason = _CRASHED + summary(error)
    rollback()
    cx.fail(reason)


def _call(job, sink, i, j, x):
    if job.state is not None:
        settle("state", job.state[0])
    call_back(sink, job.f(i, j, x, job.p, job.a, job.b))


def _dispatch(which, sink, i, j, x, *jobs):
    n = 0
    for job in jobs:
        if n == which:
            _attempt(_call, job, sink, i, j, x)
            return
        n += 1  # noqa: SIM113
