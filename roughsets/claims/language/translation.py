"""The one translation of claims to z3's text, for proofs and for small counterexamples alike.

A set becomes a formula in its member, and a mapping one in its objects. The body of each loop
becomes a named function of what it leaves free, so equal loops are one, and no text grows long.
A term that is undefined gets any value, so callers assert the `conditions` of what they translate.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, reduce
from itertools import count
from typing import Any, NamedTuple

from roughsets.claims.language.domains import by_object, size_at
from roughsets.claims.language.terms import (
    ATTRIBUTE,
    FAMILY,
    IMAGE,
    MEMBER,
    OBJECT,
    STRUCTURES,
    TooLarge,
    U,
    size,
)
from roughsets.claims.language.words import labels, meaning
from roughsets.measures import ATTRIBUTES, COMPARISONS, NUMBER, OBJECTS, SUMS, Term, constant

#: A variable's first letter is its sort. A row stands for all the objects of one block.
SORTS = {"o": "Object", "a": "Attribute", "s": "Subset", "r": "Row", "t": "Real"}
VARIABLE = re.compile(r"\b[oasrt]\d+\b")
#: The sorts of the arguments and of the result, for all that a case consists of.
UNKNOWNS = {
    **dict.fromkeys("CPQR", ("a", "Bool")),
    **dict.fromkeys("XYZ", ("o", "Bool")),
    **dict.fromkeys("ST", ("oo", "Bool")),
    **dict.fromkeys("KL", ("s", "Bool")),
    **dict.fromkeys("AB", ("o", "Real")),
    **dict.fromkeys("FG", ("oo", "Real")),
    **dict.fromkeys(["alpha", "beta"], ("", "Real")),
    "value": ("oa", "Real"),
    "known": ("oa", "Bool"),
    "decision": ("o", "Row"),
}
#: A least or greatest with such a `value` is told only half of what is true of it.
REACHED, BOUNDING = "reached", "bounding"
LETTER = {OBJECT: "o", ATTRIBUTE: "a", OBJECTS: "s"}
NAMES = {"==": "=", "!=": "distinct", "whole": "is_int", "**": "power", "log2(e)": "log2e"}
_BOOLEAN = {"|": "(or {} {})", "&": "(and {} {})", "-": "(and {} (not {}))", "~": "(not {})"}
_DEFINED = ("lower", "upper", "boundary", "pos", "quotient")
_PREAMBLE = """
(define-fun min2 ((p Real) (q Real)) Real (ite (< p q) p q))
(define-fun max2 ((p Real) (q Real)) Real (ite (< p q) q p))
(declare-fun log2 (Real) Real) (declare-fun power (Real Real) Real) (declare-const log2e Real)
(assert (< 1.442695 log2e 1.442696))
"""
_MOST_STEPS = 100_000

#: The text of an object, an attribute or a subset; or the formula for what a set holds.
Member = str | Callable[[Any], str]
Bound = Mapping[int, Member]


class Loop(NamedTuple):
    """Formulas in a variable of the sort `letter`, and in parameters of the sorts `letters`."""

    name: str
    letters: str
    letter: str

    def part(self, place: int, arguments: Sequence[str], member: str) -> str:
        """Return one of the formulas."""
        return call(f"{self.name}_{place}", *arguments, member)


def call(name: str, *arguments: str) -> str:
    """Return the text of a function with its arguments, if it has any."""
    return f"({name} {' '.join(arguments)})" if arguments else name


def declared(variables: Iterable[str]) -> str:
    """Return the variables, each with its sort."""
    return " ".join(f"({each} {SORTS[each[0]]})" for each in variables)


class Translation(ABC):
    """Gathers the `lines` of a script about a claim that has the operations `ops`."""

    #: What a loop takes as one parameter, unless it holds the loop's own variable.
    parameter = VARIABLE.pattern

    def __init__(self, ops: frozenset[str], sorts: str) -> None:
        self.ops = ops
        self.lines = [sorts, _PREAMBLE]
        self.extremes: list[Loop] = []
        self._loops: dict[str, Loop] = {}
        self._declared: set[str] = set()
        self._numbers = count()
        self._steps = 0
        for name, (letters, result) in UNKNOWNS.items():
            self.declare(name, letters, result)

    @abstractmethod
    def _quantified(self, loop: Loop, arguments: Sequence[str]) -> str:
        """Say that the loop's formula holds of everything of its sort."""

    @abstractmethod
    def _total(self, loop: Loop, arguments: Sequence[str]) -> str:
        """Add up the loop's second formula, wherever its first holds."""

    @abstractmethod
    def axiom(self, formula: str, *patterns: str) -> None:
        """Assert a formula for all values of its variables. It matters where the patterns occur."""

    def script(self, statements: Iterable[Term]) -> str:
        """Return the script that asserts these statements, and what each letter stands for."""
        self.lines += [f"(assert {self.text(each, {})})" for each in statements]
        for name in sorted(self.ops & UNKNOWNS.keys()):
            letters, result = UNKNOWNS[name]
            variables = self.fresh(letters)
            cell = call(name, *variables)
            if name == "value" and "known" in self.ops:
                self.axiom(f"(=> {call('known', *variables)} (<= 0 {cell} 1))", cell)
            elif result == "Real":
                self.axiom(f"(<= 0 {cell} 1)", cell)
            elif letters == "s":
                self.lines.append(f"(assert {self.text(meaning('covers', STRUCTURES[name]), {})})")
        return "\n".join(self.lines)

    def fresh(self, letters: str) -> list[str]:
        """Return new variables of these sorts."""
        return [f"{letter}{next(self._numbers)}" for letter in letters]

    def declare(self, name: str, letters: str, result: str) -> bool:
        """Declare a function unless that has been done, and say whether it is new."""
        if name in self._declared:
            return False
        self._declared.add(name)
        self.lines.append(
            f"(declare-fun {name} ({' '.join(map(SORTS.__getitem__, letters))}) {result})"
        )
        return True

    def loop(self, member: str, formulas: Mapping[str, str]) -> tuple[Loop, list[str]]:
        """Name formulas in a variable, given by their sorts, and list what they leave free."""
        pattern = re.compile(self.parameter.replace("OWN", member))
        text = "\n".join(formulas.values())
        arguments = list(dict.fromkeys(each for each in pattern.findall(text) if each != member))
        letters = "".join("r" if each[0] == "(" else each[0] for each in arguments)
        names = [f"{letter}{place}" for place, letter in enumerate(letters + member[0])]
        renamed = dict(zip([*arguments, member], names, strict=True))
        text = pattern.sub(lambda found: renamed[found[0]], text)
        if (key := f"{names[-1]} {text}") not in self._loops:
            name = f"loop{len(self._loops)}"
            self._loops[key] = Loop(name, letters, member[0])
            for place, (sort, body) in enumerate(zip(formulas, text.split("\n"), strict=True)):
                self.lines.append(f"(define-fun {name}_{place} ({declared(names)}) {sort} {body})")
        return self._loops[key], arguments

    def forall(self, letter: str, claim: Callable[[str], str]) -> str:
        """Say that a claim holds of everything of one sort."""
        (member,) = self.fresh(letter)
        return self.for_each(member, claim(member))

    def for_each(self, variable: str, formula: str) -> str:
        """Say that a formula holds for each value of a variable."""
        return self._quantified(*self.loop(variable, {"Bool": formula}))

    def every(self, domain: Term, bound: Bound, claim: Callable[[Member], str]) -> str:
        """Say that a claim holds of each member. A family that was built is taken apart."""
        if domain.sort != FAMILY or not domain.parts:
            (x,) = self.fresh(LETTER[MEMBER[domain.sort]])
            return self.for_each(x, f"(=> {self.text(domain, bound, x)} {claim(x)})")
        if domain.op == "if":
            test = self.text(domain.parts[0], bound)
            return call("ite", test, *(self.every(each, bound, claim) for each in domain.parts[1:]))
        if domain.op == "quotient":
            return self.every(meaning("quotient", *domain.parts), bound, claim)
        if domain.op == "singleton":
            return claim(self._member(domain.parts[0], bound))
        if domain.op == "|":
            return call("and", *(self.every(each, bound, claim) for each in domain.parts))
        if domain.op in ("&", "-"):
            one, other = domain.parts
            guard = "(=> {} {})" if domain.op == "&" else "(or {} {})"
            is_in_other = partial(self.text, other, bound)
            return self.every(one, bound, lambda k: guard.format(is_in_other(k), claim(k)))
        member, source, body = domain.parts

        def of_member(each: Member) -> str:
            within = {**bound, member.value: each}
            if domain.op == "union":
                return self.every(body, within, claim)
            return f"(=> {self.text(body, within)} {claim(each)})"

        return self.every(source, bound, of_member)

    def text(self, term: Term, bound: Bound, *at: Any) -> str:
        """Translate a term. A set needs a member to be taken `at`, and a mapping its objects."""
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise TooLarge
        op, parts = term.op, term.parts
        if term.sort == ATTRIBUTES and len(at) == 2:
            return self.same(term, bound, *at)
        if op == "variable":
            return _applied(bound[term.value], *at)
        if op == "if":
            test, *branches = parts
            return call(
                "ite", self.text(test, bound), *(self.text(b, bound, *at) for b in branches)
            )
        if op == "mapping":
            return self.text(parts[2], {**bound, parts[0].value: at[0]}, *at[1:])
        if op == "at":
            return self.text(parts[0], bound, self.text(parts[1], bound), *at)
        if op == "D":
            return self.same(term, bound, *at)
        if op in UNKNOWNS:
            return self._unknown(term, bound, *at)
        if op in _DEFINED:
            return self.text(meaning(op, *parts), bound, *at)
        if op in ("keeps", "is_reduct", "core"):
            return self.text(meaning(op, *parts, labels(term.value)), bound, *at)
        if term.sort in MEMBER:
            return self._holds(term, bound, *at)
        return self._number(term, bound) if term.sort == NUMBER else self._statement(term, bound)

    def same(self, attributes: Term, bound: Bound, x: str, y: str) -> str:
        """Say that two objects agree on attributes, among which may be the decision and labels."""
        if attributes.op == "D":
            return f"(= (decision {x}) (decision {y}))"
        if attributes.op == "labels":
            objects = [Term("variable", OBJECT, (), max(bound, default=0) + 1 + i) for i in (0, 1)]
            alike = meaning(f"same_{attributes.value}", *attributes.parts, *objects)
            return self.text(alike, {**bound, objects[0].value: x, objects[1].value: y})
        if attributes.op == "|" and _has_made_attribute(attributes):
            return call("and", *(self.same(part, bound, x, y) for part in attributes.parts))
        return self._agree(attributes, bound, x, y)

    def _agree(self, attributes: Term, bound: Bound, x: str, y: str) -> str:
        def on(a: str) -> str:
            equal = f"(= (value {x} {a}) (value {y} {a}))"
            if "known" in self.ops:
                equal = f"(ite (known {x} {a}) (and (known {y} {a}) {equal}) (not (known {y} {a})))"
            return f"(=> {self.text(attributes, bound, a)} {equal})"

        return self.forall("a", on)

    def _member(self, term: Term, bound: Bound) -> Member:
        return partial(self.text, term, bound) if term.sort == OBJECTS else self.text(term, bound)

    def equal(self, sort: str, one: Member, other: Member) -> str:
        """Say that two members of this sort are the same."""
        if sort != OBJECTS:
            return f"(= {one} {other})"
        return self.forall("o", lambda x: f"(= {_applied(one, x)} {_applied(other, x)})")

    def _unknown(self, term: Term, bound: Bound, *at: Any) -> str:
        if term.sort == FAMILY and not isinstance(at[0], str):
            differs = self.every(term, bound, lambda k: f"(not {self.equal(OBJECTS, k, at[0])})")
            return f"(not {differs})"
        found = call(term.op, *at, *(self.text(part, bound) for part in term.parts))
        return f"(and (C {at[0]}) {found})" if term.op in "PQR" else found

    def _holds(self, term: Term, bound: Bound, member: Any) -> str:
        """Say that a set holds a member."""
        op, parts = term.op, term.parts
        if op == "U":
            return "true"
        if op in _BOOLEAN:
            return _BOOLEAN[op].format(*(self.text(part, bound, member) for part in parts))
        if op == "singleton":
            return self.equal(parts[0].sort, self._member(parts[0], bound), member)
        own, domain, body = parts
        if op == "where":
            condition = self.text(body, {**bound, own.value: member})
            return (
                condition
                if domain == U
                else f"(and {self.text(domain, bound, member)} {condition})"
            )

        def lacks(each: Member) -> str:
            return f"(not {self.text(body, {**bound, own.value: each}, member)})"

        return f"(not {self.every(domain, bound, lacks)})"

    def _statement(self, term: Term, bound: Bound) -> str:
        op, parts = term.op, term.parts
        if op == "all":
            own, domain, body = parts
            return self.every(domain, bound, lambda x: self.text(body, {**bound, own.value: x}))
        if op == "in":
            return self.text(parts[1], bound, self._member(parts[0], bound))
        if op == "determines":
            return self.text(meaning(op, *parts), bound)
        if op in COMPARISONS and parts[0].sort in (*MEMBER, *IMAGE):
            one, other = parts[::-1] if op in (">", ">=") else parts
            within = self._within(one, other, bound)
            if op in ("<=", ">="):
                return within
            around = self._within(other, one, bound)
            if op in ("<", ">"):
                return f"(and {within} (not {around}))"
            return f"(and {within} {around})" if op == "==" else f"(not (and {within} {around}))"
        if not parts:
            return "true" if op == "and" else "false"
        return call(NAMES.get(op, op), *(self.text(part, bound) for part in parts))

    def _within(self, one: Term, other: Term, bound: Bound, *at: str, sort: str = "") -> str:
        sort = sort or one.sort
        if sort == FAMILY:
            return self.every(one, bound, lambda k: self.text(other, bound, partial(_applied, k)))
        if sort == NUMBER:
            return f"(<= {self.text(one, bound, *at)} {self.text(other, bound, *at)})"
        if sort in IMAGE:
            return self.forall(
                "o", lambda x: self._within(one, other, bound, *at, x, sort=IMAGE[sort])
            )
        return self.forall(
            LETTER[MEMBER[sort]],
            lambda x: f"(=> {self.text(one, bound, *at, x)} {self.text(other, bound, *at, x)})",
        )

    def _number(self, term: Term, bound: Bound) -> str:
        op, parts = term.op, term.parts
        if op == "number":
            top, bottom = term.value.as_integer_ratio()
            text = f"{abs(top)}.0" if bottom == 1 else f"(/ {abs(top)}.0 {bottom}.0)"
            return f"(- {text})" if top < 0 else text
        if op in ("n", "len"):
            return self.added(parts[0] if parts else U, bound, lambda _: "1.0")
        if op == "sum":
            own, domain, body = parts
            return self.added(domain, bound, lambda x: self.text(body, {**bound, own.value: x}))
        if op in ("least", "greatest"):
            return self._extreme(term, bound)
        if op == "measure":
            return self.text(parts[1] if parts[1:] else meaning(term.value, parts[0]), bound)
        if op in SUMS:
            return self.text(over_objects(term), bound)
        return _arithmetic(term, [self.text(part, bound) for part in parts])

    def added(self, domain: Term, bound: Bound, summand: Callable[[str], str]) -> str:
        """Add up a formula over the members of a set."""
        (x,) = self.fresh(LETTER[MEMBER[domain.sort]])
        return self.sum_of(x, self.text(domain, bound, x), summand(x))

    def sum_of(self, variable: str, condition: str, summand: str) -> str:
        """Add up a formula over the values of a variable that meet a condition."""
        return self._total(*self.loop(variable, {"Bool": condition, "Real": summand}))

    def _extreme(self, term: Term, bound: Bound) -> str:
        """Name the bound that some member reaches. There is one, since every set is finite."""
        own, domain, body = term.parts
        (t,) = self.fresh("t")

        def each_is(relation: str) -> str:
            return self.every(
                domain, bound, lambda x: call(relation, t, self.text(body, {**bound, own.value: x}))
            )

        relation = "<" if term.op == "least" else ">"
        is_empty = "false" if domain == U else self.every(domain, bound, lambda _: "false")
        facts = [] if term.value == REACHED else [each_is(relation + "=")]
        if term.value != BOUNDING:
            facts.append(f"(or {is_empty} (not {each_is(relation)}))")
        loop, arguments = self.loop(t, {"Bool": call("and", *facts)})
        if self.declare(loop.name, loop.letters, "Real"):
            self.extremes.append(loop)
            variables = self.fresh(loop.letters)
            extreme = call(loop.name, *variables)
            self.axiom(loop.part(0, variables, extreme), extreme)
        return call(loop.name, *arguments)


def _has_made_attribute(attributes: Term) -> bool:
    if attributes.op == "|":
        return any(map(_has_made_attribute, attributes.parts))
    return attributes.op in ("D", "labels")


def _applied(member: Member, *at: str) -> str:
    if not isinstance(member, str):
        return member(*at)
    return call("has", member, *at) if at else member


def over_objects(total: Term) -> Term:
    """Return `blocks` or its kin as a sum that shares each block's term among its objects."""
    x, domain, formula = by_object(total)
    if formula == constant(1) and total.op in ("blocks", "classes"):
        return size(Term("quotient", FAMILY, (size_at(total, x).parts[0].parts[0],)))
    block = Term("x", NUMBER)
    if formula.op == "*" and formula.parts[0] == block:
        share = formula.parts[1]
    else:
        share = block if formula == Term("**", NUMBER, (block, constant(2))) else formula / block
    return Term("sum", NUMBER, (x, domain, share.replace({"x": size_at(total, x)})))


def _arithmetic(term: Term, numbers: list[str]) -> str:
    op = term.op
    constants = [part.value if part.op == "number" else None for part in term.parts]
    if op in ("min", "max"):
        return reduce(partial(call, f"{op}2"), numbers)
    if op == "*" and constants == [None, None]:
        return call("times", *numbers)
    if op == "/" and not constants[1]:
        return call("over", *numbers)
    if op == "**" and constants[1] is not None and constants[1].denominator == 1:
        factors = ["base"] * abs(constants[1].numerator) or ["1.0"]
        product = f"(let ((base {numbers[0]})) {reduce(partial(call, 'times'), factors)})"
        return product if constants[1] >= 0 else call("over", "1.0", product)
    return call(NAMES.get(op, op), *numbers)
