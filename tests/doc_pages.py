"""Turns a Markdown page into a script that runs its examples, in order and in one namespace.

| Fence                  | What the script does                                                    |
|------------------------|-------------------------------------------------------------------------|
| ```python              | runs it; it keeps its line numbers, so a traceback points into the page |
| ```python file=NAME    | also adds it to the file NAME, for later commands to use                |
| ```pycon               | runs it as a doctest                                                    |
| ```sh run              | runs it in a shell; `exit=N` names the exit code that it must end with  |
"""

import doctest
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

FENCE = re.compile(r"^( *)(`{3,})([^`\n]*)\n(.*?)^\1\2 *$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(<?([^)\s>]+)>?(?: \"[^\"]*\")?\)|(?:src|href)=\"([^\"]+)\"|^\[[^\]]+\]: (\S+)", re.M)


class Block(NamedTuple):
    language: str
    settings: dict
    text: str
    line: int
    """The line of the opening fence, counted from 1."""


def blocks(page):
    for match in FENCE.finditer(page):
        language, *words = match[3].split() or [""]
        settings = dict(word.partition("=")[::2] for word in words)
        yield Block(language, settings, textwrap.dedent(match[4]), page.count("\n", 0, match.start()) + 1)


def script(page):
    """The script for a page; empty if the page has no examples."""
    lines = [""] * (page.count("\n") + 1)
    for language, settings, text, line in blocks(page):
        if language == "python":
            lines[line : line + text.count("\n")] = text.splitlines()
            call = f"append({settings['file']!r}, {text!r})" if "file" in settings else None
        elif language == "pycon":
            call = f"transcript(globals(), {text!r}, {line})"
        elif "run" in settings:
            call = f"shell({text!r}, {int(settings.get('exit', 0))})"
        else:
            continue
        if call:
            lines[line - 1] = f"__name__ == '__main__' and __import__('doc_pages').{call}"
    return "\n".join(lines) if any(lines) else ""


def append(name, text):
    with open(name, "a", encoding="utf-8") as file:
        file.write(text + "\n\n")


def transcript(namespace, text, line):
    test = doctest.DocTestParser().get_doctest(text, {}, "the page", "the page", line)
    test.globs = namespace
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    if runner.run(test, clear_globs=False).failed:
        sys.exit(f"the transcript at line {line} is wrong")


def shell(text, expected):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    code = subprocess.run(["sh", "-ec", text], env={**os.environ, "PATH": path}).returncode
    if code != expected:
        sys.exit(f"exit code {code}, not {expected}, from:\n{text}")


def links(page):
    """The targets of a page's relative links and pictures."""
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page))
    targets = ("".join(groups) for groups in LINK.findall(prose))
    return [target for target in targets if not re.match(r"[a-z][a-z+.-]*:", target)]


def anchors(page):
    """The `#names` of a page's headings, as GitHub makes them."""
    names = set()
    for heading in re.findall(r"^#+ +(.*?) *$", FENCE.sub("", page), re.MULTILINE):
        stem = name = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        copies = 0
        while name in names:
            copies += 1
            name = f"{stem}-{copies}"
        names.add(name)
    return names
