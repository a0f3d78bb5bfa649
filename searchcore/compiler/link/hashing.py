"""The hash index of a read-only set or dict. `lower.hashes.hash_of` computes the same hashes."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any, cast

from searchcore.compiler import types as t
from searchcore.compiler.types import classes, infer

if TYPE_CHECKING:
    from numpy.typing import NDArray

STEP = 0x1E3779B97F4A7C15
MULTIPLIER = 0x2545F4914F6CDD1D
NONE_HASH = 0x5BD1E995
_WORD = 2**64 - 1


def index(keys: Sequence[Any], type_: t.Type, lengths: list[int]) -> tuple[array[int], array[int], list[int]]:
    """Chained hash tables for several runs of keys at once.

    Gives each key's successor in its chain, each bucket's first key (both -1 at the end, and counted from
    the start of their run), and the base-2 logarithm of each run's number of buckets.
    """
    import numpy as np

    bits = [max(1, (3 * n).bit_length()) for n in lengths]
    sizes = 1 << np.array(bits)
    shifts = np.repeat(64 - np.array(bits), lengths).astype(np.uint64)
    bucket = ((_hashes(keys, type_) * np.uint64(MULTIPLIER)) >> shifts).astype(np.int64)
    bucket += np.repeat(np.cumsum(sizes) - sizes, lengths)
    order = np.argsort(bucket)
    bucket, local = bucket[order], _positions(lengths)[order]
    first = np.diff(bucket, prepend=-1) != 0
    links, buckets = np.full(len(keys), -1, np.int64), np.full(sizes.sum(), -1, np.int64)
    links[order[:-1][~first[1:]]] = local[~first]
    buckets[bucket[first]] = local[first]
    return array("q", links.tobytes()), array("q", buckets.tobytes()), bits


def _positions(lengths: list[int]) -> NDArray[Any]:
    import numpy as np

    starts = np.repeat(np.cumsum(lengths) - lengths, lengths)
    return cast("NDArray[Any]", np.arange(sum(lengths)) - starts)


def _mixed(hashes: NDArray[Any], position: Any) -> NDArray[Any]:
    import numpy as np

    mixed = (hashes + np.atleast_1d(position + 1).astype(np.uint64) * np.uint64(STEP)) * np.uint64(MULTIPLIER)
    return mixed ^ (mixed >> np.uint64(32))  # type: ignore[no-any-return]


def _wide_hash(number: int) -> int:
    """The sum of its words, each less the sign of the one below, so that their number does not matter."""
    total, sign = 0, 0
    for i in range(number.bit_length() // 64 + 1):
        word = number >> 64 * i & _WORD
        total += (word ^ sign) * pow(STEP, i, _WORD + 1)
        sign = _WORD * (word >> 63)
    return total & _WORD


def _hashes(keys: Sequence[Any], type_: t.Type) -> NDArray[Any]:
    """Equal keys hash alike however they are held: 1 and 1.0, a character and a string of one."""
    import numpy as np

    total = np.zeros(len(keys), np.uint64)
    match type_:
        case _ if not keys:
            pass
        case t.Scalar("int" | "bool"):
            total[:] = np.array(keys, np.int64).view(np.uint64)
        case t.Scalar("float" | "number"):
            reals = np.array(keys, np.float64)
            if (np.isfinite(reals) & (abs(reals) >= 2.0**63)).any():
                raise OverflowError("such a float equals a wide int, but would not hash like it")
            whole, bits = np.where(abs(reals) < 2.0**63, reals, 0).astype(np.int64), reals.view(np.uint64)
            total[:] = np.where(whole == reals, whole.view(np.uint64), bits ^ (bits >> np.uint64(32)))
        case t.Scalar("wide"):
            total[:] = list(map(_wide_hash, keys))
        case t.Union():
            for cls in set(map(type, keys)):
                chosen = [key for key in keys if type(key) is cls]
                total[np.array([type(key) is cls for key in keys])] = _hashes(
                    chosen, infer.type_of_all(chosen)
                )
        case t.Tuple(_, cls) if cls is complex:
            real, imag = (_hashes(list(map(attrgetter(name), keys)), t.FLOAT) for name in ("real", "imag"))
            total[:] = real + imag * np.uint64(STEP)
        case t.Scalar("None"):
            total[:] = NONE_HASH
        case t.Optional(inner):
            present = np.array([key is not None for key in keys])
            total[:] = NONE_HASH
            total[present] = _hashes([key for key in keys if key is not None], inner)
        case t.Enum(cls) if classes.mixin(cls):
            plain = list(map(classes.unwrapped, keys))
            return _hashes(plain, infer.type_of_all(plain))
        case t.Enum(cls):
            total[:] = list(map(classes.position, keys))
        case t.Tuple(items, cls):
            for i, (get, item) in enumerate(zip(infer.field_getters(cls, len(items)), items, strict=True)):
                total += _mixed(_hashes(list(map(get, keys)), item), i)
        case t.Scalar("char") | t.Seq():
            lengths = list(map(len, keys))
            if isinstance(type_, t.Seq) and type_.kind != "str":
                each = _hashes(list(chain.from_iterable(keys)), type_.item)
            else:
                each = np.frombuffer("".join(keys).encode("utf-32-le", "surrogatepass"), "<u4").astype(
                    np.uint64
                )
            unordered = t.kind_of(type_) == "frozenset"
            mixed = _mixed(each, 0 if unordered else _positions(lengths))
            sums = np.concatenate([total[:1], np.cumsum(mixed)])  # they wrap, and so do their differences
            total[:] = np.diff(sums[np.cumsum([0, *lengths])])
    return total
