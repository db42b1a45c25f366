"""What some terms would add to the model, and whether that is worth one more attribute."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.learning import AdditiveModel
from roughsets.selection.terms import ROUGHNESS, AttributeTerms, ModelTerm

FINALISTS = 32  # so many terms are weighed in full at a time
#: An attribute that explains less than this share of the decision is not worth keeping.
NEGLIGIBLE = 0.0005
#: Fewer rows can prove less, and there one more relevant attribute steadies a prediction.
_ENOUGH_ROWS = 500
#: A term of which the model's leave less than this share of the variance is nearly a copy.
_NEAR_COPY = 0.05
_LEAST_GAIN = 0.5  # nats


class Offers(NamedTuple):
    """Some terms, and the evidence for each given the model."""

    terms: Sequence[ModelTerm]
    evidence: Array
    #: By how many nats it would improve the fit, beyond what chance often does.
    gain: Array
    is_worthy: Array
    is_near_copy: Array


def strictness(model: AdditiveModel) -> float:
    """Return how far, from 0 to 1, a relevant attribute must prove that it adds something."""
    return min(len(model.target.weights) / _ENOUGH_ROWS, 1)


def offers_of(terms: AttributeTerms, model: AdditiveModel, offered: Sequence[ModelTerm]) -> Offers:
    """Weigh only that part of each term which the model's terms cannot stand in for."""
    designs = list(map(terms.design, offered))
    sizes = np.array(list(map(len, designs)))
    evidence, gain = found = np.zeros((2, len(offered)))
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        found[:, alike] = _weigh(model, np.array([designs[place] for place in alike]))
    is_rough = [term.form == "bins" and terms.bins.is_ordered[term.attributes] for term in offered]
    evidence -= ROUGHNESS * np.array(is_rough)
    # Of curves the trend shows a copy. Of bins every one must be copied.
    telling = [
        each[:1] if term.form == "curves" else each
        for term, each in zip(offered, designs, strict=True)
    ]
    starts = np.cumsum([0, *map(len, telling[:-1])])
    novelty = np.maximum.reduceat(model.novelty(np.concatenate(telling)), starts)
    # A copy could gain just by being cut elsewhere, or by easing the prior of its original.
    gain *= np.square((novelty / _NEAR_COPY).clip(max=1))
    is_worthy = gain > max(NEGLIGIBLE * model.nats, _LEAST_GAIN)
    return Offers(offered, evidence, gain, is_worthy, novelty < _NEAR_COPY)


def _weigh(model: AdditiveModel, designs: Array) -> tuple[Array, Array]:
    gradient, hessian, easing = model.beyond(designs)
    covariance = np.linalg.inv(hessian + np.eye(designs.shape[1]))

    def fit_of(gradient: Array) -> Array:
        fit: Array = (gradient * (covariance @ gradient)).sum(axis=(0, 2, 3)) / model.dispersion
        return fit

    evidence = fit_of(gradient) + np.linalg.slogdet(covariance)[1].sum(axis=0)
    # By chance, a fit is a sum of squared normals, each weighted by an eigenvalue of `shrunk`. In a
    # model that is nearly always right, the residuals vary less than their curvature says.
    residuals, curvature = model.standardized
    weights = model.target.weights  # whose squares add up to less where rows come in groups
    variances = np.square(residuals).sum(axis=1) / curvature.sum(axis=1)
    variances *= weights.sum() / (weights @ weights)
    shrunk = np.einsum("k,kaij->kaij", variances, covariance @ hessian)
    mean = np.einsum("kaii->a", shrunk)
    deviation = np.sqrt(2 * np.square(shrunk).sum(axis=(0, 2, 3)))
    strict = strictness(model)
    gain = fit_of(gradient - strict * easing) - mean - 2 * strict * deviation
    return model.target.share * evidence / 2, model.target.share * gain / 2
