"""From bytes, as any editor saved them, to lines of text."""

from __future__ import annotations

import codecs
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator

from searchcore.core.errors import InputError

_PACKED = {
    b"PK\x03\x04": "a zip archive or a spreadsheet; unpack it, or save it as CSV",
    b"\x1f\x8b\x08": "compressed with gzip; unpack it, or pipe it in with `gunzip -c`",
    b"\xd0\xcf\x11\xe0": "an Office document; save it as CSV or plain text",
    b"%PDF": "a PDF document; save it as plain text",
    b"\x89PNG": "a picture, not text",
    b"{\\rt": "rich text; save it as plain text",
}
_INVISIBLE = {0xFEFF: None, 0x200B: None, 0xA0: " ", 0x85: "\n", 0x2028: "\n", 0x2029: "\n"}
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: ord(" ")}
_PLAIN = _INVISIBLE | _FULL_WIDTH


def line_blocks(chunks: Iterable[bytes], name: str, longest: int) -> Iterator[tuple[int, list[str]]]:
    """Runs of whole lines without their endings, each run with the number of its first line."""
    number, pending, size, after_cr = 1, list[str](), 0, False
    for text in _decoded(iter(chunks), name):
        if not text:
            continue
        if after_cr and text[0] == "\n":
            text = text[1:]
        after_cr = text.endswith("\r")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\0" in text:
            line = number + text.count("\n", 0, text.index("\0"))
            raise InputError("this is not a text file: it holds a NUL byte", line, name)
        whole, newline, rest = text.rpartition("\n")
        if newline:
            lines = _tidy("".join([*pending, whole])).split("\n")
            yield number, lines
            number, pending, size = number + len(lines), [], 0
        pending.append(rest)
        size += len(rest)
        if size > longest:
            raise InputError(f"a line may hold at most {longest:,} characters", number, name)
    if last := "".join(pending).rstrip("\x1a"):  # DOS ends a file with Ctrl-Z
        yield number, _tidy(last).split("\n")


def first_bytes(chunks: Iterator[bytes], size: int) -> bytes:
    """As many whole chunks as it takes to hold `size` bytes."""
    head = b""
    while len(head) < size and (chunk := next(chunks, None)) is not None:
        head += chunk
    return head


def _decoded(chunks: Iterator[bytes], name: str) -> Iterator[str]:
    head = first_bytes(chunks, 4)
    if packed := next((what for magic, what in _PACKED.items() if head.startswith(magic)), None):
        raise InputError(f"this file is {packed}", None, name)
    encoding = _encoding(head)
    decoder = codecs.getincrementaldecoder(encoding)("surrogateescape" if encoding == "utf-8" else "strict")
    try:
        for chunk in itertools.chain([head], chunks):
            yield decoder.decode(chunk)
        yield decoder.decode(b"", True)
    except UnicodeError:
        raise InputError(f"this file starts as {encoding.upper()} text, but is damaged", None, name) from None


def _encoding(head: bytes) -> str:
    """UTF-16 and UTF-32 show by their mark, or by zero bytes in every other place."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = head[:256:2], head[1:256:2]
    if odd.count(0) > max(len(odd) // 4, even.count(0) * 4):
        return "utf-16-le"
    if even.count(0) > max(len(even) // 4, odd.count(0) * 4):
        return "utf-16-be"
    return "utf-8"


def _tidy(text: str) -> str:
    """Text with accents composed and invisible marks gone. A line that is not UTF-8 is Windows-1252."""
    if "`" in text:  # the fences around text that was copied from Markdown
        text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)
    if text.isascii():
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        text = "\n".join(map(_recoded, text.split("\n")))
    return unicodedata.normalize("NFC", text.translate(_PLAIN))


def _recoded(line: str) -> str:
    raw = line.encode("utf-8", "surrogateescape")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
