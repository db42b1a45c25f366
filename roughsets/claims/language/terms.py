"""The sorts that claims add to those of formulas, and the terms that bind a variable.

A relation, a fuzzy set and a fuzzy relation are all mappings: they give each object a set, a
number or a fuzzy set. A variable's number is above those of all variables that are in scope, so
that no argument of a definition is ever captured.
"""

from collections.abc import Iterable

from roughsets.measures import (
    ATTRIBUTES,
    COMPARISONS,
    NUMBER,
    OBJECTS,
    STATEMENT,
    Term,
    constant,
    named,
    statement,
)

OBJECT, ATTRIBUTE, FAMILY = "an object", "an attribute", "a family of sets"
RELATION, FUZZY, FUZZY_RELATION = "a relation", "a fuzzy set", "a fuzzy relation"
#: The sort of the members of each sort of set, and of the values of each sort of mapping.
MEMBER = {OBJECTS: OBJECT, ATTRIBUTES: ATTRIBUTE, FAMILY: OBJECTS}
IMAGE = {RELATION: OBJECTS, FUZZY: NUMBER, FUZZY_RELATION: FUZZY}

SETS = named(ATTRIBUTES, "PQRC") | named(OBJECTS, "XYZU")
U = SETS["U"]
#: What a claim may range over, beside tables and sets.
STRUCTURES = {
    **named(RELATION, "ST"),
    **named(FAMILY, "KL"),
    **named(FUZZY, "AB"),
    **named(FUZZY_RELATION, "FG"),
    **{name: Term(name, NUMBER) for name in ("alpha", "beta")},
}
DECISION = Term("D", RELATION)


class TooLarge(Exception):
    """A method would need more room than it is allowed."""


def compares(term: Term, sort: str) -> bool:
    """Say whether the term is a comparison of two things of this sort."""
    return term.op in COMPARISONS and term.parts[0].sort == sort


def variable(name: str, sort: str, in_scope: Iterable[Term]) -> Term:
    """Return a variable that none of these terms has free."""
    number = max((each for term in in_scope for each in term.free), default=0) + 1
    return Term("variable", sort, (), number, name)


def size(members: Term) -> Term:
    """Return the number of a set's members."""
    return Term("len", NUMBER, (members,))


def negation(term: Term) -> Term:
    """Return the opposite of a statement."""
    return term.parts[0] if term.op == "not" else statement("not", term)


def every(member: Term, domain: Term, claim: Term) -> Term:
    """Return the statement that a claim holds for all members."""
    written = f"all({claim} for {member} in {domain.operand})"
    return Term("all", STATEMENT, (member, domain, claim), written=written)


def where(member: Term, domain: Term, condition: Term) -> Term:
    """Return the members of a set that meet a condition."""
    written = f"{{{member} for {member} in {domain.operand} if {condition}}}"
    return Term("where", domain.sort, (member, domain, condition), written=written)


def inhabited(domain: Term) -> Term:
    """Return the statement that a set has a member."""
    member = variable("x", MEMBER[domain.sort], [domain])
    return negation(every(member, domain, statement("or"))).called(f"len({domain}) > 0")


def at(mapping: Term, x: Term) -> Term:
    """Return what a mapping gives an object. A set of attributes gives it its block."""
    sort = IMAGE.get(mapping.sort, OBJECTS)
    name = f"({mapping})" if str(mapping).startswith("~") else mapping.operand
    written = f"{name}({x})" if sort == OBJECTS else f"{name}[{x}]"
    return Term("at", sort, (mapping, x), written=written)


def pointwise(term: Term) -> Term:
    """Spell out |, &, - or ~ of mappings object by object. Any other term stays as it is."""
    if term.sort not in IMAGE or term.op not in ("|", "&", "-", "~"):
        return term
    x = variable("x", OBJECT, [term])
    images = tuple(at(part, x) for part in term.parts)
    if term.sort != FUZZY:
        image = pointwise(Term(term.op, IMAGE[term.sort], images))
    elif term.op == "~":
        image = constant(1) - images[0]
    else:
        image = Term("max" if term.op == "|" else "min", NUMBER, images)
    return Term("mapping", term.sort, (x, U, image), written=str(term))
