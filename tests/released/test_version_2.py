"""What 0.2.0 saved opens in every later release, and answers as it did.

Its folder holds files that it wrote of a generated table, and its answers. The new rows have gaps
where the table had none, and a symbol that it lacked.
"""

import json
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import roughsets as rs

FOLDER = Path(__file__).parent / "0.2.0"
ANSWERS = json.loads((FOLDER / "answers.json").read_text("utf-8"))
NEW = FOLDER / "new.csv"


def as_saved_then_and_now(kind, name, folder):
    kind.load(FOLDER / name).save(folder / name)
    return FOLDER / name, folder / name


@pytest.mark.parametrize("name", ANSWERS["rules"])
def test_rules(name, run, tmp_path):
    expected, new = ANSWERS["rules"][name], pd.read_csv(NEW)
    classes = expected["predictions"].split()
    chances = pytest.approx(list(map(float, expected["chances of low"].split())), abs=1e-7)
    for saved in as_saved_then_and_now(rs.RuleSet, f"{name}.json", tmp_path):
        rules = rs.RuleSet.load(saved)
        assert list(map(repr, rules)) == expected["rules"]
        assert rules.predict(new).tolist() == run("predict", saved, NEW)[1].split() == classes
        assert rules.predict_proba(new)[:, rules.classes.index("low")] == chances
        assert [each.match for each in rules.explain(new)] == expected["matches"].split()
    columns = f"{rules.to_sql()} AS class, {rules.to_sql(probability_of='low')} AS chance"
    in_sql = duckdb.from_df(new.reset_index()).select(f"index, {columns}").order("index").df()
    assert (in_sql["class"].tolist(), in_sql["chance"].tolist()) == (classes, chances)


def test_cuts_with_groups_dates_and_special_codes(tmp_path):
    new = pd.read_csv(NEW)
    for saved in as_saved_then_and_now(rs.Cuts, "cuts.json", tmp_path):
        cuts = rs.Cuts.load(saved)
        found = {name: " ".join(f"{n:g}" for n in cuts.intervals(name, new[name])) for name in cuts}
        assert (cuts.method, found) == ("optimal", ANSWERS["intervals"])


def test_a_parquet_table():
    table, expected = rs.read_table(FOLDER / "table.parquet"), ANSWERS["table"]
    assert {c.name: " ".join(c.texts("?")) for c in table._columns()} == expected["cells"]
    assert {name: meaning.kind for name, meaning in table.schema.items()} == expected["kinds"]
    assert (table.decision, list(table.classes)) == ("risk", expected["ordered"]["risk"])
