"""From the rules that a row meets to its class, its probabilities and their explanation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.rules.costs import Costs
from roughsets.rules.explanation import Explanation, explain_scores, explain_votes
from roughsets.rules.new_rows import NewRows
from roughsets.rules.probabilities import LazyCalibration, chances
from roughsets.rules.regions import Certificate
from roughsets.rules.rule import Rule
from roughsets.rules.scores import Baseline, score_rows
from roughsets.rules.voting import count_votes


class Predictor(NamedTuple):
    """Rules with a `baseline` add up their weights. Others vote, and have a `calibration`."""

    rules: Sequence[Rule]
    classes: Sequence[Any]
    sizes: Sequence[int]
    baseline: Baseline | None
    calibration: LazyCalibration
    #: Whether rules for unions vote on reaching each class.
    ordered: bool
    #: How a row is decided, if not by its leader.
    policy: Certificate | Costs | None = None

    @property
    def by_size(self) -> Array:
        """The places of the classes from the largest, which is how ties are settled."""
        return np.argsort(np.negative(self.sizes), kind="stable")

    def _highest(self, scores: Array, _: object = None) -> Array:
        places: Array = self.by_size[scores[:, self.by_size].argmax(axis=1)]
        return places

    @property
    def tie_breaks(self) -> Array:
        """For ordered votes: 1 for each class up to the median one, and -1 for the others."""
        under = np.cumsum(self.sizes) - self.sizes
        return np.where(2 * under < sum(self.sizes), 1, -1)

    def _last_reached(self, votes: Array, _: object = None) -> Array:
        is_reached = np.where(votes == 0, self.tie_breaks, votes) > 0
        places: Array = is_reached[:, 1:].sum(axis=1)
        return places

    def _by_votes(self, rows: NewRows) -> tuple[Array, Array]:
        """Return the place of each row's class, and flags for the rows left to partial matches."""
        choose = self._last_reached if self.ordered else self._highest
        return count_votes(self.rules, self.classes, rows, choose, ordered=self.ordered)

    def leaders(self, rows: NewRows) -> Array:
        """Return the place of each row's class."""
        if baseline := self.baseline:

            def by_points(points: Array, _: Array) -> Array:
                return baseline.leaders(points, self._highest)

            return score_rows(self.rules, self.classes, baseline, rows, by_points)
        return self._by_votes(rows)[0]

    def chances(self, rows: NewRows) -> Array:
        """Return the probabilities by row and class."""
        if baseline := self.baseline:

            def by_points(points: Array, factors: Array) -> Array:
                return baseline.chances(points, factors, self._highest)

            return score_rows(self.rules, self.classes, baseline, rows, by_points)
        calibration = self.calibration.value

        def by_votes(votes: Array, unmatched: Array) -> Array:
            if calibration:
                return calibration.scores(votes, unmatched, self.sizes)
            shares: Array = votes + np.array(self.sizes) / sum(self.sizes)
            shares /= shares.sum(axis=1, keepdims=True)
            return shares

        found = count_votes(self.rules, self.classes, rows, by_votes)[0]
        return chances(found, self.leaders(rows), calibration.noise) if calibration else found

    def decisions(self, rows: NewRows) -> Array:
        """Return the place of each row's class, or `DEFER`."""
        if isinstance(self.policy, Certificate):
            return self.policy.decisions(self.chances(rows), self.leaders(rows))
        if isinstance(self.policy, Costs):
            return self.policy.decisions(self.chances(rows), self.by_size)
        return self.leaders(rows)

    def predictions(self, rows: NewRows) -> Array:
        """Do the same, but never defer."""
        policy = self.policy._replace(defer=None) if isinstance(self.policy, Costs) else None
        return self._replace(policy=policy).decisions(rows)

    def explanations(self, rows: NewRows) -> Iterator[Explanation]:
        """Explain each row's decision, and under a policy give its probabilities too."""
        outcomes = [*self.classes, None]
        explained = self._explained(
            rows, [outcomes[each] for each in self.decisions(rows).tolist()]
        )
        if self.policy is None:
            return explained
        chances = (dict(zip(self.classes, row, strict=True)) for row in self.chances(rows).tolist())
        return (replace(each, probabilities=next(chances)) for each in explained)

    def _explained(self, rows: NewRows, decisions: Sequence[Any]) -> Iterator[Explanation]:
        if self.baseline:
            voters = sorted(self.rules, key=lambda rule: -(rule.weight or 0))
            return explain_scores(voters, self.classes, self.baseline, rows, decisions)
        _, unmatched = self._by_votes(rows)
        voters = sorted((rule for rule in self.rules if rule.objects), key=lambda r: -r.objects)
        return explain_votes(voters, rows, decisions, unmatched)
