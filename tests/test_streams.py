"""Output to a full disk, to a pipe or to a device."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import roughsets as rs
from roughsets._files import replacing
from tests.plain import EXAMPLES, ROOT

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's devices"),
]
FLU = EXAMPLES / "flu.csv"
TABLE = rs.DecisionTable({"a": ["p", "q"], "d": ["y", "n"]})
CSV = b"a,d\np,y\nq,n\n"


def python(*arguments, unbuffered="", **streams):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, env=environment, **streams)


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "command",
    [("roughsets", "measure", FLU), ("roughsets", "--help"), ("proofs", "--help")],
    ids=lambda command: " ".join(command[:2]),
)
def test_standard_output_on_a_full_disk(command, unbuffered):
    with Path("/dev/full").open("wb") as full:
        done = python("-m", *command, unbuffered=unbuffered, stdout=full, stderr=subprocess.PIPE)
    lines = done.stderr.decode().splitlines()
    errors = [line for line in lines if not line.startswith("Note:") and "compiling" not in line]
    assert errors == [f"{command[0]}: Cannot write to standard output: No space left on device."]
    assert done.returncode == 2


def test_both_streams_on_a_full_disk():
    with Path("/dev/full").open("wb") as full:
        assert python("-m", "roughsets", "measure", FLU, stdout=full, stderr=full).returncode == 2


def test_a_reader_that_has_left_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    done = python("-m", "roughsets", "--help", stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.fixture
def pipe(tmp_path):
    """Make a named pipe. Return its path, and a function that returns what has come through."""
    readers = []

    def make(name):
        os.mkfifo(tmp_path / name)
        readers.append(os.open(tmp_path / name, os.O_RDONLY | os.O_NONBLOCK))
        return tmp_path / name, lambda: os.read(readers[-1], 2**16)

    yield make
    for reader in readers:
        os.close(reader)


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "xlsx", "parquet", "arff", "tab"])
def test_a_named_pipe_is_written_into(pipe, file, suffix):
    path, received = pipe(f"pipe.{suffix}")
    rs.write_table(TABLE, path)
    assert stat.S_ISFIFO(path.stat().st_mode)
    copy = rs.read_table(file(received(), f"copy.{suffix}"))
    assert copy.to_pandas().to_dict("list") == {"a": ["p", "q"], "d": ["y", "n"]}


def test_a_pipe_gets_nothing_of_a_failed_file(pipe):
    path, received = pipe("pipe")

    def fail_halfway():
        with replacing(path) as stream:
            stream.write(b"half")
            raise KeyError

    with pytest.raises(KeyError):
        fail_halfway()
    assert received() == b""


def test_a_device_is_written_into():
    screen, terminal = os.openpty()
    try:
        rs.write_table(TABLE, os.ttyname(terminal), "csv")
        os.write(terminal, b"\0")
        received = b""
        while not received.endswith(b"\0"):
            received += os.read(screen, 100)
        assert received[:-1].split() == CSV.split()
    finally:
        os.close(screen)
        os.close(terminal)


def test_saving_to_standard_output_keeps_what_else_is_there(file):
    script = """
import roughsets as rs
print("before")
rs.write_table(rs.DecisionTable({"a": ["p", "q"], "d": ["y", "n"]}), "/dev/stdout", "csv")
print("after")
"""
    expected, log = b"before\n" + CSV + b"after\n", file("earlier\n")
    assert python("-c", script, stdout=subprocess.PIPE).stdout == expected
    with log.open("ab") as appended:
        python("-c", script, stdout=appended)
    assert log.read_bytes() == b"earlier\n" + expected
