"""Searching for Simpson's paradox."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Unpack

import numpy as np

from roughsets._compiled import Array
from roughsets._progress import progress
from roughsets.associations.interest import Association
from roughsets.associations.reversals import Reversal, Reversals, Stratum
from roughsets.discretization import Cuts, equal_frequency_cuts
from roughsets.errors import RoughSetsError, check_count, counted, listed, unknown
from roughsets.partitions import SortedCounts
from roughsets.schema import Column, ColumnOptions, Meaning, Names, Schema, as_list, find_column
from roughsets.tables import InformationSystem

_MOST_COMPARISONS = 10**9  # for one confounder: strata × pairs of exposures × outcomes
_MOST_CELLS = 10**8
_ROUNDING = 1e-12  # a sum that is this small beside its terms is zero
_AFFIRMING = {"yes", "y", "true", "t", "1", "success", "positive"}


def find_simpson(
    frame: Any,
    exposure: str,
    outcome: str | None = None,
    *,
    counts: str | None = None,
    confounders: Names | None = None,
    event: Any = None,
    bins: int = 5,
    **options: Unpack[ColumnOptions],
) -> Reversals:
    """Find the columns within whose strata a comparison of two exposures turns round.

    Each pair of the exposure's values is compared on the rate of each event [1]_. A reversal is
    *full* when the pooled leader trails in every stratum that holds both, of which there must be
    two. It is *partial* when it trails in most of them, or by the Mantel–Haenszel odds ratio.
    Costs one pass for each confounder, and a step for each stratum, pair and event.

    Parameters
    ----------
    frame
        A table, or whatever makes one, with the further `options` of `InformationSystem`.
    exposure, outcome
        Columns with any number of values. The outcome is by default the table's decision.
    counts
        A column that says how many objects each row stands for.
    confounders
        The columns to try; by default, all others.
    event
        The outcome's value whose rate is compared. By default each in turn, or of two values
        the one like "yes", else the higher number, else the rarer.
    bins
        The number of equally filled strata for a continuous confounder.

    References
    ----------
    .. [1] E. H. Simpson, The Interpretation of Interaction in Contingency Tables, 1951.

    Examples
    --------
    >>> stones = {"treatment": list("AABBAABB"), "size": ["small"] * 4 + ["large"] * 4,
    ...           "cured": ["yes", "no"] * 4, "n": [81, 6, 234, 36, 192, 71, 55, 25]}
    >>> (reversal,) = find_simpson(stones, "treatment", "cured", counts="n")
    >>> reversal.confounder, reversal.leader, reversal.full, round(reversal.odds_ratio, 2)
    ('size', 'B', True, 0.69)
    """
    check_count("bins", bins, 2)
    if isinstance(frame, InformationSystem) and options:
        raise RoughSetsError(f"Give {listed(options)} when you make the table, not here.")
    table = frame if isinstance(frame, InformationSystem) else InformationSystem(frame, **options)
    if outcome is None:
        outcome = table.decision
    if outcome is None:
        raise RoughSetsError("Name the outcome: outcome=...")
    columns = {column.name: column for column in table._columns()}
    roles = [find_column(str(name), columns) for name in (exposure, outcome, *as_list(counts))]
    tried = [find_column(str(name), columns) for name in as_list(confounders)]
    if len({*roles, *tried}) < len(roles) + len(set(tried)):
        raise RoughSetsError(
            "The exposure, the outcome, the counts and the confounders must be different columns,"
            f" not {listed([*roles, *tried])}."
        )
    if confounders is None:
        tried = [name for name in columns if name not in (*roles, *table.set_aside)]
    cause, effect = (_categories(columns[name]) for name in roles[:2])
    if counts is not None and columns[roles[2]].declared == "counts":
        counts = None  # the table has spelled them out
    weights = np.ones(len(table)) if counts is None else _weights(columns[roles[2]])
    is_known = (cause.codes < len(cause.domain.values)) & (effect.codes < len(effect.domain.values))
    notes = [f"Tried {listed(tried)}." if tried else "There is no other column to try."]
    if gaps := int(np.count_nonzero(~is_known)):
        notes.append(f"Left out {counted(gaps, 'row')} with no exposure or no outcome.")
    weights = weights * is_known
    if measured := [name for name in tried if columns[name].domain.continuous]:
        notes.append(f"Cut {listed(measured)} into up to {bins} equally filled strata.")
    if counts is None and confounders is None:
        _check_rows_are_objects([cause, effect, *map(columns.__getitem__, tried)])
    strata = (stratified(columns[name], weights, bins) for name in dict.fromkeys(tried))
    events = _events(effect, weights, event)
    return Reversals(find_reversals(cause, effect, events, strata, weights), notes)


def _categories(column: Column) -> Column:
    if column.domain.continuous and not column.domain.is_whole:
        raise RoughSetsError(
            f"{column.name!r} is continuous, and rates need categories. Bin it first, as with"
            f" pandas.qcut(frame[{column.name!r}], 2), or say symbolic=[{column.name!r}]."
        )
    if len(column.domain.values) < 2:
        raise RoughSetsError(f"{column.name!r} has under two values, so nothing can be compared.")
    return column


def _check_rows_are_objects(columns: list[Column]) -> None:
    """Raise where each row is one combination of categories, beside a number that may count it."""
    counting = [each for each in columns if each.domain.continuous and each.domain.is_whole]
    others = [each for each in columns if not each.domain.continuous]
    n_rows = len(columns[0].codes)
    if len(counting) != 1 or len(others) != len(columns) - 1 or counting[0] is columns[0]:
        return
    fills_the_grid = n_rows <= math.prod(each.domain.arity for each in others) <= 1.25 * n_rows
    if fills_the_grid and np.unique([each.codes for each in others], axis=1).shape[1] == n_rows:
        raise RoughSetsError(
            f"This looks like a table of counts. If {counting[0].name!r} says how many objects a"
            " row stands for, give it as counts= (--counts), and name the outcome. If not, name"
            " the confounders."
        )


def _weights(column: Column) -> Array:
    numbers = Schema({column.name: Meaning("continuous", "number")})._read(column)
    domain = numbers.domain
    if domain.has_missing or not domain.is_whole or domain.values[0] < 0:
        raise RoughSetsError(f"The counts in {column.name!r} must all be whole numbers, 0 or more.")
    return numbers.decoded().astype(np.float64)


def _events(outcome: Column, weights: Array, event: Any) -> Sequence[int]:
    """Return the codes of the outcome's values whose rates are compared."""
    domain = outcome.domain
    if event is not None:
        if (code := domain.code_of(event)) is None:
            raise unknown(f"value of {outcome.name!r}", event, domain.values)
        return [code]
    if len(domain.values) != 2:
        return range(len(domain.values))
    affirming = [code for code in (0, 1) if str(domain.values[code]).lower() in _AFFIRMING]
    if affirming:
        return affirming[:1]
    if domain.is_numeric or domain.ordered:
        return [1]
    return [int(np.bincount(outcome.codes, weights, 2)[:2].argmin())]


def stratified(column: Column, weights: Array, bins: int = 5) -> Column:
    """Return a symbolic column as it is, and a continuous one in equally filled intervals."""
    if not column.domain.continuous:
        return column
    values = column.domain.numbers
    objects = np.bincount(column.codes, weights, len(values))[: len(values)].astype(np.int64)
    used = np.flatnonzero(objects)
    counts = SortedCounts(
        values=values[used],
        starts=np.arange(len(used) + 1),
        classes=np.zeros_like(used),
        counts=objects[used],
        n_classes=1,
    )
    cuts = equal_frequency_cuts(counts, bins) if len(used) > 1 else []
    schema = Schema({column.name: Meaning.of(column.domain)})
    return Cuts({column.name: map(column.domain.cut_at, cuts)}, schema=schema)._cut(column)


def find_reversals(
    exposure: Column,
    outcome: Column,
    events: Sequence[int],
    confounders: Iterable[Column],
    weights: Array,
) -> Iterator[Reversal]:
    """Yield the reversals under each symbolic confounder."""
    n_exposures, n_outcomes = exposure.domain.arity, outcome.domain.arity
    cells = exposure.codes.astype(np.int64) * n_outcomes + outcome.codes
    sides, happenings = exposure.domain.values.tolist(), outcome.domain.values.tolist()
    with progress("Trying confounders", "columns") as advance:
        for confounder in confounders:
            n_strata = confounder.domain.arity
            size = n_strata * n_exposures * n_outcomes
            comparisons = min(size, len(cells) * n_outcomes) * n_exposures / 2
            if size > _MOST_CELLS or comparisons > _MOST_COMPARISONS:
                raise RoughSetsError(
                    f"{exposure.name!r}, {outcome.name!r} and {confounder.name!r} have too many"
                    f" values together ({n_exposures:,}, {n_outcomes:,} and {n_strata:,}). Group"
                    " some of them, or name the confounders."
                )
            cube = np.bincount(cells * n_strata + confounder.codes, weights, size)
            cube = cube.reshape(n_exposures, n_outcomes, n_strata)
            values = confounder.domain.decode(np.arange(n_strata))
            totals = cube.sum(axis=1)
            for event in events:
                yes, no = cube[:, event], totals - cube[:, event]
                for leader, trailer in _reversed_pairs(yes, no):
                    counts = np.array([yes[leader], no[leader], yes[trailer], no[trailer]], int).T
                    held = counts.any(axis=1)
                    tables = (Association(*each) for each in counts[held].tolist())
                    yield Reversal(
                        confounder=confounder.name,
                        exposure=exposure.name,
                        leader=sides[leader],
                        trailer=sides[trailer],
                        outcome=outcome.name,
                        event=happenings[event],
                        strata=tuple(map(Stratum, values[held].tolist(), tables)),
                    )
            advance(1)


def _reversed_pairs(yes: Array, no: Array) -> Iterator[tuple[int, int]]:
    """Take counts by exposure and stratum, and yield each pooled leader with its trailer."""
    all_yes, all_no = yes.sum(axis=1), no.sum(axis=1)
    for leader in range(len(yes)):
        trailers = np.flatnonzero(all_yes[leader] * all_no > all_no[leader] * all_yes)
        held = np.flatnonzero(yes[leader] + no[leader])  # with many values, few strata are
        a = yes[leader, held]
        b = no[leader, held]
        c = yes[:, held][trailers]
        d = no[:, held][trailers]
        lead = a * d - b * c
        compared = np.count_nonzero(c + d, axis=1)
        in_most = 2 * np.count_nonzero(lead < 0, axis=1) > compared
        terms = lead / (a + b + c + d)
        on_the_whole = terms.sum(axis=1) < -_ROUNDING * np.abs(terms).sum(axis=1)
        for trailer in trailers[(compared > 1) & (in_most | on_the_whole)].tolist():
            yield leader, trailer
