"""Proving or refuting a claim about all decision tables."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from roughsets._clock import deadline_after
from roughsets._display import Section, Shown
from roughsets.claims.language.claim import Claim
from roughsets.claims.refutation import ClaimCheck
from roughsets.claims.search.counterexample import Counterexample, confirmed
from roughsets.measures import Measure, as_parsed


@dataclass(frozen=True, repr=False)
class Proof(Shown):
    """What `prove` made of a `claim`, `given` its premise.

    `verdict` is "proved", "refuted", "vacuous" or "open". A proof has `steps`, which its `methods`
    found, and `rests_on` gives the reason for each lemma that it assumes. `search` says which
    tables were tried, and `notes` what else was tried in vain, or could not be.

    A proof leaves out the cases in which a term is undefined, and `assuming` has the conditions
    that exclude them. If a claim on a relation is refuted, `true_given` has the least sets of
    standard properties under which it was proved.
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
    assuming: tuple[str, ...] = ()
    true_given: tuple[str, ...] = ()

    @property
    def counterexample(self) -> Counterexample | None:
        """The table and the sets that refute the claim, if it is refuted."""
        return self.search.counterexample

    def to_dict(self) -> dict[str, Any]:
        """Return all of it in JSON's own types."""
        search = self.search.to_dict()
        lists = {name: list(each) for name, each in vars(self).items() if isinstance(each, tuple)}
        del search["verdict"]
        return (
            vars(self) | lists | {"counterexample": search.pop("counterexample"), "search": search}
        )

    def _sections(self) -> Iterator[Section]:
        given = "" if self.given is None else f", given {self.given}"
        assuming = f", assuming {' and '.join(self.assuming)}" if self.assuming else ""
        yield f"{self.verdict.capitalize()}: {self.claim}{given}{assuming}"
        if self.verdict in ("refuted", "open"):
            yield self.search
            if self.true_given:
                yield f"It becomes true given {', or given '.join(self.true_given)}."
        else:
            what = "It holds in every" if self.verdict == "proved" else "The premise holds in no"
            which = "such case" if self.assuming else "case"
            yield f"{what} {which}, of any size, by {' and '.join(self.methods)}."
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
    define: Iterable[str] = (),
    measures: Iterable[Measure] = (),
    time_limit: float | None = 60,
) -> Proof:
    """Prove a claim for all tables, relations, coverings and fuzzy sets, or refute it.

    P, Q and R are sets of attributes, X, Y and Z sets of objects, S and T relations, K and L
    coverings, A and B fuzzy sets, and F and G fuzzy relations. docs/proving.md has the language.
    `given` is the premise, `define` has definitions such as ``"near(x) = S(x) & T(x)"``, and
    `measures` are formulas that the claim may name. A case in which a term is undefined is skipped,
    and a proof says which those are. The verdict is "vacuous" if the premise provably never holds,
    and "open" if neither a proof nor a counterexample was found in `time_limit` seconds.

    Small cases are searched first. Then come Shannon's inequalities [1]_ and the merging of blocks,
    with certificates that sympy confirms; first-order logic, if z3 is installed; and larger cases.
    The cost is exponential in the number of sets, and a claim that stays open costs most.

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
    >>> inside = "inside(X) = union(k for k in K if k <= X)"
    >>> prove("inside(X | Y) == inside(X) | inside(Y)", define=[inside]).verdict
    'refuted'
    >>> prove("gain_ratio(P) <= 1").assuming
    ('entropy(P) ≠ 0',)
    """
    from roughsets.claims.settling import Inquiry, assumptions, mending_properties

    parsed = Claim.read(claim, given, measures, define)
    claim, given = as_parsed(claim), given and as_parsed(given)
    deadline = deadline_after(time_limit)
    inquiry = Inquiry(parsed, deadline)
    verdict = inquiry.run()
    case, argument = inquiry.case, inquiry.argument
    checked = ClaimCheck._of(inquiry.search, case and confirmed(parsed, case), inquiry.timed_out)
    if case:
        true_given = tuple(mending_properties(parsed, case, deadline))
        return Proof(claim, given, verdict, checked, true_given=true_given)
    if not argument:
        return Proof(claim, given, verdict, checked, tuple(inquiry.provers.notes))
    notes = []
    if verdict == "proved" and not checked.applicable:
        notes.append("The premise held in no case that was tried, so the claim may be vacuous.")
    return Proof(
        claim,
        given,
        verdict,
        checked,
        tuple(notes),
        argument.steps,
        argument.methods,
        argument.rests_on,
        argument.restates,
        tuple(assumptions(parsed, deadline)),
    )
