"""One attribute's cuts: checking them, and spelling them."""

import math
import numbers
import sys
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any

from roughsets._compiled import Array
from roughsets.discretization.groups import Groups
from roughsets.errors import RoughSetsError
from roughsets.schema import as_list, as_number, as_time, object_array, quantity_of, spelled

PRINTED_CUTS = 8


class Points(tuple[Any, ...]):
    """Cuts that know the `Cuts` from which they were taken, as `Groups` do."""

    origin: Any = None


def are_groups(given: Any) -> bool:
    """Say whether these are lists of values, and not cuts."""
    is_filled = isinstance(given, list | tuple) and len(given) > 0
    return is_filled and all(isinstance(each, list | tuple) for each in given)


@lru_cache(maxsize=2**10)  # most attributes of a wide table have the same cuts: none
def interval_labels(cuts: tuple[Any, ...]) -> Array:
    """Return the names of the intervals."""
    ends = ["-inf", *map(spelled, cuts), "inf"]
    labels = [f"({low}, {high}{')' if high == 'inf' else ']'}" for low, high in pairwise(ends)]
    return object_array(labels)


def checked_parts(name: object, given: Iterable[Any]) -> tuple[Any, ...]:
    """Return the cuts in rising order, or the groups; or raise."""
    if type(given) is list and not given:
        return ()
    if type(given) in (list, tuple, Points) and all(
        type(cut) is float and cut < math.inf for cut in given
    ):
        return tuple(sorted(set(given)))  # as a method finds them, by the thousand
    if are_groups(given):
        return Groups.checked(name, given)
    cuts = [_cut(name, each) for each in as_list(given)]
    if len(kinds := set(map(quantity_of, cuts))) > 1:
        raise RoughSetsError(f"The cuts for {name!r} mix {' and '.join(sorted(kinds))}.")
    return tuple(sorted(set(cuts), key=as_number))


def _cut(name: object, given: Any) -> Any:
    if (time := as_time(given)) is not None:
        return time
    cut: Any = -math.inf if given == "-inf" else given  # as JSON spells it
    is_number = isinstance(cut, numbers.Real)
    if not (is_number and (cut == -math.inf or abs(cut) <= sys.float_info.max)):
        raise RoughSetsError(f"A cut for {name!r} must be a finite number or a time, not {cut!r}.")
    # Whole numbers past 2^53 stay as they are, or they would not part their neighbours.
    return cut if isinstance(cut, int) and abs(cut) > 2**53 else float(cut)


def listed_cuts(cuts: tuple[Any, ...]) -> str:
    """Spell the first cuts, and round long ones unless two would then read alike."""
    exact = list(map(spelled, cuts[:PRINTED_CUTS]))
    rounded = [
        f"{cut:.6g}" if isinstance(cut, float) and len(text) > 12 and abs(cut) < 1e5 else text
        for cut, text in zip(cuts, exact, strict=False)
    ]
    texts = rounded if len(set(rounded)) == len(exact) else exact
    return ", ".join([*texts, "…"] if len(cuts) > len(texts) else texts)
