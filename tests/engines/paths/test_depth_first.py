"""What `dfs` and `iterative_deepening` add to the tests of all path engines."""

import pytest
from hypothesis import given, settings

from searchcore import check, compare, dfs, iterative_deepening, trace
from searchcore.cli import main
from tests.engines.paths.graphs import Graph, distance, graphs

FORK = [(0, 1, 5), (0, 2, 1), (2, 3, 1), (3, 4, 1), (1, 4, 1)]


def test_dfs_goes_on_from_the_newest_state(backend):
    result = dfs(Graph(FORK, targets=[4]), backend=backend)
    assert (result.states, result.optimal, result.stats.expanded) == ((0, 2, 3, 4), False, 3)


@settings(max_examples=150)
@given(problem=graphs())
def test_iterative_deepening_finds_the_fewest_steps(backend, problem):
    result, steps = iterative_deepening(problem, backend=backend), distance(problem, weight=None)
    if steps is not None:
        assert (len(result.actions), result.stats.iterations) == (steps, steps + 1)
        assert result.bound <= distance(problem)
        assert result.optimal or len(set(problem.weights)) > 1


@pytest.mark.parametrize(("name", "value"), [("dfs", 3), ("iterative_deepening", 6)])
def test_the_workbench_knows_them(name, value, capsys, tmp_path):
    (tmp_path / "maze.txt").write_text("#####\n#A B#\n#####\n")
    problem = Graph(FORK, targets=[4])
    assert [row.value for row in compare(problem, [name]).rows] == [value]
    assert check(problem, engine=name).ok
    assert name in trace(problem, [name])._repr_html_()
    assert main(["solve", "maze", str(tmp_path / "maze.txt"), "--engine", name]) == 0
    assert capsys.readouterr().out
