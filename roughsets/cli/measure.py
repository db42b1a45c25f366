"""Measure the uncertainty of the rules from some attributes to the decision.

examples:
  roughsets measure zoo.csv -a hair,legs
  roughsets measure zoo.csv --each
  roughsets measure wine.csv --model neighborhood:0.2
"""

from argparse import ArgumentParser, Namespace

import roughsets as rs
from roughsets._display import shown
from roughsets.cli.common import Output, add_cut_argument, add_table_arguments, attributes, symbolic
from roughsets.cli.engines import add_engine_arguments, read_anywhere
from roughsets.cli.models import add_model_argument, model_of, prepared


def add_arguments(parser: ArgumentParser) -> None:
    """Add the attributes to measure."""
    add_table_arguments(parser)
    parser.add_argument("-a", "--attributes", metavar="A,B", help="default: all conditions")
    more = parser.add_mutually_exclusive_group()
    more.add_argument("--each", action="store_true", help="rank them one by one, by Gain")
    more.add_argument("--significance", action="store_true", help="test γ against shuffles")
    add_model_argument(more)
    add_cut_argument(parser)
    add_engine_arguments(parser)


def run(arguments: Namespace) -> Output:
    """Measure the attributes together, or each alone."""
    table = read_anywhere(arguments)
    names = attributes(arguments.attributes, table)
    if arguments.model:
        model = model_of(arguments.model)
        dependency = model.dependency(prepared(table, model, arguments, names), names)
        result = {"model": repr(model), "attributes": names, "dependency": dependency}
        return Output(
            result.copy,
            lambda: [f"Q = {shown(names)}", f"Dependency under {model}: {shown(dependency)}"],
        )
    table = symbolic(table, arguments, names)
    if arguments.each:
        return Output.in_full(rs.rank(table, names))
    output = Output.of(rs.uncertainty(table, names))
    if arguments.significance:
        return output.followed_by("significance", rs.significance(table, names))
    return output
