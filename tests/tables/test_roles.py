"""The columns that give groups and counts, and identifiers that repeat."""

import pickle

import numpy as np
import pandas as pd
import pytest

import roughsets as rs

STONES = pd.DataFrame({
    "treatment": list("AABBAABBC"),
    "size": ["small"] * 4 + ["large"] * 4 + [None],
    "cured": ["yes", "no"] * 4 + ["maybe"],
    "n": [81, 6, 234, 36, 192, 71, 55, 25, 0],
})  # fmt: skip


def spelled_out(frame):
    return rs.DecisionTable(frame.loc[frame.index.repeat(frame["n"])].drop(columns="n"))


def clinic(name="patient", n_patients=40):
    rng = np.random.default_rng(0)
    patients = np.repeat(np.arange(n_patients), 240 // n_patients)
    is_ill = (rng.random(n_patients) < 0.5)[patients]
    return pd.DataFrame({name: patients, "x": rng.normal(size=240) + 2 * is_ill, "ill": is_ill})


def test_counts_give_the_answers_of_the_rows_spelled_out():
    counted, plain = rs.DecisionTable(STONES, counts="n"), spelled_out(STONES)
    assert counted == plain
    assert counted.classes == {"no": 138, "yes": 562}
    for answer in rs.rank, rs.find_reduct, lambda t: rs.induce_rules(t, kind="majority"):
        assert answer(counted).to_dict() == answer(plain).to_dict()
    for found in rs.find_simpson(counted, "treatment"), rs.find_simpson(plain, "treatment"):
        assert [round(each.odds_ratio, 2) for each in found] == [0.69]


def test_each_counted_object_is_an_observation():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(12, 4))).add_prefix("x")  # fine, as copies would be
    frame = frame.assign(d=frame["x2"] > 0, n=2000)
    table = rs.DecisionTable(frame, counts="n")
    assert rs.select_attributes(table).scores["x2"] > 1000
    assert rs.evaluate_rules(table, folds=2).accuracy == 1


def test_text_that_differs_in_each_counted_row_is_no_identifier():
    frame = {"drug": list("abcdef"), "dose": [1, 2] * 3, "d": list("yynnyn"), "n": [9] * 6}
    assert rs.DecisionTable(frame, counts="n").conditions == ("drug", "dose")


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([1, -1], "row 2 has -1"),
        ([1, 0.5], "row 2 has 0.5"),
        ([None, 3], "row 1 has none"),
        ([0, 0], "add up to 0"),
        ([1, 10**12], "up to 1,000,000,000,001"),
    ],
)
def test_counts_that_are_none_are_refused(counts, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        rs.DecisionTable({"a": [0, 1], "d": ["x", "y"], "n": counts}, counts="n")


@pytest.mark.parametrize("options", [{"decision": "n"}, {"groups": "n"}, {"ignore": "n"}], ids=str)
def test_a_column_has_one_role(options):
    with pytest.raises(rs.RoughSetsError, match="another role"):
        rs.DecisionTable(STONES, counts="n", **options)


@pytest.mark.parametrize("suffix", ["parquet", "arff", "tab", "csv", "xlsx"])
def test_roles_survive_take_cuts_and_saving(suffix, tmp_path):
    frame = clinic("bed").assign(n=np.arange(240) % 3)
    table = rs.DecisionTable(frame, "ill", groups="bed", counts="n")
    table = rs.discretize(table.take(np.arange(len(table)) % 7 > 0), "frequency")
    rs.write_table(table, path := tmp_path / f"t.{suffix}")
    named = {"groups": "bed", "counts": "n"} if suffix in ("csv", "xlsx") else {}
    again = rs.read_table(path, **named)
    assert (again == table, again.set_aside, len(again)) == (True, ("bed", "n"), 205)
    assert again.column("bed").texts("").tolist() == table.column("bed").texts("").tolist()
    assert "value of bed" in repr(rs.evaluate_rules(again, folds=2))


def test_the_commands_take_the_roles(run, tmp_path):
    STONES.to_csv(stones := tmp_path / "stones.csv", index=False)
    clinic("bed").to_csv(beds := tmp_path / "beds.csv", index=False)
    assert "700 objects" in run("describe", stones, "--counts", "n")[1]
    assert "value of bed count as one group" in run("select", beds, "--group-by", "bed")[1]
    assert "--group-by does not go" in run("select", beds, "--group-by=bed", "--engine=duckdb")[2]


@pytest.mark.parametrize("name", ["patient_id", "subject", "CustomerID", "Order No"])
def test_an_identifier_that_repeats_is_not_learned_from_but_stays_a_condition(name):
    frame = clinic(name)
    table = rs.DecisionTable(frame)
    assert table.conditions == (name, "x")
    assert list(rs.select_attributes(table)) == ["x"]
    assert rs.induce_rules(table, "concise").attributes == ("x",)
    assert rs.find_cuts(table, "optimal")[name] == ()
    selector = rs.ReductSelector().fit(frame[[name, "x"]], frame["ill"])
    assert (list(selector.selection_), name in selector.reason_) == (["x"], True)


def test_few_values_or_a_stated_type_keep_it_an_attribute():
    stores = rs.DecisionTable(clinic("store_id", n_patients=6).sample(frac=1, random_state=0))
    patients = rs.DecisionTable(clinic().sample(frac=1, random_state=0), symbolic="patient")
    for table in stores, patients:
        assert table.conditions[0] in rs.select_attributes(table)


def test_a_pickle_holds_no_labels_of_groups():
    frame = clinic()
    names = [f"secret {each}" for each in frame["patient"]]
    for estimator in rs.RuleClassifier(), rs.ReductSelector(), rs.Discretizer("optimal"):
        assert b"secret" not in pickle.dumps(
            estimator.fit(frame[["x"]], frame["ill"], groups=names)
        )
