"""A loop's instructions on 64-bit integers, written again on narrow lanes: one lane for each pass.

Each value's range proves that it fits its lanes. A lane whose pass does not reach an instruction holds
rubbish from there on, which nothing uses.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from searchcore.compiler.ir import Builder, ranges
from searchcore.compiler.ir.ranges import Range

_SYMBOLS = {
    **{"add": "+", "sub": "-", "mul": "*", "udiv": "//", "urem": "%"},
    **{"and": "&", "or": "|", "xor": "^", "shl": "<<", "ashr": ">>"},
}
_BINARY = re.compile(rf"({'|'.join(_SYMBOLS)}|icmp \w+)(?: n[us]w)* (i64|i1) (\S+), (\S+)")
_CHECKED = re.compile(r"call .* @llvm\.s(\w+)\.with\.overflow\.i64\(i64 (\S+), i64 (\S+)\)")
_MAGNITUDE = re.compile(r"call i64 @llvm\.abs\.i64\(i64 (\S+), i1 true\)")
_PART = re.compile(r"extractvalue \{i64, i1\} (\S+), (\d)")
_WIDENED = re.compile(r"zext (i1|i8) (\S+) to i64")
_SELECT = re.compile(r"select i1 (\S+), (i64|i1) (\S+), \w+ (\S+)")
_ADDRESS = re.compile(r"getelementptr \[(\d+) x i8\], ptr (\S+), i64 (\S+)")
_LOAD = re.compile(r"load (i8|i64), ptr (\S+), !tbaa \S+")
_ORDERS = {"slt": (False, 1), "sle": (False, 0), "sgt": (True, 1), "sge": (True, 0)}
_DIVISORS = (2, 255)


class Unsuited(Exception):
    """The loop does something that lanes cannot, or its values do not fit them."""


class Lanes(NamedTuple):
    """A vector of integers or of bools. A constant has no `text` until it is used."""

    text: str
    range: Range
    uniform: bool = False
    """Whether it is the same in every pass."""
    offset: int | None = None
    """Set if it is the number of the pass plus this much."""
    base: str | None = None
    """Set if it is a running total: the lanes then hold what each pass adds to that."""

    @property
    def known(self) -> int | None:
        return self.range[0] if self.range[0] == self.range[1] and self.base is None else None


class Passes:
    """Holds the lanes of each of the loop's values, by name."""

    def __init__(self, build: Builder, count: int, bits: int) -> None:
        self.build, self.count, self.bits = build, count, bits
        self.width = max(8, 1 << (count - 1).bit_length())
        self.ints, self.bools = f"<{self.width} x i{bits}>", f"<{self.width} x i1>"
        self.values: dict[str, Lanes] = {}
        self.inner: set[str] = set()
        """The names that the loop defines."""
        self.divisors: set[str] = set()
        self.same: dict[str, str] = {}
        """The carried values that never change, and what they are."""
        self._addresses: dict[str, tuple[str, int]] = {}
        self._assumed = "true"

    def run(self, name: str, instruction: str) -> None:
        """Write one instruction."""
        if found := _BINARY.fullmatch(instruction):
            value = self._binary(*found.groups())
        elif found := _CHECKED.fullmatch(instruction):
            value = self._arithmetic(found[1], self.number(found[2]), self.number(found[3]))
        elif found := _MAGNITUDE.fullmatch(instruction):
            value = self._magnitude(self.number(found[1]))
        elif found := _PART.fullmatch(instruction):
            value = self.constant(0) if found[2] == "1" else self.number(found[1])
        elif (found := _WIDENED.fullmatch(instruction)) and found[1] == "i8":
            value = self.number(found[2])
        elif found:
            value = self._choice("i64", self.mask(found[2]), self.constant(1), self.constant(0))
        elif found := _SELECT.fullmatch(instruction):
            value = self._choice(
                found[2], self.mask(found[1]), *(self._as(found[2], x) for x in found.groups()[2:])
            )
        elif found := _ADDRESS.fullmatch(instruction):
            return self._address(name, int(found[1]), found[2], found[3])
        elif (found := _LOAD.fullmatch(instruction)) and found[2] in self._addresses:
            value = self._load(found[1], *self._addresses[found[2]])
        else:
            raise Unsuited
        self.values[name] = value
        return None

    # Operands

    def constant(self, number: int) -> Lanes:
        return Lanes("", (number, number), uniform=True)

    def counter(self, first: int) -> Lanes:
        numbers = [first + min(i, self.count - 1) for i in range(self.width)]
        return self._listed(numbers)._replace(offset=first)

    def number(self, operand: str) -> Lanes:
        """An int from outside the loop is taken to be a byte. If it is none, no pass is skipped."""
        if operand not in self.values:
            outer = self._outer(operand)
            span = self.build.range_of(outer)
            if span[0] == span[1]:
                return self.constant(span[0])
            hoped = _DIVISORS if operand in self.divisors else ranges.BYTE
            self.assume(outer, hoped)
            narrow = self.build.op(f"trunc i64 {outer} to i{self.bits}")
            self.values[operand] = Lanes(self._splat(f"i{self.bits}", narrow), hoped, uniform=True)
        return self.values[operand]

    def mask(self, operand: str) -> Lanes:
        if operand in self.values:
            return self.values[operand]
        if (outer := self._outer(operand)) in ("true", "false"):
            return self.constant(outer == "true")
        return Lanes(self._splat("i1", outer), (0, 1), uniform=True)

    def assume(self, operand: str, span: Range) -> None:
        build = self.build
        if not ranges.within(build.range_of(operand), span):
            fits = build.int_op("icmp ule", build.int_op("sub", operand, span[0]), span[1] - span[0])
            self._assumed = build.op(f"and i1 {self._assumed}, {fits}")

    def _outer(self, operand: str) -> str:
        if operand in self.inner and operand not in self.same:
            raise Unsuited
        return self.same.get(operand, operand)

    def _as(self, leaf: str, operand: str) -> Lanes:
        if leaf not in ("i1", "i64"):
            raise Unsuited
        return self.mask(operand) if leaf == "i1" else self.number(operand)

    def _splat(self, leaf: str, operand: str) -> str:
        return self.build.splat(self.width, leaf, operand)

    def _listed(self, numbers: Sequence[int]) -> Lanes:
        text = ", ".join(f"i{self.bits} {number}" for number in numbers)
        return self._fitting(Lanes(f"<{text}>", (min(numbers), max(numbers))))

    def _fitting(self, value: Lanes) -> Lanes:
        if not ranges.within(value.range, ranges.signed(self.bits)):
            raise Unsuited
        return value

    def _text(self, value: Lanes, leaf: str = "i64") -> str:
        if value.text:
            return value.text
        number = self._fitting(value).range[0]
        return (
            self._splat("i1", str(bool(number)).lower())
            if leaf == "i1"
            else self._splat(f"i{self.bits}", str(+number))
        )

    # Integers

    def _binary(self, operation: str, leaf: str, a: str, b: str) -> Lanes:
        x, y = self._as(leaf, a), self._as(leaf, b)
        if leaf == "i1":
            return self._logic(operation, x, y)
        if operation.startswith("icmp"):
            return self._compared(operation[5:], x, y)
        if operation in ("udiv", "urem"):  # a branch has kept the negative numbers away
            x = x._replace(range=(max(x.range[0], 0), max(x.range[1], 0)))
            if y.known is None:
                return self._divided(operation, x, y, b)
        if operation in ("shl", "ashr") and not (y.known is not None and y.known < self.bits):
            raise Unsuited
        return self._arithmetic(operation, x, y)

    def _arithmetic(self, operation: str, x: Lanes, y: Lanes) -> Lanes:
        if operation in ("add", "mul") and (y.base or (x.known is not None and not x.base)):
            x, y = y, x
        if y.base or (x.base and operation not in ("add", "sub")):
            raise Unsuited
        if y.known == (operation == "mul") and operation in ("add", "sub", "mul"):
            return x
        span = ranges.of(_SYMBOLS[operation], x.range, y.range)
        if span is None and operation not in ("and", "or", "xor"):
            raise Unsuited
        span = span or ranges.signed(1 + max(max(n, ~n) for n in (*x.range, *y.range)).bit_length())
        offset = None
        if x.offset is not None and y.known is not None and operation in ("add", "sub"):
            offset = x.offset + (y.known if operation == "add" else -y.known)
        text = self.build.op(f"{operation} {self.ints} {self._text(x)}, {self._text(y)}")
        return self._fitting(Lanes(text, span, x.uniform and y.uniform and not x.base, offset, x.base))

    def _magnitude(self, x: Lanes) -> Lanes:
        if x.base:
            raise Unsuited
        name = f"llvm.abs.v{self.width}i{self.bits}"
        text = self.build.call(self.ints, name, f"{self.ints} {self._text(x)}", "i1 false")
        return self._fitting(Lanes(text, (0, max(map(abs, x.range))), x.uniform))

    def _divided(self, operation: str, x: Lanes, y: Lanes, divisor: str) -> Lanes:
        """No vector instruction divides, but `x * ceil(2**16 / y)` has a byte's quotient on top."""
        if x.base or x.range[1] > 256:
            raise Unsuited
        build, wide = self.build, f"<{self.width} x i32>"
        safe = build.call(
            "i16", "llvm.umax.i16", f"i16 {build.op(f'trunc i64 {self._outer(divisor)} to i16')}", "i16 1"
        )
        inverse = self._splat("i16", build.op(f"add i16 {build.op(f'udiv i16 -1, {safe}')}, 1"))
        inverse, text = build.op(f"zext <{self.width} x i16> {inverse} to {wide}"), self._text(x)
        if self.bits == 16:
            text = build.op(f"zext {self.ints} {text} to {wide}")
        text = build.op(
            f"lshr {wide} {build.op(f'mul {wide} {text}, {inverse}')}, {self._splat('i32', '16')}"
        )
        if self.bits == 16:
            text = build.op(f"trunc {wide} {text} to {self.ints}")
        quotient = Lanes(text, (0, x.range[1] // _DIVISORS[0]), x.uniform)
        if operation == "udiv":
            return quotient
        product = build.op(f"mul {self.ints} {text}, {y.text}")
        return quotient._replace(
            text=build.op(f"sub {self.ints} {self._text(x)}, {product}"), range=ranges.BYTE
        )

    def _compared(self, test: str, x: Lanes, y: Lanes) -> Lanes:
        if x.base or y.base:
            raise Unsuited
        if test[0] == "u" and min(x.range[0], y.range[0]) >= 0:
            test = f"s{test[1:]}"
        if test in ("eq", "ne") and (x.range[1] < y.range[0] or y.range[1] < x.range[0]):
            return self.constant(test == "ne")
        if test in _ORDERS:
            reverse, gap = _ORDERS[test]
            low, high = (y.range, x.range) if reverse else (x.range, y.range)
            if low[1] + gap <= high[0] or low[0] + gap > high[1]:
                return self.constant(low[1] + gap <= high[0])
        text = self.build.op(f"icmp {test} {self.ints} {self._text(x)}, {self._text(y)}")
        return Lanes(text, (0, 1), x.uniform and y.uniform)

    # Bools and choices

    def _logic(self, operation: str, x: Lanes, y: Lanes) -> Lanes:
        if operation not in ("and", "or", "xor"):
            raise Unsuited
        for one, other in (x, y), (y, x):
            if one.known == (operation == "and"):
                return other
            if one.known is not None and operation != "xor":
                return one
        if x.known is not None and y.known is not None:
            return self.constant(0)
        text = self.build.op(f"{operation} {self.bools} {self._text(x, 'i1')}, {self._text(y, 'i1')}")
        return Lanes(text, (0, 1), x.uniform and y.uniform)

    def both(self, x: Lanes, y: Lanes) -> Lanes:
        return self._logic("and", x, y)

    def negated(self, x: Lanes) -> Lanes:
        return self._logic("xor", x, self.constant(1))

    def any_of(self, masks: Sequence[Lanes]) -> Lanes:
        return reduce(lambda x, y: self._logic("or", x, y), masks)

    def merged(self, leaf: str, sources: Sequence[tuple[Lanes, str]]) -> Lanes:
        """A phi: each source is the lanes that came one way, and their operand."""
        value = self._as(leaf, sources[0][1])
        for came, operand in sources[1:]:
            value = self._choice(leaf, came, self._as(leaf, operand), value)
        return value

    def _choice(self, leaf: str, mask: Lanes, yes: Lanes, no: Lanes) -> Lanes:
        if mask.known is not None or yes == no:
            return no if mask.known == 0 else yes
        if yes.base != no.base:
            raise Unsuited
        kind = self.bools if leaf == "i1" else self.ints
        options = f"{kind} {self._text(yes, leaf)}, {kind} {self._text(no, leaf)}"
        text = self.build.op(f"select {self.bools} {mask.text}, {options}")
        uniform = mask.uniform and yes.uniform and no.uniform
        return Lanes(text, ranges.hull(yes.range, no.range), uniform, base=yes.base)

    # Memory

    def _address(self, name: str, size: int, pointer: str, index: str) -> None:
        """Only the items of a row of bytes or of a constant, taken in order, can be read."""
        if pointer in self._addresses and index == "0":
            self._addresses[name] = self._addresses[pointer]
        elif (offset := self.number(index).offset) is not None and size == (8 if pointer[0] == "@" else 1):
            self._addresses[name] = self._outer(pointer), offset
        else:
            raise Unsuited

    def _load(self, leaf: str, start: str, offset: int) -> Lanes:
        build = self.build
        words = build.words_at(start) if leaf == "i64" else None
        length = len(words) if words else build.byte_rows.get(start) if leaf == "i8" else None
        if not length:
            raise Unsuited
        places = [min(max(i + offset, 0), length - 1) for i in range(self.width)]
        if words:
            return self._listed([words[i] for i in places])
        row = f"<{length} x i8>"
        order = f"<{self.width} x i32> <{', '.join(f'i32 {i}' for i in places)}>"
        text = build.op(f"shufflevector {row} {build.load_bytes(length, start)}, {row} poison, {order}")
        return Lanes(build.op(f"zext <{self.width} x i8> {text} to {self.ints}"), ranges.BYTE)

    # Results

    def first_of(self, leaving: Lanes) -> str:
        """The first pass that leaves; the count if none does; or 0 if an assumption fails."""
        build, first = self.build, str(self.count)
        if leaving.known != 0:
            bits = build.op(f"bitcast {self.bools} {self._text(leaving, 'i1')} to i{self.width}")
            bits = bits if self.width == 64 else build.op(f"zext i{self.width} {bits} to i64")
            ended = build.int_op("or", bits, 1 << self.count if self.count < 64 else 0)
            first = build.call("i64", "llvm.cttz.i64", f"i64 {ended}", "i1 false")
        return build.select(self._assumed, "i64", first, 0)

    def sum_before(self, gained: Lanes, first: str) -> str:
        """What the passes before that one add to a total."""
        build, leaf = self.build, f"i{self.bits}"
        self._fitting(Lanes("", (self.count * gained.range[0], self.count * gained.range[1])))
        end = self._splat(leaf, build.op(f"trunc i64 {first} to {leaf}"))
        made = build.op(f"icmp ult {self.ints} {self._listed(range(self.width)).text}, {end}")
        kept = build.op(
            f"select {self.bools} {made}, {self.ints} {self._text(gained)}, {self.ints} zeroinitializer"
        )
        if ranges.within(gained.range, ranges.BYTE):  # x86 sums bytes in one instruction
            row, leaf = f"<{self.width} x i8>", "i32"
            kept = build.op(
                f"zext {row} {build.op(f'trunc {self.ints} {kept} to {row}')} to <{self.width} x i32>"
            )
        total = build.call(
            leaf, f"llvm.vector.reduce.add.v{self.width}{leaf}", f"<{self.width} x {leaf}> {kept}"
        )
        return build.op(f"{'zext' if gained.range[0] >= 0 else 'sext'} {leaf} {total} to i64")
