"""Adding the rules' decisions to a frame, where its rows are."""

from typing import TYPE_CHECKING, Any

from roughsets.errors import RoughSetsError
from roughsets.rules.regions import DEFER
from roughsets.rules.sql import SqlPredictor
from roughsets.schema import SqlWriter, find_column, free_name, sql_name

if TYPE_CHECKING:
    from roughsets.rules.rule_set import RuleSet


def with_decisions(rules: "RuleSet", native: Any) -> Any:
    """DuckDB and Spark run the rules' SQL. Polars and Dask give each batch to the rules."""
    import narwhals as nw

    frame = nw.from_native(native, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        raise RoughSetsError(
            "apply takes a frame of pandas, Polars, Arrow, DuckDB, Dask or Spark, not a"
            f" {type(native).__name__}. For other rows there is decide."
        )
    types, engine = frame.collect_schema(), frame.implementation
    names = list(map(str, types))
    added = free_name("predicted", names)
    used = [find_column(each, names) for each in rules.attributes]
    if isinstance(frame, nw.DataFrame):
        places = rules._decisions(rules._new_rows(native))
        deferring = [None] if DEFER in places else []  # which would turn whole numbers to floats
        outcomes = nw.new_series(added, [*rules.classes, *deferring], backend=engine)
        return frame.with_columns(outcomes[places % len(outcomes)]).to_native()
    if engine.is_polars():
        return _on_polars(rules, native, used or names[:1], added)
    if engine.is_dask():
        return _on_dask(rules, native, added)
    for name, given_as in zip(rules.attributes, used, strict=True):
        meaning = rules.schema[name]
        is_iso = meaning.notation.date_format in (None, "iso")
        if types[given_as] == nw.String and (meaning.quantity == "number" or not is_iso):
            raise RoughSetsError(
                f"{given_as!r} holds text, and the rules need {meaning.quantity}s. Give it that"
                " type on the engine first."
                + (
                    " For * to count as null, induce under Incomplete('any')."
                    if meaning.wild
                    else ""
                )
            )
    if engine.is_duckdb():
        return _on_duckdb(rules, native, names, added)
    return native.selectExpr("*", f"{rules.to_sql(dialect='spark')} AS `{added}`")


def _on_duckdb(rules: "RuleSet", frame: Any, names: list[str], added: str) -> Any:
    """Give each value a column, which is far quicker than naming it within one expression."""
    writer = SqlWriter(rules.schema, None, "duckdb", in_steps=True)
    decision = SqlPredictor(rules._predictor, writer).decision()
    for step in writer.steps:
        frame = frame.project(", ".join(["*", *map("{} AS {}".format, step.values(), step)]))
    return frame.project(", ".join([*map(sql_name, names), f"{decision} AS {sql_name(added)}"]))


def _on_polars(rules: "RuleSet", frame: Any, used: list[str], added: str) -> Any:
    import polars as pl

    def decide(batch: Any) -> Any:
        return with_decisions(rules, batch.struct.unnest())[:, -1]

    kind = pl.Series(rules.classes).dtype
    cells = pl.struct(pl.selectors.by_name(used))
    return frame.with_columns(cells.map_batches(decide, kind, is_elementwise=True).alias(added))


def _on_dask(rules: "RuleSet", frame: Any, added: str) -> Any:
    import pandas as pd

    # A type that takes gaps, so that it is the same whether or not a part has a deferred row.
    kind = pd.array(rules.classes).dtype

    def decide(part: Any) -> Any:
        return part.assign(**{added: pd.array(rules.decide(part), kind)})

    return frame.map_partitions(decide, meta=frame._meta.assign(**{added: pd.array([], kind)}))
