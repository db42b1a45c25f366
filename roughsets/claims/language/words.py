"""The words of the language. Those that can be are defined in the language itself."""

from collections import defaultdict
from functools import lru_cache

from roughsets.claims.language.parser import ClaimParser, Overloads, defined
from roughsets.claims.language.terms import (
    ATTRIBUTE,
    DECISION,
    FUZZY_RELATION,
    OBJECT,
    RELATION,
    SETS,
    STRUCTURES,
    TooLarge,
)
from roughsets.errors import RoughSetsError
from roughsets.measures import (
    ATTRIBUTES,
    DEFINITIONS,
    FUNCTIONS,
    MEASURES,
    NUMBER,
    QUANTITIES,
    SAME_REDUCTS,
    STATEMENT,
    Signature,
    Term,
    Vocabulary,
    named,
)
from roughsets.reducts import KINDS

PROPERTIES = ("serial", "reflexive", "symmetric", "transitive")

_BY_SORT = {
    RELATION: (
        "lower(X, S) = {x for x in U if S(x) <= X}",
        "upper(X, S) = {x for x in U if not S(x) <= ~X}",
        "boundary(X, S) = {x for x in U if not S(x) <= X and not S(x) <= ~X}",
        "determines(S, T) = all(S(x) <= T(x) for x in U)",
        "inverse(S) = {x: {y for y in U if x in S(y)} for x in U}",
        "serial(S) = all(S(x) != ~U for x in U)",
        "reflexive(S) = all(x in S(x) for x in U)",
        "symmetric(S) = all(x in S(y) for x in U for y in S(x))",
        "transitive(S) = all(S(y) <= S(x) for x in U for y in S(x))",
    ),
    FUZZY_RELATION: (
        "inverse(F) = {(x, y): F[y, x] for x in U for y in U}",
        "serial(F) = all(any(F[x, y] == 1 for y in U) for x in U)",
        "reflexive(F) = all(F[x, x] == 1 for x in U)",
        "symmetric(F) = all(F[x, y] == F[y, x] for x in U for y in U)",
        "transitive(F) = all(min(F[x, y], F[y, z]) <= F[x, z] for x in U for y in U for z in U)",
    ),
}
#: What the words for tables mean, for z3. The evaluator has its own code for each of them.
_MEANINGS = (
    *_BY_SORT[RELATION],
    "quotient(S) = {S(x) for x in U}",
    "pos(P) = {x for x in U if P(x) <= D(x)}",
    "keeps(P, labels) = determines(P, labels)",
    "is_reduct(P, labels) = keeps(P, labels) and not any(keeps(P - {a}, labels) for a in P)",
    "core(labels) = {a for a in C if not keeps(C - {a}, labels)}",
    "gini(P) = sum(len(P(x) & D(x)) / len(P(x)) - len(D(x)) / n for x in U) / n",
    "majority_share(P) = sum(max(len(P(x) & D(y)) for y in U) / len(P(x)) for x in U) / n",
    "has_gaps_or_not = all(known(x, a) == known(x, a) for x in U for a in C)",
    "covers(K) = all(k != ~U for k in K) and all(any(x in k for k in K) for x in U)",
    "has_1(X) = any(x == x for x in X)",
    "has_2(X) = any(x != y for x in X for y in X)",
    "has_3(X) = any(x != y != z != x for x in X for y in X for z in X)",
    "has_4(X) = any(has_3(X - {x}) for x in X)",
    "splits_1(P) = 0 == 0",
    "splits_2(P) = any(y not in P(x) for x in U for y in U)",
    "splits_3(P) = any(z not in P(x) | P(y) for x in U for y in ~P(x) for z in U)",
    "splits_4(P) = any(P(x) | P(y) | P(z) != U for x in U for y in ~P(x) for z in ~P(x) - P(y))",
    # What holds only because U is finite.
    "is_least(m, x, K) = x in m and all(j == m for j in K if x in j and j <= m)",
    "has_least(K) = all(any(m <= k and is_least(m, x, K) for m in K) for k in K for x in k)",
    "has_greatest(K) = all(any(k <= m and not any(m < j for j in K) for m in K) for k in K)",
    "is_last(y, S) = all(y in S(z) for z in S(y))",
    "ends(S) = not transitive(S) or all(any(is_last(y, S) for y in S(x)) for x in U if S(x) != ~U)",
    # What it is for two objects to have the same label, under each kind of reduct.
    "same_indiscernibility(P, x, y) = y in P(x)",
    "are_sure(P, x, y) = x in pos(P) and y in pos(P) and y in D(x)",
    "same_positive(P, x, y) = are_sure(P, x, y) or not (x in pos(P) or y in pos(P))",
    "same_pairs(P, x, y) = are_sure(P, x, y) or y in P(x)",
    "meets(P, x, y) = all(not P(y) <= ~D(z) for z in P(x))",
    "same_generalized(P, x, y) = meets(P, x, y) and meets(P, y, x)",
    "share(P, x, z) = len(P(x) & D(z)) / len(P(x))",
    "same_entropy(P, x, y) = all(share(P, x, z) == share(P, y, z) for z in U)",
    "leaders(P, x) = {z for z in U if all(len(P(x) & D(z)) >= len(P(x) & D(w)) for w in U)}",
    "same_maximum_distribution(P, x, y) = leaders(P, x) == leaders(P, y)",
)

_CELL = (OBJECT, ATTRIBUTE)
_BASIC = Vocabulary(
    SETS | STRUCTURES | named(NUMBER, "n") | {"D": DECISION},
    FUNCTIONS | {"value": Signature(NUMBER, _CELL), "known": Signature(STATEMENT, _CELL)},
    dict.fromkeys(MEASURES) | DEFINITIONS,
    {name: name for name in KINDS} | SAME_REDUCTS,
)
NUMBERED = {
    name + side: _BASIC.measure(name, SETS[letter])
    for name in QUANTITIES
    for side, letter in ("1P", "2Q")
}


def _overloads() -> dict[str, Overloads]:
    found: dict[str, Overloads] = defaultdict(Overloads)
    for sort, texts in _BY_SORT.items():
        for text in texts:
            definition = ClaimParser(text).definition(_BASIC)
            found[definition.name][sort] = definition
    return found


WORDS = _BASIC.with_names(NUMBERED | _overloads())
_DEFINED = defined(_BASIC, _MEANINGS).names


@lru_cache(maxsize=2**10)
def meaning(name: str, *arguments: Term) -> Term:
    """Return what one of the words for z3 says of these arguments."""
    try:
        return ClaimParser("").expanded(_DEFINED[name], arguments)
    except RoughSetsError as error:  # the arguments were just within the limits
        raise TooLarge from error


def labels(kind: str) -> Term:
    """Return an attribute that gives each object what this kind of reduct must keep."""
    return Term("labels", ATTRIBUTES, (SETS["C"],), kind)
