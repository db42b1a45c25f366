"""A chapter for each model beyond Pawlak's: its definitions, and some statements true and false."""

from collections.abc import Iterator

from proofs.statements import Statement

#: For each model, its definitions; then each verdict with its claim, and perhaps a premise.
CHAPTERS = {
    "Binary relations": (
        ["euclidean = all(S(x) <= S(y) for x in U for y in S(x))"],
        [
            ("proved", "lower(X & Y, S) == lower(X, S) & lower(Y, S)"),
            ("proved", "X <= upper(X, S)", "reflexive(S)"),
            ("proved", "upper(upper(X, S), S) <= upper(X, S)", "transitive(S)"),
            ("proved", "upper(X, S) <= lower(upper(X, S), S)", "euclidean"),
            ("refuted", "reflexive(S)", "symmetric(S) and transitive(S)"),
            ("proved", "any(x in S(x) for x in U)", "serial(S) and transitive(S)"),
        ],
    ),
    "Coverings": (
        [
            "least(x) = {k for k in K if x in k and not any(x in m and m < k for m in K)}",
            "low(X) = union(k for k in K if k <= X)",
            "high(X) = union(k for x in X for k in least(x))",
        ],
        [
            ("proved", "low(X) <= X <= high(X)"),
            ("proved", "high(X | Y) == high(X) | high(Y)"),
            ("refuted", "high(high(X)) == high(X)"),
            ("refuted", "low(~low(X)) == ~low(X)"),
        ],
    ),
    "Fuzzy sets": (
        [
            "implied(a, b) = 1 if a <= b else b",
            "low(A) = {x: min(implied(F[x, y], A[y]) for y in U) for x in U}",
            "high(A) = {x: max(min(F[x, y], A[y]) for y in U) for x in U}",
        ],
        [
            ("proved", "high(A | B) == high(A) | high(B)"),
            ("proved", "(high(A) <= B) == (A <= low(B))", "symmetric(F)"),
            ("proved", "low(low(A)) == low(A)", "reflexive(F) and transitive(F)"),
            ("refuted", "low(A) == ~high(~A)"),
        ],
    ),
    "Neighbourhoods": (
        [
            "distance(x, y, P) = sum(abs(value(x, a) - value(y, a)) for a in P)",
            "ball(x, P) = {y for y in U if distance(x, y, P) <= alpha}",
            "doubt(P) = -sum(log2(len(ball(x, P) & D(x)) / len(ball(x, P))) for x in U) / n",
        ],
        [
            ("proved", "all(ball(x, Q) <= ball(x, P) for x in U)", "P <= Q"),
            ("refuted", "all(ball(x, P | Q) == ball(x, P) & ball(x, Q) for x in U)"),
            ("refuted", "doubt(Q) <= doubt(P)", "P <= Q"),
        ],
    ),
    "Dominance and gaps": (
        [
            "beats(y, x, P) = all(value(y, a) >= value(x, a) for a in P)",
            "over(P) = {x: {y for y in U if beats(y, x, P)} for x in U}",
            "fits(x, y, a) = not known(x, a) or (known(y, a) and value(x, a) == value(y, a))",
            "like(P) = {x: {y for y in U if all(fits(x, y, a) for a in P)} for x in U}",
        ],
        [
            ("proved", "lower(X, over(P)) <= lower(X, P)"),
            ("proved", "reflexive(like(P)) and transitive(like(P))"),
            ("refuted", "symmetric(like(P))"),
        ],
    ),
    "Thresholds and several granulations": (
        [
            "accepted(X) = {x for x in U if len(P(x) & X) / len(P(x)) >= alpha}",
            "wary(X) = lower(X, P) & lower(X, Q)",
        ],
        [
            ("proved", "lower(X, P) <= accepted(X) <= upper(X, P)", "alpha > 0"),
            ("refuted", "accepted(X & Y) == accepted(X) & accepted(Y)"),
            ("proved", "wary(X & Y) == wary(X) & wary(Y)"),
            ("refuted", "wary(wary(X)) == wary(X)"),
        ],
    ),
}


def chapter(model: str) -> Iterator[Statement]:
    """Yield each statement about a model, named by its own text."""
    definitions, rows = CHAPTERS[model]
    for verdict, claim, *premise in rows:
        name, given = ", given ".join([claim, *premise]), premise[0] if premise else None
        yield Statement(name, given, claim, verdict, tuple(definitions))
