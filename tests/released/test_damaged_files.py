"""A wrong type anywhere in a saved file gives our error, or else something that works."""

import copy
import json
import warnings
from pathlib import Path

import pandas as pd
import pytest

import roughsets as rs
from tests.discretization.test_joint import loans

FOLDER = Path(__file__).parent / "0.1.0"
WRONG = (None, True, -1, 1.5, 10**400, "x", "2020-01-01", [], [[]], ["x", 1], {}, {"over": {}})


def places(saved, path=()):
    """Yield the path of every part, but only of the first two items of a list."""
    if isinstance(saved, dict | list):
        for key in saved if isinstance(saved, dict) else range(min(len(saved), 2)):
            yield (*path, key)
            yield from places(saved[key], (*path, key))


def with_part(saved, path, part):
    saved = holder = copy.deepcopy(saved)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = part
    return saved


def use_rules(path, new):
    rules = rs.RuleSet.load(path)
    return (
        rules.predict_proba(new),
        rules.explain(new),
        rules.to_sql(),
        repr(rules),
        rules.to_dict(),
    )


def use_cuts(path, new):
    cuts = rs.Cuts.load(path)
    return repr(cuts.apply(new)), repr(cuts), cuts.to_dict(), repr(cuts.summary(new))


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", ["cuts", "modlem", "domlem"])
@pytest.mark.long
def test_wrong_types(name, version, tmp_path):
    frame = pd.read_csv(FOLDER / "new.csv")
    saved = json.loads((FOLDER / f"{name}.json").read_text("utf-8"))
    if version == 2:
        orders = {"size": list("SML"), "grade": ["low", "mid", "high"]}
        table = rs.DecisionTable(frame, missing=[-999], order=orders)
        saved = {
            "cuts": lambda: rs.find_cuts(table, "caim", attributes=["day", "weight"]),
            "modlem": lambda: rs.induce_rules(table, "modlem"),
            "domlem": lambda: rs.Dominance().induce_rules(table, ["size", "day", "weight"]),
        }[name]().to_dict()
    if name != "cuts":
        saved["rules"] = [
            {key: rule[key] for key in ("conditions", "decision", "counts")}
            for rule in saved["rules"][:2]
        ]
    check_each_part(saved, use_cuts if name == "cuts" else use_rules, frame, tmp_path)


@pytest.mark.parametrize("name", ["cuts", "card", "monotone", "grouped"])
@pytest.mark.long
def test_wrong_types_in_version_3(name, tmp_path):
    frame = loans(count=400)[["age", "job", "risk"]]
    table = rs.DecisionTable(frame, order={"risk": ["bad", "good"]})
    cuts = rs.find_cuts(table, "joint", group=True, special=[-9])
    card = rs.induce_rules(table, "scorecard", special=[-9]).scaled(500)
    monotone = rs.induce_rules(table, "concise", model=rs.Dominance(nominal="job"))
    saved = {
        "cuts": cuts,
        "card": card.certified(loans(1, 400), 0.7),
        "monotone": monotone.with_costs({"bad": 2, "good": 1}, defer=0.5),
        "grouped": rs.induce_rules(cuts.apply(table), "concise"),
    }[name].to_dict()
    if name != "cuts":
        needed = "conditions", "decision", "counts", "objects", "weight", "shares"
        saved["rules"] = [{key: rule[key] for key in needed} for rule in saved["rules"][:2]]
    check_each_part(saved, use_cuts if name == "cuts" else use_rules, frame, tmp_path)


def check_each_part(saved, use, frame, tmp_path):
    new, refused = frame.head(3).to_dict("list"), 0
    for path in places(saved):
        for part in WRONG:
            (tmp_path / "saved.json").write_text(json.dumps(with_part(saved, path, part)))
            try:
                with warnings.catch_warnings(action="ignore", category=UserWarning):
                    use(tmp_path / "saved.json", new)
            except rs.RoughSetsError:
                refused += 1
    assert refused > len(list(places(saved)))
