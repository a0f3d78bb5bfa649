import pytest

from searchcore import NotCompilable, Status
from tests.corpus import CORPUS, STEPS_ASIDE, oracle

PATH_ENGINES = {"bfs", "bidirectional_bfs", "astar", "dijkstra", "ida_star"}
each_entry = pytest.mark.parametrize("entry", CORPUS, ids=lambda entry: entry.name)


@each_entry
def test_the_recorded_answer_agrees_with_networkx(entry):
    assert oracle.answer(entry) == pytest.approx(entry.answer)


@each_entry
def test_python_gives_the_answer(entry):
    result = entry.run(entry.problem(), "python")
    assert result.status is Status.SOLVED
    assert result.value == pytest.approx(entry.answer)


@each_entry
def test_native_agrees_with_python_or_steps_aside(entry):
    problem = entry.problem()
    if entry.name in STEPS_ASIDE:
        with pytest.raises(NotCompilable, match=f"{entry.name}.py"):
            entry.run(problem, "native")
        return
    native, python = entry.run(problem, "native"), entry.run(problem, "python")
    assert (native.backend, native.status, native.value) == ("native", python.status, python.value)
    if entry.engine in PATH_ENGINES:
        assert (native.states, native.actions) == (python.states, python.actions)


def test_nineteen_in_twenty_compile():
    assert {entry.name for entry in CORPUS if entry.group != "tuples"} >= STEPS_ASIDE
    assert len(STEPS_ASIDE) <= len(CORPUS) / 20
