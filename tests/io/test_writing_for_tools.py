"""What we write as RSES and ARFF is what Rseslib and Weka load."""

import re

import numpy as np
import pytest

import roughsets as rs


def written(path, values, **options):
    table = rs.DecisionTable({"a": values, "d": ["p"] * len(values)}, **options)
    rs.write_table(table, path)
    assert rs.read_table(path) == table
    return path.read_text()


def as_rseslib_loads(text):
    """It cuts value * 10^precision to a 32-bit integer, and divides by another."""
    precision = int(re.search(r"numeric (\d+)", text)[1])
    rows = text.partition("OBJECTS")[2].splitlines()[1:]
    integers = [int(float(row.split()[0]) * 10.0**precision) for row in rows]
    assert max(10**precision, *map(abs, integers)) < 2**31 - 1
    return [integer / 10**precision for integer in integers]


@pytest.mark.parametrize("values", [[0.28, 0.29, 0.57], [1.5, -2.5, 3], [0, 7, 2**31 - 2]])
def test_short_numbers_load_as_they_are(tmp_path, values):
    assert as_rseslib_loads(written(tmp_path / "t.tab", values, continuous=["a"])) == values


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3, 1e8])
def test_long_numbers_load_with_the_digits_that_fit(tmp_path, scale):
    values = np.random.default_rng(0).normal(size=50) * scale
    loaded = as_rseslib_loads(written(tmp_path / "t.tab", values))
    np.testing.assert_allclose(loaded, values, rtol=0, atol=max(1e-9, 2e-8 * scale))


@pytest.mark.parametrize(
    "values", [[0.5, 1, np.inf], [0.5, 1, -3e9], [0.5, 1, 2**31 - 1], ["x", "Null"], ["missing"]]
)
def test_what_rses_cannot_hold_is_refused(tmp_path, values):
    with pytest.raises(rs.RoughSetsError, match=r"'a' has the value .* another format"):
        written(tmp_path / "t.tab", values)
    assert not list(tmp_path.iterdir())


def test_no_quote_ends_a_cell_of_rses_early(tmp_path):
    text = written(tmp_path / "t.tab", ["it's ok", "Ann and Bo's dog", 'a 5" nail\\'])
    assert text.splitlines()[-3:] == [
        '"it\'s ok" p',
        r'"Ann and Bo\047s dog" p',
        r'"a 5\042 nail\\" p',
    ]


def test_words_in_a_saved_rses_file_stay_words(file):
    saved = (
        'TABLE table\nATTRIBUTES 2\n "a" symbolic\n "d" symbolic\nOBJECTS 2\nnull p\nMISSING q\n'
    )
    assert rs.read_table(file(saved)).column("a").decoded().tolist() == ["null", None]


def test_infinity_in_arff(tmp_path):
    text = written(tmp_path / "t.arff", [-np.inf, 0.5, np.inf])
    assert text.endswith("@data\n-Infinity,p\n0.5,p\nInfinity,p\n")
