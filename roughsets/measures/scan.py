"""How often the measures conflict among a table's small attribute sets."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any, ClassVar, NamedTuple

import numpy as np

from roughsets._compiled import Array, in_parallel
from roughsets._display import Rows, Section
from roughsets._progress import progress
from roughsets.errors import RoughSetsError, check_count, counted
from roughsets.measures import _kernels
from roughsets.measures.catalogue import chosen_measures, label_of
from roughsets.measures.comparison import Conflict, called
from roughsets.measures.measure import Measure, measurable, positions_for
from roughsets.measures.measured import Measured
from roughsets.measures.measuring import measure_each
from roughsets.measures.order import UNDEFINED, levels
from roughsets.tables import InformationSystem, Table

_MOST_SUBSETS = 100_000
_MOST_BY_DEFAULT = 10_000
_SCALE = 2**30


class ConflictCount(NamedTuple):
    """Two `measures` are in conflict on `conflicts` of the `pairs` on which both are defined."""

    measures: tuple[str, str]
    conflicts: int
    pairs: int
    sharpest: Conflict | None


class ConflictScan(Rows[ConflictCount]):
    """A row for each pair of measures, over all `subsets` of 1 to `max_size` attributes."""

    _HEADINGS: ClassVar = {
        "between": "measures",
        "conflicts": "conflicts",
        "pairs": "of",
        "share": "share",
    }

    def __init__(self, counts: Iterable[ConflictCount], max_size: int, subsets: int) -> None:
        super().__init__(counts)
        self.max_size, self.subsets = max_size, subsets

    def _record(self, item: ConflictCount) -> dict[str, Any]:
        return {
            "between": ", ".join(map(label_of, item.measures)),
            **item._asdict(),
            "share": item.conflicts / item.pairs if item.pairs else math.nan,
            "sharpest": item.sharpest.to_dict() if item.sharpest else None,
        }

    def to_dict(self) -> dict[str, Any]:
        """Return what was scanned, and the rows."""
        return {"max_size": self.max_size, "subsets": self.subsets, **super().to_dict()}

    def _sections(self) -> Iterator[Section]:
        sets, size = counted(self.subsets, "set"), counted(self.max_size, "attribute")
        yield from (f"All pairs among {sets} of up to {size}:", self._grid())
        if cases := [repr(row.sharpest) for row in self if row.sharpest]:
            yield from ("", "The sharpest of each:", *cases)


def scan_conflicts(
    table: InformationSystem | Table,
    max_size: int | None = None,
    *,
    measures: Iterable[str | Measure] | None = None,
) -> ConflictScan:
    """Count, for each pair of measures, the pairs of small attribute sets on which they conflict.

    `measures` are by default the five. `max_size` is 2 by default, or 1 where that would give over
    10,000 sets. The sharpest case is the one whose smaller margin is largest, each as a share of
    its measure's range. Costs `uncertainty` for each set and a comparison for each pair; over
    100,000 sets are refused.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"a": list("xxy"), "b": list("xxx"), "d": list("ynn")})
    >>> [row.measures for row in scan_conflicts(table) if row.conflicts]
    [('gamma', 's_loc'), ('gain', 's_loc')]
    """
    named = chosen_measures(measures)
    if len(named) < 2:
        raise RoughSetsError("A conflict takes two measures, such as measures=['gain', mine].")
    table = measurable(table, list(named.values()), "scan_conflicts")
    positions = positions_for(named.values(), table)
    if max_size is None:
        max_size = 2 if math.comb(len(positions) + 1, 2) <= _MOST_BY_DEFAULT else 1
    check_count("max_size", max_size, 1)
    sizes = range(1, min(max_size, len(positions)) + 1)
    if sum(math.comb(len(positions), size) for size in sizes[:20]) > _MOST_SUBSETS:
        raise RoughSetsError(
            f"There are over {_MOST_SUBSETS:,} sets of up to {max_size} of {len(positions):,}"
            " attributes, which is the limit. Lower max_size (--max-size), or select some first."
        )
    subsets = [each for size in sizes for each in combinations(positions, size)]
    measured = measure_each(table, subsets, named)
    levels_by = {name: levels(measured, name, measure) for name, measure in named.items()}
    counts = []
    with progress("Comparing all pairs", "pairs of measures", math.comb(len(named), 2)) as advance:
        for pair in combinations(named, 2):
            both = np.array([levels_by[name] for name in pair], np.int32)
            defined = np.flatnonzero(both.min(axis=0) != UNDEFINED)
            two = {name: named[name] for name in pair}
            counts.append(_count(two, [measured[i] for i in defined], both.take(defined, axis=1)))
            advance(1)
    return ConflictScan(counts, len(sizes), len(measured))


def _count(two: dict[str, Measure], measured: Sequence[Measured], both: Array) -> ConflictCount:
    """Count the conflicts among sets on which `both`, the two measures' levels, are defined."""
    one, other = two
    if len(measured) < 2:
        return ConflictCount((one, other), 0, 0, None)
    values = np.array([_scaled(measured, name, measure) for name, measure in two.items()])
    everyone = np.arange(len(measured))
    counts, margins = np.empty((2, len(measured)), np.int64)

    def count(part: slice) -> None:
        _kernels.count_conflicts(both, values, everyone[part], counts[part], margins[part])

    in_parallel(count, len(measured), len(measured) / 8)
    sharpest = None
    if counts.any():
        winner = int(margins.argmax())
        rivals = np.flatnonzero((both[0] < both[0, winner]) & (both[1] > both[1, winner]))
        leads = values[0, winner] - values[0, rivals]
        lags = values[1, rivals] - values[1, winner]
        rival = rivals[np.minimum(leads, lags).argmax()]
        sharpest = Conflict(
            (one, other),
            measured[winner],
            measured[rival],
            called(measured[winner], measured[rival]),
        )
    return ConflictCount((one, other), int(counts.sum()), math.comb(len(measured), 2), sharpest)


def _scaled(measured: Sequence[Measured], name: str, measure: Measure) -> Array:
    """Return integers from 0 for the worst value up, whose margins compare many at a time."""
    values = np.array([each.by_name[name] for each in measured]).clip(-1e300, 1e300)
    if not measure.greater_is_better:
        values = -values
    values -= values.min()
    scaled: Array = (values / max(values.max(), 1e-300) * _SCALE).astype(np.int32)
    return scaled
