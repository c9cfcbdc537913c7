import pytest

from data_quality_project.checks.beats_baseline import beats_baseline
from tests.evaluation.scoring import linear, noise, verdict
from tests.tables import customers


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["roc_auc", "accuracy", "log_loss"])
def test_a_model_of_noise_does_not_beat_the_baseline(metric):
    assert verdict(beats_baseline, linear(noise(500, 5), metric=metric)).status == "warn"
    assert verdict(beats_baseline, linear(customers(2000), metric=metric)).status == "pass"
