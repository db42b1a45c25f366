"""Ctrl-C, under whatever name it arrives."""


def is_interruption(error: BaseException | None) -> bool:
    """Say whether Ctrl-C caused an error. Compiled code wraps it, numba's in a `SystemError`."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None
