"""Concise rules for ordered classes, under which a better object never gets a worse class.

A rule asks for "at least" on criteria and raises the one score, or for "at most" and lowers it.
Such ensembles are due to [1]_. Ours have one score for all classes, and a price for each condition.

References
----------
.. [1] K. Dembczyński, W. Kotłowski and R. Słowiński, Learning Rule Ensembles for Ordinal
   Classification with Monotonicity Constraints, 2009.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.induction.collecting import rule_set_of
from roughsets.induction.concise.candidates import CandidateConditions, meeting
from roughsets.induction.concise.growing import Growth
from roughsets.induction.concise.weighting import CodeRule
from roughsets.induction.task import Task, least_noise
from roughsets.learning import (
    INTERCEPT,
    AdditiveModel,
    Cost,
    Ordered,
    Residuals,
    Sample,
    TermSearch,
    bar_for_best,
    enough_of,
    flag_codes,
    log_odds,
    stages,
)
from roughsets.rules import Bound, OrderedBaseline, Rule, RuleSet, condition_on
from roughsets.schema import Domain
from roughsets.tables import sample_of

#: A condition that must go in a known direction is seldom luck, so its price is scaled by this.
_PRICE = 0.25
_FINALISTS = 16
_PATIENCE = 2
_FAR = 999  # the threshold of a class past all that have objects


class MonotoneSearch(TermSearch[CodeRule]):
    """Rules with the label 1 raise the score, and those with 0 lower it."""

    def __init__(self, task: Task, sample: Sample, shares: Array, directions: Array) -> None:
        factors = replace(sample, shares=shares).class_factors
        ranks = np.argsort(np.argsort(sample.labels))
        self.target = Ordered(ranks[sample.classes], sample.weights * factors[sample.classes])
        super().__init__(AdditiveModel(self.target, {}))
        self._task, self._directions = task, directions
        self._candidates = CandidateConditions(
            task.conditions.codes.take(sample.rows, axis=1),
            task.conditions.domains,
            task.penalty,
            is_ordered=directions != 0,
        )
        self._usual_prices = np.maximum(
            _PRICE * self._candidates.prices, task.penalty * self.least_price
        )

    def run_from(self, start: Mapping[Any, Array], tick: Callable[[], object]) -> AdditiveModel:
        """Search while more attributes join. Until one has, a condition on it must beat chance."""
        proven: set[int] = set()
        model = None
        while not (used := _attributes_of(start)) <= proven or model is None:
            proven |= used
            bar = self._task.penalty * bar_for_best(len(proven) + 1, len(self._directions) + 1)
            is_proven = np.isin(np.arange(len(self._directions)), list(proven))
            self._candidates.charge(np.maximum(self._usual_prices, bar * ~is_proven))
            model = self.run(start, tick)
            start = model.effects
        return model

    def _growth(self, gradient: Array, label: int) -> Growth:
        sign, length = 2 * label - 1, self._task.limits.length
        return Growth(self._candidates, sign * gradient[0], length, 1, sign * self._directions)

    def offers(self, residuals: Residuals, effects: Mapping[CodeRule, Array]) -> Iterator[CodeRule]:
        """Yield new rules of either kind, and rivals that grow from each of the model's own."""
        gradient, curvature = residuals
        for label in 1, 0:
            growth = self._growth(gradient, label)
            growth.explore(frozenset(), _PATIENCE)
            yield from self._best(growth, label, _FINALISTS)
        for rule, effect in effects.items():
            without_it = gradient + curvature * effect.item() * self.values(rule)
            growth = self._growth(without_it, rule.label)
            growth.explore(rule.premise, 1)
            yield from self._best(growth, rule.label, _PATIENCE + 1)
            yield from self._supported([CodeRule(rule.label, growth.sharpened(rule.premise))])

    def _best(self, growth: Growth, label: int, count: int) -> Iterator[CodeRule]:
        premises = heapq.nlargest(count, filter(None, growth.gains), growth.gains.__getitem__)
        return self._supported([CodeRule(label, premise) for premise in premises])

    def _supported(self, rules: Sequence[CodeRule]) -> Iterator[CodeRule]:
        least = self._task.limits.objects
        return (r for r in rules if least == 1 or _concluded(self._task, r)[1]["objects"] >= least)

    def values(self, key: CodeRule) -> Array:
        return self._candidates.meeting(key.premise) * np.float32(2 * key.label - 1)

    def cost(self, key: CodeRule) -> Cost:
        return Cost(self._candidates.price(key.premise), is_signed=True)

    def allows(self, keys: Sequence[CodeRule]) -> bool:
        return len(keys) <= self._task.limits.rules

    def in_words(self, rule: CodeRule, weight: float) -> Rule:
        """Return a rule in the table's own terms."""
        names, _, domains = self._task.conditions
        candidates, weights = self._candidates, self.target.weights
        conditions, shares = {}, {}
        for j in sorted({each.attribute for each in rule.premise}):
            asked = [each.codes for each in rule.premise if each.attribute == j]
            upward = (self._directions[j] > 0) == bool(rule.label) if self._directions[j] else None
            conditions[names[j]] = _condition(domains[j], asked, upward)
            others = frozenset(each for each in rule.premise if each.attribute != j)
            may_meet = candidates.meeting(others) & (candidates.codes[j] < candidates.gaps[j])
            share = weights @ candidates.meeting(rule.premise) / (weights @ may_meet)
            shares[names[j]] = round(float(share), 3)
        decision, counts = _concluded(self._task, rule)
        words: dict[str, Any] = {
            "conditions": conditions,
            "decision": decision,
            "outcome": self._task.table.decision,
        }
        return Rule(**counts, **words, weight=round(weight, 2), shares=shares)


def monotone_rules(task: Task, rising: Sequence[int]) -> RuleSet:
    """`rising` is 1 for an attribute that rises with the class's code, -1, or 0 for no order."""
    table, directions = task.table, np.array(rising, np.int64)
    sample, notes = sample_of(table, task.positions, task.weights)
    tilts = task.tilts(sample, of_thresholds=True)
    sample, shares = enough_of(sample), task.class_shares(sample)
    rules: list[Rule] = []
    under = shares[np.argsort(sample.labels)].cumsum()[:-1]
    thresholds = np.log(under / (1 - under))
    if len(shares) > 1 and len(directions) and task.limits.length:
        start: dict[Any, Array] = {}
        with task.running() as tick:
            for size in stages(len(sample), len(shares)):
                search = MonotoneSearch(task, sample.take(slice(size)), shares, directions)
                model = search.run_from(start, tick)
                start = model.effects
        rules = [search.in_words(rule, each.item()) for rule, each in log_odds(model).items()]
        thresholds = search.target.thresholds(model.scores(without=INTERCEPT))
    if not rules:
        notes.append("No rule that respects dominance is better than chance.")
    rules.sort(key=lambda rule: (rule.decision.upward, -(rule.weight or 0), rule.premise))
    # A class with no object shares its threshold with the next.
    n_under = np.sort(sample.labels).searchsorted(np.arange(1, len(table.classes)))
    of_all = tuple(np.concatenate([[-_FAR], thresholds, [_FAR]])[n_under].round(2).tolist())
    baseline = OrderedBaseline(
        (0, 0), least_noise(sample, shares), (), np.pi / 8, None, of_all, tilts=tilts
    )
    return rule_set_of(rules, table, "monotone", notes, task.limits, baseline)


def _attributes_of(terms: Iterable[Any]) -> set[int]:
    return {each.attribute for term in terms if term != INTERCEPT for each in term.key.premise}


def _concluded(task: Task, rule: CodeRule) -> tuple[Bound, dict[str, Any]]:
    """Return the union whose share rises most among a rule's objects, and the rule's counts."""
    classes, labels = tuple(task.table.classes), task.table._class_blocks.keys
    covered = meeting(task.conditions.codes, rule.premise)
    inside, everyone = (
        np.bincount(labels, w / (w.sum() or 1), len(classes))
        for w in (task.weights * covered, task.weights)
    )
    rises = (inside - everyone).cumsum()[:-1]  # of the share of each class or a lower one
    code = int(rises.argmin()) + 1 if rule.label else int(rises.argmax())
    is_own = labels >= code if rule.label else labels <= code
    return Bound(classes[code], bool(rule.label), classes), task.counts(covered, is_own)


def _condition(domain: Domain, asked: Sequence[Any], upward: bool | None) -> Any:
    """Return the values that have all the `asked` codes: as a bound, unless they have no order."""
    every_code = np.arange(len(domain.values))
    codes = np.flatnonzero(np.all([flag_codes(every_code, each) for each in asked], axis=0))
    values = domain.values[codes]
    if domain.cuts is not None and upward is not None:  # so that it applies to the raw numbers
        return condition_on(domain, codes.item(0), codes.item(-1))
    if upward is None:
        return values.item(0) if len(values) == 1 else frozenset(values.tolist())
    order = () if domain.quantity else tuple(domain.values.tolist())
    return Bound(values.item(0 if upward else -1), bool(upward), order)
