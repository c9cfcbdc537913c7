import numpy as np
import pytest
from sklearn.inspection import permutation_importance

from data_quality_project.modeling.chain import fit_chain
from tests.modeling.helpers import KINDS, mixed
from tests.tables import customers, split_of

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.slow
def test_a_chain_is_a_scikit_learn_estimator():
    split = split_of(customers(), model="linear")
    found = permutation_importance(fit_chain(split.train), split.test.X, split.test.y, scoring="roc_auc")
    assert split.test.features[found.importances_mean.argmax()] == "age"


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
@pytest.mark.parametrize("rows", [1, 2, 5])
def test_a_handful_of_rows_is_enough(task, rows):
    split = split_of(mixed(60, task=task), kinds=KINDS, impute="stochastic", select=3)
    assert np.isfinite(fit_chain(split.train.part(np.arange(rows))).output(split.test.frame)).all()


@pytest.mark.parametrize("column", ["age", "region", "joined", "note", "blank"])
def test_one_column_of_any_kind_is_enough(column):
    split = split_of(
        mixed(60), kinds=KINDS, impute="multiple", outliers="cap", augment="jitter", model="linear"
    )
    ignored = [name for name in split.train.features if name != column]
    train = type(split.train)(split.train.frame, split.schema, split.study.with_(ignore=ignored))
    chain = fit_chain(train)
    assert chain.inputs == [column]
    assert np.isfinite(chain.output(split.test.frame)).all()
    assert chain.predict(split.test.frame[:0]).shape == (0,)
