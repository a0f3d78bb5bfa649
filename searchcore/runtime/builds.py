"""IR in, object code out, in a child process: it can be killed, and it uses a core that the search does not.

The child puts the code in the cache and keeps to its own budget, so it may be left to finish alone. Until
then the cache holds the IR, from which another process can go on without translating.
"""

from __future__ import annotations

import atexit
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

from searchcore.compiler.link import machine, shelf
from searchcore.core.errors import NotCompilable
from searchcore.runtime import memory

_SECONDS, _SECONDS_IF_ASKED = 30, 120
"""The budget of CPU time under "auto", and under "native"."""
_MEGABYTES = 2048

_FOLDER = "unfinished"
_FAILED, _OVER_BUDGET = 1, 3
_TOO_BIG = "this code takes too much time or memory to compile; split up its loops and helpers"
_CHILD = """
import sys
package = sys.modules["searchcore"] = type(sys)("searchcore")  # its own imports are not needed
package.__path__, sys.path[:] = sys.argv[4:5], sys.argv[5:]
from searchcore.runtime.builds import serve
serve(sys.argv[1], float(sys.argv[2]), float(sys.argv[3]))
"""

under_way: dict[str, Build] = {}


def advance(code: machine.Code, ir: str, asked: bool) -> bool:
    """Begin a build, or see how it is going: true once the code is loaded. Hold the compile lock."""
    for other in list(under_way.values()):
        other.has_ended()  # which lets the system forget the process
    if code.name not in under_way and not machine.load(code):
        if not asked and _was_over_budget(code.name):
            raise NotCompilable(_TOO_BIG)
        under_way[code.name] = Build(code, ir, _SECONDS_IF_ASKED if asked else _SECONDS)
    if (build := under_way.get(code.name)) and build.has_ended() and not build.collect():
        if build.status == _OVER_BUDGET:
            raise NotCompilable(_TOO_BIG)
        if build.status != _FAILED:
            raise NotCompilable(f"the compiler's process ended with status {build.status}")
        machine.link(
            code, machine.compiled(code.name, ir)
        )  # no child can run here, or LLVM has an error to raise
        shelf.remove(_FOLDER, code.name)
    return code.name in machine.functions


def unfinished(name: str) -> str | None:
    """The IR of a build that was begun, perhaps by another process."""
    ir = shelf.read(_FOLDER, name)
    return None if ir is None else ir.decode()


def kill(name: str) -> None:
    if build := under_way.pop(name, None):
        build.close(kill=True)


class Build:
    """Its input and output are files, not pipes, so neither side ever waits for the other."""

    def __init__(self, code: machine.Code, ir: str, seconds: float) -> None:
        import subprocess

        self._code, self._files, self._child = code, ExitStack(), None
        self.status: int | None = _FAILED
        self.is_kept = shelf.write(_FOLDER, code.name, ir.encode())
        program = os.path.basename(sys.executable or "").lower()
        if getattr(sys, "frozen", False) or not program.startswith("python"):
            return  # Python is embedded in another program
        package = os.path.dirname(os.path.dirname(__file__))
        arguments = map(str, [code.name, seconds, _MEGABYTES, package, *sys.path])
        with suppress(OSError), tempfile.TemporaryFile() as source:
            source.write(ir.encode())
            source.seek(0)
            self._output = self._files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            self._child = subprocess.Popen(
                [sys.executable, "-S", "-c", _CHILD, *arguments],
                stdin=source,
                stdout=self._output,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the parent to act on
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )

    def has_ended(self) -> bool:
        if self._child is not None:
            self.status = self._child.poll()
        return self.status is not None

    def collect(self) -> bool:
        """Load the code of a build that has ended, if it made any. Hold the compile lock."""
        if under_way.pop(self._code.name, None) and self.status == 0:
            self._output.seek(0)
            if binary := self._output.read():
                machine.link(self._code, binary)
            else:  # where SIGCHLD is ignored, every child seems to succeed
                self.status = _FAILED
        self.close(kill=False)
        return self._code.name in machine.functions

    def close(self, kill: bool) -> None:
        if self._child is not None and self._child.returncode is None:
            if kill:
                self._child.kill()
                self._child.wait()
            self._child.returncode = 0  # or `Popen` would warn that it is still running
        self._files.close()


def serve(name: str, seconds: float, megabytes: float) -> None:
    """The child's whole life."""
    sys.stdout.buffer.write(_within_budget(name, sys.stdin.buffer.read().decode(), seconds, megabytes))
    sys.stdout.buffer.flush()
    os._exit(0)


def serve_in_fork(name: str, ir: str, tell: Callable[[], None]) -> None:
    """The same for a fork that has made the IR itself. It will `tell` once others can go on from that."""
    shelf.write(_FOLDER, name, ir.encode())
    tell()
    if not _was_over_budget(name):
        _within_budget(name, ir, time.process_time() + _SECONDS, memory.resident() / 2**20 + _MEGABYTES)


def _within_budget(name: str, ir: str, seconds: float, megabytes: float) -> bytes:
    """The object code, or the end of this process. LLVM lets go of the GIL, so a thread can keep watch."""

    def watch() -> None:
        while time.process_time() < seconds and memory.resident() < megabytes * 2**20:
            time.sleep(0.05)
        shelf.write(_FOLDER, f"{name}-over", b"")
        os._exit(_OVER_BUDGET)

    threading.Thread(target=watch, daemon=True).start()
    binary = machine.compiled(name, ir)
    shelf.remove(_FOLDER, name)
    return binary


def _was_over_budget(name: str) -> bool:
    return shelf.read(_FOLDER, f"{name}-over") is not None


def _leave(forked: bool = False) -> None:
    """A child may finish only if there is a cache for its work. A fork's builds are its parent's."""
    while under_way:
        build = under_way.popitem()[1]
        build.close(kill=not (forked or build.is_kept))


atexit.register(_leave)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _leave(forked=True))
