"""A schema as JSON, as saved cuts and rules hold it."""

from typing import Any, get_args

from roughsets._display import jsonable
from roughsets.errors import RoughSetsError, check_choice
from roughsets.schema.domain import LAST_YEAR, Notation
from roughsets.schema.meaning import Binned, Kind, Meaning
from roughsets.schema.schema import Schema
from roughsets.schema.times import Quantity, as_number, as_time, quantity_of

_SCALAR = str, int, float


def schema_to_json(schema: Schema) -> dict[str, Any]:
    """Return the conditions' names, and whatever is not the default in each meaning."""

    def written(meaning: Meaning) -> Any:
        facts = meaning._asdict() | meaning.notation._asdict()
        defaults = Meaning._field_defaults | Notation._field_defaults
        del facts["notation"]
        if meaning.binned:
            facts["binned"] = meaning.binned._asdict() | {"raw": written(meaning.binned.raw)}
        return jsonable({key: each for key, each in facts.items() if each != defaults.get(key)})

    meanings = {name: written(meaning) for name, meaning in schema.items()}
    return {"conditions": list(schema.conditions), "columns": meanings}


def schema_from_json(saved: Any) -> Schema:
    """Undo `schema_to_json`, and raise where something is of the wrong type."""
    meanings = {name: _meaning(each) for name, each in expected(saved["columns"], dict).items()}
    return Schema(meanings, list_of(saved["conditions"], str))


def _meaning(saved: Any) -> Meaning:
    kind = expected(saved, dict)["kind"]
    quantity = saved.get("quantity")
    check_choice("kind of column", kind, get_args(Kind))
    if quantity is not None or kind in ("scale", "continuous"):
        check_choice("quantity", quantity, get_args(Quantity))
    if (decimal := saved.get("decimal")) is not None:
        check_choice("decimal mark", decimal, (".", ","))
    notation = Notation(
        marks=list_of(saved.get("marks", []), _SCALAR),
        decimal=decimal,
        unit=expected(saved.get("unit"), str | None),
        date_format=expected(saved.get("date_format"), str | None),
        in_utc=expected(saved.get("in_utc", False), bool),
        keeps_case=expected(saved.get("keeps_case", False), bool),
        last_year=expected(saved.get("last_year", LAST_YEAR), int),
    )
    written = list_of(saved.get("values", []), _SCALAR)
    values = tuple(value_from_json(each, quantity) for each in written)
    fills_gaps = expected(saved.get("fills_gaps", True), bool)
    if kind == "scale" and fills_gaps and list(values) != sorted(set(values), key=as_number):
        raise RoughSetsError(f"The steps of a scale must rise, and {values!r:.60} do not.")
    extremes = None
    if "extremes" in saved:
        ends = list_of(saved["extremes"], _SCALAR)
        low, high = (value_from_json(each, "number") for each in ends)
        extremes = low, high
    binned = _binned(saved["binned"], values) if "binned" in saved else None
    wild = list_of(saved.get("wild", []), str)
    return Meaning(kind, quantity, values, notation, extremes, fills_gaps, binned, wild)


def _binned(saved: Any, values: tuple[Any, ...]) -> Binned:
    raw, labels, special = (
        _meaning(saved["raw"]),
        list_of(saved["labels"], str),
        list_of(saved["special"], float),
    )
    if raw.kind == "continuous":
        parts: tuple[Any, ...] = tuple(
            float(value_from_json(cut, "number")) for cut in saved["parts"]
        )
        fits = len(labels) == len(parts) + 1 + len(special)
    else:
        parts = tuple(
            tuple(value_from_json(v, raw.quantity) for v in each) for each in saved["parts"]
        )
        fits = len(labels) == len(parts) and sum(parts, ()) == raw.values
    if not (fits and set(values) <= set(labels)):
        raise RoughSetsError(f"The labels {labels!r:.60} do not fit their cuts or groups.")
    return Binned(raw, labels, parts, special)


def value_from_json(written: Any, quantity: Quantity | None) -> Any:
    """Return a symbol, or a number, date or duration, of which JSON holds some as text."""
    if quantity is None:
        return expected(written, _SCALAR)
    value = written
    if isinstance(written, str):
        value = float(written) if written in ("inf", "-inf") else as_time(written)
    is_number = isinstance(value, int | float) and not isinstance(value, bool) and value == value
    if quantity_of(value) != quantity or (quantity == "number" and not is_number):
        raise RoughSetsError(f"It names {written!r:.60}, which is no {quantity}.")
    return value


def expected(value: Any, kind: Any) -> Any:
    """Return a part of a saved file, or raise because it is of another type."""
    if not isinstance(value, kind):
        raise TypeError(f"{value!r:.60} is out of place")
    return value


def list_of(values: Any, kind: Any) -> tuple[Any, ...]:
    """Do the same for a list and its items."""
    return tuple(expected(each, kind) for each in expected(values, list))
