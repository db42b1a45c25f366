"""The terms of joint cuts. Each parts one attribute's values in two."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.learning import (
    NARROW,
    AdditiveModel,
    Cost,
    Residuals,
    TermSearch,
    bar_for_best,
    bin_columns,
    flag_codes,
    standardized,
    sums_by_bin,
)

_N_BINS = 32
_OFFERS = 48


class Split(NamedTuple):
    """An attribute by its place, some of its codes, and the nats that name those."""

    attribute: int
    codes: range | frozenset[int]
    naming: float = 0


class SplitAttributes(NamedTuple):
    """Some rows' `codes`, by attribute. After the values come the gap and any special codes."""

    codes: Array
    gaps: Array
    is_ordered: Array
    #: 1 or -1 where the second class may only get likelier or rarer as the attribute rises.
    directions: Array
    #: The splits that were given by hand. Such an attribute's values get no others.
    fixed: Mapping[int, Sequence[Split]]
    #: For an attribute, the rows under each code, in units of the least size of an interval.
    room_under: Callable[[int], Array] | None


class SplitSearch(TermSearch[Split]):
    """Thresholds, sets of symbols, gaps and special codes, on the rows of the `null` model.

    A split costs Akaike's one nat for each free effect, and more on many rows. An attribute's
    first split must also show that the attribute is no noise, unless that is plain from the
    attribute alone and it is no near copy of another. Both go by `penalty`.
    """

    def __init__(self, attributes: SplitAttributes, null: AdditiveModel, penalty: float) -> None:
        super().__init__(null)
        self._all, self._weights, self._penalty = attributes, null.target.weights, penalty
        self._codes = attributes.codes[:, : len(self._weights)]
        self._levels: dict[int, tuple[Array, Array]] = {}
        self._ordered = ordered = np.flatnonzero(attributes.is_ordered)
        gaps = attributes.gaps[ordered]
        plain = np.minimum(self._codes[ordered], gaps[:, None].astype(self._codes.dtype))
        self._bins = bin_columns(plain.T, np.arange(plain.shape[1]), _N_BINS, gaps)
        self._price = self.n_effects * (1 + self.least_price)
        alone = self._screen(null.residuals) - self._price + 1
        bars = bar_for_best(np.arange(1, len(alone) + 1), len(alone))
        bar = bars[np.sort(alone)[::-1] > bars].min(initial=bars[0])
        self.is_relevant: Array = alone > bar
        self._fees = (bar - 1) * np.where(self.is_relevant, self._redundancy(alone), 1)

    def _redundancy(self, evidence: Array) -> Array:
        """Return 1 for a copy of a stronger attribute, and next to 0 unless it is nearly one."""
        relevant = np.flatnonzero(self.is_relevant[self._ordered])
        falling = relevant[np.argsort(-evidence[self._ordered[relevant]], kind="stable")]
        ranks = standardized(self._bins.codes_of(falling))
        with_stronger = np.tril(ranks @ ranks[:_OFFERS].T, -1)
        shares = np.zeros(len(evidence))
        shares[self._ordered[falling]] = (with_stronger**8).max(axis=1, initial=0)
        return shares

    def _screen(self, residuals: Residuals) -> Array:
        """Return about the nats that each attribute's best split gains, less its naming."""
        gains = np.zeros(len(self._codes))
        sums = self._bins.sums(np.arange(len(self._bins)), *residuals)
        with_gaps = np.stack([sums[:, :, :-1].sum(axis=2), sums[:, :, -1]], axis=2)
        both = self._gains(sums[:, :, :-1], self._all.directions[self._ordered, None])
        gains[self._ordered] = np.maximum(
            both.max(axis=1, initial=0), self._gains(with_gaps).ravel()
        )
        for attribute in np.flatnonzero(~self._all.is_ordered).tolist():
            gains[attribute] = self.best(attribute, residuals)[0]
        return gains

    def _gains(self, sums: Array, directions: Array | int = 0) -> Array:
        """Score each boundary, from sums by output, level and the two derivatives."""
        cumulated = sums.cumsum(axis=-2)
        under, total = cumulated[..., :-1, :], cumulated[..., -1:, :]
        share = under[..., 1] / (total[..., 1] + 1e-9)
        gradient = share * total[..., 0] - under[..., 0]  # of a step up, beside a new intercept
        gains = self.gains(gradient, under[..., 1] * (1 - share))
        return np.where(directions * gradient[..., 0, :] < 0, 0, gains)

    def best(self, attribute: int, residuals: Residuals) -> tuple[float, Split | None]:
        """Return an attribute's best first split, after its gain."""
        return max(self._further(attribute, [], residuals), key=_gain, default=(0, None))

    def offers(self, residuals: Residuals, effects: Mapping[Split, Array]) -> Iterator[Split]:
        """Yield the best further splits, and the fixed ones."""
        used = {split.attribute for split in effects} | self._all.fixed.keys()
        promising = np.argsort(self._fees - self._screen(residuals), kind="stable")[:_OFFERS]
        found = []
        for attribute in sorted({*used, *promising.tolist()}):
            own = [split for split in effects if split.attribute == attribute]
            fee = 0 if attribute in used else self._fees[attribute]
            found += [(gain - fee, s) for gain, s in self._further(attribute, own, residuals)]
        yield from (split for _, split in heapq.nlargest(_OFFERS, found, key=_gain))
        for splits in self._all.fixed.values():
            yield from splits

    def _further(
        self, attribute: int, own: Sequence[Split], residuals: Residuals
    ) -> Iterator[tuple[float, Split]]:
        """Yield splits of the intervals or groups that an attribute's `own` splits make."""
        if attribute not in self._levels:
            codes, places = np.unique(self._all.codes[attribute], return_inverse=True)
            self._levels[attribute] = codes, places[: len(self._weights)].astype(np.uint32)
        codes, places = self._levels[attribute]
        first = np.zeros(1, np.int64)
        (sums,) = sums_by_bin(places[None], first, len(codes), *residuals)
        n_values = int(codes.searchsorted(self._all.gaps[attribute]))
        for place in range(n_values, len(codes)):
            parts = np.stack([sums.sum(axis=1) - sums[:, place], sums[:, place]], axis=1)
            yield self._gains(parts).item(), Split(attribute, frozenset([codes.item(place)]))
        if attribute not in self._all.fixed and n_values > 1:
            find = self._thresholds if self._all.is_ordered[attribute] else self._sets
            yield from find(attribute, own, codes[:n_values].astype(np.int64), sums[:, :n_values])

    def _thresholds(
        self, attribute: int, own: Sequence[Split], codes: Array, sums: Array
    ) -> Iterator[tuple[float, Split]]:
        """Yield each interval's best round threshold, and its best exact one, which costs more."""
        starts = (codes[:-1] + codes[1:] + 1) // 2
        edges = self._bins.edges[self._ordered.searchsorted(attribute)]
        is_round = np.zeros(len(codes), np.bool_)
        is_round[codes.searchsorted(edges[edges < codes[-1]])] = True
        naming = math.log(len(starts) / max(int(is_round.sum()), 1))
        ends = [0, *codes.searchsorted(starts_of(own)).tolist(), len(codes)]
        for low, high in pairwise(ends):
            within = slice(low, high - 1)
            gains = self._gains(sums[:, low:high], self._all.directions[attribute])
            round_gains, exact_gains = gains * is_round[within], gains * ~is_round[within]
            if self._all.room_under:  # an exact one may yet replace the cut that it is too near
                under = self._all.room_under(attribute)
                left = under[starts[within]] - under[codes[low]]
                round_gains *= (left >= 1) & (
                    under[codes[high - 1] + 1] - under[starts[within]] >= 1
                )
            for each, nats in (round_gains, 0), (exact_gains, naming):
                if each.any():
                    above = range(starts[within].item(each.argmax()), self._all.gaps[attribute])
                    yield each.max() - nats, Split(attribute, above, nats)

    def _sets(
        self, attribute: int, own: Sequence[Split], codes: Array, sums: Array
    ) -> Iterator[tuple[float, Split]]:
        """Sort each group's symbols by the output on which they differ most, and part them."""
        groups = groups_of(own, codes)
        for group in np.flatnonzero(np.bincount(groups) > 1):
            members = np.flatnonzero(groups == group)
            gradient, curvature = sums[:, members].transpose(2, 0, 1)
            effects = gradient / (curvature + NARROW**-2)
            order = members[np.argsort(effects[(effects * gradient).sum(axis=1).argmax()])]
            sizes = np.arange(1, len(order))
            namings = np.log((len(order) + 1 - sizes) / sizes).cumsum() - math.log(2)
            gains = self._gains(sums[:, order]) - namings
            halves = np.split(order, [best := gains.argmax() + 1])
            smaller = min(halves, key=lambda half: sums[:, half, 1].sum())
            yield (
                gains.max(),
                Split(attribute, frozenset(codes[smaller].tolist()), namings[best - 1]),
            )

    def values(self, key: Split) -> Array:
        return self.values_at(key, self._codes[key.attribute])

    def values_at(self, split: Split, codes: Array) -> Array:
        """Return a term at some codes. A split of the values leaves a gap at their mean."""
        column, gap = self._codes[split.attribute], self._all.gaps.item(split.attribute)
        values = flag_codes(codes, split.codes).astype(np.float32)
        if next(iter(split.codes)) < gap <= max(column.max(), codes.max()):
            known = self._weights @ (column < gap)
            values[codes >= gap] = self._weights @ flag_codes(column, split.codes) / (known or 1)
        values *= self._direction(split) or 1
        return values

    def _direction(self, split: Split) -> int:
        return self._all.directions.item(split.attribute) if isinstance(split.codes, range) else 0

    def cost(self, key: Split) -> Cost:
        is_signed, fixed = self._direction(key) != 0, self._all.fixed.get(key.attribute)
        if fixed and key in fixed:
            return Cost(0, is_signed, key.attribute)
        fee = self._penalty * self._fees[key.attribute] if fixed is None else 0
        return Cost(self._penalty * (self._price + key.naming), is_signed, key.attribute, fee)

    def allows(self, keys: Sequence[Split]) -> bool:
        """Refuse an interval or a group that is too small."""
        if room_under := self._all.room_under:
            for attribute in {split.attribute for split in keys} - self._all.fixed.keys():
                own = [split for split in keys if split.attribute == attribute]
                under = room_under(attribute)
                if self._all.is_ordered[attribute]:
                    room = np.diff(under[[0, *starts_of(own), -1]])
                else:
                    room = np.bincount(groups_of(own, np.arange(len(under) - 1)), np.diff(under))
                if len(room) > 1 and room.min() < 1:
                    return False
        return True


def groups_of(splits: Iterable[Split], codes: Array) -> Array:
    """Number the groups into which some sets part the values. Those in no set come last."""
    flags = [~flag_codes(codes, split.codes) for split in sorted(splits, key=_first_code)]
    groups: Array = np.unique([np.ones(len(codes)), *flags], axis=1, return_inverse=True)[1]
    return groups.ravel()


def _first_code(split: Split) -> int:
    return min(split.codes)


def _gain(found: tuple[float, Split | None]) -> float:
    return found[0]


def starts_of(splits: Iterable[Split]) -> list[int]:
    """Return the first code over each threshold, in rising order."""
    return sorted(split.codes.start for split in splits if isinstance(split.codes, range))
