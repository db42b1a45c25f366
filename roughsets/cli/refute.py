"""Search for a table where a premise holds and a conclusion fails.

Both are in the language of prove. gain1 is gain(P), gain2 is gain(Q), and so on.

examples:
  roughsets refute "gain1 > gain2" "s_loc1 >= s_loc2" -o witness.csv
  roughsets refute "gamma1 > gamma2" "gain1 > gain2" --nested
"""

from argparse import ArgumentParser, Namespace

import roughsets as rs
from roughsets.cli.common import Output, check_output
from roughsets.cli.prove import add_definitions, save_counterexample


def add_arguments(parser: ArgumentParser) -> None:
    """Add the claims and the bounds of the search."""
    parser.add_argument("premise", metavar="PREMISE")
    parser.add_argument("conclusion", metavar="CONCLUSION")
    add_definitions(parser)
    parser.add_argument(
        "--max-objects", type=int, metavar="N", help="default for gain1 and the like: 8"
    )
    parser.add_argument(
        "--time-limit", type=float, default=60, metavar="SECONDS", help="default: 60"
    )
    parser.add_argument("--classes", type=int, metavar="K", help="exactly so many decision classes")
    parser.add_argument("--nested", action="store_true", help="keep to Q2 as a subset of Q1")
    parser.add_argument("-o", "--output", metavar="FILE", help="save the counterexample")


def run(arguments: Namespace) -> Output:
    """Search, and save what is found."""
    check_output(arguments)
    checked = rs.check_claim(
        arguments.premise,
        arguments.conclusion,
        arguments.max_objects,
        arguments.classes,
        arguments.nested,
        define=arguments.define,
        time_limit=arguments.time_limit,
    )
    save_counterexample(checked.counterexample, arguments)
    return Output.of(checked)
