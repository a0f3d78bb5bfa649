"""A program as its derivation tree: its text, and the smaller trees that keep to the grammar."""

import re
from typing import NamedTuple

from tests.compiler.generator.grammar import LITERALS

_WORD = re.compile(r"[A-Za-z_]\w*")
_PLAIN = re.compile(r"[A-Za-z_][\w.]*|'[^']*'")


class Node(NamedTuple):
    """An expression of a type, a "stmt", or other "lines" of code. `parts` are strings and nodes."""

    type: str
    parts: tuple
    name: str = ""
    """What it defines, if it is to be left out where nothing mentions that."""


class Series(NamedTuple):
    """Nodes of which any may be deleted. `empty` is the text when none is left."""

    parts: tuple
    separator: str = "\n"
    empty: str = "pass"


def source(tree):
    """The text of a module, without the definitions that it does not use."""
    wanted, unseen = set(), [tree]
    definitions = [node for _, node in _walk(tree) if getattr(node, "name", "")]
    while unseen:
        new = words(text(unseen.pop(), ())) - wanted
        wanted |= new
        unseen += [node for node in definitions if node.name in new]
    return text(tree, wanted) + "\n"


def words(code):
    return set(_WORD.findall(code))


def text(node, wanted=()):
    if isinstance(node, Series):
        kept = [text(part, wanted) for part in node.parts if not part.name or part.name in wanted]
        return node.separator.join(kept) or node.empty
    code = ""
    for part in node.parts:
        if not isinstance(part, str):
            line = code.rpartition("\n")[2]
            part = text(part, wanted).replace("\n", "\n" + " " * (len(line) - len(line.lstrip())))
        code += part
    return code if node.type in ("stmt", "lines") or _PLAIN.fullmatch(code) else f"({code})"


def smaller(tree):
    """Yields trees with one part deleted or simplified, the boldest cuts first."""
    places = list(_walk(tree))
    for path, node in places:
        if isinstance(node, Series):
            if len(node.parts) > 2:
                yield from (_replaced(tree, path, node._replace(parts=(part,))) for part in node.parts)
            for i in reversed(range(len(node.parts))):
                yield _replaced(tree, path, node._replace(parts=node.parts[:i] + node.parts[i + 1 :]))
    for path, node in places:
        if isinstance(node, Node) and node.type == "stmt":
            blocks = (part for part in node.parts if isinstance(part, Series))
            yield from (_replaced(tree, path, Node("stmt", (block,))) for block in blocks)
        elif isinstance(node, Node) and node.type != "lines":
            for simplest in LITERALS.get(node.type, [])[:1]:
                yield _replaced(tree, path, Node(node.type, (simplest,)))
            for below, inner in _walk(node):
                if below and isinstance(inner, Node) and inner.type == node.type:
                    yield _replaced(tree, path, inner)


def _walk(node, path=()):
    yield path, node
    for i, part in enumerate(node.parts):
        if not isinstance(part, str):
            yield from _walk(part, (*path, i))


def _replaced(node, path, new):
    if not path:
        return new
    parts = list(node.parts)
    parts[path[0]] = _replaced(parts[path[0]], path[1:], new)
    return node._replace(parts=tuple(parts))
