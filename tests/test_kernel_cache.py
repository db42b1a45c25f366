"""Kernels give the right answer whatever state their cache is in."""

import os
import random
import subprocess
import sys

import numpy as np
import pytest

from roughsets._compiled import kernel
from tests.plain import ROOT

pytestmark = pytest.mark.long
IMPORT = "from roughsets._compiled import kernel\n"
MODULES = {
    "constants": "STEP = 1\n",
    "inner": IMPORT + "@kernel\ndef double(x):\n    return 2 * x\n",
    "middle": IMPORT + "import inner\n@kernel\ndef twice(x):\n    return inner.double(x)\n",
    "outer": IMPORT
    + "from constants import STEP\nfrom middle import twice\n"
    + "@kernel\ndef answer(x):\n    return twice(x) + STEP\n",
}
SCRIPT = """
import outer
from roughsets._clock import compilations
print(outer.answer(20), bool(compilations))
"""


@pytest.fixture
def answer(tmp_path):
    """Run a kernel of three files in a new process. Return its result, and whether it compiled."""
    for name, source in MODULES.items():
        (tmp_path / f"{name}.py").write_text(source)

    def run(first="", **variables):
        variables = {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": "", **variables}
        done = subprocess.run(
            [sys.executable, "-B", "-c", first + SCRIPT],
            cwd=tmp_path,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr) == (0, "")
        result, compiled = done.stdout.split()
        return int(result), compiled == "True"

    return run


def test_a_change_in_another_file_is_noticed(answer, tmp_path):
    assert [answer(), answer()] == [(41, True), (41, False)]
    (tmp_path / "inner.py").write_text(MODULES["inner"].replace("2 *", "3 *"))
    assert answer() == (61, True)
    (tmp_path / "constants.py").write_text("STEP = 2\n")
    assert answer() == (62, True)


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        (".nbi", lambda content: b""),
        (".nbi", lambda content: content[:-9]),
        (".nbc", lambda content: content[: len(content) // 2]),
        (".nbc", lambda content: random.Random(0).randbytes(len(content))),
    ],
)
@pytest.mark.long
def test_a_damaged_cache_is_rebuilt(answer, tmp_path, suffix, damage):
    answer()
    for path in tmp_path.glob(f"__pycache__/*{suffix}"):
        path.write_bytes(damage(path.read_bytes()))
    assert answer() == (41, True)
    answer()
    assert answer() == (41, False)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("room", [0, 3000])  # for nothing, or for an index but no machine code
def test_a_full_disk_is_done_without(answer, room):
    limit = f"import numba, resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    assert [answer(limit), answer()] == [(41, True), (41, True)]


@pytest.mark.skipif(sys.platform != "linux", reason="needs XDG_CACHE_HOME")
def test_no_folder_for_a_cache(answer, tmp_path):
    (tmp_path / "__pycache__").touch()
    assert answer(XDG_CACHE_HOME=str(tmp_path / "__pycache__")) == (41, True)


@kernel
def count_and_fail(calls):
    calls[0] += 1
    raise ValueError("from the kernel")


def test_a_kernel_that_raises_is_not_run_again():
    calls = np.zeros(1)
    with pytest.raises(ValueError, match="from the kernel"):
        count_and_fail(calls)
    assert calls[0] == 1
