"""Tables whose truth is known, and whether each printed promise holds on them.

A kind of rows takes a generator and the strength of the signal. It returns a frame with the
decision `d`, and each row's true group. At strength 0, no column tells anything about a new group.
"""

import numpy as np
import pandas as pd

import roughsets as rs
from roughsets.evaluation import find_predictors

N_COLUMNS = 6


def framed(X, y):
    return pd.DataFrame(X).add_prefix("x").assign(d=np.where(y, "yes", "no"))


def independent(rng, signal, n_rows=300, bar=0.0):
    X = rng.normal(size=(n_rows, N_COLUMNS))
    score = signal * (X[:, 0] + X[:, 1]) + rng.normal(size=n_rows)
    return framed(X, score / np.sqrt(1 + 2 * signal**2) > bar), np.arange(n_rows)


def copied(rng, signal):
    frame, _ = independent(rng, signal, 120)
    rows = rng.permutation(np.repeat(np.arange(120), rng.integers(1, 9, 120)))
    return frame.iloc[rows].reset_index(drop=True), rows


def oversampled(rng, signal):
    frame, rows = independent(rng, signal, bar=1.1)
    rare = np.flatnonzero(frame["d"] == "yes")
    rows = np.append(rows, rng.choice(rare, len(rows) - 2 * len(rare)))
    return frame.iloc[rows].reset_index(drop=True), rows


def visits(rng, signal, n_patients=100):
    """Two to eight visits of each patient, one after the other. A tenth differ in their class."""
    frame, _ = independent(rng, signal, n_patients)
    patients = np.repeat(np.arange(n_patients), rng.integers(2, 9, n_patients))
    X = frame.drop(columns="d").to_numpy()[patients]
    y = (frame["d"] == "yes").to_numpy()[patients] ^ (rng.random(len(X)) < 0.1 * rng.integers(2))
    return framed(X + 0.3 * rng.normal(size=X.shape), y), patients


def unchanging_visits(rng, signal):
    """Only the class may differ between a patient's visits, which stand in any order."""
    frame, patients = copied(rng, signal)
    is_turned = rng.random(len(frame)) < 0.15
    return framed(frame.drop(columns="d").to_numpy(), (frame["d"] == "yes") ^ is_turned), patients


def shuffled_visits_with_an_id(rng, signal):
    frame, patients = visits(rng, signal)
    rows = rng.permutation(len(frame))
    frame.insert(0, "patient_id", [f"p{each}" for each in patients])
    return frame.iloc[rows].reset_index(drop=True), patients[rows]


def series(rng, signal, n_rows=500):
    """Random walks, or series that forget within some 10 or 50 rows. Groups are stretches."""
    memory, steps = rng.choice([0.9, 0.98, 1]), rng.normal(size=(n_rows, N_COLUMNS + 1))
    for row in range(1, n_rows):
        steps[row] += memory * steps[row - 1]
    X, hidden = np.hsplit(steps / steps.std(axis=0), [N_COLUMNS])
    score = 2 * signal * X[:, 0] + hidden[:, 0] + rng.choice([0, 0.5]) * rng.normal(size=n_rows)
    return framed(X, score > np.median(score)), np.arange(n_rows) * 5 // n_rows


KINDS = (
    independent,
    copied,
    oversampled,
    visits,
    shuffled_visits_with_an_id,
    series,
    unchanging_visits,
)


def table_of(kind, seed, signal, *, names_groups=False):
    frame, groups = kind(np.random.default_rng([seed, KINDS.index(kind)]), signal)
    if not names_groups:
        return rs.DecisionTable(frame)
    frame = frame.drop(columns="patient_id", errors="ignore")
    return rs.DecisionTable(frame.assign(group=groups), "d", groups="group")


def verdicts(table):
    """Say of each analysis whether it claims to have found something."""
    found, in_two = find_predictors(table), rs.discretize(table, "frequency", bins=2)
    return {
        "report": found.beats_guessing,
        "selection": bool(found.selection),
        "evaluate_rules": rs.evaluate_rules(table, folds=5).beats_guessing,
        "discretizations": rs.evaluate_discretizations(table, ["mdlp", "frequency"]).beats_guessing,
        "significance": rs.significance(in_two, rounds=19).p_value <= 0.05,
    }


def rules_below_their_bound(seed, signal, method, kind=independent):
    """Flag the rules whose confidence on 20,000 fresh rows is under their "at least"."""
    rules = rs.induce_rules(table_of(kind, seed, signal), method)
    fresh, _ = independent(np.random.default_rng(seed), signal, 20_000)
    pairs = zip(rules, rules.measured_on(rs.DecisionTable(fresh)), strict=True)
    return [new.confidence < old.least_confidence for old, new in pairs]


def interval_covers(seed, signal, kind=independent, in_halves=False):
    """Say whether the report's interval holds the accuracy of its rules on 20,000 fresh rows."""
    table = table_of(kind, seed, signal, names_groups=kind is not independent)
    found = find_predictors(table, in_halves=in_halves)
    fresh, _ = independent(np.random.default_rng(seed), signal, 20_000)
    low, high = found.interval
    return low <= np.mean(found.rules.predict(fresh) == fresh["d"]) <= high


def an_equal_is_called_worse(seed, n_rows=200):
    """Let each discretizer see one of two equally good columns."""
    rng = np.random.default_rng(seed)
    y = rng.random(n_rows) < 0.5
    X = rng.normal(size=(n_rows, 2)) + y[:, None]
    table, cuts = rs.DecisionTable(framed(X, y)), [-0.5, 0, 0.5, 1, 1.5]
    contenders = {"first": {"x0": cuts, "x1": []}, "second": {"x0": [], "x1": cuts}}
    result = rs.evaluate_discretizations(table, contenders)
    return bool(result.worse)


def regions_fail(seed, visits=1):
    """Certify rules on 400 patients. Return whether a class's promise fails, and the share settled.

    A patient's visits share the class, and nearly share the measurements.
    """
    rng = np.random.default_rng(seed)

    def patients(count, visits):
        x = rng.normal(size=count).repeat(visits) + rng.normal(size=count * visits) / 100
        ill = (3 * x[::visits] > rng.logistic(size=count)).repeat(visits)
        bed = np.arange(count).repeat(visits) + rng.integers(10**9)
        return rs.DecisionTable({"x": x, "bed": bed, "ill": ill}, groups="bed")

    sure = rs.induce_rules(patients(1000, 1), "scorecard").certified(patients(400, visits))
    new = patients(20_000, 1)
    found, ill = sure.approximate(new, True), new.concept(True)
    holds = len(found.lower & ill) >= 0.9 * len(found.lower) and len(
        found.upper & ill
    ) >= 0.9 * len(ill)
    return not holds, np.mean(np.not_equal(sure.decide(new), None))
