"""A set of rules, as users get it."""

import math
import numbers
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, Self, cast

import numpy as np

from roughsets._compiled import Array
from roughsets._display import Grid, Rows, Section, jsonable
from roughsets._files import load_json, replacing, save_json
from roughsets.associations import MEASURES, Reversals
from roughsets.errors import RoughSetsError, check_choice, check_count, check_share, listed, unknown
from roughsets.rules import saving
from roughsets.rules.applying import with_decisions
from roughsets.rules.conditions import Bound
from roughsets.rules.costs import Costs, checked_cost
from roughsets.rules.explanation import Explanation
from roughsets.rules.held_out import independent_rows, labelled_table, on_neighbours
from roughsets.rules.new_rows import NewRows, new_rows_of, places_among
from roughsets.rules.predictor import Predictor
from roughsets.rules.probabilities import LazyCalibration
from roughsets.rules.regions import Certificate
from roughsets.rules.reversed_rules import reversals_of
from roughsets.rules.rule import (
    Rule,
    failures,
    flag_right,
    listed_text,
    no_table,
    record_of,
    strongest,
)
from roughsets.rules.scores import Baseline, OrderedBaseline
from roughsets.rules.spreadsheet import as_csv
from roughsets.rules.sql import SqlPredictor
from roughsets.schema import Schema, SqlWriter, first_notes, list_of, object_array, sql_case
from roughsets.tables import Approximation, DecisionTable, ObjectSet, decision_table

SORT_KEYS = ("objects", "length", "least_confidence", "weight", *MEASURES)
PAGE = 40  # rules


class RuleSet(Rows[Rule]):
    """A sequence of `Rule`, which also predicts. `induce_rules` and `RuleSet.load` make one.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"fever": [36.6, 36.9, 38.5, 39.1, 39.4], "flu": list("nnyyy")})
    >>> rules = rs.induce_rules(table, "modlem")
    >>> rules.sort("support")
    objects  support  confidence  at least    lift  rule
          3   0.6000      1.0000    0.0921  1.6667  if fever > 37.7 then flu = y
          2   0.4000      1.0000    0.0280  2.5000  if fever <= 37.7 then flu = n
    >>> rules.predict({"fever": [41, 35]}).tolist()
    ['y', 'n']
    """

    #: Whether `explain` shows where a rule met an unseen symbol. If not, a warning says so.
    _shows_unknowns = True

    def __init__(
        self,
        rules: Iterable[Rule],
        schema: Schema,
        decision: str,
        class_sizes: dict[Any, int],
        method: str,
        notes: Iterable[str] = (),
        table: DecisionTable | None = None,
        baseline: Baseline | None = None,
        induce_again: Callable[[DecisionTable], "RuleSet"] | None = None,
    ) -> None:
        if table is not None:
            rows = new_rows_of(table, schema, [name for name in schema if name != decision])
            rules = (rule._with(_rows=rows) for rule in rules)
        super().__init__(rules)
        #: What the decision and the rules' attributes mean. New rows are read by it.
        self.schema = schema
        self.decision = decision
        self.class_sizes = class_sizes
        self.method = method
        self.notes = tuple(notes)
        self.table = self._learned_from = table
        self._baseline = baseline
        self._calibration = LazyCalibration(table, induce_again)
        #: Whether the rules are for unions of classes, and vote on reaching each class.
        self._is_ordered = not baseline and {type(rule.decision) for rule in self} == {Bound}
        self._policy: Certificate | Costs | None = None
        #: For concise rules that still have their rows: finds the best few, and fits them again.
        self._refit: Callable[[int], RuleSet] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """Leave the rows out, so that a pickle can go to someone who may not see them."""
        sizes = {"class_sizes": list(self.class_sizes.items())}  # skops misreads False as a key
        return vars(self) | dict.fromkeys(["table", "_learned_from", "_refit"]) | sizes

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, class_sizes=dict(state["class_sizes"]))

    @property
    def base(self) -> dict[Any, float] | None:
        """For weighted rules, each class's score where no rule holds."""
        if self._baseline is None or isinstance(self._baseline, OrderedBaseline):
            return None
        return dict(zip(self.classes, self._baseline.scores, strict=True))

    @property
    def attributes(self) -> tuple[str, ...]:
        """The attributes that new rows must have."""
        return tuple(name for name in self.schema if name != self.decision)

    @property
    def size(self) -> int:
        """The number of conditions in all rules. A set counts once for each of its values."""
        return sum(rule.size for rule in self)

    def _new_rows(self, data: Any) -> NewRows:
        """Read new rows by the schema, unless that has been done."""
        if isinstance(data, NewRows):
            return data
        return new_rows_of(data, self.schema, self.attributes, self._shows_unknowns).warned()

    @property
    def classes(self) -> tuple[Any, ...]:
        """The decision's values, in the order of the columns of `predict_proba`."""
        return tuple(self.class_sizes)

    def _with(self, rules: Iterable[Rule]) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self), _items=tuple(rules))
        return other

    def _part(self, rules: Iterable[Rule]) -> Self:
        """Keep some of the rules. What the others add on average goes into the base."""
        part = self._with(rules)
        if len(part) < len(self):
            part = part._deciding_by(self._costs)
            part._refit = None
        if self._baseline:
            kept = set(map(id, part))
            left_out = [rule for rule in self if id(rule) not in kept]
            part._baseline = self._baseline.without(left_out, self.classes)
        return part

    def _deciding_by(self, policy: Certificate | Costs | None) -> Self:
        other = self._with(self)
        old, new = (getattr(each, "notes", ()) for each in (self._policy, policy))
        kept = (note for note in self.notes if note not in old)
        other._policy, other.notes = policy, tuple(dict.fromkeys([*kept, *new]))
        if other._costs and self._baseline and self._baseline.tilts:
            other._baseline = self._baseline.untilted()
        return other

    @property
    def _costs(self) -> Costs | None:
        """What is left of the policy once the rules change: a certificate no longer holds."""
        return self._policy if isinstance(self._policy, Costs) else None

    def _check_key(self, name: str) -> None:
        check_choice("measure", name, SORT_KEYS)
        if name == "weight" and not self._baseline:
            raise RoughSetsError("Only concise rules have a weight. The others vote by 'objects'.")

    def strongest(self, count: int) -> Self:
        """Return `count` rules: each class's with the most objects, then its next, and so on.

        Of concise rules, it keeps those that predict best together, and fits their weights again.
        That needs their rows. Of loaded ones and of other weighted rules, it keeps those that move
        the scores most, and adjusts only the base.
        """
        check_count("count", count, 0)
        if self._refit and count < len(self):
            return cast(Self, self._refit(count)._deciding_by(self._costs))
        if self._baseline:
            kept = set(sorted(self, key=_variance, reverse=True)[:count])
            return self._part(rule for rule in self if rule in kept)
        return self._part(strongest(self._items, count))

    def sort(self, by: str = "support", *, descending: bool = True) -> Self:
        """Return the rules sorted by a measure, "objects" or "length"; nan comes last."""
        self._check_key(by)

        def key(rule: Rule) -> tuple[bool, float]:
            value = getattr(rule, by)
            return math.isnan(value), -value if descending else value

        return self._with(sorted(self, key=key))

    def __getitem__(self, index: Any) -> Any:
        return self._part(self._items[index]) if isinstance(index, slice) else self._items[index]

    def filter(self, keep: Callable[[Rule], bool] | None = None, **least: float) -> Self:
        """Return the rules that pass `keep` and reach each measure, as in ``filter(lift=1.5)``."""
        for name in least:
            self._check_key(name)
        are_numbers = all(isinstance(value, numbers.Real) for value in least.values())
        if not (are_numbers and (keep is None or callable(keep))):
            raise RoughSetsError("filter takes a function of a rule, or numbers as in lift=1.5.")
        return self._part(
            rule
            for rule in self
            if all(getattr(rule, name) >= value for name, value in least.items())
            and (keep is None or keep(rule))
        )

    def measured_on(self, table: DecisionTable) -> Self:
        """Return the same rules with another table's counts, and so its measures and votes."""
        table = decision_table(table, "measured_on")
        rows = self._new_rows(table)
        rules = []
        for rule in self:
            covered = ~failures(rule, rows).any(axis=0)
            cells = np.bincount(2 * covered + flag_right(rule, table), minlength=4).tolist()
            counts = dict(zip(["f00", "f01", "f10", "f11"], cells, strict=True))
            rules.append(rule._with(**counts, objects=counts["f11"], _rows=rows))
        measured = self._with(rules)
        measured.notes = rows.notes
        measured.table, measured._refit = table, None
        if self._baseline:
            return measured
        measured._learned_from = table  # from which the votes now come
        return measured._deciding_by(self._costs)

    def find_simpson(self) -> Reversals:
        """Find the rules whose effect turns round within the strata of an attribute they omit.

        The exposure is meeting the rule's conditions, as in `find_simpson`. A rule with no
        exception cannot be reversed. Costs one pass for each other rule and each attribute.
        """
        if self.table is None:
            raise no_table()
        return reversals_of(self, self.table)

    def predict_proba(self, data: Any) -> Array:
        """Return each row's probability of each class, in the order of `classes`.

        Under concise rules a class scores its `base`, plus the weight of each of its rules that
        the row meets. The scores are log-odds. Other rules vote with their numbers of objects.
        Where none holds, rules that fail on up to three conditions, and not on all, vote at a
        sixteenth for each. The first call calibrates those votes, by up to five more inductions.

        To a concise rule an unseen symbol is no evidence either way, nor is a gap unless gaps were
        learned from. Under other rules both meet no condition, but a gap meets "is missing".
        `data` is a table, a frame, a dict of columns or a file's path, matched by name; or an
        array, matched by place. Its cells are read by `schema`. Costs a few steps for each row and
        condition.
        """
        return self._predictor.chances(self._new_rows(data))

    @property
    def _predictor(self) -> Predictor:
        sizes = list(self.class_sizes.values())
        scoring = self._baseline, self._calibration, self._is_ordered, self._policy
        return Predictor(self._items, self.classes, sizes, *scoring)

    def _place_of(self, decision: Any) -> int:
        """Find a class by its value, or by its text."""
        named = (each for each in self.classes if str(each) == str(decision))
        if (found := next(named, decision)) not in self.classes:
            raise unknown("decision class", decision, self.classes)
        return self.classes.index(found)

    def _classes_at(self, places: Array) -> Array:
        is_numeric = set(map(type, self.classes)) in ({int}, {float}, {bool})
        classes = np.array(self.classes) if is_numeric else object_array(self.classes)
        chosen: Array = classes[places]
        return chosen

    def predict(self, data: Any) -> Array:
        """Return each row's class by its score or its votes, or else by the least expected cost.

        Ties go to the larger class. Monotone rules give the median class, and exact dominance rules
        the highest that they vote for reaching.
        """
        return self._classes_at(winners(self, self._new_rows(data)))

    def decide(self, data: Any) -> Array:
        """Do as `predict`, but give None for a row that certified rules or costs leave open."""
        places = self._decisions(self._new_rows(data))
        if self._policy is None:
            return self._classes_at(places)
        decisions: Array = object_array([*self.classes, None])[places]
        return decisions

    def _decisions(self, rows: NewRows) -> Array:
        return self._predictor.decisions(rows)

    def with_costs(self, costs: Mapping[Any, float], defer: float | None = None) -> Self:
        """Return rules that take the decision of least expected cost, as Yao's three-way ones do.

        `costs` says what it costs to get an object of each class wrong, and `defer` what it costs
        to leave one open. It replaces earlier costs or regions. Costs need the true probabilities,
        so what a `class_weight` has added to the base scores is taken out.

        Examples
        --------
        >>> import roughsets as rs
        >>> loans = {"debt": ["low", "high"] * 100, "risk": ["good"] * 150 + ["good", "bad"] * 25}
        >>> rules = rs.induce_rules(rs.DecisionTable(loans), "concise")
        >>> rules.with_costs({"bad": 5, "good": 1}, defer=0.6).decide({"debt": ["low", "high"]})
        array(['good', None], dtype=object)
        """
        if not isinstance(costs, Mapping):
            raise RoughSetsError(f"costs is a dict by class, not {costs!r:.60}.")
        by_place = {self._place_of(each): checked_cost(cost) for each, cost in costs.items()}
        if lacking := [each for n, each in enumerate(self.classes) if n not in by_place]:
            raise RoughSetsError(f"Say what it costs to get {listed(lacking)} wrong too.")
        wrong = tuple(by_place[place] for place in range(len(by_place)))
        return self._deciding_by(Costs(wrong, None if defer is None else checked_cost(defer)))

    def certified(self, held_out: Any, level: float = 0.9) -> Self:
        """Return rules that `approximate` each class among new rows, and `decide` only sure ones.

        With 95% confidence, at least the share `level` of a class's lower approximation is in the
        class, and its upper approximation holds at least that share of the class. That rests on
        exact binomial tests [1]_ on `held_out`: a table, a frame or a file of labelled rows that
        the rules have not seen. Each of its groups gives one row. New rows must come from the same
        source. It replaces earlier costs or regions, and costs about one `predict_proba`.

        References
        ----------
        .. [1] A. N. Angelopoulos and others, Learn then Test, 2021.

        Examples
        --------
        >>> import roughsets as rs
        >>> cases = {"fever": list("hmn") * 200, "flu": list("yynynn") * 100}
        >>> table = rs.DecisionTable(cases)
        >>> known, held_out = table.take(range(300)), table.take(range(300, 600))
        >>> sure = rs.induce_rules(known, "concise").certified(held_out)
        >>> sure.decide({"fever": list("hmn")}).tolist()
        ['y', None, 'n']
        """
        check_share("level", level)
        table = labelled_table(held_out, self.schema, self.decision, self._learned_from)
        chosen, notes = independent_rows(table, self._learned_from)
        return self._certified_on(table, chosen, level, notes)

    def _certified_on(
        self, table: DecisionTable, chosen: Array | slice, level: float, notes: Iterable[str]
    ) -> Self:
        rows, predictor = self._new_rows(table), self._predictor
        truth = places_among(table._decision_column, self.schema, self.decision)[chosen]
        if truth.min() >= len(self.classes):
            raise RoughSetsError(
                f"The held-out rows have the classes {listed(table.classes)}, and the rules"
                f" {listed(self.classes)}."
            )
        chances, leaders = predictor.chances(rows)[chosen], predictor.leaders(rows)[chosen]
        found = Certificate.of(chances, leaders, truth, float(level))
        on_regions = found.on_empty_regions(self.classes, leaders, truth)
        said = *notes, *on_neighbours(table, self.attributes), *first_notes(list(on_regions))
        return self._deciding_by(found._replace(notes=said))

    def approximate(self, data: Any, decision: Any) -> Approximation:
        """Return the rows that are surely in a class, and those that may be. See `certified`."""
        if not isinstance(self._policy, Certificate):
            raise RoughSetsError(
                "Only certified rules approximate. Call rules.certified(held_out)."
            )
        rows, predictor, place = self._new_rows(data), self._predictor, self._place_of(decision)
        flags = self._policy.approximation(predictor.chances(rows), predictor.leaders(rows), place)
        return Approximation(*(ObjectSet._where(rows.universe, each) for each in flags))

    def apply(self, frame: Any) -> Any:
        """Return the same kind of frame, with what `decide` gives in the column "predicted".

        A frame of DuckDB, Spark, Dask or lazy Polars stays lazy, and no row is fetched.
        """
        return with_decisions(self, frame)

    def explain(self, data: Any) -> list[Explanation]:
        """Return for each row its decision and the rules that voted, the weightiest first."""
        return list(self._predictor.explanations(self._new_rows(data)))

    def to_sql(
        self, table: str | None = None, *, probability_of: Any = None, dialect: str | None = None
    ) -> str:
        """Return one expression that gives what `decide` gives, on the columns of `table`.

        With `probability_of`, it gives that class's probability as `predict_proba` does. `dialect`
        is one of sqlglot's, such as "mysql", "postgres" or "spark". With none, the expression runs
        in SQLite, DuckDB and PostgreSQL, and MySQL and Spark refuse it.
        """
        writer = SqlWriter(self.schema, table, dialect)
        predictor = SqlPredictor(self._predictor, writer)
        if probability_of is None:
            result = predictor.decision()
        else:
            result = predictor.probabilities()[self._place_of(probability_of)]
        return writer.finished(sql_case(writer.guard(), result))

    def _headings(self) -> dict[str, str]:
        first = ("weight", "objects") if self._baseline else ("objects", "support")
        names = *first, "confidence", "least_confidence", "lift", "rule"
        return {name: name for name in names} | {"least_confidence": "at least"}

    def _figures(self, rule: Rule) -> dict[str, Any]:
        return record_of(rule)

    def _record(self, item: Rule) -> dict[str, Any]:
        flag = "  (below the base rate)" if item.below_base_rate else ""
        return {**self._figures(item), "rule": listed_text(item) + flag}

    def _grid(self, most: int | None = None) -> Grid:
        """Return `most` rules (default: all) to be shown. Rules by class keep each one's best."""
        runs = [decision for decision, _ in groupby(rule.decision for rule in self)]
        is_by_class = most is not None and len(runs) == len(set(runs)) > 1
        rules = strongest(self._items, most or 0) if is_by_class else self._items[:most]
        headings = self._headings()
        records = list(map(self._record, rules))
        for record in records if self._baseline else ():
            record["weight"] = f"{record['weight']:6.2f}"  # which is every digit
        rows = ([record[name] for name in headings] for record in records)
        return Grid(list(headings.values()), rows, len(self))

    def to_text(self, most: int | None = None) -> str:
        """Return them as an aligned table, and how weighted rules predict."""
        return "\n".join(map(str, self._listing(most)))

    def _listing(self, most: int | None) -> Iterator[Section]:
        yield self._grid(most)
        yield from self._legend()
        if self._policy:
            yield from self._policy.legend(self.classes)

    def _legend(self) -> Iterator[Section]:
        if self._baseline:
            yield from self._baseline.legend(self.classes)

    def _sections(self) -> Iterator[Section]:
        yield from self._listing(PAGE)
        yield from self.notes

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Write a row for each rule, with every measure. No cell can run as a formula."""
        with replacing(path) as stream:
            stream.write(as_csv(map(self._figures, self)).encode())

    def to_dict(self) -> dict[str, Any]:
        """Return what `save` writes, with each rule's measures beside its counts."""
        saved: dict[str, Any] = {
            "format": saving.FORMAT,
            "version": saving.VERSION,
            "method": self.method,
            **saving.to_json(self, self.schema, self.decision, self.class_sizes),
            "notes": list(self.notes),
        }
        if self._baseline:
            saved["baseline"] = saving.baseline_to_json(self._baseline)
        else:
            saved["voting"] = "ordered" if self._is_ordered else "by class"
        if calibration := self._calibration.value:
            saved["calibration"] = calibration._asdict()
        if self._policy:
            saved["costs" if self._costs else "regions"] = jsonable(self._policy._asdict())
        for written, rule in zip(saved["rules"], self, strict=True):
            written |= {**rule.to_dict(), "below_base_rate": rule.below_base_rate}
        return saved

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the rules as JSON, with every digit. If that fails, an older file stays whole."""
        save_json(self.to_dict(), path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "RuleSet":
        """Read what `save` wrote."""
        from roughsets.rules.card import Scorecard

        def build(saved: dict[str, Any]) -> "RuleSet":
            saved = saving.migrated(saved)
            method, notes = str(saved["method"]), list_of(saved["notes"], str)
            parts, baseline = saving.from_json(saved), saving.baseline_from_json(saved)
            rules = (Scorecard if saving.is_scorecard(saved) else cls)(
                *parts, method, notes, baseline=baseline
            )
            rules._calibration.value = saving.calibration_from_json(saved)
            rules._is_ordered &= saved.get("voting") != "by class"
            rules._policy = saving.policy_from_json(saved)
            return rules

        return load_json(path, saving.FORMAT, saving.VERSION, build)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RuleSet):
            return NotImplemented
        same_terms = self.schema == other.schema and self.class_sizes == other.class_sizes
        mine, theirs = ((each._baseline, each._is_ordered, each._policy) for each in (self, other))
        return same_terms and mine == theirs and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))


def _variance(rule: Rule) -> float:
    """Return that of what a weighted rule adds to the scores."""
    share = (rule.f11 + rule.f10) / (rule.f11 + rule.f10 + rule.f01 + rule.f00)
    return float((rule.weight or 0) ** 2 * share * (1 - share))


def winners(rules: RuleSet, rows: NewRows) -> Array:
    """Return the place of each row's class among the rules' classes."""
    return rules._predictor.predictions(rows)
