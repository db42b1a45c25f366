"""Rule induction, one condition at a time.

A row is a tuple of values, with None for a missing one and "*" for any. A condition is an
attribute's position and the set of its values that meet it, and a premise is a list of conditions.
Sets of objects are sets of row numbers.
Where candidates tie to the end, `min` and `max` take the first.
"""

import math
from collections import Counter
from fractions import Fraction
from functools import partial


def meeting(rows, premise, among):
    return {
        i for i in among if all(rows[i][j] in values or rows[i][j] == "*" for j, values in premise)
    }


def values_of(rows, j, among):
    """Return the known values of an attribute among some objects, in rising order."""
    return sorted({rows[i][j] for i in among} - {None, "*"})


def scale_of(rows, j):
    return values_of(rows, j, range(len(rows)))


def bits(*sizes):
    """Return the entropy of a group with these class sizes, times its size."""
    return sum(size * math.log2(sum(sizes) / size) for size in sizes if size)


def equalities(rows, j, among):
    """Return a condition for each value among the objects, with "is missing" last."""
    missing = [None] if any(rows[i][j] is None for i in among) else []
    return [(j, {value}) for value in values_of(rows, j, among) + missing]


def thresholds(rows, j, among):
    """Return "at most" and "at least" each value among the objects, and then "is missing".

    Of the table's values between two neighbours among the objects, each side takes half.
    """
    scale = scale_of(rows, j)
    places = [scale.index(value) for value in values_of(rows, j, among)]
    conditions = []
    for k, place in enumerate(places):
        start = (places[k - 1] + place) // 2 + 1 if k > 0 else 0
        end = (place + places[k + 1]) // 2 + 1 if k + 1 < len(places) else len(scale)
        conditions += [(j, set(scale[:end])), (j, set(scale[start:]))]
    return conditions + [each for each in equalities(rows, j, among) if each[1] == {None}]


def bounds(rows, j, among, direction):
    """Return "at least" each value among the objects, or for a negative direction "at most"."""
    scale = scale_of(rows, j)
    return [
        (j, {other for other in scale if direction * other >= direction * value})
        for value in values_of(rows, j, among)
    ]


def grown(rows, goal, outside, best_condition, too_many=bool):
    """Add the best condition until no outside object meets them all, or not too many."""
    premise = []
    while too_many(outside):
        premise.append(best_condition(rows, goal, outside))
        goal, outside = meeting(rows, premise, goal), meeting(rows, premise, outside)
    return premise


def lem2_condition(rows, goal, outside):
    """Take the value of the most goal objects, and then of the fewest outside ones.

    Ties are judged on the objects that the rule still covers, not on the whole table. A value that
    all of those have is no candidate. The package weighs only the first 64 values that tie.
    """

    def merit(condition):
        return len(meeting(rows, [condition], goal)), -len(meeting(rows, [condition], outside))

    candidates = [each for j in range(len(rows[0])) for each in equalities(rows, j, goal)]
    return max(
        (each for each in candidates if merit(each) != (len(goal), -len(outside))), key=merit
    )


def modlem_condition(rows, goal, outside, ranged):
    """Take the condition that leaves the least entropy, and then that of the most goal objects.

    The entropy is that of goal against outside, on both sides of the condition, so objects that
    earlier rules cover do not count. Only conditions that raise the goal's share compete, while
    there are any.
    """
    merits = []
    for j in range(len(rows[0])):
        for condition in (thresholds if j in ranged else equalities)(rows, j, goal | outside):
            right, wrong = (len(meeting(rows, [condition], each)) for each in (goal, outside))
            if right and wrong < len(outside):
                entropy = bits(right, wrong) + bits(len(goal) - right, len(outside) - wrong)
                raises_share = right * len(outside) > wrong * len(goal)
                merits.append(
                    ((-round(entropy, 9) if raises_share else -math.inf, right), condition)
                )
    return max(merits, key=lambda each: each[0])[1]


def domlem_condition(rows, goal, outside, directions):
    """Take the bound of the highest confidence, and then that of the most goal objects.

    Confidence is among the goal and outside objects only: the union's other members count neither
    for a bound nor against it.
    """
    merits = []
    for j, direction in enumerate(directions):
        for condition in (
            bounds(rows, j, goal, direction) if direction else equalities(rows, j, goal)
        ):
            right, wrong = (len(meeting(rows, [condition], each)) for each in (goal, outside))
            if wrong < len(outside):
                merits.append(((Fraction(right, right + wrong), right), condition))
    return max(merits, key=lambda each: each[0])[1]


def block_premise(rows, goal, outside, decisions):
    """Take the largest block of the goal, the first by its values; the least Gain comes first."""

    def entropy_left(j):
        blocks = (meeting(rows, [each], everyone) for each in equalities(rows, j, everyone))
        return round(sum(bits(*Counter(decisions[i] for i in b).values()) for b in blocks), 9)

    everyone, sizes = range(len(rows)), Counter(rows[i] for i in goal)
    row = min(sizes, key=lambda row: (-sizes[row], [math.inf if v is None else v for v in row]))
    attributes = sorted(range(len(row)), key=lambda j: (entropy_left(j), j), reverse=True)
    return [(j, {row[j]}) for j in attributes]


def shortened(rows, premise, outside, too_many=bool):
    """Drop each condition that can go, the first first, and merge those on one attribute."""
    needed = []
    for place, condition in enumerate(premise):
        if too_many(meeting(rows, needed + premise[place + 1 :], outside)):
            needed.append(condition)
    merged = {}
    for j, values in needed:
        merged[j] = merged.get(j, values) & values
    return sorted(merged.items())


def widened(rows, premise, outside, discretized):
    """Let each interval in turn take in its neighbours, while no outside object gets in."""
    premise = list(premise)
    for place, (j, values) in enumerate(premise):
        if j in discretized and values != {None}:
            others, scale = premise[:place] + premise[place + 1 :], scale_of(rows, j)
            barred = values_of(rows, j, meeting(rows, others, outside))
            low = max((value for value in barred if value < min(values)), default=-math.inf)
            high = min((value for value in barred if value > max(values)), default=math.inf)
            premise[place] = j, {value for value in scale if low < value < high}
    return premise


def cover(
    rows,
    goal,
    outside,
    next_premise,
    discretized=(),
    is_allowed=lambda premise: True,
    too_many=bool,
):
    """Find premises until the goal is covered; drop those that others cover, the weakest first."""
    premises, uncovered = [], set(goal)
    while uncovered:
        premise = shortened(rows, next_premise(rows, uncovered, outside), outside, too_many)
        premise = widened(rows, premise, outside, discretized)
        uncovered -= meeting(rows, premise, uncovered)
        if is_allowed(premise):
            premises.append(premise)
    strongest_first = sorted(premises, key=lambda each: -len(meeting(rows, each, goal)))
    for premise in reversed(strongest_first):
        others = [each for each in premises if each is not premise]
        by_others = set().union(*(meeting(rows, each, goal) for each in others))
        if meeting(rows, premise, goal) <= by_others:
            premises = others
    return premises


def goal_of(rows, decisions, label, kind):
    """Return the objects that a class's rules must cover."""
    goal = set()
    for i, row in enumerate(rows):
        counts = Counter(d for other, d in zip(rows, decisions, strict=True) if other == row)
        least = {"certain": counts.total(), "possible": 1, "majority": max(counts.values())}[kind]
        if counts[label] >= least:
            goal.add(i)
    return goal


def induce(
    rows, decisions, method, kind, continuous=(), discretized=(), max_length=math.inf, min_support=1
):
    """Yield the class and the premise of each rule by "lem2", "modlem" or "blocks"."""
    by_entropy = partial(modlem_condition, ranged={*continuous, *discretized})
    next_premise = {
        "lem2": partial(grown, best_condition=lem2_condition),
        "modlem": partial(grown, best_condition=by_entropy),
        "blocks": partial(block_premise, decisions=decisions),
    }[method]
    everyone = set(range(len(rows)))
    for label in sorted(set(decisions)):
        goal = goal_of(rows, decisions, label, kind)
        members = {i for i in everyone if decisions[i] == label}

        def is_allowed(premise, members=members):
            return (
                len(premise) <= max_length and len(meeting(rows, premise, members)) >= min_support
            )

        for premise in cover(rows, goal, everyone - goal, next_premise, discretized, is_allowed):
            yield label, premise


def domlem(rows, decisions, directions, consistency=0, kind="certain"):
    """Yield each rule's union of classes and its premise, the narrowest unions first.

    `directions` has 1 for an attribute that rises with the class, -1 for one that falls, and 0 for
    one with no order. No cell may be missing.
    """

    def dominates(one, other, signs):
        cells = zip(rows[one], rows[other], signs, strict=True)
        return all(sign * a >= sign * b if sign else a == b for a, b, sign in cells)

    everyone = set(range(len(rows)))
    for side in (1, -1):
        signs, covered = [side * each for each in directions], set()
        best = partial(domlem_condition, directions=signs)
        cones = [{k for k in everyone if dominates(k, i, signs)} for i in range(len(rows))]
        classes = sorted(set(decisions), reverse=side == 1)
        for size in range(1, len(classes)):
            union = tuple(sorted(classes[:size]))
            inside = {i for i in everyone if decisions[i] in union}
            if kind == "possible":
                inside = set().union(*(cones[i] for i in inside))
            outside = everyone - inside
            allowed = Fraction(str(consistency)) * len(outside)
            lower = {i for i in inside if len(cones[i] & outside) <= allowed}
            positive = set().union(*(cones[i] for i in lower))

            def too_many(intruders, allowed=allowed, positive=positive):
                return len(intruders) > allowed or not intruders <= positive

            grow = partial(grown, best_condition=best, too_many=too_many)
            for premise in cover(rows, lower - covered, outside, grow, too_many=too_many):
                covered |= meeting(rows, premise, everyone)
                yield union, premise


def read_gaps(rows, missing):
    """Return the rows with "*" for each cell that stands for any value, and None for a lost one."""
    meaning = {"any": {None: "*"}, "lost": {"*": None}, "marked": {}}[missing]
    return [tuple(meaning.get(value, value) for value in row) for row in rows]


def seeds_of(rows, decisions, label, kind):
    """Return the characteristic sets that make up a class's concept approximation, by object."""
    seeds = {}
    for i, row in enumerate(rows):
        known = [(j, {value}) for j, value in enumerate(row) if value not in (None, "*")]
        granule = meeting(rows, known, range(len(rows)))
        counts = Counter(decisions[k] for k in granule)
        least = {"certain": len(granule), "possible": 1, "majority": max(counts.values())}
        if decisions[i] == label and counts[label] >= (
            least[kind] if kind in least else Fraction(str(kind)) * len(granule)
        ):
            seeds[i] = granule
    return seeds


def mlem2(rows, decisions, kind, ranged):
    """Yield the class and the premise of each rule. Every block is weighed at every step."""
    everyone = set(range(len(rows)))
    blocks = []
    for j in range(len(rows[0])):
        scale = scale_of(rows, j)
        if j in ranged:
            blocks += [(j, set(s)) for k in range(1, len(scale)) for s in (scale[:k], scale[k:])]
        else:
            blocks += [(j, {value}) for value in scale]
    members = [meeting(rows, [block], everyone) for block in blocks]

    def narrows(premise, j, values):
        so_far = set(scale_of(rows, j)).intersection(*(v for k, v in premise if k == j))
        is_new = j not in ranged and j not in dict(premise)
        return is_new or set() < so_far & values < so_far

    def next_premise(rows, goal, outside, seeds):
        premise, left = [], goal
        while meeting(rows, premise, outside):
            places = [p for p, b in enumerate(blocks) if narrows(premise, *b) and members[p] & left]
            if not places:
                return described(premise, left, seeds)
            best = max(places, key=lambda p: (len(members[p] & left), -len(members[p])))
            premise.append(blocks[best])
            left = left & members[best]
        is_ever_right = any(
            decisions[i] == decisions[min(seeds)] for i in meeting(rows, premise, everyone)
        )
        return premise if is_ever_right else described(premise, left, seeds)

    def described(premise, left, seeds):
        """Where gaps leave no block that helps, fall back on all the known values of a seed."""
        holders = [i for i in seeds if min(left) in seeds[i]]
        row = rows[min(left & seeds.keys() or holders)]
        own = []
        for j, value in enumerate(row):
            if value not in (None, "*") and j in ranged:
                scale = scale_of(rows, j)
                own += [
                    (j, {v for v in scale if v <= value}),
                    (j, {v for v in scale if v >= value}),
                ]
            elif value not in (None, "*"):
                own.append((j, {value}))
        last = [
            c
            for p, c in enumerate(premise)
            if not any(k == c[0] and v < c[1] for k, v in premise[p:])
        ]
        return own + [(j, values) for j, values in last if row[j] in values]

    for label in sorted(set(decisions)):
        seeds = seeds_of(rows, decisions, label, kind)
        goal = set().union(*seeds.values())
        for premise in cover(rows, goal, everyone - goal, partial(next_premise, seeds=seeds)):
            yield label, premise
