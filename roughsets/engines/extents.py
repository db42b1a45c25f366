"""The few facts about each column on which its role depends."""

from collections.abc import Sequence

import narwhals as nw

from roughsets.engines.columns import Frame, LazyColumn, fetch
from roughsets.engines.texts import JUDGED_ROWS
from roughsets.schema import Extent


def extents(
    frame: Frame, columns: Sequence[LazyColumn], n_rows: int, first_name: str
) -> list[tuple[LazyColumn, Extent]]:
    """Return each column with its gaps and range, and its number of values or a telling bound."""
    asked = {"rows": nw.len()}
    for _, key, kind, *_ in columns:
        column = nw.col(key)
        asked[f"{key}_missing"] = column.null_count()
        if kind != "text":
            asked |= {f"{key}_low": column.min(), f"{key}_high": column.max()}
        if kind == "float":
            finite = column.clip(-(2.0**53), 2.0**53)  # on Spark, floor gives an integer
            asked[f"{key}_fraction"] = (
                (finite > finite.floor()).fill_null(False).cast(nw.Int32).max()
            )
    (found,) = fetch(frame.select(**asked)).to_pylist()
    head = fetch(frame.head(JUDGED_ROWS))

    results, uncertain = {}, []
    for each in columns:
        name, key = each.name, each.key
        low, high = found.get(f"{key}_low"), found.get(f"{key}_high")
        is_whole = low is not None and (
            each.kind == "integer" or (max(-low, high) <= 2**53 and not found[f"{key}_fraction"])
        )
        each = each._replace(
            missing=int(found[f"{key}_missing"]), low=low, high=high, is_whole=is_whole
        )
        ends = (low, high) if is_whole and each.quantity == "number" else None
        least = Extent(len(head[key].drop_null().unique()), each.quantity, ends)
        most = least._replace(n_values=int(min(high - low + 1, n_rows)) if is_whole else n_rows)
        if each.n_values is not None:
            results[key] = each, least._replace(n_values=each.n_values)
            continue
        results[key] = each, least
        # Counting distinct values is dear, so it is done only where it could change a role.
        may_identify = most.identifies("row" if name == first_name else name, n_rows)
        if (
            least.level("numeric") != most.level("numeric")
            or least.looks_measured != most.looks_measured
            or may_identify
        ):
            uncertain.append(key)
    if uncertain:
        (distinct,) = fetch(frame.select(nw.col(*uncertain).n_unique())).to_pylist()
        for key in uncertain:
            each, extent = results[key]
            results[key] = each, extent._replace(n_values=int(distinct[key]) - bool(each.missing))
    return list(results.values())
