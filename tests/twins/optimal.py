"""The optimal cuts and groups, by trying every partition."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise

from tests.twins.selection import even_boundaries


def log_chance(labels, everyone):
    """Predict the labels one after another, from the prior's counts and those seen so far."""
    shares = {label: count / len(everyone) for label, count in Counter(everyone).items()}
    strength = (len(shares) - 1) / sum(share * (1 - share) for share in shares.values())
    seen, total = Counter(), 0
    for before, label in enumerate(labels):
        total += math.log((strength * shares[label] + seen[label]) / (strength + before))
        seen[label] += 1
    return total


def log_likelihood(labels):
    return sum(count * math.log(count / len(labels)) for count in Counter(labels).values())


def candidates(x, y):
    """Return the values that may start an interval, and the round ones among them."""
    found = set(even_boundaries(x, 20 * (len(x).bit_length() // 2)))
    for low, high in pairwise([-math.inf, *sorted(found), math.inf]):
        inside = [(value, label) for value, label in zip(x, y, strict=True) if low <= value < high]

        def purity(start, inside=inside):
            sides = filter(None, split(*zip(*inside, strict=True), [start]))
            return sum(Fraction(n * n, len(side)) for side in sides for n in Counter(side).values())

        starts = sorted({value for value, _ in inside})
        purest = [start for start in starts if purity(start) == max(map(purity, starts))]
        if starts[0] not in purest:
            found |= {purest[0], purest[-1]}
    return sorted(found), set(even_boundaries(x, 20))


def split(x, y, starts):
    ends = pairwise([-math.inf, *starts, math.inf])
    return [[c for v, c in zip(x, y, strict=True) if low <= v < high] for low, high in ends]


def evidence(x, y, starts, round_ones, fewest=1, monotone=False):
    """Return the nats by which a partition beats one interval."""
    parts = split(x, y, starts)
    if min(map(len, parts)) < fewest:
        return -math.inf
    round_cost = 1 if monotone else math.log(2 * len(round_ones))
    fine_cost = math.log(2 * (len(set(x)) - 1))
    cost = sum(round_cost if start in round_ones else fine_cost for start in starts)
    if not monotone:
        return sum(log_chance(part, y) for part in parts) - log_chance(y, y) - cost
    steps = [b - a for a, b in pairwise(sum(part) / len(part) for part in parts)]
    if not (all(step > 0 for step in steps) or all(step < 0 for step in steps)):
        return -math.inf
    return sum(map(log_likelihood, parts)) - log_likelihood(y) - cost - math.log(2)


def most_evidence(x, y, bins=None, **limits):
    """Try every set of candidates. Leaving the attribute whole has an evidence of 0."""
    values, round_ones = candidates(x, y)
    sizes = range(1, bins or len(values) + 1)
    partitions = (starts for size in sizes for starts in combinations(values, size))
    return max([0, *(evidence(x, y, each, round_ones, **limits) for each in partitions)])


def evidence_of_groups(x, y, groups):
    if len(groups) < 2:
        return 0
    parts = [[c for v, c in zip(x, y, strict=True) if v in group] for group in groups]
    n_values, n_groups = len(set(x)), len(groups)
    cost = math.log(n_values * n_groups**n_values / math.factorial(n_groups))
    return sum(log_chance(part, y) for part in parts) - log_chance(y, y) - cost


def groupings(values):
    """Yield every partition of a list."""
    if not values:
        yield []
        return
    for others in groupings(values[1:]):
        yield [[values[0]], *others]
        for place, group in enumerate(others):
            yield [*others[:place], [values[0], *group], *others[place + 1 :]]


def merges(x, y):
    """Yield the groupings that arise as the best merge is made again and again."""
    groups = [[value] for value in sorted(set(x))]
    while len(groups) > 1:
        yield groups
        merged = (
            [a + b, *(each for each in groups if each not in (a, b))]
            for a, b in combinations(groups, 2)
        )
        groups = max(merged, key=lambda each: evidence_of_groups(x, y, each))
    yield groups
