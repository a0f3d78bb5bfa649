"""Checks programs in a child process, so that a segfault or an endless loop is one more finding."""

import multiprocessing
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

from tests.compiler.generator.checking import Verdict, check

_PATIENCE_SECONDS = 120
_JOBS_IN_A_LIFE = 300  # machine code is never unloaded
_MEMORY = 4 << 30


class Worker:
    """A child with a cache folder of its own. It is started again whenever it dies."""

    def __init__(self):
        self._process, self._jobs = None, 0
        self.cpu_seconds = 0.0

    def check(self, kind, sources):
        """A verdict for each source."""
        if self._process is None:
            self._start()
        self._jobs += 1
        try:
            self._pipe.send((kind, sources))
            if self._pipe.poll(_PATIENCE_SECONDS):
                verdicts, seconds = self._pipe.recv()
                self.cpu_seconds += seconds
                if self._jobs >= _JOBS_IN_A_LIFE:
                    self.close()
                return verdicts
            verdict = Verdict("hang", f"no answer in {_PATIENCE_SECONDS} s")
        except (EOFError, ConnectionError):
            self._process.join()
            verdict = Verdict("death", f"the process ended with code {self._process.exitcode}")
        self.close()
        if len(sources) == 1:
            return [verdict]
        verdicts = [self.check(kind, [source])[0] for source in sources]
        if not any(alone.fault for alone in verdicts):
            verdicts[0].find(verdict.fault, f"{verdict.detail}, but only in a batch with the next programs")
        return verdicts

    def close(self):
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._folder.cleanup()
            self._process = None

    def _start(self):
        context = multiprocessing.get_context("spawn")
        self._folder = tempfile.TemporaryDirectory(prefix="searchcore-fuzz-")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end, self._folder.name))
        self._process.daemon, self._jobs = True, 0
        self._process.start()
        far_end.close()


def _serve(pipe, folder):
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it; a death would count as a finding
    os.environ["SEARCHCORE_CACHE_DIR"] = folder
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, resource.getrlimit(resource.RLIMIT_AS)[1]))
    while True:
        kind, sources = pipe.recv()
        started = time.process_time()
        verdicts = check(kind, sources, Path(folder))
        pipe.send((verdicts, time.process_time() - started))
