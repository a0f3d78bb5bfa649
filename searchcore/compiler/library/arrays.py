"""The few methods of NumPy arrays that compile."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import maths


def _flat(array: Any) -> Any:
    for each in array:
        if array.ndim == 1:
            yield each
        else:
            yield from _flat(each)


def item(array: Any, *index: Any) -> Any:
    if len(index) == array.ndim:
        return maths.item(array[index])
    if array.ndim == 2 and not isinstance(index[0], tuple):
        return maths.item(array[divmod(index[0], array.shape[1])])
    return maths.item(array[index[0]])


def tolist(array: Any) -> Any:
    return [maths.item(each) if array.ndim == 1 else tolist(each) for each in array]


def _ordered(array: Any) -> Any:
    for each in _flat(array):
        yield each if each == each else op.fault("the array holds a NaN")


def smallest(array: Any) -> Any:
    return min(_ordered(array))


def largest(array: Any) -> Any:
    return max(_ordered(array))


def any_(array: Any) -> bool:
    return op.as_numpy_bool(any(_flat(array)))


def all_(array: Any) -> bool:
    return op.as_numpy_bool(all(_flat(array)))


METHODS = {"item": item, "tolist": tolist, "min": smallest, "max": largest, "any": any_, "all": all_}
