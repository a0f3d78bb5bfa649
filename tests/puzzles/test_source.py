import csv
import io
import sys
import unicodedata
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from searchcore import InputError, Source
from searchcore.puzzles import source

COLUMNS = {"weight": ["size"], "value": []}
WORDS = ["café", "naïve €5", "", "  end "]


def rows(text, **settings):
    return [cells for _, cells in Source.from_text(text).rows(**settings)]


def table(text, columns=COLUMNS, optional=()):
    found = Source.from_text(text).table(columns, optional)
    return [str(row) if isinstance(row, InputError) else row[1] for row in found]


@pytest.mark.parametrize("chunk", [1, 3, 1 << 16])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_encoding_and_line_ending_wherever_a_read_ends(monkeypatch, chunk, encoding):
    monkeypatch.setattr(source, "_CHUNK", chunk)
    for ending in ("\n", "\r\n", "\r"):
        for last in ("", ending, ending + "\x1a"):
            for form in ("NFC",) if encoding == "cp1252" else ("NFC", "NFD"):
                data = unicodedata.normalize(form, ending.join(WORDS) + last).encode(encoding)
                assert list(Source.from_bytes(data).lines(strip=False, blank=True)) == list(
                    enumerate(WORDS, 1)
                )


def test_files_joined_end_to_end():
    data = "é\n".encode("utf-8-sig") * 2 + "é\n".encode("cp1252")
    assert Source.from_bytes(data).text() == "é\n" * 3


def test_comments_and_remarks():
    text = "# title\n\n 1 2  # remark\n  // note\nC# 3 // more\n"
    assert list(Source.from_text(text).lines()) == [(3, "1 2"), (5, "C# 3")]
    assert list(Source.from_text("# #\n  \n").lines((), strip=False)) == [(1, "# #"), (2, "  ")]
    assert list(Source.from_text("#.# ; level 1\n").lines(";")) == [(1, "#.#")]


@pytest.mark.parametrize(
    "line", ["1 2 3", "1,2,3", "1, 2, 3,", "1;2;3;;", "1\t2\t3\t", '"1","2","3"', '"1" "2" 3']
)
def test_separators(line):
    assert rows(line) == rows(line, decimals=True) == [["1", "2", "3"]]


@pytest.mark.parametrize("line", ["1,5 2,25", "1,5;2,25", "1,5; 2,25", "1,5\t2,25", '"1,5","2,25"'])
def test_decimal_commas_between_other_separators(line):
    assert rows(line, decimals=True) == [["1,5", "2,25"]]


@pytest.mark.parametrize("separator", ",;")
def test_an_empty_cell_is_kept_and_an_empty_row_is_not(separator):
    assert rows("1,,3\n,,\n".replace(",", separator)) == [["1", "", "3"]]


@pytest.mark.parametrize(
    "text",
    [
        "weight,value\n1,2\n3,4",
        "My items, 2024\n\nVALUE;Name;Size (kg)\n2;a;1\n;;\n4;b;3;\n",
        'sep=,\n"name","weight","value"\n"a, ""b""\nc",1,2\n5" nail,3,4\n',
        "weight\tvalue\t\n1\t2\t\n# 9\t9\n3\t4  # the last, at last\n",
        "weight   value\n1 2\n3 4 // remark",
        "name,weight,value # columns\nRoom #4,1,2\nname,weight,value\n,3,4\n",
        "#,weight,value\n1,1,2\n2,3,4",
        "# weight,value\n1,2\n3,4",
        "# value, weight, in that order\nweight,value\n1,2\n3,4",
        "```csv\nweight,value\n\uff11\uff0c2\n3,4\n```",
        "| weight | value |\n|---|---:|\n| 1 | 2 |\n| 3 | 4 |",
    ],
)
def test_tables_as_people_save_them(text):
    assert table(text) == [("1", "2"), ("3", "4")]


@pytest.mark.parametrize(
    ("row", "words"),
    [("a,1,5,2", "4 cells"), ("#1,1,2", "a row or a comment"), ("a,1", "2 cells")],
)
def test_a_doubtful_row_is_named_and_the_rest_are_read(row, words):
    error, last = table(f"name,weight,value\n{row}\nb,3,4")
    assert error.startswith("line 2: ") and words in error
    assert last == ("3", "4")


@pytest.mark.parametrize("cell", ["#N/A", "#DIV/0!", "#NAME?", "#REF!", "#NV", "#N/D", "#¡VALOR!", "#ЗНАЧ!"])
@pytest.mark.parametrize("gap", [",", ";", "\t", " ", ", "])
def test_a_failed_formula_is_a_cell_and_no_comment(cell, gap):
    def text(*lines):
        return "\n".join(gap.join(line) for line in lines)

    assert table(text(["weight", "value"], [cell, "2"], "34")) == [(cell, "2"), ("3", "4")]
    assert table(text(["name", "weight", "value"], [cell, "1", "2"])) == [("1", "2")]
    assert table(f"weight\n  {cell}\n3", optional=["value"]) == [(cell, ""), ("3", "")]
    assert rows(text([cell, "2"], "34")) == [[cell, "2"], ["3", "4"]]
    assert next(Source.from_text(text([cell, cell], "34")).number_rows())[0] == 1
    for words in text(["word", "score"], "a1", [cell, "2"]), f"cat\ndog\n{cell}\nemu":
        with pytest.raises(InputError, match="line 3: expected a word"):
            list(Source.from_text(words).words())


@pytest.mark.parametrize(
    "comment", ["#1,2", "# N/A,2", "#N/A means unknown", "#NOTE! in kg", "#why?", "####"]
)
def test_a_comment_that_is_like_a_failed_formula(comment):
    assert table(f"weight,value\n{comment}\n3,4") == [("3", "4")]
    assert rows(f"{comment}\n3,4") == [["3", "4"]]


def test_a_name_with_a_number_sign_is_not_lost_from_a_column_that_is_read():
    source = Source.from_text("name,weight\n#1,2\n#tent,3\nmap,4")
    error, last = source.table({"weight": [], "name": []}, ["name"])
    assert (error.line, "a row or a comment" in error.cause, last) == (2, True, (4, ("4", "map")))


def test_faults_of_a_whole_table():
    assert table('weight,value\n"1,2\n3,4') == ["line 2: a quotation mark is never closed"]
    with pytest.raises(InputError, match="weight, value"):
        table("1,2\n")
    with pytest.raises(InputError, match="line 2: two columns"):
        table("\nweight,value,Weight\n")
    assert table("weight\n1", optional=["value"]) == [("1", "")]
    assert not Source.from_text("# value weight\n2 10\n1 2\n").has_table(COLUMNS)


@given(
    st.lists(st.tuples(st.text('a ,;"\t#\n', max_size=8), st.integers(), st.integers()), max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
@settings(max_examples=300)
def test_tables_from_the_csv_module(items, separator, quoting):
    file = io.StringIO()
    lines = [("weight", "name", "value"), *((weight, name, value) for name, weight, value in items)]
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(lines)
    assert table(file.getvalue()) == [(str(weight), str(value)) for _, weight, value in items]


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "04": 4, "+3": 3, "\u22123": -3, "3.0": 3, "1e3": 1000, "0.1": "0.1", ".5": "0.5", "1,5": "1.5",
        "0,125": "0.125", "1.234": "1.234", "1,234.5": "1234.5", "1.234,5": "1234.5", "1,234,567": 1234567,
        "1 234": 1234, "1'234.5": "1234.5", "9" * 120: 10**120 - 1,
    }.items(),
)  # fmt: skip
def test_numbers_are_exact(cell, value):
    found = Source.from_text("").number(cell)
    assert found == Decimal(value) and isinstance(found, int) == isinstance(value, int)


@pytest.mark.parametrize(
    "cell", ["", "x", "nan", "inf", "1_0", "1,2,3", "1 2", "²", "1e999999999", "9" * 5000, "1,234"]
)
def test_not_a_number(cell):
    with pytest.raises(InputError, match=r"^a\.txt, line 7: "):
        Source.from_text("", "a.txt").number(cell, 7)


@pytest.mark.parametrize(
    ("cell", "other", "value"),
    [
        ("1,234", "2,5", Decimal("1.234")),
        ("1,234", "2.5", 1234),
        ("1,234", "2", None),
        ("1.234", "2,5", None),
        ("1.234", "2", None),
        ("1.234", "2.5", Decimal("1.234")),
    ],
)
def test_the_rest_of_the_file_settles_a_doubtful_mark_or_it_is_an_error(cell, other, value):
    file = Source.from_text(f"weight;value\n{cell};1\n{other};1")
    line, cells = next(file.table(COLUMNS))
    if value is None:
        with pytest.raises(InputError, match=r"line 2: .* write 1234 or 1.2340"):
            file.number(cells[0], line)
    else:
        assert file.number(cells[0], line) == value


def test_whole_numbers_within_limits():
    file = Source.from_text("")
    assert file.integer("10", least=10, most=10) == 10
    for cell, words in [("1.5", "whole"), ("-1", "0 or more"), ("1e12", "limit of 10,000")]:
        with pytest.raises(InputError, match=words):
            file.integer(cell, least=0, most=10_000)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"PK\x03\x04...", "save it as CSV"),
        (b"some text\nand a \0", "line 2: .*NUL"),
        (b"\xff\xfea\0b", "damaged"),
    ],
)
def test_what_is_not_text(data, words):
    with pytest.raises(InputError, match=words):
        Source.from_bytes(data).text()
    assert Source.from_bytes(data).data() == data


def test_size_limits(monkeypatch, write):
    monkeypatch.setattr(Source, "longest_line", 100_000)
    with pytest.raises(InputError, match="line 2: a line may hold"):
        Source.from_text("a\n" + "b" * 300_000).text()
    monkeypatch.setattr(source, "LARGEST_WHOLE", 200_000)
    file = Source(write("big", "a\n" * 200_000))
    with pytest.raises(InputError, match="at most 200,000 bytes"):
        file.data()
    assert file.position <= 1 << 16


def test_standard_input_is_lazy_and_can_be_sniffed(monkeypatch):
    pipe = io.BytesIO((b"x" * 999 + b"\n") * 5000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(pipe))
    file = Source("-")
    assert next(file.lines())[0] == 1 and file.head(2) == b"xx" and pipe.tell() <= 1 << 16
    assert sum(1 for _ in file.lines()) == 5000
    with pytest.raises(InputError, match="cannot be read twice"):
        file.text()


PIECES = ["weight", "value", *'\n\r\t ,;|"#.-e019é\0\ufeff\x85', "//", "\n", "weight,value\n"]


@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=40).map(lambda each: "".join(each).encode()))
@settings(max_examples=600)
def test_only_input_errors_come_out(data):
    file = Source.from_bytes(data)
    for found in (file.rows(), file.rows(decimals=True), file.table(COLUMNS)):
        try:
            numbers = [file.number(cell) for row in found if isinstance(row, tuple) for cell in row[1]]
        except InputError:
            continue
        assert all(isinstance(number, int | Decimal) for number in numbers)
