"""What is to be predicted: its loss, and the gradient and curvature of that."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from roughsets._compiled import Array
from roughsets.learning.newton import CLOSE_ENOUGH, minimize

_HIGHEST_SCORE = 40  # so that the ratio of any two odds fits in single precision
_FINEST = 0.01  # of a measurement's variance: bins cannot leave much less


class Residuals(NamedTuple):
    """The first two derivatives of a log-likelihood, by output and row, in single precision."""

    gradient: Array
    curvature: Array

    def take(self, rows: Array | slice) -> "Residuals":
        """Keep some rows, in the given order."""
        return Residuals(*(np.ascontiguousarray(each[:, rows]) for each in self))


class Target(ABC):
    """The decisions of some rows, with their weights. A model gives scores by output and row."""

    weights: Array

    @property
    def n_outputs(self) -> int:
        """How many scores a row has."""
        return 1

    @property
    def share(self) -> float:
        """How much of a sum over the outputs counts, since they are not independent."""
        return 1 - 1 / self.n_outputs or 1

    @cached_property
    def nats(self) -> float:
        """How much there is to explain."""
        return self.loss(np.repeat(self.intercepts[:, None], len(self.weights), axis=1))[0]

    def dispersion(self, residuals: Residuals) -> float:
        """Return the variance of the residuals, beside what the loss assumes."""
        return 1

    @abstractmethod
    def first(self, count: int) -> Self:
        """Keep the first rows."""

    @property
    @abstractmethod
    def intercepts(self) -> Array:
        """The best score of each output with no terms, or one near it."""

    @abstractmethod
    def loss(self, scores: Array) -> tuple[float, Residuals]:
        """Return the negative log-likelihood in nats, and what the scores leave unexplained."""


@dataclass(frozen=True)
class Classes(Target):
    """The chances of the classes are the softmax of their scores, mixed with `noise`.

    That is the share of labels which are drawn at random. Without it, two true rules that overlap
    would be too sure there, and need a third to correct them.
    """

    #: By output and row, whether the row has the output's class.
    observed: Array
    weights: Array
    n_classes: int
    noise: float = 0
    #: The summed odds of the classes that are no outputs, and those of the row's class among them.
    others: Any = 0
    own: Any = 0

    @classmethod
    def of(cls, classes: Array, weights: Array) -> Self:
        """Give each class an output. Of two, the first needs none: its score is 0."""
        n_classes = int(classes.max()) + 1
        if n_classes == 2:
            return cls(classes[None] == 1, weights, 2, others=1, own=classes == 0)
        return cls(classes == np.arange(n_classes)[:, None], weights, n_classes)

    def first(self, count: int) -> Self:
        others, own = (each[:count] if np.ndim(each) else each for each in (self.others, self.own))
        observed, weights = self.observed[:, :count], self.weights[:count]
        return replace(self, observed=observed, weights=weights, others=others, own=own)

    @property
    def n_outputs(self) -> int:
        return len(self.observed)

    @property
    def intercepts(self) -> Array:
        sizes = self.observed @ self.weights
        logs: Array = np.log(sizes / (self.weights @ ~self.observed[0] or 1))
        return logs

    def loss(self, scores: Array) -> tuple[float, Residuals]:
        weights, others, own = self._in_single_precision
        odds = np.exp(scores.clip(-_HIGHEST_SCORE, _HIGHEST_SCORE), dtype=np.float32)
        total = _over_outputs(odds) + others
        likelihoods = (_over_outputs(odds * self.observed) + own) / total
        shares = odds / total
        gradient = (self.observed - shares) * weights
        slopes = shares * (1 - shares)
        curvature = slopes * weights
        if self.noise:  # a label counts as far as it is likely to be true; Fisher's information
            floor = self.noise / self.n_classes / (1 - self.noise)
            gradient *= likelihoods / (likelihoods + floor)
            curvature *= slopes / ((shares + floor) * (1 - shares + (self.n_classes - 1) * floor))
            likelihoods = (1 - self.noise) * (likelihoods + floor)
        loss = -np.sum(weights * np.log(likelihoods), dtype=np.float64)
        return float(loss), Residuals(gradient, curvature)

    @cached_property
    def _in_single_precision(self) -> list[Array]:
        return [np.asarray(each, np.float32) for each in (self.weights, self.others, self.own)]


def _over_outputs(values: Array) -> Array:
    sums: Array = values.sum(axis=0) if len(values) > 1 else values[0]  # which saves a copy
    return sums


@dataclass(frozen=True)
class Ordered(Target):
    """The log-odds of being in class c or a higher one are the score, less c's threshold [1]_.

    The classes are numbered from the lowest, which needs no threshold.

    References
    ----------
    .. [1] P. McCullagh, Regression Models for Ordinal Data, 1980.
    """

    classes: Array
    weights: Array

    @property
    def intercepts(self) -> Array:
        return np.zeros(1)

    def first(self, count: int) -> Self:
        return type(self)(self.classes[:count], self.weights[:count])

    def loss(self, scores: Array) -> tuple[float, Residuals]:
        """Take the thresholds that suit these scores best."""
        _, loss, (over_low, over_high, _) = self._fitted(scores[0])
        gradient = self.weights * (1 - over_low - over_high)
        curvature = self.weights * (over_low * (1 - over_low) + over_high * (1 - over_high))
        return loss, Residuals(*np.array([[gradient], [curvature]], np.float32))

    def thresholds(self, scores: Array) -> Array:
        """Return those that suit the scores best."""
        return self._fitted(scores[0])[0]

    def _fitted(self, scores: Array) -> tuple[Array, float, tuple[Array, Array, Array]]:
        classes, weights = self.classes, self.weights
        sizes = np.bincount(classes, weights)

        def loss_at(thresholds: Array) -> tuple[float, Any]:
            ends = np.concatenate([[-np.inf], thresholds, [np.inf]])
            if np.any((widths := np.diff(ends)) <= 0):
                return np.inf, None
            # A class's chance F(a) − F(b) is the product F(a) · F(−b) · (1 − exp(b − a)).
            under_low = np.logaddexp(0, ends[classes] - scores)
            past_high = np.logaddexp(0, scores - ends[classes + 1])
            loss = weights @ (under_low + past_high) - sizes @ np.log(-np.expm1(-widths))
            pulls = np.exp(-widths) / -np.expm1(-widths)
            return float(loss), (np.exp(-under_low), -np.expm1(-past_high), pulls)

        def descent_at(_: Array, state: Any) -> Array:
            over_low, over_high, pulls = state
            down = np.bincount(classes, weights * (1 - over_low)) + sizes * pulls
            up = np.bincount(classes, weights * over_high) + sizes * pulls
            descent: Array = up[:-1] - down[1:]
            return descent

        def inverse_hessian_at(state: Any) -> Array:
            *chances, pulls = state
            low, high = (np.bincount(classes, weights * p * (1 - p)) for p in chances)
            springs = sizes * pulls * (1 + pulls)
            diagonal = (high + springs)[:-1] + (low + springs)[1:] + _FINEST
            beside = np.diag(springs[1:-1], 1)
            return np.linalg.inv(np.diag(diagonal) - beside - beside.T)

        under = sizes.cumsum()[:-1] / sizes.sum()
        # As if the scores were logistic too, and their variance added to the noise's π² / 3.
        spread = np.sqrt(1 + scores.var() * 3 / np.pi**2)
        start = scores.mean() + spread * np.log(under / (1 - under))
        return minimize(loss_at, descent_at, inverse_hessian_at, start, CLOSE_ENOUGH / 10)


@dataclass(frozen=True)
class Measurement(Target):
    """The one output is the measurement's rank, in standard units, so outliers do no harm."""

    values: Array
    weights: Array

    @cached_property
    def observed(self) -> Array:
        """The ranks."""
        _, places, counts = np.unique(self.values, return_inverse=True, return_counts=True)
        ranks = (counts.cumsum() - counts / 2)[places]
        ranks -= np.average(ranks, weights=self.weights)
        standard: Array = ranks / (ranks.std() or 1)
        return standard

    @property
    def intercepts(self) -> Array:
        return np.zeros(1)

    def first(self, count: int) -> Self:
        return type(self)(self.values[:count], self.weights[:count])

    def dispersion(self, residuals: Residuals) -> float:
        variance = np.square(residuals.gradient).sum() / np.square(residuals.curvature).sum()
        return max(float(variance), _FINEST)

    def loss(self, scores: Array) -> tuple[float, Residuals]:
        errors = self.observed - scores
        gradient = self.weights * errors
        return float(np.vdot(gradient, errors)) / 2, Residuals(
            *np.array([gradient, self.weights[None]], np.float32)
        )
