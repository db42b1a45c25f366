"""The best partition of a numeric attribute: the one for which there is most evidence."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.discretization.candidates import Candidates
from roughsets.discretization.evidence import prior_of
from roughsets.discretization.programming import best_partitions, best_rising_partition
from roughsets.partitions import ManyCounts


class Proposal(NamedTuple):
    """An attribute's best cuts or groups, and the nats by which they beat leaving it whole."""

    evidence: float
    parts: list[Any]


NO_PROPOSAL = Proposal(-math.inf, [])


def best_cuts(
    many: ManyCounts, bins: int | None, worths: Array, monotone: bool
) -> Iterator[tuple[int, float, Array]]:
    """Yield each attribute that gains by a partition, its evidence, and its boundaries in `many`.

    There are at most `bins` intervals. A row of each class has its `worths` toward the least size
    of an interval, which is 1. The partition is exact over the `Candidates`. Each cut costs the
    nats that name it: half of the prior lies on the round boundaries, and half on all. So a weak
    effect can afford a round cut, and a sharp one gets its exact place.
    """
    boundaries, ends, under, is_round = Candidates.of(many)
    sizes, room = np.diff(under[ends], axis=0), under @ worths
    n_round = np.diff(is_round.cumsum()[ends]) - 1  # the two ends are no cuts
    # A scorecard adds up weak effects, so there a round cut costs only Akaike's one nat.
    round_costs = np.ones(len(sizes)) if monotone else np.log(2 * n_round.clip(min=1))
    other_costs = np.log(2 * (np.diff(many.firsts) - 1).clip(min=1))
    owners = np.repeat(np.arange(len(sizes)), np.diff(ends))
    costs = np.append(np.where(is_round[:-1], round_costs[owners], other_costs[owners]), 0)
    costs[ends] = 0
    evidence, is_cut = np.zeros(len(sizes)), np.zeros(len(boundaries), np.bool_)
    may_gain = (np.diff(ends) > 1) & (np.diff(room[ends]) >= 2)
    for class_sizes, attributes in _by_class_sizes(sizes, may_gain):
        present = under.compress(class_sizes > 0, axis=1)
        spans = np.column_stack([ends[attributes], ends[attributes + 1] + 1])
        if monotone:
            found = _each_monotone(present, is_round, costs, room, spans, bins)
        else:
            prior = prior_of(tuple(class_sizes[class_sizes > 0].tolist()))
            found = best_partitions(prior, present, costs, room, spans, np.zeros(0))
            if bins and np.diff(found[1].cumsum()[ends]).max() >= bins:
                found = best_partitions(prior, present, costs, room, spans, np.zeros(bins))
        evidence[attributes] = found[0]
        is_cut |= found[1]
    for j in np.flatnonzero(evidence > 0).tolist():
        own = slice(ends[j], ends[j + 1])
        if is_cut[own].any():
            yield j, evidence.item(j), boundaries[own][is_cut[own]]


def _by_class_sizes(sizes: Array, flags: Array) -> Iterator[tuple[Array, Array]]:
    """Yield the flagged attributes that have two classes or more, in sets that share a prior."""
    attributes = np.flatnonzero(flags & (np.count_nonzero(sizes, axis=1) > 1))
    attributes = attributes[np.lexsort(sizes[attributes].T)]
    is_new = np.diff(sizes[attributes], axis=0).any(axis=1)
    for alike in np.split(attributes, np.flatnonzero(is_new) + 1) if len(attributes) else ():
        yield sizes[alike[0]], alike


def _each_monotone(
    under: Array, is_round: Array, costs: Array, room: Array, spans: Array, bins: int | None
) -> tuple[Array, Array]:
    """Do as `best_partitions` for two classes, whose rate may only rise or only fall."""
    evidence, is_cut = np.empty(len(spans)), np.zeros(len(under), np.bool_)
    for span, (start, stop) in enumerate(spans.tolist()):
        own, its_room = under[start:stop] - under[start], room[start:stop] - room[start]
        evidence[span], places = _monotone(
            own, is_round[start:stop], costs[start:stop], bins, its_room
        )
        is_cut[start:stop][places] = True
    return evidence, is_cut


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
