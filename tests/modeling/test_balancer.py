import numpy as np
import pytest

from data_quality_project.lessons.bench import through
from data_quality_project.modeling.chain import Chain

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("method", ["weights", "oversample", "undersample", "smote"])
def test_balancing_evens_the_classes_and_keeps_the_base_rate(method):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 3))
    y = (X[:, 0] + rng.logistic(size=4000) > 3.3).astype(int)
    fitting = through("model", X, y, balance=method, model="linear")
    assert np.average(fitting.y == "1", weights=fitting.rows.weight) == pytest.approx(0.5)
    chain = Chain(fitting.parts)
    assert chain.positive == "1"
    assert chain.predict_proba(fitting.train.frame)[:, 1].mean() == pytest.approx(y.mean(), abs=0.01)
