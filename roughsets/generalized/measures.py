"""The measures of granules that papers use most.

In the definitions, g is the granule of an object x, D its class, and n the number of objects. The
size of a fuzzy set is the sum of its memberships.

References
----------
.. [1] Q. Hu, L. Zhang, D. Zhang, W. Pan, S. An and W. Pedrycz, Measuring Relevance between Discrete
   and Continuous Features Based on Neighborhood Mutual Information, 2011.
.. [2] Q. Hu, D. Yu and Z. Xie, Information-Preserving Hybrid Data Reduction Based on Fuzzy-Rough
   Techniques, 2006.
.. [3] Q. Hu, W. Pedrycz, D. Yu and J. Lang, Selecting Discrete and Continuous Features Based on
   Neighborhood Decision Error Minimization, 2010.
"""

from collections.abc import Callable
from types import MappingProxyType

import numpy as np

from roughsets import measures
from roughsets._compiled import Array
from roughsets.generalized.base import Model
from roughsets.generalized.fuzzy import Fuzzy
from roughsets.generalized.neighborhood import Neighborhood
from roughsets.measures import Measure


def entropy(counts: Array, classes: Array) -> float:
    """The mean of log2(n / |g|), for neighbourhoods [1]_ and for fuzzy granules [2]_."""
    return float(np.log2(len(counts) / counts.sum(axis=1)).mean())


def conditional_entropy(counts: Array, classes: Array) -> float:
    """The mean of log2(|g| / |g ∩ D|)."""
    own = counts[np.arange(len(counts)), classes]
    return float(np.log2(counts.sum(axis=1) / own).mean())


def mutual_information(counts: Array, classes: Array) -> float:
    """The entropy of the decision, less the conditional entropy."""
    of_decision = np.log2(len(classes) / np.bincount(classes)[classes]).mean()
    return float(of_decision - conditional_entropy(counts, classes))


def decision_error(counts: Array, classes: Array) -> float:
    """The share of the objects whose class is not the commonest in their granule [3]_.

    Where k classes tie with an object's own among them, it counts as right one time in k.
    """
    is_commonest = counts == counts.max(axis=1, keepdims=True)
    chances = is_commonest[np.arange(len(counts)), classes] / is_commonest.sum(axis=1)
    return float(1 - chances.mean())


def _named(model: Model, function: Callable[..., float], **traits: bool) -> dict[str, Measure]:
    name = f"{type(model).__name__.lower()}_{function.__name__}"
    return {name: Measure(function, name, model=model, **traits)}


def _entropies(model: Model) -> dict[str, Measure]:
    return (
        _named(model, entropy, monotone=True)
        | _named(model, conditional_entropy, greater_is_better=False, needs_decision=True)
        | _named(model, mutual_information, needs_decision=True)
    )


#: Every measure that has a name: those of blocks, and then these.
MEASURES = MappingProxyType(
    measures.MEASURES
    | _entropies(Neighborhood())
    | _named(Neighborhood(), decision_error, greater_is_better=False, needs_decision=True)
    | _entropies(Fuzzy())
)
