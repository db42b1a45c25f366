"""Prove or refute a claim about all tables, relations, coverings or fuzzy sets, or a file of them.

P, Q and R are any sets of attributes, X, Y and Z any sets of objects, S and T any relations,
K and L any coverings, A and B any fuzzy sets, and F and G any fuzzy relations.
A line of a file is CLAIM, CLAIM given PREMISE, or a definition NAME(a, b) = ...
for the lines after it; # starts a comment.

examples:
  roughsets prove "pos(P) <= pos(Q)" --given "P <= Q"
  roughsets prove "gain(P | Q) <= gain(P) + gain(Q)" -o witness.csv
  roughsets prove "inside(X) <= X" --define "inside(X) = union(k for k in K if k <= X)"
  roughsets prove paper.txt --measure "liang=(cells(P, x**2) - blocks(P, x**2)) / n**2"
"""

import os
import re
from argparse import ArgumentParser, Namespace
from collections import Counter
from functools import partial
from pathlib import Path

import roughsets as rs
from roughsets._progress import progress
from roughsets.cli.common import Output, check_output, note, save

_DEFINITION = re.compile(r"\w+\s*(\([^()]*\))?\s*=(?![=>])")


def add_arguments(parser: ArgumentParser) -> None:
    """Add the claim, its premise and its measures."""
    parser.add_argument("claim", metavar="CLAIM", help="a claim, or a file of claims")
    parser.add_argument("--given", metavar="PREMISE", help="for a file, of every claim in it")
    add_definitions(parser)
    parser.add_argument(
        "--measure", action="append", default=[], metavar="NAME=FORMULA", help="define a measure"
    )
    parser.add_argument(
        "--time-limit",
        type=float,
        default=60,
        metavar="SECONDS",
        help="for each claim; default: 60",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="save the counterexample")


def add_definitions(parser: ArgumentParser) -> None:
    """Add the option that defines a word."""
    parser.add_argument(
        "--define", action="append", default=[], metavar="DEFINITION", help="as in f(X) = ~X"
    )


def save_counterexample(found: "rs.Counterexample | None", arguments: Namespace) -> None:
    """Write its table, if an output was asked for."""
    if found and found.has_table:
        save(found.table, arguments)
    elif found and arguments.output:
        note("Nothing was written: this counterexample is no table. --json gives all of it.")


def run(arguments: Namespace) -> Output:
    """Settle the claim or the claims."""
    check_output(arguments)
    measures = list(map(_measure, arguments.measure))
    prove = partial(rs.prove, measures=measures, time_limit=arguments.time_limit)
    is_file = os.path.exists(arguments.claim)  # noqa: PTH110 (Path raises for a long claim)
    if not is_file and not re.fullmatch(r"[\w./\\-]+\.[a-z]+", arguments.claim):
        proof = prove(arguments.claim, arguments.given, define=arguments.define)
        save_counterexample(proof.counterexample, arguments)
        return Output.of(proof)

    if arguments.output:
        raise rs.RoughSetsError("-o saves the counterexample to one claim, not to a file of them.")
    claims, definitions = {}, list(arguments.define)
    read = partial(prove, define=definitions, time_limit=0)
    read("n > 0")  # so that a mistake in an option is laid to no line
    # All lines are read first, so that a mistake in the last one shows at once.
    for number, line in _lines(Path(arguments.claim)):
        try:
            if _DEFINITION.match(line):
                definitions.append(line)
                read("n > 0")
                continue
            claim, *own = re.split(r",?\s+given\s+", line, maxsplit=1)
            premises = [
                read(claim, each).given for each in (arguments.given, *own) if each is not None
            ]
            given = (
                "({}) and ({})".format(*premises) if premises[1:] else next(iter(premises), None)
            )
            read(claim, given)
            claims[number] = partial(prove, claim, given, define=list(definitions))
        except rs.RoughSetsError as error:
            raise rs.RoughSetsError(f"Line {number}: {error}") from None
    if not claims:
        raise rs.RoughSetsError(f"{arguments.claim} holds no claim.")
    proofs = {}
    with progress("Proving", "claims", len(claims)) as advance:
        for number, settle in claims.items():
            proofs[number] = settle()
            advance(1)
    verdicts = Counter(proof.verdict for proof in proofs.values())
    return Output(
        lambda: {
            "rows": [{"line": number, **proof.to_dict()} for number, proof in proofs.items()],
            "verdicts": dict(verdicts),
        },
        lambda: [
            *(f"Line {number}. {proof}\n" for number, proof in proofs.items()),
            ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()) + ".",
        ],
    )


def _measure(definition: str) -> "rs.Measure":
    name, equals, formula = definition.partition("=")
    if not equals:
        raise rs.RoughSetsError(f"--measure takes NAME=FORMULA, not {definition!r}.")
    return rs.Measure(formula, name.strip())


def _lines(path: Path) -> list[tuple[int, str]]:
    """Return each line that is not blank, with its number and without its comment."""
    try:
        lines = [each.partition("#")[0].strip() for each in path.read_text("utf-8-sig").split("\n")]
    except UnicodeDecodeError:
        raise rs.RoughSetsError(f"{path} is not text in UTF-8.") from None
    return [(number, line) for number, line in enumerate(lines, 1) if line]
