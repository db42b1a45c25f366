"""Proofs about any model, by handing z3 the claim in one form after another."""

from collections.abc import Iterator
from typing import NamedTuple

from roughsets.claims.language.domains import conditions
from roughsets.claims.language.solver import Solver
from roughsets.claims.language.terms import STRUCTURES
from roughsets.claims.language.words import meaning
from roughsets.claims.provers.rewriting import one_sided
from roughsets.claims.provers.sums import SumTheory
from roughsets.measures import Term

#: The lemmas that such a proof may be given, beside those of `lemmas.py`.
REASONS = {
    "finite sums": "A sum of terms that are not negative is at least each of them. Sums may be"
    " split, scaled and exchanged, and a size is a sum of ones.",
    "extremes": "Finitely many numbers have a least and a greatest.",
    "real functions": "The signs and the order of products, quotients, logarithms and powers.",
    "finite chains": "In a finite universe, each chain of sets or of related objects has an end.",
}
_CHAINS = {"K": ("has_least", "has_greatest"), "S": ("ends",)}
_CHAINS |= {"L": _CHAINS["K"], "T": _CHAINS["S"]}


class Attempt(NamedTuple):
    """The `more` lemmas and forms that z3 is given, and how it is to search.

    `SumTheory` says what most words mean. "chains" adds that chains end, and "both_sides" tells z3
    all that is true of each least and greatest. No one attempt suits all claims, and more lemmas
    at once would lead z3 astray.
    """

    more: str = ""
    pace: int = 0
    #: Which of its two solvers of arithmetic it uses. The older one is often quicker.
    arithmetic: int = 6


_FIRST = (
    Attempt(),
    Attempt("cleared sizes", 1),
    Attempt("", 0, 2),
    Attempt("", 3, 2),
    Attempt("chains", 2),
    Attempt("cleared", 1, 2),
    Attempt("cleared regions sizes", 1),
)
_FURTHER = (
    Attempt("mean sizes", 1),
    Attempt("strict sizes"),
    Attempt("strict sizes", 2),
    Attempt("rearranged single sizes", 1),
    Attempt("chains", 1),
    Attempt("cleared exact"),
    Attempt("strict crosswise sizes"),
    Attempt("cleared regions exact sizes", 2),
    Attempt("cleared mean rearranged strict sizes", 2),
    Attempt("both_sides"),
    Attempt("chains", 4),
)
#: For each effort, the attempts and z3's limit of work for each.
EFFORTS = ((_FIRST, 300_000), (_FIRST + _FURTHER, 1_000_000), (_FIRST + _FURTHER, 6_000_000))


def by_attempts(case: Term, whole: Term, effort: int, deadline: float) -> list[str] | None:
    """Return the lemmas with which z3 finds a case of a claim absurd, if it does."""
    attempts, work = EFFORTS[effort]
    tried = set()
    for attempt in attempts:
        more = attempt.more.split()
        chains = list(_chains(whole)) if "chains" in more else []
        theory = SumTheory(whole.ops, attempt.pace, more)
        supposed = case if "both_sides" in more else one_sided(case)
        script = theory.script([supposed, *conditions(whole), *chains])
        if (script, attempt.arithmetic) in tried:
            continue
        tried.add((script, attempt.arithmetic))
        options = {"rlimit": work, "mbqi": not attempt.pace, "arith.solver": attempt.arithmetic}
        if Solver(script, deadline, None, **options).check(longest=max(work / 1e6, 2)) == "unsat":
            used = theory.sums, theory.extremes, theory.functions, chains
            return [name for name, is_used in zip(REASONS, used, strict=True) if is_used]
    return None


def _chains(whole: Term) -> Iterator[Term]:
    for letter, lemmas in _CHAINS.items():
        if letter in whole.ops:
            yield from (meaning(each, STRUCTURES[letter]) for each in lemmas)
