"""Proofs by algebra: the claim's comparisons and the lemmas, as facts for a certificate."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from roughsets.claims.language.terms import compares
from roughsets.claims.provers.algebra import Algebra
from roughsets.claims.provers.certificates import Certificate, Fact, contradiction
from roughsets.claims.provers.instances import Instance
from roughsets.measures import NUMBER, Term

_SIGNS = {">": [1], ">=": [1], "<": [-1], "<=": [-1], "==": [1, -1]}


class Inequalities:
    """Rules out lists of simple statements, by their comparisons of numbers alone."""

    def __init__(
        self, algebra: Algebra, instances: Sequence[Instance], tick: Callable[[], None]
    ) -> None:
        self._algebra = algebra
        self._tick = tick
        known: dict[Any, Fact] = {}
        for instance in instances:
            lemma, statement = instance
            tick()
            for fact in self._facts(statement, {}, f"{lemma.name}: {statement}", instance):
                if fact.value and not fact.value.is_ground:
                    known.setdefault((fact.value, fact.strict), fact)
        self._known = list(known.values())
        self._known += [Fact(each, True, reason) for each, reason in algebra.bounds()]

    def rule_out(self, statements: Sequence[Term]) -> Certificate | None:
        """Return a certificate that the statements cannot all hold."""
        signs: dict[Any, Fact] = {}

        def supposed() -> list[Fact]:
            facts = (self._facts(each, signs, f"supposed: {each}") for each in statements)
            return [*(fact for some in facts for fact in some), *signs.values()]

        for divisor in self._algebra.divisors:
            for value in (divisor, -divisor):
                opposite = Fact(-value, True, "supposed for now, to find the sign of this divisor")
                if found := contradiction([opposite], [*supposed(), *self._known], self._tick):
                    reason = "a divisor is not 0, and the other sign is ruled out above"
                    signs[divisor] = Fact(value, True, reason, grounds=tuple(found))
                    break
        return contradiction(supposed(), self._known, self._tick)

    def _facts(
        self, statement: Term, signs: dict[Any, Fact], reason: str, instance: Instance | None = None
    ) -> Iterator[Fact]:
        """Yield what a comparison says, if the signs of its divisors are known."""
        if not compares(statement, NUMBER) or statement.op not in _SIGNS:
            return
        gap, divisors = self._algebra.gap(statement)
        cleared = []
        for divisor in divisors if statement.op != "==" else ():
            if divisor not in signs:
                return
            cleared.append(signs[divisor])
            if signs[divisor].value != divisor:
                gap = -gap
        for sign in _SIGNS[statement.op]:
            yield Fact(gap * sign, statement.op in ("<", ">"), reason, instance, tuple(cleared))

    def restates(self, certificate: Certificate) -> bool:
        """Say whether it only sets one supposition against one lemma."""
        of_lemmas = [some for some, _ in certificate if some[0].instance]
        return len(certificate) == 2 and len(of_lemmas) == 1

    def explained(self, certificate: Certificate) -> Iterator[str]:
        """Write a certificate out, so that a reader can add it up."""
        facts = _facts_of(certificate)
        labels = {fact: f"({number})" for number, fact in enumerate(facts, 1)}
        used = re.findall(r"u(\d+)", " ".join(str(fact.value) for fact in facts))
        names = {}
        for number, unknown in enumerate(sorted(set(map(int, used))), 1):
            names[f"u{unknown}"] = f"u{number}"
            yield f"  u{number} = {self._algebra.legend[unknown - 1]}"
        for fact in facts:
            if fact.grounds:
                yield _absurdity(fact.grounds, labels)
            text = re.sub(r"u\d+", lambda unknown: names[unknown[0]], str(fact.value))
            text = re.sub(r"(?<!\*)\*(?!\*)", " ", text)
            times = "".join(f", times the divisor in {labels[each]}" for each in fact.cleared)
            sign = ">" if fact.strict else ">="
            yield f"  {labels[fact]} {text} {sign} 0    [{fact.reason}{times}]"
        yield _absurdity(certificate, labels)


def instances_of(certificate: Certificate) -> tuple[Instance, ...]:
    """Return the instances of lemmas that a certificate rests on."""
    return tuple(dict.fromkeys(fact.instance for fact in _facts_of(certificate) if fact.instance))


def _facts_of(certificate: Certificate) -> list[Fact]:
    """Return the facts that it needs, each after those that it rests on."""
    direct = [fact for some, _ in certificate for fact in some]
    signs = [each for fact in direct for each in (*fact.cleared, fact) if each.grounds]
    earlier = [each for sign in signs for each in (*_facts_of(sign.grounds), sign)]
    return list(dict.fromkeys([*earlier, *direct]))


def _absurdity(certificate: Certificate, labels: dict[Fact, str]) -> str:
    parts = []
    for some, weight in certificate:
        factors = "".join(labels[fact] for fact in some)
        parts.append(factors if weight == 1 else f"{weight} × {factors}")
    return f"  So {' + '.join(parts)} is above 0. But it expands to 0."
