"""A plugin that runs small calls of each kernel as plain Python too, and compares the answers.

Give it to pytest as ``-p tests.both_ways``.
"""

from collections import Counter

import numpy as np
import pytest

from roughsets._compiled import interpreting, kernels

CALLS_A_TEST = 3
SECONDS_A_CALL = 0.02
#: How often each kernel was compared, and the errors that ended its interpretation.
compared, errors = Counter(), Counter()


def same(one, other):
    if isinstance(one, tuple | list):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, np.ndarray) and one.dtype != other.dtype:
        return False
    if np.asarray(one).dtype.kind == "f":  # the logarithms of two libraries differ in the last bit
        return np.allclose(one, other, rtol=1e-12, atol=1e-13, equal_nan=True)
    return np.array_equal(one, other)


def run_both_ways(kernel, arguments):
    name = f"{kernel.__module__}.{kernel._function.__name__}"
    arrays = [each for each in interpreting._arrays_in(arguments) if each.flags.writeable]
    if sum(each.size for each in arrays) > interpreting._MOST_CELLS:
        return kernel.compiled(*arguments)
    before = [each.copy() for each in arrays]
    interpreter = interpreting.Interpreter(kernel._function)
    try:
        plain = interpreter.run(arguments)
    except interpreting.GivingUp as error:
        if error.__cause__ and not isinstance(error.__cause__, interpreting.GivingUp):
            errors[f"{name}: {error.__cause__!r:.90}"] += 1
        return kernel.compiled(*arguments)
    after = [each.copy() for each in arrays]
    for array, content in zip(arrays, before, strict=True):
        array[...] = content
    result = kernel.compiled(*arguments)
    compared[name] += 1
    if not (same(plain, result) and type(plain) is type(result) and same(after, arrays)):
        pytest.fail(f"{name} differs as plain Python: {plain!r:.200} against {result!r:.200}")
    return result


@pytest.fixture(autouse=True)
def both_ways(monkeypatch):
    calls, usual = Counter(), kernels._Kernel.__call__

    def call(kernel, *arguments):
        if interpreting.Interpreter.is_running():
            return usual(kernel, *arguments)
        calls[kernel] += 1
        if calls[kernel] > CALLS_A_TEST or interpreting._thread.repeats == np.inf:
            return kernel.compiled(*arguments)
        return run_both_ways(kernel, arguments)

    monkeypatch.setattr(interpreting, "_SECONDS_TO_COMPILE", SECONDS_A_CALL)
    monkeypatch.setattr(kernels._Kernel, "__call__", call)


def pytest_terminal_summary(terminalreporter):
    terminalreporter.line(f"{compared.total():,} calls of {len(compared)} kernels ran both ways.")
    for error, count in errors.items():
        terminalreporter.line(f"{count:,} had to be compiled: {error}")
