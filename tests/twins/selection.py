"""The forward selection with every matrix written out, and no screening."""

import math

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax
from scipy.stats import rankdata


def even_boundaries(x, n_bins):
    """Return the values that start a bin: nearest to the quantiles, and then to the median."""
    _, *starts = sorted(set(x))
    if len(starts) < n_bins:
        return starts
    under = {start: int(np.sum(np.less(x, start))) for start in starts}
    chosen = set()
    for part in range(1, n_bins):
        distances = {
            s: (abs(n * n_bins - part * len(x)), abs(2 * n - len(x))) for s, n in under.items()
        }
        least = min(distances.values())
        chosen |= {start for start in starts if distances[start] == least}
    return sorted(chosen)


def bins_of(x):
    """Return each row's bin; -1 for a missing value."""
    return np.where(
        np.isnan(x), -1, np.searchsorted(even_boundaries(x[~np.isnan(x)], 16), x, "right")
    )


def curves_of(bins):
    """Return standard polynomials of degree 1 to 3 in the bins' ranks, and the missing flag."""
    known, curves = bins >= 0, np.zeros((len(bins), 4))
    ranks = rankdata(bins[known]) / known.sum()
    degrees = min(3, len(set(ranks)) - 1)
    q, r = np.linalg.qr(np.vander(ranks, degrees + 1, increasing=True))
    curves[known, :degrees] = (q * np.sign(np.diag(r)))[:, 1:] * math.sqrt(known.sum())
    curves /= np.maximum(np.abs(curves).max(axis=0) / 3, 1)
    curves[~known, 3] = 2
    return curves


class Problem:
    def __init__(self, y, weights, is_measurement):
        self.is_measurement = is_measurement
        self.w = np.empty((len(y), 1))
        for label in [None] if is_measurement else set(y):
            own = weights[rows := np.full(len(y), True) if is_measurement else y == label]
            self.w[rows, 0] = own * own.sum() / (own**2).sum()
        if is_measurement:
            ranks = rankdata(y) - np.average(rankdata(y), weights=weights)
            self.Y, self.share = (ranks / ranks.std())[:, None], 1
        elif y.max() == 1:
            self.Y, self.share = y[:, None], 1
        else:
            self.Y, self.share = np.eye(y.max() + 1)[y], y.max() / (y.max() + 1)

    def predicted(self, outputs):
        if self.is_measurement:
            return outputs
        return expit(outputs) if outputs.shape[1] == 1 else softmax(outputs, axis=1)

    def loss(self, outputs):
        if self.is_measurement:
            return (self.w * (self.Y - outputs) ** 2).sum() / 2
        if outputs.shape[1] == 1:
            return (self.w * (np.logaddexp(0, outputs) - self.Y * outputs)).sum()
        return -(self.w * self.Y * log_softmax(outputs, axis=1)).sum()

    def left_by(self, Z):
        """Fit the ridge regression, and return standard residuals and curvatures."""
        ridge = np.append(0, np.ones(Z.shape[1] - 1))[:, None]

        def objective(flat):
            W = flat.reshape(Z.shape[1], -1)
            slope = Z.T @ (self.w * (self.predicted(Z @ W) - self.Y)) + ridge * W
            return self.loss(Z @ W) + (ridge * W**2).sum() / 2, slope.ravel()

        start = np.zeros(Z.shape[1] * self.Y.shape[1])
        W = minimize(objective, start, jac=True, method="L-BFGS-B", tol=1e-14).x
        p = self.predicted(Z @ W.reshape(Z.shape[1], -1))
        R, H = self.w * (self.Y - p), self.w * (1 if self.is_measurement else p * (1 - p))
        dispersion = max((R**2).sum() / H.sum(), 0.01) if self.is_measurement else 1
        return R / np.sqrt(dispersion), H

    def evidence(self, F, Z, R, H):
        """The log Bayes factor for standard normal effects of the columns F, beside those of Z."""
        total = 0
        for r, h in zip(R.T, H.T, strict=True):
            both = np.column_stack([Z, F])
            precision = both.T @ (h[:, None] * both) + np.eye(both.shape[1])
            if Z.shape[1]:
                precision[0, 0] -= 1
            covariance = np.linalg.inv(precision)[Z.shape[1] :, Z.shape[1] :]
            total += (F.T @ r) @ covariance @ (F.T @ r) + np.linalg.slogdet(covariance)[1]
        return self.share * total / 2

    def screened(self, curves, R, H):
        """The same for the trend, or for all curves each by itself, beside nothing."""
        each = [self.evidence(curve[:, None], curves[:, :0], R, H) for curve in curves.T]
        return max(each[0], sum(each))

    def screened_by_bin(self, F, R, H):
        """The same for an effect in each bin, beside only a common level."""
        return self.evidence(F, np.ones((len(F), 1)), R, H)


def choose(X, y, k, nominal=(), weights=None, is_measurement=False):
    """Return the first k attributes, each with the evidence with which it joins."""
    problem = Problem(y, np.ones(len(y)) if weights is None else weights, is_measurement)
    bins = [bins_of(x) for x in X.T]
    curves = [curves_of(each) for each in bins]
    Z, added = np.ones((len(y), 1)), {}
    while len(added) < k:
        R, H = problem.left_by(Z)
        offers = []
        for j in sorted(set(range(X.shape[1])) - set(added)):
            by_bin = 0.5 * (bins[j][:, None] == np.unique(bins[j]))
            smooth, cost = (
                curves[j] * 0.5 * np.array([1, 2, 3, 1]) ** -1.5,
                math.log(10) * (j not in nominal),
            )
            if (
                j not in nominal
                and problem.screened(smooth, R, H) >= problem.screened_by_bin(by_bin, R, H) - cost
            ):
                offers.append((problem.evidence(smooth, Z, R, H), j, smooth))
            else:
                offers.append((problem.evidence(by_bin, Z, R, H) - cost, j, by_bin))
        evidence, j, F = max(offers, key=lambda offer: offer[0])
        Z, added[j] = np.column_stack([Z, F]), evidence
    return added


def discoveries(true, shuffled):
    """Take the most attributes of which the shuffles show few to be false."""
    falling = sorted(true[true > 0], reverse=True)
    for count in range(len(falling), 0, -1):
        least = falling[count - 1]
        n_false = sum(min(np.sum(scores >= least - 1e-9), count) for scores in shuffled)
        if n_false <= 2 * (count - 1):
            return true >= least
    return np.zeros(len(true), bool)
