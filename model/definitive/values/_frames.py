"""The entries for pandas's values. It is not imported until one is met."""

from __future__ import annotations

import re
from typing import Any

from definitive.values._arrays import copy_array
from definitive.values._kinds import (
    UNCHANGING,
    UnwritableError,
    decode,
    encode,
    register_kind,
    same,
)
from definitive.values._standard import each, items_of

_ROWS_SAMPLED = 100
_PLAIN_TYPE = re.compile(
    r"bool(ean)?|[uU]?[iI]nt(8|16|32|64)|[fF]loat(32|64)|complex(64|128)|object|str(ing)?"
)
_TIME_TYPE = re.compile(r"(?P<plain>(datetime|timedelta)64\[[mun]?s)(, (?P<zone>[\w/+:-]+))?\]")


def is_pandas_3() -> bool:
    import pandas as pd

    return int(pd.__version__.partition(".")[0]) >= 3


def _same_frames(old: Any, new: Any) -> bool:
    """pandas's `equals` overlooks names, the sign of zero, and 1 against 1.0 among objects."""

    def contents(frame: Any) -> list[Any]:
        columns = [frame] if frame.ndim == 1 else [column for _, column in frame.items()]
        return [(column.name, repr(column.dtype), column.to_numpy()) for column in columns]

    def labels(frame: Any) -> list[Any]:
        axes = [(list(axis.names), repr(axis[:0]), axis.to_numpy()) for axis in frame.axes]
        return [frame.attrs, axes]

    return (
        bool(old.equals(new))
        and same(labels(old), labels(new))
        and same(contents(old), contents(new))
    )


def _copy_frame(frame: Any, copier: Any) -> Any:
    """Copy a frame with any lists and dicts in its cells, which pandas itself would share."""
    import pandas as pd

    new = frame.copy()
    for place, dtype in enumerate([frame.dtype] if frame.ndim == 1 else frame.dtypes):
        if dtype != "object":
            continue
        cells = (frame if frame.ndim == 1 else frame.iloc[:, place]).to_numpy()
        if not UNCHANGING.issuperset(map(type, cells)):
            column = pd.Series(copy_array(cells, copier), frame.index, object)
            if frame.ndim == 1:
                return column.__finalize__(frame)
            new.isetitem(place, column)
    return new


def _frame_memory(frame: Any) -> int:
    step = len(frame) // _ROWS_SAMPLED | 1
    return int(frame.iloc[::step].__sizeof__()) * step


# Saving. A vector is the values of a column or an index, with their type.


def _write_vector(vector: Any) -> list[Any]:
    import pandas as pd

    values, dtype = vector.array, str(vector.dtype)
    if dtype == "category":
        return [dtype, values.codes.tolist(), _write_vector(values.categories), values.ordered]
    if _TIME_TYPE.fullmatch(dtype):
        return [dtype, each(values.asi8.tolist())]
    if not _PLAIN_TYPE.fullmatch(dtype):
        raise UnwritableError(f"DataFrame or Series of {dtype}")
    is_nullable = dtype != "object"
    return [dtype, each(None if i is pd.NA and is_nullable else i for i in vector.tolist())]


def _read_vector(dtype: str, items: list[Any], *rest: Any) -> Any:
    import numpy as np
    import pandas as pd

    if dtype == "category":
        return pd.Categorical.from_codes(items_of(items, int), _read_vector(*rest[0]), rest[1])
    if time := _TIME_TYPE.fullmatch(dtype):
        times = pd.Index(np.array(items_of(items, int), "int64").view(time["plain"] + "]"))
        return times.tz_localize("UTC").tz_convert(time["zone"]) if time["zone"] else times
    if not _PLAIN_TYPE.fullmatch(dtype):
        raise ValueError(f"columns of {dtype:.40} cannot be loaded")
    if dtype == "str" and not is_pandas_3():  # It would turn each blank into the text "nan".
        dtype = "object"
    return pd.Series(items_of(items), dtype=dtype)


def _write_index(index: Any) -> list[Any]:
    names = each(index.names)
    if type(index).__name__ == "RangeIndex":
        return [names, encode(range(index.start, index.stop, index.step)), None]
    levels = [_write_vector(index.get_level_values(level)) for level in range(index.nlevels)]
    return [names, levels, getattr(index, "freqstr", None)]


def _read_index(names: list[Any], levels: Any, frequency: str | None) -> Any:
    import pandas as pd

    if isinstance(levels, dict):
        return pd.RangeIndex.from_range(decode(levels), name=decode(names[0]))
    vectors = [_read_vector(*level) for level in levels]
    if len(vectors) > 1:
        return pd.MultiIndex.from_arrays(vectors, names=items_of(names))
    index = pd.Index(vectors[0], dtype=vectors[0].dtype, name=decode(names[0]))
    return type(index)(index, freq=frequency) if frequency else index


def _write_frame(frame: Any) -> dict[str, Any]:
    saved = {"index": _write_index(frame.index), "attrs": encode(frame.attrs)}
    if frame.ndim == 1:
        saved |= {"name": encode(frame.name), "values": _write_vector(frame)}
    else:
        vectors = [_write_vector(column) for _, column in frame.items()]
        saved |= {"columns": _write_index(frame.columns), "values": vectors}
    # pandas has many corners. Whatever would not come back as it is, is refused now.
    try:
        is_faithful = same(_read_frame(saved), frame)
    except (TypeError, ValueError):
        is_faithful = False
    if not is_faithful:
        raise UnwritableError(f"{type(frame).__name__} of an unusual kind")
    return saved


def _read_frame(saved: dict[str, Any]) -> Any:
    import pandas as pd

    index = _read_index(*saved["index"])

    def series(vector: list[Any]) -> Any:
        values = _read_vector(*vector)
        return pd.Series(values, dtype=values.dtype)

    if "columns" in saved:
        frame = pd.DataFrame(dict(enumerate(map(series, saved["values"]))))
        frame = frame.set_axis(index) if saved["values"] else pd.DataFrame(index=index)
        frame.columns = _read_index(*saved["columns"])
    else:
        frame = series(saved["values"]).set_axis(index)
        frame.name = decode(saved["name"])
    frame.attrs = decode(saved["attrs"])
    return frame


def _size(frame: Any) -> str:
    if frame.ndim == 1:
        return f"Series of {len(frame):,}"
    return f"DataFrame {len(frame):,} x {len(frame.columns):,}"


register_kind(
    "pandas.NDFrame",  # The base of DataFrame and Series.
    same=_same_frames,
    copy=_copy_frame,
    parts=lambda _: (),
    memory=_frame_memory,
    tag="pandas",
    write=_write_frame,
    read=_read_frame,
    short=_size,
)


def _read_single(parts: list[Any]) -> Any:
    import pandas as pd

    return pd.NA if parts == ["NA"] else pd.NaT if parts == ["NaT"] else _read_vector(*parts)[0]


def _write_single(value: Any) -> list[Any]:
    import pandas as pd

    if value is pd.NA or value is pd.NaT:
        return ["NA" if value is pd.NA else "NaT"]
    return _write_vector(pd.Series([value]))


for _name in ("NAType", "NaTType", "Timestamp", "Timedelta"):
    register_kind(f"pandas.{_name}", tag="pandas scalar", write=_write_single, read=_read_single)
