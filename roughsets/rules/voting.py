"""How exact rules vote. Weights are whole numbers, so that SQL can reach the very same decisions.

The scheme is that of LERS [1]_: rules that match in full vote, and failing those, rules that match
in part. LERS weighs a rule by its objects times its length, and a partial match also by the share
of its conditions that hold. We leave the length out, divide by 16 for each further condition that
fails, and allow at most three to fail.

Rules for unions of ordered classes vote instead on each question "is the class at least c?", and a
row gets the highest class that wins. Partial matches settle only the questions that full ones leave
open. A better row meets more "at least" rules and fewer "at most" ones, so it never does worse.

References
----------
.. [1] J. W. Grzymala-Busse, A New Version of the Rule Induction System LERS, 1997.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array, in_parallel, kernel
from roughsets.learning import flag_codes
from roughsets.rules.conditions import Bound, codes_meeting
from roughsets.rules.new_rows import NewRows
from roughsets.rules.rule import Rule

#: What a rule's objects count for, when a row fails one of its conditions, two or three.
PARTIAL = (256, 16, 1)
_UNION = 1024  # votes for each object, beside which one more only breaks ties
_VOTES_AT_A_TIME = 2**18
_FEWEST_ROWS = 256
_CHUNK = 2048


class Ballot(NamedTuple):
    """A rule's vote for a class: ``weights[k]`` where a row fails k of its conditions."""

    rule: Rule
    decision: Any
    weights: tuple[int, ...]


def ballots(rules: Iterable[Rule], *, partial: bool, ordered: bool) -> Iterator[Ballot]:
    """Yield the votes of rules that match in full, or else of those that match in part."""
    for rule in rules:
        factors = (0, *PARTIAL)[: rule.length] if partial else (1,)
        for decision, weight in (_on_thresholds if ordered else _for_classes)(rule).items():
            if weight and any(factors):
                yield Ballot(rule, decision, tuple(weight * factor for factor in factors))


def _for_classes(rule: Rule) -> dict[Any, int]:
    """A rule for "at least c" votes for each class of the union, and a little more for c."""
    if not isinstance(rule.decision, Bound):
        return {rule.decision: rule.objects}
    return {each: rule.objects * _UNION + (each == rule.decision.value) for each in rule.classes}


def _on_thresholds(rule: Rule) -> dict[Any, int]:
    """Vote for reaching each class up to the rule's own, or against reaching any above it."""
    order = rule.decision.order
    end = order.index(rule.decision.value) + 1
    if rule.decision.upward:
        return dict.fromkeys(order[1:end], rule.objects)
    return dict.fromkeys(order[end:], -rule.objects)


def count_votes(
    rules: Sequence[Rule],
    classes: Sequence[Any],
    rows: NewRows,
    use: Callable[[Array, Array], Array],
    *,
    ordered: bool = False,
) -> tuple[Array, Array]:
    """Return what `use` makes of the votes, and flags for the rows that full matches leave open.

    `use` gets the votes by row and class, and those flags, for some rows at a time. So the votes
    are never all in memory. If `ordered`, they are the net votes for reaching each class.
    """
    columns = [*(column.codes for column in rows.columns.values()), *rows.wild.values()]
    n_rows = rows.universe.size
    step = _CHUNK if rows.wild else max(_FEWEST_ROWS, _VOTES_AT_A_TIME // len(classes))
    kind = np.result_type(np.uint8, *{each.dtype for each in columns})

    @cache
    def counter(*, partial: bool) -> Callable[[Array], Array]:
        return _counter(list(ballots(rules, partial=partial, ordered=ordered)), classes, rows)

    unmatched = np.empty(n_rows, np.bool_)
    no_rows = use(np.zeros((0, len(classes)), np.int64), unmatched[:0])
    results = np.empty((n_rows, *no_rows.shape[1:]), no_rows.dtype)

    def of_rows(part: slice) -> None:
        for start in range(part.start, part.stop, step):
            stop = min(start + step, part.stop)
            codes = np.array([each[start:stop] for each in columns], kind)
            codes = codes.reshape(len(columns), stop - start)  # even with no columns
            votes = counter(partial=False)(codes)
            is_open = ~votes[1:].all(axis=0) if ordered else ~votes.any(axis=0)
            unmatched[start:stop] = is_open
            if is_open.any():
                in_full = votes[:, is_open]
                in_part = counter(partial=True)(codes.compress(is_open, axis=1))
                votes[:, is_open] = np.where(in_full == 0, in_part, in_full)
            results[start:stop] = use(votes.T, unmatched[start:stop])

    in_parallel(of_rows, n_rows, len(rules) + len(classes))
    return results, unmatched


def _counter(
    cast: Sequence[Ballot], classes: Sequence[Any], rows: NewRows
) -> Callable[[Array], Array]:
    """Return a function from codes, by attribute and row, to votes by class and row.

    After the attributes' codes come the flags of their wild cells.
    """
    place_of = {name: place for place, name in enumerate(rows.columns)}
    wild_of = {name: place for place, name in enumerate(rows.wild, len(place_of))}
    class_of = {decision: code for code, decision in enumerate(classes)}
    sets: list[tuple[str, range | Array]] = []  # each becomes one more row of codes, of 0 and 1

    @cache
    def as_range(name: str, condition: Any) -> tuple[int, int, int]:
        meeting = codes_meeting(condition, rows.columns[name].domain)
        if isinstance(meeting, range) and name not in wild_of:
            return place_of[name], meeting.start, meeting.stop - 1
        sets.append((name, meeting))
        return len(place_of) + len(wild_of) + len(sets) - 1, 1, 1

    rules = {id(ballot.rule): ballot.rule for ballot in cast}
    of_rules = {
        key: list(starmap(as_range, each.conditions.items())) for key, each in rules.items()
    }
    ranges = [each for ballot in cast for each in of_rules[id(ballot.rule)]]
    conditions = np.array(ranges, np.int64).reshape(-1, 3)
    conditions[conditions[:, 1] > conditions[:, 2], 1:] = 1, 0  # an empty range, in any type
    starts = np.cumsum([0, *(ballot.rule.length for ballot in cast)])
    chosen = np.array([class_of[ballot.decision] for ballot in cast], np.int64)
    weights = np.zeros((len(cast), len(PARTIAL) + 1), np.int64)
    for row, ballot in zip(weights, cast, strict=True):
        row[: len(ballot.weights)] = ballot.weights

    def flags(codes: Array, name: str, members: range | Array) -> Array:
        met = flag_codes(codes[place_of[name]], members)
        return met | codes[wild_of[name]] if name in wild_of else met

    def count(codes: Array) -> Array:
        if sets:
            codes = np.vstack([codes, *(flags(codes, *each) for each in sets)])
        votes = np.zeros((len(classes), codes.shape[1]), np.int64)
        _add_votes(codes, conditions, starts, chosen, weights, votes)
        return votes

    return count


@kernel
def _add_votes(
    codes: Array, conditions: Array, starts: Array, classes: Array, weights: Array, votes: Array
) -> None:
    """Add to each row's `votes` each rule's weight for the number of conditions that it fails.

    Rule r has ``conditions[starts[r]:starts[r + 1]]``, whose ranges are in the type of `codes`.
    """
    failed = np.empty(_CHUNK, np.uint16)
    for first in range(0, codes.shape[1], _CHUNK):
        size = min(_CHUNK, codes.shape[1] - first)
        for rule in range(len(classes)):
            for i in range(size):
                failed[i] = 0
            for place in range(starts[rule], starts[rule + 1]):
                column = codes[conditions[place, 0], first:]
                low = codes.dtype.type(conditions[place, 1])
                high = codes.dtype.type(conditions[place, 2])
                for i in range(size):  # with no branch, here and below, so that it vectorizes
                    failed[i] += (column[i] < low) | (column[i] > high)
            tally = votes[classes[rule], first:]
            for count, weight in enumerate(weights[rule]):
                if weight:
                    for i in range(size):
                        tally[i] += weight * (failed[i] == np.uint16(count))
