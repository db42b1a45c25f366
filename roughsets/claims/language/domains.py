"""The conditions under which a term has a value."""

from collections.abc import Iterator

from roughsets.claims.language.terms import (
    DECISION,
    OBJECT,
    U,
    at,
    every,
    inhabited,
    negation,
    size,
    variable,
)
from roughsets.claims.language.words import WORDS
from roughsets.measures import BINDERS, NUMBER, OBJECTS, QUANTITIES, SUMS, Term, constant, statement

_ZERO = constant(0)


def conditions(term: Term) -> list[Term]:
    """Return statements that all hold just where the term is defined, the innermost first."""
    return list(dict.fromkeys(_conditions(term)))


def _conditions(term: Term) -> Iterator[Term]:
    if term.op == "measure" and term.value in QUANTITIES:
        yield from _conditions(term.parts[0])
        yield from _of_quantity(term.value, term.parts[0])
    elif term.op == "if":
        test, one, other = term.parts
        yield from _conditions(test)
        yield from (statement("or", negation(test), each) for each in conditions(one))
        yield from (statement("or", test, each) for each in conditions(other))
    elif term.op in BINDERS or term.op in SUMS:
        member, domain, body = term.parts if term.op in BINDERS else by_object(term)
        yield from _conditions(domain if term.op in BINDERS else statement("and", *term.parts[:-1]))
        for each in conditions(body):
            if term.op in SUMS:
                each = each.replace({"x": size_at(term, member)})
            yield (
                each
                if domain == U and member.value not in each.free
                else every(member, domain, each)
            )
        if term.op in ("least", "greatest") and domain != U:
            yield inhabited(domain)
    else:
        for part in term.parts:
            yield from _conditions(part)
        if term.op == "/" and not _is_positive(term.parts[1]):
            yield statement("!=", term.parts[1], _ZERO)
        elif term.op == "log2" and not _is_positive(term.parts[0]):
            yield statement(">", term.parts[0], _ZERO)
        elif term.op == "**" and not _is_positive(term.parts[0]):
            yield from _of_power(*term.parts)


def by_object(total: Term) -> tuple[Term, Term, Term]:
    """Return a variable, the objects in what `blocks` or its kin add up, and the formula."""
    x = variable("x", OBJECT, [total])
    domain = Term("pos", OBJECTS, total.parts[:1]) if total.op == "pure" else U
    return x, domain, total.parts[-1]


def size_at(total: Term, x: Term) -> Term:
    """Return the size of the block, cell or class in which such a sum meets an object."""
    if total.op == "classes":
        return size(at(DECISION, x))
    block = at(total.parts[0], x)
    return size(block & at(DECISION, x) if total.op == "cells" else block)


def _of_quantity(name: str, attributes: Term) -> Iterator[Term]:
    if name == "gain_ratio":
        yield statement("!=", WORDS.measure("entropy", attributes), _ZERO)
    if name in ("s_loc", "s_det"):
        entropy = WORDS.measure("decision_entropy", WORDS.names["P"]).called("decision_entropy()")
        yield statement("!=", entropy, Term("log2", NUMBER, (WORDS.names["n"],)))


def _of_power(base: Term, exponent: Term) -> Iterator[Term]:
    if exponent.op != "number":
        is_zero = statement("and", statement("==", base, _ZERO), statement(">=", exponent, _ZERO))
        is_whole = statement("and", statement("<", base, _ZERO), statement("whole", exponent))
        either = statement("or", statement(">", base, _ZERO), is_zero, is_whole)
        yield either.called(f"{base.operand}**{exponent.operand} is defined")
    elif exponent.value.denominator > 1:
        yield statement(">=" if exponent.value > 0 else ">", base, _ZERO)
    elif exponent.value < 0:
        yield statement("!=", base, _ZERO)


def _is_positive(term: Term) -> bool:
    """Say whether its form shows that a number is above 0."""
    if term.op == "number":
        return bool(term.value > 0)
    if term.op in ("+", "*", "/", "min"):
        return all(map(_is_positive, term.parts))
    if term.op in ("max", "**"):
        return any(map(_is_positive, term.parts if term.op == "max" else term.parts[:1]))
    return term.op in ("n", "x", "log2(e)")
