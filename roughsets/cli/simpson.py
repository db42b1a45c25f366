"""Find the columns within which a comparison turns round: Simpson's paradox.

examples:
  roughsets simpson patients.csv --exposure treatment --outcome cured
  roughsets simpson berkeley.csv --exposure gender --outcome admit --counts count
"""

from argparse import ArgumentParser, Namespace

import roughsets as rs
from roughsets.cli.common import Output, add_table_arguments, names, read


def add_arguments(parser: ArgumentParser) -> None:
    """Add the columns' roles."""
    add_table_arguments(parser)
    add = parser.add_argument
    add("-e", "--exposure", required=True, metavar="NAME", help="whose values are compared")
    add("--outcome", dest="decision", metavar="NAME", help="the same as --decision")
    add("--confounders", type=names, action="extend", metavar="A,B", help="default: all others")
    add("--event", metavar="VALUE", help="the outcome whose rate is compared")
    add("--bins", type=int, default=5, metavar="K", help="strata of a continuous one (default: 5)")


def run(arguments: Namespace) -> Output:
    """Search."""
    options = {
        name: getattr(arguments, name) for name in ("counts", "confounders", "event", "bins")
    }
    if arguments.decision:  # the search then takes the counts as weights, however large they are
        arguments.counts = None
    return Output.of(rs.find_simpson(read(arguments), arguments.exposure, **options))
