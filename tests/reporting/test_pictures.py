import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_quality_project.reporting import axes, gaps, grids
from data_quality_project.reporting.columns import Columns
from data_quality_project.reporting.target import Target
from tests.reporting.results import Page, faulty, faulty_result
from tests.tables import customers, split_of


def points(chart, style):
    steps = re.search(f'class="{style}" d="([^"]+)"', chart.marks)[1]
    return np.array(re.findall(r"([\d.]+) ([\d.]+)", steps), float)


@given(st.floats(-1e30, 1e30), st.floats(0, 1e30))
def test_ticks_lie_within_their_range_and_read_differently(low, width):
    span = axes.extent([low, low + width])
    values, labels = zip(*axes.numbers(span), strict=True)
    slack = (span[1] - span[0]) / 100
    assert span[0] - slack <= min(values) <= max(values) <= span[1] + slack
    assert len(set(labels)) == len(labels)


@pytest.mark.parametrize(("days", "first"), [(1, "1970-01-01 00:01"), (30, "1970-01-02"), (4000, "1971")])
def test_dates_are_marked_as_finely_as_their_span_needs(days, first):
    assert axes.dates((0, days))[0][1] == first


def test_a_shifted_test_side_is_drawn_to_the_right():
    test = customers(300, seed=1).assign(age=lambda frame: frame.age + 40)
    chart = Columns(split_of(customers(), test)).compared("age")
    train_peak, test_peak = (min(points(chart, f"area {s}"), key=lambda p: p[1]) for s in ("train", "test"))
    assert test_peak[0] > train_peak[0] + 50


def test_a_category_seen_only_in_test_rows_is_drawn():
    chart = Columns(split_of(customers(), customers(300, seed=1).assign(region="abroad"))).compared("region")
    assert "abroad" in Page(chart.marks).text


def test_the_counts_beyond_the_fences_are_those_of_the_check():
    result = faulty_result()
    counts = next(row for row in result["outliers"].details["tukey"] if row["column"] == "height")
    note = Columns(result.split).fenced("height").note
    assert f"{counts['train']} train" in note
    assert f"{counts['test']} test" in note


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_pictures_against_the_target_ignore_the_test_rows(task):
    train, test = faulty(task)
    others = test.assign(y=test.y.to_numpy()[::-1], age=1.0, region="north")
    first, second = (Target(Columns(split_of(train, side))) for side in (test, others))
    for name in ("age", "region", "member", "joined"):
        assert first.against(name).marks == second.against(name).marks != ""


def test_the_curve_rises_where_the_target_does():
    curve = points(Target(Columns(split_of(customers(task="regression")))).against("age"), "class0")
    assert np.corrcoef(curve.T)[0, 1] < -0.9  # Pixels count downward.


def test_each_level_and_the_gaps_get_their_own_share_of_the_rare_class():
    train = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 20 + [None] * 10, "x": np.arange(70.0) % 9})
    train["y"] = ["yes"] * 10 + ["no"] * 50 + ["yes"] * 10
    chart = Target(Columns(split_of(train, train[5:25]))).against("plan")
    assert Page(chart.marks).text == "ab(missing)25%0%100%"


def test_gaps_are_placed_by_source_order_and_counted_together():
    frame = customers(800)
    frame.loc[600:, ["age", "income"]] = np.nan
    columns = Columns(split_of(frame))
    names = gaps.gappy(columns)
    assert re.findall(r"M(\d+) ", gaps.ribbons(columns, names)[0].strip.marks) == [*map(str, range(60, 80))]
    assert gaps.patterns(columns, names).rows == [
        ["(none of these)", "600", "75%"],
        ["age, income", "200", "25%"],
    ]


def test_copies_stand_side_by_side_with_the_edited_cell_marked():
    train = customers()
    test = pd.concat([train[:20].assign(visits=99), customers(200, seed=1)], ignore_index=True)
    grid = grids.copied_pairs(split_of(train, test), across=True)
    assert [row[0] for row in grid.rows] == ["train", "test"] * 3
    assert grid.rows[0][1] == grid.rows[1][1]
    assert {grid.header[column] for _, column in grid.marked} == {"visits"}
