"""Proofs about any model, by handing z3 the claim in one form after another."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from roughsets.claims.language.domains import conditions
from roughsets.claims.language.solver import Solver
from roughsets.claims.language.terms import STRUCTURES
from roughsets.claims.language.words import meaning
from roughsets.claims.provers.rewriting import one_sided
from roughsets.claims.provers.sums import Sums
from roughsets.measures import Term

#: The lemmas that such a proof may be given, beside those of `lemmas.py`.
REASONS = {
    "finite sums": "A sum of terms that are not negative is at least each of them. Sums may be"
    " split, scaled and exchanged, and a size is a sum of ones.",
    "extremes": "Finitely many numbers have a least and a greatest.",
    "real functions": "Products, quotients, logarithms and powers rise and fall as they are known to.",
    "finite chains": "In a finite universe, each chain of sets or of related objects has an end.",
}
_CHAINS = {"K": ("has_least", "has_greatest"), "S": ("ends",)}
_CHAINS |= {"L": _CHAINS["K"], "T": _CHAINS["S"]}


class Attempt(NamedTuple):
    """The `more` lemmas and forms that `Sums` is asked for, and how z3 is to search."""

    more: str = ""
    in_turn: bool = False
    options: tuple[tuple[str, Any], ...] = ()


_SIMPLEX, _BY_MODELS = (("arith.solver", 2),), (("ematching", False),)
_FIRST = (Attempt(), Attempt("cleared sizes", True), Attempt("", False, _SIMPLEX))
_FURTHER = (
    Attempt("", True, _SIMPLEX),
    Attempt("cleared regions sizes", True),
    Attempt("mean sizes", True),
    Attempt("rearranged single sizes", True),
    Attempt("chains"),
    Attempt("cleared exact"),
    Attempt("", False, _BY_MODELS),
    Attempt("strict crosswise sizes"),
    Attempt("chains", True),
    Attempt("cleared regions exact", True),
    Attempt("cleared mean rearranged strict", True),
    Attempt("both_sides"),
)
#: For each effort, the attempts and z3's limit of work for each.
EFFORTS = ((_FIRST, 250_000), (_FURTHER + _FIRST, 1_000_000), (_FIRST + _FURTHER, 6_000_000))


def by_attempts(
    case: Term, whole: Term, effort: int, deadline: float, opaque: Sequence[Term]
) -> list[str] | None:
    """Return the lemmas with which z3 finds a case of a claim absurd, if it does.

    Of the `opaque` numbers, z3 knows only what the case says.
    """
    attempts, work = EFFORTS[effort]
    tried = set()
    for attempt in attempts:
        more = attempt.more.split()
        chains = list(_chains(whole)) if "chains" in more else []
        theory = Sums(whole.ops, attempt.in_turn, more, opaque)
        supposed = case if "both_sides" in more else one_sided(case)
        script = theory.script([supposed, *conditions(whole), *chains])
        if (script, attempt.options) in tried:
            continue
        tried.add((script, attempt.options))
        solver = Solver(
            script, deadline, rlimit=work, mbqi=not attempt.in_turn, **dict(attempt.options)
        )
        if solver.check(longest=work / 2e6) == "unsat":
            used = theory.sums, theory.extremes, theory.functions, chains
            return [name for name, is_used in zip(REASONS, used, strict=True) if is_used]
    return None


def _chains(whole: Term) -> Iterator[Term]:
    for letter, lemmas in _CHAINS.items():
        if letter in whole.ops:
            yield from (meaning(each, STRUCTURES[letter]) for each in lemmas)
