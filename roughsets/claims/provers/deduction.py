"""Proofs by z3. Arithmetic and first-order logic take turns, and hand each other what they find.

Given both at once, z3 loses its way among the lemmas that it does not need.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import permutations
from typing import Any

from roughsets.claims.language.solver import Solver
from roughsets.claims.provers.algebra import Algebra
from roughsets.claims.provers.instances import Instance
from roughsets.claims.provers.linearized import Linearized
from roughsets.claims.provers.logic import (
    Regions,
    about_sets,
    approximations,
    is_numeric,
    labels_in,
)
from roughsets.measures import Term, statement

Options = dict[str, Any]

# The limits are in z3's own measure of work, which is the same on any machine.
_GLANCE: Options = {"rlimit": 25_000, "mbqi": False, "pace": 1}
_LOOK: Options = _GLANCE | {"rlimit": 100_000}
_SECOND_LOOKS = (_LOOK | {"pace": 3, "rlimit": 400_000}, {"rlimit": 100_000})
_STUDY: Options = {"rlimit": 1_000_000, "pace": 1}
_ROUNDS = 2
_MOST_SIZES = 6

#: Statements that hold, each with the instances of lemmas that it rests on.
Known = dict[Term, tuple[Instance, ...]]


class Deduction:
    """Shows that statements cannot all hold."""

    def __init__(self, regions: Regions, algebra: Algebra, deadline: float) -> None:
        self._regions = regions
        self._algebra = algebra
        self._deadline = deadline
        self._context = Solver("", deadline).context

    def rule_out(self, case: Term, lemmas: Sequence[Instance]) -> tuple[Instance, ...] | None:
        """Return the instances with which the case is absurd, if it is found to be."""
        given: Known = dict.fromkeys(case.conjuncts(), ())
        assumed: Known = {each.statement: (each,) for each in lemmas}
        on_sets = {each: why for each, why in (given | assumed).items() if not is_numeric(each)}
        alone: Known = {each: () for each in given if each in on_sets}
        attempts = [alone, self._bearing_on(case, on_sets)]
        if not is_numeric(case):
            return self._first(attempts, _LOOK, *_SECOND_LOOKS, _STUDY)
        if (found := self._first(attempts, _GLANCE)) is not None:
            return found
        learnt = dict(on_sets)
        if (found := self._in_turns(given | assumed, learnt)) is not None:
            return found
        sizes = {each: why for each, why in assumed.items() if why[0].lemma.over == "regions"}
        if (
            found := self._first([*attempts, given | sizes], _LOOK, *_SECOND_LOOKS[:1])
        ) is not None:
            return found
        if learnt == on_sets:
            return None
        # Arithmetic has said its part about the sets, so what is left is a claim about sets alone.
        # Its denials bring new objects, which lead z3 astray, so they are left out at first.
        findings = learnt.keys() - on_sets.keys()
        affirmed = {
            each: why for each, why in learnt.items() if each in findings and each.op != "not"
        }
        attempts = [alone | affirmed, self._bearing_on(case, learnt)]
        return self._first(attempts, _LOOK, *_SECOND_LOOKS, _STUDY)

    def inclusions(self, case: Term) -> Iterator[Term]:
        """Yield that one of the sets that are counted lies in another, wherever logic shows it."""
        given: Known = {each: () for each in case.conjuncts() if not is_numeric(each)}
        sets = (each.parts[0] for each in case.walk() if each.op == "len")
        counted = list(dict.fromkeys(part for each in sets for part in approximations(each)))
        for one, other in permutations(counted[:_MOST_SIZES], 2):
            within = statement("<=", one, other)
            if one.sort == other.sort and self._implies(given, within) is not None:
                yield within

    def _in_turns(self, known: Known, on_sets: Known) -> tuple[Instance, ...] | None:
        """Let the two take turns. What arithmetic finds about sets is added to `on_sets`."""
        numeric = (each for each in known if is_numeric(each))
        left = list(dict.fromkeys(atom for each in numeric for atom in about_sets(each)))
        for _ in range(_ROUNDS):
            arithmetic = self._solver(known, _LOOK, hide_sets=True)
            if (found := self._absurd(arithmetic, known)) is not None:
                return found
            for atom in list(left):
                flag = self._theory.name_of(atom)
                for finding, doubt in (atom, f"-{flag}"), (statement("not", atom), flag):
                    if (why := self._absurd(arithmetic, known, doubt)) is not None:
                        on_sets[finding] = why
                        left.remove(atom)
                        break
            findings = [each for each, why in on_sets.items() if why and each not in known]
            attempts = [self._bearing_on(each, on_sets) for each in (statement("and"), *findings)]
            if (found := self._first(attempts, _LOOK)) is not None:
                return found
            n_known = len(known)
            for is_denied in (False, True):
                for atom in list(left):
                    finding = statement("not", atom) if is_denied else atom
                    if (why := self._implies(self._bearing_on(atom, on_sets), finding)) is not None:
                        known = known | {finding: why}
                        left.remove(atom)
                arithmetic = self._solver(known, _LOOK, hide_sets=True)
                if (found := self._absurd(arithmetic, known)) is not None:
                    return found
            if len(known) == n_known:
                break
        return None

    def _bearing_on(self, target: Term, known: Known) -> Known:
        """Leave out what speaks of labels that neither the target nor the case does."""
        case = [each for each, why in known.items() if not why]
        wanted = self._labels(statement("and", target, *case))
        wanted |= {(kind, of) for _, of in wanted for kind in ("entropy", "pairs", "positive")}
        return {each: why for each, why in known.items() if self._labels(each) <= wanted}

    def _labels(self, term: Term) -> set[tuple[str, Hashable]]:
        return {(kind, self._regions.of(attributes)) for kind, attributes in labels_in(term)}

    def _implies(self, known: Known, finding: Term) -> tuple[Instance, ...] | None:
        return self._first([known | {statement("not", finding): ()}], _GLANCE)

    def _first(self, attempts: Iterable[Known], *efforts: Options) -> tuple[Instance, ...] | None:
        distinct = list({tuple(each): each for each in attempts}.values())
        for effort in efforts:
            for known in distinct:
                if (found := self._absurd(self._solver(known, effort), known)) is not None:
                    return found
        return None

    def _solver(self, known: Known, effort: Options, hide_sets: bool = False) -> Solver:
        options = dict(effort)
        self._theory = Linearized(self._regions, self._algebra, hide_sets, options.pop("pace", 0))
        script = self._theory.flagged({f"known{place}": each for place, each in enumerate(known)})
        return Solver(script, self._deadline, self._context, **options)

    def _absurd(self, solver: Solver, known: Known, *more: str) -> tuple[Instance, ...] | None:
        if solver.check("everything", *more) != "unsat":
            return None
        # Ask again with a flag for each statement, to learn which were needed.
        names = [f"known{place}" for place in range(len(known))]
        core = solver.core() if solver.check(*names, *more) == "unsat" else set(names)
        needed = (why for name, why in zip(names, known.values(), strict=True) if name in core)
        return tuple(dict.fromkeys(each for why in needed for each in why))
