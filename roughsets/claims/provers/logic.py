"""Normal forms of statements, and of sets of attributes."""

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import product

from roughsets.claims.language.terms import SETS, TooLarge, compares
from roughsets.measures import ATTRIBUTES, NUMBER, STATEMENT, SUMS, Term, constant, statement

#: Means over objects, whose lemmas serve a proof better than their definitions do.
MEANS = ("pure_log_size", "boundary_entropy")

_OPPOSITES = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
_MOST_CASES = 64


def is_basic(term: Term) -> bool:
    """Say whether the term is a measure that proofs know only by lemmas."""
    return term.op == "measure" and (len(term.parts) == 1 or term.value in MEANS)


def outer_terms(term: Term) -> Iterator[Term]:
    """Yield the terms that a proof looks into: not those within a sum or a basic measure."""
    yield term
    if term.op not in SUMS and not is_basic(term):
        for part in term.parts:
            yield from outer_terms(part)


def normal(term: Term, holds: bool = True) -> Term:
    """Return the statement or its opposite, as `and` and `or` of simple statements."""
    if term.op == "not":
        return normal(term.parts[0], not holds)
    if term.op in ("and", "or"):
        op = "and" if (term.op == "and") == holds else "or"
        return statement(op, *(normal(part, holds) for part in term.parts))
    if compares(term, STATEMENT):
        one, other = term.parts
        are_equal = (term.op == "==") == holds
        both = statement("and", normal(one), normal(other, are_equal))
        neither = statement("and", normal(one, False), normal(other, not are_equal))
        return statement("or", both, neither)
    if compares(term, NUMBER):
        op = term.op if holds else _OPPOSITES[term.op]
        if op == "!=":
            return statement("or", statement("<", *term.parts), statement(">", *term.parts))
        return statement(op, *term.parts)
    if term.op == "!=":
        return normal(statement("==", *term.parts), not holds)
    return term if holds else statement("not", term)


def alternatives(term: Term) -> list[tuple[Term, ...]]:
    """Return lists of simple statements: a normal one holds just when all of some list do."""
    if term.op not in ("and", "or"):
        return [(term,)]
    found: list[tuple[Term, ...]] = [()] if term.op == "and" else []
    for part in map(alternatives, term.parts):
        found = [a + b for a, b in product(found, part)] if term.op == "and" else found + part
        if len(found) > _MOST_CASES:
            raise TooLarge
    return found


def meanings(term: Term) -> Iterator[Term]:
    """Yield what each abs, min, max and root means, and that logarithms are of positives."""
    for each in dict.fromkeys(outer_terms(term)):
        if each.op == "log2" and each.parts[0].op != "n":
            yield statement(">", each.parts[0], constant(0))
        elif each.op == "**" and each.parts[1] == constant(Fraction(1, 2)):
            yield from (
                statement(">=", each, constant(0)),
                statement("==", each * each, each.parts[0]),
            )
        elif each.op in ("abs", "min", "max"):
            choices = each.parts
            if each.op == "abs":
                choices = (choices[0], constant(-1) * choices[0])
            bound = "<=" if each.op == "min" else ">="
            yield from (statement(bound, each, choice) for choice in choices)
            yield statement("or", *(statement("==", each, choice) for choice in choices))


class Regions:
    """Sets of attributes as regions of their Venn diagram, less those that premises leave empty."""

    def __init__(self, term: Term, premises: Sequence[Term]) -> None:
        self._leaves = [each for each in term.walk() if each.op in ("P", "Q", "R", "core")]
        self._all: frozenset[Hashable] = frozenset(range(2 ** len(self._leaves)))
        self._known: dict[Term, frozenset[Hashable]] = {}
        empty: set[Hashable] = set()
        for premise in premises:
            if compares(premise, ATTRIBUTES):
                left, right = map(self.of, premise.parts)
                if premise.op in ("<", "<=", "=="):
                    empty |= left - right
                if premise.op in (">", ">=", "=="):
                    empty |= right - left
        self._all -= empty
        self._known.clear()

    def of(self, term: Term) -> frozenset[Hashable]:
        """Return a key that is equal only for equal sets. The decision is a region of its own."""
        if term not in self._known:
            self._known[term] = self._regions(term)
        return self._known[term]

    def _regions(self, term: Term) -> frozenset[Hashable]:
        if term.op == "C":
            return self._all
        if term in self._leaves:
            bit = 1 << self._leaves.index(term)
            return frozenset(each for each in self._all if isinstance(each, int) and each & bit)
        if term.op in ("D", "labels"):
            return frozenset([(term.op, term.value, *map(self.of, term.parts))])
        left, right = map(self.of, term.parts)
        return {"|": left | right, "&": left & right, "-": left - right}[term.op]


def is_numeric(term: Term) -> bool:
    """Say whether a statement compares numbers anywhere."""
    return any(compares(each, NUMBER) for each in term.walk())


def labels_in(term: Term) -> Iterator[tuple[str, Term]]:
    """Yield each kind of reduct that occurs, with the attributes whose blocks it labels."""
    for each in term.walk():
        if each.op in ("labels", "keeps", "is_reduct", "core"):
            yield each.value, each.parts[0] if each.op == "labels" else SETS["C"]


def about_sets(term: Term) -> Iterator[Term]:
    """Yield the simple statements within a statement, but for those that compare numbers."""
    if term.op in ("and", "or", "not") or compares(term, STATEMENT):
        for part in term.parts:
            yield from about_sets(part)
    elif not compares(term, NUMBER):
        yield statement("==", *term.parts) if term.op == "!=" else term


def approximations(term: Term) -> list[Term]:
    """Return the upper and the lower approximation of a boundary, and any other set as it is."""
    if term.op != "boundary":
        return [term]
    return [Term(op, term.sort, term.parts) for op in ("upper", "lower")]
