"""Which attributes tell something by themselves, with the false discoveries controlled."""

import math
from functools import cached_property

import numpy as np

from roughsets._compiled import Array
from roughsets._progress import progress
from roughsets._random import random_stream
from roughsets.learning import Residuals
from roughsets.selection.terms import AttributeTerms

FEWEST_ROUNDS = 19
_LEVEL = 0.01  # how often noise may stand out


def bar_for(n_tried: int) -> float:
    """Return the evidence that the best of so many seldom reaches by chance.

    By chance a Bayes factor has the mean 1, so this is Markov's inequality.
    """
    return math.log(max(n_tried, 1) / _LEVEL)


class Relevance:
    """Which of the `tried` attributes beat chance, at a false discovery rate of 2 / (rounds + 1).

    All are scored under each of `rounds` shuffles of the decisions. The best r are discoveries
    when, over all the shuffles, at most 2 (r − 1) scores are as high as the r-th. That is the
    procedure of [1]_ on p-values from the pooled shuffles, with two changes. A lone discovery must
    beat every shuffle. And one shuffle counts for at most r scores, since correlated attributes are
    lucky all at once. The shuffles run only when an answer depends on them.

    References
    ----------
    .. [1] Y. Benjamini and Y. Hochberg, Controlling the False Discovery Rate, 1995.
    .. [2] P. Kline and A. Santos, A Score Based Approach to Wild Bootstrap Inference, 2012.
    """

    def __init__(
        self, terms: AttributeTerms, residuals: Residuals, tried: Array, rounds: int, seed: int
    ) -> None:
        self._terms, self._residuals, self._tried = terms, residuals, tried
        self._rounds, self._seed = rounds, seed
        #: Of every attribute, tried or not.
        self.evidence = terms.screen(np.arange(len(terms.bins)), residuals).evidence
        # No shuffle is needed where the evidence is for chance, nor to confirm the square of the
        # Bayes factor that Markov's inequality asks for.
        self._sure = 2 * math.log((rounds + 1) * max(len(tried), 1))

    def of(self, attributes: Array) -> Array:
        """Flag the discoveries among some attributes."""
        evidence = self.evidence[attributes]
        is_doubtful = (evidence > 0) & (evidence < self._sure)
        flags: Array = evidence >= (self._least if is_doubtful.any() else self._sure)
        return flags

    @cached_property
    def _least(self) -> float:
        """The evidence of the last discovery."""
        evidence = self.evidence[self._tried]
        doubtful = np.sort(evidence[(evidence > 0) & (evidence < self._sure)])[::-1]
        ranks = np.count_nonzero(evidence >= self._sure) + np.arange(1, len(doubtful) + 1)
        as_high = np.zeros(len(doubtful), np.int64)
        rng = random_stream(self._seed)
        with progress("Testing attributes against shuffles", "shuffles", self._rounds) as advance:
            for _ in range(self._rounds):
                if not np.any(as_high <= 2 * (ranks - 1)):
                    break
                shuffled = self._shuffled(rng)
                by_chance = self._terms.screen(self._tried, shuffled).evidence
                falling = np.sort(-by_chance[by_chance > 0])
                as_high += np.minimum(np.searchsorted(falling, 1e-9 - doubtful, "right"), ranks)
                advance(1)
        return float(doubtful[as_high <= 2 * (ranks - 1)].min(initial=self._sure))

    def _shuffled(self, rng: np.random.Generator) -> Residuals:
        """Shuffle the rows. Groups differ in size, so their signs are drawn instead [2]_."""
        if (groups := self._terms.groups) is None:
            return self._residuals.take(rng.permutation(self._terms.bins.n_rows))
        gradient, curvature = self._residuals
        gradient = gradient * rng.choice(np.array([-1, 1], np.float32), groups.max() + 1)[groups]
        gradient -= curvature * (gradient.sum(axis=1) / curvature.sum(axis=1))[:, None]
        return Residuals(gradient, curvature)
