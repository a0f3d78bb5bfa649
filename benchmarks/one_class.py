"""What a user's script does: import one class of the corpus, build its large instance, and solve it.

`python -m benchmarks.one_class NAME BACKEND CALLS` prints the answer and the quickest call's time as JSON.
"""

import json
import sys
from time import perf_counter

from searchcore import NotCompilable
from tests.corpus import CORPUS


def solve(name, backend, calls):
    entry = next(entry for entry in CORPUS if entry.name == name)
    problem, times = entry.problem("large"), []
    for _ in range(int(calls)):
        started = perf_counter()
        try:
            result = entry.run(problem, backend)
        except NotCompilable:
            return {"backend": None}
        times.append(perf_counter() - started)
    return {"backend": result.backend, "answer": [result.status.name, result.value], "seconds": min(times)}


if __name__ == "__main__":
    print(json.dumps(solve(*sys.argv[1:])))
