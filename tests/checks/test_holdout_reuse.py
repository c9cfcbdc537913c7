import pandas as pd
import pytest

from data_quality_project.checks.holdout_reuse import holdout_reuse
from tests.evaluation.scoring import linear, verdict
from tests.tables import customers


def tuning(frames_and_settings, test=None):
    uses = []
    for frame, settings in frames_and_settings:
        scored = linear(frame, test, earlier=uses, **settings)
        uses = [*uses, scored.use]
    return verdict(holdout_reuse, scored)


SCALES = [{"scale": scale} for scale in ("standard", "minmax", "robust", "none")]


@pytest.mark.slow
def test_a_fourth_model_on_one_test_set_is_tuning():
    tries = [(customers(200), settings) for settings in SCALES]
    assert tuning(tries[:3]).status == "pass"
    assert (tuning(tries).status, tuning(tries).observed) == ("warn", 4)


@pytest.mark.slow
def test_reruns_and_refits_on_a_grown_table_do_not_count():
    frame = customers(300)
    assert tuning([(frame[:rows], {}) for rows in (200, 200, 250, 300)], customers(100, seed=1)).observed == 1


@pytest.mark.slow
def test_tuning_is_still_seen_when_the_test_set_grows_but_not_when_it_is_new():
    def after_three_models(test):
        earlier = [linear(customers(200), customers(100, seed=1), **settings).use for settings in SCALES[:3]]
        return verdict(holdout_reuse, linear(customers(200), test, earlier=earlier, **SCALES[3])).observed

    assert after_three_models(pd.concat([customers(100, seed=1), customers(50, seed=2)])) == 4
    assert after_three_models(customers(100, seed=2)) == 1


@pytest.mark.slow
def test_other_seeds_and_other_columns_count():
    frame = customers(200)
    assert tuning([(frame, {"split": {"seed": seed}}) for seed in range(4)]).observed == 4
    test = customers(100, seed=1)
    uses = []
    for name in "abcd":
        scored = linear(*(side.assign(**{name: side.age**2}) for side in (frame, test)), earlier=uses)
        uses = [*uses, scored.use]
    assert verdict(holdout_reuse, scored).observed == 4
