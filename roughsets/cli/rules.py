"""Induce decision rules, and show them with their measures.

examples:
  roughsets rules zoo.csv -o rules.json
  roughsets rules churn.csv --max-rules 8 --balanced
  roughsets rules wine.csv --method modlem --min-support 5 --sort lift --all
  roughsets rules titanic.csv --kind majority --simpson
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

import roughsets as rs
from roughsets._files import replacing
from roughsets.cli.common import (
    Output,
    add_cut_argument,
    add_table_arguments,
    attributes,
    check_apart,
    note,
    read,
    symbolic,
)
from roughsets.errors import counted


def support(text: str) -> float:
    """Read a number of objects, or a share."""
    return int(text) if text.isdecimal() else float(text)


def add_arguments(parser: ArgumentParser) -> None:
    """Add the method, the limits and the output."""
    add_table_arguments(parser)
    add = parser.add_argument
    add("--method", help="concise (default), lem2, modlem, blocks or all")
    add(
        "--kind",
        help="certain, possible or majority: exact rules, by modlem if any attribute is continuous,"
        " else by lem2",
    )
    add("-a", "--attributes", metavar="A,B", help="default: all conditions")
    add("--max-rules", type=int, metavar="K", help="the most rules")
    add("--penalty", type=float, default=1.0, help="lower gives more concise rules (default: 1)")
    add("--balanced", action="store_true", help="let each class weigh the same (concise rules)")
    add("--max-length", type=int, metavar="K", help="the most conditions in a rule")
    add("--min-support", type=support, default=1, metavar="N", help="objects, or a share as 0.05")
    add("--time-limit", type=float, metavar="SECONDS", help="default: 60 for all, else none")
    add("--sort", metavar="MEASURE", help="such as support, confidence or lift")
    add("--all", action="store_true", help="print every rule, and not one page of them")
    add("--simpson", action="store_true", help="look for rules that another attribute reverses")
    add("-o", "--output", metavar="FILE", help="save as .json (for predict), .csv or .sql")
    add_cut_argument(parser)


def run(arguments: Namespace) -> Output:
    """Induce the rules, and save them if asked."""
    from roughsets.induction import rules_to_show
    from roughsets.rules import PAGE

    suffix = Path(arguments.output or "").suffix.lower()
    if arguments.output and suffix not in (".json", ".csv", ".sql"):
        raise rs.RoughSetsError(f"{arguments.output}: End the name in .json, .csv or .sql.")
    check_apart(arguments.file, arguments.output)
    table = read(arguments)
    names = attributes(arguments.attributes, table)
    named = names if arguments.attributes else None
    exact = "modlem" if set(table.continuous) & set(names) else "lem2"
    method = arguments.method or (exact if arguments.kind else "concise")
    if method not in ("concise", "modlem") or arguments.discretize not in (None, "auto"):
        table = symbolic(table, arguments, names)
    passed = "kind", "max_rules", "max_length", "min_support", "time_limit"
    options = {name: getattr(arguments, name) for name in passed}
    class_weight = "balanced" if arguments.balanced else None
    learned = {"penalty": arguments.penalty, "class_weight": class_weight}
    rules = rs.induce_rules(table, method, attributes=named, **learned, **options)
    if method == "concise" and not arguments.method:
        rules = rules_to_show(table, rules, attributes=named, **options)
    if arguments.sort:
        rules = rules.sort(arguments.sort)
    note(*rules.notes)
    if arguments.output:
        _save(rules, arguments.output, suffix)
    title = f"{counted(len(rules), 'rule')} ({rules.method})"
    most = None if arguments.all or len(rules) <= PAGE else PAGE
    if most:
        title += f", of which {most} are shown. For all, add --all."
    output = Output(rules.to_dict, lambda: [title, rules.to_text(most)])
    return output.followed_by("simpson", rules.find_simpson()) if arguments.simpson else output


def _save(rules: rs.RuleSet, path: str, suffix: str) -> None:
    if suffix == ".sql":
        with replacing(path) as stream:
            stream.write(f"{rules.to_sql()}\n".encode())
    elif suffix == ".csv":
        rules.to_csv(path)
    else:
        rules.save(path)
    note(f"Wrote {path}.")
