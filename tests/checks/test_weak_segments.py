import numpy as np
import pandas as pd

from data_quality_project.checks.weak_segments import weak_segments
from data_quality_project.evaluation.segments import weakest_segments
from tests.evaluation.scoring import linear, noise, verdict
from tests.tables import customers


def test_a_region_whose_labels_are_reversed_is_a_weak_segment():
    test = customers(1000, seed=1)
    reversed_ = test.assign(
        y=test.y.mask(test.region == "west", test.y.map({"left": "stayed", "stayed": "left"}))
    )
    finding = verdict(weak_segments, linear(customers(), reversed_))
    assert (finding.status, finding.columns) == ("warn", ["region"])
    assert "region is 'west'" in finding.message
    assert verdict(weak_segments, linear(customers(), test)).status == "pass"


def test_segments_come_in_order_of_their_loss_over_that_of_the_other_rows():
    rows = np.arange(1000)
    X = pd.DataFrame({"far": rows < 40, "near": rows % 4 == 1, "level": rows % 4 == 2}).astype("category")
    losses = 200.0 + 700 * (rows < 40) + 60 * (rows % 4 == 1) + 22 * (rows % 4 == 2)
    baseline = losses + np.where(rows < 40, 500, 100 * (rows % 4 % 3 == 0))  # Only `far` is not significant.
    found = weakest_segments(X, losses, baseline, rows)
    assert [(segment.column, segment.p_value < 0.05) for segment in found] == [("far", False), ("near", True)]


def test_rows_that_lack_the_key_column_are_a_weak_segment():
    frame = noise(2000, 3)
    frame = frame.assign(y=frame.x0 + frame.x1 / 4, x0=frame.x0.mask(frame.index % 8 == 0))
    assert "x0 is missing" in verdict(weak_segments, linear(frame.assign(x1=0))).message


def test_the_band_where_one_class_gives_way_to_the_other_is_no_weak_segment():
    frame = noise(5000, 3)
    scored = linear(frame.assign(y=frame.x0 + frame.x1 / 3 > 0), ignore=["x1"])
    band = scored.evaluation.segments[0]
    assert band.loss > 2 * band.loss_elsewhere
    assert verdict(weak_segments, scored).status == "pass"
