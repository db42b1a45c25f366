"""Headers that mark several decisions."""

from roughsets.io.raw import Declaration


def with_last_decision(
    declarations: list[Declaration], decisions: list[str]
) -> tuple[list[Declaration], str | None]:
    """Name the last of the decisions, and leave out the others: they are no conditions."""
    if not decisions:
        return declarations, None
    others = set(decisions) - {decisions[-1]}
    kept = [each._replace(skipped=True) if each.name in others else each for each in declarations]
    return kept, decisions[-1]
