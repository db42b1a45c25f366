"""Claims in first-order logic, in which objects, attributes and subsets are sorts of any size.

Every case, with the true values of the functions that are declared, is a model of what is written
here. So what has no model holds in no case. A model shows nothing.
"""

import re
from collections.abc import Mapping, Sequence

from roughsets.claims.language.translation import (
    SORTS,
    VARIABLE,
    Bound,
    Loop,
    Translation,
    call,
    declared,
)
from roughsets.measures import Term

_SORTS = """
(declare-sort Object 0) (declare-sort Attribute 0) (declare-sort Subset 0) (declare-sort Row 0)
(declare-fun has (Subset Object) Bool)
(declare-fun times (Real Real) Real) (declare-fun over (Real Real) Real)
(declare-fun met (Object) Bool) (declare-fun met (Attribute) Bool) (declare-fun met (Subset) Bool)
(declare-fun counted (Object) Bool) (declare-fun counted (Attribute) Bool)
(declare-fun counted (Subset) Bool) (declare-const someone Object) (assert (met someone))
"""


class Theory(Translation):
    """With a `pace`, z3 tries each claim about all members on just those that it has `met`.

    These are the witnesses of such claims as fail, and the higher the pace, the fewer generations
    of them it makes. A claim with sums is tried only on the witnesses that are `counted`, or each
    sum would bring up another. With a pace of 0, z3 picks members in its own way.

    What holds of a block is said of its row. A block then has one witness and one size, however it
    is reached, where witnesses for its objects would breed without end.
    """

    parameter = r"\((?:row_\w+|decision) (?!OWN\b)o\d+\)|" + Translation.parameter

    def __init__(self, ops: frozenset[str], pace: int) -> None:
        super().__init__(ops, _SORTS)
        self._pace = pace
        self._rows: dict[Term, str] = {}
        self._with_sums: set[str] = set()
        #: The sums that occur, by their text. Of each, z3 knows only what lemmas say.
        self.sums: dict[str, tuple[Loop, Sequence[str]]] = {}

    def axiom(self, formula: str, *patterns: str, weight: int = 1) -> None:
        """Assert a formula for all values of its variables. It matters where the patterns occur."""
        pattern = " ".join(each for each in patterns if VARIABLE.search(each))
        variables = dict.fromkeys(VARIABLE.findall(pattern))
        if not variables.keys() >= set(VARIABLE.findall(formula)) or "(ite " in pattern:
            return  # z3 could not tell where to use it
        if variables:
            hinted = f"(! {formula} :pattern ({pattern}) :weight {weight})"
            formula = f"(forall ({declared(variables)}) {hinted})"
        names = {each: f"{each[0]}{place}" for place, each in enumerate(variables)}
        line = f"(assert {VARIABLE.sub(lambda found: names[found[0]], formula)})"
        if line not in self.lines:
            self.lines.append(line)

    def _quantified(self, loop: Loop, arguments: Sequence[str]) -> str:
        name = f"all_{loop.name}"
        if self.declare(f"witness_{loop.name}", loop.letters, SORTS[loop.letter]):
            *free, x = self.fresh(loop.letters + loop.letter)
            holds, body = call(name, *free), loop.part(0, free, x)
            if self._pace:
                self.declare(name, loop.letters, "Bool")
                mark = "counted" if loop.name in self._with_sums else "met"
                witness = call(f"witness_{loop.name}", *free)
                fails = f"(not {loop.part(0, free, witness)})"
                self.axiom(f"(=> {holds} {body})", holds, f"({mark} {x})")
                self.axiom(
                    f"(or {holds} (and (met {witness}) ({mark} {witness}) {fails}))",
                    holds,
                    weight=self._pace,
                )
            else:
                body = f"(forall ({declared([x])}) {body})"
                self.lines.append(f"(define-fun {name} ({declared(free)}) Bool {body})")
        return call(name, *arguments)

    def loop(self, member: str, formulas: Mapping[str, str]) -> tuple[Loop, list[str]]:
        """Name formulas in a variable, and note whether they speak of sums."""
        loop, arguments = super().loop(member, formulas)
        text = " ".join(formulas.values())
        inner = re.findall(r"\((?:all_)?(loop\d+)", text)
        counts_here = any(
            total in text and member in VARIABLE.findall(total) for total in self.sums
        )
        if counts_here or self._with_sums.intersection(inner):
            self._with_sums.add(loop.name)
        return loop, arguments

    def _total(self, loop: Loop, arguments: Sequence[str]) -> str:
        self.declare(f"sum_{loop.name}", loop.letters, "Real")
        total = call(f"sum_{loop.name}", *arguments)
        self.sums[total] = loop, arguments
        return total

    def _agree(self, attributes: Term, bound: Bound, x: str, y: str) -> str:
        if attributes.free:
            return super()._agree(attributes, bound, x, y)
        return call("=", self.row(attributes, x), self.row(attributes, y))

    def row(self, attributes: Term, x: str) -> str:
        """Return what two objects share just when they agree on a fixed set of attributes."""
        if attributes not in self._rows:
            self._rows[attributes] = name = f"row_{len(self._rows)}"
            self.declare(name, "o", "Row")
            objects = self.fresh("oo")
            rows = [call(name, each) for each in objects]
            self.axiom(f"(= {call('=', *rows)} {super()._agree(attributes, {}, *objects)})", *rows)
        return call(self._rows[attributes], x)
