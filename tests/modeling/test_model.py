import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import r2_score

from data_quality_project.modeling.chain import Choice, candidates, fit_chain
from tests.modeling.helpers import train_on
from tests.tables import customers, split_of

pytestmark = pytest.mark.filterwarnings("error")


def test_the_threshold_decides_and_the_study_s_own_wins():
    for own, used in ((None, 0.2), (0.7, 0.7)):
        train = split_of(customers(), threshold=own).train
        chain = fit_chain(train, Choice(model="linear", threshold=0.2))
        stated = chain.predict_proba(train.frame)[:, list(chain.classes_).index(chain.positive)]
        assert chain.threshold == used
        assert ((chain.predict(train.frame) == chain.positive) == (stated >= used)).all()


def test_rare_classes_count_evenly_unless_the_metric_says_otherwise():
    X, y = make_blobs([600, 100, 30], centers=[[0, 0], [1, 0], [0, 1]], random_state=0)
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": np.array(["p", "q", "r"])[y]})
    trains = [train_on(frame, model="linear", metric=metric) for metric in (None, "accuracy")]
    even, plain = ((fit_chain(train).predict(train.frame)[y == 2] == "r").mean() for train in trains)
    assert even > 0.4 > plain


@pytest.mark.parametrize(("share", "weights"), [(None, [1, 1]), (0.25, [1, 3])])
def test_the_blend_is_a_weighted_mean_of_the_candidates(share, weights):
    split = split_of(customers(300))
    outputs = [
        fit_chain(split.train, Choice(model=name)).output(split.test.X) for name in candidates(split.train)
    ]
    blend = fit_chain(split.train, Choice(model="blend", linear_share=share))
    assert blend.output(split.test.X) == pytest.approx(np.average(outputs, axis=0, weights=weights))
    assert blend.choice.linear_share == share


def over_time(effect):
    frame = customers(1500, task="regression")
    return split_of(
        frame.assign(day=pd.date_range("2023-01-01", periods=1500, freq="4h"), y=frame.y + effect), time="day"
    )


@pytest.mark.parametrize("model", ["linear", "boosting"])
def test_a_last_minute_spike_is_not_carried_into_the_future(model):
    split = over_time(np.where(abs(np.arange(1500) - 1185) < 15, 40, 0))
    assert r2_score(split.test.y, fit_chain(split.train, Choice(model=model)).predict(split.test.X)) > 0.2


def test_a_trend_is_followed_only_so_far():
    split = over_time(np.arange(1500) / 15)
    chain = fit_chain(split.train, Choice(model="linear"))
    assert r2_score(split.test.y, chain.predict(split.test.X)) > 0.4
    assert chain.predict(split.test.X.assign(day=pd.Timestamp("2090-01-01"))).max() < 300
