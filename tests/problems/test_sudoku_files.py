import io
import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from problems import sudoku
from searchcore import InputError, Source
from searchcore.cli import main
from searchcore.puzzles import Chunk
from tests.problems.sudoku_verifier import ANSWER, HARD, rows, solves

GRID = rows(HARD)
LINES = [HARD[at : at + 9] for at in range(0, 81, 9)]
GAP = [[0] * 9, *GRID[1:]]


def read(text, **options):
    """The grids and errors in a text."""
    source = text if isinstance(text, Source) else Source.from_text(text)
    items = [
        one
        for item in sudoku.PUZZLE.read(source, **options)
        for one in (item if isinstance(item, Chunk) else [item])
    ]
    return [item if isinstance(item, InputError) else item.solution(item.initial()) for item in items]


def spelled(grid, separator, blank):
    return "\n".join(separator.join(str(digit or blank) for digit in row) for row in grid)


def solve_file(capsys, path, *options):
    code = main(["solve", "sudoku", str(path), "--json", *options])
    return code, [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize(
    "text",
    [
        HARD,
        HARD.replace("0", "."),
        HARD.replace("0", "-"),
        ",".join(HARD),
        " ".join(LINES),
        f"Inkala 2012: {HARD}  the hardest",
        f'id;Solution;Quiz\n7;"{ANSWER}";"{HARD}"\n',
        "\n" + "\n".join(f"    {line}  " for line in LINES) + "\n  ",
        "Grid 01\r\n" + "\r\n\r\n".join(LINES),
        "# a comment\n" + "\n".join(f"{line} # remark" for line in LINES),
        "\n".join(f"{line} first row" for line in LINES),
        "My puzzle, 2024-01-05\n" + "\n".join(LINES),
        "\n".join(map(str, GRID)),
        json.dumps(GRID),
        "\n".join(",".join(f"{digit}.0" for digit in row) for row in GRID),
        sudoku.format_grid(GRID),
        "+-------+-------+\n" + sudoku.format_grid(GRID).replace("|", "\u2502") + "\n*=====*",
        "3\n1\n" + spelled(GRID, "\t", -1),
        "[Puzzle]\n" + "\n".join(LINES) + "\n[State]\n" + spelled(rows(ANSWER), "", 0),
    ],
)
def test_spellings_of_one_grid(text):
    assert sudoku.parse_grid(text) == GRID


@pytest.mark.parametrize(
    ("separator", "blank"),
    [
        (",", ""),
        (";", ""),
        ("\t", ""),
        ("", "-"),
        (" ", "-"),
        ("", "."),
        (" ", "."),
        ("", "_"),
        ("", "x"),
        ("", "*"),
        (", ", "0"),
    ],
)
def test_an_empty_row_is_a_row(separator, blank):
    assert sudoku.parse_grid(spelled(GAP, separator, blank)) == GAP


def test_a_spreadsheets_empty_rows_and_columns():
    text = spelled(GRID, ",", "0").replace("\n", ",,\n,,,,,,,,,,\n")
    assert sudoku.parse_grid(text) == GRID


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "no Sudoku"),
        ("hello", 1, "no Sudoku"),
        (HARD[:80], 1, "not 80"),
        (HARD + "1", 1, "not 82"),
        (f"\n{HARD[:40]}z{HARD[41:]}", 2, "'z'"),
        (f"{HARD[2:]},{ANSWER}", 1, "leading zeros"),
        ("\n".join(LINES[:8]), 1, "8 rows"),
        ("\n".join([*LINES[:4], "1234", *LINES[5:]]), 5, "4 cells"),
        ("\n".join([*LINES[:4], "12345678q", *LINES[5:]]), 5, "'q'"),
        ("NaN" + spelled(GRID, ",", 0)[1:], 1, "'NaN'"),
        ("1234\n0000\n0050\n0000", 3, "'5'"),
        (f"{HARD}\n{HARD}", None, "more than one"),
    ],
)
def test_errors_name_the_cause_and_line(text, line, cause):
    with pytest.raises(sudoku.SudokuError, match=cause) as caught:
        sudoku.parse_grid(text)
    assert caught.value.line == line


@pytest.mark.parametrize("bad", ["not a sudoku", "123", HARD[:50], "123456789", "x" * 80 + "q", "???"])
def test_a_bad_line_costs_only_itself(bad):
    found = read("\n".join([HARD] * 1000 + [bad] + [HARD] * 3))
    assert found.pop(1000).line == 1001
    assert found == [GRID] * 1003


@pytest.mark.parametrize("between", ["\n\n", "\nGrid 02\n"])
def test_a_missing_row_costs_only_its_grid(between):
    first, second = read("\n".join(LINES[:8]) + between + "\n".join(LINES))
    assert (first.line, second) == (1, GRID)


def test_lines_of_sixteen():
    small = "1.....2..3.....4"
    assert [len(grid) for grid in read(f"{small}\n" * 3)] == [4] * 3
    assert "--size" in str(read(f"{small}\n" * 16)[0])
    assert len(read(f"{small}\n" * 16, size=4)) == 16
    assert len(read(f"{small}\n" * 16, size=16)) == 1
    assert read("19AG............\n" + ("." * 16 + "\n") * 15)[0][0][:5] == [1, 9, 10, 16, 0]
    assert read("abcp............\n" + ("." * 16 + "\n") * 15)[0][0][:5] == [1, 2, 3, 16, 0]


PIECES = [
    *LINES[:3],
    HARD,
    "\n",
    "\n",
    ",",
    "\t",
    " ",
    "-",
    "-1",
    "16",
    "|",
    ".",
    "#",
    "[Puzzle]",
    "[x]",
    "Grid",
    "\u00df",
    "\u00b2",
]


@settings(max_examples=300)
@given(
    st.one_of(
        st.binary(),
        st.text().map(str.encode),
        st.lists(st.sampled_from(PIECES), max_size=60).map("".join).map(str.encode),
    )
)
def test_only_input_errors_come_out(content):
    try:
        found = read(Source.from_bytes(content))
    except InputError:
        return
    assert found
    assert all(isinstance(item, InputError) or len(item) == len(item[0]) for item in found)


@pytest.mark.parametrize("options", [(), ("--count", "3")])
def test_a_chunk_reports_what_single_puzzles_do(tmp_path, capsys, options):
    path, puzzles = tmp_path / "mixed.txt", [HARD, "88" + HARD[2:], "82" + HARD[2:], ANSWER]
    reports = []
    for repeat in (1, 5):
        path.write_text("\n".join(puzzles * repeat))
        code, records = solve_file(capsys, path, "--backend", "native", *options)
        reports.append(
            [code] + [[r.get(k) for k in ("status", "value", "solution", "reason")] for r in records[:4]]
        )
    assert reports[0] == reports[1]
    assert [record[0] for record in reports[0][1:]] == ["solved", "unsolvable", "unsolvable", "solved"]
    assert reports[0][1][1:3] == ([1, None] if options else [0, ANSWER])


def test_the_picture(tmp_path):
    assert main(["solve", "sudoku", "--png", str(tmp_path / "s.png")]) == 0
    image = Image.open(io.BytesIO((tmp_path / "s.png").read_bytes()))
    assert image.getpixel((66, 18)) != image.getpixel((18, 18)) == (255, 255, 255)


def test_an_easy_puzzle_imports_nothing_heavy():
    script = (
        "import sys; from searchcore.cli import main; main(['solve', 'sudoku', '-']); print(*sys.modules)"
    )
    easy = ANSWER.replace("1", "0").replace("2", "0", 8)
    output = subprocess.run(
        [sys.executable, "-c", script], input=easy, capture_output=True, text=True, check=True
    )
    assert "8 1 2 | 7 5 3" in output.stdout
    assert not {"llvmlite", "numpy", "rich", "PIL"} & set(output.stdout.split())


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("top95.txt", 95),
        ("norvig_hardest.txt", 11),
        ("top1465.txt", 1465),
        ("forum_hardest_1106.txt", 375),
        ("17_clue_head5000.txt", 5000),
        ("formats/fileformatexample.sdk", 1),
        ("formats/advanced001.ss", 1),
        ("formats/snow2005.sdm", 100),
        ("formats/kaggle_1000_noheader.csv", 1000),
        ("formats/with_header_head500.csv", 500),
        ("formats/grid_commas.csv", 1),
        ("large/inst16x16_45_0.txt", 1),
        ("large/inst16x16_45_1.txt", 1),
        ("large/inst16x16_70_0.txt", 1),
        ("large/inst25x25_45_0.txt", 1),
        ("large/inst25x25_60_0.txt", 1),
        ("large/inst25x25_70_0.txt", 1),
    ],
)
def test_public_files(data, capsys, name, count):
    path = data / "sudoku" / name
    code, records = solve_file(capsys, path, "--backend", "native")
    assert (code, len(records)) == (0, count)
    for grid, record in list(zip(read(Source(path)), records, strict=True))[:: 1 + count // 200]:
        size = len(grid)
        digits = list(map(int, record["solution"].split() if size > 9 else record["solution"]))
        assert solves(grid, [digits[at : at + size] for at in range(0, size * size, size)])
    if count in (500, 1000):
        assert [r["solution"] for r in records] == [
            row.split(",")[1] for row in path.read_text().split()[-count:]
        ]


def test_the_public_file_whose_givens_clash(data, capsys):
    code, (record,) = solve_file(capsys, data / "sudoku/formats/easy.ss")
    assert (code, record["reason"]) == (1, "4 is given at both row 2, column 6 and row 8, column 6")


def test_euler_96(data, capsys, backend):
    _, records = solve_file(capsys, data / "sudoku/p096_sudoku.txt", "--backend", backend)
    assert sum(int(record["solution"][:3]) for record in records) == 24702


@pytest.mark.parametrize("grid", [GRID, GAP], ids=["hard", "an empty row"])
@pytest.mark.parametrize(
    "row",
    [
        "| {} {} {} | {} {} {} | {} {} {} |",
        "{} {} {} | {} {} {} | {} {} {}",
        "  {}{}{}|{}{}{}|{}{}{}",
        "\u2502 {}  {}  {} \u2502 {}  {}  {} \u2502 {}  {}  {} \u2502",
        "|" + " {} |" * 9,
    ],
)
def test_boxes_with_spaces_for_blanks(row, grid):
    lines = [row.format(*(digit or " " for digit in digits)).rstrip() for digits in grid]
    rule = "+-------+-------+-------+"
    text = "\n".join([rule, *lines[:3], rule, *lines[3:6], rule, *lines[6:], rule])
    assert read(f"{text}\n\n{text}") == [grid, grid]


def test_boxes_that_do_not_line_up_are_refused():
    text = "\n".join(" | ".join(line[at : at + 3].replace("0", "") for at in (0, 3, 6)) for line in LINES)
    assert all(isinstance(item, InputError) for item in read(text))


def test_none_is_a_blank():
    rows = [[digit or None for digit in row] for row in GRID]
    assert sudoku.parse_grid(str(rows)) == sudoku.parse_grid(json.dumps(rows)) == GRID
    assert sudoku.parse_grid("\n".join(map(str, rows))) == GRID
    assert sudoku.solve_many([rows]) == [sudoku.solve(rows)] == [sudoku.solve(GRID)]
