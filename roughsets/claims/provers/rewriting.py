"""Other forms of a claim, which some prover finds easier."""

from collections.abc import Mapping

from roughsets.claims.language.claim import Claim, is_classical
from roughsets.claims.language.parser import IN_A_SUMMAND
from roughsets.claims.language.terms import (
    DECISION,
    FUZZY,
    FUZZY_RELATION,
    SETS,
    U,
    at,
    every,
    negation,
    size,
)
from roughsets.claims.language.translation import BOUNDING, REACHED
from roughsets.measures import ATTRIBUTES, NUMBER, OBJECTS, STATEMENT, Term, constant, statement

_SIZE = Term("x", NUMBER)
#: Whether a term rises or falls with each of its parts. The last sign serves all further parts.
_SLOPES = {
    **dict.fromkeys(["and", "or", "|", "&", "+", "*", "min", "max", "log2", "len"], (1,)),
    **dict.fromkeys(["not", "~"], (-1,)),
    **dict.fromkeys(["-", ">", ">="], (1, -1)),
    **dict.fromkeys(["<", "<="], (-1, 1)),
    **dict.fromkeys(["/", "at"], (1, 0)),
    **dict.fromkeys(["in", "if", "where", "union", "greatest"], (0, 1)),
    **dict.fromkeys(["all", "least"], (0, -1, 1)),
    **dict.fromkeys(["sum", "mapping"], (0, 0, 1)),
}


def one_sided(term: Term, sign: int = 1) -> Term:
    """Mark each least and greatest with the half of its meaning that works against the statement.

    The other half would only lead z3 astray. A wrong slope can lose a proof, but not make one.
    """
    if not sign or term.ops.isdisjoint(["least", "greatest"]):
        return term
    if term.op == "==" and term.parts[0].sort in (NUMBER, OBJECTS, FUZZY, FUZZY_RELATION):
        term = statement("and", statement("<=", *term.parts), statement(">=", *term.parts))
    slopes = _SLOPES.get(term.op, (0,))
    if term.op == "*" and any(part.op == "number" and part.value < 0 for part in term.parts):
        slopes = (-1,)
    parts = tuple(
        one_sided(part, sign * slopes[min(place, len(slopes) - 1)])
        for place, part in enumerate(term.parts)
    )
    if term.op in ("least", "greatest"):
        is_bounding = (sign > 0) == (term.op == "least")
        return Term(term.op, term.sort, parts, BOUNDING if is_bounding else REACHED)
    return Term(term.op, term.sort, parts, term.value)


def halves(conclusion: Term) -> list[Term]:
    """Return statements that together say as much, and can be proved one by one."""
    if conclusion.op == "and":
        return [each for part in conclusion.parts for each in halves(part)]
    if conclusion.op != "==":
        return [conclusion]
    one, other = conclusion.parts
    if one.sort == STATEMENT:
        return [statement("or", negation(a), b) for a, b in ((one, other), (other, one))]
    return [statement("<=", one, other), statement(">=", one, other)]


def in_block_sums(term: Term) -> Term:
    """Write each sum over the sizes of blocks by `blocks` or its kin, of which more is known."""
    if is_classical(term):
        return term
    if term.op == "len" and term.parts[0].op == "quotient":
        return _block_sum(term.parts[0].parts[0], constant(1)) or term
    if term.op == "sum" and (found := _as_block_sum(*term.parts)):
        return found
    return Term(term.op, term.sort, tuple(map(in_block_sums, term.parts)), term.value, term.written)


def _as_block_sum(own: Term, domain: Term, body: Term) -> Term | None:
    sizes = [each for each in body.walk() if each.op == "len" and own.value in each.free]
    if len(sizes) != 1:
        return None
    granule, formula = (
        sizes[0].parts[0],
        _replaced(body, {sizes[0]: _SIZE, size(U): Term("n", NUMBER)}),
    )
    if not formula.ops <= IN_A_SUMMAND:
        return None
    if domain.op == "quotient" and granule == own:
        return _block_sum(domain.parts[0], formula)
    if domain == U and granule.op == "at" and granule.parts[1] == own:
        return _block_sum(granule.parts[0], _SIZE * formula)
    if domain == U and granule.op == "&" and at(DECISION, own) in granule.parts:
        block = granule.parts[granule.parts[0] == at(DECISION, own)]
        if block.op == "at" and block.parts[1] == own and block.parts[0].sort == ATTRIBUTES:
            return Term("cells", NUMBER, (block.parts[0], _SIZE * formula))
    return None


def _replaced(term: Term, terms: Mapping[Term, Term]) -> Term:
    if term in terms:
        return terms[term]
    parts = tuple(_replaced(part, terms) for part in term.parts)
    return Term(term.op, term.sort, parts, term.value)


def _block_sum(by: Term, formula: Term) -> Term | None:
    if by == DECISION:
        return Term("classes", NUMBER, (formula,))
    return Term("blocks", NUMBER, (by, formula)) if by.sort == ATTRIBUTES else None


def for_any_attribute(claim: Claim) -> Claim | None:
    """Return a claim about each {a} as one about a set of one attribute, if that is classical."""
    unused = [SETS[letter] for letter in "RQP" if letter not in claim.whole.ops]
    if claim.conclusion.op != "all" or claim.conclusion.parts[1].sort != ATTRIBUTES or not unused:
        return None
    (own, domain, body), one = claim.conclusion.parts, unused[0]
    is_one = statement("<=", one, domain), statement("==", size(one), constant(1))
    premise = statement("and", *claim.premise.conjuncts(), *is_one)
    found = Claim(premise, _replaced(body, {Term("singleton", ATTRIBUTES, (own,)): one}))
    return found if is_classical(found.whole) else None


def part_by_part(goal: Term) -> Term:
    """Return a statement that implies the goal, by comparing like parts of its two sides."""
    if goal.op == "all":
        return every(goal.parts[0], goal.parts[1], part_by_part(goal.parts[2]))
    if goal.op not in ("<=", ">=") or goal.parts[0].sort != NUMBER:
        return goal
    low, high = goal.parts if goal.op == "<=" else goal.parts[::-1]
    shapes = [(each.op, *(part.sort for part in each.parts)) for each in (low, high)]
    if shapes[0] != shapes[1] or low == high:
        return goal
    needs = _rising_parts(low, high)
    return statement("and", *map(part_by_part, needs)) if needs else goal


def _rising_parts(low: Term, high: Term) -> list[Term]:
    """Return what makes one number at most another of the same form, where both are defined."""
    op, zero = low.op, constant(0)
    pairs = list(zip(low.parts, high.parts, strict=True))
    rises = [statement("<=", *pair) for pair in pairs if pair[0] != pair[1]]
    if op in ("sum", "least", "greatest"):
        own, domain, _ = low.parts
        return [every(own, domain, rises[0])] if (own, domain) == high.parts[:2] else []
    if op in ("+", "min", "max", "log2", "len"):
        return rises
    if op == "-":
        return [statement("<=", a, b) for a, b in (pairs[0], pairs[1][::-1]) if a != b]
    shared = [a for a, b in (pairs if op == "*" else pairs[1:]) if a == b]
    if op in ("*", "/") and shared and shared[0].op == "number" and shared[0].value < 0:
        return [statement(">=", *rises[0].parts)]
    if op in ("*", "/") and shared:
        return [*rises, statement("<=", zero, shared[0])]
    if op == "*":
        return [*rises, *(statement("<=", zero, each) for each in low.parts)]
    if op == "**" and shared and shared[0].op == "number" and shared[0].value > 0:
        return [*rises, statement("<=", zero, low.parts[0])]
    return []
