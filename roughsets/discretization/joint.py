"""Joint cuts: the steps of one additive model of all attributes, each of which pays its price."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array, one_blas_thread
from roughsets._progress import progress
from roughsets.discretization.cuts import Cuts
from roughsets.discretization.groups import Groups
from roughsets.discretization.points import are_groups
from roughsets.discretization.splits import (
    Split,
    SplitAttributes,
    SplitSearch,
    groups_of,
    starts_of,
)
from roughsets.errors import RoughSetsError, listed, rows_in
from roughsets.learning import (
    INTERCEPT,
    AdditiveModel,
    Classes,
    Sample,
    ScaledTerm,
    enough_of,
    log_odds,
    stages,
)
from roughsets.schema import Column, Domain, as_list
from roughsets.tables import DecisionTable, EngineTable, Table, sample_of, unlearned

_NO_VALUE = 2**31 - 1  # as a code, it scores as its attribute does on average
_DIRECTIONS: dict[Any, int] = {"increasing": 1, "decreasing": -1, 1: 1, -1: -1}


class JointOptions(NamedTuple):
    """The user's options, as `find_cuts` describes them."""

    fixed: Cuts
    special: Mapping[str, Sequence[float]]
    monotone: Any = False
    min_size: float = 0
    penalty: float = 1


class Binning(NamedTuple):
    """One attribute's intervals or groups, then its special codes, then its gap."""

    #: The cuts, or the groups of values.
    parts: Sequence[Any]
    #: For each code of the column, the number of its bin.
    bins: Array
    #: By bin and class of the table, what it adds to the score, beside the attribute's mean.
    scores: Array


class JointModel(NamedTuple):
    """A class scores its intercept, plus that of each attribute's bin."""

    binnings: dict[str, Binning]
    intercepts: Array
    sample: Sample
    #: For an attribute that tells something alone and yet has no bin, the one that stands in.
    stand_ins: dict[str, str]
    notes: Sequence[str]


def joint_cuts(
    table: Table,
    names: Sequence[str],
    stated: Sequence[str] | None,
    weights: Array | None,
    options: JointOptions,
) -> tuple[dict[str, Any], list[str]]:
    """Return the parts of the `names`, and notes. If none are `stated`, all attributes help."""
    sample = table._labelled_sample() if isinstance(table, EngineTable) else table._sample()
    skipped = unlearned(sample) if stated is None else []
    used = sample.conditions if stated is None else names
    positions = [sample._position(name) for name in used if name not in skipped]
    with progress("Finding joint cuts", "rounds") as advance:
        weights = np.ones(len(sample)) if weights is None else weights
        model = joint_model(sample, positions, weights, options, lambda: advance(1))
    parts = {}
    uncut: dict[str, list[str]] = defaultdict(list)
    for name in names:
        domain = sample.column(name).domain
        whole: Sequence[Any] = (
            []
            if has_thresholds(domain) or not len(domain.values)
            else Groups.found([domain.values.tolist()])
        )
        parts[name] = model.binnings[name].parts if name in model.binnings else whole
        if len(parts[name]) == len(whole) and name not in options.fixed:
            within = " within the limits" if options.monotone or options.min_size else ""
            why = f"it adds no more to the other cuts{within} than chance would"
            if name in model.binnings:
                why = "only its gaps or special codes tell something"
            elif name in model.stand_ins:
                why = f"{model.stand_ins[name]!r} makes it needless"
            uncut["it looks like an identifier" if name in skipped else why].append(name)
    notes = [*model.notes, *(f"No cut for {listed(them)}: {why}." for why, them in uncut.items())]
    if len(sample) < len(table):
        notes.append(f"The cuts come from a sample of {len(sample):,} rows.")
    return parts, notes


def joint_model(
    table: DecisionTable,
    positions: Sequence[int],
    weights: Array,
    options: JointOptions,
    tick: Callable[[], object],
) -> JointModel:
    """Search on the first rows of a sample, and then go on with ever more."""
    columns = list(map(table._parts.conditions.column, positions))
    sample, notes = sample_of(table, positions, weights)
    sample = enough_of(sample)
    given = {j: _given_bins(c, options) for j, c in enumerate(columns) if c.name in options.fixed}
    attributes = _attributes(table, columns, sample, weights, options, given)
    intercepts = np.zeros(len(table.classes))
    if not columns or len(sample.labels) < 2:
        return JointModel({}, intercepts, sample, {}, notes)
    target = Classes.of(sample.classes, sample.weights)
    no_effects = np.zeros((target.n_outputs, 1))
    start: dict[Any, Array] = {
        ScaledTerm(s): no_effects for each in attributes.fixed.values() for s in each
    }
    with one_blas_thread():
        for size in stages(len(sample), len(sample.labels)):
            null = AdditiveModel(target.first(size), {})
            splits = SplitSearch(attributes, null, options.penalty)
            model = splits.run(null.effects | start, tick)
            start = model.effects
        kept = log_odds(model)
        names = [column.name for column in columns]
        stand_ins = {names[j]: names[other] for j, other in _stand_ins(splits, kept)}
    outputs = sample.labels[-target.n_outputs :]
    binnings = {}
    for j in sorted({split.attribute for split in kept} | given.keys()):
        own = [split for split in kept if split.attribute == j]
        parts, bins = given.get(j) or _found_bins(columns[j], own, options)
        codes = _code_for_each_bin(columns[j], bins, options)
        scores = np.zeros((len(codes), len(intercepts)))
        for split in own:
            *values, mean = splits.values_at(split, np.append(codes, _NO_VALUE))
            scores[:, outputs] += np.outer(values - mean, kept[split])
            intercepts[outputs] += mean * kept[split]
        binnings[names[j]] = Binning(parts, bins, scores)
    intercepts[outputs] += model.effects[INTERCEPT].ravel()
    if stated := [names[j] for j in np.flatnonzero(attributes.directions)]:
        own_ways = _directions(stated, columns, attributes.codes, sample)
        cut = {split.attribute for split in kept if isinstance(split.codes, range)}
        against = np.flatnonzero(own_ways != attributes.directions)
        if opposed := [names[j] for j in against if j not in cut]:
            rate = f"the rate of {list(table.classes)[sample.labels.max()]!r}"
            notes.append(f"With {listed(opposed)}, {rate} goes against the stated direction.")
    return JointModel(binnings, intercepts, sample, stand_ins, notes)


def has_thresholds(domain: Domain) -> bool:
    """Say whether an attribute gets cuts, and not groups."""
    return domain.level != "symbolic"


def _is_ordered(domain: Domain) -> bool:
    return has_thresholds(domain) or domain.ordered or len(domain.values) <= 2


def _special_codes(column: Column, options: JointOptions) -> Iterator[tuple[int, int]]:
    """Yield the place of each special number that occurs, and its code."""
    for place, number in enumerate(options.special.get(column.name, ())):
        for code in np.flatnonzero(column.domain.values == number).tolist():
            yield place, code


def _with_special(column: Column, codes: Array, options: JointOptions) -> Array:
    """Move the special codes past that of the gap."""
    moved = codes.astype(np.int64)
    for place, code in _special_codes(column, options):
        moved[codes == code] = len(column.domain.values) + 1 + place
    return moved


def _code_for_each_bin(column: Column, bins: Array, options: JointOptions) -> Array:
    """Return a code that scores as each bin does. An empty interval goes with its neighbour."""
    present, firsts = np.unique(bins, return_index=True)
    codes = np.full(int(bins[-1]) + 1, _NO_VALUE)
    codes[present] = _with_special(column, firsts, options)
    if column.name not in options.fixed.grouped:
        n_intervals = len(codes) - 1 - len(options.special.get(column.name, ()))
        if len(filled := present[present < n_intervals]):
            nearest = filled.searchsorted(np.arange(n_intervals)).clip(max=len(filled) - 1)
            codes[:n_intervals] = codes[filled[nearest]]
    return codes


def _attributes(
    table: DecisionTable,
    columns: Sequence[Column],
    sample: Sample,
    weights: Array,
    options: JointOptions,
    given: Mapping[int, tuple[Any, Array]],
) -> SplitAttributes:
    gaps = np.array([len(column.domain.values) for column in columns], np.int64)
    highest = gaps.max(initial=0) + max(map(len, options.special.values()), default=0)
    codes = np.empty((len(columns), len(sample)), np.min_scalar_type(highest))
    for row, column in zip(codes, columns, strict=True):
        row[:] = _with_special(column, column.codes.take(sample.rows), options)

    @cache
    def room_under(attribute: int) -> Array:
        column, gap = columns[attribute], gaps[attribute]
        sizes = np.bincount(_with_special(column, column.codes, options), weights, gap)[:gap]
        # A hair more, so that rounding cannot leave an interval of just the least size too small.
        unit = weights.mean() * rows_in(options.min_size, len(table)) / (1 + 1e-9)
        return np.append(0, sizes.cumsum() / unit)

    is_ordered = np.array([_is_ordered(column.domain) for column in columns], np.bool_)
    fixed = {j: list(_given_splits(j, columns[j], *each)) for j, each in given.items()}
    directions = _directions(options.monotone, columns, codes, sample)
    room = room_under if options.min_size else None
    return SplitAttributes(codes, gaps, is_ordered, directions, fixed, room)


def _directions(monotone: Any, columns: Sequence[Column], codes: Array, sample: Sample) -> Array:
    """Return by attribute how the sample's second class may change, or 0 for either way."""
    directions = np.zeros(len(columns), np.int64)
    ordered = {c.name: j for j, c in enumerate(columns) if _is_ordered(c.domain)}
    if isinstance(monotone, bool | np.bool_):
        monotone = list(ordered) if monotone else []
    wanted = monotone if isinstance(monotone, Mapping) else dict.fromkeys(as_list(monotone), True)
    if wanted and len(sample.labels) > 2:
        raise RoughSetsError(
            f"monotone= takes two classes, and the table has {len(sample.labels):,}."
        )
    for name, direction in wanted.items():
        if name not in ordered:
            raise RoughSetsError(f"monotone= names {name!r}, which is no attribute with an order.")
        j = ordered[name]
        if direction is True:  # as the attribute goes by itself
            known = codes[j] < len(columns[j].domain.values)
            classes, weights = sample.classes[known], sample.weights[known]
            residuals = weights * (classes - weights @ classes / (weights.sum() or 1))
            directions[j] = 1 if residuals @ codes[j, known] >= 0 else -1
        elif direction and direction not in list(_DIRECTIONS):
            raise RoughSetsError(
                f"The direction of {name!r} is 'increasing', 'decreasing' or True, not"
                f" {direction!r}."
            )
        elif direction:
            directions[j] = _DIRECTIONS[direction] * np.sign(np.diff(sample.labels).sum())
    return directions


def _given_bins(column: Column, options: JointOptions) -> tuple[Sequence[Any], Array]:
    domain, every_code = column.domain, np.arange(len(column.domain.values))
    bins = options.fixed._cut(Column(column.name, every_code, domain)).codes
    return options.fixed[column.name], np.append(bins, len(options.fixed.labels(column.name)))


def _given_splits(attribute: int, column: Column, parts: Any, bins: Array) -> Iterator[Split]:
    gap, is_grouped = len(bins) - 1, are_groups(parts)
    ordinary = np.flatnonzero(bins < len(parts) + (not is_grouped))
    steps = ordinary[1:][np.diff(bins[ordinary].astype(np.int64)) != 0]
    are_neighbours = len(steps) < len(np.unique(bins[ordinary]))
    if are_neighbours and (_is_ordered(column.domain) or not is_grouped):
        yield from (Split(attribute, range(start, gap)) for start in steps.tolist())
    else:
        for group in np.unique(bins[ordinary]):
            yield Split(attribute, frozenset(np.flatnonzero(bins == group).tolist()))


def _found_bins(
    column: Column, splits: Sequence[Split], options: JointOptions
) -> tuple[Sequence[Any], Array]:
    domain = column.domain
    if not has_thresholds(domain):
        bins = groups_of(splits, np.arange(len(domain.values)))
        bins = bins.max() - bins if _is_ordered(domain) else bins  # from the lowest values up
        parts = Groups.found(domain.values[bins == n].tolist() for n in range(bins.max() + 1))
        return parts, np.append(bins, len(parts))
    starts = starts_of(splits)
    sizes = np.diff([0, *starts, len(domain.values), len(domain.values) + 1])
    n_bins = len(sizes) + len(options.special.get(column.name, ()))
    bins = np.repeat(
        np.array([*range(len(starts) + 1), n_bins - 1], np.min_scalar_type(n_bins)), sizes
    )
    for place, code in _special_codes(column, options):
        bins[code] = len(starts) + 1 + place
    return list(map(domain.short_cut_under, starts)), bins


def _stand_ins(splits: SplitSearch, effects: Mapping[Split, Array]) -> Iterator[tuple[int, int]]:
    """Pair each relevant attribute that has no term with the one that best explains its split."""
    used, residuals = sorted({split.attribute for split in effects}), splits.null.residuals
    for attribute in np.setdiff1d(np.flatnonzero(splits.is_relevant), used).tolist():
        if used and (best := splits.best(attribute, residuals)[1]) and splits.allows([best]):
            values = splits.values(best) - splits.values(best).mean()
            gradient, explained = residuals.gradient @ values, dict.fromkeys(used, 0.0)
            for split, effect in effects.items():
                explained[split.attribute] += (gradient @ effect) * (splits.values(split) @ values)
            yield attribute, max(used, key=explained.__getitem__)
