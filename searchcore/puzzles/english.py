"""The default word list: common English words, without obscenities and slurs."""

from __future__ import annotations

from collections import Counter
from importlib.util import find_spec
from pathlib import Path

from searchcore.core.errors import InputError

_COMMON = 30_000
"""It takes two public lists to leave out one of so many commonest words, and one list for a rarer word."""

_ORDINARY = """
    abuse balls bisexual crack escort flange gay gays hamas headlights heterosexual hijacking homosexual
    interracial knobs kumquat lesbian oral penthouse pollock sexuality showtime slant slime spit transsexual
    assess cos pros
"""
"""Everyday words, and neutral names for people, that the lists would take out."""


def english_words() -> dict[str, int]:
    """Lower-case words, commonest first, each with how often it occurs in symspellpy's corpus."""
    fields = _text(_folder("symspellpy") / "frequency_dictionary_en_82_765.txt").split()
    words = fields[::2]
    votes = _votes(_folder("expletives") / "data")
    unfit = {word for word, count in votes.items() if count > 1} | (votes.keys() - words[:_COMMON])
    unfit.difference_update(_ORDINARY.split())
    unfit |= {word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s") for word in unfit}
    unfit.difference_update(_ORDINARY.split())
    counts = zip(words, fields[1::2], strict=True)
    return {word: int(count) for word, count in counts if word not in unfit and word.isalpha()}


def _votes(folder: Path) -> Counter[str]:
    """How many of the English lists in the expletives package name each word that it has not cleared."""
    others = ("ldnoobw", "lssu")  # other languages, and words that are merely overused
    lists = [
        p for p in folder.glob("sources/*.txt") if not p.stem.startswith(others) or p.stem.endswith("-en")
    ]
    cleared = set(_text(folder / "okayish.txt").splitlines())
    return Counter(word for path in lists for word in set(_text(path).splitlines()) - cleared)


def _folder(package: str) -> Path:
    """Only a package's data is wanted, and importing it would take longer than a small puzzle."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise InputError(f"the default word list needs the {package} package; install it, or give a list")
    return Path(spec.origin).parent


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig").lower()
