"""What `find_simpson` works out besides the reversals: the event, and the odds ratio's interval."""

import math

import pytest
from scipy.stats import norm

import roughsets as rs


def reversal(strata, outcomes=("yes", "no")):
    """Return the one reversal in strata of counts: A's two outcomes, and then B's."""
    rows = [
        (side, outcome, f"stratum {place}", counts[2 * i + k])
        for place, counts in enumerate(strata)
        for i, side in enumerate("AB")
        for k, outcome in enumerate(outcomes)
    ]
    cells = dict(zip("eozn", map(list, zip(*rows, strict=True)), strict=True))
    (found,) = rs.find_simpson(cells, "e", "o", counts="n", symbolic=["e", "o", "z"])
    return found


@pytest.mark.parametrize(
    ("outcomes", "event"),
    [
        (("yes", "no"), "yes"),
        (("no", "yes"), "yes"),
        ((7, 3), 7),
        ((3, 7), 7),
        (("cured", "ill"), "ill"),
        (("ill", "cured"), "cured"),
    ],
)
def test_the_event_is_like_yes_or_the_higher_number_or_the_rarer(outcomes, event):
    assert reversal([(81, 6, 234, 36), (192, 71, 55, 25)], outcomes).event == event


def test_the_interval_has_the_variance_of_robins_breslow_and_greenland():
    strata = [(234, 36, 81, 6), (55, 25, 192, 71)]
    r, s, p, q = [], [], [], []
    for a, b, c, d in strata:
        n = a + b + c + d
        r.append(a * d / n)
        s.append(b * c / n)
        p.append((a + d) / n)
        q.append((b + c) / n)
    variance = sum(
        p[k] * r[k] / (2 * sum(r) ** 2)
        + (p[k] * s[k] + q[k] * r[k]) / (2 * sum(r) * sum(s))
        + q[k] * s[k] / (2 * sum(s) ** 2)
        for k in range(len(strata))
    )
    logarithms = norm.interval(0.95, math.log(sum(r) / sum(s)), math.sqrt(variance))
    found = reversal(strata)
    assert found.odds_ratio == pytest.approx(sum(r) / sum(s))
    assert found.interval == pytest.approx(tuple(map(math.exp, logarithms)))
