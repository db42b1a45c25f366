"""A score from cross-validation, how far chance may have moved it, and the test of "better than".

References
----------
.. [1] C. Nadeau and Y. Bengio, Inference for the Generalization Error, 2003.
.. [2] D. L. Wallace, Bounds on Normal Approximations to Student's and the Chi-Square
   Distributions, 1959.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from roughsets._compiled import Array

LEVEL = 0.05


@dataclass(frozen=True)
class Estimate:
    """A score on held-out rows, where higher is better. The difference of two is one as well."""

    by_fold: Array
    #: How far each group of rows moves the mean. None for a score that is no sum over rows.
    by_group: Array | None
    #: The rows that a fold holds out, over those that it learns from.
    test_share: float

    def __sub__(self, other: "Estimate") -> "Estimate":
        by_group = None
        if self.by_group is not None and other.by_group is not None:
            by_group = self.by_group - other.by_group
        return Estimate(self.by_fold - other.by_fold, by_group, self.test_share)

    @property
    def mean(self) -> float:
        """The mean over the folds."""
        return float(self.by_fold.mean())

    @property
    def error(self) -> float:
        """Its standard error."""
        return math.sqrt(sum(variance for variance, _ in self._variances()))

    def _variances(self) -> list[tuple[float, int]]:
        """Return the parts of the mean's variance, each with its degrees of freedom.

        One is owed to the rows that were tested. The other is that of [1]_: the folds learn from
        much the same rows, so their luck does not average out.
        """
        n_folds = len(self.by_fold)
        spread = float(self.by_fold.var(ddof=1)) if n_folds > 1 else 0.0
        if self.by_group is None:
            return [(spread * (1 / n_folds + self.test_share), n_folds - 1)]
        freedom = max(len(self.by_group) - 1, 1)
        of_groups = float(np.square(self.by_group).sum()) * len(self.by_group) / freedom
        return [(of_groups, freedom), (spread * self.test_share, max(n_folds - 1, 1))]

    def quantile(self, level: float) -> float:
        """Return how many standard errors chance exceeds so seldom, by Student's t as in [2]_."""
        z, parts = -NormalDist().inv_cdf(level), self._variances()
        if not (unsureness := sum(variance**2 / freedom for variance, freedom in parts)):
            return z
        freedom = self.error**4 / unsureness  # by Satterthwaite
        z *= (8 * freedom + 3) / (8 * freedom + 1)
        return math.sqrt(freedom * math.expm1(z * z / freedom))

    def least(self, n_comparisons: int = 1) -> float:
        """Return a lower bound, such that so many of them all hold with 95% confidence."""
        return self.mean - self.quantile(LEVEL / n_comparisons) * self.error

    def is_better_than(self, other: "Estimate", n_comparisons: int) -> bool:
        """Say whether it is ahead by more than chance gives in any of so many comparisons."""
        return (self - other).least(n_comparisons) > 1e-12

    def interval_of_share(self, share: float, n_rows: int) -> tuple[float, float]:
        """Return Wilson's 95% interval, for as few independent rows as the error amounts to."""
        if not 0 < share < 1 and self.by_group is not None:  # then no error shows
            n_rows = len(self.by_group)
        elif self.error:
            n_rows = min(n_rows, math.ceil(share * (1 - share) / self.error**2))
        prior = self.quantile(LEVEL / 2) ** 2 / n_rows
        spread = math.sqrt(prior * (share * (1 - share) + prior / 4))
        middle = share + prior / 2
        return (middle - spread) / (1 + prior), (middle + spread) / (1 + prior)
