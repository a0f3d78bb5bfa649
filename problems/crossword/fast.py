"""A grid with its placed letters: slots of one length share one indexed list, and each is then narrowed."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from problems.crossword.formats import WordList
from problems.crossword.rules import EMPTY, Fill, Pattern, Variable, letters_of, model, numbers_of, slots_of


def narrowed(
    pattern: Pattern, words: WordList, seed: int | None, allowed: Mapping[Variable, Collection[str]]
) -> Fill:
    """`allowed` gives some slots their own words, in place of the list's."""
    choices: dict[Variable, Sequence[str]] = {}
    unlisted: dict[int, set[str]] = {}
    for slot in slots_of(pattern):
        letters, listed = letters_of(pattern, slot), words.of_length(slot.length)
        if slot in allowed:
            choices[slot] = [word for word in _matching(letters, allowed[slot]) if word in allowed[slot]]
        else:
            choices[slot] = _matching(letters, listed) if letters.strip(EMPTY) else listed
        own = () if choices[slot] is listed else choices[slot]
        unlisted.setdefault(slot.length, set()).update(word for word in own if word not in words)
    pools = {length: words.of_length(length) + tuple(sorted(more)) for length, more in unlisted.items()}
    fill = model(pattern, pools, words.scores if words.is_scored else None, seed)
    fill.obstacle = _obstacle(pattern, choices)
    return fill.restricted({slot: own for slot, own in choices.items() if own is not pools[slot.length]})


def _matching(letters: str, words: Iterable[str]) -> list[str]:
    """The words that fit a slot's letters. A slot that is already full takes its entry, listed or not."""
    if EMPTY not in letters:
        return [letters]
    return list(filter(re.compile(letters.replace(EMPTY, ".")).fullmatch, words))


def _obstacle(pattern: Pattern, choices: Mapping[Variable, Sequence[str]]) -> str | None:
    numbers = numbers_of(list(choices))

    def name(slot: Variable) -> str:
        return f"{numbers[slot.i, slot.j]} {slot.direction} (row {slot.i + 1}, column {slot.j + 1})"

    for slot, words in choices.items():
        if not words:
            return f"no word fits the slot {name(slot)}: {letters_of(pattern, slot)}, {slot.length} letters"
    forced: dict[str, Variable] = {}
    for slot, words in choices.items():
        if len(words) == 1 and forced.setdefault(words[0], slot) != slot:
            return f"{words[0]} is the only word for both {name(forced[words[0]])} and {name(slot)}"
    return None
