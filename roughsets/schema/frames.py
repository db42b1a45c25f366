"""Encoding a dict or a data frame of any library."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.schema.columns import Column
from roughsets.schema.domain import Domain
from roughsets.schema.encoding import encode, encode_distinct, encode_times
from roughsets.schema.matrices import encode_by_type, encode_matrix
from roughsets.schema.source import Source

_FEW_ROWS = 1000


def encode_frame(frame: Any, ignore: Collection[str] = ()) -> Source:
    """Encode every column. Those to `ignore` are not looked at, so they may hold anything."""
    if isinstance(frame, Source):
        return frame
    if isinstance(frame, Mapping):
        return Source(_encode_named(frame.items(), ignore))
    import narwhals as nw

    if nw.dependencies.is_pandas_dataframe(frame):
        return _encode_pandas(frame, ignore)
    try:
        series = nw.from_native(frame, eager_only=True).iter_columns()
    except TypeError:
        raise RoughSetsError(
            f"Cannot make a table of a {type(frame).__name__}. Give a pandas, Polars or Arrow"
            " table (collect a lazy one first) or a dict of columns. For arrays there is"
            " DecisionTable.from_arrays, and for files read_table."
        ) from None
    except nw.exceptions.DuplicateError as error:
        raise RoughSetsError(f"Two columns have the same name; rename one. {error}") from None
    columns = _encode_named(((each.name, each) for each in series), ignore)
    about = frame.schema.pandas_metadata if nw.dependencies.is_pyarrow_table(frame) else None
    for position, column in enumerate(columns):
        if is_stored_index(column.name, about):
            columns[position] = column._replace(declared="identifier")
    return Source(columns)


def column_names(data: Any) -> list[Any] | None:
    """Return the keys of a dict or the names in a frame; or None for anything else."""
    if isinstance(data, Mapping):
        return list(data)
    import narwhals as nw

    if nw.dependencies.is_pandas_dataframe(data):  # whose names may repeat
        return list(data.columns)
    frame = nw.from_native(data, eager_only=True, pass_through=True)
    return frame.columns if isinstance(frame, nw.DataFrame) else None


def is_stored_index(name: str, pandas_metadata: Mapping[str, Any] | None = None) -> bool:
    """Say whether a column is the index that pandas has stored beside a frame's own columns."""
    indexes = (pandas_metadata or {}).get("index_columns", ())
    return name in indexes or bool(re.fullmatch(r"__index_level_\d+__|__null_dask_index__", name))


def encode_values(name: str, values: Any) -> Column:
    """Encode a list, an array, or a series of any library."""
    if not isinstance(values, np.ndarray | Sequence) and type(values).__module__ != "builtins":
        import narwhals as nw

        arrow = nw.dependencies.get_pyarrow()
        if arrow and isinstance(values, arrow.Array | arrow.ChunkedArray):
            return _encode_arrow(name, values)
        values = nw.from_native(values, series_only=True, pass_through=True)
        if isinstance(values, nw.Series):
            return _encode_series(name, values)
    is_flat = np.iterable(values) and getattr(values, "ndim", 1) == 1
    if isinstance(values, str | Mapping) or not is_flat:
        raise RoughSetsError(f"Column {name!r} must be a list of values, not {values!r:.60}.")
    if type(values) is not np.ndarray and isinstance(values, np.ma.MaskedArray):
        values = values.tolist()  # which lists its gaps as None
    return encode(name, values if isinstance(values, np.ndarray) else list(values))


def _encode_named(named: Iterable[tuple[Any, Any]], ignore: Collection[str]) -> list[Column]:
    return [
        _unread(str(name)) if str(name) in ignore else encode_values(str(name), values)
        for name, values in named
    ]


def _unread(name: str) -> Column:
    return Column(name, np.empty(0, np.uint8), Domain(np.empty(0, object)))


def _encode_pandas(frame: Any, ignore: Collection[str]) -> Source:
    """Take numbers, and short texts, as one array for each type: a series is dear to make."""
    names = [str(name) for name in frame.columns]
    index = frame.index

    def type_of(dtype: Any) -> str | None:
        if isinstance(dtype, np.dtype) and dtype.kind in "iuf":
            return dtype.str
        is_text = str(dtype) in ("object", "str", "string")
        return "text" if len(index) < _FEW_ROWS and is_text else None

    def encode_group(kind: str | None, positions: list[int]) -> list[Column]:
        these = [names[j] for j in positions]
        if kind is None:
            return _encode_named(((names[j], frame.iloc[:, j]) for j in positions), ignore)
        if kind == "text":
            cells = frame.iloc[:, positions].to_numpy(object).T
            return _encode_named(zip(these, cells, strict=True), ignore)
        first, last = positions[0], positions[-1]
        adjacent = last - first + 1 == len(positions)  # a slice needs no copy
        values = frame.iloc[:, slice(first, last + 1) if adjacent else positions].to_numpy()
        return encode_matrix(these, values).columns()

    columns = encode_by_type(dict(enumerate(map(type_of, frame.dtypes))), encode_group)
    counts_rows = index.dtype.kind == "i" and np.array_equal(index, np.arange(len(frame)))
    labels = None if counts_rows else index.to_numpy(object)
    return Source([columns[position] for position in range(len(names))], labels=labels)


def _encode_series(name: str, series: Any) -> Column:
    import narwhals as nw

    if series.implementation.is_pandas_like():
        return _encode_pandas_series(name, series.to_pandas())
    if series.implementation.is_polars() and series.dtype in (nw.Object, nw.Int128, nw.UInt128):
        return encode(name, series.to_list())  # Arrow has no such types
    column = _encode_arrow(name, series.to_arrow())
    is_enum = series.dtype == nw.Enum  # whose order some versions of Polars do not pass on
    return _as_categorical(column, series.dtype.categories) if is_enum else column


def _encode_pandas_series(name: str, series: Any) -> Column:
    """Keep to pandas' own hashing, since its cells may be objects of any mix of types."""
    import pandas as pd

    dtype = series.dtype
    if isinstance(dtype, pd.PeriodDtype):
        return encode(name, series.dt.to_timestamp().to_numpy())
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return encode(name, series.to_numpy())
    is_sparse = isinstance(dtype, pd.SparseDtype)
    if isinstance(dtype, pd.ArrowDtype) or (dtype.kind in "iufM" and not is_sparse):
        import pyarrow as pa

        return _encode_arrow(name, pa.array(series))
    try:
        indices, distinct = series.factorize()  # a null gets -1, which indexes the last value
    except TypeError:  # cells that have no hash
        return encode(name, series.tolist())
    codes, domain = encode_distinct(distinct.tolist() + [None] * bool((indices < 0).any()))
    column = Column(name, codes[indices], domain)
    if not isinstance(dtype, pd.CategoricalDtype):
        return column
    return _as_categorical(column, dtype.categories.tolist() if dtype.ordered else None)


def _encode_arrow(name: str, array: Any) -> Column:
    import pyarrow as pa

    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    kind = array.type
    if isinstance(kind, pa.BaseExtensionType):
        return _encode_arrow(name, array.storage)
    if pa.types.is_dictionary(kind):
        values = array.dictionary
        if pa.types.is_string_view(values.type):
            values = values.cast(pa.large_string())
        column = _encode_arrow(name, values.take(array.indices))  # some may be in no row
        return _as_categorical(column, values.to_pylist() if kind.ordered else None)
    if pa.types.is_floating(kind) or (pa.types.is_integer(kind) and not array.null_count):
        return encode(name, array.to_numpy(zero_copy_only=False))
    if pa.types.is_temporal(kind) and not pa.types.is_interval(kind):
        return Column(name, *encode_times(_arrow_times(array), bool(getattr(kind, "tz", None))))
    try:
        encoded = array.dictionary_encode(null_encoding="encode")
    except pa.ArrowNotImplementedError:  # a type that Arrow does not hash
        return encode(name, array.to_pylist())
    codes, domain = encode_distinct(encoded.dictionary.to_pylist())
    return Column(name, codes[encoded.indices.fill_null(0).to_numpy()], domain)


def _as_categorical(column: Column, order: Sequence[Any] | None) -> Column:
    return (column if order is None else column._ordered_as(order))._replace(declared="symbolic")


def _arrow_times(times: Any) -> Array:
    """Take the stored integers: Arrow's own conversion needs pandas and a database of zones."""
    kind = "M" if str(times.type).startswith(("date", "timestamp")) else "m"
    unit = getattr(times.type, "unit", "D" if times.type.bit_width == 32 else "ms")
    stored = times.cast(f"int{times.type.bit_width}").cast("int64")
    held: Array = stored.fill_null(np.iinfo(np.int64).min).to_numpy()  # the least is NaT
    return held.view(f"{kind}8[{unit}]")
