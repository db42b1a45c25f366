"""Concise rules beside MODLEM's and Weka's JRip. That needs Java and Debian's package weka."""

import re
import subprocess
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import confusion_matrix, log_loss

import roughsets as rs
from benchmarks.harness import heading, in_new_process, keel_table, race, row, seconds
from benchmarks.selection import Contest, tables
from benchmarks.timing import best, peak_bytes

WEKA = Path("/usr/share/java/weka.jar")
#: Tables that the contest of selectors does not use.
OTHERS = """australian bands bupa contraceptive crx heart letter magic mammographic marketing
penbased phoneme pima ring saheart segment tic-tac-toe twonorm vowel wine"""
LEARNERS = {
    "concise": rs.RuleClassifier(),
    "concise, penalty 0.4": rs.RuleClassifier(penalty=0.4),
    "concise, 10 rules": rs.RuleClassifier(max_rules=10),
    "modlem": rs.RuleClassifier("modlem"),
}


def jrip(train, test):
    """Return JRip's confusion matrix, its rules, and the seconds that it says they took."""
    with tempfile.TemporaryDirectory() as folder:
        rs.write_table(train, f"{folder}/train.arff")
        rs.write_table(test, f"{folder}/test.arff")
        files = "-t", f"{folder}/train.arff", "-T", f"{folder}/test.arff"
        command = "java", "-Xmx4g", "-cp", WEKA, "weka.classifiers.rules.JRip", *files
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    matrix = [line.split() for line in re.findall(r"(?m)^([ \d]+)\|", output)]
    elapsed = float(re.search(r"build model: ([\d.]+)", output)[1])
    on_test = matrix[-len(matrix[0]) :]
    return np.array(on_test, int), re.findall(r"(?m)^(.*) => ", output), elapsed


def as_weka_reads(frame, y):
    """Return the table with every number as one, and the classes as symbols."""
    numeric = list(frame.select_dtypes("number"))
    return rs.DecisionTable(frame.assign(d=y), continuous=numeric, symbolic="d")


def rates(matrix):
    occurs = matrix.sum(axis=1) > 0
    recalls = matrix.diagonal()[occurs] / matrix.sum(axis=1)[occurs]
    return {"accuracy": matrix.trace() / matrix.sum(), "balanced": recalls.mean()}


def figures(contest):
    """Yield each learner's figures on each fold."""
    X, y = contest.features, contest.y
    classes = range(y.max() + 1)
    for train, test in contest.folds:
        for name, learner in LEARNERS.items():
            rules = learner.fit(X.iloc[train], y[train]).rules_
            chances = learner.predict_proba(X.iloc[test]).clip(1e-3)
            chances /= chances.sum(axis=1, keepdims=True)
            unseen = rules.measured_on(
                rs.DecisionTable(X.iloc[test].assign(y=y[test]), symbolic="y")
            )
            pairs = zip(rules, unseen, strict=True)
            tried = [(old, new) for old, new in pairs if new.f11 + new.f10 >= 20]
            yield {
                "learner": name,
                **rates(confusion_matrix(y[test], chances.argmax(axis=1), labels=classes)),
                "log loss": log_loss(y[test], chances, labels=classes),
                "rules": len(rules),
                "conditions": rules.size,
                "bound holds": np.mean([b.confidence >= a.least_confidence for a, b in tried]),
            }
        if WEKA.exists():
            table = as_weka_reads(X.reset_index(drop=True), y)
            matrix, premises, _ = jrip(table.take(train), table.take(test))
            size = sum(each.count(" and ") + 1 for each in premises if each)
            yield {"learner": "JRip", **rates(matrix), "rules": len(premises), "conditions": size}


def quality(title, named):
    by_table = [pd.DataFrame(figures(Contest(*each))).groupby("learner").mean() for each in named]
    means = pd.concat(by_table).groupby("learner").mean()
    heading(f"{len(by_table)} {title}", *means)
    for name, values in means.iterrows():
        row(name, *(f"{value:.3f}" if value < 2 else f"{value:.1f}" for value in values))


def three_rules(n_rows):
    """Return 20 columns of floats, and a class that three rules give, with 10% of it flipped."""
    rng = np.random.default_rng(0)
    X = rng.random((n_rows, 20))
    a, b, c, d, e, f, g = X.T[:7]
    y = (a > 0.7) & (b < 0.5) | (c > 0.8) & (d > 0.4) | (e < 0.3) & (f < 0.6) & (g > 0.3)
    return X, (y ^ (rng.random(n_rows) < 0.1)).astype(int)


def memory_for(n_rows):
    rs.RuleClassifier().fit(*three_rules(20_000))
    X, y = three_rules(n_rows)
    return peak_bytes(partial(rs.RuleClassifier().fit, X, y)) / X.nbytes


def speed():
    heading("rows × 20", "rules", "memory / input", "roughsets", "JRip", "ratio", "JRip's rules")
    for n_rows in 10**4, 10**5, 10**6:
        X, y = three_rules(n_rows)
        elapsed, fitted = best(partial(rs.RuleClassifier().fit, X, y))
        cells = seconds(elapsed), "", "", ""
        if WEKA.exists() and n_rows < 10**6:
            table = as_weka_reads(pd.DataFrame(X).add_prefix("x"), y)
            _, premises, theirs = jrip(table, table.take(range(10)))
            cells = *race(elapsed, theirs), len(premises)
        row(f"{n_rows:,}", len(fitted.rules_), f"{in_new_process(memory_for, n_rows):.2f}", *cells)


def clusters(n_classes, n_rows=20_000):
    rng = np.random.default_rng(0)
    y = rng.integers(0, n_classes, n_rows)
    return 3 * rng.normal(size=(n_classes, 10))[y] + rng.normal(size=(n_rows, 10)), y


def many_classes():
    heading("20,000 rows", "roughsets")
    X, y = keel_table("letter")[1:]
    row(
        "letter, by a forest", seconds(best(partial(RandomForestClassifier(n_jobs=2).fit, X, y))[0])
    )
    tables = {"letter": (X, y), "100 classes": clusters(100), "1,000 classes": clusters(1000)}
    for name, (X, y) in tables.items():
        row(name, seconds(best(partial(rs.RuleClassifier().fit, X, y))[0]))


def run():
    warnings.simplefilter("ignore")
    speed()
    many_classes()
    tall = (each[1:] for each in tables() if each[1].shape[1] < 200)
    quality("tables of the selectors' contest", tall)
    quality("other tables", (keel_table(name)[::2] for name in OTHERS.split()))
