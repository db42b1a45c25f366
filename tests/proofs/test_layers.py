"""Each layer passes what is true, and fails what has been falsified."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest
import sympy

from proofs import __main__ as proofs
from proofs import checks, identities, invariance, lemmas, witnesses
from proofs.catalogue import classical
from proofs.statements import Statement, conflict, rises, spelled
from roughsets.measures.conditions import CONDITIONS
from tests.plain import ROOT
from tests.twins import claims as twin


@pytest.fixture(scope="module")
def samples():
    rng = np.random.default_rng(0)
    return [checks.sample(table, rng) for table in checks.random_tables(rng)]


@pytest.mark.long
def test_everything_is_established_or_called_assumed(capsys):
    assert proofs.main([]) == 0
    output = capsys.readouterr().out
    assert "FAILED" not in output
    assumed = [line for line in output.splitlines() if line.startswith("assumed")]
    assert f"{len(assumed)} assumed" in output
    assert any("When Q grows, Gain never falls" in line for line in assumed)
    assert not any(": proved" in line for line in assumed)


def test_the_true_statements_of_the_catalogue_survive_a_plain_search():
    rng, statements = random.Random(0), list(classical())
    worlds = [twin.random_world(rng) for _ in range(150)]
    assert len({each[1:3] for each in statements}) >= 60
    for each in statements:
        if each.verdict != "refuted" and "combination" not in each.claim:
            truths = {w.truth(each.claim) for w in worlds if w.truth(each.given or "0 == 0")}
            assert truths - {None} == ({True} if each.verdict == "proved" else set()), each


def test_sympy_tells_convex_and_superadditive_functions_from_others():
    assert not lemmas.is_convex(sympy.log(lemmas.x))
    assert not lemmas.is_superadditive(sympy.sqrt(lemmas.x))


def falsified():
    for condition in CONDITIONS:
        given, leads = spelled(conflict(condition)), spelled(rises(condition.first))
        yield Statement("flipped condition", given, spelled(~condition.exactly))
        yield Statement("flipped necessity", given, spelled(~condition.necessary[0]))
        yield Statement("dropped conflict", leads, spelled(condition.exactly))
    yield Statement("dropped premise", "s_loc1 < s_loc2", "entropy1 > entropy2")
    yield Statement("dropped nesting", "gamma1 > gamma2", "gain1 > gain2")
    yield Statement("made strict", "Q <= P", "gamma1 > gamma2")


@pytest.mark.parametrize("statement", list(falsified()), ids=lambda each: each.name)
def test_a_falsified_statement_fails_each_layer(statement, samples):
    assert not checks.by_the_prover(statement).holds
    assert not checks.exhaustively(statement, 6).holds
    assert not checks.on_samples(statement, samples).holds


def test_a_premise_that_never_holds_has_checked_nothing(samples):
    empty = Statement("empty", "gain1 > entropy1", "gain1 > gain2")
    assert not checks.by_the_prover(empty).holds
    assert not checks.exhaustively(empty, 4).holds
    assert not checks.on_samples(empty, samples).holds


def test_a_wrong_formula_is_not_derived():
    ((_, outcome),) = identities.derive({"s_loc": identities.A / identities.D})
    assert not outcome.holds


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_wrong_witnesses_fail():
    gain_and_s_loc = CONDITIONS[5]
    for smallest in (2, 4):
        assert not witnesses.smallest_conflict(replace(gain_and_s_loc, smallest=smallest))[1].holds
    sufficient = replace(gain_and_s_loc, necessary=(gain_and_s_loc.exactly,))
    assert not witnesses.insufficiency(sufficient, 5)[1].holds
    assert not witnesses.either_way("gain", 5)[1].holds


def test_one_failure_fails_the_run(monkeypatch, capsys):
    monkeypatch.setattr(proofs, "statements", lambda: [next(falsified())])
    monkeypatch.setattr(proofs, "classical", list)
    monkeypatch.setattr(proofs, "CHAPTERS", {})
    assert proofs.main(["--max-objects", "4"]) == 1
    assert capsys.readouterr().out.count("FAILED") == 1


@pytest.mark.parametrize(("measure", "claimed"), [("lift", True), ("phi", False)])
def test_a_false_invariance_fails(measure, claimed):
    assert not invariance.establish(measure, "inversion", claimed).holds


def test_the_manual_shows_the_invariances_that_are_proved():
    page = (ROOT / "docs/association.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| `(\w+)` \|.*?\| ((?:(?:yes|no) \| ?){4})$", page)
    shown = {
        name: {
            change
            for change, said in zip(invariance.CHANGES, re.findall(r"\w+", cells), strict=True)
            if said == "yes"
        }
        for name, cells in rows
    }
    assert shown == invariance.INVARIANT
