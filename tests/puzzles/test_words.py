import codecs
import json

import pytest

from problems import crossword, word_ladder
from searchcore import InputError, Source
from searchcore.puzzles import english_words

FOUR = ["cat", "cow", "ten", "win"]
both_ways = pytest.mark.parametrize("phrases", [False, True])


def entries(text, phrases):
    return list(Source.from_text(text).words(phrases=phrases))


@both_ways
@pytest.mark.parametrize(
    "text",
    [
        "cat, cow, ten, win",
        "cat,cow,\nten,win\n",
        "cat;cow;ten;win",
        "cat\tcow\nten\twin",
        "cat | cow | ten | win",
        "cat cow ten win",
        "cat\ncow, ten\nwin",
        "cat, cow;\tten, win",
        json.dumps(FOUR),
        json.dumps(FOUR, indent=2),
        json.dumps({"words": FOUR}),
        json.dumps([{"word": word, "kind": "noun"} for word in FOUR]),
        str(FOUR),
        "1. cat\n2. cow\n3. ten\n4. win",
        "word,clue\ncat,A pet\ncow,It moos\nten,Five and five\nwin,Come first",
    ],
)
def test_layouts_without_scores(text, phrases):
    assert entries(text, phrases) == [(word, None) for word in FOUR]


@both_ways
@pytest.mark.parametrize(
    "text",
    [
        "DOG:60\nCAT:2.5",
        "DOG: 60\nCAT = 2.5",
        "DOG,60\nCAT,2.5",
        "DOG 60\nCAT 2,5",
        "DOG;60;It barks\nCAT;2,5;One of 9, or 10",
        "DOG,60,noun\nCAT,2.5,noun",
        "DOG:60, CAT:2.5",
        "DOG;60;CAT;2.5",
        "1 DOG 60\n2 CAT 2.5",
        '{"DOG": 60, "CAT": 2.5}',
        '[["DOG", 60], {"word": "CAT", "score": 2.5}]',
        "Rating\tEntry\n60\tDOG\n2.5\tCAT",
    ],
)
def test_layouts_with_scores(text, phrases):
    assert entries(text, phrases) == [("DOG", 60), ("CAT", 2.5)]


@both_ways
def test_a_list_may_hold_the_word_word(phrases):
    assert [word for word, _ in entries("cat, word\ncow, ten", phrases)] == ["cat", "word", "cow", "ten"]


@pytest.mark.parametrize(
    "text", ["dog 60 cat 2.5", "dog  60  0.1\ncat 2.5 noun", "My list;\n;\ndog;60\ncat;2,5"]
)
def test_columns_of_counts(text):
    assert entries(text, False) == [("dog", 60), ("cat", 2.5)]


@both_ways
@pytest.mark.parametrize(
    "text",
    [
        "My word list\ncat\ncow\nten\nwin",
        "Farm Animals\nCAT\nCOW\nTEN\nWIN",
        "MY WORD LIST\nCAT\nCOW\nTEN\nWIN",
        "Short ones,,\ncat,cow\nten,win",
        "Short ones\n1. cat\n2. cow\n3. ten\n4. win",
        "Animals\n\ncat\ncow\nten\nwin",
        "animals:\ncat\ncow\nten\nwin",
        "animals\n=======\ncat\ncow\nten\nwin",
        "Words\ncat\ncow\nten\nwin",
        "cat\ncow\nten\nwin\nTotal: 4",
        "cat\ncow\nten\nwin\ntotal: 4 words",
        "cat 1\ncow 2\nten 3\nwin 4\nTotal 10",
        "cat 1\ncow 2\nten 3\nwin 4\nTotal 5000",
        "CAT;0.1\nCOW;0.2\nTEN;0.3\nWIN;0.1\nTOTAL;0.7",
        "word,score\ncat,1\ncow,2\nten,3\nwin,4\nGrand Total,10",
        "word,count\ncat,1\ncow,2\nten,3\nwin,4\nTotal,10",
    ],
)
def test_a_title_and_a_total_are_no_entries(text, phrases):
    assert [word.lower() for word, _ in entries(text, phrases)] == FOUR


@both_ways
@pytest.mark.parametrize(
    "words",
    [
        ["ice cream", "cat", "cow"],
        ["ICE CREAM", "CAT", "COW"],
        ["New York", "Paris", "cow"],
        ["Paris", "cat", "cow"],
        ["words", "cat", "cow"],
        ["cat", "cow", "total"],
        ["cat", "Total", "cow"],
        ["cat", "cow", "Total"],
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\n\n", ";50\n", " 50\n"])
def test_entries_that_look_like_a_title_or_a_total_stay(words, ending, phrases):
    assert [word for word, _ in entries("".join(word + ending for word in words), phrases)] == words


def test_phrases_stay_whole():
    listed = ["ice cream", "hot dog", "Yes, we can", "R2D2"]
    assert entries("\n".join(listed), True) == [(entry, None) for entry in listed]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ('["cat",\n"cow"', "not valid JSON"),
        ('["cat", 3]', "found 3"),
        ("cat;A small furry pet\ncow;It gives us milk", "line 1: expected WORD;score"),
    ],
)
def test_bad_lists(text, cause):
    with pytest.raises(InputError, match=cause):
        entries(text, True)


UNFIT = codecs.decode(
    "fuvg fuvgf fuvggl shpxvat jnaxrq juberf avttre snttbgf puvaxf ergneqf lvq fdhnj", "rot13"
).split()


def test_the_default_list_is_fit_for_a_classroom():
    words = english_words()
    assert words.keys().isdisjoint(UNFIT)
    assert {
        "the",
        "ship",
        "spit",
        "class",
        "assess",
        "butter",
        "spices",
        "gay",
        "pot",
        "kill",
    } <= words.keys()
    assert {"has", "was", "his", "this"} <= words.keys() and len(words) > 81_000
    assert set(UNFIT).isdisjoint(word_ladder.solve("ship", "spit"))
    assert crossword.WordList().scores.keys().isdisjoint(map(str.upper, UNFIT))


def test_a_users_own_list_is_untouched():
    assert word_ladder.solve("ship", "spit", [UNFIT[0], "spit"]) == ["ship", UNFIT[0], "spit"]
    assert len(crossword.WordList(UNFIT)) == len(UNFIT)
