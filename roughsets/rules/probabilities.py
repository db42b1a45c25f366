"""From the votes of rules to the classes' scores, and from those to probabilities."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.learning import minimize
from roughsets.rules.new_rows import new_rows_of
from roughsets.rules.voting import PARTIAL, count_votes
from roughsets.tables import DecisionTable, Folds, n_observations

_FOLDS = 5
_FEWEST_ROWS = 50  # under that, the folds would tell more about chance than about the rules
_ENOUGH_ROWS = 2000
_MOST_CELLS = 2_000_000
#: The slopes that are assumed until held-out rows show others.
_EXPECTED = 0.5, 0.25, 1.0


class Calibration(NamedTuple):
    """For rules that vote: the slopes of a class's score on three logarithms, and the noise.

    They are those of 1 + its votes from full matches, of 1 + its votes from partial ones, and of
    its share of the objects.
    """

    full: float
    partial: float
    prior: float
    noise: float

    def scores(self, votes: Array, unmatched: Array, sizes: Sequence[int]) -> Array:
        """Return the scores by row and class."""
        scores: Array = _features(votes, unmatched, sizes) @ np.array(self[:3])
        return scores


def log_shares(sizes: Sequence[int]) -> Array:
    """Return the logarithm of each class's share, with half an object more."""
    shares: Array = np.log((np.array(sizes) + 0.5) / (sum(sizes) + len(sizes) / 2))
    return shares


def _features(votes: Array, unmatched: Array, sizes: Sequence[int]) -> Array:
    is_partial = unmatched[:, None]
    full, partial = np.log1p(votes * ~is_partial), np.log1p(votes * is_partial / PARTIAL[0])
    return np.stack([full, partial, np.broadcast_to(log_shares(sizes), votes.shape)], axis=2)


def chances(scores: Array, winners: Array, noise: float) -> Array:
    """Return the softmax of the scores, with noise. The predicted class is never less likely."""
    top = scores.max(axis=1, keepdims=True)
    odds = np.exp(scores - top)
    np.put_along_axis(odds, winners[:, None], 1 + 1e-9, axis=1)
    mixed: Array = (1 - noise) * odds / odds.sum(axis=1, keepdims=True) + noise / scores.shape[1]
    return mixed


@dataclass
class LazyCalibration:
    """A calibration that is made when it is first wanted, since most uses of rules need none."""

    table: DecisionTable | None = None
    induce: Callable[[DecisionTable], Any] | None = None

    @cached_property
    def value(self) -> Calibration | None:
        """It, or None for rules that have none."""
        if self.table is None or self.induce is None:
            return None
        return _calibrate(self.table, self.induce)

    def __getstate__(self) -> dict[str, Any]:
        return {"value": self.value}  # and no rows


def _calibrate(table: DecisionTable, induce: Callable[[DecisionTable], Any]) -> Calibration:
    """Fit the slopes to the votes that held-out rows get from rules of the other rows.

    Costs up to five inductions, and one from 10,000 rows up.
    """
    sizes = list(table.classes.values())
    noise = 1 / (len(table) + 1)
    if len(table) < _FEWEST_ROWS or n_observations(table) < _FOLDS:
        return Calibration(*_EXPECTED, noise)
    most_rows = max(min(_ENOUGH_ROWS, _MOST_CELLS // len(sizes)), 1)
    by_fold, truths = [], []
    for whole, train, test in Folds(table, _FOLDS, seed=0):
        rules = induce(whole._at(train))
        unseen = whole._at(test[:: max(len(test) // most_rows, 1)])
        rows = new_rows_of(unseen, rules.schema, rules.attributes)
        votes, unmatched = count_votes(rules, rules.classes, rows, lambda votes, _: votes)
        by_fold.append(_features(votes, unmatched, sizes))
        truths.append(unseen._class_blocks.keys)
        if sum(map(len, truths)) >= most_rows:
            break
    features = np.concatenate(by_fold)
    observed = features[np.arange(len(features)), np.concatenate(truths)].sum(axis=0)

    def loss_at(slopes: Array) -> tuple[float, Array]:
        scores = features @ slopes
        totals = np.logaddexp.reduce(scores, axis=1)
        away = slopes - _EXPECTED
        return totals.sum() - observed @ slopes + away @ away / 2, np.exp(scores - totals[:, None])

    def descent_at(slopes: Array, shares: Array) -> Array:
        descent: Array = observed - np.einsum("rc,rcf->f", shares, features) - (slopes - _EXPECTED)
        return descent

    def inverse_hessian_at(shares: Array) -> Array:
        means = np.einsum("rc,rcf->rf", shares, features)
        spread = np.einsum("rc,rcf,rcg->fg", shares, features, features) - means.T @ means
        return np.linalg.inv(spread + np.eye(len(_EXPECTED)))

    slopes, _, _ = minimize(loss_at, descent_at, inverse_hessian_at, np.array(_EXPECTED))
    full, partial, prior = slopes.tolist()
    return Calibration(full, partial, prior, noise)
