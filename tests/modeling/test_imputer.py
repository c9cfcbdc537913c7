import numpy as np
import pytest

from data_quality_project.config.errors import InputError
from data_quality_project.lessons.bench import through
from data_quality_project.modeling.chain import Fitting, fit_chain
from tests.modeling.helpers import KINDS, mixed, train_on
from tests.tables import split_of

pytestmark = pytest.mark.filterwarnings("error")


def test_fills_by_column_with_indicators():
    frame = mixed()
    impute = {"method": "mean", "columns": {"region": "most_frequent"}}
    X = Fitting.start(train_on(frame, kinds=KINDS, impute=impute)).then("imputer").X
    assert X.age[frame.age.isna()].to_numpy() == pytest.approx(frame.age.mean())
    assert set(X.region[frame.region.isna()]) == {frame.region.mode()[0]}
    assert X["age (missing)"].tolist() == frame.age.isna().tolist()
    assert "blank" not in X


@pytest.mark.parametrize("method", ["stochastic", "multiple"])
def test_noisy_fills_keep_variance_and_correlation(method):
    rng = np.random.default_rng(0)
    z = rng.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 5000)
    z[rng.random(5000) < 0.4, 0] = np.nan
    X = through("imputer", z, impute=method).X
    assert X.x0.var() == pytest.approx(1, abs=0.06)
    assert X.x0.corr(X.x1) == pytest.approx(0.6, abs=0.03)


def test_multiple_imputation_pools_a_model_for_each_draw():
    split = split_of(mixed(), kinds=KINDS, impute="multiple", model="linear")
    chain, ageless = fit_chain(split.train), split.test.frame.assign(age=np.nan)
    each = np.array([chain.model.output(chain.transform(ageless, draw=n), n) for n in range(5)])
    assert each.std(axis=0).mean() > 0.01
    assert chain.predict_proba(ageless) == pytest.approx(each.mean(axis=0))


def test_complete_cases_with_none_left():
    with pytest.raises(InputError, match="leaves no training rows"):
        through("imputer", [[1, np.nan], [np.nan, 2]], impute="complete_cases")
