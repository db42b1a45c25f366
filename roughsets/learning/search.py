"""A search for the terms of an additive model: add, drop and swap them while that pays."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from roughsets._compiled import Array
from roughsets.learning.model import INTERCEPT, AdditiveModel, first_of_best
from roughsets.learning.newton import CLOSE_ENOUGH
from roughsets.learning.sample import FIRST_ROWS, ROWS_A_CLASS, Sample
from roughsets.learning.targets import Residuals

Key = TypeVar("Key")

#: The standard deviations of an effect's prior, in log-odds. Most effects are small. But without
#: the wide prior, a large one would be shared among several terms that say the same.
NARROW, _WIDE = 0.5, 3.0
_ODDS_AGAINST_WIDE = 50
_ALIKE = 0.95  # the correlation from which two terms say the same
#: The nats at which a lone attribute counts as no noise. The best split of noise gets there about
#: once in twenty times.
_BAR = 3
#: On many rows nearly any term beats chance, so it must also explain this share of the entropy.
_LEAST_SHARE = 0.0003
_MOST_ROWS = 30_000  # at that price, more would only move the effects a little


class Cost(NamedTuple):
    """What it takes to have a term. The first term of a `family` also pays its `fee`."""

    price: float
    #: Whether the effect must be positive.
    is_signed: bool = False
    family: int = 0
    fee: float = 0


class ScaledTerm(NamedTuple):
    """A learner's own key, and the standard deviation of its effects' prior."""

    key: Any
    spread: float = NARROW


class TermSearch(ABC, Generic[Key]):
    """What a learner can add to the `null` model. A term has one effect for each output."""

    def __init__(self, null: AdditiveModel) -> None:
        self.null, self._share = null, null.target.share
        # A class of few rows has its effects held near 0 by the prior, so they count for less.
        precisions = NARROW**2 * null.residuals.curvature.sum(axis=1) / 4
        self.n_effects = max(float(self._share * (precisions / (1 + precisions)).sum()), 1)
        self.least_price = _LEAST_SHARE * null.loss
        self._widening = self.n_effects * math.log(_WIDE / NARROW) + math.log(_ODDS_AGAINST_WIDE)

    @abstractmethod
    def offers(self, residuals: Residuals, effects: Mapping[Key, Array]) -> Iterable[Key]:
        """Return the most promising terms beside those that have `effects`, in log-odds."""

    @abstractmethod
    def values(self, key: Key) -> Array:
        """Return a term's value in each row."""

    @abstractmethod
    def cost(self, key: Key) -> Cost:
        """Return what it takes to have a term."""

    @abstractmethod
    def allows(self, keys: Sequence[Key]) -> bool:
        """Say whether some terms may stand together."""

    def gains(self, gradient: Array, curvature: Array) -> Array:
        """Return about the nats that terms gain, from their derivatives by output and term."""
        narrow, wide = (
            self._share * (gradient**2 / (curvature + spread**-2)).sum(axis=-2) / 2
            for spread in (NARROW, _WIDE)
        )
        gains: Array = np.maximum(narrow, wide - self._widening)
        return gains

    def _cost_of(self, term: ScaledTerm) -> Cost:
        cost = self.cost(term.key)
        return cost._replace(price=cost.price + self._widening * (term.spread == _WIDE))

    def _scaled(self, terms: Iterable[Any]) -> dict[ScaledTerm, Array]:
        own = (term for term in terms if term != INTERCEPT)
        return {term: np.float32(term.spread) * self.values(term.key)[None] for term in own}

    def price(self, terms: Iterable[ScaledTerm]) -> float:
        """Return the nats that some terms must gain."""
        costs = list(map(self._cost_of, terms))
        fees = {each.family: each.fee for each in costs}
        return sum(each.price for each in costs) + sum(fees.values())

    def run(self, start: Mapping[Any, Array], tick: Callable[[], object]) -> AdditiveModel:
        """Go on from some terms' effects to a model whose loss plus price no offer lowers.

        Each round plans many changes on the quadratic expansion of the loss, which takes no pass
        over the rows. The model is then fitted. Where the expansion has misled, only the first half
        of the changes is tried, and so on.
        """
        model = AdditiveModel(self.null.target, self._scaled(start), start)
        model = self._within_signs(model)
        while better := self._improved(model):
            tick()
            model = better
        return model

    def _improved(self, model: AdditiveModel) -> AdditiveModel | None:
        offers = self._scaled(self._rivals(model))
        plan = list(_Expansion(model, offers, self).improvements()) if offers else []
        offers = {term: offers[term] for terms in plan for term in terms if term in offers}
        to_beat = model.loss + self.price(model.terms) - CLOSE_ENOUGH
        while plan:
            added = {term: offers[term] for term in plan[-1] if term in offers}
            changed = self._within_signs(model.changed(added, model.terms.keys() - plan[-1]))
            if changed.loss + self.price(changed.terms) < to_beat:
                return changed
            del plan[len(plan) // 2 :]
        return None

    def _rivals(self, model: AdditiveModel) -> Iterator[ScaledTerm]:
        """Yield the offers and the model's own terms, under each prior that could suit them."""
        effects, (gradient, curvature) = log_odds(model), model.residuals
        large = {key for key in effects if np.square(effects[key] / NARROW).sum() > self._widening}
        families = {self.cost(key).family for key in large}
        for key in dict.fromkeys([*self.offers(model.residuals, effects), *effects]):
            may_be_wide = self.cost(key).family in families
            if not (may_be_wide or key in effects):
                values = self.values(key) - np.float32(self.values(key).mean())
                nats = np.square(gradient @ values) / (curvature @ np.square(values) + _WIDE**-2)
                may_be_wide = nats.sum() / 2 > self._widening
            spreads = (NARROW, _WIDE) if may_be_wide else (NARROW,)
            yield from (ScaledTerm(key, each) for each in spreads if (key, each) not in model.terms)

    def _within_signs(self, model: AdditiveModel) -> AdditiveModel:
        """Drop the term whose effect is furthest on the wrong side, until there is none."""
        while True:
            effects = model.effects
            signed = {t: effects[t].item() for t in model.terms if self.cost(t.key).is_signed}
            if min(signed.values(), default=1) > 0:
                return model
            model = model.changed(drop=[min(signed, key=signed.__getitem__)])


def enough_of(sample: Sample) -> Sample:
    """Return as many of a sample's rows as a search can make use of."""
    return sample.take(slice(max(_MOST_ROWS, ROWS_A_CLASS * len(sample.labels))))


def bar_for_best(rank: Any, n_attributes: int) -> Any:
    """Return the nats that the k-th best of m attributes needs: log(m / k) more than a lone one."""
    return _BAR + np.log(n_attributes / rank)


def log_odds(model: AdditiveModel) -> dict[Any, Array]:
    """Return the effects of a searched model by the learner's own keys, and then by output."""
    effects = model.effects
    return {term.key: term.spread * effects[term].ravel() for term in model.terms}


def standardized(rows: Iterable[Array]) -> Array:
    """Stack the starts of some rows, so scaled that their products are their correlations."""
    stacked = np.array([each[:FIRST_ROWS] for each in rows], np.float32, ndmin=2)
    stacked -= stacked.sum(axis=1, keepdims=True) / max(stacked.shape[1], 1)
    stacked /= np.sqrt(np.einsum("ij,ij->i", stacked, stacked))[:, None] + 1e-9
    return stacked


class _Expansion:
    """The loss as a quadratic in the effects of the model's terms and of the offered ones.

    By output, the matrix holds the Hessian, bordered by the gradient at no effects. It is swept
    [1]_ on the terms that are chosen. Then its border holds their effects, and the gradients of
    the others. A term's change in fit is the square of its border over twice its diagonal.

    References
    ----------
    .. [1] J. H. Goodnight, A Tutorial on the SWEEP Operator, 1979.
    """

    def __init__(
        self, model: AdditiveModel, offers: dict[ScaledTerm, Array], terms: TermSearch[Any]
    ) -> None:
        self._keys, self._terms, self._share = [*model.terms, *offers], terms, model.target.share
        costs = np.array(list(map(terms._cost_of, self._keys))).reshape(-1, len(Cost._fields))
        self._prices, signs, families, self._fees = costs.T
        self._is_signed, self._same_family = signs > 0, families[:, None] == families
        self._matrix = model.expansion(list(offers.values()))
        rows = standardized(each[0] for each in (model.terms | offers).values())
        self._correlations = rows @ rows.T
        self._is_chosen = np.arange(len(self._keys)) < len(model.terms)

    def improvements(self) -> Iterator[list[ScaledTerm]]:
        """Yield ever better choices of terms: by the best single change, or else by a swap."""
        while self._try(self._single_gains()) or self._try(self._swap_gains()):
            yield self._chosen

    @property
    def _chosen(self) -> list[ScaledTerm]:
        return [self._keys[place] for place in np.flatnonzero(self._is_chosen)]

    def _marginal_prices(self) -> Array:
        """Return what each term would cost to add, or would save if it were dropped."""
        n_others = self._same_family @ self._is_chosen.astype(float) - self._is_chosen
        prices: Array = self._prices + self._fees * (n_others == 0)
        return prices

    def _single_gains(self) -> Array:
        """Return the gain of adding or dropping each term, as a matrix of one row."""
        border, diagonal = self._matrix[:, -1, :-1], self._matrix.diagonal(0, 1, 2)[:, :-1]
        fit = self._share * (border**2 / diagonal).sum(axis=0) / 2
        gains = fit + np.where(self._is_chosen, 1, -1) * self._marginal_prices()
        return np.where(self._is_signed & (border[0] <= 0), -np.inf, gains)[None]

    def _swap_gains(self) -> Array:
        """Return the gain of putting each term in place of each chosen one, after a blank row."""
        old = np.flatnonzero(self._is_chosen)
        border, diagonal = self._matrix[:, -1, :-1], self._matrix.diagonal(0, 1, 2)[:, :-1]
        ratios = self._matrix[:, old, :-1] / diagonal[:, old, None]
        new_border = border[:, None] - ratios * border[:, old, None]
        new_diagonal = diagonal[:, None] - ratios * self._matrix[:, old, :-1]
        fit = self._share * (new_border**2 / new_diagonal.clip(min=1)).sum(axis=0) / 2
        prices = self._marginal_prices()
        takes_over_fee = self._same_family[old] * (prices - self._prices)[old, None]
        gains = self._single_gains()[0, old, None] + fit - prices - takes_over_fee
        gains[self._is_chosen | (self._is_signed & (new_border[0] <= 0))] = -np.inf
        return np.vstack([np.full_like(prices, -np.inf), gains])

    def _try(self, gains: Array) -> bool:
        """Make the best of the changes that is allowed and pays, and say whether there was one."""
        matrix, is_chosen = self._matrix, self._is_chosen
        before, n_repeats = self._cost(), self._count_repeats()
        while gains.max(initial=0) > CLOSE_ENOUGH:
            row, place = divmod(first_of_best(gains.ravel()), gains.shape[1])
            if row:
                self._sweep(np.flatnonzero(is_chosen)[row - 1])
            self._sweep(place)
            while (effects := self._signed_effects()).min() < 0:
                self._sweep(int(effects.argmin()))
            pays = self._cost() < before - CLOSE_ENOUGH
            if pays and self._count_repeats() <= n_repeats and self._is_allowed():
                return True
            self._matrix, self._is_chosen, gains[row, place] = matrix, is_chosen, -np.inf
        return False

    def _count_repeats(self) -> int:
        """Count the pairs of chosen terms that share one effect, only to ease its prior."""
        chosen = np.flatnonzero(self._is_chosen)
        effects = self._matrix[:, -1, chosen]
        agreement = np.sign(effects.T @ effects) * self._correlations[np.ix_(chosen, chosen)]
        return int(np.count_nonzero(np.triu(agreement, 1) > _ALIKE))

    def _is_allowed(self) -> bool:
        keys = [term.key for term in self._chosen]
        return len(set(keys)) == len(keys) and self._terms.allows(keys)

    def _signed_effects(self) -> Array:
        return np.where(self._is_signed & self._is_chosen, self._matrix[0, -1, :-1], 0)

    def _cost(self) -> float:
        """Return the loss, but for a constant, plus the price."""
        n_in_family = (self._same_family @ self._is_chosen.astype(float)).clip(min=1)
        price = (self._prices + self._fees / n_in_family) @ self._is_chosen
        return float(self._share * self._matrix[:, -1, -1].sum() / 2 + price)

    def _sweep(self, place: int) -> None:
        """Add a term, or drop it."""
        line = self._matrix[:, place]
        pivot = line[:, place, None]
        swept = self._matrix - line[:, :, None] * (line / pivot)[:, None]
        swept[:, place] = swept[:, :, place] = line / np.abs(pivot)
        swept[:, place, place] = -1 / pivot[:, 0]
        self._matrix = swept
        self._is_chosen = self._is_chosen ^ (np.arange(len(self._keys)) == place)
