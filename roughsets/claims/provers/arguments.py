"""Showing that a statement holds in no table: by algebra where that serves, and else by z3."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from roughsets.claims.language.claim import Claim, is_classical
from roughsets.claims.language.scalars import Undefined
from roughsets.claims.language.solver import WITHOUT_Z3
from roughsets.claims.language.terms import TooLarge, compares, size
from roughsets.claims.provers.algebra import Algebra
from roughsets.claims.provers.attempts import EFFORTS, REASONS, by_attempts
from roughsets.claims.provers.deduction import Deduction
from roughsets.claims.provers.inequalities import Inequalities, instances_of
from roughsets.claims.provers.instances import Instance, instances
from roughsets.claims.provers.logic import (
    Regions,
    alternatives,
    approximations,
    is_numeric,
    meanings,
    normal,
)
from roughsets.claims.provers.rewriting import (
    for_any_attribute,
    halves,
    in_block_sums,
    part_by_part,
)
from roughsets.claims.search.searching import Search
from roughsets.measures import NUMBER, Term, constant, statement

ALGEBRA, LOGIC = "algebra", "first-order logic"
_WITHOUT_Z3 = f"First-order logic was not tried. {WITHOUT_Z3}"
_NO_PROOF = "First-order logic in z3 found no proof."


@dataclass(frozen=True)
class Argument:
    """The `steps` of a proof, the `methods` that found it, and the `instances` that it assumes."""

    steps: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    instances: tuple[Instance, ...] = ()
    #: Whether each of its cases only sets one supposition against one instance of a lemma.
    restates: bool = True
    #: The lemmas of other kinds that it was given.
    laws: tuple[str, ...] = ()

    @property
    def rests_on(self) -> dict[str, str]:
        """The reason for each of its lemmas."""
        reasons = {lemma.name: lemma.reason for lemma, _ in self.instances}
        return reasons | {name: REASONS[name] for name in self.laws}

    def __add__(self, other: "Argument") -> "Argument":
        return Argument(
            self.steps + other.steps,
            tuple(dict.fromkeys(self.methods + other.methods)),
            tuple(dict.fromkeys(self.instances + other.instances)),
            self.restates and other.restates,
            tuple(dict.fromkeys(self.laws + other.laws)),
        )


class Provers:
    """They may suppose that every term of the claim is defined."""

    def __init__(self, claim: Claim, clock: Search) -> None:
        self._claim = claim
        self._whole = in_block_sums(claim.whole)
        self._clock = clock
        self._proved: dict[Term, Argument | None] = {}
        #: What was tried in vain, or could not be tried.
        self.notes: dict[str, None] = {}

    def proof(self, effort: int = 0) -> Argument | None:
        """Return a proof of the claim, if one is found with an effort from 0 to 3."""
        claim = self._claim
        with self._noting_limits():
            if found := self._classically(claim.failure, effort):
                return found
            goals = halves(claim.conclusion)
            for goal in goals:
                self._proved[goal] = self._proved.get(goal) or self._goal(goal, effort)
            found_all = [each for each in map(self._proved.get, goals) if each]
            return sum(found_all, Argument()) if len(found_all) == len(goals) else None
        return None

    def absurdity(
        self, effort: int = 0, lemmas: Sequence[Instance] | None = None
    ) -> Argument | None:
        """Return a proof that the premise never holds, perhaps from just these lemmas."""
        premise = self._claim.premise
        with self._noting_limits():
            if (found := self._classically(premise, effort, lemmas)) or lemmas:
                return found
            return self._by_attempts(premise, self._claim.whole, effort)
        return None

    @contextmanager
    def _noting_limits(self) -> Iterator[None]:
        try:
            yield
        except (TooLarge, Undefined, RecursionError):
            self.notes["The claim is too large for the provers."] = None
        except ImportError:
            self.notes[_WITHOUT_Z3] = None

    def _goal(self, goal: Term, effort: int) -> Argument | None:
        """Prove one part of the conclusion: from something simpler, or else as it stands."""
        part = Claim(self._claim.premise, goal)
        if goal != self._claim.conclusion and (found := self._classically(part.failure, effort)):
            return found
        for simpler in self._simpler(part) if effort == 0 else ():
            found = Provers(simpler, self._clock)._classically(simpler.failure, effort)
            if found := found or self._by_attempts(simpler.failure, simpler.whole, effort):
                step = f"For {goal} it is enough that {simpler.conclusion}."
                return Argument((step,), restates=False) + found
        return self._by_attempts(part.failure, self._claim.whole, effort)

    def _simpler(self, part: Claim) -> Iterator[Claim]:
        """Yield claims that imply this one, and whose terms are defined where its own are."""
        if one := for_any_attribute(part):
            yield one
        if (enough := part_by_part(part.conclusion)) != part.conclusion:
            yield self._claim.side_question(part.premise, enough)

    def _by_attempts(self, case: Term, whole: Term, effort: int) -> Argument | None:
        level = effort - is_classical(whole)  # on Pawlak's model, they seldom add much
        if level not in range(len(EFFORTS)):
            return None
        laws = by_attempts(case, whole, level, self._clock.deadline)
        if laws is None:
            self.notes[_NO_PROOF] = None
            return None
        steps = f"Suppose that {case}.", "  z3 shows that this contradicts the definitions."
        return Argument(steps, (LOGIC,), restates=False, laws=tuple(laws))

    def _classically(
        self, supposition: Term, effort: int, lemmas: Sequence[Instance] | None = None
    ) -> Argument | None:
        """Try the methods for Pawlak's model, which know more lemmas and show more steps."""
        if effort == 0 and is_classical(self._whole):
            with suppress(TooLarge):
                return self._by_cases(in_block_sums(supposition), lemmas)
        return None

    def _by_cases(self, supposition: Term, lemmas: Sequence[Instance] | None) -> Argument | None:
        whole = self._whole
        _check_size(whole)
        supposed = normal(statement("and", supposition, *meanings(whole)))
        regions = Regions(whole, supposed.conjuncts())
        algebra = Algebra(regions)
        try:
            for term in whole.walk():
                if compares(term, NUMBER):
                    algebra.gap(term)  # which notes every divisor
        except Undefined:
            return Argument(("A divisor is then always 0.",), (ALGEBRA,), restates=False)
        self._lemmas = instances(whole, regions) if lemmas is None else lemmas
        self._deduction = partial(Deduction, regions, algebra, self._clock.deadline)
        self._inequalities = Inequalities(algebra, self._lemmas, self._clock.tick)
        try:
            cases = [statement("and", *each) for each in alternatives(supposed)]
        except TooLarge:
            cases = [supposed]
        argument = Argument()
        for case in cases:
            if not (found := self._by_algebra(case) or self._by_logic(case)):
                return None
            argument += Argument((f"Suppose that {case}.",)) + found
        return argument

    def _by_algebra(self, case: Term) -> Argument | None:
        if not is_numeric(self._whole):
            return None
        certificate = self._inequalities.rule_out(case.conjuncts())
        if not certificate:
            self.notes["Algebra found no certificate from the lemmas."] = None
            return None
        steps = tuple(self._inequalities.explained(certificate))
        restates = self._inequalities.restates(certificate)
        return Argument(steps, (ALGEBRA,), instances_of(certificate), restates)

    def _by_logic(self, case: Term) -> Argument | None:
        deduction = self._deduction()
        ways = [self._by_deduction, self._by_inclusions]
        for way in reversed(ways) if _multiplies_sizes(case) else ways:
            if found := way(case, deduction):
                return found
        self.notes[_NO_PROOF] = None
        return None

    def _by_inclusions(self, case: Term, deduction: Deduction) -> Argument | None:
        """Let logic show which of the counted sets lie in others, and algebra do the rest."""
        inclusions = list(deduction.inclusions(case))
        sizes = [map(size, each.parts) for each in inclusions]
        facts = [statement("<=", *pair) for pair in sizes]
        steps = tuple(f"  z3 shows from the definitions that {each}." for each in inclusions)
        for boundary in (each for each in case.walk() if each.op == "boundary"):
            upper, lower = map(size, approximations(boundary))
            facts.append(statement("==", size(boundary), upper - lower))
            facts.append(statement(">=", lower, constant(0)))
        if not (inclusions and (found := self._by_algebra(statement("and", case, *facts)))):
            return None
        return Argument(steps, (LOGIC,), restates=False) + found

    def _by_deduction(self, case: Term, deduction: Deduction) -> Argument | None:
        needed = deduction.rule_out(case, self._lemmas)
        if needed is None:
            return None
        steps = (
            "  z3 shows that this contradicts the definitions" + (", given:" if needed else "."),
            *(f"    {each.statement}    [{each.lemma.name}]" for each in needed),
        )
        return Argument(steps, (LOGIC,), needed, len(needed) == 1)


def _multiplies_sizes(case: Term) -> bool:
    """Say whether it has products or quotients of sizes, with which z3 seldom copes."""
    return any(
        term.op in ("*", "/") and all("len" in part.ops for part in term.parts)
        for term in case.walk()
    )


def _check_size(term: Term, room: int = 20_000) -> int:
    """Raise if the term, written out with each "if and only if" as two cases, would be huge."""
    size = 1 + sum(_check_size(part, room) for part in term.parts)
    if term.op in ("==", "!=", "boundary", "abs", "min", "max"):
        size *= 2
    if size > room:
        raise TooLarge
    return size
