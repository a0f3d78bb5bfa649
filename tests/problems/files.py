"""Running a puzzle's command line on a file."""

import json

from hypothesis import strategies as st

from searchcore import InputError, Problem, Source
from searchcore.cli import main


def solve_file(capsys, puzzle, path, *options):
    """`(exit code, the JSON lines, stderr)`."""
    code = main(["solve", puzzle, *([str(path)] if path else []), "--json", *options])
    out, err = capsys.readouterr()
    return code, [json.loads(line) for line in out.splitlines()], err


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "input.csv"
    path.write_bytes(text.encode(encoding))
    return path


def garbled(*words):
    """Files made of a format's own words and of troublesome ones, and raw bytes."""
    odd = ["0", "1", "2", "-1", "1.5", "1,5", "1e999", "1e-999", "9" * 30, "nan", "²", "٣", '"', "#", ""]
    cells = st.lists(st.sampled_from([*words, *words, *odd]), max_size=4)
    line = st.builds(str.join, st.sampled_from([" ", ",", ";", "\t"]), cells)
    return st.lists(line, max_size=6).map(lambda lines: "\n".join(lines).encode()) | st.binary(max_size=60)


def read_all(read, data, **options):
    """The problems in the bytes. Any exception but an `InputError` gets out."""
    try:
        return [item for item in read(Source.from_bytes(data), **options) if isinstance(item, Problem)]
    except InputError:
        return []
