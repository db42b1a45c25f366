"""Selection against shuffles, one shuffle at a time.

It draws random numbers as the package does, so that a seed gives both the same shuffles. Only
`shuffled` knows how they are drawn.
"""

import math
from collections import Counter
from itertools import combinations

import numpy as np

from tests import plain

FIRST_ROUNDS = 19  # these also measure what each candidate gains by chance
ROUNDS_FOR_PAIRS = 99


def mixed_blocks(X, y, chosen):
    return [block for block in plain.blocks(X, chosen) if len(set(y[block])) > 1]


def shuffled(y, blocks, rng):
    """Deal out each block's decisions again, in the order of one permutation of all their rows."""
    rows = sorted(i for block in blocks for i in block)
    turn_of = {row: turn for turn, row in enumerate(rng.permutation(rows).tolist())}
    dealt = y.copy()
    for block in blocks:
        dealt[block] = y[sorted(block, key=turn_of.get)]
    return dealt


def bits_left(keys, y):
    """Return n H(d|Q), where rows with equal `keys` share a block."""

    def total(items):
        return sum(size * math.log2(size) for size in Counter(items).values())

    return total(keys) - total(zip(keys, y.tolist(), strict=True))


def gains_and_shuffles(X, y, chosen, groups, rng):
    """Yield what each group of columns gains: first on the decisions, and then on each shuffle."""

    def keys(columns):
        return list(map(tuple, X[:, columns].tolist()))

    before, blocks = bits_left(keys(chosen), y), mixed_blocks(X, y, chosen)
    after, decisions = [keys([*chosen, *group]) for group in groups], y
    while True:
        yield np.array([round(before - bits_left(each, decisions), 9) for each in after])
        decisions = shuffled(y, blocks, rng)


def winner(X, y, chosen, groups, rounds, rng):
    """Return the group that joins, or none unless the best beats the best of every shuffle."""
    gains = gains_and_shuffles(X, y, chosen, groups, rng)
    true, first = next(gains), np.array([next(gains) for _ in range(FIRST_ROUNDS)])
    all_but_the_highest = np.sort([true, *first], axis=0)[:-1]
    chance = all_but_the_highest.mean(axis=0)
    spread = np.sqrt(np.maximum(chance, np.median(chance)) + 1e-15)

    def excess(each):
        return (each - chance) / spread

    best, bar = excess(true).max(), excess(first).max()
    if bar >= best:
        return ()
    for _ in range(rounds - FIRST_ROUNDS):
        if excess(next(gains)).max() >= best:
            return ()
    passing = np.flatnonzero(excess(true) > bar)
    return groups[max(passing, key=lambda k: true[k] - first[:, k].mean())]


def is_needless(X, y, others, column, rounds, rng):
    if not mixed_blocks(X, y, others):
        return True
    gains = gains_and_shuffles(X, y, others, [[column]], rng)
    true = next(gains)[0]
    return sum(next(gains)[0] >= true for _ in range(rounds)) > rounds / 5


def select(X, y, rounds=39, seed=0, required=(), forbidden=(), thresholds=()):
    """Return the columns that beat chance. Those in `thresholds` are not tried in pairs."""
    rng, chosen = np.random.default_rng(seed), list(required)
    while mixed_blocks(X, y, chosen):
        free = [j for j in range(X.shape[1]) if j not in (*chosen, *forbidden)]
        pairs = list(combinations([j for j in free if j not in thresholds], 2))
        joining = winner(X, y, chosen, [[j] for j in free], rounds, rng) if free else ()
        if pairs and not joining:
            joining = winner(X, y, chosen, pairs, max(rounds, ROUNDS_FOR_PAIRS), rng)
        if not joining:
            break
        chosen += joining
    for column in chosen[len(required) : -1]:
        others = [j for j in chosen if j != column]
        if is_needless(X, y, others, column, rounds, rng):
            chosen = others
    return chosen
