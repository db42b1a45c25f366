"""The measures that can be named: the five, and those that papers use most.

In the definitions, X runs over the blocks, Y over the classes, and n is the number of objects.

References
----------
.. [1] J. Liang, K. S. Chin, C. Dang and R. C. M. Yam, A New Method for Measuring Uncertainty and
   Fuzziness in Rough Set Theory, 2002.
.. [2] Y. Qian and J. Liang, Combination Entropy and Combination Granulation in Rough Set
   Theory, 2008.
.. [3] J. Liang and Z. Shi, The Information Entropy, Rough Entropy and Knowledge Granulation in
   Rough Set Theory, 2004.
.. [4] L. Breiman, J. Friedman, R. Olshen and C. Stone, Classification and Regression Trees, 1984.
.. [5] L. Yu and H. Liu, Feature Selection for High-Dimensional Data, 2003.
.. [6] D. Ślęzak, Normalized Decision Functions and Measures for Inconsistent Decision Tables
   Analysis, 2000.
"""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from roughsets.errors import RoughSetsError, check_choice
from roughsets.measures.five import ENTROPIES, FIVE, RatioMeasure
from roughsets.measures.formula import Formula
from roughsets.measures.measure import Measure
from roughsets.measures.vocabulary import DEFINITIONS
from roughsets.partitions import Contingency
from roughsets.schema import as_list, free_name

Definition = Callable[[Contingency], float]

_NAMED: dict[str, Measure] = dict(FIVE)
MEASURES = MappingProxyType(_NAMED)
#: The classical kind of reduct that keeps the value of a measure and no more, where there is one.
SAME_REDUCTS = {"gamma": "positive", "gain": "entropy"}


def _enter(measure: Measure, same_reducts: str) -> None:
    _NAMED[measure.name] = measure
    if same_reducts:
        SAME_REDUCTS[measure.name] = same_reducts


def _named(same_reducts: str = "", **traits: Any) -> Callable[[Definition], Definition]:
    """Enter a function of the counts in `MEASURES`, under its own name."""

    def enter(function: Definition) -> Definition:
        _enter(Measure(function, function.__name__, sparse=True, **traits), same_reducts)
        return function

    return enter


def _formula(name: str, text: str, same_reducts: str = "", **traits: Any) -> None:
    """Enter a formula in `MEASURES`, and in the language."""
    formula = Formula(text)
    DEFINITIONS[name] = formula.term
    _enter(Measure(formula, name, **traits), same_reducts)


_RISING = {"monotone": True}
_FALLING = {"monotone": True, "greater_is_better": False}

# The share of the ordered pairs that are discernible, and of those alike but in two classes [1].
_formula("complementary_entropy", "blocks(P, x * (n - x)) / n**2", "indiscernibility", **_RISING)
_formula(
    "conditional_complementary_entropy",
    "(blocks(P, x**2) - cells(P, x**2)) / n**2",
    "pairs",
    **_FALLING,
)
# Both from [2]. We take them as 0 for one object.
_formula(
    "combination_entropy",
    "blocks(P, x * (n * (n - 1) - x * (x - 1))) / (n**2 * max(n - 1, 1))",
    "indiscernibility",
    **_RISING,
)
_formula(
    "conditional_combination_entropy",
    "(blocks(P, x**2 * (x - 1)) - cells(P, x**2 * (x - 1))) / (n**2 * max(n - 1, 1))",
    "pairs",
    **_FALLING,
)
# Both from [3].
_formula("rough_entropy", "blocks(P, x * log2(x)) / n", "indiscernibility", **_FALLING)
_formula("knowledge_granulation", "blocks(P, x**2) / n**2", "indiscernibility", **_FALLING)


@_named("entropy", monotone=True, needs_decision=True)
def gini(table: Contingency) -> float:
    """The fall in Gini's impurity: Σ |X ∩ Y|² / (n |X|) − Σ |Y|² / n² [4]_."""
    given_blocks = np.sum(table.counts * (table.counts / table.block_sizes[table.blocks]))
    overall = np.sum(table.class_sizes * (table.class_sizes / table.total))
    return float(max(given_blocks - overall, 0) / table.total)


# From [5]. It is undefined for one block and one class.
_formula("symmetric_uncertainty", "2 * gain(P) / (entropy(P) + decision_entropy(P))")


@_named(monotone=True, needs_decision=True)
def majority_share(table: Contingency) -> float:
    """The share of the objects that are in the largest class of their block [6]_."""
    return float(table.largest.sum() / table.total)


def as_measure(given: str | Measure) -> Measure:
    """Return a measure as it is, or the one with this name."""
    if isinstance(given, Measure):
        return given
    if callable(given):
        raise RoughSetsError("Make a measure of the function first: Measure(function).")
    named = MEASURES if isinstance(given, str) and given in MEASURES else every_measure()
    check_choice("measure", given, named)
    return named[given]


def every_measure() -> Mapping[str, Measure]:
    """Return these measures of blocks, and those of granules, which the models' layer defines."""
    from roughsets import generalized

    return generalized.MEASURES


def by_name(given: Iterable[str | Measure], taken: Iterable[str] = ()) -> dict[str, Measure]:
    """Name each measure once: any of the five in their own order, and then the others.

    A name that is `taken`, or that results use for something else, gets an underscore.
    """
    measures = [as_measure(each) for each in as_list(given)]
    exact = {each.name for each in measures if isinstance(each, RatioMeasure)}
    named: dict[str, Measure] = {name: each for name, each in FIVE.items() if name in exact}
    reserved = [*FIVE, *ENTROPIES, "attribute", "attributes", "chance_gamma", "notes", *taken]
    for each in measures:
        if not (isinstance(each, RatioMeasure) or each in named.values()):
            named[free_name(each.name, [*reserved, *named])] = each
    return named


def chosen_measures(
    given: Iterable[str | Measure] | None, taken: Iterable[str] = ()
) -> dict[str, Measure]:
    """Name the measures that the user asks for; by default, the five."""
    named = by_name(FIVE.values() if given is None else given, taken)
    if not named:
        raise RoughSetsError("measures= is empty. Give at least one, or None for the five.")
    return named


def label_of(name: str) -> str:
    """Return what tables and sentences call the measure to which `by_name` gave this name."""
    ratio = FIVE.get(name) or ENTROPIES.get(name)
    return ratio.symbol if ratio else name


def labels_of(names: Iterable[str]) -> dict[str, str]:
    """Return the label for each name."""
    return {name: label_of(name) for name in names}
