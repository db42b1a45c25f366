"""A claim about all decision tables, and its premise."""

import keyword
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from roughsets.errors import RoughSetsError
from roughsets.measures import (
    ATTRIBUTES,
    COMPARISONS,
    DEFINITIONS,
    FUNCTIONS,
    MEASURES,
    NUMBER,
    OBJECTS,
    QUANTITIES,
    SAME_REDUCTS,
    STATEMENT,
    Measure,
    Term,
    Vocabulary,
    as_parsed,
    named,
    parse,
    statement,
)
from roughsets.reducts import KINDS

SETS = named(ATTRIBUTES, "PQRC") | named(OBJECTS, "XYZU")
_WORDS = Vocabulary(
    SETS | named(NUMBER, "n"),
    FUNCTIONS,
    dict.fromkeys(MEASURES) | DEFINITIONS,
    {name: name for name in KINDS} | SAME_REDUCTS,
)
_NUMBERED = {
    name + side: _WORDS.measure(name, SETS[letter])
    for name in QUANTITIES
    for side, letter in ("1P", "2Q")
}
WORDS = _WORDS.with_names(_NUMBERED)


@dataclass(frozen=True)
class Claim:
    """In every case where all is defined and the `premise` holds, so does the `conclusion`."""

    premise: Term
    conclusion: Term
    #: Whether it calls its sets 1 and 2, as in ``gain1 > gain2``, and not P and Q.
    is_numbered: bool = False

    @classmethod
    def read(cls, conclusion: str, premise: str | None, measures: Iterable[Measure] = ()) -> Self:
        """Parse a claim that may also name these measures."""
        words = _with_measures(measures)
        given = statement("and") if premise is None else parse(premise, STATEMENT, words)
        claimed = parse(conclusion, STATEMENT, words)
        names = set(re.findall(r"\w+", as_parsed(f"{premise or ''}\n{conclusion}")))
        names_nothing = all(each.isdecimal() for each in names)
        return cls(given, claimed, names_nothing or not names.isdisjoint(_NUMBERED))

    def given(self, condition: Term) -> Self:
        """Return the claim with one more premise."""
        return replace(self, premise=statement("and", self.premise, condition))

    @cached_property
    def whole(self) -> Term:
        """The premise and the conclusion as one term."""
        return statement("and", self.premise, self.conclusion)

    def variables(self, letters: str) -> list[str]:
        """Return those of the letters that it names."""
        return [letter for letter in letters if letter in self.whole.ops]


def compares(term: Term, sort: str) -> bool:
    """Say whether the term is a comparison of two things of this sort."""
    return term.op in COMPARISONS and term.parts[0].sort == sort


def _with_measures(given: Iterable[Measure]) -> Vocabulary:
    measures = dict(WORDS.measures)
    for measure in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if not isinstance(measure, Measure):
            raise RoughSetsError(f"measures= takes a list of Measure, not {measure!r:.60}.")
        name = measure.name
        if measure == MEASURES.get(name):
            continue
        if not measure.formula:
            raise RoughSetsError(
                f"The measure {name!r} is a function, and a claim can name only a formula. To"
                " search for a counterexample, give refute a function of a table."
            )
        is_taken = name in measures or name in FUNCTIONS or name in WORDS.names
        if is_taken or not name.isidentifier() or keyword.iskeyword(name):
            raise RoughSetsError(
                f"A claim cannot call a measure {name!r}. Give it a name of one word that the"
                " language does not use."
            )
        measures[name] = measure.formula.term
    return replace(WORDS, measures=measures)
