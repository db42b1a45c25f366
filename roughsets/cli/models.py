"""The option --model."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import roughsets as rs
from roughsets.cli.common import names, symbolic
from roughsets.errors import check_choice

if TYPE_CHECKING:
    from roughsets.generalized import Model


def _granulations(text: str) -> list[list[str]]:
    return [each.split("+") for each in names(text)]


#: For each name, its class and how to read each of the settings that follow a colon.
_MODELS: dict[str, tuple[str, dict[str, Callable[[str], Any]]]] = {
    "variable-precision": ("VariablePrecision", {"precision": float, "reducts": str}),
    "incomplete": ("Incomplete", {"missing": str, "approximations": str}),
    "neighborhood": ("Neighborhood", {"radius": float}),
    "fuzzy": ("Fuzzy", {"t_norm": str, "spread": str}),
    "dominance": ("Dominance", {"cost": names}),
    "vc-dominance": ("Dominance", {"consistency": float, "cost": names}),
    "optimistic": ("Multigranulation", {"granulations": _granulations}),
    "pessimistic": ("Multigranulation", {"granulations": _granulations}),
}


def add_model_argument(parser: Any) -> None:
    """Add the choice of a generalized model."""
    parser.add_argument(
        "--model",
        metavar="NAME[:SETTING]",
        help="variable-precision:0.8 (or :0.8:equal for Ziarko's reduct), incomplete:any or :lost"
        " (or :any:singleton), neighborhood:0.15, fuzzy:min (or :min:std), dominance:A,B or"
        " vc-dominance:0.02:A,B where A and B are costs, or optimistic:A+B,C or pessimistic:A+B,C"
        " for two granulations",
    )


def model_of(text: str) -> Model:
    """Make the model that the option names."""
    name, _, setting = text.partition(":")
    check_choice("model", name, _MODELS)
    title, readers = _MODELS[name]
    texts = setting.split(":", len(readers) - 1) if setting else []
    settings = {"granulations": (), "strategy": name} if title == "Multigranulation" else {}
    try:
        settings |= {key: readers[key](each) for key, each in zip(readers, texts, strict=False)}
    except ValueError:
        raise rs.RoughSetsError(f"--model {name}: takes a number, not {texts[0]!r}.") from None
    model: Model = getattr(rs, title)(**settings)
    return model


def quick_by(text: str) -> rs.Measure | Model:
    """Return the measure or the model that a text names."""
    if text.partition(":")[0] in _MODELS:
        return model_of(text)
    check_choice("measure or model", text, [*rs.MEASURES, *_MODELS])
    return rs.MEASURES[text]


def prepared(
    table: rs.DecisionTable, model: Any, arguments: Namespace, used: Iterable[str] | None = None
) -> rs.DecisionTable:
    """Cut the continuous attributes, unless there is a model that takes them."""
    return table if model and model._takes_measurements else symbolic(table, arguments, used)
