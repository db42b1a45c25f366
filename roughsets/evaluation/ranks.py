"""The tests of contenders over many tables. Scores come as frames of tables × contenders.

References
----------
.. [1] J. Demšar, Statistical Comparisons of Classifiers over Multiple Data Sets, 2006.
"""

import math
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from roughsets._display import optional

_DIGITS = 12  # so that equal scores tie


def ranks_by_table(scores: Any) -> Any:
    """Rank the contenders from 1, on the tables where none of them failed.

    Those that failed most often are left out, if that leaves more scores to compare.
    """
    by_reliability = scores.count().sort_values(ascending=False, kind="stable").index
    blocks = (scores[by_reliability[:count]].dropna() for count in range(scores.shape[1], 1, -1))
    largest = max(blocks, key=lambda block: block.size, default=scores.dropna())
    ran = largest[[name for name in scores if name in largest]]
    return ran.round(_DIGITS).rank(axis=1, ascending=False)


def friedman(ranks: Any) -> tuple[float, float]:
    """Return the p-values of Friedman's χ², and of Iman and Davenport's F that is made of it."""
    n_tables, n_contenders = ranks.shape
    if min(ranks.shape) < 2:
        return math.nan, math.nan
    deviations = ranks.to_numpy() - (n_contenders + 1) / 2
    if not deviations.any():
        return 1.0, 1.0
    # Kendall's concordance, which allows for ties.
    agreement = n_tables * np.square(deviations.mean(axis=0)).sum() / np.square(deviations).sum()
    stats, freedom = optional("scipy.stats", "study"), n_contenders - 1
    f = (n_tables - 1) * agreement / (1 - agreement) if agreement < 1 - 1e-12 else math.inf
    by_chi_square = stats.chi2.sf(n_tables * freedom * agreement, freedom)
    by_f = stats.f.sf(f, freedom, freedom * (n_tables - 1))
    all_agree = math.exp(-(n_tables - 1) * math.lgamma(n_contenders + 1))  # no outcome is rarer
    return float(by_chi_square), max(float(by_f), all_agree)


class SignedRanks(NamedTuple):
    """Wilcoxon's test of two contenders: its p-value, and over 0 if it favours the first."""

    p_value: float
    lead: float

    @classmethod
    def of(cls, first: Any, second: Any) -> "SignedRanks":
        """Test the tables where both have a score, and the scores differ."""
        differences = (first - second).dropna().round(_DIGITS)
        if not len(differences):
            return cls(math.nan, 0)
        differences = differences[differences != 0]
        if not len(differences):
            return cls(1.0, 0)
        p_value = optional("scipy.stats", "study").wilcoxon(differences).pvalue
        return cls(float(p_value), float(differences.abs().rank() @ np.sign(differences)))


def wilcoxon_with_holm(scores: Any, names: list[str]) -> Any:
    """Return each pair's p-value, corrected for all pairs in `scores`; nan for other `names`."""
    tests = {(a, b): SignedRanks.of(scores[a], scores[b]) for a, b in combinations(scores, 2)}
    tested = {pair: p_value for pair, (p_value, _) in tests.items() if not math.isnan(p_value)}
    corrected = []
    if tested:
        correct = optional("statsmodels.stats.multitest", "study").multipletests
        corrected = correct(list(tested.values()), method="holm")[1]
    return _by_pair(names, dict(zip(tested, corrected, strict=True)))


def nemenyi(ranks: Any, names: list[str]) -> Any:
    """Return each pair's p-value by the difference of their mean ranks [1]_."""
    (n_tables, count), means = ranks.shape, ranks.mean()
    pairs = list(combinations(ranks, 2)) if n_tables else []
    error = math.sqrt(count * (count + 1) / (12 * max(n_tables, 1)))
    beyond = optional("scipy.stats", "study").studentized_range.sf
    p_values = [beyond(abs(means[a] - means[b]) / error, count, math.inf) for a, b in pairs]
    return _by_pair(names, dict(zip(pairs, p_values, strict=True)))


def _by_pair(names: list[str], p_values: dict[tuple[str, str], float]) -> Any:
    ones = np.where(np.eye(len(names)), 1, np.nan)
    matrix = optional("pandas", "study").DataFrame(ones, names, names)
    for (first, second), p_value in p_values.items():
        matrix.loc[first, second] = matrix.loc[second, first] = p_value
    return matrix


def alike_stretches(differ: Any) -> list[tuple[int, int]]:
    """Return the first and last places of each longest stretch in which no two `differ`."""
    stretches: list[tuple[int, int]] = []
    for first in range(len(differ)):
        last = first
        while last + 1 < len(differ) and not differ[first : last + 1, last + 1].any():
            last += 1
        if last > max(first, stretches[-1][1] if stretches else 0):
            stretches.append((first, last))
    return stretches
