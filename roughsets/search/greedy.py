"""The greedy search: add the best attribute until the set suffices, or until none gains."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets._progress import progress
from roughsets.measures import are_tied, float_levels
from roughsets.search.criterion import NEVER, Criterion, Valued
from roughsets.search.pruning import pruned


class Grown(NamedTuple):
    """The candidates that were `chosen`, in order, and whether they `suffice`."""

    chosen: list[int]
    suffice: bool


def grow(
    criterion: Criterion[Any],
    candidates: Sequence[int] | Array,
    required: Sequence[int] = (),
    max_length: float = math.inf,
) -> Grown:
    """Add the best candidate beside the `required` ones, until they suffice or none may join."""
    left = np.asarray(candidates, np.int64)
    state = criterion.extend(criterion.start(), required)
    chosen: list[int] = []
    with progress("Searching for a reduct", "attributes") as advance:
        while not criterion.suffices(state):
            if len(chosen) >= max_length or not len(left):
                return Grown(chosen, suffice=False)
            scores = criterion.scores(state, left)
            best = left.item(scores.argmax())
            left = left[(scores > NEVER) & (left != best)]
            state = criterion.extend(state, [best])
            chosen.append(best)
            advance(1)
    return Grown(chosen, suffice=True)


def grow_while_gaining(
    criterion: Valued[Any], candidates: Sequence[int], threshold: float
) -> list[int]:
    """Add the candidate of the highest value, while that is a gain of more than `threshold`."""
    left = list(candidates)
    state = criterion.start()
    value = criterion.value(state)
    chosen: list[int] = []
    with progress("Searching for a reduct", "attributes") as advance:
        while left:
            values = criterion.values(state, np.array(left))
            best = int(float_levels(values).argmax())
            to_beat = -math.inf if math.isnan(value) else value + threshold
            value = values.item(best)
            if not value > to_beat or are_tied(value, to_beat):
                break
            chosen.append(left.pop(best))
            state = criterion.extend(state, chosen[-1:])
            advance(1)
    return chosen


def grow_and_prune(
    criterion: Criterion[Any],
    candidates: Sequence[int] | Array,
    required: Sequence[int] = (),
    max_length: float = math.inf,
) -> Grown:
    """Grow a set, and if it suffices, drop the attributes that later ones have made needless.

    References
    ----------
    .. [1] Y. Yao, Y. Zhao and J. Wang, On Reduct Construction Algorithms, 2006, where this is
       the addition-deletion strategy.
    """
    grown = grow(criterion, candidates, required, max_length)
    if not grown.suffice:
        return grown
    return Grown(pruned(criterion, grown.chosen, required), suffice=True)
