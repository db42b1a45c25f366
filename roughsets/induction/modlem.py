"""Stefanowski's MODLEM: add the value or threshold that leaves the least entropy.

DOMLEM is the same search with thresholds in one direction only, judged by confidence. There a
missing cell is as good as any value, so no condition on it keeps its row out.

The published MODLEM [1]_ takes the entropy of the decision classes. Ours is that of the objects
still to be covered against those to be kept out, and only conditions that raise the share of the
former compete while there are any. A threshold lies halfway through the table's values between
two objects that are left. "Is missing" is a condition too.

References
----------
.. [1] J. Stefanowski, On Rough Set Based Approaches to Induction of Decision Rules, 1998.
"""

from collections.abc import Iterator

import numpy as np

from roughsets._compiled import Array, kernel
from roughsets.induction.covering import Grower
from roughsets.induction.index import Index
from roughsets.measures import entropy_terms

#: The conditions that an attribute may get, as bits.
EQUAL, AT_MOST, AT_LEAST, MISSING = 1, 2, 4, 8
# The states of a row. The last two also name the counts of a run of equal codes.
_GONE, _GOAL, _OUTSIDE = 0, 1, 2
_CODE = 0
_NO_ROWS = np.empty(0, np.int64)
_MODLEM, _DOMLEM = range(2)
_LAST_RESORT = -(2.0**63)  # a merit under that of any condition which raises the goal's share


def grower(
    index: Index, forms: Array | None = None, allowed: int = 0, barred: Array = _NO_ROWS
) -> Grower:
    """With the `forms` of each attribute's conditions, grow as DOMLEM does.

    A premise may then cover `allowed` outside rows, but none of the rows that `barred` lists.
    """
    method = _MODLEM if forms is None else _DOMLEM
    f = entropy_terms(len(index.table)).f
    if forms is None:
        forms = np.where(index.is_ranged, AT_MOST | AT_LEAST, EQUAL) | MISSING
    order = np.argsort(index.codes, axis=1, kind="stable")
    # A row's number with its code above it, so that a scan reads one array.
    ranked = np.take_along_axis(index.codes, order, 1).astype(np.int64) << 32 | order

    def premises(uncovered: Array, outside: Array) -> Iterator[Array]:
        entries = ranked.copy()
        scratch = np.empty_like(ranked)
        size, all_outside = len(outside), int(np.count_nonzero(outside))
        if_covered = outside.view(np.uint8) * np.uint8(_OUTSIDE)
        while True:
            states = uncovered.view(np.uint8) + if_covered
            size = _drop_gone(entries, size, states, entries)
            premise = []
            source, left, n_outside = entries, size, all_outside
            while n_outside > allowed or (n_outside and np.count_nonzero(states[barred])):
                condition, n_outside = _best(source, left, states, forms, index.last, method, f)
                premise.append(condition)
                if n_outside:
                    left = _narrow(source, left, states, condition, index.last, method, scratch)
                source = scratch
            yield np.array(premise, np.int64).reshape(-1, 3)

    return premises


@kernel
def _drop_gone(entries: Array, size: int, states: Array, kept: Array) -> int:
    """Copy each attribute's first `size` entries, but for rows that are gone; count them."""
    count = 0
    for attribute in range(len(entries)):
        source, target = entries[attribute], kept[attribute]
        count = 0
        for i in range(size):
            entry = source[i]
            target[np.uint64(count)] = entry
            count += states[np.uint32(entry)] != _GONE  # with no branch, for speed
    return count


@kernel
def _narrow(
    entries: Array, size: int, states: Array, condition: tuple[int, int, int], last: Array,
    method: int, kept: Array,
) -> int:  # fmt: skip
    """Keep the rows that meet a condition, and for DOMLEM the outside rows that might."""
    attribute, low, high = condition
    for entry in entries[attribute, :size]:
        code, row = entry >> 32, np.uint32(entry)
        might_meet = method == _DOMLEM and code > last[attribute] and states[row] == _OUTSIDE
        if not (low <= code <= high or might_meet):
            states[row] = _GONE
    return _drop_gone(entries, size, states, kept)


@kernel
def _count_runs(entries: Array, states: Array, runs: Array) -> int:
    """Write each code, with the goal and outside rows up to it, from ``runs[1]``; count them."""
    count = goal = 0
    previous = -1
    for i in range(len(entries)):  # with no branch: each row of a run writes over the one before
        code = entries[i] >> 32
        count += code != previous
        goal += states[np.uint32(entries[i])] == _GOAL
        run = np.uint64(count)
        runs[run, _CODE] = code
        runs[run, _GOAL] = goal
        runs[run, _OUTSIDE] = i + 1 - goal
        previous = code
    return count


@kernel
def _merit(
    goal: int, outside: int, all_goal: int, all_outside: int, method: int, f: Array
) -> float:
    """Judge a condition by the rows that it keeps of those that are left."""
    if not goal or outside == all_outside:
        return -np.inf
    if method == _DOMLEM:
        return goal / (goal + outside)
    lost_goal, lost_outside = all_goal - goal, all_outside - outside
    bits = f[goal + outside] - f[goal] - f[outside]
    bits += f[lost_goal + lost_outside] - f[lost_goal] - f[lost_outside]
    return float(-bits) if goal * all_outside > outside * all_goal else _LAST_RESORT


@kernel
def _best(
    entries: Array, size: int, states: Array, allowed: Array, last: Array, method: int, f: Array
) -> tuple[tuple[int, int, int], int]:
    """Return the best condition and the outside rows that meet it. Ties go to more goal rows."""
    runs = np.zeros((size + 2, 3), np.int64)
    condition = 0, 0, 0
    its_merit = -np.inf
    its_goal = its_outside = 0
    for j in range(len(entries)):
        n_runs = _count_runs(entries[j, :size], states, runs)
        has_missing = runs[n_runs, _CODE] > last[j]
        known = n_runs - 1 if has_missing else n_runs
        all_goal, all_outside = runs[n_runs, _GOAL], runs[n_runs, _OUTSIDE]
        might_meet = all_outside - runs[known, _OUTSIDE] if method == _DOMLEM else 0
        for run in range(1, n_runs + 1):
            if runs[run, _GOAL] == runs[run - 1, _GOAL]:
                continue
            forms = _forms_worth_trying(runs, run, known, allowed[j])
            while forms:
                form = forms & -forms  # the lowest bit
                forms ^= form
                first = 1 if form == AT_MOST else run
                final = known if form == AT_LEAST else run
                goal = runs[final, _GOAL] - runs[first - 1, _GOAL]
                outside = runs[final, _OUTSIDE] - runs[first - 1, _OUTSIDE] + might_meet
                merit = _merit(goal, outside, all_goal, all_outside, method, f)
                if merit > its_merit or (merit == its_merit and goal > its_goal):
                    low, high = _codes(runs, run, known, last[j], form, method == _MODLEM)
                    condition = j, low, high
                    its_merit, its_goal, its_outside = merit, goal, outside
    return condition, its_outside


@kernel
def _forms_worth_trying(runs: Array, run: int, known: int, allowed: int) -> int:
    """A range is best ended at a run with goal rows, and just short of one with outside rows."""
    if run > known:
        return int(allowed & MISSING)
    may_end = (run == known) | (runs[run + 1, _OUTSIDE] > runs[run, _OUTSIDE])
    may_start = (run == 1) | (runs[run - 1, _OUTSIDE] > runs[run - 2, _OUTSIDE])
    forms = EQUAL + AT_MOST * may_end + AT_LEAST * may_start  # with no branch, for speed
    return int(allowed & forms)


@kernel
def _codes(
    runs: Array, run: int, known: int, last: int, form: int, halfway: bool
) -> tuple[int, int]:
    """Return a condition's range. A threshold stands at its run, or halfway to the next."""
    code = runs[run, _CODE]
    if form == AT_MOST:
        beyond = (code + runs[run + 1, _CODE]) // 2 if run < known else last
        high = beyond if halfway else code
        return 0, high
    if form == AT_LEAST:
        beyond = (runs[run - 1, _CODE] + code) // 2 + 1 if run > 1 else 0
        low = beyond if halfway else code
        return low, last
    return code, code
