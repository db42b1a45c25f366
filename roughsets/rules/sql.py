"""A rule set as one SQL expression that votes as `voting` does."""

import math
import re
from collections.abc import Sequence
from functools import cache
from itertools import starmap
from typing import Any

from roughsets.rules.conditions import Bound, Interval
from roughsets.rules.rule import Rule
from roughsets.rules.schema import Schema, folded, scale_ends
from roughsets.rules.voting import Ballot, ballots
from roughsets.schema import CASE_MATTERS, numbers_among

_MOST_IN_A_ROW = 50  # engines limit the depth of an expression, and the length of a UNION


def case_expression(rules: Sequence[Rule], schema: Schema, table: str | None) -> str:
    """Return a CASE on the best score, whose last digit in base k names one of the k classes."""
    ranked = sorted(schema.classes, key=lambda decision: -schema.classes[decision])[::-1]
    base, alias = len(ranked), "score"
    while alias in (name.lower() for name in schema.attributes):
        alias += "_"
    prefix = "" if table is None else f"{_identifier(table)}."

    @cache
    def test(name: str, condition: Any) -> str:
        return _test(prefix + _identifier(name), condition, schema.attributes[name], schema)

    stages = []
    for partial in (False, True):
        terms: dict[Any, list[str]] = {decision: [] for decision in ranked}
        for ballot in ballots(rules, partial=partial):
            terms[ballot.decision].append(
                _term(ballot, list(starmap(test, ballot.rule.conditions.items())))
            )
        scores = [
            f"SELECT {digit} + {base} * {_sum(['CAST(0 AS BIGINT)', *terms[decision]])} AS {alias}"
            for digit, decision in enumerate(ranked)
        ]
        having = "" if partial else f" WHERE {alias} >= {base}"
        stages.append(f"(SELECT MAX({alias}) FROM {_union(scores, alias)}{having})")
    outcomes = [f"WHEN {digit} THEN {_literal(each)}" for digit, each in enumerate(ranked)]
    return "\n".join([f"CASE COALESCE({stages[0]},\n{stages[1]}) % {base}", *outcomes, "END"])


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _term(ballot: Ballot, tests: Sequence[str]) -> str:
    if len(ballot.weights) == 1:
        weight = f"CAST({ballot.weights[0]} AS BIGINT)"
        return f"CASE WHEN {' AND '.join(tests)} THEN {weight} ELSE 0 END" if tests else weight
    failed = " + ".join(f"CASE WHEN {test} THEN 0 ELSE 1 END" for test in tests)
    weights = " ".join(
        f"WHEN {count} THEN CAST({weight} AS BIGINT)"
        for count, weight in enumerate(ballot.weights)
        if weight
    )
    return f"CASE {failed} {weights} ELSE 0 END"


def _test(column: str, condition: Any, values: Sequence[Any] | None, schema: Schema) -> str:
    """Spell a condition on an attribute with these `values`, or on a measurement."""
    numbers = numbers_among(schema.marks)
    is_numeric = set(map(type, values or ())) <= {int, float}
    marks = ", ".join(map(_literal, numbers if is_numeric else map(str, schema.marks)))
    compared = column if is_numeric else f"CAST({column} AS VARCHAR)"
    ends = list(scale_ends(values or ()) or ())
    match condition:
        case None:
            return (
                f"({column} IS NULL OR {compared} IN ({marks}))" if marks else f"{column} IS NULL"
            )
        case Interval(low, high):
            signs = [(">", low), ("<=", high)]
            tests = [f"{column} {sign} {_literal(end)}" for sign, end in signs if end is not None]
        case Bound(value, upward, ()):
            tests = [f"{column} {'>=' if upward else '<='} {_literal(value)}"]
        case Bound():
            either = (_test(column, each, values, schema) for each in condition.members)
            return f"({' OR '.join(either)})"
        case _ if not is_numeric:
            return _has_text(compared, condition, values or ())
        case _ if condition in ends:
            tests = [f"{column} {'<=' if condition == ends[0] else '>='} {_literal(condition)}"]
        case _:
            return f"{column} = {_literal(condition)}"
    tests += [f"{column} NOT IN ({marks})"] if marks else []
    return " AND ".join(tests) or f"{column} IS NOT NULL"


def _has_text(text: str, value: Any, values: Sequence[Any]) -> str:
    """Match any spelling of a value, unless the table held two of them as different values."""
    key = folded(value)
    if sum(folded(each) == key for each in values) > 1 or re.fullmatch(
        CASE_MATTERS, str(value), re.I
    ):
        return f"{text} = {_literal(str(value))}"
    spellings = [str(value).strip(), str(key)]
    spellings += [f"{key} 00:00:00"] * bool(re.fullmatch(r"\d{4}-\d\d-\d\d", str(key)))
    listed = ", ".join(
        f"LOWER({_literal(each)})" for each in {s.lower(): s for s in spellings[::-1]}.values()
    )
    return f"LOWER(TRIM({text})) IN ({listed})"


def _literal(value: Any) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):  # with an exponent it is read as a float, never as a decimal
        text = repr(value) if math.isfinite(value) else "-9e999" if value < 0 else "9e999"
        return text if "e" in text else f"{text}e0"
    return str(value) if isinstance(value, int) else "'" + str(value).replace("'", "''") + "'"


def _halves(items: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    return items[: len(items) // 2], items[len(items) // 2 :]


def _sum(terms: Sequence[str]) -> str:
    terms = terms if len(terms) <= _MOST_IN_A_ROW else list(map(_sum, _halves(terms)))
    return "(" + "\n  + ".join(terms) + ")"


def _union(selects: Sequence[str], alias: str) -> str:
    if len(selects) > _MOST_IN_A_ROW:
        selects = [f"SELECT {alias} FROM {_union(half, alias)}" for half in _halves(selects)]
    return "(\n" + "\nUNION ALL ".join(selects) + "\n) AS scores"
