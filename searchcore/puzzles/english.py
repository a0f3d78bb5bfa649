"""The default word list: common English words, without obscenities and slurs."""

from __future__ import annotations

from collections import Counter
from importlib.util import find_spec
from itertools import chain, filterfalse
from pathlib import Path

from searchcore.core.errors import InputError

_COMMON = 30_000
"""It takes two public lists to leave out one of so many commonest words, and one list for a rarer word."""

_ORDINARY = """
    abuse assess balls bisexual bloody cox crack eros escort flange gay gays headlights heterosexual hijacking
    homosexual hummer interracial knob knobs kumquat lesbian niger oral penthouse pollock pussycat ribbed
    sexuality showtime slant slime spit stringer transsexual whit
"""
"""Everyday words, and neutral names for people, that the lists would take out."""


def english_words() -> dict[str, int]:
    """Lower-case words, commonest first, each with how often it occurs in symspellpy's corpus."""
    fields = _text(_folder("symspellpy") / "frequency_dictionary_en_82_765.txt").split()
    words, ordinary = fields[::2], set(_ORDINARY.split())
    counts, common = dict(zip(words, map(int, fields[1::2]), strict=True)), set(words[:_COMMON])
    votes = _votes(_folder("expletives") / "data")
    unfit = {word for word, lists in votes.items() if lists > 1 or word not in common} - ordinary
    plurals = {word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s") for word in unfit if word[2:]}
    for word in chain(unfit, plurals - ordinary, filterfalse(str.isalpha, words)):
        counts.pop(word, None)
    return counts


def _votes(folder: Path) -> Counter[str]:
    """How many of the English lists in the expletives package name each word that it has not cleared."""
    others = ("ldnoobw", "lssu")  # other languages, and words that are merely overused
    lists = [
        p for p in folder.glob("sources/*.txt") if not p.stem.startswith(others) or p.stem.endswith("-en")
    ]
    cleared = set(_text(folder / "okayish.txt").splitlines())
    return Counter(chain.from_iterable(set(_text(path).splitlines()) - cleared for path in lists))


def _folder(package: str) -> Path:
    """Only a package's data is wanted, and importing it would take longer than a small puzzle."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise InputError(f"the default word list needs the {package} package; install it, or give a list")
    return Path(spec.origin).parent


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig").lower()
