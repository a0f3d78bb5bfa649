"""Every puzzle: a header that claims a giant size is refused before memory is taken for it."""

import tracemalloc

import pytest

GIANT = 10**12
CLAIMS = {
    "map": ("maze", f"type octile\nheight {GIANT}\nwidth {GIANT}\nmap\n..\n"),
    "map within each limit": ("maze", "type octile\nheight 10000\nwidth 10000\nmap\n..\n"),
    "items": ("knapsack", f"{GIANT} 10\n1 1\n"),
    "items within the limit": ("knapsack", "9999999 10\n1 1\n"),
    "hard items": ("knapsack", f"{GIANT}\n0 1 1\n10\n"),
    "box size": ("sudoku", f"{GIANT}\n1\n-1\t-1\n"),
    "tile": ("sliding", f"0 1 2 {GIANT}\n"),
    "exponent": ("triangle", "1e999999999\n"),
    "ipuz": (
        "crossword",
        f'{{"kind": ["crossword"], "dimensions": {{"width": {GIANT}, "height": {GIANT}}}, "puzzle": [[0]]}}',
    ),
}


@pytest.mark.parametrize(("puzzle", "text"), CLAIMS.values(), ids=CLAIMS)
def test_a_giant_claim(run, write, puzzle, text):
    run("solve", puzzle, "--help")  # imports the puzzle
    tracemalloc.start()
    try:
        ran = run("solve", puzzle, write("in.txt", text))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert ran.code == 2 and "in.txt" in ran.err, ran
    assert peak < 10_000_000


@pytest.mark.parametrize("argv", [("queens", "--n"), ("monopoly", "--sides"), ("sliding", "--width")])
def test_a_giant_option(run, argv):
    ran = run("solve", *argv, GIANT)
    ran.assert_refused()
    assert "MemoryError" not in ran.err
