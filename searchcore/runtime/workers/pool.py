"""Worker processes that can be stopped in mid-search, die with their parent, and are replaced if killed.

`ProcessPoolExecutor` does none of these: one dead worker breaks it for good, and its workers outlive a
`kill -9` of the parent.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, BinaryIO

from searchcore.runtime.workers.pipeline import WorkerLost

_START = "import sys; sys.path[:] = sys.argv[1:]; from searchcore.runtime.workers.pool import serve; serve()"


class Pool(ThreadPoolExecutor):
    """Each thread passes its tasks to a process of its own. Shutting down abandons unfinished work."""

    def __init__(self, workers: int) -> None:
        super().__init__(workers, initializer=_leave_ctrl_c_to_the_main_thread)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._guard = threading.Lock()
        self._closed = False

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(self._relay, pickle.dumps((fn, args, kwargs)))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        with self._guard:
            self._closed = True
            for process in self._processes.values():
                process.kill()
        super().shutdown(wait=True, cancel_futures=True)
        for process in self._processes.values():
            _bury(process)

    def _relay(self, task: bytes) -> Any:
        process = self._process()
        assert process.stdin and process.stdout
        try:
            pickle.dump(task, process.stdin)
            process.stdin.flush()
            reply = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            _bury(process)
            raise WorkerLost(f"a worker process died with exit code {process.returncode}") from None
        succeeded, value = pickle.loads(reply)
        if not succeeded:
            raise value
        return value

    def _process(self) -> subprocess.Popen[bytes]:
        with self._guard:
            if self._closed:
                raise RuntimeError("the pool has shut down")
            process = self._processes.get(threading.get_ident())
            if process is None or process.returncode is not None:
                command = [sys.executable, "-c", _START, *map(str, sys.path)]
                process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
                self._processes[threading.get_ident()] = process
            return process


def _bury(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with contextlib.suppress(OSError), process:
        pass  # leaving the block closes the pipes and waits


def _leave_ctrl_c_to_the_main_thread() -> None:
    """A process inherits the mask, so even one that is still starting prints no traceback."""
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def serve() -> None:
    """A worker's life: tasks come on standard input and replies leave on standard output."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a puzzle prints must not mix with the replies
    sys.stdout = sys.stderr
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, tasks), daemon=True).start()
    while True:
        try:
            function, args, kwargs = pickle.loads(tasks.get())
            reply = pickle.dumps((True, function(*args, **kwargs)))
        except Exception as error:
            reply = pickle.dumps((False, error))
        try:
            pickle.dump(reply, replies)
            replies.flush()
        except OSError:
            os._exit(0)


def _listen(requests: BinaryIO, tasks: queue.SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, however it ends."""
    try:
        while True:
            tasks.put(pickle.load(requests))
    finally:
        os._exit(0)
