"""Claims on Pawlak's model for z3, with their numbers as `Algebra` has them."""

from collections.abc import Hashable, Mapping
from itertools import permutations
from typing import Any

from roughsets.claims.language.terms import compares
from roughsets.claims.language.translation import Bound
from roughsets.claims.provers.algebra import Algebra
from roughsets.claims.provers.first_order import Theory
from roughsets.claims.provers.logic import Regions
from roughsets.measures import NUMBER, STATEMENT, Term, constant


class Linearized(Theory):
    """With `hide_sets`, each simple statement about sets is a mere truth value: see `name_of`."""

    def __init__(self, regions: Regions, algebra: Algebra, hide_sets: bool, pace: int) -> None:
        super().__init__(frozenset(), pace)
        self._regions = regions
        self._algebra = algebra
        self._hides_sets = hide_sets
        self._sets: dict[frozenset[Hashable], Term] = {}
        self._names: dict[Hashable, str] = {}

    def flagged(self, statements: Mapping[str, Term]) -> str:
        """Return a script that asserts each statement under its flag, or under "everything"."""
        for flag, term in statements.items():
            self.declare("everything", "", "Bool")
            self.declare(flag, "", "Bool")
            self.axiom(f"(=> (or everything {flag}) {self.text(term, {})})")
        for divisor in self._algebra.divisors:
            self.axiom(f"(distinct {self._polynomial(divisor)} 0.0)")
        for positive, _ in self._algebra.bounds():
            self.axiom(f"(> {self._polynomial(positive)} 0.0)")
        return self.script([])

    def name_of(self, key: Hashable, letters: str = "", result: str = "Bool") -> str:
        """Return the name of the unknown that stands for a statement, a product or a label."""
        name = self._names.setdefault(key, f"unknown{len(self._names)}")
        self.declare(name, letters, result)
        return name

    def same(self, attributes: Term, bound: Bound, x: str, y: str) -> str:
        """Say that two objects agree. Of the two kinds of label that count, only lemmas tell."""
        if attributes.op != "labels" or attributes.value not in ("entropy", "maximum_distribution"):
            return super().same(attributes, bound, x, y)
        label = self.name_of(self._regions.of(attributes), "r", "Row")
        rows = (self.row(attributes.parts[0], each) for each in (x, y))
        return "(= ({0} {1}) ({0} {2}))".format(label, *rows)

    def row(self, attributes: Term, x: str) -> str:
        """Return an object's row. That of fewer attributes is a function of that of more."""
        regions = self._regions.of(attributes)
        if regions not in self._sets:
            self._sets[regions] = attributes
            (y,) = self.fresh("o")
            for fewer, more in permutations(self._sets, 2):
                if fewer < more and regions in (fewer, more):  # a short cut, past the attributes
                    short, long = (self.row(self._sets[each], y) for each in (fewer, more))
                    self.axiom(
                        f"(= {short} ({self.name_of((fewer, more), 'r', 'Row')} {long}))", long
                    )
        return super().row(self._sets[regions], x)

    def _statement(self, term: Term, bound: Bound) -> str:
        if term.op == "!=":
            return f"(not {self.text(Term('==', STATEMENT, term.parts), bound)})"
        if not compares(term, NUMBER):
            return super()._statement(term, bound)
        gap, divisors = self._algebra.gap(term)
        text = self._polynomial(gap)
        for divisor in divisors:
            text = f"(let ((g {text})) (ite (> {self._polynomial(divisor)} 0.0) g (- g)))"
        return f"({'=' if term.op == '==' else term.op} {text} 0.0)"

    def text(self, term: Term, bound: Bound, *at: Any) -> str:
        """Translate a term, unless it is hidden."""
        is_compound = term.op in ("and", "or", "not", "!=") or compares(term, STATEMENT)
        if self._hides_sets and not (is_compound or compares(term, NUMBER) or term.op == "number"):
            return self.name_of(term)
        return super().text(term, bound, *at)

    def _polynomial(self, polynomial: Any) -> str:
        terms = ["0.0"]
        for monomial, weight in polynomial.items():
            factor = constant(int(weight.numerator)).value / int(weight.denominator)
            terms.append(f"(* {self.text(constant(factor), {})} {self._monomial(monomial)})")
        return f"(+ {' '.join(terms)})"

    def _monomial(self, powers: tuple[int, ...]) -> str:
        """Make each product an unknown of its own: on true products z3 heeds no limit of work."""
        if not any(powers):
            return "1.0"
        is_new, name = powers not in self._names, self.name_of(powers, "", "Real")
        if is_new and powers[0]:  # n is at least 1
            less = self._monomial((powers[0] - 1, *powers[1:]))
            cases = f"(ite (< {less} 0.0) (<= {name} {less}) (= {name} 0.0))"
            self.axiom(f"(ite (> {less} 0.0) (>= {name} {less}) {cases})")
        return name
