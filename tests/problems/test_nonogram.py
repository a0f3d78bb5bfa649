"""Nonograms: pictures and counts against brute force and published goals, and `.non` files."""

import collections
import itertools
import random
import re

import pytest
from hypothesis import given
from PIL import Image

from problems import nonogram
from problems.nonogram.fast import remainder
from problems.nonogram.formats import read_clues
from searchcore import InputError, Source, count_solutions
from tests.problems.files import garbled, read_all, saved, solve_file

TEXT = 'title "Cup"\nwidth 3\nheight 3\n\nrows\n1,1\n0\n3\n\ncolumns\n1,1\n1\n1,1\n\ngoal "101000111"\n'
CLUES = [(1, 1), (), (3,)], [(1, 1), (1,), (1, 1)]
PICTURE = ["#.#", "...", "###"]


def clues_of(picture):
    columns = map("".join, zip(*picture, strict=True))
    return tuple(tuple(tuple(map(len, re.findall("#+", s))) for s in lines) for lines in (picture, columns))


def read(text):
    return list(read_clues(Source.from_text(text)))


def test_pictures_and_counts_are_those_of_brute_force(backend):
    pictures = collections.defaultdict(list)
    for picture in itertools.product(map("".join, itertools.product("#.", repeat=4)), repeat=3):
        pictures[clues_of(picture)].append(list(picture))
    sample = list(pictures.items())[::41]
    assert {1, 2, 3} <= {len(found) for _, found in sample}
    for clues, found in sample:
        assert nonogram.solve(*clues, backend=backend) in found
        assert nonogram.is_unique(*clues, backend=backend) == (len(found) == 1)
        assert count_solutions(nonogram.problem(*clues), backend=backend).value == len(found)


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (6, 5), (8, 8), (3, 61), (62, 2), (4, 130)])
def test_line_solving_loses_no_picture_and_invents_none(shape):
    chance = random.Random(0)
    for trial in range(12):
        picture = ["".join(chance.choices("##.", k=shape[1])) for _ in range(shape[0])]
        rows, columns = clues_of(picture)
        if trial % 3 == 0:  # most often impossible, though the totals agree
            rows = tuple(clue[::-1] for clue in rows)
        models = remainder(rows, columns), nonogram.problem(rows, columns)
        rest, whole = (count_solutions(model, 200, backend="native").value for model in models)
        assert rest == whole
        found = nonogram.solve(rows, columns, backend="native")
        assert clues_of(found) == (rows, columns) if whole else found is None


def test_line_solving_finishes_an_easy_puzzle():
    assert remainder(*CLUES).known == PICTURE
    assert remainder(*CLUES).variables == ()


@pytest.mark.parametrize("clues", [([[2], []], [[2], []]), ([[3]], [[1], [1]]), ([[1]], [[1], [1]])])
def test_clues_without_a_picture(clues):
    assert nonogram.solve(*clues) is None
    assert not nonogram.is_unique(*clues)


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [([], "from 1 to 1,000 rows"), ([1], "row 1 must be a list"), ([[1], [-1]], "row 2 has a negative")],
)
def test_bad_clues(rows, complaint):
    with pytest.raises(InputError, match=complaint):
        nonogram.problem(rows, [[1]])


def test_published_goals(data):
    paths = sorted((data / "nonogram").glob("*.non"))
    assert paths
    for path in paths:
        (clues,) = read_clues(Source(path))
        goal = re.search(r'goal "(\d+)"', path.read_text())[1]
        assert "".join(nonogram.solve(*clues, backend="native")) == goal.translate(str.maketrans("01", ".#"))


def test_the_command_line(capsys, tmp_path):
    path, picture = saved(tmp_path, TEXT), tmp_path / "cup.png"
    code, (line,), _ = solve_file(capsys, "nonogram", path, "--png", str(picture))
    assert (code, line["solution"]) == (0, PICTURE)
    image = Image.open(picture).convert("L")
    middles = [image.width * k // 6 for k in (1, 3, 5)]
    assert ["".join("#."[image.getpixel((x, y)) > 128] for x in middles) for y in middles] == PICTURE
    assert solve_file(capsys, "nonogram", path, "--count")[1][0]["value"] == 1
    path = saved(tmp_path, "rows\n1\n1\n1\ncolumns\n1\n1\n1")
    assert solve_file(capsys, "nonogram", path, "--count")[1][0]["value"] == 2
    assert solve_file(capsys, "nonogram", path, "--count", "100")[1][0]["value"] == 6
    _, (line,), _ = solve_file(capsys, "nonogram", saved(tmp_path, TEXT.replace("\n0\n", "\n1\n")))
    assert (line["status"], line["reason"]) == ("unsolvable", "the rows fill 6 cells, but the columns 5")


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("\n0\n", "\n\n"),
        TEXT.replace("\n", "\r\n\r\n"),
        TEXT.replace(",", " ").upper(),
        TEXT.replace("\n", ",,\n"),
        "columns:\n1,1\n1\n1,1\nlicense CC0\nrows:\n1,1\n0\n3",
    ],
)
def test_layouts(text):
    assert read(text) == [CLUES]


@pytest.mark.parametrize(
    ("text", "line", "complaint"),
    [
        (TEXT.replace("height 3", "height 5"), 5, "the height is 5, but there are clues for 3 rows"),
        (TEXT.replace("height 3", "height 2"), 5, "the height is 2, but there are clues for 3 rows"),
        (TEXT.replace("\n3\n", "\n"), 5, "the height is 3, but there are clues for 2 rows"),
        (TEXT.replace("height 3", "").replace("\n0\n", "\n\n"), 5, "add a line `height N`"),
        (TEXT.replace("\n3\n", "\n2a,1b\n"), 8, "colours"),
        (TEXT.replace("\n3\n", "\n-3\n"), 8, "negative"),
        (TEXT.replace("width 3", "width 3000000000"), 2, "past the limit"),
        (TEXT.replace("columns", "cols"), 1, "found no line `columns`"),
        (TEXT + TEXT, 17, "===="),
    ],
)
def test_a_bad_puzzle_names_its_line_and_costs_only_itself(text, line, complaint):
    error, following = read(f"{text}====\n{TEXT}")
    assert (error.line, following) == (line, CLUES)
    assert complaint in str(error)


@given(garbled("rows", "columns", "width", "height", "===="))
def test_garbage_is_only_ever_an_input_error(content):
    assert all(found.rows and found.columns for found in read_all(nonogram.PUZZLE.read, content))
