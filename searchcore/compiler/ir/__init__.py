"""A small writer of LLVM IR text. It can take back what it wrote, which type inference relies on."""

from __future__ import annotations

import struct
from collections.abc import Sequence

_REGIONS = ("items", "header", "array", "i1", "i2", "i4", "words")
_FIRST_REGION = 10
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


class Builder:
    """Writes one function. `entry` and `cold` blocks survive a `rewind`."""

    def __init__(self) -> None:
        self._count = 0
        self.entry = Block("entry")
        self.blocks: list[Block] = []
        self.cold: list[Block] = []
        self.block = self.new_block()
        self._declarations: dict[str, str] = {}
        self._globals: dict[tuple[int, ...], str] = {}
        self._loops = 0

    def name(self) -> str:
        self._count += 1
        return f"%v{self._count}"

    def new_block(self) -> Block:
        self.blocks.append(block := Block(self.name()[1:]))
        return block

    def mark(self) -> tuple[Block, int, int]:
        return self.block, len(self.block.lines), len(self.blocks)

    def rewind(self, mark: tuple[Block, int, int]) -> None:
        self.block, lines, blocks = mark
        del self.block.lines[lines:], self.blocks[blocks:]

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def op(self, instruction: str) -> str:
        """Write an instruction and give the name of its result."""
        name = self.name()
        self.block.lines.append(f"{name} = {instruction}")
        return name

    def at_entry(self, instruction: str) -> str:
        name = self.name()
        self.entry.lines.append(f"{name} = {instruction}")
        return name

    def int_op(self, operation: str, a: object, b: object) -> str:
        return self.op(f"{operation} i64 {a}, {b}")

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
        function = f"llvm.{'memmove' if overlap else 'memcpy'}.p0.p0.i64"
        self.call("void", function, f"ptr {target}", f"ptr {source}", f"i64 {size}", "i1 false")

    def constant(self, words: Sequence[int]) -> str:
        """The address of a constant array."""
        return self._globals.setdefault(tuple(words), f"@words{len(self._globals)}")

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
        lines += [f"define {signature} {{", "entry:", *self.entry.lines, f"br label %{self.blocks[0].name}"]
        for block in self.blocks + self.cold:
            lines += [f"{block.name}:", *block.lines]
        lines += ["}", *_METADATA]
        for i, region in enumerate(_REGIONS):
            n = _FIRST_REGION + 2 * i
            lines += [f'!{n} = !{{!"{region}", !0}}', f"!{n + 1} = !{{!{n}, !{n}, i64 0}}"]
        lines += [f"!{n} = distinct !{{!{n}, !2, !3, !4}}" for n in range(100, 100 + self._loops)]
        return "\n".join(lines)
