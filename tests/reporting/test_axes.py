import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_quality_project.reporting import axes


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
