"""Growing one concise rule: the conditions that explain most of the residuals, for their price."""

import heapq
from collections.abc import Iterator
from itertools import count

import numpy as np

from roughsets._compiled import Array
from roughsets.induction.concise.candidates import CandidateConditions, CodeCondition, Premise

_BRANCHES = 8  # attributes whose best condition is followed up

Found = tuple[float, CodeCondition]


class Growth:
    """The search for one rule of a class, while the residuals stay as they are.

    A row's residual is positive if it has the class, and else negative. Rows are summed up by
    their positive residuals, their negative ones and, if a rule needs several, their objects.
    With `sides`, an attribute may only be high (1) or low (-1), and no condition names a gap.
    """

    def __init__(
        self,
        candidates: CandidateConditions,
        residuals: Array,
        max_length: float,
        least_objects: float,
        sides: Array | None = None,
    ) -> None:
        self._candidates, self._max_length = candidates, max_length
        self._least_objects, self._sides = least_objects, sides
        parts = [residuals.clip(min=0), (-residuals).clip(min=0)]
        self._parts = np.array(parts + [residuals > 0] * 2 * (least_objects > 1), np.float32)
        self._plus, self._minus = self._parts[:2].sum(axis=1, dtype=float).tolist()
        #: Each premise that was seen, with about the nats that it gains, less its price.
        self.gains: dict[Premise, float] = {frozenset(): -np.inf}

    def _merit(self, sums: Array) -> Array:
        """Return about the nats that a rule on rows with these sums gains, beside a new base.

        It is twice the fall of the bound that confidence-rated boosting minimizes. An object more
        on each side keeps a few rows from promising much.
        """
        plus, minus = sums[..., 0] + 1, sums[..., 1] + 1
        other_plus, other_minus = self._plus + 2 - plus, self._minus + 2 - minus
        overlap = np.sqrt(plus * minus) + np.sqrt(other_plus * other_minus)
        is_valid = plus * other_minus > minus * other_plus
        if self._least_objects > 1:
            is_valid &= sums[..., 2] >= self._least_objects
        merit: Array = (2 * (self._plus + self._minus + 4) - 4 * overlap) * is_valid
        return merit

    def _gain(self, premise: Premise) -> float:
        if premise not in self.gains:
            sums = self._parts.compress(self._candidates.meeting(premise), axis=1).sum(
                axis=1, dtype=float
            )
            self.gains[premise] = float(self._merit(sums)) - self._candidates.price(premise)
        return self.gains[premise]

    def explore(self, start: Premise, patience: int) -> None:
        """Add a condition to the best premise so far, or drop one, and go on with the best.

        The search ends once `patience` premises in a row have led to nothing better. With much
        patience it finds conditions that gain only together, as in an exclusive or.
        """
        numbers = count()  # of equals, the earlier goes first
        waiting = [(0.0, next(numbers), start)]
        best, n_misses = self._gain(start), 0
        while waiting and n_misses < patience:
            *_, premise = heapq.heappop(waiting)
            n_misses += 1
            for other in self._neighbours(premise, _BRANCHES if premise else _BRANCHES + patience):
                heapq.heappush(waiting, (-round(self.gains[other], 6), next(numbers), other))
                if self.gains[other] > best + 1e-6:
                    best, n_misses = self.gains[other], 0

    def _neighbours(self, premise: Premise, n_longer: int) -> Iterator[Premise]:
        """Yield those with a condition fewer and the best with one more, unless they were seen."""
        for condition in sorted(premise, key=_place):
            if (shorter := premise - {condition}) not in self.gains:
                self._gain(shorter)
                yield shorter
        price = self._candidates.price(premise)
        for gain, condition in self._best_conditions(premise, n_longer):
            if (longer := premise | {condition}) not in self.gains:
                self.gains[longer] = gain - price
                yield longer

    def _best_conditions(self, premise: Premise, most: int) -> list[Found]:
        """Return the best further condition of each of the `most` best attributes."""
        rows = np.flatnonzero(self._candidates.meeting(premise))
        parts = self._parts.take(rows, axis=1)
        used = list({attribute for attribute, _ in premise})
        found: list[Found] = []
        for attributes, bins in self._candidates.groups:
            places = np.arange(len(bins))
            if len(used) >= self._max_length:  # only a second threshold can still join
                places = np.flatnonzero(np.isin(attributes, used))
            inside = bins.take(rows) if premise else bins
            sums = inside.sums(places, parts[::2].copy(), parts[1::2].copy())
            sums = sums.swapaxes(1, 2).reshape(len(places), bins.width, len(parts))
            if bins.is_ordered[0]:
                found += self._best_ranges(attributes[places], sums, bins.edges[places], most)
            else:
                found += self._best_sets(attributes[places], sums, most)
        return sorted(found, key=lambda each: -round(each[0], 6))[:most]

    def _best_ranges(
        self, attributes: Array, sums: Array, edges: Array, most: int
    ) -> Iterator[Found]:
        """Try the bins under each edge, those over it, all of these, and that of the gaps."""
        cumulated = sums[:, :-1].cumsum(axis=1)
        under, known = cumulated[:, :-1], cumulated[:, -1:]
        over = (known - under)[:, ::-1]  # so that on either side, the first of equals is narrowest
        sides = np.concatenate([under, over, known, sums[:, -1:]], axis=1)
        merits, n_edges = self._merit(sides), edges.shape[1]
        has_rows = sides[..., 0] + sides[..., 1] > 0
        merits[:, :-2] *= has_rows[:, -3::-1]  # an edge with no row beyond it asks nothing
        if self._sides is not None:
            is_high = np.repeat([-1, 1, 0], [n_edges, n_edges, 2])
            merits[is_high != self._sides[attributes, None]] = -np.inf
            merits[:, :-2][~(has_rows[:, :-2] & has_rows[:, -3::-1])] = -np.inf
        for place, choice, gain in _best(merits - self._candidates.prices[attributes, None], most):
            attribute = attributes.item(place)
            gap = self._candidates.gaps.item(attribute)
            if choice < n_edges:
                codes = range(int(min(edges.item(place, choice) + 1, gap)))
            elif choice < 2 * n_edges:
                codes = range(int(min(edges.item(place, n_edges - 1 - choice) + 1, gap)), gap)
            else:
                codes = range(gap) if choice == 2 * n_edges else range(gap, gap + 1)
            yield gain, CodeCondition(attribute, codes)

    def _best_sets(self, attributes: Array, sums: Array, most: int) -> Iterator[Found]:
        """Try the symbol that favours the class most, the best two, and so on."""
        # Of very many symbols, few have the class. The first stays, in case none has.
        symbols = np.append(0, 1 + np.flatnonzero(sums[:, 1:, 0].any(axis=0)))
        sums = sums.take(symbols, axis=1)
        if self._sides is not None:
            sums = sums * (symbols != self._candidates.gaps[attributes, None])[..., None]
        against = (sums[..., 1] + 1) / (sums[..., 0] + 1)
        order = np.argsort(np.where(sums[..., 0] > 0, against, np.inf), axis=1, kind="stable")
        merits = self._merit(np.take_along_axis(sums, order[..., None], axis=1).cumsum(axis=1))
        prices = self._candidates.set_price(attributes[:, None], np.arange(order.shape[1]) + 1)
        for place, last, gain in _best(merits - prices, most):
            codes = frozenset(symbols[order[place, : last + 1]].tolist())
            yield gain, CodeCondition(attributes.item(place), codes)

    def sharpened(self, premise: Premise) -> Premise:
        """Fit each condition to the single codes. A threshold lies halfway between two rows."""
        for condition in sorted(premise, key=_place):
            others = premise - {condition}
            attribute, gap = condition.attribute, self._candidates.gaps.item(condition.attribute)
            rows = np.flatnonzero(self._candidates.meeting(others))
            codes = self._candidates.codes[attribute].take(rows)
            if isinstance(condition.codes, range):
                moved = self._best_range(condition.codes, gap, rows[codes < gap], attribute)
                premise = others | {CodeCondition(attribute, moved)}
            else:
                sums = [np.bincount(codes, each.take(rows), gap + 1) for each in self._parts]
                ((_, chosen),) = self._best_sets(np.array([attribute]), np.transpose(sums)[None], 1)
                premise = max(premise, others | {chosen}, key=self._gain)
        return premise

    def _best_range(self, old: range, gap: int, rows: Array, attribute: int) -> range:
        # A row's number with its code above it, so that one plain sort orders both.
        entries = np.sort(
            self._candidates.codes[attribute].take(rows).astype(np.int64) << 32 | rows
        )
        codes, boundary = entries >> 32, old.start or old.stop
        ends = np.flatnonzero(np.diff(codes))  # the last row of each code but the highest
        if boundary >= gap or not len(ends):  # the first asks whether the value is missing
            return old
        cumulated = self._parts.take(entries & 0xFFFFFFFF, axis=1).cumsum(axis=1, dtype=float)
        under = cumulated.take(ends, axis=1)
        merits = self._merit((cumulated[:, -1:] - under if old.start else under).T)
        merits[codes[ends[1:]].searchsorted(boundary)] += 1e-6  # of equals, it stays
        below, above = codes[ends[merits.argmax()] :][:2].tolist()
        if old.start:  # a value right in the middle stays outside
            return range((below + above) // 2 + 1, gap)
        return range((below + above + 1) // 2)


def _best(gains: Array, most: int) -> Iterator[tuple[int, int, float]]:
    """Yield the row, the column and the highest gain of the best rows. Of equals, the first."""
    columns = gains.argmax(axis=1)
    highest = gains[np.arange(len(gains)), columns]
    rows = np.argsort(-highest.round(6), kind="stable")[:most]
    rows = rows[highest[rows] > -np.inf]
    return zip(rows.tolist(), columns[rows].tolist(), highest[rows].tolist(), strict=True)


def _place(condition: CodeCondition) -> tuple[int, int]:
    return condition.attribute, len(condition.codes)
