import re
import runpy

import pytest

from tests.plain import EXAMPLES

pytestmark = pytest.mark.long


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("select_in_a_pipeline", r"Kept \d of 30.*selected ones: 0\.9"),
        ("choose_a_discretization", r"Recommended: .*New rows:\n5 objects"),
        ("check_a_theorem", r"Counterexample on 4 objects.*Proved: .*rests on"),
        ("reduce_by_a_measure", r"Johnson\n(\S+( +\d+){5}\n){5}biopsy +9 +1 +4 +4 +4"),
        ("a_papers_experiment", r"3NN.*self-information.*On 10 tables.*CART.*On 10 tables"),
        ("demo", r"Selected: glucose.*Recommended: .*Refuted.*Proved.*report.html"),
    ],
)
def test_the_examples_run(script, expected, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(EXAMPLES / f"{script}.py"), run_name="__main__")
    assert re.search(expected, capsys.readouterr().out, re.DOTALL)
