"""Classes that are in no file: `python -c`, the REPL, and IPython's magics."""

import ast
import os
import subprocess
import sys

import pytest

from searchcore import NotCompilable
from searchcore.compiler.lower.definitions import definition_of
from tests.data import ROOT

WALK = """\
class Walk(searchcore.Problem):
    def initial(self):
        return 0
    def is_goal(self, n):
        return n >= 60
    def successors(self, n):
        yield "on", n + math.isqrt(1), 1
"""
IMPORTS = "import math, searchcore\n"
SOLVE = "print('got', searchcore.bfs(Walk(), backend='native').value)\n"
FASTER = WALK.replace("isqrt(1)", "isqrt(9)")
keeps_typed_source = pytest.mark.skipif(sys.version_info < (3, 13), reason="this REPL keeps no source")


def answers(output):
    return [line.partition("got ")[2].split()[0] for line in output.splitlines() if "got " in line]


def python(*argv, typed=""):
    ran = subprocess.run([sys.executable, *argv], input=typed, cwd=ROOT, capture_output=True, text=True)
    assert "Error" not in ran.stderr and "NotCompilable" not in ran.stderr, ran.stderr
    return answers(ran.stdout)


def test_python_dash_c():
    assert python("-c", IMPORTS + WALK + SOLVE) == ["60"]


@keeps_typed_source
def test_the_basic_repl():
    assert python("-i", typed="\n".join([IMPORTS, WALK, SOLVE, FASTER, SOLVE])) == ["60", "20"]


@keeps_typed_source
@pytest.mark.skipif(os.name != "posix", reason="needs a terminal")
def test_the_repl_in_a_terminal(tmp_path):
    import pexpect

    settings = {**os.environ, "TERM": "xterm", "PYTHON_HISTORY": str(tmp_path / "history")}
    with pexpect.spawn(sys.executable, cwd=ROOT, env=settings, encoding="utf-8", timeout=40) as repl:
        for walk, steps in (WALK, "60"), (FASTER, "20"):
            repl.expect(">>>")
            repl.send(f"\x1b[200~{IMPORTS}{walk}\n{SOLVE}\x1b[201~")  # as a paste
            repl.expect("native")
            repl.send("\x1b\r")  # Alt+Enter
            repl.expect(r"got (\d+)\s|NotCompilable")
            assert repl.match[1] == steps


def test_ipython_magics():
    functions = "searchcore.Problem.of(0, lambda n: [(0, n + 6, 1)],   lambda n: n >= 60)"
    cells = [
        IMPORTS,
        "%%time\n" + WALK + "old = Walk()",
        "%%time\n\n" + FASTER + SOLVE,
        "%%time\n" + WALK.replace("isqrt(1)", "isqrt(4)"),
        SOLVE,
        SOLVE.replace("Walk()", "old"),  # its cell is not the latest to define such a class
        "%%time\n%%prun -q\n" + WALK.replace("isqrt(1)", "isqrt(16)") + SOLVE,
        "%time " + SOLVE.replace("Walk()", functions),
    ]
    script = f"""
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config
shell = InteractiveShell.instance(config=Config(HistoryManager=dict(enabled=False)))
for cell in {cells!r}:
    shell.run_cell(cell).raise_error()
"""
    assert python("-c", script) == ["20", "30", "60", "15", "10"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("        n += 2", "    n += 2"),
        ("(1, 0.0)", "(1.0, 0.0)"),
        ("(1, 0.0)", "(1, -0.0)"),
        ("f(n)", "f(*, n)"),
    ],
)
def test_a_text_that_only_resembles_the_code_is_not_believed(tmp_path, old, new):
    text = "def f(n):\n    if n:\n        n += 1\n        n += 2\n    n += 3\n    return n, (1, 0.0)\n"
    file, namespace = tmp_path / "edited.py", {}
    exec(compile(text, str(file), "exec"), namespace)
    file.write_text(text.replace(old, new))
    with pytest.raises(NotCompilable, match="changed since it was imported"):
        definition_of(namespace["f"].__code__)
    file.write_text(text.replace("n += 1", "n  +=  1  # the same"))
    assert ast.dump(definition_of(namespace["f"].__code__)) == ast.dump(ast.parse(text).body[0])
