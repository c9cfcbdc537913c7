import pytest

from data_quality_project.lessons import missing
from data_quality_project.lessons.figures import figure
from data_quality_project.modeling import imputer


@pytest.mark.slow
def test_a_broken_component_gives_a_wrong_figure(monkeypatch):
    monkeypatch.setattr(imputer, "BY_REGRESSION", ())
    wrong = {row.topic for row in missing.mechanisms(quick=True) if not row.ok}
    assert wrong == {"MCAR", "MAR", "MNAR"}


@pytest.mark.parametrize(
    ("measured", "expected", "within", "ok"),
    [
        (9.71429, "9.7143", 0, True),
        (9.7144, "9.7143", 0, False),
        (8.2, "8", 0, False),
        ([8, 22, 1], "8, 22", 0, False),
        (0.67, "0.660", 0.015, True),
        (float("nan"), "0.660", 0.015, False),
    ],
)
def test_a_figure_must_match_to_its_digits_or_tolerance(measured, expected, within, ok):
    assert figure("topic", "what", measured, expected, within).ok is ok
