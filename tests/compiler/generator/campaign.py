"""A run of many programs over some workers, and its counts."""

import re
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

from tests.compiler.generator import findings, grammar, programs
from tests.compiler.generator.worker import Worker

_BATCH = {"function": 5, "history": 1, "walk": 1}
_SAMPLE = 500


class Campaign:
    """Checks programs, and goes on after a finding. Only the first `reductions` findings are made smaller."""

    def __init__(self, features=None, seed=0, jobs=1, reductions=1, on_finding=None):
        self._features, self._seed = sorted(features or grammar.FEATURES), seed
        self._jobs, self._reductions, self._on_finding = jobs, reductions, on_finding
        self._lock, self._stopping = threading.Lock(), False
        self.findings = []
        """A script for each."""
        self.counts, self.by_feature = defaultdict(Counter), defaultdict(Counter)
        self.refusals, self.reasons, self.faults = Counter(), Counter(), Counter()

    def run(self, kind, count):
        batches, started = self._batches(kind, count), time.process_time()
        with ThreadPoolExecutor(self._jobs) as pool:
            try:
                for job in [pool.submit(self._work, kind, batches) for _ in range(self._jobs)]:
                    job.result()
            except BaseException:
                self._stopping = True
                raise
        self.counts[kind]["CPU seconds"] += time.process_time() - started
        return self

    def report(self):
        lines = []
        for kind, n in self.counts.items():
            calls = n["agreed"] + n["raised"] + n["stepped aside"]
            lines += [
                f"{kind}: {n['programs']:,} programs in {n['CPU seconds']:.0f} CPU seconds, "
                f"{n['findings']} findings",
                f"  {_share(n['refused'], n['programs'])} stepped aside when compiling, "
                f"and Python rejected {_share(n['not loaded'], n['programs'])}",
                f"  of {calls:,} calls, {_share(n['agreed'], calls)} agreed, {_share(n['raised'], calls)} "
                f"raised in Python, and {_share(n['stepped aside'], calls)} stepped aside at run time",
            ]
            if kind == "history":
                lines.append(
                    f"  kernels reused: {n['memory']} from memory, {n['disk'] + n['reload']} from disk"
                )
        shares = (
            f"{name} {_share(n['refused'], n['programs'])}" for name, n in sorted(self.by_feature.items())
        )
        lines.append(f"Stepped aside when compiling, by feature: {', '.join(shares)}")
        for title, counter in (
            ("Refusals", self.refusals),
            ("At run time", self.reasons),
            ("Findings", self.faults),
        ):
            lines.append(f"{title}: {counter.total():,}")
            lines += [f"{count:7,}  {reason[:130]}" for reason, count in counter.most_common(12)]
        return "\n".join(lines)

    def _batches(self, kind, count):
        strategy = programs.KINDS[kind](self._features)
        for first in range(0, count, _SAMPLE):
            drawn = programs.sample(strategy, min(_SAMPLE, count - first), f"{self._seed} {kind} {first}")
            yield from (drawn[i : i + _BATCH[kind]] for i in range(0, len(drawn), _BATCH[kind]))

    def _work(self, kind, batches):
        worker = Worker()
        try:
            while not self._stopping:
                with self._lock:
                    batch = next(batches, None)
                if batch is None:
                    break
                verdicts = worker.check(kind, [program.source for program in batch])
                for program, verdict in zip(batch, verdicts, strict=True):
                    self._count(program, verdict)
                    if verdict.fault:
                        self._keep(worker, program, verdict)
        finally:
            worker.close()
            with self._lock:
                self.counts[kind]["CPU seconds"] += worker.cpu_seconds

    def _count(self, program, verdict):
        counts = Counter(programs=1, refused=bool(verdict.refusal), findings=bool(verdict.fault))
        with self._lock:
            self.counts[program.kind].update(counts + verdict.calls + verdict.routes)
            for feature in program.features:
                self.by_feature[feature].update(counts)
            self.reasons += verdict.reasons
            if verdict.refusal:
                self.refusals[re.sub(r"\d+", "N", verdict.refusal)] += 1
            if verdict.fault:
                self.faults[f"{verdict.fault}: {program.features[0]}"] += 1

    def _keep(self, worker, program, verdict):
        if len(self.findings) < self._reductions:
            program, verdict = findings.reduced(worker, program, verdict)
        with self._lock:
            self.findings.append(findings.script(program, verdict))
            if self._on_finding:
                self._on_finding(len(self.findings), program, verdict, self.findings[-1])


def _share(part, whole):
    return f"{part / max(whole, 1):.0%}"
