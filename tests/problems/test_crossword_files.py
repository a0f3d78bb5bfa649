import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from problems import crossword
from problems.crossword import CrosswordError, WordList
from searchcore import InputError, Source
from searchcore.cli import main
from tests.problems.crossword_verifier import is_fill

PATTERN = ["#__A", "_#__", "___#"]


def pattern(content):
    source = Source.from_bytes(content if isinstance(content, bytes) else content.encode())
    return crossword.problem(source, []).pattern


def puz(solution, scrambled=0):
    header = b"\0\0ACROSS&DOWN\0".ljust(0x2C, b"\0") + bytes([4, 3, 0, 0, 1, 0, scrambled, 0])
    return header + solution + b"-" * 12


def ipuz(**fields):
    cells = [["#", 1, 2, {"cell": 3, "value": "a"}], [4, None, {"cell": 5}, 0], ["6", 0, 0, {"cell": "#"}]]
    return json.dumps({"kind": ["http://ipuz.org/crossword#1"], "puzzle": cells, **fields})


@pytest.mark.parametrize(
    "content",
    [
        "#__A\n_#__\n___#",
        "#__a\r\n_#__\r\n___\r\n\r\n",
        "  #..A  \n\n  .#..\t\n  ...#",
        " ..A\n. ..\n... ",
        " ..A\n. ..\n...\n\n",
        ".--A\n-.--\n---.",
        "#  A\n #  \n   #",
        "(* _ _ A)\n(_ * _ _)\n(_ _ _ *)",
        "# _ _ A\n_ # _ _\n_ _ _ #",
        "#,,,A\n,#,,\n,,,#",
        '"#";"_";"_";"A";\n_;#;_;_;\n;;;;\n_;_;_;#;',
        "Sunday puzzle\n# by the editor\n#__A  # top row\n// middle\n_#__\n___#",
        "# by the editor\n ..A\n. .. // middle\n... ",
        "#__A\n_#__\n___#".encode("utf-16"),
        ipuz(),
        f"ipuz({ipuz(dimensions={'width': 4, 'height': 3})})",
        ipuz(solution=[list("#XYA"), list("X#YZ"), list("XYZ#")]),
        puz(b".  A-.     ."),
    ],
)
def test_spellings_of_one_grid(content):
    assert pattern(content) == PATTERN


def test_an_unfinished_answer_grid_is_kept_and_a_scrambled_one_is_not():
    assert pattern(ipuz(solution=[["#", "Q", 0, None], [0] * 4, [""] * 4]))[0] == "#Q_A"
    assert pattern(puz(b".  A-.     .", scrambled=4))[0] == "#___"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no run"),
        ("#_#\n###", "no run"),
        ("___\n_%_", "line 2: '%'"),
        ("#_.\n___", "may be a block or an empty cell"),
        ("_" * 300, "at most 255"),
        ("__\n" * 10_000, "at most 255"),
        ('{\n"puzzle": [', "not valid ipuz"),
        ("{" + '"a":' + "[" * 100_000, "not valid ipuz"),
        (ipuz(kind=["http://ipuz.org/sudoku#1"]), "crossword kind"),
        (ipuz(dimensions={"width": 10**9, "height": 10**9}), "contradicts"),
        (ipuz(puzzle=[[{"style": {"barred": "L"}}, 0]]), "barred"),
        (ipuz(puzzle=[[{"value": "REBUS"}, 0]]), "one letter"),
        (puz(b"")[:0x36], "cut short"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_the_cause(content, cause):
    with pytest.raises(CrosswordError, match=cause):
        pattern(content)


@pytest.mark.parametrize(
    "text",
    [
        "ice cream;60\nCaf\u00e9;25.5\nzoo\nICECREAM;10",
        "# scored\nICE-CREAM,60\r\ncafe\u0301,25.5\r\n\r\nzoo,50  # fine",
        "ice cream\t60\tA cold treat\nCAF\u00c9\t25,5\nzoo\t",
        'My list\nScore;Word;Clue\n60;"ice cream";x\n25,5;caf\u00e9;y\n50;zoo;z',
        "sep=;\nMy list of words;\nice cream;60\ncaf\u00e9;25.5\nzoo;50",
        "icecream 60\ncaf\u00e9 25.5\nzoo",
    ],
)
def test_spellings_of_one_word_list(text):
    assert WordList(Source.from_text(text)).scores == {"ICECREAM": 60, "CAF\u00c9": 25.5, "ZOO": 50}


@pytest.mark.parametrize("bad", ["cat;good", "50;cat", "cat;1e999"])
def test_a_bad_score_names_its_line(bad):
    with pytest.raises(CrosswordError, match="line 2"):
        WordList(Source.from_text(f"dog;50\n{bad}"))


VALUES = st.recursive(
    st.sampled_from([None, 0, 1, "#", "A", "", 1.5, True]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["cell", "value", "style"]), inner)
    ),
)
FIELDS = st.dictionaries(st.sampled_from(["puzzle", "solution", "block", "dimensions", "styles"]), VALUES)
CONTENTS = st.one_of(
    st.binary(),
    st.text('_#.* \n\t,;()"aB5\u00df/-').map(str.encode),
    FIELDS.map(lambda fields: ipuz(**fields).encode()),
    st.binary(max_size=20).map(puz),
    st.binary(max_size=60).map(b"ACROSS&DOWN\0".__add__),
)


@settings(max_examples=300)
@given(CONTENTS)
def test_only_input_errors_come_out(content):
    try:
        assert len(set(map(len, pattern(content)))) == 1
    except InputError as error:
        assert error.cause
    try:
        assert all(word.isalnum() for word in WordList(Source.from_bytes(content)))
    except InputError as error:
        assert error.cause


def test_the_command_line(tmp_path, capsys):
    grid, words, out = tmp_path / "grid.txt", tmp_path / "words.txt", tmp_path / "out.ipuz"
    grid.write_text("C__\n_#_\n___")
    words.write_text("cat;50\ncow;50\nten;40\nwin;40\n")
    command = ["solve", "crossword", str(grid), "--words", str(words), "--json"]
    assert main([*command, "--ipuz", str(out), "--png", str(tmp_path / "out.png"), "--seed", "4"]) == 0
    rows = json.loads(capsys.readouterr().out)["solution"]
    assert rows in (["CAT", "O#E", "WIN"], ["COW", "A#I", "TEN"])
    document = json.loads(out.read_text())
    assert list(map("".join, document["solution"])) == rows
    assert document["puzzle"] == [[1, 0, 2], [0, "#", 0], [3, 0, 0]]
    assert [[clue[0] for clue in document["clues"][way]] for way in ("Across", "Down")] == [[1, 3], [1, 2]]
    assert pattern(out.read_bytes()) == ["___", "_#_", "___"]
    assert main([*command, "--min-score", "60"]) == 1
    assert "1 across (row 1, column 1): C__" in json.loads(capsys.readouterr().out)["reason"]


def test_the_example_uses_the_default_words(capsys):
    assert main(["solve", "crossword", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["solution"]
    assert is_fill(crossword.PUZZLE.example.split(), rows, WordList())


def test_public_grids(data):
    folder = data / "crossword"
    for path in (folder / "patterns").glob("15x*.txt"):
        expected = [line.replace(" ", "#").replace(".", "_") for line in path.read_text().splitlines()]
        assert pattern(path.read_bytes()) == expected
    assert pattern((folder / "dummy.puz").read_bytes())[4] == "###________H###"
    first = crossword.problem(folder / "first.ipuz").pattern
    assert first[:2] == ["######_######", "#####FUN#####"]
    assert is_fill(first, crossword.solve(folder / "first.ipuz", backend="native"), WordList())


def test_a_rebus_is_refused_and_an_empty_table_of_them_is_not():
    def with_table(cells):
        return puz(b".  A-.     .") + b"Title\0\0\0\0GRBS\x0c\0\xff\xff" + cells + b"\0"

    assert pattern(with_table(bytes(12))) == PATTERN
    with pytest.raises(CrosswordError, match="rebus"):
        pattern(with_table(bytes(3) + b"\2" + bytes(8)))
    with pytest.raises(CrosswordError, match="one letter"):
        pattern(puz(b".  &-.     ."))


def test_a_row_that_looks_like_a_comment_is_a_row():
    assert pattern("# my grid\n#    \n#  AT\n # GO\n     ") == ["#____", "#__AT", "_#_GO", "_____"]


def test_two_grids_are_not_run_together():
    with pytest.raises(CrosswordError, match="line 5: a second grid"):
        pattern("___\n_#_\n___\n\n___\n_#_\n___")
