"""The tree of a claim or a formula, once it has been parsed."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

STATEMENT, NUMBER = "a statement", "a number"
OBJECTS, ATTRIBUTES = "a set of objects", "a set of attributes"

#: The sums of a formula in the size x. The formula is their last part.
SUMS = ("blocks", "cells", "pure", "classes")
COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")
#: Their parts are a variable, the set that it runs over, and a term in that variable.
BINDERS = ("all", "where", "union", "sum", "least", "greatest", "mapping")

_LEVELS = (("or",), ("and",), ("not",), COMPARISONS, ("|",), ("&",), ("+", "-"), ("*", "/"), ("~",))
_BINDING = {op: level for level, ops in enumerate((*_LEVELS, ("**",))) for op in ops}


@dataclass(frozen=True, repr=False)
class Term:
    """An operation, the `sort` of its result, and the `parts` that it works on.

    `value` is that of a "number", the name of a "measure", the number of a "variable", or the kind
    of a reduct. A "measure" has its attributes as its first part, and its definition, if it has
    one, as the second. `written` is how a term prints that stands for something shorter.
    """

    op: str
    sort: str
    parts: tuple["Term", ...] = ()
    value: Any = None
    written: str = field(default="", compare=False)

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.parts, self.value))

    def __hash__(self) -> int:
        return self._hash

    def walk(self) -> Iterator["Term"]:
        """Yield each distinct term in this one, after its own parts."""
        return iter(self._terms)

    @cached_property
    def _terms(self) -> tuple["Term", ...]:
        return (*dict.fromkeys(term for part in self.parts for term in part.walk()), self)

    @cached_property
    def ops(self) -> frozenset[str]:
        """The operations and names that occur."""
        return frozenset([self.op]).union(*(part.ops for part in self.parts))

    @cached_property
    def free(self) -> frozenset[int]:
        """The numbers of the variables that it leaves unbound."""
        if self.op == "variable":
            return frozenset([self.value])
        free = [part.free for part in self.parts]
        if self.op in BINDERS:
            return free[1] | (free[2] - free[0])
        return frozenset().union(*free)

    @cached_property
    def extent(self) -> tuple[int, int]:
        """The number of its terms and their depth, as written out. A measure counts as one."""
        parts = self.parts[:1] if self.op == "measure" else self.parts
        sizes, depths = zip((0, 0), *(part.extent for part in parts), strict=True)
        return 1 + sum(sizes), 1 + max(depths)

    def called(self, written: str) -> "Term":
        """Return the same term, which prints as this text."""
        return Term(self.op, self.sort, self.parts, self.value, written)

    @property
    def operand(self) -> str:
        """Its text, in brackets unless it is a name, a call or the like."""
        text = outside = str(self)
        while (shorter := re.sub(r"[(\[{][^()\[\]{}]*[)\]}]", "", outside)) != outside:
            outside = shorter
        return f"({text})" if " " in outside else text

    def replace(self, terms: Mapping[str, "Term"]) -> "Term":
        """Put terms in place of names, all at once."""
        if self.op in terms:
            return terms[self.op]
        if self.ops.isdisjoint(terms):
            return self
        parts = tuple(part.replace(terms) for part in self.parts)
        sort = parts[0].sort if self.op in ("|", "&", "-") else self.sort
        return Term(self.op, sort, parts, self.value)

    def conjuncts(self) -> list["Term"]:
        """Return the statements that this one joins with `and`."""
        if self.op != "and":
            return [self]
        return [each for part in self.parts for each in part.conjuncts()]

    def __add__(self, other: "Term") -> "Term":
        return Term("+", self.sort, (self, other))

    def __sub__(self, other: "Term") -> "Term":
        return Term("-", self.sort, (self, other))

    def __mul__(self, other: "Term") -> "Term":
        return Term("*", self.sort, (self, other))

    def __truediv__(self, other: "Term") -> "Term":
        return Term("/", self.sort, (self, other))

    def __or__(self, other: "Term") -> "Term":
        return Term("|", self.sort, (self, other))

    def __and__(self, other: "Term") -> "Term":
        return Term("&", self.sort, (self, other))

    def __repr__(self) -> str:
        if self.written:
            return self.written
        if self.op == "number":
            return str(self.value) if self.value.denominator == 1 else f"({self.value})"
        if self.op == "measure":
            return f"{self.value}({self.parts[0]})"
        if self.op not in _BINDING:
            shown = [*map(str, self.parts), *([f'"{self.value}"'] if self.value else [])]
            return f"{self.op}({', '.join(shown)})" if shown else self.op
        texts = [self._operand(place) for place in range(len(self.parts))]
        if self.op in ("not", "~"):
            return f"not {texts[0]}" if self.op == "not" else f"~{texts[0]}"
        return ("**" if self.op == "**" else f" {self.op} ").join(texts) or "0 == 0"

    def _operand(self, place: int) -> str:
        part, level = self.parts[place], _BINDING[self.op]
        if part.written:
            return part.operand
        inner = _BINDING.get(part.op, len(_BINDING))
        if part.op == "number" and str(part).startswith("-"):
            inner = _BINDING["*"]  # since -1**n would be read as -(1**n)
        groups_left = place == 0 and self.op not in (*COMPARISONS, "**")
        return str(part) if inner > level or (inner == level and groups_left) else f"({part})"


def constant(value: Fraction | int) -> Term:
    """Return a rational number as a term."""
    return Term("number", NUMBER, value=Fraction(value))


def statement(op: str, *parts: Term) -> Term:
    """Return a comparison, or statements under a connective. An `and` of none is true."""
    return Term(op, STATEMENT, parts)
