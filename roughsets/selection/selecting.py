"""Selecting attributes from a table, or from an array of numbers."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np

from roughsets._compiled import Array, one_blas_thread
from roughsets.discretization import Cuts
from roughsets.errors import RoughSetsError, check_count, counted
from roughsets.learning import Bins, DenseBins, Sample, bin_columns, neighbours_in
from roughsets.reducts import constrained, names_of
from roughsets.schema import (
    Column,
    Domain,
    Matrix,
    Names,
    checked_weights,
    measurement_or_classes,
    tells_the_time,
)
from roughsets.selection.decisions import as_classes, as_count, as_measurement
from roughsets.selection.relevance import FEWEST_ROUNDS
from roughsets.selection.result import Selection
from roughsets.selection.trial import Trial
from roughsets.tables import (
    DecisionTable,
    EngineTable,
    InformationSystem,
    Parts,
    RowWeights,
    Step,
    Table,
    Universe,
    are_observations_stated,
    decision_table,
    notes_on_evidence,
    observations_to_learn_from,
    unlearned,
)

HowMany = int | Literal["relevant"] | None

_N_BINS = 16


def select_attributes(
    table: InformationSystem | Table,
    k: HowMany = None,
    *,
    decision: str | None = None,
    sample_weight: Any = None,
    rounds: int = 39,
    seed: int = 0,
    required: Names = (),
    forbidden: Names = (),
) -> Selection:
    """Select the attributes that will predict the decision of new rows.

    A reduct must explain every wrong label too, so it pads itself with irrelevant attributes. Here
    each attribute is cut into a few bins, and the one joins whose bins best explain what an
    additive model of the chosen ones leaves unexplained. Where none does, pairs are tried, as in an
    exclusive or. Each step costs about one pass over the cells. Of over 100,000 rows, a sample that
    is even over the classes is used; of a `LazyTable`, at most its ``sample_size`` rows.

    Cuts that looked at the decisions would make noise pass, so a table that was discretized in that
    way is judged by its original values. One that was narrowed to a reduct must beat all the
    attributes from which that was chosen.

    Parameters
    ----------
    k
        None: those that are shown to add something. A number: so many. "relevant": all that
        matter, copies too.
    decision
        For an `InformationSystem`, the column to predict. It may be a measurement.
    sample_weight
        A weight for each object. Only their ratios count, and 0 leaves an object out.
    rounds, seed
        The number of shuffles of the decisions, at least 19, and their seed. Of the attributes that
        count as relevant by themselves, at most about two in ``rounds + 1`` are noise.
    required, forbidden
        Attributes that are kept whatever they add, and that are not.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = rng.integers(0, 2, (500, 20))
    >>> y = (X[:, 3] & X[:, 7]) ^ (rng.random(500) < 0.05)
    >>> sorted(select_attributes(DecisionTable.from_arrays(X, y)))
    ['x3', 'x7']
    """
    question = Question.of(k, rounds, seed)
    if not isinstance(table, EngineTable):
        table, column = _with_decision(table, decision)
        return select_from_table(table, column, question, sample_weight, required, forbidden)
    if sample_weight is not None:
        raise RoughSetsError("A lazy table takes no sample_weight.")
    sample, column = _with_decision(table.spread_sample(), decision)
    if all(isinstance(each, int) for each in table.classes):
        column = column._replace(declared=None)  # the sample numbers any classes, in their order
    selection = select_from_table(sample, column, question, None, required, forbidden)
    if len(sample) == len(table):
        return selection
    return replace(
        selection, reason=f"{selection.reason} The table's sample has {len(sample):,} rows."
    )


def select_from_table(
    table: InformationSystem,
    decision: Column,
    question: "Question",
    sample_weight: Any,
    required: Names,
    forbidden: Names,
) -> Selection:
    """Do as `select_attributes`, for a decision that need not be in the table."""
    if table.decision is None and not (decision.domain.continuous or decision.domain.has_missing):
        table = DecisionTable._from_parts(table._parts._replace(decision=decision, recipe=None))
    limits: dict[str, Any] = {
        "required": names_of(table, required),
        "forbidden": names_of(table, forbidden),
    }
    source = _before_any_look(table)
    conditions = source._parts.conditions
    groups, notes = observations_to_learn_from(table, decision.codes)
    sample = _sample_of(source._codes.T, decision, sample_weight, groups, conditions.middle_codes())
    gaps = np.array([len(domain.values) for domain in conditions.domains], np.float64)
    symbols = np.array([0 if _is_ordered(each) else each.arity for each in conditions.domains])
    bins = bin_columns(source._codes.T, sample.rows, _N_BINS, gaps, symbols)
    identifiers = [name for name in unlearned(table) if name not in limits["required"]]
    barred = [*limits["forbidden"], *identifiers]
    trial = question.put_to(bins, sample, decision, table, limits["required"], barred)
    trial.reason = " ".join([trial.reason, *notes])
    if not are_observations_stated(table):
        _check_along_rows(trial, source._codes.T, source, sample, decision, question.k)

    weights = RowWeights.of(table, sample_weight)
    step = Step(select_attributes, question._asdict() | limits, "the selection", weights)
    edges = dict(zip(table._names(trial.kept), bins.edges[trial.kept], strict=True))
    cuts = Cuts(
        {
            name: _cuts_at(source.column(name), edges[name])
            for name in edges
            if name in source.continuous
        },
        "frequency",
        schema=table._schema_of_types,
        step=Step(_cuts_of, {"select": step}, "the cuts"),
    )
    cut = cuts.apply(table) if set(cuts) & set(table.continuous) else table
    return Selection(tuple(edges), cut, step, trial.reason, cuts, table.conditions, trial)


def select_from_array(
    values: Any,
    names: Sequence[str],
    decision: Column,
    question: "Question",
    sample_weight: Any,
    required: Names,
    forbidden: Names,
    groups: Array | None = None,
) -> Selection:
    """Do as `select_attributes` for numbers, dense or sparse, without making a table of them first.

    Its sort of each column would take longer than the whole selection.
    """
    sample = _sample_of(values, decision, sample_weight, groups)
    bins = bin_columns(values, sample.rows, _N_BINS)
    named = _table_of(names, np.empty((len(names), 0), np.uint8), bins, None, sample.rows[:0])
    trial = question.put_to(bins, sample, decision, named, required, forbidden)
    if groups is None:
        _check_along_rows(trial, values, named, sample, decision, question.k)
    kept = named._names(trial.kept)
    if isinstance(bins, DenseBins):
        table = _table_of(names, bins.codes, bins, decision, sample.rows)
    else:
        codes = bins.codes_of(np.array(trial.kept, np.int64))
        table = _table_of(kept, codes, bins, decision, sample.rows)
    edges = (each[each < np.inf].tolist() for each in bins.edges[trial.kept])
    cuts = Cuts(dict(zip(kept, edges, strict=True)), "frequency")
    limits = {"required": names_of(named, required), "forbidden": names_of(named, forbidden)}
    step = Step.selecting(select_attributes, **question._asdict(), **limits)
    return Selection(kept, table, step, trial.reason, cuts, tuple(names), trial)


class Question(NamedTuple):
    """The checked options of `select_attributes` that name no attribute."""

    k: HowMany
    rounds: int
    seed: int

    @classmethod
    def of(cls, k: Any, rounds: int, seed: int) -> "Question":
        """Check the options."""
        check_count("rounds", rounds, FEWEST_ROUNDS)
        check_count("seed", seed, 0)
        if k is None:
            return cls(None, rounds, seed)
        if isinstance(k, str) and k == "relevant":
            return cls("relevant", rounds, seed)
        if isinstance(k, bool) or not hasattr(k, "__index__") or operator.index(k) < 1:
            raise RoughSetsError(f"k is a number of attributes, 'relevant' or None, not {k!r}.")
        return cls(operator.index(k), rounds, seed)

    def put_to(
        self,
        bins: Bins,
        sample: Sample,
        decision: Column,
        table: InformationSystem,
        required: Names,
        forbidden: Names,
    ) -> Trial:
        """Try the attributes. `table` names the first ones, which are those that may join."""
        kept, barred, _ = constrained(table, required, forbidden)
        if isinstance(self.k, int) and self.k < len(kept):
            raise RoughSetsError(
                f"k is {self.k}, but {counted(len(kept), 'attribute')} are required."
            )
        labels, count = decision.codes[sample.rows], None
        with one_blas_thread():
            if decision.domain.continuous:
                terms = as_measurement(bins, sample, labels)
            else:
                terms = as_classes(bins, sample)
                if decision.domain.is_numeric and decision.declared != "symbolic":
                    count = as_count(bins, sample, labels, terms)
            trial = Trial(
                count or terms, kept, barred, len(table.conditions), self.rounds, self.seed
            )
            trial.run(self.k)
        if count:
            trial.reason += " The decision's numbers were taken in order, as a count or a grade."
        trial.reason = " ".join([trial.reason, *notes_on_evidence(sample)])
        if not sample.is_complete:
            trial.reason += f" The search saw a sample of {len(sample):,} rows."
        return trial


def _check_along_rows(
    trial: Trial,
    values: Any,
    table: InformationSystem,
    sample: Sample,
    decision: Column,
    k: HowMany,
) -> None:
    """Take the findings back if the likeness of successive rows could explain them."""
    names, _, domains = table._parts.conditions
    found = [j for j in trial.kept if j not in trial.required]
    clocks = [j for j in found if tells_the_time(names[j], domains[j])]
    rows, are_classes = np.sort(sample.rows), not decision.domain.continuous
    labels = decision.codes[rows]
    if neighbours_in(values, rows, labels, found, clocks, are_classes=are_classes).may_mislead:
        trial.withdraw(k)


def _sample_of(
    values: Any,
    decision: Column,
    sample_weight: Any,
    groups: Array | None,
    middles: Array | None = None,
) -> Sample:
    has_decision = decision.codes < len(decision.domain.values)
    weights = checked_weights(sample_weight, len(has_decision)) * has_decision
    if not weights.any():
        raise RoughSetsError("No row has both a decision and a sample weight above zero.")
    are_classes = not decision.domain.continuous
    return Sample.of(
        values, decision.codes, weights, are_classes=are_classes, middles=middles, groups=groups
    )


def _is_ordered(domain: Domain) -> bool:
    return domain.level != "symbolic" or domain.ordered or len(domain.values) <= 2


def _cuts_at(column: Column, edges: Array) -> Sequence[Any]:
    """Turn edges among a column's codes into cuts among its values."""
    codes = edges[(edges >= 0) & (edges < len(column.domain.values) - 1)].astype(np.int64)
    return [column.domain.cut_at(number) for number in column.domain.numbers[codes].tolist()]


def _with_decision(table: object, decision: str | None) -> tuple[InformationSystem, Column]:
    """Return the table of the conditions, and the column to predict."""
    if not isinstance(table, InformationSystem):
        raise RoughSetsError(
            f"select_attributes needs a table, not this {type(table).__name__}. Make one with"
            " DecisionTable(frame, decision=...), or to predict a measurement with"
            " InformationSystem(frame)."
        )
    if decision is None:
        table = decision_table(table, "select_attributes without decision=")
        return table, table._decision_column
    if decision == table.decision:
        return table, table.column(decision)
    if table.decision is not None:
        raise RoughSetsError(f"The table's decision is {table.decision!r}, not {decision!r}.")
    column = table.column(decision)
    if column.domain.level == "symbolic":
        column = column._replace(declared="symbolic")
    elif not column.domain.continuous:
        column = measurement_or_classes(column)
    return table.select([name for name in table.conditions if name != decision]), column


def _before_any_look(table: InformationSystem) -> InformationSystem:
    """Return the table's attributes with their original values, and then any that they beat."""
    if not (looks := table.recipe.looks):
        return table
    source: InformationSystem = table.recipe.source
    rivals = source.conditions if "the selection" in looks else ()
    return source.select([*table.conditions, *rivals])


def _cuts_of(table: DecisionTable, select: Step) -> Cuts:
    cuts: Cuts = select(table).cuts
    return cuts


def _table_of(
    names: Sequence[str], codes: Array, bins: Bins, decision: Column | None, rows: Array
) -> InformationSystem:
    """Make a table of some rows of the input, whose values are the numbers of bins."""
    numbers, rising = Domain(np.arange(bins.gap), has_missing=True, level="scale"), np.argsort(rows)
    conditions = Matrix(tuple(names), codes.take(rising, axis=1), (numbers,) * len(names))
    universe = Universe(len(rows), rows[rising])
    if decision is None or decision.domain.continuous:
        return InformationSystem._from_parts(Parts(universe, conditions, None))
    return DecisionTable._from_parts(Parts(universe, conditions, decision._sample(rows[rising])))
