"""A kernel that starts as plain Python gives the answers of the compiled one."""

import signal
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

import roughsets as rs
from roughsets import _clock
from roughsets._compiled import in_parallel, interpreting, kernel
from tests import both_ways as plugin
from tests.both_ways import both_ways  # noqa: F401


@pytest.fixture
def on_first_use(monkeypatch):
    """Return a function that makes a kernel as a new user has it, with no code on disk."""
    monkeypatch.undo()
    monkeypatch.delenv("ROUGHSETS_COMPILE", raising=False)
    monkeypatch.setattr("roughsets._compiled.cache.CodeFiles.exist", lambda _: False)
    monkeypatch.setattr(interpreting, "_SECONDS_TO_COMPILE", 60)
    return kernel


def add_up(numbers, calls):
    calls[0] += 1
    total = numbers[0]
    for i in range(1, len(numbers)):
        total += numbers[i]
    return total


@pytest.mark.parametrize(
    ("numbers", "is_compiled"),
    [([1, 2], False), ([200, 100], True), ([0] * 2**18, True)],
    ids=["little work", "an overflow", "much work"],
)
def test_a_call_counts_once_whichever_way_it_ends(on_first_use, numbers, is_compiled):
    function, calls = on_first_use(add_up), np.zeros(1)
    total = function(np.array(numbers, np.uint8), calls)
    assert (total, type(total), calls[0]) == (sum(numbers), int, 1)
    assert bool(function.compiled.signatures) == is_compiled


def test_a_call_that_runs_out_of_time_is_undone(on_first_use, monkeypatch):
    monkeypatch.setattr(interpreting, "_SECONDS_TO_COMPILE", 1e-12)
    function, calls = on_first_use(add_up), np.zeros(1)
    assert (function(np.arange(3, dtype=np.uint8), calls), calls[0]) == (3, 1)
    assert function.compiled.signatures


def test_a_time_limit_does_not_count_interpreting(on_first_use, monkeypatch):
    ticks = count()
    monkeypatch.setattr(interpreting, "time", SimpleNamespace(perf_counter=lambda: 9 * next(ticks)))
    monkeypatch.setattr(_clock, "time", SimpleNamespace(monotonic=lambda: 0))
    before = _clock.now()
    on_first_use(add_up)(np.ones(2, np.uint8), np.zeros(1))
    assert before - _clock.now() == pytest.approx(9 * (next(ticks) - 1))


def test_work_that_will_be_repeated_is_compiled_sooner(on_first_use):
    function = on_first_use(add_up)
    function(np.ones(4, np.uint8), np.zeros(1))
    assert not function.compiled.signatures
    with interpreting.repeated(1e12):
        function(np.ones(4, np.uint8), np.zeros(1))
    assert function.compiled.signatures


def test_work_that_threads_share_is_compiled(on_first_use):
    function = on_first_use(add_up)
    totals = in_parallel(lambda part: function(np.ones(4, np.uint8)[part], np.zeros(1)), 4, 1e6)
    assert sum(totals) == 4
    assert function.compiled.signatures


@pytest.mark.long
def test_the_kernels_of_a_report_run_both_ways(monkeypatch):
    monkeypatch.setattr(interpreting, "_SECONDS_TO_COMPILE", 5)
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=(120, 3)), rng.integers(-2, 3, (120, 3))])
    table = rs.DecisionTable.from_arrays(X, X[:, 0] + X[:, 4] + rng.normal(size=120) / 2 > 0)
    plugin.errors.clear()
    rs.report(table, time_limit=None)
    names = {name.rpartition(".")[2] for name in plugin.compared}
    assert names >= {"_add_up", "_cut_each", "collect_verified", "merge_by_chi_squared", "renumber"}
    assert not plugin.errors


def sum_in_arrays(count):
    total = np.zeros(1)
    for i in range(count):
        total[0] += i**0.5
    return total, total.copy()


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer that sends a signal")
def test_ctrl_c_within_a_kernel_that_returns_arrays_stays_ctrl_c(on_first_use, monkeypatch):
    monkeypatch.setattr(interpreting, "_SECONDS_TO_COMPILE", 0)
    function = on_first_use(sum_in_arrays)
    function(1)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    calls = map(function, [10**7] * 1000)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
    try:
        with pytest.raises(KeyboardInterrupt):
            list(calls)
    finally:
        signal.signal(signal.SIGVTALRM, before)
