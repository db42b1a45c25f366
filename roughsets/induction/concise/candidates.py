"""The conditions that concise rules can put on some rows, and the price of each."""

import copy
import operator
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, reduce
from typing import Any, NamedTuple, Self

import numpy as np

from roughsets._compiled import Array
from roughsets.learning import Bins, bin_columns, flag_codes
from roughsets.rules import has_order
from roughsets.schema import Domain

_N_BINS = 32
_REMEMBERED = 256
#: A condition costs this share of the nats that name it. All of them would prove it to be more
#: than chance, but for prediction a likely condition is worth having.
DISCOUNT = 0.56


class CodeCondition(NamedTuple):
    """An attribute by its place, and the codes that meet the condition: a range or a set."""

    attribute: int
    codes: range | frozenset[int]


Premise = frozenset[CodeCondition]


def meeting(codes: Array, premise: Premise) -> Array:
    """Flag the rows that meet all conditions. `codes` is by attribute and row."""
    flags = np.ones(codes.shape[1], np.bool_)
    for attribute, wanted in premise:
        flags &= flag_codes(codes[attribute], wanted)
    return flags


def _remembered_flags(codes: Array) -> Callable[[CodeCondition], Array]:
    """Return a function that flags a condition's rows. A search often asks for the same few."""
    return lru_cache(_REMEMBERED)(lambda each: flag_codes(codes[each.attribute], each.codes))


class CandidateConditions:
    """Thresholds on the ordered attributes, "is missing", and sets of symbols.

    A condition's price is the logarithm of the number that could have been tried, but at least
    `least_price`; and that times `penalty`.
    """

    def __init__(
        self,
        codes: Array,
        domains: Sequence[Domain],
        penalty: float,
        least_price: float = 0,
        is_ordered: Array | None = None,
    ) -> None:
        self.codes, self.n_rows, self.penalty = codes, codes.shape[1], penalty
        self.is_ordered = np.array(list(map(has_order, domains)), np.bool_)
        if is_ordered is not None:
            self.is_ordered = is_ordered
        #: By attribute, the code of a missing value.
        self.gaps = np.array([len(domain.values) for domain in domains], np.int64)
        self._n_values = np.array([np.count_nonzero(np.bincount(each)) for each in codes])
        n_thresholds = np.minimum(self._n_values - 1, _N_BINS)
        choices = np.where(self.is_ordered, 2 * n_thresholds, self._n_values).clip(2)
        self.charge(penalty * np.maximum(DISCOUNT * np.log(len(codes) * choices), least_price))
        self._flags_of = _remembered_flags(codes)

    def charge(self, prices: Array) -> None:
        """Give each attribute the price of one condition on it."""
        self.prices = prices
        self.price = lru_cache(_REMEMBERED)(self._price)

    def take(self, rows: Array) -> Self:
        """Keep some rows, with the bins and the prices of all."""
        few = copy.copy(self)
        few.codes, few.n_rows = self.codes.take(rows, axis=1), len(rows)
        few.groups = [(alike, bins.take(rows)) for alike, bins in self.groups]
        few._flags_of = _remembered_flags(few.codes)
        return few

    def meeting(self, premise: Premise) -> Array:
        """Flag the rows that meet all conditions."""
        if not premise:
            return np.ones(self.n_rows, np.bool_)
        return reduce(operator.and_, map(self._flags_of, premise))

    @cached_property
    def groups(self) -> list[tuple[Array, Bins]]:
        """Like attributes with their bins, so that one with many symbols does not widen all."""
        symbols = np.where(self.is_ordered, 0, self.gaps + 1)
        magnitudes = np.ceil(np.log1p(symbols) / np.log(_N_BINS))
        rows = np.arange(self.n_rows)
        groups = []
        for magnitude in np.unique(magnitudes):
            alike = np.flatnonzero(magnitudes == magnitude)
            bins = bin_columns(self.codes[alike].T, rows, _N_BINS, self.gaps[alike], symbols[alike])
            groups.append((alike, bins))
        return groups

    def opposite(self, condition: CodeCondition) -> Premise:
        """Return the condition on the other values, or none if there are no others."""
        attribute, codes = condition
        gap = self.gaps.item(attribute)
        others: range | frozenset[int]
        if isinstance(codes, range):
            others = range(codes.start) if codes.start else range(codes.stop, gap)
        else:
            others = frozenset(np.unique(self.codes[attribute]).tolist()) - codes
        return frozenset([CodeCondition(attribute, others)] if others else [])

    def _price(self, premise: Premise) -> float:
        """Return the nats that a rule must gain."""
        total = 0.0
        for attribute, codes in premise:
            is_single = isinstance(codes, range) or len(codes) == 1
            total += self.prices[attribute] if is_single else self.set_price(attribute, len(codes))
        return float(total)

    def set_price(self, attributes: Any, sizes: Any) -> Any:
        """Return the price of so many symbols.

        Each doubling costs as much as a condition. But the further symbols never cost less than
        naming them does, or a rule could list the lucky ones of thousands.
        """
        n_values, first = self._n_values[attributes], self.prices[attributes]
        sizes = np.minimum(sizes, n_values)
        naming = sizes * np.log(np.e * n_values / sizes)  # just over log C(n_values, sizes)
        return first + np.maximum(first * np.log2(sizes), naming - np.log(np.e * n_values))
