"""The core, and one reduct found quickly."""

from roughsets.errors import RoughSetsError
from roughsets.measures import Measure, as_measure
from roughsets.reducts.by_measure import MeasureKind
from roughsets.reducts.kind import Kind
from roughsets.reducts.kinds import AnyKind, as_kind
from roughsets.reducts.lazy import lazy_core, lazy_reduct
from roughsets.reducts.reduct import Reduct
from roughsets.reducts.request import Request, names_of
from roughsets.schema import Names
from roughsets.search import indispensable
from roughsets.tables import DecisionTable, EngineTable, InformationSystem, Table, any_table


def core(table: InformationSystem | Table, kind: AnyKind = None) -> tuple[str, ...]:
    """Return the indispensable attributes, in column order: each without which the others fail.

    `kind` is as in `find_reduct`. These are the attributes that are in every reduct [1]_, unless
    `kind` is a measure that an attribute can make worse. A model of which that is true is
    refused. Costs about one pass for each attribute, and at worst log2 m for each of m; under a
    measure that is not declared monotone, m for each.

    References
    ----------
    .. [1] Z. Pawlak, Rough Sets: Theoretical Aspects of Reasoning about Data, 1991.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"a": list("0011"), "b": list("0101"), "not_b": list("1010"),
    ...                           "xor": list("0110")})
    >>> core(table)
    ('a',)
    """
    sample = _in_memory(table)
    request = Request(as_kind(sample, kind), 0, None, (), ())
    if isinstance(table, EngineTable):
        return lazy_core(table, request)
    criterion = request.kind._criterion(sample, 0)
    if not (criterion.monotone or isinstance(request.kind, MeasureKind)):
        raise RoughSetsError(
            f"An attribute can lower the dependency under {request.kind._title}, so trying without"
            " each does not show which are in every reduct. core needs a monotone model."
        )
    return table._names(indispensable(criterion, table._positions(any_type=True)))


def find_reduct(
    table: InformationSystem | Table,
    kind: AnyKind = None,
    tolerance: float = 0,
    *,
    by: str | Measure | None = None,
    required: Names = (),
    forbidden: Names = (),
) -> Reduct:
    """Return a reduct: attributes that keep what all of them know, and of which none can go.

    The best attribute joins until the set suffices; then those that have become needless go.
    Ties go to the earlier column. The result is short, but see `shortest_reduct`. Each step
    costs one pass over the unsettled objects for each candidate, on all cores.

    For a `LazyTable` that search runs on a sample. The result is then extended until no row of the
    whole table breaks it, and pruned there, in about one scan for each of its attributes.

    Parameters
    ----------
    kind
        What is kept. "positive" (the default): the positive region. "generalized": each
        object's set of possible decisions. "entropy": their distribution, and so H(d|Q).
        "maximum_distribution": the likeliest of them. "pairs": the discernibility of every pair
        with different decisions. "indiscernibility" (the default with no decision): all blocks.
        A `Measure`, or its name: a value as good as that of all attributes. A model (the
        default where `by` has one): its dependency.
    tolerance
        The share that may be lost: of the positive region for "positive", of Gain for "entropy",
        of what all attributes add to a measure, of a model's dependency, and otherwise of the
        objects.
    by
        The `Measure` that picks each attribute, or its name. By default it is Gain, or the measure
        or model that is kept. It measures the decision on the whole table, whatever the kind; only
        for "indiscernibility" do the five read the blocks of all attributes as the decision.
    required, forbidden
        Attributes that the result holds even if it could do without, and that it must not hold.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"noise": list("xxxy"), "a": list("0011"), "b": list("0101"),
    ...                           "xor": list("0110")})
    >>> find_reduct(table)
    Reduct(a, b)
    """
    sample = _in_memory(table)
    guide = None if by is None else as_measure(by)
    if kind is None and guide and isinstance(guide.model, Kind):
        kind = guide.model if isinstance(sample, DecisionTable) else guide
    request = Request(
        as_kind(sample, kind),
        tolerance,
        guide,
        names_of(sample, required),
        names_of(sample, forbidden),
    )
    if isinstance(table, EngineTable):
        return lazy_reduct(table, request)
    return request.find(sample)


def _in_memory(table: InformationSystem | Table) -> InformationSystem:
    return table if isinstance(table, InformationSystem) else any_table(table, "A reduct")._sample()
