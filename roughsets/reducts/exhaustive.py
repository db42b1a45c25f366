"""All reducts and the shortest one: the minimal hitting sets of a table's difference sets."""

import math
import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from roughsets._clock import deadline_after, now
from roughsets._compiled import Array, ahead
from roughsets._progress import progress
from roughsets.errors import RoughSetsError, TimeLimitError, check_count
from roughsets.hitting_sets import minimize, unpack
from roughsets.measures import Measure, Uncertainties, rank
from roughsets.reducts.by_measure import guided
from roughsets.reducts.difference_sets import DifferenceSetSearch
from roughsets.reducts.kind import Kind
from roughsets.reducts.kinds import AnyKind, as_kind
from roughsets.reducts.reduct import Reduct, ShortestReduct
from roughsets.reducts.settling import Settling
from roughsets.schema import Names, object_array
from roughsets.search import Criterion, SufficientSetSearch, grow_and_prune, indispensable, pruned
from roughsets.tables import DecisionTable, InformationSystem, Step

Costs = Mapping[str, float] | Sequence[float]

_SECONDS_TO_REDO = 0.5
_ROWS_FOR_THE_CORE = 1000


def _monotone_criterion(table: InformationSystem, kind: Kind) -> Criterion[Any]:
    criterion = kind._criterion(table, 0)
    if not criterion.monotone:
        raise RoughSetsError(
            f"This search needs a kind of reduct that no attribute can spoil, and {kind._title} is"
            " not known to be one. If your own measure or relation is, make it with monotone=True."
        )
    return criterion


def _slices(table: InformationSystem, kind: Kind, max_length: int | None) -> Iterator[Array]:
    if max_length is not None:
        check_count("max_length", max_length, 0)
    limit = math.inf if max_length is None else max_length + 1
    criterion = _monotone_criterion(table, kind)
    costs = np.ones(len(table.conditions))
    if not isinstance(criterion, Settling):
        return SufficientSetSearch(criterion, costs).slices(limit)
    core: Sequence[int] = ()
    if len(criterion.unsettled) >= _ROWS_FOR_THE_CORE:  # learning it would cost far more
        core = indispensable(criterion, table._positions())
    search = DifferenceSetSearch(criterion.unsettled, costs, core)
    return ahead(map(np.copy, search.slices(limit)))


def all_reducts(
    table: InformationSystem,
    kind: AnyKind = None,
    *,
    max_length: int | None = None,
    time_limit: float | None = None,
) -> Iterator[Reduct]:
    """Yield every reduct of at most `max_length` attributes, once, with names in column order.

    `kind` is as in `find_reduct`. There may be exponentially many, so they come as they are
    found. If `time_limit` seconds pass before the last, `TimeLimitError` is raised. Memory is
    linear in the table and in the difference sets that the search meets. A model or a measure
    must be monotone, and is evaluated several times for each reduct: that suits a few dozen
    attributes.

    Examples
    --------
    >>> table = DecisionTable({"a": list("0011"), "b": list("0101"), "not_b": list("1010"),
    ...                        "xor": list("0110")})
    >>> list(all_reducts(table))
    [Reduct(a, b), Reduct(a, not_b)]
    """
    kind = as_kind(table, kind)
    deadline = deadline_after(time_limit)
    slices = _slices(table, kind, max_length)
    # Whoever picks one of all reducts may have picked the best.
    step = Step.selecting(shortest_reduct, kind=kind, time_limit=_SECONDS_TO_REDO)
    found = _before(deadline, slices, object_array(table.conditions))
    title, measuring = kind._title, kind.steps
    return (Reduct(names, table, step, title, _measuring=measuring) for names in found)


def count_reducts(
    table: InformationSystem,
    kind: AnyKind = None,
    *,
    max_length: int | None = None,
    time_limit: float | None = 60,
) -> int:
    """Count the reducts that `all_reducts` yields, at the same cost.

    A partial count is no answer, so after `time_limit` seconds `TimeLimitError` gives it instead.

    Examples
    --------
    >>> count_reducts(InformationSystem({"a": list("0011"), "b": list("0101"), "c": list("0110")}))
    3
    """
    deadline = deadline_after(time_limit)
    return sum(1 for _ in _before(deadline, _slices(table, as_kind(table, kind), max_length)))


def _before(deadline: float, slices: Iterator[Array], names: Array | None = None) -> Iterator[Any]:
    count = 0
    with progress("Finding reducts", "reducts") as advance:
        for position, found in enumerate(slices):
            if position and now() > deadline:
                raise TimeLimitError(
                    f"The time limit passed after {count:,} reducts, and there may be more. Keep to"
                    " short ones with max_length=, or raise time_limit=."
                )
            reducts = list(unpack(found, names))
            count += len(reducts)
            advance(len(reducts))
            yield from reducts


def shortest_reduct(
    table: InformationSystem,
    costs: Costs | None = None,
    time_limit: float | None = 60,
    *,
    kind: AnyKind = None,
) -> ShortestReduct:
    """Return a reduct with the fewest attributes, or with the lowest sum of `costs`.

    `costs` maps names to numbers, where an attribute left out costs 1, or has one for each
    condition. `kind` is as in `find_reduct`. The problem is NP-hard: after `time_limit` seconds
    the best reduct so far is returned with `optimal` false, and `lower_bound` says what has been
    ruled out.

    Examples
    --------
    >>> table = DecisionTable({"a": list("0011"), "b": list("0101"), "test": list("nyyn"),
    ...                        "xor": list("0110")})
    >>> shortest_reduct(table), shortest_reduct(table, costs={"test": 10})
    (Reduct(test; cost 1, optimal), Reduct(a, b; cost 2, optimal))
    """
    kind = as_kind(table, kind)
    deadline = deadline_after(time_limit)
    criterion = _monotone_criterion(table, kind)
    prices = _prices(table, costs)
    positions = table._positions(any_type=True)
    core = indispensable(criterion, positions)
    first = grow_and_prune(guided(criterion, table, None), positions).chosen
    if isinstance(criterion, Settling):
        search = DifferenceSetSearch(criterion.unsettled, prices, core)
        vary = partial(
            _varied, Settling(criterion.unsettled), core, prices, np.random.default_rng(0)
        )
        best = minimize(search, first, deadline, math.fsum(prices[core]), vary)
    else:
        best = minimize(
            SufficientSetSearch(criterion, prices), first, deadline, math.fsum(prices[core])
        )
    number = int if costs is None else float
    step = Step.selecting(shortest_reduct, costs=costs, time_limit=_SECONDS_TO_REDO, kind=kind)
    kept = sorted(pruned(criterion, sorted(best.elements, key=prices.item)))
    names, cost = table._names(kept), math.fsum(prices[kept])
    return ShortestReduct(
        names,
        table,
        step,
        kind._title,
        number(cost),
        number(min(best.lower_bound, cost)),
        _measuring=kind.steps,
    )


def _varied(
    criterion: Settling,
    core: Sequence[int],
    prices: Array,
    rng: np.random.Generator,
    reduct: Sequence[int],
) -> list[int]:
    """Drop a few attributes at random, and mend the rest without the first of them."""
    free = rng.permutation([position for position in reduct if position not in core])
    dropped = free[: rng.integers(1, len(free) + 1)].tolist() if len(free) else []
    kept = [position for position in reduct if position not in dropped]
    others = np.delete(np.arange(len(prices)), [*kept, *dropped[:1]])
    mended = [*kept, *grow_and_prune(criterion, others, kept).chosen]
    return pruned(criterion, sorted(mended, key=prices.item))


def _prices(table: InformationSystem, costs: Costs | None) -> Array:
    prices = np.ones(len(table.conditions))
    if costs is None:
        return prices
    if hasattr(costs, "items"):
        named = list(costs.items())
    elif np.ndim(costs) == 1 and len(costs) == len(prices):
        named = list(zip(table.conditions, costs, strict=True))
    else:
        raise RoughSetsError(f"costs= maps names to numbers, or lists {len(prices):,} numbers.")
    for name, cost in named:
        if not (isinstance(cost, numbers.Real) and 0 <= float(cost) < math.inf):
            raise RoughSetsError(
                f"The cost of {name!r} must be a number, at least 0, not {cost!r}."
            )
        prices[table._position(name)] = cost
    return prices


def rank_reducts(
    table: DecisionTable, reducts: Iterable[Names] | None = None, *, by: str | Measure = "s_det"
) -> Uncertainties:
    """Sort `reducts` (default: all, if a minute finds them) by a measure, best first.

    All reducts have the same γ. S^det, by which Düntsch and Gediga select attributes, prefers
    the one whose certain rules are few and broad. Costs one `uncertainty` for each reduct.

    Examples
    --------
    >>> table = DecisionTable({"fine": list("abcd"), "broad": list("xxyy"), "d": list("nnyy")})
    >>> [each.attributes for each in rank_reducts(table)]
    [('broad',), ('fine',)]
    """
    if reducts is None:
        reducts = sorted(
            all_reducts(table, time_limit=60), key=lambda each: (len(each), table._positions(each))
        )
    return rank(table, reducts, by=by)
