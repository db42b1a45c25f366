"""A penalized additive model, which says what is left to explain and what a term would add."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from roughsets._compiled import Array
from roughsets.learning.newton import CLOSE_ENOUGH, minimize
from roughsets.learning.targets import Residuals, Target

INTERCEPT = "intercept"
#: The precision of a prior that is as good as none, and yet leaves no effect free.
_FLAT = 0.01
_ROWS_AT_A_TIME = 2048


class Quadratic(NamedTuple):
    """The log-likelihood in the effects of some candidate terms, by output and candidate."""

    gradient: Array
    hessian: Array
    #: The part of the gradient that is there only because the prior holds the model's effects back.
    easing: Array


class AdditiveModel:
    """The scores are an intercept plus the `terms`, each times its effects. Making one fits it.

    A term is a matrix with a row for each of its effects, and a column for each row of the
    sample. It is scaled so that each effect has a standard normal prior. The fit starts from
    whatever `effects` of an earlier model still apply. Sums over the rows take single precision,
    which halves their time.
    """

    def __init__(
        self, target: Target, terms: Mapping[Any, Array], effects: Mapping[Any, Array] | None = None
    ) -> None:
        self.target = target
        blocks = {INTERCEPT: np.ones((1, len(target.weights)), np.float32), **terms}
        self._design = np.concatenate(list(blocks.values()), dtype=np.float32)
        ends = np.cumsum(list(map(len, blocks.values()))).tolist()
        self._places = dict(zip(blocks, map(slice, [0, *ends], ends), strict=False))
        self.terms = {key: self._design[self._places[key]] for key in terms}
        self._ridge = np.append(_FLAT**3, np.ones(len(self._design) - 1))
        start = np.zeros((target.n_outputs, len(self._design)))
        for key, known in (effects or {INTERCEPT: target.intercepts[:, None]}).items():
            if key in blocks and known.shape[1] == len(blocks[key]):
                start[:, self._places[key]] = known
        tolerance = CLOSE_ENOUGH * target.n_outputs**2  # many converge slowly, and hide a small gap
        #: `loss` is in nats, and includes the prior's.
        self._effects, self.loss, self.residuals = minimize(
            self._loss, self._gradient, self._inverse_hessians, start, tolerance
        )

    def _scores(self, effects: Array) -> Array:
        scores: Array = effects.astype(np.float32) @ self._design
        return scores

    def _loss(self, effects: Array) -> tuple[float, Residuals]:
        loss, residuals = self.target.loss(self._scores(effects))
        return loss + np.vdot(effects, self._ridge * effects) / 2, residuals

    def _gradient(self, effects: Array, residuals: Residuals) -> Array:
        gradient: Array = _product(residuals.gradient, self._design) - self._ridge * effects
        return gradient

    def _hessians(self, residuals: Residuals) -> Array:
        """Treat each output by itself, which needs far smaller matrices than all at once."""
        weighted = (self._design * roots for roots in np.sqrt(residuals.curvature))
        hessians: Array = np.array([each @ each.T for each in weighted]) + np.diag(self._ridge)
        return hessians

    def _inverse_hessians(self, residuals: Residuals) -> Array:
        return self.target.share * np.linalg.inv(self._hessians(residuals))

    @property
    def prior(self) -> float:
        """The prior's part of the loss."""
        return float(np.square(self._effects[:, 1:]).sum() / 2)

    @property
    def effects(self) -> dict[Any, Array]:
        """Each term's effects, and the `INTERCEPT`, by output."""
        return {key: self._effects[:, place] for key, place in self._places.items()}

    def scores(self, without: Hashable = None) -> Array:
        """Return the scores by output and row, or what is left of them `without` a term."""
        effects = self._effects.copy()
        effects[:, self._places.get(without, slice(0))] = 0
        return self._scores(effects)

    def changed(
        self,
        add: Mapping[Any, Array] | None = None,
        drop: Iterable[Hashable] = (),
        start: Mapping[Any, Array] | None = None,
    ) -> Self:
        """Return the model with more terms or fewer, fitted again. New ones `start` from 0."""
        kept = {key: term for key, term in self.terms.items() if key not in drop}
        return type(self)(self.target, {**kept, **(add or {})}, {**self.effects, **(start or {})})

    @cached_property
    def _posterior(self) -> tuple[Array, Array]:
        """The covariances of the effects, and how far those would move with next to no prior."""
        hessians = self._hessians(self.residuals)
        gradient = _product(self.residuals.gradient, self._design)[..., None]
        held_back = np.linalg.solve(hessians - (1 - _FLAT) * np.diag(self._ridge), gradient)
        return np.linalg.inv(hessians), held_back

    def beyond(self, candidates: Array) -> Quadratic:
        """Return what is left of terms once the model's own have stood in for them.

        The `candidates` are stacked. Their Hessians are Schur complements.
        """
        n_candidates, n_effects, n_rows = candidates.shape
        gradient = _product(self.residuals.gradient, candidates.reshape(-1, n_rows))
        own, overlaps = [], []
        for curvature in self.residuals.curvature:
            weighted = candidates * curvature
            own.append(weighted @ candidates.swapaxes(1, 2))
            overlaps.append(_product(weighted.reshape(-1, n_rows), self._design))
        shape = len(own), n_candidates, n_effects, -1
        overlap, (covariances, held_back) = np.reshape(overlaps, shape), self._posterior
        hessian = np.array(own) - overlap @ covariances[:, None] @ overlap.swapaxes(2, 3)
        return Quadratic(gradient.reshape(shape), hessian, overlap @ held_back[:, None])

    def expansion(self, offers: Sequence[Array]) -> Array:
        """Return by output the loss's quadratic expansion in the terms and some `offers`.

        It is the Hessian, bordered by the gradient at no effects, and swept on the model's own
        terms. The intercept is swept and left out.
        """
        n_own, n_rows = self._design.shape
        size, (gradient, curvature) = n_own + len(offers), self.residuals
        matrix = np.zeros((len(gradient), size + 1, size + 1))
        for start in range(0, n_rows, _ROWS_AT_A_TIME):
            rows = slice(start, start + _ROWS_AT_A_TIME)
            design = np.concatenate(
                [each[:, rows] for each in (self._design, *offers)], dtype=float
            )
            matrix[:, -1, :-1] += gradient[:, rows] @ design.T
            for sums, roots in zip(matrix, np.sqrt(curvature[:, rows]), strict=True):
                weighted = design * roots
                sums[:-1, :-1] += weighted @ weighted.T
        matrix[:, -1, :-1] += np.einsum("oi,oij->oj", self._effects, matrix[:, :n_own, :-1])
        matrix[:, :-1, -1] = matrix[:, -1, :-1]
        matrix[:, :-1, :-1] += np.diag(np.append(self._ridge, np.ones(len(offers))))
        own, others = slice(n_own), slice(n_own, None)
        inverse = np.linalg.inv(matrix[:, own, own])
        solved = inverse @ matrix[:, own, others]
        rest = matrix[:, others, others] - matrix[:, others, own] @ solved
        return np.block([[-inverse, solved], [solved.swapaxes(1, 2), rest]])[:, 1:, 1:]

    def novelty(self, candidates: Array) -> Array:
        """Return the share of each row's variance that the model's terms cannot stand in for."""
        centred = candidates - candidates.mean(axis=1, keepdims=True)
        overlaps = _product(centred, self._design)
        explained = ((overlaps @ self._inverse_gram) * overlaps).sum(axis=1)
        shares: Array = 1 - explained / np.einsum("ij,ij->i", centred, centred).clip(min=_FLAT)
        return shares

    @cached_property
    def _inverse_gram(self) -> Array:
        gram = _product(self._design, self._design)
        return np.linalg.inv(gram + _FLAT**2 * np.diag(gram.diagonal() + 1))

    def support(self, keys: Iterable[Hashable]) -> float:
        """Return the evidence for some of the model's terms, from their fitted effects."""
        places = np.r_[tuple(self._places[key] for key in keys)]
        covariances = self._posterior[0][:, places[:, None], places]
        effects = self._effects[:, places, None]
        fit = np.vdot(effects, np.linalg.solve(covariances, effects)) / self.dispersion
        return float(self.target.share * (fit + np.linalg.slogdet(covariances)[1].sum()) / 2)

    @cached_property
    def dispersion(self) -> float:
        """The variance of the residuals, where the target does not fix it."""
        return self.target.dispersion(self.residuals)

    @property
    def standardized(self) -> Residuals:
        """The residuals, scaled so that chance is standard."""
        gradient, curvature = self.residuals
        return Residuals(gradient / self.dispersion**0.5, curvature)

    @property
    def nats(self) -> float:
        """All that there was to explain, on the scale of the evidence."""
        return self.target.nats / self.dispersion


def _product(one: Array, other: Array) -> Array:
    """Return the inner products of the rows of two matrices."""
    product: Array = (one @ other.T).astype(np.float64)
    return product


def first_of_best(scores: Array) -> int:
    """Return the place of the highest score; of those within rounding of it, the first."""
    highest = scores.max()
    return int(np.argmax(scores >= highest - 1e-4 * (abs(highest) + 1)))
