"""Kernels give the right answer whatever state their cache is in."""

import os
import random
import shutil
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
        usual = {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": "", "ROUGHSETS_COMPILE": "1"}
        variables = usual | variables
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
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content[:999] + random.Random(0).randbytes(9) + content[1008:],
    ],
)
def test_a_damaged_cache_is_rebuilt(answer, tmp_path, damage):
    answer()
    (path,) = tmp_path.glob("__pycache__/*.nbc")
    path.write_bytes(damage(path.read_bytes()))
    assert [answer(), answer()] == [(41, True), (41, False)]


def test_two_processes_that_save_other_types_leave_the_code_of_both(answer, tmp_path):
    # Each starts from an empty folder, as two would that run at the same moment.
    for_floats = "import outer; assert outer.answer(0.25) == 1.5\n"
    folders = [tmp_path / name for name in ("one", "other")]
    answer(NUMBA_CACHE_DIR=str(folders[0]))
    answer(for_floats, NUMBA_CACHE_DIR=str(folders[1]))
    shutil.copytree(*folders, dirs_exist_ok=True)
    assert answer(for_floats, NUMBA_CACHE_DIR=str(folders[1])) == (41, False)


def test_little_work_is_not_compiled(answer, tmp_path):
    assert answer(ROUGHSETS_COMPILE="") == (41, False)
    assert not list(tmp_path.glob("__pycache__/*.nbc"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("room", [0, 3000])  # for nothing, or for a part of the machine code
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
