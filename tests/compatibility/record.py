"""Writes what the searchcore on the path offers and stores, for later versions to be held against.

From a folder that holds an earlier release: `PYTHONPATH=. python path/to/record.py OUT`.
"""

import contextlib
import importlib
import io
import json
import os
import platform
import sys
from pathlib import Path

INPUTS = {
    "intervals.csv": "start,end,weight\n9:00,10:30,0.1\n10:30,12:00,0.2\n",
    "knapsack.txt": "3 3.5\n1.5 1.5\n2 2\n3 3\n",
    "ladders.txt": "hit cog\nhot\nhot lot\nhot zzz\n",
    "mazes.txt": "S.G\n\nS#G\n\nS?G\n\nA5B\n",
    "poker.txt": "AS AS\nAS 2D 3C 4H 5S KH KD KC 9S 7D\n",
    "queens.txt": "4\n3\nsix\n6\n",
    "sliding.txt": "1 2 0 3\n2 1 3 0\n1 1 1 1\n1 0 3 2\n",
    "sudoku.txt": "".join(
        ("812753649943682175675491283154237896369845721287169534521974368438526917796318452\n").replace(
            d, "."
        )
        for d in "1234567891234"
    ),
    "words.txt": "hot\ndot\ndog\nlot\nlog\ncog\nzzz\n",
}
EXAMPLES = "crossword intervals knapsack maze monopoly poker queens sliding sudoku triangle word_ladder"
SOLVES = {
    **{f"{name}-example": name for name in EXAMPLES.split()},
    "intervals": "intervals intervals.csv",
    "knapsack": "knapsack knapsack.txt --capacity 3,5",
    "ladders": "word_ladder ladders.txt --words words.txt",
    "mazes": "maze mazes.txt --engine dijkstra",
    "poker": "poker poker.txt",
    "poker-count": "poker --count",
    "queens": "queens queens.txt --count",
    "sliding": "sliding sliding.txt --goal 1,2,3,0 --weight 2",
    "sudoku": "sudoku sudoku.txt",
}
REPORTS = {
    "check": "check queens --n 5 --no-native --json",
    "compare": "compare maze --engines astar dijkstra --backends python --repeat 1 --json",
    "list": "list --json",
}


def write_inputs(folder):
    for name, text in INPUTS.items():
        (folder / name).write_bytes(text.encode())


def table_names():
    """What each public name, and a large sliding table's abstraction, adds to the name of a table."""
    from problems import sliding
    from searchcore.patterns import database
    from searchcore.patterns.fingerprint import fingerprint

    found = {}
    for module in map(importlib.import_module, ("searchcore", "searchcore.csp")):
        for name in module.__all__:
            if callable(value := getattr(module, name)) and name != "Backend":
                found[f"{module.__name__}.{name}"] = fingerprint(value).hex()

    class Named(Exception):
        pass

    def note(*values):
        raise Named(fingerprint(*values).hex())

    database.fingerprint = note
    try:
        for size in (12, 16, 25):
            try:
                sliding.problem([*range(1, size), 0], width=5 if size == 25 else 4, patterns=True)
            except Named as named:
                found[f"sliding, {size} cells"] = str(named)
    finally:
        database.fingerprint = fingerprint
    return found


def write_json(path, entries):
    path.write_text("{\n" + ",\n".join(json.dumps({k: v})[1:-1] for k, v in entries.items()) + "\n}\n")


def record_tables(out):
    os.environ["SEARCHCORE_CACHE_DIR"] = str(out)
    facts = {"python": platform.python_version(), "entries": importlib.import_module("abstractions").tables()}
    write_json(out / "tables.json", facts | {"names": table_names()})


def record_the_rest(out):
    from searchcore.cli import main

    surface = importlib.import_module("surface")
    write_json(out / "names.json", surface.names())
    write_json(out / "flags.json", surface.flags())
    (results := out / "results").mkdir()
    with contextlib.chdir(results):
        write_inputs(results)
        for name, command in SOLVES.items():
            main(["solve", *command.split(), "--backend", "python", "--output", f"{name}.jsonl"])
        for name, command in REPORTS.items():
            with contextlib.redirect_stdout(io.StringIO()) as text:
                main(command.split())
            Path(f"{name}.jsonl").write_text(text.getvalue())
        for name in INPUTS:
            os.remove(name)


if __name__ == "__main__":
    (folder := Path(sys.argv[1]).resolve()).mkdir(exist_ok=True)
    record_tables(folder)
    if "--tables" not in sys.argv:
        record_the_rest(folder)
