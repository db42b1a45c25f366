"""Parsing the command line, and turning what a command returns or raises into output."""

import argparse
import gc
import json
import sys
import warnings
from collections.abc import Sequence
from contextlib import ExitStack

import roughsets as rs
from roughsets.cli import (
    compare,
    describe,
    discretize,
    measure,
    predict,
    prove,
    reduct,
    refute,
    report,
    rules,
    select,
    simpson,
    study,
)
from roughsets.cli.common import note
from roughsets.cli.console import exit_code, show, showing_help

#: Each has a docstring whose first line is its summary, `add_arguments` and `run`.
_COMMANDS = (
    describe,
    select,
    measure,
    compare,
    reduct,
    discretize,
    study,
    rules,
    predict,
    simpson,
    prove,
    refute,
    report,
)

_EXAMPLES = """examples:
  roughsets describe zoo.csv
  roughsets select zoo.csv -d type
  roughsets reduct zoo.csv -d type
  roughsets report zoo.csv -o report.html
"""


def _parser() -> argparse.ArgumentParser:
    as_written = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="roughsets",
        description="Rough-set analysis of decision tables.",
        epilog=_EXAMPLES,
        formatter_class=as_written,
    )
    parser.add_argument("--version", action="version", version=f"roughsets {rs.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        summary, _, examples = (module.__doc__ or "").partition("\n\n")
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(
            name, help=summary, description=summary, epilog=examples, formatter_class=as_written
        )
        command.add_argument("--json", action="store_true", help="print the result as JSON")
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Returns 0, or 2 for wrong input or failed output, or 130 after Ctrl-C."""
    if argv is not None:
        return exit_code("roughsets", lambda: _run(argv))
    # The process is ours and ends soon. Collecting among numba's many objects, during its
    # import and again at exit, would take a quarter of a short run.
    gc.set_threshold(200_000)
    code = exit_code("roughsets", lambda: _run(sys.argv[1:]))
    gc.freeze()
    return code


def _run(argv: Sequence[str]) -> int:
    parser = _parser()
    with showing_help():
        arguments, rest = parser.parse_known_args(argv or ["--help"])
    if "sets" in arguments and not any(each.startswith("-") for each in rest):
        arguments.sets += rest  # argparse leaves a list of operands empty once an option intervenes
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    with ExitStack() as arguments.resources:  # such as a connection to an engine
        arguments.resources.enter_context(warnings.catch_warnings())
        warnings.showwarning = lambda message, *_: note(str(message))
        output = arguments.run(arguments)
        if arguments.json:
            show(json.dumps(output.data(), indent=2, allow_nan=False))
        else:
            for line in output.lines():
                show(line)
    return 0
