import itertools
import random

import pytest
from PIL import Image

from problems import crossword
from problems.crossword import Crossword, CrosswordCreator, Variable, WordList
from problems.crossword.__main__ import main
from searchcore import Limits, SearchStopped, count_solutions
from tests.problems.crossword_verifier import entries, herald, is_fill

RING = ["___", "_#_", "___"]
WORDS = ["cat", "cow", "ten", "win", "zoo", "cub", "to", "tent"]
TOP, BOTTOM = Variable(0, 0, Variable.ACROSS, 3), Variable(2, 0, Variable.ACROSS, 3)
LEFT, RIGHT = Variable(0, 0, Variable.DOWN, 3), Variable(0, 2, Variable.DOWN, 3)


@pytest.fixture
def creator(tmp_path):
    (tmp_path / "structure.txt").write_text("\n".join(RING))
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    return CrosswordCreator(Crossword(str(tmp_path / "structure.txt"), tmp_path / "words.txt"))


@pytest.fixture(scope="module")
def enable(data):
    return WordList(data / "words/enable1.txt")


def test_the_structure(creator):
    puzzle = creator.crossword
    assert (puzzle.height, puzzle.width, puzzle.structure[1]) == (3, 3, [True, False, True])
    assert puzzle.variables == {TOP, BOTTOM, LEFT, RIGHT}
    assert puzzle.words == {word.upper() for word in WORDS}
    assert RIGHT.cells == [(0, 2), (1, 2), (2, 2)]
    assert [puzzle.overlaps[pair] for pair in ((TOP, RIGHT), (RIGHT, TOP), (TOP, BOTTOM))] == [
        (2, 0),
        (0, 2),
        None,
    ]
    assert puzzle.neighbors(TOP) == {LEFT, RIGHT}


def test_the_steps(creator):
    assert creator.domains[TOP] == creator.crossword.words
    assert creator.revise(TOP, RIGHT)
    assert creator.domains[TOP] == {"CAT", "COW"}
    assert not creator.revise(TOP, RIGHT)
    assert not creator.revise(BOTTOM, TOP)
    creator.enforce_node_consistency()
    assert creator.domains[LEFT] == {"CAT", "COW", "TEN", "WIN", "ZOO", "CUB"}
    assert creator.select_unassigned_variable({}) == TOP
    assert creator.order_domain_values(LEFT, {BOTTOM: "WIN"})[:3] == ["CAT", "COW", "CUB"]
    assert creator.order_domain_values(LEFT)[:3] == ["CAT", "COW", "CUB"]
    assert creator.order_domain_values(LEFT, {TOP: "CAT"})[:2] == ["CAT", "COW"]
    assert creator.ac3()
    assert creator.domains[RIGHT] == {"TEN", "WIN"}
    creator.domains[BOTTOM] = {"ZOO"}
    assert not creator.ac3([(RIGHT, BOTTOM)])


def test_ties_go_to_the_slot_with_most_neighbours():
    creator = CrosswordCreator(Crossword(["_#_", "___", "_#_"], WORDS))
    assert creator.select_unassigned_variable({}) == Variable(1, 0, "across", 3)


def test_consistency(creator):
    assert creator.consistent({})
    assert creator.consistent({TOP: "CAT", LEFT: "COW"})
    assert not creator.consistent({TOP: "TENT"})
    assert not creator.consistent({TOP: "CAT", RIGHT: "WIN"})
    assert not creator.consistent({TOP: "CAT", BOTTOM: "CAT"})
    assert not creator.assignment_complete({TOP: "CAT"})


def test_backtrack_extends_an_assignment_within_the_callers_domains(creator, backend):
    start = {TOP: "COW"}
    answer = creator.backtrack(start, backend=backend)
    assert answer == {TOP: "COW", LEFT: "CAT", RIGHT: "WIN", BOTTOM: "TEN"}
    assert start == {TOP: "COW"}
    assert creator.assignment_complete(answer)
    assert creator.backtrack({TOP: "ZOO"}, backend=backend) is None
    assert creator.backtrack({TOP: "TENT"}, backend=backend) is None
    creator.domains[BOTTOM] = {"WAN"}
    assert creator.solve(backend=backend) == {TOP: "CAT", LEFT: "COW", RIGHT: "TEN", BOTTOM: "WAN"}


def test_a_change_to_the_words_counts(creator):
    creator.crossword.words.remove("TEN")
    assert creator.solve() is None


def test_solve_leaves_the_domains_consistent(creator):
    assert creator.solve()
    assert creator.domains[TOP] == {"CAT", "COW"}


def test_output(creator, capsys, tmp_path):
    assert creator.letter_grid({TOP: "CAT"}) == [["C", "A", "T"], [None] * 3, [None] * 3]
    creator.print({TOP: "CAT"})
    assert capsys.readouterr().out == "CAT\n \u2588 \n   \n"
    creator.save({TOP: "CAT"}, tmp_path / "out.png")
    image = Image.open(tmp_path / "out.png").convert("L")
    assert (image.getpixel((92, 92)), image.getpixel((36, 92))) == (0, 255)
    numbered, plain = (image.crop((10, top, 30, top + 14)).getextrema()[0] for top in (122, 66))
    assert numbered < 128 < plain


def test_the_module_runs_as_a_script(creator, tmp_path, capsys):
    files = [str(tmp_path / name) for name in ("structure.txt", "words.txt", "out.png")]
    assert main(files) == 0
    assert Image.open(files[2]).format == "PNG"
    assert main([*files[:2], str(tmp_path / "no" / "out.png")]) == 2
    (tmp_path / "words.txt").write_text("to")
    assert main(files) == 1
    assert "no word fits the slot 1 across" in capsys.readouterr().out
    assert main(["missing.txt", files[1]]) == 2


@pytest.mark.parametrize("seed", range(16))
def test_random_grids_match_brute_force(backend, seed):
    chance = random.Random(seed)
    pattern = [chance.choice(["___", "__#", "#__", "_A_"]) for _ in range(3)]
    words = {"".join(w) for n in (2, 3) for w in itertools.product("ABC", repeat=n) if chance.random() < 0.75}
    shape, fills = "/".join(pattern).replace("_", "{}"), set()
    for letters in itertools.product("ABC", repeat=shape.count("{}")):
        rows = shape.format(*letters).split("/")
        if all(row.strip("#") in words for row in rows) and is_fill(pattern, rows, words):
            fills.add(tuple(rows))
    assert count_solutions(crossword.problem(pattern, words), backend=backend).value == len(fills)
    answer = crossword.solve(pattern, words, backend=backend)
    assert tuple(answer) in fills if fills else answer is None


def test_no_word_appears_twice(backend):
    assert crossword.solve(["___", "###", "___"], ["cat"], backend=backend) is None
    assert crossword.solve(["__", "__"], ["aa", "ab", "ba"], backend=backend) is None
    assert "only word for both" in crossword.problem(["CAT", "###", "CAT"], WORDS).obstacle


def test_a_placed_entry_need_not_be_listed_and_is_not_lent_out(backend):
    assert crossword.solve(["CQT", "_#_", "___"], WORDS, backend=backend) == ["CQT", "O#E", "WIN"]
    assert "2 across" in crossword.problem(["CQT", "###", "CQ_"], WORDS).obstacle


def test_better_words_come_first(backend):
    scores = {"AAA": 10, "BBB": 60, "CCC": 30, "DDD": 50}
    assert sorted(entries(crossword.solve(["___#___"], scores, backend=backend))) == ["BBB", "DDD"]
    assert crossword.solve(["___#___"], scores, min_score=51, backend=backend) is None


def test_another_seed_gives_another_fill(backend):
    words = WordList(map("".join, itertools.product("ABCD", repeat=3)))
    fills = [tuple(crossword.solve(RING, words, seed=seed, backend=backend)) for seed in (1, 1, 2, 3)]
    assert fills[0] == fills[1]
    assert len(set(fills)) == 3
    with pytest.raises(SearchStopped):
        crossword.solve(RING, words, backend=backend, limits=Limits(nodes=1))


def test_an_alphabet_of_more_than_64_letters(backend):
    letters = [chr(0x4E00 + n) for n in range(100)]
    words = [a + b for a, b in itertools.pairwise(letters)] + [
        a + b for a, b in zip(letters, letters[2:], strict=False)
    ]
    assert is_fill(["__", "__"], crossword.solve(["__", "__"], words, backend=backend), set(words))


@pytest.mark.parametrize("number", range(3))
def test_the_cs50_files(data, backend, number):
    folder = data / "crossword/cs50"
    structure, words = folder / f"structure{number}.txt", folder / f"words{number}.txt"
    rows = crossword.solve(structure, words, backend=backend)
    assert is_fill(structure.read_text().split(), rows, set(words.read_text().upper().split()))


@pytest.mark.parametrize("number", range(1, 11))
def test_the_herald_patterns(data, enable, number):
    path = data / f"crossword/patterns/herald_15.{number:02}.txt"
    rows = crossword.solve(path, enable, backend="native", limits=Limits(nodes=1_000_000))
    assert is_fill(herald(path), rows, enable)
