import io

import numpy as np
import pytest
import scipy.io
import scipy.sparse

import roughsets as rs
from roughsets.io.limits import LIMITS

X = np.array([[1, 0, -3], [2, 1, 0], [3, 0, 300], [4, 1, 0], [5, 0, 0], [6, 0, 0]], float)
Y = np.array([[1, 2, 1, 2, 1, 1]]).T


def saved(**variables):
    stream = io.BytesIO()
    scipy.io.savemat(stream, variables, do_compression=True)
    return stream.getvalue()


@pytest.mark.parametrize("kind", [np.asarray, scipy.sparse.csc_array])
@pytest.mark.parametrize("values", [X, X / 8, X > 0, np.where(X == 300, np.nan, X)])
@pytest.mark.parametrize("classes", [Y, Y.T, scipy.sparse.csc_array(Y * 1.0)])
def test_dense_and_sparse_matrices(file, kind, values, classes):
    table = rs.read_table(file(saved(X=kind(values), Y=classes, other="text")))
    assert (table.conditions, table.decision) == (("x0", "x1", "x2"), "y")
    found = np.array([column.decoded() for column in table._columns()], float).T
    np.testing.assert_array_equal(found, np.hstack([values, Y]))


@pytest.mark.parametrize("dtype", [object, str])
def test_classes_in_words(file, dtype):
    table = rs.read_table(file(saved(X=X, Y=np.array(["no", "yes", "no"] * 2, dtype))))
    assert table.classes == {"no": 4, "yes": 2}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (saved(fea=X, gnd=Y), "but it holds 'fea', 'gnd'"),
        (saved(X=X.T, Y=Y), "X has 3 rows.* 6 by 1"),
        (saved(X=X, Y=Y.reshape(3, 2)), "3 by 2"),
        (saved(X=X * 1j, Y=Y), "real numbers"),
        (saved(X={"field": X}, Y=Y), "real numbers"),
        (saved(X=X, Y=Y * 1j), "one number or one text"),
        (saved(X=X, Y=Y)[:-9], "damaged or cut short"),
        (b"MATLAB 7.3 MAT-file".ljust(512) + b"\x89HDF\r\n\x1a\n", "HDF5.*-v7"),
        (saved(X=scipy.sparse.csc_array((10**6, 1000)), Y=Y), "500,000,000 cells"),
    ],
    ids=range(9),
)
def test_faults_are_named(file, data, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        rs.read_table(file(data))


@pytest.mark.parametrize("kind", [np.asarray, scipy.sparse.csc_array])
def test_the_unpacked_size_is_limited(file, monkeypatch, kind):
    monkeypatch.setitem(LIMITS, "bytes once unpacked", 100)
    with pytest.raises(rs.RoughSetsError, match="over 100 bytes"):
        rs.read_table(file(saved(X=kind(X / 8), Y=Y)))


def test_the_benchmarks(corpus):
    paths = sorted((corpus / "arena/wide").glob("*.mat"))
    assert paths
    for path in paths:
        table, arrays = rs.read_table(path), scipy.io.loadmat(path)
        found = np.array([column.decoded() for column in table._columns()]).T
        assert np.array_equal(found, np.hstack([arrays["X"], arrays["Y"]])), path.name
