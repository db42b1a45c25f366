"""The best partition of a numeric attribute: the one for which there is most evidence."""

import math
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.discretization.candidates import Candidates
from roughsets.discretization.evidence import interval_scores, prior_of
from roughsets.discretization.programming import UNLIMITED, best_partition, best_rising_partition
from roughsets.partitions import SortedCounts


class Proposal(NamedTuple):
    """An attribute's best cuts or groups, and the nats by which they beat leaving it whole."""

    evidence: float
    parts: list[Any]


NO_PROPOSAL = Proposal(-math.inf, [])


def best_cuts(counts: SortedCounts, bins: int | None, worths: Array, monotone: bool) -> Proposal:
    """Return the best partition into at most `bins` intervals.

    A row of each class has its `worths` toward the least size of an interval, which is 1. The
    partition is exact over the `Candidates`. Each cut costs the nats that name it: half of the
    prior lies on the round boundaries, and half on all. So a weak effect can afford a round cut,
    and a sharp one gets its exact place.
    """
    if len(counts.values) < 2:
        return NO_PROPOSAL
    boundaries, under, is_round = Candidates.of(counts)
    sizes, room = under[-1].tolist(), under @ worths
    if 0 in sizes:
        under = under.compress(under[-1] > 0, axis=1)
        sizes = under[-1].tolist()
    if len(sizes) < 2 or room[-1] < 2:
        return NO_PROPOSAL
    # A scorecard adds up weak effects, so there a round cut costs only Akaike's one nat.
    n_round = int(np.count_nonzero(is_round)) - 2  # the two ends are no cuts
    round_cost = 1 if monotone else math.log(2 * max(n_round, 1))
    costs = np.where(is_round, round_cost, math.log(2 * (len(counts.values) - 1)))
    costs[0] = 0
    if monotone:
        evidence, places = _monotone(under, is_round, costs, bins, room)
    else:
        scores = interval_scores(prior_of(tuple(sizes)), under, costs, room)
        score, places = best_partition(scores, UNLIMITED)
        if bins and len(places) >= bins:
            score, places = best_partition(scores, np.zeros(bins))
        evidence = score - scores[-1, 0]
    return Proposal(evidence, counts.cuts_at(boundaries[places])) if places else NO_PROPOSAL


def _monotone(
    under: Array, is_round: Array, costs: Array, bins: int | None, room: Array
) -> tuple[float, list[int]]:
    """Let each class's rate rise in turn. Naming the direction costs one bit."""
    found = []
    for ordered in (under, under[:, ::-1].copy()):
        gain, places = best_rising_partition(ordered, is_round, costs, room, 0)
        if bins and len(places) >= bins:
            gain, places = best_rising_partition(ordered, is_round, costs, room, bins)
        found.append((gain - math.log(2), places))
    return max(found)
