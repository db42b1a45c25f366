"""The search for concise rules: add the rule that pays best, revise the others, and repeat."""

import heapq
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.induction.concise.candidates import DISCOUNT, Premise
from roughsets.induction.concise.growing import Growth
from roughsets.induction.concise.weighting import CodeRule, WeightedRules, rows_for
from roughsets.induction.covering import Limits
from roughsets.learning import CLOSE_ENOUGH, AdditiveModel, Residuals, first_of_best

LEAST_WEIGHT = 0.01  # as it is printed
_FINALISTS = 24
_PATIENCE = 2
#: A thorough search has this much patience, and less where it would pass over more cells than so.
_MOST_PATIENCE, _MOST_CELLS = 100, 5_000_000
_ALIKE = 0.05  # the share of a rule's rows on which a like one may differ
_HOPELESS = -0.5  # of its price: a rule that promises to lose so much is not worth a fit


class Boosting(NamedTuple):
    """The rules so far, their limits, and what to call before each step."""

    rules: WeightedRules
    limits: Limits
    #: By class, the rows of this sample that a rule must get right.
    least_objects: Array
    tick: Callable[[], object]

    def improve(self, labels: Sequence[int], *, thorough: bool = False) -> bool:
        """Add rules for these classes, and revise those beside which any joins.

        Say whether that gained the price of a condition for each class, which calls for more.
        """
        rules = self.rules
        cost, before, noise = rules.cost(), rules.weights, rules.noise
        rules.noise = 0  # or a group that no rule explains would pass for noise
        self.add(labels)
        patience = min(_MOST_CELLS // (rules.candidates.codes.size * len(labels)), _MOST_PATIENCE)
        if thorough and patience > _PATIENCE:  # so many are tried that they get no discount
            self.add(labels, patience, markup=1 / DISCOUNT)
        if not (joined := rules.weights.keys() - before):
            rules.noise = noise
            return False
        rules.settle_noise()
        self.regrow({rules.output_of(rule.label) for rule in joined})
        return bool(cost - rules.cost() > len(rules.outputs) * rules.candidates.prices.min())

    def add(self, labels: Sequence[int], patience: int = _PATIENCE, markup: float = 1) -> None:
        """Add rules while any gains more than its price, times `markup`.

        Each class has a rule ready, and the one that promises most for its price goes first. It is
        grown afresh if its own model has changed since, or if it fails after another's has.
        """
        price, n_rules = self.rules.candidates.price, len(self.rules.weights)
        promises = dict.fromkeys(labels, np.inf)
        ready: dict[int, CodeRule] = {}
        fresh: dict[int, AdditiveModel] = {}
        while promises and n_rules < self.limits.rules:
            self.tick()
            label = max(promises, key=promises.__getitem__)
            model = fresh.get(label) or self.rules.model_of(label)
            if label not in ready:
                ready[label], gain = self._best_rule(model, label, frozenset(), patience)
                fresh[label], promises[label] = model, round(gain / price(ready[label].premise), 2)
                continue
            rule = ready.pop(label)
            larger = self._with(model, rule) if promises[label] > _HOPELESS else None
            if larger and _gain(model, larger) > markup * price(rule.premise):
                self.rules.keep(label, larger)
                n_rules += 1
                fresh = {label: larger}
                if len(self.rules.outputs) == 1:
                    ready.clear()
            elif label in fresh:
                del promises[label]

    def _growth(self, model: AdditiveModel, residuals: Residuals, label: int) -> Growth:
        gradient = self.rules.sign_of(label) * residuals.gradient[0]
        least = self.least_objects.item(label)
        return Growth(rows_for(model).candidates, gradient, self.limits.length, least)

    def _best_rule(
        self, model: AdditiveModel, label: int, start: Premise, patience: int
    ) -> tuple[CodeRule, float]:
        """Grow rules, and return the finalist that adds most to the model, with its gain."""
        growth = self._growth(model, model.residuals, label)
        growth.explore(start, patience)
        finalists = heapq.nlargest(_FINALISTS, filter(None, growth.gains), growth.gains.__getitem__)
        flags = np.array(list(map(rows_for(model).candidates.meeting, finalists)))
        gradient, hessian, _ = model.beyond(self.rules.term(label, flags))
        gains = (gradient.clip(min=0) ** 2 / (hessian + 1) / 2).ravel()
        gains -= list(map(self.rules.candidates.price, finalists))
        best = first_of_best(gains)
        premise, gain = finalists[best], gains.item(best)
        if gain > _HOPELESS * self.rules.candidates.price(premise):
            premise = growth.sharpened(premise)
        return CodeRule(label, premise), gain

    def _cost(self, model: AdditiveModel) -> float:
        return model.loss + sum(self.rules.candidates.price(rule.premise) for rule in model.terms)

    def _with(
        self, model: AdditiveModel, rule: CodeRule, instead_of: CodeRule | None = None
    ) -> AdditiveModel | None:
        """Return the model with another rule, unless that is no rule for its class."""
        flags = rows_for(model).candidates.meeting(rule.premise)
        term = self.rules.term(rule.label, flags)
        n_right = np.count_nonzero(flags & (self.rules.classes[rows_for(model).rows] == rule.label))
        others = (each for other, each in model.terms.items() if other != instead_of)
        if n_right < self.least_objects[rule.label] or _repeats(term, others):
            return None
        start = {rule: model.effects[instead_of]} if instead_of else {}
        changed = model.changed(add={rule: term}, drop=[instead_of], start=start)
        return changed if changed.effects[rule].item() > 0 else None

    def regrow(self, outputs: Iterable[int]) -> None:
        """Take out each rule in turn, and keep it, a rival that grows from it, or neither."""

        def regrown(model: AdditiveModel, old: CodeRule) -> AdditiveModel:
            without = model.changed(drop=[old])
            new, _ = self._best_rule(without, old.label, old.premise, _PATIENCE)
            kept = model if self._raises_its_class(old) else None
            return min(filter(None, [without, kept, self._rival(model, old, new)]), key=self._cost)

        self._revise(regrown, sorted(outputs))

    def sharpen(self) -> None:
        """Put each rule's conditions exactly where they fit best, if the rule still pays."""

        def sharpened(model: AdditiveModel, old: CodeRule) -> AdditiveModel:
            if not self._raises_its_class(old):
                return model.changed(drop=[old])
            _, residuals = model.target.loss(model.scores(without=old))
            new = CodeRule(
                old.label, self._growth(model, residuals, old.label).sharpened(old.premise)
            )
            model, rule = self._no_worse(model, old, new)
            if model.support([rule]) < self.rules.candidates.price(rule.premise):
                return min(model, model.changed(drop=[rule]), key=self._cost)
            return model

        self._revise(sharpened, self.rules.outputs)

    def turn_round(self) -> None:
        """Of two classes, replace a lone condition that most rows meet by its opposite.

        That makes the same point for the other class, and more plainly.
        """

        def turned(model: AdditiveModel, old: CodeRule) -> AdditiveModel:
            candidates = self.rules.candidates
            if len(old.premise) > 1 or candidates.meeting(old.premise).mean() <= 1 / 2:
                return model
            opposite = candidates.opposite(*old.premise)
            return (
                self._no_worse(model, old, CodeRule(1 - old.label, opposite))[0]
                if opposite
                else model
            )

        if len(self.rules.sizes) == 2:
            self._revise(turned, self.rules.outputs)

    def _no_worse(
        self, model: AdditiveModel, old: CodeRule, new: CodeRule
    ) -> tuple[AdditiveModel, CodeRule]:
        """Put a new rule in place of an old one, unless that costs more."""
        rival = self._rival(model, old, new)
        if rival and self._cost(rival) < self._cost(model) + CLOSE_ENOUGH:
            return rival, new
        return model, old

    def _rival(self, model: AdditiveModel, old: CodeRule, new: CodeRule) -> AdditiveModel | None:
        return self._with(model, new, old) if new != old and self._raises_its_class(new) else None

    def _revise(
        self, revised: Callable[[AdditiveModel, CodeRule], AdditiveModel], outputs: Iterable[int]
    ) -> None:
        """Revise each rule in turn, the latest first, and drop those whose weight is then gone."""
        for output in outputs:
            model = self.rules.model_of(output)
            for rule in reversed(list(model.terms)):
                self.tick()
                model = revised(model, rule)
            for rule in list(model.terms):
                if self.rules.spread * model.effects[rule].item() < LEAST_WEIGHT:
                    model = model.changed(drop=[rule])
            self.rules.keep(output, model)

    def _raises_its_class(self, rule: CodeRule) -> bool:
        """Say whether a rule's class is commoner among its rows than among all.

        One that fails this can help others to be found, but would only puzzle a reader.
        """
        rules = self.rules
        covered = rules.row_weights * rules.candidates.meeting(rule.premise)
        right = covered @ (rules.classes == rule.label)
        return bool(right * rules.sizes.sum() > covered.sum() * rules.sizes[rule.label])


def _gain(model: AdditiveModel, larger: AdditiveModel) -> float:
    """Return the nats that a rule gains, but for any from sharing the weight of another."""
    return model.loss - larger.loss - max(model.prior - larger.prior, 0)


def _repeats(new: Array, terms: Iterable[Array]) -> bool:
    """Say whether a rule has nearly the rows of another, or all the rest.

    The two would share a weight, only to ease its prior.
    """
    flags = new != 0
    n_covered = np.count_nonzero(flags)
    allowed = _ALIKE * min(n_covered, new.size - n_covered)
    differences = (np.count_nonzero(flags != (term != 0)) for term in terms)
    return any(min(count, new.size - count) <= allowed for count in differences)
