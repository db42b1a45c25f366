"""What z3 is told of sums and sizes, which are finite, and of products and logarithms."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations, combinations_with_replacement, product

from roughsets.claims.language.terms import FAMILY, MEMBER, TooLarge, compares
from roughsets.claims.language.translation import (
    LETTER,
    NAMES,
    VARIABLE,
    Bound,
    Loop,
    Member,
    call,
    over_objects,
)
from roughsets.claims.language.words import meaning
from roughsets.claims.provers.first_order import Theory
from roughsets.measures import NUMBER, OBJECTS, SUMS, Term, constant

#: Each law of the reals, after the terms in t1 to t4 on which z3 tries it. Few make new terms.
LAWS = {
    ("(times t1 t2)",): "(and (scales t1 t2 (times t1 t2)) (scales t2 t1 (times t1 t2)))",
    ("(times t1 t2)", "(times t3 t4)"): """(let ((p (times t1 t2)) (q (times t3 t4)))
        (and (grows t1 t2 t3 t4 p q) (grows t2 t1 t4 t3 p q) (grows t1 t2 t4 t3 p q)
             (grows t2 t1 t3 t4 p q) (=> (and (= t1 t4) (= t2 t3)) (= p q))))""",
    ("(over t1 t2)",): "(or (= t2 0) (scales t2 (over t1 t2) t1))",
    ("(over t1 t2)", "(over t3 t4)"): """(let ((p (over t1 t2)) (q (over t3 t4)))
        (=> (> t4 0) (and (grows t2 p t4 q t1 t3)
                          (=> (and (< 0 t2 t4) (< 0 p) (<= p q)) (< t1 t3)))))""",
    ("(log2 t1)",): """(let ((p (log2 t1))) (and (=> (> t1 0) (= (> t1 1) (> p 0)))
        (=> (= t1 1) (= p 0)) (=> (= t1 2) (= p 1)) (=> (<= 1 t1) (<= p (* 1.4427 (- t1 1))))
        (=> (< 0 t1 1) (<= p (* 1.4426 (- t1 1))))))""",
    ("(log2 t1)", "(log2 t2)"): "(=> (< 0 t1 t2) (< (log2 t1) (log2 t2)))",
    ("(log2 (times t1 t2))",): """(=> (and (> t1 0) (> t2 0))
        (= (log2 (times t1 t2)) (+ (log2 t1) (log2 t2))))""",
    ("(log2 (over t1 t2))",): """(=> (and (> t1 0) (> t2 0))
        (= (log2 (over t1 t2)) (- (log2 t1) (log2 t2))))""",
    ("(power t1 t2)",): """(let ((p (power t1 t2))) (and (=> (> t1 0) (> p 0)) (=> (= t1 1) (= p 1))
        (=> (and (= t1 0) (> t2 0)) (= p 0)) (=> (and (>= t1 0) (= t2 0.5)) (= (times p p) t1))
        (=> (and (> t1 0) (> t2 0)) (and (= (> t1 1) (> p 1)) (= (< t1 1) (< p 1))))))""",
    ("(power t1 t2)", "(power t3 t2)"): """(=> (and (<= 0 t1) (< t1 t3) (> t2 0))
        (< (power t1 t2) (power t3 t2)))""",
}
EXACT = {
    ("(times t1 t2)",): "(= (times t1 t2) (* t1 t2))",
    ("(over t1 t2)",): "(or (= t2 0) (= (* (over t1 t2) t2) t1))",
}
#: What is true where p is the product of a and b, and q that of c and d.
PRODUCTS = """
(define-fun scales ((a Real) (b Real) (p Real)) Bool (and (=> (= a 0) (= p 0))
    (=> (> a 0) (and (= (> b 0) (> p 0)) (= (< b 0) (< p 0))
                     (= (> b 1) (> p a)) (= (< b 1) (< p a))))
    (=> (and (< a 0) (< b 0)) (> p 0))))
(define-fun grows ((a Real) (b Real) (c Real) (d Real) (p Real) (q Real)) Bool
    (=> (and (< 0 a) (<= a c) (or (<= 0 d) (= a c)))
        (and (=> (<= b d) (<= p q)) (=> (< b d) (< p q))
             (=> (= a c) (and (= (> (+ b d) 1) (> (+ p q) a))
                              (= (< (+ b d) 1) (< (+ p q) a)))))))"""
_MOST_IN_A_DIAGRAM = 6
_MOST_IN_A_MIX = 8
_MOST_SUMS = 14
_MOST_PRODUCTS = 500
_HIGHEST_COUNT = 4
_FUNCTIONS = ("times", "over", "log2", "power")

#: The texts of factors, each with its power.
Monomial = tuple[tuple[str, int], ...]
Polynomial = dict[Monomial, Fraction]


class SumTheory(Theory):
    """A theory that compares the sums that it meets term by term, and states some `more` lemmas.

    These are the words that `more` may have:

    - "sizes": a size that is compared with a small number is a sum, and not just counted out;
    - "cleared": comparisons are multiplied by their divisors;
    - "exact": products are true ones, and not only known by `LAWS`;
    - "strict": one larger term makes a larger sum, as it always does for sizes;
    - "crosswise": sums are also compared at different objects;
    - "regions", "mean", "single" and "rearranged": see the methods of those names.
    """

    def __init__(self, ops: frozenset[str], pace: int, more: Collection[str]) -> None:
        super().__init__(ops, pace)
        self._more = more
        #: The sums that are sizes.
        self._counts: set[Loop] = set()
        self._summands: dict[str, Callable[[str], Polynomial]] = {}
        #: The functions of reals that occur.
        self.functions: list[str] = []

    def script(self, statements: Iterable[Term]) -> str:
        """Return the script that asserts these statements, and all lemmas that bear on them."""
        super().script(statements)
        totals = list(dict.fromkeys(map(self._plainly, list(self.sums))))[:_MOST_SUMS]
        loops = list(dict.fromkeys(self.sums[each][0] for each in totals))
        for loop in loops:
            self._signs({self._any(loop): 1})
            if "single" in self._more:
                self._single(self._any(loop))
        pairs = list(combinations(totals, 2))
        if "crosswise" in self._more:
            both = combinations_with_replacement(loops, 2)
            pairs = [(self._any(one), self._any(other)) for one, other in both]
        for one, other in pairs:
            if self.sums[one][0].letter == self.sums[other][0].letter:
                self._signs({one: 1, other: -1})
        if "regions" in self._more:
            self._regions([each for each in totals if self.sums[each][0] in self._counts])
        if any(each.letter == "s" for each in loops):
            k, m = self.fresh("ss")
            is_one = f"(=> {self.equal(OBJECTS, k, m)} (= {k} {m}))"
            self.axiom(self.for_each(k, self.for_each(m, is_one)))
        used = "".join(self.lines[2:])
        self.functions = [each for each in _FUNCTIONS if f"({each} " in used]
        self.lines.append(PRODUCTS)
        for patterns, law in [*LAWS.items(), *(EXACT.items() if "exact" in self._more else ())]:
            if self.functions:
                self.axiom(law, *patterns)
        return "\n".join(self.lines)

    def _any(self, loop: Loop) -> str:
        return self._total(loop, self.fresh(loop.letters))

    def _plainly(self, total: str) -> str:
        """Name a sum's variables in order, so that two sums are taken at the same objects."""
        found = list(dict.fromkeys(VARIABLE.findall(total)))
        names = {v: f"{v[0]}0{[u for u in found if u[0] == v[0]].index(v)}" for v in found}
        loop, arguments = self.sums[total]
        return self._total(loop, [VARIABLE.sub(lambda v: names[v[0]], each) for each in arguments])

    def _term(self, total: str, member: str) -> str:
        loop, arguments = self.sums[total]
        return call("ite", *(loop.part(place, arguments, member) for place in (0, 1)), "0.0")

    def _signs(self, weights: Mapping[str, Fraction | int]) -> None:
        """If no term of a mix of sums is below 0, none is above the whole; and the other way."""
        scales = {total: self.text(constant(weight), {}) for total, weight in weights.items()}
        whole = call("+", *(call("*", scale, total) for total, scale in scales.items()))
        (x,) = self.fresh(self.sums[next(iter(weights))][0].letter)

        def by_cases(claim: str, totals: Sequence[str], term: str = "0.0") -> str:
            """Split by the sums that have a term at x, so that sizes need no arithmetic."""
            if not totals:
                return claim.format(term)
            loop, arguments = self.sums[totals[0]]
            more = f"(+ {term} (* {scales[totals[0]]} {loop.part(1, arguments, x)}))"
            cases = (by_cases(claim, totals[1:], each) for each in (more, term))
            return call("ite", loop.part(0, arguments, x), *cases)

        are_counts = all(self.sums[each][0] in self._counts for each in weights)
        for op in "<=", ">=":
            each_is = self.for_each(x, by_cases(f"({op} 0.0 {{}})", [*weights]))
            self.axiom(f"(or ({op} 0.0 {whole}) (not {each_is}))", *weights)
            if are_counts or "strict" in self._more:
                none_beyond = self.for_each(x, by_cases(f"({op} {{}} {whole})", [*weights]))
                self.axiom(f"(=> {each_is} {none_beyond})", *weights)

    def _single(self, total: str) -> None:
        """A sum with one term is that term."""
        loop, _ = self.sums[total]
        x, y = self.fresh(loop.letter * 2)
        term = self._term(total, x)
        is_alone = self.for_each(y, f"(or (= {x} {y}) (= 0.0 {self._term(total, y)}))")
        self.axiom(
            self.for_each(x, f"(or (= 0.0 {term}) (= {total} {term}) (not {is_alone}))"), total
        )

    def _mean(self, total: str, count: str) -> None:
        """A mean lies between two of its terms."""
        loop, arguments = self.sums[total]
        (x,) = self.fresh(loop.letter)
        is_in, term = (loop.part(place, arguments, x) for place in (0, 1))
        for op in "<", ">":
            beyond = self.for_each(x, f"(=> {is_in} ({op} (times {count} {term}) {total}))")
            self.axiom(f"(or (= {count} {total} 0.0) (not {beyond}))", total)

    def _regions(self, counts: Sequence[str]) -> None:
        """Sizes add up over the regions of a Venn diagram, each of which is empty or counts."""
        free = {each: frozenset(VARIABLE.findall(each)) for each in counts}
        for letter, variables in dict.fromkeys((self.sums[c][0].letter, free[c]) for c in counts):
            alike = [c for c in counts if self.sums[c][0].letter == letter and free[c] <= variables]
            totals = sorted(alike, key=lambda each: free[each] != variables)[:_MOST_IN_A_DIAGRAM]
            (x,) = self.fresh(letter)
            holds = [self.sums[each][0].part(0, self.sums[each][1], x) for each in totals]
            regions, facts = {}, []
            for sides in list(product((False, True), repeat=len(totals)))[1:]:
                is_in = call(
                    "and",
                    *(h if side else f"(not {h})" for h, side in zip(holds, sides, strict=True)),
                )
                regions[sides] = region = self.sum_of(x, is_in, "1.0")
                is_empty = self.for_each(x, f"(not {is_in})")
                facts.append(f"(or (= {region} 0.0) (and (>= {region} 1.0) (not {is_empty})))")
            for place, total in enumerate(totals):
                parts = (region for sides, region in regions.items() if sides[place])
                facts.append(call("=", total, call("+", *parts)))
            self.axiom(call("and", *facts), *[c for c in totals if free[c] == variables][:2])

    def added(self, domain: Term, bound: Bound, summand: Callable[[str], str]) -> str:
        """Add up a formula. A sum over a family runs over all subsets, among which are its sets."""
        total = super().added(domain, bound, summand)
        if domain.sort == FAMILY and domain.parts:
            (s,) = self.fresh("s")

            def is_a_subset(k: Member) -> str:
                return call("not", self.for_each(s, call("not", self.equal(OBJECTS, k, s))))

            self.axiom(self.every(domain, bound, is_a_subset), total)
        return total

    def _number(self, term: Term, bound: Bound) -> str:
        text = super()._number(term, bound)
        if term.op in ("n", "len"):
            self._counts.add(self.sums[text][0])
        if term.op == "len" and "singleton" in term.ops:
            self.axiom(f"(= {self._capped(term, 2, bound)} (min2 {text} 2))", text)
        if term.op == "sum":
            own, _, body = term.parts
            self._summands[text] = lambda x: self._expanded(body, {**bound, own.value: x})
        if term.op == "sum" and "mean" in self._more:
            self._mean(text, self.text(Term("len", NUMBER, term.parts[1:2]), bound))
        if term.op == "sum" and "rearranged" in self._more:
            for other in self._rearranged(term, bound):
                self.axiom(f"(= {text} {other})", text)
        return text

    def _statement(self, term: Term, bound: Bound) -> str:
        if compares(term, NUMBER):
            left, right = (over_objects(each) if each.op in SUMS else each for each in term.parts)
            for one, other in (left, right), (right, left):
                if one.op == "len" and other.op == "number" and 0 <= other.value < _HIGHEST_COUNT:
                    capped = self._capped(one, int(other.value) + 1, bound)
                    if "sizes" not in self._more:
                        sides = [
                            capped if each is one else self.text(each, bound)
                            for each in (left, right)
                        ]
                        return call(NAMES.get(term.op, term.op), *sides)
                    total = self.text(one, bound)
                    self.axiom(f"(= {capped} (min2 {total} {int(other.value) + 1}))", total)
            gap = self._expanded(left - right, bound)
            self._mixes(_without_divisors(gap)[0])
            if "cleared" in self._more:
                return self._cleared(term.op, gap)
        return super()._statement(term, bound)

    def _cleared(self, op: str, gap: Polynomial) -> str:
        """Compare with 0 after multiplying by the divisors. A negative one turns the sign."""
        gap, divisors = _without_divisors(gap)
        text = "0.0"
        for monomial, weight in gap.items():
            factors = [each for each, power in monomial for _ in range(power)] or ["1.0"]
            scale = self.text(constant(weight), {})
            text = f"(+ {text} (* {scale} {reduce(partial(call, 'times'), factors)}))"
        for divisor, power in divisors:
            if power % 2:
                text = f"(let ((gap {text})) (ite (< {divisor} 0) (- gap) gap))"
        return call(NAMES.get(op, op), text, "0.0")

    def _capped(self, size: Term, most: int, bound: Bound) -> str:
        """Count up to a small number, by asking for so many different members."""
        word, (members,) = "has", size.parts
        if members.op == "quotient" and members.parts[0].op in "PQRCD":
            word, (members,) = "splits", members.parts
        has = (self.text(meaning(f"{word}_{k}", members), bound) for k in range(1, most + 1))
        return call("+", *(f"(ite {each} 1.0 0.0)" for each in has))

    def _mixes(self, polynomial: Polynomial) -> None:
        """Compare term by term the sums that have the same other factors, and then their terms."""
        mixes: dict[tuple[str, Monomial], dict[str, Fraction]] = defaultdict(dict)
        for monomial, weight in polynomial.items():
            for total in (each for each, power in monomial if each in self.sums and power == 1):
                others = tuple(each for each in monomial if each[0] != total)
                mixes[self.sums[total][0].letter, others][total] = weight
        for (letter, _), weights in mixes.items():
            if 1 < len(weights) <= _MOST_IN_A_MIX:
                self._signs(weights)
                (x,) = self.fresh(letter)
                terms = (
                    (monomial, weights[total] * weight)
                    for total in filter(self._summands.__contains__, weights)
                    for monomial, weight in self._summands[total](x).items()
                )
                self._mixes(_collected(terms))

    def _expanded(self, term: Term, bound: Bound) -> Polynomial:
        """Multiply a number out. A divisor is a factor with a negative power."""
        op, parts = term.op, term.parts
        if op == "number":
            return {(): term.value} if term.value else {}
        if op == "measure" and parts[1:]:
            return self._expanded(parts[1], bound)
        if op == "**" and parts[1] == constant(2):
            return self._expanded(parts[0] * parts[0], bound)
        if op not in ("+", "-", "*", "/"):
            return {((self.text(term, bound), 1),): Fraction(1)}
        left, right = (self._expanded(part, bound) for part in parts)
        if op in ("+", "-"):
            sign = 1 if op == "+" else -1
            return _collected([*left.items(), *((m, sign * weight) for m, weight in right.items())])
        if op == "/" and len(right) == 1:
            right = {
                tuple((f, -power) for f, power in m): 1 / weight for m, weight in right.items()
            }
        elif op == "/":
            right = {((self.text(parts[1], bound), -1),): Fraction(1)}
        return _product(left, right)

    def _rearranged(self, total: Term, bound: Bound) -> Iterator[str]:
        """Yield the sum with its terms apart, a common factor outside, or two loops exchanged."""
        own, domain, body = total.parts
        summed = [Term("sum", NUMBER, (own, domain, part)) for part in body.parts]
        varies = [own.value in part.free for part in body.parts]
        if body.op in ("+", "-"):
            yield self.text(Term(body.op, NUMBER, tuple(summed)), bound)
        elif body.op == "*" and varies == [False, True]:
            yield self.text(body.parts[0] * summed[1], bound)
        elif varies == [True, False] and body.op in ("*", "/"):
            quotient = self.text(Term(body.op, NUMBER, (summed[0], body.parts[1])), bound)
            is_undefined = f"(= 0.0 {self.text(body.parts[1], bound)})"
            yield f"(ite {is_undefined} {super()._number(total, bound)} {quotient})"
        elif body.op in ("len", "sum"):
            inner = body.parts[body.op == "sum"]
            x, y = self.fresh(LETTER[own.sort] + LETTER[MEMBER[inner.sort]])
            within = {**bound, own.value: x}
            both = f"(and {self.text(domain, bound, x)} {self.text(inner, within, y)})"
            summand = "1.0"
            if body.op == "sum":
                summand = self.text(body.parts[2], {**within, body.parts[0].value: y})
            yield self.sum_of(y, "true", self.sum_of(x, both, summand))


def _collected(terms: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    total: Polynomial = defaultdict(Fraction)
    for factors, weight in terms:
        powers: Counter[str] = Counter()
        for factor, power in factors:
            powers[factor] += power
        total[tuple(sorted(each for each in powers.items() if each[1]))] += weight
    return {monomial: weight for monomial, weight in total.items() if weight}


def _product(one: Polynomial, other: Polynomial) -> Polynomial:
    if len(one) * len(other) > _MOST_PRODUCTS:
        raise TooLarge
    return _collected((m + k, a * b) for m, a in one.items() for k, b in other.items())


def _without_divisors(polynomial: Polynomial) -> tuple[Polynomial, Monomial]:
    """Return the least multiple that has no negative power, and what it was multiplied by."""
    lowest = dict(sorted((each for monomial in polynomial for each in monomial), reverse=True))
    divisors = tuple((factor, -power) for factor, power in lowest.items() if power < 0)
    return _product(polynomial, {divisors: Fraction(1)}), divisors
