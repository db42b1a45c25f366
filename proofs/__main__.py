"""Print each statement with how it was established, and exit with 1 if any was not."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from proofs import checks, identities, invariance, witnesses
from proofs.catalogue import classical
from proofs.lemmas import lemmas
from proofs.models import CHAPTERS, chapter
from proofs.statements import ASSUMED, Outcome, statements
from roughsets.cli.console import exit_code, show, showing_help
from roughsets.measures.conditions import CONDITIONS

_OBJECTS_FOR_WITNESSES = 8


def outcomes(max_objects: int, files: Sequence[Path]) -> Iterator[tuple[str, Outcome] | str]:
    """Yield headings, and each statement's name and outcome."""
    rng, real = np.random.default_rng(0), checks.real_tables(files)
    samples = [checks.sample(table, rng) for table in (*checks.random_tables(rng), *real.values())]

    yield "The formulas, from the definitions"
    yield from identities.derive(identities.formulas())

    yield "The lemmas under every proof"
    yield from lemmas()

    yield "Classical statements"
    yield from ((each.name, checks.by_the_prover(each)) for each in classical())

    for model, (definitions, _) in CHAPTERS.items():
        yield "\n  ".join([model, *definitions])
        yield from ((each.name, checks.by_the_prover(each)) for each in chapter(model))

    named = ", ".join(real) or "none; give --table"
    yield f"Implications (real tables: {named})"
    for statement in statements():
        layers = (
            checks.by_the_prover(statement),
            checks.exhaustively(statement, max_objects),
            checks.on_samples(statement, samples),
        )
        yield (
            statement.name,
            Outcome(all(each.holds for each in layers), "; ".join(each.how for each in layers)),
        )

    yield "Witnesses, in which Q1 is the first row and Q2 the second"
    yield from map(witnesses.smallest_conflict, CONDITIONS)
    yield from (witnesses.insufficiency(each, _OBJECTS_FOR_WITNESSES) for each in CONDITIONS)
    yield from (
        witnesses.either_way(each, _OBJECTS_FOR_WITNESSES) for each in ("gain_ratio", "s_det")
    )

    yield "Interest measures of (f11, f10, f01, f00): is each kept by a change to the table?"
    yield from invariance.invariances()


def main(argv: Sequence[str] | None = None) -> int:
    """Run every layer."""
    return exit_code("proofs", lambda: _run(argv))


def _run(argv: Sequence[str] | None) -> int:
    parser = argparse.ArgumentParser(prog="python -m proofs", description=__doc__)
    parser.add_argument("--max-objects", type=int, default=8, help="check all tables this small")
    parser.add_argument(
        "--table", type=Path, action="append", default=[], help="check this file too"
    )
    with showing_help():
        arguments = parser.parse_args(argv)
    verdicts = Counter[str]()
    for item in outcomes(arguments.max_objects, arguments.table):
        if isinstance(item, str):
            show(f"\n{item}")
            continue
        name, (holds, how) = item
        verdict = ASSUMED if how.startswith(ASSUMED) else "ok"
        if not holds:
            verdict = "FAILED"
        show(f"{verdict:7}  {name}: {how}", flush=True)
        verdicts[verdict] += 1
    show(
        f"{verdicts['ok']} statements established, {verdicts[ASSUMED]} assumed,"
        f" {verdicts['FAILED']} failed."
    )
    return 1 if verdicts["FAILED"] else 0


if __name__ == "__main__":
    sys.exit(main())
