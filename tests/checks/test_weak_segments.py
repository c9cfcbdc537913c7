from data_quality_project.checks.weak_segments import weak_segments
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
