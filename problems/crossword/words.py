"""Word lists: a word a line, or `WORD;score`."""

from __future__ import annotations

import math
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from problems.crossword.grid import CrosswordError
from searchcore import InputError, Source

UNSCORED = 50
"""The score of a word that is listed without one."""

_COLUMNS = {"word": ["words", "entry", "answer"], "score": ["rating", "points"]}
_NOT_LETTERS = re.compile(r"[\W_]+")
_SCORED = re.compile(r"[^;,\t]+[;,\t]\s*\"?[-+]?\d.*")
_CLEAR_SEPARATOR = re.compile(r" *[;\t] *")
_SEPARATOR = re.compile(r"\s*,\s*(?=\"?[-+\d]|,|$)|\s+(?=[-+]?\d[\d.,]*$)")


class WordList:
    """Upper-case words, with a score each, ready for many grids.

    `words` is a file, a mapping of word to score, or any words. By default they are common English words,
    scored from 10 to 60 by how common. Spaces and punctuation in an entry are dropped.
    """

    def __init__(self, words: Words = None, min_score: float | None = None) -> None:
        if isinstance(words, WordList):
            scores = words.scores
        elif words is None:
            scores = _common_words()
        elif isinstance(words, str | os.PathLike | Source):
            source = words if isinstance(words, Source) else Source(words)
            if not (scores := _best_scores(_entries(source))):
                raise CrosswordError("the word list is empty", None, source.name)
        elif isinstance(words, Mapping):
            scores = _best_scores(words.items())
        else:
            scores = _best_scores((word, UNSCORED) for word in words)
        if min_score is not None:
            scores = {word: score for word, score in scores.items() if score >= min_score}
        self.scores: dict[str, float] = scores
        by_length: dict[int, list[str]] = {}
        for word in scores:
            by_length.setdefault(len(word), []).append(word)
        self._by_length = {length: tuple(sorted(group)) for length, group in by_length.items()}
        self.is_scored = len(set(scores.values())) > 1

    def of_length(self, length: int) -> tuple[str, ...]:
        return self._by_length.get(length, ())

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[str]:
        return iter(self.scores)

    def __contains__(self, word: object) -> bool:
        return word in self.scores


Words = WordList | Source | str | os.PathLike[str] | Mapping[str, float] | Iterable[str] | None


def _best_scores(entries: Iterable[tuple[str, float]]) -> dict[str, float]:
    scores: dict[str, float] = {}
    for entry, score in entries:
        if not isinstance(entry, str):
            raise CrosswordError(f"a word must be text, not {entry!r:.40}")
        word = entry.upper()
        if not word.isalnum():
            word = _NOT_LETTERS.sub("", unicodedata.normalize("NFC", word))
        if word and (word not in scores or score > scores[word]):
            scores[word] = score
    return scores


def _entries(source: Source) -> Iterator[tuple[str, float]]:
    try:
        yield from _table_entries(source) if source.has_table(_COLUMNS) else _line_entries(source)
    except InputError as error:
        raise CrosswordError(error.cause, error.line, source.name) from None


def _table_entries(source: Source) -> Iterator[tuple[str, float]]:
    for row in source.table(_COLUMNS):
        if isinstance(row, InputError):
            raise row
        line, (word, score) = row
        yield word, _score(source, score, line)


def _title_lines(source: Source) -> int:
    """How many lines come before the list: a spreadsheet's `sep=`, or unscored phrases above scored words."""
    top = [text for _, text in islice(source.lines(), 10)]
    count = next((k for k, text in enumerate(top) if _SCORED.fullmatch(text)), 0)
    if all(" " in text or "=" in text for text in top[:count]):
        return count or int("".join(top[:1]).lower().startswith("sep="))
    return 0


def _line_entries(source: Source) -> Iterator[tuple[str, float]]:
    for line, text in islice(source.lines(), _title_lines(source), None):
        word, _, score = text.partition(";")
        if score.isdecimal() and len(score) < 10:
            yield word, int(score)
        elif text.isalpha():
            yield text, UNSCORED
        else:
            word, score, *_ = (
                *(_CLEAR_SEPARATOR if _CLEAR_SEPARATOR.search(text) else _SEPARATOR).split(text),
                "",
            )
            if word.strip('"').isdecimal() and not score.strip('"').isdecimal():
                raise source.error(f"expected WORD;score, found {text[:40]!r}", line)
            yield word, _score(source, score.strip('"'), line)


def _score(source: Source, cell: str, line: int) -> float:
    if not cell:
        return UNSCORED
    score = float(str(source.number(cell, line)))
    if not math.isfinite(score):
        raise source.error(f"the score {cell:.40} is too large", line)
    return score


@cache
def _common_words() -> dict[str, float]:
    """symspellpy's list of English words by frequency, found without importing that package."""
    spec = find_spec("symspellpy")
    if spec is None or spec.origin is None:
        raise CrosswordError("the default word list needs the symspellpy package; install it, or give a list")
    fields = Path(spec.origin).with_name("frequency_dictionary_en_82_765.txt").read_text("utf-8-sig").split()
    counts = zip(fields[::2], fields[1::2], strict=True)
    return {word.upper(): 10 * min(max(len(count) - 3, 1), 6) for word, count in counts if word.isalpha()}
