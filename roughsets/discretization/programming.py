"""The best partition of a sequence, by dynamic programming. Bounds are unchecked.

Where the number of intervals matters, layer k holds the partitions into k of them. Where it does
not, there is one layer, which builds on itself.
"""

from typing import Any

import numpy as np

from roughsets._compiled import Array, in_parallel, kernel
from roughsets.discretization.evidence import Prior, score_intervals


def best_partitions(
    prior: Prior, under: Array, costs: Array, room: Array, spans: Array, count_costs: Array
) -> tuple[Array, Array]:
    """Return the evidence for each span's best partition, and flags for the cuts.

    `spans` has a row (start, stop) for each. `under` has the rows of each class under a boundary,
    and `costs` the cost of a cut there. Over an interval, `room` must rise by 1. So many cuts cost
    `count_costs` more; with none of those, there may be any number.
    """
    size, layers = int(np.diff(spans).max(initial=0)), len(count_costs) + 1
    evidence, is_cut = np.empty(len(spans)), np.zeros(len(under), np.bool_)

    def cut(part: slice) -> None:
        scratch = np.zeros((size, size)), np.zeros((2, size))
        tables = np.zeros((layers, size)), np.zeros((layers, size), np.int64)
        given = prior, under, costs, room, spans[part], count_costs
        _cut_each(*given, *scratch, *tables, evidence[part], is_cut)

    in_parallel(cut, len(spans), size**2 * (under.shape[1] + layers) / 2)
    return evidence, is_cut


@kernel
def _cut_each(
    prior: Prior, under: Array, costs: Array, room: Array, spans: Array, count_costs: Array,
    scores: Array, columns: Array, best: Array, previous: Array, evidence: Array, is_cut: Array,
) -> None:  # fmt: skip
    for span in range(len(spans)):
        start, stop = spans[span, 0], spans[span, 1]
        for high in range(stop - start):
            for low in range(high):
                has_room = room[start + high] - room[start + low] >= 1
                scores[high, low] = -costs[start + low] if has_room else -np.inf
        score_intervals(prior, under[start:stop], columns, scores)
        score = _flag_best(scores, count_costs, best, previous, is_cut[start:stop])
        evidence[span] = score - scores[stop - start - 1, 0]


@kernel
def _flag_best(
    scores: Array, count_costs: Array, best: Array, previous: Array, is_cut: Array
) -> Any:
    """Flag the cuts that maximize the intervals' ``scores[high, low]``, and return the total."""
    top, step = len(is_cut) - 1, 1 if len(count_costs) else 0
    for layer in range(len(best)):
        best[layer, 0] = -np.inf if layer else 0
        for high in range(1, top + 1):
            highest, its_low = -np.inf, 0
            for low in range(high if layer >= step else 0):
                score = best[layer - step, low] + scores[high, low]
                if score > highest:
                    highest, its_low = score, low
            best[layer, high], previous[layer, high] = highest, its_low
    last = step
    for layer in range(1, len(best)):
        best[layer, top] -= count_costs[layer - 1]
        if best[layer, top] > best[last, top]:
            last = layer
    layer, place = last, previous[last, top]
    while place:
        is_cut[place] = True
        layer -= step
        place = previous[layer, place]
    return best[last, top]


@kernel
def _log_likelihood(first: float, second: float) -> float:
    rows = first + second
    total = first * np.log(first / rows) if first else 0.0
    return float(total + second * np.log(second / rows) if second else total)


@kernel
def _hull_and_round(under: Array, is_round: Array, room: Array) -> Array:
    """Keep the round boundaries, and those at which the isotonic fit of the rate steps up."""
    corners = np.zeros(len(under), np.int64)
    is_kept = np.zeros(len(under), np.bool_)
    top = 0
    for new in range(1, len(under)):
        if new == len(under) - 1 or 1 <= room[new] <= room[-1] - 1:
            is_kept[new] = is_round[new]
            while top and _rate(under, corners[top - 1], corners[top]) >= _rate(
                under, corners[top], new
            ):
                top -= 1
            top += 1
            corners[top] = new
    for place in range(top + 1):
        is_kept[corners[place]] = True
    return np.flatnonzero(is_kept)


@kernel
def _rate(under: Array, low: int, high: int) -> float:
    first, second = under[high, 0] - under[low, 0], under[high, 1] - under[low, 1]
    return float(second / (first + second))


@kernel
def best_rising_partition(
    under: Array, is_round: Array, costs: Array, room: Array, most: int
) -> tuple[float, list[int]]:
    """Maximize the log-likelihood gained, less `costs`, while the second class's rate rises.

    `under` has the rows of two classes under each boundary. Over an interval, `room` must rise by
    1. There are at most `most`, unless that is 0. The state is the last interval, on whose rate
    the next one depends.
    """
    kept = _hull_and_round(under, is_round, room)
    size, step = len(kept), min(most, 1)
    rates = np.empty((size, size))
    best = np.full((most + 1, size, size), -np.inf)
    previous = np.zeros((most + 1, size, size), np.int64)
    for high in range(1, size):
        for low in range(high):
            first = under[kept[high], 0] - under[kept[low], 0]
            second = under[kept[high], 1] - under[kept[low], 1]
            rates[high, low] = rate = second / (first + second)
            if room[kept[high]] - room[kept[low]] < 1:
                continue
            score = _log_likelihood(first, second) - costs[kept[low]]
            if low == 0:
                best[step, high, 0] = score
            for layer in range(step, most + 1):
                for lower in range(low):
                    total = best[layer - step, low, lower] + score
                    if total > best[layer, high, low] and rates[low, lower] < rate:
                        best[layer, high, low], previous[layer, high, low] = total, lower
    layer, high, low = step, size - 1, 0
    for each_layer in range(step, most + 1):
        for each_low in range(high):
            if best[each_layer, high, each_low] > best[layer, high, low]:
                layer, low = each_layer, each_low
    gain = best[layer, high, low] - _log_likelihood(under[-1, 0], under[-1, 1])
    places = []
    while low:
        places.append(kept[low])
        layer, high, low = layer - step, low, int(previous[layer, high, low])
    return gain, places[::-1]
