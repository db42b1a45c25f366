"""The search among relations, coverings, fuzzy sets and tables of numbers, smallest first.

A case is first a flat dict of entries, such as ("S", 0, 1): True. Chance or z3 fills it in.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import product
from random import Random
from typing import Any

from roughsets._clock import now
from roughsets.claims.language.cases import Case, as_bits, renumbered
from roughsets.claims.language.claim import Claim
from roughsets.claims.language.domains import conditions
from roughsets.claims.language.evaluation import FAILS
from roughsets.claims.language.solver import WITHOUT_Z3, Solver
from roughsets.claims.language.terms import TooLarge
from roughsets.claims.language.translation import UNKNOWNS, VARIABLE, Loop, Translation, call
from roughsets.claims.search.searching import Search
from roughsets.errors import counted
from roughsets.measures import ATTRIBUTES, Term

Entries = dict[tuple[Any, ...], Any]

_ATTRIBUTES = 4
_GRIDS = (2, 4, 10)  # z3's own fractions can be as odd as 399999/800000
_SIMPLEST = (0, 1, *(Fraction(top, bottom) for bottom in (2, 4, 3, 10) for top in range(1, bottom)))
_WORK_A_SIZE = 300_000  # terms that the random cases of one size may take to work out


class _Finite(Translation):
    """A claim about `n` objects and a few attributes, with every loop written out."""

    def __init__(self, ops: frozenset[str], n: int) -> None:
        sorts = f"""
            (define-sort Object () (_ BitVec {n})) (define-sort Subset () Object)
            (define-sort Attribute () Int) (define-sort Row () Real)
            (define-fun has ((s Subset) (x Object)) Bool (= (bvand s x) x))
            (define-fun times ((p Real) (q Real)) Real (* p q))
            (define-fun over ((p Real) (q Real)) Real (/ p q))"""
        super().__init__(ops, sorts)
        #: The constants of each sort, by their numbers in the entries.
        self.constants = {
            "o": {x: f"(_ bv{1 << x} {n})" for x in range(n)},
            "s": {bits: f"(_ bv{bits} {n})" for bits in range(2**n)},
            "a": {a: str(a) for a in range(_ATTRIBUTES)},
        }

    def _quantified(self, loop: Loop, arguments: Sequence[str]) -> str:
        members = self.constants[loop.letter].values()
        return call("and", *(loop.part(0, arguments, each) for each in members))

    def _total(self, loop: Loop, arguments: Sequence[str]) -> str:
        members = self.constants[loop.letter].values()
        terms = (call("ite", *(loop.part(i, arguments, x) for i in (0, 1)), "0.0") for x in members)
        return call("+", *terms)

    def axiom(self, formula: str, *patterns: str) -> None:
        variables = list(dict.fromkeys(VARIABLE.findall(formula)))
        for chosen in product(*(self.constants[each[0]].values() for each in variables)):
            values = " ".join(map(call, variables, chosen))
            self.lines.append(
                f"(assert (let ({values}) {formula}))" if values else f"(assert {formula})"
            )


@dataclass
class StructureSearch(Search):
    """At each size it tries random cases, and asks z3 whether there is any that fails."""

    claim: Claim = field(kw_only=True)
    #: z3 has been asked up to so many objects, and has ruled out all cases up to `paired`.
    _asked: int = 0
    _has_z3: bool = True

    def quickly(self) -> Case | None:
        """Try the cases that refute most false claims."""
        return self._rising(range(1, 7), 30, solve_to=3, work=300_000)

    def further(self) -> Case | None:
        """Try more of them, and all of four objects."""
        return self._rising(range(3, 7), 100, solve_to=4, work=2_000_000)

    def thoroughly(self) -> Case | None:
        """Try all of up to six objects, and some large ones."""
        return self._rising([*range(2, 13), 16, 24, 40, 70], 1000, solve_to=6, work=10**7)

    def extent(self) -> str:
        """Say what has been searched."""
        parts = [f"random ones of up to {counted(self.largest, 'object')}"] if self.largest else []
        if self.paired:
            attributes = f" and {_ATTRIBUTES} attributes" if "C" in self._names else ""
            parts.insert(0, f"all of up to {counted(self.paired, 'object')}{attributes}, by z3")
        if not self._has_z3:
            parts.append(f"but not all small ones. {WITHOUT_Z3}".removesuffix("."))
        return "; ".join(parts) or "none"

    @cached_property
    def _names(self) -> list[str]:
        """The unknowns that the claim can see."""
        whole = self.claim.whole
        names = set(whole.ops)
        if self.scope.has_decision:
            names.add("decision")
        if any(each.sort == ATTRIBUTES for each in whole.walk()):
            names |= {"C", "value"}
        return [name for name in UNKNOWNS if name in names]

    def _rising(self, sizes: Sequence[int], most: int, solve_to: int, work: int) -> Case | None:
        whole = self.claim.whole
        loops = max(len(each.free) for each in whole.walk())
        for n in (each for each in sizes if each <= self.max_objects):
            count = min(most, _WORK_A_SIZE * most // 100 // (n**loops + whole.extent[0] * n))
            entries = self._failing(n, (self._random_entries(n) for _ in range(count)))
            while self._asked < (min(n - 1, 6) if entries else min(n, solve_to)):
                self._asked += 1
                if found := self._solved(self._asked, work):
                    return self._simplest(self._asked, found)
            if entries:
                return self._simplest(n, entries)
        return None

    def _failing(self, n: int, tries: Iterator[Entries]) -> Entries | None:
        for entries in tries:
            if (case := self._case(n, entries)) and self._tried(case) == FAILS:
                return entries
        return None

    def _solved(self, n: int, work: int) -> Entries | None:
        """Ask z3 for a case that fails, or else for a first one that meets the premise."""
        try:
            answer, entries = self._ask(n, self.claim.failure, work)
            if answer == "unsat" and self.paired == n - 1:
                self.paired = n
            if answer != "sat" and not self.applicable:
                answer, entries = self._ask(n, self.claim.premise, work)
        except ImportError:
            self._has_z3 = False
            return None
        except (TooLarge, RecursionError):
            return None
        return self._failing(n, iter([entries])) if answer == "sat" else None

    def _ask(self, n: int, statement: Term, work: int) -> tuple[str, Entries]:
        finite = _Finite(self.claim.whole.ops, n)
        keys = {f"={place}": key for place, key in enumerate(self._keys(n))}
        finite.lines += ["(assert (C 0))", *(f"(declare-const grid{each} Bool)" for each in _GRIDS)]
        for flag, (name, *places) in keys.items():
            letters, result = UNKNOWNS[name]
            members = (finite.constants[s][i] for s, i in zip(letters, places, strict=True))
            finite.declare(flag, "", result)
            finite.lines.append(f"(assert (= {flag} {call(name, *members)}))")
            for steps in _GRIDS if result == "Real" else ():
                on_grid = (f"(= {flag} (/ {step} {steps}))" for step in range(steps + 1))
                finite.lines.append(f"(assert (=> grid{steps} {call('or', *on_grid)}))")
        script = finite.script([statement, *conditions(self.claim.whole)])
        solver = Solver(script, self.deadline, rlimit=work)
        answer = solver.check(longest=max(work / 2e6, 1))
        values = solver.values() if answer == "sat" else {}
        if values and any(solver.check(f"grid{each}", longest=1) == "sat" for each in _GRIDS):
            values = solver.values()
        return answer, {key: values.get(flag, 0) for flag, key in keys.items()}

    def _keys(self, n: int, subsets: Sequence[int] = ()) -> Iterator[tuple[Any, ...]]:
        ranges = {"o": range(n), "a": range(_ATTRIBUTES), "s": subsets or range(1, 2**n)}
        for name in self._names:
            yield from product([name], *(ranges[letter] for letter in UNKNOWNS[name][0]))

    def _random_entries(self, n: int) -> Entries:
        rng = self.rng
        steps = rng.choice([1, 2, 2, 3, 4, 10])
        shares = {name: rng.choice([0.2, 0.5, 0.5, 0.8, rng.random() ** 3]) for name in self._names}
        subsets = [_random_subset(n, rng) for _ in range(rng.randint(1, n + 3))]
        entries: Entries = {}
        for key in self._keys(n, subsets):
            if UNKNOWNS[key[0]][1] == "Bool":
                entries[key] = rng.random() < (0.7 if key[0] in ("C", "known") else shares[key[0]])
            else:
                entries[key] = Fraction(rng.randint(0, steps), steps)
        for name in (each for each in self._names if UNKNOWNS[each][0] == "oo"):
            if rng.random() < 0.5:
                entries |= {(name, x, x): 1 for x in range(n)}
            if rng.random() < 0.3:
                entries |= {(name, x, y): entries[name, y, x] for x in range(n) for y in range(x)}
        return entries

    def _case(self, n: int, entries: Entries) -> Case | None:
        """Return the case of these entries. What a covering leaves out is one more of its sets."""
        objects = range(n)
        attributes = [a for a in range(_ATTRIBUTES) if entries.get(("C", a), a == 0)]

        def bits(places: Sequence[int], *key: Any) -> int:
            return as_bits(new for new, old in enumerate(places) if entries[(*key, old)])

        def numbers(*key: Any) -> tuple[Fraction, ...]:
            return tuple(Fraction(entries[(*key, x)]) for x in objects)

        sets: dict[str, Any] = {}
        for name in self._names:
            match UNKNOWNS[name]:
                case "a" | "o" as letter, "Bool":
                    sets[name] = bits(objects if letter == "o" else attributes, name)
                case "oo", result:
                    rows = (
                        bits(objects, name, x) if result == "Bool" else numbers(name, x)
                        for x in objects
                    )
                    sets[name] = tuple(rows)
                case "s", _:
                    family = {key[1] for key, is_in in entries.items() if key[0] == name and is_in}
                    rest = as_bits(x for x in objects if not any(k >> x & 1 for k in family))
                    sets[name] = frozenset(family | {rest}) - {0}
                case "o", _:
                    sets[name] = numbers(name)
                case "oa", result:
                    kind = bool if result == "Bool" else lambda cell: Fraction(min(max(cell, 0), 1))
                    cells = ([entries[name, x, a] for x in objects] for a in attributes)
                    if result == "Real" and "value" not in self.claim.whole.ops:
                        kind = Fraction
                    sets[name] = tuple(tuple(map(kind, column)) for column in cells)
                case _:
                    sets[name] = Fraction(entries[name,])
        values = sets.get("value", [(0,) * n])
        known = sets.get("known", [(True,) * n] * len(values))
        columns = tuple(
            renumbered(value if is_known else None for value, is_known in zip(*pair, strict=True))
            for pair in zip(values, known, strict=True)
        )
        decision = renumbered(sets.get("decision", (0,) * n))
        sets = {name: sets[name] for name in sets if name in self.claim.whole.ops - {"C"}}
        return Case(columns, decision, sets) if attributes else None

    def _simplest(self, n: int, entries: Entries) -> Case | None:
        """Make each entry as plain as it can be while the case still fails."""
        for key in [*entries, *entries]:
            plain = (True, False) if key[0] == "known" else _SIMPLEST
            for value in plain if UNKNOWNS[key[0]][1] != "Bool" else plain[:1]:
                if value == entries[key] or now() >= self.deadline or len(entries) > 500:
                    break
                if (case := self._case(n, entries | {key: value})) and self.judge(case) == FAILS:
                    entries[key] = value
                    break
        return self._case(n, entries)


def _random_subset(n: int, rng: Random) -> int:
    return as_bits(rng.sample(range(n), rng.randint(1, n)))
