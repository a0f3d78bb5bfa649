"""What a user's script does: import one class of the corpus, build its large instance, and solve it.

`python -m benchmarks.one_class NAME BACKEND` prints the answer and the call's time as JSON. With no back end,
it does so for each one that it reads.
"""

import json
import sys
from time import perf_counter

from searchcore import NotCompilable
from tests.corpus import CORPUS


def solve(entry, problem, backend):
    started = perf_counter()
    try:
        result = entry.run(problem, backend)
    except NotCompilable:
        return {"backend": None}
    seconds = perf_counter() - started
    return {"backend": result.backend, "answer": [result.status.name, result.value], "seconds": seconds}


if __name__ == "__main__":
    chosen = next(entry for entry in CORPUS if entry.name == sys.argv[1])
    large = chosen.problem("large")
    for line in sys.argv[2:] or sys.stdin:
        print(json.dumps(solve(chosen, large, line.strip())), flush=True)
