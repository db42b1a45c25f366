"""The weights of concise rules: an additive model for each class, fitted beside the others."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets._random import random_stream
from roughsets.induction.concise.candidates import CandidateConditions, Premise
from roughsets.learning import INTERCEPT, AdditiveModel, Classes

#: Of a weight's normal prior. It falls with the penalty: where rules are many, each is weak.
_VARIANCE = 2
#: A class is learned against the rows of about so many others. Very few rows would save no time.
_RIVAL_CLASSES, _FEWEST_RIVALS = 6, 1000


class CodeRule(NamedTuple):
    """A class by its number, and the conditions."""

    label: int
    premise: Premise


@dataclass(frozen=True, kw_only=True)
class OneClass(Classes):
    """A class against the others, on some `rows` of the sample, which meet these `candidates`."""

    candidates: CandidateConditions
    rows: Array | slice


def rows_for(model: AdditiveModel) -> OneClass:
    """Return the rows on which a class's model was fitted."""
    assert isinstance(model.target, OneClass)
    return model.target


class WeightedRules:
    """A class scores its base, plus the weights of its rules that a row meets.

    Of two classes only the second has a score, and the first one's rules count against it.
    """

    def __init__(self, candidates: CandidateConditions, classes: Array, weights: Array) -> None:
        self.candidates, self.classes, self.row_weights = candidates, classes, weights
        self.sizes = np.bincount(classes, weights)
        self.outputs = [1] if len(self.sizes) == 2 else list(range(len(self.sizes)))
        self.widening = 1.0
        self.noise = 0.0
        odds = self.sizes / self.sizes[0]
        self._effects: dict[int, dict[Any, Array]] = {
            output: {INTERCEPT: np.log(odds[output, None, None])} for output in self.outputs
        }
        #: By output and rule, flags for the rows that meet it.
        self._flags: dict[int, dict[CodeRule, Array]] = {output: {} for output in self.outputs}
        self._odds = np.repeat(odds[:, None], len(classes), axis=1)
        self._total = self._odds.sum(axis=0)

    @property
    def spread(self) -> float:
        """The standard deviation of a weight's prior."""
        return float(self.widening * (_VARIANCE * min(self.candidates.penalty, 1)) ** 0.5)

    def adopt(
        self,
        other: "WeightedRules",
        widening: float,
        noise: float | None = None,
        rules: Iterable[CodeRule] | None = None,
    ) -> None:
        """Take the `rules` (default: all) of a model on other rows or with another prior."""
        self.widening, self.noise = widening, other.noise if noise is None else noise
        for output, effects in other._effects.items():
            rescaled = {key: each * other.spread / self.spread for key, each in effects.items()}
            self._effects[output] = rescaled | {INTERCEPT: effects[INTERCEPT]}
        for rule in other.weights if rules is None else rules:
            self._flags[self.output_of(rule.label)][rule] = self.candidates.meeting(rule.premise)
        self._odds[0] = 1
        for output in self.outputs:
            self._odds[output] = self._odds_of(output)
        self.refit()

    def reweighted(self, class_shares: Array, rules: Collection[CodeRule]) -> "WeightedRules":
        """Fit some of the rules again, to classes of other shares that hold as much evidence."""
        shares = self.sizes / self.sizes.sum()
        if np.allclose(shares, class_shares) and len(rules) == len(self.weights):
            self.refit()
            return self
        information = (1 - shares @ shares) / max(1 - class_shares @ class_shares, 1e-12) or 1
        weights = self.row_weights * (information * class_shares / shares)[self.classes]
        other = WeightedRules(self.candidates, self.classes, weights)
        other.adopt(self, self.widening, rules=rules)
        if self.noise:
            other.settle_noise()
        other.refit()
        return other

    def best_few(self, rules: Collection[CodeRule], count: int) -> "WeightedRules":
        """Drop the rule with the least support, and fit its class again, until `count` are left."""
        few = WeightedRules(self.candidates, self.classes, self.row_weights)
        few.adopt(self, self.widening, rules=rules)
        while len(weights := few.weights) > count or min(weights.values(), default=1) <= 0:
            models = {output: few.model_of(output) for output in few.outputs}
            supports = {
                rule: model.support([rule]) for model in models.values() for rule in model.terms
            }
            weakest = min(supports, key=lambda rule: (weights[rule] > 0, supports[rule]))
            few.keep(weakest.label, models[few.output_of(weakest.label)].changed(drop=[weakest]))
        few.settle_noise()
        return few

    def output_of(self, label: int) -> int:
        """Return the class in whose score a class's rules count."""
        return 1 if len(self.sizes) == 2 else label

    def sign_of(self, label: int) -> int:
        """Return -1 for a class whose rules count against the other's score, and else 1."""
        return 1 if label == self.output_of(label) else -1

    def term(self, label: int, flags: Array) -> Array:
        """Return a rule for a class as a term of its model, or a stack of rules as one of terms."""
        term: Array = flags[..., None, :] * np.float32(self.sign_of(label) * self.spread)
        return term

    def _odds_of(self, output: int) -> Array:
        effects = self._effects[output]
        scores = np.full(len(self.classes), effects[INTERCEPT].item(), np.float32)
        for rule, flags in self._flags[output].items():
            weight = self.sign_of(rule.label) * self.spread * effects[rule].item()
            scores += flags * np.float32(weight)
        odds: Array = np.exp(scores, dtype=np.float64)
        return odds

    def _own_odds(self, rows: Array | slice = slice(None)) -> Array:
        odds: Array = self._odds[self.classes[rows], np.arange(len(self.classes))[rows]]
        return odds

    @cached_property
    def _lots(self) -> Array:
        return random_stream().random(len(self.classes))

    def _telling_rows(self, output: int) -> tuple[Array | slice, Array]:
        """Return the rows that a class is learned from, and their weights.

        Of many classes, most rows are plainly not in this one. The others' rows are then drawn by
        the root of their chance to be in it, and each stands for those that were left out. So the
        work for a class does not grow with the number of classes.
        """
        n_rivals = max(_RIVAL_CLASSES * len(self.classes) / len(self.sizes), _FEWEST_RIVALS)
        if n_rivals >= len(self.classes):
            return slice(None), self.row_weights
        is_own = self.classes == output
        doubts = np.sqrt(self._odds[output] / self._total) * ~is_own
        chances = np.minimum(is_own + doubts * (n_rivals / doubts.sum()), 1)
        rows = np.flatnonzero(self._lots < chances)
        return rows, self.row_weights[rows] / chances[rows]

    def model_of(self, label: int) -> AdditiveModel:
        """Fit the model that holds a class's rules, while the other classes' scores stay."""
        output = self.output_of(label)
        rows, weights = self._telling_rows(output)
        is_own = self.classes[rows] == output
        others: Any = 1
        own = ~is_own
        if len(self.outputs) > 1:
            own, total = own * self._own_odds(rows), self._total[rows]
            # Where the class is nearly sure, the difference would be lost in rounding.
            others = np.maximum(total - self._odds[output, rows], own + 1e-12 * total)
        candidates = self.candidates if isinstance(rows, slice) else self.candidates.take(rows)
        given = is_own[None], weights, len(self.sizes), self.noise, others, own
        target = OneClass(*given, candidates=candidates, rows=rows)
        terms = {r: self.term(r.label, flags[rows]) for r, flags in self._flags[output].items()}
        return AdditiveModel(target, terms, self._effects[output])

    def keep(self, label: int, model: AdditiveModel) -> None:
        """Make this the model that holds a class's rules."""
        output = self.output_of(label)
        known, meeting = self._flags[output], self.candidates.meeting
        self._flags[output] = {
            rule: known[rule] if rule in known else meeting(rule.premise) for rule in model.terms
        }
        self._effects[output] = model.effects
        odds = self._odds_of(output)
        self._total = self._total + odds - self._odds[output]
        self._odds[output] = odds

    def refit(self) -> None:
        """Fit each class's weights in turn."""
        self._total = self._odds.sum(axis=0)
        for output in self.outputs:
            self.keep(output, self.model_of(output))

    def settle_noise(self) -> None:
        """Try as noise all errors, half of them and none, and keep what fits best."""
        error = float(np.average(self.leaders() != self.classes, weights=self.row_weights))
        all_errors = error / (1 - 1 / len(self.sizes))
        tried = []
        for noise in sorted({0.0, all_errors / 2, all_errors}):
            if noise < 1:
                self.noise = noise
                self.refit()
                tried.append((self.cost(), noise, dict(self._effects), self._odds.copy()))
        _, self.noise, self._effects, self._odds = min(tried, key=lambda each: each[0])
        self._total = self._odds.sum(axis=0)

    @property
    def weights(self) -> dict[CodeRule, float]:
        """Each rule's weight, in logarithms of odds."""
        return {
            rule: self.spread * self._effects[output][rule].item()
            for output, flags in self._flags.items()
            for rule in flags
        }

    @property
    def bases(self) -> Array:
        """Each class's score where no rule holds."""
        bases = np.zeros(len(self.sizes))
        bases[self.outputs] = [effects[INTERCEPT].item() for effects in self._effects.values()]
        return bases

    def scores_of(self, rows: Array) -> Array:
        """Return the scores of some rows, by class."""
        scores: Array = np.log(self._odds[:, rows])
        return scores

    def leaders(self) -> Array:
        """Return each row's likeliest class."""
        leaders: Array = self._odds.argmax(axis=0)
        return leaders

    def count_errors(self) -> int:
        """Count the rows whose class does not lead."""
        return int(np.count_nonzero(self.leaders() != self.classes))

    def loss(self) -> float:
        """Return the negative log-likelihood of the classes, in nats."""
        chances = (1 - self.noise) * self._own_odds() / self._total + self.noise / len(self.sizes)
        return float(-self.row_weights @ np.log(chances))

    def gain(self) -> float:
        """Return by how much that is less than with no rules."""
        return entropy(self.sizes) - self.loss()

    def prior(self) -> float:
        """Return the nats that the weights take under their prior."""
        return sum((weight / self.spread) ** 2 / 2 for weight in self.weights.values())

    def price(self) -> float:
        """Return the price of all conditions."""
        return sum(self.candidates.price(rule.premise) for rule in self.weights)

    def cost(self) -> float:
        """Return the loss, the prior and the price, with that of a wider prior and of any noise."""
        widening = len(self.weights) * np.log(self.widening)
        schwarz = np.log(self.sizes.sum()) / 2 if self.noise else 0
        return float(self.loss() + self.prior() + self.price() + widening + schwarz)


def entropy(sizes: Array) -> float:
    """Return the nats that the labels of classes of these sizes take in all."""
    sizes = sizes[sizes > 0]
    return float(-sizes @ np.log(sizes / sizes.sum()))
