import pandas as pd
import pytest

import roughsets as rs

VERSION_1 = """{"format": "roughsets.cuts", "version": 1, "method": "mdlp",
"cuts": {"größe": [0.30000000000000004, 2], "flat": []}, "notes": ["A note."]}"""


def test_version_1_opens_whole(file):
    cuts = rs.Cuts.load(file(VERSION_1))
    assert (dict(cuts), cuts.method, cuts.notes) == (
        {"größe": (0.1 + 0.2, 2), "flat": ()},
        "mdlp",
        ("A note.",),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VERSION_1.replace('"version": 1', '"version": 4'), "later version"),
        (VERSION_1[:50], "no file of cuts"),
        ('{"x": ["low"]}', "finite number"),
        ('{"x": [NaN]}', "finite number"),
        ("[1]", "not a JSON object"),
    ],
)
def test_bad_files(file, text, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        rs.Cuts.load(file(text))


def test_new_data_is_matched_by_name_and_a_value_on_a_cut_goes_under_it():
    frame = pd.DataFrame({"age": [-5, 18, 19, 65, 200], "sex": list("mfmfm"), "d": list("aabba")})
    for new in (frame, rs.DecisionTable(frame)):
        cut = rs.Cuts({"age": [18, 65]}).apply(new).to_pandas()
        assert cut["age"].cat.codes.tolist() == [0, 0, 1, 1, 2]
        assert cut["sex"].tolist() == list("mfmfm")
    with pytest.raises(rs.RoughSetsError, match="'weight'"):
        rs.Cuts({"weight": [1]}).apply(rs.DecisionTable(frame))


def test_labels_are_exactly_the_cuts():
    cuts = rs.Cuts({"close": [1.00000001, 1.00000002], "long": [1 / 3], "large": [1234567.5]})
    assert [cuts.labels(name)[1] for name in cuts] == [
        "(1.00000001, 1.00000002]",
        "(0.3333333333333333, inf)",
        "(1234567.5, inf)",
    ]
