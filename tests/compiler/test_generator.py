"""The generator of programs: its grammar is whole, and it notices, survives and reduces a fault."""

import os
import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from tests.compiler.generator import findings, grammar, programs, tree
from tests.compiler.generator.checking import Verdict
from tests.compiler.generator.reference import exact
from tests.compiler.generator.worker import Worker
from tests.compiler.generator.writer import Writer

ROOT = Path(__file__).parents[2]
FEATURES = sorted(grammar.FEATURES)

PROGRAM = """
import os, sys
class Holder:
    pass
p, a, b = Holder(), None, None
ROWS = [(0, 1, 0.5), (1, 2, 0.5)]
{}
def f(i, j, x, p, a, b):
    return {}
"""
# Python runs first, so a module that counts how often it is loaded gives the two sides different data.
DRIFTING = "a = sys.loads = getattr(sys, 'loads', 0) + 1"


@pytest.fixture(scope="module")
def worker():
    yield (worker := Worker())
    worker.close()


def test_the_grammar_has_every_function_that_the_manual_lists():
    rows = r"^\| (?:Builtins|Strings|Numbers|`math`|`itertools`) \| `(.*)` \|$"
    listed = tree.words(" ".join(re.findall(rows, (ROOT / "docs/compiles.md").read_text(), re.MULTILINE)))
    rules = " ".join(rule.template for feature in grammar.FEATURES.values() for rule in feature.rules)
    assert len(listed) > 50
    assert listed - tree.words(re.sub(r"\$\w+", "", rules)) == set()


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_every_rule_gives_python():
    for name, feature in grammar.FEATURES.items():
        for rule in feature.rules:
            for seed in range(5):
                writer = Writer(Random(seed), [name])
                type_ = "int" if rule.type == "T" else rule.type
                code = tree.text(writer.expand(type_, rule.template, writer.parameters))
                lines = [*map(tree.text, writer.declarations), *code.splitlines()]
                compile("\n    ".join(["def f(i, j, x):", *lines]), rule.template, "exec")


@pytest.mark.parametrize("kind", programs.KINDS)
def test_a_seed_fixes_the_programs(kind):
    strategy = programs.KINDS[kind](FEATURES)
    first, again, other = ({p.source for p in programs.sample(strategy, 20, seed)} for seed in (1, 1, 2))
    assert first == again
    assert len(first) == 20
    assert len(first & other) < 3


def test_results_are_compared_by_type_and_sign():
    values = [1, True, 1.0, 0.0, -0.0, (1,), (True,), [1], {1}, frozenset({1}), b"a", bytearray(b"a"), "a"]
    values += [{1: 1, 2: 2}, {2: 2, 1: 1}, {1: True, 2: 2}]
    assert len(set(map(exact, values))) == len(values)


def test_each_program_of_a_batch_has_its_own_verdict(worker):
    cases = [
        ("", "j // i"),
        ("", "open('file')"),
        (DRIFTING, "a"),
        ("", "sum(1 for _ in range(10**12))"),
    ]
    fine, refused, wrong, endless = worker.check("function", [PROGRAM.format(*case) for case in cases])
    assert fine == Verdict(calls={"agreed": 1, "raised": 1})
    assert refused.refusal
    assert not refused.fault
    assert wrong.fault == "wrong value"
    assert endless == Verdict(calls={"too big": 2})


def test_a_death_is_a_finding_for_the_guilty_program_alone(worker):
    fine, guilty = worker.check("function", [PROGRAM.format("", "i"), PROGRAM.format("os._exit(9)", "i")])
    assert (fine.fault, fine.calls["agreed"], guilty.fault) == ("", 2, "death")


def test_a_history_reuses_kernels_from_memory_and_from_disk(worker):
    changes = "p.n = 1\ndef changes():\n    for p.n, route in enumerate(('memory', 'disk', 'reload')):\n"
    [verdict] = worker.check("history", [PROGRAM.format(changes + "        yield route", "i + p.n")])
    assert verdict == Verdict(calls={"agreed": 8}, routes={"memory": 1, "disk": 1, "reload": 1})


def test_a_finding_is_reduced_to_what_causes_it():
    class Suspicious:
        def check(self, kind, sources):
            return [Verdict("wrong value" if ".append(" in source else "") for source in sources]

    drawn = programs.sample(programs.functions(["laziness", "control"]), 100, 0)
    program = max((p for p in drawn if ".append(" in p.source), key=lambda p: len(p.source))
    smallest, verdict = findings.reduced(Suspicious(), program, Verdict("wrong value"), effort=1000)
    assert verdict.fault
    assert ".append(" in smallest.source
    assert len(smallest.source) < len(program.source) * 0.7


def test_a_finding_is_a_script_that_fails(tmp_path):
    program = programs.Program("function", ("core",), tree.Node("lines", (PROGRAM.format(DRIFTING, "a"),)))
    (path := tmp_path / "finding.py").write_text(findings.script(program, Verdict("wrong value", "a\nb")))
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, path], capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, "wrong value")
