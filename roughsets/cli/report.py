"""Write the whole analysis of a table as one HTML page.

example:
  roughsets report zoo.csv -o report.html
"""

import os
import shlex
import subprocess
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import roughsets as rs
from roughsets.cli.common import (
    Output,
    add_table_arguments,
    as_argument,
    check_apart,
    note,
    read,
    table_arguments,
)


def add_arguments(parser: ArgumentParser) -> None:
    """Add the page and the time that it may take."""
    add_table_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", default="report.html", metavar="FILE", help="default: report.html")
    add("--title", help="default: the file's name")
    add(
        "--time-limit", type=float, default=20, metavar="SECONDS", help="for searches (default: 20)"
    )


def run(arguments: Namespace) -> Output:
    """Write the page, and print its findings."""
    check_apart(arguments.file, arguments.output)
    file_name = None if arguments.file == "-" else Path(arguments.file).name
    title = arguments.title or file_name
    result = rs.report(read(arguments), title=title, time_limit=arguments.time_limit)
    replace(result, _command=partial(_command, arguments)).save(arguments.output)
    note(f"Wrote {arguments.output}.")
    return Output.of(result)


def _command(arguments: Namespace, text: str, attributes: Sequence[str] = ()) -> str:
    """Spell a command with its options, for this system's shell and for the page's table."""
    name, *options = text.split()
    words = ["roughsets", name, *table_arguments(arguments), *options]
    if attributes:
        words.append(f"--attributes={as_argument(attributes)}")
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
