"""Running a method that cuts each attribute by itself, on threads or on an engine."""

from collections.abc import Callable, Sequence
from itertools import chain, compress
from typing import Any, NamedTuple, TypeVar

import numpy as np

from roughsets._compiled import Array, map_in_parallel
from roughsets._progress import progress, tracked
from roughsets.discretization import caim, chimerge, frequency, mdlp, one_r, width
from roughsets.discretization.evidence import least_evidence
from roughsets.discretization.grouping import best_groups
from roughsets.discretization.optimal import NO_PROPOSAL, Proposal, best_cuts
from roughsets.errors import (
    RoughSetsError,
    listed,
    rows_in,
)
from roughsets.learning import weights_of_all
from roughsets.partitions import ManyCounts, SortedCounts, midpoint
from roughsets.tables import (
    DecisionTable,
    InformationSystem,
    Table,
    observations_to_learn_from,
)

T = TypeVar("T")


class _Method(NamedTuple):
    cuts: Callable[..., list[float]]
    supervised: bool
    why_no_cut: str


ONE_BY_ONE = {
    "width": _Method(width.cuts, False, "there is only one value"),
    "frequency": _Method(frequency.equal_frequency_cuts, False, "there is only one value"),
    "mdlp": _Method(mdlp.cuts, True, "no cut saves as many bits as it takes to describe"),
    "chimerge": _Method(chimerge.cuts, True, "no two neighbouring intervals differ enough in χ²"),
    "caim": _Method(caim.cuts, True, "there is only one value or class"),
    "1r": _Method(one_r.cuts, True, "the same class leads in every bucket"),
}
_WIDE = 2000  # attributes
_CELLS_AT_A_TIME = 2**18
_STEPS_A_ROW = 20  # what sorting costs, for sharing the work among threads


def classical_cuts(
    table: InformationSystem | Table, method: str, numeric: list[int], options: dict[str, Any]
) -> tuple[list[list[Any]], list[str]]:
    """Return each attribute's cuts by one of the `ONE_BY_ONE` methods, and notes."""
    cuts_of, supervised, _ = ONE_BY_ONE[method]

    def one(counts: SortedCounts) -> list[float]:
        return cuts_of(counts, **options) if len(counts.values) > 1 else []

    def paying(many: ManyCounts, positions: Sequence[int]) -> list[int]:
        return list(compress(positions, mdlp.get_a_cut(many, len(table)).tolist()))

    tried, is_wide = numeric, len(numeric) > max(len(table), _WIDE)
    if method == "mdlp" and is_wide and isinstance(table, DecisionTable):
        tried = list(chain(*_in_batches(table, numeric, paying)))
    of_tried, notes = _each(table, tried, supervised, one)
    by_position = dict(zip(tried, of_tried, strict=True))
    return [by_position.get(position, []) for position in numeric], notes


def _in_batches(
    table: DecisionTable, positions: Sequence[int], use: Callable[[ManyCounts, Sequence[int]], T]
) -> list[T]:
    """Hand `use` some attributes at a time, with counts that have codes in place of values."""
    domains, classes = table._parts.conditions.domains, table._class_blocks
    step = 1 + _CELLS_AT_A_TIME // (len(table) * classes.bound)

    def of_batch(some: Sequence[int]) -> T:
        n_values = np.array([len(domains[position].values) for position in some])
        found = use(ManyCounts.of(table._codes[list(some)], n_values, classes), some)
        advance(len(some))
        return found

    batches = [positions[start : start + step] for start in range(0, len(positions), step)]
    with progress("Finding cuts", "attributes", len(positions)) as advance:
        return map_in_parallel(of_batch, batches, _STEPS_A_ROW * step * len(table))


def _each(
    table: InformationSystem | Table,
    positions: Sequence[int],
    by_class: bool,
    cuts_of: Callable[[SortedCounts], T],
    weights: Array | None = None,
) -> tuple[list[T], list[str]]:
    """Return each attribute's cuts, and a note on those that were counted on a grid."""

    def one(position: int) -> tuple[T, bool]:
        if weights is None:
            counts = table._sorted_counts(position, by_class=by_class)
        else:
            _, codes, domain, _ = table._sample()._parts.conditions.column(position)
            counts = SortedCounts.weighing(
                codes, domain.numbers, table._sample()._class_blocks, weights
            )
        found = cuts_of(counts)
        advance(1)
        return found, counts.tops is not None

    is_in_memory = isinstance(table, InformationSystem)
    cost = _STEPS_A_ROW * len(table) if is_in_memory else 0  # an engine has threads of its own
    with progress("Finding cuts", "attributes", len(positions)) as advance:
        found = map_in_parallel(one, positions, cost)
    gridded = (position for position, (_, on_grid) in zip(positions, found, strict=True) if on_grid)
    notes = []
    if names := table._names(gridded):
        notes.append(
            f"{listed(names)} had too many values to count, so the cuts lie between the cells of a"
            " quantile grid of about 4,000."
        )
    return [cuts for cuts, _ in found], notes


def optimal_cuts(
    table: Table,
    numeric: Sequence[int],
    symbolic: Sequence[int],
    given: Array | None,
    skipped: Sequence[str],
    options: dict[str, Any],
) -> tuple[list[list[Any]], list[str]]:
    """Return the cuts and then the groups of codes, where the evidence is enough; and notes."""
    bins, monotone = options.get("bins"), options.get("monotone", False)
    if monotone and (n_classes := sum(map(bool, table.classes.values()))) > 2:
        raise RoughSetsError(f"monotone=True takes two classes, and the table has {n_classes:,}.")
    weights, rows_a_count, on_groups = _as_evidence(table, given)
    # A hair more, so that rounding cannot leave an interval of just the least size too small.
    worths = (1 + 1e-9) * rows_a_count / max(rows_in(options.get("min_size", 0), len(table)), 1)

    def cuts_of(counts: SortedCounts) -> Proposal:
        for _, evidence, boundaries in best_cuts(ManyCounts.of_one(counts), bins, worths, monotone):
            return Proposal(evidence, counts.cuts_at(boundaries))
        return NO_PROPOSAL

    def cuts_of_many(many: ManyCounts, positions: Sequence[int]) -> list[Proposal]:
        found, codes = [NO_PROPOSAL] * len(positions), many.joined.values
        for j, evidence, boundaries in best_cuts(many, bins, worths, monotone):
            values = table._sample()._parts.conditions.domains[positions[j]].numbers
            sides = values[codes[boundaries - 1]].tolist(), values[codes[boundaries]].tolist()
            found[j] = Proposal(evidence, list(map(midpoint, *sides)))
        return found

    notes: list[str] = []
    is_weighted = not np.all(weights == 1)
    if isinstance(table, DecisionTable) and not is_weighted:
        proposals = list(chain(*_in_batches(table, numeric, cuts_of_many)))
    else:
        proposals, notes = _each(table, numeric, True, cuts_of, weights if is_weighted else None)
    for position in tracked(symbolic, "Grouping values", "attributes"):
        _, codes, domain, _ = table._sample()._parts.conditions.column(position)
        numbers, classes = np.arange(len(domain.values)), table._sample()._class_blocks
        counts = SortedCounts.weighing(codes, numbers, classes, weights)
        if domain.ordered:  # its groups are intervals of its codes
            evidence, cuts = cuts_of(counts)
            groups = np.split(numbers, numbers.searchsorted(cuts, "right")) if cuts else []
            proposals.append(Proposal(evidence, groups))
        else:
            proposals.append(best_groups(counts, bins, worths))
    names = table._names([*numeric, *symbolic])
    for name in set(skipped).intersection(names):
        proposals[names.index(name)] = NO_PROPOSAL
    least = least_evidence([each.evidence for each in proposals])
    found = [each.parts if each.evidence >= least else NO_PROPOSAL.parts for each in proposals]
    return found, [*on_groups, *notes]


def _as_evidence(table: Table, given: Array | None) -> tuple[Array, Array, Sequence[str]]:
    """Return each row's worth as evidence, by class how many rows a unit is, and a note."""
    if given is None:  # on an engine, every row counts once
        return np.ones(0), np.ones(len(table.classes)), ()
    classes = table._sample()._class_blocks
    groups, notes = observations_to_learn_from(table._sample(), classes.keys)
    weights = weights_of_all(table._sample()._codes.T, classes.keys, given, groups)
    totals = np.bincount(classes.keys, given / given.max(), classes.bound)
    units = np.bincount(classes.keys, weights, classes.bound).clip(min=1)
    return weights, len(table) * totals / totals.sum() / units, notes
