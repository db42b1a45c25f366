"""All that a proof may assume, beside logic, arithmetic and the definitions.

Lemmas are written in the language of claims, with a few more words. `D` is the decision, as if it
were a set of attributes. `labels(P, kind)` is an attribute that gives each object what that kind of
reduct keeps of its block under P. `a` and `b` are numbers, and `f` is a formula in x with f(1) = 0:

- a *merging* f has f(x) / x strictly rising, so that f(x + y) > f(x) + f(y);
- a *counting* f is x log x, or x (x − 1) ... (x − k + 1), which counts k objects in a row.
"""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from roughsets.claims.language.words import WORDS
from roughsets.measures import ATTRIBUTES, NUMBER, STATEMENT, Signature, Term, named, parse


class Lemma(NamedTuple):
    """A `statement`, true for the `reason` given, of all that its letters may stand for.

    `over` says which of a claim's sets to put for them, and `f` which kinds of formula.
    """

    name: str
    over: str
    statement: str
    reason: str
    f: tuple[str, ...] = ()


_MERGING, _COUNTING, _EITHER = ("merging",), ("counting",), ("merging", "counting")
_SAME_SHARES = 'determines(P, labels(P | Q, "entropy"))'

LEMMAS = (
    Lemma("one object", "nothing", "n >= 1 and log2(n) >= 0", "A table has at least one object."),
    Lemma(
        "logarithms",
        "numbers",
        "not (a > 0 and b > 0) or (a <= b) == (log2(a) <= log2(b))",
        "The logarithm rises strictly.",
    ),
    Lemma(
        "sizes",
        "regions",
        "len(X) >= 0 and (len(X) >= 1 or len(X) == 0) and (len(X) == 0) == (X == X - X)",
        "A size is a whole number, and 0 only for the empty set.",
    ),
    Lemma(
        "merging",
        "partitions",
        "0 <= blocks(P | Q, f) <= blocks(P, f)",
        "Merging two blocks of x and y objects adds f(x + y) − f(x) − f(y), which is not negative,"
        " and single objects add up to 0.",
        _EITHER,
    ),
    Lemma(
        "strict merging",
        "partitions",
        "(blocks(P | Q, f) == blocks(P, f)) == determines(P, Q)",
        "Each merger of two blocks adds more than 0.",
        _MERGING,
    ),
    Lemma(
        "single objects",
        "partitions",
        "blocks(P, f) != 0 or determines(P, Q)",
        "A block of two objects or more adds more than 0.",
        _MERGING,
    ),
    Lemma(
        "submodularity",
        "triples",
        "blocks(P | R, f) + blocks(Q | R, f) <= blocks(P | Q | R, f) + blocks(R, f)",
        "For x log x this is Shannon's inequality, that conditional mutual information is not"
        " negative. Otherwise, objects that agree on P | R or on Q | R agree on R, and those that"
        " agree on both agree on P | Q | R.",
        _COUNTING,
    ),
    Lemma(
        "crossing blocks",
        "crossing",
        "blocks(P | Q, 1) <= blocks(P, 1) * blocks(Q, 1)",
        "Each block of P | Q is where one block of P meets one of Q.",
    ),
    Lemma(
        "pure blocks",
        "sets",
        "0 <= pure(P, f) <= cells(P, f) and (pos(P) != U or pure(P, f) == blocks(P, f))"
        " and (len(pos(P)) > 0 or pure(P, f) == 0)",
        "Pure blocks are cells, and together they are the positive region.",
        _EITHER,
    ),
    Lemma(
        "mixed blocks",
        "sets",
        "0 <= pure(P, 1) and 0 <= blocks(P, 1) - pure(P, 1) <= cells(P, 1) - blocks(P, 1)",
        "A block that is not pure has two cells or more.",
    ),
    Lemma(
        "counting",
        "nested",
        "(determines(P, Q) or blocks(P, 1) + 1 <= blocks(P | Q, 1))"
        " and (pos(P) == U or len(pos(P)) + 2 <= n)",
        "A block that splits gives at least one more, and a mixed block has two objects or more.",
    ),
    Lemma(
        "Jensen",
        "sets",
        "entropy(P) >= -log2(knowledge_granulation(P))"
        " and entropy(P) >= 1.4426 * (1 - knowledge_granulation(P))"
        " and blocks(P, 1) * blocks(P, x**2) >= n**2"
        " and majority_share(P) * classes(1) >= 1"
        " and conditional_entropy(P) >= 2 * (1 - majority_share(P))",
        "The logarithm is concave, ln x is at most x − 1, and a mean of squares is at least the"
        " square of the mean. The largest share s of a block is at least the mean share, and its"
        " entropy at least 2 (1 − s), which is linear where the entropy is concave.",
    ),
    Lemma(
        "growing region",
        "nested",
        "len(pos(P)) <= len(pos(P | Q))",
        "The parts of a pure block are pure.",
    ),
    Lemma(
        "shrinking boundary",
        "nested",
        "blocks(P | Q, f) - pure(P | Q, f) <= blocks(P, f) - pure(P, f)"
        " and cells(P | Q, f) - pure(P | Q, f) <= cells(P, f) - pure(P, f)"
        " and (pos(P) != pos(P | Q) or pure(P | Q, f) <= pure(P, f))",
        "The mixed blocks of P | Q are parts of those of P. Where the regions are equal, the pure"
        " ones are parts of pure ones. Then merge.",
        _EITHER,
    ),
    Lemma(
        "same blocks",
        "nested",
        "not determines(P, Q) or pure(P, f) == pure(P | Q, f)",
        "Both sums run over the same blocks.",
        _EITHER,
    ),
    Lemma(
        "largest blocks",
        "sets",
        "pure_sum(P) <= len(pos(P)) * log2(n)"
        " and blocks(P, x * log2(x)) - pure_sum(P) <= (n - len(pos(P))) * log2(n)",
        "No block has more than n objects.",
    ),
    Lemma(
        "uniform bound",
        "sets",
        "entropy(P) <= log2(blocks(P, 1)) and decision_entropy(P) <= log2(classes(1))"
        " and conditional_entropy(P) <= (1 - gamma(P)) * log2(classes(1))",
        "An entropy is at most the logarithm of the number of outcomes, by Jensen's inequality, and"
        " a pure block has none.",
    ),
    Lemma(
        "mean in the region",
        "sets",
        "pure_log_size(P) * len(pos(P)) == pure_sum(P) and pure_log_size(P) >= 0"
        " and (gamma(P) > 0 or pure_log_size(P) == 0)",
        "This is the definition of g, which is 0 where no block is pure.",
    ),
    Lemma(
        "mean in the boundary",
        "sets",
        "boundary_entropy(P) * (1 - gamma(P)) == conditional_entropy(P)"
        " and boundary_entropy(P) >= 0 and (gamma(P) < 1 or boundary_entropy(P) == 0)",
        "This is the definition of h, which is 0 where every block is pure.",
    ),
    Lemma(
        "equal entropy",
        "nested",
        f"(gain(P) == gain(P | Q)) == {_SAME_SHARES}"
        " and (gain(P) != gain(P | Q) or gamma(P) == gamma(P | Q))",
        "x log x is strictly convex, so merging blocks loses Gain unless their classes have the"
        " same shares. A pure block then merges only with pure ones of its class.",
    ),
    Lemma(
        "Gini",
        "nested",
        f"0 <= gini(P) <= gini(P | Q) <= 1 and (gini(P) == gini(P | Q)) == {_SAME_SHARES}",
        "Merging blocks of X and Y objects, with x and y of a class, loses x²/X + y²/Y −"
        " (x + y)²/(X + Y) = (xY − yX)² / (XY (X + Y)).",
    ),
    Lemma(
        "range of Gini",
        "sets",
        "gini(C - C) == 0 and gini(P) <= 1 - classes(x**2) / n**2"
        " and (gini(P) == 1 - classes(x**2) / n**2) == (pos(P) == U)",
        "It is the impurity of the classes less the mean impurity of the blocks. One block has the"
        " impurity of the classes, and a block has none just when it is pure.",
    ),
    Lemma(
        "majority",
        "nested",
        "gamma(P) <= majority_share(P) <= majority_share(P | Q) <= 1 and majority_share(P) > 0"
        " and (majority_share(P) == 1) == (pos(P) == U)"
        ' and (not determines(P, labels(P | Q, "maximum_distribution"))'
        " or majority_share(P) == majority_share(P | Q))",
        "A pure block is all one class. The largest of some sums is at most the sum of the largest,"
        " and equals it where one class leads in every part.",
    ),
    Lemma(
        "equal pairs",
        "nested",
        "(blocks(P, x**2) - cells(P, x**2) == blocks(P | Q, x**2) - cells(P | Q, x**2))"
        ' == determines(P, labels(P | Q, "pairs"))',
        "Both sides count the pairs of objects that are alike but in two classes.",
    ),
    Lemma(
        "shares",
        "labelled",
        'determines(labels(P, "pairs"), labels(P, "entropy"))'
        ' and determines(labels(P, "entropy"), labels(P, "generalized"))'
        ' and determines(labels(P, "entropy"), labels(P, "positive"))'
        ' and determines(labels(P, "entropy"), labels(P, "maximum_distribution"))',
        "Objects of one block, or of pure blocks of one class, have the same shares of the classes."
        " The shares say which classes are possible, which is certain, and which are likeliest.",
    ),
    Lemma(
        "consistency",
        "labelled",
        'pos(P) != U or determines(labels(P, "maximum_distribution"), D)',
        "In a pure block the likeliest class is the object's own.",
    ),
)

_LEMMA_WORDS = replace(
    WORDS.with_names(named(ATTRIBUTES, "D") | named(NUMBER, "ab")),
    functions={**WORDS.functions, "labels": Signature(ATTRIBUTES, (ATTRIBUTES,), has_kind=True)},
    summand_names=named(NUMBER, "f"),
)


@cache
def tree_of(lemma: Lemma) -> Term:
    """Parse a lemma."""
    return parse(lemma.statement, STATEMENT, _LEMMA_WORDS)
