"""Integer arithmetic. An int takes 64 bits until a result outgrows them; then the kernel is translated again,
with the results of that operator wide."""

from __future__ import annotations

from functools import reduce

from searchcore.compiler import types as t
from searchcore.compiler.ir import division, ranges
from searchcore.compiler.link.calling import EVERYWHERE, Guesses
from searchcore.compiler.lower import calls, convert, flow
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import Const, Val, Value, boolean, integer, type_of
from searchcore.compiler.types import infer

BITWISE = {"&": "and", "|": "or", "^": "xor"}
BY_ZERO = "division by zero"
_CHECKED = {"+": "add", "-": "sub", "*": "mul"}
_INSTRUCTIONS = {
    **{symbol: f"{name} nsw" for symbol, name in _CHECKED.items()},
    **{"//": "udiv", "%": "urem", "<<": "shl", ">>": "ashr"},
    **BITWISE,
}
_MOST_SITES = 2


def binary(cx: Context, symbol: str, a: Value, b: Value, checked: bool, numpy: bool) -> Value:
    """`a symbol b` on ints and bools. Those of NumPy never grow wide, and never raise."""
    if symbol == "**":
        if isinstance(b, Const) and b.obj == 2:
            return binary(cx, "*", a, a, checked, numpy)
        power = calls.library(cx, "maths.integer_power", plain(cx, a), integer(convert.index(cx, b)))
        return integer(convert.index(cx, power)) if numpy else power
    guesses, may_grow = cx.hints.guesses, cx.checked and not numpy
    words = 1 if numpy else max(words_of(a), 1 if symbol in ("<<", ">>") else words_of(b))
    if words == words_of(b) == 1:
        a, b = (v if isinstance(v, Const) else integer(convert.index(cx, v)) for v in (a, b))
        if (proved := _unchecked(cx, symbol, convert.index(cx, a), convert.index(cx, b))) is not None:
            return integer(proved)
    grows = symbol in _CHECKED or symbol == "<<"
    if may_grow and grows and (words > 1 or {site(cx, symbol), EVERYWHERE} & {*guesses.wide}):
        words = max(words, guesses.words)
    operation = _Operation(cx, words, checked, _remedy(cx, symbol, words) if may_grow else None)
    if symbol in ("<<", ">>"):
        return operation.value(operation.shift(symbol, operation.operand(a), convert.index(cx, b)))
    x, y = operation.operand(a), operation.operand(b)
    if symbol in BITWISE:
        result = operation.op(BITWISE[symbol], x, y)
        masked = symbol == "&" and any(isinstance(v, Const) and 0 <= v.obj < 2**63 for v in (a, b))
        return operation.value(result, narrow=masked)
    if symbol in _CHECKED:
        return operation.value(operation.arithmetic(symbol, x, y))
    if symbol not in ("//", "%"):
        cx.fail(f"integers have no {symbol}")
    result = operation.division(symbol, x, y, int(b.obj) if isinstance(b, Const) else 0, numpy)
    if words == 1 and (span := ranges.of(symbol, cx.ir.range_of(x), cx.ir.range_of(y))):
        cx.ir.ranged(result, span)
    return operation.value(result, narrow=symbol == "%" and words_of(b) == 1)


def _unchecked(cx: Context, symbol: str, x: str, y: str) -> str | None:
    """The operation as one instruction, if ranges prove that it needs no check and no correction."""
    a, b = cx.ir.range_of(x), cx.ir.range_of(y)
    span = ranges.of(symbol, a, b) if symbol in _INSTRUCTIONS else None
    if span is None or not ranges.within(span, ranges.WORD) or (symbol in ("//", "%") and a[0] < 0):
        return None
    return cx.ir.ranged(cx.ir.int_op(_INSTRUCTIONS[symbol], x, y), span)


def compare(cx: Context, test: str, a: Value, b: Value) -> str:
    operation = _Operation(cx, max(words_of(a), words_of(b)))
    return operation.op(f"icmp {test}", operation.operand(a), operation.operand(b))


def plain(cx: Context, value: Value) -> Value:
    """A bool or an int of any kind as Python's own int."""
    return value if words_of(value) > 1 else integer(convert.index(cx, value))


def count_bits(cx: Context, name: str, value: Value) -> Value:
    """ "ctpop", "ctlz" or "cttz" of an int: its set bits, or its leading or trailing zeros."""
    operation = _Operation(cx, words_of(value))
    counted = operation.value(operation.count(name, operation.operand(value)), narrow=True)
    cx.ir.ranged(counted.parts[0], (0, operation.bits))
    return counted


def magnitude(cx: Context, value: Value) -> Value:
    """`abs` of an int whose negative is known to fit 64 bits."""
    least, most = cx.ir.range_of(word := convert.index(cx, value))
    size = cx.ir.call("i64", "llvm.abs.i64", f"i64 {word}", "i1 true")
    return integer(cx.ir.ranged(size, (0, min(max(-least, most), ranges.WORD[1]))))


def words_of(value: Value) -> int:
    type_ = type_of(value)
    return type_.words if isinstance(type_, t.Scalar) else 1


def site(cx: Context, symbol: str) -> str:
    """A name for the operator being compiled. Left shifts seldom outgrow 64 bits alone, so they share one."""
    function, node = cx.frame.function, cx.node
    if symbol == "<<" or function.internal:
        return symbol if symbol == "<<" else function.name
    return f"{function.name}:{getattr(node, 'lineno', 0)}:{getattr(node, 'end_col_offset', 0)}"


def _remedy(cx: Context, symbol: str, words: int) -> Guesses | None:
    guesses = cx.hints.guesses
    if words > 1:
        return next((guesses._replace(words=wider) for wider in t.WIDTHS if wider > words), None)
    more = EVERYWHERE if len(guesses.wide) >= _MOST_SITES else site(cx, symbol)
    return guesses._replace(wide=(*guesses.wide, more))


class _Operation:
    """Writes instructions on integers of so many words."""

    def __init__(self, cx: Context, words: int, checked: bool = True, remedy: Guesses | None = None) -> None:
        self.cx, self.words, self.checked, self.remedy = cx, words, checked, remedy
        self.bits = 64 * words
        self.leaf = f"i{self.bits}"

    def op(self, operation: str, x: object, y: object) -> str:
        return self.cx.ir.op(f"{operation} {self.leaf} {x}, {y}")

    def fits(self, condition: str) -> None:
        self.cx.guard(condition, infer.TOO_WIDE if self.words > 1 else infer.TOO_BIG, remedy=self.remedy)

    def operand(self, value: Value) -> str:
        if self.words == 1:
            return convert.index(self.cx, value)
        if isinstance(value, Const):
            return str(int(value.obj))
        words = convert.parts(self.cx, plain(self.cx, value), t.wide(self.words))
        placed = (self.op("shl", self._widened(word), 64 * i) for i, word in enumerate(words))
        return reduce(lambda x, y: self.op("or", x, y), placed)

    def _widened(self, word: str) -> str:
        return word if self.words == 1 else self.cx.ir.op(f"zext i64 {word} to {self.leaf}")

    def value(self, operand: str, narrow: bool = False) -> Val:
        """The result. If `narrow`, it is known to fit in 64 bits."""
        if self.words == 1:
            return integer(operand)
        shifted = (self.op("lshr", operand, 64 * i) for i in range(1 if narrow else self.words))
        words = tuple(self.cx.ir.op(f"trunc {self.leaf} {each} to i64") for each in shifted)
        return Val(t.INT if narrow else t.wide(self.words), words)

    def count(self, name: str, x: str) -> str:
        flag = [] if name == "ctpop" else ["i1 false"]
        return self.cx.ir.call(self.leaf, f"llvm.{name}.{self.leaf}", f"{self.leaf} {x}", *flag)

    def _spare_bits(self, x: str) -> str:
        """How many of its leading bits are copies of its sign, that one included."""
        return self.count("ctlz", self.op("xor", x, self.op("ashr", x, self.bits - 1)))

    def arithmetic(self, symbol: str, x: str, y: str) -> str:
        build, name = self.cx.ir, _CHECKED[symbol]
        if self.checked and symbol == "*" and self.words > 1:  # LLVM's own check would call a library
            self.fits(self.op("icmp ugt", self.op("add", *map(self._spare_bits, (x, y))), self.bits + 1))
        elif self.checked:
            pair = f"{{{self.leaf}, i1}}"
            both = build.call(
                pair, f"llvm.s{name}.with.overflow.{self.leaf}", f"{self.leaf} {x}", f"{self.leaf} {y}"
            )
            self.fits(build.op(f"xor i1 {build.op(f'extractvalue {pair} {both}, 1')}, true"))
            return build.op(f"extractvalue {pair} {both}, 0")
        return self.op(name, x, y)

    def shift(self, symbol: str, x: str, count: str) -> str:
        cx, build = self.cx, self.cx.ir
        if not self.checked and self.words == 1:
            return self.op("shl" if symbol == "<<" else "ashr", x, self.op("and", count, 63))
        if symbol == ">>":
            cx.guard(build.int_op("icmp sge", count, 0), "negative shift count")
            most = build.call("i64", "llvm.umin.i64", f"i64 {count}", f"i64 {self.bits - 1}")
            return self.op("ashr", x, self._widened(most))
        self.fits(build.int_op("icmp ult", count, self.bits - (x == "1")))
        shifted = self.op("shl", x, count := self._widened(count))
        if x != "1":
            self.fits(self.op("icmp eq", self.op("ashr", shifted, count), x))
        return shifted

    def division(self, symbol: str, x: str, y: str, known: int, numpy: bool) -> str:
        """`x // y` or `x % y`. `known` is the divisor if that is a constant, and else 0."""
        cx = self.cx
        if known > 0 and known & (known - 1) == 0:
            return (
                self.op("and", x, known - 1) if symbol == "%" else self.op("ashr", x, known.bit_length() - 1)
            )
        if self.checked and known <= 0:
            cx.guard(self.op("icmp ne", y, 0), BY_ZERO, None if numpy else ZeroDivisionError)
            cx.guard(self.op("icmp ne", x, -(2 ** (self.bits - 1))), infer.TOO_BIG)
        if self.words > 1:
            name = f"@divide{self.bits}"
            cx.ir.functions.setdefault(name, division.floor_division(name, self.bits))
            quotient = cx.ir.op(f"call {self.leaf} {name}({self.leaf} {x}, {self.leaf} {y})")
            return quotient if symbol == "//" else self.op("sub", x, self.op("mul", quotient, y))
        usual, signed = flow.split(cx, boolean(self.op("icmp sge", self.op("or", x, y), 0)), likely=True)
        unsigned = flow.follow(cx, usual, lambda: integer(self.op("urem" if symbol == "%" else "udiv", x, y)))
        floored = flow.follow(cx, signed, lambda: integer(self._floored(symbol, x, y)))
        return convert.index(cx, flow.merge(cx, unsigned + floored))

    def _floored(self, symbol: str, x: str, y: str) -> str:
        build, rest = self.cx.ir, self.op("srem", x, y)
        differ = self.op("icmp slt", self.op("xor", rest, y), 0)
        below = build.op(f"and i1 {differ}, {self.op('icmp ne', rest, 0)}")
        if symbol == "%":
            return self.op("add", rest, build.select(below, "i64", y, 0))
        return self.op("sub", self.op("sdiv", x, y), build.op(f"zext i1 {below} to i64"))
