"""The whole search for concise rules: where it starts, on which rows, and when it ends."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from roughsets._compiled import Array
from roughsets.induction.concise.boosting import Boosting
from roughsets.induction.concise.candidates import DISCOUNT, CandidateConditions
from roughsets.induction.concise.weighting import CodeRule, WeightedRules, entropy
from roughsets.induction.covering import Limits
from roughsets.learning import Sample, stages
from roughsets.schema import Domain

#: On many rows nearly anything beats chance. So there a condition must also remove this share of
#: the loss that is left for each class.
_LEAST_SHARE = 0.003
_WIDENING = 4  # of the weights' prior, on a table that rules can get entirely right


@dataclass(frozen=True)
class RuleSearch:
    """The `codes` of some attributes, the `sample` of their rows, and the user's options."""

    codes: Array
    domains: Sequence[Domain]
    sample: Sample
    #: For each class of the sample, the share of its rows that a rule must get right.
    least_shares: Array
    limits: Limits
    penalty: float
    tick: Callable[[], object]

    def run(self) -> WeightedRules:
        """Search on the first rows, and then refine the rules on ever more."""
        first, *later = stages(len(self.sample), len(self.sample.labels))
        rules = self._search(self._candidates(first))
        for size in later if self._may_have_rules else ():
            loss_a_class = rules.loss() * size / len(rules.classes) / len(rules.sizes)
            boosting = self._boosting(self._candidates(size, _LEAST_SHARE * loss_a_class))
            boosting.rules.adopt(rules, widening=rules.widening)
            boosting.sharpen()
            boosting.improve(self._labels)
            rules = boosting.rules if rules.count_errors() else self._cleaned(boosting.rules)
        return rules

    @property
    def _may_have_rules(self) -> bool:
        return len(self.sample.labels) > 1 and len(self.codes) > 0 and self.limits.length > 0

    @property
    def _labels(self) -> list[int]:
        """The classes from the smallest, whose rules make a point most plainly."""
        return list(range(len(self.sample.labels)))[::-1]

    def _candidates(self, n_rows: int, least_price: float = 0) -> CandidateConditions:
        codes = self.codes.take(self.sample.rows[:n_rows], axis=1)
        return CandidateConditions(codes, self.domains, self.penalty, least_price)

    def _boosting(self, candidates: CandidateConditions) -> Boosting:
        rows = self.sample.take(slice(candidates.n_rows))
        least_objects = np.ceil(self.least_shares * np.bincount(rows.classes) - 1e-9)
        rules = WeightedRules(candidates, rows.classes, rows.weights)
        return Boosting(rules, self.limits, least_objects, self.tick)

    def _search(self, candidates: CandidateConditions) -> WeightedRules:
        """Return the best rules, or none if they could be chance.

        A start with rules for all classes can end in a maze of exceptions. So of two classes each
        is also tried alone, since either may be the one that a few rules describe.
        """
        labels, no_rules = self._labels, self._boosting(candidates).rules
        if not self._may_have_rules:
            return no_rules
        starts = []
        for some in (labels[:1], labels[1:], labels) if len(labels) == 2 else (labels,):
            starts.append(self._boosting(candidates))
            starts[-1].improve(some)
        best = min(starts, key=lambda each: round(each.rules.cost(), 1))
        while best.improve(labels, thorough=True):
            pass
        best.sharpen()
        best.turn_round()
        rules = self._cleaned(best.rules)
        return rules if _beat_chance(rules) else no_rules

    def _cleaned(self, rules: WeightedRules) -> WeightedRules:
        """Return rules that get every row right if they cost less, and else those that were given.

        Such rules need weights that the usual prior forbids, so they are sought under a wider one.
        They end under the narrowest that still makes no error.
        """
        if rules.count_errors() * rules.candidates.prices.min() > rules.cost():
            return rules
        clean = self._boosting(rules.candidates)
        clean.rules.adopt(rules, widening=_WIDENING, noise=0)
        clean.add(self._labels)
        rules_a_class = len(clean.rules.weights) / len(rules.outputs)
        if clean.rules.count_errors() > rules_a_class:  # revising would not mend so many
            return rules
        clean.regrow(clean.rules.outputs)
        clean.sharpen()
        clean.turn_round()
        if clean.rules.count_errors() or clean.rules.cost() >= rules.cost():
            return rules
        for widening in range(1, _WIDENING):
            narrower = self._boosting(rules.candidates).rules
            narrower.adopt(clean.rules, widening=widening)
            if not narrower.count_errors():
                return narrower
        return clean.rules


def _beat_chance(rules: WeightedRules) -> bool:
    """Say whether all rules together, or any one alone, would pay with no discount."""
    # Beside the conditions, the class must be named, and a weight fitted at Akaike's one nat.
    fee = rules.candidates.penalty * (np.log(len(rules.sizes)) + 1)

    def pays_alone(rule: CodeRule) -> bool:
        cells = 2 * rules.candidates.meeting(rule.premise) + (rules.classes == rule.label)
        counts = np.bincount(cells, rules.row_weights, 4).reshape(2, 2)
        gain = entropy(counts.sum(axis=0)) - sum(map(entropy, counts))
        return bool(gain > rules.candidates.price(rule.premise) / DISCOUNT + fee)

    pay_together = rules.gain() > rules.price() / DISCOUNT + fee
    return pay_together or any(map(pays_alone, rules.weights))
