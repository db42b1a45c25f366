"""Rules as JSON. What a release has written, every later one must read."""

import math
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from roughsets._display import jsonable
from roughsets.errors import RoughSetsError
from roughsets.rules.conditions import Bound, Interval, in_order
from roughsets.rules.costs import Costs, checked_cost
from roughsets.rules.probabilities import Calibration
from roughsets.rules.regions import NEVER, Certificate
from roughsets.rules.rule import Rule, allowance_for
from roughsets.rules.scores import Baseline, OrderedBaseline, PointScale
from roughsets.schema import (
    Meaning,
    Notation,
    Schema,
    expected,
    list_of,
    schema_from_json,
    schema_to_json,
    value_from_json,
)

FORMAT, VERSION = "roughsets.rules", 3
_MOST_SCORE = 1000
_MOST_OBJECTS = 2**48


def to_json(
    rules: Iterable[Rule], schema: Schema, decision: str, class_sizes: dict[Any, int]
) -> dict[str, Any]:
    """Return the schema and the rules, in JSON's own types."""
    return {
        "decision": decision,
        "classes": jsonable(list(class_sizes.items())),
        "schema": schema_to_json(schema),
        "rules": [
            {
                "text": rule.text,
                "conditions": {name: _written(each) for name, each in rule.conditions.items()},
                "decision": _written(rule.decision),
                "counts": [rule.f11, rule.f10, rule.f01, rule.f00],
                "objects": rule.objects,
                "allowance": rule.allowance,
                **({} if rule.weight is None else {"weight": rule.weight, "shares": rule.shares}),
            }
            for rule in rules
        ],
    }


def migrated(saved: dict[str, Any]) -> dict[str, Any]:
    """Return what any version wrote as this one would have written it."""
    if saved["version"] < 2:
        saved["schema"] = schema_to_json(_schema_of_version_1(saved))
    if saved["version"] < 3:  # with no shares, an unknown cell fails its condition, as it did
        for rule in list_of(saved["rules"], dict):
            objects, *_ = rule["counts"]
            rule |= {"objects": objects, "shares": {}}
        saved["voting"] = "by class"  # also where the rules are for unions of classes
        if "baseline" in saved:
            expected(saved["baseline"], dict).update(known_gaps=[], doubt=0)
    return saved


def from_json(saved: dict[str, Any]) -> tuple[list[Rule], Schema, str, dict[Any, int]]:
    """Undo `to_json`, and raise where the parts do not fit."""
    schema = schema_from_json(saved["schema"])
    outcome = expected(saved["decision"], str)
    sizes = [_count(size) for _, size in saved["classes"]]
    class_sizes = dict(zip(schema[outcome].values, sizes, strict=True))
    if not sum(sizes):
        raise RoughSetsError("It lists no objects under 'classes'.")
    rules = []
    for number, each in enumerate(list_of(saved["rules"], dict), 1):
        written = expected(each["conditions"], dict)
        if outcome in written:
            raise RoughSetsError(f"Rule {number} has a condition on the decision.")
        conditions = {name: _read(condition, schema[name]) for name, condition in written.items()}
        f11, f10, f01, f00 = map(_weighted_count, each["counts"])
        decision = _read(each["decision"], schema[outcome]._replace(kind="symbolic"))
        if decision is None or isinstance(decision, frozenset):
            raise RoughSetsError(f"Rule {number} has no decision.")
        rule = Rule(f11, f10, f01, f00, conditions, decision, outcome, _count(each["objects"]))
        # Before version 3 there was none, and a rule's rows were taken as independent.
        allowance = each.get("allowance") or allowance_for(rule, schema, len(schema.conditions))
        rule = replace(rule, allowance=_number(allowance, 0, math.inf))
        if "baseline" in saved:
            if isinstance(decision, Bound) != ("thresholds" in saved["baseline"]):
                raise RoughSetsError(f"Rule {number} has a weight for the wrong kind of decision.")
            if is_scorecard(saved) and rule.length != 1:
                raise RoughSetsError(f"Rule {number} of a scorecard has not one condition.")
            shares = {name: _number(s, 0, 1) for name, s in expected(each["shares"], dict).items()}
            rule = replace(rule, weight=_number(each["weight"], 0, _MOST_SCORE), shares=shares)
        rules.append(rule)
    return rules, schema, outcome, class_sizes


def is_scorecard(saved: dict[str, Any]) -> bool:
    """Say whether the rules are a scorecard's."""
    return saved["method"] == "scorecard" and "baseline" in saved


def baseline_to_json(baseline: Baseline) -> Any:
    """Return the baseline's figures."""
    figures = asdict(baseline) | {"tilts": baseline.tilts or None}
    return jsonable({name: each for name, each in figures.items() if each is not None})


def baseline_from_json(saved: dict[str, Any]) -> Baseline | None:
    """Return the baseline, which only weighted rules have."""
    if "baseline" not in saved:
        return None
    written, n_classes = expected(saved["baseline"], dict), len(saved["classes"])
    noise, known_gaps = _number(written["noise"], 0, 1), list_of(written["known_gaps"], str)
    others = noise, known_gaps, _number(written["doubt"], 0, _MOST_SCORE)
    n_levels = n_classes - ("thresholds" in written)
    tilts = numbers_for(written["tilts"], n_levels, -_MOST_SCORE) if "tilts" in written else ()
    if "thresholds" in written:
        thresholds = numbers_for(written["thresholds"], n_levels, -_MOST_SCORE)
        return OrderedBaseline(
            numbers_for(written["scores"], 2), *others, None, tuple(sorted(thresholds)), tilts=tilts
        )
    scale = None
    if "scale" in written:
        good, points, *positive = expected(written["scale"], list)
        figures = _number(points, -1e6, 1e6), *numbers_for(positive, 2, 1e-300, 1e6)
        scale = PointScale(int(_number(good, 0, n_classes - 1)), *figures)
    return Baseline(numbers_for(written["scores"], n_classes), *others, scale, tilts=tilts)


def policy_from_json(saved: dict[str, Any]) -> Certificate | Costs | None:
    """Return the certified regions or the costs, if there are any."""
    n_classes = len(saved["classes"])
    if written := expected(saved.get("costs", {}), dict):
        wrong = map(checked_cost, numbers_for(written["wrong"], n_classes, 0, math.inf))
        defer = None if written["defer"] is None else checked_cost(written["defer"])
        return Costs(tuple(wrong), defer)
    if written := expected(saved.get("regions", {}), dict):
        lower, upper = (
            numbers_for(written[name], n_classes, 0, NEVER) for name in ("lower", "upper")
        )
        n_lower, n_upper = (
            tuple(map(int, numbers_for(written[name], n_classes, 0, _MOST_OBJECTS)))
            for name in ("n_lower", "n_upper")
        )
        level, sizes = (
            _number(written["level"], 0, 1),
            (_count(written["n_rows"]), n_lower, n_upper),
        )
        return Certificate(level, lower, upper, *sizes, list_of(written["notes"], str))
    return None


def numbers_for(
    written: Any, count: int, least: float = 0, most: float = _MOST_SCORE
) -> tuple[float, ...]:
    """Return a list that must have so many numbers, such as one for each class."""
    if len(expected(written, list)) != count:
        raise RoughSetsError(f"It has {written!r:.60} where {count} numbers belong.")
    return tuple(_number(each, least, most) for each in written)


def calibration_from_json(saved: dict[str, Any]) -> Calibration | None:
    """Return the calibration, which weighted rules and those of version 1 do not have."""
    if "calibration" not in saved:
        return None
    written = expected(saved["calibration"], dict)
    full, partial, prior = (
        _number(written[name], -_MOST_SCORE, _MOST_SCORE) for name in ("full", "partial", "prior")
    )
    return Calibration(full, partial, prior, _number(written["noise"], 0, 1))


def _number(number: Any, least: float, most: float) -> float:
    if not least <= expected(number, int | float) <= most:
        raise RoughSetsError(f"It has {number!r} where a number from {least} to {most} belongs.")
    return float(number)


def _schema_of_version_1(saved: dict[str, Any]) -> Schema:
    """Make the schema by which version 1 predicted. It kept only the values of symbols.

    Over two numbers were a scale, on which a number beyond an end counted as that end, and one
    between two steps as unseen.
    """
    notation = Notation(marks=list_of(saved["missing"], str | int | float))

    def meaning(written: Any, may_be_scale: bool = True) -> Meaning:
        if written is None:
            return Meaning("continuous", "number", notation=notation)
        values = list_of(written, str | int | float)
        if not (values and set(map(type, values)) <= {int, float}):
            return Meaning("symbolic", None, values, notation)
        if may_be_scale and len(values) > 2:
            return Meaning("scale", "number", values, notation, fills_gaps=False)
        return Meaning("symbolic", "number", values, notation)

    meanings = {name: meaning(each) for name, each in expected(saved["attributes"], dict).items()}
    classes = [value for value, _ in saved["classes"]]
    meanings[saved["decision"]] = meaning(classes, may_be_scale=False)
    return Schema(meanings, list_of(saved["columns"], str))


def _count(count: Any) -> int:
    if not (isinstance(count, int) and 0 <= count < _MOST_OBJECTS):
        raise RoughSetsError(f"{count!r} is no count of objects.")
    return count


def _weighted_count(count: Any) -> float:
    return _number(count, 0, math.inf) if isinstance(count, float) else _count(count)


def _written(condition: Any) -> Any:
    match condition:
        case Interval(low, high, without):
            return jsonable(
                {"over": low, "up_to": high} | ({"without": without} if without else {})
            )
        case Bound(value, upward):
            return {"at_least" if upward else "at_most": jsonable(value)}
        case frozenset():
            return {"one_of": jsonable(in_order(condition))}
    return jsonable(condition)


def _read(written: Any, meaning: Meaning) -> Any:
    """Return a condition on an attribute that has this meaning."""
    is_measured = meaning.kind == "continuous"

    def value_of(each: Any) -> Any:
        value = value_from_json(each, meaning.quantity)
        if not (is_measured or value in meaning.values):
            raise RoughSetsError(f"A rule names {each!r}, which is no value of its attribute.")
        return value

    def end_of(each: Any) -> Any:
        return None if each is None else value_from_json(each, meaning.quantity)

    match written:
        case None:
            return None
        case {"over": low, "up_to": high} if meaning.kind in ("continuous", "scale"):
            return Interval(end_of(low), end_of(high), list_of(written.get("without", []), float))
        case {"at_least": value} | {"at_most": value}:
            return Bound(value_of(value), "at_least" in written, meaning.values)
        case {"one_of": [_, *_] as values} if not is_measured:
            return frozenset(None if each is None else value_of(each) for each in values)
    return value_of(written)
