"""Whole SQL expressions, in a database's own dialect or in a portable one."""

from collections.abc import Callable, Sequence

from roughsets.errors import RoughSetsError, check_choice, listed
from roughsets.schema.options import free_name
from roughsets.schema.schema import Schema
from roughsets.schema.sql import IN_SQLITE, MOST_IN_A_ROW, SqlColumn, sql_literal

_OTHER_NAMES = {"postgresql": "postgres", "mariadb": "mysql", "pyspark": "spark"}
_MOST_CHARACTERS = 300_000  # of values that must be written out several times


class SqlWriter:
    """Writes one expression on the columns of a `table`. Its parts are in DuckDB's dialect."""

    def __init__(
        self, schema: Schema, table: str | None, dialect: str | None, *, in_steps: bool = False
    ) -> None:
        """With `in_steps`, the caller makes a column of each value in `steps`."""
        if dialect is not None:
            from sqlglot.dialects import Dialects

            dialect = _OTHER_NAMES.get(str(dialect).lower(), str(dialect).lower())
            check_choice("dialect", dialect, [each.value for each in Dialects if each.value])
        self._schema, self._table, self.dialect = schema, table, dialect
        self._in_steps = in_steps
        self._columns: dict[str, SqlColumn] = {}
        self.steps: list[dict[str, str]] = []

    def column(self, name: str) -> SqlColumn:
        """Return the tests on a column."""
        column = SqlColumn.of(name, self._schema[name], self._table, self.dialect)
        return self._columns.setdefault(name, column)

    def _alias(self, name: str) -> str:
        return free_name(name, [each.lower() for each in self._schema])

    def named(self, *values: str) -> list[str]:
        """Return short names for values that are used several times, where the dialect allows."""
        if self.dialect not in _NAMING:
            if sum(map(len, values)) > _MOST_CHARACTERS:
                raise RoughSetsError(
                    f"In the dialect {self.dialect!r} this would take megabytes of SQL. Take fewer"
                    f" rules, or one of {listed(list(filter(None, _NAMING)))}."
                )
            return [f"({value})" for value in values]
        step = self._alias(f"step{len(self.steps)}")
        self.steps.append({self._alias(f"{step}_{n}"): each for n, each in enumerate(values)})
        is_field = _NAMING[self.dialect] is _by_lambdas and not self._in_steps
        return [f"{step}.{name}" if is_field else name for name in self.steps[-1]]

    def greatest(self, values: Sequence[str]) -> str:
        """Return the greatest of some values."""
        if len(values) == 1:
            return values[0]
        if self.dialect not in (None, "sqlite"):
            return f"GREATEST({', '.join(values)})"
        each = self._alias("each_one")
        return f"(SELECT MAX({each}) FROM {_union([f'SELECT {v} AS {each}' for v in values])})"

    def guard(self) -> list[tuple[str, str]]:
        """Return a case that never holds, and stops a database that would misread the names.

        MySQL and Spark take any name in quotes for text, and both refuse this cast. SQLite
        does so with a name that it does not know.
        """
        if self.dialect not in (None, "sqlite"):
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
        if not self.steps:
            return self._in_dialect(expression)
        steps = {
            self._alias(f"step{number}"): {name: self._in_dialect(step[name]) for name in step}
            for number, step in enumerate(self.steps)
        }
        return _NAMING[self.dialect](self._in_dialect(expression), steps, self.dialect)

    def _in_dialect(self, expression: str) -> str:
        if self.dialect in (None, "duckdb"):
            return expression
        import sqlglot

        return sqlglot.transpile(expression, "duckdb", self.dialect, pretty=True)[0]


_Steps = dict[str, dict[str, str]]


def _listed(step: dict[str, str]) -> str:
    return ",\n".join(f"{value} AS {name}" for name, value in step.items())


def _by_inner_tables(expression: str, steps: _Steps, _: object) -> str:
    """Without the limits, PostgreSQL would write each value out wherever it is used."""
    source = ""
    for table, step in steps.items():
        selected = f"*, {_listed(step)} FROM {source}" if source else _listed(step)
        source = f"(SELECT {selected} LIMIT 1) AS {table}"
    return f"(SELECT {expression} FROM {source})"


def _by_json_tables(expression: str, steps: _Steps, _: object) -> str:
    """These are the only inner tables that MariaDB lets see the outer row."""
    tables = []
    for table, step in steps.items():
        columns = ", ".join(f"{name} DOUBLE PATH '$[{n}]'" for n, name in enumerate(step))
        values = ",\n".join(step.values())
        tables.append(f"JSON_TABLE(JSON_ARRAY({values}), '$' COLUMNS ({columns})) AS {table}")
    return f"(SELECT {expression} FROM {', '.join(tables)})"


def _by_lambdas(expression: str, steps: _Steps, dialect: object) -> str:
    """Map a list of one item, where an inner table would take a join."""
    for item, step in reversed(steps.items()):
        if dialect == "spark":
            expression = f"transform(array(struct({_listed(step)})), {item} -> {expression})[0]"
        else:
            fields = ",\n".join(f"{name}: {value}" for name, value in step.items())
            expression = f"list_transform([{{{fields}}}], lambda {item}: {expression})[1]"
    return expression


#: How each dialect names a value within an expression. In others, it is written out again.
_NAMING: dict[str | None, Callable[[str, _Steps, object], str]] = {
    None: _by_inner_tables,
    "sqlite": _by_inner_tables,
    "postgres": _by_inner_tables,
    "mysql": _by_json_tables,
    "duckdb": _by_lambdas,
    "spark": _by_lambdas,
}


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
