"""Compare discretizers, selectors or rule learners over many tables.

examples:
  roughsets study data/*.csv
  roughsets study data/*.csv -c optimal,mdlp,chimerge --latex scores.tex --plot ranks.pdf
  roughsets study data/*.csv -c rules,rules:modlem,sklearn.tree.DecisionTreeClassifier
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path
from typing import Any

import roughsets as rs
from roughsets._display import optional
from roughsets._files import replacing
from roughsets.cli.common import (
    Output,
    add_scoring_argument,
    add_table_arguments,
    check_apart,
    names,
    note,
    reading_options,
    save_text,
)
from roughsets.cli.models import model_of, quick_by
from roughsets.errors import Routine

_PICTURES = ".pdf", ".svg", ".png"


def add_arguments(parser: ArgumentParser) -> None:
    """Add the files, the contenders and the outputs."""
    add_table_arguments(parser, several=True)
    add = parser.add_argument
    add(
        "-c",
        "--contenders",
        type=names,
        action="extend",
        metavar="A,B",
        help="ways to cut (default: every one), select or select:K, rules or rules:METHOD,"
        " quickreduct, quickreduct:MEASURE or quickreduct:MODEL,"
        " scikit-learn's classes by their full names, and all for all attributes as they are",
    )
    add("--model", metavar="NAME[:SETTING]", help="for the contenders that are rules")
    add_scoring_argument(parser)
    add("--folds", type=int, default=10, metavar="K", help="default: 10")
    add("--repeats", type=int, default=1, metavar="R", help="of the folds (default: 1)")
    add(
        "--classifiers",
        type=names,
        action="extend",
        metavar="A,B",
        help="to judge cuts and selections: rules, or scikit-learn's (default: naive Bayes)",
    )
    add("--seed", type=int, default=0, help="of the folds (default: 0)")
    add("--latex", metavar="FILE", help="save the scores as a LaTeX table")
    add("--plot", metavar="FILE", help="save the critical-difference diagram: .pdf, .svg or .png")


def run(arguments: Namespace) -> Output:
    """Run the study, and save what was asked for."""
    for path in arguments.files:
        check_apart(path, arguments.latex, arguments.plot)
    suffix = Path(arguments.plot or "none.pdf").suffix.lower()
    if suffix not in _PICTURES:
        raise rs.RoughSetsError(f"{arguments.plot}: End the name in .pdf, .svg or .png.")
    for path in filter(None, (arguments.latex, arguments.plot)):
        if not Path(path).resolve().parent.is_dir():
            raise rs.RoughSetsError(f"{path}: There is no such folder.")
    model = model_of(arguments.model) if arguments.model else None
    if model and not any(name.startswith("rules") for name in arguments.contenders or ()):
        raise rs.RoughSetsError("--model is for rules. Name them with -c rules.")
    contenders = arguments.contenders and {n: _contender(n, model) for n in arguments.contenders}
    judges = arguments.classifiers and {name: _contender(name) for name in arguments.classifiers}
    stems = [Path(path).stem for path in arguments.files]
    titles = stems if len(set(stems)) == len(stems) else arguments.files
    tables = {
        title: rs.read_table(path, arguments.decision, **reading_options(arguments))
        for title, path in zip(titles, arguments.files, strict=True)
    }
    for title, table in tables.items():
        note(*(f"{title}: {each}" for each in table.notes if not isinstance(each, Routine)))
    options = {name: getattr(arguments, name) for name in ("scoring", "folds", "repeats", "seed")}
    result = rs.study(tables, contenders, classifier=judges, **options)
    if arguments.latex:
        save_text(result.to_latex(), arguments.latex)
    if arguments.plot:
        optional("matplotlib", "study").use("agg")
        figure = result.plot().figure
        with replacing(arguments.plot) as stream:
            figure.savefig(stream, format=suffix[1:], bbox_inches="tight")
        note(f"Wrote {arguments.plot}.")
    return Output.of(result)


def _contender(name: str, model: Any = None) -> Any:
    kind, _, setting = name.partition(":")
    if kind == "select":
        k: Any = int(setting) if setting.isdecimal() else setting
        return rs.ReductSelector(k=k or None)
    if kind == "quickreduct":
        return quick_by(setting) if setting else rs.ReductSelector(search=kind)
    if kind == "rules":
        return rs.RuleClassifier(setting or None, model=model)
    if not name.startswith("sklearn."):
        return name
    optional("sklearn", "study")
    module, _, estimator = name.rpartition(".")
    try:
        return getattr(import_module(module), estimator)()
    except (ImportError, AttributeError, TypeError) as error:
        raise rs.RoughSetsError(f"{name} is no estimator that needs no settings: {error}") from None
