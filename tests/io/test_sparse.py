import subprocess
import sys

import numpy as np
import pytest

import roughsets as rs


def header(width):
    attributes = "".join(f"@attribute a{j} real\n" for j in range(width - 1))
    return f"@relation t\n{attributes}@attribute d {{p,q}}\n@data\n"


@pytest.mark.parametrize("n_values", [3, 127, 128, 129, 300])
def test_sparse_rows_equal_dense_ones(file, n_values):
    rng = np.random.default_rng(n_values)
    X = rng.integers(1, n_values + 1, (2000, 4)) * (rng.random((2000, 4)) < [0, 0.1, 0.9, 1])
    rows = [[*row, rng.choice(["p", "q"])] for row in X.tolist()]
    dense = "".join(",".join(map(str, row)) + "\n" for row in rows)
    entries = ([f"{j} {x}" for j, x in enumerate(row) if x not in (0, "p")] for row in rows)
    sparse = "".join("{" + ",".join(each) + "}\n" for each in entries)
    assert rs.read_table(file(header(5) + sparse)) == rs.read_table(file(header(5) + dense))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_cell_costs_a_few_bytes(file):
    script = """
import sys, roughsets as rs
for path in sys.argv[1:]:
    rs.read_table(path)
    print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""
    rows = "".join(f"{{{i % 1999} 1,1999 {'pq'[i % 2]}}}\n" for i in range(1000))
    paths = [file(header(2000) + rows * n, f"{n}.arff") for n in (1, 25)]
    done = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, check=True)
    before, after = map(int, done.stdout.split())
    assert (after - before) * 1024 < 4 * 2000 * 25_000  # 3.4 with the oldest Arrow


def test_the_limit_is_checked_before_any_row_is_read(file):
    with pytest.raises(rs.RoughSetsError, match="over 500,000,000 cells"):
        rs.read_table(file(header(5000) + "{faulty\n" + "{}\n" * 100_000))
