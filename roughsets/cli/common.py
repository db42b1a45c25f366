"""What the commands share: the table's arguments, lists of names, notes and output."""

from __future__ import annotations

import csv
import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import roughsets as rs
from roughsets._files import replacing
from roughsets.errors import Routine, counted, listed

if TYPE_CHECKING:
    from roughsets.schema import Column, Source

METHODS = "optimal, joint, mdlp, width, frequency, chimerge, caim, 1r, discernibility or auto"
#: The table's options that `read_table` takes as they are, and then the others.
_PASSED = "continuous ignore counts format encoding separator header decimal date_format sheet"
_TABLE_OPTIONS = f"decision group_by symbolic missing {_PASSED}"


class Output(NamedTuple):
    """A command's result in both forms. Only the one that is asked for is made."""

    data: Callable[[], dict[str, Any]]
    lines: Callable[[], Iterable[object]]

    @classmethod
    def of(cls, result: Any) -> Output:
        """Show a result object as it shows itself."""
        return cls(result.to_dict, lambda: [result])

    @classmethod
    def in_full(cls, result: Any) -> Output:
        """Show a result object with all its rows."""
        return cls(result.to_dict, lambda: [result.to_text()])

    def followed_by(self, key: str, result: Any) -> Output:
        """Add another result object, under `key` in JSON."""
        return Output(
            lambda: {**self.data(), key: result.to_dict()}, lambda: [*self.lines(), "", result]
        )


def note(*sentences: str) -> None:
    """Tell the user something that is no part of the result, if it could change what they do."""
    for sentence in sentences:
        if not isinstance(sentence, Routine):
            print(f"Note: {sentence}", file=sys.stderr)


def names(text: str) -> list[str]:
    """Split ``a,b`` as a line of CSV, so that a name with a comma can stand in quotes."""
    rows = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True)
    return [name.strip() for row in rows for name in row]


def as_argument(items: Iterable[str]) -> str:
    """Join names, so that `names` splits them again."""
    line = io.StringIO()
    csv.writer(line).writerow(items)
    return line.getvalue().removesuffix("\r\n")


def codes(text: str) -> list[float]:
    """Read a list of numbers."""
    return list(map(float, names(text)))


def costs(items: list[str] | None) -> dict[str, float] | None:
    """Read names, each with a number."""
    try:
        pairs = (item.rpartition("=") for item in items or ())
        return {name.strip(): float(cost) for name, _, cost in pairs} or None
    except ValueError:
        raise rs.RoughSetsError(f"--costs takes NAME=NUMBER, not {listed(items or ())}.") from None


def attributes(text: str | None, table: rs.DecisionTable) -> list[str]:
    """Return the attributes that an argument names (default: all)."""
    if text is None:
        return list(table.conditions)
    return [text] if text in table.conditions else names(text)


def _order(text: str) -> dict[str, list[str]]:
    columns, values = text.split("=", 1)
    return dict.fromkeys(names(columns), names(values))


def _header(text: str) -> bool | int:
    if text in ("yes", "no"):
        return text == "yes"
    return int(text)


_header.__name__, _order.__name__ = "header", "order"  # argparse quotes the name in its error


def add_table_arguments(parser: ArgumentParser, *, several: bool = False) -> None:
    """Add FILE, the decision, and an option to override each guess."""
    if several:
        parser.add_argument("files", nargs="+", metavar="FILE", help="tables in any format")
    else:
        parser.add_argument(
            "file", metavar="FILE", help="a table in any format; - for standard input"
        )
    parser.add_argument(
        "-d", "--decision", metavar="NAME", help="default: the file's, else the last column"
    )
    add = parser.add_argument
    add("--group-by", metavar="NAME", help="the column that says which rows belong together")
    add("--counts", metavar="NAME", help="the column that says how many objects a row stands for")
    add = parser.add_argument_group("overriding a guess").add_argument
    lists: dict[str, Any] = {"type": names, "action": "extend", "metavar": "A,B"}
    add("--symbolic", **lists, help="columns that hold codes, or 'all'")
    add("--continuous", **lists, help="columns that hold measurements")
    add("--ignore", **lists, help="columns to leave out")
    add("--missing", **lists, help="further marks for a missing value; A=0 for one column")
    add("--order", type=_order, action="append", metavar="A,B=LOW,HIGH", help="values in order")
    add(
        "--format",
        help="csv, xlsx, xls, ods, parquet, mat, arff, keel, rses, rseslib, orange, isf, lers, c45",
    )
    add("--encoding", help="such as utf-8, cp1252 or gbk")
    add("--separator", metavar="CHAR", help="one character, 'tab' or 'space'")
    add("--header", type=_header, metavar="yes|no|LINE", help="whether, or where, names stand")
    add("--decimal", choices=[".", ","], metavar=".|,", help="the decimal mark")
    add("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y")
    add("--sheet", help="a workbook's sheet, by name or by position from 0")
    add("--keep-case", action="store_true", help="keep yes, Yes and YES apart")


def _marks(items: list[str]) -> dict[str | None, list[str]]:
    """Sort marks by the column that they name, as in glucose=0. None stands for all columns."""
    marks: dict[str | None, list[str]] = {}
    for item in items:
        name, _, mark = item.rpartition("=")
        marks.setdefault(name or None, []).append(mark if name else item)
    return marks


def reading_options(arguments: Namespace) -> dict[str, Any]:
    """Return the overrides as `read_table` takes them."""
    orders = {name: values for each in arguments.order or () for name, values in each.items()}
    return {
        "symbolic": "all" if arguments.symbolic == ["all"] else arguments.symbolic,
        "order": orders or None,
        "groups": arguments.group_by,
        "missing": _marks(arguments.missing or []),
        "merge_case": not arguments.keep_case,
        **{name: getattr(arguments, name) for name in _PASSED.split()},
    }


def table_arguments(arguments: Namespace) -> Iterator[str]:
    """Spell the file and its options again, so that any command reads the same table."""
    yield arguments.file
    for name in _TABLE_OPTIONS.split():
        value = getattr(arguments, name)
        if isinstance(value, bool):
            value = "yes" if value else "no"
        if value is not None:
            text = as_argument(value) if isinstance(value, list) else value
            yield f"--{name.replace('_', '-')}={text}"
    for order in filter(None, arguments.order or ()):
        yield f"--order={as_argument(order)}={as_argument(next(iter(order.values())))}"
    if arguments.keep_case:
        yield "--keep-case"


def read(arguments: Namespace) -> rs.DecisionTable:
    """Read the table that the arguments describe, and say what was guessed."""
    table = rs.read_table(arguments.file, arguments.decision, **reading_options(arguments))
    note(*table.notes)
    return table


def opened_file(arguments: Namespace) -> AbstractContextManager[Source]:
    """Open the file, for a command that can do without a decision of classes."""
    from roughsets.io import opened

    needed = (arguments.decision,) if arguments.decision else ()
    return opened(arguments.file, needed=needed, **reading_options(arguments))


def note_leaks(table: Any, suspects: Iterable[str]) -> None:
    """Warn as the report does, if the table is in memory and has classes."""
    from roughsets.associations import leaks_among, on_leaks

    if isinstance(table, rs.DecisionTable) and (leaks := leaks_among(table, suspects)):
        note(f"{on_leaks(leaks, table.decision)} To do without, see --ignore.")


def read_new(arguments: Namespace, schema: rs.Schema, needed: Sequence[str]) -> Source:
    """Read every row of the file, for fitted cuts or rules. It needs no decision."""
    from roughsets.io import read_new_rows

    source = read_new_rows(arguments.file, schema, needed, **reading_options(arguments))
    note(*source.notes)
    return source


def save_rows(source: Source, changed: dict[str, Column], arguments: Namespace) -> None:
    """Write the file's rows as they were, but for some columns that are `changed` or new."""
    from roughsets.io import as_written, write_columns

    if not arguments.output:
        return
    kept = [each for each in source.columns if each.name not in (arguments.ignore or ())]
    columns = [changed.get(each.name) or as_written(each, source) for each in kept]
    in_file = {each.name for each in source.columns}
    added = [column for name, column in changed.items() if name not in in_file]
    write_columns([*columns, *added], arguments.output)
    note(f"Wrote {arguments.output}.")


def add_scoring_argument(parser: ArgumentParser) -> None:
    """Add the way in which held-out rows are scored."""
    parser.add_argument(
        "--scoring",
        metavar="NAME",
        help="balanced_accuracy (default), accuracy, or one of scikit-learn's, such as roc_auc",
    )


def add_cut_argument(parser: ArgumentParser) -> None:
    """Add the way in which continuous attributes are cut."""
    parser.add_argument("--discretize", metavar="METHOD", help=f"{METHODS} (default: optimal)")


def symbolic(
    table: rs.DecisionTable, arguments: Namespace, used: Iterable[str] | None = None
) -> rs.DecisionTable:
    """Cut the continuous attributes, if any is `used`, and say how and at what cost."""
    if not set(table.continuous).intersection(table.conditions if used is None else used):
        return table
    cuts = rs.find_cuts(table, arguments.discretize or "optimal")
    discretized = cuts.apply(table)
    if arguments.discretize != "auto":
        gamma = rs.uncertainty(discretized).gamma
        note(
            f"Discretized by {cuts.method}: {counted(cuts.total, 'cut')}, and γ is {gamma:.2f}."
            " The results hold for these cuts."
        )
    note(*cuts.notes)
    return discretized


def check_output(arguments: Namespace) -> None:
    """Refuse, before any long work, an output that cannot be written or would replace the input."""
    if arguments.output:
        from roughsets.io import output_format

        output_format(arguments.output)
    check_apart(*(getattr(arguments, name, None) for name in ("file", "output", "cuts", "sql")))


def check_apart(*paths: str | None) -> None:
    """Refuse an output that is the input, or another output."""
    seen = set()
    for path in filter(None, paths):
        if (resolved := Path(path).resolve()) in seen:
            raise rs.RoughSetsError(f"{path} is the input or another output. Choose another name.")
        seen.add(resolved)


def save_text(text: str, path: str) -> None:
    """Write a text. If that fails, an older file stays whole."""
    with replacing(path) as stream:
        stream.write(f"{text}\n".encode())
    note(f"Wrote {path}.")


def save(table: rs.InformationSystem, arguments: Namespace) -> None:
    """Write the table, if an output was asked for."""
    if arguments.output:
        rs.write_table(table, arguments.output)
        note(f"Wrote {arguments.output}.")
