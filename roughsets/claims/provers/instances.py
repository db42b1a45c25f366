"""The lemmas that bear on a claim, with the claim's own sets and formulas put in."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import combinations, permutations, product
from operator import and_, or_
from typing import NamedTuple

from roughsets.claims.language.terms import SETS, compares
from roughsets.claims.provers.algebra import DECISION
from roughsets.claims.provers.lemmas import LEMMAS, Lemma, tree_of
from roughsets.claims.provers.logic import MEANS, Regions, is_basic, labels_in, outer_terms
from roughsets.claims.provers.summands import ONE, X, combination, formulas_for
from roughsets.measures import ATTRIBUTES, NUMBER, OBJECTS, SUMS, X_LOG_X, Term

_NONE = SETS["C"] - SETS["C"]
_MOST_VARIABLES = 6  # of Shannon's inequalities, whose number doubles with each
_MOST_IN_A_DIAGRAM = 4
_MOST_SETS = 10

Choice = dict[str, Term]


class Instance(NamedTuple):
    """A part of a lemma, said of particular sets."""

    lemma: Lemma
    statement: Term


def instances(claim: Term, regions: Regions) -> list[Instance]:
    """Return the instances of each lemma that speaks only of such numbers as the claim does."""
    topics = _topics(claim)
    formulas = [each for topic in topics if isinstance(topic, Term) for each in formulas_for(topic)]
    choices = _Choices(claim, regions)
    found: dict[Term, Lemma] = {}
    for lemma in LEMMAS:
        parts = [part for part, needs in _parts(lemma) if needs <= topics.keys()]
        if not parts:
            continue
        if lemma.over == "labelled":
            choices.labelled += [each for statement in found for each in _labelled(statement)]
        fs = list(dict.fromkeys(f for f, kind in formulas if kind in lemma.f)) if lemma.f else [X]
        for f, choice in product(fs, choices.over(lemma.over) if fs else []):
            for part in parts:
                found.setdefault(part.replace({**choice, "f": f}), lemma)
    return [Instance(lemma, statement) for statement, lemma in found.items()]


def _topics(term: Term) -> dict[Hashable, None]:
    """Return the kinds of number that a statement speaks of, in a fixed order."""
    topics: list[Hashable] = []
    for each in outer_terms(term):
        if each.sort == NUMBER:
            topics.append("numbers")
        if each.op in ("len", "pure"):
            topics += ["len", each.op]
        if is_basic(each):
            topics += [each.value, "len"]
            if each.value in MEANS:
                topics += ["pure", X_LOG_X]
        if each.op in SUMS and "f" not in each.ops:
            parts = combination(each.parts[-1])
            topics += [function for _, function in parts if function != X]
    return dict.fromkeys(topics)


@cache
def _parts(lemma: Lemma) -> list[tuple[Term, set[Hashable]]]:
    """Return the statements that a lemma joins, each with its topics."""
    return [(part, set(_topics(part))) for part in tree_of(lemma).conjuncts()]


def _labelled(term: Term) -> Iterator[Term]:
    """Yield each set of attributes whose labels of shares, or of likeliest classes, occur."""
    for kind, attributes in labels_in(term):
        if kind in ("entropy", "maximum_distribution"):
            yield attributes


class _Choices:
    """What to put for the letters of a lemma."""

    def __init__(self, claim: Term, regions: Regions) -> None:
        self._claim = claim
        self._key = regions.of
        self._terms = list(dict.fromkeys(outer_terms(claim)))
        self.labelled = list(_labelled(claim))
        named = [
            part
            for term in claim.walk()
            if term.sort != ATTRIBUTES and not compares(term, ATTRIBUTES) and term.op != "len"
            for part in term.parts
            if part.sort == ATTRIBUTES
        ]
        if not claim.ops.isdisjoint(["keeps", "is_reduct", "core"]):
            named.append(SETS["C"])
        self._sets = self._distinct([*named[: _MOST_SETS**2], _NONE])[-_MOST_SETS:]
        has_decision = claim.ops & {"cells", "classes", "pure", "pos", "keeps", "is_reduct", "core"}
        self._decision = [DECISION] if has_decision else []

    def over(self, scheme: str) -> list[Choice]:
        if scheme == "nothing":
            return [{}]
        if scheme in ("sets", "labelled"):
            sets = self._sets if scheme == "sets" else self._distinct(self.labelled)
            return [{"P": each} for each in sets]
        if scheme == "nested":
            return self._pairs(self._sets)
        if scheme == "partitions":
            decided = [
                d if each == _NONE else each | d for each in self._sets for d in self._decision
            ]
            return self._pairs([*self._sets, *decided])
        if scheme == "crossing":
            return list(self._crossing())
        if scheme == "triples":
            return list(self._triples())
        if scheme == "regions":
            return [{"X": each} for sort in (OBJECTS, ATTRIBUTES) for each in self._regions(sort)]
        return list(self._numbers())

    def _distinct(self, sets: Iterable[Term]) -> list[Term]:
        first: dict[Hashable, Term] = {}
        for each in sets:
            first.setdefault(self._key(each), each)
        return list(first.values())

    def _pairs(self, sets: Sequence[Term]) -> list[Choice]:
        pairs: dict[tuple[Hashable, Hashable], Choice] = {}
        for one, other in permutations(sets, 2):
            if not self._key(other) <= self._key(one):
                pairs.setdefault((self._key(one), self._key(one | other)), {"P": one, "Q": other})
        for one in sets:  # so that a set which nothing refines is spoken of too
            if all(key != self._key(one) for key, _ in pairs):
                pairs[self._key(one), self._key(one)] = {"P": one, "Q": one}
        return list(pairs.values())

    def _crossing(self) -> Iterator[Choice]:
        """Yield pairs of which neither lies in the other, and whose union the claim speaks of."""
        unions = {self._key(each | d) for each in self._sets for d in (_NONE, *self._decision)}
        for one, other in combinations([*self._sets, *self._decision], 2):
            if self._key(one | other) in unions - {self._key(one), self._key(other)}:
                yield {"P": one, "Q": other}

    def _triples(self) -> Iterator[Choice]:
        """Yield Shannon's elemental inequalities, from which all others of his type follow."""
        pieces = self._distinct(piece for each in self._sets for piece in _pieces(each))
        variables = [*self._decision, *filter(self._key, pieces)][:_MOST_VARIABLES]
        seen = set()
        for one, other in combinations(variables, 2):
            rest = [each for each in variables if each not in (one, other)]
            for size in range(len(rest) + 1):
                for some in combinations(rest, size):
                    given = reduce(or_, some) if some else _NONE
                    left, right = self._key(one | given), self._key(other | given)
                    sides = frozenset([left, right]), self._key(given)
                    if sides not in seen and self._key(given) not in (left, right):
                        seen.add(sides)
                        yield {"P": one, "Q": other, "R": given}

    def _regions(self, sort: str) -> Iterator[Term]:
        """Yield the regions of a Venn diagram of what is counted; of many sets, in pairs."""
        counted = [each.parts[0] for each in self._terms if each.op == "len"]
        if any(each.op == "pure" or is_basic(each) for each in self._terms):
            counted += [Term("pos", OBJECTS, (each,)) for each in self._sets if each != _NONE]
        counted = list(dict.fromkeys(each for each in counted if each.sort == sort))
        leaves = list(dict.fromkeys(leaf for each in counted for leaf in _leaves(each)))
        whole = SETS["U" if sort == OBJECTS else "C"]
        groups: Iterable[Sequence[Term]] = [leaves] if counted else []
        if len(leaves) > _MOST_IN_A_DIAGRAM:
            groups = combinations(list(dict.fromkeys([*counted, *leaves]))[:_MOST_SETS], 2)
        for each in counted:
            yield from (each, whole - each)
        for group in groups:
            for sides in product(*((each, whole - each) for each in group)):
                yield reduce(and_, sides) if sides else whole

    def _numbers(self) -> Iterator[Choice]:
        arguments = [each.parts[0] for each in self._terms if each.op == "log2"]
        if ONE in _topics(self._claim) and arguments:
            arguments.append(Term("classes", NUMBER, (ONE,)))
            arguments += [Term("blocks", NUMBER, (each, ONE)) for each in self._sets]
        constants = [
            part
            for each in self._terms
            if compares(each, NUMBER)
            for part in each.parts
            if part.op == "number" and part.value > 0
        ]
        numbers = list(dict.fromkeys([*arguments, ONE, *constants]))[:_MOST_SETS]
        for a, b in permutations(numbers if arguments else [], 2):
            if not a.op == b.op == "number":
                yield {"a": a, "b": b}


def _pieces(term: Term) -> list[Term]:
    return [each for part in term.parts for each in _pieces(part)] if term.op == "|" else [term]


def _leaves(term: Term) -> Iterator[Term]:
    if term.op in ("|", "&", "-", "~"):
        for part in term.parts:
            yield from _leaves(part)
    elif term.op not in ("U", "C"):
        yield term
