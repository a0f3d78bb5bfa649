"""A finding: made as small as a few dozen more compiles allow, and written as a script that repeats it."""

import ast
import itertools
import sys
import textwrap
from pathlib import Path

from tests.compiler.generator import tree
from tests.compiler.generator.worker import Worker

_AT_ONCE = {"function": 6, "history": 1, "walk": 1}
_COST = {"function": 1, "history": 3, "walk": 8}


def reduced(worker, program, verdict, effort=120):
    """The smallest program found with the same kind of fault, and its verdict."""
    tried, cut = {program.source}, 0

    def candidates():
        """Each smaller program, going on from the place of the last cut that worked."""
        size, cuts = len(program.source), list(enumerate(tree.smaller(program.tree)))
        for place, smaller in cuts[cut:] + cuts[:cut]:
            source = tree.source(smaller)
            if len(source) < size and source not in tried:
                yield place, source, smaller

    pending = candidates()
    while len(tried) * _COST[program.kind] < effort and verdict.fault != "hang":
        if not (group := list(itertools.islice(pending, _AT_ONCE[program.kind]))):
            break
        verdicts = worker.check(program.kind, [source for _, source, _ in group])
        tried.update(source for _, source, _ in group)
        alike = [(*one, new) for one, new in zip(group, verdicts, strict=True) if new.fault == verdict.fault]
        if alike:
            cut, _, smallest, verdict = min(alike, key=lambda one: len(one[1]))
            program = program._replace(tree=smallest)
            pending = candidates()
    return program, verdict


def script(program, verdict):
    """A file to run from the project's folder, with `PYTHONPATH=.`. It fails while the fault lasts."""
    heading = f"{verdict.fault} ({program.kind}: {', '.join(program.features)})\n{verdict.detail}"
    return (
        f"{textwrap.indent(heading, '# ')}\n{ast.unparse(ast.parse(program.source))}\n\n"
        f"if __name__ == '__main__':\n    from {__name__} import replay\n\n"
        f"    replay({program.kind!r}, __file__)\n"
    )


def replay(kind, file):
    """Check a script again, print the verdict, and exit with 1 if it is a finding."""
    worker = Worker()
    try:
        [verdict] = worker.check(kind, [Path(file).read_text(encoding="utf-8")])
    finally:
        worker.close()
    print(f"{verdict.fault}\n{verdict.detail}" if verdict.fault else verdict.refusal or dict(verdict.calls))
    sys.exit(bool(verdict.fault))
