"""What 0.1.0 saved opens in every later release, and answers as it did.

Its folder holds files that it wrote of a generated table, and its answers.
"""

import json
from pathlib import Path

import pandas as pd
import pytest

import roughsets as rs

FOLDER = Path(__file__).parent / "0.1.0"
ANSWERS = json.loads((FOLDER / "answers.json").read_text("utf-8"))
NEW = FOLDER / "new.csv"


@pytest.mark.parametrize("method", ["lem2", "modlem", "domlem"])
def test_rules(method, run, tmp_path):
    path, expected = FOLDER / f"{method}.json", ANSWERS[method]
    rs.RuleSet.load(path).save(tmp_path / "again.json")
    for saved in (path, tmp_path / "again.json"):
        rules = rs.RuleSet.load(saved)
        assert list(map(repr, rules)) == expected["rules"]
        assert rules.predict(pd.read_csv(NEW)).tolist() == expected["predictions"].split()
        shares = rules.predict_proba(pd.read_csv(NEW))[:, 0]
        assert shares == pytest.approx(expected["shares of low"], abs=1e-6)
        assert run("predict", saved, NEW)[1].split() == expected["predictions"].split()


def test_cuts(tmp_path):
    rs.Cuts.load(FOLDER / "cuts.json").save(tmp_path / "again.json")
    for saved in (FOLDER / "cuts.json", tmp_path / "again.json"):
        cuts = rs.Cuts.load(saved)
        assert cuts.method == "caim"
        assert cuts.apply(pd.read_csv(NEW)).column("weight").codes.tolist() == ANSWERS["intervals"]


def test_a_parquet_table():
    table, expected = rs.read_table(FOLDER / "table.parquet"), ANSWERS["table"]
    assert {c.name: " ".join(c.texts("?")) for c in table._columns()} == expected["cells"]
    assert list(table.continuous) == expected["continuous"]
    assert list(table.set_aside) == expected["set_aside"]
    for name, order in expected["ordered"].items():
        domain = table.column(name).domain
        assert (domain.ordered, domain.values.tolist()) == (True, order)
