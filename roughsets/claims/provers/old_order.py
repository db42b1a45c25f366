"""Statements in first-order logic, as text for z3.

Objects and attributes are sorts of any size. Every table, with the true values of the unknowns, is
a model of what is written here, so what has no model holds in no table. A model shows nothing.
"""

from collections.abc import Callable, Hashable, Mapping
from itertools import count, permutations
from typing import Any

from roughsets.claims.language.terms import SETS, compares
from roughsets.claims.provers.algebra import Algebra
from roughsets.claims.provers.logic import Regions
from roughsets.measures import ATTRIBUTES, COMPARISONS, NUMBER, OBJECTS, STATEMENT, Term

_SORTS = {OBJECTS: "Object", ATTRIBUTES: "Attribute"}
_BOOLEAN = {"|": "(or {} {})", "&": "(and {} {})", "-": "(and {} (not {}))", "~": "(not {})"}
_PREAMBLE = """
(declare-sort Object 0) (declare-sort Attribute 0) (declare-sort Value 0)
(declare-fun value (Attribute Object) Value) (declare-fun decision (Object) Value)
(declare-const everything Bool) (declare-fun met (Object) Bool) (declare-fun occurs (Value) Bool)
(declare-fun C (Attribute) Bool)
"""


class Theory:
    """Translates statements, and gathers the definitions that they need.

    What holds of a block is said of its *row*, a value that stands for all of its objects. A block
    then has one witness however it is reached, where witnesses for objects would breed without end.
    """

    def __init__(self, regions: Regions, algebra: Algebra) -> None:
        self.regions = regions
        self._algebra = algebra
        self._definitions: list[str] = []
        self._names: dict[Hashable, str] = {}
        self._rows: dict[frozenset[Hashable], str] = {}
        self._fresh = count()
        self._hides_sets = False

    def script(self, flagged: Mapping[str, Term], hide_sets: bool) -> str:
        """Return a script that asserts each statement under its flag, or under "everything".

        With `hide_sets`, each simple statement about sets is a mere truth value: see `name_of`.
        """
        self._definitions.clear()
        self._names.clear()
        self._rows.clear()
        self._hides_sets = hide_sets
        statements = []
        for flag, term in flagged.items():
            self._definitions.append(f"(declare-const {flag} Bool)")
            statements.append(f"(=> (or everything {flag}) {self.statement(term)})")
        algebra = self._algebra
        facts = [f"(not (= {self._polynomial(each)} 0.0))" for each in algebra.divisors]
        facts += [f"(> {self._polynomial(each)} 0.0)" for each, _ in algebra.bounds()]
        asserted = (f"(assert {each})" for each in (*facts, *statements))
        return "\n".join([_PREAMBLE, *self._definitions, *asserted])

    def name_of(self, term: Term) -> str:
        """Return the truth value that stands for a statement about sets in the last script."""
        return self._declare(term, "", "Bool")[0]

    def statement(self, term: Term) -> str:
        """Translate a statement."""
        if term.op in ("and", "or", "not"):
            return (
                f"({term.op} {' '.join(map(self.statement, term.parts))})" if term.parts else "true"
            )
        if term.op == "!=":
            return f"(not {self.statement(Term('==', STATEMENT, term.parts))})"
        if self._hides_sets and not (compares(term, NUMBER) or compares(term, STATEMENT)):
            return self.name_of(term)
        if term.op in COMPARISONS:
            return self._comparison(term.op, term)
        if term.op == "determines":
            one, other = term.parts
            return self._all_pairs(
                lambda x, y: f"(=> {self._same(one, x, y)} {self._same(other, x, y)})"
            )
        attributes, kind = term.parts[0], term.value
        keeps = self.statement(Term("determines", STATEMENT, (attributes, _labels(kind))))
        if term.op == "keeps":
            return keeps
        each_is_needed = self._all(
            "Attribute",
            lambda a: f"(=> {self._has(attributes, a)} {self._needs(attributes, a, kind)})",
        )
        return f"(and {keeps} {each_is_needed})"

    def _comparison(self, op: str, term: Term) -> str:
        left, right = term.parts
        if left.sort == STATEMENT:
            return f"(= {self.statement(left)} {self.statement(right)})"
        if left.sort == NUMBER:
            gap, divisors = self._algebra.gap(term)
            text = self._polynomial(gap)
            for divisor in divisors:
                text = f"(let ((g {text})) (ite (> {self._polynomial(divisor)} 0.0) g (- g)))"
            return f"({'=' if op == '==' else op} {text} 0.0)"
        if op in (">", ">="):
            left, right = right, left
        if op == "==":
            return f"(and {self._within(left, right)} {self._within(right, left)})"
        if op in ("<", ">"):
            return f"(and {self._within(left, right)} (not {self._within(right, left)}))"
        return self._within(left, right)

    def _polynomial(self, polynomial: Any) -> str:
        terms = ["0.0"]
        for monomial, coefficient in polynomial.items():
            size = f"(/ {abs(coefficient.numerator)}.0 {coefficient.denominator}.0)"
            factor = size if coefficient > 0 else f"(- {size})"
            terms.append(f"(* {factor} {self._monomial(monomial)})")
        return f"(+ {' '.join(terms)})"

    def _monomial(self, powers: tuple[int, ...]) -> str:
        """Make each product an unknown of its own: on true products z3 heeds no limit of work."""
        if not any(powers):
            return "1.0"
        name, is_new = self._declare(powers, "", "Real")
        if is_new and powers[0]:  # n is at least 1
            less = self._monomial((powers[0] - 1, *powers[1:]))
            cases = f"(ite (< {less} 0.0) (<= {name} {less}) (= {name} 0.0))"
            self._definitions.append(f"(assert (ite (> {less} 0.0) (>= {name} {less}) {cases}))")
        return name

    def _within(self, one: Term, other: Term) -> str:
        return self._all(
            _SORTS[one.sort], lambda x: f"(=> {self._has(one, x)} {self._has(other, x)})"
        )

    def _all(self, sort: str, body: Callable[[str], str]) -> str:
        name = f"v{next(self._fresh)}"
        return f"(forall (({name} {sort})) {body(name)})"

    def _all_pairs(self, body: Callable[[str, str], str]) -> str:
        x, y = f"v{next(self._fresh)}", f"v{next(self._fresh)}"
        return f"(forall (({x} Object) ({y} Object)) {body(x, y)})"

    def _declare(self, key: Hashable, arguments: str, result: str) -> tuple[str, bool]:
        """Return the name of a function, and whether it is new and needs its definition."""
        is_new = key not in self._names
        if is_new:
            self._names[key] = f"f{len(self._names)}"
            self._definitions.append(f"(declare-fun {self._names[key]} ({arguments}) {result})")
        return self._names[key], is_new

    def _define(self, variables: str, axiom: str, pattern: str) -> None:
        self._definitions.append(
            f"(assert (forall ({variables}) (! {axiom} :pattern ({pattern}))))"
        )

    def _has(self, term: Term, member: str) -> str:
        """Say that an object or an attribute is in a set."""
        op = term.op
        if op in ("U", "C"):
            return "true" if op == "U" else f"(C {member})"
        if op in _BOOLEAN:
            return _BOOLEAN[op].format(*(self._has(part, member) for part in term.parts))
        if op == "upper":
            return f"(not {self._has(_lower(Term('~', OBJECTS, term.parts[:1]), term), member)})"
        if op == "boundary":
            upper = Term("upper", OBJECTS, term.parts)
            return self._has(upper - _lower(term.parts[0], term), member)
        if op in ("lower", "pos"):
            return f"({self._whole_blocks(term)} {self._row(term.parts[-1], member)})"
        name, is_new = self._declare(term, _SORTS[term.sort], "Bool")
        if is_new and op == "core":
            needed = self._needs(SETS["C"], "a", term.value)
            self._define("(a Attribute)", f"(= ({name} a) {needed})", f"({name} a)")
        if term.sort == ATTRIBUTES:
            return f"(and (C {member}) ({name} {member}))"
        return f"({name} {member})"

    def _whole_blocks(self, term: Term) -> str:
        """Return what is true of a row whose block is in a lower approximation, or is pure."""
        attributes = term.parts[-1]
        key = term.op, term.parts[:-1], self.regions.of(attributes)
        name, is_new = self._declare(key, "Value", "Bool")
        if is_new:
            row = self._row(attributes, "x")
            is_in = f"({name} {row})"

            def of_row(role: str, sort: str) -> str:
                return f"({self._declare((key, role), 'Value', sort)[0]} {row})"

            witnesses = [of_row("outside", "Object")]
            if term.op == "lower":
                fits, agrees = (self._has(term.parts[0], each) for each in ("x", *witnesses))
            else:
                witnesses.append(of_row("other", "Object"))
                fits = f"(= (decision x) {of_row('class', 'Value')})"
                agrees = "(= (decision {}) (decision {}))".format(*witnesses)
            in_block = " ".join(f"(= {self._row(attributes, each)} {row})" for each in witnesses)
            self._define("(x Object)", f"(=> {is_in} {fits})", is_in)
            self._define("(x Object)", f"(or {is_in} (and {in_block} (not {agrees})))", is_in)
        return name

    def _row(self, attributes: Term, x: str) -> str:
        """Return a value that two objects share just when they agree on the attributes."""
        regions = self.regions.of(attributes)
        name, is_new = self._declare(("row", regions), "Object", "Value")
        if is_new:
            self._rows[regions] = name
            for fewer, more in permutations(self._rows, 2):
                if fewer < more and regions in (fewer, more):  # a short cut, past the attributes
                    part = self._declare((fewer, more), "Value", "Value")[0]
                    short, long = (f"({self._rows[each]} x)" for each in (fewer, more))
                    self._define("(x Object)", f"(= {short} ({part} {long}))", long)
            axiom = f"(= (= ({name} x) ({name} y)) {self._agree(attributes, 'x', 'y')})"
            self._define("(x Object) (y Object)", axiom, f"({name} x) ({name} y)")
            # So that z3 thinks of all of an object's rows once it has met one of them.
            self._define("(x Object)", "(met x)", f"({name} x)")
            self._define("(x Object)", f"(occurs ({name} x))", "(met x)")
        return f"({name} {x})"

    def _same(self, attributes: Term, x: str, y: str) -> str:
        """Say that two objects agree on attributes, among which may be the decision and labels."""
        if attributes.op == "D":
            return f"(= (decision {x}) (decision {y}))"
        if attributes.op == "labels":
            return self._alike(attributes, x, y)
        if not attributes.ops.isdisjoint(["D", "labels"]):
            return f"(and {' '.join(self._same(part, x, y) for part in attributes.parts)})"
        return f"(= {self._row(attributes, x)} {self._row(attributes, y)})"

    def _agree(self, attributes: Term, x: str, y: str, but: str = "") -> str:
        def on(a: str) -> str:
            excused = f"(= {a} {but})" if but else "false"
            equal = f"(= (value {a} {x}) (value {a} {y}))"
            return f"(=> {self._has(attributes, a)} (or {excused} {equal}))"

        return self._all("Attribute", on)

    def _needs(self, attributes: Term, one: str, kind: str) -> str:
        """Say that without this `one`, the attributes confuse what the kind tells apart."""

        def keeps(x: str, y: str) -> str:
            return f"(=> {self._agree(attributes, x, y, one)} {self._alike(_labels(kind), x, y)})"

        return f"(not {self._all_pairs(keeps)})"

    def _alike(self, labels: Term, x: str, y: str) -> str:
        """Say that two objects have the same label of a kind of reduct."""
        attributes, kind = labels.parts[0], labels.value
        if kind == "indiscernibility":
            return self._same(attributes, x, y)
        if kind in ("positive", "pairs"):
            one, other = (self._has(Term("pos", OBJECTS, (attributes,)), each) for each in (x, y))
            mixed = f"(not (or {one} {other}))"
            otherwise = mixed if kind == "positive" else self._same(attributes, x, y)
            return f"(or (and {one} {other} (= (decision {x}) (decision {y}))) {otherwise})"
        name, is_new = self._declare(self.regions.of(labels), "Value", "Value")
        if is_new and kind == "generalized":  # only lemmas tell of the other two kinds
            self._define_possible(name, attributes)
        return f"(= ({name} {self._row(attributes, x)}) ({name} {self._row(attributes, y)}))"

    def _define_possible(self, name: str, attributes: Term) -> None:
        """Make the label of a row the set of the classes that its block meets."""
        holds, _ = self._declare((name, "holds"), "Value Value", "Bool")
        witness, _ = self._declare((name, "witness"), "Value Value", "Object")
        differ, _ = self._declare((name, "differ"), "Value Value", "Value")
        row, other_row = self._row(attributes, "x"), self._row(attributes, "y")
        label, other = f"({name} {row})", f"({name} {other_row})"
        self._define("(x Object)", f"({holds} {label} (decision x))", label)
        one = f"({witness} {row} c)"
        is_met = f"(and (= {self._row(attributes, one)} {row}) (= (decision {one}) c))"
        is_held = f"({holds} {label} c)"
        self._define("(x Object) (c Value)", f"(=> {is_held} {is_met})", is_held)
        held = (f"({holds} {each} ({differ} {label} {other}))" for each in (label, other))
        axiom = f"(or (= {label} {other}) (xor {' '.join(held)}))"
        self._define("(x Object) (y Object)", axiom, f"{label} {other}")


def _labels(kind: str) -> Term:
    return Term("labels", ATTRIBUTES, (SETS["C"],), kind)


def _lower(objects: Term, like: Term) -> Term:
    return Term("lower", OBJECTS, (objects, like.parts[1]))
