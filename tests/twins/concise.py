"""The parts of the search for concise rules, row by row."""

import math

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

DISCOUNT, VARIANCE = 0.56, 2


def holds(condition, value):
    if isinstance(condition, frozenset) or hasattr(condition, "low"):
        return value in condition
    return value == condition


def scores(rules, row):
    """Work a prediction out as a person would."""
    sums = dict(rules.base)
    for rule in rules:
        if all(holds(condition, row[name]) for name, condition in rule.conditions.items()):
            sums[rule.decision] += rule.weight
    return sums


def fit(firing, labels, y, noise=0):
    """Fit the bases and the weights of rules for these `labels`. Return the loss and weights."""
    n_classes = y.max() + 1

    def loss(parameters):
        bases, weights = np.split(parameters, [n_classes])
        sums = bases + (firing.T * weights) @ np.eye(n_classes)[labels]
        chances = (1 - noise) * softmax(sums, axis=1)[range(len(y)), y] + noise / n_classes
        return weights @ weights / VARIANCE / 2 - np.log(chances).sum()

    best = minimize(loss, np.append(np.zeros(n_classes), np.ones(len(labels))))
    return best.fun, best.x[n_classes:]


def price(column, is_ordered, n_columns, size=1):
    """Return the price of a threshold, or of so many symbols."""
    n_values = len(set(column))
    first = DISCOUNT * math.log(n_columns * (2 * min(n_values - 1, 32) if is_ordered else n_values))
    naming = size * math.log(math.e * n_values / size) - math.log(math.e * n_values)
    return first + max(first * math.log2(size), naming)


def roots(residuals):
    plus, minus = sum(r for r in residuals if r > 0), -sum(r for r in residuals if r < 0)
    return math.sqrt(1 + plus), math.sqrt(1 + minus)


def merit(flags, residuals):
    """Twice the squared gap between the roots of what is missed and what is overshot."""
    (a, b), (c, d) = roots(residuals[flags]), roots(residuals[~flags])
    return 2 * ((a - b) ** 2 + (c - d) ** 2) if a / b > c / d else 0


def conditions(column, is_ordered, flags, residuals):
    """Yield the sets of codes that are tried on the flagged rows."""
    values = sorted(set(column))
    if is_ordered:
        for place in range(len(values)):
            yield from (values[:place], values[place:])
        return
    values.sort(key=lambda value: np.divide(*roots(residuals[flags & (column == value)])))
    yield from (values[place:] for place in range(len(values)))


def best_gain(columns, are_ordered, flags, residuals):
    """Return the most that one more condition on the flagged rows gains, less its price."""
    return max(
        merit(flags & np.isin(column, codes), residuals)
        - price(column, is_ordered, len(columns), 1 if is_ordered else len(codes))
        for column, is_ordered in zip(columns, are_ordered, strict=True)
        for codes in conditions(column, is_ordered, flags, residuals)
    )


def score_test(firing, new, y):
    """Return the nats that a rule for class 1 promises beside fitted ones, by one Newton step."""
    design = np.vstack([np.ones(len(y)), firing, new])
    ridge = np.diag([0, *[1 / VARIANCE] * (len(design) - 1)])
    weights = np.zeros(len(design))
    for _ in range(30):
        chances = 1 / (1 + np.exp(-weights @ design))
        gradient = design @ (y - chances) - ridge @ weights
        hessian = design * chances * (1 - chances) @ design.T + ridge
        weights[:-1] += np.linalg.solve(hessian[:-1, :-1], gradient[:-1])
    return max(gradient[-1], 0) ** 2 * np.linalg.inv(hessian)[-1, -1] / 2
