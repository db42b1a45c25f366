"""A claim about all decision tables, relations, coverings or fuzzy sets, and its premise."""

import keyword
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from roughsets.claims.language.parser import ClaimParser, binding, defined
from roughsets.claims.language.terms import STRUCTURES, negation
from roughsets.claims.language.words import NUMBERED, WORDS, meaning
from roughsets.errors import RoughSetsError
from roughsets.measures import MEASURES, STATEMENT, Measure, Term, Vocabulary, as_parsed, statement

_GENERAL = {*STRUCTURES, "D", "variable", "if", "in", "singleton", "quotient", "whole"}


@dataclass(frozen=True)
class Claim:
    """In every case where all is defined and the `premise` holds, so does the `conclusion`."""

    premise: Term
    conclusion: Term
    #: Whether it calls its sets 1 and 2, as in ``gain1 > gain2``, and not P and Q.
    is_numbered: bool = False

    @classmethod
    def read(
        cls,
        conclusion: str,
        premise: str | None,
        measures: Iterable[Measure] = (),
        define: Iterable[str] = (),
    ) -> Self:
        """Parse a claim that may also name these measures, and use these definitions."""
        words = vocabulary(measures, define)
        given = statement("and") if premise is None else ClaimParser(premise).read(STATEMENT, words)
        claim = cls(given, ClaimParser(conclusion).read(STATEMENT, words))
        names = set(re.findall(r"\w+", as_parsed(f"{premise or ''}\n{conclusion}")))
        is_numbered = all(each.isdecimal() for each in names) or not names.isdisjoint(NUMBERED)
        return replace(claim, is_numbered=is_numbered and is_classical(claim.whole))

    def given(self, condition: Term) -> Self:
        """Return the claim with one more premise."""
        return replace(self, premise=statement("and", self.premise, condition))

    def side_question(self, premise: Term, conclusion: Term) -> "Claim":
        """Return another claim about the same cases: they have gaps if this one's do."""
        question = Claim(premise, conclusion)
        return question.given(meaning("has_gaps_or_not")) if "known" in self.whole.ops else question

    @cached_property
    def whole(self) -> Term:
        """The premise and the conclusion as one term."""
        return statement("and", self.premise, self.conclusion)

    @property
    def failure(self) -> Term:
        """The statement that the premise holds, and the conclusion does not."""
        return statement("and", *self.premise.conjuncts(), negation(self.conclusion))

    def variables(self, letters: Iterable[str]) -> list[str]:
        """Return those of the letters that it names."""
        return [letter for letter in letters if letter in self.whole.ops]


def is_classical(term: Term) -> bool:
    """Say whether a term speaks only of Pawlak's model, and of no single object or attribute."""
    return term.ops.isdisjoint(_GENERAL)


def vocabulary(measures: Iterable[Measure], define: Iterable[str]) -> Vocabulary:
    """Return the language's words, with the user's measures and definitions."""
    words = WORDS
    is_list = isinstance(measures, Iterable) and not isinstance(measures, str)
    for measure in measures if is_list else [measures]:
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
        if not name.isidentifier() or keyword.iskeyword(name):
            raise RoughSetsError(f"A claim cannot call a measure {name!r}. Name it by one word.")
        formula = ClaimParser(measure.formula.text).as_definition(name, ("P",), WORDS)
        words = binding(words, {name: formula})
    if isinstance(define, str):
        define = filter(as_parsed, define.splitlines())
    if not isinstance(define, Iterable):
        raise RoughSetsError(f"define= takes a list of definitions, not {define!r:.60}.")
    return defined(words, define)
