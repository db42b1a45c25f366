"""The best grouping of a symbolic attribute's values, by the evidence that judges intervals."""

import math

import numpy as np

from roughsets._compiled import Array
from roughsets.discretization.candidates import Candidates
from roughsets.discretization.evidence import Prior, log_chances, prior_of
from roughsets.discretization.optimal import NO_PROPOSAL, Proposal
from roughsets.discretization.programming import best_partitions
from roughsets.partitions import ManyCounts, SortedCounts

_RARE_ROWS = 16  # or a half, a quarter, ... of that, if the evidence says so


def best_groups(counts: SortedCounts, bins: int | None, worths: Array) -> Proposal:
    """Return at most `bins` groups of values. `worths` are as in `best_cuts`.

    The rare values count as one. The values are put in an order in which like ones are
    neighbours, and the groups are the best intervals of that order. G groups of V values cost
    log(V · G^V / G!), about as in MODL's grouping [1]_. The last group is that of the rare values,
    or else the largest.

    References
    ----------
    .. [1] M. Boullé, A Bayes Optimal Approach for Partitioning the Values of Categorical
       Attributes, 2005.
    """
    table = np.zeros((len(counts.values), counts.n_classes))
    table[np.repeat(np.arange(len(table)), np.diff(counts.starts)), counts.classes] = counts.counts
    is_present, sizes = table.any(axis=0), table.sum(axis=1)
    table, worths = table.compress(is_present, axis=1), worths[is_present]
    if min(table.shape) < 2 or table.sum(axis=0) @ worths < 2:
        return NO_PROPOSAL
    best, tried = NO_PROPOSAL, set()
    for halvings in range(_RARE_ROWS.bit_length()):
        is_rare = sizes < _RARE_ROWS >> halvings
        if (n_rare := np.count_nonzero(is_rare)) in tried or is_rare.all():
            continue
        tried.add(n_rare)
        row_of = np.where(is_rare, len(table) - n_rare, (~is_rare).cumsum() - 1)
        evidence, group_of_row = _best_grouping(_summed(table, row_of), bins, worths)
        if (group_of := group_of_row[row_of]).any() and evidence > best.evidence:
            last = group_of_row[-1] if n_rare else np.bincount(group_of, sizes).argmax()
            numbers = sorted(range(group_of.max() + 1), key=lambda number: number == last)
            best = Proposal(evidence, [counts.values[group_of == n].tolist() for n in numbers])
    return best


def _summed(table: Array, places: Array) -> Array:
    sums = np.zeros((places.max() + 1, table.shape[1]))
    np.add.at(sums, places, table)
    return sums


def _best_grouping(table: Array, bins: int | None, worths: Array) -> tuple[float, Array]:
    """Return the evidence, and each row's group, for counts by value and class."""
    prior = prior_of(tuple(table.sum(axis=0).tolist()))
    pool_of = _pools(table)
    pools = _summed(table, pool_of)
    order = _alike_in_a_row(pools, prior)
    under = np.vstack([np.zeros_like(pools[0]), pools[order].cumsum(axis=0)])
    costs = _count_costs(len(table), min(bins or len(pools), len(pools)))
    free, whole = np.zeros(len(under)), np.array([[0, len(under)]])
    evidence, is_cut = best_partitions(prior, under, free, under @ worths, whole, costs)
    return evidence.item(), is_cut.cumsum()[np.argsort(order)][pool_of]


def _pools(table: Array) -> Array:
    """Sort the values by the class that each favours and how far, and bin them like numbers."""
    excess = table / table.sum(axis=1, keepdims=True) - table.sum(axis=0) / table.sum()
    order = np.lexsort([excess.max(axis=1), excess.argmax(axis=1)])
    values, classes = np.nonzero(table[order])
    starts = values.searchsorted(np.arange(len(table) + 1))
    cells = classes.astype(np.uint32), table[order][values, classes], table.shape[1]
    boundaries = Candidates.of(ManyCounts.of_one(SortedCounts(order, starts, *cells))).boundaries
    return np.searchsorted(boundaries, np.argsort(order), "right") - 1


def _count_costs(n_values: int, most: int) -> Array:
    """Return the nats that name a grouping into one group, two, and so on."""
    costs = [
        math.log(n_values) + n_values * math.log(groups) - math.lgamma(groups + 1)
        for groups in range(2, most + 1)
    ]
    return np.array([0.0, *costs])


def _alike_in_a_row(table: Array, prior: Prior) -> Array:
    """Order the rows by their rate; with more classes, by merging the most alike in turn."""
    if table.shape[1] == 2:
        return np.argsort(table[:, 1] / table.sum(axis=1), kind="stable")
    merged = table.copy()
    chains = [[row] for row in range(len(table))]
    alone = log_chances(prior, merged)

    def gains_with(row: int) -> Array:
        gains: Array = log_chances(prior, merged + merged[row]) - alone - alone[row]
        gains[row] = -np.inf
        return gains

    gains = np.array([gains_with(row) for row in range(len(table))])
    for _ in range(len(table) - 1):
        kept, gone = sorted(divmod(int(gains.argmax()), len(table)))
        chains[kept] += chains[gone]
        merged[kept] += merged[gone]
        alone[kept] = log_chances(prior, merged[kept, None])[0]
        alone[gone] = np.inf  # so that no merge with it gains
        gains[gone] = gains[:, gone] = -np.inf
        gains[kept] = gains[:, kept] = gains_with(kept)
    return np.array(chains[0])
