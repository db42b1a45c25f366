"""Which attributes a sufficient set cannot do without."""

from collections.abc import Sequence
from typing import Any

from roughsets._progress import tracked
from roughsets.search.criterion import Criterion


def pruned(
    criterion: Criterion[Any], chosen: Sequence[int], required: Sequence[int] = ()
) -> list[int]:
    """Drop attributes from a sufficient set, the last first, until no single one can go."""
    goal = criterion.goal
    base = goal.extend(goal.start(), required)
    kept = _needed(goal, base, chosen, drop=True)
    while not goal.monotone and kept != list(chosen):  # one loss can make another needless
        chosen = kept
        kept = _needed(goal, base, chosen, drop=True)
    return kept


def indispensable(
    criterion: Criterion[Any], positions: Sequence[int], beside: Sequence[int] = ()
) -> list[int]:
    """Return each of `positions` without which the others, and those `beside` them, fall short."""
    goal = criterion.goal
    base = goal.extend(goal.start(), beside)
    if goal.monotone:
        return _needed(goal, base, positions, drop=False)
    found = []
    for position in tracked(positions, "Trying without each", "attributes"):
        others = [each for each in positions if each != position]
        if not goal.suffices(goal.extend(base, others)):
            found.append(position)
    return found


def _needed(goal: Criterion[Any], state: Any, positions: Sequence[int], *, drop: bool) -> list[int]:
    """Return those of the sufficient `positions` whose removal makes them insufficient.

    With `drop`, each one that can go does go. Without, each is tried against all the others.
    Halving the list lets the tries share their states: m attributes cost at most m log m passes,
    and far fewer where half of them already settle most rows.
    """
    if not positions or goal.suffices(state):
        return []
    if len(positions) == 1:
        return list(positions)
    middle = len(positions) // 2
    early, late = positions[:middle], positions[middle:]
    late_needed = _needed(goal, goal.extend(state, early), late, drop=drop)
    others = late_needed if drop else late
    return _needed(goal, goal.extend(state, others), early, drop=drop) + late_needed
