"""A call of every public function and estimator, on a table that is already made."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import polars as pl
from matplotlib.figure import Figure

import roughsets as rs
from roughsets.discretization.methods import METHODS


class Job(NamedTuple):
    """`call` takes a table, or what `prepare` makes of one. Dear jobs get a `share` of the rows."""

    call: Callable
    share: float = 1
    continuous: bool = False
    prepare: Callable = lambda table: table


def _first(table, count=4):
    return table.conditions[1 : 1 + count]


def _concept(table):
    return table.concept(next(iter(table.classes)))


def _features(table):
    frame = table.to_pandas()
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def _estimator(estimator, use, share, continuous=True):
    return Job(
        lambda data: getattr(estimator.fit(*data), use)(data[0]), share, continuous, _features
    )


def _plot(plot, prepare, continuous=False):
    return Job(lambda data: plot(*data, Figure().add_subplot()), 0.01, continuous, prepare)


def _rules(table):
    return rs.induce_rules(table.take(range(min(len(table), 2000)))), table


def _concise(table):
    seen = min(len(table) // 2, 2000)
    return rs.induce_rules(table.take(range(seen)), "concise"), table.take(range(seen, len(table)))


def _lazy(table):
    return pl.from_pandas(table.select(table.conditions[:20]).to_pandas()).lazy()


def _model(model, share):
    return Job(model.find_reduct, share, model._takes_measurements)


JOBS = {
    "indiscernibility": Job(lambda t: t.indiscernibility()),
    "approximate": Job(lambda t: t.approximate(_concept(t))),
    "positive_region": Job(lambda t: t.positive_region()),
    "contradictions": Job(lambda t: t.contradictions()),
    "contradicting_objects": Job(lambda t: t.contradicting_objects()),
    "rule_set": Job(lambda t: t.rule_set(_first(t)), 0.1),
    "three_way_decisions": Job(
        lambda t: rs.three_way_decisions(t, _concept(t), accept=0.8, reject=0.2)
    ),
    "uncertainty": Job(rs.uncertainty),
    "rank": Job(rs.rank),
    "compare": Job(lambda t: repr(rs.compare(t, _first(t), _first(t, 2)))),
    "scan_conflicts": Job(rs.scan_conflicts, 0.1),
    "core": Job(rs.core),
    "find_reduct": Job(rs.find_reduct),
    "find_reduct, by a measure": Job(lambda t: rs.find_reduct(t, by="gini"), 0.1),
    "quickreduct": Job(rs.quickreduct, 0.1),
    "johnson_reduct": Job(rs.johnson_reduct),
    "all_reducts, first 100": Job(lambda t: list(islice(rs.all_reducts(t), 100)), 0.1),
    "count_reducts, up to 2 long": Job(lambda t: rs.count_reducts(t, max_length=2), 0.01),
    "shortest_reduct, up to 1 s": Job(lambda t: rs.shortest_reduct(t, time_limit=1), 0.01),
    "rank_reducts, of 20": Job(
        lambda data: rs.rank_reducts(*data),
        0.1,
        prepare=lambda t: (t, list(islice(rs.all_reducts(t), 20))),
    ),
    "reduct_ensemble": Job(rs.reduct_ensemble, 0.1),
    "bireduct_ensemble": Job(rs.bireduct_ensemble, 0.1),
    "discernibility_matrix": Job(rs.discernibility_matrix, 0.002),
    "discernibility_function": Job(rs.discernibility_function, 0.002),
    "select_attributes": Job(rs.select_attributes),
    "select_attributes, 8 with the ranking": Job(lambda t: rs.select_attributes(t, 8).ranking),
    "significance": Job(lambda t: rs.significance(t, _first(t)), 0.1),
    **{
        f"find_cuts, {method}": Job(lambda t, m=method: rs.find_cuts(t, m), 1, True)
        for method in METHODS
    },
    "discretize": Job(rs.discretize, 1, True),
    "evaluate_discretizations": Job(rs.evaluate_discretizations, 0.01, True),
    "find_cuts, groups": Job(lambda t: rs.find_cuts(t, "optimal", group=True)),
    "Cuts.summary": Job(
        lambda data: data[0].summary(data[1]), 1, True, lambda t: (rs.find_cuts(t, "frequency"), t)
    ),
    "study": Job(lambda t: rs.study([t], ["optimal", "mdlp"]), 0.01, True),
    "induce_rules, concise, symbols": Job(lambda t: rs.induce_rules(t, "concise")),
    "induce_rules, concise, numbers": Job(lambda t: rs.induce_rules(t, "concise"), 1, True),
    "induce_rules, scorecard, symbols": Job(lambda t: rs.induce_rules(t, "scorecard")),
    "induce_rules, scorecard, numbers": Job(lambda t: rs.induce_rules(t, "scorecard"), 1, True),
    "RuleSet.certified": Job(lambda data: data[0].certified(data[1]), 1, True, _concise),
    "RuleSet.decide, with costs": Job(
        lambda data: (
            data[0].with_costs(dict.fromkeys(data[0].classes, 1), defer=0.3).decide(data[1])
        ),
        1,
        True,
        _concise,
    ),
    "induce_rules, blocks": Job(lambda t: rs.induce_rules(t, "blocks"), 0.1),
    "induce_rules, lem2": Job(rs.induce_rules, 0.1),
    "induce_rules, mlem2": Job(lambda t: rs.induce_rules(t, "mlem2"), 0.002, True),
    "induce_rules, modlem": Job(lambda t: rs.induce_rules(t, "modlem"), 0.02, True),
    "induce_rules, all, up to 2 long": Job(
        lambda t: rs.induce_rules(t, "all", max_length=2, min_support=0.3 if len(t) < 99 else 3),
        0.01,
    ),
    "RuleSet.predict": Job(lambda data: data[0].predict(data[1]), prepare=_rules),
    "evaluate_rules": Job(rs.evaluate_rules, 0.005),
    "association": Job(
        lambda counts: rs.association(*counts).values(), prepare=lambda t: t._codes[:4]
    ),
    "find_simpson": Job(lambda t: rs.find_simpson(t, "x1", event=next(iter(t.classes))), 0.01),
    "VariablePrecision": _model(rs.VariablePrecision(), 1),
    "Incomplete": _model(rs.Incomplete("any"), 0.02),
    "Neighborhood": _model(rs.Neighborhood(), 0.02),
    "Fuzzy": _model(rs.Fuzzy(), 0.02),
    "Dominance": _model(rs.Dominance(), 0.02),
    "Dominance, variable consistency": _model(rs.Dominance(consistency=0.02), 0.02),
    "Dominance, exact rules": Job(rs.Dominance(consistency=0.02).induce_rules, 0.01, True),
    "Neighborhood.counts": Job(lambda t: rs.Neighborhood().counts(t, _first(t)), 0.1, True),
    "quickreduct, by granules": Job(
        lambda t: rs.quickreduct(t, "neighborhood_decision_error"), 0.01, True
    ),
    "Multigranulation": Job(
        lambda t: rs.Multigranulation([_first(t), t.conditions[5:]]).find_reduct(t), 0.1
    ),
    "select_objects": Job(rs.select_objects, 0.02, True),
    "LazyTable, a reduct on Polars": Job(
        lambda frame: rs.find_reduct(rs.LazyTable(frame, symbolic="all")), prepare=_lazy
    ),
    "ReductSelector": _estimator(rs.ReductSelector(), "transform", 0.1),
    "Discretizer": _estimator(rs.Discretizer(), "transform", 1),
    "RuleClassifier": _estimator(rs.RuleClassifier(), "predict", 1),
    "RuleClassifier, monotone": _estimator(rs.RuleClassifier(model=rs.Dominance()), "predict", 1),
    "FuzzyRoughClassifier": _estimator(rs.FuzzyRoughClassifier(), "predict", 0.02),
    "plot_approximations": _plot(
        rs.plot_approximations, lambda t: [{"a": t.approximate(_concept(t))}]
    ),
    "plot_measures": _plot(rs.plot_measures, lambda t: [rs.rank(t)]),
    "plot_reducts": _plot(rs.plot_reducts, lambda t: [list(islice(rs.all_reducts(t), 30))]),
    "plot_selection": _plot(rs.plot_selection, lambda t: [rs.select_attributes(t)]),
    "plot_steps": _plot(rs.plot_steps, lambda t: [rs.find_reduct(t)]),
    "plot_cuts": _plot(rs.plot_cuts, lambda t: [t, rs.find_cuts(t), "x0"], True),
    "plot_discretizations": _plot(
        rs.plot_discretizations, lambda t: [rs.evaluate_discretizations(t, ["mdlp"])], True
    ),
    "report, 2 s for searches": Job(lambda t: rs.report(t, time_limit=2).html, 0.1),
}
