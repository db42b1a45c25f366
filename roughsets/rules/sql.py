"""A rule set as SQL: one expression that gives the class that `predict` gives, or a probability."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from roughsets.rules.conditions import Bound, Interval, in_order
from roughsets.rules.probabilities import Calibration, log_shares
from roughsets.rules.rule import Rule
from roughsets.rules.scores import NUDGE, POINTS, Baseline, points_of
from roughsets.rules.voting import PARTIAL, Ballot, ballots
from roughsets.schema import Schema, SqlColumn, free_name, sql_joined, sql_literal

_MOST_IN_A_ROW = 50  # engines limit the length of a UNION


class SqlVotes:
    """The votes of each class, on the columns of a table.

    The classes are numbered from the smallest, so that the highest of ``votes × classes + number``
    names the winner.
    """

    def __init__(
        self,
        rules: Sequence[Rule],
        schema: Schema,
        class_sizes: dict[Any, int],
        baseline: Baseline | None,
        table: str | None,
    ) -> None:
        self._rules, self._schema, self._table = rules, schema, table
        self._sizes, self._baseline = class_sizes, baseline
        self._ranked = sorted(class_sizes, key=lambda decision: -class_sizes[decision])[::-1]
        self._test = cache(lambda name, condition: _test(self._column(name), condition))

    def _aliases(self, *names: str) -> list[str]:
        """Return names that hide no column."""
        return [free_name(name, [each.lower() for each in self._schema]) for name in names]

    def _column(self, name: str) -> SqlColumn:
        return SqlColumn.of(name, self._schema[name], self._table)

    def _tests(self, rule: Rule) -> list[str]:
        return [self._test(name, condition) for name, condition in rule.conditions.items()]

    def _sums(self, *, partial: bool) -> list[str]:
        starts = self._baseline.points.tolist() if self._baseline else [0] * len(self._sizes)
        pairs = zip(self._sizes, starts, strict=True)
        terms = {decision: [f"CAST({start} AS BIGINT)"] for decision, start in pairs}
        if self._baseline:
            for rule in self._rules:
                points = f"ROUND({points_of(rule)} * {self._degree(rule)} + {sql_literal(NUDGE)})"
                terms[rule.decision].append(f"CAST({points} AS BIGINT)")
        else:
            for ballot in ballots(self._rules, partial=partial):
                terms[ballot.decision].append(_term(ballot, self._tests(ballot.rule)))
        return [sql_joined("\n  + ", terms[decision]) for decision in self._ranked]

    def _degree(self, rule: Rule) -> str:
        """Return how far a row meets a weighted rule, as `degrees_of` does."""
        factors = []
        for name, test in zip(rule.conditions, self._tests(rule), strict=True):
            unknown = self._unknown(name) if name in rule.shares else ""
            case = f" WHEN {unknown} THEN {sql_literal(rule.shares[name])}" if unknown else ""
            factors.append(f"CASE WHEN {test} THEN 1e0{case} ELSE 0e0 END")
        return " * ".join(factors) or "1e0"

    def _unknown(self, name: str) -> str:
        column = self._column(name)
        is_gap_known = self._baseline and name in self._baseline.known_gaps
        tests = [] if is_gap_known else [column.is_missing()]
        if column.meaning.kind == "symbolic":
            tests.append(f"NOT {self._test(name, frozenset([*column.meaning.values, None]))}")
        return " OR ".join(tests)

    def winner(self) -> str:
        """Return a CASE on the best score, whose last digit in base k names one of k classes."""
        base = len(self._ranked)
        (score,) = self._aliases("score")

        def best(*, partial: bool, where: str = "") -> str:
            sums = enumerate(self._sums(partial=partial))
            selects = [f"SELECT {digit} + {base} * {votes} AS {score}" for digit, votes in sums]
            return f"(SELECT MAX({score}) FROM {_union(selects)}{where})"

        if self._baseline:
            highest = best(partial=False)
        else:
            in_full = best(partial=False, where=f" WHERE {score} >= {base}")
            highest = f"COALESCE({in_full},\n{best(partial=True)})"
        cases = [
            f"WHEN {digit} THEN {sql_literal(each)}" for digit, each in enumerate(self._ranked)
        ]
        return "\n".join([f"CASE {highest} % {base}", *cases, "END"])

    def probability(self, decision: Any, calibration: Calibration | None) -> str:
        """Return the probability of one class."""
        digit, odds = self._aliases("digit", "odds")
        if self._baseline:
            noise = self._baseline.noise
            variances = [  # d (1 − d), with the degree d written once
                f"{sql_literal(self._baseline.doubt * (rule.weight or 0) ** 2)}"
                f" * (0.25e0 - POWER({self._degree(rule)} - 0.5e0, 2))"
                for rule in self._rules
                if rule.shares
            ]
            (points,) = self._aliases("points")
            sums = enumerate(self._sums(partial=False))
            selects = [f"SELECT {n} AS {digit}, {total} AS {points}" for n, total in sums]
            divisor = f"({POINTS}e0 * SQRT({sql_joined(' + ', ['1e0', *variances])}))"
            rows = (
                f"(SELECT {digit}, EXP({points} / {divisor}) AS {odds} FROM {_union(selects)}) AS o"
            )
        else:
            noise = calibration.noise if calibration else 0.0
            rows = self._odds_by_votes(calibration)
        own = f"SUM(CASE WHEN {digit} = {self._ranked.index(decision)} THEN {odds} ELSE 0 END)"
        floor, rest = sql_literal(noise / len(self._ranked)), sql_literal(1.0 - noise)
        return f"(SELECT {floor} + {rest} * {own} / SUM({odds}) FROM {rows})"

    def _odds_by_votes(self, calibration: Calibration | None) -> str:
        """Return a row for each class with its odds, of which the winner has the highest."""
        names = "digit", "odds", "share", "whole", "part", "votes", "score"
        digit, odds, share, whole, part, votes, score = self._aliases(*names)
        sizes = [self._sizes[decision] for decision in self._ranked]
        shares = log_shares(sizes).tolist() if calibration else [n / sum(sizes) for n in sizes]
        columns = zip(shares, self._sums(partial=False), self._sums(partial=True), strict=True)
        selects = [
            f"SELECT {n} AS {digit}, {sql_literal(s)} AS {share}, {w} AS {whole}, {p} AS {part}"
            for n, (s, w, p) in enumerate(columns)
        ]
        is_matched = f"MAX({whole}) OVER () > 0"
        counted = f"CASE WHEN {is_matched} THEN {whole} ELSE {part} END"
        if not calibration:
            return f"(SELECT {digit}, {counted} + {share} AS {odds} FROM {_union(selects)}) AS o"
        full, partial, prior = map(sql_literal, calibration[:3])
        scored = (
            f"SELECT {digit}, {counted} * {len(sizes)} + {digit} AS {votes}, {prior} * {share}"
            f" + CASE WHEN {is_matched} THEN {full} * LN(1e0 + {whole})"
            f" ELSE {partial} * LN(1e0 + {part} / {PARTIAL[0]}e0) END AS {score}"
            f" FROM {_union(selects)}"
        )
        lifted = (
            f"CASE WHEN {votes} = MAX({votes}) OVER () THEN MAX({score}) OVER () ELSE {score} END"
        )
        return f"(SELECT {digit}, EXP({lifted}) AS {odds} FROM ({scored}) AS s) AS o"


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


def _test(column: SqlColumn, condition: Any) -> str:
    match condition:
        case Interval(low, high):
            return column.is_within([(">", low), ("<=", high)])
        case Bound(value, upward, ()):
            return column.is_within([(">=" if upward else "<=", value)])
        case Bound():
            return column.is_among(condition.members)
        case frozenset():
            return column.is_among(in_order(condition))
    return column.is_value(condition)


def _union(selects: Sequence[str]) -> str:
    if len(selects) > _MOST_IN_A_ROW:
        halves = selects[: len(selects) // 2], selects[len(selects) // 2 :]
        selects = [f"SELECT * FROM {_union(half)}" for half in halves]
    return "(\n" + "\nUNION ALL ".join(selects) + "\n) AS scores"
