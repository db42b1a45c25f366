"""Whole SQL expressions, in a database's own dialect or in a portable one."""

from collections.abc import Sequence

from roughsets.errors import RoughSetsError, check_choice, listed
from roughsets.schema.options import free_name
from roughsets.schema.schema import Schema
from roughsets.schema.sql import IN_SQLITE, MOST_IN_A_ROW, SqlColumn, sql_literal

_OTHER_NAMES = {"postgresql": "postgres", "mariadb": "mysql", "pyspark": "spark"}
#: Where a table within a subquery may use the outer row. Elsewhere, a value is written out again.
_WITH_INNER_TABLES = None, "sqlite", "postgres", "duckdb"
_MOST_CHARACTERS = 4_000_000


class SqlWriter:
    """Writes one expression on the columns of a `table`. Its parts are in DuckDB's dialect."""

    def __init__(self, schema: Schema, table: str | None, dialect: str | None) -> None:
        if dialect is not None:
            from sqlglot.dialects import Dialects

            dialect = _OTHER_NAMES.get(str(dialect).lower(), str(dialect).lower())
            check_choice("dialect", dialect, [each.value for each in Dialects if each.value])
        self._schema, self._table, self._dialect = schema, table, dialect
        self._columns: dict[str, SqlColumn] = {}
        self._steps: list[str] = []

    def column(self, name: str) -> SqlColumn:
        """Return the tests on a column."""
        column = SqlColumn.of(name, self._schema[name], self._table, self._dialect)
        return self._columns.setdefault(name, column)

    def _alias(self, name: str) -> str:
        return free_name(name, [each.lower() for each in self._schema])

    def named(self, *values: str) -> list[str]:
        """Return short names for values that are used several times, where the dialect allows."""
        if self._dialect not in _WITH_INNER_TABLES:
            if sum(map(len, values)) > _MOST_CHARACTERS:
                raise RoughSetsError(
                    f"In the dialect {self._dialect!r} this would take megabytes of SQL. Take fewer"
                    f" rules, or one of {listed(_WITH_INNER_TABLES[1:])}."
                )
            return [f"({value})" for value in values]
        names = [self._alias(f"v{len(self._steps)}_{place}") for place in range(len(values))]
        self._steps.append(",\n".join(map("{} AS {}".format, values, names)))
        return names

    def greatest(self, values: Sequence[str]) -> str:
        """Return the greatest of some values."""
        if len(values) == 1:
            return values[0]
        if self._dialect not in (None, "sqlite"):
            return f"GREATEST({', '.join(values)})"
        each = self._alias("each_one")
        return f"(SELECT MAX({each}) FROM {_union([f'SELECT {v} AS {each}' for v in values])})"

    def guard(self) -> list[tuple[str, str]]:
        """Return a case that never holds, and stops a database that would misread the names.

        MySQL and Spark take any name in quotes for text, and both refuse this cast. SQLite
        does so with a name that it does not know.
        """
        if self._dialect not in (None, "sqlite"):
            return []
        own_names = [
            f"CAST({column.name} AS VARCHAR) = {sql_literal(name)}"
            for name, column in self._columns.items()
            if self._table is None and name not in column.meaning.values
        ]
        is_lacking = f"{IN_SQLITE} AND CAST(1 AS VARCHAR) = '1' AND 1 IN (0{_any_of(own_names)})"
        overflow = "ABS(-9223372036854775807 - 1) /* a column is missing */"
        return [(f"CASE WHEN {is_lacking} THEN {overflow} END > 0", "NULL")]

    def finished(self, expression: str) -> str:
        """Return an expression with the values that were `named`, in the dialect."""
        if self._steps:
            first, *later = self._steps
            source = f"(SELECT {first}) AS step"
            for step in later:
                source = f"(SELECT *, {step} FROM {source}) AS step"
            expression = f"(SELECT {expression} FROM {source})"
        if self._dialect is None:
            return expression
        import sqlglot

        return sqlglot.transpile(expression, "duckdb", self._dialect, pretty=True)[0]


def sql_case(cases: Sequence[tuple[str, str]], otherwise: str) -> str:
    """Return the result of the first test that holds."""
    lines = [f"  WHEN {test} THEN {result}" for test, result in cases]
    return "\n".join(["CASE", *lines, f"  ELSE {otherwise}", "END"]) if cases else otherwise


def _any_of(tests: Sequence[str]) -> str:
    return "".join(f", CASE WHEN {test} THEN 1 END" for test in tests)


def _union(selects: Sequence[str]) -> str:
    if len(selects) > MOST_IN_A_ROW:
        halves = selects[: len(selects) // 2], selects[len(selects) // 2 :]
        selects = [f"SELECT * FROM {_union(half)}" for half in halves]
    return "(\n" + "\nUNION ALL ".join(selects) + "\n) AS scores"
