"""The things that make a discretized or a reduced table, under one interface."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.discretization import METHODS, Cuts, find_cuts
from roughsets.errors import RoughSetsError, check_choice, listed
from roughsets.evaluation.features import fit_rows, for_contender, numbers_of, stacked, step_at
from roughsets.generalized import Model
from roughsets.measures import Measure
from roughsets.reducts import quickreduct
from roughsets.schema import Domain, Matrix, as_list, as_matrix, encode_matrix
from roughsets.tables import DecisionTable, Step


class Contender(NamedTuple):
    """`fit` learns from some rows of a table and discretizes all. A `fixed` one learns nothing."""

    fit: Callable[[DecisionTable, Array], DecisionTable]
    fixed: bool = False


def by_name(methods: Any) -> dict[str, Any]:
    """Return a dict of contenders as it is, and name those of a list. None is all our methods."""
    if isinstance(methods, Mapping) and not isinstance(methods, Cuts):
        return {str(name): each for name, each in methods.items()}
    if methods is None:
        methods = METHODS
    is_one = isinstance(methods, Cuts) or hasattr(methods, "fit")
    named: dict[str, Any] = {}
    for each in [methods] if is_one else as_list(methods):
        name = _name_of(each)
        if name in named:
            name = f"{name} {len(named) + 1}"
        named[name] = each
    return named


def _name_of(given: Any) -> str:
    if isinstance(given, str):
        return given
    if isinstance(given, Measure | Model):
        return given.name if isinstance(given, Measure) else given._title
    name = getattr(given, "method", None) or getattr(given, "__name__", None)
    return name if isinstance(name, str) else type(given).__name__


def is_selector(given: Any) -> bool:
    """Say whether a contender keeps some attributes, rather than cutting them."""
    return is_search(given) or hasattr(step_at(given, -1), "get_support")


def is_search(given: Any) -> bool:
    """Say whether it is a measure, a model, or a function from a table to some attributes."""
    is_function = callable(given) and not (isinstance(given, type) or hasattr(given, "fit"))
    return is_function or isinstance(given, Model)


def contender_of(table: DecisionTable, given: Any) -> Contender:
    """Put a method's name, cuts, a transformer or a discretized table under one interface."""
    if isinstance(given, str):
        check_choice("method", given, [*METHODS, "auto"])
        return Contender(partial(_cut, Step(find_cuts, {"method": given})))
    if isinstance(given, Mapping):
        cuts = given if isinstance(given, Cuts) else Cuts(given)
        if uncut := [name for name in table.continuous if name not in cuts]:
            raise RoughSetsError(
                f"The cuts {cuts.method!r} leave out {listed(uncut)}. Give each continuous"
                " attribute its cuts, or [] for none."
            )
        for name in cuts:
            table._position(name)  # refuses a name that the table lacks
        return Contender(partial(_cut, cuts._step)) if cuts._step.looks else _as_given(cuts)
    if isinstance(given, type):
        raise RoughSetsError(f"Give an instance, {given.__name__}(), not the class.")
    if hasattr(given, "cuts_for"):
        return Contender(partial(_cut, Step(given.cuts_for, {})))
    if is_search(given):
        return Contender(partial(_searched, given))
    if is_selector(given):
        return Contender(partial(_selected, given))
    if hasattr(given, "fit") and hasattr(given, "transform"):
        return Contender(partial(_transformed, given))
    if not isinstance(given, DecisionTable):
        given = DecisionTable(given, table.decision, symbolic="all")
    if not np.array_equal(given._decision_column.texts(""), table._decision_column.texts("")):
        raise RoughSetsError("A discretized table must have the same decisions, row for row.")
    other = given.select([name for name in given.conditions if name not in table.set_aside])
    if other.recipe.looks:
        return Contender(lambda _, rows: other.recipe.redo(rows))
    return Contender(lambda *_: other, fixed=True)


def _cut(step: Step, table: DecisionTable, rows: Array) -> DecisionTable:
    cut: DecisionTable = step(table._at(rows)).apply(table)
    return cut


def _as_given(cuts: Cuts) -> Contender:
    def fit(table: DecisionTable, rows: Array) -> DecisionTable:
        # A selection that was redone may hold attributes for which there are no cuts.
        given = dict.fromkeys(table.continuous, ()) | dict(cuts)
        present = {name: given[name] for name in table.conditions if name in given}
        return Cuts(present, schema=table._schema_of_types).apply(table)

    return Contender(fit, fixed=True)


def _searched(search: Any, table: DecisionTable, rows: Array) -> DecisionTable:
    """Call a function on the rows, or run `quickreduct` by a measure or a model."""
    seen = table._at(rows)
    if isinstance(search, Measure | Model):
        model = search.model if isinstance(search, Measure) else search
        if seen.continuous and not (isinstance(model, Model) and model._takes_measurements):
            seen = find_cuts(seen, "auto").apply(seen)
        search = partial(quickreduct, by=search)
    return table.select(sorted(as_list(search(seen)), key=table._position))


def _selected(selector: Any, table: DecisionTable, rows: Array) -> DecisionTable:
    from sklearn.base import clone

    selector = clone(selector)
    values = for_contender(table, selector, rows, one_hot=False)
    fit_rows(selector, values, table, rows)
    return table.select(list(selector.get_feature_names_out(table.conditions)))


def _transformed(transformer: Any, table: DecisionTable, rows: Array) -> DecisionTable:
    """Fit a scikit-learn transformer to the continuous columns, and take its output as symbols."""
    from sklearn.base import clone

    if not table.continuous:
        return table
    transformer = clone(transformer)
    encodings = (name for name in transformer.get_params() if name.split("__")[-1] == "encode")
    transformer.set_params(**dict.fromkeys(encodings, "ordinal"))  # one column for each attribute
    columns = [numbers_of(table.column(name)) for name in table.continuous]
    values = stacked(columns, transformer, rows)
    try:
        fitted = transformer.fit(values[rows], table._class_blocks.keys[rows])
        output = as_matrix(fitted.transform(values))
    except ValueError as error:
        raise RoughSetsError(
            f"{type(transformer).__name__} failed on this table: {error}"
        ) from error
    same_width = output.shape[1] == len(table.continuous)
    if same_width and (is_gap := np.isnan(columns).T).any():
        output = np.where(is_gap, np.nan, output)
    names = table.continuous if same_width else [f"output {j}" for j in range(output.shape[1])]
    cut = encode_matrix(names, output).columns()
    symbolic = [each for each in table._parts.conditions.columns() if not each.domain.continuous]
    conditions = Matrix.of([*symbolic, *cut], len(table))
    return table._from_parts(table._parts._replace(conditions=conditions))


def cuts_on_each(table: DecisionTable, given: DecisionTable) -> list[int]:
    """Count the cuts of each attribute that is not as it was `given`."""
    before = {column.name: column.domain for column in given._parts.conditions.columns()}

    def is_changed(name: str, domain: Domain) -> bool:
        if name not in before or before[name].continuous:
            return True
        return domain.cuts != before[name].cuts or len(domain.values) != len(before[name].values)

    columns = table._parts.conditions.columns()
    return [max(len(c.domain.values) - 1, 0) for c in columns if is_changed(c.name, c.domain)]
