"""Floor division of wide integers, as a function in IR."""

from __future__ import annotations


def floor_division(name: str, bits: int) -> str:
    """The text of `name(x, y)`, for a divisor that is not zero.

    A divisor below 2**32 takes one machine division for each 32 bits. Any other takes a step for each bit of
    the quotient. LLVM's own division would call a library that may be absent.
    """
    wide = f"i{bits}"
    lines = [
        f"define internal {wide} {name}({wide} %x, {wide} %y) noinline nounwind {{",
        # For unlike signs, floor(x / y) is ~((|x| - 1) / |y|).
        f"%a = call {wide} @llvm.abs.{wide}({wide} %x, i1 false)",
        f"%b = call {wide} @llvm.abs.{wide}({wide} %y, i1 false)",
        f"%signs = xor {wide} %x, %y",
        f"%unlike = icmp slt {wide} %signs, 0",
        f"%some = icmp ne {wide} %x, 0",
        "%negative = and i1 %unlike, %some",
        f"%flip = sext i1 %negative to {wide}",
        f"%n = add {wide} %a, %flip",
        f"%small = icmp ult {wide} %b, 4294967296",
        "br i1 %small, label %short, label %long",
        "long:",
        f"%few = call {wide} @llvm.ctlz.{wide}({wide} %n, i1 false)",
        f"%many = call {wide} @llvm.ctlz.{wide}({wide} %b, i1 false)",
        f"%gap = sub {wide} %many, %few",
        f"%less = icmp slt {wide} %gap, 0",
        f"%places = select i1 %less, {wide} 0, {wide} %gap",
        f"%aligned = shl {wide} %b, %places",
        "br label %step",
        "step:",
        f"%left = phi {wide} [%n, %long], [%next, %step]",
        f"%part = phi {wide} [%aligned, %long], [%half, %step]",
        f"%so_far = phi {wide} [0, %long], [%q, %step]",
        f"%goes = icmp uge {wide} %left, %part",
        f"%taken = select i1 %goes, {wide} %part, {wide} 0",
        f"%next = sub {wide} %left, %taken",
        f"%twice = shl {wide} %so_far, 1",
        f"%bit = zext i1 %goes to {wide}",
        f"%q = or {wide} %twice, %bit",
        f"%half = lshr {wide} %part, 1",
        f"%last = icmp eq {wide} %part, %b",
        "br i1 %last, label %done, label %step",
        "done:",
        f"%slow = xor {wide} %q, %flip",
        f"ret {wide} %slow",
        "short:",
        f"%d = trunc {wide} %b to i64",
    ]
    rest, total = "0", "0"
    for at in range(bits - 32, -1, -32):
        lines += [
            f"%shifted{at} = lshr {wide} %n, {at}",
            f"%limb{at} = trunc {wide} %shifted{at} to i32",
            f"%low{at} = zext i32 %limb{at} to i64",
            f"%high{at} = shl i64 {rest}, 32",
            f"%both{at} = or i64 %high{at}, %low{at}",
            f"%digit{at} = udiv i64 %both{at}, %d",
            f"%rest{at} = urem i64 %both{at}, %d",
            f"%cut{at} = trunc i64 %digit{at} to i32",
            f"%grown{at} = zext i32 %cut{at} to {wide}",
            f"%placed{at} = shl {wide} %grown{at}, {at}",
            f"%total{at} = or {wide} {total}, %placed{at}",
        ]
        rest, total = f"%rest{at}", f"%total{at}"
    lines += [f"%quick = xor {wide} {total}, %flip", f"ret {wide} %quick", "}"]
    return "\n".join(lines)
