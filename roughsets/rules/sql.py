"""A rule set as SQL: the very points and votes that `Predictor` counts, and what follows."""

import math
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from roughsets.rules.conditions import Bound, Interval, in_order
from roughsets.rules.costs import TIE, Costs
from roughsets.rules.predictor import Predictor
from roughsets.rules.probabilities import log_shares
from roughsets.rules.quick_sql import quick_sum
from roughsets.rules.regions import NEVER, Certificate
from roughsets.rules.rule import Rule
from roughsets.rules.scores import NUDGE, POINTS, Baseline, OrderedBaseline, points_of
from roughsets.rules.voting import PARTIAL, Ballot, ballots
from roughsets.schema import SqlColumn, SqlWriter, sql_case, sql_joined, sql_literal


class SqlPredictor:
    """Expressions for the place of a row's class, and for its probability of each class."""

    def __init__(self, predictor: Predictor, writer: SqlWriter) -> None:
        self._predictor, self._rules, self._writer = predictor, predictor.rules, writer
        self._test = cache(lambda name, condition: _met(writer.column(name), condition))

    def decision(self) -> str:
        """Return the class that `Predictor.decisions` gives, or NULL to defer."""
        policy = self._predictor.policy
        classes = list(map(sql_literal, self._predictor.classes))
        if policy is None:
            return self.leader(classes)
        baseline = self._predictor.baseline
        if type(baseline) is Baseline and len(classes) == 2:
            return self._by_log_odds(policy, baseline, classes)
        if isinstance(policy, Costs):
            return self._cheapest(policy, classes)
        chances, (leader,) = self.probabilities(), self._writer.named(self.leader())
        cases = [
            (f"{chances[n]} >= {sql_literal(least)} AND {leader} = {n}", classes[n])
            for n, least in enumerate(policy.lower)
            if least < NEVER
        ]
        return sql_case(cases or [("1 = 0", classes[0])], "NULL")  # which keeps the type

    def _by_log_odds(
        self, policy: Certificate | Costs, baseline: Baseline, classes: list[str]
    ) -> str:
        """Decide between two classes by a threshold for each, which is shorter and quicker."""
        (lead,) = self._writer.named(self._log_odds(baseline))
        cases: list[tuple[str, str]] = []
        least = np.subtract(policy.thresholds, TIE) if isinstance(policy, Costs) else policy.lower
        for place in self._predictor.by_size.tolist():
            odds = _log_odds_at(least[place], baseline.noise)
            if isinstance(policy, Certificate):  # only the leader can be sure
                odds = max(odds, TIE * len(cases))
            cases.append((f"{2 * place - 1} * {lead} >= {sql_literal(odds)}", classes[place]))
        return sql_case(cases, "NULL")

    def _cheapest(self, costs: Costs, classes: Sequence[str]) -> str:
        chances, order = self.probabilities(), self._predictor.by_size.tolist()
        # To give a class saves its part of what it would cost to get the row wrong for sure.
        unit = max(*costs.wrong, costs.defer or 0)
        parts = (f"{sql_literal(costs.wrong[n] / unit)} * {chances[n]}" for n in order)
        ties = (sql_literal(TIE * (1 - rank / len(order))) for rank in range(len(order)))
        saved = self._writer.named(*parts)
        options = list(map("({} + {})".format, saved, ties))
        savings = list(options)
        if costs.defer:
            savings.append(f"{sql_joined(' + ', saved)} - {sql_literal(costs.defer / unit)}")
        return _picked(self._writer.greatest(savings), options, [classes[n] for n in order])

    def leader(self, names: Sequence[str] = ()) -> str:
        """Return the class that `Predictor.leaders` gives: by its place, unless it has a name."""
        baseline = self._predictor.baseline
        names = names or list(map(str, range(len(self._predictor.classes))))
        if isinstance(baseline, OrderedBaseline):
            (score,) = self._writer.named(self.lead(baseline))
            tests = (f"{score} <= {end}" for end in baseline.threshold_points.tolist())
            return sql_case(list(zip(tests, names, strict=False)), names[-1])
        if self._predictor.ordered:
            return _picked(self._last_reached(), range(len(names)), names)
        if baseline and len(names) == 2:
            sign = ">=" if self._predictor.by_size[0] else ">"  # a tie goes to the larger class
            return sql_case([(f"{self.lead(baseline)} {sign} 0", names[1])], names[0])
        scores = self._points(baseline) if baseline else self._votes[1]
        # Each score gets a last digit that names its class, and favours the larger of equals.
        rising, base = self._predictor.by_size[::-1].tolist(), len(names)
        marked = [f"{digit} + {base} * {scores[place]}" for digit, place in enumerate(rising)]
        last_digit = f"CAST({self._writer.greatest(marked)} AS BIGINT) % {base}"
        return _picked(last_digit, range(base), [names[place] for place in rising])

    def probabilities(self) -> list[str]:
        """Return those of `Predictor.chances`."""
        baseline, named = self._predictor.baseline, self._writer.named
        if isinstance(baseline, OrderedBaseline):
            score, divisor = named(self.lead(baseline), self._divisor(baseline))
            ends = baseline.threshold_points.tolist()
            over = [f"1e0 / (1e0 + EXP(({end} - {score}) / {divisor}))" for end in ends]
            shares = list(map("({} - {})".format, ["1e0", *over], [*over, "0e0"]))
            return _with_noise(shares, baseline.noise)
        if baseline and len(baseline.scores) == 2:  # which takes one sum, and not two
            (lead,) = named(self._log_odds(baseline))
            return _with_noise(
                [f"1e0 / (1e0 + EXP({s} * {lead}))" for s in (1, -1)], baseline.noise
            )
        if baseline:
            (divisor,) = named(self._divisor(baseline))
            odds = named(*(f"EXP({each} / {divisor})" for each in self._points(baseline)))
            noise = baseline.noise
        else:
            odds, noise = self._odds_by_votes()
        (total,) = named(sql_joined(" + ", odds))
        return _with_noise([f"{each} / {total}" for each in odds], noise)

    def _tests(self, rule: Rule) -> list[str]:
        return [self._test(name, condition) for name, condition in rule.conditions.items()]

    def lead(self, baseline: Baseline) -> str:
        """Return the second of two scores, less the first."""
        return _first_known(*self._sum(baseline, {0: -1, 1: 1}))

    def _log_odds(self, baseline: Baseline) -> str:
        quick, general = self._sum(baseline, {0: -1, 1: 1})
        return _first_known(
            quick and f"{quick} / {POINTS}e0", f"{general} / {self._divisor(baseline)}"
        )

    def _points(self, baseline: Baseline) -> list[str]:
        return [
            _first_known(*self._sum(baseline, {side: 1})) for side in range(len(baseline.scores))
        ]

    def _sum(self, baseline: Baseline, signs: dict[int, int]) -> tuple[str | None, str]:
        """Add up some scores in points, each with its sign: quickly if possible, and in general."""
        sides = baseline.sides(self._rules, self._predictor.classes)
        pairs = zip(sides, self._rules, strict=True)
        signed = [(signs[side], rule) for side, rule in pairs if side in signs and rule.weight]
        terms = [(sign * points_of(rule), rule) for sign, rule in signed]
        start = sum(sign * baseline.points.item(side) for side, sign in signs.items())
        plain = [_if_all(self._tests(rule), str(points)) for points, rule in terms]
        total = sql_joined("\n  + ", [str(start), *plain])
        if any_unknown := self._any_unknown([rule for _, rule in terms], baseline):
            rounded = [
                f"{sign} * CAST(FLOOR({points_of(rule)} * {self._degree(rule, baseline)}"
                f" + {sql_literal(0.5 + NUDGE)}) AS INTEGER)"
                for sign, rule in signed
            ]
            total = sql_case([(any_unknown, sql_joined("\n  + ", [str(start), *rounded]))], total)
        return quick_sum(self._writer, start, terms), total

    def _divisor(self, baseline: Baseline) -> str:
        """Return the points to a unit of log-odds, which are more where cells are unknown."""
        variances = [  # d (1 − d), with the degree d written once
            f"{sql_literal(baseline.doubt * (rule.weight or 0) ** 2)}"
            f" * (0.25e0 - POWER({self._degree(rule, baseline)} - 0.5e0, 2))"
            for rule in self._rules
            if rule.shares
        ]
        any_unknown = self._any_unknown(self._rules, baseline)
        wider = f"{POINTS}e0 * SQRT({sql_joined(' + ', ['1e0', *variances])})"
        return sql_case([(any_unknown, wider)] if any_unknown else [], f"{POINTS}e0")

    def _degree(self, rule: Rule, baseline: Baseline) -> str:
        """Return how far a row meets a weighted rule, as `degrees_of` does."""
        factors = []
        for name, test in zip(rule.conditions, self._tests(rule), strict=True):
            unknown = self._unknown(name, baseline) if name in rule.shares else ""
            case = f" WHEN {unknown} THEN {sql_literal(rule.shares[name])}" if unknown else ""
            factors.append(f"CASE WHEN {test} THEN 1e0{case} ELSE 0e0 END")
        return " * ".join(factors) or "1e0"

    def _any_unknown(self, rules: Sequence[Rule], baseline: Baseline) -> str:
        names = dict.fromkeys(name for rule in rules for name in rule.shares)
        tests = [test for name in names if (test := self._unknown(name, baseline))]
        return sql_joined(" OR ", tests) if tests else ""

    def _unknown(self, name: str, baseline: Baseline) -> str:
        column = self._writer.column(name)
        tests = [] if name in baseline.known_gaps else [column.is_missing()]
        if column.meaning.kind == "symbolic":
            tests.append(f"NOT {self._test(name, frozenset([*column.meaning.values, None]))}")
        return " OR ".join(tests)

    def _last_reached(self) -> str:
        in_full, in_part = (self._vote_sums(partial=each, ordered=True) for each in (False, True))
        votes = zip(in_full, in_part, self._predictor.tie_breaks.tolist(), strict=True)
        leads = [
            f"COALESCE(NULLIF({full}, 0), NULLIF({part}, 0), {tie})" for full, part, tie in votes
        ]
        return sql_joined(" + ", ["0", *(_if_all([f"{lead} > 0"], "1") for lead in leads[1:])])

    def _vote_sums(self, *, partial: bool, ordered: bool = False) -> list[str]:
        terms = {decision: ["CAST(0 AS BIGINT)"] for decision in self._predictor.classes}
        for ballot in ballots(self._rules, partial=partial, ordered=ordered):
            terms[ballot.decision].append(_term(ballot, self._tests(ballot.rule)))
        return [sql_joined("\n  + ", each) for each in terms.values()]

    @cached_property
    def _votes(self) -> tuple[str, list[str]]:
        """Whether any rule matches in full, and each class's votes."""
        named = self._writer.named
        in_full = named(*self._vote_sums(partial=False))
        is_matched = f"{named(sql_joined(' + ', in_full))[0]} > 0"
        pairs = zip(in_full, self._vote_sums(partial=True), strict=True)
        return is_matched, named(*(sql_case([(is_matched, full)], part) for full, part in pairs))

    def _odds_by_votes(self) -> tuple[list[str], float]:
        """Return each class's odds, of which the leader has the highest; and the noise."""
        (is_matched, votes), named = self._votes, self._writer.named
        sizes, calibration = self._predictor.sizes, self._predictor.calibration.value
        if not calibration:
            shares = (sql_literal(size / sum(sizes)) for size in sizes)
            return list(map("({} + {})".format, votes, shares)), 0
        full, partial, _ = map(sql_literal, calibration[:3])
        slope = sql_case([(is_matched, full)], partial)
        unit = sql_case([(is_matched, "1e0")], f"{PARTIAL[0]}e0")
        priors = map(sql_literal, calibration.prior * log_shares(sizes))
        pairs = zip(priors, votes, strict=True)
        scores = named(*(f"{prior} + {slope} * LN(1e0 + {v} / {unit})" for prior, v in pairs))
        leader, top = named(self.leader(), self._writer.greatest(scores))
        lifted = (sql_case([(f"{leader} = {n}", top)], each) for n, each in enumerate(scores))
        return named(*(f"EXP({each})" for each in lifted)), calibration.noise


def _log_odds_at(probability: float, noise: float) -> float:
    """Return the lead that gives one of two classes this probability, or one past all reach."""
    share = (probability - noise / 2) / (1 - noise or TIE)
    return math.log(share / (1 - share)) if 0 < share < 1 else math.copysign(1e9, share - 0.5)


def _first_known(quick: str | None, general: str) -> str:
    return f"COALESCE({quick}, {general})" if quick else general


def _picked(subject: str, values: Iterable[object], results: Iterable[object]) -> str:
    """Return the result for the first value that the subject equals, or NULL."""
    return f"CASE {subject} {' '.join(map('WHEN {} THEN {}'.format, values, results))} END"


def _with_noise(shares: Sequence[str], noise: float) -> list[str]:
    floor, rest = sql_literal(noise / len(shares)), sql_literal(1.0 - noise)
    return [f"({floor} + {rest} * {share})" for share in shares]


def _if_all(tests: Sequence[str], result: str) -> str:
    return f"CASE WHEN {' AND '.join(tests)} THEN {result} ELSE 0 END" if tests else result


def _term(ballot: Ballot, tests: Sequence[str]) -> str:
    if len(ballot.weights) == 1:
        return _if_all(tests, f"CAST({ballot.weights[0]} AS BIGINT)")
    failed = " + ".join(f"CASE WHEN {test} THEN 0 ELSE 1 END" for test in tests)
    weights = " ".join(
        f"WHEN {count} THEN CAST({weight} AS BIGINT)"
        for count, weight in enumerate(ballot.weights)
        if weight
    )
    return f"CASE {failed} {weights} ELSE 0 END"


def _met(column: SqlColumn, condition: Any) -> str:
    test, wild = _test(column, condition), column.wild_tests()
    return sql_joined(" OR ", [test, *wild]) if wild else test


def _test(column: SqlColumn, condition: Any) -> str:
    match condition:
        case Interval(low, high, without):
            return column.is_interval(low, high, without)
        case Bound(value, upward, ()):
            return column.is_within([(">=" if upward else "<=", value)])
        case Bound():
            return column.is_among(condition.members)
        case frozenset():
            return column.is_among(in_order(condition))
    return column.is_value(condition)
