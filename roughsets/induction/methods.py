"""Inducing rules by a method's name."""

from collections.abc import Callable
from typing import Any

from roughsets._clock import deadline_after
from roughsets._compiled import one_blas_thread
from roughsets.errors import RoughSetsError, check_choice, check_penalty
from roughsets.generalized import Dominance, Incomplete, check_probability
from roughsets.induction.collecting import checked_limits
from roughsets.induction.concise import concise_rules
from roughsets.induction.covering import Grower
from roughsets.induction.exact import GROWERS, ON_MEASUREMENTS, exact_rules
from roughsets.induction.index import Index
from roughsets.induction.lazy import lazy_rules
from roughsets.induction.monotone import monotone_rules
from roughsets.induction.scorecard import scorecard
from roughsets.induction.task import Task
from roughsets.rules import PAGE, RuleSet
from roughsets.schema import Names
from roughsets.tables import (
    DecisionTable,
    EngineTable,
    decision_table,
    unlearned,
    with_weights,
    without_unused_values,
)

#: The methods that give weighted rules, to predict with.
LEARNED = "concise", "scorecard"
METHODS = (*GROWERS, "all", *LEARNED, "domlem")
#: The methods that need no cuts.
UNCUT = (*LEARNED, *ON_MEASUREMENTS)


def induce_rules(
    table: DecisionTable | EngineTable,
    method: str | Callable[[Index], Grower] = "lem2",
    *,
    kind: str | float | None = None,
    attributes: Names | None = None,
    max_rules: int | None = None,
    max_length: int | None = None,
    min_support: float = 1,
    time_limit: float | None = None,
    penalty: float = 1.0,
    sample_weight: Any = None,
    class_weight: Any = None,
    model: Any = None,
    cuts: Any = None,
    special: Any = None,
    monotone: Any = False,
    min_size: float | None = None,
) -> RuleSet:
    """Return decision rules: exact ones, which describe the table, or concise ones to predict.

    Certain rules cover exactly the class's lower approximation under `attributes` (default:
    all), and possible ones its upper approximation. No condition is needless, and except under
    "all", no rule is covered by the others. A rule costs about one pass over the objects for each
    attribute, and noise adds rules. Concise rules are few, and cost about what sorting does.
    For a `LazyTable`, weighted rules are learned from a sample, and counted on the engine.

    Parameters
    ----------
    method
        "concise" gives weighted rules that may be impure, and that must each pay for their
        conditions. It takes continuous attributes as they are. "scorecard" gives a `Scorecard`:
        points for each attribute's intervals, whose ends are the "joint" cuts of `find_cuts`.

        "lem2" grows each rule by the value that most uncovered objects have. "modlem" grows it
        by least entropy, and takes continuous attributes as they are. "mlem2" is LEM2 on
        continuous attributes and gaps as they are. "blocks" shortens the rules of
        `DecisionTable.rule_set`. "all" gives every minimal rule, of which there may be
        exponentially many; over a million are refused. A function is your own way to grow a rule,
        as CONTRIBUTING.md shows.
    kind
        For the exact methods: "certain" (the default), "possible", or "majority". The last cover
        the blocks in which the class is the commonest. A number asks for the probabilistic
        approximation: the blocks in which the class has at least that share.
    max_rules
        Concise rules stop there. Of others, each class keeps its strongest.
    max_length, min_support
        The most conditions, and the fewest objects (or, as a float, the least share of all) that
        a rule must get right. The notes say how many objects that leaves uncovered.
    time_limit
        Seconds, after which `TimeLimitError` is raised. By default 60 for "all", and else none.
    penalty
        For weighted rules: what a condition costs, beside the usual. Lower gives more rules; the
        least is 0.01.
    sample_weight, class_weight
        For weighted rules: a weight for each object, and "balanced" or a dict by class. Only the
        ratios count, and 0 leaves an object out.
    model
        A `Dominance`. Then "concise" gives "at least" and "at most" rules that never predict
        against dominance, "scorecard" is monotone in its directions, and "domlem" is exact.
        Or an `Incomplete`, by which the other exact methods then read the gaps. ``Incomplete()`` is
        the default for "mlem2", and for all of them if a cell is ``*``.
    cuts, special, min_size
        For a scorecard, as in `find_cuts`.
    monotone
        For a scorecard of two classes: True, or a list of attributes, whose points may only rise
        or only fall. A dict by attribute says whether the rate of the second class is "increasing"
        or "decreasing".

    Examples
    --------
    >>> table = DecisionTable({"fever": ["high", "high", "none"], "cough": ["yes", "no", "yes"],
    ...                        "flu": ["yes", "no", "no"]})
    >>> list(induce_rules(table))
    [if fever = none then flu = no, if cough = no then flu = no,
     if fever = high and cough = yes then flu = yes]
    """
    if not callable(method):
        check_choice("method", method, METHODS)
    _check_model(model, method)
    card = {"cuts": cuts, "special": special, "monotone": monotone or None, "min_size": min_size}
    if method != "scorecard" and (given := [name for name in card if card[name] is not None]):
        raise RoughSetsError(f"Only the method 'scorecard' takes {given[0]}=, not {method!r}.")
    deadline = deadline_after(60 if method == "all" and time_limit is None else time_limit)

    @one_blas_thread()
    def learn(table: DecisionTable, sample_weight: Any) -> RuleSet:
        if kind is not None:
            raise RoughSetsError(f"Concise rules have no kind. For {kind!r} ones, use 'modlem'.")
        check_penalty(penalty)
        limits = checked_limits(max_length, min_support, len(table), max_rules)
        skipped = map(table._position, unlearned(table) if attributes is None else ())
        positions = sorted(set(table._positions(attributes, any_type=True)) - set(skipped))
        table, weights = with_weights(without_unused_values(table), sample_weight)
        task = Task(table, positions, limits, deadline, penalty, weights, class_weight)
        if method == "scorecard":
            return scorecard(task, model, **card)
        if model is not None:
            return monotone_rules(task, model.directions(table, table._names(positions)))
        return concise_rules(task)

    if isinstance(table, EngineTable):
        if method not in LEARNED or sample_weight is not None:
            raise RoughSetsError(
                "On an engine the methods are 'concise' and 'scorecard', with no sample_weight."
            )
        return lazy_rules(table, learn)
    table = decision_table(table, "induce_rules")
    if method in LEARNED:
        return learn(table, sample_weight)
    if sample_weight is not None or class_weight is not None or penalty != 1:
        raise RoughSetsError(
            f"Only 'concise' and 'scorecard' take weights or a penalty, and {method!r} does not."
        )
    kind = "certain" if kind is None else kind
    if isinstance(kind, str):
        check_choice("kind of rule", kind, ("certain", "possible", "majority"))
    else:
        check_probability(kind)
    limits = checked_limits(max_length, min_support, len(table), max_rules)
    names = (
        None if attributes is None else table._names(table._positions(attributes, any_type=True))
    )
    return exact_rules(table, method, kind, model, names, limits, deadline)


def _check_model(model: Any, method: Any) -> None:
    if not isinstance(model, Dominance | Incomplete | None):
        raise RoughSetsError(
            f"Rules take the model Dominance(...) or Incomplete(...), not {model!r:.60}."
        )
    if not isinstance(model, Dominance):
        if method == "domlem":
            raise RoughSetsError("The method 'domlem' needs model=Dominance(...).")
        if model and method in LEARNED:
            raise RoughSetsError(
                f"Incomplete is for exact methods such as 'mlem2', not {method!r}."
            )
    elif method not in (*LEARNED, "domlem"):
        raise RoughSetsError(
            f"Under Dominance the methods are 'concise', 'scorecard' and 'domlem', not {method!r}."
        )
    elif model.consistency and method != "domlem":
        raise RoughSetsError(f"consistency= is for the method 'domlem', not for {method!r}.")


def default_method(kind: str | float | None, model: Any, has_measurements: bool = True) -> str:
    """Return "concise", unless a kind of rule or the model calls for an exact method."""
    if isinstance(model, Incomplete):
        return "mlem2"
    if isinstance(model, Dominance):
        return "concise" if kind is None and model.consistency is None else "domlem"
    if kind is None:
        return "concise"
    return "modlem" if has_measurements else "lem2"


def rules_to_show(table: DecisionTable, concise: RuleSet, **limits: Any) -> RuleSet:
    """Return the concise rules, or if a textbook's table is too small for any, its certain ones."""
    if concise or len(table) > PAGE:
        return concise
    exact = default_method("certain", limits.get("model"), bool(table.continuous))
    certain = induce_rules(table, exact, **limits)
    certain.notes = (
        "The table is too small to show any rule that would hold for new rows. These certain rules"
        " only describe it.",
        *certain.notes,
    )
    return certain


def to_predict(method: Any, kind: Any, model: Any = None) -> tuple[Any, Any]:
    """Fill in the defaults for prediction: concise rules, unless a method or a kind is named."""
    if method is None:
        method = default_method(kind, model)
    return method, "majority" if kind is None and method not in (*LEARNED, "domlem") else kind
