"""`solve --engine` never passes off the answer to one question as the answer to another."""

import pytest

from searchcore.cli import main
from tests.problems.files import saved, solve_file


@pytest.mark.parametrize("puzzle", ["nonogram", "queens", "sudoku"])
@pytest.mark.parametrize("engine", ["backtrack", "bfs", "cp_sat", "dp", "anneal"])
def test_an_engine_that_cannot_count_is_refused(puzzle, engine, capsys):
    assert main(["solve", puzzle, "--count", "--engine", engine]) == 2
    out, err = capsys.readouterr()
    assert out == "" and f"{engine} cannot count solutions; use count_solutions" in err


@pytest.mark.parametrize(
    ("puzzle", "text", "count"),
    [
        ("maze", "S.\n.G", 2),
        ("sliding", "1 2\n0 3", 2),
        ("tsp", "0 0\n0 1\n1 1\n1 0", 6),
        ("job_shop", "2 1\n0 1\n0 1", 2),
    ],
)
def test_a_count_is_not_shown_as_a_route(puzzle, text, count, capsys, tmp_path):
    path, picture = saved(tmp_path, text), tmp_path / "count.png"
    options = "--engine", "count_solutions", "--backend", "python"
    code, [line], _ = solve_file(capsys, puzzle, path, *options)
    assert (code, line["value"], line["solution"]) == (0, count, None)
    assert main(["solve", puzzle, str(path), *options, "--png", str(picture)]) == 0
    out, err = capsys.readouterr()
    [shown] = out.splitlines()
    assert f"value {count}, optimal" in shown and "was not written" in err and not picture.exists()


def test_a_puzzle_of_arrangements_shows_its_own_count(capsys):
    assert main(["solve", "queens", "--n", "5", "--engine", "count_solutions", "--backend", "python"]) == 0
    assert "10 solutions for 5 queens" in capsys.readouterr().out
