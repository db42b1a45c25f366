"""Induce decision rules, and show them with their measures.

examples:
  roughsets rules zoo.csv -o rules.json
  roughsets rules churn.csv --max-rules 8 --balanced
  roughsets rules loans.csv --method scorecard --monotone --min-size 0.05
  roughsets rules hotels.csv --model dominance:price
  roughsets rules loans.csv --level 0.9 -o rules.sql --dialect mysql
  roughsets rules loans.csv --costs bad=5,good=1 --defer 0.6 -o rules.json
  roughsets rules wine.csv --method modlem --min-support 5 --sort lift --all
  roughsets rules titanic.csv --kind majority --simpson
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

import roughsets as rs
from roughsets.cli.common import (
    Output,
    add_cut_argument,
    add_table_arguments,
    attributes,
    check_apart,
    codes,
    costs,
    note,
    note_leaks,
    save_text,
    symbolic,
)
from roughsets.cli.common import names as listed_names
from roughsets.cli.engines import add_engine_arguments, read_anywhere
from roughsets.cli.models import model_of
from roughsets.errors import counted


def support(text: str) -> float:
    """Read a number of objects, or a share."""
    return int(text) if text.isdecimal() else float(text)


def kind(text: str) -> str | float:
    """Read the name of a kind of rule, or a probability."""
    return text if text.isalpha() else float(text)


def directions(text: str) -> dict[str, int | bool]:
    """Read attributes, each perhaps with a sign."""
    signs = {"+": 1, "-": -1}
    return {name[name[0] in signs :]: signs.get(name[0], True) for name in listed_names(text)}


def add_arguments(parser: ArgumentParser) -> None:
    """Add the method, the limits and the output."""
    add_table_arguments(parser)
    add = parser.add_argument
    add("--method", help="concise (default), scorecard, lem2, mlem2, modlem, blocks or all")
    add(
        "--model",
        metavar="NAME[:SETTING]",
        help="for ordered classes dominance:A,B or vc-dominance:0.02:A,B, where A and B are costs;"
        " for gaps incomplete, incomplete:any or incomplete:lost",
    )
    add(
        "--kind",
        type=kind,
        help="certain, possible, majority or a least probability: exact rules, by modlem if any"
        " attribute is continuous, else by lem2",
    )
    add("-a", "--attributes", metavar="A,B", help="default: all conditions")
    add("--max-rules", type=int, metavar="K", help="the most rules")
    add("--penalty", type=float, default=1.0, help="lower gives more concise rules (default: 1)")
    add("--balanced", action="store_true", help="let each class weigh the same (concise rules)")
    add(
        "--monotone",
        nargs="?",
        const=True,
        type=directions,
        metavar="A,+B,-C",
        help="of a scorecard: all attributes, or as in --monotone=-A how the second class goes",
    )
    add("--special", type=codes, metavar="A,B", help="of a scorecard: numbers that are codes")
    add("--min-size", type=float, metavar="SHARE", help="of a scorecard: the least interval")
    add("--cuts", metavar="FILE", help="of a scorecard: saved cuts that are to stay")
    add(
        "--scale",
        type=codes,
        default=(),
        metavar="600,50,20",
        help="of a scorecard: points, odds, doubling",
    )
    add("--good", metavar="CLASS", help="of a scorecard: whose odds the points follow")
    add("--max-length", type=int, metavar="K", help="the most conditions in a rule")
    add("--min-support", type=support, default=1, metavar="N", help="objects, or a share as 0.05")
    add("--time-limit", type=float, metavar="SECONDS", help="default: 60 for all, else none")
    add("--sort", metavar="MEASURE", help="such as support, confidence or lift")
    add("--all", action="store_true", help="print every rule, and not one page of them")
    add("--simpson", action="store_true", help="look for rules that another attribute reverses")
    add("-o", "--output", metavar="FILE", help="save as .json (for predict), .csv or .sql")
    add("--dialect", help="of the SQL, such as mysql, postgres or spark")
    add(
        "--level",
        type=float,
        help="such as 0.9: certify on a third of the rows, and defer the unsure",
    )
    add(
        "--costs",
        type=listed_names,
        metavar="A=5,B=1",
        help="what it costs to get each class wrong",
    )
    add("--defer", type=float, metavar="COST", help="what it costs to leave a row open")
    add_cut_argument(parser)
    add_engine_arguments(parser)


def run(arguments: Namespace) -> Output:
    """Induce the rules, and save them if asked."""
    from roughsets.induction import UNCUT, default_method, rules_that_decide, rules_to_show
    from roughsets.rules import PAGE

    suffix = Path(arguments.output or "").suffix.lower()
    if arguments.output and suffix not in (".json", ".csv", ".sql"):
        raise rs.RoughSetsError(f"{arguments.output}: End the name in .json, .csv or .sql.")
    if arguments.dialect and suffix != ".sql":
        raise rs.RoughSetsError("--dialect goes with -o FILE.sql.")
    check_apart(arguments.file, arguments.output)
    table = read_anywhere(arguments, allowed=("model", "all", "costs", "output"))
    names = attributes(arguments.attributes, table)
    named = names if arguments.attributes else None
    model = model_of(arguments.model) if arguments.model else None
    has_measurements = bool(set(table.continuous) & set(names))
    method = arguments.method or default_method(arguments.kind, model, has_measurements)
    if method not in UNCUT or arguments.discretize not in (None, "auto"):
        table = symbolic(table, arguments, names)
    passed = "kind", "max_rules", "max_length", "min_support", "time_limit"
    options = {name: getattr(arguments, name) for name in passed}
    class_weight = "balanced" if arguments.balanced else None
    learned = {"penalty": arguments.penalty, "class_weight": class_weight}
    learned |= {name: getattr(arguments, name) for name in ("monotone", "special", "min_size")}
    cuts = rs.Cuts.load(arguments.cuts) if arguments.cuts else None
    options |= {"attributes": named, "model": model}

    def induce(seen: rs.DecisionTable, _: object) -> rs.RuleSet:
        found = rs.induce_rules(seen, method, cuts=cuts, **learned, **options)
        may_describe = method == "concise" and not (arguments.method or arguments.engine)
        return rules_to_show(seen, found, **options) if may_describe else found

    wrong = costs(arguments.costs)
    rules = rules_that_decide(table, induce, arguments.level, wrong, arguments.defer)
    if arguments.scale or arguments.good:
        if not isinstance(rules, rs.Scorecard) or len(arguments.scale) not in (0, 3):
            raise rs.RoughSetsError("--good, and three numbers as --scale, go with a scorecard.")
        rules = rules.scaled(*arguments.scale, good=arguments.good)
    if arguments.sort:
        rules = rules.sort(arguments.sort)
    note(*rules.notes)
    if rules:  # a leak would be in the rule that tells most
        note_leaks(table, max(rules, key=lambda rule: rule.leverage).conditions)
    if suffix == ".sql":
        save_text(rules.to_sql(dialect=arguments.dialect), arguments.output)
    elif arguments.output:
        (rules.to_csv if suffix == ".csv" else rules.save)(arguments.output)
        note(f"Wrote {arguments.output}.")
    title = f"{counted(len(rules), 'rule')} ({rules.method})"
    most = None if arguments.all or method == "scorecard" or len(rules) <= PAGE else PAGE
    if most:
        title += f", of which {most} are shown. For all, add --all."
    output = Output(rules.to_dict, lambda: [title, rules.to_text(most)])
    return output.followed_by("simpson", rules.find_simpson()) if arguments.simpson else output
