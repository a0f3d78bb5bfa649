"""Word lists: an entry a line or several, with or without scores, in a table, or as JSON."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any

from searchcore.puzzles.source import cells

if TYPE_CHECKING:
    from searchcore.puzzles.source import Source

Entry = tuple[str, float | None]

_COLUMNS = {"word": ["words", "entry", "answer", "term", "lemma"], "score": ["rating", "points"]}
_WORD_NAMES = {"word", *_COLUMNS["word"]}
_OTHER_NAMES = {"clue", "definition", "id", "kind", "meaning", "pos", "type", "rank", "count", "score"}
_NUMBER = re.compile(r"[-+]?\.?\d[\d.,]*+(?:[eE][-+]?\d+)?%?")
_LAST_SCORE = re.compile(rf"(?:\s?[:=]\s?|\s)({_NUMBER.pattern})$")
_ANY_SCORE = re.compile(rf"(?:\s?[:=]\s?|\s)({_NUMBER.pattern})(?!\S)")
_PLAIN_PAIR = re.compile(r"([^\W\d]++)[;,:\t ](\d{1,15})")
_RANK = re.compile(r"^\d+[.):]?[\s;,|]+(?=[^\s\d;,|])")
_CLUED = re.compile(r"\w+[,;\t] *[^\s,;]+ [^\s,;]+ \w")
_SEPARATOR = re.compile(r"[,;|\t]")
_SCORED = re.compile(r'(?:[;|\t]|\D,)\s*"?[-+]?\d')
_UNDERLINE = re.compile(r"[-=_~*]{3,}")
_CAPITALISED = re.compile(r"[A-Z].*[a-z]")
_ABOUT_WORDS = re.compile(r"(?i)\b(?:words|word ?list|dictionary|vocabulary|lexicon)\b")
_TOTAL = re.compile(r"(?i)(?:(?:grand )?totals?|sum)(?: words)?:?(?P<count> \d+(?: words| entries)?)?")


def entries(source: Source, phrases: bool) -> Iterator[Entry]:
    """See `Source.words`."""
    top = list(islice(source.lines(), 200))
    if not top:
        raise source.error("the word list is empty")
    if re.match(r"""[\[{]\s*(["\[\]{}]|$)""", top[0][1]):
        return _from_json(source)
    if header := _header(top):
        return _without_total(_from_table(source, header), tabular=True)
    return _without_total(_from_lines(source, top, phrases))


def _from_json(source: Source) -> Iterator[Entry]:
    """An array of words, of `[word, score]` or of objects with those keys; or an object of word to score."""
    try:
        document = json.loads(source.text())
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is nested too deeply or holds a huge number")
        raise source.error(f"this is not valid JSON: {cause}", getattr(error, "lineno", None)) from None
    if isinstance(document, dict) and [type(value) for value in document.values()] == [list]:
        [document] = document.values()
    item: Any
    for item in document.items() if isinstance(document, dict) else document:
        match (item.get("word"), item.get("score")) if isinstance(item, dict) else item:
            case [str(word), int() | float() as score]:
                yield word, _score(source, str(score), None)
            case str(word) | [str(word), None]:
                yield word, None
            case _:
                raise source.error(f"expected a word, or a word and its score, found {item!r:.40}")


def _header(top: list[tuple[int, str]]) -> int | None:
    """The line of a table's header. A mere list may well hold the word "word"."""
    for (number, line), (_, below) in pairwise([*top[: cells.TITLE_LINES], (0, "")]):
        split = _SEPARATOR.split if _SEPARATOR.search(line) else str.split
        names, row = ([cell.strip(' "') for cell in split(text)] for text in (line, below))
        labels = list(map(cells.label, names))
        if _WORD_NAMES.isdisjoint(labels) or len(names) < 2 or any(map(_NUMBER.fullmatch, names)):
            continue
        if not {"score", *_COLUMNS["score"]}.isdisjoint(labels):
            return number
        named = split is not str.split and (labels[0] in _WORD_NAMES or _OTHER_NAMES.intersection(labels))
        if (
            number <= top[:5][-1][0]
            and len(names) == len(row)
            and (named or any(map(_NUMBER.fullmatch, row)))
        ):
            return number
    return None


def _from_table(source: Source, header: int) -> Iterator[Entry]:
    table = source._table(_COLUMNS, ["score"], title_lines=header - 1)
    if table is None:
        raise source.error("this looks like a header, but its columns cannot be told apart", header)
    for line, (word, score) in source._limited(table):
        if word.startswith("#") and cells.ERROR_VALUE.match(word):
            raise source.error(f"expected a word, found {word!r:.40}", line)
        yield word, _score(source, score, line)


def _from_lines(source: Source, top: list[tuple[int, str]], phrases: bool) -> Iterator[Entry]:
    """The layout is the one that at least half of the first lines have."""
    split = partial(_cells, score=_LAST_SCORE if phrases else _ANY_SCORE)
    texts = [text[:1000] for _, text in top]
    ranked = all(map(_RANK.match, texts[1:] if texts[2:] else texts))  # the first line may be a title
    skipped = _title_lines(top)
    sample = [split(_RANK.sub("", text) if ranked else text) for text in texts[skipped:]]

    def usual(test: Callable[[list[str]], bool]) -> bool:
        return 2 * sum(map(test, sample)) >= len(sample)

    scored, several = usual(_has_score), not phrases or usual(lambda row: len(row) > 1)
    longest_phrase = 5 if phrases and len(sample) > 1 else 1
    spaced = not scored and usual(lambda row: "".join(row[:1]).count(" ") >= longest_phrase)
    for line, text in islice(source.lines(), skipped, None):
        if text.isalpha():
            yield text, None
        elif plain := _PLAIN_PAIR.fullmatch(text):
            yield plain[1], int(plain[2])
        elif cells.ERROR_VALUE.match(text):
            raise source.error(f"expected a word, found {text!r:.40}", line)
        elif _has_score(row := split(_RANK.sub("", text) if ranked else text)):
            paired = [bool(_NUMBER.fullmatch(cell)) for cell in row] == [False, True] * (len(row) // 2)
            for at in range(0, len(row) if paired else 1, 2):  # anything else after a score is a clue
                yield row[at], _score(source, row[at + 1], line)
        elif phrases and (re.search(r"[;\t]\W*\w", text) if scored else several and _CLUED.match(text)):
            raise source.error(f"expected WORD;score, or a table with a header; found {text!r:.40}", line)
        else:
            if not several and ", " in text and (text.istitle() or " " in "".join(row)):
                row = [", ".join(row)]  # a phrase with a comma in it
            yield from ((word, None) for cell in row for word in (cell.split() if spaced else [cell]))


def _cells(text: str, score: re.Pattern[str]) -> list[str]:
    """A line's words and numbers, without quotes, brackets or a remark in brackets."""
    text = re.sub(r"\s\([^()]*\)|^\([^(,) ]* [^(,)]*\)$", "", text)
    if not _has_score(row := re.split(r"[;|\t]", text)):  # after one of those, a comma is a decimal mark
        row = re.split(r"[;|\t]|,(?!\d+$)|(?<!\d),", text)
    if not _has_score(row):
        row = [part for cell in row for part in score.split(cell.strip())]
    bare = (cell.strip(' "[]()') for cell in row)
    return [cell[1:-1] if cell[0] == cell[-1] == "'" else cell for cell in bare if cell]


def _has_score(row: list[str]) -> bool:
    return len(row) > 1 and bool(_NUMBER.fullmatch(row[1].strip(' "')))


def _title_lines(top: list[tuple[int, str]]) -> int:
    """How many lines come before the list: a spreadsheet's `sep=`, phrases above scored words, or a title."""
    texts = [text[:1000] for _, text in top]
    count = next((k for k, text in enumerate(texts[:10]) if _SCORED.search(text)), 0)
    if count and all(" " in text or "=" in text or not text.strip(",;") for text in texts[:count]):
        return count
    if texts[0].lower().startswith("sep="):
        return 1
    if len(texts) < 3 or _SCORED.search(texts[0]) or all(map(_LAST_SCORE.search, texts[:2])):
        return 0
    if _UNDERLINE.fullmatch(texts[1]):
        return 2
    first, second, third = (line for line, _ in top[:3])
    return int(_is_title(texts[0].rstrip(",;"), texts[1:], apart=second - first > third - second))


def _is_title(first: str, below: list[str], apart: bool) -> bool:
    """A phrase may be an entry, so a title must differ from all that follows it in two ways."""
    words = [cell.strip(' "') for text in below for cell in _SEPARATOR.split(_RANK.sub("", text))]
    capitalised = _CAPITALISED.match(first) and not any(map(_CAPITALISED.match, words))
    phrase = " " in first and not _SEPARATOR.search(first) and not any(" " in word for word in words)
    signs = capitalised, phrase, apart, _ABOUT_WORDS.search(first)
    return first.endswith(":") or bool((capitalised or phrase) and sum(map(bool, signs)) > 1)


def _without_total(rows: Iterator[Entry], tabular: bool = False) -> Iterator[Entry]:
    """As `total` is a word too, a last row goes only if its number or its letter case gives it away."""
    if (last := next(rows, None)) is None:
        return
    above, count, total = "", 0, 0.0
    for row in rows:
        yield last
        above, count, total, last = last[0], count + 1, total + (last[1] or 0), row
    word, number = last
    unlike = (word.islower(), word.isupper()) != (above.islower(), above.isupper())
    if number is None:
        sums_up = unlike and tabular
    else:
        sums_up = math.isclose(number, total or count) or (unlike and (number > total or number == count))
    if count < 2 or not (found := _TOTAL.fullmatch(word)) or not (sums_up or found["count"]):
        yield last


def _score(source: Source, cell: str, line: int | None) -> float | None:
    if not cell:
        return None
    score = float(str(source.number(cell.removesuffix("%"), line)))
    if not math.isfinite(score):
        raise source.error(f"the score {cell:.40} is too large", line)
    return score
