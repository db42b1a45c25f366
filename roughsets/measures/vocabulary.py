"""The names and functions of the language."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from roughsets.measures.sums import Sums, ratios
from roughsets.measures.syntax import ATTRIBUTES, NUMBER, OBJECTS, STATEMENT, Term, constant


class Signature(NamedTuple):
    """What a function returns and takes, and whether a kind of reduct may follow."""

    result: str
    arguments: tuple[str, ...]
    has_kind: bool = False


@dataclass(frozen=True)
class Vocabulary:
    """What a text may name. Each of `measures` has its definition in P, or None if it is basic."""

    #: The term that each name stands for. In a claim, a name may also stand for a definition.
    names: Mapping[str, Any]
    functions: Mapping[str, Signature]
    measures: Mapping[str, Term | None] = field(default_factory=dict)
    #: The classical kind that each name of a kind stands for.
    kinds: Mapping[str, str] = field(default_factory=dict)
    #: Names that a sum's formula may use, beside x and n.
    summand_names: Mapping[str, Any] = field(default_factory=dict)
    #: Where these words hold, for an error to say.
    where: str = ""

    def with_names(self, names: Mapping[str, Any]) -> "Vocabulary":
        """Return the vocabulary with more names."""
        return replace(self, names={**self.names, **names}) if names else self

    def measure(self, name: str, attributes: Term) -> Term:
        """Return the term for a measure of some attributes."""
        definition = self.measures[name]
        if definition is None:
            return Term("measure", NUMBER, (attributes,), name)
        return Term("measure", NUMBER, (attributes, definition.replace({"P": attributes})), name)


def named(sort: str, names: str) -> dict[str, Term]:
    """Return a term of this sort for each letter."""
    return {name: Term(name, sort) for name in names}


_x, _n = named(NUMBER, "xn").values()
_P = Term("P", ATTRIBUTES)
#: A constant of its own, so that a natural logarithm is as exact as log2.
LOG2_E = Term("log2(e)", NUMBER)
X_LOG_X = _x * Term("log2", NUMBER, (_x,))


def _quantities() -> dict[str, Term | None]:
    """Define each quantity by the very formulas that measure a table."""
    sums = Sums(
        _n,
        Term("len", NUMBER, (Term("pos", OBJECTS, (_P,)),)),
        X_LOG_X.replace({"x": _n}),
        Term("classes", NUMBER, (X_LOG_X,)),
        *(Term(family, NUMBER, (_P, X_LOG_X)) for family in ("blocks", "cells", "pure")),
    )
    one = constant(1)
    parts = ratios(sums, one, lambda count: Term("max", NUMBER, (count, one)))
    return {name: top / bottom for name, (top, bottom) in parts.items()}


#: The measures that have a formula. The catalogue enters its own.
DEFINITIONS = _quantities()

_ARITHMETIC = {
    "log2": Signature(NUMBER, (NUMBER,)),
    "ln": Signature(NUMBER, (NUMBER,)),
    "sqrt": Signature(NUMBER, (NUMBER,)),
    "abs": Signature(NUMBER, (NUMBER,)),
    "min": Signature(NUMBER, (NUMBER, NUMBER)),
    "max": Signature(NUMBER, (NUMBER, NUMBER)),
}
_COUNTING = {
    "blocks": Signature(NUMBER, (ATTRIBUTES, NUMBER)),
    "cells": Signature(NUMBER, (ATTRIBUTES, NUMBER)),
    "pure": Signature(NUMBER, (ATTRIBUTES, NUMBER)),
    "classes": Signature(NUMBER, (NUMBER,)),
    "len": Signature(NUMBER, (OBJECTS,)),
    "pos": Signature(OBJECTS, (ATTRIBUTES,)),
}
FUNCTIONS = {
    "lower": Signature(OBJECTS, (OBJECTS, ATTRIBUTES)),
    "upper": Signature(OBJECTS, (OBJECTS, ATTRIBUTES)),
    "boundary": Signature(OBJECTS, (OBJECTS, ATTRIBUTES)),
    "determines": Signature(STATEMENT, (ATTRIBUTES, ATTRIBUTES)),
    "keeps": Signature(STATEMENT, (ATTRIBUTES,), has_kind=True),
    "is_reduct": Signature(STATEMENT, (ATTRIBUTES,), has_kind=True),
    "core": Signature(ATTRIBUTES, (), has_kind=True),
    **_COUNTING,
    **_ARITHMETIC,
}

SUMMANDS = Vocabulary({"x": _x, "n": _n}, _ARITHMETIC, where=" within a sum")
FORMULAS = Vocabulary(
    {"P": _P, "n": _n}, _COUNTING | _ARITHMETIC, DEFINITIONS, where=" in a measure's formula"
)
