"""The best partition of a sequence, by dynamic programming. Bounds are unchecked.

Each kernel returns the best total score, and the places of the boundaries that give it. Where the
number of intervals matters, layer k holds the partitions into k of them. Where it does not, there
is one layer, which builds on itself.
"""

import numpy as np

from roughsets._compiled import Array, kernel

#: As `count_costs`: any number of intervals, at no cost.
UNLIMITED = np.zeros(0)


@kernel
def best_partition(scores: Array, count_costs: Array) -> tuple[float, list[int]]:
    """Maximize the intervals' ``scores[high, low]``, less ``count_costs[number of cuts]``."""
    size, layers = len(scores), len(count_costs) + 1
    step = min(layers - 1, 1)
    best = np.full((layers, size), -np.inf)
    previous = np.zeros((layers, size), np.int64)
    best[0, 0] = 0
    for layer in range(step, layers):
        for high in range(1, size):
            for low in range(high):
                score = best[layer - step, low] + scores[high, low]
                if score > best[layer, high]:
                    best[layer, high], previous[layer, high] = score, low
    last = step
    for layer in range(1, layers):
        best[layer, -1] -= count_costs[layer - 1]
        if best[layer, -1] > best[last, -1]:
            last = layer
    places = []
    layer, place = last, previous[last, -1]
    while place:
        places.append(place)
        layer -= step
        place = previous[layer, place]
    return best[last, -1], places[::-1]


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
