"""Whether γ is more than chance, with every look at the decisions taken again in each round."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets._display import Rows, Section, jsonable
from roughsets._progress import progress
from roughsets.errors import check_count
from roughsets.evaluation.estimates import LEVEL
from roughsets.learning import numbered, shuffled_rows
from roughsets.measures import fixed_log, measure_prefixes, uncertainty
from roughsets.reducts import Attributes
from roughsets.schema import Names
from roughsets.tables import (
    DecisionTable,
    Recipe,
    decision_table,
    neighbours_of,
    observations_of,
    share_decisions,
    without_copies,
)

_ON_A_SERIES = (
    "Successive rows resemble each other, and that could explain the dependency, so shuffles give"
    " no p-value. Name the groups; or if the order of the rows means nothing, shuffle them."
)


class Contribution(NamedTuple):
    """How far γ falls without an attribute, and the p-value of that."""

    attribute: str
    gamma_lost: float
    p_value: float


class Significance(Rows[Contribution]):
    """γ, its mean and its p-value under shuffled decisions, and a row for each attribute."""

    _HEADINGS: ClassVar = {
        "attribute": "attribute",
        "gamma_lost": "γ lost without it",
        "p_value": "p",
    }

    def __init__(
        self,
        contributions: Iterable[Contribution],
        gamma: float,
        chance_gamma: float,
        p_value: float,
        rounds: int,
        redone: tuple[str, ...],
        notes: tuple[str, ...],
    ) -> None:
        super().__init__(contributions)
        self.gamma = gamma
        self.chance_gamma = chance_gamma
        self.p_value = p_value
        self.rounds = rounds
        self.redone = redone
        self.notes = notes

    @property
    def verdict(self) -> str:
        """The result in plain sentences."""
        if not self.gamma:
            return "γ is 0: no object's decision is certain, so there is no dependency to test."
        outcome = "is more than chance" if self.p_value <= LEVEL else "could be chance"
        said = (
            f"The dependency {outcome} (p = {self.p_value:.3g}). γ is {self.gamma:.4f}, and"
            f" {self.chance_gamma:.4f} on average over {self.rounds:,} shuffles of the decision."
        )
        said = " ".join([said, *self.notes])
        if not self.redone:
            return said
        return (
            f"{said}\nEach shuffle redid {' and '.join(self.redone)}, which can reach the same γ"
            " with smaller blocks, so p is that of S^det."
        )

    def _record(self, item: Contribution) -> dict[str, Any]:
        return item._asdict()

    def to_dict(self) -> dict[str, Any]:
        """Return the test of γ, and the attributes under ``"rows"``."""
        names = ("gamma", "chance_gamma", "p_value", "rounds", "redone", "verdict")
        return {**{name: jsonable(getattr(self, name)) for name in names}, **super().to_dict()}

    def _sections(self) -> Iterator[Section]:
        yield self.verdict
        if self:
            yield from super()._sections()


def significance(
    table: DecisionTable, attributes: Names | None = None, *, rounds: int = 199, seed: int = 0
) -> Significance:
    """Test γ of `attributes` (default: all), and what each adds to it, by shuffling.

    γ is compared with its values under shuffled decisions. An attribute is tested by shuffling
    its own column. Whatever looked at the decisions is redone in each round: the cuts, if `table`
    comes from supervised ones; and the selection, if `attributes` is a `Reduct` or a selection, or
    `table` was narrowed to one.
    (A plain list of names cannot show that it was selected, so pass the result itself.) Groups
    of rows are shuffled whole, and copies are left out of the test. Where the likeness of
    successive rows could explain the dependency, the p-value is nan.

    Cuts and reducts reach the same γ on shuffled decisions, only with smaller blocks. So where
    they are redone, the statistic is S^det: γ weighted by the log size of its blocks. γ itself
    breaks its ties. After a selection, the Gain that an attribute adds is compared with that of the
    same step in each round. Costs `rounds` analyses; with no selection, as many again for each
    attribute.

    The test is that of [1]_. Redoing the cuts and the selection, and S^det with them, are ours.

    References
    ----------
    .. [1] I. Düntsch and G. Gediga, Statistical Evaluation of Rough Set Dependency Analysis, 1997.

    Examples
    --------
    >>> table = DecisionTable({"name": list("abcdefghijkl"), "fever": list("yyyyyynnnnnn"),
    ...                        "flu": list("yyyyyynnnnnn")}, symbolic="all")
    >>> significance(table, ["fever"]).p_value < 0.05, significance(table, ["name"]).p_value
    (True, 1.0)
    """
    table = decision_table(table, "significance")
    check_count("rounds", rounds, 1)
    check_count("seed", seed, 0)
    names = table._names(table._positions(attributes))
    recipe = _recipe(table, attributes)
    redone = recipe.looks
    source = recipe.source
    strength = _pure_sum_then_positive if redone else _positive
    rng = np.random.default_rng(seed)
    n = len(table)
    positive = _positive(table, names)
    lost = [positive - _positive(table, names[:i] + names[i + 1 :]) for i in range(len(names))]
    groups, notes = observations_of(table)
    tested = table, names
    if groups is not None and len(rows := without_copies(table, groups)) < n:
        source, groups = source._at(rows), numbered(groups[rows])
        tested = _shuffled(recipe, source, table.decision, np.arange(len(source)))
    observed = strength(*tested)
    gains = _gains(*tested).take(np.arange(len(names)), mode="clip")

    def with_shuffled(name: str) -> tuple[DecisionTable, tuple[str, ...]]:
        return _shuffled(recipe, source, name, shuffled_rows(rng, len(source), groups))

    def does_as_well_shuffled(name: str, its_loss: int) -> bool:
        if not its_loss and "the cuts" not in redone:
            return True  # γ is the same without it, so no shuffle of it can lower γ
        return strength(*with_shuffled(name)) >= observed

    chance = as_good = 0
    as_needed = np.zeros(len(names), int)
    with progress("Shuffling", "rounds", rounds) as advance:
        for _ in range(rounds):
            shuffled = with_shuffled(table.decision)
            chance += _positive(*shuffled)
            as_good += strength(*shuffled) >= observed
            if "the selection" in redone:
                as_needed += _gains(*shuffled).take(np.arange(len(names)), mode="clip") >= gains
            else:
                as_needed += np.array(list(map(does_as_well_shuffled, names, lost)), int)
            advance(1)
    gamma_lost = [count / n for count in lost]
    contributions = map(Contribution, names, gamma_lost, ((1 + as_needed) / (1 + rounds)).tolist())
    p_value = (1 + as_good) / (1 + rounds)
    if p_value <= LEVEL and neighbours_of(table, names).may_mislead:
        p_value, notes = math.nan, (*notes, _ON_A_SERIES)
    by_chance = chance / rounds / len(source)
    return Significance(contributions, positive / n, by_chance, p_value, rounds, redone, notes)


def _recipe(table: DecisionTable, attributes: Names | None) -> Recipe:
    """Return the steps that led to these attributes, if any of them looked at the decisions."""
    if isinstance(attributes, Attributes) and attributes.table is not None:
        origin = attributes.table  # which has them all, where `table` may have dropped some
        if len(origin) == len(table) and share_decisions(origin, table):
            return origin.recipe.then(attributes._step)
    chosen = table if attributes is None else table.select(attributes)
    return chosen.recipe if chosen.recipe.looks else Recipe(chosen)


def _shuffled(
    recipe: Recipe, source: DecisionTable, name: str, order: Array
) -> tuple[DecisionTable, tuple[str, ...]]:
    """Redo the steps with one column of their source in another order."""
    parts = source._parts
    column = source.column(name)
    if name == source.decision:
        parts = parts._replace(decision=column._replace(codes=column.codes[order]))
    else:
        codes = source._codes.copy()
        codes[source._position(name)] = column.codes[order]
        parts = parts._replace(conditions=parts.conditions._replace(codes=codes))
    table, _ = recipe.learn(source._from_parts(parts))
    return table, table.conditions


def _positive(table: DecisionTable, names: Iterable[str]) -> int:
    return len(table.positive_region(names))


def _pure_sum_then_positive(table: DecisionTable, names: Iterable[str]) -> Any:
    """Return the numerator of S^det, whose denominator no shuffle changes, and then that of γ."""
    sums = uncertainty(table, names).sizes.sums(fixed_log)
    return int(sums.pure), int(sums.positive)


def _gains(table: DecisionTable, names: Iterable[str]) -> Array:
    """Return the Gain that each attribute adds as it joins; a lone 0 for no attributes."""
    steps = measure_prefixes(table, table._positions(names))
    return np.diff([step.gain for step in steps] or [0], prepend=0)
