"""A program's standard streams and exit code. Nothing that befalls them ends in a traceback."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress

from roughsets._display import SPELLED_OUT
from roughsets._interruptions import is_interruption
from roughsets.errors import MissingExtra, RoughSetsError


def exit_code(name: str, program: Callable[[], int]) -> int:
    """Run a program. Return its code, or 2 after an error in one line, or 130 after Ctrl-C."""
    streams = [each for each in (sys.stdout, sys.stderr) if isinstance(each, io.TextIOWrapper)]
    for stream in streams:
        stream.reconfigure(errors=SPELLED_OUT)
    try:
        code = program()
        show("", end="", flush=True)
        return code
    except BrokenPipeError:  # the reader, such as head, has seen enough
        return 0
    except (Exception, KeyboardInterrupt) as error:
        if is_interruption(error):
            _complain(f"{name}: Stopped.")
            return 130
        if not isinstance(error, RoughSetsError | MissingExtra | OSError):
            raise
        _complain(f"{name}: {error}")
        return 2
    finally:
        for stream in streams:
            try:
                stream.flush()
            except OSError:  # Python would try again at exit, and report that too
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def show(line: object, *, end: str = "\n", flush: bool = False) -> None:
    """Print to standard output, or raise an error that names it."""
    text = str(line)
    try:
        print(text, end=end, flush=flush)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RoughSetsError(f"Cannot write to standard output: {error.strerror}.") from None


@contextmanager
def showing_help() -> Iterator[None]:
    """Pass what argparse prints through `show`, since argparse ignores a failure to write."""
    printed = io.StringIO()
    try:
        with redirect_stdout(printed):
            yield
    finally:
        if printed.tell():
            show(printed.getvalue(), end="", flush=True)


def _complain(message: str) -> None:
    with suppress(OSError):  # standard error may be on the same full disk
        print(message, file=sys.stderr)
