"""A small writer of LLVM IR text. It can take back what it wrote, which type inference relies on."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from searchcore.compiler.ir.ranges import WORD, Range

_REGIONS = ("items", "header", "array", "i1", "i2", "i4", "words")
_FIRST_REGION = 10
_COPY_STEPS = 1000
_METADATA = [
    '!0 = !{!"searchcore"}',
    '!1 = !{!"branch_weights", i32 2000, i32 1}',
    '!2 = !{!"llvm.loop.unroll.runtime.disable"}',
    '!3 = !{!"llvm.loop.vectorize.width", i32 1}',
    '!4 = !{!"llvm.loop.interleave.count", i32 1}',
]
_ZEROS = {"i1": "false", "ptr": "null", "double": "0.0", "i64": "0"}


def zero(leaf: str) -> str:
    return _ZEROS.get(leaf, "zeroinitializer")


def double(number: float) -> str:
    return f"0x{struct.unpack('Q', struct.pack('d', number))[0]:016X}"


class Block:
    __slots__ = ("lines", "name")

    def __init__(self, name: str) -> None:
        self.name = name
        self.lines: list[str] = []


class Body:
    """The code of one function. Its `entry` and its `exits` survive a `rewind`."""

    def __init__(self) -> None:
        self.entry = Block("entry")
        self.blocks: list[Block] = []
        self.exits: dict[int, Block] = {}
        self.loaded: dict[str, list[str]] = {}
        """The inputs that its entry has read so far."""

    def text(self, signature: str) -> str:
        lines = [f"define {signature} {{", "entry:", *self.entry.lines, f"br label %{self.blocks[0].name}"]
        for block in [*self.blocks, *self.exits.values()]:
            lines += [f"{block.name}:", *block.lines]
        return "\n".join([*lines, "}"])


Mark = tuple[Block, int, int, int]


class Builder:
    """Writes a module: the `body` of one function at a time, and the `functions` that are finished."""

    def __init__(self) -> None:
        self.written = 0
        """How many values and blocks it has made, with those that it took back."""
        self.work = 0.0
        """A guess at the steps that the loop being written may take in one pass, with no poll among them."""
        self.body = Body()
        self.block = self.new_block()
        self.functions: dict[str, str] = {}
        self._declarations: dict[str, str] = {}
        self._globals: dict[tuple[int, ...], str] = {}
        self._contents: dict[str, tuple[int, ...]] = {}
        self._ranges: dict[str, Range] = {}
        self.byte_rows: dict[str, int] = {}
        """The length of each short row of bytes that has been read, by its address."""
        self.byte_reads = 0
        self._loops = 0

    @contextmanager
    def inside(self, body: Body) -> Iterator[None]:
        """Write another function meanwhile."""
        back, self.body = (self.body, self.block), body
        self.block = self.new_block()
        try:
            yield
        finally:
            self.body, self.block = back

    @contextmanager
    def at(self, block: Block) -> Iterator[None]:
        """Write in another block meanwhile."""
        back, self.block = self.block, block
        try:
            yield
        finally:
            self.block = back

    def name(self) -> str:
        self.written += 1
        return f"%v{self.written}"

    def new_block(self) -> Block:
        self.body.blocks.append(block := Block(self.name()[1:]))
        return block

    def mark(self) -> Mark:
        return self.block, len(self.block.lines), len(self.body.blocks), len(self.functions)

    def rewind(self, mark: Mark) -> None:
        self.block, lines, blocks, functions = mark
        del self.block.lines[lines:], self.body.blocks[blocks:]
        while len(self.functions) > functions:
            self.functions.popitem()

    def size_since(self, mark: Mark) -> int:
        """The instructions that stand in this function after the mark."""
        block, lines, blocks, _ = mark
        return len(block.lines) - lines + sum(len(each.lines) for each in self.body.blocks[blocks:])

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def op(self, instruction: str) -> str:
        """Write an instruction and give the name of its result."""
        name = self.name()
        self.block.lines.append(f"{name} = {instruction}")
        return name

    def at_entry(self, instruction: str) -> str:
        name = self.name()
        self.body.entry.lines.append(f"{name} = {instruction}")
        return name

    def int_op(self, operation: str, a: object, b: object) -> str:
        return self.op(f"{operation} i64 {a}, {b}")

    def range_of(self, operand: str | int) -> Range:
        """The least and the most that an `i64` can be."""
        if isinstance(operand, str) and operand[0] not in "-0123456789":
            return self._ranges.get(operand, WORD)
        return int(operand), int(operand)

    def ranged(self, name: str, span: Range) -> str:
        """Record the range of a new value. It must hold wherever the value is defined, whatever its type."""
        self._ranges[name] = span
        return name

    def range_at(self, address: str) -> Range:
        """The range of the words at an address, which is known if they are a constant."""
        words = self._contents.get(address)
        return (min(words), max(words)) if words else WORD

    def words_at(self, address: str) -> tuple[int, ...] | None:
        return self._contents.get(address)

    def splat(self, count: int, leaf: str, operand: str) -> str:
        """A vector that has the operand in every lane."""
        vector = f"<{count} x {leaf}>"
        first = self.op(f"insertelement {vector} poison, {leaf} {operand}, i64 0")
        return self.op(f"shufflevector {vector} {first}, {vector} poison, <{count} x i32> zeroinitializer")

    def load_bytes(self, count: int, pointer: str) -> str:
        """Read items that are bytes, as a vector."""
        return self.op(f"load <{count} x i8>, ptr {pointer}, align 1, {self._access('i8', 'items')}")

    def store_bytes(self, count: int, vector: str, pointer: str) -> None:
        self.do(f"store <{count} x i8> {vector}, ptr {pointer}, align 1, {self._access('i8', 'items')}")

    def select(self, condition: str, leaf: str, a: object, b: object) -> str:
        return self.op(f"select i1 {condition}, {leaf} {a}, {leaf} {b}")

    def offset(self, pointer: str, index: object, size: int = 8) -> str:
        """The address of item `index`, where items take `size` bytes."""
        return self.op(f"getelementptr [{size} x i8], ptr {pointer}, i64 {index}")

    def load(self, leaf: str, pointer: str, region: str) -> str:
        """Read memory. Memory in different regions never overlaps, which frees the optimiser."""
        if leaf == "i1":
            return self.op(f"trunc i64 {self.load('i64', pointer, region)} to i1")
        return self.op(f"load {leaf}, ptr {pointer}, {self._access(leaf, region)}")

    def store(self, leaf: str, value: object, pointer: str, region: str) -> None:
        if leaf == "i1":
            leaf, value = "i64", self.op(f"zext i1 {value} to i64")
        self.do(f"store {leaf} {value}, ptr {pointer}, {self._access(leaf, region)}")

    @staticmethod
    def _access(leaf: str, region: str) -> str:
        if leaf[0] == "<":
            return "align 1"
        return f"!tbaa !{_FIRST_REGION + 2 * _REGIONS.index(region) + 1}"

    def call(self, result: str, function: str, *arguments: str, attributes: str = "") -> str:
        """Call an LLVM intrinsic or a C function. Each argument is written with its type."""
        types = ", ".join(argument.rpartition(" ")[0] for argument in arguments)
        self._declarations.setdefault(function, f"declare {result} @{function}({types}) {attributes}")
        instruction = f"call {result} @{function}({', '.join(arguments)})"
        if result != "void":
            return self.op(instruction)
        self.do(instruction)
        return ""

    def copy(self, target: str, source: str, size: object, overlap: bool = False) -> None:
        self.work += _COPY_STEPS
        function = f"llvm.{'memmove' if overlap else 'memcpy'}.p0.p0.i64"
        self.call("void", function, f"ptr {target}", f"ptr {source}", f"i64 {size}", "i1 false")

    def constant(self, words: Sequence[int]) -> str:
        """The address of a constant array."""
        name = self._globals.setdefault(contents := tuple(words), f"@words{len(self._globals)}")
        self._contents[name] = contents
        return name

    def jump(self, target: Block, note: str = "") -> None:
        self.do(f"br label %{target.name}{note}")

    def fork(self, condition: str, yes: Block, no: Block, likely: bool = False) -> None:
        self.do(f"br i1 {condition}, label %{yes.name}, label %{no.name}{', !prof !1' if likely else ''}")

    def plain_loop(self) -> str:
        """A note for a back edge: its loop is likely short, so not worth vectorising or unrolling."""
        self._loops += 1
        return f", !llvm.loop !{99 + self._loops}"

    def text(self, signature: str) -> str:
        lines = [*self._declarations.values()]
        for words, name in self._globals.items():
            items = ", ".join(f"i64 {word}" for word in words)
            lines.append(f"{name} = private unnamed_addr constant [{len(words)} x i64] [{items}]")
        lines += [*self.functions.values(), self.body.text(signature), *_METADATA]
        for i, region in enumerate(_REGIONS):
            n = _FIRST_REGION + 2 * i
            lines += [f'!{n} = !{{!"{region}", !0}}', f"!{n + 1} = !{{!{n}, !{n}, i64 0}}"]
        lines += [f"!{n} = distinct !{{!{n}, !2, !3, !4}}" for n in range(100, 100 + self._loops)]
        return "\n".join(lines)
