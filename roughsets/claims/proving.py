"""Proving or refuting a claim about all decision tables."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from roughsets._clock import deadline_after
from roughsets._display import Section, Shown
from roughsets.claims.language.claim import Claim
from roughsets.claims.language.evaluation import judge_of
from roughsets.claims.refutation import ClaimCheck, first_found, first_stage
from roughsets.claims.search.counterexample import Counterexample, confirmed
from roughsets.claims.search.pairs import PairClaim
from roughsets.claims.search.searching import Search
from roughsets.claims.search.small_tables import Scope
from roughsets.errors import TimeLimitError
from roughsets.measures import Measure, as_parsed, statement

_PAIRED_AT_LAST = 10


@dataclass(frozen=True, repr=False)
class Proof(Shown):
    """What `prove` made of a `claim`, `given` its premise.

    `verdict` is "proved", "refuted", "vacuous" or "open". A proof has `steps`, which its `methods`
    found, and `rests_on` gives the reason for each lemma that it assumes. `search` says which
    tables were tried, and `notes` what else was tried in vain, or could not be.
    """

    claim: str
    given: str | None
    verdict: str
    search: ClaimCheck
    notes: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    rests_on: Mapping[str, str] = field(default_factory=dict, hash=False)
    #: Whether the claim says little more than those lemmas do.
    restates_lemma: bool = False

    @property
    def counterexample(self) -> Counterexample | None:
        """The table and the sets that refute the claim, if it is refuted."""
        return self.search.counterexample

    def to_dict(self) -> dict[str, Any]:
        """Return all of it in JSON's own types."""
        search = self.search.to_dict()
        lists = {name: list(getattr(self, name)) for name in ("notes", "steps", "methods")}
        del search["verdict"]
        return (
            vars(self) | lists | {"counterexample": search.pop("counterexample"), "search": search}
        )

    def _sections(self) -> Iterator[Section]:
        given = "" if self.given is None else f", given {self.given}"
        yield f"{self.verdict.capitalize()}: {self.claim}{given}"
        if self.verdict in ("refuted", "open"):
            yield self.search
        else:
            what = (
                "It holds in every table" if self.verdict == "proved" else "The premise never holds"
            )
            yield f"{what} where all terms are defined, by {' and '.join(self.methods)}."
            yield from self.steps
            yield "It rests on the definitions" + (
                ", and on these lemmas:" if self.rests_on else "."
            )
            yield from (f"  {name}: {reason}" for name, reason in self.rests_on.items())
            if self.restates_lemma:
                yield "The claim follows directly from the lemmas listed."
        yield from self.notes


def prove(
    claim: str,
    given: str | None = None,
    *,
    measures: Iterable[Measure] = (),
    time_limit: float | None = 60,
) -> Proof:
    """Prove a claim for every decision table and every choice of its sets, or refute it.

    P, Q and R are sets of attributes, and X, Y and Z sets of objects. docs/proving.md has the
    language. `given` is the premise, and `measures` are formulas that the claim may name. A case
    in which a term is undefined is skipped. The verdict is "vacuous" if the premise provably never
    holds, and "open" if neither a proof nor a counterexample was found in `time_limit` seconds.

    Small tables are searched first. Then come Shannon's inequalities [1]_ and the merging of
    blocks, with certificates that sympy confirms; first-order logic, if z3 is installed; and larger
    tables. The cost is exponential in the number of sets, and a claim that stays open costs most.

    References
    ----------
    .. [1] R. W. Yeung, A Framework for Linear Information Inequalities, 1997.

    Examples
    --------
    >>> prove("gain(P | Q) <= gain(P) + entropy(Q)").verdict
    'proved'
    >>> prove("pos(P | Q) == pos(P) | pos(Q)").counterexample.sets
    {'P': ('a',), 'Q': ('b',)}
    >>> prove("gain(P) > gain(Q)", given="P <= Q and gamma(P) > gamma(Q)").verdict
    'vacuous'
    """
    from roughsets.claims.provers.arguments import Provers

    parsed = Claim.read(claim, given, measures)
    claim, given = as_parsed(claim), given and as_parsed(given)
    search = Search(judge_of(parsed), Scope.of(parsed), deadline_after(time_limit))
    pair = PairClaim.of(parsed)
    provers = Provers(parsed, search)
    verdict, argument = "open", None
    case, timed_out = first_found(lambda: first_stage(search, pair))
    if not (case or timed_out):
        try:
            if not search.applicable and (argument := provers.rule_out(parsed.premise)):
                verdict = "vacuous"
            else:
                provers.notes.clear()
                failure = statement("and", parsed.premise, statement("not", parsed.conclusion))
                if argument := provers.rule_out(failure):
                    verdict = "proved"
                    # Among fewer lemmas, z3 may see that the premise was absurd all along.
                    used = argument.instances
                    if not search.applicable and (alone := provers.rule_out(parsed.premise, used)):
                        verdict, argument = "vacuous", alone
        except TimeLimitError:
            timed_out = True
    if not (case or timed_out or verdict == "vacuous" or (argument and search.applicable)):
        case, timed_out = first_found(
            search.thoroughly, lambda: pair and search.pairs(pair, _PAIRED_AT_LAST)
        )
    checked = ClaimCheck.of(search, case and confirmed(parsed, case), timed_out)
    if case:
        return Proof(claim, given, "refuted", checked)
    if not argument:
        return Proof(claim, given, verdict, checked, tuple(provers.notes))
    notes = []
    if verdict == "proved" and not search.applicable:
        notes.append("The premise held in no table that was tried, so the claim may be vacuous.")
    reasons = {lemma.name: lemma.reason for lemma, _ in argument.instances}
    return Proof(
        claim,
        given,
        verdict,
        checked,
        tuple(notes),
        argument.steps,
        argument.methods,
        reasons,
        argument.restates,
    )
