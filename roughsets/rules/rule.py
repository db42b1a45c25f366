"""One decision rule."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets._display import Section, shown
from roughsets.associations import Association
from roughsets.errors import RoughSetsError
from roughsets.learning import flag_codes
from roughsets.rules.conditions import Bound, Interval, codes_meeting, described
from roughsets.rules.new_rows import NewRows
from roughsets.schema import Schema
from roughsets.tables import DecisionTable, ObjectSet

_ONE_IN_TWENTY = math.log(20)
#: Thresholds that lie closer than this many quantiles give much the same rule.
_MOST_THRESHOLDS = 16


@dataclass(frozen=True, repr=False)
class Rule(Association):
    """If all `conditions` hold, then `decision`. It has every measure of `association`.

    `conditions` maps an attribute to its value (None for a missing one), or to a frozenset of
    values, an `Interval` or a `Bound`. `objects` counts the objects that the rule gets right. So
    does `f11`, and `f10` those that it gets wrong, but these go by any sample weights.
    """

    conditions: dict[str, Any] = field(hash=False)
    decision: Any
    #: The decision's name.
    outcome: str
    #: The number of objects that meet the conditions and have the decision; by default `f11`.
    objects: int = -1
    #: What a concise rule adds to its class's score, in log-odds. Other rules vote by `objects`.
    weight: float | None = None
    #: What each condition of a concise rule counts for where its cell is unknown.
    shares: dict[str, float] = field(default_factory=dict, hash=False)
    #: The nats by which chance may have flattered the counts. See `allowance_for`.
    allowance: float = field(default=_ONE_IN_TWENTY, compare=False)
    #: The objects on which the counts were taken. A saved or a pickled rule has none.
    _rows: NewRows | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.objects < 0:
            object.__setattr__(self, "objects", self.f11)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_rows": None}

    def _with(self, **changes: Any) -> "Rule":
        """Do as `dataclasses.replace`, in a tenth of its time."""
        other = object.__new__(Rule)
        vars(other).update(vars(self), **changes)
        return other

    @property
    def premise(self) -> str:
        """The conditions in words."""
        return " and ".join(map(described, self.conditions, self.conditions.values())) or "always"

    @property
    def length(self) -> int:
        """The number of conditions."""
        return len(self.conditions)

    @property
    def size(self) -> int:
        """The same, where a set counts once for each of its values."""
        return sum(len(c) if isinstance(c, frozenset) else 1 for c in self.conditions.values())

    @property
    def least_confidence(self) -> float:
        """How low the confidence may be on new objects.

        It is Chernoff's bound at 95%, for all the rules of this length that could have been found
        in its place [1]_. It assumes that new objects come from the same source as the old ones.

        References
        ----------
        .. [1] J. Langford, Tutorial on Practical Prediction Theory for Classification, 2005.
        """
        if not (covered := self.f11 + self.f10):
            return math.nan
        seen = self.f11 / covered
        entropy = -sum(share * math.log(share) for share in (seen, 1 - seen) if share)
        low, high = 0.0, seen
        while high - low > 1e-9:
            middle = (low + high) / 2
            divergence = -seen * math.log(middle) - (1 - seen) * math.log1p(-middle) - entropy
            low, high = (middle, high) if covered * divergence > self.allowance else (low, middle)
        return low

    @property
    def classes(self) -> tuple[Any, ...]:
        """The decision classes for which the rule is right."""
        return self.decision.members if isinstance(self.decision, Bound) else (self.decision,)

    @property
    def covered(self) -> ObjectSet:
        """The objects that meet the conditions. Costs one pass for each condition."""
        if self._rows is None:
            raise no_table()
        return ObjectSet._where(self._rows.universe, failures(self, self._rows).sum(axis=0) == 0)

    @property
    def text(self) -> str:
        """The whole rule in words."""
        premise = f"if {self.premise} then" if self.conditions else "always"
        return shown(f"{premise} {described(self.outcome, self.decision)}")

    def _sections(self) -> Iterator[Section]:
        yield self.text


def listed_text(rule: Rule) -> str:
    """Return the text, but where "then" would mostly be false, say that the rule only adds."""
    if rule.weight is None or rule.f11 > rule.f10:
        return rule.text
    outcome = described(rule.outcome, rule.decision)
    return shown(f"if {rule.premise} then add to the score of {outcome}")


def allowance_for(rule: Rule, schema: Schema, n_attributes: int) -> float:
    """Return the nats of 95% confidence, and those that name the rule among all like it."""
    nats = _ONE_IN_TWENTY + math.log(len(schema[rule.outcome].values) or 1)
    nats += math.log(math.comb(max(n_attributes, rule.length), rule.length))
    for name, condition in rule.conditions.items():
        meaning = schema[name]
        n_values = len(meaning.values) + 1  # a gap is one too
        if meaning.kind == "continuous":
            n_values = _MOST_THRESHOLDS
        if isinstance(condition, Interval):
            n_ends = (condition.low is not None) + (condition.high is not None)
            nats += math.log(2 * math.comb(min(n_values, _MOST_THRESHOLDS), n_ends))
        else:
            n_named = len(condition) if isinstance(condition, frozenset) else 1
            nats += math.log(math.comb(n_values, n_named))
    return nats


def no_table() -> RoughSetsError:
    """Return the error for what needs the rows on which rules were counted."""
    return RoughSetsError(
        "Saved or pickled rules hold no table. Use rules.measured_on(table) first."
    )


def failures(rule: Rule, rows: NewRows) -> Array:
    """Flag, for each condition, the objects that fail it."""
    fails = np.empty((rule.length, rows.universe.size), np.bool_)
    for flags, (name, condition) in zip(fails, rule.conditions.items(), strict=True):
        column = rows.columns[name]
        flags[:] = ~flag_codes(column.codes, codes_meeting(condition, column.domain))
        if name in rows.wild:
            flags &= ~rows.wild[name]
    return fails


def flag_right(rule: Rule, table: DecisionTable) -> Array:
    """Flag the objects that have a rule's decision."""
    column = table._decision_column
    codes = [code for code in map(column.domain.code_of, rule.classes) if code is not None]
    return np.isin(column.codes, codes)


def record_of(rule: Rule) -> dict[str, Any]:
    """Return a rule in words, with its counts and measures."""
    is_union = isinstance(rule.decision, Bound)
    return {
        "premise": rule.premise,
        "decision": described("", rule.decision).strip() if is_union else rule.decision,
        "length": rule.length,
        "objects": rule.objects,
        **rule.values(),
        "least_confidence": rule.least_confidence,
        **({} if rule.weight is None else {"weight": rule.weight}),
        "below_base_rate": rule.below_base_rate,
    }


def strongest(rules: Sequence[Rule], count: int) -> list[Rule]:
    """Keep each class's rule with most objects, then its next, and so on, in the given order."""
    n_seen: Counter[Any] = Counter()
    turns = {}
    for place in sorted(range(len(rules)), key=lambda place: -rules[place].objects):
        turns[place] = n_seen[rules[place].decision]
        n_seen[rules[place].decision] += 1
    return [rules[place] for place in sorted(sorted(turns, key=turns.__getitem__)[:count])]
