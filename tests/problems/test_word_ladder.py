import pickle
import unicodedata
from itertools import combinations, pairwise

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from problems import word_ladder
from problems.word_ladder import PUZZLE, Lexicon, neighbors, solve, solve_bidirectional
from searchcore import InputError, Limits, SearchStopped, Source
from tests.problems.oracle import ENGINES, agrees_with_networkx, command, mangled, only_input_errors, saved

WORDS = ["hot", "dot", "dog", "lot", "log", "cog"]
both_ways = pytest.mark.parametrize("ladder", [solve, solve_bidirectional])
short_words = st.text("abc", min_size=3, max_size=3)


def one_apart(a, b):
    return sum(x != y for x, y in zip(a, b, strict=True)) == 1


def graph_of(words):
    graph = nx.Graph(pair for pair in combinations(words, 2) if one_apart(*pair))
    graph.add_nodes_from(words)
    return graph


@pytest.mark.parametrize("engine", ENGINES)
@given(st.lists(short_words, min_size=2, max_size=12, unique=True))
def test_every_engine_agrees_with_networkx(engine, words):
    start, end = words[:2]
    agrees_with_networkx(engine, word_ladder.problem(start, end, words), graph_of(words), start, end)


@pytest.mark.parametrize("engine", ["bfs", "bidirectional_bfs"])
@given(st.lists(short_words, min_size=2, max_size=14, unique=True))
def test_a_start_outside_the_dictionary(engine, words):
    start, end = words[:2]
    agrees_with_networkx(engine, word_ladder.problem(start, end, words[1:]), graph_of(words), start, end)


@given(short_words, st.lists(short_words | st.text("ab", min_size=1, max_size=4)))
def test_neighbors_are_the_sorted_variants(word, words):
    assert neighbors(word, words) == sorted({w for w in words if len(w) == 3 and one_apart(word, w)})


@both_ways
def test_the_textbook_cases(ladder, backend):
    found = ladder("hit", "cog", WORDS, backend=backend)
    assert (found[:2], found[-1], len(found)) == (["hit", "hot"], "cog", 5)
    assert ladder("hot", "hot", WORDS, backend=backend) == ["hot"]
    assert ladder("zzz", "zzz", [], backend=backend) == ["zzz"]
    assert ladder("hit", "cog", WORDS[:-1], backend=backend) is None
    assert ladder("hit", "cog", ["cog"], backend=backend) is None
    assert ladder("hit", "cogs", [*WORDS, "cogs"], backend=backend) is None


@both_ways
def test_any_case_and_alphabet(ladder):
    assert ladder("HIT", "Dot", WORDS) == ["hit", "hot", "dot"]
    assert ladder("hit", "dot", map(str.upper, WORDS)) == ["HIT", "HOT", "DOT"]
    assert ladder("КОТ", "кит", ["кит"]) == ["кот", "кит"]  # noqa: RUF001
    assert ladder("ΦΩΣ", "πως", ["πως"]) == ["φως", "πως"]
    assert ladder("maß", "mai", ["mai"]) == ["maß", "mai"]
    assert ladder("İki", "aki", ["aki"]) == ["İki", "aki"]
    assert ladder("大人", "小心", ["小人", "小心"]) == ["大人", "小人", "小心"]
    assert ladder("cafe", "café", [unicodedata.normalize("NFD", "café")]) == ["cafe", "café"]
    assert ladder("a_c", "*bc", ["abc", "*bc", "_b_"]) == ["a_c", "abc", "*bc"]


def test_the_default_dictionary_is_english():
    found = solve("cold", "warm")
    assert len(found) == 5
    assert all(one_apart(a, b) for a, b in pairwise(found))
    assert {"bold", "cord"} <= set(neighbors("cold"))


def test_a_lexicon_is_a_collection_that_queries_leave_unchanged():
    lexicon = Lexicon(iter([*WORDS, "Hot", " cog\n", ""]))
    assert len(solve("hit", "cog", lexicon)) == 5
    assert (sorted(lexicon), len(lexicon)) == (sorted(WORDS), 6)
    assert "HOT" in lexicon
    assert "hit" not in lexicon
    assert solve("hot", "hit", lexicon) is None
    assert pickle.loads(pickle.dumps(word_ladder.problem("hit", "cog", lexicon))).solution(0) == "cog"


@pytest.mark.parametrize("arguments", [("", "a", []), (1, "a", []), ("a", "b", "words.txt"), ("a", "b", [3])])
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        solve(*arguments)


@both_ways
def test_a_limit_is_not_a_no(ladder):
    with pytest.raises(SearchStopped):
        ladder("hit", "cog", WORDS, limits=Limits(nodes=1))


@both_ways
def test_knuths_ladders(ladder, backend, data):
    lexicon = Lexicon.from_file(data / "words" / "sgb-words.txt")
    assert len(lexicon) == 5757
    for start, end, steps in [("tears", "smile", 6), ("words", "graph", 7), ("chaos", "order", 12)]:
        assert len(ladder(start, end, lexicon, backend=backend)) == steps + 1


@pytest.mark.parametrize(
    "contents",
    [
        "word\r\ncafé\r\nhot".encode("utf-16"),
        "# a list\n\nword  # remark\ncafé \nhot\t\n".encode("cp1252"),
        "word 120\ncafé 7\nhot 1.5e3\n",
        "word;50\ncafé;25\nhot;60\n",
        '"word"\n"café"\n"hot"\n',
        "word, café, hot\n",
        "word café hot\n",
        "word\ncafé (borrowed)\nhot\n",
        "My words\nrank,Word,kind\n1,word,noun\n2,café,noun\n3,hot,adjective\n",
        "kind;word\nnoun;word\nnoun;café\nadjective;hot\n",
    ],
)
def test_word_lists_as_people_save_them(tmp_path, contents):
    assert sorted(Lexicon.from_file(saved(tmp_path, "words.txt", contents))) == ["café", "hot", "word"]


def test_a_title_or_a_phrase_adds_no_words(tmp_path):
    lexicon = Lexicon.from_file(saved(tmp_path, "words.txt", "The word list\nhot\ndot\nice cream\nlot\n"))
    assert not any(word in lexicon for word in ("the", "word", "ice"))


@pytest.mark.parametrize(
    ("end", "reason"), [("cogs", "differ in length"), ("cag", "not in the dictionary"), ("zzz", "connects")]
)
def test_the_command_line_says_why_there_is_no_ladder(capsys, tmp_path, end, reason):
    words = saved(tmp_path, "words.txt", "\n".join([*WORDS, "zzz"]))
    code, [record], _ = command(capsys, "word_ladder", "--start", "hit", "--end", end, "--words", words)
    assert (code, record["status"]) == (1, "unsolvable")
    assert reason in record["reason"]


def test_the_command_line_reads_pairs_and_reports_a_bad_line(capsys, tmp_path):
    words = saved(tmp_path, "words.txt", "\n".join(WORDS))
    pairs = saved(tmp_path, "pairs.txt", "Our three ladders\nhit -> dot\nhot\nLOT,cog  (hard)\n")
    code, records, err = command(capsys, "word_ladder", pairs, "--words", words)
    assert code == 2
    assert "line 3" in err
    assert (records[0]["solution"], records[2]["value"]) == (["hit", "hot", "dot"], 2)
    table = saved(tmp_path, "pairs.csv", "note,End,Start\nx,dot,hit\n")
    assert command(capsys, "word_ladder", table, "--words", words)[1][0]["solution"] == ["hit", "hot", "dot"]
    assert command(capsys, "word_ladder", words, "--start", "hit", "--end", "cog")[1][0]["value"] == 4
    assert command(capsys, "word_ladder", "--start", "hit")[0] == 2


@settings(max_examples=200)
@given(mangled("hit cog\nhot,dot\n", "start,end\nhit,cog\n", "rank,word\n1,hot\n2,dot\n", "hot 1\ndot;2\n"))
def test_any_file_gives_ladders_or_input_errors(contents):
    words = Source.from_text("\n".join(WORDS))
    only_input_errors(lambda source: PUZZLE.read(source, None, None, words), contents)
    only_input_errors(lambda source: PUZZLE.read(source, "hit", "cog", None), contents)


def test_a_first_pair_with_a_number_is_not_taken_for_a_title(capsys, tmp_path):
    code, records, _ = command(
        capsys, "word_ladder", saved(tmp_path, "pairs.txt", "cold warm 4\ncold cord\n")
    )
    assert (code, [record["status"] for record in records]) == (2, ["error", "solved"])
