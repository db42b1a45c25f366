"""Finding cuts by a method's name."""

from collections.abc import Iterable, Mapping, Sequence
from inspect import signature
from itertools import compress
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.discretization import discernibility
from roughsets.discretization.cuts import Cuts, Cuttable
from roughsets.discretization.fixed import fixed_cuts
from roughsets.discretization.groups import Groups
from roughsets.discretization.joint import JointOptions, joint_cuts
from roughsets.discretization.one_by_one import ONE_BY_ONE, classical_cuts, optimal_cuts
from roughsets.discretization.special import without_codes
from roughsets.errors import (
    RoughSetsError,
    check_choice,
    check_count,
    check_penalty,
    check_share,
    counted,
    listed,
)
from roughsets.schema import Names, as_list
from roughsets.tables import (
    InformationSystem,
    RowWeights,
    Step,
    Table,
    any_table,
    unlearned,
    with_copies,
    with_weights,
)

METHODS = (*ONE_BY_ONE, "discernibility", "optimal", "joint")
#: The methods that learn from independent observations, with their options.
LEARNED = {
    "optimal": ("bins", "min_size", "monotone", "group"),
    "joint": ("min_size", "monotone", "group", "penalty"),
}


def find_cuts(
    table: InformationSystem | Table,
    method: str | None = None,
    *,
    attributes: Names | None = None,
    special: Iterable[float] | Mapping[str, Iterable[float]] | None = None,
    cuts: Mapping[str, Iterable[Any]] | None = None,
    sample_weight: Any = None,
    **options: Any,
) -> Cuts:
    """Return cuts for `attributes` that hold numbers or times (default: the continuous ones).

    Each method costs about n log n for an attribute, and none depends on the order of the rows.

    Parameters
    ----------
    method
        "optimal" is the partition with the most evidence, and leaves noise uncut. "joint" makes
        a cut only if it adds to all the others: they are the thresholds of a scorecard. "width" and
        "frequency" are blind to the decision. "mdlp", "chimerge", "caim" and "1r" look at it, one
        attribute at a time. "discernibility" finds few cuts on all attributes at once that keep
        the positive region. "auto" is "mdlp" where that keeps at least half of the positive
        region, and else "discernibility". The default is "mdlp", or else a method that takes the
        `options` that are given.
    special
        Numbers that are codes, such as -9 for "refused": a list for all attributes, or a dict of
        lists by attribute. They do not move the cuts, and each gets an interval of its own.
    cuts
        Some attributes' cuts or groups, which stay as they are given. The rest are found.
    sample_weight
        A weight for each object. For "optimal" and "joint" only the ratios count. The other methods
        take a weight as so many copies.
    options
        ``bins``: the number of intervals for "width" and "frequency" (5), and the most for
        "optimal", "mdlp", "chimerge" and "caim". ``alpha``: the level of ChiMerge's test (0.05).
        ``min_bucket``: the objects that 1R's leading class needs in a bucket (6). For "optimal",
        ``min_size`` is the least share of the rows in an interval, ``monotone=True`` lets the rate
        of two classes only rise or only fall, and ``group=True`` also cuts the scales and groups
        the symbols' values. It groups any text that `attributes` names. "joint" takes these
        three too, and ``penalty``; its ``monotone`` is as in `induce_rules`.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"x": [0.5, 1, 1.5, 2, 7, 8, 9, 9.5], "d": list("aaaabbbb")})
    >>> find_cuts(table)
    1 cut (mdlp)
    attribute  cuts  at
    x             1  4.5
    """
    options = {name: value for name, value in options.items() if value is not None}
    method = method_for(method, options)
    _check_options(method, options)
    supervised = is_supervised(method)
    if supervised or not isinstance(table, InformationSystem):
        table = any_table(table, f"The method {method!r}")
    if sample_weight is not None and not isinstance(table, InformationSystem):
        raise RoughSetsError("A lazy table takes no sample_weight.")
    group = options.get("group", False)
    numeric, symbolic = _positions(table, attributes, group, may_group=method in LEARNED)
    stated = None if attributes is None else table._names(sorted(numeric + symbolic))
    fixed, codes = fixed_cuts(table, cuts, special, table._names(numeric))
    names = table._names(sorted({*numeric, *symbolic, *map(table._position, fixed)}))
    again = {"method": method, "attributes": stated, "special": codes or None, **options}
    again |= {"cuts": fixed} if fixed else {}
    looks = "the cuts" if supervised else None
    step = Step(_find_again, again, looks, RowWeights.of(table, sample_weight))
    schema, weights = table._schema_of_types, None
    if isinstance(table, InformationSystem) and method in LEARNED:
        table, weights = with_weights(table, sample_weight)
    elif isinstance(table, InformationSystem) and sample_weight is not None:
        table = with_copies(table, sample_weight)
    found_on = table if isinstance(table, InformationSystem) else table._sample(), weights
    rest = [name for name in names if name not in fixed]
    if method == "joint":
        options.pop("group", None)
        how = JointOptions(fixed, codes, **options)
        parts, notes = joint_cuts(any_table(table, "This method"), names, stated, weights, how)
    else:
        table = without_codes(table, {name: codes[name] for name in codes if name not in fixed})
        table = fixed.apply(table) if fixed else table
        if method == "auto":
            method, parts, notes = _automatic(any_table(table, "This method"), rest)
        else:
            skipped = unlearned(table._sample()) if weights is not None and not stated else []
            places = (
                _positions(table, rest, group, may_group=True) if fixed else (numeric, symbolic)
            )
            parts, notes = _found(table, method, *places, weights, skipped, options)
    if not names:
        notes.append("No attribute is continuous. To cut a numeric one, name it as continuous.")
    parts |= fixed
    found = Cuts({name: parts[name] for name in names}, method, notes, schema, step, special=codes)
    found._found_on = found_on
    return found


def _found(
    table: InformationSystem | Table,
    method: str,
    numeric: list[int],
    symbolic: list[int],
    weights: Array | None,
    skipped: Sequence[str],
    options: dict[str, Any],
) -> tuple[dict[str, Any], list[str]]:
    """Return each attribute's cuts or groups in its own values, and notes."""
    if method == "optimal":
        found, notes = optimal_cuts(
            any_table(table, "This method"), numeric, symbolic, weights, skipped, options
        )
        why_no_cut = "no cut tells the classes apart better than chance would"
    elif method == "discernibility":
        sample = any_table(table, "This method")._sample()
        found, notes = discernibility.cuts(sample, numeric), []
        why_no_cut = "the other attributes keep the positive region"
        if len(sample) < len(table):
            notes.append(f"The cuts keep the positive region of a sample of {len(sample):,} rows.")
    else:
        found, notes = classical_cuts(table, method, numeric, options)
        why_no_cut = ONE_BY_ONE[method].why_no_cut
    parts: dict[str, Any] = dict(zip(table._names(numeric + symbolic), found, strict=True))
    names = table._names(sorted(numeric + symbolic))
    if identifiers := [name for name in names if name in skipped]:
        notes.append(f"No cut for {listed(identifiers)}, which looks like an identifier.")
    if uncut := [name for name in names if not parts[name] and name not in skipped]:
        notes.append(f"No cut for {listed(uncut)}: {why_no_cut}.")
    all_names, _, domains = table._sample()._parts.conditions
    for position in compress(numeric, found):
        if not domains[position].is_numeric:
            name = all_names[position]
            parts[name] = list(map(domains[position].cut_at, parts[name]))
    for position in symbolic:
        name, values = all_names[position], domains[position].values
        groups = parts[name] or [np.arange(len(values))]
        parts[name] = Groups.found(values[members].tolist() for members in groups)
    return parts, notes


def _find_again(table: InformationSystem, attributes: Sequence[str] | None, **options: Any) -> Cuts:
    """Keep to the table's attributes, of which a redone selection may have dropped some."""
    if attributes is not None:
        attributes = [name for name in attributes if name in table.conditions]
    for option, given in options.items():
        if isinstance(given, Mapping):
            options[option] = {name: given[name] for name in given if name in table.conditions}
    return find_cuts(table, attributes=attributes, **options)


def discretize(
    table: Cuttable, method: str | None = None, *, attributes: Names | None = None, **options: Any
) -> Cuttable:
    """Return the table with intervals in place of its continuous values.

    The same as ``find_cuts(table, ...).apply(table)``, at the same cost.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"x": [0.5, 1, 1.5, 2, 7, 8, 9, 9.5], "d": list("aaaabbbb")})
    >>> discretize(table).indiscernibility()
    {{0, 1, 2, 3}, {4, 5, 6, 7}}
    """
    return find_cuts(table, method, attributes=attributes, **options).apply(table)


def method_for(method: str | None, options: Mapping[str, Any]) -> str:
    """Return the method that is named, or else the plainest that takes the options."""
    if method is not None:
        return method
    given = {name for name, value in options.items() if value is not None}
    if "penalty" in given or not isinstance(options.get("monotone"), bool | np.bool_ | None):
        return "joint"
    if given & {"monotone", "group", "min_size"}:
        return "optimal"
    return "chimerge" if "alpha" in given else "1r" if "min_bucket" in given else "mdlp"


def is_supervised(method: str) -> bool:
    """Say whether a method looks at the decision."""
    return method not in ONE_BY_ONE or ONE_BY_ONE[method].supervised


def _check_options(method: str, options: dict[str, Any]) -> None:
    check_choice("method", method, [*METHODS, "auto"])
    known = list(LEARNED.get(method, ()))
    if method in ONE_BY_ONE:
        _, *known = signature(ONE_BY_ONE[method].cuts).parameters
    for name, value in options.items():
        if name not in known:
            raise RoughSetsError(
                f"The method {method!r} takes {listed(known) or 'no option'}, not {name!r}."
            )
        if name == "penalty":
            check_penalty(value)
        elif name == "monotone" and method == "joint":
            continue  # it may name attributes, and is checked against them
        elif name in ("monotone", "group"):
            if not isinstance(value, bool | np.bool_):
                raise RoughSetsError(f"{name} must be True or False, not {value!r}.")
        elif name in ("alpha", "min_size"):
            check_share(name, value)
        else:
            check_count(name, value, 1)


def _positions(
    table: InformationSystem | Table, attributes: Names | None, group: bool, *, may_group: bool
) -> tuple[list[int], list[int]]:
    """Return the places of the attributes to cut, and of those whose values are to be grouped."""
    if attributes is None and not group:  # each continuous attribute has an order
        return list(map(table._position, table.continuous)), []
    names = table.conditions if attributes is None else as_list(attributes)
    domains = table._sample()._parts.conditions.domains
    numeric: list[int] = []
    symbolic: list[int] = []
    for position in sorted(set(map(table._position, names))):
        domain = domains[position]
        is_symbolic = not domain.quantity or (group and domain.level == "symbolic")
        (symbolic if is_symbolic and len(domain.values) else numeric).append(position)
    if symbolic and not may_group:
        raise RoughSetsError(
            f"Only numbers and times can be cut, and {listed(table._names(symbolic))} holds other"
            " values. The methods 'optimal' and 'joint' group them."
        )
    if (symbolic or group) and not isinstance(table, InformationSystem):
        raise RoughSetsError("Values are grouped in memory only, and this table is on an engine.")
    return numeric, symbolic


def _automatic(table: Table, names: Sequence[str]) -> tuple[str, dict[str, Any], list[str]]:
    def gamma(each: Table) -> float:  # continuous values count as they are
        return each._count_positive(range(len(each.conditions))) / len(each)

    cuts = find_cuts(table, "mdlp", attributes=names)
    before, after = gamma(table), gamma(cuts.apply(table))
    why = "which keeps at least half of the positive region"
    if 2 * after < before:
        why = f"because MDLP would leave γ at {after:.2f}"
        cuts = find_cuts(table, "discernibility", attributes=names)
        after = gamma(cuts.apply(table))
    said = (
        f"Discretized {counted(len(names), 'attribute')} by {cuts.method}, {why}:"
        f" {counted(cuts.total, 'cut')}, and γ is {after:.2f} (uncut, {before:.2f})."
    )
    return cuts.method, dict(cuts), [said, *cuts.notes] if names else []
