"""The search and the provers in turn: on a claim, on its side conditions, and on mended forms."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, product

from roughsets._clock import now
from roughsets.claims.language.cases import Case
from roughsets.claims.language.claim import Claim, is_classical
from roughsets.claims.language.domains import conditions
from roughsets.claims.language.evaluation import FAILS, judge_of
from roughsets.claims.language.words import PROPERTIES
from roughsets.claims.provers.arguments import Argument, Provers
from roughsets.claims.refutation import first_stage, search_for
from roughsets.claims.search.pairs import PairClaim
from roughsets.errors import TimeLimitError
from roughsets.measures import statement

_PAIRED_AT_LAST = 10
_SECONDS_TO_MEND = 3  # the verdict is known by then, and should not wait long


class Inquiry:
    """Looks for a `case` that refutes a claim, and for an `argument`, each with growing effort."""

    def __init__(self, claim: Claim, deadline: float) -> None:
        self.search = search_for(claim, deadline)
        self.provers = Provers(claim, self.search)
        self._is_classical = is_classical(claim.whole)
        self._pair = PairClaim.of(claim)
        self.case: Case | None = None
        self.argument: Argument | None = None
        self.timed_out = False

    def run(self, rounds: int = 4) -> str:
        """Return the verdict. A proof ends the inquiry once the premise has held in some case."""
        search = self.search
        stages: list[Callable[[], Case | None]]
        stages = [partial(first_stage, search, self._pair), search.further, self._thoroughly]
        stages.insert(2 if self._is_classical else 3, lambda: None)  # a round of proofs alone
        try:
            for effort, stage in enumerate(stages[:rounds]):
                if case := stage():
                    self.case = case
                    return "refuted"
                if not search.applicable and self._is_vacuous(effort):
                    return "vacuous"
                self.argument = self.argument or self.provers.proof(effort)
                if self.argument and (search.applicable or self._is_vacuous(effort, again=True)):
                    return "proved" if search.applicable else "vacuous"
        except TimeLimitError:
            self.timed_out = True
        return "proved" if self.argument else "open"

    def _thoroughly(self) -> Case | None:
        return self.search.thoroughly() or (
            self._pair and self.search.pairs(self._pair, _PAIRED_AT_LAST)
        )

    def _is_vacuous(self, effort: int, again: bool = False) -> bool:
        """Ask `again` after a proof: among fewer lemmas, z3 may see that the premise is absurd."""
        lemmas = self.argument.instances if self.argument and again else None
        if (again and (effort or not lemmas)) or (self.argument and effort > 1):
            return False  # the long attempts are not worth it for a claim that is proved
        found = self.provers.absurdity(effort, lemmas)
        self.argument = found or self.argument
        return bool(found)


def assumptions(claim: Claim, deadline: float) -> Iterator[str]:
    """Yield the conditions for all terms to be defined, but for those shown to follow anyway."""
    known = [each for each in claim.premise.conjuncts() if not conditions(each)]
    of_premise = conditions(claim.premise)
    for condition in conditions(claim.whole):
        premise = statement("and", *known) if condition in of_premise else claim.premise
        question = claim.side_question(premise, condition)
        if Inquiry(question, deadline).run(rounds=1) in ("refuted", "open"):
            text = (
                f"({condition})"
                if condition.op == "or" and not condition.written
                else str(condition)
            )
            yield text.replace("!=", "≠")


def mending_properties(claim: Claim, case: Case, deadline: float) -> Iterator[str]:
    """Yield the least sets of properties of its relations under which a false claim is proved."""
    deadline = min(deadline, now() + _SECONDS_TO_MEND)
    relations = claim.variables("STFG")
    holders = [*([each] for each in relations), *([relations] if relations[1:] else [])]
    subsets = [each for size in (1, 2, 3) for each in combinations(PROPERTIES, size)]
    counterexamples, enough = [case], list[set[tuple[str, str]]]()
    for properties, letters in product(subsets, holders):
        asked = list(product(properties, letters))
        implied = {*asked, *(("serial", each) for name, each in asked if name == "reflexive")}
        if {"serial", "reflexive"} <= set(properties) or any(each <= implied for each in enough):
            continue
        text = " and ".join(f"{name}({letter})" for name, letter in asked)
        mended = claim.given(Claim.read(text, None).conclusion)
        if FAILS in map(judge_of(mended), counterexamples):
            continue
        inquiry = Inquiry(mended, deadline)
        if inquiry.run(rounds=1) == "proved" and inquiry.search.applicable:
            enough.append(set(asked))
            yield text
        if inquiry.case:
            counterexamples.append(inquiry.case)
