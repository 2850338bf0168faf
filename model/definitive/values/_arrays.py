"""The entries for NumPy's values. It is not imported until one is met."""

from __future__ import annotations

import re
from typing import Any

from definitive.values._kinds import UNCHANGING, UnwritableError, register_kind, same
from definitive.values._standard import each, items_of

_SAVED_DTYPES = "biufcU"
_DTYPE = re.compile(rf"[<>|=]?[{_SAVED_DTYPES}]\d{{0,9}}")
_MOST_PADDING = 10_000_000


def _same_arrays(old: Any, new: Any) -> bool:
    import numpy as np

    if old.dtype != new.dtype or old.shape != new.shape:
        return False
    if old.dtype.hasobject or isinstance(old, np.ma.MaskedArray):
        return same(old.tolist(), new.tolist())
    return bool(old.tobytes() == new.tobytes())


def copy_array(array: Any, copier: Any) -> Any:
    import numpy as np

    new = array.copy(order="K")
    if array.dtype == object and not UNCHANGING.issuperset(map(type, array.flat)):
        for place, item in np.ndenumerate(array):
            new[place] = copier.copy(item)
    return new


def _require_even(texts: list[str]) -> None:
    """An array pads each text to the longest, so a short file could ask for a vast one."""
    lengths = [len(text) for text in texts]
    if max(lengths, default=0) * len(lengths) > 100 * (sum(lengths) + len(lengths)) + _MOST_PADDING:
        raise UnwritableError("array in which one text is far longer than the rest")


def _write_array(array: Any) -> list[Any]:
    is_subclass = hasattr(array, "__array_finalize__") and type(array).__name__ != "ndarray"
    if is_subclass or array.dtype.kind not in _SAVED_DTYPES or array.dtype.char in "gG":
        raise UnwritableError(type(array).__name__)
    items = array.ravel().tolist()
    _require_even(items if array.dtype.kind == "U" else [])
    return [array.dtype.str, list(array.shape), each(items)]


def _read_array(dtype: str, shape: list[int], items: list[Any]) -> Any:
    import numpy as np

    if not _DTYPE.fullmatch(dtype):
        raise ValueError(f"arrays of {dtype:.40} cannot be loaded")
    if "U" not in dtype:
        return np.array(items_of(items, bool, int, float, complex), dtype=dtype).reshape(shape)
    _require_even(items_of(items, str))
    return np.array(items, dtype=str).reshape(shape)


def _array_parts(array: Any) -> Any:
    if array.base is not None:
        return (array.base,)  # A view holds all of its base.
    return array.flat if array.dtype.hasobject else ()


register_kind(
    "numpy.ndarray",
    same=_same_arrays,
    copy=copy_array,
    parts=_array_parts,
    tag="array",
    write=_write_array,
    read=lambda parts: _read_array(*parts),
)
register_kind(
    "numpy.generic",
    same=_same_arrays,
    tag="scalar",
    write=_write_array,
    read=lambda parts: _read_array(*parts)[()],
)
