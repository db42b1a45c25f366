"""What pandas stores, and what text means, is the same on an engine as in memory."""

import datetime

import numpy as np
import pandas as pd

import roughsets as rs
from roughsets.engines import opened_on_engine
from roughsets.io import Hints

WAITS = pd.DataFrame(
    {"wait": pd.to_timedelta([*range(40)], unit="D"), "late": [False] * 25 + [True] * 15},
    index=[n * n for n in range(40)],
)


def test_a_stored_index_is_set_aside(lazy):
    table = rs.LazyTable(lazy({"x": [0, 1] * 4, "d": [0, 1] * 4, "__index_level_0__": [5, 9] * 4}))
    assert (table.conditions, table.decision) == (("x",), "d")


def test_cuts_of_durations_fit_the_frame_that_was_saved(tmp_path):
    WAITS.to_parquet(path := tmp_path / "t.parquet")
    with opened_on_engine(str(path), "duckdb", Hints()) as (origin, _):
        cuts = rs.find_cuts(rs.LazyTable(origin))
    assert dict(cuts) == {"wait": (datetime.timedelta(days=24),)}
    assert cuts.intervals("wait", WAITS["wait"]).tolist() == WAITS["late"].tolist()


def test_two_digit_years(lazy):
    dates = [datetime.date(year, month, 16) for year in range(1895, 1975) for month in (1, 7)] * 2
    cells = {
        "born": [date.strftime("%d%b%y").upper() for date in dates],
        "d": [(date.year >= 1898) + (date.year >= 1950) + (date.year >= 1972) for date in dates],
    }
    on_engine = rs.LazyTable(lazy(cells))
    assert on_engine._sample().column("born").domain.items() == dates[:160]


def test_bands_keep_their_order(lazy):
    lows = 5 * np.random.default_rng(0).integers(0, 30, 300)
    cells = {"band": [f"{low}-{low + 4}" for low in lows], "d": lows > 70}
    table = rs.LazyTable(lazy(cells))
    assert table._sample().column("band").domain.items() == [
        f"{n}-{n + 4}" for n in range(0, 150, 5)
    ]
    assert rs.induce_rules(table, "scorecard").predict(cells).tolist() == cells["d"].tolist()


def test_a_word_as_the_unit(lazy):
    cells = {"height": [f"{n} cm" for n in range(150, 200)] * 2, "d": ([0] * 25 + [1] * 25) * 2}
    assert rs.find_cuts(rs.LazyTable(lazy(cells)))["height"] == (174.5,)
